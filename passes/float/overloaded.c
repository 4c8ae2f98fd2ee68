// An overloaded constant is a function of its dictionaries, so each use computes it anew:
//
//   naturals :: Num a => [a]
//
// Specialising makes a thunk of it, which would keep the whole list between two uses. So the
// specialiser marks the thunk, and here it becomes a soft function again, unless it has
// turned out to be small or a value. See Note [Soft sharing] in out.c.
//
// Needs: to come after canonicalize has had its chance to make a function of each such thunk.
#include "core/edit.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/float/float.h"
#include "support/map.h"

typedef struct {
  PassContext *context;
  Map calls; // From each constant that has become a function to a call of it.
} Softener;

static void soften(Softener *softener, Binding *binding) {
  Var *var = binding->var;
  if (!var->was_overloaded)
    return;
  var->was_overloaded = false;
  if (is_value(binding->value) || type_is_small(var->type) || is_dead_end(binding->value))
    return;
  Expr *call = make_soft(softener->context->program->arena, binding);
  map_put(softener->context->scratch, &softener->calls, var, call);
  softener->context->changed = true;
}

// f constant  ==>  let x = constant 0# in f x, with the `let` put around `scope`
static void fetch(Softener *softener, Var **use, Expr *scope) {
  const Expr *call = map_get(&softener->calls, *use);
  if (!call)
    return;
  Arena *arena = softener->context->program->arena;
  Expr *value = expr_apply(arena, *use, call->call.args, 1, call->call.result);
  *use = var_new(arena, (*use)->name, call->call.result, scope->span);
  *scope = *expr_like(
      scope, expr_let(arena, *use, expr_like(scope, value), COPY_ARRAY(arena, Expr, scope, 1)));
}

static void rewrite(Softener *softener, Expr *expr) {
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    soften(softener, &expr->let.bindings[i]);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    rewrite(softener, *expr_child(expr, i));
  // The operands stay where they are while the node itself moves down.
  Expr node = *expr;
  for (size_t i = 0; expr_is_call(&node) && i < node.call.arg_count; i++)
    if (node.call.args[i].kind == ATOM_VAR)
      fetch(softener, &node.call.args[i].var, expr);
  while (expr->kind == EXPR_LET && node.kind != EXPR_LET)
    expr = expr->let.body;
  if (node.kind == EXPR_APPLY)
    fetch(softener, &expr->call.function, expr);
  else if (node.kind == EXPR_ATOM && node.atom.kind == ATOM_VAR)
    fetch(softener, &expr->atom.var, expr);
}

void soften_overloaded_constants(PassContext *context) {
  Softener softener = {.context = context};
  BindingVector bindings = context->program->bindings;
  for (size_t i = 0; i < bindings.count; i++)
    soften(&softener, &bindings.items[i]);
  for (size_t i = 0; i < bindings.count; i++)
    rewrite(&softener, bindings.items[i].value);
}
