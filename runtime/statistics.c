#include "runtime/statistics.h"
#include "runtime/heap.h"
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Statistics corec_statistics;

COLD void corec_start_statistics(void) {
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

COLD void corec_report_statistics(void) {
  static bool reported;
  if (reported)
    return;
  reported = true;
  locale_t earlier = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); // For decimal points.
  if (corec_statistics.report_allocation)
    corec_statistics.report_allocation();
  if (corec_statistics.report_heap)
    corec_statistics.report_heap();
  if (corec_statistics.wanted)
    report_totals(&corec_statistics);
  uselocale(earlier);
}
