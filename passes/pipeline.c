#include "passes/pipeline.h"

#include "core/lint.h"
#include "core/reach.h"
#include "passes/arity/arity.h"
#include "passes/budget.h"
#include "passes/canonicalize/canonicalize.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/compact.h"
#include "passes/evaluate/evaluate.h"
#include "passes/explain/explain.h"
#include "passes/float/float.h"
#include "passes/prepare/prepare.h"
#include "passes/specialise/by_group.h"
#include "passes/specialise/specialise.h"
#include "passes/unbox/unbox.h"
#include "passes/unhandled.h"
#include "support/clock.h"
#include <string.h>

const Pass PASSES[] = {
    {"unhandled", "drop what only a handler would need, if there is none", drop_unhandled_throws, 0,
     false},
    {"run-once", "move into main the actions and thunks that only it uses", move_into_main, 0,
     false},
    {"unpack", "store small strict fields without their boxes", unpack_fields, 0, false},
    {"strict-fields", "make strict the fields that only ever hold a small value",
     make_fields_strict, NEEDS_NO_RULES | NEEDS_REFINED, false},
    {"specialise-dictionaries", "copy overloaded functions for each type they are used at",
     specialise_dictionaries, 0, false},
    {"canonicalize", "inline, simplify, and apply patterns and rules", canonicalize, 0, false},
    {"fusion", "the library's rules that remove intermediate lists", NULL, 0, false},
    {"arity", "give functions the parameters that every use supplies", raise_arities, 0, false},
    {"split-arity", "copy functions for the calls that supply more arguments", split_arities, 0,
     false},
    {"specialise-functions", "copy functions for the known functions they are given",
     specialise_functions, 0, false},
    {"hoist-invariants", "share costly work between the rounds of a loop", float_invariants, 0,
     false},
    {"hoist", "share costly work that depends on no argument at all", float_constants, 0, false},
    {"choices", "move costly work into the branch that makes it constant", move_into_choices,
     NEEDS_NO_RULES, false},
    {"soften", "let the collector drop the overloaded constants that became shared",
     soften_overloaded_constants, NEEDS_NO_RULES, false},
    {"specialise-appends", "hand the back of a ++ to the code that builds its front",
     specialise_appends, NEEDS_NO_RULES, false},
    {"defunctionalise", "make known the calls that only a few lambdas can reach", defunctionalise,
     NEEDS_NO_RULES, false},
    {"split-types", "give values that never meet a layout each", split_types, NEEDS_NO_RULES,
     false},
    {"propagate", "use what every caller passes, or every path returns", propagate_values,
     NEEDS_NO_RULES | NEEDS_REFINED, false},
    {"unbox-references", "keep bare numbers in mutable variables", unbox_references, NEEDS_REFINED,
     false},
    {"demand", "evaluate at once what is sure to be needed", evaluate_demanded, NEEDS_REFINED,
     false},
    {"speculate", "do cheap work in place of building a thunk for it", speculate, NEEDS_REFINED,
     false},
    {"worker-wrapper", "pass and return values without their boxes", split_workers, NEEDS_REFINED,
     false},
    {"unbox-sums", "pass arguments that have several constructors as a tag and fields", unbox_sums,
     NEEDS_REFINED, false},
    {"specialise-constructors", "copy loops for the constructors they pass to themselves",
     specialise_constructors, 0, false},
    {"cse", "share common subexpressions", eliminate_common_subexpressions, 0, false},
    {"sink", "allocate only on the paths that need it", sink_lets, 0, false},
    {"lambda-lift", "turn local functions into top-level ones", lift_lambdas, 0, false},
    {"run-ahead", "build the next few cells of a lazy structure at once, where that is cheap",
     run_ahead, NEEDS_REFINED, false},
    {"speculate-guarded", "try cheap work at once, and build its thunk only if that gets stuck",
     speculate_guarded, NEEDS_REFINED, false},
    {"compact", "lay a large program out afresh in memory", compact_program, 0, false},
    {"outline", "cut very long functions into pieces", outline_tails, 0, false},
    {"prepare", "put Core in the form that code generation takes", prepare, 0, true},
};
const size_t PASS_COUNT = LENGTH(PASSES);

// Passes that do their leader's job by other means, and so are switched off with it.
static const struct {
  const char *name, *leader;
} FOLLOWERS[] = {
    {"specialise-constructors", "worker-wrapper"},
    {"unbox-sums", "worker-wrapper"},
    {"defunctionalise", "worker-wrapper"},
    {"split-arity", "arity"},
};

// A group repeats its passes while one of them reports a change, up to `most_rounds` times. In it,
// canonicalize takes the rules as far as `last_phase`, and is skipped where nothing has changed.
typedef struct {
  int most_rounds;
  int last_phase;
  const char *passes[20];
} PassGroup;

static const PassGroup LEVEL_1[] = {
    {1, PHASE_FINAL, {"unhandled", "run-once", "unpack", "canonicalize", "arity", "canonicalize"}},
    {1, PHASE_FINAL, {"demand", "speculate", "canonicalize", "worker-wrapper", "canonicalize"}},
    {1, PHASE_FINAL, {"lambda-lift", "sink", "outline"}},
};

static const PassGroup LEVEL_2[] = {
    // Rules match methods at known instances, so dictionaries go before lists fuse. Invariants
    // float before that, or they would fuse into the loop, and again when inlining has shown more.
    {1,
     PHASE_FIRST,
     {"unhandled", "run-once", "unpack", "specialise-dictionaries", "sink", "hoist-invariants",
      "canonicalize", "hoist-invariants"}},
    // Make the program first-order. Each known function can reveal another dictionary or arity.
    {1, PHASE_FINAL, {"canonicalize", "compact"}},
    {4,
     PHASE_FINAL,
     {"specialise-dictionaries", "canonicalize", "arity", "canonicalize", "specialise-functions",
      "canonicalize"}},
    // The last floating comes while results are still boxes, which can be shared.
    {1,
     PHASE_FINAL,
     {"unhandled", "split-arity", "canonicalize", "soften", "canonicalize", "sink", "choices",
      "hoist", "canonicalize", "specialise-appends", "defunctionalise", "canonicalize", "compact"}},
    // Unbox. Evaluating early makes values of thunks, which worker/wrapper can then take apart, and
    // a worker's strictness and fields show more of both.
    {4,
     PHASE_FINAL,
     {"propagate", "sink", "canonicalize", "demand", "speculate", "canonicalize", "worker-wrapper",
      "canonicalize", "split-types", "strict-fields", "unpack", "unbox-references", "arity",
      "canonicalize", "specialise-functions", "specialise-constructors", "canonicalize"}},
    // Lifting comes late, since a free variable is better known than a parameter. It makes new
    // parameters, which are unboxed in turn.
    {1, PHASE_FINAL, {"compact", "cse", "canonicalize", "sink", "lambda-lift", "canonicalize"}},
    {1, PHASE_FINAL, {"demand", "speculate", "canonicalize", "worker-wrapper", "canonicalize"}},
    // Nothing beside a tag can be unboxed further or lifted, so sums come last.
    {4, PHASE_FINAL, {"unbox-sums", "canonicalize"}},
    // Canonicalize would undo these.
    {1, PHASE_FINAL, {"sink", "run-ahead", "speculate-guarded", "outline"}},
};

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

static void check(const PassContext *context) {
  if (context->options->lint && !(lint_program(context->program, context->diagnostics) &&
                                  lint_stage(context->program, context->diagnostics)))
    internal_error("it left Core that does not pass lint");
}

// Runs, times, shows and checks one pass. Tells whether it reported a change.
static bool run_pass(Pipeline *pipeline, const Pass *pass) {
  PassContext *context = &pipeline->context;
  if (!pass->run || !pass_enabled(context, pass->name) ||
      (pass->needs & NEEDS_NO_RULES && context->program->stage == STAGE_RULES))
    return false;
  set_current_stage(pass->name);
  context->changed = false;
  double start = wall_seconds();
  if (pass->needs & NEEDS_REFINED)
    refine_variables(context);
  pass->run(context);
  arena_clear(context->scratch);
  const PassOptions *options = context->options;
  if (options->after_pass)
    options->after_pass(options->observer, pass->name, context->program, wall_seconds() - start);
  check(context);
  pipeline->is_canonical = pass->run == canonicalize ? context->program->stage != STAGE_RULES
                                                     : pipeline->is_canonical && !context->changed;
  return context->changed && pass->run != canonicalize;
}

static void run_group(Pipeline *pipeline, const PassGroup *group) {
  pipeline->context.last_phase = group->last_phase;
  bool changed = true;
  for (int round = 0; changed && round < group->most_rounds; round++) {
    changed = false;
    for (const char *const *name = group->passes; *name; name++) {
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
  const PassGroup *groups = options->level == 1 ? LEVEL_1 : LEVEL_2;
  size_t count = options->level == 1 ? LENGTH(LEVEL_1) : LENGTH(LEVEL_2);
  for (size_t i = 0; i < count; i++)
    run_group(pipeline, &groups[i]);
}

static int first_phase(const Program *program) {
  for (size_t i = 0; i < program->rules.count; i++)
    if (program->rules.items[i]->goes_first)
      return PHASE_USERS;
  return PHASE_FIRST;
}

bool run_pipeline(Program *program, const PassOptions *options, Diagnostics *diagnostics) {
  Arena scratch = {0};
  Pipeline pipeline = {.context = {program, options, diagnostics, .scratch = &scratch}};
  PassContext *context = &pipeline.context;
  context->rewrites = rewrite_log_new(context);
  context->note_inlining = options->note_inlining;
  begin_remarks(context);
  drop_unreachable(program);
  check(context);
  open_budgets(program);
  find_handlers(program);
  context->phase = first_phase(program);
  context->last_phase = PHASE_FINAL;
  // Only canonicalize applies rules, and the other passes must not find them waiting.
  if (program->rules.count == 0 || !pass_enabled(context, "canonicalize"))
    end_rules(program);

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
