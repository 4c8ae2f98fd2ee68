// Note [The library is read on demand]
//
// A program uses a few dozen of the thousands of functions that it imports. So of a library module
// the parser reads only what says which names there are, and skips line by line over the rest:
//
//   filter :: (a -> Bool) -> [a] -> [a]      the type, after `::`
//   filter keep (x : xs) = ...               the equations of a name whose signature comes first
//   instance Eq a => Eq [a] where ...        the methods, after `where`
//
// Inference asks for each such part when it first needs it, and it is parsed and resolved then.
// `--check-library` reads everything at once. For this to work, no two of the library's top-level
// declarations share a line.
#include "frontend/source/syntax/parser.h"

#include <string.h>

bool may_skip(const Parser *parser) {
  return parser->module->on_demand && parser->depth == 0 && parser->indent == 1;
}

// A comment in the first column may stand inside the declaration, so the lexer has the last word.
Span skip_declaration(Parser *parser) {
  Lexer *lexer = &parser->lexer;
  Span skipped = parser->token.span;
  while (parser->token.kind != TOKEN_END && parser->token.line_indent != 1) {
    const char *at = lexer->text + parser->token.span.start;
    do
      at = strchr(at + 1, '\n');
    while (at && (at[1] == ' ' || at[1] == '\n'));
    lexer->at = at ? at : lexer->at + strlen(lexer->at);
    lexer->in_pragma = lexer->on_new_line = false;
    parser->token = next_token(lexer);
    parser->next = next_token(lexer);
  }
  skipped.end = parser->previous_end = parser->token.span.start;
  return skipped;
}

static void resume(Parser *parser, Arena *arena, Module *module, Span text,
                   Diagnostics *diagnostics) {
  *parser = (Parser){
      .arena = arena, .diagnostics = diagnostics, .module = module, .indent = 1, .depth = 1};
  parser->lexer = lexer_start(arena, module->file, module->code, diagnostics);
  parser->lexer.at += text.start;
  parser->lexer.extensions = module->extensions;
  parser->token = next_token(&parser->lexer);
  parser->next = next_token(&parser->lexer);
}

static void expect_end(Parser *parser, Span text) {
  if (parser->token.span.start < text.end)
    fail_expecting(parser, "the end of the declaration");
}

TypeExpr *parse_unread_type(Arena *arena, Module *module, Span text, Diagnostics *diagnostics) {
  Parser parser;
  resume(&parser, arena, module, text, diagnostics);
  if (setjmp(parser.on_error))
    return NULL;
  TypeExpr *type = parse_type(&parser);
  expect_end(&parser, text);
  return type;
}

static ParsedBindings *parse_items(Parser *parser, Span text) {
  ParsedBindings *bindings = NEW(parser->arena, ParsedBindings);
  Definition *open = NULL;
  parser->indent = 0;
  for (LayoutBlock block = open_block(parser, false);
       parser->token.span.start < text.end && next_item(parser, &block);)
    parse_binding(parser, bindings, &open);
  expect_end(parser, text);
  return bindings;
}

ParsedBindings *parse_unread_bindings(Arena *arena, Module *module, Span text,
                                      Diagnostics *diagnostics) {
  Parser parser;
  resume(&parser, arena, module, text, diagnostics);
  if (setjmp(parser.on_error))
    return NULL;
  return parse_items(&parser, text);
}
