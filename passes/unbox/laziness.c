// Finds the path that makes a parameter lazy, by following the steps that strictness analysis
// recorded: at each choice, a branch that does not demand it.
#include "core/traverse.h"
#include "passes/unbox/layout.h"

typedef struct {
  const Strictness *strictness;
  const Function *function;
  const Var *param;
  Span branch, passed; // The last branch taken, and the last place on the way that passes it on.
  Map entered;         // Join points.
} Search;

static Behaviour behaviour_of(const Search *search, const Expr *expr) {
  const Behaviour *behaviour = map_get(&search->strictness->steps, expr);
  return behaviour ? *behaviour : (Behaviour){.returns = true};
}

static bool is_demanded(const Search *search, const Expr *expr) {
  return behaviour_demand(behaviour_of(search, expr), var_number(search->param)) != NULL;
}

typedef struct {
  const Search *search;
  bool uses_param, recurs;
} Mentions;

static void note_mention(void *context, Var *var) {
  Mentions *mentions = context;
  const Function *function = function_named(var);
  mentions->uses_param |= var == mentions->search->param;
  mentions->recurs |= function && (is_within_group(function, mentions->search->function) ||
                                   map_has(&mentions->search->entered, function));
}

static Mentions mentions_in(const Search *search, const Expr *expr) {
  Mentions mentions = {.search = search};
  for_each_use(expr, note_mention, &mentions);
  return mentions;
}

// A recursive call is lazy only because some other path is, so that other path is the better one.
static const Expr *lazy_branch(const Search *search, const Case *match) {
  const Expr *found = match->alts[0].body;
  int best = -1;
  for (size_t i = 0; i < match->alt_count && match->alt_count > 1; i++) {
    const Expr *body = match->alts[i].body;
    Mentions mentions = mentions_in(search, body);
    int merit = is_demanded(search, body) ? -1 : 2 * !mentions.recurs + !mentions.uses_param;
    if (merit > best) {
      found = body;
      best = merit;
    }
  }
  return found;
}

static void pass_over(Search *search, const Expr *expr) {
  if (mentions_in(search, expr).uses_param)
    search->passed = span_is_users(expr->span) ? expr->span : search->branch;
}

static Reason follow(Search *search, const Expr *expr) {
  if (span_is_users(expr->span) && !search->branch.file)
    search->branch = expr->span;
  if (expr->kind == EXPR_LET) {
    for (size_t i = 0; i < expr->let.count; i++)
      pass_over(search, expr->let.bindings[i].value);
    return follow(search, expr->let.body);
  }
  if (expr->kind == EXPR_JOIN)
    return follow(search, expr->let.body);
  if (expr->kind == EXPR_CASE && expr->match.alt_count) {
    const Expr *scrutinee = expr->match.scrutinee, *next = lazy_branch(search, &expr->match);
    if (behaviour_of(search, scrutinee).has_effects)
      return (Reason){REASON_AFTER_EFFECT,
                      span_is_users(scrutinee->span) ? scrutinee->span : search->branch};
    pass_over(search, scrutinee);
    if (expr->match.alt_count > 1 && span_is_users(next->span))
      search->branch = next->span;
    return follow(search, next);
  }
  pass_over(search, expr);
  const Function *join = expr->kind == EXPR_JUMP ? known_callee(expr) : NULL;
  if (join && map_add(search->strictness->solver.survey->arena, &search->entered, join))
    return follow(search, join->lambda->body);
  return search->passed.file ? (Reason){REASON_PASSED_LAZILY, search->passed}
                             : (Reason){REASON_UNUSED_ON_PATH, search->branch};
}

Reason reason_for_laziness(const Strictness *strictness, const Function *function,
                           const Var *param) {
  if (!span_is_users(var_source(function->var)->span))
    return (Reason){.kind = REASON_PASSED_LAZILY};
  Search search = {.strictness = strictness, .function = function, .param = param};
  return follow(&search, function->lambda->body);
}
