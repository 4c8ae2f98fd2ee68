// The state of one `corec bench`, and the steps that it goes through.
#ifndef DRIVER_BENCH_STEPS_H
#define DRIVER_BENCH_STEPS_H

#include "driver/options.h"
#include "driver/process.h"
#include "support/text.h"

// What is measured in each run.
typedef enum {
  CPU_SECONDS,
  WALL_SECONDS,
  ALLOCATED_BYTES,
  COLLECTIONS,
  GC_SECONDS,
  PEAK_BYTES,
} Quantity;
enum { QUANTITY_COUNT = PEAK_BYTES + 1 };

typedef struct {
  double of[QUANTITY_COUNT];
} Run;

typedef struct {
  const char *name;
  const char *flags;
  bool by_ghc;
  const char *executable;
  double compile_seconds, executable_bytes;
  VECTOR(Run) runs;
} Build;

// Every benchmark starts with these two builds. Ratios are to the second.
enum { BOXED_BUILD, UNBOXED_BUILD };

typedef struct {
  Arena *arena;
  const Options *options;
  Diagnostics *diagnostics;
  const Program *program;
  StringVector arguments;
  VECTOR(Build) builds;
  bool progress_shown;
} Bench;

// Returns the path of a file in the scratch folder, which bench_command has made.
const char *bench_file(const Bench *bench, const char *name);

// Replaces the line of progress, if standard error is a terminal. Null takes it away.
void show_progress(Bench *bench, const char *activity);

// Reports that `subject` ended with `status`, and quotes the file that took its standard error.
void report_failure(Bench *bench, const char *subject, int status, const char *errors_path);

// Fills in the command by which GHC makes `build`. Returns false after reporting an error.
bool add_ghc_command(Process *ghc, Bench *bench, const Build *build);

// Runs a build once and records the run. Its output must equal that of the very first run.
// Returns false after reporting an error.
bool measure_run(Bench *bench, Build *build);

// Each appends the results.
void append_table(Text *text, const Bench *bench);
void append_json(Text *text, const Bench *bench);

#endif
