// What can be done to a `case` only once the bodies of its alternatives are canonical.
#include "core/inspect.h"
#include "passes/canonicalize/simplifier.h"

// Each merge copies the inner alternatives, so a long chain of tests is merged in pieces.
enum { MOST_MERGED_ALTERNATIVES = 128 };

bool alts_cover(const Alt *alts, size_t count, const Alt *alt) {
  for (const Alt *other = alts; other < alts + count; other++) {
    if (alt->kind == ALT_CONSTRUCTOR && other->constructor == alt->constructor)
      return true;
    if (alt->kind == ALT_LITERAL && other->kind == ALT_LITERAL &&
        other->literal.integer == alt->literal.integer)
      return true;
  }
  return false;
}

static bool is_void(Atom atom) {
  return type_rep(atom_type(atom)) == REP_VOID;
}

static bool is_var(Atom atom, const Var *var) {
  return atom.kind == ATOM_VAR && atom.var == var;
}

static bool is_atom_of(const Expr *expr, const Var *var) {
  return expr->kind == EXPR_ATOM && is_var(expr->atom, var);
}

static bool repeats_fields(const Call *call, const Alt *alt) {
  if (call->arg_count != alt->var_count)
    return false;
  for (size_t i = 0; i < alt->var_count; i++)
    if (!is_var(call->args[i], alt->vars[i]) &&
        !(is_void(call->args[i]) && is_void(atom_var(alt->vars[i]))))
      return false;
  return true;
}

// Tells whether the alternative returns just the value that it matched. A constructor that is built
// again is for the pattern `case/rebuilt`, which can be switched off.
static bool is_identity(const Case *match, const Alt *alt) {
  const Expr *body = alt->body;
  if (is_atom_of(body, match->binder) ||
      (match->scrutinee->kind == EXPR_ATOM && body->kind == EXPR_ATOM &&
       atom_equal(body->atom, match->scrutinee->atom)))
    return true;
  switch (alt->kind) {
  case ALT_CONSTRUCTOR:
    return body->kind == EXPR_ATOM && atom_equal(body->atom, atom_constructor(alt->constructor));
  case ALT_LITERAL:
    return body->kind == EXPR_ATOM && atom_equal(body->atom, alt->literal);
  case ALT_TUPLE:
    return body->kind == EXPR_TUPLE && repeats_fields(&body->call, alt);
  case ALT_DEFAULT:
    break;
  }
  return body->kind == EXPR_ATOM && is_void(body->atom) && is_void(atom_var(match->binder));
}

static bool all_are_identities(const Case *match) {
  for (size_t i = 0; i < match->alt_count; i++)
    if (!is_identity(match, &match->alts[i]))
      return false;
  return match->alt_count > 0;
}

// Two cases on one variable may match different data types, in a branch that a GADT rules out.
static bool match_other_types(const Case *left, const Case *right) {
  return right->alt_count && left->alts->kind == ALT_CONSTRUCTOR &&
         right->alts->kind == ALT_CONSTRUCTOR &&
         left->alts->constructor->data != right->alts->constructor->data;
}

// case x of { A -> a; _ -> case x of { B -> b } }  ==>  case x of { A -> a; B -> b }
//
// The inner binder is unused, since a variable that is evaluated keeps its own name.
static void merge_default(Simplifier *s, Case *match) {
  const Alt *last = &match->alts[match->alt_count - 1];
  if (last->kind != ALT_DEFAULT || last->body->kind != EXPR_CASE)
    return;
  const Case *inner = &last->body->match;
  bool same_variable = match->scrutinee->kind == EXPR_ATOM &&
                       is_atom_of(inner->scrutinee, atom_as_var(match->scrutinee->atom));
  if ((!same_variable && !is_atom_of(inner->scrutinee, match->binder)) ||
      inner->alt_count > MOST_MERGED_ALTERNATIVES || match_other_types(match, inner))
    return;
  size_t outer_count = match->alt_count - 1;
  Alt *alts = NEW_ARRAY(s->rw.arena, Alt, outer_count + inner->alt_count);
  for (size_t i = 0; i < outer_count; i++)
    alts[i] = match->alts[i];
  match->alt_count = outer_count;
  for (size_t i = 0; i < inner->alt_count; i++)
    if (!alts_cover(alts, outer_count, &inner->alts[i]))
      alts[match->alt_count++] = inner->alts[i];
  match->alts = alts;
  s->changed = true;
}

// Compares atoms and jumps, the only bodies that case-of-case makes many of. Equal bodies cannot
// use their alternatives' variables, which differ.
static bool same_exit(const Expr *left, const Expr *right) {
  if (left->kind == EXPR_ATOM && right->kind == EXPR_ATOM)
    return atom_equal(left->atom, right->atom);
  return left->kind == EXPR_JUMP && same_call(left, right);
}

// case x of { A -> jump j; B -> b; C -> jump j }  ==>  case x of { B -> b; _ -> jump j }
static void merge_equal_exits(Simplifier *s, Case *match) {
  Expr *exit = match->alts[match->alt_count - 1].body;
  size_t count = 0;
  for (size_t i = 0; i + 1 < match->alt_count; i++)
    if (!same_exit(match->alts[i].body, exit))
      match->alts[count++] = match->alts[i];
  if (count + 1 == match->alt_count)
    return;
  match->alts[count] = alt_default(exit);
  match->alt_count = count + 1;
  s->changed = true;
}

Expr *tidy_case(Simplifier *s, Expr *expr) {
  Case *match = &expr->match;
  if (all_are_identities(match)) {
    s->changed = true;
    return match->scrutinee;
  }
  if (match->alt_count)
    merge_default(s, match);
  if (match->alt_count)
    merge_equal_exits(s, match);
  return expr;
}
