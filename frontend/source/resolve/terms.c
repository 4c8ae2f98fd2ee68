// Resolves terms, and spells out the forms that inference need not know (see ast.h).
#include "frontend/source/resolve/resolver.h"

static void resolve_terms(Resolver *resolver, TermVector terms) {
  for (size_t i = 0; i < terms.count; i++)
    resolve_term(resolver, terms.items[i]);
}

static void resolve_clause(Resolver *resolver, const Clause *clause) {
  Scope scope = open_scope(resolver);
  for (size_t i = 0; i < clause->params.count; i++)
    resolve_outer_pattern(resolver, clause->params.items[i]);
  if (clause->where) {
    open_scope(resolver);
    resolve_local_bindings(resolver, clause->where);
  }
  for (size_t i = 0; i < clause->bodies.count; i++)
    resolve_statements(resolver, clause->bodies.items[i].guards, clause->bodies.items[i].body);
  close_scope(resolver, scope);
}

void resolve_clauses(Resolver *resolver, ClauseVector clauses) {
  for (size_t i = 0; i < clauses.count; i++)
    resolve_clause(resolver, &clauses.items[i]);
}

static void resolve_let(Resolver *resolver, const Term *term) {
  Scope scope = open_scope(resolver);
  resolve_local_bindings(resolver, term->let.bindings);
  resolve_term(resolver, term->let.body);
  close_scope(resolver, scope);
}

static void resolve_typed(Resolver *resolver, Term *term) {
  term->typed.type = resolve_signature(resolver, term->typed.type);
  Scope scope = open_scope(resolver);
  bind_signature_variables(resolver, term->typed.type);
  resolve_term(resolver, term->typed.term);
  close_scope(resolver, scope);
}

// -a  ==>  negate a
static Term *resolve_negation(Resolver *resolver, const Term *term) {
  resolve_term(resolver, term->parsed->inner);
  Term *negate = syntax_function(resolver, term->span, "GHC.Num", "negate");
  return term_apply(resolver->arena, term->span, negate, &term->parsed->inner, 1);
}

// [a, b .. c]  ==>  enumFromThenTo a b c
static Term *resolve_range(Resolver *resolver, const Term *term) {
  static const char *const FUNCTIONS[2][2] = {{"enumFrom", "enumFromTo"},
                                              {"enumFromThen", "enumFromThenTo"}};
  Term *then = term->parsed->range.then, *to = term->parsed->range.to;
  Term *args[] = {term->parsed->range.from, then ? then : to, to};
  size_t count = 1 + (size_t)(then != NULL) + (to != NULL);
  resolve_terms(resolver, (TermVector){args, count, 0});
  Term *function =
      syntax_function(resolver, term->span, "GHC.Enum", FUNCTIONS[then != NULL][to != NULL]);
  return term_apply(resolver->arena, term->span, function, args, count);
}

// (a,)  ==>  \x -> (a, x)
static Term *resolve_tuple_section(Resolver *resolver, Term *tuple) {
  Arena *arena = resolver->arena;
  TermVector items = tuple->kind == TERM_APPLY ? tuple->apply.args : tuple->items;
  PatVector params = {0};
  for (size_t i = 0; i < items.count; i++)
    if (!items.items[i]) {
      Entity *variable = generated_variable(arena, tuple->span, "component");
      VECTOR_PUSH(arena, &params, pat_variable(arena, variable));
      items.items[i] = term_entity(arena, tuple->span, variable);
    }
  resolve_term(resolver, tuple);
  return term_lambda(arena, plain_clause(arena, tuple->span, params.items, params.count, tuple));
}

static const char *describe_misplaced_pattern(const Term *term) {
  ParsedKind kind = term->parsed->kind;
  if (kind == PARSED_WILDCARD)
    return "'_' stands only in a pattern; for a part that is not written yet, use 'undefined'";
  if (kind == PARSED_BANG)
    return "a bang pattern cannot stand in an expression\n"
           "if this is the operator '!', put a space after it";
  if (kind == PARSED_LAZY)
    return "a lazy pattern cannot stand in an expression";
  if (kind == PARSED_VIEW)
    return "a view pattern cannot stand in an expression; a lambda starts with '\\'";
  Span alias = term->parsed->alias.span;
  return alias.file->text[alias.end] == '@' ? "an as-pattern cannot stand in an expression"
                                            : NEEDS_TYPE_APPLICATIONS;
}

static Term *spell_out(Resolver *resolver, Term *term) {
  switch (term->parsed->kind) {
  case PARSED_OPERATORS:
    associate_operators(resolver, term);
    resolve_term(resolver, term);
    return term;
  case PARSED_NEGATION:
    return resolve_negation(resolver, term);
  case PARSED_TUPLE_SECTION:
    return resolve_tuple_section(resolver, term->parsed->tuple);
  case PARSED_RANGE:
    return resolve_range(resolver, term);
  case PARSED_RECORD:
    return resolve_record_term(resolver, term);
  case PARSED_WILDCARD:
  case PARSED_AS:
  case PARSED_LAZY:
  case PARSED_BANG:
  case PARSED_VIEW:
    break;
  }
  report_error(resolver->diagnostics, term->span, "%s", describe_misplaced_pattern(term));
  return term;
}

static void resolve_name(Resolver *resolver, Term *term) {
  const Entity *entity = resolve_reference(resolver, VALUES, &term->name);
  if (entity && entity_is_field(entity) && !entity->signature && !entity->definition)
    report_error(
        resolver->diagnostics, term->span,
        "the field '%s' has an existential type, so it is no function; match on it instead",
        entity->name);
}

// "a"  ==>  fromString "a"
static void overload_string(Resolver *resolver, Term *term) {
  Term *string = COPY_ARRAY(resolver->arena, Term, term, 1);
  *term =
      *term_apply(resolver->arena, term->span,
                  syntax_function(resolver, term->span, "Data.String", "fromString"), &string, 1);
}

void resolve_term(Resolver *resolver, Term *term) {
  switch (term->kind) {
  case TERM_NAME:
    resolve_name(resolver, term);
    return;
  case TERM_TYPE_ARGUMENT:
    resolve_type(resolver, term->typed.type);
    return;
  case TERM_LITERAL:
    if (term->literal->kind == LITERAL_STRING &&
        resolver->module->extensions & EXTENSION_OVERLOADED_STRINGS)
      overload_string(resolver, term);
    return;
  case TERM_FAILURE:
    return;
  case TERM_APPLY:
    resolve_term(resolver, term->apply.function);
    resolve_terms(resolver, term->apply.args);
    return;
  case TERM_RIGHT_SECTION:
    resolve_term(resolver, term->section.operand);
    return;
  case TERM_CASE:
    resolve_term(resolver, term->match.scrutinee);
    resolve_clauses(resolver, term->match.clauses);
    return;
  case TERM_LAMBDA:
    resolve_clauses(resolver, term->match.clauses);
    return;
  case TERM_LET:
    resolve_let(resolver, term);
    return;
  case TERM_IF:
    resolve_term(resolver, term->branch.condition);
    resolve_term(resolver, term->branch.then_term);
    resolve_term(resolver, term->branch.else_term);
    return;
  case TERM_DO:
    resolve_statements(resolver, term->block.statements, term->block.result);
    return;
  case TERM_COMPREHENSION:
    resolve_comprehension(resolver, term);
    return;
  case TERM_LIST:
  case TERM_UNBOXED_TUPLE:
    resolve_terms(resolver, term->items);
    return;
  case TERM_TYPED:
    resolve_typed(resolver, term);
    return;
  case TERM_PARSED:
    *term = *spell_out(resolver, term);
    return;
  }
}
