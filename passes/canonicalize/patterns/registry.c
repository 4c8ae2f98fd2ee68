// Finds the patterns for a node, and lists them. A new topic file needs a place in TOPICS.
#include "passes/canonicalize/patterns/registry.h"

#include "passes/canonicalize/patterns/pattern.h"
#include "passes/canonicalize/patterns/patterns.h"
#include "passes/canonicalize/rules/index.h"

#include <string.h>

static const Pattern *const TOPICS[] = {
    FOLDING_PATTERNS,    ALGEBRA_PATTERNS,     INTEGER_PATTERNS,
    CONVERSION_PATTERNS, KNOWN_VALUE_PATTERNS, SCRUTINEE_PATTERNS,
};

typedef struct {
  const Pattern *pattern;
  Tally *tally;
} Registered;
typedef VECTOR(Registered) RegisteredVector;

struct PatternIndex {
  RegisteredVector by_root[ROOT_COUNT]; // Best first, and otherwise in the tables' order.
};

static void insert_by_benefit(Arena *arena, RegisteredVector *list, Registered entry) {
  VECTOR_PUSH(arena, list, entry);
  size_t place = list->count - 1;
  for (; place > 0 && list->items[place - 1].pattern->benefit < entry.pattern->benefit; place--)
    list->items[place] = list->items[place - 1];
  list->items[place] = entry;
}

PatternIndex *index_patterns(PassContext *context, RewriteLog *log) {
  PatternIndex *index = NEW(log->arena, PatternIndex);
  for (size_t topic = 0; topic < LENGTH(TOPICS); topic++) {
    for (const Pattern *pattern = TOPICS[topic]; pattern->name; pattern++) {
      Registered entry = {pattern, tally_new(context, log, pattern->name, NULL)};
      for (int root = 0; root < ROOT_COUNT; root++)
        if (root == pattern->root || (pattern->root == ROOT_ANY_PRIMOP && root < PRIMOP_COUNT))
          insert_by_benefit(log->arena, &index->by_root[root], entry);
    }
  }
  return index;
}

static int root_of(const Expr *node) {
  if (node->kind == EXPR_PRIMOP)
    return (int)node->call.primop;
  if (node->kind == EXPR_CASE)
    return ROOT_CASE;
  return node->kind == EXPR_CONSTRUCT ? ROOT_CONSTRUCT : ROOT_APPLY;
}

Expr *try_rewrites(Rewriter *rw, const Expr *node) {
  const RegisteredVector *list = &rw->context->rewrites->patterns->by_root[root_of(node)];
  for (size_t i = 0; i < list->count; i++) {
    Registered entry = list->items[i];
    Expr *result = entry.tally->switched_off ? NULL : entry.pattern->rewrite(rw, node);
    if (!result)
      continue;
    if (!result->span.file)
      expr_like(node, result);
    log_firing(rw, entry.tally, node, result);
    return result;
  }
  return node->kind == EXPR_APPLY ? try_rules(rw, node) : NULL;
}

void list_rewrites(Text *text, const Program *program) {
  text_append(text, "Patterns:\n");
  for (size_t topic = 0; topic < LENGTH(TOPICS); topic++)
    for (const Pattern *pattern = TOPICS[topic]; pattern->name; pattern++)
      text_format(text, "  %-26s %s\n", pattern->name, pattern->example);
  if (program && program->rules.count > 0)
    list_rules(text, program);
}

bool is_rewrite_name(const Program *program, const char *name) {
  for (size_t topic = 0; topic < LENGTH(TOPICS); topic++)
    for (const Pattern *pattern = TOPICS[topic]; pattern->name; pattern++)
      if (strcmp(pattern->name, name) == 0)
        return true;
  for (size_t i = 0; i < program->rules.count; i++)
    if (strcmp(program->rules.items[i]->name, name) == 0)
      return true;
  return false;
}
