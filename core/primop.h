// The primitive operations. core/primops.def describes each one once, for every stage.
#ifndef CORE_PRIMOP_H
#define CORE_PRIMOP_H

#include "core/type.h"

typedef enum {
#define PRIMOP(id, name, effect, signature) PRIM_##id,
#include "core/primops.def"
#undef PRIMOP
} Primop;

enum {
  PRIMOP_COUNT = 0
#define PRIMOP(id, name, effect, signature) +1 // NOLINT(bugprone-macro-parentheses)
#include "core/primops.def"
#undef PRIMOP
};

// What may be done with a call.
typedef enum {
  EFFECT_PURE,      // May be dropped, shared and run early.
  EFFECT_UNCHECKED, // May be dropped and shared, but is only valid behind the test that guards it.
  EFFECT_CAN_FAIL,  // May end the program with a message; may only be shared.
  EFFECT_STATEFUL,  // Reads or writes memory in State# order; stays where it is.
} Effect;

enum { PRIMOP_MAX_ARITY = 6 };

typedef struct {
  const char *name;
  Effect effect;
  const char *signature; // In the source notation.
  const Type *params[PRIMOP_MAX_ARITY];
  size_t arity;
  const Type *result;
} PrimopInfo;

// Returns the table's row for a primop.
const PrimopInfo *primop_info(Primop primop);

// Finds the primop with this name, and tells whether there is one.
bool primop_find(Name name, Primop *primop);

#endif
