// Data types, synonyms and classes.
//
// A class becomes a data type with one constructor, and its methods become that type's selectors:
//
//   class Eq a => Ord a where        data Ord a = C:Ord (Eq a) (a -> a -> Bool)
//     (<) :: a -> a -> Bool    ==>   $p1Ord = \d -> case d of C:Ord eq _ -> eq
//                                    (<)    = \d -> case d of C:Ord _ lt -> lt
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"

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
  if (entity->kind == ENTITY_DATA && entity->data->is_unboxed_sum) {
    tycon_new(checker, entity, TYCON_UNBOXED_SUM, entity->data->params, checker->unlifted_kind);
  } else if (entity->kind == ENTITY_DATA) {
    tycon_new(checker, entity, entity->data->is_newtype ? TYCON_NEWTYPE : TYCON_DATA,
              entity->data->params, checker->lifted_kind);
  } else if (entity->kind == ENTITY_SYNONYM) {
    tycon_new(checker, entity, TYCON_SYNONYM, entity->synonym->params, unknown_kind(checker));
  } else if (entity->kind == ENTITY_CLASS) {
    tycon_new(checker, entity, TYCON_CLASS, entity->class_decl->params, checker->constraint_kind)
        ->class_info = NEW(checker->arena, Class);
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

static Ty *function_of(Arena *arena, TyVector params, Ty *result) {
  for (size_t i = params.count; i-- > 0;)
    result = ty_function(arena, params.items[i], result);
  return result;
}

static void add_constructor(Arena *arena, TyCon *owner, Symbol *symbol) {
  symbol->kind = SYMBOL_CONSTRUCTOR;
  symbol->owner = owner;
  symbol->index = owner->constructors.count;
  VECTOR_PUSH(arena, &owner->constructors, symbol);
}

// Restates a constructor in terms of its owner's parameters. A variable that is an argument of the
// result, for the first time, becomes that parameter; any other argument becomes an index.
static void restate_constructor(Arena *arena, Symbol *constructor, TyVector variables,
                                const Ty *result) {
  TyVector params = constructor->owner->params;
  Ty **values = NEW_ARRAY(arena, Ty *, variables.count);
  for (size_t i = 0; result && i < params.count; i++) {
    size_t place = 0;
    while (place < variables.count &&
           (values[place] || variables.items[place] != ty_view(arena, result->args[i])))
      place++;
    if (place < variables.count) {
      values[place] = params.items[i];
      continue;
    }
    constructor->indices =
        constructor->indices ? constructor->indices : NEW_ARRAY(arena, Ty *, params.count);
    constructor->indices[i] = result->args[i];
  }
  for (size_t i = 0; i < variables.count; i++)
    if (!values[i]) {
      values[i] = ty_variable(arena, variables.items[i]->name, 0);
      values[i]->core = type_any(); // Core would take it for a parameter of the same name.
      VECTOR_PUSH(arena, &constructor->existentials, values[i]);
    }
  for (size_t i = 0; i < constructor->fields.count; i++)
    constructor->fields.items[i] =
        ty_substitute(arena, constructor->fields.items[i], variables, values);
  for (size_t i = 0; constructor->indices && i < params.count; i++)
    if (constructor->indices[i])
      constructor->indices[i] = ty_substitute(arena, constructor->indices[i], variables, values);
}

// Returns the result of a constructor in GADT syntax, or null if it has none that will do.
static Ty *read_result(Checker *checker, const TyCon *tycon, const ConstructorDecl *decl) {
  Ty *result = decl->result
                   ? ty_view(checker->arena, read_type(checker, decl->result, checker->lifted_kind))
                   : NULL;
  if (!result || ty_head(checker->arena, result) == tycon)
    return result;
  if (result->kind != TY_UNKNOWN)
    type_error(checker, decl->result->span, "the constructor '%s' must give a '%s', not '%s'",
               decl->entity->name, tycon->name, show_one_ty(checker->arena, result));
  return NULL;
}

static Symbol *define_constructor(Checker *checker, TyCon *tycon, const ConstructorDecl *decl) {
  Arena *arena = checker->arena;
  Symbol *symbol = bind_symbol(checker, decl->entity, NULL);
  add_constructor(arena, tycon, symbol);
  TyVector variables = type_variables_of(checker, decl->variables), quantified = {0}, fields = {0};
  TyVector context = read_context(checker, decl->context);
  for (size_t i = 0; i < decl->fields.count; i++)
    VECTOR_PUSH(arena, &fields,
                read_type(checker, decl->fields.items[i].type,
                          tycon->sort == TYCON_NEWTYPE ? checker->lifted_kind : NULL));
  Ty *result = read_result(checker, tycon, decl);
  append_types(arena, &quantified, result ? (TyVector){0} : tycon->params);
  append_types(arena, &quantified, variables);
  symbol->type =
      ty_forall(arena, quantified, context,
                function_of(arena, fields, result ? result : applied_to_params(arena, tycon)));
  append_types(arena, &symbol->fields, context);
  append_types(arena, &symbol->fields, fields);
  symbol->dictionary_count = context.count;
  restate_constructor(arena, symbol, variables, result);
  return symbol;
}

// The constructors that share a field must agree on its type.
static void check_shared_fields(Checker *checker, const TyCon *tycon) {
  Map types = {0};
  for (size_t i = 0; tycon->constructors.count > 1 && i < tycon->constructors.count; i++) {
    const Symbol *constructor = tycon->constructors.items[i];
    for (size_t j = constructor->dictionary_count; j < constructor->fields.count; j++) {
      const Reference *label = &field_declaration(constructor, j)->label;
      if (!label->entity || !label->entity->signature)
        continue;
      Ty *earlier = map_get(&types, label->entity), *type = constructor->fields.items[j];
      if (earlier && !constructor->existentials.count)
        expect_type(checker, label->span, earlier, type);
      else if (!constructor->existentials.count)
        map_put(checker->arena, &types, label->entity, type);
    }
  }
}

static void define_data(Checker *checker, TyCon *tycon, const DataDecl *decl) {
  for (size_t i = 0; i < decl->constructors.count; i++) {
    const Symbol *constructor = define_constructor(checker, tycon, decl->constructors.items[i]);
    if (!decl->is_newtype)
      continue;
    tycon->body = constructor->fields.items[0];
    if (constructor->existentials.count > 0 || constructor->indices)
      type_error(
          checker, constructor->span,
          "the constructor of a newtype can neither hide a type nor fix a parameter; use 'data'");
  }
  check_shared_fields(checker, tycon);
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
  Definition *definition = method->entity->method.default_method;
  if (!definition)
    return NULL;
  const Entity *variable = definition->variables.items[0];
  Symbol *symbol = global_new(checker, method->module, intern_format("$dm%s", method->name),
                              variable->span, method->type);
  const TypeExpr *signature = method->entity->method.default_signature;
  if (signature)
    symbol->type = ty_forall(checker->arena, method->type->variables, method->type->context,
                             read_type(checker, signature, checker->lifted_kind));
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
  Ty *type = function_of(arena, fields, applied_to_params(arena, tycon));
  Symbol *constructor = global_new(checker, entity->module, name, entity->span,
                                   ty_forall(arena, tycon->params, (TyVector){0}, type));
  constructor->fields = fields;
  add_constructor(arena, tycon, constructor);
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
  for (size_t i = 0; i < group.count; i++)
    if (group.items[i]->module->extensions & EXTENSION_POLY_KINDS)
      generalise_kind(checker, group.items[i]);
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

Node *constructor_value(Checker *checker, Symbol *constructor) {
  Node *node = node_symbol(checker->arena, constructor, constructor->span);
  node->type = function_of(checker->arena, constructor->fields,
                           applied_to_params(checker->arena, constructor->owner));
  return node;
}
