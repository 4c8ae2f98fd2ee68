// Parses `data`, `newtype` and `type` declarations (the Report, section 4.2).
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "frontend/source/syntax/parser.h"

static bool is_type_name(const TypeExpr *type, bool of_constructor) {
  return type->kind == TYPE_EXPR_NAME && name_is_constructor(type->name.name) == of_constructor;
}

Entity *declare_type(Parser *parser, EntityKind kind, const TypeExpr *head, EntityVector *params) {
  TypeExprVector args = head->kind == TYPE_EXPR_APPLY ? head->apply.args : (TypeExprVector){0};
  const TypeExpr *name = args.count ? head->apply.head : head;
  if (!is_type_name(name, true))
    fail_at(parser, name->span, "expected the name of a %s, which starts with a capital letter",
            kind == ENTITY_CLASS ? "class" : "type");
  Entity *entity = declare_name(parser, kind, name->name);
  for (size_t i = 0; i < args.count; i++) {
    if (!is_type_name(args.items[i], false))
      fail_at(parser, args.items[i]->span, "expected a type variable as a parameter of '%s'",
              entity->name);
    Entity *param = declare_name(parser, ENTITY_TYPE_VARIABLE, args.items[i]->name);
    VECTOR_PUSH(parser->arena, params, param);
  }
  VECTOR_PUSH(parser->arena, &parser->module->parsed->types, entity);
  return entity;
}

static bool at_field(const Parser *parser) {
  TokenKind kind = peek(parser);
  return at_type_atom(parser) || kind == TOKEN_BANG || at_word(parser, "!") || kind == TOKEN_TILDE;
}

// [ ! | ~ ] type
static FieldDecl parse_field(Parser *parser, TypeExpr *(*parse_its_type)(Parser *),
                             bool strict_by_default) {
  FieldDecl field = {.span = parser->token.span};
  field.strict = accept(parser, TOKEN_BANG) || accept_word(parser, "!") ||
                 (!accept(parser, TOKEN_TILDE) && strict_by_default);
  field.type = parse_its_type(parser);
  field.span = span_since(parser, field.span);
  return field;
}

typedef VECTOR(FieldDecl) FieldRun;

static FieldRun parse_field_run(Parser *parser, bool strict_by_default) {
  FieldRun fields = {0};
  while (at_field(parser)) {
    FieldDecl field = parse_field(parser, parse_type_atom, strict_by_default);
    VECTOR_PUSH(parser->arena, &fields, field);
  }
  return fields;
}

// Beside an infix constructor, a run of types is one application.
static FieldDecl join_field_run(Parser *parser, FieldRun run) {
  if (!run.count)
    fail_expecting(parser, "a type");
  FieldDecl field = run.items[0];
  field.span = span_join(field.span, run.items[run.count - 1].span);
  TypeExpr **args = NEW_ARRAY(parser->arena, TypeExpr *, run.count);
  for (size_t i = 1; i < run.count; i++)
    args[i - 1] = run.items[i].type;
  field.type = type_expr_apply(parser->arena, field.span, field.type, args, run.count - 1);
  return field;
}

// { var , ... :: [!] type , ... }
static void parse_record_fields(Parser *parser, ConstructorDecl *constructor, bool strict) {
  constructor->is_record = true;
  Block braces = open_braces(parser);
  for (bool more = peek(parser) != TOKEN_RIGHT_BRACE; more; more = accept(parser, TOKEN_COMMA)) {
    ReferenceVector labels = {0};
    do {
      Reference label = parse_variable(parser);
      label.entity = declare_name(parser, ENTITY_VARIABLE, label);
      VECTOR_PUSH(parser->arena, &labels, label);
    } while (accept(parser, TOKEN_COMMA));
    expect(parser, TOKEN_DOUBLE_COLON);
    FieldDecl field = parse_field(parser, parse_type, strict);
    for (size_t i = 0; i < labels.count; i++) {
      field.label = labels.items[i];
      VECTOR_PUSH(parser->arena, &constructor->fields, field);
    }
  }
  close_braces(parser, &braces);
}

static Reference finish_infix_constructor(Parser *parser, ConstructorDecl *constructor,
                                          FieldRun left, bool strict) {
  FieldDecl first = join_field_run(parser, left);
  if (peek(parser) == TOKEN_OPERATOR)
    fail_expecting(parser, "a constructor's operator, which starts with ':'");
  Reference name = parse_operator(parser);
  FieldDecl second = join_field_run(parser, parse_field_run(parser, strict));
  VECTOR_PUSH(parser->arena, &constructor->fields, first);
  VECTOR_PUSH(parser->arena, &constructor->fields, second);
  constructor->is_infix = true;
  return name;
}

// constr = con { field }  |  field conop field  |  con { fielddecl , ... }
// Fills in the fields and returns the name.
static Reference parse_constructor(Parser *parser, ConstructorDecl *constructor, bool strict) {
  Span start = parser->token.span;
  if (at_word(parser, "forall"))
    refuse(parser, start, "existential types", "ExistentialQuantification");
  bool is_operator =
      peek(parser) == TOKEN_LEFT_PAREN && parser->next.kind == TOKEN_CONSTRUCTOR_OPERATOR;
  bool starts_with_name = is_operator || peek(parser) == TOKEN_CONSTRUCTOR;
  Reference name = is_operator ? parse_any_name(parser) : (Reference){0};
  FieldRun run = parse_field_run(parser, strict);
  if (peek(parser) == TOKEN_DOUBLE_ARROW)
    refuse(parser, span_since(parser, start), "existential types and constraints on constructors",
           "ExistentialQuantification");
  if (!is_operator && at_operator(parser))
    return finish_infix_constructor(parser, constructor, run, strict);
  if (!starts_with_name && !run.count)
    fail_expecting(parser, "a constructor");
  if (!starts_with_name)
    fail_at(parser, start, "expected a constructor, whose name starts with a capital letter");
  for (size_t i = !is_operator; i < run.count; i++)
    VECTOR_PUSH(parser->arena, &constructor->fields, run.items[i]);
  if (!constructor->fields.count && peek(parser) == TOKEN_LEFT_BRACE)
    parse_record_fields(parser, constructor, strict);
  return is_operator ? name : run.items[0].type->name;
}

static void add_constructor(Parser *parser, DataDecl *data) {
  ConstructorDecl *constructor = NEW(parser->arena, ConstructorDecl);
  bool strict = !data->is_newtype && parser->lexer.extensions & EXTENSION_STRICT_DATA;
  Reference name = parse_constructor(parser, constructor, strict);
  if (!name_is_constructor(name.name))
    fail_at(parser, name.span, "expected a constructor, whose name starts with a capital letter");
  constructor->entity = declare_name(parser, ENTITY_CONSTRUCTOR, name);
  constructor->entity->constructor = constructor;
  constructor->entity->parent = data->entity;
  constructor->tag = data->constructors.count;
  VECTOR_PUSH(parser->arena, &data->constructors, constructor);
}

static void add_derived_class(Parser *parser, DataDecl *data) {
  if (peek(parser) != TOKEN_CONSTRUCTOR)
    fail_expecting(parser, "the name of a class");
  Reference name = take_name(parser);
  if (at_type_atom(parser) && !at_word(parser, "via"))
    refuse(parser, name.span, "multi-parameter classes", "MultiParamTypeClasses");
  VECTOR_PUSH(parser->arena, &data->deriving, name);
}

// deriving ( class | ( class , ... ) ), from after the word
static void finish_deriving(Parser *parser, DataDecl *data) {
  if (peek(parser) == TOKEN_NEWTYPE || at_word(parser, "stock") || at_word(parser, "anyclass"))
    refuse(parser, parser->token.span, "deriving strategies", "DerivingStrategies");
  if (peek(parser) == TOKEN_LEFT_PAREN) {
    Span opening = advance(parser);
    for (bool more = peek(parser) != TOKEN_RIGHT_PAREN; more; more = accept(parser, TOKEN_COMMA))
      add_derived_class(parser, data);
    expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  } else {
    add_derived_class(parser, data);
  }
  if (at_word(parser, "via"))
    refuse(parser, parser->token.span, "deriving strategies", "DerivingVia");
}

static void check_newtype(Parser *parser, const DataDecl *data) {
  const Entity *type = data->entity;
  if (data->constructors.count != 1 || data->constructors.items[0]->fields.count != 1)
    fail_at(parser, type->span,
            "the newtype '%s' must have exactly one constructor, with one field; use 'data'",
            type->name);
  const FieldDecl *field = &data->constructors.items[0]->fields.items[0];
  if (field->strict)
    fail_at(parser, field->span, "the field of a newtype cannot be marked strict");
}

// Takes the word that starts the declaration.
static void start_type_declaration(Parser *parser) {
  Span start = advance(parser);
  if (at_word(parser, "family") || peek(parser) == TOKEN_INSTANCE)
    refuse(parser, span_join(start, parser->token.span), "type families", "TypeFamilies");
  if (at_word(parser, "role"))
    refuse(parser, span_join(start, parser->token.span), "role annotations", "RoleAnnotations");
}

// ( data | newtype ) [ context => ] T { tyvar } [ = constr | ... ] [ deriving ]
// The context only forbids some programs, so it is dropped.
void parse_data(Parser *parser) {
  DataDecl *data = NEW(parser->arena, DataDecl);
  data->is_newtype = peek(parser) == TOKEN_NEWTYPE;
  start_type_declaration(parser);
  TypeExprVector context = {0};
  data->entity = declare_type(parser, ENTITY_DATA, parse_head(parser, &context), &data->params);
  data->entity->data = data;
  if (peek(parser) == TOKEN_WHERE || peek(parser) == TOKEN_DOUBLE_COLON)
    refuse(parser, parser->token.span, "GADTs and kind signatures", "GADTs");
  for (bool more = accept(parser, TOKEN_EQUALS); more; more = accept(parser, TOKEN_BAR))
    add_constructor(parser, data);
  if (data->is_newtype)
    check_newtype(parser, data);
  while (accept(parser, TOKEN_DERIVING))
    finish_deriving(parser, data);
}

// type T { tyvar } = type
void parse_synonym(Parser *parser) {
  SynonymDecl *synonym = NEW(parser->arena, SynonymDecl);
  start_type_declaration(parser);
  TypeExpr *head = parse_type(parser);
  synonym->entity = declare_type(parser, ENTITY_SYNONYM, head, &synonym->params);
  synonym->entity->synonym = synonym;
  if (peek(parser) == TOKEN_DOUBLE_COLON)
    refuse(parser, parser->token.span, "kind signatures", "StandaloneKindSignatures");
  expect(parser, TOKEN_EQUALS);
  synonym->body = parse_type(parser);
}
