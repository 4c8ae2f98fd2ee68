// The finalisers of foreign pointers. Each runs once: on request, when its pointer dies, or at
// exit.
#include "runtime/heap.h"
#include "runtime/runtime.h"
#include <search.h>
#include <stdlib.h>

// A function of one argument ignores the second, on both targets.
typedef struct Call {
  void (*function)(void *, void *);
  void *first, *second;
  struct Call *earlier;
} Call;

// Those of one pointer. `insque` wants the links first.
typedef struct Finalisers {
  struct Finalisers *next, *previous;
  Call *latest;
} Finalisers;

static Finalisers all;

void corec_finalisers_run(Finalisers *finalisers) {
  for (Call *call; (call = finalisers->latest); free(call)) {
    finalisers->latest = call->earlier;
    call->function(call->first, call->second);
  }
}

static void forget(void *finalisers) {
  corec_finalisers_run(finalisers);
  remque(finalisers);
  free(finalisers);
}

__attribute__((destructor)) static void run_all(void) {
  for (Finalisers *finalisers = all.next; finalisers; finalisers = finalisers->next)
    corec_finalisers_run(finalisers);
}

// Given null, starts a new list, which lasts as long as the byte array. Returns the list.
Finalisers *corec_finalisers_add(Finalisers *finalisers, void *bytes,
                                 void (*function)(void *, void *), void *first, void *second) {
  if (!finalisers) {
    finalisers = corec_zeroed(sizeof *finalisers);
    insque(finalisers, &all);
    corec_when_dead(bytes, forget, finalisers);
  }
  Call *call = corec_zeroed(sizeof *call);
  *call = (Call){function, first, second, finalisers->latest};
  finalisers->latest = call;
  return finalisers;
}
