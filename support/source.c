#include "support/source.h"

#include "support/text.h"
#include "support/vector.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TAB_STOP = 8 };

static const char *after_blanks(const char *at) {
  return at + strspn(at, " \t");
}

// Returns what follows a word and the blanks after it, or null if something else is there.
static const char *after_word(const char *at, const char *word) {
  return at && strncasecmp(at, word, strlen(word)) == 0 ? after_blanks(at + strlen(word)) : NULL;
}

// Reads `40 "prog.scm"` or `40` into the mark. Returns what follows, or null if it is neither.
static const char *read_place(Arena *arena, const char *at, LineMark *mark) {
  if (!at || !isdigit((unsigned char)*at))
    return NULL;
  char *end;
  unsigned long line = strtoul(at, &end, 10);
  if (line > INT32_MAX)
    return NULL;
  mark->line = (uint32_t)line;
  at = after_blanks(end);
  if (*at != '"')
    return at;
  Text path = {.arena = arena};
  for (at++; *at && *at != '"' && *at != '\n'; at++) {
    at += at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
    text_append_bytes(&path, at, 1);
  }
  mark->path = text_string(&path);
  return *at == '"' ? after_blanks(at + 1) : NULL;
}

static bool read_line_mark(Arena *arena, const char *line, LineMark *mark) {
  if (*line != '#') {
    const char *place = after_word(after_word(after_blanks(line), "{-#"), "LINE");
    return after_word(read_place(arena, place, mark), "#-}");
  }
  const char *place = after_blanks(line + 1), *long_form = after_word(place, "line");
  const char *flags = read_place(arena, long_form ? long_form : place, mark);
  return flags && strchr("\n", flags[strspn(flags, "1234 ")]) &&
         (long_form || memchr(line, '"', (size_t)(flags - line)));
}

static void find_line_marks(Arena *arena, SourceFile *file) {
  VECTOR(LineMark) marks = {0};
  const char *path = file->path;
  for (uint32_t i = 0; i < file->line_count; i++) {
    LineMark mark = {.first = i + 1, .path = path};
    if (!read_line_mark(arena, file->text + file->line_starts[i], &mark))
      continue;
    path = mark.path;
    VECTOR_PUSH(arena, &marks, mark);
  }
  file->marks = marks.items;
  file->mark_count = marks.count;
}

SourceFile *source_from_text(Arena *arena, const char *path, const char *text, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  if (length)
    memcpy(copy, text, length);
  VECTOR(uint32_t) starts = {0};
  VECTOR_PUSH(arena, &starts, 0);
  for (const char *at = copy; (at = memchr(at, '\n', length - (size_t)(at - copy))); at++)
    VECTOR_PUSH(arena, &starts, (uint32_t)(at - copy) + 1);

  SourceFile *file = NEW(arena, SourceFile);
  *file = (SourceFile){.path = path,
                       .text = copy,
                       .length = (uint32_t)length,
                       .line_starts = starts.items,
                       .line_count = (uint32_t)starts.count,
                       .shown_path = path};
  find_line_marks(arena, file);
  return file;
}

uint32_t column_after(uint32_t column, char byte) {
  if (byte == '\t')
    return (column + TAB_STOP - 1) / TAB_STOP * TAB_STOP + 1;
  return is_utf8_continuation(byte) ? column : column + 1;
}

bool is_utf8_continuation(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80;
}

uint32_t span_line_index(Span span) {
  const SourceFile *file = span.file;
  uint32_t line = 0;
  for (uint32_t after = file->line_count; after - line > 1;) {
    uint32_t middle = line + (after - line) / 2;
    if (file->line_starts[middle] <= span.start)
      line = middle;
    else
      after = middle;
  }
  return line;
}

static LineMark mark_in_force(const SourceFile *file, uint32_t line) {
  size_t passed = 0;
  for (size_t limit = file->mark_count; passed < limit;) {
    size_t middle = passed + (limit - passed) / 2;
    if (file->marks[middle].first <= line)
      passed = middle + 1;
    else
      limit = middle;
  }
  return passed ? file->marks[passed - 1] : (LineMark){0, 1, file->shown_path};
}

Position span_position(Span span) {
  const SourceFile *file = span.file;
  uint32_t line = span_line_index(span), column = 1;
  for (uint32_t at = file->line_starts[line]; at < span.start && at < file->length; at++)
    column = column_after(column, file->text[at]);
  LineMark mark = mark_in_force(file, line);
  return (Position){mark.line + (line - mark.first), column, mark.path};
}

const char *span_describe(Arena *arena, Span span) {
  if (!span.file)
    return "<generated>";
  Position position = span_position(span);
  return arena_format(arena, "%s:%u:%u", position.path, position.line, position.column);
}

Span span_join(Span first, Span last) {
  if (!first.file)
    return last;
  if (first.file == last.file && last.end > first.end)
    first.end = last.end;
  return first;
}

bool span_is_users(Span span) {
  return span.file && !span.file->in_library;
}

int span_compare(Span left, Span right) {
  int by_file = strcmp(left.file->path, right.file->path);
  return by_file ? by_file : (left.start > right.start) - (left.start < right.start);
}
