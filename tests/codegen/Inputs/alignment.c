// Each tells how far the stack was from a multiple of 16 when it was called.
#include <stdint.h>

int64_t misalignment(int64_t n) {
  (void)n;
  return (int64_t)((uintptr_t)__builtin_frame_address(0) % 16);
}

int64_t misalignment7(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g) {
  return (int64_t)((uintptr_t)__builtin_frame_address(0) % 16) + a + b + c + d + e + f - 6 * g;
}
