#include "frontend/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = MAX_FILE_MEGABYTES << 20, FIRST_READ_BYTES = 1 << 16 };

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
  return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

// Names the encoding of text in which ASCII characters take several bytes, or returns null.
static const char *wide_encoding(const char *bytes, size_t length) {
  if (length >= 4 && (!memcmp(bytes, "\xFF\xFE\0\0", 4) || !memcmp(bytes, "\0\0\xFE\xFF", 4)))
    return "UTF-32";
  if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF"))
    return "UTF-16";
  if (length >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])
    return "UTF-16";
  return NULL;
}

// Rewrites CRLF as LF, and CR as LF in a file that has no other line ends. Returns the new length.
static size_t normalise_line_ends(char *text, size_t length) {
  bool only_returns = !memchr(text, '\n', length);
  size_t kept = 0;
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\r' && only_returns)
      text[kept++] = '\n';
    else if (text[i] != '\r' || i + 1 == length || text[i + 1] != '\n')
      text[kept++] = text[i];
  }
  return kept;
}

static SourceFile *clean_source(Arena *arena, const char *path, const char *bytes, size_t length) {
  Arena scratch = {0};
  while (starts_with(bytes, length, "\xEF\xBB\xBF")) {
    bytes += 3;
    length -= 3;
  }
  if (length && memchr(bytes, '\r', length)) {
    char *copy = arena_copy(&scratch, bytes, length);
    length = normalise_line_ends(copy, length);
    bytes = copy;
  }
  if (starts_with(bytes, length, "#!"))
    for (; length && *bytes != '\n'; length--)
      bytes++;
  SourceFile *file = source_from_text(arena, path, bytes, length);
  arena_release(&scratch);
  return file;
}

SourceFile *decode_source_file(Arena *arena, const char *path, const char *bytes, size_t length,
                               Diagnostics *diagnostics) {
  const char *encoding = wide_encoding(bytes, length);
  if (encoding || length > MAX_FILE_BYTES) {
    Span start = {source_from_text(arena, path, "", 0), 0, 0};
    if (encoding)
      report_error(diagnostics, start, "the file is encoded as %s; save it as UTF-8", encoding);
    else
      report_error(diagnostics, start, "the file is larger than the limit of %d MB",
                   MAX_FILE_MEGABYTES);
    return NULL;
  }
  SourceFile *file = clean_source(arena, path, bytes, length);
  uint32_t text_length = (uint32_t)strlen(file->text);
  if (text_length == file->length)
    return file;
  report_error(diagnostics, (Span){file, text_length, text_length + 1},
               "the file contains a NUL byte, so it is not source text");
  return NULL;
}

// Reads until the end, or until the limit is passed; a pipe cannot tell its size beforehand.
// Returns memory to be freed, or null with errno set.
static char *read_stream(FILE *stream, size_t *length) {
  char *bytes = NULL;
  *length = 0;
  for (size_t capacity = FIRST_READ_BYTES;; capacity *= 2) {
    if (capacity > MAX_FILE_BYTES)
      capacity = MAX_FILE_BYTES + 1;
    char *larger = realloc(bytes, capacity);
    if (larger) {
      bytes = larger;
      *length += fread(bytes + *length, 1, capacity - *length, stream);
    }
    if (!larger || ferror(stream)) {
      free(bytes);
      return NULL;
    }
    if (*length < capacity || *length > MAX_FILE_BYTES)
      return bytes;
  }
}

SourceFile *read_source_file(Arena *arena, const char *path, Span wanted_at,
                             Diagnostics *diagnostics) {
  size_t length = 0;
  bool is_standard_input = strcmp(path, "-") == 0;
  FILE *stream = is_standard_input ? stdin : fopen(path, "rb");
  path = is_standard_input ? STANDARD_INPUT_NAME : path;
  char *bytes = stream ? read_stream(stream, &length) : NULL;
  SourceFile *file = NULL;
  if (bytes)
    file = decode_source_file(arena, path, bytes, length, diagnostics);
  else
    report_error(diagnostics, wanted_at, "cannot read '%s': %s", path, strerror(errno));
  free(bytes);
  if (stream && !is_standard_input)
    fclose(stream);
  return file;
}

const char *end_of_block_comment(const char *at) {
  for (size_t depth = 0; *at;) {
    if (at[0] == '{' && at[1] == '-') {
      depth++;
      at += 2;
    } else if (at[0] == '-' && at[1] == '}') {
      at += 2;
      if (--depth == 0)
        return at;
    } else {
      at++;
    }
  }
  return NULL;
}
