// Floating-point numbers to and from digits, exactly.
//
// The digits of a number are found as Steele and White describe: the number and the distances to
// the midpoints between it and its neighbours are fractions over one denominator, and digits are
// produced until the rest is within those distances. The arithmetic needs only a fixed number of
// words, so that showing a Double does not load GMP.
#include "runtime/runtime.h"
#include "runtime/text.h"

#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 DoubleWord;

enum { MAX_WORDS = 21 }; // Enough for the exponents of a Double, in any base up to 2^31.

typedef struct {
  int size; // The same for all the numbers in a calculation.
  uint64_t words[MAX_WORDS];
} Wide;

static int64_t bit_length(uint64_t value) {
  return 64 - __builtin_clzll(value);
}

static Wide shifted(int size, uint64_t value, int64_t count) {
  Wide result = {.size = size};
  DoubleWord bits = (DoubleWord)value << (count % 64);
  result.words[count / 64] = (uint64_t)bits;
  result.words[count / 64 + 1] = (uint64_t)(bits >> 64);
  return result;
}

static void multiply(Wide *a, uint64_t factor) {
  DoubleWord carry = 0;
  for (int i = 0; i < a->size; i++, carry >>= 64) {
    carry += (DoubleWord)a->words[i] * factor;
    a->words[i] = (uint64_t)carry;
  }
}

static void subtract(Wide *a, const Wide *b) {
  bool borrow = false;
  for (int i = 0; i < a->size; i++) {
    DoubleWord difference = (DoubleWord)a->words[i] - b->words[i] - borrow;
    a->words[i] = (uint64_t)difference;
    borrow = difference >> 64;
  }
}

static bool is_less(const Wide *a, const Wide *b) {
  int i = a->size - 1;
  while (i > 0 && a->words[i] == b->words[i])
    i--;
  return a->words[i] < b->words[i];
}

typedef struct {
  Wide value, above, below; // Numerators: what is left of the number, and the two distances.
  Wide denominator;
} Interval;

// The numbers get room to be multiplied by the base twice over.
static Interval interval_around(uint64_t mantissa, int64_t exponent, bool is_nearer_below,
                                uint64_t base) {
  int64_t up = exponent > 0 ? exponent : 0;
  int64_t bits = bit_length(mantissa) + up > -exponent ? bit_length(mantissa) + up : 1 - exponent;
  int size = (int)((bits + 3 + 2 * bit_length(base) + 63) / 64);
  if (size >= MAX_WORDS)
    corec_fail("floatToDigits: the exponent is too large");
  return (Interval){shifted(size, 4 * mantissa, up), shifted(size, 2, up),
                    shifted(size, is_nearer_below ? 1 : 2, up), shifted(size, 4, up - exponent)};
}

static void magnify(Interval *interval, uint64_t base) {
  multiply(&interval->value, base);
  multiply(&interval->above, base);
  multiply(&interval->below, base);
}

static bool passes_one(const Interval *interval) {
  bool passes = false;
  DoubleWord high = 0;
  for (int i = 0; i < interval->value.size; i++, high >>= 64) {
    high += (DoubleWord)interval->value.words[i] + interval->above.words[i];
    if ((uint64_t)high != interval->denominator.words[i])
      passes = (uint64_t)high > interval->denominator.words[i];
  }
  return passes;
}

// Scales the interval so that its first digit stands before the point. Returns the exponent of the
// number as 0.DIGITS.
static int32_t normalize(Interval *interval, uint64_t base) {
  int32_t exponent = 1;
  for (; passes_one(interval); exponent++)
    multiply(&interval->denominator, base);
  for (; !passes_one(interval); exponent--)
    magnify(interval, base);
  return exponent;
}

// Takes a positive number as decodeFloat gives it, with its type's floatDigits and the low end of
// its floatRange. Writes the exponent and then the digits, and returns the number of digits.
int64_t corec_shortest_digits(int32_t *out, int64_t base, int64_t mantissa, int64_t exponent,
                              int64_t precision, int64_t least) {
  int64_t lowest = least - precision;
  if (base < 2 || base > INT32_MAX || mantissa <= 0 || precision > 61)
    corec_fail("floatToDigits: bad argument");
  if (exponent < lowest) {
    mantissa >>= lowest - exponent;
    exponent = lowest;
  }
  bool is_nearer_below = exponent > lowest && mantissa == INT64_C(1) << (precision - 1);
  Interval interval =
      interval_around((uint64_t)mantissa, exponent, is_nearer_below, (uint64_t)base);
  out[0] = normalize(&interval, (uint64_t)base);
  for (int64_t count = 1;; count++, magnify(&interval, (uint64_t)base)) {
    for (out[count] = 0; !is_less(&interval.value, &interval.denominator); out[count]++)
      subtract(&interval.value, &interval.denominator);
    bool may_round_down = is_less(&interval.value, &interval.below);
    bool may_round_up = passes_one(&interval);
    if (may_round_down || may_round_up) {
      multiply(&interval.value, 2);
      out[count] +=
          may_round_up && !(may_round_down && is_less(&interval.value, &interval.denominator));
      return count;
    }
  }
}

// A host may have chosen a locale with a decimal comma.
static locale_t plain_locale(void) {
  static locale_t locale;
  if (!locale)
    locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!locale)
    corec_out_of_memory();
  return locale;
}

double corec_parse_double(int64_t size) {
  return strtod_l(corec_text_pop(size), NULL, plain_locale());
}

float corec_parse_float(int64_t size) {
  return strtof_l(corec_text_pop(size), NULL, plain_locale());
}
