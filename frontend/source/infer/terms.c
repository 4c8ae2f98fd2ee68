// Checks terms, and functions that are defined by clauses.
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"
#include <stdlib.h>

Node *string_node(Checker *checker, const char *bytes, size_t length, Span span) {
  Arena *arena = checker->arena;
  if (length == 0)
    return node_new(arena, NODE_LIST, span, string_type(checker));
  Node *address = node_atom(arena, atom_string(arena, bytes, length), span,
                            checker->primitives[PRIMITIVE_ADDR]);
  Node *unpack = node_symbol(arena, known_symbol(checker, KNOWN_UNPACK_STRING), span);
  return node_apply(arena, unpack, &address, 1, string_type(checker));
}

static Node *unboxed_node(Checker *checker, Atom atom, Span span) {
  return node_atom(checker->arena, atom, span, checker->primitives[atom_type(atom)->primitive]);
}

static Node *char_node(Checker *checker, uint32_t code, Span span) {
  Ty *type = known_type(checker, KNOWN_CHAR);
  Node *box = node_symbol(checker->arena, box_constructor(type), span);
  Node *field = unboxed_node(checker, atom_char(code), span);
  return node_apply(checker->arena, box, &field, 1, type);
}

static Node *number_node(Checker *checker, const Literal *literal, Span span) {
  Known method = literal->kind == LITERAL_INTEGER ? KNOWN_FROM_INTEGER : KNOWN_FROM_RATIONAL;
  Node *node = node_new(checker->arena, NODE_NUMBER, span, unknown_lifted_type(checker));
  node->literal = literal;
  node->evidence = want_class_of(checker, method, node->type, span, NULL);
  return node;
}

Atom real_atom(Arena *arena, const Literal *literal, Primitive primitive) {
  const char *text = arena_format(arena, "%se%lld", literal->digits, (long long)literal->exponent);
  return primitive == PRIMITIVE_FLOAT ? atom_float(strtof(text, NULL))
                                      : atom_double(strtod(text, NULL));
}

static Node *infer_literal(Checker *checker, const Literal *literal, Span span) {
  Arena *arena = checker->arena;
  switch (literal->kind) {
  case LITERAL_INTEGER:
  case LITERAL_FRACTION:
    return number_node(checker, literal, span);
  case LITERAL_CHAR:
    return char_node(checker, (uint32_t)literal->integer, span);
  case LITERAL_STRING:
    return string_node(checker, literal->string.bytes, literal->string.length, span);
  case LITERAL_UNBOXED_INT:
    return unboxed_node(checker, atom_int(literal->integer), span);
  case LITERAL_UNBOXED_WORD:
    return unboxed_node(checker, atom_word((uint64_t)literal->integer), span);
  case LITERAL_UNBOXED_FLOAT:
    return unboxed_node(checker, real_atom(arena, literal, PRIMITIVE_FLOAT), span);
  case LITERAL_UNBOXED_DOUBLE:
    return unboxed_node(checker, real_atom(arena, literal, PRIMITIVE_DOUBLE), span);
  case LITERAL_UNBOXED_CHAR:
    return unboxed_node(checker, atom_char((uint32_t)literal->integer), span);
  case LITERAL_UNBOXED_STRING:
    break;
  }
  return unboxed_node(checker, atom_string(arena, literal->string.bytes, literal->string.length),
                      span);
}

Node *check_literal(Checker *checker, const Literal *literal, Span span, Ty *expected) {
  Node *node = infer_literal(checker, literal, span);
  if (node->kind == NODE_NUMBER && ty_is_unlifted(checker->arena, expected))
    boxed_literal_error(checker, span, expected);
  else
    expect_type(checker, span, expected, node->type);
  if (node->kind == NODE_NUMBER) // Desugaring will not see refinements.
    node->type = ty_view(checker->arena, node->type);
  return node;
}

static void add_row(Checker *checker, Node *match, const Clause *clause, Ty *const *params) {
  PatternBinders bound = {0};
  MatchRow row = {.span = clause->span};
  SavedScope enclosing = current_scope(checker);
  for (size_t i = 0; i < clause->params.count; i++)
    VECTOR_PUSH(checker->arena, &row.patterns,
                check_pattern(checker, clause->params.items[i], params[i], &bound));
  Node **hole = bind_lazy_parts(checker, &bound, &row.body, match->type);
  *hole = check_right_side(checker, clause, match->type);
  leave_scope(checker, enclosing);
  VECTOR_PUSH(checker->arena, &match->match.rows, row);
}

static void arity_error(Checker *checker, const Clause *clause, Name name, Ty *type,
                        size_t allowed) {
  size_t count = clause->params.count;
  const char *subject = name ? arena_format(checker->arena, "'%s'", name) : "this function";
  type_error(checker, clause->params.items[allowed]->span,
             "%s has %zu parameter%s, but its expected type '%s' has %s", subject, count,
             count == 1 ? "" : "s", show_one_ty(checker->arena, type),
             allowed ? arena_format(checker->arena, "only %zu", allowed) : "none");
}

// Takes the next parameter off a function's type, with the dictionaries that come before it.
// Returns its symbol, or null if the type has no more.
static Symbol *next_parameter(Checker *checker, Ty **type, Span span, SymbolVector *params) {
  Arena *arena = checker->arena;
  if (ty_view(arena, *type)->kind == TY_FORALL) {
    EvidenceVector dictionaries = {0};
    enter_scope(checker);
    *type = skolemise(checker, *type, span, &dictionaries);
    for (size_t i = 0; i < dictionaries.count; i++)
      VECTOR_PUSH(arena, params, dictionaries.items[i]->parameter.symbol);
  }
  const Ty *function = expect_function(checker, span, *type);
  if (!function)
    return NULL;
  *type = function->args[1];
  Symbol *param = symbol_new(arena, intern("arg"), span, function->args[0]);
  VECTOR_PUSH(arena, params, param);
  return param;
}

Node *check_clauses(Checker *checker, ClauseVector clauses, Ty *expected, Span span, Name name) {
  Arena *arena = checker->arena;
  PatVector first = clauses.items[0].params;
  SavedScope enclosing = current_scope(checker);
  Node *match = node_new(arena, NODE_MATCH, span, expected);
  SymbolVector params = {0};
  TyVector types = {0};
  for (size_t i = 0; i < first.count; i++) {
    Symbol *param = next_parameter(checker, &match->type, first.items[i]->span, &params);
    if (!param) {
      arity_error(checker, &clauses.items[0], name, expected, i);
      leave_scope(checker, enclosing);
      return node_failure(arena, "", span, expected);
    }
    VECTOR_PUSH(arena, &types, param->type);
    VECTOR_PUSH(arena, &match->match.scrutinees, node_symbol(arena, param, param->span));
  }
  match->match.failure =
      name ? arena_format(arena, "Non-exhaustive patterns in function %s", name)
           : (first.count ? "Non-exhaustive patterns in lambda" : "Non-exhaustive guards");
  for (size_t i = 0; i < clauses.count; i++)
    add_row(checker, match, &clauses.items[i], types.items);
  if (name || clauses.count > 1 || first.count == 0)
    note_match(checker, match, name ? arena_format(arena, "'%s'", name) : "this term");
  leave_scope(checker, enclosing);

  // x = e is just e, so that a lambda or a constructor there is still seen to be one.
  const Clause *clause = &clauses.items[0];
  if (first.count == 0 && clause->bodies.items[0].guards.count == 0)
    return match->match.rows.items[0].body;
  return first.count ? node_lambda(arena, params.items, params.count, match) : match;
}

static Node *check_case(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  static const char FAILURE[] = "Non-exhaustive patterns in case";
  Ty *type = unknown_type(checker);
  Node *scrutinee = check_term(checker, term->match.scrutinee, type);
  Node *match = node_match(arena, scrutinee, FAILURE, term->span, expected);
  for (size_t i = 0; i < term->match.clauses.count; i++)
    add_row(checker, match, &term->match.clauses.items[i], &type);
  if (term->match.clauses.count > 0)
    note_match(checker, match, "this 'case'");
  else
    match_add(arena, match,
              typed_pat_bang(arena, typed_pat_new(arena, TYPED_PAT_ANY, term->span, type)),
              node_failure_as(arena, FAILS_TO_MATCH, FAILURE, term->span, expected));
  return match;
}

static Node *check_if(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  TypedPat *true_pattern;
  Node *match = check_condition(checker, term->branch.condition, expected, &true_pattern);
  Symbol *false_symbol = true_pattern->symbol->owner->constructors.items[0];
  TypedPat *false_pattern =
      typed_pat_constructor(arena, false_symbol, NULL, term->span, true_pattern->type);
  match->span = term->span;
  match_add(arena, match, true_pattern, check_term(checker, term->branch.then_term, expected));
  match_add(arena, match, false_pattern, check_term(checker, term->branch.else_term, expected));
  return match;
}

static Node *check_let(Checker *checker, const Term *term, Ty *expected) {
  Node *node = NULL;
  Node **hole = check_bindings(checker, term->let.bindings, &node, expected);
  *hole = check_term(checker, term->let.body, expected);
  return node;
}

// Checks a list or an unboxed tuple. Its own type is reported last, when more is known of it.
static Node *check_items(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  bool is_list = term->kind == TERM_LIST;
  Ty *element = is_list ? unknown_lifted_type(checker) : NULL;
  TyVector types = {0};
  for (size_t i = 0; i < term->items.count; i++)
    VECTOR_PUSH(arena, &types, is_list ? element : unknown_type(checker));
  Ty *type =
      is_list ? list_type(checker, element) : ty_unboxed_tuple(arena, types.items, types.count);
  Node *node = node_new(arena, is_list ? NODE_LIST : NODE_UNBOXED_TUPLE, term->span, type);
  Mismatch mismatch;
  bool agrees = equate(checker, term->span, expected, type, &mismatch);
  for (size_t i = 0; i < types.count; i++)
    VECTOR_PUSH(arena, &node->items, check_term(checker, term->items.items[i], types.items[i]));
  if (!agrees)
    mismatch_error(checker, term->span, expected, type, mismatch);
  return node;
}

static Node *check_unquantified(Checker *checker, const Term *term, Ty *expected) {
  switch (term->kind) {
  case TERM_NAME:
  case TERM_APPLY:
  case TERM_TYPED:
    return check_application(checker, term, expected);
  case TERM_LITERAL:
    return check_literal(checker, term->literal, term->span, expected);
  case TERM_RIGHT_SECTION:
    return check_section(checker, term, expected);
  case TERM_LAMBDA:
    return check_clauses(checker, term->match.clauses, expected, term->span, NULL);
  case TERM_LET:
    return check_let(checker, term, expected);
  case TERM_IF:
    return check_if(checker, term, expected);
  case TERM_CASE:
    return check_case(checker, term, expected);
  case TERM_DO:
    return check_do(checker, term, expected);
  case TERM_COMPREHENSION:
    return check_comprehension(checker, term, expected);
  case TERM_LIST:
  case TERM_UNBOXED_TUPLE:
    return check_items(checker, term, expected);
  case TERM_FAILURE:
    return node_failure_as(checker->arena, term->failure_kind, term->failure, term->span, expected);
  case TERM_TYPE_ARGUMENT:
    type_error(checker, term->span, "a type argument cannot stand here");
    return node_failure(checker->arena, "", term->span, expected);
  case TERM_PARSED:
    break;
  }
  internal_error("a term reached inference unresolved");
}

Node *check_term(Checker *checker, const Term *term, Ty *expected) {
  if (ty_view(checker->arena, expected)->kind != TY_FORALL)
    return check_unquantified(checker, term, expected);
  SavedScope enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  Node *body = check_unquantified(checker, term, skolemise(checker, expected, term->span, &params));
  leave_scope(checker, enclosing);
  return node_abstract(checker->arena, params, body);
}
