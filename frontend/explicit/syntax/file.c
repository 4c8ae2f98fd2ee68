// Parses the items of a file, each of which starts in the first column.
#include "frontend/explicit/syntax/parser.h"

#include "core/spelling.h"
#include "frontend/explicit/ghc/syntax.h"
#include <ctype.h>
#include <string.h>

enum { MAX_SYNTAX_ERRORS = 20 };

// import ::= 'import' module
static void parse_import(CoreParser *parser) {
  Spelling module = parse_spelling(parser, "the name of a module");
  if (!isupper((unsigned char)module.text[0]) || continues(parser))
    abandon_item(parser, module.span,
                 "an import in explicit Core is only 'import' and a module's name\n"
                 "a qualified name such as Data.List.sort needs no import");
  VECTOR_PUSH(parser->arena, &parser->file->imports, module);
}

static void parse_field(CoreParser *parser, WrittenConstructor *constructor, Name label) {
  WrittenField field = {.strict = accept_mark(parser, "!"), .label = label};
  field.type = label && !field.strict ? parse_written_type(parser) : parse_argument_type(parser);
  VECTOR_PUSH(parser->arena, &constructor->fields, field);
}

static Spelling parse_capitalised(CoreParser *parser, const char *wanted) {
  Spelling name = parse_spelling(parser, wanted);
  const char *plain = name.text + qualifier_length(name.text);
  if (!isupper((unsigned char)*plain) && *plain != ':' && (unsigned char)*plain < 0x80)
    abandon_item(parser, name.span, "expected %s, but found '%s'", wanted, name.text);
  return name;
}

// constructor ::= name {['!'] argument} | name '{' name '::' field {',' name '::' field} '}'
static WrittenConstructor parse_constructor(CoreParser *parser) {
  WrittenConstructor constructor = {.name = parse_capitalised(parser, "a new constructor")};
  if (accept_mark(parser, "{")) {
    do {
      Name label = parse_spelling(parser, "the name of a field").text;
      expect_mark(parser, "::");
      parse_field(parser, &constructor, label);
    } while (accept_mark(parser, ","));
    expect_mark(parser, "}");
    return constructor;
  }
  while (continues(parser) && (at_argument_type(parser) || at_mark(parser, "!")))
    parse_field(parser, &constructor, NULL);
  return constructor;
}

// data ::= ('data' | 'class') name {variable} ['=' constructor {'|' constructor}]
static void parse_data(CoreParser *parser, bool is_class) {
  WrittenData data = {.name = parse_capitalised(parser, "a new type"), .is_class = is_class};
  while (continues(parser) && at_name(parser)) {
    Name param = parse_spelling(parser, "a type variable").text;
    VECTOR_PUSH(parser->arena, &data.params, param);
  }
  for (bool more = accept_mark(parser, "="); more; more = accept_mark(parser, "|")) {
    WrittenConstructor constructor = parse_constructor(parser);
    VECTOR_PUSH(parser->arena, &data.constructors, constructor);
  }
  if (is_class && data.constructors.count != 1)
    abandon_item(parser, data.name.span, "a class has exactly one constructor");
  VECTOR_PUSH(parser->arena, &parser->file->data_types, data);
}

static CType parse_c_type(CoreParser *parser) {
  for (int type = 0; type < C_TYPE_COUNT; type++)
    if (accept_spelt(parser, C_TYPES[type].name))
      return (CType)type;
  unexpected_lexeme(parser, "a C type such as int64, uint8, double, char32, pointer or void");
}

// signature ::= {c_type '->'} ['IO'] c_type
static void parse_c_signature(CoreParser *parser, Foreign *foreign) {
  VECTOR(CType) params = {0};
  for (;;) {
    foreign->has_effects = accept_spelt(parser, "IO");
    foreign->result = parse_c_type(parser);
    if (foreign->has_effects || !at_mark(parser, "->"))
      break;
    if (foreign->result == C_VOID)
      abandon_item(parser, parser->cursor.last, "a parameter cannot be void");
    take_lexeme(parser);
    VECTOR_PUSH(parser->lasting, &params, foreign->result);
  }
  if (foreign->result == C_BYTES)
    abandon_item(parser, parser->cursor.last, "C cannot return a byte array");
  if (foreign->result == C_VOID && !foreign->has_effects)
    abandon_item(parser, parser->cursor.last, "a function without a result must be 'IO void'");
  foreign->params = params.items;
  foreign->param_count = params.count;
}

static Lexeme parse_string(CoreParser *parser, const char *wanted) {
  const Literal *literal = parser->cursor.next.literal;
  if (!literal || literal->kind != LITERAL_STRING)
    unexpected_lexeme(parser, wanted);
  Lexeme string = take_lexeme(parser);
  string.text = intern(literal->string.bytes);
  return string;
}

static bool is_c_identifier(const char *text) {
  for (const char *at = text; *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_')
      return false;
  return *text && !isdigit((unsigned char)*text);
}

// entity ::= ['unsafe'] (string | 'dynamic'), where the string may start with '&'
static void parse_entity(CoreParser *parser, Foreign *foreign, bool is_export) {
  foreign->unsafe = !is_export && accept_spelt(parser, "unsafe");
  if (!is_export && accept_spelt(parser, "dynamic")) {
    foreign->kind = FOREIGN_DYNAMIC;
    foreign->symbol = intern("dynamic");
    return;
  }
  Lexeme symbol = parse_string(parser, "the C function's name in double quotes");
  bool is_address = !is_export && symbol.text[0] == '&';
  foreign->kind = is_address ? FOREIGN_ADDRESS : FOREIGN_STATIC;
  foreign->symbol = intern(symbol.text + is_address);
  if (!is_c_identifier(foreign->symbol))
    abandon_item(parser, symbol.span, "this is not the name of a C function");
}

static void check_entity(CoreParser *parser, const Foreign *foreign, Span name) {
  if (foreign->kind == FOREIGN_ADDRESS &&
      (foreign->param_count || foreign->has_effects || foreign->result != C_POINTER))
    abandon_item(parser, name, "the type of an address is just 'pointer'");
  if (foreign->kind == FOREIGN_DYNAMIC &&
      (!foreign->param_count || foreign->params[0] != C_POINTER))
    abandon_item(parser, name, "a dynamic import takes the function to call first, as a 'pointer'");
}

// foreign ::= 'foreign' ('import' | 'export') 'ccall' entity name '::' signature
static void parse_foreign(CoreParser *parser) {
  WrittenForeign item = {.is_export = accept_spelt(parser, "export")};
  if (!item.is_export && !accept_spelt(parser, "import"))
    unexpected_lexeme(parser, "'import' or 'export'");
  if (!accept_spelt(parser, "ccall"))
    unexpected_lexeme(parser, "'ccall'");
  item.foreign = NEW(parser->lasting, Foreign);
  parse_entity(parser, item.foreign, item.is_export);
  item.name = parse_spelling(parser, "a variable");
  expect_mark(parser, "::");
  parse_c_signature(parser, item.foreign);
  check_entity(parser, item.foreign, item.name.span);
  VECTOR_PUSH(parser->arena, &parser->file->foreigns, item);
}

// rule ::= '{-# RULES' string [phase] ['forall' {binder} '.'] form '=' form '#-}'
static void parse_rule(CoreParser *parser) {
  take_lexeme(parser);
  Lexeme name = parse_string(parser, "the rule's name in double quotes");
  WrittenRule rule = {.name = name.text, .span = name.span, .activation = parse_phase(parser)};
  if (accept_spelt(parser, "forall")) {
    rule.params = parse_written_binders(parser);
    if (!accept_spelt(parser, "."))
      unexpected_lexeme(parser, "'.'");
  }
  rule.left = parse_form(parser);
  expect_mark(parser, "=");
  rule.right = parse_form(parser);
  expect_mark(parser, "#-}");
  VECTOR_PUSH(parser->arena, &parser->file->rules, rule);
}

// version ::= '{-# CORE' number '#-}'
static void parse_version(CoreParser *parser) {
  take_lexeme(parser);
  const Literal *version = parser->cursor.next.literal;
  if (!version || version->kind != LITERAL_INTEGER || version->integer < 1)
    unexpected_lexeme(parser, "the notation's version");
  if (!version->fits || version->integer > CORE_NOTATION_VERSION) {
    Span span = parser->cursor.next.span;
    parser->cursor.lexer.at += strlen(parser->cursor.lexer.at);
    abandon_item(parser, span,
                 "this file is in version %s of explicit Core, and this corec reads up to %d\n"
                 "it needs a newer corec",
                 version->digits, CORE_NOTATION_VERSION);
  }
  take_lexeme(parser);
  expect_mark(parser, "#-}");
}

static void parse_item(CoreParser *parser) {
  if (parser->cursor.next.line_indent != 1)
    unexpected_lexeme(parser, "a new definition, in the first column");
  if (skip_ghc_heading(parser))
    return;
  if (at_pragma(parser, "CORE"))
    parse_version(parser);
  else if (at_pragma(parser, "RULES"))
    parse_rule(parser);
  else if (accept_spelt(parser, "Rec"))
    expect_mark(parser, "{");
  else if (at_text(parser, "end Rec"))
    skip_lines(parser);
  else if (accept_spelt(parser, "import"))
    parse_import(parser);
  else if (accept_spelt(parser, "foreign"))
    parse_foreign(parser);
  else if (at_spelt(parser, "data") || at_spelt(parser, "class"))
    parse_data(parser, take_lexeme(parser).text[0] == 'c');
  else
    parse_equation_item(parser, &parser->file->top_level);
}

// Tells whether the item was free of errors.
static bool try_item(CoreParser *parser) {
  parser->margin = 1;
  parser->depth = parser->parentheses = 0;
  if (setjmp(parser->recover))
    return false;
  parse_item(parser);
  return true;
}

CoreFile *parse_core_file(Arena *arena, Arena *lasting, const SourceFile *source,
                          Diagnostics *diagnostics) {
  CoreFile *file = NEW(arena, CoreFile);
  file->source = source;
  CoreParser parser = {
      .arena = arena, .lasting = lasting, .diagnostics = diagnostics, .file = file};
  parser.cursor.lexer = scanner_start(lasting, source);
  take_lexeme(&parser);
  file->has_version = at_pragma(&parser, "CORE");
  recognise_dump(file);

  unsigned earlier_errors = diagnostics->error_count;
  while (parser.cursor.next.kind != LEXEME_END &&
         diagnostics->error_count - earlier_errors < MAX_SYNTAX_ERRORS) {
    uint32_t start = parser.cursor.next.span.start;
    if (try_item(&parser))
      continue;
    while (parser.cursor.next.kind != LEXEME_END &&
           (parser.cursor.next.line_indent != 1 || parser.cursor.next.span.start == start ||
            at_mark(&parser, "}")))
      take_lexeme(&parser);
  }
  if (diagnostics->error_count == earlier_errors)
    check_equations(&parser, &file->top_level);
  return diagnostics->error_count == earlier_errors ? file : NULL;
}
