// The sweep's main walk: atoms, calls and lambdas.
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/canonicalize/occurrences.h"
#include "passes/canonicalize/patterns/patterns.h"
#include "passes/canonicalize/rules/rules.h"
#include <string.h>

Mark mark_piles(const Simplifier *s) {
  return (Mark){s->frames.count, s->lessons.count};
}

void push_frame(Simplifier *s, Expr *node) {
  Frame frame = s->frames.count ? s->frames.items[s->frames.count - 1] : (Frame){0};
  frame.node = node;
  if (node->kind == EXPR_CASE && s->speculate && is_speculable(node->match.scrutinee) &&
      node->match.alts[0].kind == ALT_DEFAULT)
    frame.speculated++;
  else if (node->kind != EXPR_LET)
    frame.fixed++;
  VECTOR_PUSH(s->rw.context->scratch, &s->frames, frame);
}

Expr *close_block(Simplifier *s, Mark mark, Expr *end) {
  while (s->frames.count > mark.frames) {
    Expr *node = s->frames.items[--s->frames.count].node;
    *expr_tail(node, expr_tail_count(node) - 1) = end;
    end = node->kind == EXPR_CASE ? tidy_case(s, node) : node;
  }
  while (s->lessons.count > mark.lessons) {
    const Lesson *lesson = &s->lessons.items[--s->lessons.count];
    lesson->facts->known = lesson->before;
  }
  return end;
}

Knowledge *learn(Simplifier *s, const Var *var) {
  Facts *facts = facts_of(&s->rw, var);
  VECTOR_PUSH(s->rw.context->scratch, &s->lessons, (Lesson){facts, facts->known});
  return &facts->known;
}

void learn_renaming(Simplifier *s, const Var *var, Atom atom) {
  *learn(s, var) = (Knowledge){.renamed = true, .replacement = atom};
}

// A temporary that replaces one of the user's variables takes its name, so that dumps read like
// the source.
static void inherit(Var *heir, const Var *var) {
  if (heir->top_level || heir->role != ROLE_GENERATED || heir->origin)
    return;
  if (var->role == ROLE_WRITTEN && span_is_users(var->span))
    heir->name = var->name;
}

void substitute(Simplifier *s, const Var *var, Atom atom) {
  atom = resolve(&s->rw, atom);
  facts_of(&s->rw, var)->known = (Knowledge){.renamed = true, .replacement = atom};
  if (atom.kind == ATOM_VAR) {
    facts_of(&s->rw, atom.var)->spread = true;
    inherit(atom.var, var);
  }
  s->changed = true;
}

Expr *take_node(Simplifier *s, const Continuation *continuation) {
  if (!continuation->duplicable)
    return continuation->node;
  Expr *node = continuation->node;
  if (node->kind == EXPR_CASE) {
    // A placeholder that occurrence analysis will not take for dead code.
    node->match.scrutinee = expr_unreachable(s->rw.context->scratch);
    return analysed_copy(s, node);
  }
  Expr *copy = COPY_ARRAY(s->rw.arena, Expr, node, 1);
  copy->call.args = COPY_ARRAY(s->rw.arena, Atom, node->call.args, node->call.arg_count);
  return copy;
}

static void resolve_arguments(const Simplifier *s, Call *call) {
  for (size_t i = 0; i < call->arg_count; i++)
    call->args[i] = resolve(&s->rw, call->args[i]);
}

static bool is_application(const Continuation *continuation) {
  return continuation && continuation->node->kind == EXPR_APPLY;
}

// Returns the call that a continuation stands for; (f x) y becomes f x y.
static Expr *take_call(Simplifier *s, const Continuation **continuation) {
  Expr *site = take_node(s, *continuation);
  Call *call = &site->call;
  for (*continuation = (*continuation)->next; is_application(*continuation);
       *continuation = (*continuation)->next) {
    const Call *outer = &(*continuation)->node->call;
    // For the reports: the library's `f x`, applied by the user to y.
    if (!span_is_users(site->span))
      expr_like((*continuation)->node, site);
    Atom *args = NEW_ARRAY(s->rw.arena, Atom, call->arg_count + outer->arg_count);
    memcpy(args, call->args, call->arg_count * sizeof(Atom));
    memcpy(args + call->arg_count, outer->args, outer->arg_count * sizeof(Atom));
    call->args = args;
    call->arg_count += outer->arg_count;
    call->result = outer->result;
  }
  resolve_arguments(s, call);
  return site;
}

// Nothing follows what does not return.
static Expr *dead_end(Simplifier *s, Expr *expr, const Continuation *next) {
  s->changed |= next != NULL;
  return expr;
}

// Hands a canonical expression to its continuation.
static Expr *deliver(Simplifier *s, Expr *result, const Continuation *next) {
  if (!next)
    return result;
  if (!is_application(next))
    return simplify_alternatives(s, result, next);
  // Only ill-typed code, which a rule or a filler has made dead, calls a constructor or a number.
  return expr_unreachable(s->rw.arena);
}

static Expr *rewritten(Simplifier *s, Expr *replacement, const Continuation *next) {
  s->changed = true;
  return simplify(s, analyse_occurrences(s, replacement), next);
}

// f x  ==>  \y -> f x y, where f takes two. So every function that is known is a lambda.
static Expr *complete_call(Simplifier *s, const Expr *site, const Lambda *callee) {
  Arena *arena = s->rw.arena;
  size_t given = site->call.arg_count, missing = callee->param_count - given;
  Var **params = NEW_ARRAY(arena, Var *, missing);
  Atom *args = NEW_ARRAY(arena, Atom, callee->param_count);
  memcpy(args, site->call.args, given * sizeof(Atom));
  for (size_t i = 0; i < missing; i++) {
    const Var *model = callee->params[given + i];
    params[i] = var_new(arena, model->name, model->type, site->span);
    args[given + i] = atom_var(params[i]);
  }
  Expr *call = expr_apply(arena, site->call.function, args, callee->param_count, callee->result);
  call->call.depth = site->call.depth;
  return expr_like(site,
                   expr_lambda(arena, params, missing, expr_like(site, call), callee->result));
}

// See Note [Calls that are never made].
static Expr *never_made(Simplifier *s) {
  s->changed = true;
  return expr_unreachable(s->rw.arena);
}

static Expr *simplify_call(Simplifier *s, Var *function, const Continuation *next) {
  Expr *site = take_call(s, &next);
  site->call.function = function;
  Expr *replacement = try_rewrites(&s->rw, site);
  if (replacement)
    return rewritten(s, replacement, next);

  const Lambda *callee = known_lambda(&s->rw, atom_var(function));
  if (callee && awaits_rules(&s->rw, function) &&
      (replacement = push_into_operand(s, site, callee)))
    return rewritten(s, replacement, next);
  const Lambda *head = callee ? callee : facts_of(&s->rw, function)->own_lambda;
  if (head && !call_fits_lambda(&site->call, head))
    return never_made(s);
  if (head && site->call.arg_count < head->param_count && !awaits_rules(&s->rw, function))
    return rewritten(s, complete_call(s, site, head), next);
  if (callee && !awaits_rules(&s->rw, function)) {
    Expr *copy = inline_callee(s, site, next);
    if (copy)
      return simplify(s, copy, &(Continuation){.node = site, .next = next});
    if (callee->result->kind == TYPE_NEVER)
      site->call.result = type_never();
  }
  if (site->call.result->kind == TYPE_NEVER)
    return dead_end(s, site, next);
  return deliver(s, site, next);
}

// undefined  ==>  case undefined of {}, which every pass can see to be a dead end
static Expr *enter_failure(Simplifier *s, Var *thunk, Span span, const Continuation *next) {
  Arena *arena = s->rw.arena;
  s->changed |= !next || is_application(next) || next->node->match.alt_count > 0;
  Var *result = var_new(arena, intern("never"), type_any(), span);
  return expr_at(span, expr_case(arena, expr_at(span, expr_var(arena, thunk)), result, NULL, 0));
}

// Evaluates an atom, or calls it if `next` has arguments for it.
static Expr *simplify_head(Simplifier *s, Atom atom, Expr *node, const Continuation *next) {
  atom = resolve(&s->rw, atom);
  if (atom.kind == ATOM_VAR) {
    Expr *postponed = facts_of(&s->rw, atom.var)->postponed;
    if (postponed)
      return simplify(s, postponed, next);
    if (facts_of(&s->rw, atom.var)->known.diverges)
      return enter_failure(s, atom.var, node->span, next);
    const Expr *definition = definition_of(&s->rw, atom);
    if (is_application(next) && definition && is_partial_application(&s->rw, definition) &&
        atom.var->inlining != INLINE_NEVER && !awaits_rules(&s->rw, atom.var)) {
      s->changed = true;
      return simplify(s, analysed_copy(s, definition), next);
    }
    if (is_application(next))
      return simplify_call(s, atom.var, next);
  }
  if (node->kind == EXPR_ATOM)
    node->atom = atom;
  return deliver(s, node, next);
}

static Expr *simplify_operation(Simplifier *s, Expr *expr, const Continuation *next) {
  resolve_arguments(s, &expr->call);
  if (is_dead_end(expr))
    return dead_end(s, expr, next);
  bool has_patterns = expr->kind == EXPR_PRIMOP || expr->kind == EXPR_CONSTRUCT;
  Expr *replacement = has_patterns ? try_rewrites(&s->rw, expr) : NULL;
  return replacement ? rewritten(s, replacement, next) : deliver(s, expr, next);
}

// (\x -> e) a  ==>  e, with a for x
static Expr *beta_reduce(Simplifier *s, Expr *function, const Continuation *next) {
  Lambda *lambda = &function->lambda;
  Expr *site = take_call(s, &next);
  Call *call = &site->call;
  if (!call_fits_lambda(call, lambda))
    return never_made(s);
  for (; lambda->param_count && call->arg_count; lambda->param_count--, call->arg_count--)
    substitute(s, *lambda->params++, *call->args++);
  if (lambda->param_count)
    return simplify(s, function, next);
  if (call->arg_count)
    return simplify(s, lambda->body, &(Continuation){.node = site, .next = next});
  return simplify(s, lambda->body, next);
}

// \x -> \y -> e  ==>  \x y -> e
static void merge_lambdas(Simplifier *s, Lambda *outer) {
  VarVector params = {outer->params, outer->param_count, outer->param_count};
  while (outer->body->kind == EXPR_LAMBDA) {
    const Lambda *inner = &outer->body->lambda;
    for (size_t i = 0; i < inner->param_count; i++)
      VECTOR_PUSH(s->rw.arena, &params, inner->params[i]);
    *outer = (Lambda){params.items, params.count, inner->body, inner->result};
    s->changed = true;
  }
}

static Expr *simplify_lambda(Simplifier *s, Expr *expr, const Continuation *next) {
  if (is_application(next))
    return beta_reduce(s, expr, next);
  Lambda *lambda = &expr->lambda;
  // Merging a deep nest only from the inside would copy its parameters at each level.
  merge_lambdas(s, lambda);
  lambda->body = simplify_block(s, lambda->body, NULL);
  merge_lambdas(s, lambda);
  if (expr_type(s->rw.context->scratch, lambda->body)->kind == TYPE_NEVER)
    lambda->result = type_never();
  return deliver(s, expr, next);
}

Expr *simplify(Simplifier *s, Expr *expr, const Continuation *next) {
  switch (expr->kind) {
  case EXPR_ATOM:
    return simplify_head(s, expr->atom, expr, next);
  case EXPR_APPLY:
    return simplify_head(s, atom_var(expr->call.function), expr,
                         &(Continuation){.node = expr, .next = next});
  case EXPR_PRIMOP:
  case EXPR_FOREIGN:
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    return simplify_operation(s, expr, next);
  case EXPR_JUMP:
    resolve_arguments(s, &expr->call);
    return simplify_jump(s, expr, next);
  case EXPR_LAMBDA:
    return simplify_lambda(s, expr, next);
  case EXPR_LET:
    return simplify_let(s, expr, next);
  case EXPR_JOIN:
    return simplify_join(s, expr, next);
  case EXPR_CASE:
    break;
  }
  return simplify(s, expr->match.scrutinee, &(Continuation){.node = expr, .next = next});
}

Expr *simplify_block(Simplifier *s, Expr *expr, const Continuation *next) {
  Mark mark = mark_piles(s);
  return close_block(s, mark, simplify(s, expr, next));
}
