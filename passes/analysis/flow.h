// Flow analysis: the shape of every variable, result and constructor field in the program.
#ifndef PASSES_ANALYSIS_FLOW_H
#define PASSES_ANALYSIS_FLOW_H

#include "passes/analysis/aliases.h"
#include "passes/analysis/groups.h"
#include "passes/analysis/shape.h"
#include "passes/analysis/solver.h"
#include "support/map.h"

// In the steps of a Cost. Building a thunk, entering it and updating it take about as many.
enum { LARGEST_SPECULATION = 32 };

// What counts as evaluated.
typedef enum {
  FLOW_AS_WRITTEN,
  FLOW_WITH_NUMBERS, // The same, and bare numbers are followed too.
  FLOW_SPECULATED,   // Also a cheap thunk, since the caller will evaluate all of those.
  FLOW_TAGGED,       // Only a tagged pointer, never a thunk that has been run.
} FlowMode;

// The shape of a place that many parts of the program write and read.
typedef struct {
  const Shape *shape;
  Readers readers;
} Cell;

typedef struct {
  Solver solver;
  FlowMode mode;
  const Shape **shapes;       // By variable number.
  Cell *results;              // By function number.
  Readers *parameter_readers; // By function number.
  Map fields;                 // A constructor's Cells.
  Groups groups;              // Empty while the program has rules.
  Map site_groups;            // The Group of each construction and `case`.
  Map group_fields;           // The Cells of a constructor within a group.
  Map knots;                  // Those of a recursive Let.
  Aliases aliases;
  Map references;           // The Cell for the contents of each class of mutable variables.
  const Function *function; // The one that is being visited.
  size_t oldest_trailing;   // The least number of a trailing variable that the current thunk uses.
} Flow;

// Analyses the whole program.
Flow *analyse_flow(const UseIndex *index, FlowMode mode);

// Returns the shape of an operand.
const Shape *shape_of_atom(Flow *flow, Atom atom);

// Returns the shape of a field, if `whole` is built with `constructor`; null for a tuple.
const Shape *shape_of_field(Flow *flow, const Shape *whole, Constructor *constructor, size_t index);

// Tells whether no thunk is stored in a field of a group that is not outside the program.
bool holds_only_values(const Flow *flow, const Outline *outline, size_t index);

// Returns the shape of what the mutable variables of a class hold.
const Shape *contents_of_references(Flow *flow, size_t class);

// Tells whether the expression is sure to return after a few steps, and builds no thunk.
bool is_cheap_and_total(Flow *flow, const Expr *expr);

// Tells whether one of the alternatives is sure to match, even where the program would not try.
bool is_sure_to_match(Flow *flow, const Case *match);

#endif
