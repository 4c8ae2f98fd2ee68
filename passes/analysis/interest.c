// Knowing a function argument pays if it is called, here or wherever it is handed on to, unless the
// recursion replaces it with a new closure, as continuation-passing code does.
//
// Knowing a constructor pays if the function's own recursion builds it only to take it apart. If
// the box is used as well, a copy would have to build it again, also where the caller had one.
#include "passes/analysis/interest.h"

#include "passes/analysis/solver.h"

typedef struct {
  bool called, matched;
  bool box_used;
  bool new_closure; // Its recursion passes one here.
  bool renewed;     // That, or it passes itself a new constructor.
  Readers readers;
} Interest;

typedef struct {
  Solver solver;
  Interest *interests; // By variable number.
} Interests;

static Interest *interest_in(const Interests *all, const Var *param) {
  return &all->interests[var_number(all->solver.index, param)];
}

// Returns the parameter that a use passes its variable to, or null.
static const Var *receiving_parameter(const UseIndex *index, const Use *use) {
  bool has_callee = use->site->kind == EXPR_APPLY || use->site->kind == EXPR_JUMP;
  const Function *callee = has_callee ? function_named(index, use->site->call.function) : NULL;
  bool receives = use->kind == USE_PASSED && callee && callee->lambda &&
                  use->position < callee->lambda->param_count;
  return receives ? callee->lambda->params[use->position] : NULL;
}

// The new closure is just as new to the other functions of the group that it is handed on to.
static void renew_closure(const Interests *all, const Var *param) {
  const UseIndex *index = all->solver.index;
  if (interest_in(all, param)->new_closure)
    return;
  interest_in(all, param)->new_closure = interest_in(all, param)->renewed = true;
  for (const Use *use = var_info(index, param)->uses; use; use = use->next) {
    const Var *next = receiving_parameter(index, use);
    if (next && is_within_recursion(parameter_owner(index, next), parameter_owner(index, param)))
      renew_closure(all, next);
  }
}

static void find_renewed(const Interests *all, const Function *function) {
  const UseIndex *index = all->solver.index;
  for (const Use *use = var_info(index, function->var)->uses; use; use = use->next) {
    const Function *caller = use->nesting.function;
    if (use->kind != USE_CALLED || !caller || !is_within_recursion(caller, function))
      continue;
    bool is_own = is_inside(caller, function);
    for (size_t i = 0; i < use->site->call.arg_count && i < function->lambda->param_count; i++) {
      const Var *var = atom_as_var(use->site->call.args[i]);
      const Expr *value = var && !var->top_level ? var_info(index, var)->value : NULL;
      if (value && value->kind == EXPR_LAMBDA)
        renew_closure(all, function->lambda->params[i]);
      else if (value && is_own && value->kind == EXPR_CONSTRUCT)
        interest_in(all, function->lambda->params[i])->renewed = true;
    }
  }
}

static void follow_argument(Interests *all, Interest *own, const Use *use) {
  const Var *param = receiving_parameter(all->solver.index, use);
  if (!param) {
    own->box_used = true;
    return;
  }
  Interest *target = interest_in(all, param);
  solver_read(&all->solver, &target->readers);
  own->called |= target->called && !target->renewed;
  own->box_used |= target->box_used || (target != own && !target->renewed);
}

// Returning the box does not count: that builds it at most once, on the way out of the loop.
static void follow_uses(Interests *all, Interest *own, const Var *var) {
  for (const Use *use = var_info(all->solver.index, var)->uses; use; use = use->next) {
    own->called |= use->kind == USE_CALLED;
    if (use->kind == USE_PASSED)
      follow_argument(all, own, use);
    if (use->kind == USE_ENTERED && use->match) {
      own->matched |= use->match->alt_count && use->match->alts[0].kind == ALT_CONSTRUCTOR;
      follow_uses(all, own, use->match->binder);
    }
  }
}

static void visit_function(void *analysis, Function *function) {
  Interests *all = analysis;
  for (size_t i = 0; function->lambda && i < function->lambda->param_count; i++) {
    const Var *param = function->lambda->params[i];
    Interest *own = interest_in(all, param), before = *own;
    if (type_is_lifted(param->type))
      follow_uses(all, own, param);
    if (own->called != before.called || own->box_used != before.box_used)
      solver_changed(&all->solver, &own->readers);
  }
}

static const bool *wanted_by(const Interests *all, const Function *function, InterestKind kind) {
  bool *wanted = NULL;
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    const Interest *own = interest_in(all, function->lambda->params[i]);
    if (kind == INTEREST_FUNCTION ? !own->called || own->renewed
                                  : !own->matched || !own->renewed || own->box_used)
      continue;
    if (!wanted)
      wanted = NEW_ARRAY(all->solver.index->arena, bool, function->lambda->param_count);
    wanted[i] = true;
  }
  return wanted;
}

const bool *const *find_interests(const UseIndex *index, InterestKind kind) {
  Interests all = {{.index = index, .visit = visit_function, .analysis = &all},
                   NEW_ARRAY(index->arena, Interest, index->vars.count)};
  Function *const *functions = index->functions.items;
  for (size_t i = 0; i < index->functions.count; i++)
    if (functions[i]->lambda)
      find_renewed(&all, functions[i]);
  solver_run(&all.solver);
  const bool **wanted = NEW_ARRAY(index->arena, const bool *, index->functions.count);
  for (size_t i = 0; i < index->functions.count; i++)
    if (functions[i]->lambda && functions[i]->var->inlining != INLINE_NEVER)
      wanted[i] = wanted_by(&all, functions[i], kind);
  return wanted;
}
