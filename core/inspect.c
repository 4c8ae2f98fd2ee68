#include "core/inspect.h"

bool is_value(const Expr *expr) {
  return expr->kind == EXPR_LAMBDA || expr->kind == EXPR_CONSTRUCT ||
         (expr->kind == EXPR_ATOM && expr->atom.kind != ATOM_VAR);
}

bool binds_thunk(const Expr *expr) {
  return expr->kind == EXPR_LET && !expr->let.recursive && !is_value(expr->let.bindings->value);
}

bool is_constant_construction(const Expr *expr) {
  for (size_t i = 0; expr->kind == EXPR_CONSTRUCT && i < expr->call.arg_count; i++)
    if (expr->call.args[i].kind == ATOM_VAR && !expr->call.args[i].var->top_level)
      return false;
  return expr->kind == EXPR_CONSTRUCT;
}

const Expr *after_lets(const Expr *expr) {
  while (expr->kind == EXPR_LET)
    expr = expr->let.body;
  return expr;
}

const Var *selected_variable(const Expr *expr) {
  if (expr->kind != EXPR_CASE || expr->match.alt_count != 1 ||
      expr->match.scrutinee->kind != EXPR_ATOM)
    return NULL;
  const Alt *alt = expr->match.alts;
  const Call *box = &alt->body->call;
  bool is_boxed = alt->body->kind == EXPR_CONSTRUCT && box->arg_count == 1 &&
                  type_is_scalar(atom_type(box->args[0]));
  const Var *result = is_boxed ? atom_as_var(box->args[0]) : expr_as_var(alt->body);
  for (size_t i = 0; i < alt->var_count; i++)
    if (alt->vars[i] == result)
      return result;
  return NULL;
}

bool is_string_literal_call(const Expr *expr) {
  const Call *call = &expr->call;
  return expr->kind == EXPR_APPLY && call->function->trait == TRAIT_UNPACKS_STRING &&
         call->args[0].kind == ATOM_STRING && call->args[call->arg_count - 1].kind != ATOM_VAR;
}

uintptr_t operation_of(const Expr *call) {
  if (call->kind == EXPR_PRIMOP)
    return call->call.primop;
  if (call->kind == EXPR_FOREIGN)
    return (uintptr_t)call->call.foreign;
  if (call->kind == EXPR_CONSTRUCT)
    return (uintptr_t)call->call.constructor;
  return call->kind == EXPR_TUPLE ? 0 : (uintptr_t)call->call.function;
}

bool same_operation(const Expr *left, const Expr *right) {
  return left->kind == right->kind && expr_is_call(left) &&
         left->call.arg_count == right->call.arg_count && operation_of(left) == operation_of(right);
}

bool same_call(const Expr *left, const Expr *right) {
  bool same = same_operation(left, right);
  for (size_t i = 0; same && i < left->call.arg_count; i++)
    same = atom_equal(left->call.args[i], right->call.args[i]);
  return same;
}

bool needs_evaluation(Atom atom) {
  return atom.kind == ATOM_VAR && type_is_lifted(atom.var->type) && !atom.var->tagged;
}

Atom *untagged_operand(const Expr *expr) {
  bool all = expr->kind == EXPR_PRIMOP && primop_info(expr->call.primop)->laws & NEEDS_VALUE;
  for (size_t i = 0; (all || expr->kind == EXPR_CONSTRUCT) && i < expr->call.arg_count; i++)
    if (needs_evaluation(expr->call.args[i]) && (all || expr->call.constructor->fields[i].strict))
      return &expr->call.args[i];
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
