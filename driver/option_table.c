// clang's one-dash words with a value are short options to getopt: -march=X is -m with "arch=X".
#include "driver/option_table.h"
#include "driver/paths.h"
#include "frontend/source/suggest.h"
#include "frontend/source/syntax/extensions.h"
#include "passes/pipeline.h"
#include "support/text.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COUNT = 100000 };

static const struct {
  const char *name, *extension;
} EMITS[] = {
    [EMIT_EXECUTABLE] = {"exe", ""}, [EMIT_CORE] = {"core", NULL},  [EMIT_LLVM] = {"llvm", ".ll"},
    [EMIT_ASSEMBLY] = {"asm", ".s"}, [EMIT_OBJECT] = {"obj", ".o"}, [EMIT_HTML] = {"html", ".html"},
};

const char *emit_extension(Emit emit) {
  return EMITS[emit].extension;
}

static bool equal(const char *left, const char *right) {
  return strcmp(left, right) == 0;
}

bool refuse_command(CommandLine *line, const char *format, ...) {
  Text message = {.arena = line->arena};
  TEXT_FORMAT_ARGUMENTS(&message, format);
  report_error(line->diagnostics, (Span){0}, "%s", text_string(&message));
  return false;
}

bool refuse_unknown_option(CommandLine *line) {
  const char *word = line->word, *name = word + strspn(word, "-");
  size_t length = strcspn(name, "=");
  NearMiss near = near_miss_start(arena_format(line->arena, "%.*s", (int)length, name));
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    const char *known = after_prefix(OPTION_TABLE[i].spelling, "--");
    if (!known)
      continue;
    near_miss_consider(&near, known);
    if (length < 2 || strncmp(known, name, length) != 0)
      continue;
    if (!known[length] && name == word + 2)
      return refuse_command(line, "'--%s' takes no value", known);
    return refuse_command(line, "unknown option '%s'; did you mean '--%s'?", word, known);
  }
  if (near.best && name == word + 2)
    return refuse_command(line, "unknown option '%s'; did you mean '--%s'?", word, near.best);
  if (is_program_path(word))
    return refuse_command(line, "unknown option '%s'; for the file, write './%s'", word, word);
  return refuse_command(line, "unknown option '%s'; 'corec --help' lists the options", word);
}

static bool set_flag(CommandLine *line, void *field, const char *value) {
  (void)line, (void)value;
  return *(bool *)field = true;
}

static bool set_string(CommandLine *line, void *field, const char *value) {
  (void)line;
  *(const char **)field = value;
  return true;
}

static bool append(CommandLine *line, void *field, const char *value) {
  VECTOR_PUSH(line->arena, (StringVector *)field, value);
  return true;
}

// Keeps an option for the C compiler as one word, so that "-D X" becomes "-DX".
static bool pass_on(CommandLine *line, void *field, const char *value) {
  return append(line, field,
                value ? arena_format(line->arena, "%.2s%s", line->word, value) : line->word);
}

static bool read_question(CommandLine *line, void *field, const char *value) {
  (void)value;
  *(Command *)field = equal(line->word, "--version")         ? COMMAND_VERSION
                      : equal(line->word, "--list-passes")   ? COMMAND_LIST_PASSES
                      : equal(line->word, "--list-rules")    ? COMMAND_LIST_RULES
                      : equal(line->word, "--print-runtime") ? COMMAND_PRINT_RUNTIME
                                                             : COMMAND_HELP;
  return true;
}

static bool read_level(CommandLine *line, void *field, const char *value) {
  if (value && (strlen(value) != 1 || !strchr("0123", value[0])))
    return refuse_command(line, "unknown level '%s'; use -O0, -O1 or -O2", line->word);
  int level = value ? value[0] - '0' : 1;
  *(int *)field = level > 2 ? 2 : level;
  return true;
}

// There is one level of detail, so -g1 to -g3 all mean -g.
static bool read_debug_level(CommandLine *line, void *field, const char *value) {
  if (value && (strlen(value) != 1 || !strchr("0123", value[0])))
    return refuse_unknown_option(line);
  *(bool *)field = !value || *value != '0';
  return true;
}

static const Pass *known_pass(CommandLine *line, const char *name) {
  const Pass *pass = find_pass(name);
  if (!pass)
    refuse_command(line, "there is no pass named '%s'; 'corec --list-passes' lists them", name);
  return pass;
}

// -fno-NAME switches a pass off, and a later -fNAME switches it on again. GHC's old flags for
// the language begin with -f too.
static bool read_switch(CommandLine *line, void *field, const char *value) {
  if (!value)
    return refuse_unknown_option(line);
  const char *const *extension = extensions_of_old_flag(intern_format("-f%s", value));
  if (*extension) {
    while (*extension)
      append(line, &line->options->extensions, *extension++);
    return true;
  }
  const char *negated = after_prefix(value, "no-");
  const char *name = negated ? negated : value;
  if (equal(name, "llvm-opt")) {
    line->options->codegen.skip_llvm_passes = negated != NULL;
    return true;
  }
  const Pass *pass = known_pass(line, name);
  if (!pass)
    return false;
  if (negated && pass->required)
    return refuse_command(line, "'%s' cannot be switched off: code generation needs it", name);

  StringVector *disabled = field;
  size_t kept = 0;
  for (size_t i = 0; i < disabled->count; i++)
    if (!equal(disabled->items[i], name))
      disabled->items[kept++] = disabled->items[i];
  disabled->count = kept;
  if (negated)
    VECTOR_PUSH(line->arena, disabled, name);
  return true;
}

// Reads "A,B,C".
static bool read_passes(CommandLine *line, void *field, const char *value) {
  char *rest = arena_format(line->arena, "%s", value);
  for (const char *name; (name = strsep(&rest, ","));) {
    const Pass *pass = known_pass(line, name);
    if (!pass)
      return false;
    if (!pass->run)
      return refuse_command(line, "'%s' is a part of other passes, and never runs alone", name);
    append(line, field, name);
  }
  return true;
}

static bool read_dump_after(CommandLine *line, void *field, const char *value) {
  return equal(value, "all") ? append(line, field, value) : read_passes(line, field, value);
}

static bool read_emit(CommandLine *line, void *field, const char *value) {
  for (size_t emit = 0; emit < LENGTH(EMITS); emit++)
    if (equal(value, EMITS[emit].name)) {
      *(Emit *)field = (Emit)emit;
      return true;
    }
  return refuse_command(line, "--emit takes core, llvm, asm, obj, exe or html, not '%s'", value);
}

static bool emit_object(CommandLine *line, void *field, const char *value) {
  (void)value;
  return read_emit(line, field, "obj");
}

static bool emit_assembly(CommandLine *line, void *field, const char *value) {
  (void)value;
  return read_emit(line, field, "asm");
}

static bool read_notation(CommandLine *line, void *field, const char *value) {
  if (!equal(value, "source") && !equal(value, "core"))
    return refuse_command(line, "-x takes source or core, not '%s'", value);
  *(Notation *)field = equal(value, "core") ? NOTATION_CORE : NOTATION_SOURCE;
  return true;
}

static bool read_explain(CommandLine *line, void *field, const char *value) {
  PassOptions *passes = field;
  bool json = value && equal(value, "json");
  bool all = value && equal(value, "all");
  if (value && !json && !all && !equal(value, "text"))
    return refuse_command(line, "--explain takes text, all or json, not '%s'", value);
  passes->explain = json ? EXPLAIN_AS_JSON : all ? EXPLAIN_ALL_AS_TEXT : EXPLAIN_AS_TEXT;
  return true;
}

static bool read_heap_profile(CommandLine *line, void *field, const char *chart) {
  CodegenOptions *codegen = field;
  codegen->profile_heap = true;
  return set_string(line, (void *)&codegen->heap_chart, chart);
}

static bool read_cpu(CommandLine *line, void *field, const char *value) {
  const char *cpu = value ? after_prefix(value, "arch=") : NULL;
  return cpu && *cpu ? set_string(line, field, cpu) : refuse_unknown_option(line);
}

static bool read_count(CommandLine *line, void *field, const char *value) {
  char *end;
  long count = strtol(value, &end, 10);
  if (*end || count < 1 || count > MAX_COUNT)
    return refuse_command(line, "%s takes a number from 1 to %d, not '%s'",
                          line->word[1] == 'j' ? "-j" : "--runs", MAX_COUNT, value);
  *(unsigned *)field = (unsigned)count;
  return true;
}

static bool read_extension(CommandLine *line, void *field, const char *name) {
  if (!equal(name, "CPP") && !equal(name, "NoCPP"))
    return append(line, field, name);
  line->options->frontend.cpp = equal(name, "CPP");
  return true;
}

// As with clang, the name of a warning that we do not have is only warned about.
static bool read_dash_w(CommandLine *line, void *field, const char *value) {
  if (after_prefix(value, "l,"))
    return pass_on(line, &line->options->link_flags, value);
  if (equal(value, "all") || equal(value, "extra"))
    *(Warnings *)field = WARNINGS_ALL;
  else if (equal(value, "error") || equal(value, "no-error"))
    line->options->warnings_are_errors = equal(value, "error");
  else
    return append(line, &line->options->unknown_warnings, value);
  return true;
}

// -MD, -MMD and -MP; and -MF and -MT, when their value is part of the word.
static bool read_dash_m(CommandLine *line, void *field, const char *value) {
  DependencyOptions *dependencies = field;
  const char *rest = value ? value : "";
  if (equal(rest, "D") || equal(rest, "MD")) {
    dependencies->wanted = true;
    dependencies->with_library = equal(rest, "D");
  } else if (equal(rest, "P")) {
    dependencies->phony_targets = true;
  } else if (*rest == 'F' || *rest == 'T') {
    *(*rest == 'F' ? &dependencies->path : &dependencies->target) = rest + 1;
  } else {
    return refuse_unknown_option(line);
  }
  return true;
}

#define IN(member) offsetof(Options, member)

const OptionRow OPTION_TABLE[] = {
    {"--check-library", no_argument, set_flag, IN(frontend.check_library), FOR_ANY_COMMAND},
    {"--debug-runtime", no_argument, set_flag, IN(debug_runtime), FOR_ANY_COMMAND},
    {"--disable-rule", required_argument, append, IN(passes.disabled_rules), FOR_ANY_COMMAND},
    {"--dump-after", required_argument, read_dump_after, IN(dumps.after), FOR_ANY_COMMAND},
    {"--dump-diff", no_argument, set_flag, IN(dumps.diff), FOR_ANY_COMMAND},
    {"--emit", required_argument, read_emit, IN(emit), FOR_OUTPUT},
    {"--entry", required_argument, set_string, IN(frontend.entry), FOR_ANY_COMMAND},
    {"--explain", optional_argument, read_explain, IN(passes), FOR_ANY_COMMAND},
    {"--ghc", no_argument, set_flag, IN(bench.ghc), FOR_BENCH},
    {"--help", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"--json", no_argument, set_flag, IN(bench.json), FOR_BENCH},
    {"--lint", no_argument, set_flag, IN(passes.lint), FOR_ANY_COMMAND},
    {"--list-passes", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"--list-rules", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"--only", required_argument, append, IN(dumps.only), FOR_ANY_COMMAND},
    {"--passes", required_argument, read_passes, IN(passes.only_passes), FOR_ANY_COMMAND},
    {"--print-runtime", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"--profile-alloc", no_argument, set_flag, IN(codegen.profile_alloc), FOR_ANY_COMMAND},
    {"--profile-heap", optional_argument, read_heap_profile, IN(codegen), FOR_ANY_COMMAND},
    {"--runs", required_argument, read_count, IN(bench.runs), FOR_BENCH},
    {"--target", required_argument, set_string, IN(codegen.triple), FOR_ANY_COMMAND},
    {"--time-passes", no_argument, set_flag, IN(dumps.times), FOR_ANY_COMMAND},
    {"--trace-rewrites", no_argument, set_flag, IN(passes.trace_rewrites), FOR_ANY_COMMAND},
    {"--variant", required_argument, append, IN(bench.variants), FOR_BENCH},
    {"--version", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"--via-ghc", no_argument, set_flag, IN(via_ghc), FOR_ANY_COMMAND},
    {"-c", no_argument, emit_object, IN(emit), FOR_OUTPUT},
    {"-cpp", no_argument, set_flag, IN(frontend.cpp), FOR_ANY_COMMAND},
    {"-D", required_argument, pass_on, IN(macro_flags), FOR_ANY_COMMAND},
    {"-emit-llvm", no_argument, set_flag, IN(emit_llvm), FOR_ANY_COMMAND},
    {"-f", optional_argument, read_switch, IN(passes.disabled), FOR_ANY_COMMAND},
    {"-fpic", no_argument, pass_on, IN(c_flags), FOR_ANY_COMMAND},
    {"-fPIC", no_argument, pass_on, IN(c_flags), FOR_ANY_COMMAND},
    {"-fpie", no_argument, pass_on, IN(c_flags), FOR_ANY_COMMAND},
    {"-fPIE", no_argument, pass_on, IN(c_flags), FOR_ANY_COMMAND},
    {"-g", optional_argument, read_debug_level, IN(codegen.debug_info), FOR_ANY_COMMAND},
    {"-h", no_argument, read_question, IN(command), FOR_ANY_COMMAND},
    {"-I", required_argument, append, IN(import_folders), FOR_ANY_COMMAND},
    {"-j", required_argument, read_count, IN(codegen.threads), FOR_ANY_COMMAND},
    {"-l", required_argument, pass_on, IN(link_flags), FOR_ANY_COMMAND},
    {"-L", required_argument, pass_on, IN(link_flags), FOR_ANY_COMMAND},
    {"-m", optional_argument, read_cpu, IN(codegen.cpu), FOR_ANY_COMMAND},
    {"-M", optional_argument, read_dash_m, IN(dependencies), FOR_OUTPUT},
    {"-MF", required_argument, set_string, IN(dependencies.path), FOR_OUTPUT},
    {"-MT", required_argument, set_string, IN(dependencies.target), FOR_OUTPUT},
    {"-o", required_argument, set_string, IN(output), FOR_OUTPUT},
    {"-O", optional_argument, read_level, IN(passes.level), FOR_ANY_COMMAND},
    {"-S", no_argument, emit_assembly, IN(emit), FOR_OUTPUT},
    {"-shared", no_argument, set_flag, IN(shared), FOR_OUTPUT},
    {"-static", no_argument, set_flag, IN(link_statically), FOR_ANY_COMMAND},
    {"-target", required_argument, set_string, IN(codegen.triple), FOR_ANY_COMMAND},
    {"-U", required_argument, pass_on, IN(macro_flags), FOR_ANY_COMMAND},
    {"-v", no_argument, set_flag, IN(verbose), FOR_ANY_COMMAND},
    {"-w", no_argument, set_flag, IN(no_warnings), FOR_ANY_COMMAND},
    {"-W", required_argument, read_dash_w, IN(frontend.warnings), FOR_ANY_COMMAND},
    {"-x", required_argument, read_notation, IN(frontend.notation), FOR_ANY_COMMAND},
    {"-X", required_argument, read_extension, IN(extensions), FOR_ANY_COMMAND},
};
const size_t OPTION_COUNT = LENGTH(OPTION_TABLE);
