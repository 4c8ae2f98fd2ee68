// Reading and writing whole files.
#ifndef DRIVER_FILES_H
#define DRIVER_FILES_H

#include "passes/pass.h"
#include "support/diagnostics.h"
#include "support/text.h"

typedef enum { FILE_PLAIN, FILE_EXECUTABLE } FileKind;

// Returns what has been built in `text`.
Bytes text_bytes(const Text *text);

// Reads a file to its end. Returns false after reporting an error.
bool read_whole_file(Arena *arena, const char *path, Bytes *contents, Diagnostics *diagnostics);

// Tells whether a file can be read and starts with `prefix`.
bool file_starts_with(const char *path, const char *prefix);

// Writes all of `contents` to an open file. Returns false with errno set.
bool write_all(int file, Bytes contents);

// Makes a file appear whole or not at all. "-" is standard output; a link, a device and a name for
// an open file are written through. Returns false after reporting an error.
bool write_output(Arena *arena, const char *path, Bytes contents, FileKind kind,
                  Diagnostics *diagnostics);

// Writes a temporary copy of some text, with a line mark that gives it another name in messages.
bool write_marked_copy(Arena *arena, const char *path, const char *name, const char *contents,
                       Diagnostics *diagnostics);

// Tells whether output to this path makes an ordinary file, as opposed to feeding a device or pipe.
bool is_ordinary_output(Arena *arena, const char *path);

// Tells whether all that was printed has been written, and reports it if not.
bool finish_standard_streams(Diagnostics *diagnostics);

// Tells whether a file is a dump of GHC's, or a pipe, which cannot be looked into.
bool may_be_dump(const char *path);

// Appends, in order, the paths of the files with an extension in a folder and those below it.
void list_files(Arena *arena, const char *folder, const char *extension, StringVector *paths);

// Tells whether both paths exist and lead to one ordinary file.
bool is_same_file(const char *left, const char *right);

#endif
