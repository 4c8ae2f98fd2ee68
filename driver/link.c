#include "driver/link.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include "driver/runtime.h"
#include <stdlib.h>

static void add_users_inputs(Process *cc, const Options *options) {
  if (options->link_files.count) {
    process_add(cc, arena_format(cc->arena, "-O%d", options->passes.level));
    if (options->codegen.debug_info)
      process_add(cc, "-g");
    add_preprocessor_flags(cc, options);
    process_add_all(cc, options->c_flags);
  }
  process_add_all(cc, options->link_files);
  process_add_all(cc, options->link_flags);
}

static void add_kind_of_output(Process *cc, const Options *options) {
  if (options->shared) // It must stay loaded, since the runtime leaves a signal handler behind.
    process_add_words(cc, "-shared -fPIC -Wl,-z,nodelete");
  if (options->link_statically)
    process_add(cc, "-static");
  process_add(cc, "-Wl,--gc-sections");
}

// Padding, relocations and unwinding tables are a quarter of a small executable. The flags that
// trim them were tried on this machine's `cc` when corec was built; another linker may not know
// them.
static void add_trimming(Process *cc, const Options *options) {
  if (getenv("COREC_CC") || is_cross_compiling(options) || !*COREC_TRIM_FLAGS)
    return;
  process_add_words(cc, COREC_TRIM_FLAGS);
  const char *script = installed_path(cc->arena, "lean.ld", &(Diagnostics){0});
  if (script && !options->codegen.debug_info) {
    process_add(cc, "-T");
    process_add(cc, script);
  }
}

// The compiler answers with the bare name if it has no such file.
static bool has_static_gmp(Arena *arena, const Options *options) {
  Diagnostics quiet = {0};
  Process cc = c_compiler(arena, options);
  cc.output = scratch_path(arena, "answer", &quiet);
  process_add(&cc, "-print-file-name=libgmp.a");
  return process_succeeds(&cc, "", &quiet) && !file_starts_with(cc.output, "libgmp.a");
}

// The runtime loads GMP when an Integer first grows large. A static executable cannot, and is given
// another function in place of the loader. Here, -lgmp is for C files that use it.
static void add_runtime(Process *cc, const Options *options, const char *runtime) {
  bool is_native = !is_cross_compiling(options);
  bool links_gmp = options->link_statically && (is_native || has_static_gmp(cc->arena, options));
  if (links_gmp)
    process_add_words(cc, "-Wl,--defsym=corec_load_gmp=corec_link_gmp -Wl,-u,corec_link_gmp");
  process_add(cc, runtime);
  process_add_words(cc,
                    links_gmp || is_native ? "-Wl,--as-needed -lgmp -lm" : "-Wl,--as-needed -lm");
}

bool link_program(Arena *arena, const Options *options, ObjectFiles objects, Bytes *linked,
                  Diagnostics *diagnostics) {
  const char *runtime = runtime_path(arena, options, diagnostics);
  const char *linked_path = runtime ? scratch_path(arena, "program", diagnostics) : NULL;
  if (!linked_path)
    return false;

  Process cc = c_compiler(arena, options);
  process_add(&cc, "-o");
  process_add(&cc, linked_path);
  add_kind_of_output(&cc, options);
  add_trimming(&cc, options);
  for (size_t i = 0; i < objects.count; i++) {
    const char *path = scratch_path(arena, arena_format(arena, "program%zu.o", i), diagnostics);
    if (!write_output(arena, path, objects.items[i], FILE_PLAIN, diagnostics))
      return false;
    process_add(&cc, path);
  }
  add_users_inputs(&cc, options);
  add_runtime(&cc, options, runtime);
  return process_succeeds(
             &cc,
             "linking failed\n"
             "a foreign import needs its .c file, .o file or -l option on the command line",
             diagnostics) &&
         read_whole_file(arena, linked_path, linked, diagnostics);
}
