// The small functions that evaluate thunks and call unknown functions. C cannot follow our calling
// convention, so they are generated with the program, and only those that it needs.
#ifndef CODEGEN_STUBS_H
#define CODEGEN_STUBS_H

#include "codegen/call.h"

// Emits the body of a stub that takes one reference.
typedef void Generator(Function *function, LLVMValueRef reference);

// Returns the Info of a thunk whose code is a stub, and generates both on first use.
LLVMValueRef stub_info(Module *module, const char *name, Info numbers, Generator *generate);

// Checks the heap if anything was allocated since the last check, and returns the results.
void check_and_return(Function *function, Values results);

// Evaluates a reference with no tag, with the root pointer at `sp`, and returns its value.
LLVMValueRef call_force(Function *function, LLVMValueRef sp, LLVMValueRef reference);

// The same, with the usual path in line: more code, but one call in place of two.
LLVMValueRef force_in_line(Function *function, LLVMValueRef sp, LLVMValueRef thunk);

// Like call_force, for a reference that may have a tag.
LLVMValueRef call_evaluate(Function *function, LLVMValueRef sp, LLVMValueRef reference);

// Returns the function that evaluates a reference in tail position.
Callee tail_force_stub(Module *module);

// Emits what must run once before any thunk is evaluated.
void emit_force_setup(Function *function);

// Returns the code of an object, given its header.
Callee code_of_info(Function *function, LLVMValueRef info);

// Returns the function that applies its first argument, of unknown arity, to these.
Callee apply_stub(Module *module, const Atom *args, size_t count);

// The same, given the shape of the arguments; see apply.c.
Callee apply_stub_for(Module *module, const char *shape);

// Adds a function of the generic convention that calls a leaf.
LLVMValueRef add_leaf_adaptor(Module *module, const Code *code);

#endif
