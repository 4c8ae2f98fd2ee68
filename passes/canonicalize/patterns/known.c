// Cases that have nothing left to find out, or that do nothing with what they find.
#include "passes/canonicalize/patterns/pattern.h"

// Returns the atom that a case examines, or null if its scrutinee is anything more.
static const Atom *examined_atom(const Case *match) {
  return match->scrutinee->kind == EXPR_ATOM ? &match->scrutinee->atom : NULL;
}

static Expr *known_literal(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  const Atom *value = examined_atom(match);
  if (!value || !is_integral(*value))
    return NULL;
  const Alt *alt = alt_for_constant(match, *value);
  return alt ? renamed(rw, match->binder, *value, alt->body) : expr_unreachable(rw->arena);
}

static Expr *known_fields(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  const Atom *value = examined_atom(match);
  Call built = value ? known_constructor(rw, *value) : (Call){0};
  if (!built.constructor)
    return NULL;
  const Alt *alt = alt_for_constructor(match, built.constructor);
  if (!alt)
    return expr_unreachable(rw->arena);
  Expr *body = alt->body;
  for (size_t i = alt->var_count; i-- > 0;)
    body = renamed(rw, alt->vars[i], built.args[i], body);
  return renamed(rw, match->binder, *value, body);
}

static Expr *already_evaluated(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  const Atom *value = examined_atom(match);
  if (!value || match->alt_count != 1 || match->alts[0].kind != ALT_DEFAULT ||
      !type_is_lifted(match->binder->type) || !is_evaluated(rw, *value))
    return NULL;
  return renamed(rw, match->binder, *value, match->alts[0].body);
}

// The body is not canonical yet, but that cannot change the meaning of the case's own binders.
static bool returns_what_it_matched(const Case *match, const Alt *alt) {
  const Expr *body = alt->body;
  if (body->kind == EXPR_ATOM)
    return atom_as_var(body->atom) == match->binder ||
           (alt->kind == ALT_CONSTRUCTOR &&
            atom_equal(body->atom, atom_constructor(alt->constructor)));
  if (body->kind != EXPR_CONSTRUCT || body->call.constructor != alt->constructor)
    return false;
  for (size_t i = 0; i < alt->var_count; i++)
    if (atom_as_var(body->call.args[i]) != alt->vars[i])
      return false;
  return true;
}

// This also turns a call in the scrutinee into a tail call. A box that is rebuilt further down is
// left to passes/float/cse.c.
static Expr *rebuilt(Rewriter *rw, const Expr *node) {
  (void)rw;
  const Case *match = &node->match;
  for (size_t i = 0; i < match->alt_count; i++)
    if (!returns_what_it_matched(match, &match->alts[i]))
      return NULL;
  return match->alt_count > 0 ? match->scrutinee : NULL;
}

const Pattern KNOWN_VALUE_PATTERNS[] = {
    {"case/known-literal", ROOT_CASE, ELIMINATES, known_literal,
     "case 1# of { 1# -> a; _ -> b }  ==>  a"},
    {"case/known-constructor", ROOT_CASE, ELIMINATES, known_fields,
     "let m = Just x in case m of { Just y -> f y }  ==>  f x"},
    {"case/evaluated", ROOT_CASE, ELIMINATES, already_evaluated,
     "case x of { _ -> a }  ==>  a, if x is a value"},
    {"case/rebuilt", ROOT_CASE, ELIMINATES, rebuilt, "case e of { I# x -> I# x }  ==>  e"},
    {0},
};
