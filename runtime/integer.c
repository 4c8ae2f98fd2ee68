// Arithmetic on integers that do not fit in a word.
//
// A magnitude is an array of limbs, and its size is their count with the number's sign. The library
// allocates each result, large enough for any outcome. It deals with numbers of two limbs itself,
// but for their division, which is here; so most programs never load GMP.
#include "runtime/gmp.h"
#include "runtime/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef mp_limb_t Limb;
__extension__ typedef unsigned __int128 TwoLimbs;

static Function functions[GMP_FUNCTION_COUNT];
static void start_gmp(void);

INLINE Function gmp(int64_t number) {
  if (__builtin_expect(!functions[number], false))
    start_gmp();
  return functions[number];
}

#define GMP(name) ((__typeof__(__gmp##name) *)gmp(MP##name))

// A magnitude as GMP's signed integer, which must only be read.
#define VIEW(limbs, size) ((const mpz_t)MPZ_ROINIT_N((Limb *)(limbs), (int)(size)))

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
  corec_load_gmp(functions);
  GMP(_get_memory_functions)(&chosen, &resize, &release);
  GMP(_set_memory_functions)(NULL, resize, release);
  GMP(_get_memory_functions)(&usual, NULL, NULL);
  bool ours = chosen == usual;
  GMP(_set_memory_functions)(ours ? allocate : chosen, ours ? reallocate : resize, release);
}

int64_t corec_integer_compare(const Limb *a, const Limb *b, int64_t size) {
  while (size-- > 0)
    if (a[size] != b[size])
      return a[size] < b[size] ? -1 : 1;
  return 0;
}

// Drops the zeros at the top. A number that fits in a signed word is left as that, with size 0.
int64_t corec_integer_trim(Limb *out, int64_t size) {
  int64_t count = labs(size);
  while (count > 0 && out[count - 1] == 0)
    count--;
  if (count > 1 || (count == 1 && out[0] > (Limb)INT64_MAX + (size < 0)))
    return size < 0 ? -count : count;
  out[0] = count == 0 ? 0 : size < 0 ? -out[0] : out[0];
  return 0;
}

// An operand that fits in a word comes as `out` in place of limbs, and its value in place of a
// size.
INLINE __mpz_struct operand(const Limb *out, const Limb *limbs, int64_t size, Limb *storage) {
  *storage = size < 0 ? -(Limb)size : (Limb)size;
  return limbs == out ? *VIEW(storage, (size > 0) - (size < 0)) : *VIEW(limbs, size);
}

static TwoLimbs two_limbs(const Limb *limbs, int64_t count) {
  return (TwoLimbs)(count > 1 ? limbs[1] : 0) << 64 | limbs[0];
}

// The remainder of a magnitude by a word, which is not zero.
Limb corec_integer_remainder(const Limb *a, int64_t count, Limb divisor) {
  return count > 2 ? GMP(n_mod_1)(a, count, divisor) : (Limb)(two_limbs(a, count) % divisor);
}

// Writes the magnitudes of the quotient and the remainder, untrimmed. Each has room for two limbs.
// The divisor is not zero, nor longer than the dividend. A small operand comes as `quotient`.
void corec_integer_divide(Limb *quotient, Limb *remainder, const Limb *a_limbs, int64_t a_size,
                          const Limb *b_limbs, int64_t b_size) {
  Limb storage[2];
  __mpz_struct a = operand(quotient, a_limbs, a_size, &storage[0]);
  __mpz_struct b = operand(quotient, b_limbs, b_size, &storage[1]);
  if (abs(a._mp_size) > 2) {
    GMP(n_tdiv_qr)(quotient, remainder, 0, a._mp_d, abs(a._mp_size), b._mp_d, abs(b._mp_size));
    return;
  }
  TwoLimbs x = two_limbs(a._mp_d, abs(a._mp_size)), y = two_limbs(b._mp_d, abs(b._mp_size));
  memcpy(quotient, &(TwoLimbs){x / y}, sizeof x);
  memcpy(remainder, &(TwoLimbs){x % y}, sizeof x);
}

// GMP works right in `out`, which has a limb more than the result needs, and is told that it never
// has to enlarge it.
int64_t corec_integer_apply(int64_t operation, Limb *out, const Limb *a_limbs, int64_t a_size,
                            const Limb *b_limbs, int64_t b_size) {
  Limb storage[2];
  __mpz_struct a = operand(out, a_limbs, a_size, &storage[0]);
  __mpz_struct b = operand(out, b_limbs, b_size, &storage[1]);
  __mpz_struct result = {._mp_alloc = INT_MAX, ._mp_d = out};
  if (b_size == 0 && operation >= MPz_tdiv_q && operation <= MPz_fdiv_r)
    corec_fail_as(FAILURE_DIVIDE_BY_ZERO, "divide by zero");
  if (operation < MPz_mul_2exp)
    ((__typeof__(mpz_add) *)gmp(operation))(&result, &a, &b);
  else
    ((__typeof__(mpz_mul_2exp) *)gmp(operation))(&result, &a, b._mp_d[0]);
  return abs(result._mp_size) > 1 ? result._mp_size : corec_integer_trim(out, result._mp_size);
}

// The number times 2^exponent. As in GHC 9.0, a Word is rounded and anything larger is truncated.
double corec_integer_to_double(const Limb *a, int64_t size, int64_t exponent) {
  if (size == 1)
    return scalbln((double)a[0], exponent);
  long bits = 0;
  double fraction = GMP(z_get_d_2exp)(&bits, VIEW(a, size));
  return scalbln(fraction, exponent > INT32_MAX ? exponent : exponent + bits);
}

int64_t corec_integer_from_decimal(Limb *out, const char *digits) {
  static mpz_t number; // GMP wants more room than `out` has.
  GMP(z_set_str)(number, digits, 10);
  memcpy(out, number->_mp_d, (size_t)abs(number->_mp_size) * sizeof *out);
  return corec_integer_trim(out, number->_mp_size);
}

// Returns the number of characters.
int64_t corec_integer_to_decimal(char *out, const Limb *a, int64_t size) {
  return (int64_t)strlen(GMP(z_get_str)(out, 10, VIEW(a, size)));
}
