#include "frontend/source/syntax/literate.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>
#include <strings.h>

typedef enum { LINE_BLANK, LINE_PROSE, LINE_BIRD, LINE_BEGIN, LINE_CODE, LINE_END } LineKind;

static bool is_literate(const SourceFile *file) {
  const char *dot = strrchr(file->path, '.');
  return !file->preprocessed && dot && strcasecmp(dot, ".lhs") == 0;
}

// Tells whether a line outside the code is for the C preprocessor, and not a heading of the prose.
// If that will not run, only the plainest are kept, for the lexer to point out.
static bool is_directive(const char *line, bool for_preprocessor) {
  static const char *const WORDS[] = {"if",    "ifdef",   "ifndef", "elif",  "else",    "endif",
                                      "undef", "include", "define", "error", "warning", "line"};
  if (*line != '#' || !for_preprocessor)
    return has_prefix(line, "#if") || has_prefix(line, "#include") || has_prefix(line, "#define");
  const char *word = line + 1 + strspn(line + 1, " \t");
  size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");
  for (size_t i = 0; i < LENGTH(WORDS); i++)
    if (strlen(WORDS[i]) == length && has_prefix(word, WORDS[i]))
      return true;
  return false;
}

static LineKind classify_line(const char *line, bool in_block) {
  const char *text = line + strspn(line, " \t\r\f\v");
  if (has_prefix(text, "\\end{code}"))
    return LINE_END;
  if (in_block)
    return LINE_CODE;
  if (*line == '>')
    return LINE_BIRD;
  if (has_prefix(text, "\\begin{code}"))
    return LINE_BEGIN;
  return *text == '\n' || !*text || *line == '#' ? LINE_BLANK : LINE_PROSE;
}

static Span line_span(const SourceFile *file, uint32_t index) {
  uint32_t start = file->line_starts[index];
  return (Span){file, start, start + (uint32_t)strcspn(file->text + start, "\n")};
}

static void report_adjacent(Span prose, Diagnostics *diagnostics) {
  report_error(diagnostics, prose,
               "in literate source, a comment line may not touch a program line\n"
               "start it with '>' if it is code, or put a blank line between them");
}

static const char *extract_code(Arena *arena, const SourceFile *file, bool for_preprocessor,
                                Diagnostics *diagnostics) {
  if (!is_literate(file))
    return file->text;
  unsigned errors_before = diagnostics->error_count;
  char *code = arena_copy(arena, file->text, file->length + 1);
  LineKind previous = LINE_BLANK;
  Span open_block = {0};
  bool has_code = false;
  for (uint32_t i = 0; i < file->line_count; i++) {
    Span line = line_span(file, i);
    LineKind kind = classify_line(code + line.start, open_block.file);
    if (kind == LINE_BIRD && previous == LINE_PROSE)
      report_adjacent(line_span(file, i - 1), diagnostics);
    else if (kind == LINE_PROSE && previous == LINE_BIRD)
      report_adjacent(line, diagnostics);
    if (kind == LINE_BEGIN || kind == LINE_END)
      open_block = kind == LINE_BEGIN ? line : (Span){0};
    if (kind == LINE_BIRD)
      code[line.start] = ' ';
    else if (kind != LINE_CODE && !is_directive(code + line.start, for_preprocessor))
      memset(code + line.start, ' ', line.end - line.start);
    has_code |= kind == LINE_BIRD || kind == LINE_CODE;
    previous = kind;
  }
  if (open_block.file)
    report_error(diagnostics, open_block, "this \\begin{code} has no \\end{code}");
  else if (!has_code)
    report_error(
        diagnostics, (Span){file, 0, 0},
        "this literate file has no code\n"
        "start each program line with '>', or put it between \\begin{code} and \\end{code}");
  return diagnostics->error_count == errors_before ? code : NULL;
}

const char *code_of_file(Arena *arena, const SourceFile *file, Diagnostics *diagnostics) {
  return extract_code(arena, file, false, diagnostics);
}

const char *code_and_directives(Arena *arena, const SourceFile *file, Diagnostics *diagnostics) {
  return extract_code(arena, file, true, diagnostics);
}
