// Name resolution: gives every name in a parsed module its entity.
#ifndef FRONTEND_SOURCE_RESOLVE_RESOLVE_H
#define FRONTEND_SOURCE_RESOLVE_RESOLVE_H

#include "frontend/source/module_set.h"

// Resolves a module whose imports are loaded, and adds its derived instances and field selectors.
//
// Returns false if errors left no tree to infer. Most do not: a definition with one is `erroneous`,
// an instance is dropped, and the name of a type is left without an entity.
bool resolve_module(ModuleSet *set, Module *module);

// Each parses and resolves a part of a module, in place, if it was left unread.
void complete_signature(ModuleSet *set, Module *module, TypeExpr *signature);
void complete_definition(ModuleSet *set, Module *module, Definition *definition);
void complete_instance(ModuleSet *set, Module *module, InstanceDecl *instance);

#endif
