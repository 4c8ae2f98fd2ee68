// Data types, synonyms and classes.
//
// A class becomes a data type with one constructor, and its methods become that type's selectors:
//
//   class Eq a => Ord a where        data Ord a = C:Ord (Eq a) (a -> a -> Bool)
//     (<) :: a -> a -> Bool    ==>   $p1Ord = \d -> case d of C:Ord eq _ -> eq
//                                    (<)    = \d -> case d of C:Ord _ lt -> lt
#include "frontend/source/infer/checker.h"

static TyCon *tycon_new(Checker *checker, Entity *entity, TyConSort sort, EntityVector params,
                        Ty *result_kind) {
  TyCon *tycon = NEW(checker->arena, TyCon);
  *tycon = (TyCon){.sort = sort, .name = entity->name, .entity = entity};
  tycon->params = type_variables_of(checker, params);
  Ty *kind = result_kind;
  for (size_t i = params.count; i-- > 0;)
    kind = ty_function(checker->arena, params.items[i]->typing->kind, kind);
  *typing_of(checker, entity) = (EntityTyping){.tycon = tycon, .kind = kind};
  return tycon;
}

static void declare_built_in(Checker *checker, Entity *entity, TyCon *tycon, size_t arity,
                             Ty *kind) {
  for (size_t i = 0; i < arity; i++)
    kind = ty_function(checker->arena, checker->lifted_kind, kind);
  *typing_of(checker, entity) = (EntityTyping){.tycon = tycon, .kind = kind};
}

// Gives a type its constructor and the outline of its kind, so that its group can refer to it.
static void declare_head(Checker *checker, Entity *entity) {
  if (entity->kind == ENTITY_DATA) {
    tycon_new(checker, entity, entity->data->is_newtype ? TYCON_NEWTYPE : TYCON_DATA,
              entity->data->params, checker->lifted_kind);
  } else if (entity->kind == ENTITY_SYNONYM) {
    tycon_new(checker, entity, TYCON_SYNONYM, entity->synonym->params, unknown_kind(checker));
  } else if (entity->kind == ENTITY_CLASS) {
    EntityVector params = {&entity->class_decl->variable, 1, 1};
    tycon_new(checker, entity, TYCON_CLASS, params, checker->constraint_kind)->class_info =
        NEW(checker->arena, Class);
  } else if (entity->kind == ENTITY_PRIMITIVE) {
    declare_built_in(checker, entity, checker->primitives[entity->primitive]->head,
                     PRIMITIVES[entity->primitive].source_arity, checker->unlifted_kind);
  } else {
    declare_built_in(checker, entity, arrow_tycon(), 2, checker->lifted_kind);
  }
}

static Ty *applied_to_params(Arena *arena, TyCon *tycon) {
  return ty_constructor(arena, tycon, tycon->params.items, tycon->params.count);
}

static void add_constructor(Arena *arena, TyCon *owner, Symbol *symbol, TyVector fields) {
  Ty *type = applied_to_params(arena, owner);
  for (size_t i = fields.count; i-- > 0;)
    type = ty_function(arena, fields.items[i], type);
  symbol->kind = SYMBOL_CONSTRUCTOR;
  symbol->type = ty_forall(arena, owner->params, (TyVector){0}, type);
  symbol->owner = owner;
  symbol->index = owner->constructors.count;
  symbol->fields = fields;
  VECTOR_PUSH(arena, &owner->constructors, symbol);
}

static void define_data(Checker *checker, TyCon *tycon, const DataDecl *decl) {
  Ty *field_kind = decl->is_newtype ? checker->lifted_kind : NULL;
  for (size_t i = 0; i < decl->constructors.count; i++) {
    const ConstructorDecl *constructor = decl->constructors.items[i];
    TyVector fields = {0};
    for (size_t j = 0; j < constructor->fields.count; j++)
      VECTOR_PUSH(checker->arena, &fields,
                  read_type(checker, constructor->fields.items[j].type, field_kind));
    add_constructor(checker->arena, tycon, bind_symbol(checker, constructor->entity, NULL), fields);
    if (decl->is_newtype && fields.count == 1)
      tycon->body = fields.items[0];
  }
}

static void define_synonym(Checker *checker, TyCon *tycon, const SynonymDecl *decl) {
  Ty *kind = decl->entity->typing->kind;
  for (size_t i = 0; i < decl->params.count; i++)
    kind = kind->args[1];
  tycon->body = read_type(checker, decl->body, kind);
}

static void add_selector(Arena *arena, TyCon *owner, Symbol *symbol, Ty *field) {
  TyVector context = {0};
  VECTOR_PUSH(arena, &context, applied_to_params(arena, owner));
  symbol->kind = SYMBOL_SELECTOR;
  symbol->type = ty_forall(arena, owner->params, context, field);
  symbol->owner = owner;
  symbol->index = owner->class_info->selectors.count;
  VECTOR_PUSH(arena, &owner->class_info->selectors, symbol);
}

static Symbol *default_method(Checker *checker, const Symbol *method) {
  const Definition *definition = method->entity->method.default_method;
  if (!definition)
    return NULL;
  const Entity *variable = definition->variables.items[0];
  Symbol *symbol = global_new(checker, method->module, intern_format("$dm%s", method->name),
                              variable->span, method->type);
  symbol->entity = variable;
  symbol->definition = definition;
  return symbol;
}

static void define_class(Checker *checker, TyCon *tycon, const ClassDecl *decl) {
  Arena *arena = checker->arena;
  const Entity *entity = decl->entity;
  Class *info = tycon->class_info;
  info->superclasses = read_context(checker, decl->superclasses);
  info->defaults = NEW_ARRAY(arena, Symbol *, decl->methods.count);
  TyVector fields = {0};
  for (size_t i = 0; i < info->superclasses.count; i++) {
    Name name = intern_format("$p%zu%s", i + 1, entity->name);
    VECTOR_PUSH(arena, &fields, info->superclasses.items[i]);
    add_selector(arena, tycon, global_new(checker, entity->module, name, entity->span, NULL),
                 info->superclasses.items[i]);
  }
  for (size_t i = 0; i < decl->methods.count; i++) {
    Symbol *method = bind_symbol(checker, decl->methods.items[i], NULL);
    Ty *type = read_type(checker, method->entity->signature, checker->lifted_kind);
    VECTOR_PUSH(arena, &fields, type);
    add_selector(arena, tycon, method, type);
    require_determined(checker, method->span, tycon->params, method->type->context, type);
    info->defaults[i] = default_method(checker, method);
  }
  Name name = intern_format("C:%s", entity->name);
  add_constructor(arena, tycon, global_new(checker, entity->module, name, entity->span, NULL),
                  fields);
}

void declare_types(Checker *checker, EntityVector group) {
  if (group.count == 0 || group.items[0]->typing)
    return;
  for (size_t i = 0; i < group.count; i++)
    declare_head(checker, group.items[i]);
  for (size_t i = 0; i < group.count; i++)
    if (group.items[i]->kind == ENTITY_SYNONYM)
      define_synonym(checker, group.items[i]->typing->tycon, group.items[i]->synonym);
  for (size_t i = 0; i < group.count; i++) {
    const Entity *entity = group.items[i];
    if (entity->kind == ENTITY_DATA)
      define_data(checker, entity->typing->tycon, entity->data);
    else if (entity->kind == ENTITY_CLASS)
      define_class(checker, entity->typing->tycon, entity->class_decl);
  }
  default_kinds(checker);
}

// Built-in types are declared on first use, which may be in the middle of another declaration.
TyCon *tycon_of(Checker *checker, Entity *entity) {
  if (!entity->typing) {
    TyVector unknown_kinds = checker->unknown_kinds;
    checker->unknown_kinds = (TyVector){0};
    declare_types(checker, (EntityVector){&entity, 1, 1});
    checker->unknown_kinds = unknown_kinds;
  }
  return entity->typing->tycon;
}

Node *selector_value(Checker *checker, const Symbol *selector) {
  Arena *arena = checker->arena;
  Span span = selector->span;
  Symbol *constructor = selector->owner->constructors.items[0];
  TyVector fields = constructor->fields;
  Symbol *dictionary =
      symbol_new(arena, intern("dictionary"), span, selector->type->context.items[0]);
  Symbol *field = symbol_new(arena, intern("member"), span, fields.items[selector->index]);
  Shape **parts = NEW_ARRAY(arena, Shape *, fields.count);
  for (size_t i = 0; i < fields.count; i++)
    parts[i] = i == selector->index ? shape_variable(arena, field)
                                    : shape_new(arena, SHAPE_ANY, span, fields.items[i]);
  Node *match = node_match(arena, node_symbol(arena, dictionary, span), NULL, span, field->type);
  match_add(arena, match, shape_constructor(arena, constructor, parts, span, dictionary->type),
            node_symbol(arena, field, span));
  return node_lambda(arena, &dictionary, 1, match);
}
