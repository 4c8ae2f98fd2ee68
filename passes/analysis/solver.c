#include "passes/analysis/solver.h"

struct Progress {
  Function *function;
  unsigned visits; // For a local function: its top-level binding's count when last visited.
  bool stale, active;
};

static void mark_stale(Solver *solver, Progress *progress) {
  if (!progress->stale)
    VECTOR_PUSH(solver->index->arena, &solver->queue, progress->function);
  progress->stale = true;
}

void solver_run(Solver *solver) {
  const UseIndex *index = solver->index;
  solver->progress = NEW_ARRAY(index->arena, Progress, index->functions.count);
  for (size_t i = index->functions.count; i-- > 0;) {
    Function *function = index->functions.items[i];
    solver->progress[i].function = function;
    if (function == function->top)
      mark_stale(solver, &solver->progress[i]);
  }
  for (size_t next = 0; next < solver->queue.count; next++)
    solver_refresh(solver, solver->queue.items[next]);
}

static void refresh_top_level(Solver *solver, Progress *progress) {
  Progress *interrupted = solver->current;
  solver->current = progress;
  progress->active = true;
  while (progress->stale) {
    progress->stale = false;
    progress->visits++;
    solver->visit(solver->analysis, progress->function);
    for (size_t i = progress->function->number + 1; i < progress->function->inner_end; i++)
      solver_refresh(solver, solver->index->functions.items[i]);
  }
  progress->active = false;
  solver->current = interrupted;
}

void solver_refresh(Solver *solver, Function *function) {
  Progress *progress = &solver->progress[function->number];
  if (function == function->top) {
    if (!progress->active)
      refresh_top_level(solver, progress);
  } else if (progress->visits != solver->current->visits) {
    progress->visits = solver->current->visits;
    solver->visit(solver->analysis, function);
  }
}

void solver_read(Solver *solver, Readers *readers) {
  if (!readers->count || readers->items[readers->count - 1].reader != solver->current)
    VECTOR_PUSH(solver->index->arena, readers, (Reading){solver->current, 0});
  readers->items[readers->count - 1].visit = solver->current->visits;
}

void solver_changed(Solver *solver, Readers *readers) {
  for (size_t i = 0; i < readers->count; i++)
    if (readers->items[i].visit == readers->items[i].reader->visits)
      mark_stale(solver, readers->items[i].reader);
  readers->count = 0;
}
