// Lambda lifting: a local function that is only called needs no closure.
//
//   f = \n -> letrec go = \i -> ... n ... go j ...   ==>   go = \n i -> ... n ... go n j ...
//             in go 0                                      f  = \n -> go n 0
//
// A thunk that calls the function then holds all of its free variables in place of one pointer, so
// a function that thunks call is lifted only if it has few.
//
// Needs: canonical code. Leaves: free variables as parameters, for worker/wrapper to unbox.
#include "passes/float/float.h"

#include "core/clone.h"
#include "core/edit.h"
#include "core/traverse.h"
#include "core/uses.h"

enum { MOST_CAPTURED = 2 };

typedef struct {
  Program *program;
  Arena *scratch;
  const UseIndex *index;
  Map extras; // For each function that is lifted, the VarVector that its calls now pass first.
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
    param->evaluated = param->soft = false;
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

// A soft function needs its closure, to keep its result in.
static bool is_only_called(const UseIndex *index, const Var *var) {
  const VarInfo *info = var_info(index, var);
  if (!info->function || var->soft)
    return false;
  for (const Use *use = info->uses; use && info->function->escapes; use = use->next)
    if (!is_saturated_call(use, info->function))
      return false;
  return true;
}

// Tells whether a closure holds the function. One that is only called is taken to be none, in the
// hope that it is lifted too.
static bool is_captured(const UseIndex *index, const Var *var) {
  const VarInfo *info = var_info(index, var);
  for (const Use *use = info->uses; use; use = use->next)
    for (const Var *around = use->nesting.binding; around != info->nesting.binding;
         around = var_info(index, around)->nesting.binding)
      if (!is_only_called(index, around))
        return true;
  return false;
}

// Returns what a group needs from around it; a lifted function needs what it is passed.
static VarVector needs_of(Lifter *lifter, const Expr *group) {
  Expr values = *group;
  values.let.body = expr_atom(lifter->scratch, atom_void());
  VarVector direct = free_variables(lifter->scratch, &values), needs = {0};
  Map seen = {0};
  for (size_t i = 0; i < direct.count; i++) {
    const VarVector *extra = map_get(&lifter->extras, direct.items[i]);
    VarVector vars = extra ? *extra : (VarVector){&direct.items[i], 1, 1};
    for (size_t j = 0; j < vars.count; j++)
      if (map_add(lifter->scratch, &seen, vars.items[j]))
        VECTOR_PUSH(lifter->scratch, &needs, vars.items[j]);
  }
  return needs;
}

static bool decide(Lifter *lifter, const Expr *group) {
  const Binding *first = group->let.bindings, *end = first + group->let.count;
  for (const Binding *binding = first; binding < end; binding++)
    if (!is_only_called(lifter->index, binding->var))
      return false;
  VarVector extra = needs_of(lifter, group);
  for (const Binding *binding = first; binding < end && extra.count; binding++)
    if (binding->value->lambda.param_count + extra.count > REGISTER_ARGUMENTS ||
        (extra.count > MOST_CAPTURED && is_captured(lifter->index, binding->var)))
      return false;
  for (const Binding *binding = first; binding < end; binding++)
    map_put(lifter->scratch, &lifter->extras, binding->var,
            COPY_ARRAY(lifter->scratch, VarVector, &extra, 1));
  return true;
}

static void lift_group(Lifter *lifter, const Let *let) {
  Arena *arena = lifter->program->arena;
  for (size_t i = 0; i < let->count; i++) {
    Var *var = let->bindings[i].var;
    const VarVector *extra = map_get(&lifter->extras, var);
    Expr *value = close_over(arena, let->bindings[i].value, *extra);
    var->type = lambda_type(arena, &value->lambda);
    make_top_level(var, lifter->host);
    program_define(lifter->program, var, value);
  }
  lifter->changed = true;
}

static void lift(Lifter *lifter, Expr *expr) {
  bool lifts = expr->kind == EXPR_LET && decide(lifter, expr);
  const VarVector *extra =
      expr->kind == EXPR_APPLY ? map_get(&lifter->extras, expr->call.function) : NULL;
  if (extra)
    pass_first(lifter->program->arena, &expr->call, *extra);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    lift(lifter, *expr_child(expr, i));
  if (lifts) {
    lift_group(lifter, &expr->let);
    *expr = *expr->let.body;
  }
}

void lift_lambdas(PassContext *context) {
  Lifter lifter = {.program = context->program,
                   .scratch = context->scratch,
                   .index = index_uses(context->scratch, context->program)};
  for (size_t i = 0, count = context->program->bindings.count; i < count; i++) {
    Binding binding = context->program->bindings.items[i];
    lifter.host = binding.var;
    lift(&lifter, binding.value);
  }
  context->changed |= lifter.changed;
}
