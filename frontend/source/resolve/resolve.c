// The order of resolution in a module, and its declarations of types, foreign functions and rules.
#include "frontend/source/resolve/resolve.h"

#include "frontend/source/resolve/resolver.h"
#include "frontend/source/syntax/parse.h"
#include "support/graph.h"
#include "support/text.h"

static void declare_type(Resolver *resolver, Entity *type) {
  define_global(resolver, type);
  if (type->kind == ENTITY_CLASS)
    declare_methods(resolver, type->class_decl);
  if (type->kind != ENTITY_DATA)
    return;
  for (size_t i = 0; i < type->data->constructors.count; i++)
    define_global(resolver, type->data->constructors.items[i]->entity);
  declare_selectors(resolver, type->data);
}

// The labels of `a, b :: T` share their type.
static void resolve_constructor(Resolver *resolver, ConstructorDecl *constructor) {
  Scope scope = open_scope(resolver);
  if (constructor->result && !constructor->variables.count)
    resolver->implicit_variables = &constructor->variables;
  bind_type_variables(resolver, constructor->variables);
  resolve_types(resolver, constructor->context);
  const FieldDecl *fields = constructor->fields.items;
  for (size_t i = 0; i < constructor->fields.count; i++)
    if (i == 0 || fields[i].type != fields[i - 1].type)
      resolve_type(resolver, fields[i].type);
  if (constructor->result)
    resolve_type(resolver, constructor->result);
  resolver->implicit_variables = NULL;
  close_scope(resolver, scope);
}

static void resolve_data(Resolver *resolver, const DataDecl *data) {
  Scope scope = open_scope(resolver);
  bind_type_variables(resolver, data->params);
  if (data->constructors.count && data->constructors.items[0]->result)
    close_scope(resolver, scope); // GADT syntax does not see the parameters.
  for (size_t i = 0; i < data->constructors.count; i++)
    resolve_constructor(resolver, data->constructors.items[i]);
  sign_selectors(resolver, data);
  add_derived_instances(resolver, data);
}

static void resolve_type_declaration(Resolver *resolver, const Entity *type) {
  Scope scope = open_scope(resolver);
  if (type->kind == ENTITY_CLASS) {
    resolve_class_head(resolver, type->class_decl);
  } else if (type->kind == ENTITY_SYNONYM) {
    bind_type_variables(resolver, type->synonym->params);
    resolve_type(resolver, type->synonym->body);
  } else {
    resolve_data(resolver, type->data);
  }
  close_scope(resolver, scope);
}

// Returns the synonyms and classes that a declaration must be expanded into, so may not lead back.
static EntityVector expansions_of(Resolver *resolver, const Entity *type, EntityVector mentioned) {
  EntityVector found = {0};
  for (size_t i = 0; i < mentioned.count; i++) {
    Entity *other = mentioned.items[i];
    bool expands = type->kind == ENTITY_SYNONYM;
    for (size_t j = 0; type->kind == ENTITY_CLASS && j < type->class_decl->superclasses.count; j++)
      expands |= type_expr_names(type->class_decl->superclasses.items[j], other);
    if (expands && other->kind != ENTITY_DATA)
      VECTOR_PUSH(resolver->scratch, &found, other);
  }
  return found;
}

// `uses[n]` lists the module's own types that its nth type uses. Groups come in dependency order.
static TypeGroups group_types(Resolver *resolver, const EntityVector *uses, bool only_cycles) {
  EntityVector types = resolver->module->parsed->types;
  Map places = {0};
  for (size_t i = 0; i < types.count; i++)
    map_put(resolver->scratch, &places, types.items[i], &types.items[i]);
  IndexVector *edges = NEW_ARRAY(resolver->scratch, IndexVector, types.count);
  for (size_t i = 0; i < types.count; i++)
    for (size_t j = 0; j < uses[i].count; j++) {
      Entity **place = map_get(&places, uses[i].items[j]);
      VECTOR_PUSH(resolver->scratch, &edges[i], (size_t)(place - types.items));
    }
  Components components = strongly_connected(resolver->scratch, edges, types.count);
  TypeGroups groups = {0};
  for (size_t i = 0; i < components.count; i++) {
    EntityVector group = {0};
    for (size_t j = 0; j < components.items[i].nodes.count; j++)
      VECTOR_PUSH(resolver->arena, &group, types.items[components.items[i].nodes.items[j]]);
    if (components.items[i].cyclic || !only_cycles)
      VECTOR_PUSH(resolver->arena, &groups, group);
  }
  return groups;
}

static void report_type_cycle(Resolver *resolver, EntityVector cycle) {
  const Entity *first = cycle.items[0];
  Text others = {.arena = resolver->scratch};
  for (size_t i = 1; i < cycle.count; i++)
    text_format(&others, i == 1 ? ", through '%s'" : " and '%s'", cycle.items[i]->name);
  if (first->kind == ENTITY_CLASS)
    report_error(resolver->diagnostics, first->span, "the class '%s' is its own superclass%s",
                 first->name, text_string(&others));
  else
    report_error(resolver->diagnostics, first->span,
                 "the type synonym '%s' refers to itself%s\n"
                 "only 'data' and 'newtype' can be recursive",
                 first->name, text_string(&others));
}

static void resolve_type_declarations(Resolver *resolver) {
  Module *module = resolver->module;
  EntityVector types = module->parsed->types;
  EntityVector *mentioned = NEW_ARRAY(resolver->scratch, EntityVector, types.count);
  EntityVector *expansions = NEW_ARRAY(resolver->scratch, EntityVector, types.count);
  for (size_t i = 0; i < types.count; i++) {
    resolver->mentioned_types = &mentioned[i];
    resolve_type_declaration(resolver, types.items[i]);
    expansions[i] = expansions_of(resolver, types.items[i], mentioned[i]);
  }
  resolver->mentioned_types = NULL;
  TypeGroups cycles = group_types(resolver, expansions, true);
  for (size_t i = 0; i < cycles.count; i++)
    report_type_cycle(resolver, cycles.items[i]);
  resolver->has_cycle = cycles.count > 0;
  TypeGroups groups = group_types(resolver, mentioned, false);
  for (size_t i = 0; i < groups.count; i++)
    VECTOR_PUSH(resolver->arena, &module->type_groups, groups.items[i]);
}

static void resolve_foreign_declarations(Resolver *resolver) {
  const Module *module = resolver->module;
  for (size_t i = 0; i < module->foreign_imports.count; i++) {
    ForeignDecl *foreign = module->foreign_imports.items[i];
    foreign->type = foreign->name.entity->signature = resolve_signature(resolver, foreign->type);
  }
  for (size_t i = 0; i < module->foreign_exports.count; i++) {
    ForeignDecl *foreign = module->foreign_exports.items[i];
    resolve_global(resolver, VALUES, &foreign->name);
    foreign->type = resolve_signature(resolver, foreign->type);
  }
}

// Tells whether the left side, just resolved, is one that can match.
static bool check_rule_left(Resolver *resolver, const RuleDecl *rule) {
  for (size_t i = 0; i < rule->params.count; i++) {
    const Entity *param = rule->params.items[i];
    const Local *local = map_get(&resolver->locals[VALUES], param->name);
    if (!local->used)
      report_error(resolver->diagnostics, param->span,
                   "'%s' does not occur on the left side of the rule \"%s\"", param->name,
                   rule->name);
  }
  const Term *head = rule->left;
  while (head->kind == TERM_APPLY)
    head = head->apply.function;
  if (head->kind != TERM_NAME || !head->name.entity->module) {
    report_error(resolver->diagnostics, rule->left->span,
                 "the left side of the rule \"%s\" must apply a top-level function", rule->name);
    return false;
  }
  if (head->name.entity->kind == ENTITY_CONSTRUCTOR)
    report_warning(resolver->diagnostics, head->span,
                   "the rule \"%s\" is ignored, as its left side applies a constructor",
                   rule->name);
  return head->name.entity->kind != ENTITY_CONSTRUCTOR;
}

// Tells whether the rule is to be kept.
static bool resolve_rule(Resolver *resolver, RuleDecl *rule) {
  unsigned errors_before = resolver->diagnostics->error_count;
  Scope scope = open_scope(resolver);
  for (size_t i = 0; i < rule->params.count; i++)
    if (rule->params.items[i]->signature)
      resolve_open_type(resolver, rule->params.items[i]->signature, &rule->type_variables);
  bind_locals(resolver, rule->type_variables);
  bind_locals(resolver, rule->params);
  resolve_term(resolver, rule->left);
  bool can_match =
      resolver->diagnostics->error_count == errors_before && check_rule_left(resolver, rule);
  resolve_term(resolver, rule->right);
  close_scope(resolver, scope);
  return can_match && resolver->diagnostics->error_count == errors_before;
}

static void resolve_rules(Resolver *resolver) {
  Module *module = resolver->module;
  size_t kept = 0;
  for (size_t i = 0; i < module->rules.count; i++)
    if (resolve_rule(resolver, module->rules.items[i]))
      module->rules.items[kept++] = module->rules.items[i];
  module->rules.count = kept;
}

static void declare_everything(Resolver *resolver) {
  const Module *module = resolver->module;
  for (size_t i = 0; i < module->parsed->types.count; i++)
    declare_type(resolver, module->parsed->types.items[i]);
  for (size_t i = 0; i < module->foreign_imports.count; i++)
    define_global(resolver, module->foreign_imports.items[i]->name.entity);
  for (size_t i = 0; i < module->parsed->pattern_synonyms.count; i++)
    define_global(resolver, module->parsed->pattern_synonyms.items[i]);
  declare_top_level(resolver);
}

static void resolve_instances(Resolver *resolver) {
  Module *module = resolver->module;
  size_t kept = 0;
  for (size_t i = 0; i < module->instances.count; i++)
    if (resolve_instance(resolver, module->instances.items[i]))
      module->instances.items[kept++] = module->instances.items[i];
  module->instances.count = kept;
}

static void resolve_declarations(Resolver *resolver) {
  Module *module = resolver->module;
  declare_everything(resolver);
  resolve_exports(resolver);
  resolve_type_declarations(resolver);
  for (size_t i = 0; i < module->default_types.count; i++)
    resolve_type(resolver, module->default_types.items[i]);
  resolve_foreign_declarations(resolver);
  for (size_t i = 0; i < module->parsed->types.count; i++)
    if (module->parsed->types.items[i]->kind == ENTITY_CLASS)
      resolve_default_methods(resolver, module->parsed->types.items[i]->class_decl);
  if (!resolver->has_cycle) // Deriving looks through synonyms.
    resolve_instances(resolver);
  resolve_top_level(resolver);
  resolve_rules(resolver);
  module->main = find_global(resolver, VALUES, NULL, intern("main"));
}

static Resolver resolver_for(ModuleSet *set, Module *module, Arena *scratch) {
  return (Resolver){.arena = set->arena,
                    .scratch = scratch,
                    .diagnostics = set->diagnostics,
                    .set = set,
                    .module = module};
}

// See Note [Extensions that are named but not used].
static void refuse_lacking_extensions(Module *module, Diagnostics *diagnostics) {
  LackingExtensions lacking = module->parsed->lacking;
  for (size_t i = 0; i < lacking.count; i++)
    refuse_extension(lacking.items[i], diagnostics);
  module->is_unreadable |= lacking.count > 0;
}

bool resolve_module(ModuleSet *set, Module *module) {
  Arena scratch = {0};
  Resolver resolver = resolver_for(set, module, &scratch);
  unsigned errors_before = set->diagnostics->error_count;
  resolve_imports(&resolver);
  module->is_unreadable |= set->diagnostics->error_count > errors_before;
  if (module->is_unreadable || module->parsed->has_errors)
    refuse_lacking_extensions(module, set->diagnostics);
  if (!module->is_unreadable)
    resolve_declarations(&resolver);
  arena_release(&scratch);
  return !module->is_unreadable && !resolver.has_cycle;
}

void complete_signature(ModuleSet *set, Module *module, TypeExpr *signature) {
  if (signature->kind != TYPE_EXPR_UNREAD)
    return;
  Resolver resolver = resolver_for(set, module, set->arena);
  TypeExpr *type = parse_unread_type(set->arena, module, signature->span, set->diagnostics);
  *signature = type ? *resolve_signature(&resolver, type)
                    : (TypeExpr){.kind = TYPE_EXPR_WILDCARD, .span = signature->span};
}

void complete_definition(ModuleSet *set, Module *module, Definition *definition) {
  if (!definition->unread.file)
    return;
  Resolver resolver = resolver_for(set, module, set->arena);
  const ParsedBindings *parsed =
      parse_unread_bindings(set->arena, module, definition->unread, set->diagnostics);
  definition->unread = (Span){0};
  definition->erroneous |= !parsed;
  if (parsed) {
    definition->clauses = parsed->definitions.items[0]->clauses;
    definition->span = parsed->definitions.items[0]->span;
  }
  resolve_outermost(&resolver, definition);
}

void complete_instance(ModuleSet *set, Module *module, InstanceDecl *instance) {
  if (!instance->unread.file)
    return;
  Resolver resolver = resolver_for(set, module, set->arena);
  if (instance->strategy == STRATEGY_WRITTEN)
    instance->parsed =
        parse_unread_bindings(set->arena, module, instance->unread, set->diagnostics);
  instance->unread = (Span){0};
  if (instance->parsed || instance->strategy != STRATEGY_WRITTEN)
    resolve_methods(&resolver, instance);
}
