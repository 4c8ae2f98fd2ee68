// The lexer's part for numbers, characters and strings (the Report, sections 2.5 and 2.6).
#ifndef FRONTEND_SOURCE_SYNTAX_LITERALS_H
#define FRONTEND_SOURCE_SYNTAX_LITERALS_H

#include "frontend/source/syntax/lexer.h"

// Each reads the literal that starts where the lexer is. A number may start with a minus.
Token lex_number(Lexer *lexer);
Token lex_character(Lexer *lexer);
Token lex_string(Lexer *lexer);

// Tells whether a number that ends in `#` starts at `at`; a minus before it is then part of it.
bool is_unboxed_number(const Lexer *lexer, const char *at);

// Returns the negative of a boxed number.
const Literal *negate_literal(Arena *arena, const Literal *number);

#endif
