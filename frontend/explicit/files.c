// The files of a program in explicit Core, and how one sees the top level of another.
//
// A file sees all that the files which it imports define, with or without their module's name in
// front. A dump has no imports: its names are qualified, and may belong to any of the other dumps.
#include "frontend/explicit/explicit.h"

#include "frontend/explicit/ghc/ghc.h"
#include "frontend/file.h"
#include "frontend/prepare.h"

Reader *reader_for(const Reader *model, const CoreFile *file) {
  Reader *reader = NEW(model->scratch, Reader);
  *reader = (Reader){.arena = model->arena,
                     .scratch = model->scratch,
                     .diagnostics = model->diagnostics,
                     .options = model->options,
                     .program = model->program,
                     .library = model->library,
                     .linkage = model->linkage,
                     .file = file};
  return reader;
}

// Returns null after reporting errors.
static Reader *open_file(const Reader *model, const SourceFile *source, Name module) {
  source = prepare_source(model->arena, source, model->options, model->diagnostics);
  const CoreFile *file =
      source ? parse_core_file(model->scratch, model->arena, source, model->diagnostics) : NULL;
  if (!file || (file->from_ghc && !check_dump_flags(file, model->diagnostics)))
    return NULL;
  Reader *reader = reader_for(model, file);
  reader->module = module;
  VECTOR_PUSH(model->scratch, &model->linkage->readers, reader);
  return reader;
}

// Looks where the source notation does: beside the main file, then on -I.
static const char *find_own_module(const Reader *model, Name name) {
  const FrontendOptions *options = model->options;
  const char *folder = folder_of(model->arena, options->path ? options->path : "");
  const char *path = find_module_file(model->arena, folder, name);
  for (size_t i = 0; !path && i < options->import_folder_count; i++)
    path = find_module_file(model->arena, options->import_folders[i], name);
  return path;
}

// `explicit_modules` maps each name that has been found to be explicit Core to its reader, or to
// null.
static void import_module(const Reader *model, Reader *importer, Spelling name,
                          Map *explicit_modules) {
  Map *modules = &model->linkage->modules;
  bool is_new = !map_has(explicit_modules, name.text) && !map_has(modules, name.text);
  const char *path = is_new ? find_own_module(model, name.text) : NULL;
  const SourceFile *source =
      path ? read_source_file(model->arena, path, name.span, model->diagnostics) : NULL;
  if (path && (!source || looks_like_explicit_core(source)))
    map_put(model->scratch, explicit_modules, name.text,
            source ? open_file(model, source, name.text) : NULL);
  else if (is_new)
    map_put(model->scratch, modules, name.text,
            library_import(model->library, name.text, name.span));

  Reader *imported = map_get(explicit_modules, name.text);
  Module *module = map_get(modules, name.text);
  if (imported)
    VECTOR_PUSH(model->scratch, &importer->explicit_imports, imported);
  else if (module)
    VECTOR_PUSH(model->scratch, &importer->imports, module);
}

// Of several dumps, the main file is the one that has `main`.
static void open_other_dumps(const Reader *model) {
  for (size_t i = 0; i < model->options->more_dump_count; i++) {
    const SourceFile *source = read_source_file(model->arena, model->options->more_dumps[i],
                                                (Span){0}, model->diagnostics);
    Reader *reader = source ? open_file(model, source, NULL) : NULL;
    Reader **readers = model->linkage->readers.items;
    if (reader && dump_has_main(reader->file) && !dump_has_main(readers[0]->file)) {
      readers[model->linkage->readers.count - 1] = readers[0];
      readers[0] = reader;
    }
  }
}

void open_files(const Reader *model, const SourceFile *source) {
  open_file(model, source, NULL);
  open_other_dumps(model);
  Map explicit_modules = {0};
  for (size_t i = 0; i < model->linkage->readers.count; i++) {
    Reader *reader = model->linkage->readers.items[i];
    for (size_t j = 0; j < reader->file->imports.count; j++)
      import_module(model, reader, reader->file->imports.items[j], &explicit_modules);
  }
}

static const Map *top_level_of(const Reader *reader, bool of_types) {
  return of_types ? &reader->data_types : &reader->defined;
}

static void *find_in_dumps(const Reader *reader, Name spelling, bool is_type) {
  void *found = NULL;
  for (size_t i = 0; !found && i < reader->linkage->readers.count; i++)
    found = map_get(top_level_of(reader->linkage->readers.items[i], is_type), spelling);
  return found;
}

static void *find_imported(Reader *reader, Spelling spelling, bool is_type) {
  Name qualifier = qualifier_of(spelling.text);
  if (reader->file->from_ghc && qualifier)
    return find_in_dumps(reader, spelling.text, is_type);
  void *found = NULL;
  const Reader *home = NULL;
  for (size_t i = 0; i < reader->explicit_imports.count; i++) {
    const Reader *imported = reader->explicit_imports.items[i];
    void *entry = map_get(top_level_of(imported, is_type), spelling.text);
    if (!entry && qualifier == imported->module)
      entry = map_get(top_level_of(imported, is_type), unqualified(spelling.text));
    if (!entry)
      continue;
    if (home && home != imported)
      report_error(reader->diagnostics, spelling.span,
                   "'%s' is ambiguous: it could be %s.%s or %s.%s", spelling.text, home->module,
                   spelling.text, imported->module, spelling.text);
    found = entry;
    home = imported;
  }
  return found;
}

Meaning *find_imported_value(Reader *reader, Spelling name) {
  return find_imported(reader, name, false);
}

DataType *find_imported_type(Reader *reader, Spelling name) {
  return find_imported(reader, name, true);
}
