#include "driver/link.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <stdlib.h>

const char *runtime_path(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  const char *name = options->debug_runtime ? "libcorec_runtime_debug.a" : "libcorec_runtime.a";
  return installed_path(arena, name, diagnostics);
}

static void add_users_inputs(Process *cc, const Options *options) {
  if (options->link_files.count) {
    process_add(cc, arena_format(cc->arena, "-O%d", options->passes.level));
    add_preprocessor_flags(cc, options);
  }
  process_add_all(cc, options->link_files);
  process_add_all(cc, options->link_flags);
}

bool link_executable(Arena *arena, const Options *options, Bytes object, Bytes *executable,
                     Diagnostics *diagnostics) {
  const char *runtime = runtime_path(arena, options, diagnostics);
  const char *object_path = runtime ? scratch_path(arena, "program.o", diagnostics) : NULL;
  if (!object_path || !write_output(arena, object_path, object, FILE_PLAIN, diagnostics))
    return false;
  const char *linked_path = scratch_path(arena, "program", diagnostics);

  Process cc = c_compiler(arena, options);
  process_add(&cc, "-o");
  process_add(&cc, linked_path);
  process_add(&cc, object_path);
  add_users_inputs(&cc, options);
  process_add(&cc, runtime);
  if (!getenv("COREC_CC")) // This saves a page of padding, but not every linker knows it.
    process_add(&cc, "-Wl,-z,noseparate-code");
  process_add_words(&cc, "-Wl,--gc-sections -Wl,--as-needed -lgmp -lm");

  int status;
  if (!process_run(&cc, &status, diagnostics))
    return false;
  if (status != 0) {
    report_error(diagnostics, (Span){0},
                 "linking failed: '%s' %s\n"
                 "a foreign import needs its .c file, .o file or -l option on the command line",
                 cc.arguments.items[0], describe_status(arena, status));
    return false;
  }
  return read_whole_file(arena, linked_path, executable, diagnostics);
}
