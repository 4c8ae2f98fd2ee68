// Solves constraints, and so decides which dictionary each overloaded use is passed.
//
// A wanted constraint remembers what could be assumed where it arose, so it can wait for as long as
// its types are unknown. It is tried again when an enclosing binding is generalised, at the end of
// its top-level definition, and at last with defaulting, at the end of the module.
//
// Every constraint goes the same way, whatever its class and however many types it has. It is
// solved by a given, or by an instance whose context is then wanted in turn, or else it improves
// what it can and waits. An equality or a Coercible only has a test before its instance is used.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"
#include <limits.h>

// Instances that need a deeper chain of others than this are taken to be going round in circles.
enum { DEEPEST_CONTEXT = 200 };

// One attempt at the constraints that are wanted from index `first` on.
typedef struct {
  Checker *checker;
  size_t first;
  int touchable; // As the `level` of force_wanted; INT_MAX to force nothing.
} SolverRun;

Evidence *want(Checker *checker, Ty *constraint, Span span, const char *cause) {
  Evidence *evidence = evidence_new(checker->arena, EVIDENCE_WANTED, constraint);
  evidence->wanted.span = span;
  evidence->wanted.cause = cause;
  evidence->wanted.assumptions = checker->assumptions;
  VECTOR_PUSH(checker->arena, &checker->wanted, evidence);
  return evidence;
}

static void want_postponed(Checker *checker, const Unifier *unifier, Span span, const char *cause) {
  for (size_t i = 0; i < unifier->postponed.count; i += 2)
    want(checker,
         known_pair(checker, KNOWN_EQUALITY, unifier->postponed.items[i],
                    unifier->postponed.items[i + 1]),
         span, cause);
}

bool equate(Checker *checker, Span span, Ty *expected, Ty *found, Mismatch *mismatch) {
  Unifier unifier = local_unifier(checker);
  bool agrees = unify_with(&unifier, expected, found);
  *mismatch = unifier.mismatch;
  if (agrees)
    want_postponed(checker, &unifier, span, NULL);
  return agrees;
}

void solve_with(Evidence *evidence, Evidence *solution) {
  evidence->kind = EVIDENCE_SAME;
  evidence->source = solution;
}

typedef struct {
  Instance *instance;    // The most specific of those that fit, or null.
  Ty **values;           // For its variables.
  InstanceVector others; // That fit too.
  bool undecided;        // Another may fit, once more is known.
} Choice;

bool instance_covers(Arena *arena, const Instance *general, const Instance *special) {
  Ty **values = NEW_ARRAY(arena, Ty *, general->variables.count);
  return ty_fit(arena, general->variables, values, general->constraint, special->constraint) ==
         FITS;
}

static void consider(Arena *arena, const InstanceVector *instances, Ty *constraint,
                     Choice *choice) {
  for (size_t i = 0; instances && i < instances->count; i++) {
    Instance *instance = instances->items[i];
    Ty **values = NEW_ARRAY(arena, Ty *, instance->variables.count);
    Fit fit = ty_fit(arena, instance->variables, values, instance->constraint, constraint);
    choice->undecided |= fit == FITS_PERHAPS && !instance->decl->incoherent;
    if (fit != FITS)
      continue;
    bool is_best = !choice->instance || instance_covers(arena, choice->instance, instance);
    if (choice->instance)
      VECTOR_PUSH(arena, &choice->others, is_best ? choice->instance : instance);
    if (is_best) {
      choice->instance = instance;
      choice->values = values;
    }
  }
}

static Choice choose_instance(Arena *arena, Ty *constraint) {
  const TyCon *class_tycon = class_of(arena, constraint);
  if (!class_tycon)
    return (Choice){.undecided = ty_has_unknown(arena, constraint)};
  const Class *info = class_tycon->class_info;
  const Ty *view = ty_view(arena, constraint);
  Ty *last = view->arg_count ? view->args[view->arg_count - 1] : NULL;
  const InstanceVector *general = map_get(&info->by_head, NULL);
  Choice choice = {0};
  if (last && ty_has_unknown_head(arena, last)) {
    consider(arena, general ? &info->instances : NULL, constraint, &choice);
    choice.undecided |= !choice.instance;
    return choice;
  }
  if (last && ty_head(arena, last))
    consider(arena, map_get(&info->by_head, ty_head(arena, last)), constraint, &choice);
  consider(arena, general, constraint, &choice);
  return choice;
}

Fit instance_fit(Checker *checker, Ty *constraint) {
  Choice choice = choose_instance(checker->arena, constraint);
  return choice.instance ? FITS : choice.undecided ? FITS_PERHAPS : FITS_NEVER;
}

// The chosen instance must be more specific than each other that fits, and one of the two must
// allow the overlap. Without FlexibleInstances, which GHC would insist on, a warning does instead.
static bool check_overlap(Checker *checker, const Evidence *evidence, const Choice *choice) {
  Arena *arena = checker->arena;
  const Instance *chosen = choice->instance;
  for (size_t i = 0; i < choice->others.count; i++) {
    const Instance *other = choice->others.items[i];
    bool is_ordered = instance_covers(arena, other, chosen);
    if (other->decl->incoherent ||
        (is_ordered && (chosen->decl->overlapping || other->decl->overlappable)))
      continue;
    const char *message = arena_format(
        arena, "the instances '%s' and '%s' overlap at '%s'%s",
        show_one_ty(arena, chosen->constraint), show_one_ty(arena, other->constraint),
        show_one_ty(arena, evidence->constraint),
        is_ordered ? "\nhint: to prefer the first, write {-# OVERLAPPING #-} after its 'instance'"
                   : "");
    if (!is_ordered || chosen->module->extensions & EXTENSION_FLEXIBLE_INSTANCES) {
      type_error(checker, evidence->wanted.span, "%s", message);
      return false;
    }
    report_warning(checker->modules->diagnostics, evidence->wanted.span, "%s", message);
  }
  return true;
}

static bool may_become_given(Checker *checker, Ty *constraint) {
  for (const Given *given = checker->assumptions.givens; given; given = given->next)
    if (given_fit(checker->arena, given, constraint) ||
        (given->is_open && ty_has_unknown_head(checker->arena, given->evidence->constraint)))
      return true;
  return false;
}

// Solves a constraint by an instance, and makes that instance's context wanted in turn.
static void use_instance(Checker *checker, Evidence *evidence, Choice choice) {
  Arena *arena = checker->arena;
  const Instance *instance = choice.instance;
  for (size_t i = 0; i < instance->variables.count; i++)
    if (!choice.values[i])
      choice.values[i] = ty_unknown(arena, INT_MAX, true);
  EvidenceVector context = {0};
  for (size_t i = 0; i < instance->context.count; i++) {
    Evidence *needed = COPY_ARRAY(arena, Evidence, evidence, 1);
    needed->constraint =
        ty_substitute(arena, instance->context.items[i], instance->variables, choice.values);
    needed->parent = evidence;
    needed->wanted.depth++;
    VECTOR_PUSH(arena, &context, needed);
  }
  *evidence = (Evidence){EVIDENCE_INSTANCE, evidence->constraint, evidence->parent,
                         .instance = choice.instance, .context = context};
}

// Note [Recursive dictionaries]
//
//   instance Show (f (Fix f)) => Show (Fix f)
//
// `Show (Fix Maybe)` needs `Show (Maybe (Fix Maybe))`, which needs `Show (Fix Maybe)` again. That
// dictionary is the one being built, and laziness lets it be a part of itself.
static bool close_cycle(Arena *arena, Evidence *evidence) {
  Evidence *ancestor = evidence->parent;
  while (ancestor && !ty_equal(arena, ancestor->constraint, evidence->constraint))
    ancestor = ancestor->parent;
  if (ancestor) {
    ancestor->is_cyclic = true;
    evidence->kind = EVIDENCE_CYCLE;
    evidence->source = ancestor;
  }
  return ancestor;
}

static void simplify(const SolverRun *solver, Evidence *evidence);

static void solve_by_instance(const SolverRun *solver, Evidence *evidence) {
  Checker *checker = solver->checker;
  Choice choice = choose_instance(checker->arena, evidence->constraint);
  if (choice.undecided || may_become_given(checker, evidence->constraint) ||
      (!choice.instance && solver->touchable > 0 && local_unifier(checker).patient)) {
    improve(checker, evidence->constraint, solver->first);
    VECTOR_PUSH(checker->arena, &checker->wanted, evidence);
  } else if (!choice.instance) {
    no_instance_error(checker, evidence);
  } else if (evidence->wanted.depth == DEEPEST_CONTEXT) {
    const Evidence *root = evidence;
    while (root->parent)
      root = root->parent;
    type_error(checker, evidence->wanted.span, "the search for an instance '%s' does not end",
               show_one_ty(checker->arena, root->constraint));
  } else if (check_overlap(checker, evidence, &choice)) {
    size_t error_count = checker->errors.count;
    use_instance(checker, evidence, choice);
    for (size_t i = 0; i < evidence->context.count && checker->errors.count == error_count; i++)
      simplify(solver, evidence->context.items[i]);
  }
}

static void solve_equality(const SolverRun *solver, Evidence *evidence, const Ty *constraint) {
  Checker *checker = solver->checker;
  Unifier unifier = local_unifier(checker);
  unifier.touchable = solver->touchable < unifier.touchable ? solver->touchable : unifier.touchable;
  unifier.patient &= solver->touchable > 0;
  if (unify_with(&unifier, constraint->args[0], constraint->args[1]))
    want_postponed(checker, &unifier, evidence->wanted.span, evidence->wanted.cause);
  else
    equality_error(checker, evidence, unifier.mismatch);
  checker->improvement_count += unifier.solved_count;
  use_instance(checker, evidence, choose_instance(checker->arena, evidence->constraint));
}

static void solve_coercible(const SolverRun *solver, Evidence *evidence, const Ty *constraint) {
  Checker *checker = solver->checker;
  Mismatch mismatch = {0};
  Fit fit = are_coercible(checker, constraint->args[0], constraint->args[1],
                          solver->touchable == LAST_CHANCE, &mismatch);
  if (fit == FITS)
    use_instance(checker, evidence, choose_instance(checker->arena, evidence->constraint));
  else if (fit == FITS_PERHAPS)
    VECTOR_PUSH(checker->arena, &checker->wanted, evidence);
  else
    coercion_error(checker, evidence, mismatch);
}

// See Note [Quantified constraints]. No unknown may stand for one of the new variables.
static Ty *at_fresh_variables(Arena *arena, Ty *constraint) {
  TyVector variables = {0}, fresh = {0};
  Ty *body = without_quantifiers(arena, constraint, &variables);
  for (size_t i = 0; i < variables.count; i++)
    VECTOR_PUSH(arena, &fresh, ty_variable(arena, variables.items[i]->name, INT_MAX));
  return variables.count ? ty_substitute(arena, body, variables, fresh.items) : constraint;
}

// Solves a constraint as far as possible, and appends to `wanted` the parts that have to wait.
static void simplify(const SolverRun *solver, Evidence *evidence) {
  Checker *checker = solver->checker;
  evidence->constraint = at_fresh_variables(checker->arena, evidence->constraint);
  Ty *constraint = ty_view(checker->arena, evidence->constraint);
  const TyCon *class_tycon = class_of(checker->arena, constraint);
  const Entity *class_entity = class_tycon ? class_tycon->entity : NULL;
  Evidence *given = find_given(checker, checker->assumptions.givens, constraint);
  if (given) {
    solve_with(evidence, given);
  } else if (class_entity && class_entity == find_known(checker, KNOWN_EQUALITY)) {
    solve_equality(solver, evidence, constraint);
  } else if (class_entity && class_entity == find_known(checker, KNOWN_COERCIBLE)) {
    solve_coercible(solver, evidence, constraint);
  } else if (!close_cycle(checker->arena, evidence)) {
    if (class_entity && class_entity == checker->known[KNOWN_TYPEABLE])
      provide_typeable(checker, constraint);
    solve_by_instance(solver, evidence);
  }
}

// Goes over the constraints once, and tells whether another time could get further.
static bool simplify_once(const SolverRun *solver) {
  Checker *checker = solver->checker;
  size_t count = checker->wanted.count - solver->first, improvements = checker->improvement_count;
  if (count == 0)
    return false;
  Evidence **pending =
      COPY_ARRAY(checker->arena, Evidence *, checker->wanted.items + solver->first, count);
  checker->wanted.count = solver->first;
  Assumptions current = checker->assumptions;
  for (size_t i = 0; i < count; i++)
    if (pending[i]->kind == EVIDENCE_WANTED) {
      set_assumptions(checker, pending[i]->wanted.assumptions);
      simplify(solver, pending[i]);
    }
  set_assumptions(checker, current);
  return checker->improvement_count > improvements;
}

// Improvement may go on for ever where instances are undecidable.
void simplify_wanted(Checker *checker, size_t first) {
  SolverRun solver = {checker, first, INT_MAX};
  for (int round = 0; round < DEEPEST_CONTEXT && simplify_once(&solver);)
    round++;
}

void force_wanted(Checker *checker, size_t first, int level) {
  simplify_wanted(checker, first);
  bool may_gain = level == LAST_CHANCE;
  for (size_t i = first; i < checker->wanted.count; i++)
    may_gain |= checker->wanted.items[i]->wanted.assumptions.equalities != NULL;
  for (int round = 0;
       may_gain && round < DEEPEST_CONTEXT && simplify_once(&(SolverRun){checker, first, level});
       round++)
    simplify_wanted(checker, first);
}

// Note [Superclasses of an instance]
//
//   class Named a => Greeted a        instance Honoured [a] => Greeted [a]
//   class Greeted a => Honoured a
//
// The first instance needs `Named [a]`, which its own context seems to offer. But that dictionary
// of `Honoured [a]` is built from this very one, so the selection would go round for ever. Another
// instance comes first, then, and the context's superclasses serve only if none will do.
Evidence *want_superclass(Checker *checker, Ty *constraint, Span span, const char *cause) {
  size_t first = checker->wanted.count, error_count = checker->errors.count;
  Evidence *evidence = want(checker, constraint, span, cause);
  const Evidence *given = find_given(checker, checker->assumptions.givens, constraint);
  Choice choice = given && given->kind == EVIDENCE_SUPERCLASS
                      ? choose_instance(checker->arena, constraint)
                      : (Choice){0};
  if (!choice.instance || choice.others.count > 0)
    return evidence;
  use_instance(checker, evidence, choice);
  for (size_t i = 0; i < evidence->context.count; i++)
    VECTOR_PUSH(checker->arena, &checker->wanted, evidence->context.items[i]);
  simplify_wanted(checker, first);
  if (checker->errors.count == error_count)
    return evidence;
  checker->errors.count = error_count;
  checker->wanted.count = first;
  return want(checker, constraint, span, cause);
}
