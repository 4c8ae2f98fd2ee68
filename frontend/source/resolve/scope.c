// Scopes: which entity a name means at each point (the Report, section 5.5).
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

static Namespace namespace_of(const Entity *entity) {
  return entity_is_type(entity) ? TYPES : VALUES;
}

Map *definitions_of(Module *module, Namespace space) {
  return space == VALUES ? &module->defined_values : &module->defined_types;
}

Map *exports_of(Module *module, Namespace space) {
  return space == VALUES ? &module->exported_values : &module->exported_types;
}

Scope open_scope(Resolver *resolver) {
  Scope scope = {resolver->stack.count, resolver->scope_start};
  resolver->scope_start = resolver->stack.count;
  return scope;
}

void close_scope(Resolver *resolver, Scope scope) {
  while (resolver->stack.count > scope.depth) {
    const Local *local = resolver->stack.items[--resolver->stack.count];
    map_put(resolver->scratch, &resolver->locals[namespace_of(local->entity)], local->entity->name,
            local->shadowed);
  }
  resolver->scope_start = scope.outer_start;
}

static bool is_function(const Entity *entity) {
  const Definition *definition = entity->kind == ENTITY_VARIABLE ? entity->definition : NULL;
  return definition && definition->clauses.count && definition->clauses.items[0].params.count;
}

static void report_duplicate(Resolver *resolver, const Entity *first, const Entity *second) {
  if (second->module && is_excused(resolver, second->name))
    return;
  if (first->span.start > second->span.start) {
    report_duplicate(resolver, second, first);
    return;
  }
  bool in_pattern = second->kind == ENTITY_VARIABLE && !second->definition && !second->parent;
  const char *advice =
      in_pattern ? "\nto compare two values, use two names and a guard"
      : is_function(first) && is_function(second)
          ? "\nthe equations of one function must stand together"
      : entity_is_field(first) && entity_is_field(second) && first->parent != second->parent
          ? "\ntwo types cannot share a field (GHC's DuplicateRecordFields is not supported)"
          : "";
  report_error(resolver->diagnostics, second->span, "'%s' is %s twice%s", second->name,
               in_pattern || second->kind == ENTITY_TYPE_VARIABLE ? "bound" : "defined", advice);
  report_note(resolver->diagnostics, first->span, "the first is here");
}

void bind_local(Resolver *resolver, Entity *entity) {
  Map *locals = &resolver->locals[namespace_of(entity)];
  Local *local = NEW(resolver->scratch, Local);
  *local = (Local){entity, map_get(locals, entity->name), resolver->stack.count, false};
  if (local->shadowed && local->shadowed->depth >= resolver->scope_start)
    report_duplicate(resolver, local->shadowed->entity, entity);
  map_put(resolver->scratch, locals, entity->name, local);
  VECTOR_PUSH(resolver->scratch, &resolver->stack, local);
}

void bind_locals(Resolver *resolver, EntityVector entities) {
  for (size_t i = 0; i < entities.count; i++)
    bind_local(resolver, entities.items[i]);
}

bool define_global(Resolver *resolver, Entity *entity) {
  Map *defined = definitions_of(resolver->module, namespace_of(entity));
  const Entity *earlier = map_get(defined, entity->name);
  entity->module = resolver->module;
  if (earlier)
    report_duplicate(resolver, earlier, entity);
  else
    map_put(resolver->arena, defined, entity->name, entity);
  return !earlier;
}

Entity *bound_in_scope(const Resolver *resolver, Name name) {
  const Local *local = map_get(&resolver->locals[VALUES], name);
  return local && local->depth >= resolver->scope_start ? local->entity : NULL;
}

// The first two entities that a name can mean.
typedef struct {
  Entity *first, *second;
  const Import *first_import, *second_import; // Null for one of the module's own.
} Meanings;

static Meanings meanings_of(const Resolver *resolver, Namespace space, Name qualifier, Name name) {
  Meanings found = {0};
  if (!qualifier || qualifier == resolver->module->name)
    found.first = map_get(definitions_of(resolver->module, space), name);
  const ParsedModule *parsed = resolver->module->parsed;
  for (size_t i = 0; i < parsed->imports.count && !found.second; i++) {
    const Import *import = &parsed->imports.items[i];
    bool applies = qualifier ? import->alias == qualifier : !import->qualified;
    Entity *entity = applies ? imported_by(import, space, name) : NULL;
    if (entity && !found.first)
      found = (Meanings){.first = entity, .first_import = import};
    else if (entity && entity != found.first)
      found = (Meanings){found.first, entity, found.first_import, import};
  }
  return found;
}

Entity *find_global(const Resolver *resolver, Namespace space, Name qualifier, Name name) {
  Meanings found = meanings_of(resolver, space, qualifier, name);
  return found.second ? NULL : found.first;
}

static void report_ambiguity(Resolver *resolver, const Reference *reference, Meanings found) {
  Name name = reference->name, other = found.second_import->name;
  Name first = found.first_import ? found.first_import->name : resolver->module->name;
  report_error(resolver->diagnostics, reference->span,
               "'%s' is ambiguous: it could be '%s.%s' or '%s.%s'\n"
               "qualify it, or write 'import %s hiding (%s)'",
               name, first, name, other, name, other, prefix_form(resolver->scratch, name));
  if (!found.first_import)
    report_note(resolver->diagnostics, found.first->span, "this module defines it here");
}

// Lists, tuples, sums, the arrow and `~` are always in scope, and cannot be hidden.
static Entity *find_special(ModuleSet *set, Namespace space, Name name) {
  if (has_prefix(name, "(#")) {
    size_t length = strlen(name) - strlen("(##)");
    if (space == TYPES)
      return sum_type(set, length + 1);
    return sum_type(set, length)->data->constructors.items[strspn(name + 2, "|")]->entity;
  }
  if (space == TYPES && strcmp(name, "~") == 0)
    return library_type(set, CONSTRAINTS_MODULE, "Equal");
  if (*name == '(') {
    size_t size = name[1] == ',' ? strlen(name) - 1 : 0;
    return space == VALUES ? tuple_constructor(set, size) : tuple_type(set, size);
  }
  if (*name == '[')
    return space == VALUES ? set->nil : set->list;
  if (space == VALUES)
    return name == set->cons->name ? set->cons : NULL;
  return name == set->arrow->name ? set->arrow : NULL;
}

static Entity *search_globals(Resolver *resolver, Namespace space, const Reference *reference) {
  Entity *special = find_special(resolver->set, space, reference->name);
  if (special)
    return special;
  Meanings found = meanings_of(resolver, space, reference->qualifier, reference->name);
  if (!found.first)
    report_unknown_name(resolver, space, reference);
  if (found.second)
    report_ambiguity(resolver, reference, found);
  return found.second ? NULL : found.first;
}

Entity *resolve_global(Resolver *resolver, Namespace space, Reference *reference) {
  Map *known = &resolver->globals[space];
  if (!reference->qualifier && (reference->entity = map_get(known, reference->name)))
    return reference->entity;
  reference->entity = search_globals(resolver, space, reference);
  if (!reference->qualifier)
    map_put(resolver->scratch, known, reference->name, reference->entity);
  return reference->entity;
}

Entity *resolve_reference(Resolver *resolver, Namespace space, Reference *reference) {
  if (reference->entity)
    return reference->entity;
  Local *local = reference->qualifier ? NULL : map_get(&resolver->locals[space], reference->name);
  if (local) {
    local->used = true;
    reference->entity = local->entity;
  } else {
    resolve_global(resolver, space, reference);
  }
  if (reference->entity && space == VALUES)
    note_reference(resolver, reference->entity);
  return reference->entity;
}

Term *syntax_function(Resolver *resolver, Span span, const char *module, const char *name) {
  Entity *entity = library_value(resolver->set, module, name);
  if (entity) {
    note_reference(resolver, entity);
    return term_entity(resolver->arena, span, entity);
  }
  report_error(resolver->diagnostics, span, "this needs '%s' from %s, which is not loaded yet",
               name, module);
  return term_failure(resolver->arena, span, name);
}
