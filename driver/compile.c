#include "driver/compile.h"
#include "core/print.h"
#include "driver/cleanup.h"
#include "driver/dependencies.h"
#include "driver/files.h"
#include "driver/header.h"
#include "driver/link.h"
#include "driver/load.h"
#include "driver/observer.h"
#include "driver/page/page.h"
#include "driver/paths.h"
#include "driver/process.h"
#include "passes/canonicalize/patterns/patterns.h"
#include "passes/pipeline.h"
#include "support/clock.h"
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
  ObjectFiles objects; // For the linker.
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

// Tells whether a file is one that the user named or that the program was made from.
static bool is_input(const Compilation *compilation, const char *path) {
  StringVector linked = compilation->options->link_files;
  for (size_t i = 0; i < linked.count; i++)
    if (is_same_file(path, linked.items[i]))
      return true;
  for (size_t i = 0; i < compilation->inputs.entries.count; i++)
    if (is_same_file(path, compilation->inputs.entries.items[i].key))
      return true;
  return is_same_file(path, compilation->options->frontend.path);
}

// Catches a slip such as `corec main.core -o helper.c`. Core may replace a .core file, but not one
// that is named like a module, unless it is Core too.
static bool is_source(const char *path, bool writes_core) {
  const char *extension = path_extension(path);
  if (access(path, F_OK) != 0)
    return false;
  if (writes_core && strcmp(extension, ".core") == 0)
    return isupper((unsigned char)*path_last_part(path)) && !file_starts_with(path, "{-# CORE");
  return is_program_path(path) || strcmp(extension, ".c") == 0;
}

static bool may_write(const Compilation *compilation, const char *option, const char *path,
                      bool writes_core) {
  if (!path || strcmp(path, "-") == 0)
    return true;
  bool input = is_input(compilation, path);
  if (!input && !is_source(path, writes_core))
    return true;
  report_error(compilation->diagnostics, (Span){0},
               "the output would overwrite the %s file '%s'; choose another name with %s",
               input ? "input" : "source", path, option);
  return false;
}

static bool outputs_are_safe(const Compilation *compilation) {
  const Options *options = compilation->options;
  return options->command == COMMAND_RUN ||
         (may_write(compilation, "-o", options->output, options->emit == EMIT_CORE) &&
          may_write(compilation, "-MF", dependency_path(compilation->arena, options), false));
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
  if (compilation->program && compilation->options->warnings_are_errors &&
      compilation->diagnostics->warning_count) {
    report_error(compilation->diagnostics, (Span){0}, "there are warnings, and -Werror was given");
    return false;
  }
  return compilation->program != NULL;
}

static PassOptions observed_passes(Compilation *compilation) {
  PassOptions passes = compilation->options->passes;
  passes.after_pass = observe_pass;
  passes.observer = &compilation->observer;
  return passes;
}

static bool optimise_stage(Compilation *compilation) {
  PassOptions passes = observed_passes(compilation);
  observe_start(&compilation->observer, compilation->program);
  return run_pipeline(compilation->program, &passes, compilation->diagnostics);
}

static bool selected_functions_are_left(const Compilation *compilation) {
  const Selection *selection = compilation->observer.selection;
  for (size_t i = 0; selection && i < selection->count; i++) {
    Text text = {.arena = compilation->arena};
    Selection one = {&selection->names[i], 1};
    print_program(&text, compilation->program, (PrintOptions){.selection = &one});
    if (!text.length) {
      report_error(compilation->diagnostics, (Span){0},
                   "no function named '%s' is left; if it was inlined, mark it NOINLINE",
                   one.names->name);
      return false;
    }
  }
  return true;
}

static bool print_stage(Compilation *compilation) {
  set_current_stage("the printer");
  Text text = {.arena = compilation->arena};
  print_program(&text, compilation->program,
                (PrintOptions){.selection = compilation->observer.selection});
  compilation->output = text_bytes(&text);
  return selected_functions_are_left(compilation);
}

static bool generate_stage(Compilation *compilation, CodegenFormat format) {
  PassOptions passes = observed_passes(compilation);
  lower_program(compilation->program, &passes, compilation->diagnostics);
  set_current_stage("code generation");
  CodegenOptions codegen = compilation->options->codegen;
  codegen.format = format;
  codegen.selection = format == CODEGEN_OBJECT ? NULL : compilation->observer.selection;
  double start = wall_seconds();
  bool generated = compilation->options->emit == EMIT_EXECUTABLE
                       ? generate_objects(compilation->program, &codegen, compilation->diagnostics,
                                          &compilation->objects)
                       : generate_code(compilation->program, &codegen, compilation->diagnostics,
                                       &compilation->output);
  observe_time(&compilation->observer, "codegen", wall_seconds() - start);
  return generated;
}

static bool link_stage(Compilation *compilation) {
  set_current_stage("linking");
  if (compilation->options->shared && !has_public_export(compilation->program)) {
    report_error(compilation->diagnostics, (Span){0},
                 "a shared library would offer nothing: the program has no 'foreign export'");
    return false;
  }
  double start = wall_seconds();
  bool linked = link_program(compilation->arena, compilation->options, compilation->objects,
                             &compilation->output, compilation->diagnostics);
  clean_up();
  observe_time(&compilation->observer, "link", wall_seconds() - start);
  return linked;
}

static bool emit_stages(Compilation *compilation) {
  switch (compilation->options->emit) {
  case EMIT_CORE:
    return print_stage(compilation);
  case EMIT_HTML:
    return make_page(compilation->arena, compilation->options, compilation->program,
                     compilation->diagnostics, &compilation->output);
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
  if (!knows_disabled_rules(compilation) || !outputs_are_safe(compilation))
    return STATUS_FAULTY_COMMAND;
  if ((compilation->options->emit != EMIT_HTML && !optimise_stage(compilation)) ||
      !emit_stages(compilation))
    return STATUS_FAULTY_INPUT;
  set_current_stage("the driver");
  observe_finish(&compilation->observer);
  return finish_standard_streams(compilation->diagnostics) ? STATUS_SUCCESS : STATUS_FAULTY_INPUT;
}

static bool write_outputs(const Compilation *compilation) {
  const Options *options = compilation->options;
  bool binary = options->emit == EMIT_EXECUTABLE || options->emit == EMIT_OBJECT;
  if (binary && strcmp(options->output, "-") == 0 && isatty(STDOUT_FILENO)) {
    report_error(compilation->diagnostics, (Span){0}, "binary output would garble the terminal");
    return false;
  }
  bool is_for_c = options->emit == EMIT_OBJECT || (binary && options->shared);
  if (is_for_c && is_ordinary_output(compilation->arena, options->output) &&
      !write_header(compilation->program, options->output, compilation->diagnostics))
    return false;
  if (!write_dependencies(compilation->arena, options, &compilation->inputs,
                          compilation->diagnostics))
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
