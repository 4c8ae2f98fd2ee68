#include "driver/page/history.h"

#include "core/print.h"
#include "driver/diff.h"
#include "driver/page/listing.h"
#include "support/json.h"
#include <string.h>

static Text *print_units(Arena *arena, const Outline *outline, const Program *program) {
  Text all = {.arena = arena};
  PrintedPlaces places = {0};
  print_program(&all, program, (PrintOptions){.users_only = true, .places = &places});
  Text *texts = NEW_ARRAY(arena, Text, outline->units.count);
  for (size_t i = 0; i < places.bindings.count; i++) {
    PrintedBinding printed = places.bindings.items[i];
    int unit = unit_of(outline, printed.binding.var);
    if (unit < 0)
      continue;
    texts[unit].arena = arena;
    text_append(&texts[unit], texts[unit].length ? "\n" : "");
    text_append_bytes(&texts[unit], all.bytes + printed.start, printed.end - printed.start);
    text_append(&texts[unit], "\n");
  }
  return texts;
}

static void append_hunks(const History *history, StringVector lines) {
  text_append(history->json, "[\"");
  for (size_t i = 0; i < lines.count; i++)
    text_append_bytes(history->json, lines.items[i], 1);
  text_append(history->json, "\",[");
  for (size_t i = 0; i < lines.count; i++)
    text_format(history->json, "%s%zu", i ? "," : "", pool_line(history->pool, lines.items[i] + 1));
  text_append(history->json, "]]");
}

static void append_changes(History *history, const Program *program) {
  Arena scratch = {0};
  Text *texts = print_units(&scratch, history->outline, program);
  const char *separator = "";
  for (size_t i = 0; i < history->outline->units.count; i++) {
    const char *before = history->texts[i] ? history->texts[i] : "",
               *after = text_string(&texts[i]);
    if (strcmp(before, after) == 0)
      continue;
    Text diff = {.arena = &scratch};
    append_diff(&diff, before, after);
    text_format(history->json, "%s\"%zu\": ", separator, i);
    append_hunks(history, split_lines(&scratch, text_string(&diff)));
    history->texts[i] = arena_format(history->json->arena, "%s", after);
    separator = ",\n";
  }
  arena_release(&scratch);
}

static void append_firing(const History *history, const Firing *firing) {
  const char *const members[][2] = {{"name", firing->name},
                                    {"before", firing->before},
                                    {"after", firing->after},
                                    {"given", firing->context}};
  text_format(history->json, "{\"rule\": %s, \"unit\": %d, \"line\": %zu",
              firing->is_rule ? "true" : "false", unit_of(history->outline, firing->function),
              outline_line(history->outline, firing->place));
  for (size_t i = 0; i < LENGTH(members); i++) {
    text_format(history->json, ", \"%s\": ", members[i][0]);
    text_append_json(history->json, members[i][1]);
  }
  text_append(history->json, "}");
}

void record_pass(void *state, const char *name, const Program *program, double seconds) {
  (void)seconds; // The same input gives the same page.
  History *history = state;
  Text *json = history->json;
  text_format(json, "%s{\"name\": \"%s\", \"changes\": {", history->texts ? ",\n" : "", name);
  if (!history->texts)
    history->texts = NEW_ARRAY(json->arena, const char *, history->outline->units.count + 1);
  append_changes(history, program);
  text_append(json, "}, \"firings\": [");
  for (size_t i = 0; i < history->journal->firings.count; i++) {
    text_append(json, i ? ",\n" : "");
    append_firing(history, &history->journal->firings.items[i]);
  }
  history->journal->firings.count = 0;
  text_append(json, "]}");
}
