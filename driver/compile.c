#include "driver/compile.h"
#include "core/print.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/header.h"
#include "driver/link.h"
#include "driver/load.h"
#include "driver/observer.h"
#include "driver/paths.h"
#include "driver/process.h"
#include "passes/canonicalize/patterns/patterns.h"
#include "passes/pipeline.h"
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  const Options *options;
  Diagnostics *diagnostics;
  Observer observer;
  Program *program;
  Inputs inputs;
  Bytes output;
} Compilation;

static bool knows_disabled_rules(const Compilation *compilation) {
  StringVector names = compilation->options->passes.disabled_rules;
  for (size_t i = 0; i < names.count; i++)
    if (!is_rewrite_name(compilation->program, names.items[i])) {
      report_error(compilation->diagnostics, (Span){0},
                   "there is no rule named '%s'; 'corec --list-rules FILE' lists them",
                   names.items[i]);
      return false;
    }
  return true;
}

// Tells whether the output is a file that the user named or that the program imports.
static bool output_is_input(const Compilation *compilation) {
  const Options *options = compilation->options;
  if (is_same_file(options->output, options->frontend.path))
    return true;
  for (size_t i = 0; i < options->link_files.count; i++)
    if (is_same_file(options->output, options->link_files.items[i]))
      return true;
  for (size_t i = 0; i < compilation->inputs.entries.count; i++)
    if (is_same_file(options->output, compilation->inputs.entries.items[i].key))
      return true;
  return false;
}

// Catches a slip such as `corec main.core -o helper.c`. Core may replace a .core file, but not one
// that is named like a module: an import that defines no value escapes output_is_input.
static bool output_is_source(const Options *options) {
  const char *extension = path_extension(options->output);
  if (access(options->output, F_OK) != 0)
    return false;
  if (options->emit == EMIT_CORE && strcmp(extension, ".core") == 0)
    return isupper((unsigned char)*path_last_part(options->output)) &&
           !file_starts_with(options->output, "{-# CORE");
  return is_program_path(options->output) || strcmp(extension, ".c") == 0;
}

static bool output_is_safe(const Compilation *compilation) {
  const Options *options = compilation->options;
  if (options->command == COMMAND_RUN || strcmp(options->output, "-") == 0)
    return true;
  bool is_input = output_is_input(compilation);
  if (!is_input && !output_is_source(options))
    return true;
  report_error(compilation->diagnostics, (Span){0},
               "the output would overwrite the %s file '%s'; choose another name with -o",
               is_input ? "input" : "source", options->output);
  return false;
}

static bool link_files_exist(const Compilation *compilation) {
  StringVector files = compilation->options->link_files;
  for (size_t i = 0; i < files.count; i++)
    if (access(files.items[i], R_OK) != 0) {
      report_error(compilation->diagnostics, (Span){0}, "cannot read '%s': %s", files.items[i],
                   strerror(errno));
      return false;
    }
  return true;
}

static bool read_stage(Compilation *compilation) {
  double start = wall_seconds();
  compilation->program = load_program(compilation->arena, compilation->options,
                                      &compilation->inputs, compilation->diagnostics);
  observe_time(&compilation->observer, "frontend", wall_seconds() - start);
  return compilation->program != NULL;
}

static bool optimise_stage(Compilation *compilation) {
  PassOptions passes = compilation->options->passes;
  passes.after_pass = observe_pass;
  passes.observer = &compilation->observer;
  observe_start(&compilation->observer, compilation->program);
  return run_pipeline(compilation->program, &passes, compilation->diagnostics);
}

static bool print_stage(Compilation *compilation) {
  set_current_stage("the printer");
  const char *only = compilation->options->dumps.only;
  Text text = {.arena = compilation->arena};
  print_program(&text, compilation->program, (PrintOptions){.only = only});
  compilation->output = text_bytes(&text);
  if (only && !text.length)
    report_error(compilation->diagnostics, (Span){0},
                 "no function named '%s' is left; if it was inlined, mark it NOINLINE", only);
  return !only || text.length;
}

static bool generate_stage(Compilation *compilation, CodegenFormat format) {
  set_current_stage("code generation");
  CodegenOptions codegen = compilation->options->codegen;
  codegen.format = format;
  codegen.only = format == CODEGEN_OBJECT ? NULL : compilation->options->dumps.only;
  double start = wall_seconds();
  bool generated =
      generate_code(compilation->program, &codegen, compilation->diagnostics, &compilation->output);
  observe_time(&compilation->observer, "codegen", wall_seconds() - start);
  return generated;
}

static bool link_stage(Compilation *compilation) {
  set_current_stage("linking");
  double start = wall_seconds();
  bool linked = link_executable(compilation->arena, compilation->options, compilation->output,
                                &compilation->output, compilation->diagnostics);
  clean_up();
  observe_time(&compilation->observer, "link", wall_seconds() - start);
  return linked;
}

static bool emit_stages(Compilation *compilation) {
  switch (compilation->options->emit) {
  case EMIT_CORE:
    return print_stage(compilation);
  case EMIT_LLVM:
    return generate_stage(compilation, CODEGEN_LLVM);
  case EMIT_ASSEMBLY:
    return generate_stage(compilation, CODEGEN_ASSEMBLY);
  case EMIT_OBJECT:
    return generate_stage(compilation, CODEGEN_OBJECT);
  case EMIT_EXECUTABLE:
    return generate_stage(compilation, CODEGEN_OBJECT) && link_stage(compilation);
  }
  internal_error("unknown kind of output");
}

// Runs every stage, and leaves the result in `output`.
static Status compile(Compilation *compilation) {
  compilation->observer =
      (Observer){.arena = compilation->arena, .options = &compilation->options->dumps};
  if (!link_files_exist(compilation) || !read_stage(compilation))
    return STATUS_FAULTY_INPUT;
  if (!knows_disabled_rules(compilation) || !output_is_safe(compilation))
    return STATUS_FAULTY_COMMAND;
  if (!optimise_stage(compilation) || !emit_stages(compilation))
    return STATUS_FAULTY_INPUT;
  set_current_stage("the driver");
  observe_finish(&compilation->observer);
  return STATUS_SUCCESS;
}

static bool write_outputs(const Compilation *compilation) {
  const Options *options = compilation->options;
  bool binary = options->emit == EMIT_EXECUTABLE || options->emit == EMIT_OBJECT;
  if (binary && strcmp(options->output, "-") == 0 && isatty(STDOUT_FILENO)) {
    report_error(compilation->diagnostics, (Span){0}, "binary output would garble the terminal");
    return false;
  }
  if (options->emit == EMIT_OBJECT && compilation->program->exports.count &&
      is_ordinary_output(options->output) &&
      !write_header(compilation->program, options->output, compilation->diagnostics))
    return false;
  FileKind kind = options->emit == EMIT_EXECUTABLE ? FILE_EXECUTABLE : FILE_PLAIN;
  return write_output(compilation->arena, options->output, compilation->output, kind,
                      compilation->diagnostics);
}

Status compile_command(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  Compilation compilation = {.arena = arena, .options = options, .diagnostics = diagnostics};
  Status status = compile(&compilation);
  if (status != STATUS_SUCCESS)
    return status;
  return write_outputs(&compilation) ? STATUS_SUCCESS : STATUS_FAULTY_INPUT;
}

// The executable is a file in memory, so nothing is left to remove however the program ends.
Status run_command(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  Compilation compilation = {.arena = arena, .options = options, .diagnostics = diagnostics};
  Status status = compile(&compilation);
  if (status != STATUS_SUCCESS)
    return status;

  Process program = {.arena = arena};
  process_add(&program, path_stem(arena, options->frontend.path));
  process_add_all(&program, options->program_arguments);
  int file = memfd_create("corec-run", MFD_CLOEXEC);
  if (file >= 0 && write_all(file, compilation.output)) {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    fflush(NULL);
    fexecve(file, null_terminated(arena, program.arguments), environ);
  }
  report_error(diagnostics, (Span){0}, "cannot start the program: %s", strerror(errno));
  return STATUS_FAULTY_INPUT;
}
