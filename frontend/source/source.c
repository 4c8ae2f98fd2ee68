// Compiles a source program, and decides what in it is to run.
#include "frontend/source/source.h"

#include "frontend/source/compilation.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/load.h"
#include "frontend/source/suggest.h"
#include <string.h>

static bool is_written_variable(const Entity *entity) {
  bool is_variable = entity->kind == ENTITY_VARIABLE || entity->kind == ENTITY_FOREIGN;
  return is_variable && !entity->generated && !entity->parent;
}

static Entity *named_entry(Checker *checker, const Module *root, const char *name) {
  Entity *entry = map_get(&root->defined_values, intern(name));
  if (entry && entry->kind != ENTITY_CONSTRUCTOR)
    return entry;
  NearMiss near = near_miss_start(name);
  for (size_t i = 0; i < root->defined_values.entries.count; i++)
    near_miss_consider(&near, root->defined_values.entries.items[i].key);
  type_error(checker, (Span){root->file, 0, 0}, "the entry '%s' is not a function of this file%s",
             name,
             near.best ? arena_format(checker->arena, "\ndid you mean '%s'?", near.best) : "");
  return NULL;
}

static Name stem_of(const char *path) {
  const char *slash = strrchr(path, '/'), *start = slash ? slash + 1 : path;
  const char *dot = strrchr(start, '.');
  return intern_bytes(start, dot ? (size_t)(dot - start) : strlen(start));
}

static bool is_function(Checker *checker, Entity *entity) {
  Ty *type = ty_view(checker->arena, symbol_of(checker, entity)->type);
  return ty_as_function(checker->arena, type->kind == TY_FORALL ? type->body : type) != NULL;
}

// Returns the function that is named like the file, or else the only one; or null.
static Entity *evident_entry(Checker *checker, const Module *root) {
  Entity *namesake = map_get(&root->defined_values, stem_of(root->file->path));
  if (namesake && is_written_variable(namesake))
    return namesake;
  EntityVector variables = {0}, functions = {0};
  for (size_t i = 0; i < root->defined_values.entries.count; i++) {
    Entity *entity = root->defined_values.entries.items[i].value;
    if (!is_written_variable(entity))
      continue;
    VECTOR_PUSH(checker->arena, &variables, entity);
    if (is_function(checker, entity))
      VECTOR_PUSH(checker->arena, &functions, entity);
  }
  EntityVector candidates = functions.count > 0 ? functions : variables;
  return candidates.count == 1 ? candidates.items[0] : NULL;
}

static bool run_entry(Desugarer *desugarer, Entity *entry) {
  Checker *checker = desugarer->checker;
  return entry && import_module(checker, intern(ENTRY_MODULE), (Span){0}) &&
         define_entry(desugarer, symbol_of(checker, entry));
}

// With nothing to run, what the module exports is kept for callers that are not known.
static void export_all(Desugarer *desugarer, const Module *root) {
  for (size_t i = 0; i < root->exported_values.entries.count; i++) {
    Entity *entity = root->exported_values.entries.items[i].value;
    if (is_written_variable(entity) && !entity->module->in_library)
      global_variable(desugarer, symbol_of(desugarer->checker, entity))->exported = true;
  }
}

static void run_without_main(Desugarer *desugarer, const Module *root) {
  Checker *checker = desugarer->checker;
  bool optional = checker->modules->options->entry_optional;
  if (optional && checker->exports.count > 0)
    return;
  bool needs_main = root->header.file && strcmp(root->name, "Main") == 0;
  Entity *entry = needs_main ? NULL : evident_entry(checker, root);
  if (run_entry(desugarer, entry))
    return;
  if (optional) {
    checker->errors.count = 0;
    export_all(desugarer, root);
  } else if (needs_main) {
    type_error(checker, (Span){root->file, 0, 0}, "module 'Main' does not define 'main'");
  } else if (!entry) {
    type_error(checker, (Span){root->file, 0, 0},
               "there is no 'main', and no one function to run instead\n"
               "hint: define 'main', or choose a function with --entry NAME");
  }
}

static Program *compile_source(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                               Diagnostics *diagnostics) {
  Program *program = program_new(arena);
  program->type_checked = true;
  Desugarer *desugarer = start_compilation(program, options, diagnostics);
  Checker *checker = desugarer->checker;
  Module *root = load_root_module(checker->modules, file);
  if (!root)
    return NULL;
  set_current_stage("type inference");
  checker->main_module = root->main && !options->entry ? root : NULL;
  check_new_modules(checker);
  if (!report_type_errors(checker))
    return NULL;
  if (options->entry)
    run_entry(desugarer, named_entry(checker, root, options->entry));
  else if (checker->main)
    define_main(desugarer, root, checker->main);
  else
    run_without_main(desugarer, root);
  return report_type_errors(checker) && finish_compilation(desugarer) ? program : NULL;
}

// The messages of all stages are printed together, in the order of their lines.
Program *read_source_program(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                             Diagnostics *diagnostics) {
  hold_diagnostics(diagnostics);
  Program *program = compile_source(arena, file, options, diagnostics);
  release_diagnostics(diagnostics);
  return program;
}
