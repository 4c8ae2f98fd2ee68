// How references survive the points at which a collection may happen.
#ifndef CODEGEN_SPILL_H
#define CODEGEN_SPILL_H

#include "codegen/frame.h"

// Gives the live roots slots now, if there are too many to keep in registers.
void spill_if_many(Emitter *emitter, const LiveSet *live);

// Moves what is live to the root stack, and returns the first free slot. First, unless
// `args` is null, checks the heap, which may change the arguments; `callee` is the callee's table.
int64_t save_roots(Emitter *emitter, const LiveSet *live, IrValues *args, Srt *callee);

// Compares the heap pointer with its limit.
LLVMValueRef nursery_is_full(Emitter *emitter);

// Collects if anything was allocated since the last check and the nursery is now full. That may
// change `values`, which are live too.
void check_heap(Emitter *emitter, const LiveSet *live, IrValues *values);

// Returns a new byte array. A short one needs no call while the nursery has room.
LLVMValueRef new_bytes_in_line(Emitter *emitter, LLVMValueRef length, const LiveSet *live);

// Returns the value of a variable that may be a thunk.
LLVMValueRef evaluate(Emitter *emitter, const Var *var, const LiveSet *live);

// Stores the references among `values` from slot `first` on, and returns the slot after them.
int64_t push_references(Emitter *emitter, int64_t first, IrValues values);

// Returns `values` with their references loaded back from where push_references put them.
IrValues pop_references(Emitter *emitter, int64_t first, IrValues values);

#endif
