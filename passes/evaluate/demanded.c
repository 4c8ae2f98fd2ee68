// The `demand` pass: evaluate at once what strictness analysis shows will be evaluated anyway.
//
//   let y = g x in f xs y   ==>   case g x of y -> case xs of ys -> f ys y     if f is strict
//
// Callers evaluate the strict arguments of a function that has no unknown callers, so that it
// need not test them. Leaves: nested cases for canonicalize to flatten.
#include "core/edit.h"
#include "core/inspect.h"
#include "core/traverse.h"
#include "passes/analysis/strictness.h"
#include "passes/evaluate/evaluate.h"

typedef struct {
  PassContext *context;
  const Strictness *strictness;
  Map becomes_case; // The variables of strict `let`s.
  VECTOR(Expr *) strict_lets;
} Evaluator;

static bool is_strict(const Evaluator *evaluator, const Var *var) {
  return demand_is_strict(
      evaluator->strictness->demands[var_number(evaluator->strictness->solver.index, var)]);
}

static void find_strict_let(void *context, Expr *expr) {
  Evaluator *evaluator = context;
  if (binds_thunk(expr) && is_strict(evaluator, expr->let.bindings->var)) {
    map_add(evaluator->context->scratch, &evaluator->becomes_case, expr->let.bindings->var);
    VECTOR_PUSH(evaluator->context->scratch, &evaluator->strict_lets, expr);
  }
}

static bool may_be_thunk(const Evaluator *evaluator, const Var *var) {
  if (!type_is_lifted(var->type) || var->evaluated ||
      is_bound_to_value(evaluator->strictness->solver.index, var) ||
      map_has(&evaluator->becomes_case, var))
    return false;
  const Function *owner = parameter_owner(evaluator->strictness->solver.index, var);
  return !owner || owner->escapes || !is_strict(evaluator, var);
}

static void evaluate_before(Evaluator *evaluator, const EarlyUse *use) {
  Arena *arena = evaluator->context->program->arena;
  evaluator->context->changed |= use->operand == NULL;
  Var *value = var_new(arena, use->var->name, use->var->type, use->var->span);
  if (use->operand)
    *use->operand = atom_var(value);
  Expr *site = COPY_ARRAY(arena, Expr, use->site, 1);
  *use->site = *expr_at(site->span, expr_eval(arena, expr_var(arena, use->var), value, site));
}

void evaluate_demanded(PassContext *context) {
  Program *program = context->program;
  const UseIndex *index = index_uses(context->scratch, context->program);
  Evaluator evaluator = {.context = context,
                         .strictness =
                             analyse_strictness(analyse_flow(index, FLOW_AS_WRITTEN), false)};
  for_each_program_expr(program, find_strict_let, &evaluator);

  for (size_t i = 0; i < evaluator.strict_lets.count; i++)
    let_to_case(program->arena, evaluator.strict_lets.items[i]);
  context->changed |= evaluator.strict_lets.count > 0;
  for (size_t i = 0; i < index->functions.count; i++) {
    const DemandSignature *signature = &evaluator.strictness->signatures[i];
    for (size_t u = 0; u < signature->early_uses.count; u++)
      if (may_be_thunk(&evaluator, signature->early_uses.items[u].var))
        evaluate_before(&evaluator, &signature->early_uses.items[u]);
  }
}
