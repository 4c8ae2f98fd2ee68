// An attempt is a copy of some code that can run before it is needed, since it gives up short of
// anything that could fail or take long: a thunk, a call, a divisor that is not positive.
#ifndef PASSES_EVALUATE_ATTEMPT_H
#define PASSES_EVALUATE_ATTEMPT_H

#include "core/clone.h"
#include "passes/analysis/flow.h"

typedef struct Attempt Attempt;
struct Attempt {
  Flow *flow;
  Arena *arena;
  Cloner *cloner;
  const Map *thunks; // Variables whose thunks are new, and so not worth a test.
  Var *done;         // Where the result goes. If null, it is returned in an unboxed tuple.
  Var *stuck;        // Where to give up.

  // If set, it is offered each expression first, and returns the attempt at that or null.
  Expr *(*extension)(Attempt *state, const Expr *expr);

  bool finishes;      // Some path gets to the end.
  bool builds_number; // Some path ends with a box of bare values.
  bool needs_work;    // Some path gives up for good, and not because of how its operands are.
};

// Starts an attempt at the value of a `let`, with new join points.
Attempt attempt_begin(Flow *flow, Cloner *cloner, const Map *thunks, Span span);

// Returns the attempt at an expression.
Expr *attempt(Attempt *state, const Expr *expr);

// Returns what ends an attempt with a result, which may be a thunk.
Expr *finish_attempt(Attempt *state, Atom result);

// Returns code that gives up unless the comparison or test holds.
Expr *guard_attempt(Attempt *state, Primop test, const Atom *operands, Expr *guarded);

// Makes a `let` run the attempt at its value first, and build its thunk only if that gets stuck.
void try_first(const Attempt *state, Expr *code, Expr *let);

#endif
