// The canonicalizer: inlining, case-of-case, floating and dead code, around patterns and rules.
#ifndef PASSES_CANONICALIZE_CANONICALIZE_H
#define PASSES_CANONICALIZE_CANONICALIZE_H

#include "passes/pass.h"

// Rewrites each binding until nothing more applies. It takes the program through the phases of
// rewriting as far as PassContext.last_phase; after the final one, the rules are dropped.
void canonicalize(PassContext *context);

#endif
