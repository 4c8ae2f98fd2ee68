// Passing values into and out of functions, by their conventions.
#ifndef CODEGEN_CALL_H
#define CODEGEN_CALL_H

#include "codegen/emitter.h"

typedef struct {
  LLVMValueRef llvm;
  const CallConv *convention;
} Callee;

// Returns the function's parameters, given placeholders for them.
IrValues receive_params(Emitter *emitter, IrValues shapes);

// Calls with the slots from `top` on free, and returns the results, given placeholders for them.
IrValues emit_call(Emitter *emitter, Callee callee, int64_t top, IrValues args, IrValues shapes);

// Tells whether the function can leave the callee to return its results for it.
bool can_tail_call(const Emitter *emitter, Callee callee);

// Each of these ends the block.
void emit_tail_call(Emitter *emitter, Callee callee, IrValues args);
void emit_return(Emitter *emitter, IrValues results);

#endif
