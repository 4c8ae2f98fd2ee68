#include "core/foreign.h"

const CTypeInfo C_TYPES[C_TYPE_COUNT] = {
    [C_VOID] = {"void", "void", PRIMITIVE_STATE},
    [C_INT8] = {"int8", "int8_t", PRIMITIVE_INT},
    [C_INT16] = {"int16", "int16_t", PRIMITIVE_INT},
    [C_INT32] = {"int32", "int32_t", PRIMITIVE_INT},
    [C_INT64] = {"int64", "int64_t", PRIMITIVE_INT},
    [C_UINT8] = {"uint8", "uint8_t", PRIMITIVE_WORD},
    [C_UINT16] = {"uint16", "uint16_t", PRIMITIVE_WORD},
    [C_UINT32] = {"uint32", "uint32_t", PRIMITIVE_WORD},
    [C_UINT64] = {"uint64", "uint64_t", PRIMITIVE_WORD},
    [C_CHAR] = {"char32", "uint32_t", PRIMITIVE_CHAR},
    [C_FLOAT] = {"float", "float", PRIMITIVE_FLOAT},
    [C_DOUBLE] = {"double", "double", PRIMITIVE_DOUBLE},
    [C_POINTER] = {"pointer", "void *", PRIMITIVE_ADDR},
    [C_BYTES] = {"bytes", "void *", PRIMITIVE_BYTE_ARRAY},
};

const Type *foreign_result_type(Arena *arena, const Foreign *foreign) {
  const Type *value = type_primitive(C_TYPES[foreign->result].primitive);
  if (!foreign->has_effects || foreign->result == C_VOID)
    return value;
  return type_tuple(arena, (const Type *[]){type_primitive(PRIMITIVE_STATE), value}, 2);
}

const char *foreign_entity(Arena *arena, const Foreign *foreign) {
  const char *safety = foreign->unsafe ? "unsafe " : "";
  if (foreign->kind == FOREIGN_DYNAMIC)
    return arena_format(arena, "%sdynamic", safety);
  return arena_format(arena, "%s\"%s%s\"", safety, foreign->kind == FOREIGN_ADDRESS ? "&" : "",
                      foreign->symbol);
}
