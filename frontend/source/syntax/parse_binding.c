// Parses what may stand in a `let` (the Report, section 4.4): equations, signatures, fixities and
// the pragmas about one name.
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/parser.h"
#include "support/text.h"

#include <string.h>

enum { MAX_PHASE = 1000 };

static void annotate(Parser *parser, ParsedBindings *bindings, Annotation annotation,
                     Reference name) {
  if (name.qualifier)
    fail_at(parser, name.span, "a name that is being declared cannot be qualified");
  annotation.name = name;
  VECTOR_PUSH(parser->arena, &bindings->annotations, annotation);
}

static int parse_small_number(Parser *parser, const char *what, int largest) {
  const Literal *number = peek(parser) == TOKEN_LITERAL ? parser->token.literal : NULL;
  if (!number || number->kind != LITERAL_INTEGER || !number->fits || number->integer > largest)
    fail_expecting(parser, arena_format(parser->arena, "%s from 0 to %d", what, largest));
  advance(parser);
  return (int)number->integer;
}

// ( infixl | infixr | infix ) [ digit ] op , ...
static void parse_fixity(Parser *parser, ParsedBindings *bindings) {
  TokenKind word = peek(parser);
  Fixity fixity = {word == TOKEN_INFIXL   ? ASSOCIATES_LEFT
                   : word == TOKEN_INFIXR ? ASSOCIATES_RIGHT
                                          : ASSOCIATES_NOT,
                   MAX_PRECEDENCE};
  advance(parser);
  if (peek(parser) == TOKEN_LITERAL)
    fixity.precedence = parse_small_number(parser, "a precedence", MAX_PRECEDENCE);
  do
    annotate(parser, bindings, (Annotation){.kind = ANNOTATION_FIXITY, .fixity = fixity},
             parse_operator(parser));
  while (accept(parser, TOKEN_COMMA));
}

// [ [~] phase ]
Activation parse_activation(Parser *parser) {
  if (peek(parser) != TOKEN_LEFT_BRACKET)
    return (Activation){ACTIVE_ALWAYS, 0};
  Span opening = advance(parser);
  Activation activation = {accept(parser, TOKEN_TILDE) || accept_word(parser, "~") ? ACTIVE_BEFORE
                                                                                   : ACTIVE_FROM,
                           MAX_PHASE};
  if (activation.kind == ACTIVE_FROM || peek(parser) != TOKEN_RIGHT_BRACKET)
    activation.phase = parse_small_number(parser, "a phase", MAX_PHASE);
  expect_closing(parser, TOKEN_RIGHT_BRACKET, opening);
  return activation;
}

// {-# ( INLINE | NOINLINE ) [ activation ] var , ... #-}  |  {-# NOALLOC var , ... #-}
static void parse_pragma(Parser *parser, ParsedBindings *bindings) {
  TokenKind word = peek(parser);
  Span opening = advance(parser);
  Annotation annotation = {.kind = ANNOTATION_NO_ALLOC};
  if (word != TOKEN_NOALLOC) {
    if (peek(parser) == TOKEN_CONSTRUCTOR && strcmp(parser->token.name, "CONLIKE") == 0)
      advance(parser);
    annotation.kind = ANNOTATION_INLINING;
    annotation.activation = parse_activation(parser);
    annotation.inlining = word == TOKEN_INLINE                          ? INLINE_ALWAYS
                          : annotation.activation.kind == ACTIVE_ALWAYS ? INLINE_NEVER
                                                                        : INLINE_IF_IT_PAYS;
  }
  bool of_synonym =
      has_extension(parser, EXTENSION_PATTERN_SYNONYMS) && accept_word(parser, "pattern");
  do
    annotate(parser, bindings, annotation,
             of_synonym ? parse_any_name(parser) : parse_variable(parser));
  while (accept(parser, TOKEN_COMMA));
  skip_semicolon_before(parser, TOKEN_PRAGMA_END);
  expect_closing(parser, TOKEN_PRAGMA_END, opening);
}

static bool is_variable(const Term *term) {
  return term->kind == TERM_NAME && !name_is_constructor(term->name.name);
}

// var , ... :: type, from after the first name. Returns null after a signature, and the pattern
// `var :: type` if it turns out that an equation starts so.
static Term *finish_signature(Parser *parser, ParsedBindings *bindings, Term *first) {
  ReferenceVector others = {0};
  while (is_variable(first) && accept(parser, TOKEN_COMMA)) {
    Reference name = parse_variable(parser);
    VECTOR_PUSH(parser->arena, &others, name);
  }
  expect(parser, TOKEN_DOUBLE_COLON);
  Annotation annotation = {.kind = ANNOTATION_SIGNATURE};
  if (may_skip(parser) && is_variable(first)) {
    annotation.type = type_expr_new(parser->arena, TYPE_EXPR_UNREAD, skip_declaration(parser));
    parser->last_unread = first->name.name;
  } else {
    annotation.type = parse_type(parser);
  }
  if (!others.count && peek(parser) == TOKEN_EQUALS) {
    Term *typed = term_new(parser->arena, TERM_TYPED, span_since(parser, first->span));
    typed->typed.term = first;
    typed->typed.type = annotation.type;
    return typed;
  }
  if (at_operator(parser))
    fail_expecting(parser, "the end of the signature");
  if (!is_variable(first) && has_prefix(first->span.file->text + first->span.start, "pattern "))
    fail_at(parser, first->span, NEEDS_PATTERN_SYNONYMS);
  if (!is_variable(first))
    fail_at(parser, first->span, "only a variable's name may stand before '::' in a signature");
  annotate(parser, bindings, annotation, first->name);
  for (size_t i = 0; i < others.count; i++)
    annotate(parser, bindings, annotation, others.items[i]);
  return NULL;
}

// = exp  |  { | guard , ... = exp }
void parse_guarded_bodies(Parser *parser, Clause *clause, TokenKind separator) {
  VECTOR_RESERVE(parser->arena, &clause->bodies, 1);
  bool has_guards = peek(parser) == TOKEN_BAR;
  do {
    Guarded guarded = {0};
    if (accept(parser, TOKEN_BAR))
      guarded.guards = parse_qualifiers(parser);
    expect(parser, separator);
    guarded.body = parse_term(parser);
    VECTOR_PUSH(parser->arena, &clause->bodies, guarded);
  } while (has_guards && peek(parser) == TOKEN_BAR);
}

// bodies [ where decls ]
Clause parse_right_side(Parser *parser, Span start, PatVector params, TokenKind separator) {
  Clause clause = {.params = params};
  parse_guarded_bodies(parser, &clause, separator);
  if (accept(parser, TOKEN_WHERE)) {
    enter_nesting(parser);
    clause.where = parse_bindings(parser);
    leave_nesting(parser);
  }
  clause.span = span_since(parser, start);
  return clause;
}

// Returns steps of a chain as a pattern.
static Pat *pattern_of_steps(Parser *parser, const OperatorStep *steps, size_t count) {
  Span first = span_join(steps[0].minus, steps[0].operand->span);
  Span span = span_join(first, steps[count - 1].operand->span);
  Term *term = parsed_term_new(parser->arena, PARSED_OPERATORS, span, NULL);
  term->parsed->chain = (OperatorChain)VECTOR_COPY(parser->arena, OperatorStep, steps, count);
  term->parsed->chain.items[0].function = (Reference){0};
  return as_pattern(parser, term);
}

// Tells whether an equation defines this name: a variable, unless it is one for `synonym`.
static bool is_defined(const Reference *name, Name synonym) {
  return synonym ? name->name == synonym : !name_is_constructor(name->name);
}

// pat varop pat
static const Reference *split_infix(Parser *parser, const OperatorChain *chain, Name synonym,
                                    PatVector *params) {
  if (!chain->items[0].operand || !chain->items[chain->count - 1].operand)
    return NULL;
  for (size_t i = 1; i < chain->count; i++)
    if (is_defined(&chain->items[i].function, synonym)) {
      VECTOR_PUSH(parser->arena, params, pattern_of_steps(parser, chain->items, i));
      VECTOR_PUSH(parser->arena, params,
                  pattern_of_steps(parser, chain->items + i, chain->count - i));
      return &chain->items[i].function;
    }
  return NULL;
}

// funlhs = var { apat }  |  pat varop pat  |  ( funlhs ) apat { apat }
// Returns the name that is being defined, or null if the left side is a pattern.
static const Reference *split_left_side(Parser *parser, Term *left, Name synonym,
                                        PatVector *params) {
  if (left->kind == TERM_NAME && is_defined(&left->name, synonym))
    return &left->name;
  if (as_parsed(left, PARSED_OPERATORS))
    return split_infix(parser, &left->parsed->chain, synonym, params);
  if (left->kind != TERM_APPLY)
    return NULL;
  const Reference *name = split_left_side(parser, left->apply.function, synonym, params);
  for (size_t i = 0; name && i < left->apply.args.count; i++)
    VECTOR_PUSH(parser->arena, params, as_pattern(parser, left->apply.args.items[i]));
  return name;
}

Clause parse_builder_equation(Parser *parser, Name name) {
  Term *left = parse_operator_term(parser);
  PatVector params = {0};
  if (!split_left_side(parser, left, name, &params))
    fail_at(parser, left->span, "expected an equation for the pattern synonym '%s'", name);
  return parse_right_side(parser, left->span, params, TOKEN_EQUALS);
}

static Definition *start_definition(Parser *parser, ParsedBindings *bindings, Term *left,
                                    const Reference *name) {
  Definition *definition;
  if (name) {
    definition = definition_new(parser->arena, declare_name(parser, ENTITY_VARIABLE, *name));
  } else {
    definition = NEW(parser->arena, Definition);
    definition->pattern = as_pattern(parser, left);
  }
  definition->span = left->span;
  VECTOR_PUSH(parser->arena, &bindings->definitions, definition);
  return definition;
}

// Checks a further equation, with `count` parameters, against the definition's first.
static void check_against_first(Parser *parser, const Definition *definition, Span left,
                                size_t count) {
  const Clause *first = &definition->clauses.items[0];
  Name name = definition->variables.items[0]->name;
  if (count && count == first->params.count)
    return;
  if (count == first->params.count)
    report_error(parser->diagnostics, left, "'%s' is defined twice", name);
  else
    report_error(parser->diagnostics, left,
                 "this equation of '%s' has %zu argument%s, but the first has %zu", name, count,
                 count == 1 ? "" : "s", first->params.count);
  report_note(parser->diagnostics, first->span, "the first is here");
  abandon(parser);
}

static void check_is_definition(Parser *parser, const Term *left) {
  TokenKind next = peek(parser);
  if (next == TOKEN_LAYOUT_SEMICOLON || next == TOKEN_LAYOUT_CLOSE || next == TOKEN_END)
    fail_at(parser, left->span,
            "expected a definition, but found an expression with no '='\n"
            "if it continues the line above, indent it further%s",
            parser->depth ? "" : "; Template Haskell is not supported");
}

// Leaves the rest of an equation unread, which starts at `start`.
static Definition *skip_equation(Parser *parser, Definition *definition, Span start) {
  definition->unread = span_join(definition->unread, span_join(start, skip_declaration(parser)));
  return definition;
}

// ( funlhs | pat ) rhs, from after the left side
static Definition *finish_equation(Parser *parser, ParsedBindings *bindings, Span start, Term *left,
                                   Definition *open) {
  check_is_definition(parser, left);
  PatVector params = {0};
  bool is_successor = as_parsed(left, PARSED_OPERATORS) && left->span.start > start.start &&
                      has_extension(parser, EXTENSION_N_PLUS_K);
  const Reference *name = is_successor ? NULL : split_left_side(parser, left, NULL, &params);
  bool continues = open && name && !name->qualifier && name->name == open->variables.items[0]->name;
  Definition *definition = continues ? open : start_definition(parser, bindings, left, name);
  if (name && name->name == parser->last_unread && may_skip(parser))
    return skip_equation(parser, definition, start);
  if (!parser->depth && (peek(parser) == TOKEN_EQUALS || peek(parser) == TOKEN_BAR))
    parser->in_right_side = definition;
  if (definition->clauses.count)
    check_against_first(parser, definition, left->span, params.count);
  Clause clause = parse_right_side(parser, start, params, TOKEN_EQUALS);
  VECTOR_PUSH(parser->arena, &definition->clauses, clause);
  definition->span = span_since(parser, definition->span);
  return name ? definition : NULL;
}

static void refuse_misplaced(Parser *parser) {
  TokenKind kind = peek(parser);
  Span span = parser->token.span;
  if (kind == TOKEN_TYPE || kind == TOKEN_DATA || kind == TOKEN_NEWTYPE)
    fail_at(
        parser, span,
        "a type is declared only at the top level\n"
        "associated types and type families are not supported (GHC's TypeFamilies)\n" VIA_GHC_HINT);
  if (kind == TOKEN_IMPORT || kind == TOKEN_CLASS || kind == TOKEN_INSTANCE ||
      kind == TOKEN_MODULE || kind == TOKEN_RULES || kind == TOKEN_DERIVING)
    fail_expecting(parser, "a definition");
}

void parse_binding(Parser *parser, ParsedBindings *bindings, Definition **open) {
  Definition *previous = *open;
  *open = NULL;
  TokenKind kind = peek(parser);
  if (kind == TOKEN_INFIX || kind == TOKEN_INFIXL || kind == TOKEN_INFIXR) {
    parse_fixity(parser, bindings);
  } else if (kind == TOKEN_INLINE || kind == TOKEN_NOINLINE || kind == TOKEN_NOALLOC) {
    parse_pragma(parser, bindings);
  } else if (accept(parser, TOKEN_DEFAULT)) {
    Reference name = parse_variable(parser);
    expect(parser, TOKEN_DOUBLE_COLON);
    annotate(parser, bindings,
             (Annotation){.kind = ANNOTATION_DEFAULT_SIGNATURE, .type = parse_type(parser)}, name);
  } else {
    refuse_misplaced(parser);
    Span start = parser->token.span;
    TokenKind next = parser->next.kind;
    bool is_unread = may_skip(parser) && kind == TOKEN_VARIABLE &&
                     parser->token.name == parser->last_unread && next != TOKEN_OPERATOR &&
                     next != TOKEN_BACKTICK && next != TOKEN_AT;
    Term *left =
        is_unread ? term_name(parser->arena, take_name(parser)) : parse_operator_term(parser);
    if (peek(parser) == TOKEN_DOUBLE_COLON || (peek(parser) == TOKEN_COMMA && is_variable(left)))
      left = finish_signature(parser, bindings, left);
    if (left)
      *open = finish_equation(parser, bindings, start, left, previous);
  }
}

// decls = { decl ; ... }
Bindings *parse_bindings(Parser *parser) {
  Bindings *bindings = NEW(parser->arena, Bindings);
  bindings->parsed = NEW(parser->arena, ParsedBindings);
  Definition *open = NULL;
  for (LayoutBlock block = open_block(parser, false); next_item(parser, &block);)
    parse_binding(parser, bindings->parsed, &open);
  return bindings;
}
