// Checks the three uses of statements, and spells each out: guards, `do` and comprehensions.
//
// Each function here walks the statements in order and fills the hole that the last one left.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"
#include <string.h>

Node *check_condition(Checker *checker, const Term *condition, Ty *result,
                      TypedPat **true_pattern) {
  Ty *type = known_type(checker, KNOWN_BOOL);
  *true_pattern = typed_pat_constructor(checker->arena, known_symbol(checker, KNOWN_TRUE), NULL,
                                        condition->span, type);
  return node_match(checker->arena, check_term(checker, condition, type), NULL, condition->span,
                    result);
}

static bool is_always_true(Checker *checker, const Term *term) {
  return term->kind == TERM_NAME && (term->name.entity == find_known(checker, KNOWN_OTHERWISE) ||
                                     term->name.entity == find_known(checker, KNOWN_TRUE));
}

// Puts a match of the value against the pattern in the hole, and returns the place of what follows.
// `otherwise` is what to do if it does not fit; null gives up the enclosing row.
static Node **match_pattern(Checker *checker, Node *value, TypedPat *pattern,
                            const PatternBinders *bound, Node *otherwise, Node **hole, Ty *result) {
  Arena *arena = checker->arena;
  Node *match = node_match(arena, value, NULL, pattern->span, result);
  *hole = match;
  match_add(arena, match, pattern, NULL);
  if (otherwise)
    match_add(arena, match, typed_pat_new(arena, TYPED_PAT_ANY, pattern->span, pattern->type),
              otherwise);
  return bind_lazy_parts(checker, bound, &match->match.rows.items[0].body, result);
}

static Node **match_condition(Checker *checker, const Term *condition, Node *otherwise, Node **hole,
                              Ty *result) {
  if (is_always_true(checker, condition))
    return hole;
  TypedPat *true_pattern;
  const Node *test = check_condition(checker, condition, result, &true_pattern);
  return match_pattern(checker, test->match.scrutinees.items[0], true_pattern, &(PatternBinders){0},
                       otherwise, hole, result);
}

static Node **check_guard(Checker *checker, const Statement *guard, Node **hole, Ty *result) {
  if (guard->kind == STATEMENT_LET)
    return check_bindings(checker, guard->bindings, hole, result);
  if (guard->kind == STATEMENT_TERM)
    return match_condition(checker, guard->term, NULL, hole, result);
  Ty *type = unknown_type(checker);
  Node *value = check_term(checker, guard->term, type);
  PatternBinders bound = {0};
  TypedPat *pattern = check_pattern(checker, guard->pat, type, &bound);
  return match_pattern(checker, value, pattern, &bound, NULL, hole, result);
}

static Node *check_guarded(Checker *checker, const Guarded *guarded, Ty *expected) {
  Node *node = NULL, **hole = &node;
  SavedScope enclosing = current_scope(checker);
  for (size_t i = 0; i < guarded->guards.count; i++)
    hole = check_guard(checker, &guarded->guards.items[i], hole, expected);
  *hole = check_term(checker, guarded->body, expected);
  leave_scope(checker, enclosing);
  return node;
}

Node *check_right_side(Checker *checker, const Clause *clause, Ty *expected) {
  Node *node = NULL;
  Node **hole = check_bindings(checker, clause->where, &node, expected);
  if (clause->bodies.count == 1) {
    *hole = check_guarded(checker, &clause->bodies.items[0], expected);
    return node;
  }
  Node *choice = node_new(checker->arena, NODE_MATCH, clause->span, expected);
  for (size_t i = 0; i < clause->bodies.count; i++)
    VECTOR_PUSH(checker->arena, &choice->match.rows,
                (MatchRow){.body = check_guarded(checker, &clause->bodies.items[i], expected)});
  *hole = choice;
  return node;
}

// Makes a lambda whose body is still to come.
static Node *open_lambda(Arena *arena, Symbol *const *params, size_t count, Span span, Ty *result) {
  return node_lambda(arena, params, count, node_failure(arena, "", span, result));
}

typedef struct {
  Ty *monad, *result;
  Evidence *evidence;
} DoBlock;

static Node *call_fail(Checker *checker, const DoBlock *block, Span span) {
  Arena *arena = checker->arena;
  const char *text = arena_format(arena, "Pattern match failure in do expression at %s",
                                  span_describe(arena, span));
  Node *message = string_node(checker, text, strlen(text), span);
  Evidence *evidence = want_class_of(checker, KNOWN_FAIL, block->monad, span, "<-");
  return node_apply(arena, method_node(checker, KNOWN_FAIL, evidence, span), &message, 1,
                    block->result);
}

// action; rest         ==>  action >> rest
// pat <- action; rest  ==>  action >>= \x -> case x of pat -> rest; _ -> fail "..."
static Node **check_action(Checker *checker, const DoBlock *block, const Statement *statement,
                           Node **hole) {
  Arena *arena = checker->arena;
  Span span = statement->span;
  Ty *value_type = unknown_lifted_type(checker);
  Node *action = check_term(checker, statement->term, ty_apply(arena, block->monad, value_type));
  Known method = statement->kind == STATEMENT_BIND ? KNOWN_BIND : KNOWN_THEN;
  *hole = node_apply(arena, method_node(checker, method, block->evidence, span),
                     (Node *[]){action, NULL}, 2, block->result);
  Node **rest = &(*hole)->apply.args.items[1];
  if (statement->kind != STATEMENT_BIND)
    return rest;

  PatternBinders bound = {0};
  TypedPat *pattern = check_pattern(checker, statement->pat, value_type, &bound);
  Symbol *param = symbol_new(arena, intern("item"), pattern->span, pattern->type);
  Node *otherwise =
      typed_pat_can_fail(pattern) ? call_fail(checker, block, statement->pat->span) : NULL;
  *rest = open_lambda(arena, &param, 1, span, block->result);
  return match_pattern(checker, node_symbol(arena, param, span), pattern, &bound, otherwise,
                       &(*rest)->lambda.body, block->result);
}

Node *check_do(Checker *checker, const Term *term, Ty *expected) {
  DoBlock block = {.result = expected};
  SavedScope enclosing = current_scope(checker);
  Node *node = NULL, **hole = &node;
  for (size_t i = 0; i < term->block.statements.count; i++) {
    const Statement *statement = &term->block.statements.items[i];
    if (statement->kind == STATEMENT_LET) {
      hole = check_bindings(checker, statement->bindings, hole, block.result);
      continue;
    }
    if (!block.monad) {
      block.monad = unknown_lifted_type(checker);
      block.result = ty_apply(checker->arena, block.monad, unknown_lifted_type(checker));
      block.evidence = want_class_of(checker, KNOWN_BIND, block.monad, term->span, "do");
      Mismatch mismatch;
      if (!equate(checker, term->span, expected, block.result, &mismatch))
        type_error(checker, term->span, "expected '%s', found a 'do' block",
                   show_one_ty(checker->arena, expected));
    }
    hole = check_action(checker, &block, statement, hole);
  }
  *hole = check_term(checker, term->block.result, block.result);
  leave_scope(checker, enclosing);
  return node;
}

// pat <- list, qualifiers  ==>  foldr (\x rest -> case x of pat -> qualifiers; _ -> rest) tail list
static Node **check_generator(Checker *checker, const Statement *generator, Symbol **tail,
                              Node **hole) {
  Arena *arena = checker->arena;
  Span span = generator->span;
  Ty *result = (*tail)->type, *element = unknown_lifted_type(checker);
  Node *list = check_term(checker, generator->term, list_type(checker, element));
  PatternBinders bound = {0};
  TypedPat *pattern = check_pattern(checker, generator->pat, element, &bound);
  Symbol *params[] = {symbol_new(arena, intern("item"), pattern->span, pattern->type),
                      symbol_new(arena, intern("rest"), span, result)};
  Node *step = open_lambda(arena, params, 2, span, result);
  *hole = node_apply(arena, node_symbol(arena, known_symbol(checker, KNOWN_FOLDR), span),
                     (Node *[]){step, node_symbol(arena, *tail, span), list}, 3, result);
  *tail = params[1];
  return match_pattern(checker, node_symbol(arena, params[0], span), pattern, &bound,
                       node_symbol(arena, *tail, span), &step->lambda.body, result);
}

// [item | qualifiers]  ==>  build (\cons nil -> qualifiers), which end in `cons item rest`
Node *check_comprehension(Checker *checker, const Term *term, Ty *expected) {
  Arena *arena = checker->arena;
  Span span = term->span;
  Ty *element = unknown_lifted_type(checker), *list = list_type(checker, element);
  Ty *result = ty_variable(arena, intern("list"), 0);
  Mismatch mismatch;
  bool agrees = equate(checker, span, expected, list, &mismatch);
  SavedScope enclosing = current_scope(checker);
  Symbol *cons = symbol_new(arena, intern("cons"), span,
                            ty_function(arena, element, ty_function(arena, result, result)));
  Symbol *tail = symbol_new(arena, intern("nil"), span, result);
  Node *producer = open_lambda(arena, (Symbol *[]){cons, tail}, 2, span, result);
  Node **hole = &producer->lambda.body;
  for (size_t i = 0; i < term->block.statements.count; i++) {
    const Statement *qualifier = &term->block.statements.items[i];
    if (qualifier->kind == STATEMENT_LET)
      hole = check_bindings(checker, qualifier->bindings, hole, result);
    else if (qualifier->kind == STATEMENT_BIND)
      hole = check_generator(checker, qualifier, &tail, hole);
    else
      hole =
          match_condition(checker, qualifier->term, node_symbol(arena, tail, span), hole, result);
  }
  Node *args[] = {check_term(checker, term->block.result, element), node_symbol(arena, tail, span)};
  *hole = node_apply(arena, node_symbol(arena, cons, span), args, 2, result);
  leave_scope(checker, enclosing);
  if (!agrees)
    mismatch_error(checker, span, expected, list, mismatch);
  return node_apply(arena, node_symbol(arena, known_symbol(checker, KNOWN_BUILD), span), &producer,
                    1, list);
}
