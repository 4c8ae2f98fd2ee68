// The code of the primitive operations.
#ifndef CODEGEN_PRIMOP_H
#define CODEGEN_PRIMOP_H

#include "codegen/spill.h"

// Emits a primop and returns its results. `after` is what is live if it collects. One that never
// returns ends the block.
IrValues emit_primop(Emitter *emitter, Primop primop, IrValues operands, const LiveSet *after);

// The same for just the primops on arrays and mutable variables. Returns null if it has no result.
LLVMValueRef emit_memory_primop(Emitter *emitter, Primop primop, const LLVMValueRef *args,
                                const LiveSet *after);

#endif
