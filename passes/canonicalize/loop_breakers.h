// Choosing which members of a recursive group are never inlined.
#ifndef PASSES_CANONICALIZE_LOOP_BREAKERS_H
#define PASSES_CANONICALIZE_LOOP_BREAKERS_H

#include "passes/canonicalize/rewriter.h"

// Marks loop breakers so that every cycle has one, and reorders the group so that every other
// binding comes before its users.
void break_loops(const Rewriter *rw, Binding *group, size_t count);

#endif
