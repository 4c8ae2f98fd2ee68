// What an explicit program runs: its `main`, or else one function on the command line's arguments.
#include "frontend/explicit/reader.h"

#include "frontend/explicit/rep_var.h"
#include "frontend/source/suggest.h"
#include <string.h>

// Returns the variable of a top-level equation, or null if it is a constructor or a literal.
static Var *variable_of(const Reader *reader, const Equation *equation) {
  const Meaning *meaning = map_get(&reader->values, equation->name.text);
  return meaning && meaning->kind == MEANS_ATOM ? atom_as_var(meaning->atom) : NULL;
}

static const Meaning *ask_for(Reader *reader, const Equation *equation) {
  return resolve_value(reader, equation->name);
}

static const Equation *equation_spelt(const Reader *reader, const char *spelling) {
  const Equation *equation = map_get(&reader->file->top_level.by_name, intern(spelling));
  return equation && variable_of(reader, equation) ? equation : NULL;
}

static const Equation *find_main(Reader *reader) {
  const Equation *main = NULL;
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    const Equation *equation = reader->file->top_level.equations.items[i];
    if (equation->is_main && main)
      report_error(reader->diagnostics, equation->name.span, "'%s' is MAIN already",
                   main->name.text);
    main = equation->is_main ? equation : main;
  }
  return main ? main : equation_spelt(reader, "main");
}

static bool is_written_by_hand(const Reader *reader, const Equation *equation) {
  const Var *var = variable_of(reader, equation);
  return var && var->role == ROLE_WRITTEN && !equation->is_generated && !strchr(var->name + 1, '$');
}

// What another module could call is preferred to a local function of the same name.
static const Equation *find_named(const Reader *reader, const char *name) {
  const Equation *found = equation_spelt(reader, name);
  if (found)
    return found;
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    const Equation *equation = reader->file->top_level.equations.items[i];
    const Var *var = variable_of(reader, equation);
    if (var && strcmp(var->name, name) == 0 && (!found || var->module))
      found = equation;
  }
  return found;
}

static const Equation *find_requested(Reader *reader, const char *name) {
  const Equation *found = find_named(reader, name);
  if (found)
    return found;
  NearMiss near = near_miss_start(name);
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++)
    if (is_written_by_hand(reader, reader->file->top_level.equations.items[i]))
      near_miss_consider(&near, unqualified(reader->file->top_level.equations.items[i]->name.text));
  report_error(reader->diagnostics, (Span){reader->file->source, 0, 0},
               "there is no top-level function '%s' for --entry%s", name,
               near.best ? arena_format(reader->scratch, "\ndid you mean '%s'?", near.best) : "");
  return NULL;
}

static bool is_function(const Equation *equation) {
  return equation->value->kind == FORM_LAMBDA ||
         (equation->type && equation->type->kind == WRITTEN_FUNCTION);
}

static const Equation *find_default_entry(const Reader *reader) {
  const char *path = reader->file->source->path, *slash = strrchr(path, '/');
  const char *stem = slash ? slash + 1 : path;
  const Equation *found = find_named(reader, intern_bytes(stem, strcspn(stem, ".")));
  if (found)
    return found;
  const Equation *value = NULL;
  size_t functions = 0, values = 0;
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    const Equation *equation = reader->file->top_level.equations.items[i];
    if (!is_written_by_hand(reader, equation))
      continue;
    *(is_function(equation) ? &found : &value) = equation;
    *(is_function(equation) ? &functions : &values) += 1;
  }
  return functions == 1 ? found : functions == 0 && values == 1 ? value : NULL;
}

static bool keep_exports(Reader *reader) {
  bool any = reader->program->exports.count;
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    const Equation *equation = reader->file->top_level.equations.items[i];
    if (equation->exported && variable_of(reader, equation))
      any = ask_for(reader, equation)->atom.var->exported = true;
  }
  return any;
}

static void keep_everything(Reader *reader) {
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    const Equation *equation = reader->file->top_level.equations.items[i];
    if (is_written_by_hand(reader, equation))
      ask_for(reader, equation)->atom.var->exported = true;
  }
}

Roots choose_roots(Reader *reader) {
  bool has_exports = false;
  for (size_t i = 0; i < reader->linkage->readers.count; i++)
    has_exports |= keep_exports(reader->linkage->readers.items[i]);
  bool optional = reader->options->entry_optional;
  const Equation *main = find_main(reader), *entry = NULL;
  if (reader->options->entry)
    entry = find_requested(reader, reader->options->entry);
  else if (main)
    return (Roots){.main = ask_for(reader, main)};
  else if (has_exports && optional)
    return (Roots){0};
  else if (!(entry = find_default_entry(reader)) && optional)
    keep_everything(reader);
  else if (!entry)
    report_error(reader->diagnostics, (Span){reader->file->source, 0, 0},
                 "there is no 'main' to run\ndefine one, or name a function with --entry");
  return (Roots){.entry = entry ? ask_for(reader, entry) : NULL};
}

// Returns the constructor of a type like `data Int = I# Int#` that explicit Core declares, or null.
static Constructor *own_box(const Reader *reader, const Type *type) {
  Constructor *box = type_sole_constructor(type);
  if (!box || box->field_count != 1 || box->fields[0].type->kind != TYPE_PRIMITIVE)
    return NULL;
  for (size_t i = 0; i < reader->linkage->readers.count; i++)
    if (box->data->span.file == reader->linkage->readers.items[i]->file->source)
      return box;
  return NULL;
}

// Fills in what a function's type leaves open with the data types that its code shows.
static const Type *type_in_use(Reader *reader, const Type *type, RepVar *rep) {
  if (type->kind == TYPE_FUNCTION && rep && rep->param)
    return type_function(reader->arena, type_in_use(reader, type->function.param, rep->param),
                         type_in_use(reader, type->function.result, rep->result));
  const Type *shown = rep && type->kind == TYPE_VARIABLE ? data_type_shown(rep) : NULL;
  return shown ? shown : type;
}

// The library can read and print bare numbers, but knows nothing of the file's own boxes.
static Var *with_plain_type(Reader *reader, const Meaning *meaning) {
  Var *entry = meaning->atom.var;
  Arena *arena = reader->arena;
  Spelling unnamed = {NULL, entry->span};
  Expr *body;
  Hole hole = {&body};
  VarVector params = {0};
  AtomVector args = {0};
  const Type *type = type_in_use(reader, entry->type, meaning->equation->value->rep);
  bool any = !meaning->equation->type;
  for (; type->kind == TYPE_FUNCTION; type = type->function.result) {
    Constructor *box = own_box(reader, type->function.param);
    Var *param = make_variable(reader, unnamed, box ? box->fields[0].type : type->function.param);
    Atom atom = atom_var(param);
    VECTOR_PUSH(reader->scratch, &params, param);
    add_operand(reader, box ? expr_construct(arena, box, &atom) : expr_atom(arena, atom),
                type->function.param, &hole, &args);
    any = any || box;
  }
  Constructor *box = own_box(reader, type);
  if (params.count == 0 || (!any && !box))
    return entry;
  *hole.place = expr_apply(arena, entry, args.items, args.count, type);
  if (box) {
    Var *field = make_variable(reader, unnamed, box->fields[0].type);
    Alt alt = alt_constructor(arena, box, &field, expr_var(arena, field));
    *hole.place = expr_case(arena, *hole.place, make_variable(reader, unnamed, type), &alt, 1);
    type = field->type;
  }
  Expr *lambda = expr_lambda(arena, params.items, params.count, body, type);
  Var *bare = var_new(arena, entry->name, expr_type(arena, lambda), entry->span);
  program_define(reader->program, bare, lambda);
  entry->exported = true;
  return bare;
}

void install_roots(Reader *reader, Roots roots) {
  if (roots.main) {
    reader->program->main = roots.main->atom.var;
    reader->program->main->exported = true;
  }
  if (!roots.entry)
    return;

  // A function that was only guessed to be the entry need not be one that can run.
  Diagnostics *diagnostics = reader->diagnostics, loud = *diagnostics;
  bool guessed = reader->options->entry_optional && !reader->options->entry;
  if (guessed)
    diagnostics->stream = NULL;
  library_define_entry(reader->library, with_plain_type(reader, roots.entry));
  roots.entry->atom.var->exported = true;
  if (guessed)
    *diagnostics = loud;
}
