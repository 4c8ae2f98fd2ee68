// Making two types equal, and asking whether one is an instance of another.
#ifndef FRONTEND_SOURCE_INFER_UNIFY_H
#define FRONTEND_SOURCE_INFER_UNIFY_H

#include "frontend/source/infer/ty.h"

typedef enum {
  MISMATCH_DIFFERENT,
  MISMATCH_INFINITE,    // The unknown `left` occurs in `right`.
  MISMATCH_UNLIFTED,    // The unknown `left` must be lifted, and `right` is not.
  MISMATCH_POLYMORPHIC, // The unknown `left` would stand for the quantified type `right`.
  MISMATCH_ESCAPE,      // The unknown `left` is older than the variable `right`.
} MismatchKind;

// The innermost parts of two types that do not agree.
typedef struct {
  MismatchKind kind;
  Ty *left, *right;
} Mismatch;

// One run of unification. See Note [Local equalities] for why a part of it may have to wait.
typedef struct {
  Arena *arena;
  int touchable;      // Unknowns of a lower level may not be solved.
  bool patient;       // A variable that differs from another type may yet be refined to it.
  TyVector postponed; // The parts that have to wait, two by two.
  size_t solved_count;
  Mismatch mismatch; // Why it failed.
} Unifier;

// Solves unknowns until the types are equal but for what is postponed, and tells whether it could.
bool unify_with(Unifier *unifier, Ty *left, Ty *right);

// Does the same, and postpones nothing. If it fails, it fills in `mismatch`.
bool unify(Arena *arena, Ty *left, Ty *right, Mismatch *mismatch);

// Makes the types equal by giving refinements to leaves, and appends those leaves. Returns false if
// the types can never be equal.
bool refine(Arena *arena, Ty *left, Ty *right, TyVector *refined);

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
