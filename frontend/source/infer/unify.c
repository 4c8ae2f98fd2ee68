// Unification with levels.
//
// Every unknown and every variable knows how deep in the program's bindings it was made. Solving an
// unknown moves those in its solution out to its own level, so a binding can generalise over just
// the unknowns that are still deeper than itself, with no search of the environment. A variable
// cannot move: one that would have to has escaped its quantifier, as in runST (newSTRef 0).
#include "frontend/source/infer/unify.h"

#include <limits.h>

typedef struct {
  Ty *unknown;
  Ty *obstacle;
} Solution;

static bool blocks_solution(void *context, Ty *leaf) {
  Solution *solution = context;
  solution->obstacle = leaf;
  if (leaf->level <= solution->unknown->level)
    return leaf == solution->unknown;
  if (leaf->kind == TY_VARIABLE)
    return true;
  leaf->level = solution->unknown->level;
  return false;
}

static bool fail(Clash *clash, ClashKind kind, Ty *left, Ty *right) {
  *clash = (Clash){kind, left, right};
  return false;
}

static bool solve(Arena *arena, Ty *unknown, Ty *type, Clash *clash) {
  Ty *view = ty_view(arena, type);
  if (view->kind == TY_FORALL)
    return fail(clash, CLASH_POLYMORPHIC, unknown, type);
  if (unknown->lifted && ty_is_unlifted(arena, view))
    return fail(clash, CLASH_UNLIFTED, unknown, type);
  Solution solution = {.unknown = unknown};
  if (ty_any(arena, type, blocks_solution, &solution)) {
    if (view != ty_follow(arena, type)) // A synonym may drop the argument that is in the way.
      return solve(arena, unknown, view, clash);
    return solution.obstacle == unknown ? fail(clash, CLASH_INFINITE, unknown, type)
                                        : fail(clash, CLASH_ESCAPE, unknown, solution.obstacle);
  }
  if (view->kind == TY_UNKNOWN)
    view->lifted |= unknown->lifted;
  unknown->link = type;
  return true;
}

// Compares the bodies at variables that no unknown may take for its solution.
static bool unify_foralls(Arena *arena, Ty *left, Ty *right, Clash *clash) {
  if (left->variables.count != right->variables.count ||
      left->context.count != right->context.count)
    return fail(clash, CLASH_DIFFERENT, left, right);
  Ty **shared = NEW_ARRAY(arena, Ty *, left->variables.count);
  for (size_t i = 0; i < left->variables.count; i++)
    shared[i] = ty_variable(arena, left->variables.items[i]->name, INT_MAX);
  for (size_t i = 0; i <= left->context.count; i++) {
    Ty *ours = i < left->context.count ? left->context.items[i] : left->body;
    Ty *theirs = i < left->context.count ? right->context.items[i] : right->body;
    if (!unify(arena, ty_substitute(arena, ours, left->variables, shared),
               ty_substitute(arena, theirs, right->variables, shared), clash))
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

bool unify(Arena *arena, Ty *left, Ty *right, Clash *clash) {
  Ty *ours = ty_view(arena, left), *theirs = ty_view(arena, right);
  if (ours == theirs)
    return true;
  if (theirs->kind == TY_UNKNOWN)
    return solve(arena, theirs, left, clash);
  if (ours->kind == TY_UNKNOWN)
    return solve(arena, ours, right, clash);
  if (have_same_head(ours, theirs)) {
    for (size_t i = 0; i < ours->arg_count; i++)
      if (!unify(arena, ours->args[i], theirs->args[i], clash))
        return false;
    return true;
  }
  if (ours->kind == TY_FORALL && theirs->kind == TY_FORALL)
    return unify_foralls(arena, ours, theirs, clash);
  Ty *lefts[2], *rights[2];
  if (split_both(arena, ours, theirs, lefts, rights))
    return unify(arena, lefts[0], rights[0], clash) && unify(arena, lefts[1], rights[1], clash);
  return fail(clash, CLASH_DIFFERENT, left, right);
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
  pattern = ty_view(arena, pattern);
  for (size_t i = 0; i < variables.count; i++) {
    if (variables.items[i] != pattern)
      continue;
    if (values[i])
      return ty_fit(arena, (TyVector){0}, NULL, values[i], type);
    values[i] = type;
    return FITS;
  }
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
