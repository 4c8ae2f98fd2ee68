// From the body of a lambda or a thunk to an LLVM function.
#ifndef CODEGEN_LOWER_H
#define CODEGEN_LOWER_H

#include "codegen/module.h"

// Emits the code as the body of `llvm`. Its calls go to the Code.function of each callee.
void lower_code(IrModule *module, Code *code, LLVMValueRef llvm);

#endif
