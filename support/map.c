#include "support/map.h"

// A map this small has no index and is searched in order.
enum { LARGEST_UNINDEXED = 8 };

// Returns the slot that holds `key`, or the empty one where it belongs.
static uint32_t *find_slot(const Map *map, const void *key) {
  size_t mask = map->slot_count - 1;
  size_t index = (size_t)(((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & mask;
  while (map->slots[index] && map->entries.items[map->slots[index] - 1].key != key)
    index = (index + 1) & mask;
  return &map->slots[index];
}

static MapEntry *find_entry(const Map *map, const void *key) {
  if (map->slots) {
    uint32_t slot = *find_slot(map, key);
    return slot ? &map->entries.items[slot - 1] : NULL;
  }
  for (size_t i = 0; i < map->entries.count; i++)
    if (map->entries.items[i].key == key)
      return &map->entries.items[i];
  return NULL;
}

static void append_entry(Arena *arena, Map *map, const void *key, const void *value) {
  VECTOR_PUSH(arena, &map->entries, (MapEntry){key, (void *)value});
  size_t count = map->entries.count;
  if (count <= LARGEST_UNINDEXED)
    return;
  size_t indexed = count - 1;
  if (2 * count > map->slot_count) {
    map->slot_count = map->slot_count ? 4 * map->slot_count : (size_t)8 * LARGEST_UNINDEXED;
    map->slots = NEW_ARRAY(arena, uint32_t, map->slot_count);
    indexed = 0;
  }
  for (size_t i = indexed; i < count; i++)
    *find_slot(map, map->entries.items[i].key) = (uint32_t)i + 1;
}

void *map_get(const Map *map, const void *key) {
  const MapEntry *entry = find_entry(map, key);
  return entry ? entry->value : NULL;
}

bool map_has(const Map *map, const void *key) {
  return find_entry(map, key) != NULL;
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
  MapEntry *entry = find_entry(map, key);
  if (entry)
    entry->value = (void *)value;
  else
    append_entry(arena, map, key, value);
}

bool map_add(Arena *arena, Map *map, const void *key) {
  if (map_has(map, key))
    return false;
  append_entry(arena, map, key, key);
  return true;
}

void *map_entry(Arena *arena, Map *map, const void *key, size_t size) {
  void *entry = map_get(map, key);
  if (!entry) {
    entry = arena_allocate(arena, size);
    map_put(arena, map, key, entry);
  }
  return entry;
}
