// Fuzzes the whole source frontend. Each input checks the library anew, so this is the slow one.
#include "frontend/source/source.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_reader(read_source_program, data, size);
  return 0;
}
