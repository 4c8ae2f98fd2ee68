#include "driver/ghc.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <stdlib.h>
#include <string.h>

void add_ghc_program(Process *ghc) {
  const char *chosen = getenv("COREC_GHC");
  process_add_words(ghc, chosen ? chosen : "");
  if (!ghc->arguments.count)
    process_add(ghc, "ghc");
}

static void add_each(Process *ghc, const char *prefix, StringVector values) {
  for (size_t i = 0; i < values.count; i++)
    process_add(ghc, arena_format(ghc->arena, "%s%s", prefix, values.items[i]));
}

void add_ghc_options(Process *ghc, const Options *options, const char *folder) {
  process_add(ghc, "-outputdir");
  process_add(ghc, folder);
  process_add(ghc, "-tmpdir");
  process_add(ghc, path_folder(ghc->arena, folder));
  process_add(ghc,
              arena_format(ghc->arena, "-i%s", path_folder(ghc->arena, options->frontend.path)));
  add_each(ghc, "-i", options->import_folders);
  add_each(ghc, "-I", options->import_folders);
  add_each(ghc, "-X", options->extensions);
  process_add_all(ghc, options->macro_flags);
  if (options->frontend.cpp)
    process_add(ghc, "-cpp");
}

void add_ghc_source(Process *ghc, const char *path) {
  process_add_words(ghc, strcmp(path_extension(path), ".lhs") == 0 ? "-x lhs" : "-x hs");
  process_add(ghc, path_as_operand(ghc->arena, path));
}

// Standard output gets the dumps, each module's after a line that names its source. -O0 keeps GHC
// from inlining the insides of its own libraries.
static Process dumping_command(Arena *arena, const Options *options, const char *folder) {
  Process ghc = {.arena = arena,
                 .input = "/dev/null",
                 .output = arena_format(arena, "%s.out", folder),
                 .errors = arena_format(arena, "%s.errors", folder),
                 .setting = "LC_ALL=C.UTF-8",
                 .advice = "install GHC, or leave out --via-ghc",
                 .verbose = options->verbose};
  add_ghc_program(&ghc);
  process_add_words(&ghc, "--make -no-link -fforce-recomp -O0 -ddump-prep");
  if (options->no_warnings || options->frontend.warnings == WARNINGS_ALL)
    process_add(&ghc, options->no_warnings ? "-w" : "-Wall");
  if (options->warnings_are_errors)
    process_add(&ghc, "-Werror");
  add_ghc_options(&ghc, options, folder);
  add_ghc_source(&ghc, options->frontend.path);
  return ghc;
}

// What GHC may fail with though the program is right, and the flags that it is then run again with.
static const struct {
  const char *complaint, *flags;
} REMEDIES[] = {
    {"is not defined in module", "-main-is Absent"}, // A file may have an entry in place of `main`.
    {"toIfaceCoercionX", "-dsuppress-coercions"},    // GHC 9.0 panics on printing some coercions.
};

static bool run_for_errors(Process *ghc, int *status, Bytes *errors, Diagnostics *diagnostics) {
  return process_run(ghc, status, diagnostics) &&
         read_whole_file(ghc->arena, ghc->errors, errors, diagnostics);
}

static bool run_dumping(Process *ghc, Diagnostics *diagnostics) {
  int status;
  Bytes errors;
  if (!run_for_errors(ghc, &status, &errors, diagnostics))
    return false;
  for (size_t i = 0; status != 0 && i < LENGTH(REMEDIES); i++) {
    if (!strstr(errors.bytes, REMEDIES[i].complaint))
      continue;
    process_add_words(ghc, REMEDIES[i].flags);
    if (!run_for_errors(ghc, &status, &errors, diagnostics))
      return false;
  }
  fputs(errors.bytes, stderr);
  if (status != 0)
    report_error(diagnostics, (Span){0}, "GHC did not accept the program: '%s' %s",
                 ghc->arguments.items[0], describe_status(ghc->arena, status));
  return status == 0;
}

// "[1 of 2] Compiling Lib     ( src/Lib.hs, out/Lib.o )". Returns the start of the next such line.
static char *next_module(char *text) {
  for (char *at = text; (at = strstr(at, "] Compiling ")); at++) {
    char *line = memrchr(text, '\n', (size_t)(at - text));
    line = line ? line + 1 : text;
    if (*line == '[' && strspn(line, "[0123456789 of") == (size_t)(at - line))
      return line;
  }
  return NULL;
}

// With Template Haskell, GHC prints each splice that it runs, and then the module twice.
static const char *last_section(const char *text) {
  for (const char *later; *text && (later = strstr(text + 1, "\n==================== CorePrep"));)
    text = later;
  return text;
}

bool dump_with_ghc(Arena *arena, const Options *options, StringVector *dumps, StringVector *sources,
                   Diagnostics *diagnostics) {
  const char *folder = scratch_path(arena, "dumps", diagnostics);
  if (!folder)
    return false;
  Process ghc = dumping_command(arena, options, folder);
  Bytes output;
  if (!run_dumping(&ghc, diagnostics) || !read_whole_file(arena, ghc.output, &output, diagnostics))
    return false;
  for (char *line = next_module((char *)output.bytes), *next; line; line = next) {
    char *body = line + strcspn(line, "\n"), *source = strstr(line, " ( ");
    char *end = source ? strstr(source, arena_format(arena, ", %s", folder)) : NULL;
    next = next_module(body);
    if (!end || end > body)
      continue;
    source = arena_format(arena, "%.*s", (int)(end - source) - 3, source + 3);
    const char *dump = arena_format(arena, "%s%s.%zu", path_folder(arena, folder),
                                    path_stem(arena, source), dumps->count);
    const char *text = next ? arena_format(arena, "%.*s", (int)(next - body), body) : body;
    if (!write_marked_copy(arena, dump, path_with_extension(arena, source, ".dump-prep"),
                           last_section(text), diagnostics))
      return false;
    VECTOR_PUSH(arena, sources, source);
    VECTOR_PUSH(arena, dumps, dump);
  }
  if (!dumps->count)
    report_error(diagnostics, (Span){0}, "GHC printed no Core for '%s'", options->frontend.path);
  return dumps->count > 0;
}
