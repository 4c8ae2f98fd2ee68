// Reading a file of either notation, as people save them.
#ifndef FRONTEND_FILE_H
#define FRONTEND_FILE_H

#include "support/diagnostics.h"

enum {
  MAX_FILE_MEGABYTES = 64,
  MAX_NESTING = 10000, // How deep brackets and blocks may go, in either notation.
};

// What the file "-" is called once it has been read.
#define STANDARD_INPUT_NAME "<stdin>"

// Returns the file's text without a byte-order mark, with "\n" ending each line, with no NUL, and
// with a first line of "#!..." left empty. Returns null after reporting at `wanted_at`, which may
// be empty, why the file cannot be read, is too large, or is not text that corec reads.
SourceFile *read_source_file(Arena *arena, const char *path, Span wanted_at,
                             Diagnostics *diagnostics);

// Does the same for bytes that are already in memory.
SourceFile *decode_source_file(Arena *arena, const char *path, const char *bytes, size_t length,
                               Diagnostics *diagnostics);

// Returns the end of the comment that opens with "{-" at `at`, or null if it has none.
const char *end_of_block_comment(const char *at);

#endif
