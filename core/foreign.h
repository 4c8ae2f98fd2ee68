// The signatures of C functions that Core calls, or that C calls in Core.
#ifndef CORE_FOREIGN_H
#define CORE_FOREIGN_H

#include "core/type.h"

typedef enum {
  C_VOID, // A result only.
  C_INT8, // The signed integers are Int# in Core.
  C_INT16,
  C_INT32,
  C_INT64,
  C_UINT8, // The unsigned integers are Word#.
  C_UINT16,
  C_UINT32,
  C_UINT64,
  C_CHAR, // Char#, as a 32-bit code point.
  C_FLOAT,
  C_DOUBLE,
  C_POINTER, // Addr#.
  C_BYTES,   // A parameter only: a byte array in Core, the address of its contents in C.
} CType;
enum { C_TYPE_COUNT = C_BYTES + 1 };

typedef struct {
  const char *name;     // As explicit Core writes it.
  const char *spelling; // As C does.
  Primitive primitive;  // What holds it in Core.
} CTypeInfo;

extern const CTypeInfo C_TYPES[C_TYPE_COUNT];

typedef enum {
  FOREIGN_STATIC,  // Calls the function that `symbol` names.
  FOREIGN_ADDRESS, // Gives the address of `symbol`. It has no parameters and no effects.
  FOREIGN_DYNAMIC, // Calls the function that its first argument, a C_POINTER, points to.
} ForeignKind;

// Without effects, a call takes `params` and returns the result. With effects it takes a State#
// after them, and returns (# State#, result #), or a bare State# if the result is C_VOID.
typedef struct {
  Name symbol;
  const CType *params;
  size_t param_count;
  CType result;
  bool has_effects;
  ForeignKind kind;
  bool unsafe; // It never calls back into the program, so no collection can happen during it.
} Foreign;

// An export whose symbol starts so serves a "wrapper" import, and is not visible to the linker.
#define WRAPPER_PREFIX "corec_wrapper_"

// Returns what explicit Core writes between `ccall` and the import's name.
const char *foreign_entity(Arena *arena, const Foreign *foreign);

// Returns the Core type of what a call returns.
const Type *foreign_result_type(Arena *arena, const Foreign *foreign);

#endif
