#include "driver/page/outline.h"

#include "core/traverse.h"
#include "support/json.h"
#include <stdlib.h>
#include <string.h>

// Unlike span_position, this takes no notice of line marks: the page shows the text that was read.
size_t outline_line(const Outline *outline, Span place) {
  size_t base = 0, index = 0;
  for (; index < outline->files.count && outline->files.items[index] != place.file; index++)
    base += outline->files.items[index]->line_count;
  if (index == outline->files.count)
    return 0;
  return base + span_line_index(place) + 1;
}

static void add_file(Arena *arena, Outline *outline, Span place) {
  if (span_is_users(place) && !outline_line(outline, place))
    VECTOR_PUSH(arena, &outline->files, place.file);
}

static void extend_to(void *context, Expr *expr) {
  Span *extent = context;
  *extent = expr->span.file == extent->file ? span_join(*extent, expr->span) : *extent;
}

static int compare_units(const void *left, const void *right) {
  const Unit *a = left, *b = right;
  if (a->first != b->first)
    return a->first < b->first ? -1 : 1;
  if (a->var->span.start != b->var->span.start)
    return a->var->span.start < b->var->span.start ? -1 : 1;
  return a->var->role != b->var->role ? (int)a->var->role - (int)b->var->role
                                      : strcmp(a->var->name, b->var->name);
}

Outline outline_of(Arena *arena, const Program *program) {
  Outline outline = {0};
  VECTOR(Unit) all = {0};
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    Span extent = binding.var->span;
    if (!span_is_users(extent))
      continue;
    add_file(arena, &outline, extent);
    for_each_expr(binding.value, extend_to, &extent);
    Span end = {extent.file, extent.end > extent.start ? extent.end - 1 : extent.start, extent.end};
    VECTOR_PUSH(arena, &all,
                (Unit){binding.var, outline_line(&outline, extent), outline_line(&outline, end)});
  }
  VECTOR_SORT(all, compare_units);
  // What the frontend made out of a part of a definition belongs to that definition.
  size_t covered = 0;
  for (size_t i = 0; i < all.count; i++) {
    if (all.items[i].var->role != ROLE_WRITTEN && all.items[i].first <= covered)
      continue;
    VECTOR_PUSH(arena, &outline.units, all.items[i]);
    covered = all.items[i].last;
  }
  return outline;
}

int unit_of(const Outline *outline, const Var *var) {
  Span place = span_is_users(var->span) ? var->span : var_source(var)->span;
  size_t line = outline_line(outline, place), before = 0;
  for (size_t after = line ? outline->units.count : 0; before < after;) {
    size_t middle = before + (after - before) / 2;
    const Unit *unit = &outline->units.items[middle];
    if (unit->first < line || (unit->first == line && unit->var->span.start <= place.start))
      before = middle + 1;
    else
      after = middle;
  }
  return line && outline->units.count && !before ? 0 : (int)before - 1;
}

// Returns the number that the user knows a line by, or 0 if the C preprocessor added it.
static uint32_t line_number(const SourceFile *file, uint32_t index) {
  if (!file->preprocessed)
    return index + 1;
  for (size_t i = 0; i < file->mark_count; i++)
    if (file->marks[i].first == index + 1)
      return 0;
  Position position = span_position((Span){file, file->line_starts[index], file->length});
  return strcmp(position.path, file->path) == 0 ? position.line : 0;
}

static void append_file(Text *json, const SourceFile *file) {
  bool is_renamed = !file->preprocessed && file->mark_count && file->marks[0].first == 1;
  text_append(json, "{\"path\": ");
  text_append_json(json, is_renamed ? file->marks[0].path : file->path);
  text_append(json, ", \"lines\": [");
  for (uint32_t i = 0; i < file->line_count; i++) {
    const char *line = file->text + file->line_starts[i];
    uint32_t number = *line ? line_number(file, i) : 0;
    int length = number ? (int)strcspn(line, "\r\n") : 0;
    text_format(json, "%s[%u,", i ? ",\n" : "", number);
    text_append_json(json, arena_format(json->arena, "%.*s", length, line));
    text_append(json, "]");
  }
  text_append(json, "]}");
}

void append_outline(Text *json, const Outline *outline) {
  text_append(json, "\"files\": [");
  for (size_t i = 0; i < outline->files.count; i++) {
    text_append(json, i ? ",\n" : "");
    append_file(json, outline->files.items[i]);
  }
  text_append(json, "],\n\"units\": [");
  for (size_t i = 0; i < outline->units.count; i++) {
    const Unit *unit = &outline->units.items[i];
    text_append(json, i ? ",\n{\"name\": " : "{\"name\": ");
    text_append_json(json, unit->var->name);
    text_format(json, ", \"first\": %zu, \"last\": %zu, \"generated\": %s}", unit->first,
                unit->last, unit->var->role == ROLE_WRITTEN ? "false" : "true");
  }
  text_append(json, "]");
}
