#include "core/edit.h"

Var *void_parameter(Arena *arena, Span span) {
  return var_new(arena, intern("void"), type_primitive(PRIMITIVE_STATE), span);
}

Var **field_variables(Arena *arena, const Constructor *constructor, const Var *whole) {
  Var **vars = NEW_ARRAY(arena, Var *, constructor->field_count);
  for (size_t i = 0; i < constructor->field_count; i++) {
    Name label = constructor->fields[i].label;
    vars[i] = var_new(arena, label ? label : whole->name,
                      field_type_in(constructor, i, whole->type), whole->span);
  }
  return vars;
}

Expr *make_soft(Arena *arena, Binding *binding) {
  Var *var = binding->var;
  const Type *result = var->type;
  Var *unused = var_new(arena, intern("_"), type_primitive(PRIMITIVE_INT), var->span);
  binding->value =
      expr_like(binding->value, expr_lambda(arena, &unused, 1, binding->value, result));
  var->type = lambda_type(arena, &binding->value->lambda);
  var->soft = true;
  return expr_apply(arena, var, (Atom[]){atom_int(0)}, 1, result);
}

void make_top_level(Var *var, const Var *host) {
  var->top_level = true;
  var->module = host->module;
  var->budget = host->budget;
  if (!var->span.file)
    var->span = host->span;
  if (host->trait == TRAIT_KEPT_SHORT)
    var->trait = host->trait;
}

void let_to_case(Arena *arena, Expr *let) {
  const Binding *binding = let->let.bindings;
  *let = *expr_at(let->span, expr_eval(arena, binding->value, binding->var, let->let.body));
}
