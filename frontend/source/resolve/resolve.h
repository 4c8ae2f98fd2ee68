// Name resolution: gives every name in a parsed module its entity.
#ifndef FRONTEND_SOURCE_RESOLVE_RESOLVE_H
#define FRONTEND_SOURCE_RESOLVE_RESOLVE_H

#include "frontend/source/module_set.h"

// Resolves a module whose imports are loaded, and adds its derived instances and field selectors.
//
// Returns false if errors left no tree to infer. An error inside a definition does not: it only
// makes that definition `faulty`.
bool resolve_module(ModuleSet *set, Module *module);

#endif
