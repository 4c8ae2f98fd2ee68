// The distinct lines of code on a page. Most lines come back in every pass and in both builds, so
// the data refers to each by a number: 100 times its index here, plus its indentation.
#ifndef DRIVER_PAGE_POOL_H
#define DRIVER_PAGE_POOL_H

#include "support/map.h"
#include "support/text.h"

// Start with `Pool pool = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Map indices; // From a Name.
} Pool;

// Returns the number of a line.
size_t pool_line(Pool *pool, const char *line);

// Appends the lines as a JSON array.
void append_pool(Text *json, const Pool *pool);

#endif
