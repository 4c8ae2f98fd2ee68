// Where each variable is, and how references survive the points at which a collection may happen.
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "codegen/function.h"

// The roots and the top-level thunks that are still needed at some point.
typedef struct {
  VarVector roots;
  Keep *keep;
} Live;

// Returns the union of `uses`, of what its join points need, and of `outer`, which may be null.
Live live_with(Function *function, const Uses *uses, const Live *outer);

// Gives a variable its value, if anything uses it.
void bind_value(Function *function, const Var *var, LLVMValueRef value);

// Binds those of the variables that have a value, in order.
void bind_all(Function *function, Var *const *vars, size_t count, Values values);

// Returns a variable's present value.
LLVMValueRef read_var(Function *function, const Var *var);

// Returns the values of the atoms that have one, without evaluating any.
Values read_atoms(Function *function, const Atom *atoms, size_t count);

// Adds a root to the frame.
void add_root(Function *function, Root root);

// Returns a live root's entry in the frame.
Root *find_root(Function *function, const Var *var);

// Forgets the variables that are not live.
void prune_frame(Function *function, const Live *live);

// Gives the live roots slots now, if there are too many to keep in registers.
void park_roots(Function *function, const Live *live);

// Makes a copy of `frame` the function's own.
void restore_frame(Function *function, Frame frame);

// Moves what is live to the root stack, and returns the root pointer for a call. First, unless
// `args` is null, checks the heap, which may change the arguments; `callee` is what the call keeps.
LLVMValueRef save_roots(Function *function, const Live *live, Values *args, Keep *callee);

// Compares the heap pointer with its limit.
LLVMValueRef nursery_is_full(Function *function);

// Collects if anything was allocated since the last check and the nursery is now full. That may
// change `values`, which are live too.
void check_heap(Function *function, const Live *live, Values *values);

// Returns the value of a variable that may be a thunk.
LLVMValueRef evaluate(Function *function, const Var *var, const Live *live);

// Stores the references among `values` from slot `first` on, and returns the slot after them.
int64_t push_references(Function *function, int64_t first, Values values);

// Returns `values` with their references loaded back from where push_references put them.
Values pop_references(Function *function, int64_t first, Values values);

#endif
