// Brings a call that rules wait for next to the calls that they look for in its argument.
//
//   let xs = case p of (a, b) -> build g        case p of (a, b) ->
//   in foldr step end xs                  ==>     let xs = build g in foldr step end xs
//
// This is right if the function begins by evaluating that argument, and nothing else needs it.
#include "core/clone.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/canonicalize/simplifier.h"

enum {
  MOST_ENDS = 4, // The call is copied to each.
  MOST_STEPS = 100,
};

typedef struct {
  size_t steps;
  size_t operands, constructors, others;
} Ends;

static bool is_constructor(const Simplifier *s, const Expr *expr) {
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR)
    expr = definition_of(&s->rw, expr->atom);
  return expr && is_value(expr);
}

static void count_ends(const Simplifier *s, const Expr *expr, Ends *ends) {
  if (++ends->steps > MOST_STEPS) {
    ends->others = MOST_ENDS + 1;
    return;
  }
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    count_ends(s, *expr_tail(expr, i), ends);
  if (!is_returning_end(expr))
    return;
  if (expr->kind == EXPR_APPLY && is_rule_operand(&s->rw, expr->call.function))
    ends->operands++;
  else if (is_constructor(s, expr))
    ends->constructors++;
  else
    ends->others++;
}

bool ends_in_rule_operand(const Simplifier *s, const Expr *expr) {
  Ends ends = {0};
  if (s->rw.phase != PHASE_FINAL)
    count_ends(s, expr, &ends);
  return ends.operands > 0;
}

static bool is_worth_entering(const Simplifier *s, const Expr *operand) {
  Ends ends = {0};
  count_ends(s, operand, &ends);
  return expr_tail_count(operand) > 0 && (ends.operands > 0 || ends.others == 0) &&
         ends.operands + ends.constructors + ends.others <= MOST_ENDS;
}

// Returns the variable that the expression begins by evaluating, looking into one local function.
static const Var *first_evaluated(const Expr *expr) {
  if (expr->kind == EXPR_CASE)
    return expr_as_var(expr->match.scrutinee);
  if (expr->kind != EXPR_LET && expr->kind != EXPR_JOIN)
    return NULL;
  const Binding *local = expr->let.bindings;
  const Expr *body = expr->let.body;
  if ((body->kind != EXPR_APPLY && body->kind != EXPR_JUMP) || body->call.function != local->var ||
      local->value->kind != EXPR_LAMBDA || body->call.arg_count < local->value->lambda.param_count)
    return NULL;
  const Var *inner = first_evaluated(local->value->lambda.body);
  for (size_t i = 0; i < local->value->lambda.param_count; i++)
    if (local->value->lambda.params[i] == inner)
      return atom_as_var(body->call.args[i]);
  return NULL;
}

static void call_at_ends(Arena *arena, Expr **slot, const Expr *site, size_t index) {
  Expr *expr = *slot;
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    call_at_ends(arena, expr_tail(expr, i), site, index);
  if (!is_returning_end(expr))
    return;
  Var *operand = var_copy(arena, site->call.args[index].var);
  Expr *call = clone_expr(arena, site);
  call->call.args[index] = atom_var(operand);
  *slot = expr_let(arena, operand, expr, call);
}

Expr *push_into_operand(Simplifier *s, const Expr *site, const Lambda *callee) {
  const Var *first = first_evaluated(callee->body);
  for (size_t i = 0; i < callee->param_count && callee->param_count <= site->call.arg_count; i++) {
    Atom argument = site->call.args[i];
    const Expr *operand = definition_of(&s->rw, argument);
    if (callee->params[i] != first || !operand || is_shared(&s->rw, argument) ||
        !is_worth_entering(s, operand))
      continue;
    Expr *copy = clone_expr(s->rw.arena, operand);
    call_at_ends(s->rw.arena, &copy, site, i);
    return copy;
  }
  return NULL;
}
