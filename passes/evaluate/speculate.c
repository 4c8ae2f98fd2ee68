// Speculation: do cheap work that cannot fail at once, in place of building a thunk for it.
//
//   let y = case x of I# i -> I# (i +# 1#) in e   ==>   case (case x of ...) of y -> e
//
// That needs `x` to be evaluated, which in a loop holds only because the last round's `y` was
// speculated too. Flow analysis finds both facts together.
//
// Leaves: nested cases for canonicalize to flatten.
#include "core/edit.h"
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
  if (!binds_thunk(expr))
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
  for_each_program_expr(program, find_cheap_let, &speculator);

  for (size_t i = 0; i < speculator.cheap_lets.count; i++)
    let_to_case(program->arena, speculator.cheap_lets.items[i]);
  for (size_t i = 0; i < speculator.selections.count; i++)
    select_now(program->arena, speculator.selections.items[i]);
  context->changed |= speculator.cheap_lets.count || speculator.selections.count;
}
