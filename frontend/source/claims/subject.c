#include "frontend/source/claims/subject.h"

#include "frontend/source/load.h"
#include "frontend/source/syntax/parse.h"
#include <stdlib.h>
#include <string.h>

static bool is_in_folder(const char *path, const char *folder) {
  char *file = realpath(path, NULL), *root = realpath(folder, NULL);
  bool inside = file && root && strncmp(file, root, strlen(root)) == 0 && file[strlen(root)] == '/';
  free(file);
  free(root);
  return inside;
}

// A file of the library may be a module that the Prelude imports, and must not be loaded twice.
Module *load_subject(ModuleSet *modules, const SourceFile *file) {
  if (!is_in_folder(file->path, modules->options->library_folder))
    return load_root_module(modules, file);
  const Module *parsed = parse_module(modules->arena, file, modules->options, modules->diagnostics);
  return parsed && load_named_module(modules, intern("Prelude"), (Span){0})
             ? load_named_module(modules, parsed->name, (Span){0})
             : NULL;
}

static bool exports(const Module *module, const Entity *value) {
  return module && map_get(&module->exported_values, value->name) == value;
}

bool is_within_reach(const ModuleSet *modules, const Module *module, const Entity *value) {
  const Module *built_in = modules->modules.items[0];
  if (value->module == module || value->module == built_in ||
      exports(map_get(&modules->by_name, intern("Prelude")), value))
    return true;
  for (size_t i = 0; i < module->parsed->imports.count; i++)
    if (exports(module->parsed->imports.items[i].module, value))
      return true;
  return false;
}
