// Text to Core, in either notation.
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "core/program.h"
#include "support/diagnostics.h"

typedef enum { NOTATION_DETECT, NOTATION_SOURCE, NOTATION_CORE } Notation;

typedef enum { WARNINGS_DEFAULT, WARNINGS_ALL } Warnings;

// What reading needs of its surroundings. Either function may be null.
typedef struct {
  void *state;

  // Runs the C preprocessor on the code of the file at `path`. `flags` come from the file's
  // pragmas, and end with a null. Returns false after reporting an error.
  bool (*preprocess)(void *state, const char *path, const char *code, const char *const *flags,
                     Bytes *output);

  // Is told of each file that the program is made from, perhaps more than once.
  void (*note_input)(void *state, const char *path, bool in_library);
} FrontendHost;

typedef struct {
  const char *path;
  const char *const *more_dumps; // If the file is one of GHC's dumps, those of its other modules.
  size_t more_dump_count;
  Notation notation;
  const char *library_folder;
  const char *const *import_folders;
  size_t import_folder_count;
  const char *const *extensions; // From -X; they apply to the user's modules.
  size_t extension_count;
  bool cpp; // All of the user's files go through the C preprocessor.
  Warnings warnings;
  FrontendHost host;
  const char *entry;   // The function to run instead of main, or null.
  bool entry_optional; // No executable is wanted, so a file with nothing to run is not an error.
  bool check_library;  // Check and keep all of each module that is loaded, reached or not.
} FrontendOptions;

// Reads a program and all that it imports. Returns null after reporting errors.
Program *read_program(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics);

#endif
