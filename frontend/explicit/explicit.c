// Reads a file of explicit Core: parses it, declares its top level, translates, and lints.
#include "frontend/explicit/explicit.h"

#include "core/lint.h"
#include "core/traverse.h"
#include "frontend/explicit/reader.h"
#include "frontend/prepare.h"
#include "support/text.h"
#include <string.h>

static void import_modules(Reader *reader) {
  for (size_t i = 0; i < reader->file->imports.count; i++) {
    Spelling name = reader->file->imports.items[i];
    Module *module = library_import(reader->library, name.text, name.span);
    map_put(reader->scratch, &reader->modules, name.text, module);
    if (module)
      VECTOR_PUSH(reader->scratch, &reader->imports, module);
  }
}

// The variable gets its type when it is first asked for.
static void declare_equation(Reader *reader, const Equation *equation) {
  if (equation->value->kind == FORM_LITERAL) {
    define_in_file(reader, equation->name,
                   (Meaning){.kind = MEANS_ATOM, .atom = equation->value->literal});
    return;
  }
  Var *var = make_variable(reader, equation->name, type_any());
  var->top_level = true;
  apply_pragmas(var, equation);
  if (reader->file->from_ghc && strncmp(var->name, "$W", 2) == 0)
    var->inlining = INLINE_ALWAYS;
  define_in_file(reader, equation->name,
                 (Meaning){.kind = MEANS_ATOM, .atom = atom_var(var), .unread = equation});
}

static void declare_values(Reader *reader) {
  const CoreFile *file = reader->file;
  for (size_t i = 0; i < file->top_level.equations.count; i++)
    if (!declares_constructor(reader, file->top_level.equations.items[i]))
      declare_equation(reader, file->top_level.equations.items[i]);
  for (size_t i = 0; i < file->foreigns.count; i++) {
    const WrittenForeign *item = &file->foreigns.items[i];
    if (!item->is_export)
      define_in_file(reader, item->name,
                     (Meaning){.kind = MEANS_FOREIGN, .foreign = item->foreign});
  }
}

static void translate_exports(Reader *reader) {
  for (size_t i = 0; i < reader->file->foreigns.count; i++) {
    const WrittenForeign *item = &reader->file->foreigns.items[i];
    const Meaning *meaning = item->is_export ? resolve_value(reader, item->name) : NULL;
    if (!meaning || meaning->kind == MEANS_NOTHING)
      continue;
    Export export = {meaning->kind == MEANS_ATOM ? atom_as_var(meaning->atom) : NULL,
                     *item->foreign};
    if (!export.function) {
      report_error(reader->diagnostics, item->name.span, "only a function can be exported");
      continue;
    }
    export.function->exported = true;
    VECTOR_PUSH(reader->arena, &reader->program->exports, export);
  }
}

// An instance without a context is a constructor of top-level variables, as the library's are.
static Expr *float_methods(Reader *reader, const Var *dictionary, Expr *value) {
  for (; value->kind == EXPR_LET && !value->let.recursive; value = value->let.body) {
    value->let.bindings[0].var->module = dictionary->module;
    program_define(reader->program, value->let.bindings[0].var, value->let.bindings[0].value);
  }
  return value;
}

static const Type *action_type(Reader *reader) {
  const Type *state = type_primitive(PRIMITIVE_STATE);
  return type_function(reader->arena, state,
                       type_tuple(reader->arena, (const Type *[]){state, type_any()}, 2));
}

static void translate_equation(Reader *reader, const Equation *equation, const Var *main) {
  Var *var = ((const Meaning *)map_get(&reader->values, equation->name.text))->atom.var;
  const Type *declared = equation->type ? var->type : NULL;
  Expr *value;
  const Type *expected = var == main && !declared ? action_type(reader) : declared;
  var->type =
      better_type(declared, translate_form(reader, equation->value, expected, (Hole){&value}));
  if (equation->is_instance)
    value = float_methods(reader, var, value);
  if (equation->stands_for) {
    Expr *instance;
    translate_form(reader, equation->stands_for, NULL, (Hole){&instance});
    var->stands_for = instance;
  }
  Binding binding = {var, value};
  if (reader->file->from_ghc && reader->diagnostics->error_count == 0)
    recover_comprehensions(reader, &binding);
  program_define(reader->program, var, binding.value);
}

static bool is_matchable(Reader *reader, const Rule *rule) {
  const Expr *root = rule->left;
  while (root->kind == EXPR_LET && !root->let.recursive)
    root = root->let.body;
  const Var *head = root->kind == EXPR_APPLY  ? root->call.function
                    : root->kind == EXPR_ATOM ? atom_as_var(root->atom)
                                              : NULL;
  VarVector mentioned = free_variables(reader->scratch, rule->left);
  return head && head->top_level && mentioned.count == rule->param_count;
}

static void translate_rule(Reader *reader, const WrittenRule *written) {
  Parameters params = make_parameters(reader, written->params, NULL);
  Rule *rule = NEW(reader->arena, Rule);
  *rule = (Rule){.name = written->name,
                 .span = written->span,
                 .activation = written->activation,
                 .params = COPY_ARRAY(reader->arena, Var *, params.vars.items, params.vars.count),
                 .param_count = params.vars.count};
  unsigned earlier_errors = reader->diagnostics->error_count;
  open_parameters(reader, &params, NULL);
  const Type *type = translate_form(reader, written->left, NULL, (Hole){&rule->left});
  translate_form(reader, written->right, type, (Hole){&rule->right});
  settle_result(rule->right, type);
  close_names(reader, 0);
  if (reader->diagnostics->error_count == earlier_errors && !is_matchable(reader, rule))
    report_error(reader->diagnostics, written->left->span,
                 "a rule's left side must call a top-level function, and mention every parameter");
  VECTOR_PUSH(reader->arena, &reader->program->rules, rule);
}

static void report_missing(Reader *reader) {
  if (reader->missing.count == 0)
    return;
  Text names = {.arena = reader->scratch};
  for (size_t i = 0; i < reader->missing.count; i++)
    text_format(&names, "  %s\n", reader->missing.items[i].text);
  report_error(reader->diagnostics, reader->missing.items[0].span,
               "this dump uses %zu name%s that corec cannot supply:\n%s"
               "optimised code calls the insides of GHC's libraries, so dump the program at -O0,\n"
               "all its modules together, and keep to the library that corec has",
               reader->missing.count, reader->missing.count == 1 ? "" : "s", text_string(&names));
}

// Of a dump only what the program reaches is read; of any other file, everything.
static void translate_file(Reader *reader) {
  const CoreFile *file = reader->file;
  reader->program->type_checked = file->from_ghc;
  declare_file_types(reader);
  declare_values(reader);
  for (size_t i = 0; i < file->top_level.equations.count && !file->from_ghc; i++)
    resolve_value(reader, file->top_level.equations.items[i]->name);
  translate_exports(reader);
  Roots roots = choose_roots(reader);
  for (size_t i = 0; i < file->rules.count; i++)
    translate_rule(reader, &file->rules.items[i]);
  for (size_t i = 0; i < reader->wanted.count; i++)
    translate_equation(reader, reader->wanted.items[i], roots.main);
  report_missing(reader);
  if (reader->diagnostics->error_count == 0)
    install_roots(reader, roots);
}

Program *read_explicit_core(Arena *arena, const SourceFile *source, const FrontendOptions *options,
                            Diagnostics *diagnostics) {
  source = prepare_source(arena, source, options, diagnostics);
  if (!source)
    return NULL;
  Arena scratch = {0};
  Reader reader = {.arena = arena,
                   .scratch = &scratch,
                   .diagnostics = diagnostics,
                   .options = options,
                   .file = parse_core_file(&scratch, arena, source, diagnostics),
                   .program = program_new(arena)};
  if (reader.file && (!reader.file->from_ghc || check_dump_flags(reader.file, diagnostics))) {
    reader.library = library_open(reader.program, options, diagnostics);
    import_modules(&reader);
  }
  if (diagnostics->error_count == 0)
    translate_file(&reader);
  // What corec printed has a version, and may have been optimised.
  bool may_be_optimised = reader.file && reader.file->has_version;
  arena_release(&scratch);
  bool sound = diagnostics->error_count == 0 && library_finish(reader.library) &&
               lint_program(reader.program, diagnostics) &&
               lint_data_types(reader.program, may_be_optimised, diagnostics);
  if (!sound && strstr(source->text, "= Tidy Core =") && !strstr(source->text, "= CorePrep ="))
    report_note(diagnostics, (Span){0}, "this is what -ddump-simpl prints; dump with -ddump-prep");
  return sound ? reader.program : NULL;
}
