// Where each variable is, and which are live.
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "codegen/emitter.h"

// The roots and the top-level thunks that are still needed at some point.
typedef struct {
  VarVector roots;
  Srt *srt;
} LiveSet;

// Returns the union of `uses`, of what its join points need, and of `outer`, which may be null.
LiveSet live_with(Emitter *emitter, const FreeVars *uses, const LiveSet *outer);

// Gives a variable its value, if anything uses it.
void bind_value(Emitter *emitter, const Var *var, LLVMValueRef value);

// Binds those of the variables that have a value, in order.
void bind_all(Emitter *emitter, Var *const *vars, size_t count, IrValues values);

// Returns a variable's present value.
LLVMValueRef read_var(Emitter *emitter, const Var *var);

// Returns the values of the atoms that have one, without evaluating any.
IrValues read_atoms(Emitter *emitter, const Atom *atoms, size_t count);

// Adds a root to the frame.
void add_root(Emitter *emitter, Root root);

// Returns a live root's entry in the frame.
Root *find_root(Emitter *emitter, const Var *var);

// Forgets the variables that are not live.
void prune_frame(Emitter *emitter, const LiveSet *live);

// Makes a copy of `frame` the function's own.
void restore_frame(Emitter *emitter, RootFrame frame);

#endif
