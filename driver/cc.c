#include "driver/cc.h"
#include <stdlib.h>
#include <sys/utsname.h>

Process c_compiler(Arena *arena, const Options *options) {
  Process cc = {
      .arena = arena,
      .input = "/dev/null",
      .advice = "corec needs a C compiler: install gcc or clang, or set COREC_CC",
      .verbose = options->verbose,
  };
  const char *chosen = getenv("COREC_CC");
  process_add_words(&cc, chosen ? chosen : "");
  if (!cc.arguments.count)
    process_add(&cc, "cc");
  return cc;
}

void add_preprocessor_flags(Process *cc, const Options *options) {
  for (size_t i = 0; i < options->frontend.import_folder_count; i++) {
    process_add(cc, "-I");
    process_add(cc, options->frontend.import_folders[i]);
  }
  process_add_all(cc, options->macro_flags);
}

const char *target_architecture(Arena *arena, const Options *options) {
  (void)options;
  struct utsname host;
  return uname(&host) == 0 ? arena_format(arena, "%s", host.machine) : "unknown";
}
