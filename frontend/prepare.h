// What happens to a file of either notation between reading and lexing.
#ifndef FRONTEND_PREPARE_H
#define FRONTEND_PREPARE_H

#include "frontend/frontend.h"

// Tells the host of the file, and runs the C preprocessor if the options or the file's opening
// pragmas ask for it, or puts in the body that a library module shares. Returns the file to lex, or
// null after reporting errors.
const SourceFile *prepare_source(Arena *arena, const SourceFile *file,
                                 const FrontendOptions *options, Diagnostics *diagnostics);

#endif
