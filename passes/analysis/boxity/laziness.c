// Finds the path that makes a parameter lazy, by following the steps that strictness analysis
// recorded: at each choice, a branch that does not demand it.
#include "core/traverse.h"
#include "passes/analysis/boxity/layout.h"

typedef struct {
  const Strictness *strictness;
  const Function *function;
  const Var *param;
  Span extent;
  Span branch, passed; // The last branch taken, and the last place on the way that passes it on.
  Map entered;         // Join points.
} LazyPathSearch;

static DemandType type_at(const LazyPathSearch *search, const Expr *expr) {
  const DemandType *type = map_get(&search->strictness->steps, expr);
  return type ? *type : (DemandType){.returns = true};
}

static bool is_demanded(const LazyPathSearch *search, const Expr *expr) {
  return demand_type_demand(type_at(search, expr),
                            var_number(search->strictness->solver.index, search->param)) != NULL;
}

typedef struct {
  const LazyPathSearch *search;
  bool uses_param, recurs;
} PathMentions;

static void note_mention(void *context, Var *var) {
  PathMentions *mentions = context;
  const Function *function = function_named(mentions->search->strictness->solver.index, var);
  mentions->uses_param |= var == mentions->search->param;
  mentions->recurs |= function && (is_within_recursion(function, mentions->search->function) ||
                                   map_has(&mentions->search->entered, function));
}

static PathMentions mentions_in(const LazyPathSearch *search, const Expr *expr) {
  PathMentions mentions = {.search = search};
  for_each_use(expr, note_mention, &mentions);
  return mentions;
}

// A recursive call is lazy only because some other path is, so that other path is the better one.
static const Expr *lazy_branch(const LazyPathSearch *search, const Case *match) {
  const Expr *found = match->alts[0].body;
  int best = -1;
  for (size_t i = 0; i < match->alt_count && match->alt_count > 1; i++) {
    const Expr *body = match->alts[i].body;
    PathMentions mentions = mentions_in(search, body);
    int merit = is_demanded(search, body) ? -1 : 2 * !mentions.recurs + !mentions.uses_param;
    if (merit > best) {
      found = body;
      best = merit;
    }
  }
  return found;
}

// Code from elsewhere may have been inlined, or moved in from the caller. Of the two places, this
// returns the first that is in the function as the user wrote it.
static Span own_place(const LazyPathSearch *search, Span preferred, Span fallback) {
  Span extent = search->extent;
  bool is_own = preferred.file == extent.file && preferred.start >= extent.start &&
                preferred.start < extent.end;
  return is_own ? preferred : fallback;
}

static void pass_over(LazyPathSearch *search, const Expr *expr) {
  if (mentions_in(search, expr).uses_param)
    search->passed = own_place(search, expr->span, search->branch);
}

static Reason follow(LazyPathSearch *search, const Expr *expr) {
  if (expr->kind == EXPR_LET) {
    for (size_t i = 0; i < expr->let.count; i++)
      pass_over(search, expr->let.bindings[i].value);
    return follow(search, expr->let.body);
  }
  if (expr->kind == EXPR_JOIN)
    return follow(search, expr->let.body);
  if (expr->kind == EXPR_CASE && expr->match.alt_count) {
    const Expr *scrutinee = expr->match.scrutinee, *next = lazy_branch(search, &expr->match);
    if (type_at(search, scrutinee).has_effects && is_demanded(search, next))
      return (Reason){REASON_AFTER_EFFECT, own_place(search, scrutinee->span, search->branch)};
    pass_over(search, scrutinee);
    if (expr->match.alt_count > 1)
      search->branch = own_place(search, next->span, own_place(search, expr->span, search->branch));
    return follow(search, next);
  }
  pass_over(search, expr);
  const Function *join =
      expr->kind == EXPR_JUMP ? known_callee(search->strictness->solver.index, expr) : NULL;
  if (join && map_add(search->strictness->solver.index->arena, &search->entered, join))
    return follow(search, join->lambda->body);
  return search->passed.file ? (Reason){REASON_PASSED_LAZILY, search->passed}
                             : (Reason){REASON_UNUSED_ON_PATH, search->branch};
}

Reason reason_for_laziness(const Boxity *boxity, const Function *function, const Var *param) {
  Span extent = extent_of_function(boxity->remarks, function->var);
  if (!extent.file)
    return (Reason){.kind = REASON_PASSED_LAZILY};
  LazyPathSearch search = {.strictness = boxity->strictness,
                           .function = function,
                           .param = param,
                           .extent = extent,
                           .branch = extent};
  return follow(&search, function->lambda->body);
}
