#include "runtime/statistics.h"
#include "runtime/heap.h"
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

SECTION_BOUNDS(AllocationSite, sites, SITES_SECTION);

Statistics corec_statistics;

void corec_start_statistics(void) {
  const char *setting = getenv("COREC_STATS");
  corec_statistics.wanted = setting && *setting && strcmp(setting, "0") != 0;
  corec_statistics.as_json = setting && strcmp(setting, "json") == 0;
}

double corec_seconds(void) {
  struct timespec now = {0};
  if (corec_statistics.wanted)
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int by_name(const void *left, const void *right) {
  const AllocationSite *first = left, *second = right;
  int order = strcmp(first->place, second->place);
  return order ? order : strcmp(first->kind, second->kind);
}

static int by_bytes(const void *left, const void *right) {
  const AllocationSite *first = left, *second = right;
  if (first->bytes == second->bytes)
    return by_name(left, right);
  return first->bytes > second->bytes ? -1 : 1;
}

// Adds up the sites of the same place and kind, and sorts them, largest first. Returns their count.
static size_t merge_sites(AllocationSite *sites, size_t count) {
  qsort(sites, count, sizeof *sites, by_name);
  size_t merged = 0;
  for (size_t i = 0; i < count; i++) {
    if (merged && by_name(&sites[merged - 1], &sites[i]) == 0) {
      sites[merged - 1].bytes += sites[i].bytes;
      sites[merged - 1].objects += sites[i].objects;
    } else if (sites[i].objects) {
      sites[merged++] = sites[i];
    }
  }
  qsort(sites, merged, sizeof *sites, by_bytes);
  return merged;
}

static void print_sites(const char *title, const AllocationSite *sites, size_t count) {
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++)
    total += sites[i].bytes;
  fprintf(stderr, "%s\n%15s %6s %13s  kind\n", title, "bytes", "share", "objects");
  for (const AllocationSite *site = sites; site < sites + count; site++) {
    fprintf(stderr, "%15" PRIu64 " %5.1f%% %13" PRIu64 "  ", site->bytes,
            100.0 * (double)site->bytes / (double)total, site->objects);
    fprintf(stderr, "%-*s%s%s\n", *site->place ? 12 : 0, site->kind, *site->place ? " " : "",
            site->place);
  }
}

static void report_profile(AllocationSite *sites, size_t count) {
  count = merge_sites(sites, count);
  print_sites("allocation by source line", sites, count);
  for (size_t i = 0; i < count; i++)
    sites[i].place = "";
  print_sites("allocation by kind", sites, merge_sites(sites, count));
}

// Not from getrusage, which also counts the program that this process ran before: `corec run`.
static size_t peak_memory(void) {
  static const char LABEL[] = "VmHWM:";
  size_t kilobytes = 0;
  char line[128];
  FILE *status = fopen("/proc/self/status", "re");
  if (!status)
    return 0;
  while (fgets(line, sizeof line, status))
    if (strncmp(line, LABEL, sizeof LABEL - 1) == 0)
      kilobytes = strtoull(line + sizeof LABEL - 1, NULL, 10);
  fclose(status);
  return kilobytes * KILOBYTE;
}

static void report_totals(const Statistics *totals) {
  fprintf(stderr,
          totals->as_json
              ? "{\"allocated_bytes\": %zu, \"copied_bytes\": %zu, \"max_live_bytes\": %zu, "
                "\"max_rss_bytes\": %zu, \"collections\": %zu, \"major_collections\": %zu, "
                "\"gc_seconds\": %.6f, \"cpu_seconds\": %.6f}\n"
              : "%15zu bytes allocated\n%15zu bytes copied\n%15zu bytes live at most\n"
                "%15zu bytes of memory at most\n%15zu collections, %zu of them major\n"
                "%15.3f seconds collecting\n%15.3f seconds in all\n",
          totals->allocated_bytes + corec_nursery_used(), totals->copied_bytes,
          totals->max_live_bytes, peak_memory(), totals->collections, totals->major_collections,
          totals->gc_seconds, corec_seconds());
}

void corec_report_statistics(void) {
  static bool reported;
  if (reported)
    return;
  reported = true;
  if (sites_start)
    report_profile(sites_start, bytes_between(sites_start, sites_end) / sizeof *sites_start);
  locale_t earlier = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); // For decimal points.
  if (corec_report_heap)
    corec_report_heap();
  if (corec_statistics.wanted)
    report_totals(&corec_statistics);
  uselocale(earlier);
}

void corec_profile_allocation(void) {}
