// Moving over tokens, and reporting those that are out of place.
#include "frontend/explicit/syntax/parser.h"

#include "core/spelling.h"
#include "frontend/file.h"
#include "frontend/source/build.h"
#include "frontend/source/module_set.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

// Printed programs hold chains of `let` and `case` as long as a function, so only parentheses are
// held to MAX_NESTING. This keeps the rest within the compiler's stack.
enum { MAX_DEPTH = 2000000, MAX_QUOTED_BYTES = 40 };

void abandon_item(CoreParser *parser, Span span, const char *format, ...) {
  Text message = {.arena = parser->arena};
  TEXT_FORMAT_ARGUMENTS(&message, format);
  report_error(parser->diagnostics, span, "%s", text_string(&message));
  longjmp(parser->recover, 1);
}

void unexpected_lexeme(CoreParser *parser, const char *wanted) {
  unexpected_lexeme_with(parser, wanted, "");
}

void unexpected_lexeme_with(CoreParser *parser, const char *wanted, const char *advice) {
  Lexeme next = parser->cursor.next;
  Span last = parser->cursor.last;
  if (next.kind == LEXEME_ERROR)
    abandon_item(parser, next.span, "%s", next.text);
  if (next.kind == LEXEME_END && parser->file->banner.file)
    abandon_item(parser, (Span){next.span.file, last.end, last.end},
                 "the dump ends in the middle of a definition\n"
                 "if GHC panicked while printing it, add -dsuppress-coercions, or use --via-ghc");
  if (next.kind == LEXEME_END || (next.line_indent == 1 && parser->depth > 0))
    abandon_item(parser, (Span){next.span.file, last.end, last.end},
                 "expected %s before the end of the %s", wanted,
                 next.kind == LEXEME_END ? "file" : "definition");
  uint32_t length = next.span.end - next.span.start;
  if (length > MAX_QUOTED_BYTES)
    abandon_item(parser, next.span, "expected %s%s", wanted, advice);
  abandon_item(parser, next.span, "expected %s, but found '%.*s'%s", wanted, (int)length,
               next.span.file->text + next.span.start, advice);
}

Lexeme take_lexeme(CoreParser *parser) {
  Lexeme taken = parser->cursor.next;
  parser->cursor.last = taken.span;
  parser->cursor.next = scan_lexeme(&parser->cursor.lexer);
  return taken;
}

Lexeme peek_lexeme(const CoreParser *parser, size_t distance) {
  Lexer lexer = parser->cursor.lexer;
  Lexeme lexeme = parser->cursor.next;
  for (; distance > 0; distance--)
    lexeme = scan_lexeme(&lexer);
  return lexeme;
}

bool at_mark(const CoreParser *parser, const char *mark) {
  return is_mark(&parser->cursor.next, mark);
}

bool at_spelt(const CoreParser *parser, const char *word) {
  return parser->cursor.next.kind == LEXEME_NAME && strcmp(parser->cursor.next.text, word) == 0;
}

bool at_pragma(const CoreParser *parser, const char *word) {
  return parser->cursor.next.kind == LEXEME_PRAGMA && strcmp(parser->cursor.next.text, word) == 0;
}

bool accept_mark(CoreParser *parser, const char *mark) {
  bool found = at_mark(parser, mark);
  if (found)
    take_lexeme(parser);
  return found;
}

bool accept_spelt(CoreParser *parser, const char *word) {
  bool found = at_spelt(parser, word);
  if (found)
    take_lexeme(parser);
  return found;
}

void expect_mark(CoreParser *parser, const char *mark) {
  if (!accept_mark(parser, mark))
    unexpected_lexeme(parser, arena_format(parser->arena, "'%s'", mark));
}

bool continues(const CoreParser *parser) {
  uint32_t indent = parser->cursor.next.line_indent;
  return parser->cursor.next.kind != LEXEME_END && (indent == 0 || indent > parser->margin);
}

Span span_up_to_here(const CoreParser *parser, Span start) {
  return span_join(start, parser->cursor.last);
}

static int bracket_change(const Lexeme *lexeme) {
  if (lexeme->kind != LEXEME_MARK)
    return 0;
  if (strchr("([{", lexeme->text[0]))
    return 1;
  return strchr(")]}", lexeme->text[0]) || is_mark(lexeme, "#)") ? -1 : 0;
}

void skip_balanced(CoreParser *parser) {
  Lexeme first = take_lexeme(parser);
  for (long depth = bracket_change(&first); depth > 0;) {
    if (parser->cursor.next.kind == LEXEME_END || parser->cursor.next.line_indent == 1)
      abandon_item(parser, first.span, "this '%s' is never closed", first.text);
    Lexeme lexeme = take_lexeme(parser);
    depth += bracket_change(&lexeme);
  }
}

static const char *next_text(const CoreParser *parser) {
  return parser->file->source->text + parser->cursor.next.span.start;
}

bool at_text(const CoreParser *parser, const char *prefix) {
  return strncmp(next_text(parser), prefix, strlen(prefix)) == 0;
}

void resume_at(CoreParser *parser, const char *place) {
  parser->cursor.lexer.at = place;
  parser->cursor.lexer.on_new_line = true;
  take_lexeme(parser);
}

void skip_lines(CoreParser *parser) {
  const char *at = next_text(parser);
  do
    at += strcspn(at, "\n");
  while (*at && isspace((unsigned char)*++at));
  resume_at(parser, at);
}

void enter_nested(CoreParser *parser, bool in_parentheses) {
  parser->parentheses += in_parentheses;
  if (parser->parentheses > MAX_NESTING)
    abandon_item(parser, parser->cursor.next.span,
                 "brackets are nested more than %d deep, which is corec's limit", MAX_NESTING);
  if (++parser->depth > MAX_DEPTH)
    abandon_item(parser, parser->cursor.next.span,
                 "this definition is nested more than %d steps deep, which is corec's limit",
                 MAX_DEPTH);
}

void leave_nested(CoreParser *parser, bool in_parentheses) {
  parser->parentheses -= in_parentheses;
  parser->depth--;
}

static bool at_enclosed_operator(const CoreParser *parser) {
  if (!at_mark(parser, "("))
    return false;
  Lexeme inside = peek_lexeme(parser, 1);
  if (inside.kind != LEXEME_NAME || !is_operator_name(inside.text + qualifier_length(inside.text)))
    return false;
  Lexeme after = peek_lexeme(parser, 2);
  return is_mark(&after, ")");
}

bool at_name(const CoreParser *parser) {
  return parser->cursor.next.kind == LEXEME_NAME || at_enclosed_operator(parser);
}

Spelling parse_spelling(CoreParser *parser, const char *wanted) {
  if (!at_name(parser))
    unexpected_lexeme(parser, wanted);
  bool enclosed = accept_mark(parser, "(");
  Lexeme name = take_lexeme(parser);
  if (enclosed)
    take_lexeme(parser);
  parser->file->has_qualified_names |= qualifier_length(name.text) > 0;
  return (Spelling){name.text, name.span};
}

Spelling tuple_spelling(CoreParser *parser, size_t size, Span start) {
  if (size > MAX_TUPLE_SIZE)
    abandon_item(parser, start, "a tuple has at most %d components", MAX_TUPLE_SIZE);
  return (Spelling){tuple_name(size), start};
}
