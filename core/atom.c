// Variables and atoms.
#include "core/expr.h"

#include <string.h>

static size_t variable_count;

Var *var_new(Arena *arena, Name name, const Type *type, Span span) {
  Var *var = NEW(arena, Var);
  *var = (Var){
      .id = variable_count++, .name = name, .type = type, .span = span, .role = ROLE_GENERATED};
  return var;
}

Var *var_copy(Arena *arena, const Var *var) {
  Var *copy = COPY_ARRAY(arena, Var, var, 1);
  copy->id = variable_count++;
  copy->origin = var->origin ? var->origin : (Var *)var;
  copy->exported = false;
  return copy;
}

const Var *var_source(const Var *var) {
  while (var->origin)
    var = var->origin;
  return var;
}

Atom atom_var(Var *var) {
  return (Atom){.kind = ATOM_VAR, .var = var};
}

Atom atom_int(int64_t value) {
  return (Atom){.kind = ATOM_INT, .integer = value};
}

Atom atom_word(uint64_t value) {
  return (Atom){.kind = ATOM_WORD, .integer = (int64_t)value};
}

Atom atom_char(uint32_t value) {
  return (Atom){.kind = ATOM_CHAR, .integer = value};
}

Atom atom_double(double value) {
  return (Atom){.kind = ATOM_DOUBLE, .real = value};
}

Atom atom_float(float value) {
  return (Atom){.kind = ATOM_FLOAT, .real = value};
}

Atom atom_string(Arena *arena, const char *bytes, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  Bytes *string = NEW(arena, Bytes);
  *string = (Bytes){length ? memcpy(copy, bytes, length) : copy, length};
  return (Atom){.kind = ATOM_STRING, .string = string};
}

Atom atom_constructor(Constructor *constructor) {
  return (Atom){.kind = ATOM_CONSTRUCTOR, .constructor = constructor};
}

Atom atom_void(void) {
  return (Atom){.kind = ATOM_VOID};
}

Atom atom_absent(const Type *type) {
  return (Atom){.kind = ATOM_ABSENT, .absent = type};
}

Atom *atoms_of_vars(Arena *arena, Var *const *vars, size_t count) {
  Atom *atoms = NEW_ARRAY(arena, Atom, count);
  for (size_t i = 0; i < count; i++)
    atoms[i] = atom_var(vars[i]);
  return atoms;
}

Var *atom_as_var(Atom atom) {
  return atom.kind == ATOM_VAR ? atom.var : NULL;
}

bool atom_equal(Atom left, Atom right) {
  if (left.kind != right.kind)
    return false;
  switch (left.kind) {
  case ATOM_VAR:
    return left.var == right.var;
  case ATOM_INT:
  case ATOM_WORD:
  case ATOM_CHAR:
  case ATOM_DOUBLE:
  case ATOM_FLOAT:
    return left.integer == right.integer;
  case ATOM_STRING:
    return left.string->length == right.string->length &&
           memcmp(left.string->bytes, right.string->bytes, left.string->length) == 0;
  case ATOM_CONSTRUCTOR:
    return left.constructor == right.constructor;
  case ATOM_ABSENT:
    return type_rep(left.absent) == type_rep(right.absent);
  case ATOM_VOID:
    break;
  }
  return true;
}

const Type *atom_type(Atom atom) {
  switch (atom.kind) {
  case ATOM_VAR:
    return atom.var->type;
  case ATOM_INT:
    return type_primitive(PRIMITIVE_INT);
  case ATOM_WORD:
    return type_primitive(PRIMITIVE_WORD);
  case ATOM_CHAR:
    return type_primitive(PRIMITIVE_CHAR);
  case ATOM_DOUBLE:
    return type_primitive(PRIMITIVE_DOUBLE);
  case ATOM_FLOAT:
    return type_primitive(PRIMITIVE_FLOAT);
  case ATOM_STRING:
    return type_primitive(PRIMITIVE_ADDR);
  case ATOM_CONSTRUCTOR:
    return &atom.constructor->data->type;
  case ATOM_ABSENT:
    return atom.absent;
  case ATOM_VOID:
    break;
  }
  return type_primitive(PRIMITIVE_STATE);
}
