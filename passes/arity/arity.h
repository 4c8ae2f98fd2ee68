// Eta-expansion that duplicates no work, which turns monadic code into first-order code.
#ifndef PASSES_ARITY_ARITY_H
#define PASSES_ARITY_ARITY_H

#include "passes/analysis/call_arity.h"
#include "passes/pass.h"

// Makes `main` a function of the state, and moves into it the actions and thunks that only it uses.
void move_into_main(PassContext *context);

// Gives functions the parameters that every use supplies, or that cost nothing to take early.
void raise_arities(PassContext *context);

// Where only some calls supply more arguments, gives them a copy of the function that takes those.
void split_arities(PassContext *context);

// Returns one of the lambdas that a function ends in, or null if none is in sight.
const Lambda *returned_lambda(const Lambda *function);

// Tells whether a function returns an action that goes on by running the function's next result.
bool is_action_loop(const UseIndex *index, const Function *function);

// Returns, by function number, the arguments that a function can take early at next to no cost,
// or that make a loop of it.
const Arity *find_cheap_arities(const UseIndex *index);

#endif
