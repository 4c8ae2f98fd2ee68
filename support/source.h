// Source files, and places in them.
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/arena.h"
#include <stdbool.h>
#include <stdint.h>

// From the line at index `first` on, the text claims to come from `path`, starting at `line`.
typedef struct {
  uint32_t first, line;
  const char *path;
} LineMark;

typedef struct {
  const char *path; // As the user would write it.
  const char *text; // With a NUL after the last byte.
  uint32_t length;
  uint32_t *line_starts;
  uint32_t line_count;
  const LineMark *marks; // In order.
  size_t mark_count;
  const char *shown_path; // What positions name until the first mark.
  bool in_library;        // Part of corec's own library, not of the user's program.
  bool preprocessed;      // The text is what the C preprocessor made of the file.
} SourceFile;

// The bytes from `start` up to `end`. A zeroed Span is no place at all.
typedef struct {
  const SourceFile *file;
  uint32_t start, end;
} Span;

// A place as people are told of it. Columns count characters, and tabs stop every 8.
typedef struct {
  uint32_t line, column; // Both count from 1.
  const char *path;
} Position;

// Makes a source file of text that is already in memory; the text is copied.
//
// A generator or a preprocessor says where the next line came from with any of these lines:
//
//   {-# LINE 40 "prog.scm" #-}        # 40 "prog.scm"        #line 40 "prog.scm"
SourceFile *source_from_text(Arena *arena, const char *path, const char *text, size_t length);

// Returns the column that follows a byte of text in `column`.
uint32_t column_after(uint32_t column, char byte);

// Tells whether a byte is the second or a later one of its character.
bool is_utf8_continuation(char byte);

// Returns the index in `line_starts` of the line where a span starts; it must have a file.
uint32_t span_line_index(Span span);

// Returns where a span starts, going by the file's line marks; it must have a file.
Position span_position(Span span);

// Returns "FILE:LINE:COLUMN", or "<generated>" for a span with no file.
const char *span_describe(Arena *arena, Span span);

// Returns the span from the start of `first` to the end of `last`.
Span span_join(Span first, Span last);

// Tells whether the user wrote this place, as opposed to the library or the compiler.
bool span_is_users(Span span);

// Orders spans that have files by path, and then by start, with a result like that of `strcmp`.
int span_compare(Span left, Span right);

#endif
