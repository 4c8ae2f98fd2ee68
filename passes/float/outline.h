// Cutting very long functions into pieces, since LLVM's register allocator is quadratic in them.
#ifndef PASSES_FLOAT_OUTLINE_H
#define PASSES_FLOAT_OUTLINE_H

#include "passes/pass.h"

// Moves the ends of each very long function into functions of their own, which it tail-calls.
void outline_tails(PassContext *context);

#endif
