// What becomes of the constraints that are still wanted at the end of a module: defaulting (the
// Report, section 4.3.4), and errors for the rest.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"

static bool is_numeric(Checker *checker, const TyCon *class_tycon) {
  TyVector superclasses = class_tycon->class_info->superclasses;
  for (size_t i = 0; i < superclasses.count; i++) {
    const TyCon *superclass = class_of(checker->arena, superclasses.items[i]);
    if (superclass && is_numeric(checker, superclass))
      return true;
  }
  return class_tycon->entity == find_known(checker, KNOWN_NUM);
}

static bool is_interactive(Checker *checker, const TyCon *class_tycon) {
  static const Known CLASSES[] = {KNOWN_SHOW, KNOWN_EQ, KNOWN_ORD, KNOWN_FOLDABLE,
                                  KNOWN_TRAVERSABLE};
  for (size_t i = 0; i < LENGTH(CLASSES); i++)
    if (class_tycon->entity == find_known(checker, CLASSES[i]))
      return true;
  return false;
}

// All the classes must be the library's, and one of them numeric, or the class of overloaded
// strings. ExtendedDefaultRules drops the first condition, and lets a few more classes meet the
// second.
static bool may_default(Checker *checker, const Map *classes) {
  bool numeric = false, extended = checker->module->extensions & EXTENSION_EXTENDED_DEFAULT_RULES;
  for (size_t i = 0; i < classes->entries.count; i++) {
    const TyCon *class_tycon = classes->entries.items[i].value;
    if (!extended && !class_tycon->entity->module->in_library)
      return false;
    numeric |= is_numeric(checker, class_tycon) ||
               (extended && is_interactive(checker, class_tycon)) ||
               class_tycon->entity == find_known(checker, KNOWN_IS_STRING);
  }
  return numeric;
}

static bool is_in_all(Checker *checker, Ty *type, const Map *classes) {
  for (size_t i = 0; i < classes->entries.count; i++) {
    Ty *constraint = ty_constructor(checker->arena, classes->entries.items[i].value, &type, 1);
    if (!is_known_type(checker, constraint, KNOWN_TYPEABLE) &&
        instance_fit(checker, constraint) != FITS)
      return false;
  }
  return true;
}

static TyVector default_types(Checker *checker) {
  TyVector types = {0};
  const Module *module = checker->module;
  bool extended = module->extensions & EXTENSION_EXTENDED_DEFAULT_RULES;
  if (!module->has_default && extended) {
    Entity *first[] = {tuple_type(checker->modules, 0), checker->modules->list};
    for (size_t i = 0; i < LENGTH(first); i++)
      VECTOR_PUSH(checker->arena, &types,
                  ty_constructor(checker->arena, tycon_of(checker, first[i]), NULL, 0));
  }
  if (!module->has_default) {
    VECTOR_PUSH(checker->arena, &types, known_type(checker, KNOWN_INTEGER));
    VECTOR_PUSH(checker->arena, &types, known_type(checker, KNOWN_DOUBLE));
    if (module->extensions & EXTENSION_OVERLOADED_STRINGS)
      VECTOR_PUSH(checker->arena, &types, string_type(checker));
  }
  for (size_t i = 0; i < module->default_types.count; i++)
    VECTOR_PUSH(checker->arena, &types,
                read_type(checker, module->default_types.items[i],
                          extended ? unknown_kind(checker) : checker->lifted_kind));
  return types;
}

// Returns a map from each constrained unknown to the set of its classes of one parameter.
static Map classes_by_unknown(Checker *checker, size_t first_wanted) {
  Arena *arena = checker->arena;
  Map by_unknown = {0};
  for (size_t i = first_wanted; i < checker->wanted.count; i++) {
    const Ty *constraint = ty_view(arena, checker->wanted.items[i]->constraint);
    if (constraint->kind != TY_CONSTRUCTOR || constraint->arg_count != 1)
      continue;
    const Ty *type = ty_view(arena, constraint->args[0]);
    if (type->kind != TY_UNKNOWN || type->is_error)
      continue;
    if (!map_has(&by_unknown, type))
      map_put(arena, &by_unknown, type, NEW(arena, Map));
    map_add(arena, map_get(&by_unknown, type), constraint->head);
  }
  return by_unknown;
}

typedef struct {
  Checker *checker;
  SymbolVector members;
  Map by_unknown;
  const Ty *constraint;
} AmbiguitySearch;

static bool is_undecided(void *context, Ty *leaf) {
  const AmbiguitySearch *search = context;
  Checker *checker = search->checker;
  if (leaf->kind != TY_UNKNOWN || leaf->level <= checker->level)
    return false;
  size_t holders = 0;
  for (size_t i = 0; i < search->members.count; i++)
    holders += ty_mentions(checker->arena, search->members.items[i]->type, leaf);
  const Map *classes = map_get(&search->by_unknown, leaf);
  return holders > 0 && holders < search->members.count &&
         !(classes && search->constraint->arg_count == 1 && may_default(checker, classes));
}

bool would_be_ambiguous(Checker *checker, SymbolVector members, size_t first_wanted) {
  force_wanted(checker, first_wanted, checker->level + 1);
  AmbiguitySearch search = {checker, members, classes_by_unknown(checker, first_wanted), NULL};
  for (size_t i = first_wanted; i < checker->wanted.count; i++) {
    Ty *constraint = ty_view(checker->arena, checker->wanted.items[i]->constraint);
    search.constraint = constraint;
    if (ty_any(checker->arena, constraint, is_undecided, &search))
      return true;
  }
  return false;
}

void apply_defaults(Checker *checker) {
  force_wanted(checker, 0, LAST_CHANCE);
  for (bool progress = true; progress && checker->wanted.count > 0;) {
    progress = false;
    Map by_unknown = classes_by_unknown(checker, 0);
    TyVector candidates = default_types(checker);
    for (size_t i = 0; i < by_unknown.entries.count; i++) {
      Ty *unknown = (Ty *)by_unknown.entries.items[i].key;
      const Map *classes = by_unknown.entries.items[i].value;
      for (size_t j = 0; j < candidates.count && !unknown->link; j++)
        if (may_default(checker, classes) && is_in_all(checker, candidates.items[j], classes))
          unknown->link = candidates.items[j];
      progress |= unknown->link != NULL;
    }
    force_wanted(checker, 0, LAST_CHANCE);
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

// See Note [Overloaded pattern bindings].
static void equate_alike(Checker *checker) {
  Ty *const *pairs = checker->alike.items;
  for (size_t i = 0; i < checker->alike.count; i += 2)
    unify(checker->arena, pairs[i], pairs[i + 1], &(Mismatch){0});
  apply_defaults(checker);
}

void settle_wanted(Checker *checker) {
  apply_defaults(checker);
  if (checker->wanted.count > 0 && checker->alike.count > 0)
    equate_alike(checker);
  checker->alike.count = 0;
  Ambiguities found = {.arena = checker->arena};
  found.after_errors = checker->errors.count > 0 || checker->modules->diagnostics->error_count > 0;
  for (size_t i = 0; i < checker->wanted.count; i++) {
    const Evidence *wanted = checker->wanted.items[i];
    if (!ty_has_unknown(checker->arena, wanted->constraint))
      no_instance_error(checker, wanted);
    else if (!checker->module->doubtful.entries.count &&
             ty_any(checker->arena, wanted->constraint, is_worth_reporting, &found))
      ambiguity_error(checker, wanted);
  }
  checker->wanted.count = 0;
}
