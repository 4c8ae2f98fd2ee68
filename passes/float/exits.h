// Copying a small thunk to the exits of its scope, so that some of them need no thunk at all.
#ifndef PASSES_FLOAT_EXITS_H
#define PASSES_FLOAT_EXITS_H

#include "passes/pass.h"

// Does so at each `let` in the program where that turns an evaluation into a tail call.
void copy_thunks_to_exits(PassContext *context);

#endif
