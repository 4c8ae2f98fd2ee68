// Parses types (the Report, section 4.1).
#include "frontend/source/syntax/parser.h"

static TypeExpr *built_in_type(Parser *parser, Span span, const char *name) {
  return type_expr_name(parser->arena, (Reference){.name = intern(name), .span = span});
}

static TypeExprVector parse_type_list(Parser *parser) {
  TypeExprVector types = {0};
  do {
    TypeExpr *type = parse_type(parser);
    VECTOR_PUSH(parser->arena, &types, type);
  } while (accept(parser, TOKEN_COMMA));
  if (peek(parser) == TOKEN_DOUBLE_COLON)
    refuse(parser, parser->token.span, "kind signatures", "KindSignatures");
  return types;
}

// ( )  |  ( -> )  |  ( , ... )  |  ( type , ... )
static TypeExpr *parse_parenthesised_type(Parser *parser) {
  Span opening = advance(parser);
  if (accept(parser, TOKEN_ARROW))
    return built_in_type(parser, expect_closing(parser, TOKEN_RIGHT_PAREN, opening), "->");
  size_t commas = 0;
  while (accept(parser, TOKEN_COMMA))
    commas++;
  TypeExprVector types = {0};
  if (!commas && peek(parser) != TOKEN_RIGHT_PAREN)
    types = parse_type_list(parser);
  Span span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  if (types.count == 1)
    return types.items[0];
  Reference tuple = tuple_reference(parser, span, commas ? commas + 1 : types.count);
  return type_expr_apply(parser->arena, span, type_expr_name(parser->arena, tuple), types.items,
                         types.count);
}

// [ ]  |  [ type ]
static TypeExpr *parse_list_type(Parser *parser) {
  Span opening = advance(parser);
  TypeExpr *element = peek(parser) == TOKEN_RIGHT_BRACKET ? NULL : parse_type(parser);
  Span span = expect_closing(parser, TOKEN_RIGHT_BRACKET, opening);
  return type_expr_apply(parser->arena, span, built_in_type(parser, span, "[]"), &element,
                         element != NULL);
}

// (# type , ... #)
static TypeExpr *parse_unboxed_tuple_type(Parser *parser) {
  TypeExpr *type = type_expr_new(parser->arena, TYPE_EXPR_UNBOXED_TUPLE, advance(parser));
  if (peek(parser) != TOKEN_RIGHT_UNBOXED)
    type->components = parse_type_list(parser);
  if (peek(parser) == TOKEN_BAR)
    refuse(parser, parser->token.span, "unboxed sums", "UnboxedSums");
  type->span = expect_closing(parser, TOKEN_RIGHT_UNBOXED, type->span);
  return type;
}

bool at_type_atom(const Parser *parser) {
  TokenKind kind = peek(parser);
  return kind == TOKEN_VARIABLE || kind == TOKEN_CONSTRUCTOR || kind == TOKEN_LEFT_PAREN ||
         kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_UNBOXED || kind == TOKEN_UNDERSCORE ||
         kind == TOKEN_LITERAL;
}

TypeExpr *parse_type_atom(Parser *parser) {
  TokenKind kind = peek(parser);
  if (kind == TOKEN_UNDERSCORE)
    refuse(parser, parser->token.span, "wildcards in types", "PartialTypeSignatures");
  if (kind == TOKEN_LITERAL)
    refuse(parser, parser->token.span, "literals in types", "DataKinds");
  if (kind == TOKEN_BANG)
    fail_at(parser, parser->token.span, "'!' marks only a whole field of a constructor as strict");
  if (!at_type_atom(parser) || (kind == TOKEN_VARIABLE && parser->token.qualifier))
    fail_expecting(parser, "a type");
  if (kind == TOKEN_VARIABLE || kind == TOKEN_CONSTRUCTOR)
    return type_expr_name(parser->arena, take_name(parser));
  enter_nesting(parser);
  TypeExpr *type = kind == TOKEN_LEFT_PAREN     ? parse_parenthesised_type(parser)
                   : kind == TOKEN_LEFT_BRACKET ? parse_list_type(parser)
                                                : parse_unboxed_tuple_type(parser);
  leave_nesting(parser);
  return type;
}

static void refuse_type_operator(Parser *parser) {
  if (peek(parser) == TOKEN_TILDE)
    refuse(parser, parser->token.span, "equality constraints", "TypeFamilies");
  if (peek(parser) == TOKEN_CONSTRUCTOR_OPERATOR || peek(parser) == TOKEN_BACKTICK)
    refuse(parser, parser->token.span, "type operators", "TypeOperators");
  if (at_word(parser, "%"))
    refuse(parser, parser->token.span, "linear types", "LinearTypes");
}

// btype = atype { atype }
static TypeExpr *parse_type_application(Parser *parser) {
  Span start = parser->token.span;
  TypeExpr *head = parse_type_atom(parser);
  TypeExprVector args = {0};
  while (at_type_atom(parser)) {
    TypeExpr *arg = parse_type_atom(parser);
    VECTOR_PUSH(parser->arena, &args, arg);
  }
  refuse_type_operator(parser);
  return type_expr_apply(parser->arena, span_since(parser, start), head, args.items, args.count);
}

// A context is read as a type, in which a tuple stands for several constraints.
static void add_constraints(Parser *parser, TypeExprVector *context, TypeExpr *type) {
  bool applied = type->kind == TYPE_EXPR_APPLY;
  const TypeExpr *head = applied ? type->apply.head : type;
  if (head->kind != TYPE_EXPR_NAME || *head->name.name != '(')
    VECTOR_PUSH(parser->arena, context, type);
  else if (applied)
    for (size_t i = 0; i < type->apply.args.count; i++)
      add_constraints(parser, context, type->apply.args.items[i]);
}

// forall { tyvar } .
static EntityVector parse_quantified_variables(Parser *parser) {
  EntityVector variables = {0};
  while (peek(parser) == TOKEN_VARIABLE) {
    Entity *variable = declare_name(parser, ENTITY_TYPE_VARIABLE, take_name(parser));
    VECTOR_PUSH(parser->arena, &variables, variable);
  }
  if (peek(parser) == TOKEN_LEFT_PAREN)
    refuse(parser, parser->token.span, "kind signatures", "KindSignatures");
  if (!accept_word(parser, "."))
    fail_expecting(parser, "'.' after the variables of 'forall'");
  return variables;
}

static TypeExpr *parse_inner_type(Parser *parser) {
  enter_nesting(parser);
  TypeExpr *type = parse_type(parser);
  leave_nesting(parser);
  return type;
}

// Reads the body, and takes over its context if it starts with one.
static TypeExpr *finish_forall(Parser *parser, Span start, Forall forall) {
  forall.body = parse_inner_type(parser);
  if (forall.body->kind == TYPE_EXPR_FORALL && !forall.body->forall.written) {
    const Forall *inner = &forall.body->forall;
    for (size_t i = 0; i < inner->context.count; i++)
      VECTOR_PUSH(parser->arena, &forall.context, inner->context.items[i]);
    forall.body = inner->body;
  }
  TypeExpr *type = type_expr_new(parser->arena, TYPE_EXPR_FORALL, span_since(parser, start));
  type->forall = forall;
  return type;
}

// type = forall { tyvar } . type  |  btype => type  |  btype [ -> type ]
TypeExpr *parse_type(Parser *parser) {
  Span start = parser->token.span;
  Forall forall = {0};
  if (accept_word(parser, "forall") || accept_word(parser, "\u2200")) {
    forall.written = true;
    forall.variables = parse_quantified_variables(parser);
    return finish_forall(parser, start, forall);
  }
  TypeExpr *type = parse_type_application(parser);
  if (accept(parser, TOKEN_DOUBLE_ARROW)) {
    add_constraints(parser, &forall.context, type);
    return finish_forall(parser, start, forall);
  }
  if (!accept(parser, TOKEN_ARROW))
    return type;
  type = type_expr_function(parser->arena, type, parse_inner_type(parser));
  type->span = span_since(parser, start);
  return type;
}

TypeExpr *parse_head(Parser *parser, TypeExprVector *context) {
  TypeExpr *type = parse_type_application(parser);
  if (!accept(parser, TOKEN_DOUBLE_ARROW))
    return type;
  add_constraints(parser, context, type);
  return parse_type_application(parser);
}
