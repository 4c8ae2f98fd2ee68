// What COREC_STATS and --profile-alloc report at exit.
#ifndef RUNTIME_STATISTICS_H
#define RUNTIME_STATISTICS_H

#include "runtime/memory.h"

typedef struct {
  bool wanted, as_json;
  size_t allocated_bytes; // Up to the last collection.
  size_t copied_bytes;
  size_t max_live_bytes; // As major collections found it.
  size_t collections, major_collections;
  double gc_seconds;
  void (*report_allocation)(void), (*report_heap)(void); // Null unless there is such a profile.
} Statistics;

extern Statistics corec_statistics;

// Reads COREC_STATS.
void corec_start_statistics(void);

// Returns the processor time used so far, or 0 if no statistics are wanted.
double corec_seconds(void);

// Prints what was asked for on standard error. Only the first call does anything.
void corec_report_statistics(void);

#endif
