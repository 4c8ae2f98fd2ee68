// Eta-expansion that duplicates no work, which turns monadic code into first-order code.
#ifndef PASSES_ARITY_ARITY_H
#define PASSES_ARITY_ARITY_H

#include "passes/pass.h"

// Makes `main` a function of the state, and moves into it the actions that only it uses.
void localise_actions(PassContext *context);

// Gives functions more parameters, for either of the two reasons below.
void raise_arities(PassContext *context);

#endif
