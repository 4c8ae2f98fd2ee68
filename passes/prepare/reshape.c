// Reshape: the last changes to Core, each of which spares code generation a case.
//
//   f a b c, if f takes one     ==>   case f a of g -> g b c
//   f = \x -> ... f y           ==>   f = \x' -> joinrec loop x = ... jump loop y in jump loop x'
//
// Needs: STAGE_PREPARED. Leaves: STAGE_LOWERED, and Program.has_handlers exact.
#include "core/edit.h"
#include "core/inspect.h"
#include "core/reach.h"
#include "core/table.h"
#include "core/traverse.h"
#include "passes/float/float.h"
#include "passes/prepare/prepare.h"

typedef struct {
  Arena *arena;
  VarTable arities; // Of the variables that are bound to a lambda.
} Reshaper;

static size_t *arity_of(Reshaper *reshaper, const Var *var) {
  return table_entry(&reshaper->arities, var);
}

static void split_call(Reshaper *reshaper, Expr *expr) {
  size_t arity = *arity_of(reshaper, expr->call.function);
  size_t first = arity && arity <= expr->call.arg_count ? arity : MOST_ARGUMENTS_PER_TAG;
  if (expr->call.arg_count <= first)
    return;
  Expr *head = COPY_ARRAY(reshaper->arena, Expr, expr, 1);
  Expr *rest = COPY_ARRAY(reshaper->arena, Expr, expr, 1);
  head->call.arg_count = first;
  head->call.result = type_any();
  rest->call.function = var_new(reshaper->arena, head->call.function->name, type_any(), expr->span);
  rest->call.function->tagged = rest->call.function->evaluated = true;
  rest->call.args += first;
  rest->call.arg_count -= first;
  *expr = *expr_eval(reshaper->arena, head, rest->call.function, rest);
}

// Turns the tail calls of a function into jumps to `label`, and tells whether there were any.
static bool redirect_tail_calls(Expr *expr, Binding function, Var *label) {
  bool found = expr->kind == EXPR_APPLY && expr->call.function == function.var &&
               expr->call.arg_count == function.value->lambda.param_count;
  if (found) {
    expr->kind = EXPR_JUMP;
    expr->call.function = label;
  }
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    found |= redirect_tail_calls(*expr_tail(expr, i), function, label);
  return found;
}

static void make_loop(Arena *arena, Binding function) {
  Lambda *lambda = &function.value->lambda;
  Var *label = var_new(arena, intern("loop"), type_never(), function.var->span);
  if (!redirect_tail_calls(lambda->body, function, label))
    return;
  size_t count = lambda->param_count;
  Binding loop = {label, expr_lambda(arena, lambda->params, count, lambda->body, type_never())};
  for (size_t i = 0; i < count; i++)
    lambda->params[i] = var_copy(arena, lambda->params[i]);
  Expr *start = expr_jump(arena, label, atoms_of_vars(arena, lambda->params, count), count);
  lambda->body = expr_joinrec(arena, &loop, 1, start);
}

static void reshape_functions(Reshaper *reshaper, const Binding *bindings, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (bindings[i].value->kind != EXPR_LAMBDA)
      continue;
    *arity_of(reshaper, bindings[i].var) = bindings[i].value->lambda.param_count;
    make_loop(reshaper->arena, bindings[i]);
  }
}

static void reshape_node(void *context, Expr *expr) {
  if (expr->kind == EXPR_LET)
    reshape_functions(context, expr->let.bindings, expr->let.count);
  else if (expr->kind == EXPR_APPLY)
    split_call(context, expr);
}

// Just 0  ==>  zero, a new top-level variable. Done sooner, that would only clutter the dumps.
static void name_constants(Program *program, const Var *host, Expr *expr, bool is_named) {
  if (!is_named && is_constant_construction(expr)) {
    const Constructor *constructor = expr->call.constructor;
    Var *var = var_new(program->arena, constructor->name, &constructor->data->type, expr->span);
    var->tagged = var->evaluated = true;
    make_top_level(var, host);
    program_define(program, var, COPY_ARRAY(program->arena, Expr, expr, 1));
    *expr = *expr_like(expr, expr_var(program->arena, var));
  }
  for (size_t i = 0; i < expr_child_count(expr); i++)
    name_constants(program, host, *expr_child(expr, i),
                   expr->kind == EXPR_LET && i < expr->let.count);
}

// `main` becomes a function, so that it is called as any export is.
static void wrap_main(Program *program) {
  Arena *arena = program->arena;
  const Type *parts[] = {type_primitive(PRIMITIVE_STATE), type_any()};
  const Type *result = type_tuple(arena, parts, LENGTH(parts));
  Var *state = var_new(arena, intern("s"), parts[0], (Span){0});
  Expr *call = expr_apply(arena, program->main, (Atom[]){atom_var(state)}, 1, result);
  program->main = var_new(arena, intern("start"), type_any(), (Span){0});
  program->main->exported = program->main->tagged = program->main->evaluated = true;
  program_define(program, program->main, expr_lambda(arena, &state, 1, call, result));
}

void reshape(PassContext *context) {
  Program *program = context->program;
  Reshaper reshaper = {program->arena, VAR_TABLE(context->scratch, size_t)};
  cache_soft_functions(program);
  float_values(context);
  for (size_t i = 0, count = program->bindings.count; i < count; i++)
    name_constants(program, program->bindings.items[i].var, program->bindings.items[i].value, true);
  if (program->main)
    wrap_main(program);
  reshape_functions(&reshaper, program->bindings.items, program->bindings.count);
  for_each_program_expr(program, reshape_node, &reshaper);
  find_handlers(program);
  program->stage = STAGE_LOWERED;
}
