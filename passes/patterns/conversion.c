// Unary primops that undo or repeat one another.
#include "passes/patterns/pattern.h"

typedef struct {
  Primop outer, inner;
} Pair;

// The inner one loses nothing. That rules out, say, Int# through Double#, which rounds.
static const Pair ROUND_TRIPS[] = {
    {PRIM_WORD_TO_INT, PRIM_INT_TO_WORD},
    {PRIM_INT_TO_WORD, PRIM_WORD_TO_INT},
    {PRIM_CHAR_TO_INT, PRIM_INT_TO_CHAR},
    {PRIM_INT_TO_CHAR, PRIM_CHAR_TO_INT},
    {PRIM_ADDR_TO_INT, PRIM_INT_TO_ADDR},
    {PRIM_INT_TO_ADDR, PRIM_ADDR_TO_INT},
    {PRIM_DOUBLE_TO_FLOAT, PRIM_FLOAT_TO_DOUBLE},
    {PRIM_BITS_TO_DOUBLE, PRIM_DOUBLE_TO_BITS},
    {PRIM_DOUBLE_TO_BITS, PRIM_BITS_TO_DOUBLE},
    {PRIM_BITS_TO_FLOAT, PRIM_FLOAT_TO_BITS},
    {PRIM_INT_NEGATE, PRIM_INT_NEGATE},
    {PRIM_DOUBLE_NEGATE, PRIM_DOUBLE_NEGATE},
    {PRIM_FLOAT_NEGATE, PRIM_FLOAT_NEGATE},
    {PRIM_INT_NOT, PRIM_INT_NOT},
    {PRIM_WORD_NOT, PRIM_WORD_NOT},
    {PRIM_WORD_BYTE_SWAP, PRIM_WORD_BYTE_SWAP},
};

static const unsigned char NARROWED_BITS[PRIMOP_COUNT] = {
    [PRIM_INT_NARROW_8] = 8,  [PRIM_INT_NARROW_16] = 16,  [PRIM_INT_NARROW_32] = 32,
    [PRIM_WORD_NARROW_8] = 8, [PRIM_WORD_NARROW_16] = 16, [PRIM_WORD_NARROW_32] = 32,
};

static Expr *round_trip(Rewriter *rw, const Expr *node) {
  const Call *outer = &node->call, *inner = defining_call(rw, outer->args[0]);
  for (size_t i = 0; inner && i < LENGTH(ROUND_TRIPS); i++)
    if (ROUND_TRIPS[i].outer == outer->primop && ROUND_TRIPS[i].inner == inner->primop)
      return expr_atom(rw->arena, inner->args[0]);
  return NULL;
}

// Of two narrowings, only the narrower counts.
static Expr *narrow_twice(Rewriter *rw, const Expr *node) {
  const Call *outer = &node->call, *inner = defining_call(rw, outer->args[0]);
  if (!inner || !NARROWED_BITS[outer->primop] || !NARROWED_BITS[inner->primop] ||
      primop_info(outer->primop)->result != primop_info(inner->primop)->result)
    return NULL;
  if (NARROWED_BITS[inner->primop] <= NARROWED_BITS[outer->primop])
    return expr_atom(rw->arena, outer->args[0]);
  return expr_primop(rw->arena, outer->primop, inner->args);
}

const Pattern CONVERSION_PATTERNS[] = {
    {"convert/round-trip", ROOT_ANY_PRIMOP, ELIMINATES, round_trip, "ord# (chr# x)  ==>  x"},
    {"convert/narrow-twice", ROOT_ANY_PRIMOP, CHEAPENS, narrow_twice,
     "narrow8Int# (narrow32Int# x)  ==>  narrow8Int# x"},
    {0},
};
