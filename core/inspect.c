#include "core/inspect.h"

// A dead end is a short way to a failure; looking further would make a long `do` block quadratic.
enum { LONGEST_DEAD_END = 24 };

bool is_value(const Expr *expr) {
  return expr->kind == EXPR_LAMBDA || expr->kind == EXPR_CONSTRUCT ||
         (expr->kind == EXPR_ATOM && expr->atom.kind != ATOM_VAR);
}

// Failure is judged per call: only a divisor of 0 or -1 can cause it.
static Effects effect_of(const Call *call) {
  Effects effects = primop_info(call->primop)->effects;
  if (effects != DIVIDES)
    return effects;
  Atom divisor = call->args[1];
  bool is_number = divisor.kind == ATOM_INT || divisor.kind == ATOM_WORD;
  return is_number && divisor.integer != 0 && divisor.integer != -1 ? PURE : effects;
}

bool is_droppable(const Expr *expr) {
  if (expr->kind == EXPR_FOREIGN)
    return !expr->call.foreign->has_effects;
  return expr->kind == EXPR_PRIMOP && !(effect_of(&expr->call) & ~EFFECT_UNCHECKED);
}

bool is_speculable(const Expr *expr) {
  return expr->kind == EXPR_PRIMOP && effect_of(&expr->call) == PURE;
}

bool is_dead_end(const Expr *expr) {
  for (int steps = 0; steps < LONGEST_DEAD_END; steps++) {
    if (expr->kind == EXPR_LET)
      expr = expr->let.body;
    else if (expr->kind == EXPR_CASE && expr->match.alt_count == 1)
      expr = expr->match.alts[0].body;
    else
      return (expr->kind == EXPR_CASE && expr->match.alt_count == 0) ||
             (expr->kind == EXPR_PRIMOP &&
              primop_info(expr->call.primop)->result->kind == TYPE_NEVER) ||
             (expr->kind == EXPR_APPLY && expr->call.result->kind == TYPE_NEVER);
  }
  return false;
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

void make_top_level(Var *var, const Var *host) {
  var->top_level = true;
  var->module = host->module;
  if (!var->span.file)
    var->span = host->span;
}
