// Text to tokens (the Report, chapter 2), one at a time. Layout is the parser's business.
#ifndef FRONTEND_SOURCE_SYNTAX_LEXER_H
#define FRONTEND_SOURCE_SYNTAX_LEXER_H

#include "frontend/source/ast.h"
#include "frontend/source/syntax/extensions.h"
#include "support/diagnostics.h"
#include "support/map.h"

typedef enum {
  TOKEN_END,
  TOKEN_ERROR,
  TOKEN_VARIABLE, // These four may be qualified.
  TOKEN_CONSTRUCTOR,
  TOKEN_OPERATOR,
  TOKEN_CONSTRUCTOR_OPERATOR,
  TOKEN_LITERAL,

  // Each has space before it and none after. Any other `!` or `~` is an operator.
  TOKEN_BANG,
  TOKEN_TILDE,
  TOKEN_TYPE_AT,

  TOKEN_LEFT_PAREN,
  TOKEN_RIGHT_PAREN,
  TOKEN_LEFT_BRACKET,
  TOKEN_RIGHT_BRACKET,
  TOKEN_LEFT_BRACE,
  TOKEN_RIGHT_BRACE,
  TOKEN_COMMA,
  TOKEN_SEMICOLON,
  TOKEN_BACKTICK,
  TOKEN_LEFT_UNBOXED,
  TOKEN_RIGHT_UNBOXED,

  TOKEN_CASE,
  TOKEN_CLASS,
  TOKEN_DATA,
  TOKEN_DEFAULT,
  TOKEN_DERIVING,
  TOKEN_DO,
  TOKEN_ELSE,
  TOKEN_FOREIGN,
  TOKEN_IF,
  TOKEN_IMPORT,
  TOKEN_IN,
  TOKEN_INFIX,
  TOKEN_INFIXL,
  TOKEN_INFIXR,
  TOKEN_INSTANCE,
  TOKEN_LET,
  TOKEN_MODULE,
  TOKEN_NEWTYPE,
  TOKEN_OF,
  TOKEN_THEN,
  TOKEN_TYPE,
  TOKEN_WHERE,
  TOKEN_UNDERSCORE,

  TOKEN_DOT_DOT,
  TOKEN_DOUBLE_COLON,
  TOKEN_EQUALS,
  TOKEN_BACKSLASH,
  TOKEN_BAR,
  TOKEN_LEFT_ARROW,
  TOKEN_ARROW,
  TOKEN_AT,
  TOKEN_DOUBLE_ARROW,

  TOKEN_INLINE, // Each of these is "{-#" and the word after it.
  TOKEN_NOINLINE,
  TOKEN_NOALLOC,
  TOKEN_RULES,
  TOKEN_OVERLAPPING,
  TOKEN_OVERLAPPABLE,
  TOKEN_OVERLAPS,
  TOKEN_INCOHERENT,
  TOKEN_PRAGMA_END,

  TOKEN_LAYOUT_SEMICOLON, // These two are the parser's: what indentation implies.
  TOKEN_LAYOUT_CLOSE,
} TokenKind;

typedef struct {
  TokenKind kind;
  Span span;
  bool after_unpack;    // An UNPACK pragma stands before it, which is otherwise a comment.
  uint32_t line_indent; // Its column if it is the first on its line, and otherwise 0.
  union {
    struct {
      Name name, qualifier;
    };
    const Literal *literal;
    const char *message; // TOKEN_ERROR.
  };
} Token;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics; // For LANGUAGE pragmas; any other error is a TOKEN_ERROR.
  const SourceFile *file;
  const char *text, *at;
  unsigned extensions;
  LackingExtensions lacking;
  Map reserved; // From a Name to its ReservedWord.
  bool past_header, in_pragma, on_new_line, after_unpack;
  const char *measured; // The last place whose column is known, and that column.
  uint32_t measured_column;
} Lexer;

// Starts on `text`, which has the offsets of the file's own.
Lexer lexer_start(Arena *arena, const SourceFile *file, const char *text, Diagnostics *diagnostics);

// Turns an extension on or off, as a LANGUAGE pragma at `span` does.
void set_extension(Lexer *lexer, Name name, Span span);

// Returns the next token, and TOKEN_END for ever after the last.
Token next_token(Lexer *lexer);

// Returns a token's column. This takes constant time on average if tokens are asked about in order.
uint32_t token_column(Lexer *lexer, const Token *token);

// Returns how a token of a fixed spelling is written, or null.
const char *token_spelling(TokenKind kind);

// Returns a token of the text from `start` up to where the lexer is.
Token token_from(const Lexer *lexer, TokenKind kind, const char *start);

// Returns a TOKEN_ERROR for the same stretch.
Token error_from(const Lexer *lexer, const char *start, const char *message);

// Says what is wrong with a character that cannot stand where it does.
const char *describe_stray_character(const Lexer *lexer, const char *at);

#endif
