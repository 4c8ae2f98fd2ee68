// DWARF: the source line of each instruction, and the calls that were inlined to put it there.
// Without -g, none of these does anything.
#ifndef CODEGEN_DEBUG_H
#define CODEGEN_DEBUG_H

#include "codegen/emitter.h"

// These stand before the module's first function, and after its last.
void begin_debug_info(IrModule *module);
void finish_debug_info(IrModule *module);

// Describes a function, before its first instruction. A stub is in the file "<generated>".
void describe_function(Emitter *emitter);

// Describes the Code's parameters, once they are bound.
void describe_parameters(Emitter *emitter);

// Attributes the instructions that follow to an expression, if it is known where that came from.
void locate(Emitter *emitter, const Expr *expr);

// Emits what makes an uncaught failure say where it arose.
void emit_backtrace_setup(Emitter *emitter);

#endif
