#include "support/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STEP_BYTES = 32 << 20, HUGE_PAGE_BYTES = 2 << 20 };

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
