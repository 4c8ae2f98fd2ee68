// Parses what is said of a variable, at top level or in a `let`: pragmas, signature and equation.
#include "frontend/explicit/syntax/parser.h"

#include "frontend/explicit/ghc/syntax.h"
#include <string.h>

static Equation *equation_for(CoreParser *parser, Equations *group, Spelling name) {
  Equation *equation = map_get(&group->by_name, name.text);
  if (!is_clash_of_ghc_names(parser->file, name, equation) && equation)
    return equation;
  equation = NEW(parser->arena, Equation);
  equation->name = name;
  map_put(parser->arena, &group->by_name, name.text, equation);
  VECTOR_PUSH(parser->arena, &group->equations, equation);
  return equation;
}

Activation parse_phase(CoreParser *parser) {
  enum { LAST_PHASE = 1000 };
  if (!accept_mark(parser, "["))
    return (Activation){ACTIVE_ALWAYS, 0};
  Activation activation = {accept_spelt(parser, "~") ? ACTIVE_BEFORE : ACTIVE_FROM, 0};
  const Literal *number = parser->cursor.next.literal;
  if (!number || number->kind != LITERAL_INTEGER || !number->fits || number->integer > LAST_PHASE ||
      number->integer < -LAST_PHASE)
    unexpected_lexeme(parser, "a phase");
  activation.phase = (int)take_lexeme(parser).literal->integer;
  expect_mark(parser, "]");
  return activation;
}

// pragma ::= '{-#' word [phase] name ['=' form] '#-}'
static void parse_pragma(CoreParser *parser, Equations *group) {
  Lexeme pragma = take_lexeme(parser);
  bool is_inline = strcmp(pragma.text, "INLINE") == 0;
  bool is_noinline = strcmp(pragma.text, "NOINLINE") == 0;
  Activation activation = is_inline || is_noinline ? parse_phase(parser) : (Activation){0};
  Equation *equation = equation_for(parser, group, parse_spelling(parser, "a variable"));
  bool top_level = group == &parser->file->top_level;
  if (is_inline || is_noinline) {
    equation->activation = activation;
    equation->inlining = is_inline                          ? INLINE_ALWAYS
                         : activation.kind == ACTIVE_ALWAYS ? INLINE_NEVER
                                                            : INLINE_IF_IT_PAYS;
  } else if (strcmp(pragma.text, "NOALLOC") == 0) {
    equation->no_alloc = true;
  } else if (top_level && strcmp(pragma.text, "MAIN") == 0) {
    equation->is_main = true;
  } else if (top_level && strcmp(pragma.text, "EXPORT") == 0) {
    equation->exported = true;
  } else if (top_level && strcmp(pragma.text, "INSTANCE") == 0) {
    expect_mark(parser, "=");
    equation->stands_for = parse_form(parser);
  } else {
    abandon_item(parser, pragma.span, "%s cannot stand here", pragma.text);
  }
  expect_mark(parser, "#-}");
}

static void refuse_second(CoreParser *parser, const char *what, Spelling name, Span first) {
  report_error(parser->diagnostics, name.span, "'%s' has more than one %s", name.text, what);
  report_note(parser->diagnostics, first, "the first is here");
  longjmp(parser->recover, 1);
}

static void parse_value(CoreParser *parser, Equation *equation, Spelling name) {
  if (equation->value)
    refuse_second(parser, "definition", name, equation->name.span);
  equation->name = name;
  WrittenBinders params = parse_written_binders(parser);
  if (!accept_mark(parser, "="))
    unexpected_lexeme(parser, params.count ? "'='" : "'=' or '::'");
  equation->value = parse_form(parser);
  if (params.count) {
    Form *lambda = NEW(parser->arena, Form);
    *lambda = (Form){FORM_LAMBDA, name.span, .lambda = {params, equation->value}};
    equation->value = lambda;
    equation->has_params = true;
  }
}

// item ::= pragma | ['{-# SOFT #-}'] name ('::' type ['=' form] | {binder} '=' form)
static void parse_item(CoreParser *parser, Equations *group) {
  bool soft = at_pragma(parser, "SOFT");
  if (soft) {
    take_lexeme(parser);
    expect_mark(parser, "#-}");
  } else if (parser->cursor.next.kind == LEXEME_PRAGMA) {
    parse_pragma(parser, group);
    return;
  }
  Spelling name = parse_spelling(parser, "a definition");
  Equation *equation = equation_for(parser, group, name);
  equation->soft |= soft;
  while (at_mark(parser, "[") && continues(parser))
    parse_ghc_annotation(parser, equation);
  if (!accept_mark(parser, "::")) {
    parse_value(parser, equation, name);
    return;
  }
  if (equation->type)
    refuse_second(parser, "signature", name, equation->type->name.span);
  equation->type = parse_written_type(parser);
  if (at_mark(parser, "="))
    parse_value(parser, equation, name);
  else if (at_mark(parser, "[") && parser->file->from_ghc)
    parse_ghc_annotation(parser, equation);
}

void parse_equation_item(CoreParser *parser, Equations *group) {
  uint32_t outer = parser->margin;
  if (parser->cursor.next.line_indent)
    parser->margin = parser->cursor.next.line_indent;
  parse_item(parser, group);
  parser->margin = outer;
}

void check_equations(CoreParser *parser, const Equations *group) {
  for (size_t i = 0; i < group->equations.count; i++) {
    const Equation *equation = group->equations.items[i];
    if (!equation->value)
      report_error(parser->diagnostics, equation->name.span, "'%s' has a %s but no definition",
                   equation->name.text, equation->type ? "signature" : "pragma");
  }
}
