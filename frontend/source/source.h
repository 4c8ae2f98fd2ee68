// The frontend for the source notation. docs/frontend.md tells how it is organised.
#ifndef FRONTEND_SOURCE_SOURCE_H
#define FRONTEND_SOURCE_SOURCE_H

#include "frontend/frontend.h"

// Compiles a file and all that it imports to Core. Returns null after reporting errors.
Program *read_source_program(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                             Diagnostics *diagnostics);

#endif
