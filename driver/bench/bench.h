// `corec bench`: builds one program in several ways, and compares the builds.
#ifndef DRIVER_BENCH_BENCH_H
#define DRIVER_BENCH_BENCH_H

#include "driver/options.h"

// Builds, runs, and prints the table or the JSON.
Status bench_command(Arena *arena, const Options *options, Diagnostics *diagnostics);

#endif
