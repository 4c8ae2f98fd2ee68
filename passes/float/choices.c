// A call that is strict in a choice moves into the branches, where one of them makes it constant:
//
//   let start = case level of { 0# -> opening; _ -> load level } in search start
//     ==>   case level of { 0# -> search opening; _ -> let start = load level in search start }
//
// `search opening` can then float, as it does under GHC.
//
// Needs: canonical code. Leaves: the old `let`, unused.
#include "core/clone.h"
#include "core/traverse.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/strictness.h"
#include "passes/float/float.h"

enum { LARGEST_CHOICE = 60 }; // In nodes.

static bool is_closed(Atom atom) {
  return atom.kind != ATOM_VAR || atom.var->top_level;
}

static bool may_choose_constant(const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (may_choose_constant(*expr_tail(expr, i)))
      return true;
  return expr->kind == EXPR_ATOM && is_closed(expr->atom);
}

static bool is_only_variable(const Use *use) {
  for (size_t i = 0; i < use->site->call.arg_count; i++)
    if (use->site->call.args[i].kind == ATOM_VOID ||
        (i != use->position && !is_closed(use->site->call.args[i])))
      return false;
  return true;
}

// Returns the call that a thunk is all the variable part of, if it is a choice with a constant.
static const Use *call_on_choice(const UseIndex *index, const Var *var) {
  const VarInfo *info = var_info(index, var);
  const Use *use = info->uses;
  if (!info->value || info->function || info->use_count != 1 || use->kind != USE_PASSED ||
      use->site->kind != EXPR_APPLY || !use->site->call.function->top_level ||
      use->nesting.function != info->nesting.function || use->nesting.in_lambda)
    return NULL;
  return known_callee(index, use->site) && is_only_variable(use) && expr_tail_count(info->value) &&
                 expr_size(info->value, LARGEST_CHOICE) <= LARGEST_CHOICE &&
                 may_choose_constant(info->value)
             ? use
             : NULL;
}

void push_calls_into_choices(PassContext *context) {
  const UseIndex *index = index_uses(context->scratch, context->program);
  Loops *loops = find_loops(index, NULL, NULL);
  const Strictness *strictness = NULL;
  VarVector choices = {0};
  for (size_t i = 0; i < index->vars.count; i++) {
    const Use *use = call_on_choice(index, index->vars.items[i]);
    if (!use || !may_loop(loops, use->site))
      continue;
    if (!strictness)
      strictness = analyse_strictness(analyse_flow(index, FLOW_AS_WRITTEN), false);
    const Function *callee = known_callee(index, use->site);
    if (demand_is_strict(
            strictness->demands[var_number(index, callee->lambda->params[use->position])]))
      VECTOR_PUSH(context->scratch, &choices, index->vars.items[i]);
  }
  for (size_t i = 0; i < choices.count; i++) {
    const VarInfo *info = var_info(index, choices.items[i]);
    *info->uses->site = *call_in_branches(context->program->arena, info->uses->site,
                                          info->uses->position, info->value);
    context->changed = true;
  }
}
