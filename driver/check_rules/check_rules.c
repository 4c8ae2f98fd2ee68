// The frontend writes a program that tests the rules (frontend/claims.h). It is built without any
// optimisation, so that no rule takes part in its own test, and run once for each claim.
#include "driver/check_rules/check_rules.h"

#include "core/traverse.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/link.h"
#include "driver/load.h"
#include "driver/process.h"
#include "frontend/claims.h"
#include "passes/pipeline.h"
#include "support/map.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// From the best to the worst. A rule has the worst verdict of its claims that were tested.
typedef enum { VERDICT_UNTESTED, VERDICT_HOLDS, VERDICT_LAZINESS, VERDICT_FALSE } Verdict;

static const struct {
  const char *answer, *total; // The test program's word, and the summary's.
} VERDICTS[] = {
    [VERDICT_UNTESTED] = {"untested\n", "not tested"},
    [VERDICT_HOLDS] = {"holds\n", "passed"},
    [VERDICT_LAZINESS] = {"laziness\n", "passed but for laziness"},
    [VERDICT_FALSE] = {"false\n", "false"},
};

typedef struct {
  Verdict verdict;
  const char *details; // Lines; the number of tests if the claim holds.
  const char *types;
} Outcome;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *executable, *output, *errors;
  Text literals;
  Map seen;
} Tester;

// A function that treats 1000 specially is unlikely to be given it by chance.
static void note_literal(Tester *tester, Atom atom) {
  if (atom.kind != ATOM_INT && atom.kind != ATOM_WORD && atom.kind != ATOM_CHAR)
    return;
  Name digits = intern_format("%" PRId64, atom.integer);
  if (map_add(tester->arena, &tester->seen, digits) && tester->seen.entries.count <= 200)
    text_format(&tester->literals, "%s ", digits);
}

static void note_literals(void *context, Expr *expr) {
  if (!span_is_users(expr->span))
    return;
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    note_literal(context, expr->call.args[i]);
  for (size_t i = 0; expr->kind == EXPR_CASE && i < expr->match.alt_count; i++)
    if (expr->match.alts[i].kind == ALT_LITERAL)
      note_literal(context, expr->match.alts[i].literal);
}

static bool build(Tester *tester, const Options *options, Program *program) {
  Arena *arena = tester->arena;
  Diagnostics *diagnostics = tester->diagnostics;
  for_each_program_expr(program, note_literals, tester);
  PassOptions passes = {.lint = options->passes.lint};
  CodegenOptions codegen = {.format = CODEGEN_OBJECT, .source_name = options->frontend.path};
  ObjectFiles objects;
  Bytes code;
  if (!run_pipeline(program, &passes, diagnostics))
    return false;
  lower_program(program, &passes, diagnostics);
  set_current_stage("code generation");
  if (!generate_objects(program, &codegen, diagnostics, &objects) ||
      !link_program(arena, options, objects, &code, diagnostics))
    return false;
  set_current_stage("the driver");
  tester->executable = scratch_path(arena, "check", diagnostics);
  tester->output = scratch_path(arena, "answer", diagnostics);
  tester->errors = scratch_path(arena, "progress", diagnostics);
  return write_output(arena, tester->executable, code, FILE_EXECUTABLE, diagnostics);
}

// Returns the number of the last evaluation that the program began, or 0.
static unsigned long last_evaluation(Bytes progress) {
  for (size_t i = progress.length; i >= 2; i--)
    if (memcmp(progress.bytes + i - 2, "\n#", 2) == 0)
      return strtoul(progress.bytes + i, NULL, 10);
  return 0;
}

static bool read_answer(const char *text, Outcome *outcome) {
  for (size_t i = 0; i < LENGTH(VERDICTS); i++) {
    size_t length = strlen(VERDICTS[i].answer);
    if (strncmp(text, VERDICTS[i].answer, length) == 0) {
      outcome->verdict = (Verdict)i;
      outcome->details = text + length;
      return true;
    }
  }
  return false;
}

// Corec.Check.Search says why one claim may take several runs. Returns false after an error.
static bool test_claim(const Tester *tester, Claim claim, Outcome *outcome) {
  Arena *arena = tester->arena;
  Text endless = {.arena = arena};
  *outcome = (Outcome){.types = claim.types};
  for (unsigned long latest = 0;;) {
    Process run = {
        .arena = arena, .input = "/dev/null", .output = tester->output, .errors = tester->errors};
    process_add(&run, tester->executable);
    process_add(&run, arena_format(arena, "%zu", claim.index));
    process_add(&run, text_string(&endless));
    process_add(&run, text_string(&tester->literals));
    int status;
    Bytes text;
    if (!process_run(&run, &status, tester->diagnostics) ||
        !read_whole_file(arena, status ? run.errors : run.output, &text, tester->diagnostics))
      return false;
    if (status == 0 && read_answer(text.bytes, outcome))
      return true;
    unsigned long last = status ? last_evaluation(text) : 0;
    if (last == latest || last == 0) {
      outcome->details = arena_format(arena, "its test %s\n", describe_status(arena, status));
      return true;
    }
    text_format(&endless, "%lu ", latest = last);
  }
}

static void append_indented(Text *text, const char *lines) {
  while (*lines) {
    size_t length = strcspn(lines, "\n");
    text_format(text, "    %.*s\n", (int)length, lines);
    lines += length + (lines[length] != '\0');
  }
}

static void append_outcome(Text *text, const ClaimedRule *rule, Outcome outcome, size_t tests) {
  text_format(text, "%s: rule \"%s\" ", span_describe(text->arena, rule->span), rule->name);
  if (outcome.verdict == VERDICT_HOLDS) {
    text_format(text, "passed %zu tests\n", tests);
  } else if (outcome.verdict == VERDICT_UNTESTED) {
    text_format(text, "was not tested: %s", outcome.details);
  } else {
    text_append(text, outcome.verdict == VERDICT_FALSE ? "is false" : "differs in laziness alone");
    if (outcome.types)
      text_format(text, ", with %s", outcome.types);
    text_append(text, "\n");
    append_indented(text, outcome.details);
  }
}

static bool test_rule(const Tester *tester, const ClaimedRule *rule, size_t *totals) {
  Outcome worst = {.details = arena_format(tester->arena, "%s\n", rule->obstacle)};
  size_t tests = 0;
  for (size_t i = 0; i < rule->claims.count && worst.verdict != VERDICT_FALSE; i++) {
    Outcome outcome;
    if (!test_claim(tester, rule->claims.items[i], &outcome))
      return false;
    tests += outcome.verdict == VERDICT_HOLDS ? strtoul(outcome.details, NULL, 10) : 0;
    if (i == 0 || outcome.verdict > worst.verdict)
      worst = outcome;
  }
  totals[worst.verdict]++;
  Text text = {.arena = tester->arena};
  append_outcome(&text, rule, worst, tests);
  return write_output(tester->arena, "-", text_bytes(&text), FILE_PLAIN, tester->diagnostics);
}

static bool print_summary(const Tester *tester, size_t count, const size_t *totals) {
  Text text = {.arena = tester->arena};
  text_format(&text, "%zu rule%s", count, count == 1 ? "" : "s");
  const char *separator = ": ";
  for (size_t i = 1; i <= LENGTH(VERDICTS); i++) {
    size_t verdict = i % LENGTH(VERDICTS);
    if (totals[verdict]) {
      text_format(&text, "%s%zu %s", separator, totals[verdict], VERDICTS[verdict].total);
      separator = ", ";
    }
  }
  text_append(&text, "\n");
  return write_output(tester->arena, "-", text_bytes(&text), FILE_PLAIN, tester->diagnostics);
}

Status check_rules_command(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  FrontendOptions frontend = frontend_options(arena, options, NULL, diagnostics);
  frontend.entry_optional = true;
  set_current_stage("the frontend");
  ClaimedRules rules = {0};
  Program *program =
      frontend.library_folder ? read_claims(arena, &frontend, diagnostics, &rules) : NULL;
  bool has_claims = false;
  for (size_t i = 0; i < rules.count; i++)
    has_claims |= rules.items[i].claims.count > 0;

  Tester tester = {arena, diagnostics, .literals = {.arena = arena}};
  bool working = program && (!has_claims || build(&tester, options, program));
  size_t totals[LENGTH(VERDICTS)] = {0};
  for (size_t i = 0; working && i < rules.count; i++)
    working = test_rule(&tester, &rules.items[i], totals);
  clean_up();
  return working && print_summary(&tester, rules.count, totals) && !totals[VERDICT_FALSE]
             ? STATUS_SUCCESS
             : STATUS_FAULTY_INPUT;
}
