// Joins an object file with the runtime, by way of the system's C compiler.
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "driver/options.h"

// Returns the path of the runtime that the options choose, or null after reporting its absence.
const char *runtime_path(Arena *arena, const Options *options, Diagnostics *diagnostics);

// Makes an executable of the object and the command line's C files and libraries.
// Returns false after reporting an error.
bool link_executable(Arena *arena, const Options *options, Bytes object, Bytes *executable,
                     Diagnostics *diagnostics);

#endif
