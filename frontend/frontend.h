// Text to Core, in either notation.
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "core/program.h"
#include "support/diagnostics.h"

typedef enum { NOTATION_DETECT, NOTATION_SOURCE, NOTATION_CORE } Notation;

typedef struct {
  const char *path;
  Notation notation;
  const char *library_folder;
  const char *const *import_folders;
  size_t import_folder_count;
  const char *entry;   // The function to run instead of main, or null.
  bool entry_optional; // No executable is wanted, so a file with nothing to run is not an error.
  bool check_library;  // Check and keep all of each module that is loaded, reached or not.
} FrontendOptions;

// Reads a program and all that it imports. Returns null after reporting errors.
Program *read_program(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics);

#endif
