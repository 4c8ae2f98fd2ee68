// Files the rules, and answers the other passes' questions about them.
#include "passes/canonicalize/rules/index.h"

#include "core/traverse.h"
#include "passes/canonicalize/rules/rules.h"

#include <ctype.h>
#include <string.h>

// The rules whose left sides name one function.
typedef struct {
  IndexedRules as_head, as_operand, as_value;
  IndexedRules as_literal; // It is part of a literal, like `fromInteger`.
} RulesNaming;

struct RuleIndex {
  Map by_rule;
  Map mentions;       // By function, of the rules that are still in the program.
  size_t filed_count; // How many the program had when they were filed.
};

typedef struct {
  Arena *arena;
  RuleIndex *index;
  IndexedRule *rule;
} Filing;

static RulesNaming *mentions_entry(const Filing *filing, const Var *function) {
  return MAP_ENTRY(filing->arena, &filing->index->mentions, function, RulesNaming);
}

static void file_term(const Filing *filing, const RuleTerm *term) {
  RuleLiteral literal;
  IndexedRules *list = NULL;
  filing->rule->mentions_dictionary |= type_is_class(term->type);
  if (is_overloaded_literal(term, &literal))
    list = &mentions_entry(filing, term_function(term))->as_literal;
  else if (term_function(term))
    list = &mentions_entry(filing, term_function(term))->as_operand;
  else if (term->kind == TERM_CONSTANT && term->constant.kind == ATOM_VAR &&
           !type_is_class(term->type))
    list = &mentions_entry(filing, term->constant.var)->as_value;
  if (list)
    VECTOR_PUSH(filing->arena, list, filing->rule);
  if (term->kind == TERM_LAMBDA)
    file_term(filing, term->body);
  for (size_t i = 0; i < term->args.count; i++)
    file_term(filing, term->args.items[i]);
}

static void file_rule(const Filing *filing) {
  const LeftSide *left = &filing->rule->left;
  RulesNaming *mentions = mentions_entry(filing, left->head);
  VECTOR_PUSH(filing->arena, &mentions->as_head, filing->rule);
  for (size_t i = 0; i < left->args.count; i++)
    file_term(filing, left->args.items[i]);
}

// A rule that was dropped must not fire, since what its right side names may be gone.
static void file_rules(Arena *arena, RuleIndex *index, RuleVector rules) {
  index->mentions = (Map){0};
  index->filed_count = rules.count;
  for (int users = 1; users >= 0; users--) {
    for (size_t i = 0; i < rules.count; i++) {
      IndexedRule *rule = map_get(&index->by_rule, rules.items[i]);
      if (rule && rule->readable && rule->rule->goes_first == users)
        file_rule(&(Filing){arena, index, rule});
    }
  }
}

static const RulesNaming *mentions_of(const PassContext *context, const Var *function) {
  static const RulesNaming NONE;
  RewriteLog *log = context->rewrites;
  if (!function->top_level)
    return &NONE;
  if (log->rules->filed_count != context->program->rules.count)
    file_rules(log->arena, log->rules, context->program->rules);
  const RulesNaming *mentions = map_get(&log->rules->mentions, function);
  return mentions ? mentions : &NONE;
}

static bool only_stores(const Expr *right) {
  if (right->kind == EXPR_LET)
    return !right->let.recursive && only_stores(right->let.bindings->value) &&
           only_stores(right->let.body);
  return right->kind == EXPR_ATOM || right->kind == EXPR_CONSTRUCT || right->kind == EXPR_TUPLE;
}

static void note_right_use(void *context, Var *var) {
  const Filing *filing = context;
  map_add(filing->arena, &filing->rule->right_uses, var);
}

static IndexedRule *read_rule(PassContext *context, RewriteLog *log, const Map *values,
                              const Rule *rule) {
  IndexedRule *indexed = NEW(log->arena, IndexedRule);
  indexed->rule = rule;
  indexed->tally = tally_new(context, log, rule->name, rule);
  indexed->tally->switched_off |= rule->is_fusion && !pass_enabled(context, "fusion");
  indexed->readable = read_left_side(log->arena, values, rule, &indexed->left);
  indexed->only_stores = indexed->left.added_count == 0 && only_stores(rule->right);
  for_each_use(rule->right, note_right_use, &(Filing){.arena = log->arena, .rule = indexed});
  if (!indexed->readable)
    report_warning(context->diagnostics, rule->span,
                   "rule \"%s\" is ignored: its left side must be a call of a top-level function, "
                   "with no case or recursive let in it",
                   rule->name);
  return indexed;
}

RuleIndex *index_rules(PassContext *context, RewriteLog *log) {
  const Program *program = context->program;
  RuleIndex *index = NEW(log->arena, RuleIndex);
  Arena scratch = {0};
  Map values = {0};
  for (size_t i = 0; i < program->bindings.count; i++)
    map_put(&scratch, &values, program->bindings.items[i].var, program->bindings.items[i].value);
  for (size_t i = 0; i < program->rules.count; i++) {
    IndexedRule *rule = read_rule(context, log, &values, program->rules.items[i]);
    map_put(log->arena, &index->by_rule, rule->rule, rule);
  }
  arena_release(&scratch);
  return index;
}

IndexedRules rules_for(const PassContext *context, const Var *function) {
  return mentions_of(context, function)->as_head;
}

static bool may_still_fire(const IndexedRule *rule, int phase) {
  for (int later = phase == PHASE_USERS ? PHASE_FIRST : phase; later >= 0; later--)
    if (is_active(rule->rule->activation, later))
      return !rule->tally->switched_off;
  return false;
}

static bool any_may_fire(IndexedRules rules, int phase, bool with_dictionary) {
  for (size_t i = 0; i < rules.count; i++)
    if (may_still_fire(rules.items[i], phase) &&
        (!with_dictionary || rules.items[i]->mentions_dictionary))
      return true;
  return false;
}

// A function whose pragma names a phase waits no longer than that. `fromInteger` waits only while
// the user's rules have their first turn: after that a literal is matched as the box it becomes.
static bool awaits(const PassContext *context, int phase, const Var *function,
                   bool with_dictionary) {
  if (function->activation.kind == ACTIVE_FROM && phase < PHASE_USERS &&
      is_active(function->activation, phase))
    return false;
  const RulesNaming *mentions = mentions_of(context, function);
  return any_may_fire(mentions->as_head, phase, with_dictionary) ||
         any_may_fire(mentions->as_operand, phase, with_dictionary) ||
         any_may_fire(mentions->as_value, phase, with_dictionary) ||
         (phase == PHASE_USERS && any_may_fire(mentions->as_literal, phase, with_dictionary));
}

bool awaits_rules(const Rewriter *rw, const Var *function) {
  return awaits(rw->context, rw->phase, function, false);
}

bool awaits_rules_in_phase(const PassContext *context, int phase, const Var *function) {
  return awaits(context, phase, function, false);
}

bool awaits_dictionary_rules(const PassContext *context, int phase, const Var *function) {
  return awaits(context, phase, function, true);
}

bool is_rule_operand(const Rewriter *rw, const Var *function) {
  return any_may_fire(mentions_of(rw->context, function)->as_operand, rw->phase, false);
}

const char *why_never_tried(const PassContext *context, const Tally *tally) {
  const RewriteLog *log = context->rewrites;
  const IndexedRule *rule = map_get(&log->rules->by_rule, tally->rule);
  if (!rule->readable)
    return "its left side is not a form that can be matched";
  if (tally->switched_off)
    return "--disable-rule switched it off";
  if (context->options->level == 0 || !pass_enabled(context, "canonicalize"))
    return "rules are applied by the canonicalize pass, from -O1 up";
  return arena_format(log->arena, "the program never calls %s directly", rule->left.head->name);
}

// Appends what follows a rule's quoted name in the source, with each run of white space as a space.
static void append_source(Text *text, const Rule *rule) {
  Span span = rule->span;
  for (size_t i = span.start + strlen(rule->name) + 2; i < span.end; i++) {
    const char *byte = &span.file->text[i];
    if (!isspace((unsigned char)byte[0]))
      text_append_bytes(text, byte, 1);
    else if (!isspace((unsigned char)byte[1]))
      text_append(text, " ");
  }
}

void list_rules(Text *text, const Program *program) {
  text_append(text, "Rules:\n");
  for (int users = 1; users >= 0; users--) {
    for (size_t i = 0; i < program->rules.count; i++) {
      const Rule *rule = program->rules.items[i];
      if (span_is_users(rule->span) != users)
        continue;
      text_format(text, "  %-26s %s\n     ", rule->name, span_describe(text->arena, rule->span));
      append_source(text, rule);
      text_append(text, "\n");
    }
  }
}
