// From the body of a lambda or a thunk to an LLVM function.
#ifndef CODEGEN_LOWER_H
#define CODEGEN_LOWER_H

#include "codegen/module.h"

// Emits the body of Code.function.
void lower_code(Module *module, Code *code);

#endif
