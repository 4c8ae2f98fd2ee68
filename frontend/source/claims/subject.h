// The module whose rules are tested.
#ifndef FRONTEND_SOURCE_CLAIMS_SUBJECT_H
#define FRONTEND_SOURCE_CLAIMS_SUBJECT_H

#include "frontend/source/module_set.h"

// Loads a file of the user's or of the library's. Returns null after reporting errors.
Module *load_subject(ModuleSet *modules, const SourceFile *file);

// Tells whether the module defines a value, or could import it from a module that it imports.
bool is_within_reach(const ModuleSet *modules, const Module *module, const Entity *value);

#endif
