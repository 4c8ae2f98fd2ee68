// To learn which instructions come from which line of Core, the printed Core is passed off as the
// program's source: every expression is moved to where it was printed, and LLVM keeps track of it
// as it would for a debugger.
#include "driver/page/build.h"

#include "core/print.h"
#include "core/traverse.h"
#include "driver/page/history.h"
#include "passes/pipeline.h"
#include "support/json.h"

typedef struct {
  size_t source;  // The user's line that it comes from, or 0.
  Name allocates; // Or null.
  size_t binding; // One more than the index of the binding that it is in, or 0.
} CoreLine;

typedef struct {
  Arena *arena;
  const Outline *outline;
  const Journal *journal;
  Pool *pool;
  PrintedPlaces places;
  const SourceFile *file; // The printed Core.
  StringVector texts;
  CoreLine *lines; // Indexed from 0, like `texts`.
} FinalCore;

static size_t line_at(const FinalCore *core, size_t offset) {
  return span_line_index((Span){core->file, (uint32_t)offset, (uint32_t)offset});
}

// A `let` of one value is marked at its first line, since a thunk's own lines say what it does
// later.
static void annotate(FinalCore *core, PrintedExpr printed, Map *marked) {
  const Expr *expr = printed.expr;
  CoreLine *line = &core->lines[line_at(core, printed.start)];
  if (expr->kind == EXPR_LET && expr->let.count == 1)
    expr = expr->let.bindings[0].value;
  const Span *place = map_get(&core->journal->places, expr);
  if (place)
    line->source = outline_line(core->outline, *place);
  Name kind = map_get(&core->journal->allocations, expr);
  if (kind && map_add(core->arena, marked, expr))
    line->allocates = kind;
}

static FinalCore print_final_core(Arena *arena, const Program *program, const Outline *outline,
                                  const Journal *journal) {
  FinalCore core = {arena, outline, journal, .file = NULL};
  Text text = {.arena = arena};
  print_program(&text, program, (PrintOptions){.places = &core.places});
  core.file = source_from_text(arena, "final.core", text.bytes, text.length);
  core.texts = split_lines(arena, text.bytes);
  core.lines = NEW_ARRAY(arena, CoreLine, core.file->line_count);
  for (size_t i = 0; i < core.places.bindings.count; i++) {
    PrintedBinding printed = core.places.bindings.items[i];
    for (size_t line = line_at(&core, printed.start); line <= line_at(&core, printed.end); line++)
      core.lines[line].binding = i + 1;
  }
  Map marked = {0};
  for (size_t i = 0; i < core.places.exprs.count; i++) {
    PrintedExpr printed = core.places.exprs.items[i];
    annotate(&core, printed, &marked);
    Expr *expr = (Expr *)printed.expr;
    expr->span = (Span){core.file, (uint32_t)printed.start, (uint32_t)printed.start};
    expr->inlined = NULL;
  }
  return core;
}

// Returns, for each binding, the JSON rows of the functions that were generated from it.
static Text *rows_by_binding(const FinalCore *core, Listing listing) {
  Text *rows = NEW_ARRAY(core->arena, Text, core->places.bindings.count + 1);
  for (size_t i = 0; i < listing.count; i++) {
    const ListedFunction *function = &listing.items[i];
    if (!function->origin || function->origin > core->file->line_count)
      continue;
    Text *json = &rows[core->lines[function->origin - 1].binding];
    json->arena = core->arena;
    if (json->length)
      text_format(json, ",%zu,0", pool_line(core->pool, ""));
    for (size_t j = 0; j < function->lines.count; j++)
      text_format(json, "%s%zu,%zu", json->length ? "," : "",
                  pool_line(core->pool, function->lines.items[j].text),
                  function->lines.items[j].origin);
  }
  return rows + 1;
}

typedef struct {
  Arena *arena;
  Map set;
} Uses;

static void note_use(void *context, Var *var) {
  Uses *uses = context;
  map_add(uses->arena, &uses->set, var);
}

static bool holds_users_code(const FinalCore *core, PrintedBinding printed) {
  for (size_t line = line_at(core, printed.start); line <= line_at(core, printed.end); line++)
    if (core->lines[line].source)
      return true;
  return unit_of(core->outline, printed.binding.var) >= 0;
}

// Of the library, the page has the functions that hold the user's code, and those that it names.
static Map shown_bindings(const FinalCore *core) {
  Uses shown = {.arena = core->arena};
  for (size_t i = 0; i < core->places.bindings.count; i++) {
    PrintedBinding printed = core->places.bindings.items[i];
    if (holds_users_code(core, printed)) {
      note_use(&shown, printed.binding.var);
      for_each_use(printed.binding.value, note_use, &shown);
    }
  }
  return shown.set;
}

static void append_core_rows(Text *json, const FinalCore *core, PrintedBinding printed) {
  size_t first = line_at(core, printed.start), last = line_at(core, printed.end);
  text_format(json, ", \"first\": %zu,\n\"core\": [", first + 1);
  for (size_t line = first; line <= last; line++) {
    text_format(json, "%s[%zu,%zu%s", line > first ? "," : "",
                pool_line(core->pool, core->texts.items[line]), core->lines[line].source,
                core->lines[line].allocates ? "," : "");
    if (core->lines[line].allocates)
      text_append_json(json, core->lines[line].allocates);
    text_append(json, "]");
  }
  text_append(json, "]");
}

static void append_uses(Text *json, const Map *names, const Expr *value) {
  Uses uses = {.arena = json->arena};
  for_each_use(value, note_use, &uses);
  text_append(json, ", \"uses\": [");
  const char *separator = "";
  for (size_t i = 0; i < uses.set.entries.count; i++) {
    Name name = map_get(names, uses.set.entries.items[i].key);
    if (name) {
      text_append(json, separator);
      text_append_json(json, name);
      separator = ",";
    }
  }
  text_append(json, "]");
}

static bool append_bindings(Text *json, const Options *options, Program *program,
                            const FinalCore *core, Diagnostics *diagnostics) {
  Map shown = shown_bindings(core), names = top_level_names(core->arena, program);
  CodegenOptions codegen = options->codegen;
  codegen.line_tables = true;
  codegen.debug_info = false;
  lower_program(program, &options->passes, diagnostics);
  set_current_stage("code generation");
  Bytes llvm, assembly;
  codegen.format = CODEGEN_LLVM;
  if (!generate_code(program, &codegen, diagnostics, &llvm))
    return false;
  codegen.format = CODEGEN_ASSEMBLY;
  if (!generate_code(program, &codegen, diagnostics, &assembly))
    return false;
  set_current_stage("the page");
  const Text *llvm_rows = rows_by_binding(core, list_llvm(core->arena, llvm.bytes));
  const Text *assembly_rows = rows_by_binding(core, list_assembly(core->arena, assembly.bytes));
  const char *separator = "";
  for (size_t i = 0; i < core->places.bindings.count; i++) {
    PrintedBinding printed = core->places.bindings.items[i];
    bool is_constant = printed.binding.value->kind != EXPR_LAMBDA;
    if (!map_has(&shown, printed.binding.var) || (is_constant && !holds_users_code(core, printed)))
      continue;
    text_format(json, "%s{\"name\": ", separator);
    text_append_json(json, map_get(&names, printed.binding.var));
    text_format(json, ", \"unit\": %d", unit_of(core->outline, printed.binding.var));
    append_uses(json, &names, printed.binding.value);
    append_core_rows(json, core, printed);
    text_format(json, ",\n\"llvm\": [%s],\n\"asm\": [%s]}", text_string(&llvm_rows[i]),
                text_string(&assembly_rows[i]));
    separator = ",\n";
  }
  return true;
}

static void append_notes(Text *json, const Outline *outline, Notes notes) {
  static const char *const KINDS[] = {[NOTE_FUNCTION] = "function",
                                      [NOTE_UNBOXED] = "unboxed",
                                      [NOTE_BOXED] = "boxed",
                                      [NOTE_ALLOCATION] = "allocation",
                                      [NOTE_SHARED] = "shared"};
  for (size_t i = 0; i < notes.count; i++) {
    const Note *note = &notes.items[i];
    text_format(
        json, "%s{\"line\": %zu, \"kind\": \"%s\", \"minor\": %s, \"text\": ", i ? ",\n" : "",
        outline_line(outline, note->place), KINDS[note->kind], note->minor ? "true" : "false");
    text_append_json(json, note->text);
    text_append(json, "}");
  }
}

static void append_summaries(Text *json) {
  text_append(json, "\"frontend\": \"check the types, and translate the source to Core\"");
  for (size_t i = 0; i < PASS_COUNT; i++) {
    text_format(json, ",\n\"%s\": ", PASSES[i].name);
    text_append_json(json, PASSES[i].summary);
  }
}

bool append_build(Text *json, Pool *pool, const Options *options, Program *program,
                  const Outline *outline, Diagnostics *diagnostics) {
  Journal journal = {0};
  History history = {json, pool, outline, &journal, NULL};
  PassOptions passes = options->passes;
  passes.journal = &journal;
  passes.blame_callers = false;
  passes.after_pass = record_pass;
  passes.observer = &history;
  text_append(json, "{\"passes\": [");
  record_pass(&history, "frontend", program, 0);
  if (!run_pipeline(program, &passes, diagnostics))
    return false;
  set_current_stage("the page");
  text_append(json, "],\n\"summaries\": {");
  append_summaries(json);
  text_append(json, "},\n\"notes\": [");
  append_notes(json, outline, journal.notes);
  text_append(json, "],\n\"bindings\": [");
  FinalCore core = print_final_core(json->arena, program, outline, &journal);
  core.pool = pool;
  bool generated = append_bindings(json, options, program, &core, diagnostics);
  text_append(json, "]}");
  return generated;
}
