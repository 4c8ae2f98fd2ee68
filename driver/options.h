// The command line, parsed and checked.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "codegen/codegen.h"
#include "frontend/frontend.h"
#include "passes/pass.h"

// corec's exit statuses, beside internal_error's.
typedef enum { STATUS_SUCCESS, STATUS_FAULTY_INPUT, STATUS_FAULTY_COMMAND } Status;

typedef enum {
  COMMAND_COMPILE,
  COMMAND_RUN,
  COMMAND_BENCH,
  COMMAND_CHECK_RULES,
  COMMAND_HELP,
  COMMAND_VERSION,
  COMMAND_LIST_PASSES,
  COMMAND_LIST_RULES,
  COMMAND_PRINT_RUNTIME,
} Command;

typedef enum { EMIT_EXECUTABLE, EMIT_CORE, EMIT_LLVM, EMIT_ASSEMBLY, EMIT_OBJECT, EMIT_HTML } Emit;

typedef struct {
  StringVector after; // Pass names, or "all".
  bool diff, times;
  StringVector only;
} DumpOptions;

typedef struct {
  bool ghc, json;
  StringVector variants;
  unsigned runs;
} BenchOptions;

typedef struct {
  bool wanted, with_library, phony_targets; // -MMD or -MD, -MD alone, and -MP.
  const char *path, *target;                // -MF and -MT, or null.
} DependencyOptions;

typedef struct {
  Command command;
  Emit emit;
  const char *output; // "-" is standard output.
  FrontendOptions frontend;
  PassOptions passes;
  CodegenOptions codegen;
  DumpOptions dumps;
  BenchOptions bench;
  DependencyOptions dependencies;

  StringVector more_dumps; // GHC's dumps of other modules, if the program is one.
  StringVector import_folders, extensions;
  StringVector macro_flags; // -D and -U.
  StringVector c_flags;     // -fPIC and its kin, for C files; corec's own code always is so.
  StringVector link_files;  // C sources, objects and archives.
  StringVector link_flags;  // -l, -L and -Wl.
  bool shared, link_statically, debug_runtime;
  bool emit_llvm, via_ghc;
  bool verbose, no_warnings, warnings_are_errors;
  StringVector unknown_warnings;

  StringVector build_flags;       // The options that say how to build, for `bench` to hand on.
  StringVector program_arguments; // For `run` and `bench`.
} Options;

// Fills in `options`. Returns false after reporting what is wrong with the command line.
bool parse_options(Arena *arena, int argc, char **argv, Options *options, Diagnostics *diagnostics);

#endif
