// The properties of an expression that decide what may be done with it: its effects, its cost and
// its size. Each is defined here, from the primop table. Only the inliner measures for itself,
// since it asks what would be left of a body at one call.
#ifndef CORE_PROPERTIES_H
#define CORE_PROPERTIES_H

#include "core/expr.h"

// Returns what one node may do, apart from its subexpressions and with nothing known of its
// variables: any of them may be a thunk, and a `case` may lack the alternative that it would need
// anywhere but here.
Effects node_effects(const Expr *expr);

// Tells whether it is one operation that can be left out if its result is not used.
bool is_droppable(const Expr *expr);

// Tells whether it is one cheap operation that cannot fail, and so can run before it is needed.
bool is_speculable(const Expr *expr);

// Tells whether it is one operation whose type says that it never returns.
bool is_exit(const Expr *expr);

// Tells whether it plainly never returns. It may have effects first.
bool is_dead_end(const Expr *expr);

// Tells whether it is a place where the expression around it gives its result: it has no tails of
// its own, is no jump, and is no dead end.
bool is_returning_end(const Expr *expr);

// Each tells whether a call passes and expects values as such a callee holds them.
bool call_fits_lambda(const Call *call, const Lambda *lambda);
bool call_fits_type(const Call *call, const Type *type);

// Each tells whether a State# is among the arguments, the parameters, or the components.
bool passes_state(const Call *call);
bool takes_state(const Lambda *lambda);
bool holds_state(const Type *type);

// What it takes to run an expression, with all its branches and all the thunks that it builds.
typedef struct {
  size_t steps; // Roughly instructions, not counting what is called.
  Effects effects;
} Cost;

// Lets a pass bring in what it knows. It is given node_effects, or for a dead end the effects of
// the whole, and returns the true ones. A node is `suspended` if it is in the value of a `let`.
typedef Effects EffectOracle(void *context, const Expr *node, bool suspended, Effects assumed);

// Adds up the cost, leaving out the bodies of lambdas, and stops once the steps are above `limit`.
// The oracle may be null.
Cost expr_cost(const Expr *expr, size_t limit, EffectOracle *oracle, void *context);

// Returns the number of nodes, or something above `limit` as soon as that is certain.
size_t expr_size(const Expr *expr, size_t limit);

// Tells whether a value of the type, once evaluated, points to nothing and so is of a small size.
// An array is not small, and neither is a box around one.
bool type_is_small(const Type *type);

#endif
