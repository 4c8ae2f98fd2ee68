// ../programs/tak.core in C.
#include <stdio.h>
#include <stdlib.h>

static long tak(long x, long y, long z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

// C has no laziness, so this is the closed form.
static long tarai(long x, long y, long z) {
  return x <= y ? y : y <= z ? z : x;
}

static long ackermann(long m, long n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

int main(int argc, char **argv) {
  long n = argc == 2 ? strtol(argv[1], NULL, 10) : 3;
  for (long x = 3 * n - 2; x <= 3 * n; x++)
    printf("tak %ld %ld\n", x, tak(x, 2 * n, n));
  printf("tarai %ld\nackermann %ld\n", tarai(20 * n, 10 * n, 0), ackermann(3, n - 3));
}
