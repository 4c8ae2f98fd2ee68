// Finds the library's entities by the names that imports and GHC give them.
//
// Our library exports each entity from the module where GHC's defines it, so most names are looked
// up as they stand. The names that GHC generates are taken apart by its own rules:
//
//   $fShowInt   an instance        $dmshow   a default method     C:Show   a class's constructor
//   $p1Ord      a superclass       $W:%      a constructor that evaluates its strict fields
#include "frontend/explicit/reader.h"

#include "core/spelling.h"
#include "frontend/source/build.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef VECTOR(Module *) Modules;

// What only GHC's desugarer calls.
static const char SHIMS[] = "Corec.GhcDump";

// Where else to look for what GHC has in a module with this prefix.
static const struct {
  const char *prefix, *module;
} RELATED_MODULES[] = {
    {"GHC.Integer", "GHC.Num.Integer"},
    {"GHC.Bignum", "GHC.Num.Integer"},
    {"GHC.IO", "System.IO"},
    {"GHC.IO", "System.Exit"},
    {"GHC.IO", "System.IO.Unsafe"},
    {"GHC.IO", "Prelude"},
    {"GHC.IORef", "Data.IORef"},
    {"GHC.STRef", "Data.STRef"},
    {"GHC.Base", "GHC.Maybe"},
    {"GHC.Arr", "Data.Ix"},
    {"GHC.Bits", "Data.Bits"},
    {"GHC.Real", "Numeric"},
    {"Control.Monad.ST", "Control.Monad.ST"},
    {"Data.Semigroup", "Data.Monoid"},
};

static bool library_has_module(const Reader *reader, Name name) {
  char *path = arena_format(reader->scratch, "%s", name);
  for (char *dot = path; (dot = strchr(dot, '.'));)
    *dot = '/';
  return access(arena_format(reader->scratch, "%s/%s.core", reader->options->library_folder, path),
                F_OK) == 0;
}

static void add_module(Reader *reader, Modules *modules, Name name, Span span) {
  if (!map_has(&reader->modules, name))
    map_put(reader->scratch, &reader->modules, name,
            library_has_module(reader, name) ? library_import(reader->library, name, span) : NULL);
  Module *module = map_get(&reader->modules, name);
  if (module)
    VECTOR_PUSH(reader->scratch, modules, module);
}

// From GHC 9.10 on, GHC.Base is GHC.Internal.Base and Data.List is GHC.Internal.Data.List.
static Name without_internal(Name module) {
  static const char *const OUTSIDE_GHC[] = {"Control.", "Data.",   "Debug.",
                                            "Numeric",  "System.", "Text."};
  const char *rest = after_prefix(module, "GHC.Internal.");
  if (!rest)
    return module;
  for (size_t i = 0; i < LENGTH(OUTSIDE_GHC); i++)
    if (after_prefix(rest, OUTSIDE_GHC[i]))
      return intern(rest);
  return intern_format("GHC.%s", rest);
}

// The modules that a name points to, or with `related` those to try when it is not there.
static Modules modules_for(Reader *reader, Spelling name, bool related) {
  Modules modules = {0};
  Name module = qualifier_of(name.text);
  for (size_t i = 0; !module && !related && i < reader->imports.count; i++)
    VECTOR_PUSH(reader->scratch, &modules, reader->imports.items[i]);
  if (!module)
    return modules;
  module = without_internal(module);
  if (!related)
    add_module(reader, &modules, module, name.span);
  for (size_t i = 0; related && i < LENGTH(RELATED_MODULES); i++)
    if (after_prefix(module, RELATED_MODULES[i].prefix))
      add_module(reader, &modules, intern(RELATED_MODULES[i].module), name.span);
  return modules;
}

// A qualified name also reaches what its module does not export.
static Entity *find_in(Reader *reader, Modules modules, Spelling spelling, Name name,
                       bool is_type) {
  Entity *found = NULL;
  bool qualified = qualifier_length(spelling.text);
  for (size_t i = 0; i < modules.count && !(found && qualified); i++) {
    const Module *module = modules.items[i];
    Entity *entity = map_get(is_type ? &module->exported_types : &module->exported_values, name);
    if (!entity && qualified)
      entity = map_get(is_type ? &module->defined_types : &module->defined_values, name);
    if (entity && found && entity != found)
      report_error(reader->diagnostics, spelling.span,
                   "'%s' is ambiguous: it could be %s.%s or %s.%s", name, found->module->name, name,
                   entity->module->name, name);
    found = entity ? entity : found;
  }
  return found;
}

static Entity *find_entity(Reader *reader, Spelling spelling, const char *text, bool is_type) {
  Name name = intern(text);
  Entity *entity = find_in(reader, modules_for(reader, spelling, false), spelling, name, is_type);
  return entity ? entity
                : find_in(reader, modules_for(reader, spelling, true), spelling, name, is_type);
}

Entity *find_library_type(Reader *reader, Spelling name) {
  if (!map_has(&reader->library_types, name.text))
    map_put(reader->scratch, &reader->library_types, name.text,
            find_entity(reader, name, unqualified(name.text), true));
  return map_get(&reader->library_types, name.text);
}

static Entity *find_class(Reader *reader, Spelling spelling, const char *name) {
  Entity *entity = find_entity(reader, spelling, name, true);
  return entity && entity->kind == ENTITY_CLASS ? entity : NULL;
}

// Newer GHCs spell the built-in types with letters.
static Name instance_type_name(const char *name) {
  const char *size = after_prefix(name, "Tuple");
  long arity = size ? strtol(size, NULL, 10) : 0;
  if (arity > 1 && arity <= MAX_TUPLE_SIZE)
    return tuple_name((size_t)arity);
  return intern(strcmp(name, "List") == 0   ? "[]"
                : strcmp(name, "Unit") == 0 ? "()"
                : strcmp(name, "FUN") == 0  ? "->"
                                            : name);
}

// Nothing marks where the class's name ends, so each class that is loaded is tried.
static Var *find_loaded_instance(Reader *reader, const char *class_and_type, const char *method) {
  const ModuleSet *loaded = library_modules(reader->library);
  for (size_t i = 0; i < loaded->modules.count; i++) {
    const Module *module = loaded->modules.items[i];
    for (size_t j = 0; j < module->defined_types.entries.count; j++) {
      Entity *entity = module->defined_types.entries.items[j].value;
      const char *type = after_prefix(class_and_type, entity->name);
      if (entity->kind != ENTITY_CLASS || !type)
        continue;
      Var *instance = library_instance(reader->library, entity, instance_type_name(type));
      if (instance && !method)
        return instance;

      // GHC may have dropped some of a context's dictionaries from a method's parameters.
      Entity *member = instance ? map_get(&module->defined_values, intern(method)) : NULL;
      if (member && member->parent == entity && type_is_class(instance->type))
        return library_instance_method(reader->library, member, instance_type_name(type));
    }
  }
  return NULL;
}

// $fShowInt, or one method of it, $fShowInt_$cshow.
static Var *find_instance(Reader *reader, Spelling spelling, const char *name) {
  const char *method = strstr(name, "_$c");
  Name head = method ? intern_bytes(name, (size_t)(method - name)) : name;
  method = method ? method + strlen("_$c") : NULL;
  Modules modules = modules_for(reader, spelling, false);
  Var *instance = find_loaded_instance(reader, head, method);
  if (instance || !qualifier_length(spelling.text))
    return instance;
  modules_for(reader, spelling, true);
  add_module(reader, &modules, intern("Prelude"), spelling.span);
  return find_loaded_instance(reader, head, method);
}

static Var *find_generated_variable(Reader *reader, Spelling spelling, Name name) {
  const char *rest;
  if ((rest = after_prefix(name, "$f")))
    return find_instance(reader, spelling, rest);
  if ((rest = after_prefix(name, "$dm"))) {
    Entity *method = find_entity(reader, spelling, rest, false);
    return method && method->kind == ENTITY_METHOD ? library_default_method(reader->library, method)
                                                   : NULL;
  }
  if ((rest = after_prefix(name, "$p")) && *rest >= '1' && *rest <= '9') {
    Entity *class_entity = find_class(reader, spelling, rest + 1);
    return class_entity ? library_superclass(reader->library, class_entity, (size_t)(*rest - '1'))
                        : NULL;
  }
  return NULL;
}

static Meaning meaning_of_variable(Var *var) {
  return (Meaning){.kind = MEANS_ATOM, .atom = atom_var(var), .in_library = true};
}

static Meaning meaning_of_entity(Reader *reader, Entity *entity) {
  if (entity->kind == ENTITY_PRIMOP)
    return (Meaning){.kind = MEANS_PRIMOP, .primop = entity->primop};
  if (entity->kind == ENTITY_REAL_WORLD)
    return (Meaning){.kind = MEANS_ATOM, .atom = atom_void()};
  Constructor *constructor =
      entity->kind == ENTITY_CONSTRUCTOR ? library_constructor(reader->library, entity) : NULL;
  if (constructor)
    return (Meaning){.kind = MEANS_CONSTRUCTOR, .constructor = constructor};
  Meaning meaning = meaning_of_variable(library_variable(reader->library, entity));
  meaning.diverges = library_diverges(reader->library, entity);
  return meaning;
}

// The shims are spelt without their module, so one must not be taken for a name of the user's.
static Entity *find_shim(Reader *reader, Spelling spelling, Name name) {
  if (!reader->file->from_ghc ||
      !(after_prefix(spelling.text, "GHC.") || after_prefix(spelling.text, "Control.Exception.")))
    return NULL;
  Modules shims = {0};
  add_module(reader, &shims, intern(SHIMS), spelling.span);
  return shims.count ? map_get(&shims.items[0]->exported_values, name) : NULL;
}

bool find_library_value(Reader *reader, Spelling spelling, Meaning *meaning) {
  Name name = unqualified(spelling.text);
  const char *class_name = after_prefix(name, "C:"), *wrapped = after_prefix(name, "$W");
  Entity *entity = class_name ? find_class(reader, spelling, class_name)
                              : find_entity(reader, spelling, wrapped ? wrapped : name, false);
  Var *generated = entity ? NULL : find_generated_variable(reader, spelling, name);
  if (entity && class_name) {
    const DataType *dictionary = library_data_type(reader->library, entity);
    *meaning =
        (Meaning){.kind = MEANS_CONSTRUCTOR, .constructor = dictionary->constructors.items[0]};
  } else if (generated) {
    *meaning = meaning_of_variable(generated);
  } else if (entity || (entity = find_shim(reader, spelling, name))) {
    *meaning = meaning_of_entity(reader, entity);
  }
  return entity || generated;
}
