// Parses `data`, `newtype` and `type` declarations (the Report, section 4.2).
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "frontend/source/syntax/parser.h"

Entity *parse_type_head(Parser *parser, EntityKind kind, EntityVector *params) {
  const TypeExpr *head = parse_operator_type(parser);
  TypeExprVector args = head->kind == TYPE_EXPR_APPLY ? head->apply.args : (TypeExprVector){0};
  const TypeExpr *name = args.count ? head->apply.head : head;
  if (name->kind != TYPE_EXPR_NAME || name_is_type_variable(name->name.name))
    fail_at(parser, name->span, "expected the name of a %s, which starts with a capital letter",
            kind == ENTITY_CLASS ? "class" : "type");
  Entity *entity = declare_name(parser, kind, name->name);
  for (size_t i = 0; i < args.count; i++) {
    Entity *param = declare_type_variable(parser, args.items[i]);
    if (!param)
      fail_at(parser, args.items[i]->span, "expected a type variable as a parameter of '%s'",
              entity->name);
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
  FieldDecl field = {.span = parser->token.span, .unpack = parser->token.after_unpack};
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
  LayoutBlock braces = open_braces(parser);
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

// constr = [ forall ] [ context => ] ( con { field } | field conop field | con { fielddecl , ... }
// ) Fills in the constructor and returns its name.
static Reference parse_constructor(Parser *parser, ConstructorDecl *constructor, bool strict) {
  parse_quantifier(parser, &constructor->variables);
  parse_context(parser, &constructor->context);
  Span start = parser->token.span;
  bool is_operator =
      peek(parser) == TOKEN_LEFT_PAREN && parser->next.kind == TOKEN_CONSTRUCTOR_OPERATOR;
  bool starts_with_name = is_operator || peek(parser) == TOKEN_CONSTRUCTOR;
  Reference name = is_operator ? parse_any_name(parser) : (Reference){0};
  FieldRun run = parse_field_run(parser, strict);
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

void add_constructor(Parser *parser, DataDecl *data, ConstructorDecl *constructor, Reference name) {
  if (!name_is_constructor(name.name))
    fail_at(parser, name.span, "expected a constructor, whose name starts with a capital letter");
  attach_constructor(parser->arena, data, constructor,
                     declare_name(parser, ENTITY_CONSTRUCTOR, name));
}

// [ forall ] [ context => ] ( { field -> } | { fielddecl , ... } -> ) type
static ConstructorDecl *parse_constructor_signature(Parser *parser, bool strict) {
  ConstructorDecl *constructor = NEW(parser->arena, ConstructorDecl);
  parse_quantifier(parser, &constructor->variables);
  while (parse_context(parser, &constructor->context))
    continue;
  if (peek(parser) == TOKEN_LEFT_BRACE) {
    parse_record_fields(parser, constructor, strict);
    expect(parser, TOKEN_ARROW);
  }
  FieldDecl field = parse_field(parser, parse_operator_type, strict);
  while (!constructor->is_record && accept(parser, TOKEN_ARROW)) {
    VECTOR_PUSH(parser->arena, &constructor->fields, field);
    field = parse_field(parser, parse_operator_type, strict);
  }
  constructor->result = field.type;
  return constructor;
}

// con , ... :: signature, which is read once for each name so that they share no variables
static void parse_gadt_constructors(Parser *parser, DataDecl *data, bool strict) {
  ReferenceVector names = {0};
  do {
    Reference name = parse_any_name(parser);
    VECTOR_PUSH(parser->arena, &names, name);
  } while (accept(parser, TOKEN_COMMA));
  expect(parser, TOKEN_DOUBLE_COLON);
  Bookmark signature = bookmark(parser);
  for (size_t i = 0; i < names.count; i++) {
    return_to(parser, &signature);
    ConstructorDecl *constructor = parse_constructor_signature(parser, strict);
    add_constructor(parser, data, constructor, names.items[i]);
  }
}

// deriving [ strategy ] ( class | ( class { type } , ... ) ) [ via type ], from after the word
static void finish_deriving(Parser *parser, DataDecl *data) {
  Strategy strategy = parse_strategy(parser);
  size_t first = data->deriving.count;
  Span opening = parser->token.span;
  bool is_list = accept(parser, TOKEN_LEFT_PAREN);
  for (bool more = !is_list || peek(parser) != TOKEN_RIGHT_PAREN; more;
       more = is_list && accept(parser, TOKEN_COMMA)) {
    if (peek(parser) != TOKEN_CONSTRUCTOR)
      fail_expecting(parser, "the name of a class");
    InstanceDecl *instance = NEW(parser->arena, InstanceDecl);
    *instance = (InstanceDecl){.span = parser->token.span,
                               .strategy = strategy,
                               .derived_for = data,
                               .infer_context = true};
    set_instance_head(parser, instance,
                      is_list ? parse_operator_type(parser) : parse_type_atom(parser));
    VECTOR_PUSH(parser->arena, &data->deriving, instance);
  }
  if (is_list)
    expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  if (!accept_word(parser, "via"))
    return;
  Bookmark via = bookmark(parser);
  for (size_t i = first; i < data->deriving.count; i++) {
    return_to(parser, &via);
    data->deriving.items[i]->strategy = STRATEGY_NEWTYPE;
    data->deriving.items[i]->via = parse_type(parser);
  }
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
  if (data->constructors.items[0]->context.count)
    fail_at(parser, type->span, "the constructor of a newtype cannot have a context");
}

// Takes the word that starts the declaration.
static void start_type_declaration(Parser *parser) {
  Span start = advance(parser);
  if (at_word(parser, "family") || peek(parser) == TOKEN_INSTANCE)
    refuse(parser, span_join(start, parser->token.span), "type families", "TypeFamilies");
}

// `data T :: k -> Type` is `data T (a :: k)`.
static void add_unnamed_parameters(Parser *parser, DataDecl *data, const TypeExpr *kind) {
  for (; kind->kind == TYPE_EXPR_FUNCTION; kind = kind->function.result) {
    Entity *param = entity_new(parser->arena, ENTITY_TYPE_VARIABLE,
                               intern_format("t'%zu", data->params.count + 1), kind->span);
    param->signature = kind->function.param;
    VECTOR_PUSH(parser->arena, &data->params, param);
  }
}

// ( data | newtype ) [ context => ] T { tyvar } [ :: kind ]
//     [ = constr | ... | where { con :: type ; ... } ] { deriving }
// The context only forbids some programs, so it is dropped.
void parse_data(Parser *parser) {
  DataDecl *data = NEW(parser->arena, DataDecl);
  data->is_newtype = peek(parser) == TOKEN_NEWTYPE;
  bool strict = !data->is_newtype && has_extension(parser, EXTENSION_STRICT_DATA);
  start_type_declaration(parser);
  parse_context(parser, &(TypeExprVector){0});
  data->entity = parse_type_head(parser, ENTITY_DATA, &data->params);
  data->entity->data = data;
  if (accept(parser, TOKEN_DOUBLE_COLON))
    add_unnamed_parameters(parser, data, parse_type(parser));
  for (bool more = accept(parser, TOKEN_EQUALS); more; more = accept(parser, TOKEN_BAR)) {
    ConstructorDecl *constructor = NEW(parser->arena, ConstructorDecl);
    add_constructor(parser, data, constructor, parse_constructor(parser, constructor, strict));
  }
  if (!data->constructors.count && accept(parser, TOKEN_WHERE))
    for (LayoutBlock block = open_block(parser, false); next_item(parser, &block);) {
      if (peek(parser) != TOKEN_DERIVING)
        parse_gadt_constructors(parser, data, strict);
      while (accept(parser, TOKEN_DERIVING))
        finish_deriving(parser, data);
    }
  if (data->is_newtype)
    check_newtype(parser, data);
  while (accept(parser, TOKEN_DERIVING))
    finish_deriving(parser, data);
}

// [ role T { role } ], from after `type`. Roles only forbid some uses of `coerce`, so they are
// dropped.
static bool skip_roles(Parser *parser) {
  if (!accept_word(parser, "role"))
    return false;
  parse_any_name(parser);
  while (accept(parser, TOKEN_UNDERSCORE) || accept_word(parser, "nominal") ||
         accept_word(parser, "representational") || accept_word(parser, "phantom"))
    continue;
  return true;
}

// type T { tyvar } = type
void parse_type_synonym(Parser *parser) {
  SynonymDecl *synonym = NEW(parser->arena, SynonymDecl);
  start_type_declaration(parser);
  if (skip_roles(parser))
    return;
  synonym->entity = parse_type_head(parser, ENTITY_SYNONYM, &synonym->params);
  synonym->entity->synonym = synonym;
  if (peek(parser) == TOKEN_DOUBLE_COLON)
    refuse(parser, parser->token.span, "standalone kind signatures", "StandaloneKindSignatures");
  expect(parser, TOKEN_EQUALS);
  synonym->body = parse_type(parser);
}
