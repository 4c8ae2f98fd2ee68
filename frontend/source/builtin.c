#include "frontend/source/builtin.h"

#include "frontend/source/build.h"
#include "frontend/source/resolve/resolve.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/parse.h"
#include "support/text.h"

static const char PREAMBLE[] = "{-# LANGUAGE MagicHash, UnboxedTuples, NoImplicitPrelude #-}\n"
                               "module Corec.Builtin where\n"
                               "infixl 7 *#, *##, /##\n"
                               "infixl 6 +#, -#, +##, -##\n"
                               "infix 4 ==#, /=#, <#, <=#, >#, >=#\n"
                               "infix 4 ==##, /=##, <##, <=##, >##, >=##\n";

// The primops' signatures are read as those of any other module are.
static SourceFile *builtin_source(Arena *arena) {
  Text text = {.arena = arena};
  text_append(&text, PREAMBLE);
  for (int primop = 0; primop < PRIMOP_COUNT; primop++) {
    const PrimopInfo *info = primop_info((Primop)primop);
    text_format(&text, name_is_symbolic(info->name) ? "( %s ) :: %s\n" : "%s :: %s\n", info->name,
                info->signature);
  }
  SourceFile *file = source_from_text(arena, "<built in>", text_string(&text), text.length);
  file->in_library = true;
  return file;
}

static Entity *builtin_entity(ModuleSet *set, EntityKind kind, const char *name) {
  Entity *entity = entity_new(set->arena, kind, intern(name), (Span){0});
  entity->module = set->modules.items[0];
  return entity;
}

static Entity *define_builtin(ModuleSet *set, EntityKind kind, const char *name) {
  Entity *entity = builtin_entity(set, kind, name);
  Module *module = entity->module;
  map_put(set->arena, entity_is_type(entity) ? &module->defined_types : &module->defined_values,
          entity->name, entity);
  return entity;
}

static DataDecl *add_data(ModuleSet *set, const char *name, size_t param_count) {
  DataDecl *data = NEW(set->arena, DataDecl);
  data->entity = builtin_entity(set, ENTITY_DATA, name);
  data->entity->data = data;
  for (size_t i = 0; i < param_count; i++) {
    Name param = i < 26 ? intern_format("%c", (int)('a' + i)) : intern_format("t%zu", i);
    VECTOR_PUSH(set->arena, &data->params,
                entity_new(set->arena, ENTITY_TYPE_VARIABLE, param, (Span){0}));
  }
  EntityVector group = VECTOR_COPY(set->arena, Entity *, &data->entity, 1);
  VECTOR_PUSH(set->arena, &data->entity->module->type_groups, group);
  return data;
}

static Entity *add_constructor(ModuleSet *set, DataDecl *data, const char *name,
                               TypeExprVector fields) {
  ConstructorDecl *constructor = NEW(set->arena, ConstructorDecl);
  attach_constructor(set->arena, data, constructor, builtin_entity(set, ENTITY_CONSTRUCTOR, name));
  for (size_t i = 0; i < fields.count; i++)
    VECTOR_PUSH(set->arena, &constructor->fields, (FieldDecl){.type = fields.items[i]});
  return constructor->entity;
}

// data [] a = [] | a : [] a
static void add_list(ModuleSet *set) {
  DataDecl *data = add_data(set, "[]", 1);
  TypeExpr *list = type_expr_of_data(set->arena, (Span){0}, data);
  TypeExpr *fields[] = {list->apply.args.items[0], list};
  set->list = data->entity;
  set->nil = add_constructor(set, data, "[]", (TypeExprVector){0});
  set->cons = add_constructor(set, data, ":", (TypeExprVector){fields, LENGTH(fields), 0});
  set->cons->fixity = (Fixity){ASSOCIATES_RIGHT, 5};
  set->cons->constructor->is_infix = true;
}

Entity *tuple_type(ModuleSet *set, size_t size) {
  if (!set->tuples[size]) {
    DataDecl *data = add_data(set, tuple_name(size), size);
    const TypeExpr *tuple = type_expr_of_data(set->arena, (Span){0}, data);
    add_constructor(set, data, tuple_name(size), size ? tuple->apply.args : (TypeExprVector){0});
    set->tuples[size] = data->entity;
  }
  return set->tuples[size];
}

Entity *tuple_constructor(ModuleSet *set, size_t size) {
  return tuple_type(set, size)->data->constructors.items[0]->entity;
}

Entity *sum_type(ModuleSet *set, size_t size) {
  if (!set->sums[size]) {
    DataDecl *data = add_data(set, sum_name(size, size), size);
    data->is_unboxed_sum = true;
    TypeExpr **params = type_expr_of_data(set->arena, (Span){0}, data)->apply.args.items;
    for (size_t i = 0; i < size; i++)
      add_constructor(set, data, sum_name(size, i), (TypeExprVector){&params[i], 1, 1});
    set->sums[size] = data->entity;
  }
  return set->sums[size];
}

void add_builtin_module(ModuleSet *set) {
  Module *module =
      parse_module(set->arena, builtin_source(set->arena), set->options, set->diagnostics);
  if (!module)
    internal_error("a primop's signature does not parse");
  VECTOR_PUSH(set->arena, &set->modules, module);
  map_put(set->arena, &set->by_name, module->name, module);
  for (int i = 0; i < PRIMITIVE_COUNT; i++)
    define_builtin(set, ENTITY_PRIMITIVE, PRIMITIVES[i].name)->primitive = (Primitive)i;
  for (int i = 0; i < PRIMOP_COUNT; i++)
    define_builtin(set, ENTITY_PRIMOP, primop_info((Primop)i)->name)->primop = (Primop)i;
  define_builtin(set, ENTITY_REAL_WORLD, "realWorld#");
  set->arrow = builtin_entity(set, ENTITY_ARROW, "->");
  add_list(set);
  tuple_type(set, 0);
  tuple_type(set, 2);
  if (!resolve_module(set, module))
    internal_error("a primop's signature names an unknown type");
}
