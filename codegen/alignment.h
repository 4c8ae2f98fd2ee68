// How the native stack is aligned.
#ifndef CODEGEN_ALIGNMENT_H
#define CODEGEN_ALIGNMENT_H

#include "codegen/module.h"

// On x86-64, leaves frames unpadded but in the functions that call C. The module must be final.
void relax_stack_alignment(IrModule *module);

#endif
