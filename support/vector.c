#include "support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t size) {
  *capacity = count ? 2 * count : 4;
  void *grown = arena_allocate(arena, *capacity * size);
  return count ? memcpy(grown, items, count * size) : grown;
}
