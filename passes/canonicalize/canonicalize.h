// The canonicalizer: inlining, case-of-case, floating and dead code, around patterns and rules.
#ifndef PASSES_CANONICALIZE_CANONICALIZE_H
#define PASSES_CANONICALIZE_CANONICALIZE_H

#include "passes/pass.h"

// Rewrites each binding until nothing more applies. The first run takes the program through the
// phases of rewriting and leaves it without rules.
void canonicalize(PassContext *context);

#endif
