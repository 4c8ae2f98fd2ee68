// Alone in its file, so that only a static link needs GMP's symbols.
#include "runtime/gmp.h"

void corec_link_gmp(Gmp *gmp) {
#define LINK(name) gmp->mp##name##_ = __gmp##name;
  GMP_FUNCTIONS(LINK)
}
