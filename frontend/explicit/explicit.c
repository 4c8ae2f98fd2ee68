// Reads a program in explicit Core: parses its files, declares their top levels, infers,
// translates, and lints.
#include "frontend/explicit/explicit.h"

#include "core/lint.h"
#include "core/traverse.h"
#include "frontend/explicit/ghc/ghc.h"
#include "frontend/explicit/rep_var.h"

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

static const Type *action_type(Reader *reader) {
  const Type *state = type_primitive(PRIMITIVE_STATE);
  return type_function(reader->arena, state,
                       type_tuple(reader->arena, (const Type *[]){state, type_any()}, 2));
}

// Without a signature, `main` and an export still have the type that their caller needs.
static const Type *expected_of(const Meaning *meaning, Roots roots) {
  if (meaning->equation->type)
    return meaning->atom.var->type;
  const Program *program = meaning->home->program;
  for (size_t i = 0; meaning->atom.var->exported && i < program->exports.count; i++)
    if (program->exports.items[i].function == meaning->atom.var) {
      Foreign signature = program->exports.items[i].signature;
      signature.has_effects = true;
      return type_of_meaning(meaning->home, &(Meaning){MEANS_FOREIGN, .foreign = &signature});
    }
  return meaning == roots.main ? action_type(meaning->home) : NULL;
}

static void translate_equation(const Meaning *meaning, const Type *expected) {
  Reader *reader = meaning->home;
  const Equation *equation = meaning->equation;
  Binding binding = {.var = meaning->atom.var};
  const Type *found = translate_form(reader, equation->value, expected, (Hole){&binding.value});
  binding.var->type = better_type(equation->type ? expected : NULL, found);
  if (equation->stands_for) {
    Expr *instance;
    translate_form(reader, equation->stands_for, NULL, (Hole){&instance});
    binding.var->stands_for = instance;
  }
  if (reader->file->from_ghc && reader->diagnostics->error_count == 0)
    finish_ghc_binding(reader, equation, &binding);
  program_define(reader->program, binding.var, binding.value);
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
  close_names(reader, 0);
  if (reader->diagnostics->error_count == earlier_errors && !is_matchable(reader, rule))
    report_error(reader->diagnostics, written->left->span,
                 "a rule's left side must call a top-level function, and mention every parameter");
  VECTOR_PUSH(reader->arena, &reader->program->rules, rule);
}

// Of a dump only what the program reaches is read; of any other file, everything.
static void ask_for_contents(Reader *reader) {
  const CoreFile *file = reader->file;
  for (size_t i = 0; i < file->top_level.equations.count && !file->from_ghc; i++)
    resolve_value(reader, file->top_level.equations.items[i]->name);
  translate_exports(reader);
}

static void infer_rules(Reader *reader) {
  for (size_t i = 0; i < reader->file->rules.count; i++)
    infer_rule(reader, &reader->file->rules.items[i]);
}

static void translate_rules(Reader *reader) {
  for (size_t i = 0; i < reader->file->rules.count; i++)
    translate_rule(reader, &reader->file->rules.items[i]);
}

static void in_each_file(const Linkage *linkage, void (*step)(Reader *reader)) {
  for (size_t i = 0; i < linkage->readers.count; i++)
    step(linkage->readers.items[i]);
}

// Inference resolves every name, and so finds all that is wanted.
static void infer_program(const Linkage *linkage, Roots roots) {
  in_each_file(linkage, infer_rules);
  for (size_t i = 0; i < linkage->wanted.count; i++) {
    const Meaning *meaning = linkage->wanted.items[i];
    infer_equation(meaning->home, meaning->equation, expected_of(meaning, roots));
  }
  for (size_t i = 0; i < linkage->wanted.count; i++) {
    const Meaning *meaning = linkage->wanted.items[i];
    if (!meaning->equation->type)
      meaning->atom.var->type = type_of_function(meaning->home, meaning->equation->rep);
  }
}

static void translate_program(const Linkage *linkage) {
  Reader *root = linkage->readers.items[0];
  in_each_file(linkage, declare_file_types);
  in_each_file(linkage, declare_file_constructors);
  in_each_file(linkage, declare_values);
  in_each_file(linkage, ask_for_contents);
  Roots roots = choose_roots(root);
  infer_program(linkage, roots);
  for (size_t i = 0; i < linkage->wanted.count; i++)
    translate_equation(linkage->wanted.items[i], expected_of(linkage->wanted.items[i], roots));
  in_each_file(linkage, translate_rules);
  finish_ghc_program(root);
  if (root->diagnostics->error_count == 0)
    install_roots(root, roots);
}

Program *read_explicit_core(Arena *arena, const SourceFile *source, const FrontendOptions *options,
                            Diagnostics *diagnostics) {
  Arena scratch = {0};
  Linkage linkage = {0};
  Program *program = program_new(arena);
  Reader model = {.arena = arena,
                  .scratch = &scratch,
                  .diagnostics = diagnostics,
                  .options = options,
                  .program = program,
                  .library = library_open(program, options, diagnostics),
                  .linkage = &linkage};
  hold_diagnostics(diagnostics);
  open_files(&model, source);
  if (diagnostics->error_count == 0)
    translate_program(&linkage);
  release_diagnostics(diagnostics);

  // What corec printed has a version, and may have been optimised.
  bool may_be_optimised = linkage.readers.count && linkage.readers.items[0]->file->has_version;
  arena_release(&scratch);
  bool sound = diagnostics->error_count == 0 && library_finish(model.library) &&
               lint_program(program, diagnostics) &&
               lint_data_types(program, may_be_optimised, diagnostics);
  if (!sound)
    advise_on_ghc_stage(source, diagnostics);
  return sound ? program : NULL;
}
