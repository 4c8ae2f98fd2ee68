// Calls the function that factorial.core exports:
//
//   corec -c factorial.core      # writes factorial.o and factorial.h
//   cc main.c factorial.o "$(corec --print-runtime)" -lm -o main
#include "factorial.h"
#include <inttypes.h>
#include <stdio.h>

int main(void) {
  for (int64_t n = 0; n <= 20; n += 5)
    printf("%" PRId64 "! = %" PRId64 "\n", n, fact(n));
  return 0;
}
