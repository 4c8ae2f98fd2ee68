// Throwing, failing and catching. runtime/unwind.c is the other half.
#ifndef CODEGEN_EXCEPTION_H
#define CODEGEN_EXCEPTION_H

#include "codegen/spill.h"

// Tells the runtime the heap pointer, and that the slots from `top` on are free.
void store_registers(Emitter *emitter, int64_t top);

// Does so if the unwinder may need it. It must precede each call of C or of a leaf.
void save_registers(Emitter *emitter);

// Ends the block by failing with a FailureKind and the address of a message.
void emit_failure(Emitter *emitter, LLVMValueRef kind, LLVMValueRef message);

// Ends the block by failing with a constant message.
void fail_with(Emitter *emitter, FailureKind kind, const char *message);

// Fails if the condition holds.
void fail_if(Emitter *emitter, LLVMValueRef condition, FailureKind kind, const char *message);

// Emits `throw#`.
void emit_throw(Emitter *emitter, LLVMValueRef exception);

// Emits `try#`, and fills in its results.
void emit_try(Emitter *emitter, IrValues operands, const LiveSet *after, IrValues results);

#endif
