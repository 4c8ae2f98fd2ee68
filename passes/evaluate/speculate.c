// Speculation: do cheap work that cannot fail at once, in place of building a thunk for it.
//
//   let y = case x of I# i -> I# (i +# 1#) in e   ==>   case (case x of ...) of y -> e
//
// That needs `x` to be evaluated, which in a loop holds only because the last round's `y` was
// speculated too. Flow analysis finds both facts together.
//
// Leaves: nested cases for canonicalize to flatten.
#include "core/inspect.h"
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/evaluate/evaluate.h"

typedef struct {
  PassContext *context;
  Flow *flow;
  VECTOR(Expr *) cheap_lets, selections;
} Speculator;

static bool selects_from_value(Flow *flow, const Expr *expr) {
  return is_selection(expr) && shape_of_atom(flow, expr->match.scrutinee->atom)->evaluated &&
         is_sure_to_match(flow, &expr->match);
}

static void find_cheap_let(void *context, Expr *expr) {
  Speculator *speculator = context;
  if (expr->kind != EXPR_LET || expr->let.recursive || is_value(expr->let.bindings[0].value))
    return;
  const Expr *value = expr->let.bindings[0].value;
  if (is_cheap_and_total(speculator->flow, value))
    VECTOR_PUSH(speculator->context->scratch, &speculator->cheap_lets, expr);
  else if (selects_from_value(speculator->flow, value))
    VECTOR_PUSH(speculator->context->scratch, &speculator->selections, expr);
}

// let y = case p of (a, b) -> a in e  ==>  case p of (a, b) -> let y = a in e
static void select_now(Arena *arena, Expr *expr) {
  Expr *let = COPY_ARRAY(arena, Expr, expr, 1);
  *expr = *let->let.bindings[0].value;
  let->let.bindings[0].value = expr->match.alts[0].body;
  expr->match.alts[0].body = let;
}

void speculate(PassContext *context) {
  Program *program = context->program;
  Speculator speculator = {
      .context = context,
      .flow = analyse_flow(index_uses(context->scratch, context->program), FLOW_SPECULATED)};
  for (size_t i = 0; i < program->bindings.count; i++)
    for_each_expr(program->bindings.items[i].value, find_cheap_let, &speculator);

  for (size_t i = 0; i < speculator.cheap_lets.count; i++) {
    Expr *expr = speculator.cheap_lets.items[i];
    const Binding *binding = expr->let.bindings;
    *expr = *expr_at(expr->span,
                     expr_eval(program->arena, binding->value, binding->var, expr->let.body));
  }
  for (size_t i = 0; i < speculator.selections.count; i++)
    select_now(program->arena, speculator.selections.items[i]);
  context->changed |= speculator.cheap_lets.count || speculator.selections.count;
}
