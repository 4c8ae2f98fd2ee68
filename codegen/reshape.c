// Reshape: the last changes to Core, each of which spares the rest of code generation a case.
//
//   let x = C 1# top in e       ==>   x is a top-level binding, and so static data
//   f a b c, if f takes one     ==>   case f a of g -> g b c
//   f = \x -> ... f y           ==>   f = \x' -> joinrec f' x = ... jump f' y in jump f' x'
//
// Needs: prepared Core. Leaves: Facts on every variable, and `evaluated` wherever it holds.
#include "codegen/plan.h"
#include "core/inspect.h"
#include "core/traverse.h"

typedef struct {
  Arena *arena;
  Program *program;
  Var *owner;
} Reshaper;

const Lambda *bound_lambda(const Var *var) {
  const Expr *value = facts_of(var)->value;
  return value && value->kind == EXPR_LAMBDA ? &value->lambda : NULL;
}

bool is_direct_call(const Call *call) {
  const Lambda *lambda = bound_lambda(call->function);
  return lambda && lambda->param_count == call->arg_count;
}

static Var *introduce(Arena *arena, Var *var) {
  var->scratch = NEW(arena, VarPlan);
  return var;
}

static void introduce_binder(void *arena, Var *var) {
  introduce(arena, var);
}

static void record_value(Var *var, const Expr *value) {
  facts_of(var)->value = value;
  var->evaluated = is_value(value);
}

static bool is_constant_construction(const Expr *expr) {
  if (expr->kind != EXPR_CONSTRUCT)
    return false;
  for (size_t i = 0; i < expr->call.arg_count; i++) {
    const Var *var = atom_as_var(expr->call.args[i]);
    if (var && !var->top_level)
      return false;
  }
  return true;
}

static void hoist(Reshaper *reshaper, Var *var, Expr *value) {
  make_top_level(var, reshaper->owner);
  var->role = ROLE_GENERATED;
  record_value(var, value);
  program_define(reshaper->program, var, value);
}

static Expr *hoist_construction(Reshaper *reshaper, Expr *expr) {
  const Constructor *constructor = expr->call.constructor;
  Var *var = var_new(reshaper->arena, constructor->name, &constructor->data->type, expr->span);
  hoist(reshaper, introduce(reshaper->arena, var), expr);
  return expr_var(reshaper->arena, var);
}

// Leaves each call either direct, or unknown with few enough arguments.
static Expr *split_call(Arena *arena, Expr *expr) {
  Call *call = &expr->call;
  const Lambda *lambda = bound_lambda(call->function);
  bool enough = lambda && lambda->param_count <= call->arg_count;
  size_t first = enough ? lambda->param_count : MOST_UNKNOWN_ARGUMENTS;
  if (call->arg_count <= first)
    return expr;
  Var *rest = introduce(arena, var_new(arena, call->function->name, type_any(), expr->span));
  rest->evaluated = true;
  Expr *head = expr_apply(arena, call->function, call->args, first, type_any());
  call->function = rest;
  call->args += first;
  call->arg_count -= first;
  return expr_eval(arena, expr_at(expr->span, head), rest, split_call(arena, expr));
}

// Turns the tail calls of `function` into jumps to `*label`, which it makes if there are any.
static void redirect_tail_calls(Arena *arena, Expr *expr, Var *function, Var **label) {
  if (expr->kind == EXPR_APPLY && expr->call.function == function && is_direct_call(&expr->call)) {
    if (!*label)
      *label = introduce(arena, var_new(arena, intern("loop"), type_never(), function->span));
    expr->kind = EXPR_JUMP;
    expr->call.function = *label;
  }
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    redirect_tail_calls(arena, *expr_tail(expr, i), function, label);
}

static void make_loop(Arena *arena, Var *function, Lambda *lambda) {
  Var *label = NULL;
  redirect_tail_calls(arena, lambda->body, function, &label);
  if (!label)
    return;
  size_t count = lambda->param_count;
  Binding loop = {label, expr_lambda(arena, lambda->params, count, lambda->body, type_never())};
  facts_of(label)->value = loop.value;
  for (size_t i = 0; i < count; i++) {
    Var *param = var_copy(arena, lambda->params[i]);
    param->evaluated = lambda->params[i]->evaluated;
    lambda->params[i] = introduce(arena, param);
  }
  Expr *start = expr_jump(arena, label, atoms_of_vars(arena, lambda->params, count), count);
  lambda->body = expr_joinrec(arena, &loop, 1, start);
}

static Expr *reshape(Reshaper *reshaper, Expr *expr);

static void reshape_binding(Reshaper *reshaper, Binding *binding) {
  if (binding->value->kind != EXPR_CONSTRUCT)
    facts_of(binding->var)->value = binding->value = reshape(reshaper, binding->value);
  if (binding->value->kind == EXPR_LAMBDA)
    make_loop(reshaper->arena, binding->var, &binding->value->lambda);
}

static Expr *reshape_let(Reshaper *reshaper, Expr *expr) {
  Let *let = &expr->let;
  if (!let->recursive && is_constant_construction(let->bindings->value)) {
    hoist(reshaper, let->bindings->var, let->bindings->value);
    return reshape(reshaper, let->body);
  }
  for (size_t i = 0; i < let->count; i++)
    record_value(let->bindings[i].var, let->bindings[i].value);
  for (size_t i = 0; i < let->count; i++)
    reshape_binding(reshaper, &let->bindings[i]);
  let->body = reshape(reshaper, let->body);
  return expr;
}

static void mark_evaluated(const Case *match) {
  match->binder->evaluated = type_is_lifted(match->binder->type);
  for (size_t n = 0; n < match->alt_count; n++) {
    const Alt *alt = &match->alts[n];
    for (size_t i = 0; alt->kind == ALT_CONSTRUCTOR && i < alt->var_count; i++)
      alt->vars[i]->evaluated |= alt->constructor->fields[i].strict;
  }
}

static Expr *reshape(Reshaper *reshaper, Expr *expr) {
  for_each_binder(expr, introduce_binder, reshaper->arena);
  if (expr->kind == EXPR_LET)
    return reshape_let(reshaper, expr);
  if (expr->kind == EXPR_APPLY)
    return split_call(reshaper->arena, expr);
  if (is_constant_construction(expr))
    return hoist_construction(reshaper, expr);
  if (expr->kind == EXPR_CASE)
    mark_evaluated(&expr->match);
  for (size_t i = 0; expr->kind == EXPR_JOIN && i < expr->let.count; i++)
    facts_of(expr->let.bindings[i].var)->value = expr->let.bindings[i].value;
  for (size_t i = 0; i < expr_child_count(expr); i++)
    *expr_child(expr, i) = reshape(reshaper, *expr_child(expr, i));
  return expr;
}

void reshape_program(Program *program) {
  size_t count = program->bindings.count;
  for (size_t i = 0; i < count; i++) {
    Binding binding = program->bindings.items[i];
    record_value(introduce(program->arena, binding.var), binding.value);
  }
  for (size_t i = 0; i < count; i++) {
    Binding binding = program->bindings.items[i];
    reshape_binding(&(Reshaper){program->arena, program, binding.var}, &binding);
    program->bindings.items[i] = binding;
  }
}
