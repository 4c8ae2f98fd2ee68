#include "driver/load.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <string.h>

typedef struct {
  Arena *arena;
  const Options *options;
  const char *library_folder;
  Inputs *inputs;
  Diagnostics *diagnostics;
} Loading;

static void note_input(void *state, const char *path, bool in_library) {
  const Loading *loading = state;
  in_library |= strncmp(path, loading->library_folder, strlen(loading->library_folder)) == 0;
  if (loading->inputs)
    map_put(loading->arena, loading->inputs, intern(path), in_library ? NULL : path);
}

// The preprocessor reads a copy, which says whose copy it is.
static Bytes with_line_mark(Arena *arena, const char *path, const char *code) {
  Text text = {.arena = arena};
  text_append(&text, "#line 1 \"");
  for (const char *at = path; *at; at++)
    text_format(&text, "%s%c", strchr("\\\"", *at) ? "\\" : "", *at == '\n' ? ' ' : *at);
  text_format(&text, "\"\n%s\n", code);
  return text_bytes(&text);
}

// The flags are GHC's: traditional mode keeps white space and does not mind a lone quote, as in x'.
static Process preprocessor(const Loading *loading, const char *path, const char *const *flags) {
  Arena *arena = loading->arena;
  Process cpp = c_compiler(arena, loading->options);
  process_add_words(&cpp, "-E -undef -traditional -Wno-trigraphs -x assembler-with-cpp -iquote");
  process_add(&cpp, path_folder(arena, path));
  if (loading->diagnostics->no_warnings)
    process_add(&cpp, "-w");
  process_add(&cpp, "-include");
  process_add(&cpp, arena_format(arena, "%s/include/predefined.h", loading->library_folder));
  const char *architecture = target_architecture(arena, loading->options);
  process_add(&cpp, arena_format(arena, "-D%s_HOST_ARCH", architecture));
  process_add(&cpp, arena_format(arena, "-D%s_BUILD_ARCH", architecture));
  add_preprocessor_flags(&cpp, loading->options);
  for (; *flags; flags++)
    process_add(&cpp, *flags);
  process_add(&cpp, arena_format(arena, "-I%s/include", loading->library_folder));
  return cpp;
}

static bool preprocess(void *state, const char *path, const char *code, const char *const *flags,
                       Bytes *output) {
  const Loading *loading = state;
  Arena *arena = loading->arena;
  Diagnostics *diagnostics = loading->diagnostics;
  const char *copy = scratch_path(arena, "source", diagnostics);
  if (!copy ||
      !write_output(arena, copy, with_line_mark(arena, path, code), FILE_PLAIN, diagnostics))
    return false;
  Process cpp = preprocessor(loading, path, flags);
  cpp.output = scratch_path(arena, "preprocessed", diagnostics);
  process_add(&cpp, copy);
  int status;
  if (!process_run(&cpp, &status, diagnostics))
    return false;
  if (status != 0)
    report_error(diagnostics, (Span){0}, "the C preprocessor failed on '%s': '%s' %s", path,
                 cpp.arguments.items[0], describe_status(arena, status));
  return status == 0 && read_whole_file(arena, cpp.output, output, diagnostics);
}

Program *load_program(Arena *arena, const Options *options, Inputs *inputs,
                      Diagnostics *diagnostics) {
  set_current_stage("the frontend");
  Loading loading = {arena, options, installed_path(arena, "library", diagnostics), inputs,
                     diagnostics};
  FrontendOptions frontend = options->frontend;
  frontend.library_folder = loading.library_folder;
  frontend.host = (FrontendHost){&loading, preprocess, note_input};
  return frontend.library_folder ? read_program(arena, &frontend, diagnostics) : NULL;
}
