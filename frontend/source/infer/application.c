// Checks applications.
//
// The function's type is taken apart first and its result unified with what is expected. Only then
// are the arguments checked, each against a type that is as well known as it can be. That is what
// lets an argument be polymorphic, and what puts an error at the argument that is wrong.
#include "frontend/source/infer/checker.h"

#include "frontend/source/infer/ty_print.h"

// A function with the places of its arguments.
typedef struct {
  Node *function;
  Name name;       // For messages; null if the function has none.
  Ty *type;        // What is left of the function's type.
  NodeVector args; // Dictionaries, and nulls where the terms will go.
  TyVector params; // The types of those terms.
} Spine;

Ty *expect_function(Checker *checker, Ty *type) {
  Arena *arena = checker->arena;
  Ty *function = ty_as_function(arena, type);
  if (function)
    return function;
  function = ty_function(arena, unknown_type(checker), unknown_type(checker));
  Clash clash;
  return unify(arena, type, function, &clash) ? function : NULL;
}

static Node *infer_name(Checker *checker, const Term *term) {
  Entity *entity = term->name.entity;
  if (entity->kind != ENTITY_REAL_WORLD)
    return use_symbol(checker, symbol_of(checker, entity), term->span);
  Ty *state = ty_apply(checker->arena, checker->primitives[PRIMITIVE_STATE],
                       known_type(checker, KNOWN_REAL_WORLD));
  return node_atom(checker->arena, atom_void(), term->span, state);
}

static Spine infer_annotated(Checker *checker, const Term *term) {
  Arena *arena = checker->arena;
  Ty *type = read_signature(checker, term->typed.type);
  if (checker->rule_notes && type->kind != TY_FORALL) {
    Annotation annotation = {term->span, type, unknown_type(checker)};
    VECTOR_PUSH(arena, &checker->rule_notes->annotations, annotation);
    type = annotation.actual;
  }
  if (type->kind != TY_FORALL)
    return (Spine){.function = check_term(checker, term->typed.term, type), .type = type};
  Enclosing enclosing = enter_scope(checker);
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
    Node *function = infer_name(checker, head);
    return (Spine){.function = function, .name = head->name.entity->name, .type = function->type};
  }
  Ty *type = unknown_type(checker);
  return (Spine){.function = check_term(checker, head, type), .type = type};
}

static void pass_dictionaries(Checker *checker, Spine *spine) {
  EvidenceVector dictionaries = {0};
  Span span = spine->function->span;
  spine->type = instantiate(checker, spine->type, span, spine->name, &dictionaries);
  for (size_t i = 0; i < dictionaries.count; i++)
    VECTOR_PUSH(checker->arena, &spine->args,
                node_dictionary(checker->arena, dictionaries.items[i], span));
}

static void fault_too_many(Checker *checker, const Spine *spine, size_t count, Span span) {
  Arena *arena = checker->arena;
  size_t allowed = spine->params.count;
  const Node *function = spine->function;
  Ty *type = function->kind == NODE_SYMBOL && allowed > 0 ? function->symbol->type : function->type;
  fault(checker, span, "%s is given %zu argument%s, but its type '%s' takes %s",
        spine->name ? arena_format(arena, "'%s'", spine->name) : "this term", count,
        count == 1 ? "" : "s", show_one_ty(arena, type),
        allowed ? arena_format(arena, "only %zu", allowed) : "none");
}

// Makes places for `count` arguments, and tells whether the function takes so many.
static bool make_places(Checker *checker, Spine *spine, size_t count, Span span) {
  for (size_t i = 0; i < count; i++) {
    pass_dictionaries(checker, spine);
    const Ty *function = expect_function(checker, spine->type);
    if (!function) {
      fault_too_many(checker, spine, count, span);
      return false;
    }
    VECTOR_PUSH(checker->arena, &spine->args, NULL);
    VECTOR_PUSH(checker->arena, &spine->params, function->args[0]);
    spine->type = function->args[1];
  }
  pass_dictionaries(checker, spine);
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
    if (stack->items[stack->count - 1].passed_by != SPECIAL_NOT)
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
  return match_add(arena, *hole, shape_bang(arena, shape_variable(arena, value)), NULL);
}

Node *check_application(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  ArgumentStack stack = {0};
  Spine spine = start_spine(checker, unwind(checker, term, &stack));
  if (!make_places(checker, &spine, stack.count, term->span))
    return node_failure(arena, "", term->span, expected);
  Clash clash;
  bool agrees = unify(arena, expected, spine.type, &clash);
  size_t fault_count = checker->faults.count;
  Node *node = NULL, **hole = &node;
  for (size_t i = 0, cursor = 0; i < stack.count; i++) {
    Argument argument = stack.items[stack.count - 1 - i];
    Node **place = place_of(&spine, &cursor);
    *place = check_term(checker, argument.term, spine.params.items[i]);
    if (argument.passed_by != SPECIAL_NOT && ty_is_unlifted(arena, spine.params.items[i]))
      expect_type(checker, argument.term->span, unknown_lifted_type(checker),
                  spine.params.items[i]);
    if (argument.passed_by == SPECIAL_STRICT_APPLY)
      hole = evaluate_first(arena, place, hole, spine.type);
  }
  if (!agrees && checker->faults.count == fault_count)
    fault_mismatch(checker, term->span, expected, spine.type, clash);
  *hole = finish_spine(checker, &spine, term->span);
  return node;
}

// (+ a)  ==>  let operand = a in \x -> x + operand
Node *check_section(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  Spine spine = start_spine(checker, term->section.function);
  if (!make_places(checker, &spine, 2, term->span))
    return node_failure(arena, "", term->span, expected);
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
