// The rule for Make or Ninja that says which files an output was made from.
#ifndef DRIVER_DEPENDENCIES_H
#define DRIVER_DEPENDENCIES_H

#include "driver/load.h"

// Returns the file that the rule goes to, or null if the options ask for none.
const char *dependency_path(Arena *arena, const Options *options);

// Writes the rule, if the options ask for it. Returns false after reporting an error.
bool write_dependencies(Arena *arena, const Options *options, const Inputs *inputs,
                        Diagnostics *diagnostics);

#endif
