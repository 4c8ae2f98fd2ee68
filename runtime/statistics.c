#include "runtime/heap.h"
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Statistics corec_statistics;
static bool as_json;

int64_t corec_cpu_nanoseconds(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void report_totals(const Statistics *totals) {
  size_t peak = 0; // Not from getrusage, which counts the process's earlier program: `corec run`.
  corec_scan_file("/proc/self/status", "VmHWM: %zu", &peak);
  fprintf(stderr,
          as_json ? "{\"allocated_bytes\": %zu, \"copied_bytes\": %zu, \"max_live_bytes\": %zu, "
                    "\"max_rss_bytes\": %zu, \"collections\": %zu, \"major_collections\": %zu, "
                    "\"gc_seconds\": %.6f, \"cpu_seconds\": %.6f}\n"
                  : "%15zu bytes allocated\n%15zu bytes copied\n%15zu bytes live at most\n"
                    "%15zu bytes of memory at most\n%15zu collections, %zu of them major\n"
                    "%15.3f seconds collecting\n%15.3f seconds in all\n",
          totals->allocated_bytes + corec_nursery_used(), totals->copied_bytes,
          totals->max_live_bytes, peak * KILOBYTE, totals->collections, totals->major_collections,
          (double)totals->gc_nanoseconds / 1e9, (double)corec_cpu_nanoseconds() / 1e9);
}

COLD static void report(void) {
  locale_t earlier = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); // For decimal points.
  if (corec_report_profiles)
    corec_report_profiles();
  if (corec_statistics.wanted)
    report_totals(&corec_statistics);
  uselocale(earlier);
}

COLD void corec_start_statistics(void) {
  const char *setting = getenv("COREC_STATS");
  corec_statistics.wanted = setting && *setting && strcmp(setting, "0") != 0;
  as_json = setting && strcmp(setting, "json") == 0;
  atexit(report);
}
