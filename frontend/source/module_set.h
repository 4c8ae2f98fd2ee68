// The modules of one program, and the entities in them that the compiler itself names.
#ifndef FRONTEND_SOURCE_MODULE_SET_H
#define FRONTEND_SOURCE_MODULE_SET_H

#include "frontend/frontend.h"
#include "frontend/source/module.h"

enum { MAX_TUPLE_SIZE = 62 };

// The library module with the kinds and classes that the type checker itself knows.
#define CONSTRAINTS_MODULE "Corec.Constraints"

// The one with Typeable, which has an instance for every type constructor.
#define TYPEABLE_MODULE "Data.Typeable.Internal"

typedef struct {
  Arena *arena;
  const FrontendOptions *options;
  Diagnostics *diagnostics;

  // Resolved, each after those it imports. The first is Corec.Builtin: its `type_groups` are the
  // list type and the tuples in use, and its `defined_` maps also hold the primops, with their
  // signatures, and the primitive types.
  VECTOR(Module *) modules;
  Map by_name; // The library's; a program's own modules may have the same names.

  Entity *list, *nil, *cons, *arrow;
  Entity *tuples[MAX_TUPLE_SIZE + 1]; // Made on demand by tuple_type.
  Entity *sums[MAX_TUPLE_SIZE + 1];   // Made on demand by sum_type.

  struct Loader *loader;
} ModuleSet;

// Each returns what a library module defines or exports under a name, or null if the module is not
// loaded or has no such thing.
Entity *library_value(const ModuleSet *set, const char *module, const char *name);
Entity *library_type(const ModuleSet *set, const char *module, const char *name);

// Returns the data type of tuples with `size` components, which is not 1; unit has none.
Entity *tuple_type(ModuleSet *set, size_t size);

// Returns the constructor of that type.
Entity *tuple_constructor(ModuleSet *set, size_t size);

// Returns the type of unboxed sums with `size` alternatives, each of which has a constructor.
Entity *sum_type(ModuleSet *set, size_t size);

#endif
