#include "driver/observer.h"
#include "core/print.h"
#include "driver/diff.h"
#include <string.h>

// With --dump-diff alone, every pass is shown.
static bool is_shown(const DumpOptions *options, const char *name) {
  for (size_t i = 0; i < options->after.count; i++)
    if (strcmp(options->after.items[i], name) == 0 || strcmp(options->after.items[i], "all") == 0)
      return true;
  return options->diff && !options->after.count;
}

static const char *snapshot(const Observer *observer, const Program *program) {
  const Selection *only = observer->selection;
  Text text = {.arena = observer->arena};
  print_program(&text, program, (PrintOptions){.selection = only, .users_only = !only});
  return text_string(&text);
}

void observe_start(Observer *observer, const Program *program) {
  StringVector only = observer->options->only;
  observer->selection = select_functions(observer->arena, program, only.items, only.count);
  if (observer->options->diff)
    observer->previous = snapshot(observer, program);
}

static void show_changes(Observer *observer, const char *name, const Program *program) {
  const char *current = snapshot(observer, program);
  if (is_shown(observer->options, name) && strcmp(current, observer->previous) != 0) {
    Text text = {.arena = observer->arena};
    append_diff(&text, observer->previous, current);
    fprintf(stderr, "--- before %s\n+++ after %s\n%s\n", name, name, text_string(&text));
  }
  observer->previous = current;
}

static void show_program(const Observer *observer, const char *name, const Program *program) {
  Arena arena = {0};
  Text text = {.arena = &arena};
  print_program(&text, program, (PrintOptions){.selection = observer->selection});
  fprintf(stderr, "-- after %s\n%s\n", name, text_string(&text));
  arena_release(&arena);
}

void observe_pass(void *state, const char *name, const Program *program, double seconds) {
  Observer *observer = state;
  observe_time(observer, name, seconds);
  if (observer->options->diff)
    show_changes(observer, name, program);
  else if (is_shown(observer->options, name))
    show_program(observer, name, program);
}

void observe_time(Observer *observer, const char *name, double seconds) {
  size_t index = 0;
  while (index < observer->times.count && strcmp(observer->times.items[index].name, name) != 0)
    index++;
  if (index == observer->times.count)
    VECTOR_PUSH(observer->arena, &observer->times, (StageTime){.name = name});
  observer->times.items[index].runs++;
  observer->times.items[index].seconds += seconds;
}

void observe_finish(const Observer *observer) {
  if (!observer->options->times)
    return;
  double total = 0;
  for (size_t i = 0; i < observer->times.count; i++)
    total += observer->times.items[i].seconds;
  fprintf(stderr, "%-24s %4s %10s %6s\n", "stage", "runs", "ms", "share");
  for (size_t i = 0; i < observer->times.count; i++) {
    const StageTime *stage = &observer->times.items[i];
    fprintf(stderr, "%-24s %4u %10.1f %5.0f%%\n", stage->name, stage->runs, 1e3 * stage->seconds,
            100 * stage->seconds / total);
  }
  fprintf(stderr, "%-24s %4s %10.1f\n", "total", "", 1e3 * total);
}
