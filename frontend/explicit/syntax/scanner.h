// Explicit Core's tokens, one at a time. Literals are read as in the source notation; names are
// not, since generated ones such as $fShow(,) and $c==_r1 mix letters and symbols.
#ifndef FRONTEND_EXPLICIT_SYNTAX_SCANNER_H
#define FRONTEND_EXPLICIT_SYNTAX_SCANNER_H

#include "frontend/source/syntax/lexer.h"

typedef enum {
  LEXEME_END,
  LEXEME_ERROR,   // `text` says what is wrong.
  LEXEME_NAME,    // A word or an operator, perhaps qualified; or "[]", "()", "(,)".
  LEXEME_MARK,    // Punctuation or a reserved word.
  LEXEME_PRAGMA,  // "{-#" and the word after it, which is `text`.
  LEXEME_UNBOXED, // A literal with its #.
  LEXEME_BOXED,   // A literal without.
} LexemeKind;

typedef struct {
  LexemeKind kind;
  Span span;
  uint32_t line_indent; // Its column if it is the first on its line, and otherwise 0.
  Name text;
  Atom atom;              // LEXEME_UNBOXED.
  const Literal *literal; // LEXEME_BOXED.
} Lexeme;

// Starts at the beginning of a file. A copy of the lexer serves to come back to a place.
Lexer scanner_start(Arena *arena, const SourceFile *file);

// Returns the next token, and LEXEME_END for ever after the last.
Lexeme scan_lexeme(Lexer *lexer);

// Tells whether the token is this punctuation or reserved word.
bool is_mark(const Lexeme *lexeme, const char *text);

#endif
