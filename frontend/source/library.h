// Source modules as explicit Core sees them: a stock of variables, constructors and types.
//
// Entities are found in the maps of the Module that library_import returns. Asking for a variable
// adds it to the program, with all that it needs, by the time that library_finish returns.
#ifndef FRONTEND_SOURCE_LIBRARY_H
#define FRONTEND_SOURCE_LIBRARY_H

#include "frontend/source/module_set.h"

typedef struct Library Library;

// Starts with no module loaded.
Library *library_open(Program *program, const FrontendOptions *options, Diagnostics *diagnostics);

// Returns the modules that are loaded so far, and the built-in entities.
ModuleSet *library_modules(const Library *library);

// Loads and checks a module, and those it imports. Returns null after reporting errors.
Module *library_import(Library *library, Name name, Span wanted_at);

// Returns the top-level variable of any value: a function, a selector, a foreign import, or a
// constructor or a primop as a curried function, which evaluates strict fields. That of a pattern
// synonym is its builder, or null if it only matches.
Var *library_variable(Library *library, Entity *value);

// Tells whether a value is `error` or of its kin, which never return and so may be used at any
// representation.
bool library_diverges(Library *library, Entity *value);

// Returns the Core of an ENTITY_CONSTRUCTOR, or null if it is a newtype's or a pattern synonym.
Constructor *library_constructor(Library *library, Entity *constructor);

// Returns the Core of a data type or a class, or null for a newtype or any other kind of type.
DataType *library_data_type(Library *library, Entity *type);

// Returns a type constructor or a class applied to arguments, with synonyms and newtypes expanded.
const Type *library_applied_type(Library *library, Entity *type, const Type *const *args,
                                 size_t count);

// The outline of an instance's head.
typedef struct {
  const Name *types; // How the constructor at the head of each type is spelt; null for a variable.
  const Entity *const *entities; // Those constructors; null for the arrow too.
  size_t count;
  Name module;
} InstanceHead;

// These go through all of a class's instances by number. Only the last two add to the program.
size_t library_instance_count(Library *library, Entity *class_entity);
InstanceHead library_instance_head(Library *library, Entity *class_entity, size_t index);
Var *library_instance_at(Library *library, Entity *class_entity, size_t index);
Var *library_instance_method_at(Library *library, Entity *method, size_t index);

// Returns a method's default, which takes the class's dictionary first; or null if it has none.
Var *library_default_method(Library *library, Entity *method);

// Returns the selector of a class's superclass, counting from 0; or null if it has too few.
Var *library_superclass(Library *library, Entity *class_entity, size_t index);

// Makes the program's `main`, which reads the arguments of `entry` from the command line, calls it
// and prints its result, going by its type. Marks `entry` exported. Returns false after an error.
bool library_define_entry(Library *library, Var *entry);

// Adds the definitions of all that was asked for, and the rules about it. Returns false after
// reporting errors.
bool library_finish(Library *library);

#endif
