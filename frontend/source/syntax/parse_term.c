// Parses expressions (the Report, chapter 3), and patterns along with them.
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/parser.h"

static Term *parse_atom(Parser *parser);

Term *parsed_term_new(Arena *arena, ParsedKind kind, Span span, Term *inner) {
  Term *term = term_new(arena, TERM_PARSED, span);
  term->parsed = NEW(arena, ParsedTerm);
  term->parsed->kind = kind;
  term->parsed->inner = inner;
  return term;
}

Pat *as_pattern(Parser *parser, Term *term) {
  Pat *pat = pat_new(parser->arena, PAT_PARSED, term->span);
  pat->parsed = term;
  return pat;
}

static bool at_atom(const Parser *parser) {
  TokenKind kind = peek(parser);
  return kind == TOKEN_VARIABLE || kind == TOKEN_CONSTRUCTOR || kind == TOKEN_LITERAL ||
         kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_UNBOXED ||
         kind == TOKEN_UNDERSCORE || kind == TOKEN_TILDE || kind == TOKEN_BANG;
}

static bool at_keyword_term(const Parser *parser) {
  TokenKind kind = peek(parser);
  return kind == TOKEN_BACKSLASH || kind == TOKEN_LET || kind == TOKEN_IF || kind == TOKEN_CASE ||
         kind == TOKEN_DO;
}

// let decls in exp, from the `in`
static Term *finish_let(Parser *parser, Span start, Bindings *bindings) {
  expect(parser, TOKEN_IN);
  Term *term = term_new(parser->arena, TERM_LET, start);
  term->let.bindings = bindings;
  term->let.body = parse_term(parser);
  term->span = span_since(parser, start);
  return term;
}

// No pattern looks like this, but two statements that have run together do.
static bool applies_variable(const Term *term) {
  const Term *head = term->kind == TERM_APPLY ? term->apply.function : NULL;
  return head && head->kind == TERM_NAME && !name_is_constructor(head->name.name);
}

// stmt = let decls  |  pat <- exp  |  exp
static Statement parse_statement(Parser *parser) {
  Statement statement = {.kind = STATEMENT_TERM, .span = parser->token.span};
  if (accept(parser, TOKEN_LET)) {
    enter_nesting(parser);
    Bindings *bindings = parse_bindings(parser);
    if (peek(parser) == TOKEN_IN)
      statement.term = finish_let(parser, statement.span, bindings);
    else
      statement = (Statement){.kind = STATEMENT_LET, .span = statement.span, .bindings = bindings};
    leave_nesting(parser);
  } else {
    statement.term = parse_term(parser);
    if (peek(parser) == TOKEN_LEFT_ARROW && applies_variable(statement.term))
      fail_expecting(parser, "the end of the statement");
    if (accept(parser, TOKEN_LEFT_ARROW)) {
      statement.kind = STATEMENT_BIND;
      statement.pat = as_pattern(parser, statement.term);
      statement.term = parse_term(parser);
    }
  }
  statement.span = span_since(parser, statement.span);
  return statement;
}

// stmt { , stmt }
StatementVector parse_qualifiers(Parser *parser) {
  StatementVector statements = {0};
  VECTOR_RESERVE(parser->arena, &statements, 1);
  do {
    Statement statement = parse_statement(parser);
    VECTOR_PUSH(parser->arena, &statements, statement);
  } while (accept(parser, TOKEN_COMMA));
  return statements;
}

// do { stmt ; ... ; exp }
static Term *parse_do(Parser *parser) {
  Term *term = term_new(parser->arena, TERM_DO, advance(parser));
  StatementVector statements = {0};
  for (LayoutBlock block = open_block(parser, true); next_item(parser, &block);) {
    Statement statement = parse_statement(parser);
    VECTOR_PUSH(parser->arena, &statements, statement);
  }
  if (!statements.count)
    fail_at(parser, term->span, "this 'do' block is empty; its statements must be indented");
  const Statement *last = &statements.items[--statements.count];
  TokenKind next = peek(parser);
  if (last->kind != STATEMENT_TERM &&
      (next == TOKEN_ERROR || next == TOKEN_EQUALS || next == TOKEN_LEFT_ARROW))
    fail_expecting(parser, "the next statement");
  if (last->kind != STATEMENT_TERM)
    fail_at(parser, last->span, "the last statement of a 'do' block must be an expression");
  term->block.statements = statements;
  term->block.result = last->term;
  return term;
}

// { pat -> exp ; ... }
static ClauseVector parse_alternatives(Parser *parser) {
  ClauseVector clauses = {0};
  for (LayoutBlock block = open_block(parser, false); next_item(parser, &block);) {
    Span start = parser->token.span;
    Pat *pat = as_pattern(parser, parse_operator_term(parser));
    PatVector params = VECTOR_COPY(parser->arena, Pat *, &pat, 1);
    Clause clause = parse_right_side(parser, start, params, TOKEN_ARROW);
    VECTOR_PUSH(parser->arena, &clauses, clause);
  }
  return clauses;
}

// case exp of alts
static Term *parse_case(Parser *parser) {
  Term *term = term_new(parser->arena, TERM_CASE, advance(parser));
  term->match.scrutinee = parse_term(parser);
  expect(parser, TOKEN_OF);
  term->match.clauses = parse_alternatives(parser);
  return term;
}

// \case alts, from the `case`
static Term *finish_lambda_case(Parser *parser, Span start) {
  Arena *arena = parser->arena;
  Term *term = term_new(arena, TERM_LAMBDA, start);
  term->match.clauses = parse_alternatives(parser);
  if (term->match.clauses.count)
    return term;
  Reference name = {.name = intern("x"), .span = start};
  Pat *param = as_pattern(parser, term_name(arena, name));
  Term *body = term_case(arena, start, term_name(arena, name), NULL, 0);
  return term_lambda(arena, plain_clause(arena, start, &param, 1, body));
}

// \ apat { apat } -> exp  |  \case alts
static Term *parse_lambda(Parser *parser) {
  Span start = advance(parser);
  if (accept(parser, TOKEN_CASE))
    return finish_lambda_case(parser, start);
  PatVector params = {0};
  do {
    Pat *param = as_pattern(parser, parse_atom(parser));
    VECTOR_PUSH(parser->arena, &params, param);
  } while (at_atom(parser));
  expect(parser, TOKEN_ARROW);
  Term *body = parse_term(parser);
  return term_lambda(parser->arena, plain_clause(parser->arena, span_since(parser, start),
                                                 params.items, params.count, body));
}

// if { | guard , ... -> exp }, from the first bar, whose column the others may not be left of
static Term *finish_multiway_if(Parser *parser, Span start) {
  uint32_t outer_indent = parser->indent, column = token_column(&parser->lexer, &parser->token);
  parser->indent = column - 1;
  Clause clause = {.span = start};
  parse_guarded_bodies(parser, &clause, TOKEN_ARROW);
  parser->indent = outer_indent;
  return term_lambda(parser->arena, clause);
}

// if exp [;] then exp [;] else exp
static Term *parse_if(Parser *parser) {
  Term *term = term_new(parser->arena, TERM_IF, advance(parser));
  if (peek(parser) == TOKEN_BAR)
    return finish_multiway_if(parser, term->span);
  term->branch.condition = parse_term(parser);
  skip_semicolon_before(parser, TOKEN_THEN);
  expect(parser, TOKEN_THEN);
  term->branch.then_term = parse_term(parser);
  skip_semicolon_before(parser, TOKEN_ELSE);
  if (peek(parser) != TOKEN_ELSE && parser->token.line_indent && parser->token.kind != TOKEN_ELSE)
    fail_at(parser, term->span, "this 'if' has no 'else'; in a 'do' block, 'when' needs none");
  expect(parser, TOKEN_ELSE);
  term->branch.else_term = parse_term(parser);
  return term;
}

static Term *parse_let(Parser *parser) {
  Span start = advance(parser);
  return finish_let(parser, start, parse_bindings(parser));
}

static Term *parse_keyword_term(Parser *parser) {
  TokenKind kind = peek(parser);
  enter_nesting(parser);
  Term *term = kind == TOKEN_BACKSLASH ? parse_lambda(parser)
               : kind == TOKEN_LET     ? parse_let(parser)
               : kind == TOKEN_IF      ? parse_if(parser)
               : kind == TOKEN_CASE    ? parse_case(parser)
                                       : parse_do(parser);
  leave_nesting(parser);
  term->span = span_since(parser, term->span);
  return term;
}

// aexp  |  @ atype, or under BlockArguments also a term that starts with a keyword; or nothing
static Term *parse_argument(Parser *parser) {
  if (at_atom(parser))
    return parse_atom(parser);
  if (peek(parser) == TOKEN_TYPE_AT) {
    Term *term = term_new(parser->arena, TERM_TYPE_ARGUMENT, advance(parser));
    parser->in_type_argument = true;
    term->typed.type = parse_type_atom(parser);
    parser->in_type_argument = false;
    term->span = span_since(parser, term->span);
    return term;
  }
  if (peek(parser) == TOKEN_AT)
    fail_at(parser, parser->token.span, "%s", NEEDS_TYPE_APPLICATIONS);
  if (at_keyword_term(parser) && !has_extension(parser, EXTENSION_BLOCK_ARGUMENTS))
    fail_at(parser, parser->token.span,
            "as an argument, '%s' needs parentheses, '$' before it, or {-# LANGUAGE BlockArguments "
            "#-}\n"
            "if this line is a statement of its own, line it up with the others",
            token_spelling(peek(parser)));
  return at_keyword_term(parser) ? parse_keyword_term(parser) : NULL;
}

// lexp = \ ...  |  let ...  |  if ...  |  case ...  |  do ...  |  aexp { argument }
static Term *parse_operand(Parser *parser) {
  if (at_keyword_term(parser) && !has_extension(parser, EXTENSION_BLOCK_ARGUMENTS))
    return parse_keyword_term(parser);
  Span start = parser->token.span;
  Term *function = at_keyword_term(parser) ? parse_keyword_term(parser) : parse_atom(parser);
  TermVector args = {0};
  for (Term *arg; (arg = parse_argument(parser));)
    VECTOR_PUSH(parser->arena, &args, arg);
  if (!args.count)
    return function;
  Term *term = term_new(parser->arena, TERM_APPLY, span_since(parser, start));
  term->apply.function = function;
  term->apply.args = args;
  return term;
}

static OperatorStep parse_step(Parser *parser, Reference function) {
  OperatorStep step = {.function = function};
  if (at_word(parser, "-"))
    step.minus = advance(parser);
  step.operand = parse_operand(parser);
  return step;
}

// Reads { op [-] lexp } after a first step. A left section's last operator has no operand.
static Term *finish_chain(Parser *parser, Span start, OperatorStep first, bool may_be_section) {
  if (!first.minus.file && first.operand && !at_operator(parser))
    return first.operand;
  OperatorChain chain = {0};
  VECTOR_RESERVE(parser->arena, &chain, 2);
  VECTOR_PUSH(parser->arena, &chain, first);
  while (at_operator(parser)) {
    OperatorStep step = {.function = parse_operator(parser)};
    if (!may_be_section || peek(parser) != TOKEN_RIGHT_PAREN)
      step = parse_step(parser, step.function);
    VECTOR_PUSH(parser->arena, &chain, step);
  }
  Term *term = parsed_term_new(parser->arena, PARSED_OPERATORS, span_since(parser, start), NULL);
  term->parsed->chain = chain;
  return term;
}

static Term *parse_chain(Parser *parser, bool may_be_section) {
  Span start = parser->token.span;
  return finish_chain(parser, start, parse_step(parser, (Reference){0}), may_be_section);
}

// infixexp = [-] lexp { op [-] lexp }
Term *parse_operator_term(Parser *parser) {
  return parse_chain(parser, false);
}

static Term *finish_typed(Parser *parser, Term *term) {
  if (!accept(parser, TOKEN_DOUBLE_COLON))
    return term;
  Term *typed = term_new(parser->arena, TERM_TYPED, term->span);
  typed->typed.term = term;
  typed->typed.type = parse_type(parser);
  typed->span = span_since(parser, term->span);
  return typed;
}

// exp = infixexp [ :: type ]
Term *parse_term(Parser *parser) {
  return finish_typed(parser, parse_operator_term(parser));
}

// [ -> element ], which makes the term before it the view of a pattern
static Term *finish_view(Parser *parser, Term *view) {
  if (!accept(parser, TOKEN_ARROW))
    return view;
  enter_nesting(parser);
  Term *inner = finish_view(parser, parse_term(parser));
  leave_nesting(parser);
  Term *term = parsed_term_new(parser->arena, PARSED_VIEW, span_since(parser, view->span), inner);
  term->parsed->view = view;
  return term;
}

// element = exp [ -> element ]
static Term *parse_element(Parser *parser) {
  return finish_view(parser, parse_term(parser));
}

// Reads { , [element] } after a first component. Those that are left out are null.
static TermVector finish_components(Parser *parser, Term *first, TokenKind closing) {
  TermVector items = VECTOR_COPY(parser->arena, Term *, &first, 1);
  while (accept(parser, TOKEN_COMMA)) {
    Term *item =
        peek(parser) == TOKEN_COMMA || peek(parser) == closing ? NULL : parse_element(parser);
    VECTOR_PUSH(parser->arena, &items, item);
  }
  return items;
}

static size_t count_missing(TermVector items) {
  size_t count = 0;
  for (size_t i = 0; i < items.count; i++)
    count += !items.items[i];
  return count;
}

static Term *tuple_or_section(Parser *parser, Term *tuple, TermVector items) {
  if (!count_missing(items))
    return tuple;
  Term *section = parsed_term_new(parser->arena, PARSED_TUPLE_SECTION, tuple->span, NULL);
  section->parsed->tuple = tuple;
  return section;
}

// ( )  |  ( exp )  |  ( [exp] , ... )  |  ( infixexp op ), from after the first component
static Term *finish_tuple(Parser *parser, Span opening, Term *first) {
  Arena *arena = parser->arena;
  if (first && accept(parser, TOKEN_RIGHT_PAREN))
    return first;
  TermVector items = finish_components(parser, first, TOKEN_RIGHT_PAREN);
  Span span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  Term *name = term_name(arena, tuple_reference(parser, span, items.count > 1 ? items.count : 0));
  if (count_missing(items) == items.count)
    return name;
  return tuple_or_section(parser, term_apply(arena, span, name, items.items, items.count), items);
}

static _Noreturn void fail_expecting_term(Parser *parser) {
  bool touches_next = parser->next.span.start == parser->token.span.end;
  if (at_word(parser, "$") && touches_next)
    refuse(parser, parser->token.span, "Template Haskell splices", "TemplateHaskell");
  fail_expecting(parser, "an expression");
}

// Without the extension, `(# a, b #)` starts like a section of the operator `#`.
static void check_not_unboxed_tuple(Parser *parser, const Term *section) {
  const OperatorChain *chain = &section->parsed->chain;
  if (peek(parser) == TOKEN_BAR)
    fail_at(parser, section->span,
            "unboxed sums need {-# LANGUAGE UnboxedSums #-} at the top of the file");
  if (peek(parser) == TOKEN_COMMA || !chain->items[chain->count - 1].operand)
    fail_at(parser, section->span, "%s", NEEDS_UNBOXED_TUPLES);
}

// ( op )  |  ( op infixexp )  |  a tuple
static Term *parse_parenthesised(Parser *parser) {
  Span opening = advance(parser);
  if (at_operator(parser) && peek(parser) != TOKEN_BACKTICK &&
      parser->next.kind == TOKEN_RIGHT_PAREN) {
    Reference name = take_name(parser);
    name.span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
    return term_name(parser->arena, name);
  }
  if (at_operator(parser) && !at_word(parser, "-")) {
    bool like_unboxed_tuple = at_word(parser, "#");
    Term *section = finish_chain(parser, opening, (OperatorStep){0}, like_unboxed_tuple);
    if (like_unboxed_tuple)
      check_not_unboxed_tuple(parser, section);
    section->span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
    return section;
  }
  bool starts_empty = peek(parser) == TOKEN_COMMA || peek(parser) == TOKEN_RIGHT_PAREN;
  Term *first =
      starts_empty ? NULL : finish_view(parser, finish_typed(parser, parse_chain(parser, true)));
  return finish_tuple(parser, opening, first);
}

static size_t count_bars(Parser *parser) {
  size_t count = 0;
  while (accept(parser, TOKEN_BAR))
    count++;
  return count;
}

// (# [element] , ... #)  |  (# { | } element { | } #)
static Term *parse_unboxed(Parser *parser) {
  Term *term = term_new(parser->arena, TERM_UNBOXED_TUPLE, advance(parser));
  size_t before = count_bars(parser), bars = before;
  if (before || peek(parser) != TOKEN_RIGHT_UNBOXED) {
    Term *first = !before && peek(parser) == TOKEN_COMMA ? NULL : parse_element(parser);
    bars += count_bars(parser);
    term->items = bars ? (TermVector)VECTOR_COPY(parser->arena, Term *, &first, 1)
                       : finish_components(parser, first, TOKEN_RIGHT_UNBOXED);
  }
  term->span = expect_closing(parser, TOKEN_RIGHT_UNBOXED, term->span);
  if (!bars)
    return tuple_or_section(parser, term, term->items);
  Term *constructor = term_name(parser->arena, sum_reference(parser, term->span, bars + 1, before));
  return term_apply(parser->arena, term->span, constructor, term->items.items, 1);
}

// [ exp [, exp] .. [exp] ], from after the dots
static Term *finish_range(Parser *parser, Span opening, TermVector first) {
  Term *term = parsed_term_new(parser->arena, PARSED_RANGE, opening, NULL);
  term->parsed->range.from = first.items[0];
  term->parsed->range.then = first.count > 1 ? first.items[1] : NULL;
  term->parsed->range.to = peek(parser) == TOKEN_RIGHT_BRACKET ? NULL : parse_term(parser);
  return term;
}

// qual , ...
static Term *parse_branch(Parser *parser, Span opening) {
  Term *term = term_new(parser->arena, TERM_COMPREHENSION, opening);
  term->block.statements = parse_qualifiers(parser);
  if (peek(parser) == TOKEN_BAR && parser->next.kind == TOKEN_RIGHT_BRACKET)
    refuse(parser, opening, "Template Haskell quotations", "TemplateHaskell");
  return term;
}

// [ exp | branch { | branch } ], from after the first bar
static Term *finish_comprehension(Parser *parser, Span opening, Term *element) {
  Arena *arena = parser->arena;
  Term *term = parse_branch(parser, opening);
  if (peek(parser) == TOKEN_BAR) {
    Statement parallel = {STATEMENT_PARALLEL, opening, .term = term_new(arena, TERM_LIST, opening)};
    VECTOR_PUSH(arena, &parallel.term->items, term);
    while (accept(parser, TOKEN_BAR)) {
      Term *branch = parse_branch(parser, opening);
      VECTOR_PUSH(arena, &parallel.term->items, branch);
    }
    term = term_new(arena, TERM_COMPREHENSION, opening);
    VECTOR_PUSH(arena, &term->block.statements, parallel);
  }
  term->block.result = element;
  return term;
}

static Term *parse_list_contents(Parser *parser, Span opening) {
  if (peek(parser) == TOKEN_BAR)
    refuse(parser, opening, "Template Haskell quotations", "TemplateHaskell");
  TermVector items = {0};
  do {
    Term *item = parse_element(parser);
    VECTOR_PUSH(parser->arena, &items, item);
  } while (accept(parser, TOKEN_COMMA));
  if (items.count <= 2 && accept(parser, TOKEN_DOT_DOT))
    return finish_range(parser, opening, items);
  if (items.count == 1 && accept(parser, TOKEN_BAR))
    return finish_comprehension(parser, opening, items.items[0]);
  Term *term = term_new(parser->arena, TERM_LIST, opening);
  term->items = items;
  return term;
}

// [ ]  |  [ exp , ... ]  |  a range  |  a comprehension
static Term *parse_bracketed(Parser *parser) {
  Span opening = advance(parser);
  if (accept(parser, TOKEN_RIGHT_BRACKET))
    return term_name(parser->arena,
                     (Reference){.name = intern("[]"), .span = span_since(parser, opening)});
  Term *term = parse_list_contents(parser, opening);
  term->span = expect_closing(parser, TOKEN_RIGHT_BRACKET, opening);
  return term;
}

// var [ = element ], where a label alone stands for `var = var`
static FieldValue parse_field_value(Parser *parser) {
  Reference label = parse_variable(parser);
  if (peek(parser) == TOKEN_COMMA || peek(parser) == TOKEN_RIGHT_BRACE)
    return (FieldValue){
        label, term_name(parser->arena, (Reference){.name = label.name, .span = label.span})};
  expect(parser, TOKEN_EQUALS);
  return (FieldValue){label, parse_element(parser)};
}

// aexp { field , ... [ .. ] } { ... }
static Term *finish_records(Parser *parser, Span start, Term *subject) {
  if (peek(parser) != TOKEN_LEFT_BRACE)
    return subject;
  enter_nesting(parser);
  Term *term = parsed_term_new(parser->arena, PARSED_RECORD, start, subject);
  LayoutBlock braces = open_braces(parser);
  for (bool more = peek(parser) != TOKEN_RIGHT_BRACE; more; more = accept(parser, TOKEN_COMMA)) {
    if (peek(parser) == TOKEN_DOT_DOT) {
      term->parsed->dots = advance(parser);
      break;
    }
    FieldValue field = parse_field_value(parser);
    VECTOR_PUSH(parser->arena, &term->parsed->fields, field);
  }
  close_braces(parser, &braces);
  term->span = span_since(parser, start);
  term = finish_records(parser, start, term);
  leave_nesting(parser);
  return term;
}

// ~ apat  |  ! apat  |  var @ apat, from the sign
static Term *finish_prefixed(Parser *parser, ParsedKind kind, Span start) {
  enter_nesting(parser);
  advance(parser);
  Term *inner = parse_atom(parser);
  leave_nesting(parser);
  return parsed_term_new(parser->arena, kind, span_since(parser, start), inner);
}

static Term *parse_name_or_alias(Parser *parser) {
  Reference name = take_name(parser);
  if (peek(parser) != TOKEN_AT || name_is_constructor(name.name))
    return term_name(parser->arena, name);
  Term *term = finish_prefixed(parser, PARSED_AS, name.span);
  term->parsed->alias = name;
  return term;
}

static Term *parse_literal(Parser *parser) {
  Term *term = term_new(parser->arena, TERM_LITERAL, parser->token.span);
  term->literal = parser->token.literal;
  advance(parser);
  return term;
}

static Term *parse_nested(Parser *parser, Term *(*parse)(Parser *)) {
  enter_nesting(parser);
  Term *term = parse(parser);
  leave_nesting(parser);
  return term;
}

static Term *parse_simple_atom(Parser *parser) {
  switch (peek(parser)) {
  case TOKEN_VARIABLE:
  case TOKEN_CONSTRUCTOR:
    return parse_name_or_alias(parser);
  case TOKEN_LITERAL:
    return parse_literal(parser);
  case TOKEN_LEFT_PAREN:
    return parse_nested(parser, parse_parenthesised);
  case TOKEN_LEFT_BRACKET:
    return parse_nested(parser, parse_bracketed);
  case TOKEN_LEFT_UNBOXED:
    return parse_nested(parser, parse_unboxed);
  case TOKEN_UNDERSCORE:
    return parsed_term_new(parser->arena, PARSED_WILDCARD, advance(parser), NULL);
  case TOKEN_TILDE:
    return finish_prefixed(parser, PARSED_LAZY, parser->token.span);
  case TOKEN_BANG:
    return finish_prefixed(parser, PARSED_BANG, parser->token.span);
  default:
    if (at_word(parser, "~")) // No operator can stand here.
      return finish_prefixed(parser, PARSED_LAZY, parser->token.span);
    fail_expecting_term(parser);
  }
}

// aexp, or apat
static Term *parse_atom(Parser *parser) {
  Span start = parser->token.span;
  return finish_records(parser, start, parse_simple_atom(parser));
}
