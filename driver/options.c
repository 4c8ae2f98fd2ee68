// Reads the command line with getopt_long, and checks that its parts go together.
#include "driver/options.h"
#include "driver/cc.h"
#include "driver/files.h"
#include "driver/option_table.h"
#include "driver/paths.h"
#include "support/text.h"
#include <getopt.h>
#include <string.h>

enum { DEFAULT_RUNS = 5 };

// What getopt returns for an operand, and for the long option in the table's first row.
enum { OPERAND = 1, FIRST_ROW = 256 };

static const char *const SUBCOMMANDS[] = {
    [COMMAND_RUN] = "run", [COMMAND_BENCH] = "bench", [COMMAND_CHECK_RULES] = "check-rules"};

// The table as getopt_long takes it.
typedef struct {
  const char *letters;
  struct option *names;
} GetoptTables;

// The "-" keeps operands in their place; the ":" tells a missing value from an unknown option.
static GetoptTables tables_for_getopt(Arena *arena) {
  Text letters = {.arena = arena};
  text_append(&letters, "-:");
  struct option *names = NEW_ARRAY(arena, struct option, OPTION_COUNT + 1), *next = names;
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    const OptionRow *row = &OPTION_TABLE[i];
    if (row->spelling[1] == '-')
      *next++ = (struct option){row->spelling + 2, row->argument, NULL, FIRST_ROW + (int)i};
    else if (!row->spelling[2])
      text_format(&letters, "%c%.*s", row->spelling[1], row->argument, "::");
  }
  return (GetoptTables){text_string(&letters), names};
}

static const OptionRow *row_spelt(const char *spelling) {
  for (size_t i = 0; i < OPTION_COUNT; i++)
    if (strcmp(OPTION_TABLE[i].spelling, spelling) == 0)
      return &OPTION_TABLE[i];
  return NULL;
}

// As getopt_long, which would take a word such as -static for several letters.
static int next_option(const GetoptTables *tables, int argc, char **argv) {
  const OptionRow *row = optind < argc ? row_spelt(argv[optind]) : NULL;
  if (!row || row->spelling[1] == '-' || !row->spelling[2])
    return getopt_long(argc, argv, tables->letters, tables->names, NULL);
  optind++;
  if (row->argument == required_argument && optind == argc)
    return ':';
  optarg = row->argument == required_argument ? argv[optind++] : NULL;
  return FIRST_ROW + (int)(row - OPTION_TABLE);
}

static bool read_operand(CommandLine *line, const char *operand) {
  Options *options = line->options;
  if (!*operand)
    return refuse_command(line, "a file name is empty");
  if (is_link_path(operand))
    VECTOR_PUSH(line->arena, &options->link_files, path_as_operand(line->arena, operand));
  else if (!options->frontend.path)
    options->frontend.path = operand;
  else if (line->subcommand == COMMAND_BENCH)
    return refuse_command(line, "unexpected '%s'; the program's arguments go after '--'", operand);
  else if (may_be_dump(options->frontend.path) && may_be_dump(operand))
    VECTOR_PUSH(line->arena, &options->more_dumps, operand);
  else
    return refuse_command(
        line, "both '%s' and '%s' were given; name one file, and corec finds its imports",
        options->frontend.path, operand);
  return true;
}

// getopt accepts abbreviations, but each new option would break some.
static bool read_option(CommandLine *line, const OptionRow *row, const char *value) {
  if (!row || (row->spelling[1] == '-' && !after_prefix(line->word, row->spelling)))
    return refuse_unknown_option(line);
  if (value && !*value && row != row_spelt("--variant"))
    return refuse_command(line, "'%s' needs a value", line->word);
  if (row->scope == FOR_BENCH && line->subcommand != COMMAND_BENCH)
    return refuse_command(line, "'%s' belongs to 'corec bench'", line->word);
  if (row->scope == FOR_OUTPUT && line->subcommand != COMMAND_COMPILE)
    return refuse_command(line, "'%s' does not apply here: '%s' keeps no output", line->word,
                          SUBCOMMANDS[line->subcommand]);
  return row->read(line, (char *)line->options + row->field, value);
}

// All that follows the file is the program's under `run`, and all that follows "--" under `bench`.
static bool read_remainder(CommandLine *line, char **words, bool saw_separator) {
  Options *options = line->options;
  while (*words && (line->subcommand == COMMAND_COMPILE || !options->frontend.path))
    if (!read_operand(line, *words++))
      return false;
  if (*words && line->subcommand == COMMAND_CHECK_RULES)
    return refuse_command(line, "unexpected '%s'; 'corec check-rules' takes one file", *words);
  if (*words && !saw_separator && strcmp(*words, "--") == 0)
    words++;
  for (; *words; words++)
    VECTOR_PUSH(line->arena, &options->program_arguments, *words);
  return true;
}

static bool read_words(CommandLine *line, int argc, char **argv) {
  Options *options = line->options;
  GetoptTables tables = tables_for_getopt(line->arena);
  while (line->subcommand != COMMAND_RUN || !options->frontend.path) {
    int first = optind, option = next_option(&tables, argc, argv);
    if (option == -1)
      return read_remainder(line, argv + optind, options->frontend.path != NULL);
    line->word = argv[first];
    if (option == ':')
      return refuse_command(line, "'%s' needs a value", line->word);
    const OptionRow *row = option >= FIRST_ROW ? &OPTION_TABLE[option - FIRST_ROW]
                                               : row_spelt((char[]){'-', (char)option, 0});
    if (!(option == OPERAND ? read_operand(line, optarg) : read_option(line, row, optarg)))
      return false;
    for (int i = first; row && row->scope != FOR_BENCH && i < optind; i++)
      VECTOR_PUSH(line->arena, &options->build_flags, argv[i]);
  }
  return read_remainder(line, argv + optind, false);
}

static bool check_input(CommandLine *line) {
  const Options *options = line->options;
  if (!options->frontend.path)
    return refuse_command(line, "no program was given; 'corec --help' shows how to use corec");
  const char *rereader = options->via_ghc                    ? "--via-ghc"
                         : options->emit == EMIT_HTML        ? "--emit=html"
                         : line->subcommand == COMMAND_BENCH ? "corec bench"
                                                             : NULL;
  if (rereader && strcmp(options->frontend.path, "-") == 0)
    return refuse_command(line, "'%s' needs the program in a file, not on standard input",
                          rereader);
  if (options->via_ghc && line->subcommand == COMMAND_CHECK_RULES)
    return refuse_command(line, "'--via-ghc' keeps no rules for 'corec check-rules' to test");
  if (options->via_ghc &&
      (options->more_dumps.count || options->frontend.notation == NOTATION_CORE))
    return refuse_command(line, "'--via-ghc' takes Haskell source, not Core");
  return true;
}

static bool check_output(CommandLine *line) {
  const Options *options = line->options;
  const DumpOptions *dumps = &options->dumps;
  const DependencyOptions *dependencies = &options->dependencies;
  bool binary = options->emit == EMIT_EXECUTABLE || options->emit == EMIT_OBJECT;
  if (options->emit_llvm && options->emit != EMIT_LLVM)
    return refuse_command(line, "'-emit-llvm' needs '-S'");
  if (dumps->only.count && binary && !dumps->diff && !dumps->after.count)
    return refuse_command(line, "'--only' cuts text down; add --emit=core, llvm or asm, or a dump");
  if (options->link_files.count && options->emit != EMIT_EXECUTABLE)
    return refuse_command(line, "'%s' would be unused: only an executable is linked",
                          options->link_files.items[0]);
  if (options->shared && options->link_statically)
    return refuse_command(line, "'-shared' and '-static' cannot be combined");
  if (!dependencies->wanted &&
      (dependencies->path || dependencies->target || dependencies->phony_targets))
    return refuse_command(line, "'-MF', '-MT' and '-MP' need '-MD' or '-MMD'");
  if (is_cross_compiling(options) && line->subcommand != COMMAND_COMPILE)
    return refuse_command(line, "a program for %s cannot run on this machine",
                          options->codegen.triple);
  return true;
}

// A program that has no name is called as a C compiler would call it.
static const char *default_output(Arena *arena, const Options *options) {
  bool is_linked = options->emit == EMIT_EXECUTABLE;
  bool is_nameless = strcmp(options->frontend.path, "-") == 0;
  const char *extension = is_linked && options->shared ? ".so"
                          : is_linked && is_nameless   ? ".out"
                                                       : emit_extension(options->emit);
  if (!extension)
    return "-";
  const char *stem = is_nameless ? "a" : path_stem(arena, options->frontend.path);
  return path_as_operand(arena, arena_format(arena, "%s%s", stem, extension));
}

// Fills in what follows from the options that were given.
static void complete(CommandLine *line) {
  Options *options = line->options;
  FrontendOptions *frontend = &options->frontend;
  line->diagnostics->no_warnings = options->no_warnings;
  for (size_t i = 0; i < options->unknown_warnings.count; i++)
    report_warning(line->diagnostics, (Span){0},
                   "'-W%s' is ignored: warnings cannot be chosen singly",
                   options->unknown_warnings.items[i]);
  if (options->emit_llvm && options->emit == EMIT_ASSEMBLY)
    options->emit = EMIT_LLVM;
  frontend->import_folders = options->import_folders.items;
  frontend->import_folder_count = options->import_folders.count;
  frontend->extensions = options->extensions.items;
  frontend->extension_count = options->extensions.count;
  frontend->entry_optional =
      options->emit != EMIT_EXECUTABLE || options->shared || options->command == COMMAND_LIST_RULES;
  options->codegen.level = options->passes.level;
  options->passes.blame_callers = options->codegen.profile_alloc || options->codegen.profile_heap;
  options->passes.note_inlining = options->codegen.debug_info;
  if (!frontend->path)
    return;
  options->codegen.source_name = path_last_part(frontend->path);
  if (!options->output)
    options->output = default_output(line->arena, options);
}

bool parse_options(Arena *arena, int argc, char **argv, Options *options,
                   Diagnostics *diagnostics) {
  Command subcommand = COMMAND_COMPILE;
  for (size_t i = 0; argc > 1 && i < LENGTH(SUBCOMMANDS); i++)
    if (SUBCOMMANDS[i] && strcmp(argv[1], SUBCOMMANDS[i]) == 0)
      subcommand = (Command)i;
  int skipped = subcommand != COMMAND_COMPILE;
  *options = (Options){.command = subcommand, .passes.level = 2, .bench.runs = DEFAULT_RUNS};
  CommandLine line = {
      .arena = arena, .options = options, .diagnostics = diagnostics, .subcommand = subcommand};
  if (!read_words(&line, argc - skipped, argv + skipped))
    return false;
  complete(&line);
  return options->command != subcommand || (check_input(&line) && check_output(&line));
}
