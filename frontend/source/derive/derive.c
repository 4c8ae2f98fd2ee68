// Which classes can be derived, and for which types.
#include "frontend/source/derive/derive.h"

#include "frontend/source/derive/deriver.h"
#include "frontend/source/suggest.h"
#include <string.h>

typedef enum { ANY_TYPE, ENUMERATION, ENUMERATION_OR_PRODUCT, TYPE_CONSTRUCTOR } Shape;

typedef struct {
  const char *class_name;
  Shape shape;
  void (*derive)(const Deriver *deriver);
} Derivation;

static const Derivation DERIVATIONS[] = {
    {"Eq", ANY_TYPE, derive_eq},
    {"Ord", ANY_TYPE, derive_ord},
    {"Show", ANY_TYPE, derive_show},
    {"Read", ANY_TYPE, derive_read},
    {"Enum", ENUMERATION, derive_enum},
    {"Bounded", ENUMERATION_OR_PRODUCT, derive_bounded},
    {"Ix", ENUMERATION_OR_PRODUCT, derive_ix},
    {"Functor", TYPE_CONSTRUCTOR, derive_functor},
    {"Foldable", TYPE_CONSTRUCTOR, derive_foldable},
    {"Traversable", TYPE_CONSTRUCTOR, derive_traversable},
};

static const Derivation *find_derivation(Name class_name) {
  for (size_t i = 0; i < LENGTH(DERIVATIONS); i++)
    if (strcmp(DERIVATIONS[i].class_name, class_name) == 0)
      return &DERIVATIONS[i];
  return NULL;
}

bool is_derivable(Name class_name) {
  return find_derivation(class_name);
}

static void report_not_derivable(Diagnostics *diagnostics, const Reference *class_name) {
  NearMiss near = near_miss_start(class_name->name);
  Name all = NULL;
  for (size_t i = 0; i < LENGTH(DERIVATIONS); i++) {
    const char *name = DERIVATIONS[i].class_name;
    near_miss_consider(&near, name);
    all = !all ? name
               : intern_format("%s%s %s", all, i + 1 < LENGTH(DERIVATIONS) ? "," : " and", name);
  }
  if (near.best && !class_name->entity)
    report_error(diagnostics, class_name->span, "cannot derive '%s'; did you mean '%s'?",
                 class_name->name, near.best);
  else
    report_error(diagnostics, class_name->span,
                 "deriving '%s' is not supported\n"
                 "%s can be derived; write other instances out",
                 class_name->name, all);
}

// Returns what the type must be like and is not, or null.
static const char *unmet_shape(Shape shape, const DataDecl *data) {
  if (shape == TYPE_CONSTRUCTOR)
    return data->params.count ? NULL : "a parameter";
  if (shape == ANY_TYPE || is_enumeration(data))
    return NULL;
  if (shape == ENUMERATION)
    return "one or more constructors, none with fields";
  return data->constructors.count == 1 ? NULL
                                       : "exactly one constructor, or several without fields";
}

void derive_methods(ModuleSet *set, Module *module, InstanceDecl *instance) {
  const Reference *class_name = &instance->class_name;
  const Derivation *derivation = find_derivation(class_name->name);
  if (!derivation || !class_name->entity->module->in_library) {
    report_not_derivable(set->diagnostics, class_name);
    return;
  }
  const DataDecl *data = instance->derived_for;
  const char *needed = unmet_shape(derivation->shape, data);
  if (needed)
    report_error(set->diagnostics, class_name->span, "to derive '%s', the type '%s' must have %s",
                 class_name->name, data->entity->name, needed);
  else
    derivation->derive(&(Deriver){set->arena, set, module, instance, data, instance->span});
}
