// Finalisers: C functions that run when a byte array dies, such as the one that closes a file.
#include "runtime/heap.h"
#include "runtime/runtime.h"
#include <stdlib.h>

typedef struct Watch {
  struct Watch *next;
  Word array;
  void (*finalise)(void *);
  void *data;
} Watch;

// Those of old arrays, and those of young ones: a minor collection reads only the second list.
static Watch *watches[2];

static void add_watch(Watch *watch) {
  watch->next = watches[is_young(watch->array)];
  watches[is_young(watch->array)] = watch;
}

static void finalise_dead(bool major) {
  for (size_t list = major ? 0 : 1; list < 2; list++) {
    Watch *watch = watches[list], *next = NULL;
    for (watches[list] = NULL; watch; watch = next) {
      next = watch->next;
      watch->array = corec_survivor(watch->array);
      if (watch->array) {
        add_watch(watch);
      } else {
        watch->finalise(watch->data);
        free(watch);
      }
    }
  }
}

void corec_when_dead(void *bytes, void (*finalise)(void *), void *data) {
  Watch *watch = corec_zeroed(sizeof *watch);
  *watch = (Watch){NULL, (Word)((Word *)bytes - ARRAY_ELEMENTS) | TAG_FIRST, finalise, data};
  add_watch(watch);
  corec_heap.finalise_dead = finalise_dead;
}
