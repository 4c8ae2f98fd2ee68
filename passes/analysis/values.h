// Value analysis: the shape of every variable, result and constructor field in the program.
#ifndef PASSES_ANALYSIS_VALUES_H
#define PASSES_ANALYSIS_VALUES_H

#include "passes/analysis/aliases.h"
#include "passes/analysis/shape.h"
#include "passes/analysis/solver.h"
#include "support/map.h"

// What counts as evaluated.
typedef enum {
  VALUES_AS_WRITTEN,
  VALUES_WITH_NUMBERS, // The same, and bare numbers are followed too.
  VALUES_SPECULATED,   // Also a cheap thunk, since the caller will evaluate all of those.
  VALUES_TAGGED,       // Only a tagged pointer, never a thunk that has been run.
} ValueMode;

// The shape of a place that many parts of the program write and read.
typedef struct {
  const Shape *shape;
  Readers readers;
} Cell;

typedef struct {
  Solver solver;
  ValueMode mode;
  const Shape **shapes;       // By variable number.
  Cell *results;              // By function number.
  Readers *parameter_readers; // By function number.
  Map fields;                 // A constructor's Cells.
  Map knots;                  // Those of a recursive Let.
  Aliases aliases;
  Map references; // The Cell for the contents of each class of mutable variables.
} Values;

// Analyses the whole program.
Values *analyse_values(const Survey *survey, ValueMode mode);

// Returns the shape of an operand.
const Shape *shape_of_atom(Values *values, Atom atom);

// Returns the shape of a field, if `whole` is built with `constructor`; null for a tuple.
const Shape *shape_of_field(Values *values, const Shape *whole, Constructor *constructor,
                            size_t index);

// Returns the shape of what the mutable variables of a class hold.
const Shape *contents_of_references(Values *values, size_t class);

// Tells whether the expression is sure to return after a few steps, and builds no thunk.
bool is_cheap_and_total(Values *values, const Expr *expr);

// Tells whether one of the alternatives is sure to match, even where the program would not try.
bool is_sure_to_match(Values *values, const Case *match);

#endif
