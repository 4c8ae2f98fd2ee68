// Corec.Builtin: what no source file could declare.
#ifndef FRONTEND_SOURCE_BUILTIN_H
#define FRONTEND_SOURCE_BUILTIN_H

#include "frontend/source/module_set.h"

// Makes the module, as the first of an empty set.
void add_builtin_module(ModuleSet *set);

#endif
