// Import and export lists (the Report, sections 5.2 and 5.3).
//
// Nothing is copied on import: a name is looked for in each imported module when it is first used.
#include "frontend/source/resolve/resolver.h"

Entity *imported_by(const Import *import, Namespace space, Name name) {
  Entity *entity = map_get(exports_of(import->module, space), name);
  if (!entity || !import->has_list)
    return entity;
  return map_has(&import->listed, entity) != import->hiding ? entity : NULL;
}

// Returns a type's constructors and fields, or a class's methods.
static EntityVector children_of(Arena *arena, const Entity *parent) {
  if (parent->kind == ENTITY_CLASS)
    return parent->class_decl->methods;
  EntityVector children = {0};
  if (parent->kind != ENTITY_DATA)
    return children;
  const DataDecl *data = parent->data;
  for (size_t i = 0; i < data->constructors.count; i++)
    VECTOR_PUSH(arena, &children, data->constructors.items[i]->entity);
  for (size_t i = 0; i < data->selectors.count; i++)
    VECTOR_PUSH(arena, &children, data->selectors.items[i]);
  for (size_t i = 0; i < data->bundled.count; i++)
    VECTOR_PUSH(arena, &children, data->bundled.items[i]);
  return children;
}

static Entity *find_child(const Entity *parent, Name name) {
  for (size_t i = 0; parent->kind == ENTITY_DATA && i < parent->data->bundled.count; i++)
    if (parent->data->bundled.items[i]->name == name)
      return parent->data->bundled.items[i];
  Entity *child = map_get(&parent->module->defined_values, name);
  return child && child->parent == parent ? child : NULL;
}

static void report_not_a_child(Resolver *resolver, const Entity *parent, const Reference *name) {
  report_error(resolver->diagnostics, name->span, "'%s' is not a %s of '%s'%s", name->name,
               parent->kind == ENTITY_CLASS ? "method" : "constructor or a field", parent->name,
               suggest_among(resolver, name->name, children_of(resolver->scratch, parent)));
}

static void list_children(Resolver *resolver, Import *import, const ListItem *item,
                          const Entity *parent) {
  EntityVector all = item->takes_all ? children_of(resolver->scratch, parent) : (EntityVector){0};
  for (size_t i = 0; i < all.count; i++)
    map_add(resolver->arena, &import->listed, all.items[i]);
  for (size_t i = 0; i < item->children.count; i++) {
    const Reference *name = &item->children.items[i];
    const Entity *child = find_child(parent, name->name);
    if (child && map_get(&import->module->exported_values, name->name) == child)
      map_add(resolver->arena, &import->listed, child);
    else if (child && !import->hiding)
      report_not_exported(resolver, VALUES, import, name);
    else if (!import->hiding)
      report_not_a_child(resolver, parent, name);
  }
}

// Hiding what is not there is no error, and `hiding (C)` also hides a constructor called C.
static void list_item(Resolver *resolver, Import *import, const ListItem *item) {
  Namespace space = item->kind == ITEM_TYPE ? TYPES : VALUES;
  const Entity *entity = map_get(exports_of(import->module, space), item->name.name);
  const Entity *constructor = map_get(&import->module->exported_values, item->name.name);
  if (import->hiding && constructor && !item->has_parentheses)
    map_add(resolver->arena, &import->listed, constructor);
  if (entity) {
    map_add(resolver->arena, &import->listed, entity);
    list_children(resolver, import, item, entity);
  } else if (!import->hiding) {
    report_not_exported(resolver, space, import, &item->name);
  }
}

void resolve_imports(Resolver *resolver) {
  const ParsedModule *parsed = resolver->module->parsed;
  for (size_t i = 0; i < parsed->imports.count; i++) {
    Import *import = &parsed->imports.items[i];
    for (size_t j = 0; import->module && j < import->items.count; j++)
      list_item(resolver, import, &import->items.items[j]);
  }
}

static bool is_in_scope(const Resolver *resolver, Namespace space, const Entity *entity,
                        bool unqualified) {
  const ParsedModule *parsed = resolver->module->parsed;
  for (size_t i = 0; i < parsed->imports.count; i++) {
    const Import *import = &parsed->imports.items[i];
    if (!(unqualified && import->qualified) && imported_by(import, space, entity->name) == entity)
      return true;
  }
  return entity->module == resolver->module;
}

static void export_entity(Resolver *resolver, Namespace space, Entity *entity, Span span) {
  Map *exports = exports_of(resolver->module, space);
  const Entity *other = map_get(exports, entity->name);
  if (!other)
    map_put(resolver->arena, exports, entity->name, entity);
  else if (other != entity)
    report_error(resolver->diagnostics, span, "'%s.%s' and '%s.%s' cannot both be exported",
                 other->module->name, other->name, entity->module->name, entity->name);
}

// `T(P)` in an export list makes the pattern synonym P, or a field of one, a child of T.
static Entity *bundle_synonym(Resolver *resolver, const Entity *parent, Name name) {
  Entity *child = find_global(resolver, VALUES, NULL, name);
  const Entity *owner = child ? child->parent : NULL;
  if (parent->kind != ENTITY_DATA || !owner || owner->kind != ENTITY_DATA ||
      !owner->data->constructors.items[0]->matcher)
    return NULL;
  VECTOR_PUSH(resolver->arena, &parent->data->bundled, child);
  return child;
}

static void export_children(Resolver *resolver, const ListItem *item, const Entity *parent) {
  EntityVector all = item->takes_all ? children_of(resolver->scratch, parent) : (EntityVector){0};
  for (size_t i = 0; i < all.count; i++)
    if (is_in_scope(resolver, VALUES, all.items[i], false))
      export_entity(resolver, VALUES, all.items[i], item->name.span);
  for (size_t i = 0; i < item->children.count; i++) {
    const Reference *name = &item->children.items[i];
    Entity *child = find_child(parent, name->name);
    if (!child && !(child = bundle_synonym(resolver, parent, name->name)))
      report_not_a_child(resolver, parent, name);
    else if (!is_in_scope(resolver, VALUES, child, false))
      report_unknown_name(resolver, VALUES, name);
    else
      export_entity(resolver, VALUES, child, name->span);
  }
}

static void export_own_definitions(Resolver *resolver, Span span) {
  for (Namespace space = VALUES; space <= TYPES; space++) {
    const Map *defined = definitions_of(resolver->module, space);
    for (size_t i = 0; i < defined->entries.count; i++)
      export_entity(resolver, space, defined->entries.items[i].value, span);
  }
}

static void export_import(Resolver *resolver, const Import *import, Span span) {
  for (Namespace space = VALUES; space <= TYPES; space++) {
    const Map *offered = exports_of(import->module, space);
    for (size_t i = 0; i < offered->entries.count; i++) {
      Entity *entity = offered->entries.items[i].value;
      if ((!import->has_list || imported_by(import, space, entity->name)) &&
          (!import->qualified || is_in_scope(resolver, space, entity, true)))
        export_entity(resolver, space, entity, span);
    }
  }
}

// `module M` stands for whatever is in scope both as x and as M.x.
static void export_module(Resolver *resolver, const Reference *name) {
  const ParsedModule *parsed = resolver->module->parsed;
  bool found = name->name == resolver->module->name;
  if (found)
    export_own_definitions(resolver, name->span);
  for (size_t i = 0; i < parsed->imports.count; i++)
    if (parsed->imports.items[i].alias == name->name) {
      export_import(resolver, &parsed->imports.items[i], name->span);
      found = true;
    }
  if (!found)
    report_error(resolver->diagnostics, name->span,
                 "the module '%s' cannot be exported, as it is not imported", name->name);
}

static void export_item(Resolver *resolver, ListItem *item) {
  Namespace space = item->kind == ITEM_TYPE ? TYPES : VALUES;
  if (item->kind == ITEM_MODULE) {
    export_module(resolver, &item->name);
  } else if (resolve_global(resolver, space, &item->name)) {
    export_entity(resolver, space, item->name.entity, item->name.span);
    export_children(resolver, item, item->name.entity);
  }
}

void resolve_exports(Resolver *resolver) {
  Module *module = resolver->module;
  if (!module->parsed->has_exports) {
    module->exported_values = module->defined_values;
    module->exported_types = module->defined_types;
  }
  for (size_t i = 0; i < module->parsed->exports.count; i++)
    export_item(resolver, &module->parsed->exports.items[i]);
}
