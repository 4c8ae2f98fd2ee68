// Address space from the system, and the limits on how much of it a program may use.
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include "runtime/runtime.h"
#include <sys/mman.h>

#define KILOBYTE ((size_t)1 << 10)
#define MEGABYTE ((size_t)1 << 20)
#define HUGE_PAGE (2 * MEGABYTE)
#define SMALL_START (8 * MEGABYTE) // A space begins with small pages: a short run repays no others.

// Declares NAME_start and NAME_end, the bounds of what the linker has gathered in a section.
#define SECTION_BOUNDS(type, name, section)                                                        \
  OPTIONAL extern type name##_start[] __asm__("__start_" section);                                 \
  OPTIONAL extern type name##_end[] __asm__("__stop_" section)

typedef struct {
  const char *variable; // The environment variable that sets it.
  size_t bytes;
} Limit;

// Returns the limit that the variable sets, or else the fallback. Fails on a malformed size.
Limit corec_read_limit(const char *variable, size_t fallback);

// Fails with "WHAT: ...", the limit and how to raise it, and then the advice.
_Noreturn void corec_exceed_limit(const char *what, Limit limit, const char *advice);

// Returns the memory of the machine, or the limit of the process's cgroup if that is less.
size_t corec_machine_memory(void);

// Returns how much address space the process may use.
size_t corec_address_space(void);

// Like realloc and calloc, but they end the program if there is no memory.
void *corec_resize(void *block, size_t bytes);
void *corec_zeroed(size_t bytes);

// Like sscanf on each line of a file, until one matches. Tells whether one did.
bool corec_scan_file(const char *path, const char *format, ...)
    __attribute__((format(scanf, 2, 3)));

// Maps zeroed memory that costs nothing until it is touched. If the system will not give `bytes`,
// it lowers them by whole huge pages, and ends the program below `least`.
void *corec_map(size_t *bytes, size_t least);

// Like madvise, for the whole huge pages in a range.
void corec_advise(void *start, void *end, int advice);

static inline size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static inline size_t smaller(size_t left, size_t right) {
  return left < right ? left : right;
}

static inline size_t larger(size_t left, size_t right) {
  return left > right ? left : right;
}

static inline size_t bytes_between(const void *start, const void *end) {
  return (size_t)((const char *)end - (const char *)start);
}

#endif
