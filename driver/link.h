// Joins object files with the runtime, by way of the system's C compiler.
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "driver/options.h"

// Makes an executable or a shared library of the objects and the command line's C files and
// libraries. Returns false after reporting an error.
bool link_program(Arena *arena, const Options *options, ObjectFiles objects, Bytes *linked,
                  Diagnostics *diagnostics);

#endif
