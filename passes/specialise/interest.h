// Which parameters a function would gain from knowing.
#ifndef PASSES_SPECIALISE_INTEREST_H
#define PASSES_SPECIALISE_INTEREST_H

#include "core/program.h"
#include "support/map.h"

typedef enum { SHAPE_FUNCTION, SHAPE_CONSTRUCTOR } ShapeKind;

// Maps each function or join point that would gain at all to a `bool` for each of its parameters.
Map find_interests(Arena *arena, const Program *program, ShapeKind kind);

#endif
