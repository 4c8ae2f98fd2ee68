// Fires a rule on a call.
//
//   forall n. decode (encode n) = ("fast", n * n)
//
// What a parameter matches is an atom, so the right side may use it twice and still share its work.
#include "core/clone.h"
#include "core/traverse.h"
#include "passes/canonicalize/rules/index.h"
#include "passes/canonicalize/rules/match.h"

static bool is_active_now(const Rewriter *rw, const IndexedRule *rule) {
  if (rw->phase == PHASE_USERS)
    return rule->rule->goes_first && is_active(rule->rule->activation, PHASE_FIRST);
  return rw->phase != PHASE_FINAL && is_active(rule->rule->activation, rw->phase);
}

// A rule does not fire in a function that it names as its head or on its right side:
//
//   total xs = sum (squares xs)      forall xs. sum (squares xs) = total xs
//
// The rule is true, yet it would make `total xs = total xs`.
static bool defines_rule(const Rewriter *rw, const IndexedRule *rule) {
  const Var *function = var_source(rw->function);
  return var_source(rule->left.head) == function || map_has(&rule->right_uses, function);
}

// A parameter gets no value if it stands only in a literal, or in an argument that plumbing
// ignores.
static bool binds_what_is_needed(const Match *match, const IndexedRule *rule) {
  const Rule *source = rule->rule;
  for (size_t i = 0; i < source->param_count + rule->left.added_count; i++)
    if (!match->slots[i].bound &&
        (i >= source->param_count || map_has(&rule->right_uses, source->params[i])))
      return false;
  return true;
}

// Returns why a rule may not fire here even if it matches, or null.
static const char *obstacle(const Match *match, const IndexedRule *rule, const Call *call) {
  const Rewriter *rw = match->rw;
  if (!is_active_now(rw, rule))
    return "the call matches only in a phase in which the rule is not active";
  if (defines_rule(rw, rule))
    return "a rule does not fire inside the function that it rewrites, or one that its right side "
           "names";
  if (!binds_what_is_needed(match, rule))
    return "the right side needs an instance or a variable that the call does not supply";
  if (call->arg_count == rule->left.args.count && rule->left.added_count == 0 &&
      !types_agree(call->result, expr_type(rw->context->scratch, rule->rule->right)))
    return "the call's result has another representation than the rule's";
  return NULL;
}

static void move_to(void *site, Expr *expr) {
  expr_like(site, expr);
}

static Expr *instantiate(Rewriter *rw, const IndexedRule *indexed, const MatchSlot *slots,
                         const Call *call, const Expr *site) {
  Span span = site->span;
  const Rule *rule = indexed->rule;
  Arena *scratch = rw->context->scratch;
  Cloner cloner = {.arena = rw->arena, .scratch = scratch};
  for (size_t i = 0; i < rule->param_count; i++)
    cloner_substitute(&cloner, rule->params[i], slots[i].value);
  Expr *result = clone_with(&cloner, rule->right);

  AtomVector further = {0};
  for (size_t i = 0; i < indexed->left.added_count; i++)
    VECTOR_PUSH(scratch, &further, slots[rule->param_count + i].value);
  for (size_t i = indexed->left.args.count; i < call->arg_count; i++)
    VECTOR_PUSH(scratch, &further, call->args[i]);
  if (further.count > 0) {
    Var *function = var_new(rw->arena, intern("rewritten"), expr_type(rw->arena, result), span);
    result = expr_let(rw->arena, function, result,
                      expr_apply(rw->arena, function, further.items, further.count, call->result));
  }
  if (span.file)
    for_each_expr(result, move_to, (void *)site);
  return result;
}

static bool matches(Match *match, const IndexedRule *rule, const Call *call) {
  size_t needed = rule->left.args.count;
  if (call->arg_count >= needed)
    return match_arguments(match, &rule->left, call->args);
  if (match->explains)
    match->reason = arena_format(match->rw->context->scratch,
                                 "the rule needs %zu arguments, and the call has only %zu", needed,
                                 call->arg_count);
  return false;
}

// Tries one rule. If `winner` has fired on this call already, it can only note a miss.
static Expr *try_rule(Rewriter *rw, const IndexedRule *rule, const Expr *node, const Call *call,
                      const IndexedRule *winner) {
  Match match = {.rw = rw,
                 .may_share = rule->only_stores && call->arg_count == rule->left.args.count,
                 .explains = wants_misses(rw, rule->tally)};
  if (rule->tally->switched_off || (!match.explains && (winner || !is_active_now(rw, rule))))
    return NULL;
  if (matches(&match, rule, call)) {
    match.progress += is_active_now(rw, rule) ? 2 : 1;
    match.reason = obstacle(&match, rule, call);
    if (!match.reason && !winner)
      return instantiate(rw, rule, match.slots, call, node);
    if (!match.reason)
      match.reason = arena_format(rw->context->scratch,
                                  "rule \"%s\" comes first, and fired instead", winner->rule->name);
  }
  if (match.explains && match.reason)
    log_miss(rw, rule->tally, node, match.progress, match.reason);
  return NULL;
}

Expr *try_rules(Rewriter *rw, const Expr *node) {
  Call call = node->call;
  IndexedRules rules = rules_for(rw->context, call.function);
  if (rules.count == 0 && rw->phase != PHASE_FINAL && absorb_partial_application(rw, &call))
    rules = rules_for(rw->context, call.function);

  const IndexedRule *winner = NULL;
  Expr *result = NULL;
  for (size_t i = 0; i < rules.count; i++) {
    Expr *replacement = try_rule(rw, rules.items[i], node, &call, winner);
    if (replacement) {
      winner = rules.items[i];
      result = replacement;
    }
  }
  if (winner)
    log_firing(rw, winner->tally, node, result);
  return result;
}
