// Passing values into and out of functions, by their conventions.
#ifndef CODEGEN_CALL_H
#define CODEGEN_CALL_H

#include "codegen/function.h"

typedef struct {
  LLVMValueRef llvm;
  const Convention *convention;
} Callee;

// Returns the function's parameters, given placeholders for them.
Values receive_params(Function *function, Values shapes);

// Calls with the root pointer at `sp`, and returns the results, given placeholders for them.
Values emit_call(Function *function, Callee callee, LLVMValueRef sp, Values args, Values shapes);

// Tells whether the function can leave the callee to return its results for it.
bool can_tail_call(const Function *function, Callee callee);

// Each of these ends the block.
void emit_tail_call(Function *function, Callee callee, Values args);
void emit_return(Function *function, Values results);

#endif
