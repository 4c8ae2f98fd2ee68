// Alone in its file, so that only a static link needs GMP's symbols.
#include "runtime/gmp.h"

void corec_link_gmp(Function *table) {
#define LINK(name) table[MP##name] = (Function)__gmp##name;
  GMP_FUNCTIONS(LINK)
}
