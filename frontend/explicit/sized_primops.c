// From 9.2 on, GHC has Int8#, Word64# and their kin. We hold each in an Int# or a Word#, narrowed,
// so an operation on one is the full-width operation followed by a narrowing.
#include "frontend/explicit/reader.h"

#include <string.h>
#include <strings.h>

typedef struct {
  const char *name;
  bool is_word, is_narrow;
  Primop narrow;
} SizedType;

static const SizedType TYPES[] = {
    {"Int8", false, true, PRIM_INT_NARROW_8},
    {"Word8", true, true, PRIM_WORD_NARROW_8},
    {"Int16", false, true, PRIM_INT_NARROW_16},
    {"Word16", true, true, PRIM_WORD_NARROW_16},
    {"Int32", false, true, PRIM_INT_NARROW_32},
    {"Word32", true, true, PRIM_WORD_NARROW_32},
    {.name = "Int64"},
    {.name = "Word64", .is_word = true},
    {.name = "Int"},
    {.name = "Word", .is_word = true},
};

static const struct {
  const char *name;
  Primop on_int, on_word;
  bool can_overflow;
} OPERATIONS[] = {
    {"plus", PRIM_INT_ADD, PRIM_WORD_ADD, true},
    {"sub", PRIM_INT_SUB, PRIM_WORD_SUB, true},
    {"times", PRIM_INT_MUL, PRIM_WORD_MUL, true},
    {"quot", PRIM_INT_QUOT, PRIM_WORD_QUOT, true},
    {"rem", PRIM_INT_REM, PRIM_WORD_REM, false},
    {"and", PRIM_INT_AND, PRIM_WORD_AND, false},
    {"or", PRIM_INT_OR, PRIM_WORD_OR, false},
    {"xor", PRIM_INT_XOR, PRIM_WORD_XOR, false},
    {"not", PRIM_INT_NOT, PRIM_WORD_NOT, true},
    {"eq", PRIM_INT_EQ, PRIM_WORD_EQ, false},
    {"ne", PRIM_INT_NE, PRIM_WORD_NE, false},
    {"lt", PRIM_INT_LT, PRIM_WORD_LT, false},
    {"le", PRIM_INT_LE, PRIM_WORD_LE, false},
    {"gt", PRIM_INT_GT, PRIM_WORD_GT, false},
    {"ge", PRIM_INT_GE, PRIM_WORD_GE, false},
    {"negate", PRIM_INT_NEGATE, PRIM_INT_NEGATE, true},
};

// Returns the type whose name, in either case, and then `rest` make up `text`; or null.
static const SizedType *type_before(const char *text, const char *rest) {
  for (size_t i = 0; i < LENGTH(TYPES); i++) {
    size_t length = strlen(TYPES[i].name);
    if (strncasecmp(text, TYPES[i].name, length) == 0 && strcmp(text + length, rest) == 0)
      return &TYPES[i];
  }
  return NULL;
}

const Type *find_sized_type(Name name) {
  const SizedType *type = name[0] == 'I' || name[0] == 'W' ? type_before(name, "#") : NULL;
  return type ? type_primitive(type->is_word ? PRIMITIVE_WORD : PRIMITIVE_INT) : NULL;
}

// int64ToInt#, wordToWord8#, int8ToWord8#
static bool find_conversion(Name name, SizedPrimop *sized) {
  const char *middle = strstr(name, "To");
  const SizedType *from = middle ? type_before(name, middle) : NULL;
  const SizedType *to = from ? type_before(middle + strlen("To"), "#") : NULL;
  if (!to)
    return false;
  if (from->is_word != to->is_word)
    sized->steps[sized->step_count++] = to->is_word ? PRIM_INT_TO_WORD : PRIM_WORD_TO_INT;
  if (to->is_narrow)
    sized->steps[sized->step_count++] = to->narrow;
  return true;
}

bool find_sized_primop(Name name, SizedPrimop *sized) {
  *sized = (SizedPrimop){0};
  for (size_t i = 0; i < LENGTH(OPERATIONS); i++) {
    size_t length = strlen(OPERATIONS[i].name);
    const SizedType *type =
        strncmp(name, OPERATIONS[i].name, length) == 0 ? type_before(name + length, "#") : NULL;
    if (!type)
      continue;
    sized->steps[sized->step_count++] =
        type->is_word ? OPERATIONS[i].on_word : OPERATIONS[i].on_int;
    if (type->is_narrow && OPERATIONS[i].can_overflow)
      sized->steps[sized->step_count++] = type->narrow;
    return true;
  }
  return find_conversion(name, sized);
}
