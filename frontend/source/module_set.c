#include "frontend/source/module_set.h"

Entity *library_value(const ModuleSet *set, const char *module, const char *name) {
  const Module *found = map_get(&set->by_name, intern(module));
  Entity *exported = found ? map_get(&found->exported_values, intern(name)) : NULL;
  return exported || !found ? exported : map_get(&found->defined_values, intern(name));
}

Entity *library_type(const ModuleSet *set, const char *module, const char *name) {
  const Module *found = map_get(&set->by_name, intern(module));
  Entity *exported = found ? map_get(&found->exported_types, intern(name)) : NULL;
  return exported || !found ? exported : map_get(&found->defined_types, intern(name));
}
