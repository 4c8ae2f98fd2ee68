// Functional dependencies (Jones, 2000): some of a class's parameters determine others.
//
//   class MonadState s m | m -> s
//
// If `MonadState t0 m` is wanted where `MonadState Int m` is given, is an instance, or is wanted
// too, then t0 can only be Int. Solving an unknown in that way is called improvement.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"
#include <limits.h>

// A constraint's class and its superclasses, as far as they have dependencies.
static void add_dependent(Arena *arena, Ty *constraint, TyVector *found) {
  const TyCon *class_tycon = class_of(arena, constraint);
  if (class_tycon && class_tycon->entity->class_decl->dependencies.count > 0)
    VECTOR_PUSH(arena, found, ty_view(arena, constraint));
  for (size_t i = 0; class_tycon && i < class_tycon->class_info->superclasses.count; i++)
    add_dependent(arena, superclass_of(arena, constraint, i), found);
}

// Does what ty_fit does, for a set of two constraints' types.
static Fit fit_set(Arena *arena, uint64_t set, TyVector variables, Ty **values, const Ty *pattern,
                   const Ty *constraint) {
  Fit worst = FITS;
  for (size_t i = 0; i < pattern->arg_count && worst != FITS_NEVER; i++) {
    Fit fit = set >> i & 1 ? ty_fit(arena, variables, values, pattern->args[i], constraint->args[i])
                           : FITS;
    worst = fit < worst ? fit : worst;
  }
  return worst;
}

static bool unify_set(Unifier *unifier, uint64_t set, const Ty *left, const Ty *right) {
  for (size_t i = 0; i < left->arg_count; i++)
    if (set >> i & 1 && !unify_with(unifier, left->args[i], right->args[i]))
      return false;
  return true;
}

// Improves a constraint by another of its class, which holds for all values of `variables`.
static void improve_by(Checker *checker, const Ty *constraint, TyVector variables, Ty *other) {
  Arena *arena = checker->arena;
  const ClassDecl *decl = constraint->head->entity->class_decl;
  for (size_t i = 0; i < decl->dependencies.count; i++) {
    FunctionalDependency dependency = decl->dependencies.items[i];
    Ty **values = NEW_ARRAY(arena, Ty *, variables.count);
    if (fit_set(arena, dependency.from, variables, values, other, constraint) != FITS ||
        fit_set(arena, dependency.to, variables, values, other, constraint) != FITS_PERHAPS)
      continue;
    for (size_t j = 0; j < variables.count; j++)
      values[j] = values[j] ? values[j] : ty_unknown(arena, INT_MAX, true);
    Unifier unifier = {.arena = arena};
    unify_set(&unifier, dependency.to, constraint, ty_substitute(arena, other, variables, values));
    checker->improvement_count += unifier.solved_count;
  }
}

void improve(Checker *checker, Ty *constraint, size_t first) {
  Arena *arena = checker->arena;
  TyVector ours = {0}, others = {0};
  add_dependent(arena, constraint, &ours);
  for (const Given *given = checker->assumptions.givens; ours.count && given; given = given->next)
    if (class_of(arena, given->evidence->constraint))
      VECTOR_PUSH(arena, &others, ty_view(arena, given->evidence->constraint));
  for (size_t i = first; ours.count && i < checker->wanted.count; i++)
    if (checker->wanted.items[i]->wanted.assumptions.equalities == checker->assumptions.equalities)
      add_dependent(arena, checker->wanted.items[i]->constraint, &others);
  for (size_t i = 0; i < ours.count; i++) {
    InstanceVector instances = ours.items[i]->head->class_info->instances;
    for (size_t j = 0; j < others.count; j++)
      if (others.items[j]->head == ours.items[i]->head)
        improve_by(checker, ours.items[i], (TyVector){0}, others.items[j]);
    for (size_t j = 0; j < instances.count; j++)
      improve_by(checker, ours.items[i], instances.items[j]->variables,
                 instances.items[j]->constraint);
  }
}

static Ty *at_unknowns(Checker *checker, const Instance *instance) {
  return ty_substitute(checker->arena, instance->constraint, instance->variables,
                       fresh_unknowns(checker, instance->variables.count));
}

void check_consistency(Checker *checker, const Instance *instance) {
  Arena *arena = checker->arena;
  const TyCon *class_tycon = instance->constraint->head;
  const ClassDecl *decl = class_tycon->entity->class_decl;
  for (size_t i = 0; i < decl->dependencies.count; i++)
    for (size_t j = 0; j < class_tycon->class_info->instances.count; j++) {
      const Instance *other = class_tycon->class_info->instances.items[j];
      const Ty *ours = at_unknowns(checker, instance), *theirs = at_unknowns(checker, other);
      Unifier unifier = {.arena = arena};
      if (unify_set(&unifier, decl->dependencies.items[i].from, ours, theirs) &&
          !unify_set(&unifier, decl->dependencies.items[i].to, ours, theirs))
        type_error(
            checker, instance->decl->span,
            "the instances '%s' and '%s' break a functional dependency of '%s'\nthe other is at %s",
            show_one_ty(arena, instance->constraint), show_one_ty(arena, other->constraint),
            class_tycon->name, span_describe(arena, other->decl->span));
    }
}

typedef struct {
  Arena *arena;
  TyVector variables;
  Map determined;
} Determination;

static bool note_determined(void *context, Ty *leaf) {
  Determination *state = context;
  map_add(state->arena, &state->determined, leaf);
  return false;
}

static bool is_undetermined(void *context, Ty *leaf) {
  const Determination *state = context;
  for (size_t i = 0; i < state->variables.count; i++)
    if (state->variables.items[i] == leaf)
      return !map_has(&state->determined, leaf);
  return false;
}

static void follow_dependency(Determination *state, const Ty *constraint,
                              FunctionalDependency dependency) {
  for (size_t i = 0; i < constraint->arg_count; i++)
    if (dependency.from >> i & 1 &&
        ty_any(state->arena, constraint->args[i], is_undetermined, state))
      return;
  for (size_t i = 0; i < constraint->arg_count; i++)
    if (dependency.to >> i & 1)
      ty_any(state->arena, constraint->args[i], note_determined, state);
}

void require_determined(Checker *checker, Span span, TyVector variables, TyVector context,
                        Ty *body) {
  Arena *arena = checker->arena;
  const Module *module = checker->module;
  if (!context.count || span.file != module->file ||
      module->extensions & EXTENSION_AMBIGUOUS_TYPES || ty_has_unknown(arena, body))
    return;
  Determination state = {.arena = arena, .variables = variables};
  TyVector dependent = {0};
  ty_any(arena, body, note_determined, &state);
  for (size_t i = 0; i < context.count; i++)
    add_dependent(arena, context.items[i], &dependent);
  for (size_t round = 0; round < dependent.count; round++)
    for (size_t i = 0; i < dependent.count; i++) {
      const ClassDecl *decl = dependent.items[i]->head->entity->class_decl;
      for (size_t j = 0; j < decl->dependencies.count; j++)
        follow_dependency(&state, dependent.items[i], decl->dependencies.items[j]);
    }
  for (size_t i = 0; i < context.count; i++)
    for (size_t j = 0; j < variables.count; j++)
      if (is_undetermined(&state, variables.items[j]) &&
          ty_mentions(arena, context.items[i], variables.items[j]))
        type_error(checker, span,
                   "the constraint '%s' is ambiguous, since '%s' does not occur in '%s'\n"
                   "hint: with AllowAmbiguousTypes, each use can choose it by a type argument",
                   show_one_ty(arena, context.items[i]), variables.items[j]->name,
                   show_one_ty(arena, body));
}
