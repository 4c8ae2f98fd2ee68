// Calls between Core and C, in both directions.
#ifndef CODEGEN_FOREIGN_H
#define CODEGEN_FOREIGN_H

#include "codegen/spill.h"

// Calls a C function, and returns its result if it has one. `after` is what is live then.
IrValues emit_foreign_call(Emitter *emitter, const Foreign *foreign, IrValues args,
                           const LiveSet *after);

// Declares the C functions that the program exports. It must come before any call of C.
void declare_exports(IrModule *module);

// Defines them, and `corec_main` if there is a main action. It must come after all other code.
void emit_exports(IrModule *module);

#endif
