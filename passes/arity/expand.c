#include "passes/arity/expand.h"

#include "passes/arity/arity.h"

// An argument's type at one call need not be its type at another.
static const Type *generalise(Arena *arena, const Type *seen, const Type *declared) {
  if (seen->kind != TYPE_NEVER && declared->kind != TYPE_NEVER && types_agree(seen, declared))
    return declared;
  if (seen->kind != TYPE_TUPLE)
    return type_is_lifted(seen) ? type_any() : seen;
  const Type **components = NEW_ARRAY(arena, const Type *, seen->arg_count);
  for (size_t i = 0; i < seen->arg_count; i++)
    components[i] = generalise(arena, seen->args[i], type_any());
  return type_tuple(arena, components, seen->arg_count);
}

// \x -> body  ==>  \x y -> let f = body in f y
void eta_expand(Arena *arena, Binding *binding, Supply supply) {
  Expr *value = binding->value;
  Span span = binding->var->span;
  const Lambda *old = value->kind == EXPR_LAMBDA ? &value->lambda : &(Lambda){.body = value};
  Var **params = NEW_ARRAY(arena, Var *, supply.count);
  const Type *rest = binding->var->type;
  for (size_t i = 0; i < supply.count; i++, rest = type_after(rest, 1)) {
    const Type *declared = rest->kind == TYPE_FUNCTION ? rest->function.param : type_any();
    const Type *type = generalise(arena, supply.types[i], declared);
    Name name = intern(type_rep(type) == REP_VOID ? "s" : "arg");
    params[i] = i < old->param_count ? old->params[i] : var_new(arena, name, type, span);
  }
  const Type *result = generalise(arena, supply.result, rest);
  size_t added = supply.count - old->param_count;
  Var *function = var_new(arena, binding->var->name, type_any(), span);
  Expr *call = expr_apply(arena, function, atoms_of_vars(arena, params + old->param_count, added),
                          added, result);
  Expr *body = expr_let(arena, function, old->body, expr_at(span, call));
  binding->value = expr_at(value->span, expr_lambda(arena, params, supply.count, body, result));
  binding->var->type = lambda_type(arena, &binding->value->lambda);
}

void raise_arities(PassContext *context) {
  expand_supplied(context);
  if (!context->changed)
    expand_cheap(context);
}
