// Spells out field labels (the Report, section 3.15), so that inference sees only positions.
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/syntax/characters.h"

// Resolves the labels between braces, and maps each selector to its FieldValue.
static bool resolve_labels(Resolver *resolver, const ParsedTerm *record, Map *given) {
  unsigned errors_before = resolver->diagnostics->error_count;
  for (size_t i = 0; i < record->fields.count; i++) {
    FieldValue *field = &record->fields.items[i];
    const Entity *label =
        field->label.entity ? field->label.entity : resolve_global(resolver, VALUES, &field->label);
    if (!label)
      continue;
    if (!entity_is_field(label))
      report_error(resolver->diagnostics, field->label.span, "'%s' is not a field of any record",
                   label->name);
    else if (map_has(given, label))
      report_error(resolver->diagnostics, field->label.span, "the field '%s' is given twice",
                   label->name);
    map_put(resolver->scratch, given, label, field);
  }
  return resolver->diagnostics->error_count == errors_before;
}

static size_t count_given(const ConstructorDecl *constructor, const Map *given) {
  size_t count = 0;
  for (size_t i = 0; i < constructor->fields.count; i++)
    count += constructor->is_record && map_has(given, constructor->fields.items[i].label.entity);
  return count;
}

static const FieldValue *value_of_field(const FieldDecl *field, const Map *given) {
  return field->label.entity ? map_get(given, field->label.entity) : NULL;
}

static void report_foreign_labels(Resolver *resolver, const ParsedTerm *record,
                                  const ConstructorDecl *constructor) {
  Map own = {0};
  for (size_t i = 0; constructor->is_record && i < constructor->fields.count; i++)
    map_add(resolver->scratch, &own, constructor->fields.items[i].label.entity);
  for (size_t i = 0; i < record->fields.count; i++) {
    const Reference *label = &record->fields.items[i].label;
    if (!map_has(&own, label->entity))
      report_error(resolver->diagnostics, label->span, "the constructor '%s' has no field '%s'",
                   constructor->entity->name, label->name);
  }
}

// Resolves the `C` of `C { ... }` and the labels that are its own, whatever else has their names.
// Spells out `..` as `f = f` for each other field: in a term, only if `f` is a local variable.
static void complete_fields(Resolver *resolver, ParsedTerm *record, bool is_pattern) {
  const Entity *entity = resolve_reference(resolver, VALUES, &record->inner->name);
  if (!entity || !entity->constructor->is_record)
    return;
  Map written = {0};
  for (size_t i = 0; i < record->fields.count; i++)
    map_put(resolver->scratch, &written, record->fields.items[i].label.name,
            &record->fields.items[i]);
  for (size_t i = 0; i < entity->constructor->fields.count; i++) {
    Entity *label = entity->constructor->fields.items[i].label.entity;
    FieldValue *field = map_get(&written, label->name);
    if (field && !field->label.qualifier)
      field->label.entity = label;
  }
  for (size_t i = 0; record->dots.file && i < entity->constructor->fields.count; i++) {
    Entity *label = entity->constructor->fields.items[i].label.entity;
    Reference variable = {.name = label->name, .span = record->dots};
    if (!map_has(&written, label->name) &&
        (is_pattern || map_get(&resolver->locals[VALUES], label->name)))
      VECTOR_PUSH(
          resolver->arena, &record->fields,
          (FieldValue){reference_to(record->dots, label), term_name(resolver->arena, variable)});
  }
}

// Returns the constructor of `C { ... }` if it has all the fields, or null after reporting errors.
static const ConstructorDecl *labelled_constructor(Resolver *resolver, const ParsedTerm *record,
                                                   Map *given) {
  const Entity *entity = record->inner->name.entity;
  if (!resolve_labels(resolver, record, given) || !entity)
    return NULL;
  if (count_given(entity->constructor, given) == record->fields.count)
    return entity->constructor;
  report_foreign_labels(resolver, record, entity->constructor);
  return NULL;
}

static bool names_constructor(const Term *term) {
  return term->kind == TERM_NAME && name_is_constructor(term->name.name);
}

static Term *missing_field(Resolver *resolver, Span span, const ConstructorDecl *constructor,
                           const FieldDecl *field) {
  Name name = constructor->entity->name, label = field->label.name;
  if (field->strict)
    report_error(resolver->diagnostics, span, "the strict field %s%s%sof '%s' must be given",
                 label ? "'" : "", label ? label : "", label ? "' " : "", name);
  Term *failure =
      term_failure(resolver->arena, span,
                   arena_format(resolver->arena, "Missing field in record construction %s",
                                label ? label : name));
  failure->failure_kind = FAILS_TO_CONSTRUCT;
  return failure;
}

// C {f = a}  ==>  C a <failure>
static Term *spell_out_construction(Resolver *resolver, const Term *term) {
  Map given = {0};
  const ConstructorDecl *constructor = labelled_constructor(resolver, term->parsed, &given);
  if (!constructor)
    return term->parsed->inner;
  size_t count = constructor->fields.count;
  Term **args = NEW_ARRAY(resolver->scratch, Term *, count);
  for (size_t i = 0; i < count; i++) {
    const FieldDecl *field = &constructor->fields.items[i];
    const FieldValue *value = value_of_field(field, &given);
    args[i] = value ? value->value : missing_field(resolver, term->span, constructor, field);
  }
  return term_apply(resolver->arena, term->span, term->parsed->inner, args, count);
}

// C _ y -> C a y. A value that is a name is copied, so that several clauses may use it.
static Clause update_clause(Resolver *resolver, Span span, const ConstructorDecl *constructor,
                            const Map *given) {
  Arena *arena = resolver->arena;
  size_t count = constructor->fields.count;
  Entity **kept = NEW_ARRAY(resolver->scratch, Entity *, count);
  Term **args = NEW_ARRAY(resolver->scratch, Term *, count);
  for (size_t i = 0; i < count; i++) {
    const FieldDecl *field = &constructor->fields.items[i];
    const FieldValue *value = value_of_field(field, given);
    if (!value)
      kept[i] = generated_variable(arena, span, field->label.name);
    args[i] = !value                            ? term_entity(arena, span, kept[i])
              : value->value->kind == TERM_NAME ? term_name(arena, value->value->name)
                                                : value->value;
  }
  note_reference(resolver, constructor->entity);
  Pat *pat = pat_fields(arena, span, constructor, kept);
  Term *body = term_apply(arena, span, term_entity(arena, span, constructor->entity), args, count);
  return plain_clause(arena, span, &pat, 1, body);
}

static Clause failing_update(Arena *arena, Span span) {
  Pat *anything = pat_new(arena, PAT_WILDCARD, span);
  Term *failure = term_failure(arena, span, "Non-exhaustive patterns in record update");
  failure->failure_kind = FAILS_TO_MATCH;
  return plain_clause(arena, span, &anything, 1, failure);
}

// Replaces each field's value by a variable, and returns the lambda's parameters and arguments.
static void name_values(Arena *arena, const ParsedTerm *record, PatVector *params,
                        TermVector *args) {
  for (size_t i = 0; i < record->fields.count; i++) {
    FieldValue *field = &record->fields.items[i];
    if (field->value->kind == TERM_NAME)
      continue;
    Entity *variable = generated_variable(arena, field->value->span, field->label.name);
    VECTOR_PUSH(arena, params, pat_variable(arena, variable));
    VECTOR_PUSH(arena, args, field->value);
    field->value = term_entity(arena, variable->span, variable);
  }
}

typedef VECTOR(const ConstructorDecl *) ConstructorVector;

static ConstructorVector constructors_with(Resolver *resolver, const DataDecl *data,
                                           const Map *given) {
  ConstructorVector found = {0};
  for (size_t i = 0; i < data->constructors.count; i++)
    if (count_given(data->constructors.items[i], given) == given->entries.count)
      VECTOR_PUSH(resolver->scratch, &found, data->constructors.items[i]);
  return found;
}

// r {f = a}  ==>  case r of C _ y -> C a y
//            or   (\x -> case r of { C _ y -> C x y; D _ -> D x }) a
static Term *spell_out_update(Resolver *resolver, const Term *term) {
  Arena *arena = resolver->arena;
  const ParsedTerm *record = term->parsed;
  Map given = {0};
  if (record->dots.file)
    report_error(resolver->diagnostics, record->dots, "'..' cannot stand in a record update");
  else if (!record->fields.count)
    report_error(resolver->diagnostics, term->span, "a record update needs at least one field");
  if (!record->fields.count || !resolve_labels(resolver, record, &given))
    return record->inner;
  const DataDecl *data = record->fields.items[0].label.entity->parent->data;
  ConstructorVector updated = constructors_with(resolver, data, &given);
  if (!updated.count)
    report_error(resolver->diagnostics, term->span, "no constructor has all of these fields");
  PatVector params = {0};
  TermVector args = {0};
  if (updated.count > 1)
    name_values(arena, record, &params, &args);
  Term *update = term_case(arena, term->span, record->inner, NULL, 0);
  for (size_t i = 0; i < updated.count; i++)
    VECTOR_PUSH(arena, &update->match.clauses,
                update_clause(resolver, term->span, updated.items[i], &given));
  if (updated.count < data->constructors.count)
    VECTOR_PUSH(arena, &update->match.clauses, failing_update(arena, term->span));
  if (params.count)
    update =
        term_lambda(arena, plain_clause(arena, term->span, params.items, params.count, update));
  return term_apply(arena, term->span, update, args.items, args.count);
}

Term *resolve_record_term(Resolver *resolver, const Term *term) {
  const ParsedTerm *record = term->parsed;
  bool constructs = names_constructor(record->inner);
  if (constructs)
    complete_fields(resolver, term->parsed, false);
  else
    resolve_term(resolver, record->inner);
  for (size_t i = 0; i < record->fields.count; i++)
    resolve_term(resolver, record->fields.items[i].value);
  return constructs ? spell_out_construction(resolver, term) : spell_out_update(resolver, term);
}

// C {g = p, f = q}  ==>  C q p _, with p matched first
Pat *resolve_record_pattern(Resolver *resolver, const Term *term) {
  Arena *arena = resolver->arena;
  const ParsedTerm *record = term->parsed;
  if (names_constructor(record->inner))
    complete_fields(resolver, term->parsed, true);
  Pat **written = NEW_ARRAY(resolver->scratch, Pat *, record->fields.count);
  for (size_t i = 0; i < record->fields.count; i++)
    written[i] = pattern_of_term(resolver, record->fields.items[i].value);
  Map given = {0};
  const ConstructorDecl *constructor = NULL;
  if (names_constructor(record->inner))
    constructor = labelled_constructor(resolver, record, &given);
  else
    report_error(resolver->diagnostics, term->span, "a record pattern starts with a constructor");
  if (!constructor)
    return pat_new(arena, PAT_WILDCARD, term->span);
  if (constructor->matcher)
    note_synonym(resolver, &record->inner->name);

  size_t count = constructor->fields.count, unlabelled = record->fields.count;
  Pat *pat =
      pat_fields(arena, term->span, constructor, NEW_ARRAY(resolver->scratch, Entity *, count));
  size_t *order = NEW_ARRAY(arena, size_t, count);
  for (size_t i = 0; i < count; i++) {
    const FieldValue *value = value_of_field(&constructor->fields.items[i], &given);
    size_t place = value ? (size_t)(value - record->fields.items) : unlabelled++;
    order[place] = i;
    if (value)
      pat->constructor.args.items[i] = written[place];
  }
  pat->constructor.order = record->fields.count > 1 ? order : NULL;
  return pat;
}

void declare_selectors(Resolver *resolver, DataDecl *data) {
  Map last_user = {0};
  for (size_t i = 0; i < data->constructors.count; i++) {
    const ConstructorDecl *constructor = data->constructors.items[i];
    for (size_t j = 0; constructor->is_record && j < constructor->fields.count; j++) {
      Reference *label = &constructor->fields.items[j].label;
      Entity *earlier = map_get(&resolver->module->defined_values, label->name);
      if (earlier && earlier->parent == data->entity &&
          map_get(&last_user, label->name) != constructor) {
        label->entity = earlier;
      } else {
        label->entity->parent = data->entity;
        define_global(resolver, label->entity);
        VECTOR_PUSH(resolver->arena, &data->selectors, label->entity);
      }
      map_put(resolver->scratch, &last_user, label->name, constructor);
    }
  }
}

static bool has_existential_type(const ConstructorDecl *constructor, const FieldDecl *field) {
  for (size_t i = 0; i < constructor->variables.count; i++) {
    const Entity *variable = constructor->variables.items[i];
    if (type_expr_names(field->type, variable) &&
        !(constructor->result && type_expr_names(constructor->result, variable)))
      return true;
  }
  return false;
}

// f :: forall a. T a -> field
static void sign_selector(Arena *arena, const DataDecl *data, const ConstructorDecl *constructor,
                          const FieldDecl *field) {
  Entity *selector = field->label.entity;
  TypeExpr *record =
      constructor->result ? constructor->result : type_expr_of_data(arena, selector->span, data);
  EntityVector variables = constructor->result ? constructor->variables : data->params;
  selector->generated = true;
  selector->signature = type_expr_function(arena, record, field->type);
  if (variables.count) {
    TypeExpr *forall = type_expr_new(arena, TYPE_EXPR_FORALL, selector->span);
    forall->forall = (Forall){.variables = variables, .body = selector->signature};
    selector->signature = forall;
  }
}

void sign_selectors(Resolver *resolver, const DataDecl *data) {
  for (size_t i = 0; i < data->constructors.count; i++) {
    const ConstructorDecl *constructor = data->constructors.items[i];
    for (size_t j = 0; constructor->is_record && j < constructor->fields.count; j++) {
      const FieldDecl *field = &constructor->fields.items[j];
      if (!field->label.entity->signature && !has_existential_type(constructor, field))
        sign_selector(resolver->arena, data, constructor, field);
    }
  }
}
