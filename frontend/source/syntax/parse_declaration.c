// Parses classes, instances, defaults, foreign declarations and rules.
#include "frontend/source/module_set.h"
#include "frontend/source/syntax/parser.h"

#include <ctype.h>
#include <string.h>

static ParsedBindings *parse_members(Parser *parser) {
  if (!accept(parser, TOKEN_WHERE))
    return NEW(parser->arena, ParsedBindings);
  enter_nesting(parser);
  ParsedBindings *members = parse_bindings(parser)->parsed;
  leave_nesting(parser);
  return members;
}

// { tyvar }, as a set of the class's parameters
static uint64_t parse_parameter_set(Parser *parser, const ClassDecl *decl) {
  uint64_t set = 0;
  while (peek(parser) == TOKEN_VARIABLE) {
    Reference name = take_name(parser);
    size_t index = 0;
    while (index < decl->params.count && decl->params.items[index]->name != name.name)
      index++;
    if (index == decl->params.count)
      fail_at(parser, name.span, "'%s' is not a parameter of the class '%s'", name.name,
              decl->entity->name);
    set |= (uint64_t)1 << index;
  }
  return set;
}

// class [ context => ] C { tyvar } [ | { tyvar } -> { tyvar } , ... ] [ where decls ]
static void parse_class(Parser *parser) {
  advance(parser);
  ClassDecl *decl = NEW(parser->arena, ClassDecl);
  parse_context(parser, &decl->superclasses);
  decl->entity = parse_type_head(parser, ENTITY_CLASS, &decl->params);
  decl->entity->class_decl = decl;
  if (decl->params.count > MAX_TUPLE_SIZE)
    fail_at(parser, decl->entity->span, "a class has at most %d parameters", MAX_TUPLE_SIZE);
  for (bool more = accept(parser, TOKEN_BAR); more; more = accept(parser, TOKEN_COMMA)) {
    FunctionalDependency dependency = {.from = parse_parameter_set(parser, decl)};
    expect(parser, TOKEN_ARROW);
    dependency.to = parse_parameter_set(parser, decl);
    VECTOR_PUSH(parser->arena, &decl->dependencies, dependency);
  }
  decl->parsed = parse_members(parser);
}

void set_instance_head(Parser *parser, InstanceDecl *instance, const TypeExpr *head) {
  if (head->kind == TYPE_EXPR_APPLY) {
    instance->types = head->apply.args;
    head = head->apply.head;
  }
  if (head->kind != TYPE_EXPR_NAME)
    fail_at(parser, head->span, "expected a class and a type, as in 'instance Eq T'");
  instance->class_name = head->name;
}

// [ {-# ( OVERLAPPING | OVERLAPPABLE | OVERLAPS | INCOHERENT ) #-} ]
static void parse_overlap(Parser *parser, InstanceDecl *instance) {
  TokenKind word = peek(parser);
  if (word >= TOKEN_OVERLAPPING && word <= TOKEN_INCOHERENT)
    expect_closing(parser, TOKEN_PRAGMA_END, advance(parser));
  else if (has_extension(parser, EXTENSION_INCOHERENT_INSTANCES))
    word = TOKEN_INCOHERENT;
  else if (has_extension(parser, EXTENSION_OVERLAPPING_INSTANCES))
    word = TOKEN_OVERLAPS;
  else
    return;
  instance->overlapping = word != TOKEN_OVERLAPPABLE;
  instance->overlappable = word != TOKEN_OVERLAPPING;
  instance->incoherent = word == TOKEN_INCOHERENT;
}

// instance [ overlap ] [ forall { tyvar } . ] [ context => ] C { type }
static InstanceDecl *parse_instance_head(Parser *parser) {
  expect(parser, TOKEN_INSTANCE);
  InstanceDecl *instance = NEW(parser->arena, InstanceDecl);
  parse_overlap(parser, instance);
  TypeExpr *head = parse_type(parser);
  instance->span = head->span;
  if (head->kind == TYPE_EXPR_FORALL) {
    instance->variables = head->forall.variables;
    instance->context = head->forall.context;
    head = head->forall.body;
  }
  set_instance_head(parser, instance, head);
  VECTOR_PUSH(parser->arena, &parser->module->instances, instance);
  return instance;
}

// instance head [ where decls ]
static void parse_instance(Parser *parser) {
  InstanceDecl *instance = parse_instance_head(parser);
  if (may_skip(parser) && accept(parser, TOKEN_WHERE))
    instance->unread = skip_declaration(parser);
  else
    instance->parsed = parse_members(parser);
}

Strategy parse_strategy(Parser *parser) {
  return accept_word(parser, "stock")      ? STRATEGY_STOCK
         : accept(parser, TOKEN_NEWTYPE)   ? STRATEGY_NEWTYPE
         : accept_word(parser, "anyclass") ? STRATEGY_ANYCLASS
                                           : STRATEGY_UNSTATED;
}

// deriving [ strategy | via type ] instance head
static void parse_standalone_deriving(Parser *parser) {
  Span word = advance(parser);
  TypeExpr *via = accept_word(parser, "via") ? parse_type(parser) : NULL;
  Strategy strategy = via ? STRATEGY_NEWTYPE : parse_strategy(parser);
  if (peek(parser) == TOKEN_LEFT_PAREN || peek(parser) == TOKEN_CONSTRUCTOR)
    fail_at(parser, word, "indent 'deriving', so that it continues the declaration above it");
  InstanceDecl *instance = parse_instance_head(parser);
  instance->strategy = strategy;
  instance->via = via;
}

// default ( type , ... )
static void parse_default(Parser *parser) {
  Span word = advance(parser);
  Module *module = parser->module;
  if (module->has_default)
    fail_at(parser, word, "a module may have only one 'default' declaration");
  module->has_default = true;
  Span opening = expect(parser, TOKEN_LEFT_PAREN);
  for (bool more = peek(parser) != TOKEN_RIGHT_PAREN; more; more = accept(parser, TOKEN_COMMA)) {
    TypeExpr *type = parse_type(parser);
    VECTOR_PUSH(parser->arena, &module->default_types, type);
  }
  expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
}

static const char *accept_string(Parser *parser) {
  if (peek(parser) != TOKEN_LITERAL || parser->token.literal->kind != LITERAL_STRING)
    return NULL;
  const char *text = parser->token.literal->string.bytes;
  advance(parser);
  return text;
}

static bool is_c_identifier(const char *text) {
  for (const char *at = text; *at; at++)
    if (!isascii(*at) || !(isalnum((unsigned char)*at) || *at == '_'))
      return false;
  return *text && !isdigit((unsigned char)*text);
}

// "dynamic"  |  "wrapper"  |  "[static] [header.h] [&] [symbol]" (the Report, section 8.5.1)
static void read_entity_string(Parser *parser, Span span, const char *text, ForeignDecl *foreign) {
  if (strcmp(text, "dynamic") == 0 || strcmp(text, "wrapper") == 0)
    foreign->kind = *text == 'd' ? IMPORT_DYNAMIC : IMPORT_WRAPPER;
  else if (strchr(text, '&'))
    foreign->kind = IMPORT_ADDRESS;
  for (size_t length; (length = strcspn(text += strspn(text, " &"), " &")); text += length) {
    if (foreign->symbol)
      fail_at(parser, span, "expected \"header.h name\", or just the name of a C function");
    Name word = intern_bytes(text, length);
    bool is_last = !text[length + strspn(text + length, " ")];
    bool is_header =
        is_last ? length > 2 && strcmp(word + length - 2, ".h") == 0 : strchr(word, '.') != NULL;
    if (strcmp(word, "static") != 0 && !is_header)
      foreign->symbol = word;
  }
}

// ccall [ safe | unsafe ]
static void parse_calling_convention(Parser *parser, ForeignDecl *foreign) {
  if (peek(parser) == TOKEN_VARIABLE && !at_word(parser, "ccall"))
    fail_at(parser, parser->token.span, "the calling convention '%s' is not supported; use 'ccall'",
            parser->token.name);
  if (!accept_word(parser, "ccall"))
    fail_expecting(parser, "'ccall'");
  if (parser->next.kind != TOKEN_DOUBLE_COLON && !accept_word(parser, "safe"))
    foreign->is_unsafe = accept_word(parser, "unsafe");
}

// foreign ( import | export ) ccall [ safety ] [ string ] var :: type
static void parse_foreign(Parser *parser) {
  ForeignDecl *foreign = NEW(parser->arena, ForeignDecl);
  Span start = advance(parser);
  bool is_import = accept(parser, TOKEN_IMPORT);
  if (!is_import && !accept_word(parser, "export"))
    fail_expecting(parser, "'import' or 'export'");
  parse_calling_convention(parser, foreign);
  Span symbol_span = parser->token.span;
  const char *entity_string = accept_string(parser);
  if (entity_string)
    read_entity_string(parser, symbol_span, entity_string, foreign);
  if (!is_import && foreign->kind != IMPORT_CALL)
    fail_at(parser, symbol_span, "an export takes just the name that C is to know it by");
  foreign->name = parse_variable(parser);
  foreign->symbol = foreign->symbol ? foreign->symbol : foreign->name.name;
  if (!is_c_identifier(foreign->symbol))
    fail_at(parser, symbol_span, "'%s' is not a valid name for a C function", foreign->symbol);
  expect(parser, TOKEN_DOUBLE_COLON);
  foreign->type = parse_type(parser);
  foreign->span = span_since(parser, start);
  if (is_import) {
    foreign->name.entity = declare_name(parser, ENTITY_FOREIGN, foreign->name);
    foreign->name.entity->foreign = foreign;
    VECTOR_PUSH(parser->arena, &parser->module->foreign_imports, foreign);
  } else {
    VECTOR_PUSH(parser->arena, &parser->module->foreign_exports, foreign);
  }
}

// var  |  ( var :: type )
static Entity *parse_rule_parameter(Parser *parser) {
  if (peek(parser) != TOKEN_LEFT_PAREN)
    return declare_name(parser, ENTITY_VARIABLE, parse_variable(parser));
  Span opening = advance(parser);
  Entity *param = declare_name(parser, ENTITY_VARIABLE, parse_variable(parser));
  expect(parser, TOKEN_DOUBLE_COLON);
  param->signature = parse_type(parser);
  expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  return param;
}

// [ forall { parameter } . ]
static EntityVector parse_rule_parameters(Parser *parser) {
  EntityVector params = {0};
  if (accept_word(parser, "forall"))
    while (!accept_word(parser, ".")) {
      Entity *param = parse_rule_parameter(parser);
      VECTOR_PUSH(parser->arena, &params, param);
    }
  return params;
}

// string [ activation ] [ type parameters ] parameters infixexp = exp
static void parse_rule(Parser *parser) {
  RuleDecl *rule = NEW(parser->arena, RuleDecl);
  rule->span = parser->token.span;
  const char *name = accept_string(parser);
  if (!name)
    fail_expecting(parser, "the name of a rule, in double quotes");
  rule->name = intern(name);
  rule->activation = parse_activation(parser);
  rule->params = parse_rule_parameters(parser);
  if (at_word(parser, "forall")) {
    rule->type_variables = rule->params;
    for (size_t i = 0; i < rule->type_variables.count; i++)
      rule->type_variables.items[i]->kind = ENTITY_TYPE_VARIABLE;
    rule->params = parse_rule_parameters(parser);
  }
  rule->left = parse_operator_term(parser);
  expect(parser, TOKEN_EQUALS);
  rule->right = parse_term(parser);
  if (peek(parser) == TOKEN_EQUALS)
    fail_at(
        parser, parser->token.span,
        "expected the end of the rule\n"
        "rules are separated by ';', or each starts in the column of the module's declarations");
  rule->span = span_since(parser, rule->span);
  VECTOR_PUSH(parser->arena, &parser->module->rules, rule);
}

// {-# RULES rule ; ... #-}, where the module's own layout supplies the semicolons
static void parse_rules(Parser *parser) {
  Span opening = advance(parser);
  for (LayoutBlock block = {.outer_indent = parser->indent}; next_item(parser, &block);)
    parse_rule(parser);
  if (parser->token.kind == TOKEN_PRAGMA_END)
    parser->token.line_indent = 0;
  expect_closing(parser, TOKEN_PRAGMA_END, opening);
}

bool parse_top_declaration(Parser *parser) {
  static const struct {
    TokenKind word;
    void (*parse)(Parser *);
  } DECLARATIONS[] = {
      {TOKEN_DATA, parse_data},         {TOKEN_NEWTYPE, parse_data},
      {TOKEN_TYPE, parse_type_synonym}, {TOKEN_CLASS, parse_class},
      {TOKEN_INSTANCE, parse_instance}, {TOKEN_DERIVING, parse_standalone_deriving},
      {TOKEN_DEFAULT, parse_default},   {TOKEN_FOREIGN, parse_foreign},
      {TOKEN_RULES, parse_rules},
  };
  for (size_t i = 0; i < LENGTH(DECLARATIONS); i++)
    if (peek(parser) == DECLARATIONS[i].word) {
      DECLARATIONS[i].parse(parser);
      return true;
    }
  if (!has_extension(parser, EXTENSION_PATTERN_SYNONYMS) || !at_word(parser, "pattern"))
    return false;
  parse_pattern_synonym(parser);
  return true;
}
