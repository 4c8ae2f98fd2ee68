// Finalisers: C functions that run when a byte array dies, such as the one that closes a file or
// those of a foreign pointer. Each runs once: on request, when its array dies, or at exit.
#include "runtime/heap.h"
#include <stdlib.h>

// A function of one argument ignores the second, on both targets.
typedef struct Call {
  Function function;
  void *first, *second;
  struct Call *earlier;
} Call;

typedef struct Finalisers {
  Word array;
  Call *latest;
  struct Finalisers *next;
} Finalisers;

// Those of old arrays, and those of young ones: a minor collection reads only the second list.
static Finalisers *lists[2];

static void watch(Finalisers *finalisers) {
  finalisers->next = lists[is_young(finalisers->array)];
  lists[is_young(finalisers->array)] = finalisers;
}

void corec_finalisers_run(Finalisers *finalisers) {
  for (Call *call; (call = finalisers->latest); free(call)) {
    finalisers->latest = call->earlier;
    ((void (*)(void *, void *))call->function)(call->first, call->second);
  }
}

void corec_finalise_dead(bool major) {
  for (size_t list = major ? 0 : 1; list < 2; list++) {
    Finalisers *each = lists[list], *next = NULL;
    for (lists[list] = NULL; each; each = next) {
      next = each->next;
      each->array = corec_survivor(each->array);
      if (each->array) {
        watch(each);
      } else {
        corec_finalisers_run(each);
        free(each);
      }
    }
  }
}

__attribute__((destructor)) static void run_all(void) {
  for (size_t list = 2; list-- > 0;)
    for (Finalisers *each = lists[list]; each; each = each->next)
      corec_finalisers_run(each);
}

Finalisers *corec_finalisers_add(Finalisers *finalisers, void *bytes, Function function,
                                 void *first, void *second) {
  if (!finalisers) {
    finalisers = corec_zeroed(sizeof *finalisers);
    finalisers->array = (Word)((Word *)bytes - ARRAY_ELEMENTS) | TAG_FIRST;
    watch(finalisers);
  }
  Call *call = corec_zeroed(sizeof *call);
  *call = (Call){function, first, second, finalisers->latest};
  finalisers->latest = call;
  return finalisers;
}
