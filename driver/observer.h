// Watches the stages go by, for --dump-after, --dump-diff and --time-passes.
// All that it prints goes to standard error.
#ifndef DRIVER_OBSERVER_H
#define DRIVER_OBSERVER_H

#include "core/select.h"
#include "driver/options.h"

typedef struct {
  const char *name;
  unsigned runs;
  double seconds;
} StageTime;

// Start with `Observer observer = {.arena = arena, .options = options}`.
typedef struct {
  Arena *arena;
  const DumpOptions *options;
  const Selection *selection; // What --only asks for, or null.
  const char *previous;       // The user's functions as the last pass left them.
  VECTOR(StageTime) times;
} Observer;

// Settles `selection`, and takes note of the program as the first pass will find it.
void observe_start(Observer *observer, const Program *program);

// Serves as PassOptions.after_pass; `state` is an Observer.
void observe_pass(void *state, const char *name, const Program *program, double seconds);

// Records the time that one run of a stage took.
void observe_time(Observer *observer, const char *name, double seconds);

// Prints the table of times, if it was asked for.
void observe_finish(const Observer *observer);

#endif
