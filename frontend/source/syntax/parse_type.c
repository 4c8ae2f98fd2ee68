// Parses types (the Report, section 4.1).
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/parser.h"

static TypeExpr *built_in_type(Parser *parser, Span span, const char *name) {
  return type_expr_name(parser->arena, (Reference){.name = intern(name), .span = span});
}

// type [ :: kind ]
static TypeExpr *parse_kinded_type(Parser *parser) {
  TypeExpr *type = parse_type(parser);
  if (!accept(parser, TOKEN_DOUBLE_COLON))
    return type;
  TypeExpr *parts[] = {type, parse_type(parser)};
  type = type_expr_new(parser->arena, TYPE_EXPR_KINDED, span_since(parser, type->span));
  type->components = (TypeExprVector)VECTOR_COPY(parser->arena, TypeExpr *, parts, 2);
  return type;
}

// Reads one or more types, and appends them.
static void parse_type_list(Parser *parser, TokenKind separator, TypeExprVector *types) {
  do {
    TypeExpr *type = parse_kinded_type(parser);
    VECTOR_PUSH(parser->arena, types, type);
  } while (accept(parser, separator));
}

// ( )  |  ( -> )  |  ( op )  |  ( , ... )  |  ( type , ... )
static TypeExpr *parse_parenthesised_type(Parser *parser) {
  Span opening = advance(parser);
  if (accept(parser, TOKEN_ARROW))
    return built_in_type(parser, expect_closing(parser, TOKEN_RIGHT_PAREN, opening), "->");
  if (at_operator(parser) && parser->next.kind == TOKEN_RIGHT_PAREN) {
    Reference name = parse_operator(parser);
    name.span = expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
    return type_expr_name(parser->arena, name);
  }
  size_t commas = 0;
  while (accept(parser, TOKEN_COMMA))
    commas++;
  TypeExprVector types = {0};
  if (!commas && peek(parser) != TOKEN_RIGHT_PAREN)
    parse_type_list(parser, TOKEN_COMMA, &types);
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

// (# type , ... #)  |  (# type | ... #)
static TypeExpr *parse_unboxed_type(Parser *parser) {
  TypeExpr *type = type_expr_new(parser->arena, TYPE_EXPR_UNBOXED_TUPLE, advance(parser));
  TypeExprVector *parts = &type->components;
  if (peek(parser) != TOKEN_RIGHT_UNBOXED)
    parse_type_list(parser, TOKEN_COMMA, parts);
  bool is_sum = parts->count == 1 && accept(parser, TOKEN_BAR);
  if (is_sum)
    parse_type_list(parser, TOKEN_BAR, parts);
  type->span = expect_closing(parser, TOKEN_RIGHT_UNBOXED, type->span);
  if (!is_sum)
    return type;
  Reference sum = sum_reference(parser, type->span, parts->count, parts->count);
  return type_expr_apply(parser->arena, type->span, type_expr_name(parser->arena, sum),
                         parts->items, parts->count);
}

static bool at_tick(const Parser *parser) {
  return parser->token.span.file->text[parser->token.span.start] == '\'';
}

bool at_type_atom(const Parser *parser) {
  TokenKind kind = peek(parser);
  return kind == TOKEN_VARIABLE || kind == TOKEN_CONSTRUCTOR || kind == TOKEN_LEFT_PAREN ||
         kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_UNBOXED || kind == TOKEN_UNDERSCORE ||
         kind == TOKEN_LITERAL || (kind == TOKEN_ERROR && at_tick(parser));
}

TypeExpr *parse_type_atom(Parser *parser) {
  TokenKind kind = peek(parser);
  if (at_word(parser, "*") || at_word(parser, "\u2605"))
    return built_in_type(parser, advance(parser), "*");
  if (kind == TOKEN_UNDERSCORE && parser->in_type_argument)
    return type_expr_new(parser->arena, TYPE_EXPR_WILDCARD, advance(parser));
  if (at_tick(parser))
    refuse(parser, parser->token.span, "promoted constructors", "DataKinds");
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
                                                : parse_unboxed_type(parser);
  leave_nesting(parser);
  return type;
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
  return type_expr_apply(parser->arena, span_since(parser, start), head, args.items, args.count);
}

static bool at_type_operator(Parser *parser) {
  if (at_word(parser, "%") && parser->next.span.start == parser->token.span.end)
    refuse(parser, parser->token.span, "linear types", "LinearTypes");
  bool is_stray_hash = at_word(parser, "#") && parser->token.span.start == parser->previous_end;
  return at_operator(parser) && !at_word(parser, ".") && !at_word(parser, "!") && !is_stray_hash;
}

// btype { op btype }
TypeExpr *parse_operator_type(Parser *parser) {
  Span start = parser->token.span;
  TypeExpr *type = parse_type_application(parser);
  if (!at_type_operator(parser))
    return type;
  TypeExprVector parts = VECTOR_COPY(parser->arena, TypeExpr *, &type, 1);
  size_t depth = parser->depth;
  while (at_type_operator(parser)) {
    enter_nesting(parser);
    TypeExpr *function = type_expr_name(parser->arena, parse_operator(parser));
    TypeExpr *operand = parse_type_application(parser);
    VECTOR_PUSH(parser->arena, &parts, function);
    VECTOR_PUSH(parser->arena, &parts, operand);
  }
  parser->depth = depth;
  if (parts.count == 3)
    return type_expr_apply(parser->arena, span_since(parser, start), parts.items[1],
                           (TypeExpr *[]){parts.items[0], parts.items[2]}, 2);
  type = type_expr_new(parser->arena, TYPE_EXPR_OPERATORS, span_since(parser, start));
  type->components = parts;
  return type;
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

// Looks ahead for a `=>` that comes before anything that a context cannot hold.
static bool context_follows(Parser *parser) {
  Bookmark start = bookmark(parser);
  for (size_t open = 0;; advance(parser)) {
    TokenKind kind = peek(parser);
    if (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET)
      open++;
    else if (open && (kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET))
      open--;
    else if (kind == TOKEN_END || kind >= TOKEN_LAYOUT_SEMICOLON ||
             (!open && !at_type_atom(parser) && !at_operator(parser)))
      break;
  }
  bool follows = peek(parser) == TOKEN_DOUBLE_ARROW;
  return_to(parser, &start);
  return follows;
}

bool parse_context(Parser *parser, TypeExprVector *context) {
  if (!context_follows(parser))
    return false;
  add_constraints(parser, context, parse_operator_type(parser));
  expect(parser, TOKEN_DOUBLE_ARROW);
  return true;
}

Entity *declare_type_variable(Parser *parser, const TypeExpr *binder) {
  bool has_kind = binder->kind == TYPE_EXPR_KINDED;
  const TypeExpr *name = has_kind ? binder->components.items[0] : binder;
  if (name->kind != TYPE_EXPR_NAME || !name_is_type_variable(name->name.name))
    return NULL;
  Entity *variable = declare_name(parser, ENTITY_TYPE_VARIABLE, name->name);
  variable->signature = has_kind ? binder->components.items[1] : NULL;
  return variable;
}

static void add_quantified(Parser *parser, const TypeExpr *binder, EntityVector *variables) {
  Entity *variable = declare_type_variable(parser, binder);
  if (!variable)
    fail_at(parser, binder->span, "expected a type variable after 'forall'");
  VECTOR_PUSH(parser->arena, variables, variable);
}

// [ forall { tyvar | ( tyvar :: kind ) | { tyvar [ :: kind ] } } . ]
// Type arguments skip the variables in braces, so those are put last.
bool parse_quantifier(Parser *parser, EntityVector *variables) {
  if (!accept_word(parser, "forall") && !accept_word(parser, "\u2200"))
    return false;
  EntityVector inferred = {0};
  for (;;) {
    if (peek(parser) == TOKEN_VARIABLE || peek(parser) == TOKEN_LEFT_PAREN) {
      add_quantified(parser, parse_type_atom(parser), variables);
    } else if (peek(parser) == TOKEN_LEFT_BRACE) {
      LayoutBlock braces = open_braces(parser);
      enter_nesting(parser);
      add_quantified(parser, parse_kinded_type(parser), &inferred);
      leave_nesting(parser);
      close_braces(parser, &braces);
    } else {
      break;
    }
  }
  for (size_t i = 0; i < inferred.count; i++)
    VECTOR_PUSH(parser->arena, variables, inferred.items[i]);
  if (!accept_word(parser, "."))
    fail_expecting(parser, "'.' after the variables of 'forall'");
  return true;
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
  forall.written = parse_quantifier(parser, &forall.variables);
  if (forall.written)
    return finish_forall(parser, start, forall);
  TypeExpr *type = parse_operator_type(parser);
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
