// What inference knows about each entity, and about those that the compiler itself names.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/resolve/resolve.h"
#include <limits.h>
#include <string.h>

typedef struct {
  const char *module, *name;
  bool is_type;
} KnownName;

static const KnownName KNOWN_NAMES[KNOWN_COUNT] = {
#define TYPE(id, module, name) {module, name, true},
#define VALUE(id, module, name) {module, name, false},
#include "frontend/source/infer/known.def"
#undef TYPE
#undef VALUE
};

static const struct {
  const char *name;
  Special special;
} SPECIALS[] = {
    {"$", SPECIAL_APPLY},
    {"$!", SPECIAL_STRICT_APPLY},
    {"seq", SPECIAL_SEQ},
    {"coerce", SPECIAL_COERCE},
    {"reinterpret", SPECIAL_COERCE},
    {"unsafeCoerce", SPECIAL_UNSAFE_COERCE},
    {"unsafeCoerce#", SPECIAL_UNSAFE_COERCE},
    {"tagToEnum#", SPECIAL_TAG_TO_ENUM},
};

EntityTyping *typing_of(Checker *checker, Entity *entity) {
  if (!entity->typing)
    entity->typing = NEW(checker->arena, EntityTyping);
  return entity->typing;
}

Symbol *bind_symbol(Checker *checker, Entity *entity, Ty *type) {
  Symbol *symbol = symbol_new(checker->arena, entity->name, entity->span, type);
  symbol->kind = entity->module ? SYMBOL_GLOBAL : SYMBOL_LOCAL;
  symbol->entity = entity;
  symbol->level = entity->module || entity->signature ? INT_MAX : checker->level;
  symbol->module = entity->module;
  typing_of(checker, entity)->symbol = symbol;
  return symbol;
}

Symbol *global_new(Checker *checker, Module *module, Name name, Span span, Ty *type) {
  Symbol *symbol = symbol_new(checker->arena, name, span, type);
  symbol->kind = SYMBOL_GLOBAL;
  symbol->module = module;
  return symbol;
}

// A function whose result is a variable that occurs nowhere else in its type cannot return.
static bool cannot_return(Arena *arena, Ty *type) {
  if (type->kind != TY_FORALL || type->context.count > 0)
    return false;
  Ty *result = type->body;
  for (const Ty *function; (function = ty_as_function(arena, result));)
    result = function->args[1];
  if (result->kind != TY_VARIABLE)
    return false;
  for (const Ty *function = ty_as_function(arena, type->body); function;
       function = ty_as_function(arena, function->args[1]))
    if (ty_mentions(arena, function->args[0], result))
      return false;
  return true;
}

static Special special_of(Arena *arena, const Symbol *symbol) {
  if (!symbol->module || !symbol->module->in_library)
    return SPECIAL_NOT;
  for (size_t i = 0; i < LENGTH(SPECIALS); i++)
    if (strcmp(symbol->name, SPECIALS[i].name) == 0)
      return SPECIALS[i].special;
  return cannot_return(arena, symbol->type) ? SPECIAL_DIVERGENT : SPECIAL_NOT;
}

static Symbol *declare_signed(Checker *checker, Entity *entity) {
  TypeExpr *signature = entity->kind == ENTITY_FOREIGN ? entity->foreign->type : entity->signature;
  if (!signature)
    internal_error("'%s' is used before its type is inferred", entity->name);
  complete_signature(checker->modules, entity->module, signature);
  Symbol *symbol = bind_symbol(checker, entity, read_signature(checker, signature));
  symbol->special = special_of(checker->arena, symbol);
  if (entity->kind == ENTITY_PRIMOP)
    symbol->kind = SYMBOL_PRIMOP;
  else if (entity->kind == ENTITY_FOREIGN)
    symbol->kind = SYMBOL_FOREIGN;
  else
    symbol->definition = entity->definition;
  return symbol;
}

Symbol *symbol_of(Checker *checker, Entity *entity) {
  EntityTyping *typing = typing_of(checker, entity);
  if (!typing->symbol && entity->kind == ENTITY_CONSTRUCTOR)
    tycon_of(checker, entity->parent);
  return typing->symbol ? typing->symbol : declare_signed(checker, entity);
}

Entity *find_known(Checker *checker, Known known) {
  const KnownName *row = &KNOWN_NAMES[known];
  if (!checker->known[known])
    checker->known[known] = row->is_type ? library_type(checker->modules, row->module, row->name)
                                         : library_value(checker->modules, row->module, row->name);
  return checker->known[known];
}

static Entity *require_known(Checker *checker, Known known) {
  Entity *entity = find_known(checker, known);
  if (!entity)
    internal_error("the library has no %s.%s", KNOWN_NAMES[known].module, KNOWN_NAMES[known].name);
  return entity;
}

Symbol *known_symbol(Checker *checker, Known known) {
  return symbol_of(checker, require_known(checker, known));
}

Ty *known_type(Checker *checker, Known known) {
  return ty_constructor(checker->arena, tycon_of(checker, require_known(checker, known)), NULL, 0);
}

Ty *known_pair(Checker *checker, Known known, Ty *first, Ty *second) {
  return ty_constructor(checker->arena, tycon_of(checker, require_known(checker, known)),
                        (Ty *[]){first, second}, 2);
}

bool is_known_type(Checker *checker, Ty *type, Known known) {
  const TyCon *head = ty_head(checker->arena, type);
  return head && head->entity && head->entity == find_known(checker, known);
}

Symbol *box_constructor(const Ty *box) {
  return box->head->constructors.items[0];
}

Ty *boxed_type(Checker *checker, Ty *type) {
  static const Known BOXES[] = {KNOWN_INT, KNOWN_WORD, KNOWN_CHAR, KNOWN_DOUBLE, KNOWN_FLOAT};
  for (size_t i = 0; i < LENGTH(BOXES); i++) {
    Ty *box = known_type(checker, BOXES[i]);
    if (ty_equal(checker->arena, box_constructor(box)->fields.items[0], type))
      return box;
  }
  return NULL;
}

static Ty *make_unknown(Checker *checker, bool lifted) {
  Ty *unknown = ty_unknown(checker->arena, checker->level, lifted);
  if (checker->rule_notes)
    VECTOR_PUSH(checker->arena, &checker->rule_notes->unknowns, unknown);
  return unknown;
}

Ty *unknown_type(Checker *checker) {
  return make_unknown(checker, false);
}

Ty *unknown_lifted_type(Checker *checker) {
  return make_unknown(checker, true);
}

Ty *list_type(Checker *checker, Ty *element) {
  return ty_constructor(checker->arena, tycon_of(checker, checker->modules->list), &element, 1);
}

Ty *string_type(Checker *checker) {
  if (find_known(checker, KNOWN_STRING))
    return known_type(checker, KNOWN_STRING);
  return list_type(checker, known_type(checker, KNOWN_CHAR));
}

Node *method_node(Checker *checker, Known method, Evidence *evidence, Span span) {
  Node *node = node_symbol(checker->arena, known_symbol(checker, method), span);
  VECTOR_PUSH(checker->arena, &node->dictionaries, evidence);
  return node;
}

Evidence *want_class_of(Checker *checker, Known method, Ty *type, Span span, const char *cause) {
  TyCon *owner = known_symbol(checker, method)->owner;
  return want(checker, ty_constructor(checker->arena, owner, &type, 1), span, cause);
}
