// Builds are made by running corec itself, so that a variant's flags mean just what they do on the
// command line. They then run in turn, so that a change in the machine's load touches all alike.
#include "driver/bench/bench.h"
#include "driver/bench/steps.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/load.h"
#include "driver/paths.h"
#include "support/clock.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_QUOTED_BYTES = 4000 };

const char *bench_file(const Bench *bench, const char *name) {
  return scratch_path(bench->arena, name, bench->diagnostics);
}

void show_progress(Bench *bench, const char *activity) {
  if (bench->progress_shown)
    fputs("\r\033[K", stderr);
  bench->progress_shown = activity && isatty(STDERR_FILENO);
  if (bench->progress_shown)
    fprintf(stderr, "%.70s", activity);
}

void report_failure(Bench *bench, const char *subject, int status, const char *errors_path) {
  show_progress(bench, NULL);
  Bytes errors;
  if (read_whole_file(bench->arena, errors_path, &errors, bench->diagnostics))
    fprintf(stderr, "%.*s", MAX_QUOTED_BYTES, errors.bytes);
  if (errors.length > MAX_QUOTED_BYTES)
    fputs("...\n", stderr);
  report_error(bench->diagnostics, (Span){0}, "%s %s", subject,
               describe_status(bench->arena, status));
}

// Without arguments on the command line, a line "-- args: 10 20" among the file's opening comments
// supplies them.
static bool choose_arguments(Bench *bench) {
  static const char DIRECTIVE[] = "-- args:";
  bench->arguments = bench->options->program_arguments;
  Bytes source;
  if (!read_whole_file(bench->arena, bench->options->frontend.path, &source, bench->diagnostics))
    return false;
  char *rest = (char *)source.bytes;
  for (char *line; !bench->arguments.count && (line = strsep(&rest, "\n")) &&
                   (line[0] == '-' || line[0] == '#');) {
    Process words = {.arena = bench->arena};
    if (strncmp(line, DIRECTIVE, strlen(DIRECTIVE)) == 0)
      process_add_words(&words, line + strlen(DIRECTIVE));
    bench->arguments = words.arguments;
  }
  return true;
}

// Each build has a folder of its own, so that the program finds its usual name in all of them.
static void add_build(Bench *bench, const char *name, const char *flags, bool by_ghc) {
  const char *folder =
      bench_file(bench, arena_format(bench->arena, "build%zu", bench->builds.count));
  mkdir(folder, S_IRWXU); // If this fails, the build does too, and says why.
  const char *stem = path_stem(bench->arena, bench->options->frontend.path);
  const char *executable = arena_format(bench->arena, "%s/%s", folder, stem);
  VECTOR_PUSH(bench->arena, &bench->builds,
              (Build){.name = name, .flags = flags, .by_ghc = by_ghc, .executable = executable});
}

static void plan_builds(Bench *bench) {
  const BenchOptions *options = &bench->options->bench;
  add_build(bench, "boxed", "-fno-worker-wrapper", false);
  add_build(bench, "unboxed", "", false);
  if (options->ghc)
    add_build(bench, "ghc", "-O2", true);
  for (size_t i = 0; i < options->variants.count; i++)
    add_build(bench, options->variants.items[i], options->variants.items[i], false);
}

static void add_corec_command(Process *corec, const Bench *bench, const Build *build) {
  const Options *options = bench->options;
  process_add(corec, own_executable(bench->arena));
  process_add_all(corec, options->build_flags);
  process_add_words(corec, build->flags);
  process_add(corec, "-o");
  process_add(corec, build->executable);
  process_add(corec, "--");
  process_add(corec, options->frontend.path);
  process_add_all(corec, options->link_files);
}

static bool make_build(Bench *bench, Build *build) {
  Process compiler = {
      .arena = bench->arena,
      .input = "/dev/null",
      .output = "/dev/null",
      .errors = bench_file(bench, "errors"),
      .verbose = bench->options->verbose,
  };
  if (!build->by_ghc)
    add_corec_command(&compiler, bench, build);
  else if (!add_ghc_command(&compiler, bench, build))
    return false;

  const char *activity = arena_format(bench->arena, "building '%s'", build->name);
  show_progress(bench, compiler.verbose ? NULL : activity);
  double start = wall_seconds();
  int status;
  if (!process_run(&compiler, &status, bench->diagnostics))
    return false;
  build->compile_seconds = wall_seconds() - start;
  struct stat file;
  if (status != 0 || stat(build->executable, &file) != 0) {
    report_failure(bench, arena_format(bench->arena, "%s failed: the compiler", activity), status,
                   compiler.errors);
    return false;
  }
  build->executable_bytes = (double)file.st_size;
  return true;
}

static bool make_builds(Bench *bench) {
  for (size_t i = 0; i < bench->builds.count; i++)
    if (!make_build(bench, &bench->builds.items[i]))
      return false;
  return true;
}

static bool run_builds(Bench *bench) {
  unsigned rounds = bench->options->bench.runs;
  for (unsigned round = 1; round <= rounds; round++)
    for (size_t i = 0; i < bench->builds.count; i++) {
      Build *build = &bench->builds.items[i];
      show_progress(bench,
                    arena_format(bench->arena, "run %u of %u: %s", round, rounds, build->name));
      if (!measure_run(bench, build))
        return false;
    }
  return true;
}

Status bench_command(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  Bench bench = {.arena = arena, .options = options, .diagnostics = diagnostics};
  bench.program = load_program(arena, options, NULL, diagnostics);
  set_current_stage("corec bench");
  if (!bench.program || !choose_arguments(&bench) || !bench_file(&bench, "errors"))
    return STATUS_FAULTY_INPUT;
  plan_builds(&bench);
  bool measured = make_builds(&bench) && run_builds(&bench);
  show_progress(&bench, NULL);
  clean_up();
  if (!measured)
    return STATUS_FAULTY_INPUT;

  Text text = {.arena = arena};
  if (options->bench.json)
    append_json(&text, &bench);
  else
    append_table(&text, &bench);
  return write_output(arena, "-", text_bytes(&text), FILE_PLAIN, diagnostics) ? STATUS_SUCCESS
                                                                              : STATUS_FAULTY_INPUT;
}
