#include "frontend/source/load.h"

#include "frontend/explicit/explicit.h"
#include "frontend/file.h"
#include "frontend/source/builtin.h"
#include "frontend/source/locate.h"
#include "frontend/source/resolve/resolve.h"
#include "frontend/source/syntax/parse.h"
#include "support/text.h"
#include <string.h>

// A module that could not be loaded is in its map with a null value, so it is reported once.
typedef struct Loader {
  Map own_modules;            // The program's own, by name.
  VECTOR(Module *) importers; // Those whose imports are being loaded, outermost first.
  Map unfinished;             // The same, as a set; a module that is done maps to null.
  const char *root_folder;
  Map *whole_library;
} Loader;

static Module *load_import(ModuleSet *set, const SourceFile *importer, Name name, Span span);

ModuleSet *module_set_new(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics) {
  ModuleSet *set = NEW(arena, ModuleSet);
  *set = (ModuleSet){.arena = arena, .options = options, .diagnostics = diagnostics};
  set->loader = NEW(arena, Loader);
  set->loader->root_folder = folder_of(arena, options->path ? options->path : "");
  add_builtin_module(set);
  return set;
}

static void report_cycle(ModuleSet *set, const Module *module, Span span) {
  const Loader *loader = set->loader;
  size_t first = 0;
  while (loader->importers.items[first] != module)
    first++;
  Text path = {.arena = set->arena};
  for (size_t i = first; i < loader->importers.count; i++)
    text_format(&path, "%s -> ", loader->importers.items[i]->name);
  report_error(set->diagnostics, span, "modules import one another in a cycle: %s%s",
               text_string(&path), module->name);
}

static void load_imports(ModuleSet *set, Module *module) {
  Loader *loader = set->loader;
  VECTOR_PUSH(set->arena, &loader->importers, module);
  map_put(set->arena, &loader->unfinished, module, module);
  Name constraints = intern(CONSTRAINTS_MODULE);
  module->is_unreadable |=
      module->name != constraints && !load_import(set, NULL, constraints, (Span){0});
  for (size_t i = 0; i < module->parsed->imports.count; i++) {
    Import *import = &module->parsed->imports.items[i];
    import->module =
        load_import(set, import->of_package ? NULL : module->file, import->name, import->span);
    module->is_unreadable |= !import->module;
  }
  map_put(set->arena, &loader->unfinished, module, NULL);
  loader->importers.count--;
}

static Module *finish_module(ModuleSet *set, Module *module) {
  Map *known = module->in_library ? &set->by_name : &set->loader->own_modules;
  map_put(set->arena, known, module->name, module);
  load_imports(set, module);
  bool is_imported = set->loader->importers.count > 0;
  if (!resolve_module(set, module) || (is_imported && module->doubtful.entries.count > 0)) {
    map_put(set->arena, known, module->name, NULL);
    return NULL;
  }
  VECTOR_PUSH(set->arena, &set->modules, module);
  return module;
}

static Module *load_file(ModuleSet *set, const char *path, bool in_library, Name name, Span span) {
  map_put(set->arena, in_library ? &set->by_name : &set->loader->own_modules, name, NULL);
  SourceFile *file = read_source_file(set->arena, path, span, set->diagnostics);
  if (!file)
    return NULL;
  file->in_library = in_library;
  if (!in_library && looks_like_explicit_core(file)) {
    report_error(set->diagnostics, span,
                 "'%s' is explicit Core, which only explicit Core can import", path);
    return NULL;
  }
  Module *module = parse_module(set->arena, file, set->options, set->diagnostics);
  if (!module || module->name == name || module->is_unreadable)
    return module ? finish_module(set, module) : NULL;
  report_error(set->diagnostics, module->header.file ? module->header : (Span){file, 0, 0},
               "this file must start with 'module %s', but it holds the module '%s'", name,
               module->name);
  if (span.file)
    report_note(set->diagnostics, span, "it is imported here");
  return NULL;
}

// The library's own folder does not count, so that none of its modules is loaded twice.
static const char *find_outside_library(ModuleSet *set, const char *folder, Name name) {
  const char *path = find_module_file(set->arena, folder, name);
  return path && !same_folder(folder, set->options->library_folder) ? path : NULL;
}

// Looks beside the program, then on -I. Any importer is in one of those places, so its neighbours
// are found too.
static const char *find_own_module(ModuleSet *set, Name name) {
  const FrontendOptions *options = set->options;
  const char *path = find_outside_library(set, set->loader->root_folder, name);
  for (size_t i = 0; !path && i < options->import_folder_count; i++)
    path = find_outside_library(set, options->import_folders[i], name);
  return path;
}

static Module *already_loaded(ModuleSet *set, const Map *known, Name name, Span span) {
  Module *module = map_get(known, name);
  if (!module || !map_get(&set->loader->unfinished, module))
    return module;
  report_cycle(set, module, span);
  return NULL;
}

// A null importer, like one in the library, sees only the library.
static Module *load_import(ModuleSet *set, const SourceFile *importer, Name name, Span span) {
  Loader *loader = set->loader;
  if (importer && !importer->in_library) {
    if (map_has(&loader->own_modules, name))
      return already_loaded(set, &loader->own_modules, name, span);
    const char *path = find_own_module(set, name);
    if (path)
      return load_file(set, path, false, name, span);
  }
  if (map_has(&set->by_name, name))
    return already_loaded(set, &set->by_name, name, span);
  const char *path = find_module_file(set->arena, set->options->library_folder, name);
  if (path)
    return load_file(set, path, true, name, span);
  map_put(set->arena, &set->by_name, name, NULL);
  if (span.file)
    report_missing_module(set->options, loader->root_folder, name, span, set->diagnostics);
  else
    report_error(set->diagnostics, span, "cannot find the module '%s' in corec's library at '%s'",
                 name, set->options->library_folder);
  return NULL;
}

Module *load_root_module(ModuleSet *set, const SourceFile *file) {
  Module *module = parse_module(set->arena, file, set->options, set->diagnostics);
  if (!module || !load_import(set, NULL, intern("Prelude"), (Span){0}))
    return NULL;
  set->loader->root_folder = hierarchy_root(set->arena, file->path, module->name);
  return finish_module(set, module);
}

Module *load_named_module(ModuleSet *set, Name name, Span wanted_at) {
  return load_import(set, wanted_at.file, name, wanted_at);
}

const Map *whole_library(ModuleSet *set) {
  if (set->loader->whole_library)
    return set->loader->whole_library;
  Map *modules = set->loader->whole_library = NEW(set->arena, Map);
  ModuleSet *apart = module_set_new(set->arena, set->options, NEW(set->arena, Diagnostics));
  load_import(apart, NULL, intern("Prelude"), (Span){0});
  NameVector names = modules_in_folder(set->arena, set->options->library_folder);
  for (size_t i = 0; i < names.count; i++) {
    Module *module = load_import(apart, NULL, names.items[i], (Span){0});
    if (module && strncmp(module->name, "Corec.", strlen("Corec.")) != 0)
      map_put(set->arena, modules, module->name, module);
  }
  return modules;
}
