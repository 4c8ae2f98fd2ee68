// Running ahead: a function that suspends a call of itself makes the next few calls at once.
//
//   double = \xs -> case xs of x : more -> let rest = case more of ys -> double ys in 2 * x : rest
//     ==>  double = \xs -> ... if isEvaluated# more then ahead 3# more else <the thunk> ...
//          ahead  = \fuel xs -> <the same, with fuel - 1; or, when stuck, a thunk for `double xs`>
//
// Building a cell costs much less than building, entering and updating a thunk that would build it.
// Each step is an attempt, so nothing can fail or take long, and the fuel bounds both the work that
// may be wasted and the memory that is taken early. A consumer often wants only the first cell, so
// the first run is short, and the thunk that it leaves starts a longer one.
//
// Needs: to run late, since it hides the thunk from other passes.
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/budget.h"
#include "passes/evaluate/attempt.h"
#include "passes/evaluate/evaluate.h"

enum { FIRST_FUEL = 3, LATER_FUEL = 12 };              // In calls.
enum { LARGEST_PRODUCER = 200, LARGEST_CLOSURE = 80 }; // In nodes.

typedef struct {
  Attempt attempt;
  const Function *producer;
  Var *ahead;
  Atom fuel;
  Map *thunks;
  bool calls_ahead; // Some thunk runs ahead.
  bool wastes;      // It may jump away after that, and so throw the run away or start another.
  bool has_run;     // An earlier thunk on this path runs ahead. A second would be exponential.
} Runner;

static const Type *lazy_result(Arena *arena, const Function *producer) {
  return type_tuple(arena, &producer->lambda->result, 1);
}

// f x  ==>  ahead fuel x
static Expr *attempt_call(Attempt *state, const Expr *expr) {
  Runner *runner = (Runner *)state;
  Arena *arena = state->arena;
  if (expr->kind != EXPR_APPLY || known_callee(state->flow->solver.index, expr) != runner->producer)
    return NULL;
  runner->calls_ahead |= state->done != NULL;
  AtomVector args = {0};
  VECTOR_PUSH(arena, &args, runner->fuel);
  for (size_t i = 0; i < expr->call.arg_count; i++)
    VECTOR_PUSH(arena, &args, clone_atom(state->cloner, expr->call.args[i]));
  const Type *type = lazy_result(arena, runner->producer);
  Expr *call = expr_like(expr, expr_apply(arena, runner->ahead, args.items, args.count, type));
  if (!state->done)
    return call;
  Var *result = var_new(arena, intern("early"), type->args[0], expr->span);
  Alt alt = alt_tuple(arena, &result, 1, finish_attempt(state, atom_var(result)));
  return expr_like(expr,
                   expr_case(arena, call, var_new(arena, result->name, type, expr->span), &alt, 1));
}

// Returns the attempt at a thunk that leads to a call of the producer, or null.
static Expr *attempt_thunk(const Runner *outer, const Expr *let, Runner *inner) {
  *inner = *outer;
  inner->attempt =
      attempt_begin(outer->attempt.flow, outer->attempt.cloner, outer->thunks, let->span);
  inner->attempt.extension = attempt_call;
  inner->calls_ahead = false;
  Expr *code = attempt(&inner->attempt, let->let.bindings->value);
  return inner->calls_ahead ? code : NULL;
}

static bool gives_up(const Attempt *state, const Expr *expr) {
  return expr->kind == EXPR_JUMP && expr->call.function == state->stuck;
}

// With no variable, it asks for any join point outside the expression.
static bool mentions(const Attempt *state, const Expr *expr, const Var *var) {
  VarVector uses = free_variables(state->cloner->scratch, expr);
  FOR_EACH (Var *, use, uses)
    if (var ? *use == var : (*use)->type->kind == TYPE_NEVER)
      return true;
  return false;
}

// Returns the place in an attempt, below its guards, where a variable is first needed.
static Expr **below_guards(const Attempt *state, Expr **slot, const Var *var) {
  Case *match = &(*slot)->match;
  if ((*slot)->kind != EXPR_CASE || mentions(state, match->scrutinee, var) ||
      (match->alt_count != 1 && (match->alt_count != 2 || !gives_up(state, match->alts->body))))
    return slot;
  return below_guards(state, &match->alts[match->alt_count - 1].body, var);
}

// Building a closure is quick, so the producer's own are no reason to give up. But their code is
// copied, and beside the work of a long one there is little to save.
static Expr *attempt_step(Attempt *state, const Expr *expr) {
  Runner *runner = (Runner *)state, inner;
  if (expr->kind != EXPR_LET || expr->let.recursive)
    return runner->has_run ? NULL : attempt_call(state, expr);
  const Binding *binding = expr->let.bindings;
  if (expr_size(binding->value, LARGEST_CLOSURE) > LARGEST_CLOSURE)
    return NULL;
  Expr *code = binds_thunk(expr) && !runner->has_run ? attempt_thunk(runner, expr, &inner) : NULL;
  if (binds_thunk(expr))
    map_add(state->cloner->scratch, runner->thunks, binding->var);
  Expr *value = clone_with(state->cloner, binding->value);
  Var *var = clone_binder(state->cloner, binding->var);
  bool had_run = runner->has_run;
  runner->has_run |= code != NULL;
  Expr *rest = attempt(state, expr->let.body);
  runner->has_run = had_run;
  if (gives_up(state, rest))
    return rest;
  Expr **slot = below_guards(state, &rest, var);
  *slot = expr_like(expr, expr_let(state->arena, var, value, *slot));
  if (code) {
    runner->calls_ahead = true;
    runner->wastes |= mentions(state, *slot, NULL);
    try_first(&inner.attempt, code, *slot);
  }
  return rest;
}

// let rest = value in (# rest #)
static Expr *suspend(Runner *runner, Expr *value) {
  Attempt *state = &runner->attempt;
  Span span = runner->producer->var->span;
  Var *thunk = var_new(state->arena, intern("rest"), runner->producer->lambda->result, span);
  return expr_let(state->arena, thunk, expr_at(span, value),
                  finish_attempt(state, atom_var(thunk)));
}

// case ahead 12# x of (# rest #) -> rest
static Expr *longer_run(const Runner *runner, Var *const *params, size_t count) {
  Arena *arena = runner->attempt.arena;
  Span span = runner->producer->var->span;
  const Type *type = lazy_result(arena, runner->producer);
  Atom *args = atoms_of_vars(arena, params, count);
  args[0] = atom_int(LATER_FUEL);
  Var *rest = var_new(arena, intern("rest"), type->args[0], span);
  Alt alt = alt_tuple(arena, &rest, 1, expr_var(arena, rest));
  return expr_case(arena, expr_at(span, expr_apply(arena, runner->ahead, args, count, type)),
                   var_new(arena, rest->name, type, span), &alt, 1);
}

// Returns the function that runs ahead, or null if it would never get beyond one step.
static Expr *build_ahead(Runner *runner) {
  Attempt *state = &runner->attempt;
  Arena *arena = state->arena;
  const Lambda *lambda = runner->producer->lambda;
  Span span = runner->producer->var->span;
  Var **params = NEW_ARRAY(arena, Var *, lambda->param_count + 1);
  params[0] = var_new(arena, intern("fuel"), type_primitive(PRIMITIVE_INT), span);
  for (size_t i = 0; i < lambda->param_count; i++)
    params[i + 1] = clone_binder(state->cloner, lambda->params[i]);
  Var *left = var_copy(arena, params[0]);
  runner->fuel = atom_var(left);
  Expr *body = attempt(state, lambda->body);
  if (!runner->calls_ahead || runner->wastes)
    return NULL;
  Atom fuel = atom_var(params[0]);
  body =
      expr_eval(arena, expr_primop(arena, PRIM_INT_SUB, (Atom[]){fuel, atom_int(1)}), left, body);
  body = guard_attempt(state, PRIM_INT_GT, (Atom[]){fuel, atom_int(0)}, body);
  body->match.alts->body = suspend(runner, longer_run(runner, params, lambda->param_count + 1));
  Atom *args = atoms_of_vars(arena, params + 1, lambda->param_count);
  Expr *call = expr_apply(arena, runner->producer->var, args, lambda->param_count, lambda->result);
  body = expr_at(span, expr_join(arena, state->stuck, NULL, 0, suspend(runner, call), body));
  return expr_like(runner->producer->value,
                   expr_lambda(arena, params, lambda->param_count + 1, body,
                               lazy_result(arena, runner->producer)));
}

// Makes the first such thunk on each path of the producer run ahead.
static void start_runs(const Runner *runner, Expr *expr) {
  Runner inner;
  Expr *code = binds_thunk(expr) ? attempt_thunk(runner, expr, &inner) : NULL;
  if (code)
    try_first(&inner.attempt, code, expr);
  for (size_t i = 0; !code && i < expr_tail_count(expr); i++)
    start_runs(runner, *expr_tail(expr, i));
}

typedef struct {
  PassContext *context;
  Flow *flow;
} AheadPass;

static bool is_branch_of_tree(const Use *use) {
  const Constructor *built = use->site->kind == EXPR_CONSTRUCT ? use->site->call.constructor : NULL;
  size_t branches = 0;
  for (size_t i = 0; built && i < built->field_count; i++)
    branches += is_recursive_field(built, i);
  return branches > 1 && is_recursive_field(built, use->position);
}

// Tells whether a thunk calls the producer, or by its place in a constructor is a subtree anyway.
static bool is_subtree(const UseIndex *index, const Var *producer, const Var *thunk) {
  for (const Use *use = var_info(index, producer)->uses; use; use = use->next)
    if (use->nesting.binding == thunk)
      return true;
  for (const Use *use = var_info(index, thunk)->uses; use; use = use->next)
    if (is_branch_of_tree(use))
      return true;
  return false;
}

// Note [Trees do not run ahead]
//
//   grow n = Node (grow (2 * n)) n (grow (2 * n + 1))
//
// A search in such a tree, as in a memo table, would take each step of the run with half the chance
// of the last, and the tree would keep all the nodes that it never visits.
//
// Returns the most subtrees that one path suspends.
static size_t count_subtrees(const UseIndex *index, const Var *producer, const Expr *expr) {
  size_t most = 0;
  for (size_t i = 0; i < expr_tail_count(expr); i++) {
    size_t count = count_subtrees(index, producer, *expr_tail(expr, i));
    most = count > most ? count : most;
  }
  return most + (binds_thunk(expr) && is_subtree(index, producer, expr->let.bindings->var));
}

// Returns the function that runs this one ahead, or a null variable.
static Binding run_producer_ahead(const AheadPass *pass, Var *var) {
  const Function *producer = function_named(pass->flow->solver.index, var);
  if (!producer || !producer->lambda || !producer->recursive || takes_state(producer->lambda) ||
      producer->top->var->trait == TRAIT_KEPT_SHORT ||
      producer->lambda->result->kind == TYPE_NEVER || !type_is_lifted(producer->lambda->result) ||
      expr_size(producer->value, LARGEST_PRODUCER) > LARGEST_PRODUCER ||
      count_subtrees(pass->flow->solver.index, var, producer->lambda->body) > 1)
    return (Binding){0};
  Arena *arena = pass->context->program->arena;
  Map thunks = {0};
  Cloner cloner = {.arena = arena, .scratch = pass->context->scratch};
  Runner runner = {attempt_begin(pass->flow, &cloner, &thunks, var->span), producer,
                   var_copy(arena, var), .thunks = &thunks};
  runner.attempt.done = NULL;
  runner.attempt.extension = attempt_step;
  Expr *ahead = build_ahead(&runner);
  if (!ahead || !spend_on_copy(producer->top->var, var, expr_size(ahead, SIZE_MAX)))
    return (Binding){0};
  runner.ahead->name = intern_format("$a%s", var->name);
  runner.ahead->origin = var;
  runner.ahead->role = ROLE_SPECIALISATION;
  runner.ahead->type = lambda_type(arena, &ahead->lambda);
  cloner.substitution = (Map){0};
  runner.fuel = atom_int(FIRST_FUEL);
  start_runs(&runner, producer->lambda->body);
  return (Binding){runner.ahead, ahead};
}

static void visit_local(void *context, Expr *expr) {
  const AheadPass *pass = context;
  Binding ahead = expr->kind == EXPR_LET && expr->let.count == 1
                      ? run_producer_ahead(pass, expr->let.bindings->var)
                      : (Binding){0};
  if (ahead.var)
    expr->let = expr_letrec(pass->context->program->arena, (Binding[]){*expr->let.bindings, ahead},
                            2, expr->let.body)
                    ->let;
}

void run_ahead(PassContext *context) {
  Program *program = context->program;
  AheadPass pass = {context, analyse_flow(index_uses(context->scratch, program), FLOW_AS_WRITTEN)};
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    Binding ahead = run_producer_ahead(&pass, program->bindings.items[i].var);
    if (ahead.var)
      program_define(program, ahead.var, ahead.value);
    else
      for_each_expr(program->bindings.items[i].value, visit_local, &pass);
  }
}
