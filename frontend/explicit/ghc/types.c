// The types that only GHC has.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/explicit/ghc/syntax.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

static const Type COERCION = {.kind = TYPE_VARIABLE, .variable = "coercion"};
static const Type EQUALITY = {.kind = TYPE_VARIABLE, .variable = "equality"};
static const Type CALL_STACK = {.kind = TYPE_VARIABLE, .variable = "callStack"};

const Type *coercion_type(void) {
  return &COERCION;
}

const Type *equality_type(void) {
  return &EQUALITY;
}

const Type *call_stack_type(void) {
  return &CALL_STACK;
}

bool is_ghc_evidence(const Type *type) {
  return type == &COERCION || type == &EQUALITY || type == &CALL_STACK;
}

static bool is(Name name, const char *text) {
  return strcmp(name, text) == 0;
}

const Type *translate_ghc_type(Reader *reader, const WrittenType *written) {
  Name spelling = written->name.text, module = qualifier_of(spelling), name = unqualified(spelling);
  if (is(spelling, GHC_COERCION_TYPE))
    return &COERCION;
  if (is(spelling, GHC_CALL_STACK_TYPE))
    return &CALL_STACK;
  if (is(spelling, GHC_SUM_TYPE))
    return &data_for_sum(reader, written->args)->type;
  const DataType *sum = map_get(&reader->linkage->sum_synonyms, spelling);
  if (sum)
    return &sum->type;
  if (!reader->file->from_ghc || (module && !has_prefix(module, "GHC.")))
    return NULL;
  if (is(spelling, GHC_EQUALITY_CLASS) || is(name, "Coercible"))
    return &EQUALITY;
  if (module && strstr(module, ".Stack.Types"))
    return &CALL_STACK;
  if (is(name, "StablePtr#"))
    return type_primitive(PRIMITIVE_ADDR);
  if (is(name, "Void#"))
    return type_primitive(PRIMITIVE_STATE);
  if (is(name, "Unit#"))
    return written->args.count ? NULL : type_tuple(reader->arena, NULL, 0);
  return find_sized_type(name);
}
