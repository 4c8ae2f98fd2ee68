// LLVM's side of the work: the target machine, its optimiser, and the bytes that come out.
#ifndef CODEGEN_TARGET_H
#define CODEGEN_TARGET_H

#include "codegen/module.h"
#include <llvm-c/TargetMachine.h>

// Returns a machine for the options' target, or null after reporting an error.
LLVMTargetMachineRef open_target(const CodegenOptions *options, Diagnostics *diagnostics);

// Tells the module its target. It must come before any code.
void set_target(IrModule *module, LLVMTargetMachineRef machine);

// Return the module, or some of its functions, as assembly or an object file.
Bytes emit_module(IrModule *module, LLVMTargetMachineRef machine);
Bytes emit_functions(IrModule *module, LLVMTargetMachineRef machine, const Map *wanted);

#endif
