// Counting, tracing and the budget.
//
// A rule that cycles or grows keeps firing at one place, since its right side takes the position of
// the call that it replaces. So each of the user's rules has an allowance for each place, and the
// program has grown little when it is spent. Patterns and the library's rules fire at a place once
// for each inlined copy of it, so they have only a far larger allowance for the whole program.
#include "passes/canonicalize/rules/log.h"

#include "core/inlined.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/canonicalize/patterns/registry.h"
#include "passes/canonicalize/rules/describe.h"
#include "passes/canonicalize/rules/index.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/explain/journal.h"

#include <string.h>

enum {
  FIRINGS_PER_PLACE = 100, // Plus one for each node of the function that holds the place.
  FIRINGS_PER_NODE = 100,  // Of the whole program.
  SMALLEST_PROGRAM = 1000, // Counts as this many nodes.
  LARGEST_PROGRESS = 1 << 20,
};

Tally *tally_new(const PassContext *context, RewriteLog *log, const char *name, const Rule *rule) {
  Tally *tally = NEW(log->arena, Tally);
  *tally = (Tally){.name = name, .rule = rule};
  const StringVector *disabled = &context->options->disabled_rules;
  for (size_t i = 0; i < disabled->count; i++)
    tally->switched_off |= strcmp(disabled->items[i], name) == 0;
  VECTOR_PUSH(log->arena, &log->tallies, tally);
  return tally;
}

static bool is_users_rule(const Tally *tally) {
  return tally->rule && span_is_users(tally->rule->span);
}

static bool is_traced(const PassContext *context) {
  return context->options->trace_rewrites || context->options->journal;
}

static Name place_key(Span span) {
  return intern_format("%p %u %u", (const void *)span.file, span.start, span.end);
}

static void note_case(void *context, Expr *expr) {
  RewriteLog *log = context;
  if (expr->kind == EXPR_CASE && span_is_users(expr->span))
    map_add(log->arena, &log->users_cases, place_key(expr->span));
}

RewriteLog *rewrite_log_new(PassContext *context) {
  const Program *program = context->program;
  RewriteLog *log = NEW(program->arena, RewriteLog);
  log->arena = program->arena;
  log->program_size = SMALLEST_PROGRAM;
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    size_t size = expr_size(binding.value, SIZE_MAX / 2);
    log->program_size += size;
    if (is_traced(context))
      for_each_expr(binding.value, note_case, log);
    if (span_is_users(binding.var->span))
      *MAP_ENTRY(log->arena, &log->source_sizes, binding.var, size_t) = size;
  }
  log->patterns = index_patterns(context, log);
  log->rules = index_rules(context, log);
  return log;
}

static const Var *source_function(const Rewriter *rw) {
  return var_source(rw->function);
}

static bool in_users_code(const Rewriter *rw) {
  return span_is_users(source_function(rw)->span);
}

// Code that was inlined from the library is placed at the user's function that now holds it.
static Span place_of(const Rewriter *rw, const Expr *node) {
  return span_is_users(node->span) ? node->span : source_function(rw)->span;
}

static size_t allowance_per_place(const Rewriter *rw) {
  const size_t *size = map_get(&rw->context->rewrites->source_sizes, source_function(rw));
  return FIRINGS_PER_PLACE + (size ? *size : 0);
}

static void warn_of_cycle(const Rewriter *rw, const Expr *node, const char *names, bool several) {
  report_warning(rw->context->diagnostics, place_of(rw, node),
                 "%s %s %s firing in '%s' without coming to an end\n"
                 "%s switched off for the rest of the compilation",
                 several ? "rules" : "rule", names, several ? "keep" : "keeps",
                 source_function(rw)->name, several ? "they are" : "it is");
}

// The other rules of a cycle have fired about as often, and lately.
static void stop_cycle(const Rewriter *rw, const Expr *node, size_t allowance) {
  RewriteLog *log = rw->context->rewrites;
  Text names = {.arena = rw->context->scratch};
  size_t count = 0;
  for (size_t i = 0; i < log->tallies.count; i++) {
    Tally *tally = log->tallies.items[i];
    if (!tally->switched_off && tally->latest_count > allowance / 4 &&
        log->clock - tally->latest_time < allowance / 4) {
      tally->switched_off = true;
      text_format(&names, "%s\"%s\"", count++ ? ", " : "", tally->name);
    }
  }
  warn_of_cycle(rw, node, text_string(&names), count > 1);
}

static void spend_at_place(const Rewriter *rw, Tally *tally, const Expr *node) {
  RewriteLog *log = rw->context->rewrites;
  Map *places = MAP_ENTRY(log->arena, &tally->by_function, source_function(rw), Map);
  const char *place = node->span.file ? node->span.file->text + node->span.start : tally->name;
  size_t *count = MAP_ENTRY(log->arena, places, place, size_t);
  tally->latest_count = ++*count;
  tally->latest_time = ++log->clock;
  size_t allowance = allowance_per_place(rw);
  if (*count >= allowance)
    stop_cycle(rw, node, allowance);
}

static void trace_firing(const Rewriter *rw, const Tally *tally, const Expr *before,
                         const Expr *after) {
  RewriteText text = describe_rewrite(rw, before, after);
  Span place = place_of(rw, before);
  Journal *journal = rw->context->options->journal;
  if (journal)
    VECTOR_PUSH(rw->arena, &journal->firings,
                (Firing){tally->name, tally->rule != NULL, place, rw->function,
                         arena_format(rw->arena, "%s", text.before),
                         arena_format(rw->arena, "%s", text.after),
                         arena_format(rw->arena, "%s", text.context)});
  if (!rw->context->options->trace_rewrites)
    return;
  fprintf(stderr, "%s: %s \"%s\" fired in %s\n    before: %s\n    after:  %s\n",
          span_describe(rw->context->scratch, place), tally->rule ? "rule" : "pattern", tally->name,
          rw->function->name, text.before, text.after);
  if (text.context[0])
    fprintf(stderr, "    given:  %s\n", text.context);
}

// Tells whether inlined code is part of arithmetic that the user wrote, such as x `div` 8.
static bool is_users_arithmetic(const Expr *node) {
  const InlineFrame *frame = node->inlined;
  while (frame && frame->caller && !span_is_users(frame->caller->place))
    frame = frame->caller;
  if (!frame || !frame->caller || node->kind != EXPR_PRIMOP)
    return false;
  const Type *type = frame->function->type;
  for (; type->kind == TYPE_FUNCTION; type = type->function.result) {
    const Type *param = type->function.param;
    if (param->kind == TYPE_FUNCTION ||
        (param->kind == TYPE_DATA && !type_is_class(param) && !type_is_small(param)))
      return false;
  }
  return true;
}

static bool has_users_operand(const Rewriter *rw, const Expr *node, int depth) {
  for (size_t i = 0; expr_is_call(node) && i < node->call.arg_count; i++) {
    const Var *var = atom_as_var(node->call.args[i]);
    const Expr *definition = definition_of(rw, node->call.args[i]);
    if (var && var_source(var)->role == ROLE_WRITTEN && span_is_users(var_source(var)->span))
      return true;
    if (definition && (span_is_users(written_place(definition)) ||
                       (depth > 0 && has_users_operand(rw, definition, depth - 1))))
      return true;
  }
  return false;
}

// Inlining brings the library's code into the user's functions, where rewrites of it would bury the
// few that the user can recognise: those of what they wrote, and rules about the values that they
// pass to the library.
static bool concerns_user(const Rewriter *rw, const Tally *tally, const Expr *node) {
  if (is_users_rule(tally))
    return in_users_code(rw) || span_is_users(node->span);
  if (!in_users_code(rw) && !span_is_users(written_place(node)))
    return false;
  if (node->kind == EXPR_CASE)
    return span_is_users(written_place(node)) &&
           map_has(&rw->context->rewrites->users_cases, place_key(node->span));
  if (span_is_users(written_place(node)))
    return true;
  if (!tally->rule)
    return is_users_arithmetic(node);
  // In `f . g`, the calls of f and g are the library's code, one inlining away from the user's.
  return (node->inlined && span_is_users(node->inlined->caller->place)) ||
         has_users_operand(rw, node, 2);
}

void log_firing(const Rewriter *rw, Tally *tally, const Expr *before, const Expr *after) {
  tally->firings++;
  if (is_traced(rw->context) && concerns_user(rw, tally, before)) {
    tally->firings_for_user++;
    trace_firing(rw, tally, before, after);
  }
  if (is_users_rule(tally))
    spend_at_place(rw, tally, before);
  if (!tally->switched_off &&
      tally->firings >= FIRINGS_PER_NODE * rw->context->rewrites->program_size) {
    tally->switched_off = true;
    warn_of_cycle(rw, before, arena_format(rw->context->scratch, "\"%s\"", tally->name), false);
  }
}

bool wants_misses(const Rewriter *rw, const Tally *tally) {
  return rw->context->options->trace_rewrites && is_users_rule(tally) && tally->firings == 0;
}

// A miss in the user's code says more than one in the library. Of two that got as far, one in code
// that has come to rest says more, since the other may only have been tried too early.
void log_miss(const Rewriter *rw, Tally *tally, const Expr *call, size_t progress,
              const char *reason) {
  size_t nearness = (in_users_code(rw) ? LARGEST_PROGRESS : 0) + (2 * progress) + rw->at_rest + 1;
  if (!wants_misses(rw, tally) || nearness <= tally->nearest_miss.nearness)
    return;
  Arena *arena = rw->context->rewrites->arena;
  tally->nearest_miss =
      (Miss){nearness, place_of(rw, call), source_function(rw)->name,
             arena_format(arena, "%s", describe_node(rw, call)), arena_format(arena, "%s", reason)};
}

static void print_counts(const RewriteLog *log) {
  fprintf(stderr, "%-32s %12s %12s\n", "firings", "in your code", "in all");
  for (size_t i = 0; i < log->tallies.count; i++) {
    const Tally *tally = log->tallies.items[i];
    if (tally->firings > 0 || is_users_rule(tally))
      fprintf(stderr, "  %-30s %12zu %12zu\n", tally->name, tally->firings_for_user,
              tally->firings);
  }
}

static void print_idle_rule(const PassContext *context, const Tally *tally) {
  Arena *arena = context->rewrites->arena;
  const Miss *miss = &tally->nearest_miss;
  fprintf(stderr, "%s: rule \"%s\" never fired\n", span_describe(arena, tally->rule->span),
          tally->name);
  if (miss->nearness > 0)
    fprintf(stderr, "    nearest miss: %s, in %s: %s\n", span_describe(arena, miss->span),
            miss->function, miss->call);
  fprintf(stderr, "    reason: %s\n",
          miss->nearness > 0 ? miss->reason : why_never_tried(context, tally));
}

void rewrite_log_finish(PassContext *context) {
  const RewriteLog *log = context->rewrites;
  if (!context->options->trace_rewrites)
    return;
  print_counts(log);
  for (size_t i = 0; i < log->tallies.count; i++)
    if (is_users_rule(log->tallies.items[i]) && log->tallies.items[i]->firings == 0)
      print_idle_rule(context, log->tallies.items[i]);
}
