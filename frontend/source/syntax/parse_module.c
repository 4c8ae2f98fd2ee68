// Parses a module's header and imports (the Report, chapter 5), and recovers from syntax errors at
// the next top-level declaration.
#include "frontend/prepare.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "frontend/source/syntax/literate.h"
#include "frontend/source/syntax/parser.h"

typedef struct {
  Parser parser;
  LayoutBlock body;
  uint32_t body_indent;
  Definition *open; // The function that a further equation would belong to.
  bool past_imports;

  // Where the top-level declaration that is being read starts, and the module as it was then.
  Bookmark item_start;
  Module module_before;
  ParsedModule parsed_before;
  ParsedBindings bindings_before;
} ModuleParser;

static Reference parse_module_name(Parser *parser) {
  if (peek(parser) != TOKEN_CONSTRUCTOR)
    fail_expecting(parser, "the name of a module");
  Reference name = take_name(parser);
  if (name.qualifier)
    name.name = intern_format("%s.%s", name.qualifier, name.name);
  name.qualifier = NULL;
  return name;
}

// ( ( .. | name ) , ... )
static void parse_children(Parser *parser, ListItem *item) {
  Span opening = advance(parser);
  item->has_parentheses = true;
  for (bool more = peek(parser) != TOKEN_RIGHT_PAREN; more; more = accept(parser, TOKEN_COMMA)) {
    if (accept(parser, TOKEN_DOT_DOT)) {
      item->takes_all = true;
      continue;
    }
    Reference child = parse_any_name(parser);
    VECTOR_PUSH(parser->arena, &item->children, child);
  }
  expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
}

// var  |  [ type ] T [ children ]  |  pattern P  |  module M
static ListItem parse_list_item(Parser *parser, bool is_export) {
  if (is_export && accept(parser, TOKEN_MODULE))
    return (ListItem){.kind = ITEM_MODULE, .name = parse_module_name(parser)};
  bool is_pattern = parser->next.kind != TOKEN_COMMA && parser->next.kind != TOKEN_RIGHT_PAREN &&
                    accept_word(parser, "pattern");
  bool is_type = accept(parser, TOKEN_TYPE);
  ListItem item = {.name = parse_any_name(parser)};
  if (item.name.qualifier && !is_export)
    fail_at(parser, item.name.span, "a name in an import list cannot be qualified");
  is_type |= name_is_constructor(item.name.name) || peek(parser) == TOKEN_LEFT_PAREN;
  item.kind = is_type && !is_pattern ? ITEM_TYPE : ITEM_VALUE;
  if (item.kind == ITEM_TYPE && peek(parser) == TOKEN_LEFT_PAREN)
    parse_children(parser, &item);
  return item;
}

// ( item , ... [,] )
static ListItemVector parse_list(Parser *parser, bool is_export) {
  Span opening = expect(parser, TOKEN_LEFT_PAREN);
  ListItemVector items = {0};
  do {
    if (peek(parser) == TOKEN_COMMA || peek(parser) == TOKEN_RIGHT_PAREN)
      continue;
    ListItem item = parse_list_item(parser, is_export);
    VECTOR_PUSH(parser->arena, &items, item);
  } while (accept(parser, TOKEN_COMMA));
  expect_closing(parser, TOKEN_RIGHT_PAREN, opening);
  return items;
}

// import [ qualified ] [ "package" ] M [ as N ] [ [ hiding ] list ]
static void parse_import(Parser *parser) {
  advance(parser);
  accept_word(parser, "safe");
  Import import = {.qualified = accept_word(parser, "qualified")};
  if (peek(parser) == TOKEN_LITERAL && parser->token.literal->kind == LITERAL_STRING) {
    import.of_package = strcmp(parser->token.literal->string.bytes, "this") != 0;
    advance(parser);
  }
  Reference name = parse_module_name(parser);
  import.name = name.name;
  import.span = name.span;
  import.qualified |= accept_word(parser, "qualified");
  import.alias = accept_word(parser, "as") ? parse_module_name(parser).name : name.name;
  import.hiding = accept_word(parser, "hiding");
  import.has_list = import.hiding || peek(parser) == TOKEN_LEFT_PAREN;
  if (import.has_list)
    import.items = parse_list(parser, false);
  VECTOR_PUSH(parser->arena, &parser->module->parsed->imports, import);
}

// [ module M [ exports ] where ]
static void parse_header(Parser *parser) {
  Module *module = parser->module;
  module->name = intern("Main");
  if (!accept(parser, TOKEN_MODULE))
    return;
  Reference name = parse_module_name(parser);
  module->name = name.name;
  module->header = name.span;
  module->parsed->has_exports = peek(parser) == TOKEN_LEFT_PAREN;
  if (module->parsed->has_exports)
    module->parsed->exports = parse_list(parser, true);
  expect(parser, TOKEN_WHERE);
}

static void start_item(ModuleParser *state) {
  Parser *parser = &state->parser;
  parser->in_right_side = NULL;
  state->item_start = bookmark(parser);
  state->module_before = *parser->module;
  state->parsed_before = *parser->module->parsed;
  state->bindings_before = *parser->module->bindings.parsed;
}

static void parse_item(ModuleParser *state) {
  Parser *parser = &state->parser;
  start_item(state);
  if (!state->past_imports && peek(parser) == TOKEN_IMPORT) {
    parse_import(parser);
    return;
  }
  state->past_imports = true;
  if (parse_top_declaration(parser))
    state->open = NULL;
  else
    parse_binding(parser, parser->module->bindings.parsed, &state->open);
}

static void parse_items(ModuleParser *state) {
  Parser *parser = &state->parser;
  while (next_item(parser, &state->body))
    parse_item(state);
  if (parser->token.kind == TOKEN_END)
    return;
  parser->module->is_unreadable |= !state->item_start.token.span.file;
  uint32_t column = token_column(&parser->lexer, &parser->token);
  if (column < state->body_indent)
    fail_at(parser, parser->token.span,
            "this line is indented less than the module's first declaration");
  if (column != state->body_indent)
    fail_expecting(parser, "the end of the declaration");
  start_item(state);
  if (at_word(parser, "$"))
    refuse(parser, parser->token.span, "Template Haskell splices", "TemplateHaskell");
  fail_expecting(parser, "a declaration, as this line is not indented");
}

// Takes back what the declaration has added to the module, and returns to its start.
static void drop_declaration(ModuleParser *state) {
  Module *module = state->parser.module;
  *module = state->module_before;
  *module->parsed = state->parsed_before;
  *module->bindings.parsed = state->bindings_before;
  return_to(&state->parser, &state->item_start);
}

// A definition of the name that a declaration starts with has lost its signature or an equation.
static void doubt_name(Parser *parser, bool is_first) {
  const Token *token = &parser->token;
  Map *doubtful = &parser->module->doubtful;
  if (token->kind >= TOKEN_VARIABLE && token->kind <= TOKEN_CONSTRUCTOR_OPERATOR &&
      !map_get(doubtful, token->name))
    map_put(parser->arena, doubtful, token->name, is_first ? token->name : NULL);
}

// Skips to the next top-level declaration, and tells whether there is one.
static bool recover(ModuleParser *state) {
  Parser *parser = &state->parser;
  Module *module = parser->module;
  Definition *spoilt = parser->in_right_side;
  uint32_t first = state->item_start.token.span.start, stopped = parser->token.span.start;
  if (spoilt) {
    spoilt->erroneous = true;
    spoilt->clauses.count = 0;
  } else if (state->past_imports) {
    drop_declaration(state);
  }
  module->is_unreadable |= !state->past_imports || !state->body_indent;
  state->open = spoilt && !spoilt->pattern ? spoilt : NULL;
  parser->in_right_side = NULL;
  parser->in_type_argument = false;
  parser->depth = 0;
  parser->indent = state->body_indent;
  if (!state->body_indent)
    return false;
  for (; parser->token.kind != TOKEN_END; advance(parser)) {
    const Token *token = &parser->token;
    if (token->line_indent == state->body_indent && token->span.start > first &&
        token->span.start >= stopped)
      return true;
    if (!spoilt)
      doubt_name(parser, token->span.start <= first + 1);
    module->is_unreadable |=
        token->kind == TOKEN_ERROR && token->span.end == token->span.file->length;
  }
  return false;
}

static void parse_with_recovery(ModuleParser *state) {
  Parser *parser = &state->parser;
  if (setjmp(parser->on_error)) {
    if (!recover(state))
      return;
  } else {
    parse_header(parser);
    state->body = open_block(parser, false);
    state->body_indent = parser->indent;
  }
  parse_items(state);
}

// An import of nothing loads the module that some syntax stands for.
static void import_nothing(Arena *arena, ParsedModule *parsed, const char *module) {
  Name name = intern(module);
  VECTOR_PUSH(arena, &parsed->imports,
              (Import){.name = name, .alias = name, .qualified = true, .has_list = true});
}

static void add_implicit_imports(Arena *arena, const Module *module) {
  ParsedModule *parsed = module->parsed;
  if (module->extensions & EXTENSION_OVERLOADED_STRINGS)
    import_nothing(arena, parsed, "Data.String");
  if (module->extensions & EXTENSION_MONAD_COMPREHENSIONS) {
    import_nothing(arena, parsed, "Control.Monad");
    import_nothing(arena, parsed, "Control.Monad.Zip");
  }
  for (size_t i = 0; i < module->foreign_imports.count; i++)
    if (module->foreign_imports.items[i]->kind == IMPORT_WRAPPER)
      import_nothing(arena, parsed, "Corec.Callback");
  Name prelude = intern("Prelude");
  for (size_t i = 0; i < parsed->imports.count; i++)
    if (parsed->imports.items[i].name == prelude)
      return;
  if (module->extensions & EXTENSION_IMPLICIT_PRELUDE)
    VECTOR_PUSH(arena, &parsed->imports, (Import){.name = prelude, .alias = prelude});
}

Module *parse_module(Arena *arena, const SourceFile *file, const FrontendOptions *options,
                     Diagnostics *diagnostics) {
  file = prepare_source(arena, file, options, diagnostics);
  const char *code = file ? code_of_file(arena, file, diagnostics) : NULL;
  if (!code)
    return NULL;
  Module *module = NEW(arena, Module);
  module->file = file;
  module->in_library = file->in_library;
  module->on_demand = file->in_library && !options->check_library;
  module->code = code;
  module->parsed = NEW(arena, ParsedModule);
  module->bindings.parsed = NEW(arena, ParsedBindings);

  unsigned errors_before = diagnostics->error_count;
  ModuleParser state = {.parser = {.arena = arena, .diagnostics = diagnostics, .module = module}};
  Parser *parser = &state.parser;
  parser->lexer = lexer_start(arena, file, code, diagnostics);
  for (size_t i = 0; i < options->extension_count && !file->in_library; i++)
    set_extension(&parser->lexer, intern(options->extensions[i]), (Span){0});
  parser->token = next_token(&parser->lexer);
  parser->next = next_token(&parser->lexer);
  module->is_unreadable = diagnostics->error_count > errors_before;
  parse_with_recovery(&state);

  module->extensions = parser->lexer.extensions;
  module->parsed->lacking = parser->lexer.lacking;
  module->parsed->has_errors = diagnostics->error_count > errors_before;
  add_implicit_imports(arena, module);
  return module;
}
