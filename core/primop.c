// Builds the primop table, reading each row's Core type out of its signature.
#include "core/primop.h"

#include "support/map.h"
#include <string.h>

// Filled in on first use, and constant from then on.
static struct {
  Arena arena;
  Map by_name;
  PrimopInfo rows[PRIMOP_COUNT];
} table = {.rows = {
#define PRIMOP(id, spelling, type, ...)                                                            \
  {.name = (spelling), .signature = (type), .effects = __VA_ARGS__},
#include "core/primops.def"
#undef PRIMOP
           }};

static bool accept(const char **cursor, const char *text) {
  if (strncmp(*cursor, text, strlen(text)) != 0)
    return false;
  *cursor += strlen(text);
  return true;
}

static const Type *read_type(const char **cursor);

// operand ::= '(# ' type {', ' type} ' #)' | '(' type ')' | name {' ' letter}
static const Type *read_operand(const char **cursor) {
  if (accept(cursor, "(# ")) {
    TypeVector components = {0};
    do
      VECTOR_PUSH(&table.arena, &components, read_type(cursor));
    while (accept(cursor, ", "));
    accept(cursor, " #)");
    return type_tuple(&table.arena, components.items, components.count);
  }
  if (accept(cursor, "(")) {
    const Type *type = read_type(cursor);
    accept(cursor, ")");
    return type;
  }
  if (accept(cursor, "never"))
    return type_never();
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
    if (accept(cursor, PRIMITIVES[primitive].name)) {
      *cursor += strlen(" a") * PRIMITIVES[primitive].source_arity;
      return type_primitive((Primitive)primitive);
    }
  *cursor += strlen("a");
  return type_any();
}

// type ::= operand [' -> ' type]
static const Type *read_type(const char **cursor) {
  const Type *type = read_operand(cursor);
  return accept(cursor, " -> ") ? type_function(&table.arena, type, read_type(cursor)) : type;
}

static void fill_table(void) {
  for (PrimopInfo *row = table.rows; row < table.rows + PRIMOP_COUNT; row++) {
    const char *cursor = row->signature;
    const Type *type = read_type(&cursor);
    for (; type->kind == TYPE_FUNCTION; type = type->function.result)
      row->params[row->arity++] = type->function.param;
    row->result = type;
    row->name = intern(row->name);
    map_put(&table.arena, &table.by_name, row->name, row);
  }
}

const PrimopInfo *primop_info(Primop primop) {
  if (!table.rows[primop].result)
    fill_table();
  return &table.rows[primop];
}

bool primop_find(Name name, Primop *primop) {
  const PrimopInfo *first = primop_info((Primop)0);
  const PrimopInfo *row = map_get(&table.by_name, name);
  if (row)
    *primop = (Primop)(row - first);
  return row != NULL;
}
