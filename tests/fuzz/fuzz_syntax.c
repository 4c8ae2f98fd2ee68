// Fuzzes the source frontend up to type inference: decoding, literate source, lexing, layout,
// parsing, name resolution and deriving. The library is loaded once.
#include "frontend/source/load.h"
#include "frontend/source/resolve/resolve.h"
#include "frontend/source/syntax/parse.h"
#include "tests/fuzz/fuzz.h"

// Makes beforehand all that a set would otherwise make on demand.
static const ModuleSet *loaded_library(void) {
  static Arena arena;
  static Diagnostics diagnostics;
  static ModuleSet *set;
  if (set)
    return set;
  diagnostics = diagnostics_for_stderr();
  set = module_set_new(&arena, &FUZZ_OPTIONS, &diagnostics);
  const Map *modules = whole_library(set);
  for (size_t i = 0; i < modules->entries.count; i++)
    load_named_module(set, modules->entries.items[i].key, (Span){0});
  for (size_t size = 2; size <= MAX_TUPLE_SIZE; size++) {
    tuple_type(set, size);
    sum_type(set, size);
  }
  return set;
}

static bool link_imports(const ModuleSet *set, const Module *module) {
  for (size_t i = 0; i < module->parsed->imports.count; i++) {
    Import *import = &module->parsed->imports.items[i];
    if (!(import->module = map_get(&set->by_name, import->name)))
      return false;
  }
  return true;
}

// An export list can bundle a pattern synonym with a type of the library, which is the one change
// that a module makes to it.
static void forget_bundles(const Module *module) {
  static Arena lasting;
  FOR_EACH (const MapEntry, entry, module->exported_types.entries) {
    const Entity *type = entry->value;
    if (type->kind != ENTITY_DATA || type->module == module)
      continue;
    EntityVector kept = {0};
    for (size_t i = 0; i < type->data->bundled.count; i++)
      if (type->data->bundled.items[i]->module != module)
        VECTOR_PUSH(&lasting, &kept, type->data->bundled.items[i]);
    type->data->bundled = kept;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Diagnostics diagnostics = discarding_diagnostics();
  ModuleSet set = *loaded_library();
  set.arena = &arena;
  set.diagnostics = &diagnostics;
  const char *path = size && (*data == '>' || *data == '\\') ? "input.lhs" : "input.hs";
  const SourceFile *file = decode_source_file(&arena, path, (const char *)data, size, &diagnostics);
  Module *module = file ? parse_module(&arena, file, &FUZZ_OPTIONS, &diagnostics) : NULL;
  bool failed = !module || (link_imports(&set, module) && !resolve_module(&set, module));
  if (failed && !diagnostics.error_count)
    abort();
  if (module)
    forget_bundles(module);
  arena_release(&arena);
  return 0;
}
