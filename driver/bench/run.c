// One measured run of one build.
//
// Standard input is recorded as the first run reads it, and replayed to the others. Reading it all
// beforehand would wait for ever on a pipe that stays open and that the program never touches.
#include "driver/bench/steps.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where each runtime's statistics start on standard error, and what it calls each quantity.
typedef struct {
  const char *setting, *opening;
  const char *keys[QUANTITY_COUNT];
} Statistics;

static const Statistics COREC_STATISTICS = {
    "COREC_STATS=json",
    "{\"",
    {[ALLOCATED_BYTES] = "\"allocated_bytes\"",
     [COLLECTIONS] = "\"collections\"",
     [GC_SECONDS] = "\"gc_seconds\""},
};

static const Statistics GHC_STATISTICS = {
    "GHCRTS=-t --machine-readable",
    " [(\"bytes allocated\"",
    {[ALLOCATED_BYTES] = "\"bytes allocated\"",
     [COLLECTIONS] = "\"num_GCs\"",
     [GC_SECONDS] = "\"GC_cpu_seconds\""},
};

// Copies standard input to both files, until it ends or the program closes the pipe.
static bool relay_input(int pipe_end, int record) {
  char block[1 << 16];
  struct pollfd files[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = pipe_end}};
  while (poll(files, LENGTH(files), -1) > 0 && !files[1].revents) {
    ssize_t count = read(STDIN_FILENO, block, sizeof block);
    if (count <= 0)
      break;
    if (!write_all(record, (Bytes){block, (size_t)count}))
      return false;
    if (!write_all(pipe_end, (Bytes){block, (size_t)count}))
      break;
  }
  return true;
}

// A terminal is not recorded: the program finds its input empty.
static bool run_recording(Bench *bench, Process *process, int *status) {
  int ends[2], record = open(process->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  bool recorded = record >= 0 && pipe2(ends, O_CLOEXEC) == 0, started = false;
  int error = errno;
  if (recorded) {
    process->input = arena_format(bench->arena, "/proc/self/fd/%d", ends[0]);
    started = process_start(process, bench->diagnostics);
    close(ends[0]);
    void (*old_handler)(int) = signal(SIGPIPE, SIG_IGN);
    recorded = !started || isatty(STDIN_FILENO) || relay_input(ends[1], record);
    error = errno;
    signal(SIGPIPE, old_handler);
    close(ends[1]);
  }
  if (record >= 0)
    close(record);
  if (started)
    *status = await_child();
  if (!recorded)
    report_error(bench->diagnostics, (Span){0}, "cannot record standard input: %s",
                 strerror(error));
  return started && recorded;
}

static char *find_last(char *text, const char *wanted) {
  char *last = NULL;
  for (char *found = text; (found = strstr(found, wanted)); found++)
    last = found;
  return last;
}

// Reads the statistics, and cuts them off the file so that a failure is quoted without them.
static bool take_statistics(Bench *bench, const Statistics *format, const char *path, Run *run) {
  Arena arena = {0};
  Bytes errors;
  char *start = NULL;
  if (read_whole_file(&arena, path, &errors, bench->diagnostics)) {
    char *after_nul = memrchr(errors.bytes, '\0', errors.length);
    start = find_last(after_nul ? after_nul + 1 : (char *)errors.bytes, format->opening);
  }
  bool complete = start != NULL;
  for (size_t quantity = 0; complete && quantity < QUANTITY_COUNT; quantity++) {
    const char *key = format->keys[quantity];
    const char *found = key ? strstr(start, key) : NULL;
    if (found)
      run->of[quantity] = strtod(found + strlen(key) + strspn(found + strlen(key), ":, \""), NULL);
    complete = found || !key;
  }
  complete = complete && truncate(path, start - errors.bytes) == 0;
  arena_release(&arena);
  return complete;
}

// Reads the line that `measure` wrote.
static bool read_usage(Bench *bench, const char *path, int *status, Run *run) {
  Bytes report;
  if (!read_whole_file(bench->arena, path, &report, bench->diagnostics))
    return false;
  char *next;
  *status = (int)strtol(report.bytes, &next, 10);
  run->of[CPU_SECONDS] = strtod(next, &next);
  run->of[WALL_SECONDS] = strtod(next, &next);
  run->of[PEAK_BYTES] = strtod(next, &next);
  return true;
}

// Returns the number of the first line in which the texts differ, or 0.
static size_t first_difference(Bytes left, Bytes right) {
  size_t line = 1, index = 0;
  for (; index < left.length && index < right.length && left.bytes[index] == right.bytes[index];
       index++)
    line += left.bytes[index] == '\n';
  return index == left.length && index == right.length ? 0 : line;
}

static bool output_agrees(Bench *bench, const Build *build, const char *path) {
  Arena arena = {0};
  Bytes expected, actual;
  bool readable =
      read_whole_file(&arena, bench_file(bench, "expected"), &expected, bench->diagnostics) &&
      read_whole_file(&arena, path, &actual, bench->diagnostics);
  size_t line = readable ? first_difference(expected, actual) : 0;
  arena_release(&arena);
  if (line) {
    show_progress(bench, NULL);
    report_error(bench->diagnostics, (Span){0},
                 "the output of '%s' differs at line %zu from that of the first run of '%s'\n"
                 "only a program that prints the same each time can be compared",
                 build->name, line, bench->builds.items[0].name);
  }
  return readable && !line;
}

static void report_failed_run(Bench *bench, const Build *build, int status,
                              const char *errors_path) {
  report_failure(bench, arena_format(bench->arena, "the program, built as '%s',", build->name),
                 status, errors_path);
  if (!bench->arguments.count)
    report_note(bench->diagnostics, (Span){0}, "to give it arguments: corec bench %s -- ARGS",
                bench->options->frontend.path);
}

bool measure_run(Bench *bench, Build *build) {
  const Statistics *format = build->by_ghc ? &GHC_STATISTICS : &COREC_STATISTICS;
  const char *measure = installed_path(bench->arena, "measure", bench->diagnostics);
  const char *usage_path = bench_file(bench, "usage");
  bool first = bench->builds.items[0].runs.count == 0;
  Process process = {
      .arena = bench->arena,
      .setting = format->setting,
      .input = bench_file(bench, "input"),
      .output = bench_file(bench, first ? "expected" : "output"),
      .errors = bench_file(bench, "errors"),
  };
  process_add(&process, measure);
  process_add(&process, usage_path);
  process_add(&process, build->executable);
  process_add_all(&process, bench->arguments);

  Run run = {0};
  int status;
  if (!measure || !(first ? run_recording(bench, &process, &status)
                          : process_run(&process, &status, bench->diagnostics)))
    return false;
  if (status == 0 && !read_usage(bench, usage_path, &status, &run))
    return false;
  bool has_statistics = take_statistics(bench, format, process.errors, &run);
  if (status != 0) {
    report_failed_run(bench, build, status, process.errors);
    return false;
  }
  if (!has_statistics) {
    show_progress(bench, NULL);
    report_error(bench->diagnostics, (Span){0}, "'%s' ended without printing its statistics",
                 build->name);
    return false;
  }
  VECTOR_PUSH(bench->arena, &build->runs, run);
  return first || output_agrees(bench, build, process.output);
}
