#include "support/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STEP_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20, LARGE_BLOCK_BYTES = 4 * HUGE_PAGE_BYTES };

void tune_malloc(void) {
#ifdef M_TOP_PAD
  mallopt(M_TOP_PAD, STEP_BYTES);
  mallopt(M_MMAP_THRESHOLD, STEP_BYTES);
  mallopt(M_TRIM_THRESHOLD, 4 * STEP_BYTES);
#endif
}

// The block is never touched, and once it is freed, malloc cuts later ones from the same addresses.
void ask_for_huge_pages(void) {
  size_t size = STEP_BYTES - 2 * HUGE_PAGE_BYTES;
  void *block = aligned_alloc(HUGE_PAGE_BYTES, size);
  if (block)
    madvise(block, size, MADV_HUGEPAGE);
  free(block);
}

void *allocate_block(size_t size) {
  if (size < LARGE_BLOCK_BYTES)
    return calloc(1, size);
  void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    return NULL;
  madvise(block, size, MADV_HUGEPAGE);
  return block;
}

void free_block(void *block, size_t size) {
  if (size < LARGE_BLOCK_BYTES)
    free(block);
  else
    munmap(block, size);
}
