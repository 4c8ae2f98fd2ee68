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

// Makes a call or a jump go to another callee. The node may become one of another kind.
void replace_callee(Arena *arena, Expr *expr, Atom callee);

#endif
