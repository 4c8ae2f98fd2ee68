// corec: reads the command line and does what it asks.
#include "driver/bench/bench.h"
#include "driver/check_rules/check_rules.h"
#include "driver/compile.h"
#include "driver/files.h"
#include "driver/help.h"
#include "driver/load.h"
#include "driver/runtime.h"
#include "driver/supervise.h"
#include "passes/canonicalize/patterns/patterns.h"

static bool append_rule_list(Text *text, const Options *options, Diagnostics *diagnostics) {
  const Program *program = NULL;
  if (options->frontend.path && !(program = load_program(text->arena, options, NULL, diagnostics)))
    return false;
  list_rewrites(text, program);
  return true;
}

static bool append_runtime_path(Text *text, const Options *options, Diagnostics *diagnostics) {
  const char *path = runtime_path(text->arena, options, diagnostics);
  if (path)
    text_format(text, "%s\n", path);
  return path != NULL;
}

static Status perform(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  Text answer = {.arena = arena};
  bool answered = true;
  switch (options->command) {
  case COMMAND_COMPILE:
    return compile_command(arena, options, diagnostics);
  case COMMAND_RUN:
    return run_command(arena, options, diagnostics);
  case COMMAND_BENCH:
    return bench_command(arena, options, diagnostics);
  case COMMAND_CHECK_RULES:
    return check_rules_command(arena, options, diagnostics);
  case COMMAND_HELP:
    append_help(&answer);
    break;
  case COMMAND_VERSION:
    append_version(&answer);
    break;
  case COMMAND_LIST_PASSES:
    append_pass_list(&answer);
    break;
  case COMMAND_LIST_RULES:
    answered = append_rule_list(&answer, options, diagnostics);
    break;
  case COMMAND_PRINT_RUNTIME:
    answered = append_runtime_path(&answer, options, diagnostics);
    break;
  }
  return answered && write_output(arena, "-", text_bytes(&answer), FILE_PLAIN, diagnostics)
             ? STATUS_SUCCESS
             : STATUS_FAULTY_INPUT;
}

static int corec(int argc, char **argv) {
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_for_stderr();
  Options options;
  if (!parse_options(&arena, argc, argv, &options, &diagnostics))
    return STATUS_FAULTY_COMMAND;
  return perform(&arena, &options, &diagnostics);
}

int main(int argc, char **argv) {
  supervise(corec, argc, argv);
}
