// Matching looks through the definitions of operands, as far as that repeats no work.
//
//   let ys = map f xs in (ys, map g ys)
//
// Here map/map would give `map (g . f) xs`, and f would run twice for each element. So a call that
// others need is matched only if it is a value, or the rule's right side does no work of its own.
#include "passes/canonicalize/rules/match.h"

#include "core/inspect.h"
#include "core/print.h"
#include "passes/canonicalize/rules/describe.h"

#include <string.h>

enum { MAX_COMPARISON_DEPTH = 6 };

static bool match_atom(Match *match, const RuleTerm *term, Atom atom, bool shared);

static Arena *scratch_of(const Match *match) {
  return match->rw->context->scratch;
}

// A constant dictionary is known by the instance that made it, never by its fields.
static const Expr *visible_definition(const Rewriter *rw, Atom atom) {
  if (atom.kind != ATOM_VAR)
    return NULL;
  if (atom.var->stands_for)
    return atom.var->stands_for;
  if (atom.var->inlining == INLINE_NEVER)
    return NULL;
  const Expr *definition = definition_of(rw, atom);
  if (definition && type_is_class(atom.var->type) && definition->kind == EXPR_CONSTRUCT)
    return NULL;
  return definition;
}

bool absorb_partial_application(const Rewriter *rw, Call *call) {
  const Expr *definition = visible_definition(rw, atom_var(call->function));
  if (!definition || !is_partial_application(rw, definition))
    return false;
  const Call *first = &definition->call;
  Atom *args = NEW_ARRAY(rw->context->scratch, Atom, first->arg_count + call->arg_count);
  for (size_t i = 0; i < first->arg_count; i++)
    args[i] = first->args[i];
  for (size_t i = 0; i < call->arg_count; i++)
    args[first->arg_count + i] = call->args[i];
  call->function = first->function;
  call->args = args;
  call->arg_count += first->arg_count;
  return true;
}

// Two runs of one action are different values, so nothing that takes a State# is the same.
static bool same_value(const Rewriter *rw, Atom left, Atom right, int depth) {
  if (atom_equal(left, right))
    return depth == 0 || type_rep(atom_type(left)) != REP_VOID;
  const Expr *first = visible_definition(rw, left), *second = visible_definition(rw, right);
  if (first && first->kind == EXPR_ATOM && atom_equal(first->atom, right))
    return true;
  if (second && second->kind == EXPR_ATOM && atom_equal(second->atom, left))
    return true;
  if (!first || !second || depth == MAX_COMPARISON_DEPTH || !same_operation(first, second))
    return false;
  for (size_t i = 0; i < first->call.arg_count; i++)
    if (!same_value(rw, first->call.args[i], second->call.args[i], depth + 1))
      return false;
  return true;
}

static const char *describe_term(const Match *match, const RuleTerm *term) {
  Arena *arena = scratch_of(match);
  Text text = {.arena = arena};
  RuleLiteral literal;
  if (is_overloaded_literal(term, &literal))
    return arena_format(arena, "the literal %.15g", literal.real);
  switch (term->kind) {
  case TERM_VARIABLE:
    return term->name;
  case TERM_CONSTANT:
    if (term->constant.kind == ATOM_VAR)
      return term->constant.var->name;
    print_expr(&text, &(Expr){.kind = EXPR_ATOM, .atom = term->constant});
    return text_string(&text);
  case TERM_APPLY:
    return arena_format(arena, "a call of %s with %zu argument%s",
                        describe_term(match, term->function), term->args.count,
                        term->args.count == 1 ? "" : "s");
  case TERM_CONSTRUCT:
    return arena_format(arena, "the constructor '%s'", term->constructor->name);
  case TERM_PRIMOP:
    return arena_format(arena, "a call of %s", primop_info(term->primop)->name);
  case TERM_LAMBDA:
    break;
  }
  return "a lambda of the same form";
}

static bool is_lambda_bound(const Match *match, Atom atom) {
  for (size_t i = 0; i < match->left->slot_count; i++)
    if (match->slots[i].in_lambda && atom_equal(match->slots[i].value, atom))
      return true;
  return false;
}

// Fails, unless a failure further in has given its reason already.
static bool mismatch(Match *match, const RuleTerm *term, Atom atom) {
  if (!match->explains || match->reason)
    return false;
  bool opaque = atom.kind == ATOM_VAR && !atom.var->top_level && !definition_of(match->rw, atom);
  match->reason = arena_format(scratch_of(match), "the rule needs %s%s where the program has %s%s",
                               type_is_class(term->type) ? "the instance " : "",
                               describe_term(match, term), describe_operand(match->rw, atom),
                               opaque ? ", whose value is not known here" : "");
  return false;
}

static bool match_variable(Match *match, const RuleTerm *term, Atom atom) {
  MatchSlot *slot = &match->slots[term->slot];
  if (!slot->bound) {
    *slot = (MatchSlot){.value = atom, .bound = true};
    return !is_lambda_bound(match, atom);
  }
  if (same_value(match->rw, slot->value, atom, 0))
    return true;
  if (match->explains)
    match->reason =
        arena_format(scratch_of(match), "the rule's %s would have to be both %s and %s", term->name,
                     describe_operand(match->rw, slot->value), describe_operand(match->rw, atom));
  return false;
}

static bool match_operands(Match *match, RuleTermVector terms, const Call *call, bool shared) {
  if (terms.count != call->arg_count)
    return false;
  for (size_t i = 0; i < terms.count; i++)
    if (!match_atom(match, terms.items[i], call->args[i], shared))
      return false;
  return true;
}

static bool match_application(Match *match, const RuleTerm *term, Call call, bool shared) {
  while (call.arg_count < term->args.count && absorb_partial_application(match->rw, &call))
    shared = true;
  const Var *function = term_function(term);
  if (call.arg_count != term->args.count || (function && function != call.function))
    return false;
  return match_atom(match, term->function, atom_var(call.function), shared) &&
         match_operands(match, term->args, &call, shared);
}

static bool match_expr(Match *match, const RuleTerm *term, const Expr *expr, bool shared);

static bool match_lambda(Match *match, const RuleTerm *term, const Lambda *lambda) {
  if (term->args.count != lambda->param_count)
    return false;
  for (size_t i = 0; i < lambda->param_count; i++)
    match->slots[term->args.items[i]->slot] = (MatchSlot){atom_var(lambda->params[i]), true, true};
  return match_expr(match, term->body, lambda->body, true);
}

static bool match_expr(Match *match, const RuleTerm *term, const Expr *expr, bool shared) {
  if (expr->kind == EXPR_ATOM)
    return match_atom(match, term, expr->atom, shared);
  switch (term->kind) {
  case TERM_APPLY:
    return expr->kind == EXPR_APPLY && match_application(match, term, expr->call, shared);
  case TERM_CONSTRUCT:
    return expr->kind == EXPR_CONSTRUCT && expr->call.constructor == term->constructor &&
           match_operands(match, term->args, &expr->call, shared);
  case TERM_PRIMOP:
    return expr->kind == EXPR_PRIMOP && expr->call.primop == term->primop &&
           match_operands(match, term->args, &expr->call, shared);
  case TERM_LAMBDA:
    return expr->kind == EXPR_LAMBDA && match_lambda(match, term, &expr->lambda);
  case TERM_VARIABLE:
  case TERM_CONSTANT:
    break;
  }
  return false;
}

// Tells whether two class constraints are on the same type variable.
static bool constrain_one_type(const Type *left, const Type *right) {
  return type_is_class(left) && type_is_class(right) && left->arg_count == 1 &&
         right->arg_count == 1 && left->args[0]->kind == TYPE_VARIABLE &&
         right->args[0]->kind == TYPE_VARIABLE &&
         strcmp(left->args[0]->variable, right->args[0]->variable) == 0;
}

// Tells whether a dictionary that has been matched shows the type to be one of the library's.
static bool is_library_type(const Match *match, const Type *constraint) {
  for (size_t i = 0; i < match->left->params.count; i++) {
    const Var *instance = match->slots[i].bound ? atom_as_var(match->slots[i].value) : NULL;
    if (instance && constrain_one_type(match->left->params.items[i]->type, constraint) &&
        instance->top_level && !instance->stands_for && instance->trait == TRAIT_BOXES_LITERALS)
      return true;
  }
  return false;
}

// At the library's number types, a literal is a box around that number. Any other instance may give
// it another meaning.
static bool is_boxed_literal(const Match *match, const RuleTerm *term, const Expr *value) {
  RuleLiteral literal;
  if (value->kind != EXPR_CONSTRUCT || value->call.arg_count != 1 ||
      !is_overloaded_literal(term, &literal) || !is_library_type(match, literal.dictionary->type))
    return false;
  Atom field = value->call.args[0];
  if (field.kind == ATOM_INT || field.kind == ATOM_WORD)
    return literal.is_whole && field.integer == literal.whole;
  return atom_equal(field, atom_double(literal.real)) ||
         atom_equal(field, atom_float((float)literal.real));
}

// Dictionaries and literals are not counted as work.
static bool does_work(const Match *match, const RuleTerm *term, const Expr *definition) {
  RuleLiteral literal;
  return definition->kind == EXPR_APPLY && !type_is_class(term->type) &&
         !is_partial_application(match->rw, definition) && !is_overloaded_literal(term, &literal) &&
         definition->call.args[0].kind != ATOM_STRING;
}

static bool match_definition(Match *match, const RuleTerm *term, Atom atom, bool shared) {
  const Expr *definition =
      is_lambda_bound(match, atom) ? NULL : visible_definition(match->rw, atom);
  if (!definition)
    return false;
  if (is_boxed_literal(match, term, definition))
    return true;
  shared = shared || is_shared(match->rw, atom);
  if (!match_expr(match, term, definition, shared))
    return false;
  if (!shared || match->may_share || !does_work(match, term, definition))
    return true;
  if (match->explains)
    match->reason = arena_format(scratch_of(match),
                                 "%s is shared: it has other uses, has already run or is outside a "
                                 "lambda, so the rule would repeat its work",
                                 describe_operand(match->rw, atom));
  return false;
}

static bool match_atom(Match *match, const RuleTerm *term, Atom atom, bool shared) {
  bool matches = false;
  if (term->kind == TERM_VARIABLE)
    matches = match_variable(match, term, atom);
  else if (term->kind == TERM_CONSTANT)
    matches = same_value(match->rw, term->constant, atom, 0);
  else
    matches = match_definition(match, term, atom, shared);
  match->progress += matches;
  return matches || mismatch(match, term, atom);
}

// A boxed literal shows no dictionary, but another part of the call may have shown the same one.
static void complete_dictionaries(Match *match) {
  RuleTermVector params = match->left->params;
  for (size_t i = 0; i < params.count; i++)
    for (size_t j = 0; j < params.count && !match->slots[i].bound; j++)
      if (constrain_one_type(params.items[i]->type, params.items[j]->type) &&
          params.items[i]->type->data == params.items[j]->type->data)
        match->slots[i] = match->slots[j];
}

bool match_arguments(Match *match, const LeftSide *left, const Atom *args) {
  match->slots = NEW_ARRAY(scratch_of(match), MatchSlot, left->slot_count);
  match->left = left;
  for (size_t i = 0; i < left->args.count; i++)
    if (!match_atom(match, left->args.items[i], args[i], false))
      return false;
  complete_dictionaries(match);
  return true;
}
