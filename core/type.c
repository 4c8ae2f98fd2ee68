#include "core/type.h"

const PrimitiveInfo PRIMITIVES[PRIMITIVE_COUNT] = {
    [PRIMITIVE_INT] = {"Int#", REP_WORD, 0},
    [PRIMITIVE_WORD] = {"Word#", REP_WORD, 0},
    [PRIMITIVE_CHAR] = {"Char#", REP_WORD, 0},
    [PRIMITIVE_ADDR] = {"Addr#", REP_WORD, 0},
    [PRIMITIVE_DOUBLE] = {"Double#", REP_DOUBLE, 0},
    [PRIMITIVE_FLOAT] = {"Float#", REP_FLOAT, 0},
    [PRIMITIVE_STATE] = {"State#", REP_VOID, 1},
    [PRIMITIVE_BYTE_ARRAY] = {"ByteArray#", REP_POINTER, 0},
    [PRIMITIVE_MUTABLE_BYTE_ARRAY] = {"MutableByteArray#", REP_POINTER, 1},
    [PRIMITIVE_ARRAY] = {"Array#", REP_POINTER, 1},
    [PRIMITIVE_MUTABLE_ARRAY] = {"MutableArray#", REP_POINTER, 2},
    [PRIMITIVE_MUT_VAR] = {"MutVar#", REP_POINTER, 2},
};

const Type *type_any(void) {
  static const Type ANY = {.kind = TYPE_VARIABLE, .variable = "a"};
  return &ANY;
}

const Type *type_never(void) {
  static const Type NEVER = {.kind = TYPE_NEVER};
  return &NEVER;
}

const Type *type_primitive(Primitive primitive) {
  static Type types[PRIMITIVE_COUNT];
  types[primitive].kind = TYPE_PRIMITIVE;
  types[primitive].primitive = primitive;
  return &types[primitive];
}

static Type *type_new(Arena *arena, TypeKind kind, const Type *const *args, size_t count) {
  Type *type = NEW(arena, Type);
  type->kind = kind;
  type->args = COPY_ARRAY(arena, const Type *, args, count);
  type->arg_count = count;
  return type;
}

const Type *type_variable(Arena *arena, const char *name) {
  Type *type = type_new(arena, TYPE_VARIABLE, NULL, 0);
  type->variable = name;
  return type;
}

const Type *type_data(Arena *arena, DataType *data, const Type *const *args, size_t count) {
  if (count == 0)
    return &data->type;
  Type *type = type_new(arena, TYPE_DATA, args, count);
  type->data = data;
  return type;
}

const Type *type_function(Arena *arena, const Type *param, const Type *result) {
  Type *type = type_new(arena, TYPE_FUNCTION, NULL, 0);
  type->function.param = param;
  type->function.result = result;
  return type;
}

const Type *type_tuple(Arena *arena, const Type *const *components, size_t count) {
  return type_new(arena, TYPE_TUPLE, components, count);
}

Rep type_rep(const Type *type) {
  switch (type->kind) {
  case TYPE_VARIABLE:
  case TYPE_DATA:
  case TYPE_FUNCTION:
    return REP_LIFTED;
  case TYPE_PRIMITIVE:
    return PRIMITIVES[type->primitive].rep;
  case TYPE_TUPLE:
    return REP_TUPLE;
  case TYPE_NEVER:
    break;
  }
  return REP_NEVER;
}

bool types_agree(const Type *left, const Type *right) {
  if (left->kind == TYPE_NEVER || right->kind == TYPE_NEVER)
    return true;
  if (left->kind != TYPE_TUPLE || right->kind != TYPE_TUPLE)
    return type_rep(left) == type_rep(right);
  if (left->arg_count != right->arg_count)
    return false;
  for (size_t i = 0; i < left->arg_count; i++)
    if (!types_agree(left->args[i], right->args[i]))
      return false;
  return true;
}

bool type_is_class(const Type *type) {
  return type->kind == TYPE_DATA && type->data->is_class;
}

const Type *type_after(const Type *function, size_t arg_count) {
  for (; arg_count > 0; arg_count--) {
    if (function->kind != TYPE_FUNCTION)
      return type_any();
    function = function->function.result;
  }
  return function;
}

Constructor *type_sole_constructor(const Type *type) {
  if (type->kind != TYPE_DATA || type->data->constructors.count != 1)
    return NULL;
  return type->data->constructors.items[0];
}

bool type_is_action(const Type *type) {
  return type->kind == TYPE_FUNCTION && type_rep(type->function.param) == REP_VOID;
}

bool type_is_scalar(const Type *type) {
  Rep rep = type_rep(type);
  return rep == REP_WORD || rep == REP_DOUBLE || rep == REP_FLOAT;
}

bool is_list_type(const DataType *data) {
  return data->is_built_in && data->constructors.count == 2;
}

bool has_no_fields(const DataType *data) {
  for (size_t i = 0; i < data->constructors.count; i++)
    if (data->constructors.items[i]->field_count > 0)
      return false;
  return true;
}

bool is_bare_box(const Constructor *constructor) {
  return constructor->field_count == 1 && !type_is_lifted(constructor->fields[0].type);
}

bool is_character_box(const Constructor *constructor) {
  if (constructor->data->constructors.count != 1 || constructor->field_count != 1)
    return false;
  const Type *type = constructor->fields[0].type;
  return type->kind == TYPE_PRIMITIVE && type->primitive == PRIMITIVE_CHAR;
}

bool is_recursive_field(const Constructor *constructor, size_t index) {
  const Type *type = constructor->fields[index].type;
  return type->kind == TYPE_DATA && type->data == constructor->data;
}

const Type *field_type_in(const Constructor *constructor, size_t index, const Type *whole) {
  const Type *type = constructor->fields[index].type;
  const DataType *data = constructor->data;
  if (type->kind != TYPE_VARIABLE || whole->kind != TYPE_DATA || whole->data != data)
    return type;
  // type_any() is no parameter, even if one is spelt like it.
  for (size_t i = 0; type != type_any() && i < data->param_count && i < whole->arg_count; i++)
    if (data->params[i] == type->variable && type_rep(whole->args[i]) == REP_LIFTED)
      return whole->args[i];
  return type;
}

DataType *data_type_new(Arena *arena, Name module, Name name, Span span) {
  DataType *data = NEW(arena, DataType);
  *data = (DataType){.name = name, .module = module, .span = span};
  data->type = (Type){.kind = TYPE_DATA, .data = data};
  return data;
}

Constructor *data_type_add(Arena *arena, DataType *data, Name name, const Field *fields,
                           size_t count) {
  Constructor *constructor = NEW(arena, Constructor);
  *constructor = (Constructor){name, data, data->constructors.count,
                               COPY_ARRAY(arena, Field, fields, count), count};
  VECTOR_PUSH(arena, &data->constructors, constructor);
  return constructor;
}
