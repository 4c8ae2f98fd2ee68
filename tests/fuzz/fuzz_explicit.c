// Fuzzes the reader of explicit Core, and the test that tells the notations apart.
#include "frontend/explicit/explicit.h"
#include "tests/fuzz/fuzz.h"

static Program *detect_and_read(Arena *arena, const SourceFile *file,
                                const FrontendOptions *options, Diagnostics *diagnostics) {
  looks_like_explicit_core(file);
  return read_explicit_core(arena, file, options, diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_reader(detect_and_read, data, size);
  return 0;
}
