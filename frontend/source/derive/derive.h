// Derived instances (the Report, chapter 11), written as resolved syntax trees.
//
// Their size is linear in that of the type, and inference checks them like any other code.
#ifndef FRONTEND_SOURCE_DERIVE_DERIVE_H
#define FRONTEND_SOURCE_DERIVE_DERIVE_H

#include "frontend/source/module_set.h"

// Tells whether the library's class of this name can be derived.
bool is_derivable(Name class_name);

// Writes the methods of an instance that has a class and `derived_for`, or reports why not.
void derive_methods(ModuleSet *set, Module *module, InstanceDecl *instance);

#endif
