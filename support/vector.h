// Growable arrays in an arena. A zeroed vector is empty and ready for use.
//
//   typedef VECTOR(int) IntVector;
//   IntVector sizes = {0};
//   VECTOR_PUSH(arena, &sizes, 42);
#ifndef SUPPORT_VECTOR_H
#define SUPPORT_VECTOR_H

#include "support/arena.h"
#include <stdlib.h>

#define VECTOR(Type)                                                                               \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

// Appends an item. `vector` is evaluated several times, and the item's expression must not itself
// push onto it.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
  do {                                                                                             \
    if ((vector)->count >= (vector)->capacity)                                                     \
      (vector)->items = vector_grow(arena, (const void *)(vector)->items, (vector)->count,         \
                                    &(vector)->capacity, sizeof *(vector)->items);                 \
    (vector)->items[(vector)->count] = (__VA_ARGS__);                                              \
    (vector)->count++;                                                                             \
  } while (0)

// Returns a roomier copy of `items` and stores its capacity. Only VECTOR_PUSH calls this.
void *vector_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size);

// Points `item` at each element of a vector, whose items may be null if it is empty.
#define FOR_EACH(Type, item, vector)                                                               \
  for (Type *item = (vector).items; item && item < (vector).items + (vector).count; item++)

// Sorts a vector with a function such as `qsort` takes.
#define VECTOR_SORT(vector, compare)                                                               \
  ((vector).count > 1                                                                              \
       ? qsort((void *)(vector).items, (vector).count, sizeof *(vector).items, compare)            \
       : (void)0)

#endif
