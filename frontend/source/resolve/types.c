// Resolves types, and quantifies signatures (the Report, section 4.1.2).
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"

static Entity *implicit_variable(Resolver *resolver, const Reference *name) {
  EntityVector *variables = resolver->implicit_variables;
  for (size_t i = 0; i < variables->count; i++)
    if (variables->items[i]->name == name->name)
      return variables->items[i];
  Entity *variable = entity_new(resolver->arena, ENTITY_TYPE_VARIABLE, name->name, name->span);
  VECTOR_PUSH(resolver->arena, variables, variable);
  return variable;
}

static Entity *resolve_type_name(Resolver *resolver, Reference *name) {
  if (resolver->implicit_variables && name_is_type_variable(name->name) &&
      !map_get(&resolver->locals[TYPES], name->name))
    return name->entity = implicit_variable(resolver, name);
  Entity *entity = resolve_reference(resolver, TYPES, name);
  if (entity && entity->module == resolver->module && resolver->mentioned_types)
    VECTOR_PUSH(resolver->scratch, resolver->mentioned_types, entity);
  return entity;
}

Entity *resolve_class_name(Resolver *resolver, Reference *name) {
  Entity *entity = resolve_type_name(resolver, name);
  if (!entity || entity->kind == ENTITY_CLASS)
    return entity;
  report_error(resolver->diagnostics, name->span, "expected a class, but '%s' is a %s", name->name,
               entity->kind == ENTITY_TYPE_VARIABLE ? "type variable" : "type");
  return NULL;
}

void resolve_types(Resolver *resolver, TypeExprVector types) {
  for (size_t i = 0; i < types.count; i++)
    resolve_type(resolver, types.items[i]);
}

// Neither `*` nor a variable gets an entity. Inference refuses any other form than these.
static void resolve_kind(Resolver *resolver, TypeExpr *kind) {
  if (kind->kind == TYPE_EXPR_FUNCTION) {
    resolve_kind(resolver, kind->function.param);
    resolve_kind(resolver, kind->function.result);
  } else if (kind->kind == TYPE_EXPR_NAME && name_is_constructor(kind->name.name)) {
    resolve_type_name(resolver, &kind->name);
  }
}

void bind_type_variables(Resolver *resolver, EntityVector variables) {
  bind_locals(resolver, variables);
  for (size_t i = 0; i < variables.count; i++)
    if (variables.items[i]->signature)
      resolve_kind(resolver, variables.items[i]->signature);
}

static void resolve_forall(Resolver *resolver, const Forall *forall) {
  Scope scope = open_scope(resolver);
  bind_type_variables(resolver, forall->variables);
  resolve_types(resolver, forall->context);
  resolve_type(resolver, forall->body);
  close_scope(resolver, scope);
}

void resolve_type(Resolver *resolver, TypeExpr *type) {
  switch (type->kind) {
  case TYPE_EXPR_NAME:
    resolve_type_name(resolver, &type->name);
    return;
  case TYPE_EXPR_APPLY:
    resolve_type(resolver, type->apply.head);
    resolve_types(resolver, type->apply.args);
    return;
  case TYPE_EXPR_FUNCTION:
    resolve_type(resolver, type->function.param);
    resolve_type(resolver, type->function.result);
    return;
  case TYPE_EXPR_KINDED:
    resolve_type(resolver, type->components.items[0]);
    resolve_kind(resolver, type->components.items[1]);
    return;
  case TYPE_EXPR_OPERATORS:
    resolve_types(resolver, type->components);
    associate_type_operators(resolver, type);
    return;
  case TYPE_EXPR_UNREAD:
  case TYPE_EXPR_WILDCARD:
  case TYPE_EXPR_UNBOXED_TUPLE:
    resolve_types(resolver, type->components);
    return;
  case TYPE_EXPR_FORALL:
    resolve_forall(resolver, &type->forall);
    return;
  }
}

void resolve_open_type(Resolver *resolver, TypeExpr *type, EntityVector *free) {
  resolver->implicit_variables = free;
  resolve_type(resolver, type);
  resolver->implicit_variables = NULL;
}

// A signature that starts with `forall` must name all its variables there.
TypeExpr *resolve_signature(Resolver *resolver, TypeExpr *type) {
  bool is_forall = type->kind == TYPE_EXPR_FORALL;
  EntityVector free = {0};
  resolve_open_type(resolver, type, is_forall && type->forall.written ? NULL : &free);
  if (!free.count)
    return type;
  TypeExpr *quantified = type;
  if (!is_forall) {
    quantified = type_expr_new(resolver->arena, TYPE_EXPR_FORALL, type->span);
    quantified->forall.body = type;
  }
  quantified->forall.variables = free;
  return quantified;
}

void bind_scoped_variables(Resolver *resolver, EntityVector variables) {
  if (resolver->module->extensions & EXTENSION_SCOPED_TYPE_VARIABLES)
    bind_locals(resolver, variables);
}

void bind_signature_variables(Resolver *resolver, const TypeExpr *signature) {
  if (signature && signature->kind == TYPE_EXPR_FORALL && signature->forall.written)
    bind_scoped_variables(resolver, signature->forall.variables);
}
