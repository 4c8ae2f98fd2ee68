// Hash maps from pointers to pointers.
//
// Entries stay in the order of insertion, so nothing that walks a map depends on addresses.
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/vector.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const void *key;
  void *value;
} MapEntry;

// A zeroed Map is empty and ready for use.
typedef struct {
  VECTOR(MapEntry) entries;
  uint32_t *slots; // An entry's index plus one, or 0.
  size_t slot_count;
} Map;

// Returns the value under `key`, or null.
void *map_get(const Map *map, const void *key);

// Tells whether `key` is present, whatever its value.
bool map_has(const Map *map, const void *key);

// Sets the value under `key`.
void map_put(Arena *arena, Map *map, const void *key, const void *value);

// Uses the map as a set: adds `key`, and tells whether it was new.
bool map_add(Arena *arena, Map *map, const void *key);

// Returns the value under `key`, which is made, zeroed, if there is none yet.
#define MAP_ENTRY(arena, map, key, Type) ((Type *)map_entry(arena, map, key, sizeof(Type)))
void *map_entry(Arena *arena, Map *map, const void *key, size_t size);

#endif
