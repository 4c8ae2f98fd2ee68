// Checks applications.
//
// The function's type is taken apart first and its result unified with what is expected. Only then
// are the arguments checked, each against a type that is as well known as it can be. That is what
// lets an argument be polymorphic, and what puts an error at the argument that is wrong.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"

// A function with the places of its arguments.
typedef struct {
  Node *function;
  Name name;          // For messages; null if the function has none.
  Ty *type;           // What is left of the function's type.
  NodeVector args;    // Dictionaries, and nulls where the terms will go.
  TyVector params;    // The types of those terms.
  TyVector specified; // The unknowns that type arguments can give at this point, in order.
} Spine;

Ty *expect_function(Checker *checker, Span span, Ty *type) {
  Arena *arena = checker->arena;
  Ty *function = ty_as_function(arena, type);
  if (function)
    return function;
  function = ty_function(arena, unknown_type(checker), unknown_type(checker));
  Mismatch mismatch;
  return equate(checker, span, type, function, &mismatch) ? function : NULL;
}

static Node *infer_name(Checker *checker, const Term *term, TyVector *specified) {
  Entity *entity = term->name.entity;
  if (entity->kind == ENTITY_CONSTRUCTOR && entity->constructor->matcher) {
    if (!entity->constructor->builder) {
      type_error(checker, term->span,
                 "the pattern synonym '%s' only matches, so it cannot stand in an expression",
                 entity->name);
      return node_failure(checker->arena, "", term->span, unknown_type(checker));
    }
    entity = entity->constructor->builder;
  }
  if (entity->kind != ENTITY_REAL_WORLD)
    return use_symbol(checker, symbol_of(checker, entity), term->span, specified);
  Ty *state = ty_apply(checker->arena, checker->primitives[PRIMITIVE_STATE],
                       known_type(checker, KNOWN_REAL_WORLD));
  return node_atom(checker->arena, atom_void(), term->span, state);
}

static Spine infer_annotated(Checker *checker, const Term *term) {
  Arena *arena = checker->arena;
  Ty *type = read_signature(checker, term->typed.type);
  if (checker->rule_notes && type->kind != TY_FORALL) {
    PendingAnnotation annotation = {term->span, type, unknown_type(checker)};
    VECTOR_PUSH(arena, &checker->rule_notes->annotations, annotation);
    type = annotation.actual;
  }
  if (type->kind != TY_FORALL)
    return (Spine){.function = check_term(checker, term->typed.term, type), .type = type};
  SavedScope enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  Node *body =
      check_term(checker, term->typed.term, open_signature(checker, type, term->span, &params));
  leave_scope(checker, enclosing);
  return (Spine){.function = node_abstract(arena, params, body), .name = "::", .type = type};
}

static Spine start_spine(Checker *checker, const Term *head) {
  if (head->kind == TERM_TYPED)
    return infer_annotated(checker, head);
  if (head->kind == TERM_NAME) {
    Spine spine = {.name = head->name.entity->name};
    spine.function = infer_name(checker, head, &spine.specified);
    spine.type = spine.function->type;
    return spine;
  }
  Ty *type = unknown_type(checker);
  return (Spine){.function = check_term(checker, head, type), .type = type};
}

static void pass_dictionaries(Checker *checker, Spine *spine) {
  Instantiation chosen = {.types = spine->specified};
  Span span = spine->function->span;
  spine->type = instantiate(checker, spine->type, span, spine->name, &chosen);
  spine->specified = chosen.types;
  for (size_t i = 0; i < chosen.dictionaries.count; i++)
    VECTOR_PUSH(checker->arena, &spine->args,
                node_dictionary(checker->arena, chosen.dictionaries.items[i], span));
}

static void pass_type(Checker *checker, Spine *spine, const Term *argument) {
  pass_dictionaries(checker, spine);
  Ty *type = read_type(checker, argument->typed.type, unknown_kind(checker));
  default_kinds(checker);
  if (spine->specified.count == 0) {
    type_error(checker, argument->span,
               "'%s' takes no type argument here\nonly the variables of a signature can be given",
               spine->name ? spine->name : "this term");
    return;
  }
  expect_type(checker, argument->span, spine->specified.items[0], type);
  spine->specified = (TyVector){spine->specified.items + 1, spine->specified.count - 1, 0};
}

static void too_many_arguments_error(Checker *checker, const Spine *spine, size_t count,
                                     Span span) {
  Arena *arena = checker->arena;
  size_t allowed = spine->params.count;
  const Node *function = spine->function;
  Ty *type = function->kind == NODE_SYMBOL && allowed > 0 ? function->symbol->type : function->type;
  type_error(checker, span, "%s is given %zu argument%s, but its type '%s' takes %s",
             spine->name ? arena_format(arena, "'%s'", spine->name) : "this term", count,
             count == 1 ? "" : "s", show_one_ty(arena, type),
             allowed ? arena_format(arena, "only %zu", allowed) : "none");
}

// Makes a place for one more of `count` arguments, and tells whether the function takes it.
static bool make_place(Checker *checker, Spine *spine, size_t count, Span span) {
  pass_dictionaries(checker, spine);
  const Ty *function = expect_function(checker, span, spine->type);
  if (!function) {
    too_many_arguments_error(checker, spine, count, span);
    return false;
  }
  VECTOR_PUSH(checker->arena, &spine->args, NULL);
  VECTOR_PUSH(checker->arena, &spine->params, function->args[0]);
  spine->type = function->args[1];
  spine->specified = (TyVector){0};
  return true;
}

// Returns the next empty place.
static Node **place_of(const Spine *spine, size_t *cursor) {
  while (spine->args.items[*cursor])
    ++*cursor;
  return &spine->args.items[(*cursor)++];
}

static Node *finish_spine(Checker *checker, const Spine *spine, Span span) {
  Node *node = node_apply(checker->arena, spine->function, spine->args.items, spine->args.count,
                          spine->type);
  node->span = span;
  return node;
}

typedef struct {
  const Term *term;
  Special passed_by; // `$`, `$!` or neither.
} Argument;
typedef VECTOR(Argument) ArgumentStack;

// Pushes the arguments, last first, and returns the function. `f $ x` and `f $! x` count as `f x`.
static const Term *unwind(Checker *checker, const Term *term, ArgumentStack *stack) {
  for (;;) {
    for (; term->kind == TERM_APPLY; term = term->apply.function)
      for (size_t i = term->apply.args.count; i-- > 0;)
        VECTOR_PUSH(checker->arena, stack, (Argument){term->apply.args.items[i], SPECIAL_NOT});
    if (term->kind != TERM_NAME || term->name.entity->kind != ENTITY_VARIABLE || stack->count < 2)
      return term;
    Special special = symbol_of(checker, term->name.entity)->special;
    if (special != SPECIAL_APPLY && special != SPECIAL_STRICT_APPLY)
      return term;
    const Argument *first = &stack->items[stack->count - 1];
    if (first->passed_by != SPECIAL_NOT || first->term->kind == TERM_TYPE_ARGUMENT)
      return term;
    term = stack->items[--stack->count].term;
    Special *passed_by = &stack->items[stack->count - 1].passed_by;
    *passed_by = *passed_by == SPECIAL_STRICT_APPLY ? *passed_by : special;
  }
}

// Puts `case *arg of !x -> _` in the hole and `x` in the argument's place; returns the new hole.
static Node **evaluate_first(Arena *arena, Node **arg, Node **hole, Ty *result) {
  Symbol *value = symbol_new(arena, intern("value"), (*arg)->span, (*arg)->type);
  *hole = node_match(arena, *arg, NULL, value->span, result);
  *arg = node_symbol(arena, value, value->span);
  return match_add(arena, *hole, typed_pat_bang(arena, typed_pat_variable(arena, value)), NULL);
}

// Passes the types, and makes places for the terms. Tells whether the function takes so many.
static bool make_places(Checker *checker, Spine *spine, const ArgumentStack *stack, Span span) {
  for (size_t i = stack->count; i-- > 0;)
    if (stack->items[i].term->kind == TERM_TYPE_ARGUMENT)
      pass_type(checker, spine, stack->items[i].term);
    else if (!make_place(checker, spine, stack->count, span))
      return false;
  pass_dictionaries(checker, spine);
  return true;
}

Node *check_application(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  ArgumentStack stack = {0};
  Spine spine = start_spine(checker, unwind(checker, term, &stack));
  if (!make_places(checker, &spine, &stack, term->span))
    return node_failure(arena, "", term->span, expected);
  Mismatch mismatch;
  bool agrees = equate(checker, term->span, expected, spine.type, &mismatch);
  size_t error_count = checker->errors.count;
  Node *node = NULL, **hole = &node;
  for (size_t i = stack.count, done = 0, cursor = 0; i-- > 0;) {
    Argument argument = stack.items[i];
    if (argument.term->kind == TERM_TYPE_ARGUMENT)
      continue;
    Node **place = place_of(&spine, &cursor);
    Ty *param = spine.params.items[done++];
    *place = check_term(checker, argument.term, param);
    if (argument.passed_by != SPECIAL_NOT && ty_is_unlifted(arena, param))
      expect_type(checker, argument.term->span, unknown_lifted_type(checker), param);
    if (argument.passed_by == SPECIAL_STRICT_APPLY)
      hole = evaluate_first(arena, place, hole, spine.type);
  }
  if (!agrees && checker->errors.count == error_count)
    mismatch_error(checker, term->span, expected, spine.type, mismatch);
  *hole = finish_spine(checker, &spine, term->span);
  return node;
}

// (+ a)  ==>  let operand = a in \x -> x + operand
Node *check_section(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  Spine spine = start_spine(checker, term->section.function);
  for (size_t i = 0; i < 2; i++)
    if (!make_place(checker, &spine, 2, term->span))
      return node_failure(arena, "", term->span, expected);
  pass_dictionaries(checker, &spine);
  Symbol *left = symbol_new(arena, intern("x"), term->span, spine.params.items[0]);
  Symbol *right =
      symbol_new(arena, intern("operand"), term->section.operand->span, spine.params.items[1]);
  expect_type(checker, term->span, expected, ty_function(arena, left->type, spine.type));
  Node *operand = check_term(checker, term->section.operand, right->type);
  size_t cursor = 0;
  *place_of(&spine, &cursor) = node_symbol(arena, left, left->span);
  *place_of(&spine, &cursor) = node_symbol(arena, right, right->span);
  return node_let(arena, right, operand,
                  node_lambda(arena, &left, 1, finish_spine(checker, &spine, term->span)));
}
