#include "driver/load.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/ghc.h"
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

// The flags are GHC's: traditional mode keeps white space and does not mind a lone quote, as in x'.
static Process preprocessor(const Loading *loading, const char *path, const char *const *flags) {
  Arena *arena = loading->arena;
  Process cpp = c_compiler(arena, loading->options);
  process_add_words(&cpp, "-E -undef -traditional -Wno-trigraphs -x assembler-with-cpp -iquote");
  process_add(&cpp, path_folder(arena, path));
  process_add(&cpp, "-include");
  process_add(&cpp, arena_format(arena, "%s/include/predefined.h", loading->library_folder));
  const char *architecture = target_architecture(loading->options);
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
  if (!copy || !write_marked_copy(arena, copy, path, code, diagnostics))
    return false;
  Process cpp = preprocessor(loading, path, flags);
  cpp.output = scratch_path(arena, "preprocessed", diagnostics);
  process_add(&cpp, copy);
  const char *failure = arena_format(arena, "the C preprocessor failed on '%s'", path);
  return process_succeeds(&cpp, failure, diagnostics) &&
         read_whole_file(arena, cpp.output, output, diagnostics);
}

FrontendOptions frontend_options(Arena *arena, const Options *options, Inputs *inputs,
                                 Diagnostics *diagnostics) {
  Loading *loading = NEW(arena, Loading);
  *loading =
      (Loading){arena, options, installed_path(arena, "library", diagnostics), inputs, diagnostics};
  FrontendOptions frontend = options->frontend;
  frontend.library_folder = loading->library_folder;
  frontend.host = (FrontendHost){loading, preprocess, note_input};
  return frontend;
}

Program *load_program(Arena *arena, const Options *options, Inputs *inputs,
                      Diagnostics *diagnostics) {
  set_current_stage("the frontend");
  FrontendOptions frontend = frontend_options(arena, options, inputs, diagnostics);
  StringVector dumps = options->more_dumps;
  if (!frontend.library_folder)
    return NULL;
  if (options->via_ghc) {
    StringVector sources = {0};
    if (!dump_with_ghc(arena, options, &dumps, &sources, diagnostics))
      return NULL;
    for (size_t i = 0; i < sources.count; i++)
      note_input(frontend.host.state, sources.items[i], false);
    frontend = (FrontendOptions){.path = dumps.items[--dumps.count],
                                 .notation = NOTATION_CORE,
                                 .library_folder = frontend.library_folder,
                                 .entry = frontend.entry,
                                 .entry_optional = frontend.entry_optional,
                                 .check_library = frontend.check_library};
  }
  frontend.more_dumps = dumps.items;
  frontend.more_dump_count = dumps.count;
  return read_program(arena, &frontend, diagnostics);
}
