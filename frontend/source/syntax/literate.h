// Literate source (the Report, section 10.4), where only marked lines are code.
#ifndef FRONTEND_SOURCE_SYNTAX_LITERATE_H
#define FRONTEND_SOURCE_SYNTAX_LITERATE_H

#include "support/diagnostics.h"

// Returns the text to lex. For a file named *.lhs that is a copy with everything but the code
// blanked out, so that every offset stays what it was. Returns null after reporting errors.
const char *code_of_file(Arena *arena, const SourceFile *file, Diagnostics *diagnostics);

// Does the same for the C preprocessor, whose directives may stand outside the code.
const char *code_and_directives(Arena *arena, const SourceFile *file, Diagnostics *diagnostics);

#endif
