// The C library's heap, on which both the arenas and LLVM live. With its default settings, a sixth
// of a small compilation goes on page faults and on giving back memory that is soon needed again.
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <stddef.h>

// Makes the heap grow in large steps, and keep what is freed. Call it before any thread starts.
void tune_malloc(void);

// Asks that the next megabytes that this thread allocates come in huge pages.
void ask_for_huge_pages(void);

// Returns zeroed memory, or null. A large block is in huge pages, in which a large program is
// walked a fifth faster.
void *allocate_block(size_t size);

// Gives back what allocate_block returned for that size.
void free_block(void *block, size_t size);

#endif
