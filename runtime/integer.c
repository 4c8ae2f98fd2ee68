// Arithmetic on integers that do not fit in a word.
//
// A magnitude is an array of limbs, and its size is their count with the number's sign. The library
// allocates each result, large enough for any outcome. Short numbers are dealt with here, since a
// call of GMP would cost more than the work, and so most programs never load it.
#include "runtime/gmp.h"
#include "runtime/memory.h"
#include "runtime/runtime.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { SHORT = 3 }; // In limbs.

typedef mp_limb_t Limb;
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 WideMagnitude;

typedef struct {
  const Limb *limbs;
  int64_t size;
} Number;

// As in Corec.BigInteger.
enum { ADD, SUBTRACT, MULTIPLY, QUOT, REM, DIV, MOD, GCD, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT };

// Where GMP's signed operations leave a result, to be copied.
static mpz_t result;

static Gmp loaded;

static void *reallocate(void *block, size_t old_size, size_t size) {
  (void)old_size;
  return corec_resize(block, size);
}

static void *allocate(size_t size) {
  return reallocate(NULL, 0, size);
}

// GMP's own allocator aborts when it fails, so ours replaces it. One that a host has set stays.
COLD static void start_gmp(void) {
  void *(*chosen)(size_t), *(*usual)(size_t), *(*resize)(void *, size_t, size_t);
  void (*release)(void *, size_t);
  corec_load_gmp(&loaded);
  loaded.mp_get_memory_functions_(&chosen, &resize, &release);
  loaded.mp_set_memory_functions_(NULL, resize, release);
  loaded.mp_get_memory_functions_(&usual, NULL, NULL);
  bool ours = chosen == usual;
  loaded.mp_set_memory_functions_(ours ? allocate : chosen, ours ? reallocate : resize, release);
  loaded.mpz_init_(result);
}

INLINE const Gmp *gmp(void) {
  if (__builtin_expect(!loaded.mpz_init_, false))
    start_gmp();
  return &loaded;
}

// A magnitude as GMP's signed integer, which must only be read.
#define VIEW(limbs, size) ((const mpz_t)MPZ_ROINIT_N((Limb *)(limbs), (int)(size)))

static int64_t with_sign_of(int64_t sign, int64_t size) {
  return sign < 0 ? -size : size;
}

int64_t corec_integer_compare(const Limb *a, const Limb *b, int64_t size) {
  while (size-- > 0)
    if (a[size] != b[size])
      return a[size] < b[size] ? -1 : 1;
  return 0;
}

// Drops the zeros at the top. A number that fits in a signed word is left as that, with size 0.
INLINE int64_t trim(Limb *out, int64_t size) {
  int64_t count = labs(size);
  while (count > 0 && out[count - 1] == 0)
    count--;
  if (count > 1 || (count == 1 && out[0] > (Limb)INT64_MAX + (size < 0)))
    return with_sign_of(size, count);
  out[0] = count == 0 ? 0 : size < 0 ? -out[0] : out[0];
  return 0;
}

int64_t corec_integer_trim(Limb *out, int64_t size) {
  return trim(out, size);
}

// An operand that fits in a word comes as `out` in place of limbs, and its value in place of a
// size.
INLINE Number operand(const Limb *out, const Limb *limbs, int64_t size, Limb *storage) {
  if (limbs != out)
    return (Number){limbs, size};
  *storage = size < 0 ? -(Limb)size : (Limb)size;
  return (Number){storage, (size > 0) - (size < 0)};
}

// These take two magnitudes, the longer first, and the sign of the result, 1 or -1. The forms for
// one word may work in place.

INLINE int64_t add(Limb *out, int64_t sign, const Limb *a, int64_t count, const Limb *b,
                   int64_t fewer) {
  WideMagnitude carry = 0;
  if (count > SHORT)
    carry = count == fewer ? gmp()->mpn_add_n_(out, a, b, count)
                           : gmp()->mpn_add_(out, a, count, b, fewer);
  for (int64_t i = 0; count <= SHORT && i < count; i++, carry >>= 64)
    out[i] = (Limb)(carry += (WideMagnitude)a[i] + (i < fewer ? b[i] : 0));
  out[count] = (Limb)carry;
  return carry ? sign * (count + 1) : count > 1 ? sign * count : trim(out, sign);
}

INLINE int64_t subtract(Limb *out, int64_t sign, const Limb *a, int64_t count, const Limb *b,
                        int64_t fewer) {
  bool swaps = count == fewer && corec_integer_compare(a, b, count) < 0;
  const Limb *big = swaps ? b : a, *little = swaps ? a : b;
  Wide carry = 0;
  if (count > SHORT)
    gmp()->mpn_sub_(out, big, count, little, fewer);
  for (int64_t i = 0; count <= SHORT && i < count; i++, carry >>= 64)
    out[i] = (Limb)(carry += (Wide)big[i] - (i < fewer ? little[i] : 0));
  return trim(out, (swaps ? -sign : sign) * count);
}

INLINE int64_t multiply(Limb *out, int64_t sign, const Limb *a, int64_t count, const Limb *b,
                        int64_t fewer) {
  if (fewer == 1 && count <= SHORT) {
    WideMagnitude carry = 0;
    for (int64_t i = 0; i < count; i++, carry >>= 64)
      out[i] = (Limb)(carry += (WideMagnitude)a[i] * b[0]);
    out[count] = (Limb)carry;
  } else if (fewer == 1) {
    out[count] = gmp()->mpn_mul_1_(out, a, count, b[0]);
  } else if (a == b) {
    gmp()->mpn_sqr_(out, a, count);
  } else {
    gmp()->mpn_mul_(out, a, count, b, fewer);
  }
  return trim(out, sign * (count + fewer));
}

#define FOR_LIBRARY(name)                                                                          \
  int64_t corec_integer_##name(Limb *out, int64_t sign, const Limb *a, int64_t count,              \
                               const Limb *b, int64_t fewer) {                                     \
    return name(out, sign, a, count, b, fewer);                                                    \
  }                                                                                                \
  int64_t corec_integer_##name##_word(Limb *out, int64_t sign, const Limb *a, int64_t count,       \
                                      Limb b) {                                                    \
    return name(out, sign, a, count, &b, 1);                                                       \
  }
FOR_LIBRARY(add)
FOR_LIBRARY(subtract)
FOR_LIBRARY(multiply)

static WideMagnitude two_limbs(const Limb *limbs, int64_t count) {
  return (WideMagnitude)(count > 1 ? limbs[1] : 0) << 64 | limbs[0];
}

// The remainder of a magnitude by a word, which is not zero.
Limb corec_integer_remainder(const Limb *a, int64_t count, Limb divisor) {
  if ((divisor & (divisor - 1)) == 0)
    return a[0] & (divisor - 1);
  return count > 2 ? gmp()->mpn_mod_1_(a, count, divisor) : (Limb)(two_limbs(a, count) % divisor);
}

// Writes the magnitudes of the quotient and the remainder, untrimmed. Each has room for two limbs.
// The divisor is not zero, nor longer than the dividend. A small operand comes as `quotient`.
void corec_integer_divide(Limb *quotient, Limb *remainder, const Limb *a_limbs, int64_t a_size,
                          const Limb *b_limbs, int64_t b_size) {
  Limb storage[2];
  Number a = operand(quotient, a_limbs, a_size, &storage[0]);
  Number b = operand(quotient, b_limbs, b_size, &storage[1]);
  if (labs(a.size) > 2) {
    gmp()->mpn_tdiv_qr_(quotient, remainder, 0, a.limbs, labs(a.size), b.limbs, labs(b.size));
    return;
  }
  WideMagnitude x = two_limbs(a.limbs, labs(a.size)), y = two_limbs(b.limbs, labs(b.size));
  WideMagnitude results[] = {x / y, x % y};
  memcpy(quotient, &results[0], sizeof x);
  memcpy(remainder, &results[1], sizeof x);
}

static int64_t copy_result(Limb *out) {
  memcpy(out, result->_mp_d, (size_t)abs(result->_mp_size) * sizeof *out);
  return trim(out, result->_mp_size);
}

// Returns a number that has the same lowest limbs in two's complement, and no more than so many.
static Number lowest(Number a, int64_t count) {
  count = count < labs(a.size) ? count : labs(a.size);
  while (count > 0 && a.limbs[count - 1] == 0)
    count--;
  return (Number){a.limbs, with_sign_of(a.size, count)};
}

// `out` has at least two limbs.
int64_t corec_integer_apply(int64_t operation, Limb *out, const Limb *a_limbs, int64_t a_size,
                            const Limb *b_limbs, int64_t b_size) {
  Limb storage[2];
  Number a = operand(out, a_limbs, a_size, &storage[0]);
  Number b = operand(out, b_limbs, b_size, &storage[1]);
  if (b.size == 0 && operation >= QUOT && operation <= MOD)
    corec_fail_as(FAILURE_DIVIDE_BY_ZERO, "divide by zero");
  // Above the limbs of a positive operand of AND, or a negative one of OR, the other has no say.
  if ((operation == AND && a.size >= 0) || (operation == OR && a.size < 0))
    b = lowest(b, labs(a.size));
  if ((operation == AND && b.size >= 0) || (operation == OR && b.size < 0))
    a = lowest(a, labs(b.size));
  const Gmp *g = gmp();
  __typeof__(mpz_and) *binary[] = {g->mpz_add_,    g->mpz_sub_,    g->mpz_mul_,    g->mpz_tdiv_q_,
                                   g->mpz_tdiv_r_, g->mpz_fdiv_q_, g->mpz_fdiv_r_, g->mpz_gcd_,
                                   g->mpz_and_,    g->mpz_ior_,    g->mpz_xor_};
  if (operation < SHIFT_LEFT)
    binary[operation](result, VIEW(a.limbs, a.size), VIEW(b.limbs, b.size));
  else if (operation == SHIFT_LEFT)
    g->mpz_mul_2exp_(result, VIEW(a.limbs, a.size), b.limbs[0]);
  else
    g->mpz_fdiv_q_2exp_(result, VIEW(a.limbs, a.size), b.limbs[0]);
  return copy_result(out);
}

// The number times 2^exponent. As in GHC 9.0, a Word is rounded and anything larger is truncated.
double corec_integer_to_double(const Limb *a, int64_t size, int64_t exponent) {
  if (size == 1)
    return scalbln((double)a[0], exponent);
  long bits = 0;
  double fraction = gmp()->mpz_get_d_2exp_(&bits, VIEW(a, size));
  return scalbln(fraction, exponent > INT32_MAX ? exponent : exponent + bits);
}

int64_t corec_integer_from_decimal(Limb *out, const char *digits) {
  gmp()->mpz_set_str_(result, digits, 10);
  return copy_result(out);
}

// Returns the number of characters.
int64_t corec_integer_to_decimal(char *out, const Limb *a, int64_t size) {
  return (int64_t)strlen(gmp()->mpz_get_str_(out, 10, VIEW(a, size)));
}
