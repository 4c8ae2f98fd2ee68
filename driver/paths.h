// File names, and the places of corec's own files.
#ifndef DRIVER_PATHS_H
#define DRIVER_PATHS_H

#include "support/diagnostics.h"

// Returns what follows the last slash.
const char *path_last_part(const char *path);

// Returns the extension with its dot, or the empty string at the path's end.
const char *path_extension(const char *path);

// Returns the last part without its extension.
const char *path_stem(Arena *arena, const char *path);

// Returns the path with another extension, which is given with its dot.
const char *path_with_extension(Arena *arena, const char *path, const char *extension);

// Returns all before the last part, with its slash; "./" if there is nothing.
const char *path_folder(Arena *arena, const char *path);

// Returns the path in a form that no program takes for an option or a file of options.
const char *path_as_operand(Arena *arena, const char *path);

// Tells by its extension whether a file holds a program for corec to read.
bool is_program_path(const char *path);

// Tells by its extension whether a file is for the C compiler or the linker.
bool is_link_path(const char *path);

// Returns the path of the running corec, with symbolic links resolved, or null.
const char *own_executable(Arena *arena);

// Returns the path of something that is installed with corec, or null after reporting its absence.
const char *installed_path(Arena *arena, const char *name, Diagnostics *diagnostics);

#endif
