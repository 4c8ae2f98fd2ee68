// Uses what flow analysis knows of the whole program, where a look at one function cannot.
//
//   step m x = x `rem` m     ==>   step m x = x `rem` 97         if every caller passes 97
//   case parse s of { Left e -> a; Right x -> b }
//                            ==>   case parse s of Right x -> b  if no path returns a Left
//
// Leaves: constants to fold, and unused parameters for worker/wrapper to drop.
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/unbox/unbox.h"

typedef struct {
  PassContext *context;
  Flow *flow;
} Propagator;

static void replace_operand(Propagator *propagator, Atom *operand) {
  if (operand->kind != ATOM_VAR || type_is_lifted(operand->var->type))
    return;
  const Atom *literal = shape_of_atom(propagator->flow, *operand)->literal;
  if (literal) {
    *operand = *literal;
    propagator->context->changed = true;
  }
}

static void drop_alternatives(Propagator *propagator, Case *match) {
  const Shape *shape = shape_of_atom(propagator->flow, atom_var(match->binder));
  if (!shape->variant_count || match->alt_count < 2 || match->alts[0].kind != ALT_CONSTRUCTOR)
    return;
  size_t count = 0;
  for (size_t i = 0; i < match->alt_count; i++) {
    const Alt *alt = &match->alts[i];
    if (alt->kind == ALT_DEFAULT ? count < shape->variant_count
                                 : shape_allows(shape, alt->constructor))
      match->alts[count++] = *alt;
  }
  propagator->context->changed |= count < match->alt_count;
  match->alt_count = count;
}

static void propagate(void *context, Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    replace_operand(context, &expr->atom);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    replace_operand(context, &expr->call.args[i]);
  if (expr->kind == EXPR_CASE)
    drop_alternatives(context, &expr->match);
}

void propagate_values(PassContext *context) {
  Program *program = context->program;
  Propagator propagator = {
      context, analyse_flow(index_uses(context->scratch, context->program), FLOW_WITH_NUMBERS)};
  for_each_program_expr(program, propagate, &propagator);
}
