// The small functions that evaluate thunks and call unknown functions. C cannot follow our calling
// convention, so they are generated with the program, and only those that it needs.
#ifndef CODEGEN_STUBS_H
#define CODEGEN_STUBS_H

#include "codegen/call.h"

// Emits the body of a stub that takes one reference.
typedef void Generator(Emitter *emitter, LLVMValueRef reference);

// Returns the Info of a thunk whose code is a stub, and generates both on first use.
LLVMValueRef stub_info(IrModule *module, const char *name, Info numbers, Generator *generate);

// Checks the heap if anything was allocated since the last check, and returns the results.
void check_and_return(Emitter *emitter, IrValues results);

// Evaluates a reference with no tag, with the slots from `top` on free, and returns its value.
LLVMValueRef call_force(Emitter *emitter, int64_t top, LLVMValueRef reference);

// The same, with the usual path in line: more code, but one call in place of two.
LLVMValueRef force_in_line(Emitter *emitter, int64_t top, LLVMValueRef thunk);

// Like call_force, for a reference that may have a tag.
LLVMValueRef call_evaluate(Emitter *emitter, int64_t top, LLVMValueRef reference);

// Returns the results of `suspendedCall#`. `function` is null if that operand is no variable.
IrValues open_suspended_call(Emitter *emitter, const Var *function, LLVMValueRef reference);

// Returns the function that evaluates a reference in tail position.
Callee tail_force_stub(IrModule *module);

// Emits what must run once before any thunk is evaluated.
void emit_force_setup(Emitter *emitter);

// Returns the code of an object, given its header.
Callee code_of_info(Emitter *emitter, LLVMValueRef info);

// Returns what to call, with the closure first, to apply a function of unknown arity to these.
Callee unknown_callee(Emitter *emitter, LLVMValueRef closure, const Atom *args, size_t count);

// Returns the stub that does so for any function, given the shape of the arguments; see apply.c.
Callee apply_stub_for(IrModule *module, const char *shape);

// Adds a function of the generic convention that calls a leaf.
LLVMValueRef add_leaf_adaptor(IrModule *module, const Code *code);

#endif
