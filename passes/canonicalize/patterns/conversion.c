// Unary primops that undo or repeat one another.
#include "passes/canonicalize/patterns/pattern.h"

static Expr *round_trip(Rewriter *rw, const Expr *node) {
  const PrimopInfo *outer = primop_info(node->call.primop);
  const Call *inner =
      outer->laws & UNDOES ? defining_primop(rw, node->call.args[0], outer->partner) : NULL;
  return inner ? expr_atom(rw->arena, inner->args[0]) : NULL;
}

// Of two narrowings, only the narrower counts.
static Expr *narrow_twice(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call, *operand = defining_call(rw, call->args[0]);
  if (!operand)
    return NULL;
  const PrimopInfo *outer = primop_info(call->primop), *inner = primop_info(operand->primop);
  if (!outer->narrows_to || !inner->narrows_to || outer->result != inner->result)
    return NULL;
  if (inner->narrows_to <= outer->narrows_to)
    return expr_atom(rw->arena, call->args[0]);
  return expr_primop(rw->arena, call->primop, operand->args);
}

const Pattern CONVERSION_PATTERNS[] = {
    {"convert/round-trip", ROOT_ANY_PRIMOP, ELIMINATES, round_trip, "ord# (chr# x)  ==>  x"},
    {"convert/narrow-twice", ROOT_ANY_PRIMOP, CHEAPENS, narrow_twice,
     "narrow8Int# (narrow32Int# x)  ==>  narrow8Int# x"},
    {0},
};
