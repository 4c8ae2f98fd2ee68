// Refinement: where a `case` has evaluated a variable, the alternatives use its binder instead, and
// the variable gets the type that the patterns prove.
//
//   case x of y { I# i -> f x }   ==>   case (x :: Int) of y { I# i -> f y }
#include "core/inspect.h"
#include "core/table.h"
#include "core/traverse.h"
#include "passes/evaluate/evaluate.h"

typedef struct {
  const Program *program;
  VarTable values; // The variable that holds each one's value here, perhaps itself; or null.
} Refiner;

static Var **value_of(Refiner *refiner, const Var *var) {
  return table_entry(&refiner->values, var);
}

static void use_value(Refiner *refiner, Atom *operand) {
  if (operand->kind == ATOM_VAR && *value_of(refiner, operand->var))
    operand->var = *value_of(refiner, operand->var);
}

static void prove_type(Var *var, const Case *match) {
  if (var->type->kind == TYPE_VARIABLE && match->alt_count &&
      match->alts[0].kind == ALT_CONSTRUCTOR)
    var->type = &match->alts[0].constructor->data->type;
}

static void refine(Refiner *refiner, Expr *expr);

static void refine_case(Refiner *refiner, Case *match) {
  refine(refiner, match->scrutinee);
  Var *subject = expr_as_var(match->scrutinee);
  if (subject && (subject->top_level || !type_is_lifted(subject->type)))
    subject = NULL;
  prove_type(match->binder, match);
  if (subject && refiner->program->type_checked)
    prove_type(subject, match);
  bool renames = subject && !*value_of(refiner, subject);
  *value_of(refiner, match->binder) = match->binder;
  if (renames)
    *value_of(refiner, subject) = match->binder;
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    for (size_t i = 0; alt->kind == ALT_CONSTRUCTOR && i < alt->var_count; i++)
      if (alt->constructor->fields[i].strict)
        *value_of(refiner, alt->vars[i]) = alt->vars[i];
    refine(refiner, alt->body);
  }
  if (renames)
    *value_of(refiner, subject) = NULL;
}

static void refine(Refiner *refiner, Expr *expr) {
  if (expr->kind == EXPR_CASE) {
    refine_case(refiner, &expr->match);
    return;
  }
  if (expr->kind == EXPR_ATOM)
    use_value(refiner, &expr->atom);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    use_value(refiner, &expr->call.args[i]);
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    if (is_value(expr->let.bindings[i].value))
      *value_of(refiner, expr->let.bindings[i].var) = expr->let.bindings[i].var;
  for (size_t i = 0; i < expr_child_count(expr); i++)
    refine(refiner, *expr_child(expr, i));
}

void refine_variables(PassContext *context) {
  Refiner refiner = {context->program, VAR_TABLE(context->scratch, Var *)};
  for (size_t i = 0; i < context->program->bindings.count; i++)
    refine(&refiner, context->program->bindings.items[i].value);
}
