// Making two types equal, and asking whether one is an instance of another.
#ifndef FRONTEND_SOURCE_INFER_UNIFY_H
#define FRONTEND_SOURCE_INFER_UNIFY_H

#include "frontend/source/infer/ty.h"

typedef enum {
  CLASH_DIFFERENT,
  CLASH_INFINITE,    // The unknown `left` occurs in `right`.
  CLASH_UNLIFTED,    // The unknown `left` must be lifted, and `right` is not.
  CLASH_POLYMORPHIC, // The unknown `left` would stand for the quantified type `right`.
  CLASH_ESCAPE,      // The unknown `left` is older than the variable `right`.
} ClashKind;

// The innermost parts of two types that do not agree.
typedef struct {
  ClashKind kind;
  Ty *left, *right;
} Clash;

// Solves unknowns until the types are equal. Otherwise fills in `clash`, and returns false.
bool unify(Arena *arena, Ty *left, Ty *right, Clash *clash);

// Moves the type's unknowns out to `level`, so that no deeper binding generalises over them.
void lower_levels(Arena *arena, Ty *type, int level);

typedef enum {
  FITS_NEVER,
  FITS_PERHAPS, // It depends on how unknowns are solved.
  FITS,
} Fit;

// Looks for values of `variables` that turn `pattern` into `type`, and solves no unknown. `values`
// must start as nulls.
Fit ty_fit(Arena *arena, TyVector variables, Ty **values, Ty *pattern, Ty *type);

// Tells whether two types are already the same.
bool ty_equal(Arena *arena, Ty *left, Ty *right);

#endif
