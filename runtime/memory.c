#include "runtime/memory.h"
#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char UNITS[] = "KMGT";
static const size_t LARGEST_LIMIT = (size_t)1 << 46;

// A size is written like 4096, 512M or 2gb.
COLD Limit corec_read_limit(const char *variable, size_t fallback) {
  const char *text = getenv(variable);
  if (!text || !*text)
    return (Limit){variable, fallback};
  char *rest = NULL;
  size_t number = strtoull(text, &rest, 10);
  const char *unit = *rest ? strchr(UNITS, toupper((unsigned char)*rest)) : NULL;
  size_t shift = unit ? 10 * (size_t)(unit - UNITS + 1) : 0;
  rest += unit != NULL;
  if (!isdigit((unsigned char)*text) || !number || (*rest && strcasecmp(rest, "B") != 0))
    corec_stop("%s=%s is not a size; write one like 512M or 4G", variable, text);
  return (Limit){variable, smaller(number, LARGEST_LIMIT >> shift) << shift};
}

void corec_exceed_limit(const char *what, Limit limit, const char *advice) {
  size_t unit = limit.bytes >= 16 * MEGABYTE || limit.bytes % MEGABYTE == 0 ? 1 : 0;
  size_t count = round_up(limit.bytes, KILOBYTE) >> (10 * (unit + 1));
  corec_stop("%s: the limit is %zu%c; to raise it, set for example %s=%zu%c%s", what, count,
             UNITS[unit], limit.variable, 2 * count, UNITS[unit], advice);
}

COLD bool corec_scan_file(const char *path, const char *format, ...) {
  FILE *file = fopen(path, "re");
  bool matches = false;
  for (char line[PATH_MAX]; file && !matches && fgets(line, sizeof line, file);) {
    va_list results;
    va_start(results, format);
    matches = vsscanf(line, format, results) > 0;
    va_end(results);
  }
  if (file)
    fclose(file);
  return matches;
}

// The process's cgroup is on a line "N:memory:GROUP" in version 1, and "0::GROUP" in version 2. The
// limits of the groups above it apply too.
COLD size_t corec_machine_memory(void) {
  size_t least = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), limit;
  char group[PATH_MAX] = "", path[2 * PATH_MAX];
  bool is_first_version = corec_scan_file("/proc/self/cgroup", "%*d:memory:%[^\n]", group);
  if (!is_first_version)
    corec_scan_file("/proc/self/cgroup", "0::%[^\n]", group);
  for (char *end = strchr(group, 0); end; end = strrchr(group, '/')) {
    *end = 0;
    (void)snprintf(path, sizeof path,
                   is_first_version ? "/sys/fs/cgroup/memory%s/memory.limit_in_bytes"
                                    : "/sys/fs/cgroup%s/memory.max",
                   group);
    if (corec_scan_file(path, "%zu", &limit))
      least = smaller(least, limit);
  }
  return least;
}

COLD size_t corec_address_space(void) {
  struct rlimit all = {RLIM_INFINITY, 0}, data = all;
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  return smaller(LARGEST_LIMIT, smaller(all.rlim_cur, data.rlim_cur));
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

// A huge page costs a tenth of what its small ones do, so callers need only say where to avoid
// them.
COLD void *corec_map(size_t *bytes, size_t least) {
  for (; *bytes >= least; *bytes = (*bytes + least - 1) / 2 / HUGE_PAGE * HUGE_PAGE) {
    void *start = mmap(NULL, *bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) {
      madvise(start, *bytes, MADV_HUGEPAGE);
      return start;
    }
  }
  corec_out_of_memory();
}

void corec_advise(void *start, void *end, int advice) {
  char *first = (char *)start + (round_up((size_t)start, HUGE_PAGE) - (size_t)start);
  char *last = (char *)end - (size_t)end % HUGE_PAGE;
  if (first < last)
    madvise(first, bytes_between(first, last), advice);
}
