// Unification with levels.
//
// Every unknown and every variable knows how deep in the program's bindings it was made. Solving an
// unknown moves those in its solution out to its own level, so a binding can generalise over just
// the unknowns that are still deeper than itself, with no search of the environment. A variable
// cannot move: one that would have to has escaped its quantifier, as in runST (newSTRef 0).
#include "frontend/source/infer/unify.h"

#include <limits.h>

typedef struct {
  Arena *arena;
  Ty *unknown;
  Ty *obstacle;
} Solution;

static bool is_or_refines_to(void *context, Ty *leaf) {
  const Solution *solution = context;
  return leaf == solution->unknown ||
         (leaf->refinement && ty_any(solution->arena, leaf->refinement, is_or_refines_to, context));
}

static bool blocks_solution(void *context, Ty *leaf) {
  Solution *solution = context;
  solution->obstacle = solution->unknown;
  if (is_or_refines_to(context, leaf))
    return true;
  solution->obstacle = leaf;
  if (leaf->level > solution->unknown->level && leaf->kind == TY_UNKNOWN)
    leaf->level = solution->unknown->level;
  return leaf->level > solution->unknown->level;
}

static bool fail(Unifier *unifier, MismatchKind kind, Ty *left, Ty *right) {
  unifier->mismatch = (Mismatch){kind, left, right};
  return false;
}

static bool postpone(Unifier *unifier, Ty *left, Ty *right) {
  VECTOR_PUSH(unifier->arena, &unifier->postponed, left);
  VECTOR_PUSH(unifier->arena, &unifier->postponed, right);
  return true;
}

static bool solve(Unifier *unifier, Ty *unknown, Ty *type) {
  Arena *arena = unifier->arena;
  Ty *view = ty_view(arena, type);
  if (view->kind == TY_FORALL)
    return fail(unifier, MISMATCH_POLYMORPHIC, unknown, type);
  if (unknown->lifted && ty_is_unlifted(arena, view))
    return fail(unifier, MISMATCH_UNLIFTED, unknown, type);
  Solution solution = {.arena = arena, .unknown = unknown};
  if (ty_any(arena, type, blocks_solution, &solution)) {
    if (view != ty_follow(arena, type)) // A synonym may drop the argument that is in the way.
      return solve(unifier, unknown, view);
    return solution.obstacle == unknown
               ? fail(unifier, MISMATCH_INFINITE, unknown, type)
               : fail(unifier, MISMATCH_ESCAPE, unknown, solution.obstacle);
  }
  if (view->kind == TY_UNKNOWN)
    view->lifted |= unknown->lifted;
  unknown->link = type;
  unifier->solved_count++;
  return true;
}

// Compares the bodies at variables that no unknown may take for its solution.
static bool unify_foralls(Unifier *unifier, Ty *left, Ty *right) {
  Arena *arena = unifier->arena;
  if (left->variables.count != right->variables.count ||
      left->context.count != right->context.count)
    return fail(unifier, MISMATCH_DIFFERENT, left, right);
  Ty **shared = NEW_ARRAY(arena, Ty *, left->variables.count);
  for (size_t i = 0; i < left->variables.count; i++)
    shared[i] = ty_variable(arena, left->variables.items[i]->name, INT_MAX);
  for (size_t i = 0; i <= left->context.count; i++) {
    Ty *ours = i < left->context.count ? left->context.items[i] : left->body;
    Ty *theirs = i < left->context.count ? right->context.items[i] : right->body;
    if (!unify_with(unifier, ty_substitute(arena, ours, left->variables, shared),
                    ty_substitute(arena, theirs, right->variables, shared)))
      return false;
  }
  return true;
}

static bool have_same_head(const Ty *left, const Ty *right) {
  return left->kind == TY_CONSTRUCTOR && right->kind == TY_CONSTRUCTOR &&
         left->head == right->head && left->arg_count == right->arg_count;
}

// Splits both views into a function and an argument, if one of them has a variable at its head.
static bool split_both(Arena *arena, Ty *left, Ty *right, Ty *lefts[2], Ty *rights[2]) {
  return (left->kind == TY_APPLY || right->kind == TY_APPLY) &&
         ty_split(arena, left, &lefts[0], &lefts[1]) &&
         ty_split(arena, right, &rights[0], &rights[1]);
}

static bool is_error(const Ty *view) {
  return view->kind == TY_UNKNOWN && view->is_error;
}

// An unlifted type is never refined, so it is the right solution wherever it is found.
static bool may_solve(const Unifier *unifier, const Ty *unknown, Ty *type) {
  return unknown->kind == TY_UNKNOWN && !unknown->is_error &&
         (unknown->level >= unifier->touchable || ty_is_unlifted(unifier->arena, type));
}

bool unify_with(Unifier *unifier, Ty *left, Ty *right) {
  Arena *arena = unifier->arena;
  Ty *ours = ty_view(arena, left), *theirs = ty_view(arena, right);
  if (ours == theirs)
    return true;
  if (may_solve(unifier, theirs, ours))
    return solve(unifier, theirs, left);
  if (may_solve(unifier, ours, theirs))
    return solve(unifier, ours, right);
  if (ours->kind == TY_UNKNOWN || theirs->kind == TY_UNKNOWN)
    return is_error(ours) || is_error(theirs) || postpone(unifier, left, right);
  if (have_same_head(ours, theirs)) {
    for (size_t i = 0; i < ours->arg_count; i++)
      if (!unify_with(unifier, ours->args[i], theirs->args[i]))
        return false;
    return true;
  }
  if (ours->kind == TY_FORALL && theirs->kind == TY_FORALL)
    return unify_foralls(unifier, ours, theirs);
  Ty *lefts[2], *rights[2];
  if (split_both(arena, ours, theirs, lefts, rights))
    return unify_with(unifier, lefts[0], rights[0]) && unify_with(unifier, lefts[1], rights[1]);
  if (unifier->patient && (ours->kind == TY_VARIABLE || theirs->kind == TY_VARIABLE))
    return postpone(unifier, left, right);
  return fail(unifier, MISMATCH_DIFFERENT, left, right);
}

bool unify(Arena *arena, Ty *left, Ty *right, Mismatch *mismatch) {
  Unifier unifier = {.arena = arena};
  bool agrees = unify_with(&unifier, left, right);
  *mismatch = unifier.mismatch;
  return agrees;
}

// Of two leaves the inner is refined, so that what is left in view can be named further out.
bool refine(Arena *arena, Ty *left, Ty *right, TyVector *refined) {
  left = ty_view(arena, left);
  right = ty_view(arena, right);
  if (ty_is_leaf(right) && (!ty_is_leaf(left) || right->level > left->level))
    return refine(arena, right, left, refined);
  if (ty_is_leaf(left)) {
    if (ty_any(arena, right, is_or_refines_to, &(Solution){.arena = arena, .unknown = left}))
      return left == right;
    left->refinement = right;
    VECTOR_PUSH(arena, refined, left);
    return true;
  }
  Ty *lefts[2], *rights[2];
  if (split_both(arena, left, right, lefts, rights))
    return refine(arena, lefts[0], rights[0], refined) &&
           refine(arena, lefts[1], rights[1], refined);
  bool possible = have_same_head(left, right);
  for (size_t i = 0; possible && i < left->arg_count; i++)
    possible = refine(arena, left->args[i], right->args[i], refined);
  return possible;
}

static bool lower_level(void *context, Ty *leaf) {
  const int *level = context;
  if (leaf->kind == TY_UNKNOWN && leaf->level > *level)
    leaf->level = *level;
  return false;
}

void lower_levels(Arena *arena, Ty *type, int level) {
  ty_any(arena, type, lower_level, &level);
}

static Fit fit_all(Arena *arena, TyVector variables, Ty **values, Ty *const *patterns,
                   Ty *const *types, size_t count) {
  Fit worst = FITS;
  for (size_t i = 0; i < count && worst != FITS_NEVER; i++) {
    Fit fit = ty_fit(arena, variables, values, patterns[i], types[i]);
    worst = fit < worst ? fit : worst;
  }
  return worst;
}

Fit ty_fit(Arena *arena, TyVector variables, Ty **values, Ty *pattern, Ty *type) {
  pattern = ty_expand(arena, pattern); // An instance's own methods may have refined its variables.
  for (size_t i = 0; i < variables.count; i++) {
    if (variables.items[i] != pattern)
      continue;
    if (values[i])
      return ty_fit(arena, (TyVector){0}, NULL, values[i], type);
    values[i] = type;
    return FITS;
  }
  pattern = variables.count == 0 || ty_is_leaf(pattern) ? ty_view(arena, pattern) : pattern;
  type = ty_view(arena, type);
  if (pattern == type && variables.count == 0)
    return FITS;
  if (pattern->kind == TY_UNKNOWN || type->kind == TY_UNKNOWN)
    return FITS_PERHAPS;
  if (have_same_head(pattern, type))
    return fit_all(arena, variables, values, pattern->args, type->args, type->arg_count);
  Ty *patterns[2], *types[2];
  if (split_both(arena, pattern, type, patterns, types))
    return fit_all(arena, variables, values, patterns, types, 2);
  return pattern == type ? FITS : FITS_NEVER;
}

bool ty_equal(Arena *arena, Ty *left, Ty *right) {
  return ty_fit(arena, (TyVector){0}, NULL, left, right) == FITS;
}
