// The passes that remove boxes and thunks. docs/unboxing.md shows how they work together.
//
// All but `unpack_fields` take the program's bindings to be the only code there is, so they run
// once rules are done. Each may be run any number of times.
#ifndef PASSES_UNBOX_UNBOX_H
#define PASSES_UNBOX_UNBOX_H

#include "passes/pass.h"

// Stores the contents of small strict fields in place of their boxes.
void unpack_fields(PassContext *context);

// Makes strict, for `unpack_fields`, the fields that only ever hold a value in a small box.
void make_fields_strict(PassContext *context);

// Keeps the bare number in a mutable variable that holds nothing else and does not escape.
void unbox_references(PassContext *context);

// Puts in place the numbers that are the same at every call, and drops the alternatives for
// constructors that never arrive.
void propagate_values(PassContext *context);

// Evaluates at once what is sure to be evaluated later: strict `let`s and strict arguments.
void evaluate_demanded(PassContext *context);

// Does cheap work that cannot fail in place of building a thunk for it.
void speculate(PassContext *context);

// Does the same where only a test at run time can tell that the work is cheap. It runs last.
void speculate_guarded(PassContext *context);

// Splits functions into workers, which pass and return bare values, and wrappers.
void split_workers(PassContext *context);

// Sets Var.evaluated on exactly the lifted variables that always hold a tagged pointer. No `let`
// may have a bare atom as its value.
void mark_evaluated(PassContext *context);

#endif
