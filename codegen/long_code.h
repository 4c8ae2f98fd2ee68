// Keeping LLVM's back end linear on very long blocks and functions. Both of these come after its
// optimiser, which would undo them.
#ifndef CODEGEN_LONG_CODE_H
#define CODEGEN_LONG_CODE_H

#include <llvm-c/Core.h>

// Cuts each long run of loads and stores into short ones, with fences that make no code.
void ease_long_blocks(LLVMValueRef function);

// Shortens the way from each value to its uses, in a function that is not optimised.
void shorten_long_ranges(LLVMValueRef function);

#endif
