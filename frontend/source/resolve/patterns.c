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

// The terms in a definition's pattern wait for its right side, since they see the same names.
static void resolve_view(Resolver *resolver, Term *view) {
  if (resolver->binding_for)
    VECTOR_PUSH(resolver->arena, &resolver->binding_for->views, view);
  else
    resolve_term(resolver, view);
}

void note_synonym(Resolver *resolver, const Reference *name) {
  resolve_view(resolver, term_name(resolver->arena,
                                   (Reference){name->qualifier, name->name, name->span, NULL}));
}

static Pat *view_pattern(Resolver *resolver, Span span, Term *view, Term *inner) {
  resolve_view(resolver, view);
  return pat_view(resolver->arena, span, view, pattern_of_term(resolver, inner));
}

static Term *call_library(Resolver *resolver, const char *module, const char *name, Entity *first,
                          const Term *second) {
  Arena *arena = resolver->arena;
  Term *args[] = {term_entity(arena, second->span, first), COPY_ARRAY(arena, Term, second, 1)};
  return term_apply(arena, second->span, syntax_function(resolver, second->span, module, name),
                    args, 2);
}

// Returns the view `\x -> body`, for a body whose names have their entities.
static Term *view_of(Arena *arena, Entity *variable, Term *body) {
  Pat *param = pat_variable(arena, variable);
  return term_lambda(arena, plain_clause(arena, variable->span, &param, 1, body));
}

// n + k  ==>  ((\x -> if x >= k then [x - k] else []) -> [n])
static Pat *successor_pattern(Resolver *resolver, const Term *term) {
  Arena *arena = resolver->arena;
  Term **args = term->apply.args.items;
  if (!(resolver->module->extensions & EXTENSION_N_PLUS_K))
    reject(resolver, term, "n+k patterns need {-# LANGUAGE NPlusKPatterns #-} or Haskell98");
  if (args[0]->kind != TERM_NAME || args[1]->kind != TERM_LITERAL ||
      args[1]->literal->kind != LITERAL_INTEGER)
    return reject(resolver, term, "an n+k pattern adds a whole number to a variable");
  Entity *value = generated_variable(arena, term->span, "x");
  Term *test = term_new(arena, TERM_IF, term->span),
       *found = term_new(arena, TERM_LIST, term->span);
  VECTOR_PUSH(arena, &found->items, call_library(resolver, "GHC.Num", "-", value, args[1]));
  test->branch.condition = call_library(resolver, "GHC.Classes", ">=", value, args[1]);
  test->branch.then_term = found;
  test->branch.else_term = term_new(arena, TERM_LIST, term->span);
  Pat *inner = pat_new(arena, PAT_LIST, term->span);
  inner->items = patterns_of_terms(resolver, (TermVector){args, 1, 1});
  return pat_view(arena, term->span, view_of(arena, value, test), inner);
}

// "a"  ==>  ((\x -> x == fromString "a") -> True)
static Pat *overloaded_string_pattern(Resolver *resolver, Term *string) {
  Arena *arena = resolver->arena;
  Entity *value = generated_variable(arena, string->span, "x");
  resolve_term(resolver, string);
  Term *view = view_of(arena, value, call_library(resolver, "GHC.Classes", "==", value, string));
  const Entity *holds = library_value(resolver->set, "GHC.Types", "True");
  return pat_view(arena, string->span, view,
                  pat_fields(arena, string->span, holds->constructor, NULL));
}

static Pat *constructor_pattern(Resolver *resolver, Span span, Reference *name, TermVector args) {
  Pat *pat = pat_new(resolver->arena, PAT_CONSTRUCTOR, span);
  Entity *entity = pat->constructor.entity = resolve_reference(resolver, VALUES, name);
  if (entity && entity->kind == ENTITY_CONSTRUCTOR && entity->constructor->matcher)
    note_synonym(resolver, name);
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
  if (strcmp(head->name.name, "+") == 0 && term->apply.args.count == 2)
    return successor_pattern(resolver, term);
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
  case PARSED_VIEW:
    return view_pattern(resolver, term->span, term->parsed->view, term->parsed->inner);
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
    if (term->literal->kind == LITERAL_STRING &&
        resolver->module->extensions & EXTENSION_OVERLOADED_STRINGS)
      return overloaded_string_pattern(resolver, term);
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
  case TERM_TYPE_ARGUMENT:
  case TERM_FAILURE:
    break;
  }
  return reject_expression(resolver, term);
}

void resolve_pattern(Resolver *resolver, Pat *pat) {
  *pat = *pattern_of_term(resolver, pat->parsed);
}

// Under Strict, `p` means `!p`, and `~p` means `p`.
void resolve_outer_pattern(Resolver *resolver, Pat *pat) {
  resolve_pattern(resolver, pat);
  if (!(resolver->module->extensions & EXTENSION_STRICT) || pat->kind == PAT_BANG)
    return;
  *pat = pat->kind == PAT_LAZY
             ? *pat->inner
             : (Pat){PAT_BANG, pat->span, .inner = COPY_ARRAY(resolver->arena, Pat, pat, 1)};
}
