// Text to syntax tree.
#ifndef FRONTEND_SOURCE_SYNTAX_PARSE_H
#define FRONTEND_SOURCE_SYNTAX_PARSE_H

#include "frontend/frontend.h"
#include "frontend/source/syntax/parsed.h"

// Parses a file, reporting one syntax error for each top-level declaration that has any.
//
// An error in the right side of a definition marks it `erroneous`. After any other the declaration
// is dropped, and its names become `doubtful`. The result is null if the file cannot be read at
// all.
Module *parse_module(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                     Diagnostics *diagnostics);

// Each parses a part of a module that was left unread, or returns null after reporting an error.
TypeExpr *parse_unread_type(Arena *arena, Module *module, Span text, Diagnostics *diagnostics);
ParsedBindings *parse_unread_bindings(Arena *arena, Module *module, Span text,
                                      Diagnostics *diagnostics);

// Makes a term that stands for a parsed form, whose fields are zero.
Term *parsed_term_new(Arena *arena, ParsedKind kind, Span span, Term *inner);

#endif
