// The C library's heap, on which both the arenas and LLVM live. With its default settings, a sixth
// of a small compilation goes on page faults and on giving back memory that is soon needed again.
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

// Makes the heap grow in large steps, and keep what is freed. Call it before any thread starts.
void tune_malloc(void);

// Asks that the next megabytes that this thread allocates come in huge pages.
void ask_for_huge_pages(void);

#endif
