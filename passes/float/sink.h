// Sinking: allocate as late as possible, and only on the paths that need it.
#ifndef PASSES_FLOAT_SINK_H
#define PASSES_FLOAT_SINK_H

#include "passes/pass.h"

// Moves each `let` down to its uses, but never into a lambda or a loop.
void sink_lets(PassContext *context);

#endif
