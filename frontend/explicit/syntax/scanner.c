#include "frontend/explicit/syntax/scanner.h"

#include "core/spelling.h"
#include "frontend/explicit/ghc/syntax.h"
#include "frontend/file.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "frontend/source/syntax/literals.h"
#include "support/text.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const RESERVED[] = {"case", "of", "let", "letrec", "in", "_",
                                       "=",    "::", "->",  "=>",     "|",  "\\"};

// Any other pragma is a comment.
static const char *const PRAGMAS[] = {"CORE",   "INLINE", "NOINLINE", "NOALLOC", "MAIN",
                                      "EXPORT", "RULES",  "INSTANCE", "SOFT"};

Lexer scanner_start(Arena *arena, const SourceFile *file) {
  return (Lexer){.arena = arena,
                 .file = file,
                 .text = file->text,
                 .at = file->text,
                 .extensions = EXTENSION_MAGIC_HASH,
                 .on_new_line = true};
}

bool is_mark(const Lexeme *lexeme, const char *text) {
  return lexeme->kind == LEXEME_MARK && strcmp(lexeme->text, text) == 0;
}

static bool is_among(const char *text, size_t length, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (text[0] == words[i][0] && strlen(words[i]) == length && has_prefix(text, words[i]))
      return true;
  return false;
}

// Returns the word of the known pragma that starts at `at`, or null.
static const char *pragma_word(const char *at) {
  if (!has_prefix(at, "{-#"))
    return NULL;
  const char *word = at + 3 + strspn(at + 3, " \t");
  return is_among(word, name_length(word), PRAGMAS, LENGTH(PRAGMAS)) ? word : NULL;
}

// What the C preprocessor leaves, such as `# 12 "file"`, counts as one.
static bool is_line_comment(const Lexer *lexer, const char *at) {
  if (at[0] == '#' && (at == lexer->text || at[-1] == '\n'))
    return has_prefix(at, "#line ") || (at[1] == ' ' && isdigit((unsigned char)at[2]));
  return at[0] == '-' && at[1] == '-' && !is_symbol_byte(at[strspn(at, "-")]);
}

static void skip_space(Lexer *lexer) {
  for (const char *at = lexer->at, *end;; lexer->at = at) {
    if (isspace((unsigned char)*at))
      lexer->on_new_line |= *at++ == '\n';
    else if ((end = end_of_ghc_note(at)))
      at = end;
    else if (is_line_comment(lexer, at))
      at += strcspn(at, "\n");
    else if (at[0] == '{' && at[1] == '-' && !pragma_word(at) && (end = end_of_block_comment(at)))
      at = end;
    else
      return;
  }
}

static Lexeme take(Lexer *lexer, LexemeKind kind, size_t length) {
  lexer->at += length;
  return (Lexeme){.kind = kind, .text = intern_bytes(lexer->at - length, length)};
}

static Lexeme fault(const char *message) {
  return (Lexeme){.kind = LEXEME_ERROR, .text = message};
}

static Lexeme unboxed(Atom atom) {
  return (Lexeme){.kind = LEXEME_UNBOXED, .atom = atom};
}

// Newer GHCs name a sized literal's type: 1#Int64, 255#Word8, or 1#64 and 1##64.
static Lexeme whole_number(Lexer *lexer, const Literal *number) {
  bool is_word = number->kind == LITERAL_UNBOXED_WORD || has_prefix(lexer->at, "Word");
  if (has_prefix(lexer->at, "Word") || has_prefix(lexer->at, "Int"))
    lexer->at += strlen(*lexer->at == 'W' ? "Word" : "Int");
  lexer->at += strspn(lexer->at, "0123456789");
  const char *exact = arena_format(lexer->arena, "%" PRIu64, (uint64_t)number->integer);
  if (is_word ? strcmp(exact, number->digits) != 0 : !number->fits)
    return fault(is_word ? "this number does not fit in a Word#"
                         : "this number does not fit in an Int#");
  return unboxed(is_word ? atom_word((uint64_t)number->integer) : atom_int(number->integer));
}

static Lexeme from_source_token(Lexer *lexer, Token token) {
  if (token.kind == TOKEN_ERROR)
    return fault(token.message);
  const Literal *literal = token.literal;
  if (literal->kind == LITERAL_UNBOXED_INT || literal->kind == LITERAL_UNBOXED_WORD)
    return whole_number(lexer, literal);
  if (literal->kind == LITERAL_UNBOXED_CHAR)
    return unboxed(atom_char((uint32_t)literal->integer));
  if (literal->kind == LITERAL_UNBOXED_STRING)
    return unboxed((Atom){.kind = ATOM_STRING, .string = &literal->string});
  if (literal->kind != LITERAL_UNBOXED_DOUBLE && literal->kind != LITERAL_UNBOXED_FLOAT)
    return (Lexeme){.kind = LEXEME_BOXED, .literal = literal};
  const char *text = arena_format(lexer->arena, "%se%" PRId64, literal->digits, literal->exponent);
  return unboxed(literal->kind == LITERAL_UNBOXED_FLOAT ? atom_float(strtof(text, NULL))
                                                        : atom_double(strtod(text, NULL)));
}

// Reads Infinity## or NaN##, with perhaps a sign, a NaN's bits, or one # for a Float#.
static bool scan_non_finite(Lexer *lexer, Lexeme *lexeme) {
  const uint64_t quiet = UINT64_C(1) << 51, exponent = UINT64_C(0x7FF) << 52;
  bool negative = *lexer->at == '-';
  const char *at = lexer->at + negative;
  bool is_nan = has_prefix(at, "NaN");
  if (!is_nan && !has_prefix(at, "Infinity"))
    return false;
  at += strlen(is_nan ? "NaN" : "Infinity");
  uint64_t payload = is_nan ? quiet : 0;
  if (is_nan && has_prefix(at, "(0x")) {
    char *end;
    payload = strtoull(at + 1, &end, 16) & (2 * quiet - 1);
    at = end + (*end == ')');
  }
  if (*at != '#')
    return false;
  uint64_t bits = (uint64_t)negative << 63 | exponent | payload;
  *lexeme = unboxed((Atom){.kind = at[1] == '#' ? ATOM_DOUBLE : ATOM_FLOAT});
  memcpy(&lexeme->atom.real, &bits, sizeof bits);
  lexer->at = at + 1 + (at[1] == '#');
  return true;
}

static size_t bracket_name_length(const char *at) {
  if (at[0] == '[')
    return at[1] == ']' ? 2 : 0;
  if (has_prefix(at, "(##)"))
    return 4;
  size_t commas = at[0] == '(' ? strspn(at + 1, ",") : 0;
  return at[0] == '(' && at[commas + 1] == ')' ? commas + 2 : 0;
}

// Returns the length of the punctuation at `at`, or 0.
static size_t mark_length(const char *at) {
  if (has_prefix(at, "(#") && at[2] != ')' && !is_symbol_byte(at[2]))
    return 2;
  if (strchr("()[]{},;", *at))
    return 1;
  static const char *const LONG_MARKS[] = {"#-}", "#)", "~R#", "`cast`"};
  for (size_t i = 0; i < LENGTH(LONG_MARKS); i++)
    if (has_prefix(at, LONG_MARKS[i]))
      return strlen(LONG_MARKS[i]);

  // These go right before a name, or before one another, without making an operator with it.
  const char *next = at + 1 + (at[0] == '\\' && at[1] == '!');
  bool before_name = !is_operator_name(next) && *next && *next != ')';
  if (*at == '@')
    return before_name || at[1] == '*' || at[1] == '~';
  if (*at == '!')
    return before_name && !isspace((unsigned char)*next) &&
           (*next == '$' || name_length(at) == 1 || (unsigned char)*next >= 0x80);
  return *at == '\\' && before_name;
}

static Lexeme scan_name(Lexer *lexer) {
  const char *at = lexer->at;
  size_t length = at[0] == ':' && qualifier_length(at + 1) && has_prefix(at, ":Main.");
  length += qualifier_length(at + length);
  size_t special = ghc_name_length(at + length);
  length += special ? special : bracket_name_length(at + length) + name_length(at + length);
  for (size_t i = 0; i < length || i == 0;) {
    Character character = character_at(at + i);
    bool stray = character.code_point >= 0x80 && character.class >= CHARACTER_SPACE;
    if (length == 0 || stray || character.class == CHARACTER_INVALID) {
      if (i > 0)
        return take(lexer, LEXEME_NAME, i);
      lexer->at += character.length;
      return fault(describe_stray_character(lexer, at));
    }
    i += character.length;
  }
  bool reserved = is_among(at, length, RESERVED, LENGTH(RESERVED));
  return take(lexer, reserved ? LEXEME_MARK : LEXEME_NAME, length);
}

static Lexeme scan_here(Lexer *lexer) {
  const char *at = lexer->at, *word = pragma_word(at);
  Lexeme lexeme = {.kind = LEXEME_END};
  if (!*at || scan_non_finite(lexer, &lexeme))
    return lexeme;
  if (word) {
    lexer->at = word;
    return take(lexer, LEXEME_PRAGMA, name_length(word));
  }
  if (has_prefix(at, "{-")) {
    lexer->at += strlen(at);
    return fault("unterminated comment: this '{-' has no '-}'");
  }
  if (isdigit((unsigned char)at[*at == '-']))
    return from_source_token(lexer, lex_number(lexer));
  if (*at == '"')
    return from_source_token(lexer, lex_string(lexer));
  if (*at == '\'') {
    bool is_character = at[1] == '\\' || (at[1] && at[1 + character_at(at + 1).length] == '\'');
    return is_character ? from_source_token(lexer, lex_character(lexer))
                        : take(lexer, LEXEME_MARK, 1);
  }
  if (!bracket_name_length(at) && !ghc_name_length(at) && mark_length(at))
    return take(lexer, LEXEME_MARK, mark_length(at));
  return scan_name(lexer);
}

static uint32_t column_of(const Lexer *lexer, const char *place) {
  const char *at = place;
  while (at > lexer->text && at[-1] != '\n')
    at--;
  uint32_t column = 1;
  for (; at < place; at++)
    column = column_after(column, *at);
  return column;
}

Lexeme scan_lexeme(Lexer *lexer) {
  skip_space(lexer);
  const char *start = lexer->at;
  Lexeme lexeme = scan_here(lexer);
  lexeme.span =
      (Span){lexer->file, (uint32_t)(start - lexer->text), (uint32_t)(lexer->at - lexer->text)};
  lexeme.line_indent = lexer->on_new_line ? column_of(lexer, start) : 0;
  lexer->on_new_line = false;
  return lexeme;
}
