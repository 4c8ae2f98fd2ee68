// A fused filter suspends the rest of its list before it knows whether it will keep the element:
//
//   let rest = go xs in                          case p x of
//   case p x of { True -> x : rest;      ==>       True -> let rest = go xs in x : rest
//                 False -> rest }                  False -> go xs
//
// Each place that uses the thunk gets a copy. No work is repeated as long as one run reaches at
// most one of them, so none may be followed by a jump that can lead to another, or back to itself.
#include "passes/float/float.h"

#include "core/clone.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"

enum { LARGEST_THUNK = 20, LARGEST_SCOPE = 600, MOST_EXITS = 6 }; // The first two are in nodes.

typedef struct {
  Arena *scratch;
  const Var *thunk;
  Map leading_on; // The join points from which the thunk may be used.
  VECTOR(Expr **) exits;
  bool has_tail_use, is_unsafe;
} ExitSearch;

typedef struct {
  const ExitSearch *search;
  bool uses_thunk, leads_on;
} ThunkMentions;

static void note_mention(void *context, Var *var) {
  ThunkMentions *mentions = context;
  mentions->uses_thunk |= var == mentions->search->thunk;
  mentions->leads_on |= map_has(&mentions->search->leading_on, var);
}

static ThunkMentions mentions_in(const ExitSearch *search, const Expr *expr) {
  ThunkMentions mentions = {.search = search};
  for_each_use(expr, note_mention, &mentions);
  return mentions;
}

// Tells whether the node uses the thunk other than in its tails.
static bool uses_at_once(const ExitSearch *search, const Expr *expr) {
  if (expr->kind == EXPR_CASE)
    return mentions_in(search, expr->match.scrutinee).uses_thunk;
  if (expr->kind != EXPR_LET)
    return expr->kind != EXPR_JOIN && mentions_in(search, expr).uses_thunk;
  for (size_t i = 0; i < expr->let.count; i++)
    if (mentions_in(search, expr->let.bindings[i].value).uses_thunk)
      return true;
  return false;
}

static void note_join_points(ExitSearch *search, const Let *join) {
  bool leads_on = false;
  for (size_t i = 0; i < join->count; i++) {
    ThunkMentions mentions = mentions_in(search, join->bindings[i].value);
    leads_on |= mentions.uses_thunk || mentions.leads_on;
  }
  for (size_t i = 0; leads_on && i < join->count; i++)
    map_add(search->scratch, &search->leading_on, join->bindings[i].var);
}

static void find_uses(ExitSearch *search, Expr **slot) {
  const Expr *expr = *slot;
  if (uses_at_once(search, expr)) {
    search->has_tail_use |= expr->kind == EXPR_ATOM;
    search->is_unsafe |= mentions_in(search, expr).leads_on;
    VECTOR_PUSH(search->scratch, &search->exits, slot);
    return;
  }
  if (expr->kind == EXPR_JOIN)
    note_join_points(search, &expr->let);
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    find_uses(search, expr_tail(expr, i));
}

// A selection stays where the collector can perform it.
static bool is_small_thunk(const Expr *expr) {
  return binds_thunk(expr) && !is_selection(expr->let.bindings->value) &&
         expr->let.bindings->var->inlining != INLINE_NEVER &&
         expr_size(expr->let.bindings->value, LARGEST_THUNK) <= LARGEST_THUNK;
}

static bool copy_to_exits(PassContext *context, Expr *expr) {
  Binding thunk = expr->let.bindings[0];
  ExitSearch search = {.scratch = context->scratch, .thunk = thunk.var};
  find_uses(&search, &expr->let.body);
  if (!search.has_tail_use || search.is_unsafe || search.exits.count > MOST_EXITS)
    return false;
  for (size_t i = 0; i < search.exits.count; i++) {
    Expr **exit = search.exits.items[i];
    *exit = clone_expr(context->program->arena,
                       expr_let(context->scratch, thunk.var, thunk.value, *exit));
  }
  *expr = *expr->let.body;
  return true;
}

// Inner thunks go first, since they may be what uses an outer one. Tells whether the expression was
// found too large for a scope, so that those around it need not be measured.
static bool visit(PassContext *context, Expr *expr) {
  bool is_large = false;
  for (size_t i = 0; i < expr_child_count(expr); i++)
    is_large |= visit(context, *expr_child(expr, i));
  if (is_large || !is_small_thunk(expr))
    return is_large;
  if (expr_size(expr->let.body, LARGEST_SCOPE) > LARGEST_SCOPE)
    return true;
  context->changed |= copy_to_exits(context, expr);
  return false;
}

void copy_thunks_to_exits(PassContext *context) {
  for (size_t i = 0; i < context->program->bindings.count; i++)
    visit(context, context->program->bindings.items[i].value);
}
