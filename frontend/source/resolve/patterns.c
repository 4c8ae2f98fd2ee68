// Turns the terms that the parser read in place of patterns into patterns (the Report, section
// 3.17.1), and binds their variables.
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/literals.h"
#include <string.h>

static Pat *wildcard(Resolver *resolver, const Term *term) {
  return pat_new(resolver->arena, PAT_WILDCARD, term->span);
}

static Pat *reject(Resolver *resolver, const Term *term, const char *message) {
  report_error(resolver->diagnostics, term->span, "%s", message);
  return wildcard(resolver, term);
}

static Pat *reject_expression(Resolver *resolver, const Term *term) {
  return reject(resolver, term, "expected a pattern, but this can only be an expression");
}

static Entity *bind_variable(Resolver *resolver, const Reference *name) {
  if (name->qualifier)
    report_error(resolver->diagnostics, name->span, "a variable in a pattern cannot be qualified");
  Entity *variable = entity_new(resolver->arena, ENTITY_VARIABLE, name->name, name->span);
  variable->definition = resolver->binding_for;
  if (resolver->binding_for)
    VECTOR_PUSH(resolver->arena, &resolver->binding_for->variables, variable);
  if (resolver->binding_globally)
    define_global(resolver, variable);
  else
    bind_local(resolver, variable);
  return variable;
}

static PatVector patterns_of_terms(Resolver *resolver, TermVector terms) {
  PatVector pats = {NEW_ARRAY(resolver->arena, Pat *, terms.count), terms.count, terms.count};
  for (size_t i = 0; i < terms.count; i++)
    pats.items[i] = pattern_of_term(resolver, terms.items[i]);
  return pats;
}

static Pat *constructor_pattern(Resolver *resolver, Span span, Reference *name, TermVector args) {
  Pat *pat = pat_new(resolver->arena, PAT_CONSTRUCTOR, span);
  Entity *entity = pat->constructor.entity = resolve_reference(resolver, VALUES, name);
  size_t arity =
      entity && entity->kind == ENTITY_CONSTRUCTOR ? entity->constructor->fields.count : args.count;
  if (arity != args.count)
    report_error(resolver->diagnostics, span,
                 "the constructor '%s' has %zu field%s, but this pattern gives it %zu%s",
                 name->name, arity, arity == 1 ? "" : "s", args.count,
                 args.count ? ""
                            : "\nas an argument, a constructor and its fields need parentheses");
  pat->constructor.args = patterns_of_terms(resolver, args);
  return pat;
}

static Pat *application_pattern(Resolver *resolver, const Term *term) {
  Term *head = term->apply.function;
  if (head->kind != TERM_NAME)
    return reject_expression(resolver, term);
  if (name_is_constructor(head->name.name))
    return constructor_pattern(resolver, term->span, &head->name, term->apply.args);
  if (strcmp(head->name.name, "+") == 0)
    report_error(resolver->diagnostics, term->span,
                 "n+k patterns are not supported (GHC's NPlusKPatterns)");
  else
    report_error(resolver->diagnostics, head->span,
                 "only a constructor can be applied in a pattern, and '%s' is not one",
                 head->name.name);
  patterns_of_terms(resolver, term->apply.args);
  return wildcard(resolver, term);
}

static Pat *literal_pattern(Resolver *resolver, Span span, const Literal *literal) {
  Pat *pat = pat_new(resolver->arena, PAT_LITERAL, span);
  pat->literal = literal;
  return pat;
}

static Pat *negative_pattern(Resolver *resolver, const Term *term) {
  const Term *inner = term->parsed->inner;
  if (inner->kind != TERM_LITERAL ||
      (inner->literal->kind != LITERAL_INTEGER && inner->literal->kind != LITERAL_FRACTION))
    return reject(resolver, term, "in a pattern, '-' stands only before a number");
  return literal_pattern(resolver, term->span, negate_literal(resolver->arena, inner->literal));
}

static Pat *wrapping_pattern(Resolver *resolver, PatKind kind, const Term *term) {
  Pat *pat = pat_new(resolver->arena, kind, term->span);
  if (kind == PAT_AS)
    pat->variable = bind_variable(resolver, &term->parsed->alias);
  pat->inner = pattern_of_term(resolver, term->parsed->inner);
  return pat;
}

// The pattern of a definition cannot bind type variables.
static Pat *typed_pattern(Resolver *resolver, const Term *term) {
  Pat *pat = pat_new(resolver->arena, PAT_TYPED, term->span);
  pat->type = term->typed.type;
  resolve_open_type(resolver, pat->type, resolver->binding_for ? NULL : &pat->type_variables);
  bind_locals(resolver, pat->type_variables);
  pat->inner = pattern_of_term(resolver, term->typed.term);
  return pat;
}

static Pat *sequence_pattern(Resolver *resolver, PatKind kind, const Term *term) {
  Pat *pat = pat_new(resolver->arena, kind, term->span);
  pat->items = patterns_of_terms(resolver, term->items);
  return pat;
}

static Pat *parsed_pattern(Resolver *resolver, Term *term) {
  switch (term->parsed->kind) {
  case PARSED_OPERATORS:
    associate_operators(resolver, term);
    return pattern_of_term(resolver, term);
  case PARSED_NEGATION:
    return negative_pattern(resolver, term);
  case PARSED_RECORD:
    return resolve_record_pattern(resolver, term);
  case PARSED_WILDCARD:
    return wildcard(resolver, term);
  case PARSED_AS:
    return wrapping_pattern(resolver, PAT_AS, term);
  case PARSED_LAZY:
    return wrapping_pattern(resolver, PAT_LAZY, term);
  case PARSED_BANG:
    return wrapping_pattern(resolver, PAT_BANG, term);
  case PARSED_TUPLE_SECTION:
  case PARSED_RANGE:
    break;
  }
  return reject_expression(resolver, term);
}

Pat *pattern_of_term(Resolver *resolver, Term *term) {
  switch (term->kind) {
  case TERM_NAME:
    if (name_is_constructor(term->name.name))
      return constructor_pattern(resolver, term->span, &term->name, (TermVector){0});
    return pat_variable(resolver->arena, bind_variable(resolver, &term->name));
  case TERM_LITERAL:
    return literal_pattern(resolver, term->span, term->literal);
  case TERM_APPLY:
    return application_pattern(resolver, term);
  case TERM_LIST:
    return sequence_pattern(resolver, PAT_LIST, term);
  case TERM_UNBOXED_TUPLE:
    return sequence_pattern(resolver, PAT_UNBOXED_TUPLE, term);
  case TERM_TYPED:
    return typed_pattern(resolver, term);
  case TERM_PARSED:
    return parsed_pattern(resolver, term);
  case TERM_RIGHT_SECTION:
  case TERM_LAMBDA:
  case TERM_LET:
  case TERM_IF:
  case TERM_CASE:
  case TERM_DO:
  case TERM_COMPREHENSION:
  case TERM_FAILURE:
    break;
  }
  return reject_expression(resolver, term);
}

void resolve_pattern(Resolver *resolver, Pat *pat) {
  *pat = *pattern_of_term(resolver, pat->parsed);
}
