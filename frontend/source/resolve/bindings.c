// Resolves the definitions of a `let`, a `where` or a module, and attaches their annotations.
#include "frontend/source/resolve/resolve.h"
#include "frontend/source/resolve/resolver.h"
#include "frontend/source/syntax/characters.h"

static const char *const ANNOTATION_NAMES[ANNOTATION_KIND_COUNT] = {
    [ANNOTATION_SIGNATURE] = "signature",
    [ANNOTATION_FIXITY] = "fixity declaration",
    [ANNOTATION_DEFAULT_SIGNATURE] = "default signature",
    [ANNOTATION_INLINING] = "inlining pragma",
    [ANNOTATION_NO_ALLOC] = "NOALLOC pragma",
};

// Such a constructor is shown between its fields only if it has a fixity declaration.
static bool is_operator_in_gadt_syntax(const ConstructorDecl *constructor) {
  return constructor->result && !constructor->is_record && constructor->fields.count == 2 &&
         name_is_symbolic(constructor->entity->name);
}

void apply_annotation(const Annotation *annotation, Entity *entity) {
  switch (annotation->kind) {
  case ANNOTATION_SIGNATURE:
    entity->signature = annotation->type;
    return;
  case ANNOTATION_DEFAULT_SIGNATURE:
    entity->method.default_signature = annotation->type;
    return;
  case ANNOTATION_FIXITY:
    entity->fixity = annotation->fixity;
    if (entity->kind == ENTITY_CONSTRUCTOR && is_operator_in_gadt_syntax(entity->constructor))
      entity->constructor->is_infix = true;
    return;
  case ANNOTATION_INLINING:
    entity->inlining = annotation->inlining;
    entity->activation = annotation->activation;
    return;
  case ANNOTATION_NO_ALLOC:
    entity->no_alloc = true;
    return;
  }
}

static void declare_functions(Resolver *resolver, DefinitionVector definitions, bool globally) {
  for (size_t i = 0; i < definitions.count; i++) {
    Definition *definition = definitions.items[i];
    if (definition->pattern)
      continue;
    if (!globally) {
      definition->strict = resolver->module->extensions & EXTENSION_STRICT &&
                           !definition->clauses.items[0].params.count;
      bind_local(resolver, definition->variables.items[0]);
    } else if (!define_global(resolver, definition->variables.items[0]) ||
               map_get(&resolver->module->doubtful, definition->variables.items[0]->name)) {
      definition->erroneous = true;
    }
  }
}

// Returns [failure -> x, failure -> y], which binds the variables at any types.
static Pat *stand_in_for_pattern(Arena *arena, const Definition *definition) {
  Span span = definition->span;
  Pat *pat = pat_new(arena, PAT_LIST, span);
  for (size_t i = 0; i < definition->variables.count; i++)
    VECTOR_PUSH(arena, &pat->items,
                pat_view(arena, span, term_failure(arena, span, ""),
                         pat_variable(arena, definition->variables.items[i])));
  return pat;
}

static void declare_patterns(Resolver *resolver, DefinitionVector definitions, bool globally) {
  resolver->binding_globally = globally;
  for (size_t i = 0; i < definitions.count; i++) {
    Definition *definition = resolver->binding_for = definitions.items[i];
    unsigned errors_before = resolver->diagnostics->error_count;
    if (definition->pattern)
      (globally ? resolve_pattern : resolve_outer_pattern)(resolver, definition->pattern);
    definition->erroneous |= resolver->diagnostics->error_count > errors_before;
  }
  resolver->binding_for = NULL;
  resolver->binding_globally = false;
}

static void report_orphan(Resolver *resolver, const ParsedBindings *parsed,
                          const Annotation *annotation) {
  if (is_excused(resolver, annotation->name.name))
    return;
  EntityVector candidates = {0};
  for (size_t i = 0; i < parsed->definitions.count && worth_advising(resolver); i++) {
    const Definition *definition = parsed->definitions.items[i];
    if (!definition->pattern && !definition->variables.items[0]->signature)
      VECTOR_PUSH(resolver->scratch, &candidates, definition->variables.items[0]);
  }
  report_error(resolver->diagnostics, annotation->name.span,
               "the %s for '%s' has no definition beside it%s", ANNOTATION_NAMES[annotation->kind],
               annotation->name.name, suggest_among(resolver, annotation->name.name, candidates));
}

// Returns what the annotation is about, or null if nothing beside it can take it.
static Entity *subject_of(const Resolver *resolver, const Annotation *annotation, bool globally) {
  if (annotation->kind == ANNOTATION_DEFAULT_SIGNATURE)
    return NULL;
  if (!globally)
    return bound_in_scope(resolver, annotation->name.name);
  Entity *entity = map_get(&resolver->module->defined_values, annotation->name.name);
  if (!entity && annotation->kind == ANNOTATION_FIXITY)
    return map_get(&resolver->module->defined_types, annotation->name.name);
  if (!entity || annotation->kind == ANNOTATION_FIXITY || annotation->kind == ANNOTATION_INLINING)
    return entity;
  bool has_equations = entity->kind == ENTITY_VARIABLE && !entity->parent;
  bool is_synonym = entity->kind == ENTITY_CONSTRUCTOR && entity->constructor->matcher;
  return has_equations || is_synonym || entity->kind == ENTITY_PRIMOP ? entity : NULL;
}

// The definition may use the variables of a signature that is dropped.
static void doubt_variables(Resolver *resolver, const TypeExpr *signature) {
  if (signature->kind != TYPE_EXPR_FORALL || !signature->forall.written)
    return;
  for (size_t i = 0; i < signature->forall.variables.count; i++)
    map_put(resolver->arena, &resolver->module->doubtful,
            signature->forall.variables.items[i]->name, NULL);
}

// Names that share a signature stand next to one another. An erroneous signature becomes null.
static void resolve_signatures(Resolver *resolver, const ParsedBindings *parsed) {
  TypeExpr *written = NULL, *resolved = NULL;
  for (size_t i = 0; i < parsed->annotations.count; i++) {
    Annotation *annotation = &parsed->annotations.items[i];
    if (annotation->kind != ANNOTATION_SIGNATURE)
      continue;
    if (annotation->type != written) {
      unsigned errors_before = resolver->diagnostics->error_count;
      resolved = resolve_signature(resolver, written = annotation->type);
      if (resolver->diagnostics->error_count > errors_before) {
        doubt_variables(resolver, resolved);
        resolved = NULL;
      }
    }
    annotation->type = resolved;
  }
}

static void attach_annotations(Resolver *resolver, const ParsedBindings *parsed, bool globally) {
  resolve_signatures(resolver, parsed);
  Map seen[ANNOTATION_KIND_COUNT] = {0};
  for (size_t i = 0; i < parsed->annotations.count; i++) {
    const Annotation *annotation = &parsed->annotations.items[i];
    Entity *entity = subject_of(resolver, annotation, globally);
    if (!entity) {
      report_orphan(resolver, parsed, annotation);
    } else if (!map_add(resolver->scratch, &seen[annotation->kind], entity) &&
               annotation->kind <= ANNOTATION_FIXITY) {
      report_error(resolver->diagnostics, annotation->name.span, "'%s' already has a %s",
                   entity->name, ANNOTATION_NAMES[annotation->kind]);
    } else {
      apply_annotation(annotation, entity);
      if (annotation->kind == ANNOTATION_SIGNATURE && !annotation->type &&
          entity->kind == ENTITY_VARIABLE)
        entity->definition->erroneous = true;
    }
  }
}

static void resolve_definition(Resolver *resolver, Definition *definition) {
  Scope scope = open_scope(resolver);
  TypeExpr *signature = definition->pattern ? NULL : definition->variables.items[0]->signature;
  if (signature) {
    complete_signature(resolver->set, resolver->module, signature);
    bind_signature_variables(resolver, signature);
  }
  for (size_t i = 0; i < definition->views.count; i++)
    resolve_term(resolver, definition->views.items[i]);
  resolve_clauses(resolver, definition->clauses);
  close_scope(resolver, scope);
}

void resolve_outermost(Resolver *resolver, Definition *definition) {
  unsigned errors_before = resolver->diagnostics->error_count;
  resolve_definition(resolver, definition);
  definition->erroneous |= resolver->diagnostics->error_count > errors_before;
  if (!definition->erroneous)
    return;
  if (definition->pattern)
    definition->pattern = stand_in_for_pattern(resolver->arena, definition);
  Term *failure = term_failure(resolver->arena, definition->span, "this did not compile");
  Clause clause = plain_clause(resolver->arena, definition->span, NULL, 0, failure);
  definition->clauses = (ClauseVector)VECTOR_COPY(resolver->arena, Clause, &clause, 1);
}

static void resolve_right_sides(Resolver *resolver, Bindings *bindings,
                                void (*resolve)(Resolver *, Definition *)) {
  DefinitionVector definitions = bindings->parsed->definitions;
  DependencyGraph *graph = dependency_graph_new(resolver, definitions);
  for (size_t i = 0; i < definitions.count; i++) {
    enter_definition(definitions.items[i]);
    resolve(resolver, definitions.items[i]);
  }
  add_binding_groups(resolver, graph, bindings);
}

void resolve_local_bindings(Resolver *resolver, Bindings *bindings) {
  declare_patterns(resolver, bindings->parsed->definitions, false);
  declare_functions(resolver, bindings->parsed->definitions, false);
  attach_annotations(resolver, bindings->parsed, false);
  resolve_right_sides(resolver, bindings, resolve_definition);
}

// The patterns of definitions cannot be read before their constructors have fixities. One
// declaration serves both a value and a type of its name.
static void attach_early_fixities(const Resolver *resolver, const ParsedBindings *parsed) {
  for (size_t i = 0; i < parsed->annotations.count; i++) {
    const Annotation *annotation = &parsed->annotations.items[i];
    for (Namespace space = VALUES; space <= TYPES && annotation->kind == ANNOTATION_FIXITY;
         space++) {
      Entity *entity = map_get(definitions_of(resolver->module, space), annotation->name.name);
      if (entity)
        apply_annotation(annotation, entity);
    }
  }
}

void declare_top_level(Resolver *resolver) {
  const ParsedBindings *parsed = resolver->module->bindings.parsed;
  declare_functions(resolver, parsed->definitions, true);
  attach_early_fixities(resolver, parsed);
  declare_patterns(resolver, parsed->definitions, true);
  attach_annotations(resolver, parsed, true);
  EntityVector synonyms = resolver->module->parsed->pattern_synonyms;
  for (size_t i = 0; i < synonyms.count; i++)
    if (synonyms.items[i]->signature)
      sign_pattern_synonym(resolver, synonyms.items[i]);
}

// What is unread has a signature, so no order of inference depends on it.
void resolve_top_level(Resolver *resolver) {
  DefinitionVector *definitions = &resolver->module->bindings.parsed->definitions;
  size_t kept = 0;
  for (size_t i = 0; i < definitions->count; i++)
    if (!definitions->items[i]->unread.file)
      definitions->items[kept++] = definitions->items[i];
  definitions->count = kept;
  resolve_right_sides(resolver, &resolver->module->bindings, resolve_outermost);
}
