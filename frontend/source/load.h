// Finds, parses and resolves modules: everything that comes before type inference.
#ifndef FRONTEND_SOURCE_LOAD_H
#define FRONTEND_SOURCE_LOAD_H

#include "frontend/frontend.h"
#include "frontend/source/module_set.h"

// Makes a set that holds only the built-in module.
ModuleSet *module_set_new(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics);

// Adds the Prelude, the program's own file, and all that they import.
//
// Returns null if errors left no tree to infer. Otherwise errors may still have been reported: a
// term that could not be resolved is then a TERM_FAILURE, and inference can find further errors.
Module *load_root_module(ModuleSet *set, const SourceFile *file);

// Does the same for the module called `name`, which an import at `wanted_at` asks for.
Module *load_named_module(ModuleSet *set, Name name, Span wanted_at);

// Returns every module of the library that users import, for suggestions. They are loaded apart
// from the set, so they do not become part of the program.
const Map *whole_library(ModuleSet *set);

#endif
