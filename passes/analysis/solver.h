// Finds the fixed point of an analysis whose facts flow both into functions and out of them.
//
// The analysis visits one function at a time and changes its facts in place, in one direction
// only. It tells the solver what it reads and what it changes, and a top-level binding is visited
// again when something that it read has changed. Inner loops have no iteration of their own, so
// the cost does not multiply with their nesting.
#ifndef PASSES_ANALYSIS_SOLVER_H
#define PASSES_ANALYSIS_SOLVER_H

#include "core/uses.h"

typedef struct Progress Progress;

typedef struct {
  Progress *reader;
  unsigned visit;
} Reading;

// The visits that have relied on a fact. It starts out zeroed.
typedef VECTOR(Reading) Readers;

// Start with `Solver solver = {.index = index, .visit = visit, .analysis = analysis}`.
typedef struct {
  const UseIndex *index;
  void (*visit)(void *analysis, Function *function);
  void *analysis;
  Progress *progress; // By function number.
  Progress *current;
  VECTOR(Function *) queue;
} Solver;

// Visits top-level bindings, callers first, until nothing changes.
void solver_run(Solver *solver);

// Visits a function now, unless it is up to date or its visit is under way. A local function is
// visited once for each visit of its top-level binding: here, or else just after that visit.
void solver_refresh(Solver *solver, Function *function);

// Notes that the current visit relies on a fact.
void solver_read(Solver *solver, Readers *readers);

// Notes that a fact has changed.
void solver_changed(Solver *solver, Readers *readers);

#endif
