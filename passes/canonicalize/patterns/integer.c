// Arithmetic on Int# and Word#. Both wrap, so these hold even where a step overflows.
#include "passes/canonicalize/patterns/pattern.h"

static bool is_on_words(const Call *call) {
  return primop_info(call->primop)->result->primitive == PRIMITIVE_WORD;
}

// The addition and the subtraction of the type that a call returns.
static Primop addition_for(const Call *call) {
  return is_on_words(call) ? PRIM_WORD_ADD : PRIM_INT_ADD;
}

static Primop subtraction_for(const Call *call) {
  return is_on_words(call) ? PRIM_WORD_SUB : PRIM_INT_SUB;
}

// If `known` is one operand of a call, returns the other.
static Expr *other_operand(Rewriter *rw, const Call *call, Atom known) {
  for (size_t side = 0; call && side < 2; side++)
    if (atom_equal(call->args[side], known))
      return expr_atom(rw->arena, call->args[1 - side]);
  return NULL;
}

// (x + y) - y  ==>  x, and (y + x) - y too.
static Expr *sub_of_add(Rewriter *rw, const Expr *node) {
  const Call *sub = &node->call;
  return other_operand(rw, defining_primop(rw, sub->args[0], addition_for(sub)), sub->args[1]);
}

// (x - y) + y  ==>  x, and y + (x - y) too.
static Expr *add_of_sub(Rewriter *rw, const Expr *node) {
  const Call *add = &node->call;
  for (size_t side = 0; side < 2; side++) {
    const Call *sub = defining_primop(rw, add->args[side], subtraction_for(add));
    if (sub && atom_equal(sub->args[1], add->args[1 - side]))
      return expr_atom(rw->arena, sub->args[0]);
  }
  return NULL;
}

// x - (x - y)  ==>  y
static Expr *sub_of_sub(Rewriter *rw, const Expr *node) {
  const Call *outer = &node->call, *inner = defining_primop(rw, outer->args[1], outer->primop);
  if (!inner || !atom_equal(inner->args[0], outer->args[0]))
    return NULL;
  return expr_atom(rw->arena, inner->args[1]);
}

// (x xor y) xor y  ==>  x, in any order.
static Expr *xor_of_xor(Rewriter *rw, const Expr *node) {
  const Call *outer = &node->call;
  Expr *rest = NULL;
  for (size_t side = 0; side < 2 && !rest; side++)
    rest = other_operand(rw, defining_primop(rw, outer->args[side], outer->primop),
                         outer->args[1 - side]);
  return rest;
}

// offset + base, or offset - base.
typedef struct {
  uint64_t offset;
  bool negated;
  Atom base;
} Shifted;

// Reads x + k, x - k or k - x.
static bool read_shifted(const Call *call, Shifted *shifted) {
  if (!call || (call->primop != PRIM_INT_ADD && call->primop != PRIM_INT_SUB &&
                call->primop != PRIM_WORD_ADD && call->primop != PRIM_WORD_SUB))
    return false;
  bool subtracts = call->primop == subtraction_for(call);
  Atom left = call->args[0], right = call->args[1];
  if (is_integral(right))
    *shifted =
        (Shifted){subtracts ? -(uint64_t)right.integer : (uint64_t)right.integer, false, left};
  else if (is_integral(left))
    *shifted = (Shifted){(uint64_t)left.integer, subtracts, right};
  return is_integral(left) || is_integral(right);
}

// (x + 5) - 2  ==>  x + 3, and likewise with any signs.
static Expr *gather_offsets(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  Shifted outer, inner;
  if (!read_shifted(call, &outer) || !read_shifted(defining_call(rw, outer.base), &inner))
    return NULL;
  const Type *type = primop_info(call->primop)->result;
  uint64_t offset = outer.negated ? outer.offset - inner.offset : outer.offset + inner.offset;
  if (outer.negated != inner.negated)
    return binary(rw, subtraction_for(call), integral_literal(type, offset), inner.base);
  if ((int64_t)offset < 0)
    return binary(rw, subtraction_for(call), inner.base, integral_literal(type, -offset));
  return binary(rw, addition_for(call), inner.base, integral_literal(type, offset));
}

static bool is_power_of_two(Atom atom) {
  return is_integral(atom) && atom.integer > 0 && (atom.integer & (atom.integer - 1)) == 0;
}

// A shift rounds down, so this holds for divInt#, but not for quotInt#.
static Expr *divide_by_shifting(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  if (!is_power_of_two(call->args[1]))
    return NULL;
  return binary(rw, is_on_words(call) ? PRIM_WORD_SHIFT_RIGHT : PRIM_INT_SHIFT_RIGHT, call->args[0],
                atom_int(__builtin_ctzll((uint64_t)call->args[1].integer)));
}

static Expr *reduce_by_masking(Rewriter *rw, const Expr *node) {
  const Call *call = &node->call;
  Atom mask = call->args[1];
  if (!is_power_of_two(mask))
    return NULL;
  mask.integer--;
  return binary(rw, is_on_words(call) ? PRIM_WORD_AND : PRIM_INT_AND, call->args[0], mask);
}

const Pattern INTEGER_PATTERNS[] = {
    {"int/sub-of-add", PRIM_INT_SUB, ELIMINATES, sub_of_add, "(x +# y) -# y  ==>  x"},
    {"int/add-of-sub", PRIM_INT_ADD, ELIMINATES, add_of_sub, "(x -# y) +# y  ==>  x"},
    {"int/sub-of-sub", PRIM_INT_SUB, ELIMINATES, sub_of_sub, "x -# (x -# y)  ==>  y"},
    {"int/xor-of-xor", PRIM_INT_XOR, ELIMINATES, xor_of_xor, "xorI# (xorI# x y) y  ==>  x"},
    {"int/add-offsets", PRIM_INT_ADD, CHEAPENS, gather_offsets, "(x -# 2#) +# 5#  ==>  x +# 3#"},
    {"int/sub-offsets", PRIM_INT_SUB, CHEAPENS, gather_offsets, "(x +# 5#) -# 2#  ==>  x +# 3#"},
    {"int/div-by-shift", PRIM_INT_DIV, CHEAPENS, divide_by_shifting,
     "divInt# x 8#  ==>  uncheckedIShiftRA# x 3#"},
    {"int/mod-by-mask", PRIM_INT_MOD, CHEAPENS, reduce_by_masking, "modInt# x 8#  ==>  andI# x 7#"},

    {"word/sub-of-add", PRIM_WORD_SUB, ELIMINATES, sub_of_add,
     "minusWord# (plusWord# x y) y  ==>  x"},
    {"word/add-of-sub", PRIM_WORD_ADD, ELIMINATES, add_of_sub,
     "plusWord# (minusWord# x y) y  ==>  x"},
    {"word/sub-of-sub", PRIM_WORD_SUB, ELIMINATES, sub_of_sub,
     "minusWord# x (minusWord# x y)  ==>  y"},
    {"word/xor-of-xor", PRIM_WORD_XOR, ELIMINATES, xor_of_xor, "xor# (xor# x y) y  ==>  x"},
    {"word/add-offsets", PRIM_WORD_ADD, CHEAPENS, gather_offsets,
     "plusWord# (minusWord# x 2##) 5##  ==>  plusWord# x 3##"},
    {"word/sub-offsets", PRIM_WORD_SUB, CHEAPENS, gather_offsets,
     "minusWord# (plusWord# x 5##) 2##  ==>  plusWord# x 3##"},
    {"word/quot-by-shift", PRIM_WORD_QUOT, CHEAPENS, divide_by_shifting,
     "quotWord# x 8##  ==>  uncheckedShiftRL# x 3#"},
    {"word/rem-by-mask", PRIM_WORD_REM, CHEAPENS, reduce_by_masking,
     "remWord# x 8##  ==>  and# x 7##"},
    {0},
};
