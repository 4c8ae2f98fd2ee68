// Checks what a program's stage promises; core/program.h lists it.
#include "core/inspect.h"
#include "core/lint.h"
#include "core/traverse.h"
#include "core/uses.h"

typedef struct {
  const UseIndex *index; // Null before `prepare`, when few promises hold.
  Stage stage;
  const char *broken; // The first promise that was not kept.
} StageCheck;

static void require(StageCheck *check, bool holds, const char *promise) {
  if (!holds && !check->broken)
    check->broken = promise;
}

static void check_binder(void *context, Var *var) {
  StageCheck *check = context;
  if (!check->index) {
    require(check, !var->tagged, "nothing is tagged before `prepare`");
    return;
  }
  const VarInfo *info = var_info(check->index, var);
  bool is_join = info->function && info->function->is_join;
  require(check, !info->is_value || is_join || !needs_evaluation(atom_var(var)),
          "a value is tagged");
  require(check, !info->value || info->is_value || !var->tagged, "a thunk is not tagged");
  require(check, !var->tagged || !info->owner || !info->owner->escapes,
          "a parameter with unknown callers is not tagged");
  require(check, check->stage < STAGE_LOWERED || !info->value || !var->soft, "no function is soft");
}

static void check_call(StageCheck *check, const Expr *expr) {
  const Call *call = &expr->call;
  const Function *callee = known_callee(check->index, expr);
  for (size_t i = 0; callee && i < call->arg_count; i++)
    require(check, !callee->lambda->params[i]->tagged || !needs_evaluation(call->args[i]),
            "a tagged parameter is given a tagged argument");
  if (check->stage >= STAGE_LOWERED && expr->kind == EXPR_APPLY)
    require(check, callee || call->arg_count <= MOST_ARGUMENTS_PER_TAG,
            "an unknown call is narrow");
}

static void check_node(void *context, Expr *expr) {
  StageCheck *check = context;
  for_each_binder(expr, check_binder, check);
  if (!check->index)
    return;
  require(check, !untagged_operand(expr), "an operand that has to be evaluated is tagged");
  if (expr->kind == EXPR_LAMBDA && expr->lambda.param_count)
    require(check, parameter_owner(check->index, expr->lambda.params[0]), "each lambda has a name");
  if (expr_is_call(expr))
    check_call(check, expr);
}

bool lint_stage(const Program *program, Diagnostics *diagnostics) {
  Arena arena = {0};
  StageCheck check = {.stage = program->stage};
  if (program->stage >= STAGE_PREPARED)
    check.index = index_uses(&arena, program);
  require(&check, program->stage == STAGE_RULES || program->rules.count == 0, "there are no rules");
  const Var *culprit = NULL;
  for (size_t i = 0; i < program->bindings.count && !check.broken; i++) {
    culprit = program->bindings.items[i].var;
    check_binder(&check, (Var *)culprit);
    for_each_expr(program->bindings.items[i].value, check_node, &check);
  }
  if (check.broken)
    report_error(diagnostics, culprit ? culprit->span : (Span){0},
                 "it does not hold of '%s' that %s", culprit ? culprit->name : "the program",
                 check.broken);
  arena_release(&arena);
  return !check.broken;
}
