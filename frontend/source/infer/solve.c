// Solves class constraints, and so decides which dictionary each overloaded use is passed.
//
// A wanted constraint remembers the dictionaries that were in scope where it arose, so it can wait
// for as long as its type is unknown. It is tried again when an enclosing binding is generalised,
// at the end of its top-level definition, and at last with defaulting, at the end of the module.
#include "frontend/source/infer/checker.h"

#include "frontend/source/infer/ty_print.h"

// Instances that need a deeper chain of others than this are taken to be going round in circles.
enum { DEEPEST_CONTEXT = 200 };

static Evidence *evidence_new(Arena *arena, EvidenceKind kind, Ty *constraint) {
  Evidence *evidence = NEW(arena, Evidence);
  evidence->kind = kind;
  evidence->constraint = constraint;
  return evidence;
}

Evidence *want(Checker *checker, Ty *constraint, Span span, const char *cause) {
  Evidence *evidence = evidence_new(checker->arena, EVIDENCE_WANTED, constraint);
  evidence->wanted.span = span;
  evidence->wanted.cause = cause;
  evidence->wanted.givens = checker->givens;
  VECTOR_PUSH(checker->arena, &checker->wanted, evidence);
  return evidence;
}

Evidence *parameter_new(Checker *checker, Ty *constraint, Span span, unsigned opened_at) {
  Evidence *evidence = evidence_new(checker->arena, EVIDENCE_PARAMETER, constraint);
  evidence->parameter.symbol =
      symbol_new(checker->arena, intern_format("$d%s", constraint->head->name), span, constraint);
  evidence->parameter.opened_at = opened_at;
  return evidence;
}

Evidence *find_given(Checker *checker, const Given *givens, Ty *constraint) {
  for (; givens; givens = givens->next) {
    Ty *given = givens->evidence->constraint;
    if (given->head == constraint->head && ty_equal(checker->arena, given, constraint))
      return givens->evidence;
  }
  return NULL;
}

static const Given *add_superclasses(Checker *checker, const Given *givens, Evidence *evidence) {
  const Ty *constraint = evidence->constraint;
  const Class *info = constraint->head->class_info;
  for (size_t i = 0; i < info->superclasses.count; i++) {
    Ty *implied = ty_substitute(checker->arena, info->superclasses.items[i],
                                constraint->head->params, constraint->args);
    if (find_given(checker, givens, implied))
      continue;
    Evidence *superclass = evidence_new(checker->arena, EVIDENCE_SUPERCLASS, implied);
    superclass->source = evidence;
    superclass->selector = info->selectors.items[i];
    givens = add_given(checker, givens, superclass);
  }
  return givens;
}

const Given *add_given(Checker *checker, const Given *givens, Evidence *evidence) {
  Given *given = NEW(checker->arena, Given);
  *given = (Given){evidence, givens};
  return add_superclasses(checker, given, evidence);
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
    choice->undecided |= fit == FITS_PERHAPS;
    if (fit != FITS)
      continue;
    if (choice->instance && !instance_covers(arena, choice->instance, instance)) {
      VECTOR_PUSH(arena, &choice->others, instance);
      continue;
    }
    choice->instance = instance;
    choice->values = values;
  }
}

// Returns an instance that fits as well as the chosen one, or null.
static const Instance *find_rival(Arena *arena, const Choice *choice) {
  for (size_t i = 0; i < choice->others.count; i++)
    if (!instance_covers(arena, choice->others.items[i], choice->instance))
      return choice->others.items[i];
  return NULL;
}

static bool has_unknown_head(Arena *arena, Ty *type) {
  for (type = ty_view(arena, type); type->kind == TY_APPLY;)
    type = ty_view(arena, type->function);
  return type->kind == TY_UNKNOWN;
}

static Choice choose_instance(Arena *arena, Ty *constraint) {
  const Map *by_head = &constraint->head->class_info->instances;
  const TyCon *head = ty_head(arena, constraint->args[0]);
  Choice choice = {.undecided = has_unknown_head(arena, constraint->args[0])};
  if (head)
    consider(arena, map_get(by_head, head), constraint, &choice);
  consider(arena, map_get(by_head, NULL), constraint, &choice);
  return choice;
}

static bool may_become_given(Arena *arena, const Evidence *wanted) {
  for (const Given *given = wanted->wanted.givens; given; given = given->next)
    if (ty_fit(arena, (TyVector){0}, NULL, given->evidence->constraint, wanted->constraint))
      return true;
  return false;
}

// Solves a constraint by an instance, and wants that instance's context in turn.
static void use_instance(Checker *checker, Evidence *evidence, Choice choice) {
  Arena *arena = checker->arena;
  const Instance *instance = choice.instance;
  for (size_t i = 0; i < instance->variables.count; i++)
    if (!choice.values[i])
      choice.values[i] = unknown_lifted_type(checker);
  EvidenceVector context = {0};
  for (size_t i = 0; i < instance->context.count; i++) {
    Evidence *needed = COPY_ARRAY(arena, Evidence, evidence, 1);
    needed->constraint =
        ty_substitute(arena, instance->context.items[i], instance->variables, choice.values);
    needed->wanted.parent = evidence->wanted.parent ? evidence->wanted.parent : evidence;
    needed->wanted.depth++;
    VECTOR_PUSH(arena, &context, needed);
  }
  evidence->kind = EVIDENCE_INSTANCE;
  evidence->instance = choice.instance;
  evidence->context = context;
}

// Solves a constraint as far as possible, and appends to `wanted` the parts that have to wait.
static void simplify(Checker *checker, Evidence *evidence) {
  Arena *arena = checker->arena;
  Evidence *given = find_given(checker, evidence->wanted.givens, evidence->constraint);
  if (given) {
    solve_with(evidence, given);
    return;
  }
  Choice choice = choose_instance(arena, evidence->constraint);
  const Instance *rival = find_rival(arena, &choice);
  if (choice.undecided || may_become_given(arena, evidence)) {
    VECTOR_PUSH(arena, &checker->wanted, evidence);
  } else if (!choice.instance) {
    fault_no_instance(checker, evidence);
  } else if (rival) {
    fault(checker, evidence->wanted.span, "the instances '%s' and '%s' overlap at '%s'",
          show_one_ty(arena, choice.instance->constraint), show_one_ty(arena, rival->constraint),
          show_one_ty(arena, evidence->constraint));
  } else if (evidence->wanted.depth == DEEPEST_CONTEXT) {
    fault(checker, evidence->wanted.span, "the search for an instance '%s' does not end",
          show_one_ty(arena, evidence->wanted.parent->constraint));
  } else {
    size_t fault_count = checker->faults.count;
    use_instance(checker, evidence, choice);
    for (size_t i = 0; i < evidence->context.count && checker->faults.count == fault_count; i++)
      simplify(checker, evidence->context.items[i]);
  }
}

void simplify_wanted(Checker *checker, size_t first) {
  size_t count = checker->wanted.count - first;
  if (count == 0)
    return;
  Evidence **pending = COPY_ARRAY(checker->arena, Evidence *, checker->wanted.items + first, count);
  checker->wanted.count = first;
  for (size_t i = 0; i < count; i++)
    if (pending[i]->kind == EVIDENCE_WANTED)
      simplify(checker, pending[i]);
}

static bool is_numeric(Checker *checker, const TyCon *class_tycon) {
  TyVector superclasses = class_tycon->class_info->superclasses;
  for (size_t i = 0; i < superclasses.count; i++)
    if (is_numeric(checker, superclasses.items[i]->head))
      return true;
  return class_tycon->entity == find_known(checker, KNOWN_NUM);
}

// Section 4.3.4 of the Report: all the classes are the library's, and one of them is numeric.
static bool may_default(Checker *checker, const Map *classes) {
  bool numeric = false;
  for (size_t i = 0; i < classes->entries.count; i++) {
    const TyCon *class_tycon = classes->entries.items[i].value;
    if (!class_tycon->entity->module->in_library)
      return false;
    numeric |= is_numeric(checker, class_tycon);
  }
  return numeric;
}

static bool is_in_all(Arena *arena, Ty *type, const Map *classes) {
  for (size_t i = 0; i < classes->entries.count; i++) {
    Ty *constraint = ty_constructor(arena, classes->entries.items[i].value, &type, 1);
    if (!choose_instance(arena, constraint).instance)
      return false;
  }
  return true;
}

static TyVector default_types(Checker *checker) {
  TyVector types = {0};
  const Module *module = checker->module;
  if (!module->has_default) {
    VECTOR_PUSH(checker->arena, &types, known_type(checker, KNOWN_INTEGER));
    VECTOR_PUSH(checker->arena, &types, known_type(checker, KNOWN_DOUBLE));
  }
  for (size_t i = 0; i < module->default_types.count; i++)
    VECTOR_PUSH(checker->arena, &types,
                read_type(checker, module->default_types.items[i], checker->lifted_kind));
  return types;
}

// Returns a map from each constrained unknown to the set of its classes.
static Map classes_by_unknown(Checker *checker) {
  Arena *arena = checker->arena;
  Map by_unknown = {0};
  for (size_t i = 0; i < checker->wanted.count; i++) {
    const Ty *constraint = checker->wanted.items[i]->constraint;
    const Ty *type = ty_view(arena, constraint->args[0]);
    if (type->kind != TY_UNKNOWN)
      continue;
    if (!map_has(&by_unknown, type))
      map_put(arena, &by_unknown, type, NEW(arena, Map));
    map_add(arena, map_get(&by_unknown, type), constraint->head);
  }
  return by_unknown;
}

void apply_defaults(Checker *checker) {
  simplify_wanted(checker, 0);
  for (bool progress = true; progress && checker->wanted.count > 0;) {
    progress = false;
    Map by_unknown = classes_by_unknown(checker);
    TyVector candidates = default_types(checker);
    for (size_t i = 0; i < by_unknown.entries.count; i++) {
      Ty *unknown = (Ty *)by_unknown.entries.items[i].key;
      const Map *classes = by_unknown.entries.items[i].value;
      for (size_t j = 0; j < candidates.count && !unknown->link; j++)
        if (may_default(checker, classes) &&
            is_in_all(checker->arena, candidates.items[j], classes))
          unknown->link = candidates.items[j];
      progress |= unknown->link != NULL;
    }
    simplify_wanted(checker, 0);
  }
}

typedef struct {
  Arena *arena;
  bool after_errors;
  Map reported;
} Ambiguities;

// An unknown of the top level may have been meant to be decided by a definition that has an error.
static bool is_worth_reporting(void *context, Ty *leaf) {
  Ambiguities *found = context;
  return leaf->kind == TY_UNKNOWN && !(found->after_errors && leaf->level == 0) &&
         map_add(found->arena, &found->reported, leaf);
}

void settle_wanted(Checker *checker) {
  apply_defaults(checker);
  Ambiguities found = {.arena = checker->arena};
  found.after_errors = checker->faults.count > 0 || checker->modules->diagnostics->error_count > 0;
  for (size_t i = 0; i < checker->wanted.count; i++) {
    const Evidence *wanted = checker->wanted.items[i];
    if (ty_any(checker->arena, wanted->constraint, is_worth_reporting, &found))
      fault_ambiguous(checker, wanted);
  }
  checker->wanted.count = 0;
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
