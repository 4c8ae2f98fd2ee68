// Source types as text, for messages.
#ifndef FRONTEND_SOURCE_INFER_TY_PRINT_H
#define FRONTEND_SOURCE_INFER_TY_PRINT_H

#include "frontend/source/infer/ty.h"
#include "support/map.h"

// Names the unknowns of one message alike. Start with `TyPrinter printer = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Map unknowns;
  VECTOR(const Ty *) variables; // Those that it has shown.
} TyPrinter;

// Returns the type as the user would write it, with their synonyms.
const char *show_ty(TyPrinter *printer, Ty *type);

// Does the same for a message that holds only one type. An outermost `forall` is left implicit.
const char *show_one_ty(Arena *arena, Ty *type);

#endif
