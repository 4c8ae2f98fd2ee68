// Constant folding: each primop on constants, with the result that core/primops.def prescribes.
//
// A call that would fail is left to fail at run time. So is one that makes a NaN, whose sign and
// payload depend on the processor.
#include "passes/canonicalize/patterns/pattern.h"

#include <math.h>

enum { LAST_CODE_POINT = 0x10FFFF };

// A result, before it is given the primop's result type.
typedef struct {
  enum { FOLDED_NOTHING, FOLDED_BITS, FOLDED_REAL } kind;
  uint64_t bits;
  double real;
} Folded;

typedef union {
  double number;
  uint64_t bits;
} DoubleBits;

typedef union {
  float number;
  uint32_t bits;
} FloatBits;

static const Folded UNKNOWN = {.kind = FOLDED_NOTHING};

static Folded bits(uint64_t value) {
  return (Folded){.kind = FOLDED_BITS, .bits = value};
}

static Folded real(double value) {
  return isnan(value) ? UNKNOWN : (Folded){.kind = FOLDED_REAL, .real = value};
}

static uint64_t high_product(uint64_t x, uint64_t y) {
  return (uint64_t)(((__uint128_t)x * y) >> 64);
}

static Folded fold_arithmetic(Primop primop, uint64_t x, uint64_t y) {
  switch (primop) {
  case PRIM_INT_ADD:
  case PRIM_WORD_ADD:
    return bits(x + y);
  case PRIM_INT_SUB:
  case PRIM_WORD_SUB:
    return bits(x - y);
  case PRIM_INT_MUL:
  case PRIM_WORD_MUL:
    return bits(x * y);
  case PRIM_WORD_MUL_HIGH:
    return bits(high_product(x, y));
  case PRIM_INT_NEGATE:
    return bits(-x);
  case PRIM_INT_AND:
  case PRIM_WORD_AND:
    return bits(x & y);
  case PRIM_INT_OR:
  case PRIM_WORD_OR:
    return bits(x | y);
  case PRIM_INT_XOR:
  case PRIM_WORD_XOR:
    return bits(x ^ y);
  case PRIM_INT_NOT:
  case PRIM_WORD_NOT:
    return bits(~x);
  case PRIM_INT_SHIFT_LEFT:
  case PRIM_WORD_SHIFT_LEFT:
    return bits(x << y % 64);
  case PRIM_INT_SHIFT_RIGHT_LOGICAL:
  case PRIM_WORD_SHIFT_RIGHT:
    return bits(x >> y % 64);
  case PRIM_INT_SHIFT_RIGHT:
    return bits((uint64_t)((int64_t)x >> y % 64));
  case PRIM_WORD_POP_COUNT:
    return bits((uint64_t)__builtin_popcountll(x));
  case PRIM_WORD_LEADING_ZEROS:
    return bits(x ? (uint64_t)__builtin_clzll(x) : 64);
  case PRIM_WORD_TRAILING_ZEROS:
    return bits(x ? (uint64_t)__builtin_ctzll(x) : 64);
  case PRIM_WORD_BYTE_SWAP:
    return bits(__builtin_bswap64(x));
  default:
    return UNKNOWN;
  }
}

static Folded fold_division(Primop primop, int64_t x, int64_t y) {
  if (y == 0)
    return UNKNOWN;
  bool overflows = x == INT64_MIN && y == -1;
  int64_t quotient = overflows ? 0 : x / y, remainder = overflows ? 0 : x % y;
  bool rounded_up = remainder != 0 && (remainder < 0) != (y < 0);
  switch (primop) {
  case PRIM_INT_QUOT:
    return overflows ? UNKNOWN : bits((uint64_t)quotient);
  case PRIM_INT_DIV:
    return overflows ? UNKNOWN : bits((uint64_t)(quotient - rounded_up));
  case PRIM_INT_REM:
    return bits((uint64_t)remainder);
  case PRIM_INT_MOD:
    return bits((uint64_t)(rounded_up ? remainder + y : remainder));
  case PRIM_WORD_QUOT:
    return bits((uint64_t)x / (uint64_t)y);
  case PRIM_WORD_REM:
    return bits((uint64_t)x % (uint64_t)y);
  default:
    return UNKNOWN;
  }
}

static Folded fold_test(Primop primop, int64_t x, int64_t y) {
  int64_t wrapped = 0;
  switch (primop) {
  case PRIM_INT_EQ:
  case PRIM_WORD_EQ:
  case PRIM_CHAR_EQ:
    return bits(x == y);
  case PRIM_INT_NE:
  case PRIM_WORD_NE:
  case PRIM_CHAR_NE:
    return bits(x != y);
  case PRIM_INT_LT:
  case PRIM_CHAR_LT:
    return bits(x < y);
  case PRIM_INT_LE:
  case PRIM_CHAR_LE:
    return bits(x <= y);
  case PRIM_INT_GT:
  case PRIM_CHAR_GT:
    return bits(x > y);
  case PRIM_INT_GE:
  case PRIM_CHAR_GE:
    return bits(x >= y);
  case PRIM_WORD_LT:
    return bits((uint64_t)x < (uint64_t)y);
  case PRIM_WORD_LE:
    return bits((uint64_t)x <= (uint64_t)y);
  case PRIM_WORD_GT:
    return bits((uint64_t)x > (uint64_t)y);
  case PRIM_WORD_GE:
    return bits((uint64_t)x >= (uint64_t)y);
  case PRIM_INT_ADD_OVERFLOWS:
    return bits(__builtin_add_overflow(x, y, &wrapped));
  case PRIM_INT_SUB_OVERFLOWS:
    return bits(__builtin_sub_overflow(x, y, &wrapped));
  case PRIM_INT_MUL_OVERFLOWS:
    return bits(__builtin_mul_overflow(x, y, &wrapped));
  default:
    return UNKNOWN;
  }
}

static Folded fold_conversion(Primop primop, uint64_t x) {
  switch (primop) {
  case PRIM_INT_TO_WORD:
  case PRIM_WORD_TO_INT:
  case PRIM_CHAR_TO_INT:
    return bits(x);
  case PRIM_INT_TO_CHAR:
    return x <= LAST_CODE_POINT ? bits(x) : UNKNOWN;
  case PRIM_INT_TO_DOUBLE:
    return real((double)(int64_t)x);
  case PRIM_WORD_TO_DOUBLE:
    return real((double)x);
  case PRIM_INT_TO_FLOAT:
    return real((float)(int64_t)x);
  case PRIM_WORD_TO_FLOAT:
    return real((float)x);
  case PRIM_INT_NARROW_8:
    return bits((uint64_t)(int8_t)x);
  case PRIM_INT_NARROW_16:
    return bits((uint64_t)(int16_t)x);
  case PRIM_INT_NARROW_32:
    return bits((uint64_t)(int32_t)x);
  case PRIM_WORD_NARROW_8:
    return bits((uint8_t)x);
  case PRIM_WORD_NARROW_16:
    return bits((uint16_t)x);
  case PRIM_WORD_NARROW_32:
    return bits((uint32_t)x);
  case PRIM_BITS_TO_DOUBLE:
    return real((DoubleBits){.bits = x}.number);
  case PRIM_BITS_TO_FLOAT:
    return real((FloatBits){.bits = (uint32_t)x}.number);
  default:
    return UNKNOWN;
  }
}

// A Float# is computed as a double and then rounded. For these operations that equals rounding
// once, because a double has more than twice the digits.
static Folded fold_real(Primop primop, double x, double y) {
  switch (primop) {
  case PRIM_DOUBLE_ADD:
  case PRIM_FLOAT_ADD:
    return real(x + y);
  case PRIM_DOUBLE_SUB:
  case PRIM_FLOAT_SUB:
    return real(x - y);
  case PRIM_DOUBLE_MUL:
  case PRIM_FLOAT_MUL:
    return real(x * y);
  case PRIM_DOUBLE_DIVIDE:
  case PRIM_FLOAT_DIVIDE:
    return real(x / y);
  case PRIM_DOUBLE_NEGATE:
  case PRIM_FLOAT_NEGATE:
    return real(-x);
  case PRIM_DOUBLE_ABS:
  case PRIM_FLOAT_ABS:
    return real(fabs(x));
  case PRIM_DOUBLE_SQRT:
  case PRIM_FLOAT_SQRT:
    return real(sqrt(x));
  case PRIM_DOUBLE_EQ:
  case PRIM_FLOAT_EQ:
    return bits(x == y);
  case PRIM_DOUBLE_NE:
  case PRIM_FLOAT_NE:
    return bits(x != y);
  case PRIM_DOUBLE_LT:
  case PRIM_FLOAT_LT:
    return bits(x < y);
  case PRIM_DOUBLE_LE:
  case PRIM_FLOAT_LE:
    return bits(x <= y);
  case PRIM_DOUBLE_GT:
  case PRIM_FLOAT_GT:
    return bits(x > y);
  case PRIM_DOUBLE_GE:
  case PRIM_FLOAT_GE:
    return bits(x >= y);
  case PRIM_FLOAT_TO_DOUBLE:
  case PRIM_DOUBLE_TO_FLOAT:
    return real(x);
  case PRIM_DOUBLE_TO_INT:
  case PRIM_FLOAT_TO_INT:
    return bits((uint64_t)(fabs(x) < 0x1p63 ? (int64_t)x : INT64_MIN));
  case PRIM_DOUBLE_TO_BITS:
    return isnan(x) ? UNKNOWN : bits((DoubleBits){.number = x}.bits);
  case PRIM_FLOAT_TO_BITS:
    return isnan(x) ? UNKNOWN : bits((FloatBits){.number = (float)x}.bits);
  default:
    return UNKNOWN;
  }
}

static Folded fold_integral(Primop primop, int64_t x, int64_t y) {
  Folded folded = fold_arithmetic(primop, (uint64_t)x, (uint64_t)y);
  if (folded.kind == FOLDED_NOTHING)
    folded = fold_division(primop, x, y);
  if (folded.kind == FOLDED_NOTHING)
    folded = fold_test(primop, x, y);
  if (folded.kind == FOLDED_NOTHING)
    folded = fold_conversion(primop, (uint64_t)x);
  return folded;
}

bool fold_primop(Primop primop, const Atom *args, Atom *result) {
  const PrimopInfo *info = primop_info(primop);
  Atom first = args[0], last = args[info->arity - 1];
  if (!is_number(first) || !is_number(last))
    return false;
  Folded folded = is_integral(first) ? fold_integral(primop, first.integer, last.integer)
                                     : fold_real(primop, first.real, last.real);
  if (folded.kind == FOLDED_BITS)
    *result = integral_literal(info->result, folded.bits);
  else if (type_rep(info->result) == REP_FLOAT)
    *result = atom_float((float)folded.real);
  else
    *result = atom_double(folded.real);
  return folded.kind != FOLDED_NOTHING;
}

static Expr *constant_operands(Rewriter *rw, const Expr *node) {
  Atom result;
  if (!fold_primop(node->call.primop, node->call.args, &result))
    return NULL;
  return expr_atom(rw->arena, result);
}

// The NUL after the string's last byte may be read too.
static Expr *byte_of_string(Rewriter *rw, const Expr *node) {
  Atom string = node->call.args[0], index = node->call.args[1];
  if (string.kind != ATOM_STRING || !is_integral(index) ||
      (uint64_t)index.integer > string.string->length)
    return NULL;
  return expr_atom(rw->arena, atom_char((unsigned char)string.string->bytes[index.integer]));
}

static Expr *tag_of_constructor(Rewriter *rw, const Expr *node) {
  const Constructor *constructor = known_constructor(rw, node->call.args[0]).constructor;
  return constructor ? expr_atom(rw->arena, atom_int((int64_t)constructor->tag)) : NULL;
}

const Pattern FOLDING_PATTERNS[] = {
    {"fold/constants", ROOT_ANY_PRIMOP, ELIMINATES, constant_operands, "2# +# 3#  ==>  5#"},
    {"fold/string-byte", PRIM_ADDR_INDEX_CHAR, ELIMINATES, byte_of_string,
     "indexCharOffAddr# \"abc\"# 1#  ==>  'b'#"},
    {"fold/tag", PRIM_DATA_TO_TAG, ELIMINATES, tag_of_constructor, "dataToTag# (Just x)  ==>  1#"},
    {0},
};
