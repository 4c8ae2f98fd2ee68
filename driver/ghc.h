// Running the installed GHC: as a frontend, or as a rival in `corec bench`.
#ifndef DRIVER_GHC_H
#define DRIVER_GHC_H

#include "driver/options.h"
#include "driver/process.h"

// Appends the command that COREC_GHC names, or `ghc`.
void add_ghc_program(Process *ghc);

// Appends GHC's spelling of the options that say what the program means, and keeps all that GHC
// writes within `folder` and the folder that holds it.
void add_ghc_options(Process *ghc, const Options *options, const char *folder);

// Appends a source file, whatever its extension.
void add_ghc_source(Process *ghc, const char *path);

// Has GHC dump the Core of each of the program's modules. Lists the dumps, with that of the main
// file last, and the source files. Returns false after reporting errors.
bool dump_with_ghc(Arena *arena, const Options *options, StringVector *dumps, StringVector *sources,
                   Diagnostics *diagnostics);

#endif
