// The classes that hold by the form of their types, with no instance declared: Coercible and
// Typeable.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include <string.h>

// Unwrapping a recursive newtype need not end.
enum { MOST_UNWRAPPINGS = 200 };

typedef struct {
  Checker *checker;
  bool guess;
  int unwrappings_left;
  Mismatch *mismatch;
} Coercion;

static Fit coerces(Coercion *coercion, Ty *left, Ty *right);

// An exported type whose constructor is not may have an invariant, so only its module can unwrap
// it.
static bool can_unwrap(const Checker *checker, const Ty *view) {
  if (view->kind != TY_CONSTRUCTOR || view->head->sort != TYCON_NEWTYPE ||
      view->arg_count < view->head->params.count)
    return false;
  const Entity *constructor = view->head->constructors.items[0]->entity;
  return constructor->module == checker->module ||
         map_get(&constructor->module->exported_values, constructor->name) == constructor;
}

// Returns what a given Coercible says that a variable can be turned into, or null.
static Ty *given_coercion(Checker *checker, const Ty *variable) {
  for (const Given *given = checker->assumptions.givens; given && variable->kind == TY_VARIABLE;
       given = given->next) {
    if (given->is_open || !is_known_type(checker, given->evidence->constraint, KNOWN_COERCIBLE))
      continue;
    Ty *const *sides = ty_view(checker->arena, given->evidence->constraint)->args;
    Ty *from = ty_view(checker->arena, sides[0]), *to = ty_view(checker->arena, sides[1]);
    if (from == variable || (to == variable && from->kind != TY_VARIABLE))
      return from == variable ? to : from;
  }
  return NULL;
}

// Returns a type that is one step nearer to this one's representation, or null.
static Ty *unwrap(Checker *checker, const Ty *view) {
  return can_unwrap(checker, view) ? ty_unfold(checker->arena, view)
                                   : given_coercion(checker, view);
}

// The roles of Breitner et al. (2014): whether an argument may change freely, by newtypes, or not
// at all.
typedef enum { PHANTOM, REPRESENTATIONAL, NOMINAL } ParameterRole;

static ParameterRole role_of(Arena *arena, const TyCon *tycon, size_t index) {
  if (index >= tycon->params.count)
    return REPRESENTATIONAL;
  ParameterRole role = PHANTOM;
  for (size_t i = 0; i < tycon->constructors.count; i++) {
    const Symbol *constructor = tycon->constructors.items[i];
    if (constructor->indices)
      return NOMINAL;
    for (size_t j = 0; j < constructor->fields.count && role != NOMINAL; j++)
      if (ty_mentions(arena, constructor->fields.items[j], tycon->params.items[index]))
        role = j < constructor->dictionary_count ? NOMINAL : REPRESENTATIONAL;
  }
  return role;
}

static Fit are_equal(const Coercion *coercion, Ty *left, Ty *right) {
  Arena *arena = coercion->checker->arena;
  Fit fit = ty_fit(arena, (TyVector){0}, NULL, left, right);
  if (fit != FITS_PERHAPS || !coercion->guess)
    return fit;
  coercion->checker->improvement_count++;
  return unify(arena, left, right, &(Mismatch){0}) ? FITS : FITS_NEVER;
}

static Fit arguments_coerce(Coercion *coercion, const Ty *left, const Ty *right) {
  if (left->kind != TY_CONSTRUCTOR || right->kind != TY_CONSTRUCTOR || left->head != right->head ||
      left->arg_count != right->arg_count)
    return FITS_NEVER;
  Fit worst = FITS;
  for (size_t i = 0; i < left->arg_count && worst != FITS_NEVER; i++) {
    ParameterRole role = role_of(coercion->checker->arena, left->head, i);
    Fit fit = role == PHANTOM   ? FITS
              : role == NOMINAL ? are_equal(coercion, left->args[i], right->args[i])
                                : coerces(coercion, left->args[i], right->args[i]);
    worst = fit < worst ? fit : worst;
  }
  return worst;
}

// `Sum t` can never equal the unknown `t`, but it may turn into it.
static bool wraps(Checker *checker, Ty *wrapper, Ty *unknown) {
  return unknown->kind == TY_UNKNOWN && can_unwrap(checker, wrapper) &&
         ty_mentions(checker->arena, wrapper, unknown);
}

static Fit coerces(Coercion *coercion, Ty *left, Ty *right) {
  Checker *checker = coercion->checker;
  Arena *arena = checker->arena;
  const Given *givens = checker->assumptions.givens;
  left = ty_view(arena, left);
  right = ty_view(arena, right);
  if (ty_equal(arena, left, right) ||
      find_given(checker, givens, known_pair(checker, KNOWN_COERCIBLE, left, right)) ||
      find_given(checker, givens, known_pair(checker, KNOWN_COERCIBLE, right, left)))
    return FITS;
  if (left->kind == TY_FORALL && right->kind == TY_FORALL &&
      left->variables.count == right->variables.count)
    return coerces(coercion, left->body,
                   ty_substitute(arena, right->body, right->variables, left->variables.items));
  if ((ty_has_unknown_head(arena, left) || ty_has_unknown_head(arena, right)) &&
      !wraps(checker, left, right) && !wraps(checker, right, left))
    return coercion->guess ? are_equal(coercion, left, right) : FITS_PERHAPS;
  Fit fit = arguments_coerce(coercion, left, right);
  if (fit != FITS_NEVER || coercion->unwrappings_left-- <= 0)
    return fit;
  Ty *inside = unwrap(checker, left);
  if (inside)
    return coerces(coercion, inside, right);
  inside = unwrap(checker, right);
  if (inside)
    return coerces(coercion, left, inside);
  if (ty_head(arena, left) != ty_head(arena, right) || !coercion->mismatch->left)
    *coercion->mismatch = (Mismatch){MISMATCH_DIFFERENT, left, right};
  return are_equal(coercion, left, right);
}

Fit are_coercible(Checker *checker, Ty *left, Ty *right, bool guess, Mismatch *mismatch) {
  return coerces(&(Coercion){checker, guess, MOST_UNWRAPPINGS, mismatch}, left, right);
}

static Node *address_node(Checker *checker, const char *text, Span span) {
  return node_atom(checker->arena, atom_string(checker->arena, text, strlen(text)), span,
                   checker->primitives[PRIMITIVE_ADDR]);
}

// instance Typeable T where typeRep# = constructorRep "Module"# "T"#
// The library has the one instance for applications, `Typeable (f a)`.
void provide_typeable(Checker *checker, Ty *constraint) {
  Arena *arena = checker->arena;
  const TyCon *class_tycon = constraint->head;
  Ty *type = ty_view(arena, constraint->args[0]);
  if (type->kind != TY_CONSTRUCTOR || type->arg_count > 0 ||
      map_has(&class_tycon->class_info->by_head, type->head))
    return;
  InstanceDecl *decl = NEW(arena, InstanceDecl);
  Span span = decl->span = class_tycon->entity->span;
  Instance *instance = add_instance(checker, class_tycon->entity->module, decl, (TyVector){0},
                                    ty_constructor(arena, constraint->head, &type, 1));
  const Entity *entity = type->head->entity ? type->head->entity : checker->modules->arrow;
  Node *args[] = {address_node(checker, entity->module->name, span),
                  address_node(checker, type->head->name, span)};
  Symbol *method = instance_method(checker, instance, class_tycon->class_info->selectors.items[0]);
  method->value =
      node_apply(arena, node_symbol(arena, known_symbol(checker, KNOWN_CONSTRUCTOR_REP), span),
                 args, 2, method->type);
}
