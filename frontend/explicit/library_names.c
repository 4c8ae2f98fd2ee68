// Finds the library's entities by the names that imports and GHC give them.
//
// What the source notation leaves unnamed is spelt as GHC spells it:
//
//   $fShowInt   an instance        $dmshow   a default method     C:Show   a class's constructor
//   $p1Ord      a superclass       $W:%      a constructor that evaluates its strict fields
#include "frontend/explicit/reader.h"

#include "frontend/explicit/ghc/ghc.h"
#include "support/text.h"

static Module *library_module(Reader *reader, Name name, Span span) {
  Map *modules = &reader->linkage->modules;
  if (!map_has(modules, name)) {
    bool exists = find_module_file(reader->scratch, reader->options->library_folder, name);
    map_put(reader->scratch, modules, name,
            exists ? library_import(reader->library, name, span) : NULL);
  }
  return map_get(modules, name);
}

static Entity *find_imported(Reader *reader, Span span, Name name, bool is_type) {
  Entity *found = NULL;
  for (size_t i = 0; i < reader->imports.count; i++) {
    const Module *module = reader->imports.items[i];
    Entity *entity = map_get(is_type ? &module->exported_types : &module->exported_values, name);
    if (entity && found && entity != found)
      report_error(reader->diagnostics, span, "'%s' is ambiguous: it could be %s.%s or %s.%s", name,
                   found->module->name, name, entity->module->name, name);
    found = entity ? entity : found;
  }
  return found;
}

// Looks for `text` where the spelling points. A qualified name also reaches what is not exported.
static Entity *find_entity(Reader *reader, Spelling spelling, const char *text, bool is_type) {
  Name name = intern(text), qualifier = qualifier_of(spelling.text);
  if (!qualifier)
    return find_imported(reader, spelling.span, name, is_type);
  NameVector homes = modules_standing_for(reader, qualifier);
  for (size_t i = 0; i < homes.count; i++) {
    const Module *module = library_module(reader, homes.items[i], spelling.span);
    if (!module)
      continue;
    Entity *entity = map_get(is_type ? &module->exported_types : &module->exported_values, name);
    if (entity ||
        (entity = map_get(is_type ? &module->defined_types : &module->defined_values, name)))
      return entity;
  }
  return NULL;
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

// Modules are loaded only until the instance turns up.
static Var *find_instance(Reader *reader, Spelling spelling, const char *name) {
  Name qualifier = qualifier_of(spelling.text);
  if (!qualifier)
    return find_loaded_instance(reader, spelling, name);
  NameVector homes = modules_standing_for(reader, qualifier);
  VECTOR_PUSH(reader->scratch, &homes, intern("Prelude"));
  Var *instance = NULL;
  for (size_t i = 0; !instance && i < homes.count; i++)
    if (library_module(reader, homes.items[i], spelling.span))
      instance = find_loaded_instance(reader, spelling, name);
  return instance;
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

static Meaning meaning_of_entity(Reader *reader, Entity *entity, Span span) {
  if (entity->kind == ENTITY_PRIMOP)
    return (Meaning){.kind = MEANS_PRIMOP, .primop = entity->primop};
  if (entity->kind == ENTITY_REAL_WORLD)
    return (Meaning){.kind = MEANS_ATOM, .atom = atom_void()};
  Constructor *constructor =
      entity->kind == ENTITY_CONSTRUCTOR ? library_constructor(reader->library, entity) : NULL;
  if (constructor)
    return (Meaning){.kind = MEANS_CONSTRUCTOR, .constructor = constructor};
  Var *var = library_variable(reader->library, entity);
  if (!var) {
    report_error(reader->diagnostics, span, "'%s' is a pattern synonym that builds nothing",
                 entity->name);
    return (Meaning){.kind = MEANS_NOTHING};
  }
  Meaning meaning = meaning_of_variable(var);
  meaning.diverges = library_diverges(reader->library, entity);
  return meaning;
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
  } else if (entity) {
    *meaning = meaning_of_entity(reader, entity, spelling.span);
  }
  return entity || generated;
}
