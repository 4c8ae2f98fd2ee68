// The passes that remove boxes. docs/unboxing.md shows how they work together.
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

// Splits functions into workers, which pass and return bare values, and wrappers.
void split_workers(PassContext *context);

// The same, and an argument with several constructors may become a tag and fields.
void unbox_sums(PassContext *context);

#endif
