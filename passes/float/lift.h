// Lambda lifting: local functions become top-level ones that take their free variables.
#ifndef PASSES_FLOAT_LIFT_H
#define PASSES_FLOAT_LIFT_H

#include "passes/pass.h"

// Lifts the local functions that are only ever called, where that makes no closure larger.
void lift_lambdas(PassContext *context);

// Moves the code of a local function that is not recursive into a new top-level binding beside
// `host`, which it returns. What stays behind only calls that.
Binding lift_closure(Arena *arena, Binding function, const Var *host);

#endif
