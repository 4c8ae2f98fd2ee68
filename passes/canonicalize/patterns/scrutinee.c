// Cases on the result of a primop that can examine its operand instead. Each alternative then
// knows the operand's value, and a chain of comparisons can become one switch.
#include "core/edit.h"
#include "passes/canonicalize/patterns/pattern.h"

static bool branches(const Case *match) {
  return match->alt_count > 1;
}

// Returns the primop call that a case branches on, in place or through a variable, or null.
static const Call *examined_call(const Rewriter *rw, const Case *match) {
  const Expr *scrutinee = match->scrutinee;
  if (!branches(match))
    return NULL;
  if (scrutinee->kind == EXPR_ATOM)
    return defining_call(rw, scrutinee->atom);
  return scrutinee->kind == EXPR_PRIMOP ? &scrutinee->call : NULL;
}

static Expr *case_on(Rewriter *rw, const Expr *node, Atom operand, const Alt *alts, size_t count) {
  Name name = operand.kind == ATOM_VAR ? operand.var->name : node->match.binder->name;
  Var *binder = var_new(rw->arena, name, atom_type(operand), node->span);
  return expr_case(rw->arena, expr_atom(rw->arena, operand), binder, alts, count);
}

// Returns a case on `operand`. Its alternatives have the new patterns and the old bodies. The old
// binder is still bound around them, and is dropped as dead code if no body uses it.
static Expr *with_alternatives(Rewriter *rw, const Expr *node, Atom operand, const Alt *alts,
                               size_t count) {
  Expr *inner = expr_at(node->span, case_on(rw, node, operand, alts, count));
  return expr_eval(rw->arena, node->match.scrutinee, node->match.binder, inner);
}

static Expr *equals_literal(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  const Call *test = examined_call(rw, match);
  if (!test)
    return NULL;
  Primop primop = test->primop;
  bool equal = primop == PRIM_INT_EQ || primop == PRIM_WORD_EQ || primop == PRIM_CHAR_EQ;
  bool unequal = primop == PRIM_INT_NE || primop == PRIM_WORD_NE || primop == PRIM_CHAR_NE;
  if (!(equal || unequal) || !is_integral(test->args[1]))
    return NULL;
  const Alt *same = alt_for_constant(match, atom_int(equal));
  const Alt *different = alt_for_constant(match, atom_int(unequal));
  if (!same || !different || same == different)
    return NULL;
  Alt alts[] = {alt_literal(test->args[1], same->body), alt_default(different->body)};
  return with_alternatives(rw, node, test->args[0], alts, LENGTH(alts));
}

// Finds the operand for which a one-to-one primop gives `result`, and tells whether it could.
static bool solve(const Call *call, Atom result, Atom *operand) {
  switch (call->primop) {
  case PRIM_INT_ADD:
    return fold_primop(PRIM_INT_SUB, (Atom[]){result, call->args[1]}, operand);
  case PRIM_INT_SUB:
    return fold_primop(PRIM_INT_ADD, (Atom[]){result, call->args[1]}, operand);
  case PRIM_CHAR_TO_INT:
    return fold_primop(PRIM_INT_TO_CHAR, &result, operand);
  case PRIM_INT_TO_CHAR:
    return fold_primop(PRIM_CHAR_TO_INT, &result, operand);
  case PRIM_WORD_TO_INT:
    return fold_primop(PRIM_INT_TO_WORD, &result, operand);
  case PRIM_INT_TO_WORD:
    return fold_primop(PRIM_WORD_TO_INT, &result, operand);
  default:
    return false;
  }
}

static Expr *invertible(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  if (!branches(match) || match->scrutinee->kind != EXPR_PRIMOP)
    return NULL;
  const Call *call = &match->scrutinee->call;
  Alt *alts = COPY_ARRAY(rw->context->scratch, Alt, match->alts, match->alt_count);
  for (Alt *alt = alts; alt < alts + match->alt_count; alt++)
    if (alt->kind != ALT_DEFAULT && !solve(call, alt->literal, &alt->literal))
      return NULL;
  return with_alternatives(rw, node, call->args[0], alts, match->alt_count);
}

static Alt alt_for_tag(Rewriter *rw, const Var *value, uint64_t tag, Expr *body) {
  Constructor *constructor = value->type->data->constructors.items[tag];
  return alt_constructor(rw->arena, constructor, field_variables(rw->arena, constructor, value),
                         body);
}

// If the tag was taken earlier, examining the value here would keep its fields alive until now.
static Expr *tag_of_value(Rewriter *rw, const Expr *node) {
  const Case *match = &node->match;
  const Call *call = examined_call(rw, match);
  if (!call || call->primop != PRIM_DATA_TO_TAG || call->args[0].kind != ATOM_VAR)
    return NULL;
  const Type *type = atom_type(call->args[0]);
  if (type->kind != TYPE_DATA ||
      (match->scrutinee->kind == EXPR_ATOM && !has_no_fields(type->data)))
    return NULL;
  AltVector alts = {0};
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    uint64_t tag = (uint64_t)alt->literal.integer;
    if (alt->kind == ALT_DEFAULT)
      VECTOR_PUSH(rw->context->scratch, &alts, *alt);
    else if (tag < type->data->constructors.count)
      VECTOR_PUSH(rw->context->scratch, &alts, alt_for_tag(rw, call->args[0].var, tag, alt->body));
  }
  return with_alternatives(rw, node, call->args[0], alts.items, alts.count);
}

const Pattern SCRUTINEE_PATTERNS[] = {
    {"case/equals-literal", ROOT_CASE, CHEAPENS, equals_literal,
     "case x ==# 3# of { 1# -> a; _ -> b }  ==>  case x of { 3# -> a; _ -> b }"},
    {"case/invertible", ROOT_CASE, CHEAPENS, invertible,
     "case x +# 1# of { 4# -> a; _ -> b }  ==>  case x of { 3# -> a; _ -> b }"},
    {"case/tag", ROOT_CASE, CHEAPENS, tag_of_value,
     "case dataToTag# x of { 0# -> a; _ -> b }  ==>  case x of { False -> a; _ -> b }"},
    {0},
};
