// Which classes can be derived, and for which types.
#include "frontend/source/derive/derive.h"

#include "frontend/source/derive/deriver.h"
#include "frontend/source/suggest.h"
#include <string.h>

typedef enum { ANY_TYPE, ENUMERATION, ENUMERATION_OR_PRODUCT } Shape;

typedef struct {
  const char *class_name;
  Shape shape;
  void (*derive)(const Deriver *deriver);
} Derivation;

static const Derivation DERIVATIONS[] = {
    {"Eq", ANY_TYPE, derive_eq},
    {"Ord", ANY_TYPE, derive_ord},
    {"Show", ANY_TYPE, derive_show},
    {"Enum", ENUMERATION, derive_enum},
    {"Bounded", ENUMERATION_OR_PRODUCT, derive_bounded},
    {"Ix", ENUMERATION_OR_PRODUCT, derive_ix},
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

void report_not_derivable(Diagnostics *diagnostics, const Reference *class_name) {
  NearMiss near = near_miss_start(class_name->name);
  for (size_t i = 0; i < LENGTH(DERIVATIONS); i++)
    near_miss_consider(&near, DERIVATIONS[i].class_name);
  if (near.best && !class_name->entity)
    report_error(diagnostics, class_name->span, "cannot derive '%s'; did you mean '%s'?",
                 class_name->name, near.best);
  else
    report_error(diagnostics, class_name->span,
                 "deriving '%s' is not supported\n"
                 "Eq, Ord, Show, Enum, Bounded and Ix can be derived; write other instances out",
                 class_name->name);
}

// Returns what the type must be like and is not, or null.
static const char *unmet_shape(Shape shape, const DataDecl *data) {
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
