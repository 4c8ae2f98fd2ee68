// The reader of explicit Core: what --emit=core prints, what GHC's -ddump-prep prints, and what
// people and other compilers write. docs/explicit-core.md gives the grammar.
#ifndef FRONTEND_EXPLICIT_EXPLICIT_H
#define FRONTEND_EXPLICIT_EXPLICIT_H

#include "frontend/frontend.h"

// Tells whether a file is explicit Core, as opposed to the source notation.
bool looks_like_explicit_core(const SourceFile *file);

// Reads and lints a program. Returns null after reporting errors.
Program *read_explicit_core(Arena *arena, const SourceFile *source, const FrontendOptions *options,
                            Diagnostics *diagnostics);

#endif
