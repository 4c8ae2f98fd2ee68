// Copying Core, with new variables for everything that the copy binds.
#ifndef CORE_CLONE_H
#define CORE_CLONE_H

#include "core/expr.h"
#include "support/map.h"

// Start with `Cloner cloner = {.arena = arena, .scratch = scratch}`.
typedef struct {
  Arena *arena;   // Receives the copies.
  Arena *scratch; // Receives the substitution.
  Map substitution;
} Cloner;

// Makes later copies use `atom` wherever the original has `var`.
void cloner_substitute(Cloner *cloner, const Var *var, Atom atom);

// Returns a copy of a binder, which later copies use in its place.
Var *clone_binder(Cloner *cloner, const Var *var);

// Returns the atom with the substitution applied.
Atom clone_atom(const Cloner *cloner, Atom atom);

// Returns a copy with the substitution applied.
Expr *clone_with(Cloner *cloner, const Expr *expr);

// Returns a copy that has the same free variables.
Expr *clone_expr(Arena *arena, const Expr *expr);

// Returns a copy of `operand`, which defines an argument of the call `site`, with a copy of that
// call at each of its ends. That means the same if the callee is strict in the argument.
Expr *call_in_branches(Arena *arena, const Expr *site, size_t index, const Expr *operand);

#endif
