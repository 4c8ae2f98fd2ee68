// The code that takes values apart on one side of a worker's boundary and rebuilds them on the
// other.
#ifndef PASSES_UNBOX_CONVERT_H
#define PASSES_UNBOX_CONVERT_H

#include "passes/analysis/boxity/layout.h"

// Straight-line code whose end is still to be written.
typedef struct {
  Arena *arena;
  Span span;
  Expr *start;
  Expr **end; // Null while there is no code.
} Sequence;

// Puts `last` at the end, and returns the whole.
Expr *sequence_finish(Sequence *sequence, Expr *last);

// In a caller: evaluates and opens an argument, and appends what the worker takes in its place.
void open_argument(Sequence *code, Layout *layout, Atom argument, AtomVector *passed);

// A parameter that is passed as a tag and fields.
typedef struct {
  const Layout *layout;
  Var **components;
} UnboxedSum;

// In a worker: appends the parameters that stand for `param`, which has several constructors.
const UnboxedSum *unbox_sum(Arena *arena, Layout *layout, const Var *param, VarVector *params);

// Returns code that builds the value that they describe.
Expr *rebuild_sum(Arena *arena, const UnboxedSum *sum, Span span);

// Puts such code at each use of the parameters that `sums` maps to their UnboxedSum.
Expr *rebuild_sums_at_uses(Arena *arena, Arena *scratch, Map *sums, Expr *expr);

// In a worker: appends the parameters that stand for any other `param`, and binds it from them.
void rebuild_parameter(Sequence *code, const Layout *layout, Var *param, VarVector *params,
                       Remarks *remarks);

// Gives the parts of a result their slots, and returns the type that the worker returns.
const Type *assign_slots(Arena *arena, Layout *result);

// In a worker: returns what `value` evaluates to, taken apart.
Expr *open_result(Arena *arena, const Layout *result, const Type *type, Expr *value);

// In a caller: returns what a call of the worker returns, put together again.
Expr *rebuild_result(Arena *arena, const Layout *result, Expr *call);

// Tells whether two results cross in just the same way.
bool same_layout(const Layout *left, const Layout *right);

#endif
