// Parses types. GHC's are far richer than Core's, so much is passed over.
#include "frontend/explicit/syntax/parser.h"

#include "core/spelling.h"
#include "frontend/explicit/ghc/syntax.h"
#include <string.h>

WrittenType *written_type_new(CoreParser *parser, int kind, Span span) {
  WrittenType *type = NEW(parser->arena, WrittenType);
  type->kind = kind;
  type->name.span = span;
  return type;
}

static WrittenType *function_type(CoreParser *parser, WrittenType *left, WrittenType *right) {
  WrittenType *type = written_type_new(parser, WRITTEN_FUNCTION, left->name.span);
  VECTOR_PUSH(parser->arena, &type->args, left);
  VECTOR_PUSH(parser->arena, &type->args, right);
  return type;
}

// GHC parts the alternatives of an unboxed sum with bars.
static void parse_components(CoreParser *parser, const char *close, WrittenType *whole) {
  if (accept_mark(parser, close))
    return;
  enter_nested(parser, true);
  do {
    WrittenType *component = parse_written_type(parser);
    if (accept_mark(parser, "::"))
      parse_written_type(parser);
    VECTOR_PUSH(parser->arena, &whole->args, component);
  } while (accept_mark(parser, ",") || accept_ghc_sum_bar(parser, whole));
  expect_mark(parser, close);
  leave_nested(parser, true);
}

static bool at_type_operator(const CoreParser *parser) {
  Lexeme next = parser->cursor.next;
  return next.kind == LEXEME_NAME && is_operator_name(next.text + qualifier_length(next.text)) &&
         !at_spelt(parser, "*");
}

bool at_argument_type(const CoreParser *parser) {
  LexemeKind kind = parser->cursor.next.kind;
  return (kind == LEXEME_NAME && !at_type_operator(parser)) || at_mark(parser, "(") ||
         at_mark(parser, "[") || at_mark(parser, "(#") || at_mark(parser, "_") ||
         (parser->file->from_ghc && (kind == LEXEME_BOXED || at_mark(parser, "'")));
}

static WrittenType *parse_in_parentheses(CoreParser *parser, Span start) {
  if (accept_mark(parser, "->")) {
    expect_mark(parser, ")");
    return written_type_new(parser, WRITTEN_OPAQUE, start);
  }
  WrittenType *type = written_type_new(parser, WRITTEN_NAMED, start);
  parse_components(parser, ")", type);
  if (type->args.count == 1)
    return type->args.items[0];
  type->name = tuple_spelling(parser, type->args.count, start);
  return type;
}

// argument ::= name | '_' | '[' type ']' | '(' type {',' type} ')' | '(#' [type {',' type}] '#)'
WrittenType *parse_argument_type(CoreParser *parser) {
  Span start = parser->cursor.next.span;
  if (!at_argument_type(parser))
    unexpected_lexeme(parser, "a type");
  WrittenType *type = written_type_new(parser, WRITTEN_OPAQUE, start);
  if (accept_spelt(parser, "(##)")) {
    type->kind = WRITTEN_UNBOXED;
  } else if (at_name(parser)) {
    type->kind = WRITTEN_NAMED;
    type->name = parse_spelling(parser, "a type");
  } else if (accept_mark(parser, "(")) {
    return parse_in_parentheses(parser, start);
  } else if (accept_mark(parser, "(#")) {
    type->kind = WRITTEN_UNBOXED;
    parse_components(parser, "#)", type);
  } else if (accept_mark(parser, "[")) {
    type->kind = WRITTEN_NAMED;
    type->name.text = intern("[]");
    parse_components(parser, "]", type);
  } else {
    accept_mark(parser, "'");
    skip_balanced(parser);
  }
  return type;
}

// application ::= argument {argument}
WrittenType *parse_applied_type(CoreParser *parser) {
  WrittenType *type = parse_argument_type(parser);
  while (continues(parser)) {
    if (accept_mark(parser, "@")) {
      skip_balanced(parser);
    } else if (at_argument_type(parser) && !at_ghc_unfolding(parser)) {
      WrittenType *arg = parse_argument_type(parser);
      if (type->kind == WRITTEN_NAMED)
        VECTOR_PUSH(parser->arena, &type->args, arg);
    } else {
      break;
    }
  }
  return type;
}

static void skip_quantifier(CoreParser *parser) {
  while (!accept_spelt(parser, ".") && !accept_mark(parser, "->")) {
    if (!continues(parser))
      unexpected_lexeme(parser, "'.'");
    skip_balanced(parser);
  }
}

static WrittenType *with_context(CoreParser *parser, WrittenType *context, WrittenType *body) {
  if (context->kind != WRITTEN_NAMED || tuple_name_arity(context->name.text) < 0)
    return function_type(parser, context, body);
  for (size_t i = context->args.count; i-- > 0;)
    body = function_type(parser, context->args.items[i], body);
  return body;
}

// A multiplicity, as in `a %1 -> b`, says nothing about how a value is held.
static WrittenType *parse_rest_of_type(CoreParser *parser, WrittenType *left) {
  if (accept_spelt(parser, "%"))
    parse_argument_type(parser);
  if (accept_mark(parser, "->"))
    return function_type(parser, left, parse_written_type(parser));
  if (accept_mark(parser, "=>"))
    return with_context(parser, left, parse_written_type(parser));
  if (accept_mark(parser, "~R#"))
    return parse_ghc_equality(parser, left);
  if (!parser->file->from_ghc || !continues(parser) || !at_type_operator(parser))
    return left;
  return parse_rest_of_type(parser, parse_ghc_infix_type(parser, left));
}

// type ::= 'forall' binders '.' type | application ['->' type] | context '=>' type
WrittenType *parse_written_type(CoreParser *parser) {
  while (accept_spelt(parser, "forall"))
    skip_quantifier(parser);
  enter_nested(parser, false);
  WrittenType *type =
      accept_spelt(parser, "?") ? parse_ghc_implicit(parser) : parse_applied_type(parser);
  type = parse_rest_of_type(parser, type);
  leave_nested(parser, false);
  return type;
}
