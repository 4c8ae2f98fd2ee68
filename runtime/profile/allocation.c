// --profile-alloc: the report of what generated code has counted.
#include "runtime/statistics.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SECTION_BOUNDS(AllocationSite, sites, SITES_SECTION);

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

static void report(void) {
  AllocationSite *sites = sites_start;
  size_t count = merge_sites(sites, (size_t)(sites_end - sites_start));
  print_sites("allocation by source line", sites, count);
  for (size_t i = 0; i < count; i++)
    sites[i].place = "";
  print_sites("allocation by kind", sites, merge_sites(sites, count));
}

void corec_profile_allocation(void) {
  corec_statistics.report_allocation = report;
}
