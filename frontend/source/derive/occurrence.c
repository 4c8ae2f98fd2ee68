#include "frontend/source/derive/occurrence.h"

// A synonym whose body is being expanded, with its arguments.
typedef struct Expansion {
  const SynonymDecl *synonym;
  TypeExpr *const *args;
  const struct Expansion *outer;
} Expansion;

static TypeExpr *expand(Arena *arena, TypeExpr *type, const Expansion *inside);

static TypeExprVector expand_each(Arena *arena, TypeExprVector types, const Expansion *inside) {
  TypeExprVector expanded = {0};
  for (size_t i = 0; i < types.count; i++)
    VECTOR_PUSH(arena, &expanded, expand(arena, types.items[i], inside));
  return expanded;
}

// A synonym that refers to itself has been reported, and is left as it is.
static bool can_expand(const Entity *head, size_t arg_count, const Expansion *inside) {
  if (!head || head->kind != ENTITY_SYNONYM || head->synonym->params.count > arg_count)
    return false;
  while (inside && inside->synonym != head->synonym)
    inside = inside->outer;
  return !inside;
}

// The arguments are expanded already.
static TypeExpr *expand_applied(Arena *arena, TypeExpr *head, TypeExprVector args,
                                const Expansion *inside) {
  size_t used = 0;
  const Entity *entity = head->kind == TYPE_EXPR_NAME ? head->name.entity : NULL;
  if (can_expand(entity, args.count, inside)) {
    used = entity->synonym->params.count;
    head = expand(arena, entity->synonym->body, &(Expansion){entity->synonym, args.items, inside});
  }
  for (size_t i = 0; inside && i < inside->synonym->params.count; i++)
    if (inside->synonym->params.items[i] == entity)
      head = inside->args[i];
  if (used == args.count)
    return head;
  return type_expr_apply(arena, head->span, head, args.items + used, args.count - used);
}

// Returns the type without its synonyms and its quantifiers.
static TypeExpr *expand(Arena *arena, TypeExpr *type, const Expansion *inside) {
  if (type->kind == TYPE_EXPR_NAME)
    return expand_applied(arena, type, (TypeExprVector){0}, inside);
  if (type->kind == TYPE_EXPR_APPLY)
    return expand_applied(arena, type->apply.head, expand_each(arena, type->apply.args, inside),
                          inside);
  if (type->kind == TYPE_EXPR_FUNCTION)
    return type_expr_function(arena, expand(arena, type->function.param, inside),
                              expand(arena, type->function.result, inside));
  return type->kind == TYPE_EXPR_FORALL ? expand(arena, type->forall.body, inside) : type;
}

typedef struct {
  const Deriver *deriver;
  bool through_functions;
  const Entity *param;
  const char *obstacle; // Where the parameter was found out of reach, or null.
} Search;

// The type is expanded.
static bool mentions(const TypeExpr *type, const Entity *param) {
  if (type->kind == TYPE_EXPR_FUNCTION)
    return mentions(type->function.param, param) || mentions(type->function.result, param);
  if (type->kind != TYPE_EXPR_APPLY)
    return type->kind == TYPE_EXPR_NAME && param && type->name.entity == param;
  for (size_t i = 0; i < type->apply.args.count; i++)
    if (mentions(type->apply.args.items[i], param))
      return true;
  return mentions(type->apply.head, param);
}

static const ConstructorDecl *as_tuple(const ModuleSet *set, const TypeExpr *type) {
  size_t size = type->apply.args.count;
  const TypeExpr *head = type->apply.head;
  bool is_tuple = size <= MAX_TUPLE_SIZE && head->kind == TYPE_EXPR_NAME && head->name.entity &&
                  head->name.entity == set->tuples[size];
  return is_tuple ? head->name.entity->data->constructors.items[0] : NULL;
}

static void require_only_in_last_argument(Search *search, const TypeExpr *type) {
  bool elsewhere = mentions(type->apply.head, search->param);
  for (size_t i = 0; i + 1 < type->apply.args.count; i++)
    elsewhere |= mentions(type->apply.args.items[i], search->param);
  if (elsewhere)
    search->obstacle = "other than as the last argument of a type";
}

// A type is `negative` if it is to the left of an odd number of arrows.
static Occurrence search_type(Search *search, const TypeExpr *type, bool negative) {
  Arena *arena = search->deriver->arena;
  Occurrence found = {.kind = OCCURS_NOWHERE};
  if (!mentions(type, search->param))
    return found;
  if (type->kind == TYPE_EXPR_NAME) {
    found.kind = OCCURS_HERE;
    if (negative)
      search->obstacle = "as the argument of a function";
  } else if (type->kind == TYPE_EXPR_FUNCTION) {
    found.kind = OCCURS_IN_FUNCTION;
    VECTOR_PUSH(arena, &found.parts, search_type(search, type->function.param, !negative));
    VECTOR_PUSH(arena, &found.parts, search_type(search, type->function.result, negative));
    if (!search->through_functions)
      search->obstacle = "in the type of a function";
  } else {
    TypeExprVector args = type->apply.args;
    found.constructor = as_tuple(search->deriver->set, type);
    found.kind = found.constructor ? OCCURS_IN_FIELDS : OCCURS_IN_FUNCTOR;
    if (!found.constructor)
      require_only_in_last_argument(search, type);
    for (size_t i = found.constructor ? 0 : args.count - 1; i < args.count; i++)
      VECTOR_PUSH(arena, &found.parts, search_type(search, args.items[i], negative));
  }
  return found;
}

// A constructor in GADT syntax names the parameter itself. Returns null if it puts a type there.
static const Entity *last_param(const Deriver *deriver, const ConstructorDecl *constructor) {
  EntityVector params = deriver->data->params;
  if (!constructor->result)
    return params.items[params.count - 1];
  const TypeExpr *result = expand(deriver->arena, constructor->result, NULL);
  if (result->kind != TYPE_EXPR_APPLY)
    return NULL;
  const TypeExpr *last = result->apply.args.items[result->apply.args.count - 1];
  const Entity *name = last->kind == TYPE_EXPR_NAME ? last->name.entity : NULL;
  return name && name->kind == ENTITY_TYPE_VARIABLE ? name : NULL;
}

const Occurrence *find_occurrences(const Deriver *deriver, bool through_functions) {
  const DataDecl *data = deriver->data;
  Occurrence *found = NEW_ARRAY(deriver->arena, Occurrence, data->constructors.count + 1);
  for (size_t i = 0; i < data->constructors.count; i++) {
    const ConstructorDecl *constructor = data->constructors.items[i];
    Search search = {deriver, through_functions, last_param(deriver, constructor), NULL};
    found[i] = (Occurrence){.kind = OCCURS_IN_FIELDS, .constructor = constructor};
    for (size_t j = 0; j < constructor->fields.count; j++) {
      const TypeExpr *field = expand(deriver->arena, constructor->fields.items[j].type, NULL);
      VECTOR_PUSH(deriver->arena, &found[i].parts, search_type(&search, field, false));
    }
    if (search.obstacle) {
      report_error(deriver->set->diagnostics, deriver->span,
                   "cannot derive '%s' for '%s': the constructor '%s' uses '%s' %s",
                   deriver->instance->class_name.name, data->entity->name,
                   constructor->entity->name, search.param->name, search.obstacle);
      return NULL;
    }
  }
  return found;
}
