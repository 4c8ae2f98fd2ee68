// Which MutVar# variables may name the same mutable variable.
#ifndef PASSES_ANALYSIS_ALIASES_H
#define PASSES_ANALYSIS_ALIASES_H

#include "core/uses.h"

// The class of all mutable variables that are stored, returned or passed to unknown code.
enum { ESCAPED_CLASS = 0 };

typedef struct {
  const UseIndex *index;
  size_t *parents; // A forest over the classes: ESCAPED_CLASS, then one for each variable.
} Aliases;

// Puts variables in one class if one is passed as the other.
Aliases find_aliases(const UseIndex *index);

// Returns the class of a MutVar#, which is at most the number of variables.
size_t alias_class(Aliases aliases, Atom reference);

// Returns the variable that a `case` on newMutVar# binds to the new MutVar#, or null.
Var *new_reference(const Expr *expr);

#endif
