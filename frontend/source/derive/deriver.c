#include "frontend/source/derive/deriver.h"

#include <string.h>

typedef struct {
  Primitive primitive;
  const char *box, *suffix;
} UnboxedNumber;

static const UnboxedNumber UNBOXED_NUMBERS[] = {
    {PRIMITIVE_INT, "I#", "#"},     {PRIMITIVE_WORD, "W#", "##"}, {PRIMITIVE_CHAR, "C#", "#"},
    {PRIMITIVE_DOUBLE, "D#", "##"}, {PRIMITIVE_FLOAT, "F#", "#"},
};

bool is_enumeration(const DataDecl *data) {
  for (size_t i = 0; i < data->constructors.count; i++)
    if (data->constructors.items[i]->fields.count)
      return false;
  return data->constructors.count > 0;
}

size_t precedence_of(const ConstructorDecl *constructor) {
  return constructor->is_infix ? (size_t)constructor->entity->fixity.precedence
                               : APPLICATION_PRECEDENCE;
}

static Entity *method_named(const Deriver *deriver, const char *name) {
  return known_value(deriver, deriver->instance->class_name.entity->module->name, name);
}

Definition *add_method(const Deriver *deriver, const char *name) {
  Entity *variable = fresh(deriver, name);
  variable->module = deriver->module;
  Definition *definition = definition_new(deriver->arena, variable);
  definition->method = method_named(deriver, name);
  VECTOR_PUSH(deriver->arena, &deriver->instance->methods, definition);
  return definition;
}

void add_clause(const Deriver *deriver, ClauseVector *clauses, Pat *first, Pat *second,
                Term *body) {
  Pat *params[] = {first, second};
  size_t count = !first ? 0 : !second ? 1 : 2;
  VECTOR_PUSH(deriver->arena, clauses,
              plain_clause(deriver->arena, deriver->span, params, count, body));
}

void define_method(const Deriver *deriver, const char *method, Pat *first, Pat *second,
                   Term *body) {
  add_clause(deriver, &add_method(deriver, method)->clauses, first, second, body);
}

Entity *known_value(const Deriver *deriver, const char *module, const char *name) {
  Entity *entity = library_value(deriver->set, module, name);
  if (!entity)
    internal_error("deriving needs %s.%s, which the library has not defined yet", module, name);
  return entity;
}

Term *call(const Deriver *deriver, Entity *function, Term *first, Term *second, Term *third) {
  Term *args[] = {first, second, third};
  size_t count = !first ? 0 : !second ? 1 : !third ? 2 : 3;
  return term_apply(deriver->arena, deriver->span, use(deriver, function), args, count);
}

Term *call_known(const Deriver *deriver, const char *module, const char *name, Term *first,
                 Term *second) {
  return call(deriver, known_value(deriver, module, name), first, second, NULL);
}

Term *call_method(const Deriver *deriver, const char *name, Term *first, Term *second,
                  Term *third) {
  return call(deriver, method_named(deriver, name), first, second, third);
}

Term *call_primop(const Deriver *deriver, Primop primop, Term *first, Term *second) {
  return call_known(deriver, "Corec.Builtin", primop_info(primop)->name, first, second);
}

Entity *fresh(const Deriver *deriver, const char *name) {
  return generated_variable(deriver->arena, deriver->span, name);
}

Term *use(const Deriver *deriver, Entity *value) {
  return term_entity(deriver->arena, deriver->span, value);
}

Term *constant(const Deriver *deriver, const char *name) {
  return use(deriver, known_value(deriver, "GHC.Types", name));
}

Term *unboxed_number(const Deriver *deriver, size_t number) {
  Literal *literal = NEW(deriver->arena, Literal);
  *literal = (Literal){.kind = LITERAL_UNBOXED_INT,
                       .digits = arena_format(deriver->arena, "%zu", number),
                       .integer = (int64_t)number,
                       .fits = true};
  Term *term = term_new(deriver->arena, TERM_LITERAL, deriver->span);
  term->literal = literal;
  return term;
}

Pat *match_number(const Deriver *deriver, size_t number) {
  Pat *pat = pat_new(deriver->arena, PAT_LITERAL, deriver->span);
  pat->literal = unboxed_number(deriver, number)->literal;
  return pat;
}

Term *box_int(const Deriver *deriver, Term *unboxed) {
  return call_known(deriver, "GHC.Types", "I#", unboxed, NULL);
}

Term *boxed_number(const Deriver *deriver, size_t number) {
  return box_int(deriver, unboxed_number(deriver, number));
}

Term *string_literal(const Deriver *deriver, const char *text) {
  Literal *literal = NEW(deriver->arena, Literal);
  *literal = (Literal){.kind = LITERAL_STRING, .string = {text, strlen(text)}};
  Term *string = term_new(deriver->arena, TERM_LITERAL, deriver->span);
  string->literal = literal;
  return string;
}

Term *function_of(const Deriver *deriver, Entity *const *variables, size_t count, Term *body) {
  Pat **params = NEW_ARRAY(deriver->arena, Pat *, count);
  for (size_t i = 0; i < count; i++)
    params[i] = pat_variable(deriver->arena, variables[i]);
  return term_lambda(deriver->arena,
                     plain_clause(deriver->arena, deriver->span, params, count, body));
}

Pat *match_anything(const Deriver *deriver) {
  return pat_new(deriver->arena, PAT_WILDCARD, deriver->span);
}

Pat *match_evaluated(const Deriver *deriver, Entity *variable) {
  Pat *pat = pat_new(deriver->arena, PAT_BANG, deriver->span);
  pat->inner = pat_variable(deriver->arena, variable);
  return pat;
}

Pat *match_constant(const Deriver *deriver, const char *name) {
  const Entity *constructor = known_value(deriver, "GHC.Types", name);
  return open_constructor(deriver, constructor->constructor, name).pat;
}

Term *tag_of(const Deriver *deriver, Entity *variable) {
  return call_primop(deriver, PRIM_DATA_TO_TAG, use(deriver, variable), NULL);
}

Term *branch_on(const Deriver *deriver, Term *test, Term *then_term, Term *else_term) {
  Term *branch = term_case(deriver->arena, deriver->span, test, NULL, 0);
  add_clause(deriver, &branch->match.clauses, match_number(deriver, 1), NULL, then_term);
  add_clause(deriver, &branch->match.clauses, match_anything(deriver), NULL, else_term);
  return branch;
}

// Written with `if`, so that no operand becomes a thunk even without optimisation.
Term *conjunction(const Deriver *deriver, Term *const *terms, size_t count) {
  Term *rest = terms[count - 1];
  for (size_t i = count - 1; i-- > 0;) {
    Term *both = term_new(deriver->arena, TERM_IF, deriver->span);
    both->branch.condition = terms[i];
    both->branch.then_term = rest;
    both->branch.else_term = constant(deriver, "False");
    rest = both;
  }
  return rest;
}

Opened open_constructor(const Deriver *deriver, const ConstructorDecl *constructor,
                        const char *name) {
  Entity **variables = NEW_ARRAY(deriver->arena, Entity *, constructor->fields.count);
  for (size_t i = 0; i < constructor->fields.count; i++)
    variables[i] = fresh(deriver, intern_format("%s%zu", name, i + 1));
  return (Opened){variables, pat_fields(deriver->arena, deriver->span, constructor, variables)};
}

static const UnboxedNumber *unboxed_number_in(const FieldDecl *field) {
  const Entity *type = type_expr_head(field->type);
  for (size_t i = 0; type && type->kind == ENTITY_PRIMITIVE && i < LENGTH(UNBOXED_NUMBERS); i++)
    if (UNBOXED_NUMBERS[i].primitive == type->primitive)
      return &UNBOXED_NUMBERS[i];
  return NULL;
}

Term *boxed_field(const Deriver *deriver, Opened opened, size_t index) {
  const ConstructorDecl *constructor = opened.pat->constructor.entity->constructor;
  const UnboxedNumber *number = unboxed_number_in(&constructor->fields.items[index]);
  Term *value = use(deriver, opened.variables[index]);
  return number ? call_known(deriver, "GHC.Types", number->box, value, NULL) : value;
}

const char *literal_suffix(const FieldDecl *field) {
  const UnboxedNumber *number = unboxed_number_in(field);
  return number ? number->suffix : NULL;
}
