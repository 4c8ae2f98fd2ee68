#include "support/source.h"

#include "support/vector.h"
#include <string.h>

enum { TAB_STOP = 8 };

SourceFile *source_from_text(Arena *arena, const char *path, const char *text, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  if (length)
    memcpy(copy, text, length);
  VECTOR(uint32_t) starts = {0};
  VECTOR_PUSH(arena, &starts, 0);
  for (const char *at = copy; (at = memchr(at, '\n', length - (size_t)(at - copy))); at++)
    VECTOR_PUSH(arena, &starts, (uint32_t)(at - copy) + 1);

  SourceFile *file = NEW(arena, SourceFile);
  *file = (SourceFile){path, copy, (uint32_t)length, starts.items, (uint32_t)starts.count, false};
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

Position span_position(Span span) {
  const SourceFile *file = span.file;
  uint32_t line = 0;
  for (uint32_t after = file->line_count; after - line > 1;) {
    uint32_t middle = line + (after - line) / 2;
    if (file->line_starts[middle] <= span.start)
      line = middle;
    else
      after = middle;
  }
  uint32_t column = 1;
  for (uint32_t at = file->line_starts[line]; at < span.start && at < file->length; at++)
    column = column_after(column, file->text[at]);
  return (Position){line + 1, column};
}

const char *span_describe(Arena *arena, Span span) {
  if (!span.file)
    return "<generated>";
  Position position = span_position(span);
  return arena_format(arena, "%s:%u:%u", span.file->path, position.line, position.column);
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
