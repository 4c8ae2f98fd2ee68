// Laws that many binary primops share. A table says which primop obeys which.
//
// Constants move to the right, so every other pattern looks for them only there. Floating-point
// numbers obey few laws: (x + 1) - 1 rounds twice, x + 0 loses the sign of -0, and x may be a NaN.
#include "passes/patterns/pattern.h"

enum {
  COMMUTES = 1 << 0,        // x op y = y op x
  ASSOCIATES = 1 << 1,      // (x op y) op z = x op (y op z)
  KEEPS_BY_ZERO = 1 << 2,   // x op 0 = x
  KEEPS_BY_ONE = 1 << 3,    // x op 1 = x
  KEEPS_BY_ONES = 1 << 4,   // x op -1 = x
  ZERO_BY_ZERO = 1 << 5,    // x op 0 = 0
  ZERO_BY_ONE = 1 << 6,     // x op 1 = 0
  ONES_BY_ONES = 1 << 7,    // x op -1 = -1
  KEEPS_BY_ITSELF = 1 << 8, // x op x = x
  ZERO_BY_ITSELF = 1 << 9,  // x op x = 0
  ONE_BY_ITSELF = 1 << 10,  // x op x = 1

  SUM = COMMUTES | ASSOCIATES | KEEPS_BY_ZERO,
  DIFFERENCE = KEEPS_BY_ZERO | ZERO_BY_ITSELF,
  PRODUCT = COMMUTES | ASSOCIATES | KEEPS_BY_ONE | ZERO_BY_ZERO,
  CONJUNCTION = COMMUTES | ASSOCIATES | KEEPS_BY_ONES | ZERO_BY_ZERO | KEEPS_BY_ITSELF,
  DISJUNCTION = SUM | ONES_BY_ONES | KEEPS_BY_ITSELF,
};

static const unsigned LAWS[PRIMOP_COUNT] = {
    [PRIM_INT_ADD] = SUM,
    [PRIM_INT_SUB] = DIFFERENCE,
    [PRIM_INT_MUL] = PRODUCT,
    [PRIM_INT_QUOT] = KEEPS_BY_ONE,
    [PRIM_INT_REM] = ZERO_BY_ONE,
    [PRIM_INT_DIV] = KEEPS_BY_ONE,
    [PRIM_INT_MOD] = ZERO_BY_ONE,
    [PRIM_INT_AND] = CONJUNCTION,
    [PRIM_INT_OR] = DISJUNCTION,
    [PRIM_INT_XOR] = SUM | ZERO_BY_ITSELF,
    [PRIM_INT_SHIFT_LEFT] = KEEPS_BY_ZERO,
    [PRIM_INT_SHIFT_RIGHT] = KEEPS_BY_ZERO,
    [PRIM_INT_SHIFT_RIGHT_LOGICAL] = KEEPS_BY_ZERO,
    [PRIM_INT_ADD_OVERFLOWS] = COMMUTES | ZERO_BY_ZERO,
    [PRIM_INT_SUB_OVERFLOWS] = ZERO_BY_ZERO | ZERO_BY_ITSELF,
    [PRIM_INT_MUL_OVERFLOWS] = COMMUTES | ZERO_BY_ZERO | ZERO_BY_ONE,
    [PRIM_WORD_ADD] = SUM,
    [PRIM_WORD_SUB] = DIFFERENCE,
    [PRIM_WORD_MUL] = PRODUCT,
    [PRIM_WORD_QUOT] = KEEPS_BY_ONE,
    [PRIM_WORD_REM] = ZERO_BY_ONE,
    [PRIM_WORD_AND] = CONJUNCTION,
    [PRIM_WORD_OR] = DISJUNCTION,
    [PRIM_WORD_XOR] = SUM | ZERO_BY_ITSELF,
    [PRIM_WORD_SHIFT_LEFT] = KEEPS_BY_ZERO,
    [PRIM_WORD_SHIFT_RIGHT] = KEEPS_BY_ZERO,
    [PRIM_WORD_MUL_HIGH] = COMMUTES | ZERO_BY_ZERO | ZERO_BY_ONE,
    [PRIM_INT_EQ] = COMMUTES | ONE_BY_ITSELF,
    [PRIM_INT_NE] = COMMUTES | ZERO_BY_ITSELF,
    [PRIM_INT_LT] = ZERO_BY_ITSELF,
    [PRIM_INT_LE] = ONE_BY_ITSELF,
    [PRIM_INT_GT] = ZERO_BY_ITSELF,
    [PRIM_INT_GE] = ONE_BY_ITSELF,
    [PRIM_WORD_EQ] = COMMUTES | ONE_BY_ITSELF,
    [PRIM_WORD_NE] = COMMUTES | ZERO_BY_ITSELF,
    [PRIM_WORD_LT] = ZERO_BY_ITSELF,
    [PRIM_WORD_LE] = ONE_BY_ITSELF,
    [PRIM_WORD_GT] = ZERO_BY_ITSELF,
    [PRIM_WORD_GE] = ONE_BY_ITSELF,
    [PRIM_CHAR_EQ] = COMMUTES | ONE_BY_ITSELF,
    [PRIM_CHAR_NE] = COMMUTES | ZERO_BY_ITSELF,
    [PRIM_CHAR_LT] = ZERO_BY_ITSELF,
    [PRIM_CHAR_LE] = ONE_BY_ITSELF,
    [PRIM_CHAR_GT] = ZERO_BY_ITSELF,
    [PRIM_CHAR_GE] = ONE_BY_ITSELF,
    [PRIM_DOUBLE_ADD] = COMMUTES,
    [PRIM_DOUBLE_SUB] = KEEPS_BY_ZERO,
    [PRIM_DOUBLE_MUL] = COMMUTES | KEEPS_BY_ONE,
    [PRIM_DOUBLE_DIVIDE] = KEEPS_BY_ONE,
    [PRIM_DOUBLE_EQ] = COMMUTES,
    [PRIM_DOUBLE_NE] = COMMUTES,
    [PRIM_FLOAT_ADD] = COMMUTES,
    [PRIM_FLOAT_SUB] = KEEPS_BY_ZERO,
    [PRIM_FLOAT_MUL] = COMMUTES | KEEPS_BY_ONE,
    [PRIM_FLOAT_DIVIDE] = KEEPS_BY_ONE,
    [PRIM_FLOAT_EQ] = COMMUTES,
    [PRIM_FLOAT_NE] = COMMUTES,
    [PRIM_ADDR_ADD] = KEEPS_BY_ZERO,
    [PRIM_MUT_VAR_SAME] = ONE_BY_ITSELF,
    [PRIM_ARRAY_SAME] = ONE_BY_ITSELF,
    [PRIM_BYTES_SAME] = ONE_BY_ITSELF,
};

// Pairs of comparisons that are each other with the operands exchanged.
static const Primop MIRRORS[][2] = {
    {PRIM_INT_LT, PRIM_INT_GT},       {PRIM_INT_LE, PRIM_INT_GE},
    {PRIM_WORD_LT, PRIM_WORD_GT},     {PRIM_WORD_LE, PRIM_WORD_GE},
    {PRIM_CHAR_LT, PRIM_CHAR_GT},     {PRIM_CHAR_LE, PRIM_CHAR_GE},
    {PRIM_DOUBLE_LT, PRIM_DOUBLE_GT}, {PRIM_DOUBLE_LE, PRIM_DOUBLE_GE},
    {PRIM_FLOAT_LT, PRIM_FLOAT_GT},   {PRIM_FLOAT_LE, PRIM_FLOAT_GE},
};

static bool obeys(const Call *call, unsigned law) {
  return (LAWS[call->primop] & law) != 0;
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
  for (size_t i = 0; i < LENGTH(MIRRORS); i++)
    for (size_t side = 0; side < 2; side++)
      if (MIRRORS[i][side] == call->primop)
        return binary(rw, MIRRORS[i][1 - side], call->args[1], call->args[0]);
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
