#include "runtime/memory.h"
#include "runtime/exit.h"
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const char UNITS[] = "KMGT";
static const size_t LARGEST_LIMIT = (size_t)1 << 46;

// Reads a size such as 4096, 512M or 2gb. Returns 0 if the text is not one.
static size_t parse_size(const char *text) {
  if (!isdigit((unsigned char)*text))
    return 0;
  char *rest = NULL;
  size_t number = strtoull(text, &rest, 10);
  size_t shift = 0;
  const char *unit = *rest ? strchr(UNITS, toupper((unsigned char)*rest)) : NULL;
  if (unit) {
    shift = 10 * (size_t)(unit - UNITS + 1);
    rest++;
  }
  if (toupper((unsigned char)*rest) == 'B')
    rest++;
  return *rest ? 0 : smaller(number, LARGEST_LIMIT >> shift) << shift;
}

COLD Limit corec_read_limit(const char *variable, size_t fallback) {
  const char *text = getenv(variable);
  if (!text || !*text)
    return (Limit){variable, fallback};
  size_t bytes = parse_size(text);
  if (!bytes)
    corec_stop("%s=%s is not a size; write one like 512M or 4G", variable, text);
  return (Limit){variable, bytes};
}

void corec_exceed_limit(const char *what, Limit limit, const char *advice) {
  size_t unit = limit.bytes >= 16 * MEGABYTE || limit.bytes % MEGABYTE == 0 ? 1 : 0;
  size_t count = round_up(limit.bytes, KILOBYTE) >> (10 * (unit + 1));
  corec_stop("%s: the limit is %zu%c; to raise it, set for example %s=%zu%c%s", what, count,
             UNITS[unit], limit.variable, 2 * count, UNITS[unit], advice);
}

// Returns the least limit that a cgroup or one above it has in the file. It cuts the group's name.
static size_t cgroup_limit(const char *hierarchy, char *group, const char *name) {
  size_t least = SIZE_MAX;
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    char path[PATH_MAX], line[32];
    *end = 0;
    (void)snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", hierarchy, group, name);
    FILE *file = fopen(path, "re");
    if (file && fgets(line, sizeof line, file) && isdigit((unsigned char)*line))
      least = smaller(least, strtoull(line, NULL, 10));
    if (file)
      fclose(file);
  }
  return least;
}

// The process's cgroup is on a line "0::GROUP" in version 2, and "N:memory:GROUP" in version 1.
COLD size_t corec_machine_memory(void) {
  static size_t bytes;
  if (bytes)
    return bytes;
  bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  FILE *groups = fopen("/proc/self/cgroup", "re");
  for (char line[PATH_MAX], *found; groups && fgets(line, sizeof line, groups);)
    if ((found = strstr(line, "::/")))
      bytes = smaller(bytes, cgroup_limit("", found + 2, "memory.max"));
    else if ((found = strstr(line, ":memory:")))
      bytes = smaller(bytes, cgroup_limit("/memory", found + 8, "memory.limit_in_bytes"));
  if (groups)
    fclose(groups);
  return bytes;
}

static size_t resource_limit(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

COLD size_t corec_address_space(void) {
  return smaller(LARGEST_LIMIT, smaller(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
}

void *corec_resize(void *block, size_t bytes) {
  void *resized = realloc(block, bytes);
  if (!resized)
    corec_out_of_memory();
  return resized;
}

void *corec_zeroed(size_t bytes) {
  return memset(corec_resize(NULL, bytes), 0, bytes);
}

// The mapping suits huge pages, but whether it gets them is left to the system. A virtual machine
// that returns free ones to its host can take several times as long to supply them as small ones.
COLD void *corec_map(size_t bytes) {
  bytes = round_up(bytes, HUGE_PAGE);
  char *mapped = mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED)
    return NULL;
  size_t skipped = round_up((size_t)mapped, HUGE_PAGE) - (size_t)mapped;
  if (skipped)
    munmap(mapped, skipped);
  munmap(mapped + skipped + bytes, HUGE_PAGE - skipped);
  return mapped + skipped;
}

void corec_unmap(void *start, size_t bytes) {
  if (bytes)
    munmap(start, round_up(bytes, HUGE_PAGE));
}

// One page at a time, since a range that was pieced together cannot move as one.
COLD void corec_move_pages(void *from, void *to, size_t bytes) {
  for (size_t done = 0; done < bytes; done += HUGE_PAGE)
    if (mremap((char *)from + done, HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE | MREMAP_FIXED,
               (char *)to + done) == MAP_FAILED)
      corec_out_of_memory();
}

void corec_release(void *start, void *end) {
  char *first = (char *)start + (round_up((size_t)start, HUGE_PAGE) - (size_t)start);
  char *last = (char *)end - (size_t)end % HUGE_PAGE;
  if (first < last)
    madvise(first, bytes_between(first, last), MADV_DONTNEED);
}

void corec_use_small_pages(void *start, size_t bytes) {
  madvise(start, bytes, MADV_NOHUGEPAGE);
}
