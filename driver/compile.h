// The order of the stages: read, optimise, generate code, link.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/options.h"

// Compiles, and writes the output file.
Status compile_command(Arena *arena, const Options *options, Diagnostics *diagnostics);

// Compiles, and becomes the compiled program. Returns only on failure.
Status run_command(Arena *arena, const Options *options, Diagnostics *diagnostics);

#endif
