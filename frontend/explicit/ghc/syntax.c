// The expressions and the types that only GHC writes.
#include "frontend/explicit/ghc/syntax.h"

#include "core/spelling.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static Form *named(CoreParser *parser, const char *name, Span span) {
  return form_name(parser->arena, (Spelling){intern(name), span});
}

static Form *applied_to_literal(CoreParser *parser, const char *function, Atom atom, Span span) {
  Form *literal = form_new(parser->arena, FORM_LITERAL, span);
  literal->literal = atom;
  return form_apply(parser->arena, named(parser, function, span), &literal, 1);
}

static Form *parse_integer(CoreParser *parser) {
  Lexeme number = take_lexeme(parser);
  const char *digits = number.literal->digits;
  errno = 0;
  Atom small = atom_int(strtoll(digits, NULL, 10));
  if (errno == 0)
    return applied_to_literal(parser, "GHC.Num.Integer.IS", small, number.span);
  return applied_to_literal(parser, "GHC.Num.Integer.integerFromDecimal#",
                            atom_string(parser->lasting, digits, strlen(digits)), number.span);
}

// {__ffi_static_ccall_unsafe main:sin :: type}_s1, or in GHC 8 {__pkg_ccall main sin type}_s1,
// where 8.10 leaves the name out. The call of a pointer is {__ffi_dyn_ccall_safe "" :: type}.
static Form *parse_c_call(CoreParser *parser) {
  Form *form = form_new(parser->arena, FORM_C_CALL, take_lexeme(parser).span);
  Foreign *foreign = &form->c_call.foreign;
  Lexeme convention = take_lexeme(parser);
  if (convention.kind != LEXEME_NAME || !strstr(convention.text, "_ccall"))
    abandon_item(parser, convention.span, "only foreign imports with ccall are supported");
  bool is_old = !has_prefix(convention.text, "__ffi_");
  foreign->kind = strstr(convention.text, "_dyn") ? FOREIGN_DYNAMIC : FOREIGN_STATIC;
  foreign->unsafe = strstr(convention.text, is_old ? "_GC" : "_safe") == NULL;
  Lexeme symbol = take_lexeme(parser);
  const Lexeme *next = &parser->cursor.next;
  bool is_nameless = is_old && next->kind == LEXEME_NAME && strchr(next->text, '#');
  if (is_old && !is_nameless && foreign->kind == FOREIGN_STATIC)
    symbol = take_lexeme(parser);
  while (!is_old && continues(parser) && !accept_mark(parser, "::"))
    symbol = take_lexeme(parser);
  if (symbol.kind != LEXEME_NAME && foreign->kind == FOREIGN_STATIC)
    abandon_item(parser, symbol.span, "expected the name of a C function");
  foreign->symbol = foreign->kind == FOREIGN_DYNAMIC ? intern("dynamic")
                    : is_nameless                    ? NULL
                                                     : symbol.text;
  form->c_call.type = parse_written_type(parser);
  expect_mark(parser, "}");
  if (parser->cursor.next.span.start == parser->cursor.last.end && at_name(parser))
    take_lexeme(parser);
  return form;
}

// __label "environ" (data)
static Form *parse_label(CoreParser *parser) {
  Form *form = form_new(parser->arena, FORM_C_CALL, take_lexeme(parser).span);
  const Literal *symbol = parser->cursor.next.literal;
  if (!symbol || symbol->kind != LITERAL_STRING)
    unexpected_lexeme(parser, "the name of a C symbol");
  form->c_call.foreign = (Foreign){
      .symbol = intern(symbol->string.bytes), .result = C_POINTER, .kind = FOREIGN_ADDRESS};
  take_lexeme(parser);
  skip_balanced(parser);
  return form;
}

// RUBBISH(LiftedRep), or for a constraint RUBBISH[c](LiftedRep).
static Form *parse_rubbish(CoreParser *parser) {
  Span span = take_lexeme(parser).span;
  if (at_mark(parser, "["))
    skip_balanced(parser);
  skip_balanced(parser);
  return named(parser, "absent#", span);
}

// CO: and all that follows, up to what ends the expression.
static Form *parse_coercion_value(CoreParser *parser) {
  Form *form = form_new(parser->arena, FORM_COERCION, parser->cursor.next.span);
  while (continues(parser) && !at_mark(parser, "of") && !at_mark(parser, ")") &&
         !at_mark(parser, "#)") && !at_mark(parser, "}") && !at_mark(parser, ","))
    skip_balanced(parser);
  return form;
}

Form *parse_ghc_operand(CoreParser *parser) {
  Lexeme next = parser->cursor.next;
  if (next.kind == LEXEME_BOXED && next.literal->kind == LITERAL_INTEGER)
    return parse_integer(parser);
  if (at_mark(parser, "{"))
    return parse_c_call(parser);
  if (at_spelt(parser, "__label"))
    return parse_label(parser);
  if (at_spelt(parser, "RUBBISH"))
    return parse_rubbish(parser);
  if (accept_spelt(parser, "__NULL") || accept_spelt(parser, "GHC.Prim.nullAddr#"))
    return applied_to_literal(parser, "int2Addr#", atom_int(0), next.span);
  return at_text(parser, "CO: ") ? parse_coercion_value(parser) : NULL;
}

static bool at_spaced_colons(const CoreParser *parser) {
  return at_mark(parser, "::") && parser->cursor.next.span.start > parser->cursor.last.end;
}

// coercion ::= '(' anything '::' type ')' | '<Co:' number '>' ['::' type] | '...'
// Returns its type if that is written. The "<" may have been taken with the "@~" before it.
static WrittenType *parse_coercion(CoreParser *parser) {
  bool enclosed = accept_mark(parser, "(");
  if (enclosed) {
    while (!at_spaced_colons(parser) && !at_mark(parser, ")") && continues(parser))
      skip_balanced(parser);
  } else if (!accept_spelt(parser, "...")) {
    if (!accept_spelt(parser, "<") && !at_text(parser, "Co:"))
      unexpected_lexeme(parser, "a coercion");
    while (!accept_spelt(parser, ">") && continues(parser))
      skip_balanced(parser);
  }
  bool typed = accept_mark(parser, "::") && !accept_spelt(parser, "...");
  WrittenType *type = typed ? parse_written_type(parser) : NULL;
  if (enclosed)
    expect_mark(parser, ")");
  return type;
}

// From 9.4 on a suppressed coercion has a type and no brackets, so only layout ends it.
static void parse_coercion_argument(CoreParser *parser, Form *application, Span start) {
  uint32_t outer = parser->margin;
  parser->margin = span_position(start).column;
  parse_coercion(parser);
  parser->margin = outer;
  Form *coercion = form_new(parser->arena, FORM_COERCION, start);
  VECTOR_PUSH(parser->arena, &application->apply.args, coercion);
}

// Only tagToEnum# and the constructors of unboxed sums need their types.
void parse_ghc_argument(CoreParser *parser, Form *application) {
  const Form *function = application->apply.function;
  const char *name = function->kind == FORM_NAME ? function->name.text : "";
  Span start = parser->cursor.last;
  if (accept_spelt(parser, "~") || accept_spelt(parser, "~<")) {
    parse_coercion_argument(parser, application, start);
  } else if (strstr(name, "tagToEnum#") || has_prefix(name + qualifier_length(name), "(#")) {
    WrittenType *type = parse_argument_type(parser);
    VECTOR_PUSH(parser->arena, &application->apply.types, type);
  } else {
    accept_mark(parser, "'");
    skip_balanced(parser);
    if (at_mark(parser, "[") && parser->cursor.next.span.start == parser->cursor.last.end)
      skip_balanced(parser); // A type variable may be marked, as in a_a1[sk:1].
  }
}

static bool is_coercion_type(const WrittenType *type) {
  return type && type->kind == WRITTEN_NAMED && type->name.text == intern(GHC_COERCION_TYPE) &&
         type->args.count == 2;
}

Form *parse_ghc_cast(CoreParser *parser, Form *operand) {
  Form *cast = form_new(parser->arena, FORM_CAST, operand->span);
  WrittenType *type = parse_coercion(parser);
  cast->typed.form = operand;
  cast->typed.type = is_coercion_type(type) ? type : NULL;
  parser->file->has_bare_casts |= !cast->typed.type;
  return cast;
}

static WrittenType *type_of_two(CoreParser *parser, const char *name, WrittenType *left,
                                WrittenType *right) {
  WrittenType *type = written_type_new(parser, WRITTEN_NAMED, left->name.span);
  type->name.text = intern(name);
  VECTOR_PUSH(parser->arena, &type->args, left);
  VECTOR_PUSH(parser->arena, &type->args, right);
  return type;
}

WrittenType *parse_ghc_equality(CoreParser *parser, WrittenType *left) {
  return type_of_two(parser, GHC_COERCION_TYPE, left, parse_written_type(parser));
}

WrittenType *parse_ghc_infix_type(CoreParser *parser, WrittenType *left) {
  Name spelling = take_lexeme(parser).text, name = spelling + qualifier_length(spelling);
  if (strcmp(spelling, "|>") == 0) { // A cast of the type's kind, which is always in brackets.
    while (continues(parser) && !at_mark(parser, ")"))
      skip_balanced(parser);
    return left;
  }
  bool is_built_in = name == spelling || has_prefix(spelling, "GHC.");
  if (is_built_in && strcmp(name, "~") == 0 && at_text(parser, "R#"))
    name = take_lexeme(parser).text;
  bool is_coercion = is_built_in && (strcmp(name, "~#") == 0 || strcmp(name, "R#") == 0);
  bool is_equality = is_built_in && (strcmp(name, "~") == 0 || strcmp(name, "~~") == 0);
  parser->file->has_equalities |= is_coercion || is_equality;
  return type_of_two(parser,
                     is_coercion   ? GHC_COERCION_TYPE
                     : is_equality ? GHC_EQUALITY_CLASS
                                   : spelling,
                     left, parse_applied_type(parser));
}

// The dictionary of an implicit parameter is its value.
WrittenType *parse_ghc_implicit(CoreParser *parser) {
  Lexeme name = take_lexeme(parser);
  expect_mark(parser, "::");
  WrittenType *type = parse_applied_type(parser);
  if (name.kind == LEXEME_NAME && strcmp(name.text, "callStack") == 0)
    *type = (WrittenType){WRITTEN_NAMED, .name = {intern(GHC_CALL_STACK_TYPE), name.span}};
  return type;
}

bool accept_ghc_sum_bar(CoreParser *parser, WrittenType *whole) {
  if (!parser->file->from_ghc || !at_mark(parser, "|"))
    return false;
  take_lexeme(parser);
  whole->kind = WRITTEN_NAMED;
  whole->name.text = intern(GHC_SUM_TYPE);
  return true;
}
