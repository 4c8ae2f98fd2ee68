#include "frontend/source/library.h"

#include "frontend/source/compilation.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/load.h"
#include <string.h>

struct Library {
  Desugarer *desugarer;
  Checker *checker;
};

Library *library_open(Program *program, const FrontendOptions *options, Diagnostics *diagnostics) {
  Library *library = NEW(program->arena, Library);
  library->desugarer = start_compilation(program, options, diagnostics);
  library->checker = library->desugarer->checker;
  return library;
}

ModuleSet *library_modules(const Library *library) {
  return library->checker->modules;
}

Module *library_import(Library *library, Name name, Span wanted_at) {
  return import_module(library->checker, name, wanted_at);
}

Var *library_variable(Library *library, Entity *value) {
  if (value->kind == ENTITY_CONSTRUCTOR && value->constructor->matcher)
    value = value->constructor->builder;
  if (!value || value->kind == ENTITY_REAL_WORLD)
    return NULL;
  return global_variable(library->desugarer, symbol_of(library->checker, value));
}

bool library_diverges(Library *library, Entity *value) {
  return value->kind == ENTITY_VARIABLE &&
         symbol_of(library->checker, value)->special == SPECIAL_DIVERGENT;
}

Constructor *library_constructor(Library *library, Entity *constructor) {
  if (constructor->constructor->matcher)
    return NULL;
  const Symbol *symbol = symbol_of(library->checker, constructor);
  return symbol->owner->sort == TYCON_DATA ? core_constructor(library->desugarer, symbol) : NULL;
}

DataType *library_data_type(Library *library, Entity *type) {
  TyCon *tycon = tycon_of(library->checker, type);
  bool has_core = tycon->sort == TYCON_DATA || tycon->sort == TYCON_CLASS;
  return has_core ? core_data_type(library->desugarer, tycon) : NULL;
}

const Type *library_applied_type(Library *library, Entity *type, const Type *const *args,
                                 size_t count) {
  Arena *arena = library->checker->arena;
  TyCon *tycon = tycon_of(library->checker, type);
  if (tycon->sort == TYCON_SYNONYM && count < tycon->params.count)
    return type_any();
  Ty **sources = NEW_ARRAY(arena, Ty *, count);
  for (size_t i = 0; i < count; i++) {
    sources[i] = ty_variable(arena, "a", 0); // It stands for the Core type, whatever that is.
    sources[i]->core = args[i];
  }
  return core_type(library->desugarer, ty_constructor(arena, tycon, sources, count));
}

static InstanceVector instances_of(Library *library, Entity *class_entity) {
  return tycon_of(library->checker, class_entity)->class_info->instances;
}

size_t library_instance_count(Library *library, Entity *class_entity) {
  return instances_of(library, class_entity).count;
}

InstanceHead library_instance_head(Library *library, Entity *class_entity, size_t index) {
  Arena *arena = library->checker->arena;
  const Instance *instance = instances_of(library, class_entity).items[index];
  size_t count = instance->constraint->arg_count;
  Name *types = NEW_ARRAY(arena, Name, count);
  const Entity **entities = NEW_ARRAY(arena, const Entity *, count);
  for (size_t i = 0; i < count; i++) {
    const TyCon *head = ty_head(arena, instance->constraint->args[i]);
    types[i] = head ? intern(head->name) : NULL;
    entities[i] = head ? head->entity : NULL;
  }
  return (InstanceHead){types, entities, count, instance->module->name};
}

Var *library_instance_at(Library *library, Entity *class_entity, size_t index) {
  return global_variable(library->desugarer,
                         instances_of(library, class_entity).items[index]->dictionary);
}

Var *library_instance_method_at(Library *library, Entity *method, size_t index) {
  Checker *checker = library->checker;
  return global_variable(library->desugarer,
                         instance_method(checker,
                                         instances_of(library, method->parent).items[index],
                                         symbol_of(checker, method)));
}

Var *library_default_method(Library *library, Entity *method) {
  const Class *info = tycon_of(library->checker, method->parent)->class_info;
  Symbol *fallback = info->defaults[method->method.index];
  return fallback ? global_variable(library->desugarer, fallback) : NULL;
}

Var *library_superclass(Library *library, Entity *class_entity, size_t index) {
  const Class *info = tycon_of(library->checker, class_entity)->class_info;
  if (index >= info->superclasses.count)
    return NULL;
  return global_variable(library->desugarer, info->selectors.items[index]);
}

bool library_define_entry(Library *library, Var *entry) {
  Checker *checker = library->checker;
  Module *module = import_module(checker, intern(ENTRY_MODULE), entry->span);
  if (!module)
    return false;
  Symbol *symbol = global_new(checker, module, entry->name, entry->span,
                              source_type(library->desugarer, entry->type));
  symbol->var = entry;
  symbol->reached = true;
  define_entry(library->desugarer, symbol);
  return report_type_errors(checker);
}

bool library_finish(Library *library) {
  return finish_compilation(library->desugarer);
}
