// Parses expressions and patterns.
#include "frontend/explicit/syntax/parser.h"

#include "core/spelling.h"
#include "frontend/explicit/ghc/syntax.h"
#include <string.h>

// In GHC's dumps an operator is an argument like any other.
static bool at_infix_operator(const CoreParser *parser) {
  Lexeme next = parser->cursor.next;
  return next.kind == LEXEME_NAME && is_operator_name(next.text) && !parser->file->from_ghc;
}

static Spelling parse_bound_name(CoreParser *parser) {
  Spelling name = {.span = parser->cursor.next.span};
  if (!accept_mark(parser, "_"))
    name = parse_spelling(parser, "a variable");
  if (name.text && (is_constructor_name(name.text) || qualifier_length(name.text)))
    abandon_item(parser, name.span,
                 "expected a variable, but found '%s'\n"
                 "patterns do not nest: take a field apart with another 'case'",
                 name.text);
  note_ghc_binder(parser, name);
  return name;
}

// binder ::= ['!'] (name | '_' | '(' (name | '_') '::' type ')')
static WrittenBinder parse_binder(CoreParser *parser) {
  WrittenBinder binder = {.banged = accept_mark(parser, "!")};
  bool typed = !at_name(parser) && accept_mark(parser, "(");
  binder.name = parse_bound_name(parser);
  if (typed) {
    expect_mark(parser, "::");
    binder.type = parse_written_type(parser);
    skip_ghc_unfolding(parser);
    expect_mark(parser, ")");
  }
  return binder;
}

WrittenBinders parse_written_binders(CoreParser *parser) {
  WrittenBinders binders = {0};
  while (parser->cursor.next.line_indent != 1 && !at_infix_operator(parser)) {
    if (skip_ghc_type_binder(parser))
      continue;
    if (!at_name(parser) && !at_mark(parser, "_") && !at_mark(parser, "(") && !at_mark(parser, "!"))
      break;
    WrittenBinder binder = parse_binder(parser);
    VECTOR_PUSH(parser->arena, &binders, binder);
  }
  return binders;
}

static Forms parse_components(CoreParser *parser, const char *close) {
  Forms components = {0};
  if (accept_mark(parser, close))
    return components;
  enter_nested(parser, true);
  do {
    Form *component = parse_form(parser);
    if (accept_mark(parser, "::")) {
      Form *typed = form_new(parser->arena, FORM_TYPED, component->span);
      typed->typed.form = component;
      typed->typed.type = parse_written_type(parser);
      component = typed;
    }
    VECTOR_PUSH(parser->arena, &components, component);
  } while (accept_mark(parser, ","));
  expect_mark(parser, close);
  leave_nested(parser, true);
  return components;
}

static bool at_operand(const CoreParser *parser) {
  LexemeKind kind = parser->cursor.next.kind;
  return (kind == LEXEME_NAME && !at_infix_operator(parser)) || kind == LEXEME_UNBOXED ||
         kind == LEXEME_BOXED || at_mark(parser, "(") || at_mark(parser, "(#");
}

// operand ::= name | literal | '(' form ['::' type] ')' | '(' forms ')' | '(#' [forms] '#)'
static Form *parse_operand(CoreParser *parser) {
  Lexeme first = parser->cursor.next;
  Form *form = parser->file->from_ghc ? parse_ghc_operand(parser) : NULL;
  if (form)
    return form;
  if (at_name(parser) && !at_spelt(parser, "(##)"))
    return form_name(parser->arena, parse_spelling(parser, "a name"));
  if (first.kind == LEXEME_BOXED)
    abandon_item(parser, first.span, "a literal in explicit Core is unboxed: write %s after it",
                 first.literal->kind == LITERAL_FRACTION ? "##, or # for a Float#," : "#");
  form = form_new(parser->arena, FORM_UNBOXED_TUPLE, first.span);
  if (first.kind == LEXEME_UNBOXED) {
    form->kind = FORM_LITERAL;
    form->literal = take_lexeme(parser).atom;
  } else if (accept_mark(parser, "(#")) {
    form->apply.args = parse_components(parser, "#)");
  } else if (accept_mark(parser, "(")) {
    form->apply.args = parse_components(parser, ")");
    if (form->apply.args.count == 1)
      return form->apply.args.items[0];
    form->kind = FORM_APPLY;
    form->apply.function =
        form_name(parser->arena, tuple_spelling(parser, form->apply.args.count, first.span));
  } else if (!accept_spelt(parser, "(##)")) {
    unexpected_lexeme(parser, "an expression");
  }
  form->span = span_up_to_here(parser, first.span);
  return form;
}

// application ::= ['jump'] operand {operand | '@' type}
static Form *parse_application(CoreParser *parser) {
  Span start = parser->cursor.next.span;
  bool is_jump = accept_spelt(parser, "jump");
  Form *function = parse_operand(parser), *form = function;
  if (is_jump)
    form->span = span_up_to_here(parser, start);
  while (continues(parser) && (at_operand(parser) || at_mark(parser, "@"))) {
    if (form == function) {
      form = form_new(parser->arena, FORM_APPLY, start);
      form->apply.function = function;
    }
    if (accept_mark(parser, "@")) {
      parse_ghc_argument(parser, form);
    } else {
      Form *arg = parse_operand(parser);
      VECTOR_PUSH(parser->arena, &form->apply.args, arg);
    }
    form->span = span_up_to_here(parser, start);
  }
  return form;
}

// operation ::= application [operator application] {'`cast`' coercion}
static Form *parse_operation(CoreParser *parser) {
  Span start = parser->cursor.next.span;
  Form *form = parse_application(parser);
  if (at_infix_operator(parser) && continues(parser)) {
    Form *left = form;
    form = form_new(parser->arena, FORM_APPLY, start);
    form->apply.function = form_name(parser->arena, parse_spelling(parser, "an operator"));
    Form *right = parse_application(parser);
    VECTOR_PUSH(parser->arena, &form->apply.args, left);
    VECTOR_PUSH(parser->arena, &form->apply.args, right);
    form->span = span_up_to_here(parser, start);
    if (at_infix_operator(parser) && continues(parser))
      abandon_item(parser, parser->cursor.next.span,
                   "operators have no precedence in explicit Core: add parentheses");
  }
  return accept_mark(parser, "`cast`") ? parse_ghc_cast(parser, form) : form;
}

// lambda ::= '\' binder {binder} '->' form
static Form *parse_lambda(CoreParser *parser) {
  Form *form = form_new(parser->arena, FORM_LAMBDA, take_lexeme(parser).span);
  if (at_mark(parser, "->"))
    unexpected_lexeme(parser, "a variable");
  form->lambda.params = parse_written_binders(parser);
  expect_mark(parser, "->");
  form->lambda.body = parse_form(parser);
  return form->lambda.params.count ? form : form->lambda.body;
}

static _Noreturn void refuse_layout(CoreParser *parser, const char *example) {
  unexpected_lexeme_with(
      parser, "'{'",
      arena_format(parser->arena, "\nexplicit Core has no layout, so write braces: %s", example));
}

// let ::= ('let' | 'letrec' | 'join' | 'joinrec') '{' item {[';'] item} '}' 'in' form
static Form *parse_let(CoreParser *parser) {
  Lexeme keyword = take_lexeme(parser);
  Form *form = form_new(parser->arena, FORM_LET, keyword.span);
  form->let.is_join = keyword.text[0] == 'j';
  form->let.recursive = strstr(keyword.text, "rec") != NULL;
  form->let.group = NEW(parser->arena, Equations);
  if (!accept_mark(parser, "{"))
    refuse_layout(parser, "let { x = e; y = f } in body");
  do {
    if (parser->cursor.next.line_indent == 1 || parser->cursor.next.kind == LEXEME_END)
      unexpected_lexeme(parser, "'}'");
    parse_equation_item(parser, form->let.group);
    accept_mark(parser, ";");
  } while (!accept_mark(parser, "}"));
  check_equations(parser, form->let.group);
  expect_mark(parser, "in");
  form->let.body = parse_form(parser);
  return form;
}

static WrittenBinders parse_binder_tuple(CoreParser *parser, const char *close) {
  WrittenBinders binders = {0};
  while (!accept_mark(parser, close)) {
    if (binders.count && !accept_mark(parser, ","))
      unexpected_lexeme(parser, arena_format(parser->arena, "',' or '%s'", close));
    WrittenBinder binder = parse_binder(parser);
    VECTOR_PUSH(parser->arena, &binders, binder);
  }
  return binders;
}

// Tells whether the pattern that comes next has its constructor between two binders.
static bool at_infix_pattern(CoreParser *parser) {
  Cursor start = parser->cursor;
  skip_balanced(parser);
  bool infix = at_infix_operator(parser);
  parser->cursor = start;
  return infix;
}

static void parse_constructor_pattern(CoreParser *parser, Branch *branch) {
  branch->kind = ALT_CONSTRUCTOR;
  if (at_infix_pattern(parser)) {
    WrittenBinder left = parse_binder(parser);
    branch->constructor = parse_spelling(parser, "a constructor");
    WrittenBinder right = parse_binder(parser);
    VECTOR_PUSH(parser->arena, &branch->binders, left);
    VECTOR_PUSH(parser->arena, &branch->binders, right);
  } else if (!at_name(parser) && accept_mark(parser, "(")) {
    branch->binders = parse_binder_tuple(parser, ")");
    if (branch->binders.count == 1)
      abandon_item(parser, span_up_to_here(parser, branch->span), "expected a pattern");
    branch->constructor = tuple_spelling(parser, branch->binders.count, branch->span);
  } else {
    branch->constructor = parse_spelling(parser, "a pattern");
    branch->binders = parse_written_binders(parser);
  }
}

// pattern ::= '_' | literal | constructor {binder} | binder operator binder | a tuple of binders
static void parse_pattern(CoreParser *parser, Branch *branch) {
  LexemeKind kind = parser->cursor.next.kind;
  if (kind == LEXEME_BOXED)
    abandon_item(parser, branch->span, "a literal pattern is unboxed: write # after it");
  if (kind == LEXEME_UNBOXED) {
    branch->kind = ALT_LITERAL;
    branch->literal = take_lexeme(parser).atom;
  } else if (accept_spelt(parser, "(##)")) {
    branch->kind = ALT_TUPLE;
  } else if (accept_mark(parser, "(#")) {
    branch->kind = ALT_TUPLE;
    branch->binders = parse_binder_tuple(parser, "#)");
  } else if (accept_spelt(parser, "__DEFAULT") ||
             (at_mark(parser, "_") && !at_infix_pattern(parser) && accept_mark(parser, "_"))) {
    branch->kind = ALT_DEFAULT;
  } else {
    parse_constructor_pattern(parser, branch);
  }
}

// What follows `of` is a binder only if a brace comes after it, perhaps after GHC's annotations.
static bool at_case_binder(CoreParser *parser) {
  if (at_mark(parser, "{"))
    return false;
  Cursor start = parser->cursor;
  accept_mark(parser, "!");
  skip_balanced(parser);
  bool is_binder = at_mark(parser, "{") || at_mark(parser, "[");
  parser->cursor = start;
  return is_binder;
}

// case ::= 'case' form 'of' [binder] '{' [pattern '->' form {';' pattern '->' form}] '}'
static Form *parse_case(CoreParser *parser) {
  Form *form = form_new(parser->arena, FORM_CASE, take_lexeme(parser).span);
  form->match.scrutinee = parse_form(parser);
  expect_mark(parser, "of");
  if (at_case_binder(parser))
    form->match.binder = parse_binder(parser);
  if (!accept_mark(parser, "{"))
    refuse_layout(parser, "case e of { A x -> a; _ -> b }");
  while (!accept_mark(parser, "}")) {
    Branch branch = {.span = parser->cursor.next.span};
    if (parser->cursor.next.line_indent == 1)
      unexpected_lexeme(parser, "'}'");
    parse_pattern(parser, &branch);
    branch.span = span_up_to_here(parser, branch.span);
    expect_mark(parser, "->");
    branch.body = parse_form(parser);
    VECTOR_PUSH(parser->arena, &form->match.branches, branch);
    if (!accept_mark(parser, ";") && !at_mark(parser, "}"))
      unexpected_lexeme(parser, "';' or '}'");
  }
  return form;
}

static bool at_let(const CoreParser *parser) {
  if (!at_spelt(parser, "join") && !at_spelt(parser, "joinrec"))
    return at_mark(parser, "let") || at_mark(parser, "letrec");
  Lexeme after = peek_lexeme(parser, 1);
  return is_mark(&after, "{");
}

// form ::= lambda | let | case | operation
Form *parse_form(CoreParser *parser) {
  enter_nested(parser, false);
  if (parser->cursor.next.line_indent == 1)
    unexpected_lexeme(parser, "an expression");
  Form *form = at_mark(parser, "\\")     ? parse_lambda(parser)
               : at_let(parser)          ? parse_let(parser)
               : at_mark(parser, "case") ? parse_case(parser)
                                         : parse_operation(parser);
  leave_nested(parser, false);
  return form;
}
