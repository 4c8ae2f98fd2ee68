// Writes the action that runs an entry function, going by its type:
//
//   fact :: Int -> Int   ==>   expectArguments 1# "Int"
//                                (withArgument parseInt "Int" 0# (\n -> printValue (fact n)))
#include "frontend/source/infer/entry.h"

#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"
#include "support/text.h"
#include <string.h>

typedef struct {
  Checker *checker;
  Arena *arena;
  const Symbol *entry;
  Span span;  // Empty, so that dumps do not show this code as the user's.
  Ty *action; // IO ()
} Glue;

// Wants a class at a type, and words the error if it has no instance.
static Evidence *want_for(const Glue *glue, Known function, Ty *type, const char *complaint) {
  Checker *checker = glue->checker;
  TyCon *class_tycon = known_symbol(checker, function)->type->context.items[0]->head;
  size_t error_count = checker->errors.count;
  Evidence *evidence =
      want(checker, ty_constructor(glue->arena, class_tycon, &type, 1), glue->entry->span, "main");
  if (!ty_is_unlifted(glue->arena, type))
    settle_wanted(checker);
  if (checker->errors.count > error_count || ty_is_unlifted(glue->arena, type)) {
    checker->errors.count = error_count;
    type_error(checker, glue->entry->span,
               "cannot run '%s': %s '%s'\nhint: write a 'main' that calls it", glue->entry->name,
               complaint, show_one_ty(glue->arena, type));
  }
  return evidence;
}

static Node *text_node(const Glue *glue, const char *text) {
  return string_node(glue->checker, text, strlen(text), glue->span);
}

static Node *count_node(const Glue *glue, size_t count) {
  return node_atom(glue->arena, atom_int((int64_t)count), glue->span,
                   glue->checker->primitives[PRIMITIVE_INT]);
}

static Node *call_known(const Glue *glue, Known function, Node *const *args, size_t count) {
  Node *head = node_symbol(glue->arena, known_symbol(glue->checker, function), glue->span);
  return node_apply(glue->arena, head, args, count, glue->action);
}

// Int has a parser of its own, so that a small program stays small and needs no Integer.
static Node *parser_for(const Glue *glue, Ty *type) {
  Checker *checker = glue->checker;
  Node *parser;
  if (is_known_type(checker, type, KNOWN_INT))
    parser = node_symbol(glue->arena, known_symbol(checker, KNOWN_PARSE_INT), glue->span);
  else if (ty_equal(glue->arena, type, string_type(checker)))
    parser = node_symbol(glue->arena, known_symbol(checker, KNOWN_PARSE_TEXT), glue->span);
  else
    parser = method_node(
        checker, KNOWN_PARSE_READ,
        want_for(glue, KNOWN_PARSE_READ, type, "the command line cannot give an argument of type"),
        glue->span);
  parser->type = unknown_type(checker);
  return parser;
}

static Node *print_result(const Glue *glue, Node *call) {
  Checker *checker = glue->checker;
  Ty *box = boxed_type(checker, call->type);
  if (box)
    call = node_apply(glue->arena, node_symbol(glue->arena, box_constructor(box), glue->span),
                      &call, 1, box);
  if (ty_equal(glue->arena, call->type, glue->action))
    return call;
  bool is_action = is_known_type(checker, call->type, KNOWN_IO);
  Known printer = is_action ? KNOWN_PRINT_RESULT : KNOWN_PRINT_VALUE;
  Ty *shown = is_action ? ty_view(glue->arena, call->type)->args[0] : call->type;
  Evidence *evidence = want_for(glue, printer, shown, "there is no way to print a result of type");
  return node_apply(glue->arena, method_node(checker, printer, evidence, glue->span), &call, 1,
                    glue->action);
}

// Returns the action that reads one argument into `param`, and goes on with `rest`.
static Node *with_argument(const Glue *glue, size_t index, Symbol *param, Node *rest) {
  Arena *arena = glue->arena;
  Ty *box = boxed_type(glue->checker, param->type);
  if (box) {
    TypedPat *field = typed_pat_variable(arena, param);
    param = symbol_new(arena, intern("boxed"), glue->span, box);
    Node *match =
        node_match(arena, node_symbol(arena, param, glue->span), NULL, glue->span, rest->type);
    match_add(arena, match,
              typed_pat_constructor(arena, box_constructor(box), &field, glue->span, box), rest);
    rest = match;
  }
  Node *args[] = {parser_for(glue, param->type), text_node(glue, show_one_ty(arena, param->type)),
                  count_node(glue, index), node_lambda(arena, &param, 1, rest)};
  return call_known(glue, KNOWN_WITH_ARGUMENT, args, LENGTH(args));
}

static bool choose_integer(void *context, Ty *leaf) {
  if (leaf->kind == TY_UNKNOWN)
    leaf->link = known_type(context, KNOWN_INTEGER);
  return false;
}

// An overloaded entry runs at the default types, and at Integer where those say nothing.
static Node *use_entry(Checker *checker, Symbol *entry, Span span) {
  Node *function = use_symbol(checker, entry, span, &(TyVector){0});
  apply_defaults(checker);
  ty_any(checker->arena, function->type, choose_integer, checker);
  settle_wanted(checker);
  return function;
}

Node *entry_action(Checker *checker, Symbol *entry) {
  Arena *arena = checker->arena;
  Ty *unit = ty_constructor(arena, tycon_of(checker, tuple_type(checker->modules, 0)), NULL, 0);
  Glue glue = {checker, arena, entry, {0}, ty_apply(arena, known_type(checker, KNOWN_IO), unit)};
  Node *function = use_entry(checker, entry, entry->span);
  Ty *type = function->type;
  NodeVector args = {0};
  Text usage = {.arena = arena};
  for (const Ty *arrow; (arrow = ty_as_function(arena, type)); type = arrow->args[1]) {
    Symbol *param = symbol_new(arena, intern("argument"), glue.span, arrow->args[0]);
    VECTOR_PUSH(arena, &args, node_symbol(arena, param, glue.span));
    text_format(&usage, " <%s>", show_one_ty(arena, param->type));
  }
  Node *action = print_result(&glue, node_apply(arena, function, args.items, args.count, type));
  if (args.count == 0 && action == function)
    return action; // It may want to read the command line itself.
  for (size_t i = args.count; i-- > 0;)
    action = with_argument(&glue, i, args.items[i]->symbol, action);
  Node *operands[] = {count_node(&glue, args.count), text_node(&glue, text_string(&usage)), action};
  return call_known(&glue, KNOWN_EXPECT_ARGUMENTS, operands, LENGTH(operands));
}
