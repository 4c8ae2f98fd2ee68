// Resolves classes and instances (the Report, section 4.3).
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/derive/derive.h"

static Entity *find_method(Resolver *resolver, const ClassDecl *decl, Name name, Span span) {
  Entity *method = map_get(&decl->entity->module->defined_values, name);
  if (method && method->parent == decl->entity)
    return method;
  const Entity *other = find_global(resolver, VALUES, NULL, name);
  const char *advice =
      other && other->kind == ENTITY_METHOD
          ? arena_format(resolver->scratch, "; it belongs to '%s'", other->parent->name)
          : suggest_among(resolver, name, decl->methods);
  report_error(resolver->diagnostics, span, "'%s' is not a method of the class '%s'%s", name,
               decl->entity->name, advice);
  return NULL;
}

void declare_methods(Resolver *resolver, ClassDecl *decl) {
  const ParsedBindings *members = decl->parsed;
  for (size_t i = 0; i < members->annotations.count; i++) {
    const Annotation *annotation = &members->annotations.items[i];
    if (annotation->kind != ANNOTATION_SIGNATURE)
      continue;
    Reference name = annotation->name;
    Entity *method = entity_new(resolver->arena, ENTITY_METHOD, name.name, name.span);
    method->parent = decl->entity;
    method->signature = annotation->type;
    method->method.index = decl->methods.count;
    VECTOR_PUSH(resolver->arena, &decl->methods, method);
    define_global(resolver, method);
  }
  for (size_t i = 0; i < members->annotations.count; i++) {
    const Annotation *annotation = &members->annotations.items[i];
    if (annotation->kind != ANNOTATION_FIXITY)
      continue;
    Entity *method = find_method(resolver, decl, annotation->name.name, annotation->name.span);
    if (method)
      apply_annotation(annotation, method);
  }
}

void resolve_class_head(Resolver *resolver, ClassDecl *decl) {
  Scope scope = open_scope(resolver);
  bind_local(resolver, decl->variable);
  resolve_context(resolver, decl->superclasses);
  TypeExpr *written = NULL, *resolved = NULL;
  for (size_t i = 0; i < decl->methods.count; i++) {
    Entity *method = decl->methods.items[i];
    if (method->signature != written)
      resolved = resolve_signature(resolver, written = method->signature);
    method->signature = resolved;
  }
  close_scope(resolver, scope);
}

// Tells whether a definition implements a method that none before it does.
static bool claim_method(Resolver *resolver, const ClassDecl *decl, Definition *definition,
                         Map *by_name) {
  if (definition->pattern) {
    report_error(resolver->diagnostics, definition->span,
                 "a class or an instance defines only methods, not patterns");
    return false;
  }
  Entity *variable = definition->variables.items[0];
  variable->module = resolver->module;
  definition->method = find_method(resolver, decl, variable->name, variable->span);
  const Entity *earlier = map_get(by_name, variable->name);
  if (earlier) {
    report_error(resolver->diagnostics, variable->span,
                 "'%s' is defined twice\nthe equations of one method must stand together",
                 variable->name);
    report_note(resolver->diagnostics, earlier->span, "the first is here");
    return false;
  }
  map_put(resolver->scratch, by_name, variable->name, variable);
  return definition->method;
}

static void attach_pragmas(Resolver *resolver, const ParsedBindings *members, const Map *by_name) {
  for (size_t i = 0; i < members->annotations.count; i++) {
    const Annotation *annotation = &members->annotations.items[i];
    if (annotation->kind == ANNOTATION_SIGNATURE || annotation->kind == ANNOTATION_FIXITY)
      continue;
    Entity *variable = map_get(by_name, annotation->name.name);
    if (variable)
      apply_annotation(annotation, variable);
    else
      report_error(resolver->diagnostics, annotation->name.span,
                   "the pragma for '%s' has no definition beside it", annotation->name.name);
  }
}

// Returns the definitions that implement methods; leaving out the others contains their errors.
static DefinitionVector resolve_members(Resolver *resolver, const ClassDecl *decl,
                                        const ParsedBindings *members, EntityVector variables) {
  unsigned errors_before = resolver->diagnostics->error_count;
  DefinitionVector methods = {0};
  Map by_name = {0};
  for (size_t i = 0; i < members->definitions.count; i++)
    if (claim_method(resolver, decl, members->definitions.items[i], &by_name))
      VECTOR_PUSH(resolver->arena, &methods, members->definitions.items[i]);
  attach_pragmas(resolver, members, &by_name);
  resolver->contained_errors += resolver->diagnostics->error_count - errors_before;

  Scope scope = open_scope(resolver);
  bind_scoped_variables(resolver, variables);
  for (size_t i = 0; i < methods.count; i++)
    resolve_outermost(resolver, methods.items[i]);
  close_scope(resolver, scope);
  return methods;
}

void resolve_default_methods(Resolver *resolver, ClassDecl *decl) {
  EntityVector variables = {&decl->variable, 1, 1};
  DefinitionVector defaults = resolve_members(resolver, decl, decl->parsed, variables);
  for (size_t i = 0; i < defaults.count; i++)
    defaults.items[i]->method->method.default_method = defaults.items[i];
}

static void reject_declarations(Resolver *resolver, const ParsedBindings *members) {
  for (size_t i = 0; i < members->annotations.count; i++) {
    const Annotation *annotation = &members->annotations.items[i];
    if (annotation->kind == ANNOTATION_SIGNATURE)
      report_error(resolver->diagnostics, annotation->name.span,
                   "signatures in instances are not supported (GHC's InstanceSigs)\n"
                   "the class already gives the type of '%s'",
                   annotation->name.name);
    if (annotation->kind == ANNOTATION_FIXITY)
      report_error(resolver->diagnostics, annotation->name.span,
                   "a method's fixity is declared with its class, not in an instance");
  }
}

// Tells whether the head is sound.
static bool resolve_instance_head(Resolver *resolver, InstanceDecl *instance) {
  unsigned errors_before = resolver->diagnostics->error_count;
  Scope scope = open_scope(resolver);
  bind_locals(resolver, instance->variables);
  resolve_class_name(resolver, &instance->class_name);
  resolver->implicit_variables = instance->variables.count ? NULL : &instance->variables;
  resolve_type(resolver, instance->type);
  resolve_context(resolver, instance->context);
  resolver->implicit_variables = NULL;
  close_scope(resolver, scope);
  return resolver->diagnostics->error_count == errors_before;
}

static void derive_standalone(Resolver *resolver, InstanceDecl *instance) {
  const TypeExpr *type = instance->type;
  const TypeExpr *head = type->kind == TYPE_EXPR_APPLY ? type->apply.head : type;
  if (head->kind != TYPE_EXPR_NAME || head->name.entity->kind != ENTITY_DATA) {
    report_error(resolver->diagnostics, type->span, "instances are derived only for data types");
    return;
  }
  instance->derived_for = head->name.entity->data;
  derive_methods(resolver->set, resolver->module, instance);
}

void resolve_instance(Resolver *resolver, InstanceDecl *instance) {
  if (!resolve_instance_head(resolver, instance))
    return;
  if (!instance->parsed) {
    derive_standalone(resolver, instance);
    return;
  }
  reject_declarations(resolver, instance->parsed);
  instance->methods = resolve_members(resolver, instance->class_name.entity->class_decl,
                                      instance->parsed, instance->variables);
}

void resolve_deriving_clause(Resolver *resolver, DataDecl *data) {
  for (size_t i = 0; i < data->deriving.count; i++) {
    Reference *name = &data->deriving.items[i];
    if (!is_derivable(name->name)) {
      name->entity = find_global(resolver, TYPES, name->qualifier, name->name);
      report_not_derivable(resolver->diagnostics, name);
    } else if (resolve_class_name(resolver, name)) {
      InstanceDecl *instance = NEW(resolver->arena, InstanceDecl);
      *instance = (InstanceDecl){.span = name->span,
                                 .variables = data->params,
                                 .class_name = *name,
                                 .type = type_expr_of_data(resolver->arena, name->span, data),
                                 .derived_for = data,
                                 .infer_context = true};
      derive_methods(resolver->set, resolver->module, instance);
      VECTOR_PUSH(resolver->arena, &resolver->module->instances, instance);
    }
  }
}
