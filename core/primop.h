// The primitive operations. core/primops.def describes each one once, for every stage.
#ifndef CORE_PRIMOP_H
#define CORE_PRIMOP_H

#include "core/type.h"

typedef enum {
#define PRIMOP(id, ...) PRIM_##id,
#include "core/primops.def"
#undef PRIMOP
} Primop;

enum {
  PRIMOP_COUNT = 0
#define PRIMOP(id, ...) +1 // NOLINT(bugprone-macro-parentheses)
#include "core/primops.def"
#undef PRIMOP
};

// What running some code may do besides returning its value.
enum {
  EFFECT_MAY_DIVERGE = 1 << 0, // Nothing in sight bounds the time that it takes.
  EFFECT_MAY_THROW = 1 << 1,
  EFFECT_READS = 1 << 2, // Mutable memory, in State# order; making new memory counts.
  EFFECT_WRITES = 1 << 3,
  EFFECT_OUTSIDE = 1 << 4,   // Input, output, or a throw whose place among those is exact.
  EFFECT_UNCHECKED = 1 << 5, // It is valid only behind the test that guards it.
  EFFECT_ALLOCATES = 1 << 6, // It makes a mutable object.
  EFFECT_COLLECTS = 1 << 7,  // It calls something that may run the collector.
};
typedef unsigned Effects;

// The combinations that the table uses.
enum {
  PURE = 0,
  UNCHECKED = EFFECT_UNCHECKED,
  DIVIDES = EFFECT_MAY_THROW, // Only if the second operand is 0 or -1.
  FAILS = EFFECT_MAY_THROW | EFFECT_MAY_DIVERGE,
  READS = EFFECT_READS,
  WRITES = EFFECT_WRITES,
  ALLOCATES = EFFECT_READS | EFFECT_ALLOCATES,
  COLLECTS = ALLOCATES | EFFECT_COLLECTS,
  THROWS = EFFECT_MAY_THROW | EFFECT_OUTSIDE,
  RUNS_ACTION = FAILS | READS | WRITES | EFFECT_OUTSIDE | COLLECTS,
};

// What a primop obeys. Floating-point numbers obey little: (x + 1) - 1 rounds twice, x + 0 loses
// the sign of -0, and x may be a NaN.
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
  MIRRORS = 1 << 11,        // x op y = y partner x
  UNDOES = 1 << 12,         // op (partner x) = x
  NEEDS_VALUE = 1 << 13,    // Like a strict field, its operand must have been evaluated.

  SUM = COMMUTES | ASSOCIATES | KEEPS_BY_ZERO,
  DIFFERENCE = KEEPS_BY_ZERO | ZERO_BY_ITSELF,
  PRODUCT = COMMUTES | ASSOCIATES | KEEPS_BY_ONE | ZERO_BY_ZERO,
  CONJUNCTION = COMMUTES | ASSOCIATES | KEEPS_BY_ONES | ZERO_BY_ZERO | KEEPS_BY_ITSELF,
  DISJUNCTION = SUM | ONES_BY_ONES | KEEPS_BY_ITSELF,
};

// The kinds of failure that a frontend gives to failAs#. runtime/layout.h has them all.
typedef enum {
  FAILS_TO_MATCH = 6,
  FAILS_TO_SELECT,    // A record's selector, on a constructor without that field.
  FAILS_TO_CONSTRUCT, // A field that was left out is used.
  FAILS_TO_UPDATE,
  FAILS_WITHOUT_METHOD,
} SourceFailure;

enum { PRIMOP_MAX_ARITY = 6 };

typedef struct {
  const char *name;
  const char *signature; // In the source notation.
  Effects effects;
  unsigned laws;
  Primop partner;
  unsigned narrows_to; // How many low bits it keeps, if that is all it does.
  const Type *params[PRIMOP_MAX_ARITY];
  size_t arity;
  const Type *result;
} PrimopInfo;

// Returns the table's row for a primop.
const PrimopInfo *primop_info(Primop primop);

// Finds the primop with this name, and tells whether there is one.
bool primop_find(Name name, Primop *primop);

#endif
