// What the libFuzzer targets share. tests/README.md tells how to build and run them.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/lint.h"
#include "core/print.h"
#include "frontend/file.h"
#include "frontend/frontend.h"
#include "tests/fuzz/mutate.h"
#include <stdlib.h>

// libFuzzer calls this with each input.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef Program *Reader(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                        Diagnostics *diagnostics);

// The input's folder does not exist, so its imports find only the library.
static const FrontendOptions FUZZ_OPTIONS = {
    .path = "/dev/null/input.core", .library_folder = COREC_LIBRARY, .entry_optional = true};

// Messages are formatted in full, since that can go wrong too, and then thrown away.
static inline Diagnostics discarding_diagnostics(void) {
  static FILE *sink;
  if (!sink)
    sink = fopen("/dev/null", "w");
  return (Diagnostics){.stream = sink};
}

// Aborts unless the reader either reports an error, or gives a program that passes lint and prints.
static inline void check_reader(Reader *reader, const uint8_t *data, size_t size) {
  Arena arena = {0};
  Diagnostics diagnostics = discarding_diagnostics(), faults = diagnostics_for_stderr();
  const SourceFile *file =
      decode_source_file(&arena, FUZZ_OPTIONS.path, (const char *)data, size, &diagnostics);
  const Program *program = file ? reader(&arena, file, &FUZZ_OPTIONS, &diagnostics) : NULL;
  if (!program == !diagnostics.error_count || (program && !lint_program(program, &faults)))
    abort();
  if (program)
    print_program(&(Text){.arena = &arena}, program, (PrintOptions){0});
  arena_release(&arena);
}

#endif
