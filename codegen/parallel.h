// Compiling the parts of a large module side by side.
#ifndef CODEGEN_PARALLEL_H
#define CODEGEN_PARALLEL_H

#include "codegen/module.h"
#include <llvm-c/TargetMachine.h>

// Returns the module as one object file or several. It changes the linkage of the module's globals.
ObjectFiles emit_parts(IrModule *module, LLVMTargetMachineRef machine);

#endif
