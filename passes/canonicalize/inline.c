// When to copy a function to its call, or a join point to its jump.
//
// The estimate is of the code that would be left at this call: where an argument is a known
// constructor, only the alternative that it selects is counted. Sizes are roughly instructions.
#include "core/clone.h"
#include "core/inlined.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/budget.h"
#include "passes/canonicalize/occurrences.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/explain/explain.h"

enum {
  CALL_SIZE = 2,
  CLOSURE_SIZE = 4,

  // How much larger than the call its replacement may be, and what raises that.
  PLAIN_GROWTH = 8,
  JUMP_GROWTH = 1,
  KNOWN_CONSTRUCTOR_BONUS = 6,
  KNOWN_FUNCTION_BONUS = 16,
  MATCHED_RESULT_BONUS = 8,
  RULE_BONUS = 48,
  LARGEST_BONUS = 64,

  DISCARDED_PER_UNIT = 32,
  LARGEST_CANDIDATE = 400,
  LARGEST_PRAGMA_BODY = 3000,
  // A function with one caller moves into it, unless the caller is small enough to be inlined
  // itself, or would become slow to compile.
  SMALLEST_HOST = 40,
  LARGEST_HOST = 1500,

  // Recursion through a data type has no loop breaker: `data T = T (T -> Int)`.
  DEEPEST_INLINING = 12,
};

typedef struct {
  Simplifier *s;
  unsigned id;
  size_t size, limit, bonus;
  bool builds_result;
} Estimate;

static void measure(Estimate *estimate, const Expr *expr, bool is_result);

static void assume(const Estimate *estimate, const Var *var, Atom atom) {
  Facts *facts = facts_of(&estimate->s->rw, var);
  facts->estimate = estimate->id;
  facts->assumed = atom;
}

// Returns what the call would put in place of `var`, or null if that is not an argument.
static const Atom *assumed_atom(const Estimate *estimate, const Var *var) {
  const Facts *facts = var ? facts_of(&estimate->s->rw, var) : NULL;
  return facts && facts->estimate == estimate->id ? &facts->assumed : NULL;
}

// Returns the alternative that an argument would select, or null.
static const Alt *selected_alt(const Estimate *estimate, const Case *match) {
  if (match->scrutinee->kind != EXPR_ATOM)
    return NULL;
  const Atom *subject = assumed_atom(estimate, atom_as_var(match->scrutinee->atom));
  if (!subject)
    return NULL;
  assume(estimate, match->binder, *subject);
  if (subject->kind != ATOM_VAR)
    return alt_for_constant(match, *subject);
  const Expr *value = definition_of(&estimate->s->rw, *subject);
  if (!value || value->kind != EXPR_CONSTRUCT)
    return NULL;
  const Alt *alt = alt_for_constructor(match, value->call.constructor);
  for (size_t i = 0; alt && i < alt->var_count; i++)
    assume(estimate, alt->vars[i], resolve(&estimate->s->rw, value->call.args[i]));
  return alt;
}

static void measure_case(Estimate *estimate, const Case *match, bool is_result) {
  const Alt *selected = selected_alt(estimate, match);
  if (selected) {
    estimate->bonus += KNOWN_CONSTRUCTOR_BONUS;
    measure(estimate, selected->body, is_result);
    return;
  }
  measure(estimate, match->scrutinee, false);
  estimate->size += match->alt_count > 1 ? match->alt_count - 1 : 0;
  estimate->size += match->scrutinee->kind == EXPR_ATOM && type_is_lifted(match->binder->type);
  for (size_t i = 0; i < match->alt_count; i++)
    measure(estimate, match->alts[i].body, is_result);
}

static void measure_let(Estimate *estimate, const Expr *expr, bool is_result) {
  for (size_t i = 0; i < expr->let.count; i++) {
    const Expr *value = expr->let.bindings[i].value;
    if (expr->kind == EXPR_JOIN) {
      measure(estimate, value->lambda.body, is_result);
    } else {
      estimate->size += is_value(value) ? 0 : CLOSURE_SIZE;
      measure(estimate, value, false);
    }
  }
  measure(estimate, expr->let.body, is_result);
}

static size_t call_size(const Call *call) {
  size_t size = CALL_SIZE;
  for (size_t i = 0; i < call->arg_count; i++)
    size += type_rep(atom_type(call->args[i])) != REP_VOID;
  return size;
}

static void measure_application(Estimate *estimate, const Call *call) {
  const Rewriter *rw = &estimate->s->rw;
  estimate->size += call_size(call);
  const Atom *function = assumed_atom(estimate, call->function);
  if (function && known_lambda(rw, *function))
    estimate->bonus += KNOWN_FUNCTION_BONUS;
  for (size_t i = 0; i < call->arg_count && awaits_rules(rw, call->function); i++) {
    const Atom *argument = assumed_atom(estimate, atom_as_var(call->args[i]));
    const Expr *definition = argument ? definition_of(rw, *argument) : NULL;
    if (definition &&
        (definition->kind == EXPR_CONSTRUCT || ends_in_rule_operand(estimate->s, definition)))
      estimate->bonus += RULE_BONUS;
  }
}

static void measure(Estimate *estimate, const Expr *expr, bool is_result) {
  if (estimate->size > estimate->limit)
    return;
  estimate->builds_result |= is_result && is_value(expr);
  switch (expr->kind) {
  case EXPR_ATOM:
  case EXPR_PRIMOP:
  case EXPR_TUPLE:
  case EXPR_JUMP:
    estimate->size++;
    break;
  case EXPR_CONSTRUCT:
    estimate->size += 1 + expr->call.arg_count / 2;
    break;
  case EXPR_FOREIGN:
    estimate->size += call_size(&expr->call);
    break;
  case EXPR_APPLY:
    measure_application(estimate, &expr->call);
    break;
  case EXPR_LAMBDA:
    estimate->size += CLOSURE_SIZE;
    measure(estimate, expr->lambda.body, false);
    break;
  case EXPR_LET:
  case EXPR_JOIN:
    measure_let(estimate, expr, is_result);
    break;
  case EXPR_CASE:
    measure_case(estimate, &expr->match, is_result);
    break;
  }
}

size_t code_size(Simplifier *s, const Expr *expr, size_t limit) {
  Estimate estimate = {.s = s, .id = ++s->estimates, .limit = limit};
  measure(&estimate, expr, false);
  return estimate.size;
}

static size_t size_of(Simplifier *s, const Var *function) {
  Facts *facts = facts_of(&s->rw, function);
  if (!facts->size)
    facts->size = code_size(s, facts->known.definition->lambda.body, LARGEST_PRAGMA_BODY);
  return facts->size;
}

// What is copied only to be thrown away still takes time, so it costs something too.
static bool pay_for_inlining(Simplifier *s, const Var *function, size_t growth) {
  return spend_budget(s->rw.function, growth + size_of(s, function) / DISCARDED_PER_UNIT);
}

static bool shrinks_enough(Simplifier *s, const Expr *site, const Lambda *callee,
                           const Continuation *next) {
  bool is_jump = site->kind == EXPR_JUMP;
  size_t allowed = is_jump ? 1 + JUMP_GROWTH : call_size(&site->call);
  // A function that only fails is cold, and is best kept out of the way.
  bool may_grow = s->host_size < s->allowance && (is_jump || callee->result->kind != TYPE_NEVER);
  Estimate estimate = {
      .s = s, .id = ++s->estimates, .limit = allowed + PLAIN_GROWTH + LARGEST_BONUS};
  for (size_t i = 0; i < callee->param_count; i++)
    assume(&estimate, callee->params[i], site->call.args[i]);
  measure(&estimate, callee->body, true);

  if (estimate.builds_result && (next || site->call.arg_count > callee->param_count))
    estimate.bonus += MATCHED_RESULT_BONUS;
  if (!next && ends_in_rule_operand(s, callee->body))
    estimate.bonus += RULE_BONUS;
  size_t call = allowed;
  if (may_grow)
    allowed += (is_jump ? 0 : PLAIN_GROWTH) +
               (estimate.bonus < LARGEST_BONUS ? estimate.bonus : LARGEST_BONUS);
  size_t growth = estimate.size > call ? estimate.size - call : 0;
  return estimate.size <= allowed && pay_for_inlining(s, site->call.function, growth);
}

static bool is_only_call(Simplifier *s, const Var *function, const Lambda *callee) {
  const Facts *facts = facts_of(&s->rw, function);
  if (!function->top_level)
    return has_uses(facts, 1) && size_of(s, function) <= LARGEST_CANDIDATE;
  const Var *host = s->rw.function;
  const Facts *host_facts = facts_of(&s->rw, host);
  bool host_stays = s->host_size >= SMALLEST_HOST || host_facts->loop_breaker ||
                    host_facts->references <= 1 || host->inlining == INLINE_NEVER;
  return (s->rw.phase == PHASE_FINAL || ends_in_rule_operand(s, callee->body)) &&
         facts->references == 1 && !function->exported && callee->result->kind != TYPE_NEVER &&
         host->inlining != INLINE_ALWAYS && host_stays &&
         size_of(s, function) <= LARGEST_CANDIDATE && s->host_size + facts->size <= LARGEST_HOST;
}

static bool is_worth_inlining(Simplifier *s, const Expr *site, const Lambda *callee,
                              const Continuation *next) {
  const Var *function = site->call.function;
  if (function->inlining == INLINE_ALWAYS && s->host_size < 4 * s->allowance &&
      size_of(s, function) <= LARGEST_PRAGMA_BODY &&
      spend_budget(s->rw.function, size_of(s, function)))
    return true;
  if (!is_only_call(s, function, callee))
    return shrinks_enough(s, site, callee, next);
  merge_budgets(s->rw.function, function);
  return true;
}

typedef struct {
  Simplifier *s;
  const Expr *site;
} Inlined;

static void count_reference(void *context, Var *var) {
  const Inlined *inlined = context;
  if (var->top_level)
    facts_of(&inlined->s->rw, var)->references++;
}

static void adopt_binder(void *context, Var *var) {
  const Inlined *inlined = context;
  if (span_is_users(var->span))
    return;
  var->span = inlined->site->span;
  var->role = var->role == ROLE_WRITTEN ? ROLE_GENERATED : var->role;
}

// Code from the library takes the position of the user's call, which is what messages can name.
static void adopt_node(void *context, Expr *expr) {
  const Inlined *inlined = context;
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    expr->call.depth = inlined->site->call.depth + 1;
  if (span_is_users(inlined->site->span) && !span_is_users(expr->span)) {
    expr->span = inlined->site->span;
    for_each_binder(expr, adopt_binder, context);
  }
  for_each_operand(expr, count_reference, context);
}

Expr *inline_callee(Simplifier *s, const Expr *site, const Continuation *next) {
  Var *function = site->call.function;
  Facts *facts = facts_of(&s->rw, function);
  const Expr *definition = facts->known.definition;
  if (!definition || facts->loop_breaker || function->inlining == INLINE_NEVER ||
      (function->soft && expr_cost(definition->lambda.body, SIZE_MAX, NULL, NULL).effects) ||
      function->no_alloc || !is_active(function->activation, s->rw.phase) ||
      site->call.depth >= DEEPEST_INLINING ||
      !is_worth_inlining(s, site, &definition->lambda, next))
    return NULL;

  Expr *copy = clone_expr(s->rw.arena, definition);
  if (site->kind == EXPR_APPLY && s->rw.context->note_inlining)
    note_inlining(s->rw.arena, copy, function, site);
  for_each_expr(copy, adopt_node, &(Inlined){s, site});
  remark_inlined(s->rw.context->remarks, function);
  s->host_size += size_of(s, function);
  s->changed = true;
  return analyse_occurrences(s, copy);
}
