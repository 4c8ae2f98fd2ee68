#include "passes/pipeline.h"

#include "core/lint.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/arity/arity.h"
#include "passes/canonicalize/canonicalize.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/explain/explain.h"
#include "passes/float/cse.h"
#include "passes/float/hoist.h"
#include "passes/float/lift.h"
#include "passes/float/outline.h"
#include "passes/float/sink.h"
#include "passes/prepare/prepare.h"
#include "passes/specialise/specialise.h"
#include "passes/unbox/unbox.h"
#include <string.h>
#include <time.h>

const Pass PASSES[] = {
    {"run-once", "move the actions that only main uses into it", localise_actions, false},
    {"unpack", "store small strict fields without their boxes", unpack_fields, false},
    {"strict-fields", "make strict the fields that only ever hold a small value",
     make_fields_strict, false},
    {"specialise-dictionaries", "copy overloaded functions for each type they are used at",
     specialise_dictionaries, false},
    {"canonicalize", "inline, simplify, and apply patterns and rules", canonicalize, false},
    {"fusion", "the library's rules that remove intermediate lists", NULL, false},
    {"arity", "give functions the parameters that every use supplies", raise_arities, false},
    {"split-arity", "copy functions for the calls that supply more arguments", split_arities,
     false},
    {"specialise-functions", "copy functions for the known functions they are given",
     specialise_functions, false},
    {"hoist-invariants", "compute costly numbers outside the loops they do not depend on",
     hoist_invariants, false},
    {"hoist", "compute constant numbers and short strings once", hoist_constants, false},
    {"propagate", "use what every caller passes, or every path returns", propagate_values, false},
    {"unbox-references", "keep bare numbers in mutable variables", unbox_references, false},
    {"demand", "evaluate at once what is sure to be needed", evaluate_demanded, false},
    {"speculate", "do cheap work in place of building a thunk for it", speculate, false},
    {"worker-wrapper", "pass and return values without their boxes", split_workers, false},
    {"specialise-constructors", "copy loops for the constructors they pass to themselves",
     specialise_constructors, false},
    {"cse", "share common subexpressions", eliminate_common_subexpressions, false},
    {"sink", "allocate only on the paths that need it", sink_lets, false},
    {"lambda-lift", "turn local functions into top-level ones", lift_lambdas, false},
    {"speculate-guarded", "try cheap work at once, and build its thunk only if that gets stuck",
     speculate_guarded, false},
    {"outline", "cut very long functions into pieces", outline_tails, false},
    {"prepare", "put Core in the form that code generation takes", prepare, true},
};
const size_t PASS_COUNT = LENGTH(PASSES);

// Passes that do their leader's job by other means, and so are switched off with it.
static const struct {
  const char *name, *leader;
} FOLLOWERS[] = {
    {"specialise-constructors", "worker-wrapper"},
    {"split-arity", "arity"},
};

// A stage repeats its passes while one of them reports a change, up to `most_rounds` times.
typedef struct {
  int most_rounds;
  const char *passes[20];
} Round;

// canonicalize is skipped where nothing has changed since it last ran.
static const Round LEVEL_1[] = {
    {1, {"run-once", "unpack", "canonicalize", "arity", "canonicalize"}},
    {1, {"demand", "speculate", "canonicalize", "worker-wrapper", "canonicalize"}},
    {1, {"lambda-lift", "sink", "outline"}},
};

static const Round LEVEL_2[] = {
    {1,
     {"run-once", "unpack", "specialise-dictionaries", "sink", "hoist-invariants", "canonicalize"}},
    {4,
     {"specialise-dictionaries", "canonicalize", "arity", "canonicalize", "specialise-functions",
      "canonicalize"}},
    {1, {"split-arity", "canonicalize", "hoist"}},
    {4,
     {"propagate", "sink", "canonicalize", "demand", "speculate", "canonicalize", "worker-wrapper",
      "canonicalize", "strict-fields", "unpack", "unbox-references", "arity", "canonicalize",
      "specialise-functions", "specialise-constructors", "canonicalize"}},
    {1, {"cse", "canonicalize", "sink", "lambda-lift", "canonicalize"}},
    {1, {"demand", "speculate", "canonicalize", "worker-wrapper", "canonicalize", "sink"}},
    {1, {"speculate-guarded", "outline"}},
};

enum { BASE_GROWTH = 20000, GROWTH_PER_NODE = 4 };

typedef struct {
  PassContext context;
  bool is_canonical;
} Pipeline;

const Pass *find_pass(const char *name) {
  for (size_t i = 0; i < PASS_COUNT; i++)
    if (strcmp(PASSES[i].name, name) == 0)
      return &PASSES[i];
  return NULL;
}

static bool is_listed(StringVector names, const char *name) {
  for (size_t i = 0; i < names.count; i++)
    if (strcmp(names.items[i], name) == 0)
      return true;
  return false;
}

bool pass_enabled(const PassContext *context, const char *name) {
  StringVector disabled = context->options->disabled;
  for (size_t i = 0; i < LENGTH(FOLLOWERS); i++)
    if (strcmp(name, FOLLOWERS[i].name) == 0 && is_listed(disabled, FOLLOWERS[i].leader))
      return false;
  return !is_listed(disabled, name);
}

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void check(const PassContext *context) {
  if (context->options->lint && !lint_program(context->program, context->diagnostics))
    internal_error("it left Core that does not pass lint");
}

// Runs, times, shows and checks one pass. Tells whether it reported a change.
static bool run_pass(Pipeline *pipeline, const Pass *pass) {
  PassContext *context = &pipeline->context;
  if (!pass->run || !pass_enabled(context, pass->name))
    return false;
  set_current_stage(pass->name);
  context->changed = false;
  double start = seconds_now();
  pass->run(context);
  arena_release(context->scratch);
  const PassOptions *options = context->options;
  if (options->after_pass)
    options->after_pass(options->observer, pass->name, context->program, seconds_now() - start);
  check(context);
  pipeline->is_canonical =
      pass->run == canonicalize || (pipeline->is_canonical && !context->changed);
  return context->changed && pass->run != canonicalize;
}

static void run_stage(Pipeline *pipeline, const Round *stage) {
  bool changed = true;
  for (int round = 0; changed && round < stage->most_rounds; round++) {
    changed = false;
    for (const char *const *name = stage->passes; *name; name++) {
      const Pass *pass = find_pass(*name);
      if (pass->run != canonicalize || !pipeline->is_canonical)
        changed |= run_pass(pipeline, pass);
    }
  }
}

static void optimise(Pipeline *pipeline, const PassOptions *options) {
  for (size_t i = 0; i < options->only_passes.count; i++) {
    const Pass *pass = find_pass(options->only_passes.items[i]);
    if (!pass->required)
      run_pass(pipeline, pass);
  }
  if (options->only_passes.count || options->level == 0)
    return;
  const Round *stages = options->level == 1 ? LEVEL_1 : LEVEL_2;
  size_t count = options->level == 1 ? LENGTH(LEVEL_1) : LENGTH(LEVEL_2);
  for (size_t i = 0; i < count; i++)
    run_stage(pipeline, &stages[i]);
}

static size_t growth_budget(const Program *program) {
  size_t budget = BASE_GROWTH;
  for (size_t i = 0; i < program->bindings.count; i++)
    budget += GROWTH_PER_NODE * expr_size(program->bindings.items[i].value, SIZE_MAX);
  return budget;
}

bool run_pipeline(Program *program, const PassOptions *options, Diagnostics *diagnostics) {
  Arena scratch = {0};
  Pipeline pipeline = {.context = {program, options, diagnostics, .scratch = &scratch}};
  PassContext *context = &pipeline.context;
  context->rewrites = rewrite_log_new(context);
  begin_remarks(context);
  drop_unreachable(program);
  check(context);
  context->growth_left = growth_budget(program);
  // Only canonicalize applies rules, and the other passes must not find them waiting.
  if (!pass_enabled(context, "canonicalize"))
    program->rules.count = 0;

  optimise(&pipeline, options);
  run_pass(&pipeline, find_pass("prepare"));

  set_current_stage("the reports");
  rewrite_log_finish(context);
  if (options->level == 2)
    check_no_alloc(context);
  print_explanation(context);
  arena_release(&scratch);
  return diagnostics->error_count == 0;
}

void lower_program(Program *program, const PassOptions *options, Diagnostics *diagnostics) {
  Arena scratch = {0};
  PassContext context = {program, options, diagnostics, .scratch = &scratch};
  set_current_stage("lowering");
  reshape(&context);
  check(&context);
  arena_release(&scratch);
}
