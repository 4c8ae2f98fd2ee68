// Core's types, and the data types that they name.
//
// Types are descriptions, not proofs: nothing is substituted into them, newtypes and quantifiers
// are gone, and a type variable stands for any lifted value. Two things must be true of a binder's
// type. Its representation is that of the value, and if it names a data type, the value is of it.
#ifndef CORE_TYPE_H
#define CORE_TYPE_H

#include "support/name.h"
#include "support/source.h"
#include "support/vector.h"

// How a value is held.
typedef enum {
  REP_LIFTED,  // A pointer to a constructor, a function or a thunk.
  REP_POINTER, // A pointer to a heap object that is never a thunk: an array or a MutVar#.
  REP_WORD,    // Int#, Word#, Char# or Addr#, in 64 bits.
  REP_DOUBLE,
  REP_FLOAT,
  REP_VOID,  // State#: counts toward arity, takes no room.
  REP_TUPLE, // Several results at once. No variable that is used has it, and tuples do not nest.
  REP_NEVER, // The result of what does not return; it agrees with every other.
} Rep;

// The primitive types. Their type arguments are dropped, so `State# s` is `State#`.
typedef enum {
  PRIMITIVE_INT,
  PRIMITIVE_WORD,
  PRIMITIVE_CHAR,
  PRIMITIVE_ADDR,
  PRIMITIVE_DOUBLE,
  PRIMITIVE_FLOAT,
  PRIMITIVE_STATE,
  PRIMITIVE_BYTE_ARRAY,
  PRIMITIVE_MUTABLE_BYTE_ARRAY,
  PRIMITIVE_ARRAY,
  PRIMITIVE_MUTABLE_ARRAY,
  PRIMITIVE_MUT_VAR,
} Primitive;
enum { PRIMITIVE_COUNT = PRIMITIVE_MUT_VAR + 1 };

typedef struct {
  const char *name;
  Rep rep;
  size_t source_arity; // How many type arguments it takes in the source notation.
} PrimitiveInfo;

extern const PrimitiveInfo PRIMITIVES[PRIMITIVE_COUNT];

typedef enum {
  TYPE_VARIABLE,
  TYPE_DATA,
  TYPE_FUNCTION,
  TYPE_PRIMITIVE,
  TYPE_TUPLE, // Unboxed.
  TYPE_NEVER,
} TypeKind;

typedef struct Type Type;
typedef struct DataType DataType;
typedef VECTOR(const Type *) TypeVector;

struct Type {
  TypeKind kind;
  union {
    const char *variable;
    DataType *data;
    Primitive primitive;
    struct {
      const Type *param, *result;
    } function;
  };
  const Type *const *args; // A data type's arguments, perhaps too few; a tuple's components.
  size_t arg_count;
};

typedef struct {
  const Type *type;
  bool strict; // Lifted and always evaluated. Whoever builds the constructor evaluates it first.
  Name label;  // Null outside a record.
  bool unpack; // It has an UNPACK pragma.
} Field;

typedef struct {
  Name name; // Built in: "[]", ":", "()", "(,)" and so on. A class's is "C:Eq".
  DataType *data;
  size_t tag; // Its index among its type's constructors.
  Field *fields;
  size_t field_count;
} Constructor;

struct DataType {
  Name name, module;
  Span span;
  Name *params;
  size_t param_count;
  VECTOR(Constructor *) constructors;
  bool is_class;    // The dictionary of a class: superclasses first, then methods, all lazy.
  bool is_built_in; // A list or a tuple, for which explicit Core cannot declare other fields.
  Type type;        // The data type with no arguments.
};

// Each of these returns a type that needs no arena.
const Type *type_any(void);
const Type *type_never(void);
const Type *type_primitive(Primitive primitive);

// Each of these builds a type, and copies the array that it is given.
const Type *type_variable(Arena *arena, const char *name);
const Type *type_data(Arena *arena, DataType *data, const Type *const *args, size_t count);
const Type *type_function(Arena *arena, const Type *param, const Type *result);
const Type *type_tuple(Arena *arena, const Type *const *components, size_t count);

// Returns how values of the type are held.
Rep type_rep(const Type *type);

// Tells whether a variable of this type may be a thunk. One of TYPE_NEVER always is.
static inline bool type_is_lifted(const Type *type) {
  return type->kind != TYPE_PRIMITIVE && type->kind != TYPE_TUPLE;
}

// Tells whether one type can stand where the other is expected: their representations agree.
bool types_agree(const Type *left, const Type *right);

// Tells whether values of the type are dictionaries.
bool type_is_class(const Type *type);

// Returns what a function gives for so many arguments, or a type variable if its type does not say.
const Type *type_after(const Type *function, size_t arg_count);

// Returns the only constructor of the type, or null if it is not a data type with exactly one.
Constructor *type_sole_constructor(const Type *type);

// Tells whether values of the type are functions of a State#.
bool type_is_action(const Type *type);

// Tells whether the type is a number or an address, with no box.
bool type_is_scalar(const Type *type);

// Tells whether it is the built-in type of lists.
bool is_list_type(const DataType *data);

// Tells whether no constructor of the type has a field.
bool has_no_fields(const DataType *data);

// Tells whether a constructor holds one unlifted value: a number, an array or a mutable variable.
bool is_bare_box(const Constructor *constructor);

// Tells whether a constructor holds just a Char#, and so fits in a reference.
bool is_character_box(const Constructor *constructor);

// Tells whether a field has the data type of its own constructor, as the tail of a list does.
bool is_recursive_field(const Constructor *constructor, size_t index);

// Returns a field's type in a value of type `whole`, which may tell what its parameters stand for.
// A field's type variable is a parameter if it is the same Name.
const Type *field_type_in(const Constructor *constructor, size_t index, const Type *whole);

// Makes a data type with no constructors yet.
DataType *data_type_new(Arena *arena, Name module, Name name, Span span);

// Gives a data type its next constructor; the fields are copied.
Constructor *data_type_add(Arena *arena, DataType *data, Name name, const Field *fields,
                           size_t count);

#endif
