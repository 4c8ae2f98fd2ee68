// ../programs/fact_mod.core in C.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { PRIME = 1000000007 };

static int64_t fact(int64_t n) {
  return n == 0 ? 1 : n * fact(n - 1) % PRIME;
}

static int64_t power(int64_t base, int64_t exponent) {
  if (exponent == 0)
    return 1;
  int64_t half = power(base * base % PRIME, exponent / 2);
  return exponent % 2 == 0 ? half : base * half % PRIME;
}

static int64_t choose(int64_t n, int64_t k) {
  return fact(n) * power(fact(k) * fact(n - k) % PRIME, PRIME - 2) % PRIME;
}

int main(int argc, char **argv) {
  int64_t limit = argc == 2 ? strtoll(argv[1], NULL, 10) : 0, checksum = 0;
  for (int64_t n = 1; n <= limit; n++)
    checksum = (checksum * 31 + fact(n)) % PRIME;
  printf("%lld\n%lld\n", (long long)checksum, (long long)choose(limit, limit / 2));
}
