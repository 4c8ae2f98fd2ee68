// Loops: which code may take more than a constant time, and which may run more than once.
#ifndef PASSES_ANALYSIS_LOOPS_H
#define PASSES_ANALYSIS_LOOPS_H

#include "core/uses.h"
#include "support/map.h"

typedef struct Loops Loops;

// Tells whether a function is to be taken as no loop, whatever it does.
typedef bool LoopExemption(const void *context, const Var *function);

// Starts the analysis, which works on demand. `exemption` may be null.
Loops *find_loops(const UseIndex *index, LoopExemption *exemption, const void *context);

// Tells whether running the expression, or all that it builds, may enter a loop. One that only
// builds an error message does not count, and neither does the work in a variable from outside.
bool may_loop(Loops *loops, const Expr *expr);

// Guesses whether a function runs more than once each time that its binding does. With
// `trusts_callees`, a function that is no loop is taken to call its arguments at most once.
bool may_repeat(Loops *loops, const Function *function, bool trusts_callees);

// Tells whether a function has work that may loop, and that depends on some of the chosen
// parameters and on nothing else.
bool loops_on_parameters(Loops *loops, const Lambda *function, const bool *chosen);

// Returns the set of the blocks in a recursive `join` from which it never goes round again.
Map find_exits(Arena *arena, const Let *loop);

#endif
