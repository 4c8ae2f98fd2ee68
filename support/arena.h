// Region allocation: objects are never freed one by one, only all together.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

// A zeroed Arena is empty and ready for use.
typedef struct {
  ArenaBlock *blocks;
  char *next, *end;
  ArenaBlock *spares;
} Arena;

// Returns zeroed memory aligned for pointers and doubles. Ends the compiler if there is none.
void *arena_allocate(Arena *arena, size_t size);

// Returns a copy of `size` bytes; `bytes` may be null if `size` is 0.
void *arena_copy(Arena *arena, const void *bytes, size_t size);

// Returns a formatted string.
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Frees everything in the arena and leaves it empty.
void arena_release(Arena *arena);

// Empties the arena too, but keeps its large blocks for what comes next. Fresh pages from the
// system would take up to a third of the time of a pass over a large program.
void arena_clear(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
#define COPY_ARRAY(arena, Type, items, count)                                                      \
  ((Type *)arena_copy(arena, (const void *)(items), sizeof(Type) * (count)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#endif
