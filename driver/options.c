// Reads the command line with getopt_long.
//
// clang's one-dash words are short options to getopt: -march=X is -m with the value "arch=X".
#include "driver/options.h"
#include "driver/paths.h"
#include "frontend/source/suggest.h"
#include "passes/pipeline.h"
#include "support/text.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RUNS = 5, MAX_RUNS = 100000 };

enum {
  OPTION_OPERAND = 1,
  OPTION_DEBUG_RUNTIME = 256,
  OPTION_CPP,
  OPTION_DISABLE_RULE,
  OPTION_DUMP_AFTER,
  OPTION_DUMP_DIFF,
  OPTION_EMIT,
  OPTION_EMIT_LLVM,
  OPTION_ENTRY,
  OPTION_EXPLAIN,
  OPTION_GHC,
  OPTION_JSON,
  OPTION_CHECK_LIBRARY,
  OPTION_LINT,
  OPTION_LIST_PASSES,
  OPTION_LIST_RULES,
  OPTION_ONLY,
  OPTION_PASSES,
  OPTION_PRINT_RUNTIME,
  OPTION_PROFILE_ALLOC,
  OPTION_RUNS,
  OPTION_TIME_PASSES,
  OPTION_TRACE_REWRITES,
  OPTION_VARIANT,
  OPTION_VERSION,
};

// The "-" keeps operands in their place; the ":" tells a missing value from an unknown option.
static const char SHORT_OPTIONS[] = "-:cD:f::hI:l:L:m::o:O::SU:vwW:x:X:";

static const struct option LONG_OPTIONS[] = {
    {"debug-runtime", no_argument, NULL, OPTION_DEBUG_RUNTIME},
    {"disable-rule", required_argument, NULL, OPTION_DISABLE_RULE},
    {"dump-after", required_argument, NULL, OPTION_DUMP_AFTER},
    {"dump-diff", no_argument, NULL, OPTION_DUMP_DIFF},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"entry", required_argument, NULL, OPTION_ENTRY},
    {"explain", optional_argument, NULL, OPTION_EXPLAIN},
    {"ghc", no_argument, NULL, OPTION_GHC},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, OPTION_JSON},
    {"check-library", no_argument, NULL, OPTION_CHECK_LIBRARY},
    {"lint", no_argument, NULL, OPTION_LINT},
    {"list-passes", no_argument, NULL, OPTION_LIST_PASSES},
    {"list-rules", no_argument, NULL, OPTION_LIST_RULES},
    {"only", required_argument, NULL, OPTION_ONLY},
    {"passes", required_argument, NULL, OPTION_PASSES},
    {"print-runtime", no_argument, NULL, OPTION_PRINT_RUNTIME},
    {"profile-alloc", no_argument, NULL, OPTION_PROFILE_ALLOC},
    {"runs", required_argument, NULL, OPTION_RUNS},
    {"time-passes", no_argument, NULL, OPTION_TIME_PASSES},
    {"trace-rewrites", no_argument, NULL, OPTION_TRACE_REWRITES},
    {"variant", required_argument, NULL, OPTION_VARIANT},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

static const struct {
  const char *word;
  int option;
} ONE_DASH_WORDS[] = {
    {"-cpp", OPTION_CPP},
    {"-emit-llvm", OPTION_EMIT_LLVM},
};

static const struct {
  const char *name;
  const char *extension; // Of the default output; null for standard output.
} EMITS[] = {
    [EMIT_EXECUTABLE] = {"exe", ""}, [EMIT_CORE] = {"core", NULL},  [EMIT_LLVM] = {"llvm", ".ll"},
    [EMIT_ASSEMBLY] = {"asm", ".s"}, [EMIT_OBJECT] = {"obj", ".o"},
};

typedef struct {
  Arena *arena;
  Options *options;
  Diagnostics *diagnostics;
  Command subcommand; // What the first word asked for; --help and its like override it.
  const char *word;   // The option being read, as it was typed.
  StringVector import_folders, extensions;
  bool emit_llvm;
} Parser;

static bool equal(const char *left, const char *right) {
  return strcmp(left, right) == 0;
}

// Returns what follows `prefix`, or null if `text` is null or starts otherwise.
static const char *after_prefix(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

// Reports a fault in the command line, and returns false.
__attribute__((format(printf, 2, 3))) static bool refuse(Parser *parser, const char *format, ...) {
  Text message = {.arena = parser->arena};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  report_error(parser->diagnostics, (Span){0}, "%s", text_string(&message));
  return false;
}

static bool refuse_unknown_option(Parser *parser) {
  const char *name = parser->word + strspn(parser->word, "-");
  size_t length = strcspn(name, "=");
  for (const struct option *known = LONG_OPTIONS; known->name && length > 1; known++) {
    if (strncmp(known->name, name, length) != 0)
      continue;
    if (!known->name[length] && name == parser->word + 2)
      return refuse(parser, "'--%s' takes no value", known->name);
    return refuse(parser, "unknown option '%s'; did you mean '--%s'?", parser->word, known->name);
  }
  NearMiss near = near_miss_start(arena_format(parser->arena, "%.*s", (int)length, name));
  for (const struct option *known = LONG_OPTIONS; known->name; known++)
    near_miss_consider(&near, known->name);
  if (near.best && name == parser->word + 2)
    return refuse(parser, "unknown option '%s'; did you mean '--%s'?", parser->word, near.best);
  if (is_program_path(parser->word))
    return refuse(parser, "unknown option '%s'; for the file, write './%s'", parser->word,
                  parser->word);
  return refuse(parser, "unknown option '%s'; 'corec --help' lists the options", parser->word);
}

static bool read_level(Parser *parser, const char *value) {
  if (value && (strlen(value) != 1 || !strchr("0123", value[0])))
    return refuse(parser, "unknown level '%s'; use -O0, -O1 or -O2", parser->word);
  int level = value ? value[0] - '0' : 1;
  parser->options->passes.level = level > 2 ? 2 : level;
  return true;
}

static const Pass *known_pass(Parser *parser, const char *name) {
  const Pass *pass = find_pass(name);
  if (!pass)
    refuse(parser, "there is no pass named '%s'; 'corec --list-passes' lists them", name);
  return pass;
}

// -fno-NAME switches a pass off, and a later -fNAME switches it on again.
static bool read_switch(Parser *parser, const char *value) {
  if (!value)
    return refuse_unknown_option(parser);
  const char *negated = after_prefix(value, "no-");
  const char *name = negated ? negated : value;
  if (equal(name, "llvm-opt")) {
    parser->options->codegen.skip_llvm_passes = negated != NULL;
    return true;
  }
  const Pass *pass = known_pass(parser, name);
  if (!pass)
    return false;
  if (negated && pass->required)
    return refuse(parser, "'%s' cannot be switched off: code generation needs it", name);

  StringVector *disabled = &parser->options->passes.disabled;
  size_t kept = 0;
  for (size_t i = 0; i < disabled->count; i++)
    if (!equal(disabled->items[i], name))
      disabled->items[kept++] = disabled->items[i];
  disabled->count = kept;
  if (negated)
    VECTOR_PUSH(parser->arena, disabled, name);
  return true;
}

// Reads "A,B,C" into `names`.
static bool read_passes(Parser *parser, const char *value, StringVector *names) {
  char *rest = arena_format(parser->arena, "%s", value);
  for (const char *name; (name = strsep(&rest, ","));) {
    const Pass *pass = known_pass(parser, name);
    if (!pass)
      return false;
    if (!pass->run)
      return refuse(parser, "'%s' is a part of other passes, and never runs alone", name);
    VECTOR_PUSH(parser->arena, names, name);
  }
  return true;
}

static bool read_dump_after(Parser *parser, const char *value) {
  StringVector *after = &parser->options->dumps.after;
  if (!equal(value, "all"))
    return read_passes(parser, value, after);
  VECTOR_PUSH(parser->arena, after, value);
  return true;
}

static bool read_emit(Parser *parser, const char *value) {
  for (size_t emit = 0; emit < LENGTH(EMITS); emit++)
    if (equal(value, EMITS[emit].name)) {
      parser->options->emit = (Emit)emit;
      return true;
    }
  return refuse(parser, "--emit takes core, llvm, asm, obj or exe, not '%s'", value);
}

static bool read_notation(Parser *parser, const char *value) {
  if (!equal(value, "source") && !equal(value, "core"))
    return refuse(parser, "-x takes source or core, not '%s'", value);
  parser->options->frontend.notation = equal(value, "core") ? NOTATION_CORE : NOTATION_SOURCE;
  return true;
}

static bool read_explain(Parser *parser, const char *value) {
  bool json = value && equal(value, "json");
  if (value && !json && !equal(value, "text"))
    return refuse(parser, "--explain takes text or json, not '%s'", value);
  parser->options->passes.explain = json ? EXPLAIN_AS_JSON : EXPLAIN_AS_TEXT;
  return true;
}

static bool read_cpu(Parser *parser, const char *value) {
  const char *cpu = after_prefix(value, "arch=");
  if (!cpu || !*cpu)
    return refuse_unknown_option(parser);
  parser->options->codegen.cpu = cpu;
  return true;
}

static bool read_runs(Parser *parser, const char *value) {
  char *end;
  long runs = strtol(value, &end, 10);
  if (*end || runs < 1 || runs > MAX_RUNS)
    return refuse(parser, "--runs takes a number from 1 to %d, not '%s'", MAX_RUNS, value);
  parser->options->bench.runs = (unsigned)runs;
  return true;
}

static bool read_operand(Parser *parser, const char *operand) {
  Options *options = parser->options;
  if (equal(operand, "-"))
    return refuse(parser, "to read the program from standard input, name the file /dev/stdin");
  if (is_link_path(operand))
    VECTOR_PUSH(parser->arena, &options->link_files, path_as_operand(parser->arena, operand));
  else if (!options->frontend.path)
    options->frontend.path = operand;
  else if (parser->subcommand == COMMAND_BENCH)
    return refuse(parser, "unexpected '%s'; the program's arguments go after '--'", operand);
  else
    return refuse(parser,
                  "both '%s' and '%s' were given; name one file, and corec finds its imports",
                  options->frontend.path, operand);
  return true;
}

static bool set(bool *flag) {
  *flag = true;
  return true;
}

static bool set_string(const char **string, const char *value) {
  *string = value;
  return true;
}

static bool append(Parser *parser, StringVector *list, const char *value) {
  VECTOR_PUSH(parser->arena, list, value);
  return true;
}

static bool set_command(Parser *parser, Command command) {
  parser->options->command = command;
  return true;
}

static bool read_extension(Parser *parser, const char *name) {
  if (!equal(name, "CPP") && !equal(name, "NoCPP"))
    return append(parser, &parser->extensions, name);
  parser->options->frontend.cpp = equal(name, "CPP");
  return true;
}

static bool read_warnings(Parser *parser, const char *value) {
  if (!equal(value, "all"))
    return refuse(parser, "unknown option '%s'; -Wall turns on all warnings, and -w none",
                  parser->word);
  parser->options->frontend.warnings = WARNINGS_ALL;
  return true;
}

static bool read_option(Parser *parser, int option, const char *value) {
  Options *options = parser->options;
  switch (option) {
  case OPTION_OPERAND:
    return read_operand(parser, value);
  case 'c':
    return read_emit(parser, "obj");
  case 'D':
  case 'U':
    return append(parser, &options->macro_flags,
                  arena_format(parser->arena, "-%c%s", option, value));
  case 'f':
    return read_switch(parser, value);
  case 'h':
    return set_command(parser, COMMAND_HELP);
  case 'I':
    return append(parser, &parser->import_folders, value);
  case 'l':
  case 'L':
    return append(parser, &options->link_flags,
                  arena_format(parser->arena, "-%c%s", option, value));
  case 'm':
    return read_cpu(parser, value);
  case 'o':
    return set_string(&options->output, value);
  case 'O':
    return read_level(parser, value);
  case 'S':
    return read_emit(parser, "asm");
  case 'v':
    return set(&options->verbose);
  case 'w':
    return set(&parser->diagnostics->no_warnings);
  case 'W':
    return read_warnings(parser, value);
  case 'X':
    return read_extension(parser, value);
  case 'x':
    return read_notation(parser, value);
  case OPTION_CPP:
    return set(&options->frontend.cpp);
  case OPTION_EMIT_LLVM:
    return set(&parser->emit_llvm);
  case OPTION_DEBUG_RUNTIME:
    return set(&options->debug_runtime);
  case OPTION_DISABLE_RULE:
    return append(parser, &options->passes.disabled_rules, value);
  case OPTION_DUMP_AFTER:
    return read_dump_after(parser, value);
  case OPTION_DUMP_DIFF:
    return set(&options->dumps.diff);
  case OPTION_EMIT:
    return read_emit(parser, value);
  case OPTION_ENTRY:
    return set_string(&options->frontend.entry, value);
  case OPTION_EXPLAIN:
    return read_explain(parser, value);
  case OPTION_GHC:
    return set(&options->bench.ghc);
  case OPTION_JSON:
    return set(&options->bench.json);
  case OPTION_CHECK_LIBRARY:
    return set(&options->frontend.check_library);
  case OPTION_LINT:
    return set(&options->passes.lint);
  case OPTION_LIST_PASSES:
    return set_command(parser, COMMAND_LIST_PASSES);
  case OPTION_LIST_RULES:
    return set_command(parser, COMMAND_LIST_RULES);
  case OPTION_ONLY:
    return set_string(&options->dumps.only, value);
  case OPTION_PASSES:
    return read_passes(parser, value, &options->passes.only_passes);
  case OPTION_PRINT_RUNTIME:
    return set_command(parser, COMMAND_PRINT_RUNTIME);
  case OPTION_PROFILE_ALLOC:
    return set(&options->codegen.profile_alloc);
  case OPTION_RUNS:
    return read_runs(parser, value);
  case OPTION_TIME_PASSES:
    return set(&options->dumps.times);
  case OPTION_TRACE_REWRITES:
    return set(&options->passes.trace_rewrites);
  case OPTION_VARIANT:
    return append(parser, &options->bench.variants, value);
  case OPTION_VERSION:
    return set_command(parser, COMMAND_VERSION);
  case ':':
    return refuse(parser, "'%s' needs a value", parser->word);
  default:
    return refuse_unknown_option(parser);
  }
}

static bool is_bench_option(int option) {
  return option == OPTION_GHC || option == OPTION_JSON || option == OPTION_RUNS ||
         option == OPTION_VARIANT;
}

static bool is_output_option(int option) {
  return option == 'o' || option == 'c' || option == 'S' || option == OPTION_EMIT;
}

// getopt accepts abbreviations, but each new option would break some; `known` is null if short.
static bool check_option(Parser *parser, int option, const struct option *known,
                         const char *value) {
  if (known && !after_prefix(parser->word + 2, known->name))
    return refuse_unknown_option(parser);
  if (value && !*value && option != OPTION_VARIANT)
    return option == OPTION_OPERAND ? refuse(parser, "a file name is empty")
                                    : refuse(parser, "'%s' needs a value", parser->word);
  if (is_bench_option(option) && parser->subcommand != COMMAND_BENCH)
    return refuse(parser, "'%s' belongs to 'corec bench'", parser->word);
  if (is_output_option(option) && parser->subcommand != COMMAND_COMPILE)
    return refuse(parser, "'%s' does not apply here: 'run' and 'bench' keep no output",
                  parser->word);
  return true;
}

// All that follows the file is the program's under `run`, and all that follows "--" under `bench`.
static bool read_remainder(Parser *parser, char **words, bool saw_separator) {
  Options *options = parser->options;
  while (*words && (parser->subcommand == COMMAND_COMPILE || !options->frontend.path))
    if (!read_operand(parser, *words++))
      return false;
  if (*words && !saw_separator && equal(*words, "--"))
    words++;
  for (; *words; words++)
    VECTOR_PUSH(parser->arena, &options->program_arguments, *words);
  return true;
}

// As getopt_long, but it first looks for a whole word that getopt would take for several letters.
static int next_option(int argc, char **argv, int *index) {
  for (size_t i = 0; optind < argc && i < LENGTH(ONE_DASH_WORDS); i++)
    if (equal(argv[optind], ONE_DASH_WORDS[i].word)) {
      optind++;
      optarg = NULL;
      return ONE_DASH_WORDS[i].option;
    }
  return getopt_long(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, index);
}

static bool read_words(Parser *parser, int argc, char **argv) {
  Options *options = parser->options;
  while (parser->subcommand != COMMAND_RUN || !options->frontend.path) {
    int first = optind, index = -1;
    int option = next_option(argc, argv, &index);
    if (option == -1)
      return read_remainder(parser, argv + optind, options->frontend.path != NULL);
    parser->word = argv[first];
    if (!check_option(parser, option, index < 0 ? NULL : &LONG_OPTIONS[index], optarg) ||
        !read_option(parser, option, optarg))
      return false;
    if (option != OPTION_OPERAND && !is_bench_option(option))
      for (int i = first; i < optind; i++)
        VECTOR_PUSH(parser->arena, &options->build_flags, argv[i]);
  }
  return read_remainder(parser, argv + optind, false);
}

static bool check_combination(Parser *parser) {
  const Options *options = parser->options;
  const DumpOptions *dumps = &options->dumps;
  bool binary = options->emit == EMIT_EXECUTABLE || options->emit == EMIT_OBJECT;
  if (!options->frontend.path)
    return refuse(parser, "no program was given; 'corec --help' shows how to use corec");
  if (parser->emit_llvm && options->emit != EMIT_LLVM)
    return refuse(parser, "'-emit-llvm' needs '-S'");
  if (dumps->only && binary && !dumps->diff && !dumps->after.count)
    return refuse(parser, "'--only' cuts text down; add --emit=core, llvm or asm, or a dump");
  if (options->link_files.count && options->emit != EMIT_EXECUTABLE)
    return refuse(parser, "'%s' would be unused: only an executable is linked",
                  options->link_files.items[0]);
  return true;
}

static const char *default_output(Arena *arena, const Options *options) {
  const char *extension = EMITS[options->emit].extension;
  if (!extension)
    return "-";
  const char *stem = path_stem(arena, options->frontend.path);
  return path_as_operand(arena, arena_format(arena, "%s%s", stem, extension));
}

// Fills in what follows from the options that were given.
static void complete(Parser *parser) {
  Options *options = parser->options;
  if (parser->emit_llvm && options->emit == EMIT_ASSEMBLY)
    options->emit = EMIT_LLVM;
  options->frontend.import_folders = parser->import_folders.items;
  options->frontend.import_folder_count = parser->import_folders.count;
  options->frontend.extensions = parser->extensions.items;
  options->frontend.extension_count = parser->extensions.count;
  options->frontend.entry_optional =
      options->emit != EMIT_EXECUTABLE || options->command == COMMAND_LIST_RULES;
  options->codegen.level = options->passes.level;
  if (!options->frontend.path)
    return;
  options->codegen.source_name = path_last_part(options->frontend.path);
  if (!options->output)
    options->output = default_output(parser->arena, options);
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options,
                   Diagnostics *diagnostics) {
  Command subcommand = COMMAND_COMPILE;
  if (argc > 1 && (equal(argv[1], "run") || equal(argv[1], "bench"))) {
    subcommand = equal(argv[1], "run") ? COMMAND_RUN : COMMAND_BENCH;
    argc--;
    argv++;
  }
  *options = (Options){.command = subcommand, .passes.level = 2, .bench.runs = DEFAULT_RUNS};
  Parser parser = {
      .arena = arena, .options = options, .diagnostics = diagnostics, .subcommand = subcommand};
  if (!read_words(&parser, argc, argv))
    return false;
  complete(&parser);
  return options->command != subcommand || check_combination(&parser);
}
