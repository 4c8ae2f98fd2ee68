#include "runtime/exit.h"
#include "runtime/gmp.h"
#include <dlfcn.h>
#include <string.h>

static void find(void *library, const char *name, void *function) {
  void *address = library ? dlsym(library, name) : NULL;
  if (!address)
    corec_stop("a large Integer needs GMP, which is not available: %s", dlerror());
  memcpy(function, (const void *)&address, sizeof address);
}

void corec_load_gmp(Gmp *gmp) {
  void *library = dlopen("libgmp.so.10", RTLD_LAZY);
#define FIND(name) find(library, "__gmp" #name, (void *)&gmp->mp##name##_);
  GMP_FUNCTIONS(FIND)
}
