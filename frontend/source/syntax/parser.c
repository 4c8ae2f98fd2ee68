// The parser's view of tokens: layout (the Report, section 10.3), errors and names.
//
// Note [Layout]
//
// The Report's stack of contexts is the C stack here: each open LayoutBlock remembers the
// indentation of the one around it. A token that starts a line at or left of the innermost block's
// column is hidden behind a semicolon or a closing brace. The rule that a parse error closes a
// block, as in
//
//   (case x of y -> y)
//
// needs no backtracking: a block also ends when what follows an item is not a semicolon, or what
// follows a semicolon cannot start an item.
#include "frontend/source/syntax/parser.h"

#include "frontend/file.h"
#include "frontend/source/module_set.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_QUOTED_TOKEN = 40 };

static const char NEEDS_MAGIC_HASH[] =
    "names and literals that end in '#' need {-# LANGUAGE MagicHash #-} at the top of the file";
const char NEEDS_UNBOXED_TUPLES[] =
    "unboxed tuples need {-# LANGUAGE UnboxedTuples #-} at the top of the file";

TokenKind peek(const Parser *parser) {
  uint32_t column = parser->token.line_indent;
  if (!column || column > parser->indent || parser->token.kind == TOKEN_END)
    return parser->token.kind;
  return column == parser->indent ? TOKEN_LAYOUT_SEMICOLON : TOKEN_LAYOUT_CLOSE;
}

Span advance(Parser *parser) {
  Span span = parser->token.span;
  parser->previous_end = span.end;
  parser->token = parser->next;
  parser->next = next_token(&parser->lexer);
  return span;
}

bool accept(Parser *parser, TokenKind kind) {
  if (peek(parser) != kind)
    return false;
  advance(parser);
  return true;
}

bool at_word(const Parser *parser, const char *word) {
  TokenKind kind = peek(parser);
  return (kind == TOKEN_VARIABLE || kind == TOKEN_OPERATOR) && !parser->token.qualifier &&
         strcmp(parser->token.name, word) == 0;
}

bool accept_word(Parser *parser, const char *word) {
  return at_word(parser, word) && accept(parser, peek(parser));
}

Bookmark bookmark(const Parser *parser) {
  return (Bookmark){parser->lexer, parser->token, parser->next};
}

void return_to(Parser *parser, const Bookmark *place) {
  parser->lexer = place->lexer;
  parser->token = place->token;
  parser->next = place->next;
}

bool has_extension(const Parser *parser, Extension extension) {
  return parser->lexer.extensions & extension;
}

Span span_since(const Parser *parser, Span start) {
  return (Span){start.file, start.start, parser->previous_end};
}

void abandon(Parser *parser) {
  longjmp(parser->on_error, 1);
}

void fail_at(Parser *parser, Span span, const char *format, ...) {
  Text message = {.arena = parser->arena};
  TEXT_FORMAT_ARGUMENTS(&message, format);
  report_error(parser->diagnostics, span, "%s", text_string(&message));
  abandon(parser);
}

void refuse(Parser *parser, Span span, const char *features, const char *extension) {
  fail_at(parser, span, "%s are not supported (GHC's %s)\n" VIA_GHC_HINT, features, extension);
}

static const char *describe_token(Parser *parser) {
  Span span = parser->token.span;
  if (parser->token.kind == TOKEN_END)
    return "the end of the file";
  const char *text = span.file->text + span.start;
  int length = (int)(span.end - span.start);
  if (length > LONGEST_QUOTED_TOKEN || memchr(text, '\n', (size_t)length))
    return parser->token.kind == TOKEN_LITERAL ? "a literal" : "this";
  return arena_format(parser->arena, "'%.*s'", length, text);
}

static const char *hint_for_operator(Parser *parser) {
  const Token *token = &parser->token;
  const char *lookalike = describe_lookalike(character_at(token->name).code_point);
  if (lookalike)
    return arena_format(parser->arena, "\nthis character is %s", lookalike);
  if (*token->name != '#')
    return "";
  const char *at = token->span.file->text + token->span.start;
  bool in_tuple = token->span.start && (at[-1] == '(' || (at[-1] == ' ' && at[1] == ')'));
  if (parser->lexer.extensions & (in_tuple ? EXTENSION_UNBOXED_TUPLES : EXTENSION_MAGIC_HASH))
    return "";
  return arena_format(parser->arena, "\n%s", in_tuple ? NEEDS_UNBOXED_TUPLES : NEEDS_MAGIC_HASH);
}

// Without MagicHash, the end of `x#`, `1#` or `1.5##` is an operator that lacks its right operand.
static bool follows_stray_hash(const Parser *parser) {
  const char *text = parser->token.span.file->text;
  uint32_t start = parser->previous_end;
  while (start && text[start - 1] == '#')
    start--;
  if (!start || start == parser->previous_end || parser->lexer.extensions & EXTENSION_MAGIC_HASH)
    return false;
  return isalnum((unsigned char)text[start - 1]) || strchr("_'\"", text[start - 1]);
}

// Returns a line that says what the likely mistake is, or "".
static const char *hint_for_token(Parser *parser) {
  TokenKind kind = peek(parser);
  if (follows_stray_hash(parser))
    return arena_format(parser->arena, "\n%s", NEEDS_MAGIC_HASH);
  if (kind == TOKEN_LAYOUT_SEMICOLON)
    return "\nthis line starts in the block's first column, so it begins a new item; "
           "indent it further to continue the last";
  if (kind == TOKEN_LAYOUT_CLOSE)
    return "\nthis line is indented less than the block above it, so it ends that block";
  if (kind == TOKEN_OPERATOR)
    return hint_for_operator(parser);
  if (kind == TOKEN_EQUALS)
    return "\ndefinitions in one block must start in the same column, a definition in a 'do' block "
           "needs 'let', and a comparison is '=='";
  if (kind == TOKEN_LEFT_ARROW)
    return "\n'<-' needs a 'do' block, whose statements all start in the same column";
  if (kind == TOKEN_IMPORT)
    return "\nimports come before all other declarations";
  return "";
}

static void report_expected(Parser *parser, const char *expected) {
  const Token *token = &parser->token;
  if (token->kind == TOKEN_ERROR) {
    report_error(parser->diagnostics, token->span, "%s", token->message);
    return;
  }
  Span span = token->span;
  if (token->kind == TOKEN_END)
    span.start = span.end = parser->previous_end;
  report_error(parser->diagnostics, span, "expected %s, but found %s%s", expected,
               describe_token(parser), hint_for_token(parser));
}

void fail_expecting(Parser *parser, const char *expected) {
  report_expected(parser, expected);
  abandon(parser);
}

static const char *quoted_spelling(Parser *parser, TokenKind kind) {
  return arena_format(parser->arena, "'%s'", token_spelling(kind));
}

Span expect(Parser *parser, TokenKind kind) {
  if (peek(parser) != kind)
    fail_expecting(parser, quoted_spelling(parser, kind));
  return advance(parser);
}

Span expect_closing(Parser *parser, TokenKind kind, Span opening) {
  if (peek(parser) == kind)
    return span_join(opening, advance(parser));
  report_expected(parser, quoted_spelling(parser, kind));
  if (parser->token.kind != TOKEN_ERROR)
    report_note(parser->diagnostics, opening, "to match this");
  abandon(parser);
}

void enter_nesting(Parser *parser) {
  if (++parser->depth > MAX_NESTING)
    fail_at(parser, parser->token.span, "nesting is deeper than the limit of %d", MAX_NESTING);
}

void leave_nesting(Parser *parser) {
  parser->depth--;
}

LayoutBlock open_braces(Parser *parser) {
  LayoutBlock block = {.brace = advance(parser), .outer_indent = parser->indent};
  parser->indent = 0;
  return block;
}

void close_braces(Parser *parser, const LayoutBlock *block) {
  expect_closing(parser, TOKEN_RIGHT_BRACE, block->brace);
  parser->indent = block->outer_indent;
}

LayoutBlock open_block(Parser *parser, bool may_align) {
  Token *first = &parser->token;
  if (first->kind == TOKEN_LEFT_BRACE)
    return open_braces(parser);
  uint32_t column = first->line_indent ? first->line_indent : token_column(&parser->lexer, first);
  LayoutBlock block = {.outer_indent = parser->indent,
                       .is_empty = column + may_align <= parser->indent};
  if (!block.is_empty) {
    parser->indent = column;
    first->line_indent = 0;
  }
  return block;
}

static bool accept_semicolon(Parser *parser) {
  if (peek(parser) != TOKEN_LAYOUT_SEMICOLON)
    return accept(parser, TOKEN_SEMICOLON);
  parser->token.line_indent = 0;
  return true;
}

static bool at_item(const Parser *parser) {
  switch (peek(parser)) {
  case TOKEN_OPERATOR:
    return at_word(parser, "-") || at_word(parser, "!") || at_word(parser, "~");
  case TOKEN_END:
  case TOKEN_LAYOUT_CLOSE:
  case TOKEN_CONSTRUCTOR_OPERATOR:
  case TOKEN_BACKTICK:
  case TOKEN_RIGHT_PAREN:
  case TOKEN_RIGHT_BRACKET:
  case TOKEN_RIGHT_BRACE:
  case TOKEN_RIGHT_UNBOXED:
  case TOKEN_COMMA:
  case TOKEN_WHERE:
  case TOKEN_IN:
  case TOKEN_THEN:
  case TOKEN_ELSE:
  case TOKEN_OF:
  case TOKEN_BAR:
  case TOKEN_DOUBLE_COLON:
  case TOKEN_DOT_DOT:
  case TOKEN_PRAGMA_END:
    return false;
  default:
    return true;
  }
}

bool next_item(Parser *parser, LayoutBlock *block) {
  if (block->is_empty)
    return false;
  bool separated = !block->has_items;
  while (accept_semicolon(parser))
    separated = true;
  if (separated && at_item(parser))
    return block->has_items = true;
  if (block->brace.file)
    close_braces(parser, block);
  parser->indent = block->outer_indent;
  return false;
}

void skip_semicolon_before(Parser *parser, TokenKind kind) {
  const Token *after = peek(parser) == TOKEN_SEMICOLON ? &parser->next : &parser->token;
  if (after->kind == kind)
    accept_semicolon(parser);
}

Reference take_name(Parser *parser) {
  Reference name = {parser->token.qualifier, parser->token.name, parser->token.span, NULL};
  advance(parser);
  return name;
}

Reference parse_any_name(Parser *parser) {
  if (peek(parser) == TOKEN_VARIABLE || peek(parser) == TOKEN_CONSTRUCTOR)
    return take_name(parser);
  if (peek(parser) != TOKEN_LEFT_PAREN)
    fail_expecting(parser, "a name");
  Span opening = advance(parser);
  if (peek(parser) != TOKEN_OPERATOR && peek(parser) != TOKEN_CONSTRUCTOR_OPERATOR)
    fail_expecting(parser, "an operator");
  Reference name = take_name(parser);
  name.span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  return name;
}

Reference parse_variable(Parser *parser) {
  Reference name = parse_any_name(parser);
  if (name_is_constructor(name.name))
    fail_at(parser, name.span, "expected a variable, but '%s' is spelt like a constructor",
            name.name);
  return name;
}

bool at_operator(const Parser *parser) {
  TokenKind kind = peek(parser);
  return kind == TOKEN_OPERATOR || kind == TOKEN_CONSTRUCTOR_OPERATOR || kind == TOKEN_BACKTICK;
}

Reference parse_operator(Parser *parser) {
  if (!at_operator(parser))
    fail_expecting(parser, "an operator");
  if (peek(parser) != TOKEN_BACKTICK)
    return take_name(parser);
  Span opening = advance(parser);
  if (peek(parser) != TOKEN_VARIABLE && peek(parser) != TOKEN_CONSTRUCTOR)
    fail_expecting(parser, "a name between backticks");
  Reference name = take_name(parser);
  name.span = expect_closing(parser, TOKEN_BACKTICK, opening);
  return name;
}

Entity *declare_name(Parser *parser, EntityKind kind, Reference name) {
  if (name.qualifier)
    fail_at(parser, name.span, "a name that is being defined cannot be qualified");
  if (strchr("([", *name.name) || strcmp(name.name, ":") == 0 || strcmp(name.name, "->") == 0)
    fail_at(parser, name.span, "'%s' is built in, and cannot be defined", name.name);
  return entity_new(parser->arena, kind, name.name, name.span);
}

Reference tuple_reference(Parser *parser, Span span, size_t size) {
  if (size > MAX_TUPLE_SIZE)
    fail_at(parser, span, "a tuple has at most %d components, but this has %zu", MAX_TUPLE_SIZE,
            size);
  return (Reference){.name = tuple_name(size), .span = span};
}

Reference sum_reference(Parser *parser, Span span, size_t size, size_t index) {
  if (size > MAX_TUPLE_SIZE)
    fail_at(parser, span, "a sum has at most %d alternatives, but this has %zu", MAX_TUPLE_SIZE,
            size);
  return (Reference){.name = sum_name(size, index), .span = span};
}
