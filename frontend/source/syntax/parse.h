// Text to syntax tree.
#ifndef FRONTEND_SOURCE_SYNTAX_PARSE_H
#define FRONTEND_SOURCE_SYNTAX_PARSE_H

#include "frontend/frontend.h"
#include "frontend/source/syntax/parsed.h"

// Parses a file, reporting one syntax error for each top-level declaration that has any.
//
// An error in the right side of a definition only marks it `faulty`. After any other, what the
// module declares is unknown, and the result is null.
Module *parse_module(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                     Diagnostics *diagnostics);

// Makes a term that stands for a parsed form, whose fields are zero.
Term *parsed_term_new(Arena *arena, ParsedKind kind, Span span, Term *inner);

#endif
