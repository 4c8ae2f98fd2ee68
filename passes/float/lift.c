// Lambda lifting: a local function that is only called needs no closure.
//
//   f = \n -> letrec go = \i -> ... n ... go j ...   ==>   go = \n i -> ... n ... go n j ...
//             in go 0                                      f  = \n -> go n 0
//
// A thunk that calls the function then holds all of its free variables in place of one pointer, so
// a function that thunks call is lifted only if it has few.
//
// Needs: canonical code. Leaves: free variables as parameters, for worker/wrapper to unbox.
#include "passes/float/lift.h"

#include "core/clone.h"
#include "core/inspect.h"
#include "core/traverse.h"

enum {
  MOST_PARAMS = 9, // What the calling convention has registers for.
  MOST_CAPTURED = 2,
};

typedef struct {
  size_t arity;
  unsigned closures; // How many are around its calls, if none of them is in a further one.
  bool escapes, captured;
  bool lifted;
  VarVector extra; // What calls must now pass first.
} Function;

typedef struct {
  Program *program;
  Arena *scratch;
  Map functions; // By variable.
  const Var *host;
  bool changed;
} Lifter;

// Returns \extra params -> body, a copy in which `extra` are new variables.
static Expr *close_over(Arena *arena, const Expr *value, VarVector extra) {
  Arena scratch = {0};
  Cloner cloner = {.arena = arena, .scratch = &scratch};
  VarVector params = {0};
  for (size_t i = 0; i < extra.count; i++) {
    Var *param = clone_binder(&cloner, extra.items[i]);
    param->inlining = INLINE_IF_IT_PAYS;
    param->evaluated = false;
    VECTOR_PUSH(arena, &params, param);
  }
  Expr *closed = clone_with(&cloner, value);
  for (size_t i = 0; i < closed->lambda.param_count; i++)
    VECTOR_PUSH(arena, &params, closed->lambda.params[i]);
  closed->lambda.params = params.items;
  closed->lambda.param_count = params.count;
  arena_release(&scratch);
  return closed;
}

static void pass_first(Arena *arena, Call *call, VarVector extra) {
  AtomVector args = {atoms_of_vars(arena, extra.items, extra.count), extra.count, extra.count};
  for (size_t i = 0; i < call->arg_count; i++)
    VECTOR_PUSH(arena, &args, call->args[i]);
  call->args = args.items;
  call->arg_count = args.count;
}

Binding lift_closure(Arena *arena, Binding function, const Var *host) {
  VarVector extra = free_variables(arena, function.value);
  Binding lifted = {var_copy(arena, function.var), close_over(arena, function.value, extra)};
  make_top_level(lifted.var, host);
  lifted.var->type = lambda_type(arena, &lifted.value->lambda);

  Lambda *stub = &function.value->lambda;
  Atom *args = atoms_of_vars(arena, stub->params, stub->param_count);
  stub->body = expr_apply(arena, lifted.var, args, stub->param_count, stub->result);
  pass_first(arena, &stub->body->call, extra);
  function.var->inlining = INLINE_IF_IT_PAYS;
  return lifted;
}

static void note_escape(void *context, Var *var) {
  Function *function = map_get(&((Lifter *)context)->functions, var);
  if (function)
    function->escapes = true;
}

static void survey(Lifter *lifter, const Expr *expr, unsigned closures);

// A function's own body is taken to be no closure, in the hope that it is lifted too.
static void survey_let(Lifter *lifter, const Let *let, unsigned closures) {
  for (size_t i = 0; i < let->count; i++) {
    if (let->bindings[i].value->kind != EXPR_LAMBDA)
      continue;
    Function *function = NEW(lifter->scratch, Function);
    *function =
        (Function){.arity = let->bindings[i].value->lambda.param_count, .closures = closures};
    map_put(lifter->scratch, &lifter->functions, let->bindings[i].var, function);
  }
  survey(lifter, let->body, closures);
  for (size_t i = 0; i < let->count; i++) {
    const Function *function = map_get(&lifter->functions, let->bindings[i].var);
    survey(lifter, let->bindings[i].value, closures + (!function || function->escapes));
  }
}

static void survey_call(Lifter *lifter, const Call *call, unsigned closures) {
  Function *function = map_get(&lifter->functions, call->function);
  if (function) {
    function->escapes |= call->arg_count < function->arity;
    function->captured |= closures > function->closures;
  }
  for (size_t i = 0; i < call->arg_count; i++)
    if (call->args[i].kind == ATOM_VAR)
      note_escape(lifter, call->args[i].var);
}

static void survey(Lifter *lifter, const Expr *expr, unsigned closures) {
  if (expr->kind == EXPR_LET) {
    survey_let(lifter, &expr->let, closures);
  } else if (expr->kind == EXPR_APPLY) {
    survey_call(lifter, &expr->call, closures);
  } else {
    for_each_operand(expr, note_escape, lifter);
    for (size_t i = 0; i < expr_child_count(expr); i++)
      survey(lifter, *expr_child(expr, i), closures);
  }
}

// Returns what a group needs from around it; a lifted function needs what it is passed.
static VarVector needs_of(Lifter *lifter, const Expr *group) {
  Expr values = *group;
  values.let.body = expr_atom(lifter->scratch, atom_void());
  VarVector direct = free_variables(lifter->scratch, &values), needs = {0};
  Map seen = {0};
  for (size_t i = 0; i < direct.count; i++) {
    const Function *function = map_get(&lifter->functions, direct.items[i]);
    VarVector vars =
        function && function->lifted ? function->extra : (VarVector){&direct.items[i], 1, 1};
    for (size_t j = 0; j < vars.count; j++)
      if (map_add(lifter->scratch, &seen, vars.items[j]))
        VECTOR_PUSH(lifter->scratch, &needs, vars.items[j]);
  }
  return needs;
}

static bool are_only_called(const Lifter *lifter, const Let *let) {
  for (size_t i = 0; i < let->count; i++) {
    const Function *function = map_get(&lifter->functions, let->bindings[i].var);
    if (!function || function->escapes)
      return false;
  }
  return true;
}

static bool decide(Lifter *lifter, const Expr *group) {
  const Let *let = &group->let;
  if (!are_only_called(lifter, let))
    return false;
  VarVector extra = needs_of(lifter, group);
  for (size_t i = 0; i < let->count && extra.count; i++) {
    const Function *function = map_get(&lifter->functions, let->bindings[i].var);
    if (function->arity + extra.count > MOST_PARAMS ||
        (function->captured && extra.count > MOST_CAPTURED))
      return false;
  }
  for (size_t i = 0; i < let->count; i++) {
    Function *function = map_get(&lifter->functions, let->bindings[i].var);
    function->lifted = true;
    function->extra = extra;
  }
  return true;
}

static void lift(Lifter *lifter, Expr *expr);

static void lift_group(Lifter *lifter, const Let *let) {
  Arena *arena = lifter->program->arena;
  for (size_t i = 0; i < let->count; i++) {
    Var *var = let->bindings[i].var;
    const Function *function = map_get(&lifter->functions, var);
    Expr *value = close_over(arena, let->bindings[i].value, function->extra);
    var->type = lambda_type(arena, &value->lambda);
    make_top_level(var, lifter->host);
    program_define(lifter->program, var, value);
  }
  lifter->changed = true;
}

static void lift(Lifter *lifter, Expr *expr) {
  bool lifts = expr->kind == EXPR_LET && decide(lifter, expr);
  const Function *callee =
      expr->kind == EXPR_APPLY ? map_get(&lifter->functions, expr->call.function) : NULL;
  if (callee && callee->lifted)
    pass_first(lifter->program->arena, &expr->call, callee->extra);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    lift(lifter, *expr_child(expr, i));
  if (lifts) {
    lift_group(lifter, &expr->let);
    *expr = *expr->let.body;
  }
}

void lift_lambdas(PassContext *context) {
  Lifter lifter = {.program = context->program, .scratch = context->scratch};
  for (size_t i = 0, count = context->program->bindings.count; i < count; i++) {
    Binding binding = context->program->bindings.items[i];
    lifter.host = binding.var;
    survey(&lifter, binding.value, 0);
    lift(&lifter, binding.value);
  }
  context->changed |= lifter.changed;
}
