#include "frontend/source/claims/domains.h"

#include "frontend/source/claims/subject.h"
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include <string.h>

// A nested type such as `data T a = T a (T [a])` would need ever more.
enum { MOST_DOMAINS = 300 };

static const Span NOWHERE = {0};

static Entity *find_glue(const Glue *glue, const char *module, const char *name) {
  return library_value(glue->checker->modules, intern_format("Corec.Check.%s", module), name);
}

Node *glue_call(const Glue *glue, const char *module, const char *name, Node *const *args,
                size_t count) {
  Entity *entity = find_glue(glue, module, name);
  if (!entity)
    internal_error("Corec.Check.%s lacks '%s'", module, name);
  Node *function = node_symbol(glue->arena, symbol_of(glue->checker, entity), NOWHERE);
  return node_apply(glue->arena, function, args, count, glue->any);
}

Node *glue_list(const Glue *glue, NodeVector items) {
  Node *list = node_new(glue->arena, NODE_LIST, NOWHERE, list_type(glue->checker, glue->any));
  list->items = items;
  return list;
}

Node *glue_string(const Glue *glue, const char *text) {
  return string_node(glue->checker, text, strlen(text), NOWHERE);
}

bool solves_quietly(Checker *checker) {
  simplify_wanted(checker, 0);
  bool solved = checker->errors.count == 0 && checker->wanted.count == 0;
  checker->errors.count = checker->wanted.count = 0;
  checker->depends_on_error = false;
  return solved;
}

Ty *produced_element(Arena *arena, Ty *type) {
  type = ty_view(arena, type);
  if (type->kind != TY_FORALL || type->variables.count != 1 || type->context.count)
    return NULL;
  Ty *result = type->variables.items[0], *onward = ty_function(arena, result, result);
  Ty *outer = ty_as_function(arena, type->body);
  Ty *step = outer ? ty_as_function(arena, outer->args[0]) : NULL;
  bool is_fold = step && !ty_mentions(arena, step->args[0], result) &&
                 ty_equal(arena, step->args[1], onward) && ty_equal(arena, outer->args[1], onward);
  return is_fold ? step->args[0] : NULL;
}

static Node *give_up(Glue *glue, Ty *type) {
  glue->obstacle = type;
  return NULL;
}

static bool append_domains(Glue *glue, Ty *const *types, size_t count, NodeVector *domains) {
  for (size_t i = 0; i < count; i++) {
    Node *domain = domain_of(glue, types[i]);
    if (!domain)
      return false;
    VECTOR_PUSH(glue->arena, domains, domain);
  }
  return true;
}

static Node *combined(Glue *glue, const char *combinator, Ty *const *types, size_t count) {
  NodeVector parts = {0};
  return append_domains(glue, types, count, &parts)
             ? glue_call(glue, "Domain", combinator, parts.items, parts.count)
             : NULL;
}

// Returns a use of `symbol`, and its result after `count` arguments, whose types are appended.
static Node *use_with_arguments(Glue *glue, Symbol *symbol, size_t count, TyVector *arguments,
                                Ty **result) {
  Node *use = use_symbol(glue->checker, symbol, NOWHERE, &(TyVector){0});
  *result = use->type;
  for (const Ty *arrow; count-- && (arrow = ty_as_function(glue->arena, *result));) {
    VECTOR_PUSH(glue->arena, arguments, arrow->args[0]);
    *result = arrow->args[1];
  }
  return use;
}

// Such a domain may need instances, as that of a set needs Ord.
static Node *library_domain(Glue *glue, Entity *maker, Ty *type) {
  NodeVector parts = {0};
  if (!append_domains(glue, type->args, type->arg_count, &parts))
    return NULL;
  TyVector arguments = {0};
  Ty *domain;
  Node *use =
      use_with_arguments(glue, symbol_of(glue->checker, maker), parts.count, &arguments, &domain);
  expect_type(glue->checker, NOWHERE, type, ty_view(glue->arena, domain)->args[0]);
  return solves_quietly(glue->checker)
             ? node_apply(glue->arena, use, parts.items, parts.count, glue->any)
             : give_up(glue, type);
}

// \value yes no -> case value of { C x y -> yes [x, y]; _ -> no }
static Node *matcher(const Glue *glue, Symbol *constructor, TyVector fields, Ty *type) {
  Arena *arena = glue->arena;
  Symbol *params[] = {symbol_new(arena, intern("value"), NOWHERE, type),
                      symbol_new(arena, intern("yes"), NOWHERE, glue->any),
                      symbol_new(arena, intern("no"), NOWHERE, glue->any)};
  TypedPatVector parts = {0};
  NodeVector items = {0};
  for (size_t i = 0; i < fields.count; i++) {
    Symbol *field = symbol_new(arena, intern("field"), NOWHERE, fields.items[i]);
    VECTOR_PUSH(arena, &parts, typed_pat_variable(arena, field));
    VECTOR_PUSH(arena, &items, node_symbol(arena, field, NOWHERE));
  }
  Node *list = glue_list(glue, items);
  Node *match = node_match(arena, node_symbol(arena, params[0], NOWHERE), NULL, NOWHERE, glue->any);
  bool is_newtype = constructor->owner->sort == TYCON_NEWTYPE && parts.count;
  match_add(arena, match,
            is_newtype ? parts.items[0]
                       : typed_pat_constructor(arena, constructor, parts.items, NOWHERE, type),
            node_apply(arena, node_symbol(arena, params[1], NOWHERE), &list, 1, glue->any));
  match_add(arena, match, typed_pat_new(arena, TYPED_PAT_ANY, NOWHERE, type),
            node_symbol(arena, params[2], NOWHERE));
  return node_lambda(arena, params, LENGTH(params), match);
}

// A constructor of a GADT that cannot have this type is left out.
static bool append_constructor(Glue *glue, Symbol *constructor, Ty *type, NodeVector *all) {
  TyVector fields = {0};
  Ty *result;
  Node *build = use_with_arguments(glue, constructor,
                                   constructor->fields.count - constructor->dictionary_count,
                                   &fields, &result);
  expect_type(glue->checker, NOWHERE, type, result);
  bool fits = glue->checker->errors.count == 0;
  solves_quietly(glue->checker);
  if (!fits)
    return true;
  if (constructor->dictionary_count || ty_has_unknown(glue->arena, build->type))
    return give_up(glue, type) != NULL;
  NodeVector domains = {0};
  if (!append_domains(glue, fields.items, fields.count, &domains))
    return false;
  Node *args[] = {glue_string(glue, constructor->name), glue_list(glue, domains), build,
                  matcher(glue, constructor, fields, type)};
  VECTOR_PUSH(glue->arena, all, glue_call(glue, "Domain", "constructor", args, LENGTH(args)));
  return true;
}

static Node *algebraic_domain(Glue *glue, Ty *type) {
  Arena *arena = glue->arena;
  size_t known = glue->types.count;
  for (size_t i = 0; i < known; i++)
    if (ty_equal(arena, type, glue->types.items[i]))
      return node_symbol(arena, glue->domains.items[i], NOWHERE);
  if (known == MOST_DOMAINS)
    return give_up(glue, ty_constructor(arena, type->head, NULL, 0));
  Symbol *domain = global_new(glue->checker, glue->root, intern("domain"), NOWHERE, glue->any);
  VECTOR_PUSH(arena, &glue->types, type);
  VECTOR_PUSH(arena, &glue->domains, domain);
  NodeVector constructors = {0};
  for (size_t i = 0; i < type->head->constructors.count; i++) {
    if (!append_constructor(glue, type->head->constructors.items[i], type, &constructors)) {
      glue->types.count = glue->domains.count = known;
      return NULL;
    }
  }
  Node *list = glue_list(glue, constructors);
  domain->value = glue_call(glue, "Domain", "algebraic", &list, 1);
  return node_symbol(arena, domain, NOWHERE);
}

Node *domain_of(Glue *glue, Ty *type) {
  Ty *view = ty_view(glue->arena, type), *element = produced_element(glue->arena, view);
  if (element)
    return combined(glue, "producer", &element, 1);
  if (ty_as_function(glue->arena, view))
    return combined(glue, "function", view->args, 2);
  TyCon *head = ty_head(glue->arena, view);
  if (!head || (head->sort != TYCON_DATA && head->sort != TYCON_NEWTYPE) ||
      view->arg_count != head->params.count)
    return give_up(glue, type);
  if (head->entity == glue->checker->modules->list)
    return combined(glue, "list", view->args, 1);
  Entity *maker = head->entity->module->in_library
                      ? find_glue(glue, "Library", intern_format("domain%s", head->name))
                      : NULL;
  if (maker)
    return library_domain(glue, maker, view);
  // A type whose constructors are kept from the file may have invariants, which random values
  // break.
  bool is_concrete =
      head->constructors.count &&
      is_within_reach(glue->checker->modules, glue->root, head->constructors.items[0]->entity);
  bool is_wrapper = head->sort == TYCON_NEWTYPE && head->entity->module->in_library;
  Node *domain = is_concrete || is_wrapper ? algebraic_domain(glue, view) : NULL;
  return domain || is_concrete ? domain : give_up(glue, type);
}
