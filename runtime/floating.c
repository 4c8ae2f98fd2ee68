// Floating-point numbers to and from digits, exactly.
//
// The digits of a number are found as Steele and White describe: the number and the distances to
// the midpoints between it and its neighbours are fractions over one denominator, and digits are
// produced until the rest is within those distances. The arithmetic needs only a fixed number of
// words, so that showing a Double does not load GMP.
#include "runtime/text.h"
#include <locale.h>
#include <stdlib.h>

__extension__ typedef __int128 DoubleWord;

enum { MAX_WORDS = 21 }; // Enough for the exponents of a Double, in any base up to 2^31.

typedef uint64_t Wide[MAX_WORDS];

typedef struct {
  int64_t size;             // The words in use.
  Wide value, above, below; // Numerators: what is left of the number, and the two distances.
  Wide denominator;
} Interval;

// The only arithmetic: out = a * x + b * y. Returns a number that has the result's sign.
INLINE int64_t combine(int64_t size, Wide out, const Wide a, int64_t x, const Wide b, int64_t y) {
  DoubleWord carry = 0;
  uint64_t bits = 0;
  for (int64_t i = 0; i < size; i++, carry >>= 64)
    bits |= out[i] = (uint64_t)(carry += (DoubleWord)a[i] * x + (DoubleWord)b[i] * y);
  return carry < 0 ? -1 : bits != 0;
}

static void place(Wide out, int64_t value, int64_t shift) {
  out[shift / 64] = (uint64_t)value << shift % 64;
  out[shift / 64 + 1] = (uint64_t)((DoubleWord)value << shift % 64 >> 64);
}

static void magnify(Interval *it, int64_t base) {
  combine(it->size, it->value, it->value, base, it->value, 0);
  combine(it->size, it->above, it->above, base, it->above, 0);
  combine(it->size, it->below, it->below, base, it->below, 0);
}

static bool passes_one(const Interval *it) {
  Wide sum;
  combine(it->size, sum, it->value, 1, it->above, 1);
  return combine(it->size, sum, sum, 1, it->denominator, -1) > 0;
}

// Writes the exponent of the number as 0.DIGITS and then the digits, and returns their number.
static int64_t write_digits(int32_t *out, Interval *it, int64_t base) {
  for (out[0] = 1; passes_one(it); out[0]++)
    combine(it->size, it->denominator, it->denominator, base, it->denominator, 0);
  for (; !passes_one(it); out[0]--)
    magnify(it, base);
  for (int64_t count = 1;; count++, magnify(it, base)) {
    for (out[count] = 0; combine(it->size, it->value, it->value, 1, it->denominator, -1) >= 0;)
      out[count]++;
    combine(it->size, it->value, it->value, 1, it->denominator, 1); // That was once too often.
    Wide unused;
    bool may_round_down = combine(it->size, unused, it->value, 1, it->below, -1) < 0;
    if (passes_one(it))
      out[count] +=
          !may_round_down || combine(it->size, unused, it->value, 2, it->denominator, -1) >= 0;
    else if (!may_round_down)
      continue;
    return count;
  }
}

// Takes a positive number as decodeFloat gives it, with its type's floatDigits and the low end of
// its floatRange. The numbers get room to be multiplied by the base twice over.
int64_t corec_shortest_digits(int32_t *out, int64_t base, int64_t mantissa, int64_t exponent,
                              int64_t precision, int64_t least) {
  int64_t lowest = least - precision;
  if (base < 2 || base > INT32_MAX || mantissa <= 0 || precision > 61)
    corec_fail("floatToDigits: bad argument");
  if (exponent < lowest) {
    mantissa >>= lowest - exponent;
    exponent = lowest;
  }
  int64_t up = exponent > 0 ? exponent : 0, base_bits = 64 - __builtin_clzll((uint64_t)base);
  int64_t bits = precision + up > -exponent ? precision + up : 1 - exponent;
  Interval interval = {.size = (bits + 3 + 2 * base_bits + 63) / 64};
  if (interval.size >= MAX_WORDS)
    corec_fail("floatToDigits: the exponent is too large");
  bool is_nearer_below = exponent > lowest && mantissa == INT64_C(1) << (precision - 1);
  place(interval.value, 4 * mantissa, up);
  place(interval.above, 2, up);
  place(interval.below, is_nearer_below ? 1 : 2, up);
  place(interval.denominator, 4, up - exponent);
  return write_digits(out, &interval, base);
}

// A host may have chosen a locale with a decimal comma. glibc has the plain one ready.
double corec_parse_double(int64_t size) {
  return strtod_l(corec_text_pop(size), NULL, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

float corec_parse_float(int64_t size) {
  return strtof_l(corec_text_pop(size), NULL, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}
