// Canonicalize: sweep each top-level binding until it is at rest, callees before their callers, so
// that what gets inlined is already as small as it will be.
//
// Needs: nothing. Leaves: no nested scrutinees, no aliases, no dead code and, after the last phase,
// no rules.
#include "passes/canonicalize/canonicalize.h"

#include "core/edit.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/canonicalize/loop_breakers.h"
#include "passes/canonicalize/occurrences.h"
#include "passes/canonicalize/rules/rules.h"

enum {
  // A chain of bindings can yield one link to each sweep, so a large binding gets few of them.
  MOST_SWEEPS = 40,
  MOST_SWEEPS_IF_LARGE = 8,
  MOST_SWEEPS_IF_HUGE = 3,
  LARGE_BINDING = 4000,
  HUGE_BINDING = 32000,
  // Members of a recursive group, and bindings that floated out, can gain from another round.
  MOST_ROUNDS = 4,
  // Inlining that grows code stops when a binding reaches this size.
  BASE_ALLOWANCE = 2500,
  ALLOWANCE_PER_UNIT = 4,
};

typedef struct {
  Simplifier simplifier;
  BindingVector done;
  bool again;
} Canonicalizer;

static void count_reference(void *context, Var *var) {
  if (var->top_level)
    facts_of(context, var)->references++;
}

static void start_facts(Simplifier *s, const Program *program) {
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    for_each_use(binding.value, count_reference, &s->rw);
    // A constructor holds only atoms, so it can be looked into before its turn.
    if (binding.value->kind == EXPR_CONSTRUCT && binding.var->inlining != INLINE_NEVER)
      define(s, binding.var, binding.value);
    declare(s, binding);
  }
}

// The `let`s around a top-level value are closed, so they become top-level too. That comes last,
// since a top-level thunk is shared for good: it is neither inlined nor fused.
static void promote_lets(Canonicalizer *round, Binding *binding) {
  Simplifier *s = &round->simplifier;
  const Expr *value = after_lets(binding->value);
  bool is_exposed =
      is_value(value) || value->kind == EXPR_ATOM || is_partial_application(&s->rw, value);
  // Static data would keep its fields for good.
  if (s->rw.phase == PHASE_USERS || !is_exposed ||
      (binding->var->was_overloaded && value->kind == EXPR_CONSTRUCT))
    return;
  for (; binding->value != value; binding->value = binding->value->let.body) {
    const Let *let = &binding->value->let;
    for (size_t i = 0; i < let->count; i++) {
      Var *var = let->bindings[i].var;
      make_top_level(var, binding->var);
      var->was_overloaded = binding->var->was_overloaded;
      Facts *facts = facts_of(&s->rw, var);
      facts->references = facts->occurrence.uses;
      facts->occurrence.analysis = 0;
      VECTOR_PUSH(s->rw.arena, &round->done, let->bindings[i]);
    }
    round->again = true;
  }
}

static bool sweep(Simplifier *s, Binding *binding) {
  s->changed = false;
  binding->value = simplify_block(s, analyse_occurrences(s, binding->value), NULL);
  return s->changed;
}

static void publish(Simplifier *s, const Binding *binding) {
  Var *var = binding->var;
  const Expr *value = binding->value;
  bool is_opaque = var->inlining == INLINE_NEVER || !is_active(var->activation, s->rw.phase);
  if (value->kind == EXPR_ATOM) {
    if (!is_opaque && !atom_equal(value->atom, atom_var(var)) && !awaits_rules(&s->rw, var))
      facts_of(&s->rw, var)->known = (Knowledge){.renamed = true, .replacement = value->atom};
  } else if (!is_opaque || value->kind == EXPR_LAMBDA || is_dead_end(value)) {
    define(s, var, value);
  }
}

static int most_sweeps(size_t size) {
  if (size < LARGE_BINDING)
    return MOST_SWEEPS;
  return size < HUGE_BINDING ? MOST_SWEEPS_IF_LARGE : MOST_SWEEPS_IF_HUGE;
}

static bool canonicalize_binding(Canonicalizer *round, Binding binding) {
  Simplifier *s = &round->simplifier;
  s->rw.function = binding.var;
  s->host_size = code_size(s, binding.value, SIZE_MAX);
  s->allowance = BASE_ALLOWANCE + ALLOWANCE_PER_UNIT * s->host_size;
  int sweeps = 0, most = most_sweeps(s->host_size);
  while (sweeps < most && sweep(s, &binding)) {
    sweeps++;
    s->host_size = code_size(s, binding.value, SIZE_MAX);
  }
  // Callers rely on the counts of its parameters.
  if (sweeps == most)
    binding.value = analyse_occurrences(s, binding.value);
  if (s->rw.context->options->trace_rewrites && s->rw.phase != PHASE_FINAL) {
    s->rw.at_rest = true;
    sweep(s, &binding);
    s->rw.at_rest = false;
  }
  promote_lets(round, &binding);
  publish(s, &binding);
  VECTOR_PUSH(s->rw.arena, &round->done, binding);
  return sweeps > 0 && sweeps < most;
}

typedef struct {
  VarTable earliness;
  int level;
} Ordering;

static void hasten(void *context, Var *var) {
  Ordering *ordering = context;
  int *earliness = table_entry(&ordering->earliness, var);
  *earliness = *earliness > ordering->level ? *earliness : ordering->level;
}

// A rule can put a call of what its right side names anywhere, so those functions come before all
// others, the user's last. Otherwise the call could not be inlined until the rule's phase is
// over.
static Binding *order_for_rules(Arena *arena, const Program *program) {
  Ordering ordering = {.earliness = VAR_TABLE(arena, int)};
  for (size_t i = 0; i < program->rules.count; i++) {
    ordering.level = program->rules.items[i]->goes_first ? 1 : 2;
    for_each_use(program->rules.items[i]->right, hasten, &ordering);
  }
  Binding *ordered = NEW_ARRAY(arena, Binding, program->bindings.count), *next = ordered;
  for (int level = 2; level >= 0; level--)
    for (size_t i = 0; i < program->bindings.count; i++)
      if (*(int *)table_entry(&ordering.earliness, program->bindings.items[i].var) == level)
        *next++ = program->bindings.items[i];
  return ordered;
}

// Tells whether another round may find more.
static bool run_round(PassContext *context, int phase) {
  Program *program = context->program;
  VarTable facts = VAR_TABLE(context->scratch, Facts);
  Canonicalizer round = {
      .simplifier = {
          .rw = {.arena = program->arena, .context = context, .facts = &facts, .phase = phase},
          .speculate = pass_enabled(context, "speculate")}};
  drop_unreachable(program);
  start_facts(&round.simplifier, program);
  BindingGroups groups = group_bindings(
      context->scratch, order_for_rules(context->scratch, program), program->bindings.count);
  FOR_EACH (const BindingGroup, group, groups) {
    if (group->recursive)
      break_loops(&round.simplifier.rw, group->bindings, group->count);
    for (size_t i = 0; i < group->count; i++)
      if (canonicalize_binding(&round, group->bindings[i]) && phase == PHASE_FINAL)
        round.again = true;
  }
  program->bindings = round.done;
  arena_clear(context->scratch);
  return round.again;
}

static void run_phase(PassContext *context, int phase) {
  for (int rounds = 1; run_round(context, phase) && rounds < MOST_ROUNDS;)
    rounds++;
}

void canonicalize(PassContext *context) {
  Program *program = context->program;
  for (; program->stage == STAGE_RULES && context->phase >= context->last_phase; context->phase--) {
    if (context->phase == PHASE_FINAL)
      end_rules(program);
    else
      run_phase(context, context->phase);
  }
  if (program->stage != STAGE_RULES)
    run_phase(context, PHASE_FINAL);
  drop_unreachable(program);
}
