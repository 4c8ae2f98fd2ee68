// Runs the frontend, and the other programs that it needs.
#ifndef DRIVER_LOAD_H
#define DRIVER_LOAD_H

#include "driver/options.h"
#include "support/map.h"

// The files that a program was made from. Each key is a path; its value is null in the library.
typedef Map Inputs;

// Returns the options to run the frontend with. Their library folder is null after an error.
FrontendOptions frontend_options(Arena *arena, const Options *options, Inputs *inputs,
                                 Diagnostics *diagnostics);

// Reads the program that the options name, and adds its files to `inputs` unless that is null.
// Returns null after reporting errors.
Program *load_program(Arena *arena, const Options *options, Inputs *inputs,
                      Diagnostics *diagnostics);

#endif
