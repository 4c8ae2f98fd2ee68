// The functions of GMP that the runtime calls. They are looked up when a long number is first met.
#ifndef RUNTIME_GMP_H
#define RUNTIME_GMP_H

#include "runtime/runtime.h"
#include <gmp.h>

// Up to the shifts, their order is that of the library's `Operation`.
// clang-format off
#define GMP_FUNCTIONS(X)                                                                           \
  X(z_add) X(z_sub) X(z_mul) X(z_tdiv_q) X(z_tdiv_r) X(z_fdiv_q) X(z_fdiv_r) X(z_gcd) X(z_and)     \
  X(z_ior) X(z_xor) X(z_mul_2exp) X(z_fdiv_q_2exp) X(n_mod_1) X(n_tdiv_qr) X(z_get_d_2exp)         \
  X(z_set_str) X(z_get_str) X(_get_memory_functions) X(_set_memory_functions)
// clang-format on

#define NUMBER(name) MP##name,
enum { GMP_FUNCTIONS(NUMBER) GMP_FUNCTION_COUNT };

// Fills the table from the shared library. A static link puts the second in the first's place.
void corec_load_gmp(Function *table);
void corec_link_gmp(Function *table);

#endif
