#include "support/name.h"

#include "support/text.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  Name name;
  uint32_t length, hash;
} Slot;

// Names are compared across every stage, so there is one table for the whole process.
static struct {
  Arena arena;
  Slot *slots;
  size_t count, capacity;
} table;

// FNV-1a.
uint64_t hash_bytes(const char *bytes, size_t length) {
  uint64_t hash = UINT64_C(14695981039346656037);
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(1099511628211);
  return hash;
}

static bool slots_match(const Slot *left, const Slot *right) {
  return left->hash == right->hash && left->length == right->length &&
         (!left->length || memcmp(left->name, right->name, left->length) == 0);
}

static Slot *find_slot(const Slot *wanted) {
  size_t index = wanted->hash & (table.capacity - 1);
  while (table.slots[index].name && !slots_match(&table.slots[index], wanted))
    index = (index + 1) & (table.capacity - 1);
  return &table.slots[index];
}

static void grow_table(void) {
  const Slot *old = table.slots;
  size_t old_capacity = table.capacity;
  table.capacity = old ? 4 * old_capacity : 1 << 14;
  table.slots = NEW_ARRAY(&table.arena, Slot, table.capacity);
  for (size_t i = 0; old && i < old_capacity; i++)
    if (old[i].name)
      *find_slot(&old[i]) = old[i];
}

Name intern_bytes(const char *bytes, size_t length) {
  if (2 * table.count >= table.capacity)
    grow_table();
  Slot wanted = {bytes, (uint32_t)length, (uint32_t)hash_bytes(bytes, length)};
  Slot *slot = find_slot(&wanted);
  if (!slot->name) {
    char *copy = arena_allocate(&table.arena, length + 1);
    wanted.name = length ? memcpy(copy, bytes, length) : copy;
    *slot = wanted;
    table.count++;
  }
  return slot->name;
}

Name intern(const char *text) {
  return intern_bytes(text, strlen(text));
}

Name intern_format(const char *format, ...) {
  char buffer[256];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(buffer, sizeof buffer, format, arguments);
  va_end(arguments);
  if (length >= 0 && (size_t)length < sizeof buffer)
    return intern(buffer);

  Arena arena = {0};
  Text text = {.arena = &arena};
  va_start(arguments, format);
  text_vformat(&text, format, arguments);
  va_end(arguments);
  Name name = intern(text_string(&text));
  arena_release(&arena);
  return name;
}
