// Translates source types to Core's: quantifiers and newtypes go, and a context becomes parameters.
#include "frontend/source/desugar/desugar.h"

#include "support/text.h"
#include <string.h>

TypeVector atom_types(Desugarer *desugarer, Ty *type) {
  const Type *whole = core_type(desugarer, type);
  bool is_tuple = whole->kind == TYPE_TUPLE;
  size_t count = is_tuple ? whole->arg_count : 1;
  return (TypeVector){
      COPY_ARRAY(desugarer->arena, const Type *, is_tuple ? whole->args : &whole, count), count,
      count};
}

static const Type *function_type(Desugarer *desugarer, Ty *param, const Type *result) {
  TypeVector params = atom_types(desugarer, param);
  for (size_t i = params.count; i-- > 0;)
    result = type_function(desugarer->arena, params.items[i], result);
  return result;
}

static const Type *tuple_of(Desugarer *desugarer, const Ty *tuple) {
  if (tuple->arg_count == 0)
    return type_primitive(PRIMITIVE_STATE);
  TypeVector components = {0};
  for (size_t i = 0; i < tuple->arg_count; i++) {
    TypeVector atoms = atom_types(desugarer, tuple->args[i]);
    for (size_t j = 0; j < atoms.count; j++)
      VECTOR_PUSH(desugarer->arena, &components, atoms.items[j]);
  }
  return type_tuple(desugarer->arena, components.items, components.count);
}

static void add_constructor(Desugarer *desugarer, DataType *data, const Symbol *constructor) {
  VECTOR(Field) fields = {0};
  for (size_t i = 0; i < constructor->fields.count; i++) {
    const FieldDecl *decl = field_declaration(constructor, i);
    TypeVector types = atom_types(desugarer, constructor->fields.items[i]);
    bool strict =
        decl && decl->strict && !ty_is_unlifted(desugarer->arena, constructor->fields.items[i]);
    Name label = decl && !constructor->dictionary_count ? decl->label.name : NULL;
    for (size_t j = 0; j < types.count; j++)
      VECTOR_PUSH(desugarer->arena, &fields,
                  (Field){.type = types.items[j],
                          .strict = strict,
                          .label = label,
                          .unpack = strict && decl->unpack});
  }
  data_type_add(desugarer->arena, data, constructor->name, fields.items, fields.count);
}

// Waits until no newtype is being expanded, since a field may be of that very newtype.
static void add_missing_constructors(Desugarer *desugarer) {
  while (desugarer->open_expansions == 0 && desugarer->without_constructors.count > 0) {
    const TyCon *tycon =
        desugarer->without_constructors.items[--desugarer->without_constructors.count];
    for (size_t i = 0; i < tycon->constructors.count; i++)
      add_constructor(desugarer, tycon->core, tycon->constructors.items[i]);
  }
}

// Within its own expansion a recursive newtype is just some lifted value.
static const Type *expand_newtype(Desugarer *desugarer, const Ty *type) {
  TyCon *head = type->head;
  if (head->being_expanded || type->arg_count < head->params.count)
    return type_any();
  head->being_expanded = true;
  desugarer->open_expansions++;
  const Type *expansion = core_type(desugarer, ty_unfold(desugarer->arena, type));
  head->being_expanded = false;
  desugarer->open_expansions--;
  add_missing_constructors(desugarer);
  return expansion;
}

// An unboxed sum is a value of a data type that is never a thunk. There is one such type for each
// layout, so that polymorphic code agrees with its callers:
//
//   (# Int# | (# Bool, a #) #)   ==>   data Sum_Int_a'a = Alt1_Int_a'a Int# | Alt2_Int_a'a a a
static DataType *sum_data_type(Desugarer *desugarer, const Ty *sum) {
  Arena *arena = desugarer->arena;
  Text layout = {.arena = arena};
  VECTOR(Field) *fields = arena_allocate(arena, sum->arg_count * sizeof *fields);
  for (size_t i = 0; i < sum->arg_count; i++) {
    TypeVector atoms = atom_types(desugarer, sum->args[i]);
    for (size_t j = 0; j < atoms.count; j++) {
      const Type *type = atoms.items[j]->kind == TYPE_PRIMITIVE ? atoms.items[j] : type_any();
      const char *name = type == type_any() ? "a" : PRIMITIVES[type->primitive].name;
      text_format(&layout, "%s%.*s", j ? "'" : "_", (int)strcspn(name, "#"), name);
      VECTOR_PUSH(arena, &fields[i], (Field){.type = type});
    }
  }
  Name name = intern_format("Sum%s", text_string(&layout));
  DataType *data = map_get(&desugarer->sums, name);
  if (data)
    return data;
  data = data_type_new(arena, sum->head->entity->module->name, name, (Span){0});
  for (size_t i = 0; i < sum->arg_count; i++)
    data_type_add(arena, data, intern_format("Alt%zu%s", i + 1, text_string(&layout)),
                  fields[i].items, fields[i].count);
  map_put(arena, &desugarer->sums, name, data);
  VECTOR_PUSH(arena, &desugarer->program->data_types, data);
  return data;
}

static const Type *applied_type(Desugarer *desugarer, const Ty *type) {
  const Type **args = NEW_ARRAY(desugarer->arena, const Type *, type->arg_count);
  for (size_t i = 0; i < type->arg_count; i++)
    args[i] = core_type(desugarer, type->args[i]);
  switch (type->head->sort) {
  case TYCON_DATA:
  case TYCON_CLASS:
    return type_data(desugarer->arena, core_data_type(desugarer, type->head), args,
                     type->arg_count);
  case TYCON_NEWTYPE:
    return expand_newtype(desugarer, type);
  case TYCON_UNBOXED_SUM:
    return &sum_data_type(desugarer, type)->type;
  case TYCON_PRIMITIVE:
    return type_primitive(type->head->primitive);
  case TYCON_UNBOXED_TUPLE:
    return tuple_of(desugarer, type);
  case TYCON_ARROW:
  case TYCON_SYNONYM:
    break;
  }
  return type->arg_count == 2 ? function_type(desugarer, type->args[0], args[1]) : type_any();
}

static const Type *translate(Desugarer *desugarer, const Ty *view) {
  switch (view->kind) {
  case TY_VARIABLE:
    return type_variable(desugarer->arena, view->name);
  case TY_CONSTRUCTOR:
    return applied_type(desugarer, view);
  case TY_UNKNOWN:
  case TY_APPLY:
    return type_any();
  case TY_FORALL:
    break;
  }
  const Type *type = core_type(desugarer, view->body);
  for (size_t i = view->context.count; i-- > 0;)
    type = function_type(desugarer, view->context.items[i], type);
  return type;
}

const Type *core_type(Desugarer *desugarer, Ty *type) {
  Ty *view = ty_view(desugarer->arena, type);
  if (!view->core)
    view->core = translate(desugarer, view);
  return view->core;
}

DataType *core_data_type(Desugarer *desugarer, TyCon *tycon) {
  if (tycon->core)
    return tycon->core;
  Arena *arena = desugarer->arena;
  DataType *data =
      data_type_new(arena, tycon->entity->module->name, tycon->name, tycon->entity->span);
  tycon->core = data;
  data->is_class = tycon->sort == TYCON_CLASS;
  data->param_count = tycon->params.count;
  data->params = NEW_ARRAY(arena, Name, data->param_count);
  for (size_t i = 0; i < data->param_count; i++)
    data->params[i] = tycon->params.items[i]->name;
  VECTOR_PUSH(arena, &desugarer->program->data_types, data);
  map_put(arena, &desugarer->tycons, data, tycon);
  VECTOR_PUSH(arena, &desugarer->without_constructors, tycon);
  add_missing_constructors(desugarer);
  return data;
}

Constructor *core_constructor(Desugarer *desugarer, const Symbol *constructor) {
  return core_data_type(desugarer, constructor->owner)->constructors.items[constructor->index];
}

Constructor *core_constructor_at(Desugarer *desugarer, const Symbol *constructor, Ty *type) {
  if (constructor->owner->sort != TYCON_UNBOXED_SUM)
    return core_constructor(desugarer, constructor);
  return core_type(desugarer, type)->data->constructors.items[constructor->index];
}

static TyCon *tycon_of_data(Desugarer *desugarer, DataType *data) {
  TyCon *tycon = map_get(&desugarer->tycons, data);
  if (!tycon) {
    tycon = NEW(desugarer->arena, TyCon);
    *tycon = (TyCon){.sort = TYCON_DATA, .name = data->name, .core = data};
    map_put(desugarer->arena, &desugarer->tycons, data, tycon);
  }
  return tycon;
}

// Tells whether the type is State# -> (# State#, a #), which is what IO a becomes.
static bool is_action(const Type *function) {
  const Type *result = function->function.result;
  return type_rep(function->function.param) == REP_VOID && result->kind == TYPE_TUPLE &&
         result->arg_count == 2 && type_rep(result->args[0]) == REP_VOID &&
         type_is_lifted(result->args[1]);
}

Ty *source_type(Desugarer *desugarer, const Type *type) {
  Arena *arena = desugarer->arena;
  Ty **args = NEW_ARRAY(arena, Ty *, type->arg_count);
  for (size_t i = 0; i < type->arg_count; i++)
    args[i] = source_type(desugarer, type->args[i]);
  switch (type->kind) {
  case TYPE_DATA:
    return ty_constructor(arena, tycon_of_data(desugarer, type->data), args, type->arg_count);
  case TYPE_FUNCTION:
    if (is_action(type))
      return ty_apply(arena, known_type(desugarer->checker, KNOWN_IO),
                      source_type(desugarer, type->function.result->args[1]));
    return ty_function(arena, source_type(desugarer, type->function.param),
                       source_type(desugarer, type->function.result));
  case TYPE_PRIMITIVE:
    return desugarer->checker->primitives[type->primitive];
  case TYPE_TUPLE:
    return ty_unboxed_tuple(arena, args, type->arg_count);
  case TYPE_VARIABLE:
  case TYPE_NEVER:
    break;
  }
  Ty *variable = ty_variable(arena, type->kind == TYPE_VARIABLE ? type->variable : "a", 0);
  variable->core = type;
  return variable;
}
