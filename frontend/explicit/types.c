// Written types to Core's, the file's data declarations, and how types combine.
//
// Explicit Core may come from an untyped language, so a type that we work out must be true on every
// path. Where paths differ it is a variable, which stands for any boxed value.
#include "frontend/explicit/reader.h"

#include "core/print.h"
#include "core/spelling.h"
#include "frontend/explicit/ghc/ghc.h"
#include "frontend/explicit/ghc/syntax.h"
#include "frontend/source/suggest.h"
#include "frontend/source/syntax/characters.h"
#include <string.h>

bool is_guess(const Type *type) {
  return type == type_any();
}

static TypeVector translate_all(Reader *reader, WrittenTypes written, const Map *params) {
  TypeVector types = {0};
  for (size_t i = 0; i < written.count; i++) {
    const Type *type = translate_type(reader, written.items[i], params);
    VECTOR_PUSH(reader->scratch, &types, type);
  }
  return types;
}

static const Type *find_primitive(Name module, Name name) {
  if (module && strncmp(module, "GHC.", strlen("GHC.")) != 0)
    return NULL;
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
    if (strcmp(name, PRIMITIVES[primitive].name) == 0)
      return type_primitive((Primitive)primitive);
  return strcmp(name, "Never#") == 0 ? type_never() : NULL;
}

Entity *find_built_in_type(Reader *reader, Name name) {
  ModuleSet *modules = library_modules(reader->library);
  int arity = tuple_name_arity(name);
  if (arity >= 0 && arity <= MAX_TUPLE_SIZE)
    return tuple_type(modules, (size_t)arity);
  return strcmp(name, "[]") == 0 ? modules->list : NULL;
}

static void report_unknown_type(Reader *reader, Spelling name) {
  NearMiss near = near_miss_start(name.text);
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
    near_miss_consider(&near, intern(PRIMITIVES[primitive].name));
  for (size_t i = 0; i < reader->data_types.entries.count; i++)
    near_miss_consider(&near, reader->data_types.entries.items[i].key);
  bool is_box = near.best && near.best == intern_format("%s#", name.text);
  report_error(reader->diagnostics, name.span, "the type '%s' is not in scope\n%s", name.text,
               near.best && !is_box
                   ? arena_format(reader->scratch, "did you mean '%s'?", near.best)
                   : "declare it with 'data', or import it, as in 'import Prelude'");
}

// A dump declares neither newtypes nor synonyms, so a name that we do not know is any boxed value.
static const Type *unknown_type(Reader *reader, Spelling name, bool is_new) {
  bool is_unlifted = name.text[strlen(name.text) - 1] == '#';
  if (is_new && !reader->file->from_ghc)
    report_unknown_type(reader, name);
  else if (is_new && is_unlifted && strncmp(name.text, "GHC.", strlen("GHC.")) == 0)
    VECTOR_PUSH(reader->scratch, &reader->linkage->missing, name);
  return type_variable(reader->arena, name.text);
}

static const Type *translate_variable(Reader *reader, const WrittenType *written,
                                      const Map *params) {
  Name name = written->name.text;
  if (params)
    return written->args.count || !map_has(params, name) ? type_any() : map_get(params, name);
  bool has_unique = reader->file->from_ghc;
  return type_variable(reader->arena,
                       has_unique ? intern_bytes(name, length_without_unique(name)) : name);
}

static const Type *translate_named(Reader *reader, const WrittenType *written, const Map *params) {
  Name module = qualifier_of(written->name.text), name = unqualified(written->name.text);
  DataType *data = map_get(&reader->data_types, written->name.text);
  data = data ? data : find_imported_type(reader, written->name);
  const Type *of_ghc = data ? NULL : translate_ghc_type(reader, written);
  if (of_ghc)
    return of_ghc;
  if (!data && !module && !is_constructor_name(name) && !name_is_constructor(name))
    return translate_variable(reader, written, params);
  const Type *primitive = data ? NULL : find_primitive(module, name);
  if (primitive)
    return primitive;

  bool is_new = !map_has(&reader->library_types, written->name.text);
  Entity *entity = data ? NULL : find_built_in_type(reader, name);
  if (!data && !entity && !(entity = find_library_type(reader, written->name)))
    return unknown_type(reader, written->name, is_new);
  TypeVector args = translate_all(reader, written->args, params);
  return data ? type_data(reader->arena, data, args.items, args.count)
              : library_applied_type(reader->library, entity, args.items, args.count);
}

// An unboxed tuple that has no components is passed as a token.
const Type *function_type(Reader *reader, const Type *param, const Type *result) {
  if (param->kind != TYPE_TUPLE)
    return type_function(reader->arena, param, result);
  if (param->arg_count == 0)
    return type_function(reader->arena, type_primitive(PRIMITIVE_STATE), result);
  for (size_t i = param->arg_count; i-- > 0;)
    result = type_function(reader->arena, param->args[i], result);
  return result;
}

static const Type *translate_afresh(Reader *reader, const WrittenType *written, const Map *params) {
  if (written->kind == WRITTEN_NAMED)
    return translate_named(reader, written, params);
  if (written->kind == WRITTEN_OPAQUE)
    return type_any();
  TypeVector parts = translate_all(reader, written->args, params);
  if (written->kind == WRITTEN_FUNCTION)
    return function_type(reader, parts.items[0], parts.items[1]);
  for (size_t i = 0; i < parts.count; i++)
    if (parts.items[i]->kind == TYPE_TUPLE) {
      report_error(reader->diagnostics, written->name.span, "unboxed tuples cannot be nested");
      return type_never();
    }
  return type_tuple(reader->arena, parts.items, parts.count);
}

const Type *translate_type(Reader *reader, WrittenType *written, const Map *params) {
  if (params)
    return translate_afresh(reader, written, params);
  if (!written->translated)
    written->translated = translate_afresh(reader, written, NULL);
  return written->translated;
}

const Type *common_type(Reader *reader, const Type *left, const Type *right) {
  if (left == right || right->kind == TYPE_NEVER)
    return left;
  if (left->kind == TYPE_NEVER)
    return right;
  if (left->kind == TYPE_TUPLE && right->kind == TYPE_TUPLE &&
      left->arg_count == right->arg_count) {
    const Type **components = NEW_ARRAY(reader->scratch, const Type *, left->arg_count);
    for (size_t i = 0; i < left->arg_count; i++)
      components[i] = common_type(reader, left->args[i], right->args[i]);
    return type_tuple(reader->arena, components, left->arg_count);
  }
  if (!type_is_lifted(left) || (is_guess(left) && !type_is_lifted(right)))
    return is_guess(left) ? right : left;
  if (left->kind == TYPE_DATA && right->kind == TYPE_DATA && left->data == right->data)
    return &left->data->type;
  return type_variable(reader->arena, "a");
}

const Type *better_type(const Type *declared, const Type *found) {
  if (!declared)
    return found;
  bool says_more = declared->kind == TYPE_VARIABLE && !is_ghc_evidence(declared) &&
                   (found->kind == TYPE_DATA || found->kind == TYPE_FUNCTION);
  return says_more ? found : declared;
}

const Type *operand_type(const Type *found, const Type *expected) {
  bool open = is_guess(found) || found->kind == TYPE_NEVER;
  return open && expected && !type_is_lifted(expected) ? expected : found;
}

const char *describe_type(Reader *reader, const Type *type) {
  Text text = {.arena = reader->scratch};
  print_type(&text, type);
  return text_string(&text);
}

DataType *declare_data_type(Reader *reader, Spelling name, bool is_class) {
  if (map_has(&reader->data_types, name.text))
    report_error(reader->diagnostics, name.span, "the type '%s' is declared more than once",
                 name.text);
  Name module = qualifier_of(name.text);
  DataType *data = data_type_new(reader->arena, module ? module : reader->module,
                                 unqualified(name.text), name.span);
  data->is_class = is_class;
  map_put(reader->scratch, &reader->data_types, name.text, data);
  VECTOR_PUSH(reader->arena, &reader->program->data_types, data);
  return data;
}

void declare_constructor(Reader *reader, DataType *data, Spelling name, const Field *fields,
                         size_t count) {
  for (size_t i = 0; i < count; i++)
    if (fields[i].type->kind == TYPE_TUPLE)
      report_error(reader->diagnostics, name.span, "a field of '%s' is an unboxed tuple",
                   name.text);
  Constructor *constructor =
      data_type_add(reader->arena, data, unqualified(name.text), fields, count);
  define_in_file(reader, name, (Meaning){.kind = MEANS_CONSTRUCTOR, .constructor = constructor});
}

static void declare_constructors(Reader *reader, DataType *data, const WrittenData *written) {
  Map params = {0};
  data->params = COPY_ARRAY(reader->arena, Name, written->params.items, written->params.count);
  data->param_count = written->params.count;
  for (size_t i = 0; i < data->param_count; i++)
    map_put(reader->scratch, &params, data->params[i],
            type_variable(reader->arena, data->params[i]));
  for (size_t i = 0; i < written->constructors.count; i++) {
    const WrittenConstructor *constructor = &written->constructors.items[i];
    Field *fields = NEW_ARRAY(reader->scratch, Field, constructor->fields.count);
    for (size_t j = 0; j < constructor->fields.count; j++) {
      WrittenField field = constructor->fields.items[j];
      const Type *type = translate_type(reader, field.type, &params);
      fields[j] = (Field){
          .type = type, .strict = field.strict && type_is_lifted(type), .label = field.label};
    }
    declare_constructor(reader, data, constructor->name, fields, constructor->fields.count);
  }
}

void declare_file_types(Reader *reader) {
  for (size_t i = 0; i < reader->file->data_types.count; i++) {
    const WrittenData *written = &reader->file->data_types.items[i];
    declare_data_type(reader, written->name, written->is_class);
  }
  if (reader->file->from_ghc)
    declare_dumped_types(reader);
}

void declare_file_constructors(Reader *reader) {
  for (size_t i = 0; i < reader->file->data_types.count; i++) {
    const WrittenData *written = &reader->file->data_types.items[i];
    declare_constructors(reader, map_get(&reader->data_types, written->name.text), written);
  }
  if (reader->file->from_ghc)
    declare_dumped_constructors(reader);
}
