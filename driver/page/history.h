// What each pass did to the user's code.
#ifndef DRIVER_PAGE_HISTORY_H
#define DRIVER_PAGE_HISTORY_H

#include "driver/page/outline.h"
#include "driver/page/pool.h"
#include "passes/explain/journal.h"

// Start with `History history = {json, pool, outline, journal}`.
typedef struct {
  Text *json;
  Pool *pool;
  const Outline *outline;
  Journal *journal;
  const char **texts; // Each unit's Core, as the last pass left it.
} History;

// Serves as PassOptions.after_pass, with a History as `state`. Appends an element of a JSON array:
//
//   name       the pass
//   changes    {unit: [signs, lines]}: the hunks of a unified diff against the unit's last text,
//              at first empty, as a string of each line's first character and the rest pooled
//   firings    [{name, rule, unit, line, before, after, given}]
void record_pass(void *state, const char *name, const Program *program, double seconds);

#endif
