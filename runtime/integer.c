// Arithmetic on integers that do not fit in a word, with GMP.
//
// An operand is an array of limbs and their count, which has the number's sign. The library
// allocates the result, large enough for any outcome, and trims the zeros at its top. GMP is loaded
// when it is first needed, so a program whose integers stay small runs without it.
#include "runtime/runtime.h"

#include <dlfcn.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define GMP_FUNCTIONS(X)                                                                           \
  X(n_add) X(n_sub) X(n_mul) X(n_sqr) X(n_tdiv_qr) X(n_mod_1) X(z_init) X(z_gcd) X(z_and) X(z_ior) \
  X(z_xor) X(z_mul_2exp) X(z_fdiv_q_2exp) X(z_get_d_2exp) X(z_set_str) X(z_get_str)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(__gmp##name) *mp##name##_;
  GMP_FUNCTIONS(DECLARE)
#undef DECLARE
  mpz_t result; // For the rarer operations, which use GMP's signed integers and copy the result.
} Gmp;

static Gmp loaded;

static void find(void *library, const char *name, void *function) {
  void *address = library ? dlsym(library, name) : NULL;
  if (!address)
    corec_fail_format("an Integer outgrew 64 bits, and GMP is not available: %s", dlerror());
  memcpy(function, (const void *)&address, sizeof address);
}

__attribute__((noinline)) static void load(void) {
  void *library = dlopen("libgmp.so.10", RTLD_LAZY);
#define FIND(name) find(library, "__gmp" #name, (void *)&loaded.mp##name##_);
  GMP_FUNCTIONS(FIND)
#undef FIND
  loaded.mpz_init_(loaded.result);
}

static Gmp *gmp(void) {
  if (!loaded.mpz_init_)
    load();
  return &loaded;
}

typedef mp_limb_t Limb;

static int64_t with_sign_of(int64_t sign, int64_t size) {
  return sign < 0 ? -size : size;
}

int64_t corec_integer_compare(const Limb *a, const Limb *b, int64_t size) {
  while (size-- > 0)
    if (a[size] != b[size])
      return a[size] < b[size] ? -1 : 1;
  return 0;
}

int64_t corec_integer_add(Limb *out, const Limb *a, int64_t a_size, const Limb *b, int64_t b_size) {
  int64_t size = labs(a_size);
  if (size < labs(b_size) || (a_size == -b_size && corec_integer_compare(a, b, size) < 0))
    return corec_integer_add(out, b, b_size, a, a_size); // NOLINT(*-suspicious-call-argument)
  if ((a_size < 0) == (b_size < 0))
    out[size] = gmp()->mpn_add_(out, a, size, b, labs(b_size));
  else
    out[size] = gmp()->mpn_sub_(out, a, size, b, labs(b_size));
  return with_sign_of(a_size, size + 1);
}

int64_t corec_integer_subtract(Limb *out, const Limb *a, int64_t a_size, const Limb *b,
                               int64_t b_size) {
  return corec_integer_add(out, a, a_size, b, -b_size);
}

int64_t corec_integer_multiply(Limb *out, const Limb *a, int64_t a_size, const Limb *b,
                               int64_t b_size) {
  if (a_size == 0 || b_size == 0)
    return 0;
  if (a == b)
    gmp()->mpn_sqr_(out, a, labs(a_size));
  else if (labs(a_size) >= labs(b_size))
    gmp()->mpn_mul_(out, a, labs(a_size), b, labs(b_size));
  else
    gmp()->mpn_mul_(out, b, labs(b_size), a, labs(a_size));
  return with_sign_of(a_size ^ b_size, labs(a_size) + labs(b_size));
}

// These two take magnitudes, and the divisor must be no longer than the dividend.
void corec_integer_divide(Limb *quotient, Limb *remainder, const Limb *a, int64_t a_size,
                          const Limb *b, int64_t b_size) {
  gmp()->mpn_tdiv_qr_(quotient, remainder, 0, a, a_size, b, b_size);
}

uint64_t corec_integer_remainder(const Limb *a, int64_t size, uint64_t divisor) {
  return gmp()->mpn_mod_1_(a, size, divisor);
}

// An operand as GMP's signed integer, which must only be read.
#define VIEW(limbs, size) ((const mpz_t)MPZ_ROINIT_N((Limb *)(limbs), (int)(size)))

static int64_t copy_result(Limb *out) {
  int64_t size = loaded.result->_mp_size;
  memcpy(out, loaded.result->_mp_d, (size_t)labs(size) * sizeof *out);
  return size;
}

int64_t corec_integer_gcd(Limb *out, const Limb *a, int64_t a_size, const Limb *b, int64_t b_size) {
  gmp()->mpz_gcd_(loaded.result, VIEW(a, a_size), VIEW(b, b_size));
  return copy_result(out);
}

int64_t corec_integer_and(Limb *out, const Limb *a, int64_t a_size, const Limb *b, int64_t b_size) {
  gmp()->mpz_and_(loaded.result, VIEW(a, a_size), VIEW(b, b_size));
  return copy_result(out);
}

int64_t corec_integer_or(Limb *out, const Limb *a, int64_t a_size, const Limb *b, int64_t b_size) {
  gmp()->mpz_ior_(loaded.result, VIEW(a, a_size), VIEW(b, b_size));
  return copy_result(out);
}

int64_t corec_integer_xor(Limb *out, const Limb *a, int64_t a_size, const Limb *b, int64_t b_size) {
  gmp()->mpz_xor_(loaded.result, VIEW(a, a_size), VIEW(b, b_size));
  return copy_result(out);
}

// The second operand is the count, which takes one limb.
int64_t corec_integer_shift_left(Limb *out, const Limb *a, int64_t size, const Limb *count,
                                 __attribute__((unused)) int64_t count_size) {
  gmp()->mpz_mul_2exp_(loaded.result, VIEW(a, size), *count);
  return copy_result(out);
}

int64_t corec_integer_shift_right(Limb *out, const Limb *a, int64_t size, const Limb *count,
                                  __attribute__((unused)) int64_t count_size) {
  gmp()->mpz_fdiv_q_2exp_(loaded.result, VIEW(a, size), *count);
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
  gmp()->mpz_set_str_(loaded.result, digits, 10);
  return copy_result(out);
}

// Returns the number of characters.
int64_t corec_integer_to_decimal(char *out, const Limb *a, int64_t size) {
  return (int64_t)strlen(gmp()->mpz_get_str_(out, 10, VIEW(a, size)));
}
