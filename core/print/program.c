// Prints a whole program: the user's functions, the library's, the rules, then the declarations.
#include "core/print/printer.h"

#include "core/reach.h"
#include "core/spelling.h"
#include "core/traverse.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
  BindingGroup group;
  bool is_users;
  size_t file, offset; // Where the user wrote it; files count in order of first use.
  size_t index;        // Each group comes after those that it uses.
} Section;
typedef VECTOR(Section) Sections;

static Span written_at(const Var *var) {
  return span_is_users(var->span) ? var->span : var_source(var)->span;
}

static int compare_sections(const void *left, const void *right) {
  const Section *a = left, *b = right;
  if (a->is_users != b->is_users)
    return a->is_users ? -1 : 1;
  if (a->file != b->file)
    return a->file > b->file ? -1 : 1;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

static Sections sort_bindings(Arena *arena, const Program *program) {
  BindingGroups groups = group_bindings(arena, program->bindings.items, program->bindings.count);
  Sections sections = {0};
  Map files = {0};
  for (size_t i = 0; i < groups.count; i++) {
    Section section = {.group = groups.items[i], .index = i};
    for (size_t j = 0; j < section.group.count && !section.is_users; j++) {
      Span span = written_at(section.group.bindings[j].var);
      if (!span_is_users(span))
        continue;
      if (!map_has(&files, span.file))
        map_put(arena, &files, span.file, (void *)files.entries.count);
      section.is_users = true;
      section.file = (size_t)map_get(&files, span.file);
      section.offset = span.start;
    }
    VECTOR_PUSH(arena, &sections, section);
  }
  VECTOR_SORT(sections, compare_sections);
  return sections;
}

// What stands in the source is named before what was made from it.
static void name_bindings(Printer *printer, const Program *program, Sections sections) {
  if (!program->main)
    map_put(printer->arena, &printer->values.taken, intern("main"), program);
  for (int turn = 0; turn < 3; turn++)
    for (size_t i = 0; i < sections.count; i++)
      for (size_t j = 0; j < sections.items[i].group.count; j++) {
        Binding binding = sections.items[i].group.bindings[j];
        bool original = !binding.var->origin && binding.var->role == ROLE_WRITTEN;
        if (turn == (!sections.items[i].is_users ? 2 : original ? 0 : 1))
          name_top_level(printer, binding.var, binding_type(printer, binding));
      }
}

// A function also answers to its name in the dump, such as `go_1`.
static bool is_selected(const Printer *printer, const Selection *selection, const Var *var) {
  for (size_t i = 0; i < selection->count; i++) {
    SelectedName selected = selection->names[i];
    for (const Var *made = var; made && !selected.is_users; made = made->origin)
      if (made->top_level && strcmp(printed_variable(printer, made).spelling, selected.name) == 0)
        return true;
  }
  return selection_has(selection, var);
}

static void put_about(Printer *printer, const char *pragma, const Var *var) {
  text_format(printer->out, "{-# %s ", pragma);
  put_name(printer, printed_variable(printer, var).spelling);
}

typedef struct {
  const Printer *printer;
  bool all_defined;
} DefinitionCheck;

static void require_defined(void *context, Var *var) {
  DefinitionCheck *check = context;
  if (var->top_level && !map_has(&check->printer->variables, var))
    check->all_defined = false;
}

// Once rules are done, the instances that a dictionary was made of may have been dropped.
static const Expr *printable_instance(const Printer *printer, const Var *var) {
  DefinitionCheck check = {printer, true};
  if (var->stands_for)
    for_each_use(var->stands_for, require_defined, &check);
  return check.all_defined ? var->stands_for : NULL;
}

static void put_top_level(Printer *printer, const Program *program, Binding binding) {
  const Var *var = binding.var;
  size_t start = printer->out->length;
  bool is_main = var == program->main;
  if (is_main ? printed_variable(printer, var).spelling != intern("main") : var->exported) {
    put_about(printer, is_main ? "MAIN" : "EXPORT", var);
    text_append(printer->out, " #-}\n");
  }
  const Expr *instance = printable_instance(printer, var);
  begin_definition(printer, binding.value, instance);
  if (instance) {
    put_about(printer, "INSTANCE", var);
    text_append(printer->out, " =");
    put_body(printer, instance);
    text_append(printer->out, " #-}\n");
  }
  put_definition(printer, binding);
  if (printer->places)
    VECTOR_PUSH(printer->out->arena, &printer->places->bindings,
                (PrintedBinding){binding, start, printer->out->length});
  text_append(printer->out, "\n");
}

static void put_group(Printer *printer, const Program *program, BindingGroup group,
                      const Selection *only) {
  bool started = false;
  for (size_t i = 0; i < group.count; i++) {
    if (only && !is_selected(printer, only, group.bindings[i].var))
      continue;
    text_append(printer->out, group.recursive && !started ? "\nRec {\n" : "\n");
    put_top_level(printer, program, group.bindings[i]);
    started = true;
  }
  if (started && group.recursive)
    text_append(printer->out, "end Rec }\n");
}

static void put_rule(Printer *printer, const Rule *rule) {
  begin_definition(printer, rule->left, rule->right);
  text_append(printer->out, "\n{-# RULES ");
  put_quoted(printer->out, rule->name, strlen(rule->name));
  text_append(printer->out, " ");
  put_activation(printer, rule->activation);
  text_append(printer->out, "forall");
  for (size_t i = 0; i < rule->param_count; i++) {
    text_append(printer->out, " ");
    put_parameter(printer, rule->params[i], type_any());
  }
  text_append(printer->out, " .");
  put_body(printer, rule->left);
  text_append(printer->out, " =");
  put_body(printer, rule->right);
  text_append(printer->out, " #-}\n");
}

static void put_foreign(Printer *printer, const char *direction, const Foreign *foreign,
                        Name name) {
  text_format(printer->out, "foreign %s ccall %s ", direction,
              foreign_entity(printer->arena, foreign));
  put_name(printer, name);
  text_append(printer->out, " :: ");
  put_foreign_signature(printer->out, foreign);
  text_append(printer->out, "\n");
}

static void put_declarations(Printer *printer, const Program *program, bool users_only) {
  if (program->exports.count || printer->foreigns.count)
    text_append(printer->out, "\n");
  for (size_t i = 0; i < program->exports.count; i++) {
    const Export *export = &program->exports.items[i];
    put_foreign(printer, "export", &export->signature,
                printed_variable(printer, export->function).spelling);
  }
  for (size_t i = 0; i < printer->foreigns.count; i++)
    put_foreign(printer, "import", printer->foreigns.items[i],
                foreign_spelling(printer, printer->foreigns.items[i]));

  // Printing a declaration may add to the list.
  bool started = false;
  for (size_t i = 0; i < printer->data_types.count; i++) {
    if (users_only && !span_is_users(printer->data_types.items[i]->span))
      continue;
    text_append(printer->out, started ? "" : "\n");
    put_data_type(printer, printer->data_types.items[i]);
    started = true;
  }
}

static void release(Printer *printer) {
  arena_release(&printer->local_arena);
  arena_release(printer->arena);
}

void print_program(Text *text, const Program *program, PrintOptions options) {
  Arena arena = {0};
  Printer printer = {.out = text, .arena = &arena, .places = options.places};
  Sections sections = sort_bindings(&arena, program);
  name_bindings(&printer, program, sections);

  if (!options.selection && !options.users_only)
    text_format(text, "{-# CORE %d #-}\n", CORE_NOTATION_VERSION);
  for (size_t i = 0; i < sections.count; i++) {
    const Section *section = &sections.items[i];
    if (!section->is_users && options.users_only)
      break;
    if (!section->is_users && i > 0 && section[-1].is_users && !options.selection)
      text_append(text, "\n-- From the library\n");
    put_group(&printer, program, section->group, options.selection);
  }
  for (size_t i = 0; i < program->rules.count && !options.selection; i++)
    if (!options.users_only || span_is_users(program->rules.items[i]->span))
      put_rule(&printer, program->rules.items[i]);
  if (!options.selection)
    put_declarations(&printer, program, options.users_only);
  release(&printer);
}

Map top_level_names(Arena *arena, const Program *program) {
  Arena scratch = {0};
  Printer printer = {.arena = &scratch};
  name_bindings(&printer, program, sort_bindings(&scratch, program));
  Map names = {0};
  for (size_t i = 0; i < program->bindings.count; i++) {
    const Var *var = program->bindings.items[i].var;
    map_put(arena, &names, var, printed_variable(&printer, var).spelling);
  }
  release(&printer);
  return names;
}

void print_expr(Text *text, const Expr *expr) {
  Arena arena = {0};
  Printer printer = {.out = text, .arena = &arena, .in_message = true};
  begin_definition(&printer, expr, NULL);
  put_expr(&printer, expr);
  release(&printer);
}

void print_type(Text *text, const Type *type) {
  Arena arena = {0};
  Printer printer = {.out = text, .arena = &arena, .in_message = true};
  put_type(&printer, trimmed_type(&printer, type));
  release(&printer);
}
