// Eta-expansion that duplicates no work.
#ifndef PASSES_ARITY_H
#define PASSES_ARITY_H

#include "passes/pass.h"

// Gives each function as many parameters as every use of it supplies.
void raise_arities(PassContext *context);

#endif
