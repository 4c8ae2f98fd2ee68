#include "runtime/gmp.h"
#include <dlfcn.h>

void corec_load_gmp(Function *table) {
#define NAME(name) "__gmp" #name,
  static const char *const NAMES[] = {GMP_FUNCTIONS(NAME)};
  void *library = dlopen("libgmp.so.10", RTLD_LAZY);
  for (size_t i = 0; i < GMP_FUNCTION_COUNT; i++)
    if (!library || !(table[i] = __extension__(Function) dlsym(library, NAMES[i])))
      corec_stop("a large Integer needs GMP, which is not available: %s", dlerror());
}
