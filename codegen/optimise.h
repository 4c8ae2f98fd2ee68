// What LLVM's optimiser is asked to do, and to which functions.
#ifndef CODEGEN_OPTIMISE_H
#define CODEGEN_OPTIMISE_H

#include "codegen/module.h"
#include <llvm-c/TargetMachine.h>

// Emits the body of every Code, and chooses the kernels.
void lower_all_codes(IrModule *module);

// Returns the size of a function.
size_t instruction_count(LLVMValueRef function);

// Verifies the module, and runs the passes of the options' level on it.
void optimise_module(IrModule *module, LLVMTargetMachineRef machine);

#endif
