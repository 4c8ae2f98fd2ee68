// Occurrence analysis, which precedes each sweep of the canonicalizer.
#ifndef PASSES_CANONICALIZE_OCCURRENCES_H
#define PASSES_CANONICALIZE_OCCURRENCES_H

#include "passes/canonicalize/simplifier.h"

// Starts afresh the facts of every variable that the expression binds, and counts their uses.
// On the way it drops dead code, splits recursive groups and discovers join points.
Expr *analyse_occurrences(Simplifier *s, Expr *expr);

// Returns an analysed copy of code that is already canonical.
Expr *analysed_copy(Simplifier *s, const Expr *expr);

#endif
