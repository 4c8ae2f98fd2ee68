// What may be assumed at each place: the dictionaries in scope, and the local equalities.
//
// Note [Local equalities]
//
//   data Rep a where { AnInt :: Rep Int; ABool :: Rep Bool }
//
//   next :: Rep a -> a -> Maybe a
//   next rep x = let y = case rep of { AnInt -> x + 1 :: Int; ABool -> not x } in Just y
//
// In the first branch `a` is Int. The variable gets Int as its `refinement` for as long as that
// branch is being checked, and again whenever a constraint that was wanted there is being solved.
// ty_view sees through refinements, so neither unification nor the solver needs to know of them.
//
// The type of `y` is an unknown from outside the branch, and both Int and `a` would do for it
// there. So it is *untouchable* (Vytiniotis et al., OutsideIn(X), 2011): its equality with Int is
// wanted like any other constraint, and waits until `Just y` has shown it to be `a`. If nothing
// outside ever decides it, the first branch does, where GHC would give up.
#include "frontend/source/infer/constraints/constraints.h"

TyCon *class_of(Arena *arena, Ty *constraint) {
  TyCon *head = ty_head(arena, constraint);
  bool is_whole = head && head->sort == TYCON_CLASS &&
                  ty_view(arena, constraint)->arg_count == head->params.count;
  return is_whole ? head : NULL;
}

Ty *superclass_of(Arena *arena, Ty *constraint, size_t index) {
  const Ty *view = ty_view(arena, constraint);
  return ty_substitute(arena, view->head->class_info->superclasses.items[index], view->head->params,
                       view->args);
}

Evidence *parameter_new(Checker *checker, Ty *constraint, Span span, unsigned opened_at) {
  Arena *arena = checker->arena;
  Evidence *evidence = evidence_new(arena, EVIDENCE_PARAMETER, constraint);
  evidence->parameter.symbol =
      symbol_new(arena, dictionary_name(arena, constraint), span, constraint);
  evidence->parameter.opened_at = opened_at;
  return evidence;
}

// Note [Quantified constraints]
//
//   table :: (forall s. MArray (STUArray s) e (ST s)) => e -> UArray Int e
//
// Types are erased, so one dictionary serves for every `s`. As a given, the constraint fits
// whatever an instance with that head would. As a wanted, it is solved for an `s` of which nothing
// is known.
Ty *without_quantifiers(Arena *arena, Ty *constraint, TyVector *variables) {
  for (; constraint->kind == TY_FORALL; constraint = constraint->body)
    append_types(arena, variables, constraint->variables);
  return constraint;
}

Fit given_fit(Arena *arena, const Given *given, Ty *constraint) {
  TyVector variables = {0};
  Ty *head = without_quantifiers(arena, given->evidence->constraint, &variables);
  Ty **values = variables.count ? NEW_ARRAY(arena, Ty *, variables.count) : NULL;
  return ty_fit(arena, variables, values, head, constraint);
}

static const Given *add_superclasses(Checker *checker, const Given *givens, Evidence *evidence) {
  TyVector variables = {0};
  Ty *head = without_quantifiers(checker->arena, evidence->constraint, &variables);
  const TyCon *class_tycon = class_of(checker->arena, head);
  for (size_t i = 0; class_tycon && i < class_tycon->class_info->superclasses.count; i++) {
    Ty *implied =
        ty_forall(checker->arena, variables, (TyVector){0}, superclass_of(checker->arena, head, i));
    if (find_given(checker, givens, implied))
      continue;
    Evidence *superclass = evidence_new(checker->arena, EVIDENCE_SUPERCLASS, implied);
    superclass->source = evidence;
    superclass->selector = class_tycon->class_info->selectors.items[i];
    givens = add_given(checker, givens, superclass);
  }
  return givens;
}

const Given *add_given(Checker *checker, const Given *givens, Evidence *evidence) {
  Given *given = NEW(checker->arena, Given);
  Ty *head = without_quantifiers(checker->arena, evidence->constraint, &(TyVector){0});
  *given = (Given){evidence, givens, !class_of(checker->arena, head)};
  return add_superclasses(checker, given, evidence);
}

Evidence *find_given(Checker *checker, const Given *givens, Ty *constraint) {
  Evidence *found = NULL;
  for (; givens && !found; givens = givens->next)
    if (given_fit(checker->arena, givens, constraint) == FITS)
      found = givens->evidence;
    else if (givens->is_open)
      found = find_given(checker, add_superclasses(checker, NULL, givens->evidence), constraint);
  return found;
}

Evidence *assume(Checker *checker, Ty *constraint, Span span) {
  Evidence *param = parameter_new(checker, constraint, span, checker->clock);
  const Given *before = checker->assumptions.givens;
  checker->assumptions.givens = add_given(checker, before, param);
  for (const Given *given = checker->assumptions.givens; given != before; given = given->next)
    if (!given->is_open && is_known_type(checker, given->evidence->constraint, KNOWN_EQUALITY)) {
      Ty *const *sides = ty_view(checker->arena, given->evidence->constraint)->args;
      assume_equal(checker, sides[0], sides[1]);
    } else if (is_known_type(checker, given->evidence->constraint, KNOWN_COERCIBLE)) {
      checker->has_refined_outer |= span_is_users(span);
    }
  return param;
}

bool assume_equal(Checker *checker, Ty *left, Ty *right) {
  size_t first = checker->refined.count;
  bool possible = refine(checker->arena, left, right, &checker->refined);
  if (checker->refined.count == first)
    return possible;
  for (size_t i = first; i < checker->refined.count; i++)
    checker->has_refined_outer |= checker->refined.items[i]->level < checker->level;
  LocalEquality *equality = NEW(checker->arena, LocalEquality);
  *equality = (LocalEquality){left, right, checker->level, checker->assumptions.equalities};
  checker->assumptions.equalities = equality;
  return possible;
}

// Refinements are worked out afresh, since unknowns may have been solved since the last time.
static void put_in_force(Checker *checker, const LocalEquality *equality) {
  if (!equality)
    return;
  put_in_force(checker, equality->next);
  refine(checker->arena, equality->left, equality->right, &checker->refined);
}

void set_assumptions(Checker *checker, Assumptions assumptions) {
  if (assumptions.equalities != checker->assumptions.equalities) {
    while (checker->refined.count > 0)
      checker->refined.items[--checker->refined.count]->refinement = NULL;
    put_in_force(checker, assumptions.equalities);
  }
  checker->assumptions = assumptions;
}

Unifier local_unifier(Checker *checker) {
  const LocalEquality *innermost = checker->assumptions.equalities;
  Unifier unifier = {.arena = checker->arena, .touchable = innermost ? innermost->level : 0};
  for (const LocalEquality *equality = innermost; equality; equality = equality->next)
    unifier.patient |= ty_has_unknown(checker->arena, equality->left) ||
                       ty_has_unknown(checker->arena, equality->right);
  return unifier;
}

TyVector minimal_context(Checker *checker, TyVector constraints) {
  Arena *arena = checker->arena;
  const Given *seen = NULL, *implied = NULL;
  TyVector distinct = {0}, minimal = {0};
  for (size_t i = 0; i < constraints.count; i++) {
    if (find_given(checker, seen, constraints.items[i]))
      continue;
    Evidence *evidence = evidence_new(arena, EVIDENCE_WANTED, constraints.items[i]);
    seen = add_given(checker, seen, evidence);
    implied = add_superclasses(checker, implied, evidence);
    VECTOR_PUSH(arena, &distinct, constraints.items[i]);
  }
  for (size_t i = 0; i < distinct.count; i++)
    if (!find_given(checker, implied, distinct.items[i]))
      VECTOR_PUSH(arena, &minimal, distinct.items[i]);
  return minimal;
}
