#include "passes/specialise/copy.h"

#include "core/clone.h"
#include "core/properties.h"
#include "passes/budget.h"
#include "passes/explain/explain.h"

Var *name_copy(Arena *arena, Var *function, const Var *host, bool is_special) {
  Var *copy = var_copy(arena, function);
  copy->origin = function;
  copy->stands_for = NULL;
  copy->budget = host->budget;
  if (is_special && function->role != ROLE_WORKER && function->role != ROLE_SPECIALISATION) {
    copy->role = ROLE_SPECIALISATION;
    copy->name = intern_format("$s%s", function->name);
  }
  return copy;
}

Binding copy_function(PassContext *context, const Var *host, Binding original,
                      const KnownArgument *arguments) {
  // Each generation of copies may be twice as large as the last, so each costs twice as much.
  if (!spend_on_copy(host, original.var, expr_size(original.value, SIZE_MAX) << host->generation))
    return (Binding){0};
  Arena *arena = context->program->arena, *scratch = context->scratch;
  const Lambda *lambda = &original.value->lambda;
  Cloner cloner = {.arena = arena, .scratch = scratch};
  VarVector params = {0};
  BindingVector rebuilt = {0};
  bool is_special = false;
  for (size_t i = 0; i < lambda->param_count; i++) {
    const KnownArgument *known = &arguments[i];
    if (!known->value) {
      VECTOR_PUSH(scratch, &params, clone_binder(&cloner, lambda->params[i]));
      continue;
    }
    is_special = true;
    remark_specialised(context->remarks, lambda->params[i]);
    for (size_t j = 0; j < known->parts.count; j++)
      VECTOR_PUSH(scratch, &params, known->parts.items[j]);
    if (known->value->kind == EXPR_ATOM) {
      cloner_substitute(&cloner, lambda->params[i], known->value->atom);
      continue;
    }
    Var *var = clone_binder(&cloner, lambda->params[i]);
    if (known->value->kind == EXPR_LAMBDA) // See Note [Calls that are never made].
      var->type = lambda_type(arena, &known->value->lambda);
    VECTOR_PUSH(scratch, &rebuilt, (Binding){var, known->value});
  }
  Expr *body = clone_with(&cloner, lambda->body);
  for (size_t i = 0; i < rebuilt.count; i++)
    body = expr_let(arena, rebuilt.items[i].var, rebuilt.items[i].value, body);
  Expr *value = expr_lambda(arena, params.items, params.count, body, lambda->result);
  return (Binding){name_copy(arena, original.var, host, is_special),
                   expr_like(original.value, value)};
}
