#include "support/arena.h"

#include "support/heap.h"
#include "support/text.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A block is zeroed whole. So blocks start small, which makes a short-lived arena cheap, and double
// up to a usual size. Only a large arena gets large ones.
enum { FIRST_BLOCK_SIZE = 1 << 12, USUAL_BLOCK_SIZE = 1 << 17, LARGE_BLOCK_SIZE = 1 << 23 };
enum { ALIGNMENT = 8, LARGE_ARENA_SIZE = 1 << 24 };

struct ArenaBlock {
  ArenaBlock *previous;
  size_t size, total; // The second includes the earlier blocks.
  char bytes[];
};

// Returns a zeroed block that arena_clear has kept, or null.
static ArenaBlock *take_spare(Arena *arena) {
  ArenaBlock *block = arena->spares;
  if (!block)
    return NULL;
  arena->spares = block->previous;
  return memset(block, 0, LARGE_BLOCK_SIZE);
}

static void add_block(Arena *arena, size_t needed) {
  size_t total = arena->blocks ? arena->blocks->total : 0;
  size_t size = total < USUAL_BLOCK_SIZE   ? FIRST_BLOCK_SIZE + total
                : total < LARGE_ARENA_SIZE ? USUAL_BLOCK_SIZE
                                           : LARGE_BLOCK_SIZE;
  if (size < sizeof(ArenaBlock) + needed)
    size = sizeof(ArenaBlock) + needed;
  ArenaBlock *block = size == LARGE_BLOCK_SIZE ? take_spare(arena) : NULL;
  block = block ? block : allocate_block(size);
  if (!block) {
    fputs("corec: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  block->previous = arena->blocks;
  block->size = size;
  block->total = total + size;
  *arena = (Arena){block, block->bytes, (char *)block + size, arena->spares};
}

void *arena_allocate(Arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->blocks || size > (size_t)(arena->end - arena->next))
    add_block(arena, size);
  void *memory = arena->next;
  arena->next += size;
  return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = arena_allocate(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
  Text text = {.arena = arena};
  TEXT_FORMAT_ARGUMENTS(&text, format);
  return text.bytes;
}

void arena_clear(Arena *arena) {
  ArenaBlock *spares = arena->spares;
  for (ArenaBlock *block = arena->blocks, *previous; block; block = previous) {
    previous = block->previous;
    if (block->size == LARGE_BLOCK_SIZE) {
      block->previous = spares;
      spares = block;
    } else {
      free_block(block, block->size);
    }
  }
  *arena = (Arena){.spares = spares};
}

void arena_release(Arena *arena) {
  arena_clear(arena);
  for (ArenaBlock *block = arena->spares, *previous; block; block = previous) {
    previous = block->previous;
    free_block(block, block->size);
  }
  arena->spares = NULL;
}
