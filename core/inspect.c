#include "core/inspect.h"

bool is_value(const Expr *expr) {
  return expr->kind == EXPR_LAMBDA || expr->kind == EXPR_CONSTRUCT ||
         (expr->kind == EXPR_ATOM && expr->atom.kind != ATOM_VAR);
}

bool is_selection(const Expr *expr) {
  if (expr->kind != EXPR_CASE || expr->match.alt_count != 1 ||
      expr->match.scrutinee->kind != EXPR_ATOM)
    return false;
  const Alt *alt = expr->match.alts;
  for (size_t i = 0; i < alt->var_count && alt->body->kind == EXPR_ATOM; i++)
    if (atom_as_var(alt->body->atom) == alt->vars[i])
      return true;
  return false;
}

bool is_string_literal_call(const Expr *expr) {
  const Call *call = &expr->call;
  return expr->kind == EXPR_APPLY && call->function->trait == TRAIT_UNPACKS_STRING &&
         call->args[0].kind == ATOM_STRING && call->args[call->arg_count - 1].kind != ATOM_VAR;
}

Atom *untagged_operand(const Expr *expr) {
  bool all = expr->kind == EXPR_PRIMOP && primop_info(expr->call.primop)->laws & NEEDS_VALUE;
  for (size_t i = 0; (all || expr->kind == EXPR_CONSTRUCT) && i < expr->call.arg_count; i++) {
    const Var *var = atom_as_var(expr->call.args[i]);
    if (var && type_is_lifted(var->type) && !var->tagged &&
        (all || expr->call.constructor->fields[i].strict))
      return &expr->call.args[i];
  }
  return NULL;
}

const Alt *alt_for_constructor(const Case *match, const Constructor *constructor) {
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++)
    if (alt->kind == ALT_DEFAULT ||
        (alt->kind == ALT_CONSTRUCTOR && alt->constructor == constructor))
      return alt;
  return NULL;
}

const Alt *alt_for_constant(const Case *match, Atom constant) {
  if (constant.kind == ATOM_CONSTRUCTOR)
    return alt_for_constructor(match, constant.constructor);
  if (constant.kind != ATOM_INT && constant.kind != ATOM_WORD && constant.kind != ATOM_CHAR)
    return NULL;
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++)
    if (alt->kind == ALT_DEFAULT ||
        (alt->kind == ALT_LITERAL && alt->literal.integer == constant.integer))
      return alt;
  return NULL;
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
