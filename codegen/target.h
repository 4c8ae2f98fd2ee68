// LLVM's side of the work: the target machine, its optimiser, and the bytes that come out.
#ifndef CODEGEN_TARGET_H
#define CODEGEN_TARGET_H

#include "codegen/module.h"
#include <llvm-c/TargetMachine.h>

// Returns a machine for the options' target, or null after reporting an error.
LLVMTargetMachineRef open_target(const CodegenOptions *options, Diagnostics *diagnostics);

// Tells the module its target. It must come before any code.
void set_target(IrModule *module, LLVMTargetMachineRef machine);

// Returns another machine like this one, for another thread.
LLVMTargetMachineRef copy_machine(LLVMTargetMachineRef machine, const CodegenOptions *options);

// Compiles a module. Any thread may call it, with a context and a machine of its own.
LLVMMemoryBufferRef run_back_end(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                 LLVMCodeGenFileType type);

// Returns a copy of the buffer's bytes, and frees it.
Bytes take_buffer(Arena *arena, LLVMMemoryBufferRef buffer);

// Return the module, or some of its functions, as assembly or an object file.
Bytes emit_module(IrModule *module, LLVMTargetMachineRef machine);
Bytes emit_functions(IrModule *module, LLVMTargetMachineRef machine, const Map *wanted);

#endif
