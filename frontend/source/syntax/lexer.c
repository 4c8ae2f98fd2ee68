#include "frontend/source/syntax/lexer.h"

#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "frontend/source/syntax/literals.h"
#include "support/text.h"
#include <string.h>
#include <strings.h>

typedef struct {
  const char *spelling;
  TokenKind kind;
} ReservedWord;

static const ReservedWord RESERVED[] = {
    {"case", TOKEN_CASE},
    {"class", TOKEN_CLASS},
    {"data", TOKEN_DATA},
    {"default", TOKEN_DEFAULT},
    {"deriving", TOKEN_DERIVING},
    {"do", TOKEN_DO},
    {"else", TOKEN_ELSE},
    {"foreign", TOKEN_FOREIGN},
    {"if", TOKEN_IF},
    {"import", TOKEN_IMPORT},
    {"in", TOKEN_IN},
    {"infix", TOKEN_INFIX},
    {"infixl", TOKEN_INFIXL},
    {"infixr", TOKEN_INFIXR},
    {"instance", TOKEN_INSTANCE},
    {"let", TOKEN_LET},
    {"module", TOKEN_MODULE},
    {"newtype", TOKEN_NEWTYPE},
    {"of", TOKEN_OF},
    {"then", TOKEN_THEN},
    {"type", TOKEN_TYPE},
    {"where", TOKEN_WHERE},
    {"_", TOKEN_UNDERSCORE},
    {"..", TOKEN_DOT_DOT},
    {"::", TOKEN_DOUBLE_COLON},
    {"=", TOKEN_EQUALS},
    {"\\", TOKEN_BACKSLASH},
    {"|", TOKEN_BAR},
    {"<-", TOKEN_LEFT_ARROW},
    {"->", TOKEN_ARROW},
    {"@", TOKEN_AT},
    {"=>", TOKEN_DOUBLE_ARROW},
};

static const ReservedWord UNICODE_RESERVED[] = {
    {"\u2237", TOKEN_DOUBLE_COLON},
    {"\u2190", TOKEN_LEFT_ARROW},
    {"\u2192", TOKEN_ARROW},
    {"\u21D2", TOKEN_DOUBLE_ARROW},
};

static const ReservedWord PUNCTUATION[] = {
    {"(", TOKEN_LEFT_PAREN},    {")", TOKEN_RIGHT_PAREN},    {",", TOKEN_COMMA},
    {"[", TOKEN_LEFT_BRACKET},  {"]", TOKEN_RIGHT_BRACKET},  {"`", TOKEN_BACKTICK},
    {"{", TOKEN_LEFT_BRACE},    {"}", TOKEN_RIGHT_BRACE},    {";", TOKEN_SEMICOLON},
    {"(#", TOKEN_LEFT_UNBOXED}, {"#)", TOKEN_RIGHT_UNBOXED}, {"#-}", TOKEN_PRAGMA_END},
};

// Any other pragma is a comment.
static const ReservedWord PRAGMAS[] = {
    {"INLINE", TOKEN_INLINE},
    {"NOINLINE", TOKEN_NOINLINE},
    {"NOTINLINE", TOKEN_NOINLINE},
    {"NOALLOC", TOKEN_NOALLOC},
    {"RULES", TOKEN_RULES},
    {"OVERLAPPING", TOKEN_OVERLAPPING},
    {"OVERLAPPABLE", TOKEN_OVERLAPPABLE},
    {"OVERLAPS", TOKEN_OVERLAPS},
    {"INCOHERENT", TOKEN_INCOHERENT},
};

static const char *const DIRECTIVES[] = {"if",    "ifdef",  "ifndef", "elif",   "else",
                                         "endif", "define", "undef",  "include"};

static const char WHITE_SPACE[] = " \t\n\r\f\v";

static void reserve(Lexer *lexer, const ReservedWord *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    map_put(lexer->arena, &lexer->reserved, intern(words[i].spelling), &words[i]);
}

Lexer lexer_start(Arena *arena, const SourceFile *file, const char *text,
                  Diagnostics *diagnostics) {
  Lexer lexer = {.arena = arena,
                 .diagnostics = diagnostics,
                 .file = file,
                 .text = text,
                 .at = text,
                 .extensions = DEFAULT_EXTENSIONS,
                 .on_new_line = true,
                 .measured = text,
                 .measured_column = 1};
  reserve(&lexer, RESERVED, LENGTH(RESERVED));
  return lexer;
}

const char *token_spelling(TokenKind kind) {
  for (size_t i = 0; i < LENGTH(RESERVED); i++)
    if (RESERVED[i].kind == kind)
      return RESERVED[i].spelling;
  for (size_t i = 0; i < LENGTH(PUNCTUATION); i++)
    if (PUNCTUATION[i].kind == kind)
      return PUNCTUATION[i].spelling;
  return NULL;
}

static Span span_between(const Lexer *lexer, const char *start, const char *end) {
  return (Span){lexer->file, (uint32_t)(start - lexer->text), (uint32_t)(end - lexer->text)};
}

Token token_from(const Lexer *lexer, TokenKind kind, const char *start) {
  return (Token){.kind = kind, .span = span_between(lexer, start, lexer->at)};
}

Token error_from(const Lexer *lexer, const char *start, const char *message) {
  Token token = token_from(lexer, TOKEN_ERROR, start);
  token.message = message;
  return token;
}

static Token take(Lexer *lexer, TokenKind kind, size_t length) {
  lexer->at += length;
  return token_from(lexer, kind, lexer->at - length);
}

uint32_t token_column(Lexer *lexer, const Token *token) {
  const char *target = lexer->text + token->span.start, *from = target;
  while (from != lexer->measured && from != lexer->text && from[-1] != '\n')
    from--;
  uint32_t column = from == lexer->measured ? lexer->measured_column : 1;
  for (; from < target; from++)
    column = column_after(column, *from);
  lexer->measured = target;
  return lexer->measured_column = column;
}

static bool is_symbol_at(const char *at) {
  return character_at(at).class == CHARACTER_SYMBOL;
}

static const char *end_of_word(const char *at) {
  for (Character next; (next = character_at(at)).class <= CHARACTER_TRAILING;)
    at += next.length;
  return at;
}

static bool ends_pragma(const Lexer *lexer, const char *at) {
  return lexer->in_pragma && has_prefix(at, "#-}");
}

static const char *end_of_name(const Lexer *lexer, const char *at) {
  at = end_of_word(at);
  while (*at == '#' && lexer->extensions & EXTENSION_MAGIC_HASH && !ends_pragma(lexer, at))
    at++;
  return at;
}

static const char *end_of_symbols(const char *at) {
  for (Character next; (next = character_at(at)).class == CHARACTER_SYMBOL;)
    at += next.length;
  return at;
}

// Returns the end of the comment that opens at `at`, or null if it has none.
static const char *end_of_comment(const char *at) {
  size_t depth = 0;
  while ((at = strpbrk(at, "{-"))) {
    bool opens = has_prefix(at, "{-"), closes = has_prefix(at, "-}");
    at += opens || closes ? 2 : 1;
    depth += opens;
    if (closes && --depth == 0)
      return at;
  }
  return NULL;
}

// Returns the end of the pragma's first word if that is `word`, in either case, or else null.
static const char *after_pragma_word(const char *pragma, const char *word) {
  const char *start = pragma + 3 + strspn(pragma + 3, WHITE_SPACE), *end = end_of_word(start);
  size_t length = (size_t)(end - start);
  return length == strlen(word) && strncasecmp(start, word, length) == 0 ? end : NULL;
}

static const ReservedWord *pragma_at(const char *at) {
  for (size_t i = 0; at[2] == '#' && i < LENGTH(PRAGMAS); i++)
    if (after_pragma_word(at, PRAGMAS[i].spelling))
      return &PRAGMAS[i];
  return NULL;
}

void set_extension(Lexer *lexer, Name name, Span span) {
  if (!apply_extension(&lexer->extensions, name, span, lexer->diagnostics))
    VECTOR_PUSH(lexer->arena, &lexer->lacking, (LackingExtension){name, span});
  if (lexer->extensions & EXTENSION_UNICODE_SYNTAX)
    reserve(lexer, UNICODE_RESERVED, LENGTH(UNICODE_RESERVED));
}

static void set_extension_at(Lexer *lexer, const char *name, const char *end) {
  set_extension(lexer, intern_bytes(name, (size_t)(end - name)), span_between(lexer, name, end));
}

// name , ... where comments may come between the names
static void read_extensions(Lexer *lexer, const char *at, const char *end) {
  for (const char *next; at && at < end; at = next) {
    if (has_prefix(at, "--"))
      next = at + strcspn(at, "\n");
    else if (has_prefix(at, "{-"))
      next = end_of_comment(at);
    else if ((next = end_of_word(at)) > at)
      set_extension_at(lexer, at, next);
    else
      next++;
  }
}

// Of GHC's flags, those that choose the language count.
static void read_options(Lexer *lexer, const char *at, const char *end) {
  for (; (at += strspn(at, WHITE_SPACE)) < end; at += strcspn(at, WHITE_SPACE)) {
    if (has_prefix(at, "-X"))
      set_extension_at(lexer, at + 2, end_of_word(at + 2));
    Name flag = intern_bytes(at, strspn(at, "-abcdefghijklmnopqrstuvwxyz"));
    for (const char *const *name = extensions_of_old_flag(flag); *name; name++)
      set_extension(lexer, intern(*name), span_between(lexer, at, at));
  }
}

static void read_header_pragma(Lexer *lexer, const char *end) {
  const char *names = after_pragma_word(lexer->at, "LANGUAGE");
  const char *flags = after_pragma_word(lexer->at, "OPTIONS_GHC");
  flags = flags ? flags : after_pragma_word(lexer->at, "OPTIONS");
  if (names && lexer->past_header)
    report_warning(lexer->diagnostics, span_between(lexer, lexer->at, end),
                   "a LANGUAGE pragma has no effect unless it comes before all code");
  else if (names)
    read_extensions(lexer, names, end);
  else if (flags && !lexer->past_header)
    read_options(lexer, flags, end);
}

// Skips the comment that opens here, unless it is a pragma with tokens in it or does not end.
static bool skip_block_comment(Lexer *lexer) {
  const char *end = pragma_at(lexer->at) ? NULL : end_of_comment(lexer->at);
  if (!end)
    return false;
  if (lexer->at[2] == '#') {
    read_header_pragma(lexer, end);
    lexer->after_unpack |= after_pragma_word(lexer->at, "UNPACK") != NULL;
  }
  lexer->at = end;
  return true;
}

// A preprocessor that has already run leaves lines like `# 12 "file"`.
static bool is_line_marker(const Lexer *lexer, const char *at) {
  if (*at != '#' || (at > lexer->text && at[-1] != '\n'))
    return false;
  char after_spaces = at[1 + strspn(at + 1, " ")];
  return (after_spaces >= '0' && after_spaces <= '9') || has_prefix(at, "#line ") ||
         has_prefix(at, "#pragma ") || has_prefix(at, "#!");
}

static bool is_line_comment(const Lexer *lexer, const char *at) {
  return (at[0] == '-' && at[1] == '-' && !is_symbol_at(at + strspn(at, "-"))) ||
         is_line_marker(lexer, at);
}

static void skip_space(Lexer *lexer) {
  for (;;) {
    const char *at = lexer->at;
    if (*at == ' ' || *at == '\n') {
      lexer->on_new_line |= *at == '\n';
      lexer->at++;
    } else if (is_line_comment(lexer, at)) {
      lexer->at += strcspn(at, "\n");
    } else if (at[0] == '{' && at[1] == '-') {
      if (!skip_block_comment(lexer))
        return;
    } else {
      Character next = character_at(at);
      if (next.class != CHARACTER_SPACE)
        return;
      lexer->at += next.length;
    }
  }
}

// Tells whether a token ends right before `at`, as in `a!i` but not `f !x`.
static bool follows_token_closely(const Lexer *lexer, const char *at) {
  if (at == lexer->text || (at - lexer->text >= 2 && has_prefix(at - 2, "-}")))
    return false;
  do
    at--;
  while (at > lexer->text && is_utf8_continuation(*at));
  return character_at(at).class <= CHARACTER_TRAILING || strchr(")]}\"#", *at);
}

static bool precedes_token_closely(const char *at) {
  return character_at(at).class <= CHARACTER_TRAILING ||
         (*at && strchr("([{\"", *at) && !has_prefix(at, "{-"));
}

// Finishes a name that ends where the lexer is; it is qualified if `start` comes before `name`.
static Token name_token(Lexer *lexer, TokenKind kind, const char *start, const char *name) {
  Token token = token_from(lexer, kind, start);
  token.name = intern_bytes(name, (size_t)(lexer->at - name));
  const ReservedWord *reserved = map_get(&lexer->reserved, token.name);
  if (start < name)
    token.qualifier = intern_bytes(start, (size_t)(name - start) - 1);
  else if (reserved)
    token.kind = reserved->kind;
  return token;
}

static Token lex_operator(Lexer *lexer, const char *start) {
  const char *name = lexer->at;
  lexer->at = end_of_symbols(name);
  Token token =
      name_token(lexer, *name == ':' ? TOKEN_CONSTRUCTOR_OPERATOR : TOKEN_OPERATOR, start, name);
  if (lexer->at != start + 1 || !strchr("!~@", *start) || follows_token_closely(lexer, start) ||
      !precedes_token_closely(lexer->at))
    return token;
  if (*start != '@')
    token.kind = *start == '!' ? TOKEN_BANG : TOKEN_TILDE;
  else if (lexer->extensions & EXTENSION_TYPE_APPLICATIONS)
    token.kind = TOKEN_TYPE_AT;
  return token;
}

// name, Name, Module.name, Module.Name or Module.+
static Token lex_name(Lexer *lexer) {
  const char *start = lexer->at;
  for (;;) {
    const char *name = lexer->at;
    CharacterClass first = character_at(name).class;
    if (first == CHARACTER_SYMBOL)
      return lex_operator(lexer, start);
    lexer->at = end_of_name(lexer, name);
    if (first == CHARACTER_LOWER)
      return name_token(lexer, TOKEN_VARIABLE, start, name);
    CharacterClass next = *lexer->at == '.' ? character_at(lexer->at + 1).class : CHARACTER_OTHER;
    if (next != CHARACTER_LOWER && next != CHARACTER_UPPER && next != CHARACTER_SYMBOL)
      return name_token(lexer, TOKEN_CONSTRUCTOR, start, name);
    lexer->at++;
  }
}

static bool is_directive(const Lexer *lexer) {
  if (lexer->at > lexer->text && lexer->at[-1] != '\n')
    return false;
  const char *word = lexer->at + 1 + strspn(lexer->at + 1, " \t");
  for (size_t i = 0; i < LENGTH(DIRECTIVES); i++)
    if (has_prefix(word, DIRECTIVES[i]) && end_of_word(word) == word + strlen(DIRECTIVES[i]))
      return true;
  return false;
}

static Token lex_symbol(Lexer *lexer) {
  const char *start = lexer->at;
  if (ends_pragma(lexer, start)) {
    lexer->in_pragma = false;
    return take(lexer, TOKEN_PRAGMA_END, 3);
  }
  if (lexer->extensions & EXTENSION_UNBOXED_TUPLES && has_prefix(start, "#)"))
    return take(lexer, TOKEN_RIGHT_UNBOXED, 2);
  if (*start == '#' && is_directive(lexer)) {
    lexer->at += strcspn(start, "\n");
    return error_from(lexer, start,
                      "this line is for the C preprocessor; add {-# LANGUAGE CPP #-} or -cpp");
  }
  if (*start == '-' && !follows_token_closely(lexer, start) && is_unboxed_number(lexer, start + 1))
    return lex_number(lexer);
  return lex_operator(lexer, start);
}

// What opens with "{-" and was not skipped is a pragma, or a comment without an end.
static Token lex_pragma(Lexer *lexer) {
  const char *start = lexer->at;
  const ReservedWord *pragma = pragma_at(start);
  if (pragma) {
    lexer->in_pragma = true;
    lexer->at = after_pragma_word(start, pragma->spelling);
    return token_from(lexer, pragma->kind, start);
  }
  lexer->at += strlen(start);
  return error_from(lexer, start, "unterminated comment: this '{-' has no matching '-}'");
}

const char *describe_stray_character(const Lexer *lexer, const char *at) {
  Character stray = character_at(at);
  const char *lookalike = stray.class == CHARACTER_SPACE
                              ? "a no-break or other special space; write a plain one"
                              : describe_lookalike(stray.code_point);
  if (stray.class == CHARACTER_INVALID)
    return arena_format(lexer->arena,
                        "byte 0x%02X is not valid UTF-8; if the file is in Latin-1 or another "
                        "encoding, save it as UTF-8",
                        stray.code_point);
  if (lookalike)
    return arena_format(lexer->arena, "character U+%04X is %s", stray.code_point, lookalike);
  return arena_format(lexer->arena, "unexpected character U+%04X", stray.code_point);
}

static Token lex_other(Lexer *lexer) {
  const char *start = lexer->at;
  if (!*start)
    return take(lexer, TOKEN_END, 0);
  if (*start >= '0' && *start <= '9')
    return lex_number(lexer);
  if (*start == '"' || *start == '\'')
    return *start == '"' ? lex_string(lexer) : lex_character(lexer);
  if (start[0] == '{' && start[1] == '-')
    return lex_pragma(lexer);
  if (start[0] == '(' && start[1] == '#' && lexer->extensions & EXTENSION_UNBOXED_TUPLES &&
      (!is_symbol_at(start + 2) || start[2] == '\\' || has_prefix(start, "(##)")))
    return take(lexer, TOKEN_LEFT_UNBOXED, 2);
  for (size_t i = 0; i < LENGTH(PUNCTUATION); i++)
    if (PUNCTUATION[i].spelling[0] == *start)
      return take(lexer, PUNCTUATION[i].kind, 1);
  lexer->at += character_at(start).length;
  return error_from(lexer, start, describe_stray_character(lexer, start));
}

Token next_token(Lexer *lexer) {
  skip_space(lexer);
  CharacterClass first = character_at(lexer->at).class;
  Token token = first <= CHARACTER_UPPER    ? lex_name(lexer)
                : first == CHARACTER_SYMBOL ? lex_symbol(lexer)
                                            : lex_other(lexer);
  if (lexer->on_new_line)
    token.line_indent = token_column(lexer, &token);
  token.after_unpack = lexer->after_unpack;
  lexer->on_new_line = lexer->after_unpack = false;
  lexer->past_header = true;
  return token;
}
