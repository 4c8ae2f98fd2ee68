#include "frontend/traits.h"

#include <string.h>

static const struct {
  const char *name;
  Trait trait;
} NAMED_TRAITS[] = {
    {"fromInteger", TRAIT_FROM_INTEGER},
    {"fromRational", TRAIT_FROM_RATIONAL},
    {"negate", TRAIT_NEGATE},
    {"unpackCString#", TRAIT_UNPACKS_STRING},
    {"unpackAppendCString#", TRAIT_UNPACKS_STRING},
    {"++", TRAIT_APPENDS},
    {"bigFromDecimal#", TRAIT_READS_NUMBER},
};

static const char *const SHORT_MODULES[] = {"GHC.Read", "Corec.Lex", "Corec.FloatText", "Numeric"};

static Trait trait_of(const Var *var) {
  if (span_is_users(var->span))
    return TRAIT_NONE;
  for (size_t i = 0; i < LENGTH(NAMED_TRAITS); i++)
    if (strcmp(var->name, NAMED_TRAITS[i].name) == 0)
      return NAMED_TRAITS[i].trait;
  if (var->inlining == INLINE_NEVER && var->module == intern("Corec.BigInteger"))
    return TRAIT_RARELY_CALLED;
  for (size_t i = 0; i < LENGTH(SHORT_MODULES) && !type_is_class(var->type); i++)
    if (var->module == intern(SHORT_MODULES[i]))
      return TRAIT_KEPT_SHORT;
  return type_is_class(var->type) && var->span.file ? TRAIT_BOXES_LITERALS : TRAIT_TRANSPARENT;
}

void mark_traits(Program *program) {
  for (size_t i = 0; i < program->bindings.count; i++)
    program->bindings.items[i].var->trait = trait_of(program->bindings.items[i].var);
  for (size_t i = 0; i < program->data_types.count; i++) {
    DataType *data = program->data_types.items[i];
    Name first = data->constructors.count ? data->constructors.items[0]->name : "";
    data->is_built_in = first[0] == '(' || first[0] == '[';
  }
  for (size_t i = 0; i < program->rules.count; i++) {
    Rule *rule = program->rules.items[i];
    rule->goes_first = span_is_users(rule->span);
    rule->is_fusion = !rule->goes_first && strncmp(rule->name, "fuse/", strlen("fuse/")) == 0;
  }
}
