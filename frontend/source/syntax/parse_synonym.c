// Parses pattern synonyms, and lowers each to two ordinary functions:
//
//   pattern P x y = [x, y]   ==>   $mP [x, y] = (# (# x, y #) | #)      the matcher
//                                  $mP _      = (# | (# #) #)
//                                  $bP x y    = [x, y]                  the builder
//
// `P` itself is the one constructor of a type that has no name, so that records, fixities and
// exports need nothing new. Inference reads it as `$bP` in a term, and as a view through `$mP` in a
// pattern.
#include "frontend/source/syntax/parser.h"

// con , ... :: [ forall ] [ required => ] type, from after the first name
// The type may start with a quantifier and a context of its own: those that a match provides.
static void finish_signature(Parser *parser, Reference first) {
  ReferenceVector names = VECTOR_COPY(parser->arena, Reference, &first, 1);
  while (accept(parser, TOKEN_COMMA)) {
    Reference name = parse_any_name(parser);
    VECTOR_PUSH(parser->arena, &names, name);
  }
  expect(parser, TOKEN_DOUBLE_COLON);
  TypeExpr *type = type_expr_new(parser->arena, TYPE_EXPR_FORALL, parser->token.span);
  type->forall.written = parse_quantifier(parser, &type->forall.variables);
  parse_context(parser, &type->forall.context);
  type->forall.body = parse_type(parser);
  type->span = span_since(parser, type->span);
  for (size_t i = 0; i < names.count; i++)
    VECTOR_PUSH(parser->arena, &parser->module->bindings.parsed->annotations,
                (Annotation){.kind = ANNOTATION_SIGNATURE, .name = names.items[i], .type = type});
}

static void parse_parameter(Parser *parser, ReferenceVector *params) {
  Reference param = parse_variable(parser);
  VECTOR_PUSH(parser->arena, params, param);
}

// { var }  |  { var , ... }, from after the name
static void finish_prefix_head(Parser *parser, ConstructorDecl *synonym, ReferenceVector *params) {
  synonym->is_record = peek(parser) == TOKEN_LEFT_BRACE;
  if (!synonym->is_record) {
    while (peek(parser) == TOKEN_VARIABLE)
      parse_parameter(parser, params);
    return;
  }
  LayoutBlock braces = open_braces(parser);
  do
    parse_parameter(parser, params);
  while (accept(parser, TOKEN_COMMA));
  close_braces(parser, &braces);
}

static Entity *add_function(Parser *parser, Name name, Span span) {
  Entity *function = generated_variable(parser->arena, span, name);
  VECTOR_PUSH(parser->arena, &parser->module->bindings.parsed->definitions,
              definition_new(parser->arena, function));
  return function;
}

static void add_clause(Parser *parser, const Entity *function, TermVector params, Term *body) {
  PatVector pats = {0};
  for (size_t i = 0; i < params.count; i++)
    VECTOR_PUSH(parser->arena, &pats, as_pattern(parser, params.items[i]));
  VECTOR_PUSH(parser->arena, &function->definition->clauses,
              plain_clause(parser->arena, function->span, pats.items, pats.count, body));
}

static TermVector terms_of(Parser *parser, ReferenceVector names) {
  TermVector terms = {0};
  for (size_t i = 0; i < names.count; i++)
    VECTOR_PUSH(parser->arena, &terms, term_name(parser->arena, names.items[i]));
  return terms;
}

static void add_matcher_clause(Parser *parser, const Entity *matcher, Term *pattern,
                               ReferenceVector results) {
  Term *tuple = term_new(parser->arena, TERM_UNBOXED_TUPLE, pattern->span);
  tuple->items = terms_of(parser, results);
  Reference side = sum_reference(parser, pattern->span, 2, matcher->definition->clauses.count);
  add_clause(parser, matcher, (TermVector){&pattern, 1, 1},
             term_apply(parser->arena, pattern->span, term_name(parser->arena, side), &tuple, 1));
}

// f (P _ f) = f
static Entity *add_selector(Parser *parser, const Entity *synonym, ReferenceVector params,
                            size_t index) {
  Arena *arena = parser->arena;
  Reference label = params.items[index];
  Entity *selector = add_function(parser, label.name, label.span);
  selector->parent = synonym->parent;
  Term *pattern = term_apply(
      arena, label.span, term_name(arena, (Reference){.name = synonym->name, .span = label.span}),
      terms_of(parser, params).items, params.count);
  add_clause(parser, selector, (TermVector){&pattern, 1, 1}, term_name(arena, label));
  return selector;
}

static void declare_synonym(Parser *parser, ConstructorDecl *synonym, Reference name,
                            ReferenceVector params) {
  DataDecl *data = NEW(parser->arena, DataDecl);
  data->entity = declare_name(parser, ENTITY_DATA, name);
  data->entity->data = data;
  add_constructor(parser, data, synonym, name);
  for (size_t i = 0; i < params.count; i++) {
    FieldDecl field = {.span = params.items[i].span};
    if (synonym->is_record)
      field.label = reference_to(field.span, add_selector(parser, synonym->entity, params, i));
    VECTOR_PUSH(parser->arena, &synonym->fields, field);
  }
  VECTOR_PUSH(parser->arena, &parser->module->parsed->pattern_synonyms, synonym->entity);
}

// = pat  |  <- pat [ where { equation ; ... } ]
static void finish_definition(Parser *parser, ConstructorDecl *synonym, ReferenceVector params) {
  Name name = synonym->entity->name;
  Span span = synonym->entity->span;
  bool is_two_way = accept(parser, TOKEN_EQUALS);
  if (!is_two_way && !accept(parser, TOKEN_LEFT_ARROW))
    fail_expecting(parser, "'=' or '<-'");
  Bookmark right_side = bookmark(parser);
  synonym->matcher = add_function(parser, intern_format("$m%s", name), span);
  add_matcher_clause(parser, synonym->matcher, parse_term(parser), params);
  add_matcher_clause(parser, synonym->matcher,
                     parsed_term_new(parser->arena, PARSED_WILDCARD, span, NULL),
                     (ReferenceVector){0});
  if (!is_two_way && !accept(parser, TOKEN_WHERE))
    return;
  synonym->builder = add_function(parser, intern_format("$b%s", name), span);
  if (is_two_way) {
    return_to(parser, &right_side);
    add_clause(parser, synonym->builder, terms_of(parser, params), parse_term(parser));
    return;
  }
  ClauseVector *clauses = &synonym->builder->definition->clauses;
  for (LayoutBlock block = open_block(parser, false); next_item(parser, &block);) {
    Clause clause = parse_builder_equation(parser, name);
    if (clauses->count && clause.params.count != clauses->items[0].params.count)
      fail_at(parser, clause.span, "the equations of '%s' differ in their number of arguments",
              name);
    VECTOR_PUSH(parser->arena, clauses, clause);
  }
  if (!clauses->count)
    fail_expecting(parser, "an equation");
}

// pattern ( signature | ( con { var } | con { var , ... } | var conop var ) definition )
void parse_pattern_synonym(Parser *parser) {
  advance(parser);
  ConstructorDecl *synonym = NEW(parser->arena, ConstructorDecl);
  ReferenceVector params = {0};
  Reference name;
  if (peek(parser) == TOKEN_VARIABLE) {
    parse_parameter(parser, &params);
    name = parse_operator(parser);
    parse_parameter(parser, &params);
  } else {
    name = parse_any_name(parser);
    if (peek(parser) == TOKEN_COMMA || peek(parser) == TOKEN_DOUBLE_COLON) {
      finish_signature(parser, name);
      return;
    }
    finish_prefix_head(parser, synonym, &params);
  }
  declare_synonym(parser, synonym, name, params);
  finish_definition(parser, synonym, params);
}
