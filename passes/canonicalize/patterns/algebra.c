// Laws that many binary primops share. The primop table says which obeys which.
//
// Constants move to the right, so every other pattern looks for them only there.
#include "passes/canonicalize/patterns/pattern.h"

static bool obeys(const Call *call, unsigned law) {
  return (primop_info(call->primop)->laws & law) != 0;
}

// Tells whether the primop obeys a law about a right operand, and the call has that operand.
static bool obeys_at(const Call *call, unsigned law, int operand) {
  if (!obeys(call, law))
    return false;
  Atom right = call->args[1];
  return is_integral(right) ? right.integer == operand
                            : atom_equal(right, atom_double(operand)) ||
                                  atom_equal(right, atom_float((float)operand));
}

static Expr *literal_result(Rewriter *rw, const Call *call, uint64_t bits) {
  return expr_atom(rw->arena, integral_literal(primop_info(call->primop)->result, bits));
}

static Expr *constant_right(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  if (call->arg_count != 2 || !is_number(call->args[0]) || is_number(call->args[1]))
    return NULL;
  if (obeys(call, COMMUTES))
    return binary(rw, call->primop, call->args[1], call->args[0]);
  if (obeys(call, MIRRORS))
    return binary(rw, primop_info(call->primop)->partner, call->args[1], call->args[0]);
  return NULL;
}

static Expr *neutral_operand(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  if (obeys_at(call, KEEPS_BY_ZERO, 0) || obeys_at(call, KEEPS_BY_ONE, 1) ||
      obeys_at(call, KEEPS_BY_ONES, -1))
    return expr_atom(rw->arena, call->args[0]);
  return NULL;
}

static Expr *absorbing_operand(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  if (obeys_at(call, ZERO_BY_ZERO, 0) || obeys_at(call, ZERO_BY_ONE, 1))
    return literal_result(rw, call, 0);
  return obeys_at(call, ONES_BY_ONES, -1) ? literal_result(rw, call, UINT64_MAX) : NULL;
}

static Expr *same_operands(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  if (!obeys(call, KEEPS_BY_ITSELF | ZERO_BY_ITSELF | ONE_BY_ITSELF) ||
      !atom_equal(call->args[0], call->args[1]))
    return NULL;
  if (obeys(call, KEEPS_BY_ITSELF))
    return expr_atom(rw->arena, call->args[0]);
  return literal_result(rw, call, obeys(call, ONE_BY_ITSELF));
}

static Expr *gather_constants(Rewriter *rw, const Expr *node) {
  const Call *outer = &node->call;
  if (!obeys(outer, ASSOCIATES))
    return NULL;
  const Call *inner = defining_primop(rw, outer->args[0], outer->primop);
  Atom both;
  if (!inner || !fold_primop(outer->primop, (Atom[]){inner->args[1], outer->args[1]}, &both))
    return NULL;
  return binary(rw, outer->primop, inner->args[0], both);
}

const Pattern ALGEBRA_PATTERNS[] = {
    {"algebra/constant-right", ROOT_ANY_PRIMOP, REORDERS, constant_right, "1# <# x  ==>  x ># 1#"},
    {"algebra/neutral", ROOT_ANY_PRIMOP, ELIMINATES, neutral_operand, "x *# 1#  ==>  x"},
    {"algebra/absorbing", ROOT_ANY_PRIMOP, ELIMINATES, absorbing_operand, "x *# 0#  ==>  0#"},
    {"algebra/same-operands", ROOT_ANY_PRIMOP, ELIMINATES, same_operands, "x -# x  ==>  0#"},
    {"algebra/gather-constants", ROOT_ANY_PRIMOP, CHEAPENS, gather_constants,
     "(x *# 2#) *# 3#  ==>  x *# 6#"},
    {0},
};
