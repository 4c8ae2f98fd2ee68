// Moving what is constant out of the functions that would compute it again.
#ifndef PASSES_FLOAT_HOIST_H
#define PASSES_FLOAT_HOIST_H

#include "passes/pass.h"

// Hoists the closed lambdas and constructors, so that they are static data.
void hoist_values(PassContext *context);

// Hoists the closed computations of numbers and short strings out of functions.
void hoist_constants(PassContext *context);

// Hoists costly numbers out of the local functions whose parameters they do not depend on.
void hoist_invariants(PassContext *context);

#endif
