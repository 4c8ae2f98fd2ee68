// Common subexpressions.
#ifndef PASSES_FLOAT_CSE_H
#define PASSES_FLOAT_CSE_H

#include "passes/pass.h"

// Replaces each repeated primop, constructor or evaluation by the variable that already holds it.
void eliminate_common_subexpressions(PassContext *context);

#endif
