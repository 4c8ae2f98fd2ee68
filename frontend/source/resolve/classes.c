// Resolves classes and instances (the Report, section 4.3).
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/derive/derive.h"
#include <string.h>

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
    if (annotation->kind != ANNOTATION_FIXITY && annotation->kind != ANNOTATION_DEFAULT_SIGNATURE)
      continue;
    Entity *method = find_method(resolver, decl, annotation->name.name, annotation->name.span);
    if (method)
      apply_annotation(annotation, method);
  }
}

void resolve_class_head(Resolver *resolver, ClassDecl *decl) {
  Scope scope = open_scope(resolver);
  bind_type_variables(resolver, decl->params);
  resolve_types(resolver, decl->superclasses);
  TypeExpr *written = NULL, *resolved = NULL;
  for (size_t i = 0; i < decl->methods.count; i++) {
    Entity *method = decl->methods.items[i];
    if (method->signature != written)
      resolved = resolve_signature(resolver, written = method->signature);
    method->signature = resolved;
    if (method->method.default_signature)
      method->method.default_signature =
          resolve_signature(resolver, method->method.default_signature);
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

// In an instance, a signature also belongs to the definition beside it.
static void attach_annotations(Resolver *resolver, const ParsedBindings *members, bool in_instance,
                               const Map *by_name) {
  for (size_t i = 0; i < members->annotations.count; i++) {
    const Annotation *annotation = &members->annotations.items[i];
    bool is_pragma = annotation->kind >= ANNOTATION_INLINING;
    Entity *variable = map_get(by_name, annotation->name.name);
    if (!is_pragma && !in_instance)
      continue;
    if (!is_pragma && annotation->kind != ANNOTATION_SIGNATURE)
      report_error(resolver->diagnostics, annotation->name.span,
                   "a method's %s is declared with its class, not in an instance",
                   annotation->kind == ANNOTATION_FIXITY ? "fixity" : "default signature");
    else if (!variable)
      report_error(resolver->diagnostics, annotation->name.span,
                   "the %s for '%s' has no definition beside it",
                   is_pragma ? "pragma" : "signature", annotation->name.name);
    else if (is_pragma)
      apply_annotation(annotation, variable);
    else if (i > 0 && annotation->type == annotation[-1].type &&
             map_has(by_name, annotation[-1].name.name))
      variable->signature = ((Entity *)map_get(by_name, annotation[-1].name.name))->signature;
    else
      variable->signature = resolve_signature(resolver, annotation->type);
  }
}

// Returns the definitions that implement methods; leaving out the others contains their errors.
static DefinitionVector resolve_members(Resolver *resolver, const ClassDecl *decl,
                                        const ParsedBindings *members, EntityVector variables) {
  DefinitionVector methods = {0};
  Map by_name = {0};
  for (size_t i = 0; i < members->definitions.count; i++)
    if (claim_method(resolver, decl, members->definitions.items[i], &by_name))
      VECTOR_PUSH(resolver->arena, &methods, members->definitions.items[i]);
  Scope scope = open_scope(resolver);
  bind_locals(resolver, variables);
  attach_annotations(resolver, members, members != decl->parsed, &by_name);
  close_scope(resolver, scope);

  scope = open_scope(resolver);
  bind_scoped_variables(resolver, variables);
  for (size_t i = 0; i < methods.count; i++)
    resolve_outermost(resolver, methods.items[i]);
  close_scope(resolver, scope);
  return methods;
}

void resolve_default_methods(Resolver *resolver, ClassDecl *decl) {
  DefinitionVector defaults = resolve_members(resolver, decl, decl->parsed, decl->params);
  for (size_t i = 0; i < defaults.count; i++)
    defaults.items[i]->method->method.default_method = defaults.items[i];
}

// Tells whether the head is sound.
static bool resolve_instance_head(Resolver *resolver, InstanceDecl *instance) {
  unsigned errors_before = resolver->diagnostics->error_count;
  Scope scope = open_scope(resolver);
  for (size_t i = 0; instance->infer_context && i < instance->variables.count; i++) {
    open_scope(resolver); // Their declaration has been checked for repeats.
    bind_local(resolver, instance->variables.items[i]);
  }
  if (!instance->infer_context)
    bind_type_variables(resolver, instance->variables);
  resolve_class_name(resolver, &instance->class_name);
  bool is_open = instance->infer_context || !instance->variables.count;
  resolver->implicit_variables = is_open ? &instance->variables : NULL;
  resolve_types(resolver, instance->types);
  resolve_types(resolver, instance->context);
  if (instance->via)
    resolve_type(resolver, instance->via);
  resolver->implicit_variables = NULL;
  close_scope(resolver, scope);
  return resolver->diagnostics->error_count == errors_before;
}

// As in GHC, a newtype takes these from the type inside it, and any class that has no stock way. It
// matters where that type's methods do not follow from one another, as `<` and `compare` on a NaN.
static bool prefers_newtype(Name class_name) {
  static const char *const NAMES[] = {"Eq", "Ord", "Enum", "Bounded", "Ix"};
  for (size_t i = 0; i < LENGTH(NAMES); i++)
    if (strcmp(class_name, NAMES[i]) == 0)
      return true;
  return false;
}

static Strategy choose_strategy(const Resolver *resolver, const InstanceDecl *instance) {
  const Entity *class_entity = instance->class_name.entity;
  bool is_newtype = instance->derived_for->is_newtype;
  if (class_entity == library_type(resolver->set, TYPEABLE_MODULE, "Typeable"))
    return STRATEGY_ANYCLASS; // Inference drops it: every type has its instance.
  if (class_entity->module->in_library && is_derivable(class_entity->name))
    return is_newtype && prefers_newtype(class_entity->name) ? STRATEGY_NEWTYPE : STRATEGY_STOCK;
  if (resolver->module->extensions & EXTENSION_DERIVE_ANY_CLASS)
    return STRATEGY_ANYCLASS;
  return is_newtype ? STRATEGY_NEWTYPE : STRATEGY_STOCK;
}

static DataDecl *data_at_head(const TypeExpr *type) {
  const Entity *entity = type_expr_head(type);
  return entity && entity->kind == ENTITY_DATA ? entity->data : NULL;
}

static void plan_derivation(Resolver *resolver, InstanceDecl *instance) {
  TypeExprVector types = instance->types;
  if (!instance->derived_for && types.count > 0)
    instance->derived_for = data_at_head(types.items[types.count - 1]);
  if (!instance->derived_for) {
    report_error(resolver->diagnostics, instance->span,
                 "instances are derived only for data types");
    return;
  }
  if (instance->strategy == STRATEGY_UNSTATED)
    instance->strategy = choose_strategy(resolver, instance);
  if (instance->strategy == STRATEGY_STOCK && resolver->module->on_demand)
    instance->unread = instance->span;
  if (instance->strategy == STRATEGY_NEWTYPE && !instance->via &&
      !instance->derived_for->is_newtype)
    report_error(resolver->diagnostics, instance->span,
                 "'deriving newtype' needs a newtype, but '%s' is declared with 'data'",
                 instance->derived_for->entity->name);
}

static bool has_unresolved_field(const DataDecl *data) {
  for (size_t i = 0; i < data->constructors.count; i++)
    for (size_t j = 0; j < data->constructors.items[i]->fields.count; j++)
      if (type_expr_names(data->constructors.items[i]->fields.items[j].type, NULL))
        return true;
  return false;
}

void resolve_methods(Resolver *resolver, InstanceDecl *instance) {
  if (instance->strategy == STRATEGY_WRITTEN)
    instance->methods = resolve_members(resolver, instance->class_name.entity->class_decl,
                                        instance->parsed, instance->variables);
  else if (resolver->diagnostics->error_count > 0 && has_unresolved_field(instance->derived_for))
    instance->strategy = STRATEGY_ANYCLASS;
  else if (instance->strategy == STRATEGY_STOCK)
    derive_methods(resolver->set, resolver->module, instance);
}

bool resolve_instance(Resolver *resolver, InstanceDecl *instance) {
  unsigned errors_before = resolver->diagnostics->error_count;
  bool is_derived = instance->strategy != STRATEGY_WRITTEN;
  if (resolve_instance_head(resolver, instance) && is_derived)
    plan_derivation(resolver, instance);
  bool is_sound = resolver->diagnostics->error_count == errors_before;
  if (is_sound && !instance->unread.file)
    resolve_methods(resolver, instance);
  if (is_sound && (!is_derived || resolver->diagnostics->error_count == errors_before))
    return true;
  map_put(resolver->arena, &resolver->module->doubtful, instance->class_name.name, NULL);
  return false;
}

void add_derived_instances(Resolver *resolver, const DataDecl *data) {
  for (size_t i = 0; i < data->deriving.count; i++) {
    InstanceDecl *instance = data->deriving.items[i];
    instance->variables = (EntityVector)VECTOR_COPY(resolver->arena, Entity *, data->params.items,
                                                    data->params.count);
    VECTOR_PUSH(resolver->arena, &resolver->module->instances, instance);
  }
}
