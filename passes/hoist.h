// Moving what is constant to the top level.
#ifndef PASSES_HOIST_H
#define PASSES_HOIST_H

#include "passes/pass.h"

// Hoists the closed lambdas and constructors, so that they are static data.
void hoist_values(PassContext *context);

// Hoists the closed computations of numbers and short strings out of functions.
void hoist_constants(PassContext *context);

#endif
