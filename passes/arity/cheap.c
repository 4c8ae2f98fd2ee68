// A function that does next to nothing before it returns a lambda may as well take that lambda's
// parameter, whoever calls it:
//
//   loop = \n -> case n of { 0# -> \s -> ...; _ -> let rest = loop (n -# 1#) in \s -> ... }
//
// `rest` is cheap only if `loop` is expanded, so all candidates are assumed to be until one is
// shown not to be. The way to the lambda may evaluate nothing and cannot fail, or `seq` could tell.
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/analysis/solver.h"
#include "passes/arity/arity.h"

enum { MOST_STEPS = 200 }; // Looked at in one function, outside of its lambdas.

typedef struct {
  Solver solver;
  Arity *arities; // By function number, as is the next. Each has no arguments once it is refuted.
  Readers *readers;
} CheapSearch;

static const Lambda *find_lambda(const Expr *expr, size_t *steps) {
  // One that does not return cannot tell how the others return their results.
  if (expr->kind == EXPR_LAMBDA)
    return expr->lambda.result->kind == TYPE_NEVER ? NULL : &expr->lambda;
  const Lambda *found = NULL;
  for (size_t i = 0; i < expr_tail_count(expr) && !found && ++*steps < MOST_STEPS; i++)
    found = find_lambda(*expr_tail(expr, i), steps);
  return found;
}

const Lambda *returned_lambda(const Lambda *function) {
  size_t steps = 0;
  return find_lambda(function->body, &steps);
}

// A call on the way to the lambda may be one round of a long loop, which every use of the result
// would then run again. A thunk's call is made only after a lambda has been entered.
static bool becomes_partial(CheapSearch *search, const Call *call) {
  const Function *callee = function_named(search->solver.index, call->function);
  if (!callee)
    return false;
  solver_read(&search->solver, &search->readers[callee->number]);
  return call->arg_count < search->arities[callee->number].count;
}

// A thunk may also evaluate variables and fail: it is as lazy inside the lambda as outside.
static Effects effects_on_the_way(void *context, const Expr *node, bool suspended,
                                  Effects assumed) {
  CheapSearch *search = context;
  if (assumed == FAILS && is_dead_end(node))
    return suspended ? PURE : assumed;
  if (node->kind == EXPR_ATOM && assumed)
    return suspended || is_bound_to_value(search->solver.index, node->atom.var) ? PURE : assumed;
  if (node->kind == EXPR_APPLY)
    return suspended && becomes_partial(search, &node->call) ? PURE : assumed;
  return node->kind == EXPR_CASE ? PURE : assumed;
}

// With a GADT, or with no types, one branch may return a function and another a number, or a
// function that holds its argument or its result in another way.
static bool all_ends_take(const UseIndex *index, const Expr *expr, Arity arity) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (!all_ends_take(index, *expr_tail(expr, i), arity))
      return false;
  if (index->program->type_checked || !is_returning_end(expr))
    return true;
  const Var *var = expr_as_var(expr);
  const Expr *value = var ? var_info(index, var)->value : NULL;
  const Type *type = expr_type(index->arena, value && value->kind == EXPR_LAMBDA ? value : expr);
  return type_takes(type, (Arity){arity.types + arity.count - 1, 1, arity.result});
}

static void visit_function(void *analysis, Function *function) {
  CheapSearch *search = analysis;
  if (search->arities[function->number].count == 0)
    return;
  Cost cost = expr_cost(function->lambda->body, MOST_STEPS, effects_on_the_way, search);
  bool is_cheap = cost.steps <= MOST_STEPS && cost.effects == PURE;
  if (!(is_cheap || is_action_loop(search->solver.index, function)) ||
      !all_ends_take(search->solver.index, function->lambda->body,
                     search->arities[function->number])) {
    search->arities[function->number].count = 0;
    solver_changed(&search->solver, &search->readers[function->number]);
  }
}

// One parameter at a time, since another branch may do real work after just one.
static Arity one_more(Arena *arena, const Lambda *own, const Lambda *returned) {
  const Type **types = NEW_ARRAY(arena, const Type *, own->param_count + 1);
  for (size_t i = 0; i < own->param_count; i++)
    types[i] = own->params[i]->type;
  types[own->param_count] = returned->params[0]->type;
  return (Arity){types, own->param_count + 1,
                 returned->param_count == 1 ? returned->result : type_any()};
}

const Arity *find_cheap_arities(const UseIndex *index) {
  CheapSearch search = {{.index = index, .visit = visit_function, .analysis = &search},
                        NEW_ARRAY(index->arena, Arity, index->functions.count),
                        NEW_ARRAY(index->arena, Readers, index->functions.count)};
  for (size_t i = 0; i < index->functions.count; i++) {
    const Function *function = index->functions.items[i];
    bool may_expand = function->lambda && !function->is_join && !function->var->soft;
    const Lambda *returned = may_expand ? returned_lambda(function->lambda) : NULL;
    if (returned)
      search.arities[i] = one_more(index->arena, function->lambda, returned);
  }
  solver_run(&search.solver);
  return search.arities;
}
