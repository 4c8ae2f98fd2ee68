// The archive of the runtime that a program is linked with.
#ifndef DRIVER_RUNTIME_H
#define DRIVER_RUNTIME_H

#include "driver/options.h"

// Returns the path of the runtime that the options choose, or null after reporting an error. One
// for another machine is built on first use.
const char *runtime_path(Arena *arena, const Options *options, Diagnostics *diagnostics);

#endif
