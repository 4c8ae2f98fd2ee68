// A function that does next to nothing before it returns a lambda may as well take that lambda's
// parameter, whoever calls it:
//
//   loop = \n -> case n of { 0# -> \s -> ...; _ -> let rest = loop (n -# 1#) in \s -> ... }
//
// `rest` is cheap only if `loop` is expanded, so all candidates are assumed to be until one is
// shown not to be. The way to the lambda may evaluate nothing and cannot fail, or `seq` could tell.
#include "core/inspect.h"
#include "core/traverse.h"
#include "passes/arity/expand.h"
#include "support/map.h"

enum { MOST_STEPS = 200 }; // Looked at in one function, outside of its lambdas.

typedef struct Candidate {
  Binding *binding;
  const Lambda *returned; // One of the lambdas that it returns.
  bool refuted;
  VECTOR(struct Candidate *) dependents;
} Candidate;

typedef struct {
  Arena *scratch;
  Map candidates, values; // By variable.
  Candidate *current;
  size_t steps;
} Search;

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

static void declare(Search *search, Binding *binding) {
  if (is_value(binding->value))
    map_put(search->scratch, &search->values, binding->var, binding->value);
  const Lambda *returned =
      binding->value->kind == EXPR_LAMBDA ? returned_lambda(&binding->value->lambda) : NULL;
  if (returned) {
    Candidate *candidate = NEW(search->scratch, Candidate);
    *candidate = (Candidate){.binding = binding, .returned = returned};
    map_put(search->scratch, &search->candidates, binding->var, candidate);
  }
}

static void declare_locals(void *context, Expr *expr) {
  Search *search = context;
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    declare(search, &expr->let.bindings[i]);
  if (expr->kind == EXPR_CASE)
    map_add(search->scratch, &search->values, expr->match.binder);
}

static bool is_known_value(const Search *search, Atom atom) {
  return atom.kind != ATOM_VAR || atom.var->evaluated || !type_is_lifted(atom.var->type) ||
         map_has(&search->values, atom.var);
}

// A call on the way to the lambda may be one round of a long loop, which every use of the result
// would then run again. A thunk's call is made only after a lambda has been entered.
static bool becomes_partial(Search *search, const Call *call, bool in_thunk) {
  Candidate *callee = map_get(&search->candidates, call->function);
  if (!in_thunk || !callee || call->arg_count > callee->binding->value->lambda.param_count)
    return false;
  VECTOR_PUSH(search->scratch, &callee->dependents, search->current);
  return true;
}

// A thunk may also evaluate variables and fail: it is as lazy inside the lambda as outside.
static bool is_cheap(Search *search, const Expr *expr, bool in_thunk) {
  if (++search->steps > MOST_STEPS)
    return false;
  if (is_value(expr) || is_speculable(expr) || (in_thunk && is_dead_end(expr)))
    return true;
  if (expr->kind == EXPR_ATOM)
    return in_thunk || is_known_value(search, expr->atom);
  if (expr->kind == EXPR_APPLY)
    return becomes_partial(search, &expr->call, in_thunk);
  if (expr_is_call(expr))
    return expr->kind == EXPR_JUMP;
  if ((expr->kind == EXPR_JOIN && expr->let.recursive) ||
      (expr->kind == EXPR_CASE && !is_cheap(search, expr->match.scrutinee, in_thunk)))
    return false;
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    if (!is_cheap(search, expr->let.bindings[i].value, true))
      return false;
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (!is_cheap(search, *expr_tail(expr, i), in_thunk))
      return false;
  return true;
}

static void refute(Candidate *candidate) {
  if (candidate->refuted)
    return;
  candidate->refuted = true;
  for (size_t i = 0; i < candidate->dependents.count; i++)
    refute(candidate->dependents.items[i]);
}

// One parameter at a time, since another branch may do real work after just one.
static void add_parameter(PassContext *context, const Candidate *candidate) {
  const Lambda *own = &candidate->binding->value->lambda, *returned = candidate->returned;
  const Type **types = NEW_ARRAY(context->scratch, const Type *, own->param_count + 1);
  for (size_t i = 0; i < own->param_count; i++)
    types[i] = own->params[i]->type;
  types[own->param_count] = returned->params[0]->type;
  const Type *result = returned->param_count == 1 ? returned->result : type_any();
  eta_expand(context->program->arena, candidate->binding,
             (Supply){types, own->param_count + 1, result});
  context->changed = true;
}

void expand_cheap(PassContext *context) {
  Search search = {.scratch = context->scratch};
  BindingVector bindings = context->program->bindings;
  for (size_t i = 0; i < bindings.count; i++) {
    declare(&search, &bindings.items[i]);
    for_each_expr(bindings.items[i].value, declare_locals, &search);
  }
  size_t count = search.candidates.entries.count;
  bool *cheap = NEW_ARRAY(search.scratch, bool, count);
  for (size_t i = 0; i < count; i++) {
    search.current = search.candidates.entries.items[i].value;
    search.steps = 0;
    cheap[i] = is_cheap(&search, search.current->binding->value->lambda.body, false);
  }
  for (size_t i = 0; i < count; i++)
    if (!cheap[i])
      refute(search.candidates.entries.items[i].value);
  for (size_t i = 0; i < count; i++) {
    const Candidate *candidate = search.candidates.entries.items[i].value;
    if (!candidate->refuted)
      add_parameter(context, candidate);
  }
}
