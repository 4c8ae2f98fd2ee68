// The heads and the contexts of derived instances. Their methods come from derive/, from another
// instance, or from the class's defaults.
#include "frontend/source/build.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include "frontend/source/infer/ty_print.h"

// A derived context that is still changing after this many rounds never will stop.
enum { MOST_DERIVING_ROUNDS = 50 };

// `deriving Functor` on `T a b` is about `T a`.
TypeExpr *derived_type(Checker *checker, const InstanceDecl *decl) {
  DataDecl data = *decl->derived_for;
  size_t dropped = last_parameter_arity(checker, decl->class_name.entity);
  if (dropped > data.params.count) {
    type_error(checker, decl->span, "to derive '%s', the type '%s' must have a parameter",
               decl->class_name.name, data.entity->name);
    return NULL;
  }
  data.params.count -= dropped;
  return type_expr_of_data(checker->arena, decl->span, &data);
}

// Returns what a newtype stands for, without the parameters that `type` leaves off; or null.
static Ty *representation(Arena *arena, const Ty *type) {
  TyVector params = type->head->params;
  Ty *body = type->head->body, *last;
  while (params.count > type->arg_count) {
    Ty *param = params.items[--params.count];
    if (!ty_split(arena, ty_view(arena, body), &body, &last) || ty_view(arena, last) != param ||
        ty_mentions(arena, body, param))
      return NULL;
  }
  return ty_substitute(arena, body, params, type->args);
}

bool find_derivation_source(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  const InstanceDecl *decl = instance->decl;
  const Ty *head = instance->constraint;
  Ty *source = ty_constructor(arena, head->head, head->args, head->arg_count);
  Ty **last = &source->args[head->arg_count - 1];
  *last = decl->via ? read_type(checker, decl->via, unknown_kind(checker))
                    : representation(arena, ty_view(arena, *last));
  if (!*last)
    type_error(
        checker, decl->span,
        "cannot derive '%s' from the type inside '%s', as that does not end in the newtype's "
        "last parameter",
        head->head->name, decl->derived_for->entity->name);
  instance->source = source;
  return *last;
}

// A derived context in the making. It is found with unknowns in the place of the variables.
typedef struct {
  Checker *checker;
  const Instance *instance;
  Ty **unknowns;
} Needs;

static void need(const Needs *needs, Ty *constraint) {
  const Instance *instance = needs->instance;
  want(needs->checker,
       ty_substitute(needs->checker->arena, constraint, instance->variables, needs->unknowns),
       instance->decl->span, "deriving");
}

static void need_class_at(const Needs *needs, Ty *type) {
  need(needs, ty_constructor(needs->checker->arena, needs->instance->constraint->head, &type, 1));
}

// To get at `param` in `f (g param)`, a class like Functor is needed at `f` and at `g`.
static void need_layers(const Needs *needs, Ty *type, Ty *param) {
  Arena *arena = needs->checker->arena;
  Ty *view = ty_view(arena, type), *function, *argument;
  if (!ty_mentions(arena, view, param))
    return;
  if (view->kind == TY_FORALL) {
    need_layers(needs, view->body, param);
  } else if (view->kind == TY_CONSTRUCTOR &&
             (view->head->sort == TYCON_ARROW || *view->head->name == '(')) {
    for (size_t i = 0; i < view->arg_count; i++)
      need_layers(needs, view->args[i], param);
  } else if (ty_split(arena, view, &function, &argument)) {
    need_class_at(needs, function);
    need_layers(needs, argument, param);
  }
}

static void need_fields(const Needs *needs) {
  Arena *arena = needs->checker->arena;
  const Ty *type = ty_view(arena, needs->instance->constraint->args[0]);
  const TyCon *data = type->head;
  for (size_t i = 0; i < data->constructors.count; i++) {
    const Symbol *constructor = data->constructors.items[i];
    for (size_t j = constructor->dictionary_count; j < constructor->fields.count; j++)
      if (type->arg_count < data->params.count)
        need_layers(needs, constructor->fields.items[j], data->params.items[type->arg_count]);
      else if (!ty_is_unlifted(arena, constructor->fields.items[j]))
        need_class_at(needs, constructor->fields.items[j]);
  }
}

// Under `anyclass` these are the contexts of the default signatures.
static void need_defaults(const Needs *needs) {
  Arena *arena = needs->checker->arena;
  const Ty *head = needs->instance->constraint;
  for (size_t i = 0; i < head->head->entity->class_decl->methods.count; i++) {
    const Symbol *fallback = head->head->class_info->defaults[i];
    const Ty *type = fallback ? fallback->type->body : NULL;
    for (size_t j = 0; type && type->kind == TY_FORALL && j < type->context.count; j++)
      need(needs, ty_substitute(arena, type->context.items[j], head->head->params, head->args));
  }
}

static void want_needs(const Needs *needs) {
  const Instance *instance = needs->instance;
  if (instance->decl->strategy == STRATEGY_STOCK)
    need_fields(needs);
  else if (instance->decl->strategy == STRATEGY_NEWTYPE)
    need(needs, instance->source);
  else
    need_defaults(needs);
  for (size_t i = 0; i < instance->constraint->head->class_info->superclasses.count; i++)
    need(needs, superclass_of(needs->checker->arena, instance->constraint, i));
}

// Recomputes a derived context from those of the others, and tells whether it has changed.
static bool refine_context(Checker *checker, Instance *instance) {
  Arena *arena = checker->arena;
  size_t count = instance->variables.count;
  TyVector unknowns = {fresh_unknowns(checker, count), count, count}, needed = {0};
  size_t first_wanted = checker->wanted.count, error_count = checker->errors.count;
  want_needs(&(Needs){checker, instance, unknowns.items});
  simplify_wanted(checker, first_wanted);
  for (size_t i = first_wanted; i < checker->wanted.count; i++)
    VECTOR_PUSH(arena, &needed,
                ty_substitute(arena, checker->wanted.items[i]->constraint, unknowns,
                              instance->variables.items));
  checker->wanted.count = first_wanted;
  checker->errors.count = error_count; // Checking the methods finds them again.

  TyVector old = instance->context;
  instance->context = minimal_context(checker, needed);
  bool changed = old.count != instance->context.count;
  for (size_t i = 0; i < old.count && !changed; i++) {
    changed = true;
    for (size_t j = 0; j < old.count; j++)
      changed &= !ty_equal(arena, old.items[i], instance->context.items[j]);
  }
  return changed;
}

// Starts from empty contexts and grows them to a fixed point, as chapter 11 of the Report says.
void infer_contexts(Checker *checker, InstanceVector instances) {
  const Instance *changed = NULL;
  for (int round = 0; round == 0 || changed; round++) {
    if (round == MOST_DERIVING_ROUNDS) {
      type_error(checker, changed->decl->span,
                 "cannot infer a context for the derived instance '%s'",
                 show_one_ty(checker->arena, changed->constraint));
      return;
    }
    changed = NULL;
    for (size_t i = 0; i < instances.count; i++) {
      Instance *instance = instances.items[i];
      if (instance->decl->infer_context && instance->variables.count > 0 &&
          refine_context(checker, instance))
        changed = instance;
    }
  }
}
