// The passes that move code: out of lambdas, into branches, and to the top level.
#ifndef PASSES_FLOAT_FLOAT_H
#define PASSES_FLOAT_FLOAT_H

#include "passes/pass.h"

// Floats costly work out of the functions and loops that it does not depend on.
void float_invariants(PassContext *context);

// The same for code that has been specialised, in which more can be seen to be worth sharing.
void float_constants(PassContext *context);

// Moves costly work into the branches of a choice, where that makes some copy of it constant.
void move_into_choices(PassContext *context);

// Makes the sharing soft that specialisation has added to overloaded constants.
void soften_overloaded_constants(PassContext *context);

// Floats the closed lambdas and constructors to the top level, so that they are static data.
void float_values(PassContext *context);

// Moves each `let` down to its uses, but never into a lambda or a loop.
void sink_lets(PassContext *context);

// Copies a small thunk to the exits of its scope, where that turns an evaluation into a tail call.
void copy_thunks_to_exits(PassContext *context);

// Lifts the local functions that are only ever called, where that makes no closure larger.
void lift_lambdas(PassContext *context);

// Moves the code of a local function that is not recursive into a new top-level binding beside
// `host`, which it returns. What stays behind only calls that.
Binding lift_closure(Arena *arena, Binding function, const Var *host);

// Replaces each repeated primop, constructor or evaluation by the variable that already holds it.
void eliminate_common_subexpressions(PassContext *context);

// Moves the ends of each very long function into functions of their own, which it tail-calls.
void outline_tails(PassContext *context);

#endif
