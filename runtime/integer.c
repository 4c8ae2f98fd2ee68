// Arithmetic on integers that do not fit in a word.
//
// A magnitude is an array of limbs, and its size is their count with the number's sign. The library
// allocates each result, large enough for any outcome. Numbers of up to 127 bits are dealt with
// here. GMP is loaded when a larger one is first met, so most programs run without it.
#include "runtime/runtime.h"

#include <dlfcn.h>
#include <gmp.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef mp_limb_t Limb;
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 WideMagnitude;

typedef struct {
  const Limb *limbs;
  int64_t size;
} Number;

// As in Corec.BigInteger.
typedef enum {
  ADD,
  SUBTRACT,
  MULTIPLY,
  QUOT,
  REM,
  DIV,
  MOD,
  GCD,
  AND,
  OR,
  XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
} Operation;

// clang-format off
#define GMP_FUNCTIONS(X)                                                                           \
  X(n_add) X(n_sub) X(n_mul) X(n_sqr) X(n_mod_1) X(z_init) X(z_tdiv_q) X(z_tdiv_r) X(z_fdiv_q)     \
  X(z_fdiv_r) X(z_gcd) X(z_and) X(z_ior) X(z_xor) X(z_mul_2exp) X(z_fdiv_q_2exp) X(z_get_d_2exp)   \
  X(z_set_str) X(z_get_str)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(__gmp##name) *mp##name##_;
  GMP_FUNCTIONS(DECLARE)
#undef DECLARE
  mpz_t result; // Where GMP's signed operations leave a result, to be copied.
} Gmp;

static Gmp loaded;

static void find(void *library, const char *name, void *function) {
  void *address = library ? dlsym(library, name) : NULL;
  if (!address)
    corec_fail_format("a large Integer needs GMP, which is not available: %s", dlerror());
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

// The operations return the size of what they wrote, whose highest limbs may be zero.

static int64_t add(Limb *out, Number a, Number b) {
  int64_t size = labs(a.size);
  if (size < labs(b.size) ||
      (a.size == -b.size && corec_integer_compare(a.limbs, b.limbs, size) < 0))
    return add(out, b, a);
  if ((a.size < 0) == (b.size < 0))
    out[size] = gmp()->mpn_add_(out, a.limbs, size, b.limbs, labs(b.size));
  else
    out[size] = gmp()->mpn_sub_(out, a.limbs, size, b.limbs, labs(b.size));
  return with_sign_of(a.size, size + 1);
}

static int64_t multiply(Limb *out, Number a, Number b) {
  if (labs(a.size) < labs(b.size))
    return multiply(out, b, a);
  if (b.size == 0)
    return 0;
  if (a.limbs == b.limbs)
    gmp()->mpn_sqr_(out, a.limbs, labs(a.size));
  else
    gmp()->mpn_mul_(out, a.limbs, labs(a.size), b.limbs, labs(b.size));
  return with_sign_of(a.size ^ b.size, labs(a.size) + labs(b.size));
}

static int64_t copy_result(Limb *out) {
  int64_t size = loaded.result->_mp_size;
  memcpy(out, loaded.result->_mp_d, (size_t)labs(size) * sizeof *out);
  return size;
}

static int64_t combine(Limb *out, __typeof__(mpz_and) *operation, Number a, Number b) {
  operation(loaded.result, VIEW(a.limbs, a.size), VIEW(b.limbs, b.size));
  return copy_result(out);
}

static int64_t shift(Limb *out, __typeof__(mpz_mul_2exp) *operation, Number a, Number count) {
  operation(loaded.result, VIEW(a.limbs, a.size), count.limbs[0]);
  return copy_result(out);
}

// The remainder by one limb is found without the quotient.
static int64_t remainder_of(Limb *out, Number a, Number b, bool rounds_down) {
  bool adjusts = rounds_down && (a.size < 0) != (b.size < 0);
  if (labs(b.size) > 1 || adjusts)
    return combine(out, adjusts ? gmp()->mpz_fdiv_r_ : gmp()->mpz_tdiv_r_, a, b);
  out[0] = gmp()->mpn_mod_1_(a.limbs, labs(a.size), b.limbs[0]);
  return with_sign_of(a.size, 1);
}

static int64_t apply_with_gmp(Operation operation, Limb *out, Number a, Number b) {
  switch (operation) {
  case ADD:
    return add(out, a, b);
  case SUBTRACT:
    return add(out, a, (Number){b.limbs, -b.size});
  case MULTIPLY:
    return multiply(out, a, b);
  case QUOT:
    return combine(out, gmp()->mpz_tdiv_q_, a, b);
  case DIV:
    return combine(out, gmp()->mpz_fdiv_q_, a, b);
  case REM:
  case MOD:
    return remainder_of(out, a, b, operation == MOD);
  case GCD:
    return combine(out, gmp()->mpz_gcd_, a, b);
  case AND:
    return combine(out, gmp()->mpz_and_, a, b);
  case OR:
    return combine(out, gmp()->mpz_ior_, a, b);
  case XOR:
    return combine(out, gmp()->mpz_xor_, a, b);
  case SHIFT_LEFT:
    return shift(out, gmp()->mpz_mul_2exp_, a, b);
  case SHIFT_RIGHT:
    return shift(out, gmp()->mpz_fdiv_q_2exp_, a, b);
  }
  abort();
}

static bool widen(Number a, Wide *result) {
  int64_t size = labs(a.size);
  if (size > 2 || (size == 2 && a.limbs[1] >> 63))
    return false;
  Wide magnitude = (Wide)(size == 2 ? a.limbs[1] : 0) << 64 | a.limbs[0];
  *result = a.size < 0 ? -magnitude : magnitude;
  return true;
}

// Returns false if the operation is left to GMP.
static bool apply_wide(Operation operation, Wide a, Wide b, Wide *result) {
  if (operation == ADD || operation == SUBTRACT)
    return !__builtin_add_overflow(a, operation == ADD ? b : -b, result);
  if (operation == MULTIPLY)
    return !__builtin_mul_overflow(a, b, result);
  if (operation > MOD)
    return false;
  Wide quotient = a / b;
  if (operation >= DIV && (a < 0) != (b < 0) && quotient * b != a)
    quotient--;
  *result = operation == QUOT || operation == DIV
                ? quotient
                : (Wide)((WideMagnitude)a - (WideMagnitude)quotient * (WideMagnitude)b);
  return true;
}

// Drops the zeros at the top. A number that fits in a signed word is left as that, with size 0.
static int64_t trim(Limb *out, int64_t size) {
  int64_t count = labs(size);
  while (count > 0 && out[count - 1] == 0)
    count--;
  if (count > 1 || (count == 1 && out[0] > (Limb)INT64_MAX + (size < 0)))
    return with_sign_of(size, count);
  out[0] = count == 0 ? 0 : size < 0 ? -out[0] : out[0];
  return 0;
}

// An operand that fits in a word comes as `out` in place of limbs, and its value in place of a
// size.
static Number operand(const Limb *out, const Limb *limbs, int64_t size, Limb *storage) {
  if (limbs != out)
    return (Number){limbs, size};
  *storage = size < 0 ? -(Limb)size : (Limb)size;
  return (Number){storage, (size > 0) - (size < 0)};
}

// `out` has at least two limbs.
int64_t corec_integer_apply(int64_t operation, Limb *out, const Limb *a_limbs, int64_t a_size,
                            const Limb *b_limbs, int64_t b_size) {
  Limb storage[2];
  Number a = operand(out, a_limbs, a_size, &storage[0]);
  Number b = operand(out, b_limbs, b_size, &storage[1]);
  if (b.size == 0 && operation >= QUOT && operation <= MOD)
    corec_fail("divide by zero");
  Wide x, y, result;
  if (!widen(a, &x) || !widen(b, &y) || !apply_wide((Operation)operation, x, y, &result))
    return trim(out, apply_with_gmp((Operation)operation, out, a, b));
  WideMagnitude magnitude = result < 0 ? -(WideMagnitude)result : (WideMagnitude)result;
  out[0] = (Limb)magnitude;
  out[1] = (Limb)(magnitude >> 64);
  return trim(out, result < 0 ? -2 : 2);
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
  return trim(out, copy_result(out));
}

// Returns the number of characters.
int64_t corec_integer_to_decimal(char *out, const Limb *a, int64_t size) {
  return (int64_t)strlen(gmp()->mpz_get_str_(out, 10, VIEW(a, size)));
}
