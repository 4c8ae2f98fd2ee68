// Where each variable is, and how references survive the points at which a collection may happen.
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

// Gives the live roots slots now, if there are too many to keep in registers.
void spill_if_many(Emitter *emitter, const LiveSet *live);

// Makes a copy of `frame` the function's own.
void restore_frame(Emitter *emitter, RootFrame frame);

// Moves what is live to the root stack, and returns the first free slot. First, unless
// `args` is null, checks the heap, which may change the arguments; `callee` is the callee's table.
int64_t save_roots(Emitter *emitter, const LiveSet *live, IrValues *args, Srt *callee);

// Compares the heap pointer with its limit.
LLVMValueRef nursery_is_full(Emitter *emitter);

// Collects if anything was allocated since the last check and the nursery is now full. That may
// change `values`, which are live too.
void check_heap(Emitter *emitter, const LiveSet *live, IrValues *values);

// Returns the value of a variable that may be a thunk.
LLVMValueRef evaluate(Emitter *emitter, const Var *var, const LiveSet *live);

// Stores the references among `values` from slot `first` on, and returns the slot after them.
int64_t push_references(Emitter *emitter, int64_t first, IrValues values);

// Returns `values` with their references loaded back from where push_references put them.
IrValues pop_references(Emitter *emitter, int64_t first, IrValues values);

#endif
