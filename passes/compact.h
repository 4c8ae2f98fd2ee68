#ifndef PASSES_COMPACT_H
#define PASSES_COMPACT_H

#include "passes/pass.h"

// Copies a large program, unchanged, so that the next passes find it in the processor's cache.
void compact_program(PassContext *context);

#endif
