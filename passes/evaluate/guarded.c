// Guarded speculation: try a thunk's work at once, and build the thunk only if that gets stuck.
//
//   let y = case x of I# i -> I# (i +# 1#) in e
//     ==>  join done y = e in
//          case isEvaluated# x of
//            1# -> case x of I# i -> let y = I# (i +# 1#) in jump done y
//            _  -> let y = <the thunk> in jump done y
//
// So a stream of numbers whose first elements are values never builds a thunk
// for an element, which no analysis of the program could promise.
//
// Needs: to run late, since it hides the thunk from other passes.
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/evaluate/attempt.h"
#include "passes/evaluate/evaluate.h"

// Its jumps and tests count too, so it may be longer than other speculated work.
enum { LARGEST_ATTEMPT = 3 * LARGEST_SPECULATION };

typedef struct {
  Attempt state;
  Expr *code, *let;
} Replacement;

typedef struct {
  PassContext *context;
  Flow *flow;
  Map thunks; // The variables that are always bound to one.
  VECTOR(Replacement) rewrites;
} Guarder;

// Where some paths need real work, the attempt is made only for arithmetic, whose slow paths are
// rare. Otherwise it would be made at each cell of a list, and succeed only at the end.
static bool plan_attempt(Guarder *guarder, Expr *let) {
  Arena *arena = guarder->context->program->arena;
  const Expr *value = let->let.bindings[0].value;
  if (let->let.recursive || (value->kind != EXPR_CASE && value->kind != EXPR_JOIN))
    return false;
  Cloner cloner = {.arena = arena, .scratch = guarder->context->scratch};
  Attempt state = attempt_begin(guarder->flow, &cloner, &guarder->thunks, let->span);
  Expr *code = attempt(&state, value);
  if (!state.finishes || (state.needs_work && !state.builds_number) ||
      expr_cost(code, LARGEST_ATTEMPT, NULL, NULL).steps > LARGEST_ATTEMPT)
    return false;
  VECTOR_PUSH(guarder->context->scratch, &guarder->rewrites, (Replacement){state, code, let});
  return true;
}

static void consider(void *context, Expr *expr) {
  Guarder *guarder = context;
  if (expr->kind != EXPR_LET || plan_attempt(guarder, expr))
    return;
  for (size_t i = 0; i < expr->let.count; i++)
    if (!is_value(expr->let.bindings[i].value))
      map_add(guarder->context->scratch, &guarder->thunks, expr->let.bindings[i].var);
}

void speculate_guarded(PassContext *context) {
  Program *program = context->program;
  Guarder guarder = {
      .context = context,
      .flow = analyse_flow(index_uses(context->scratch, context->program), FLOW_AS_WRITTEN)};
  for_each_program_expr(program, consider, &guarder);
  FOR_EACH (Replacement, each, guarder.rewrites)
    try_first(&each->state, each->code, each->let);
}
