#include "driver/cc.h"
#include <stdlib.h>
#include <string.h>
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
  if (cc.arguments.count)
    return cc;
  if (is_cross_compiling(options)) {
    process_add(&cc, arena_format(arena, "%s-linux-gnu-gcc", target_architecture(options)));
    cc.advice = "install a C compiler for the target, or name one in COREC_CC";
  } else {
    process_add(&cc, "cc");
  }
  return cc;
}

void add_preprocessor_flags(Process *cc, const Options *options) {
  for (size_t i = 0; i < options->frontend.import_folder_count; i++) {
    process_add(cc, "-I");
    process_add(cc, options->frontend.import_folders[i]);
  }
  process_add_all(cc, options->macro_flags);
  if (options->no_warnings)
    process_add(cc, "-w");
}

static Name host_architecture(void) {
  struct utsname host;
  return intern(uname(&host) == 0 ? host.machine : "unknown");
}

Name target_architecture(const Options *options) {
  const char *triple = options->codegen.triple;
  return triple ? intern_bytes(triple, strcspn(triple, "-")) : host_architecture();
}

bool is_cross_compiling(const Options *options) {
  return target_architecture(options) != host_architecture();
}
