// The allocations that are left in a prepared program.
#ifndef PASSES_EXPLAIN_ALLOCATIONS_H
#define PASSES_EXPLAIN_ALLOCATIONS_H

#include "passes/explain/blame.h"

// Returns words for what an expression builds on the heap, such as "a thunk", or null for nothing.
// `is_bound` says that it is the value of a `let`. The words are interned.
Name allocation_in(const Expr *expr, bool is_bound);

// Returns where the user wrote a top-level binding, or nothing if it is not theirs.
Span home_of(const Blame *blame, const Var *var);

// The top-level functions that are not the user's, and what they allocate that their callers answer
// for.
typedef struct {
  Map functions; // To its lambda.
  Map kinds;     // To the set of words for what it allocates, itself or through others like it.
} Allocators;

Allocators find_allocators(Arena *arena, const Blame *blame, const Program *program);

// Tells whether the function is one of them, and allocates.
bool allocates_for_caller(const Allocators *allocators, const Var *function);

// What one line of the user's allocates.
typedef struct {
  Span place;
  Map kinds;     // A set of words.
  Map callees;   // The names of the functions, not the user's, that allocate for it.
  bool directly; // Some of it is in the line's own code.
  bool repeats;  // Some of it may happen more than once in a run.
} LineAllocation;

typedef struct {
  VECTOR(LineAllocation *) lines; // In the order of the source.
  VECTOR(Span) shared;            // The work of the soft functions, one for each line.
  Map kinds, places;              // As in a Journal.
} Allocations;

// Leaves out the code on the way to a failure.
Allocations find_allocations(Arena *arena, const Blame *blame, const Program *program);

#endif
