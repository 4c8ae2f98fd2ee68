// The C side of tests/codegen/foreign.core.
#include <stdint.h>

int64_t counter = 40;

int64_t increment(int64_t);
int64_t twice(int64_t x) {
  return increment(increment(x));
}

double fold(double (*step)(double, int32_t, float), int32_t count) {
  double total = 0;
  for (int32_t i = 0; i < count; i++)
    total = step(total, -i, 0.5F);
  return total;
}

int truth(int shift) {
  return 1 << shift;
}

// Not the C library's.
double sqrt(double x) {
  return x + 100;
}
long labs(long x) {
  return x + 100;
}
