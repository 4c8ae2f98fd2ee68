// The results of `corec bench`, as a table for people and as JSON for scripts.
// Each figure is the median of a build's runs.
#include "driver/bench/steps.h"
#include "support/json.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Starting a process takes about a millisecond, which would distort anything shorter than this.
static const double SHORTEST_USEFUL_SECONDS = 0.005;
enum { BAR_CELLS = 16, EIGHTHS = 8 };

static const char *const JSON_KEYS[QUANTITY_COUNT] = {
    [CPU_SECONDS] = "cpu_seconds", [WALL_SECONDS] = "wall_seconds",
    [COLLECTIONS] = "collections", [ALLOCATED_BYTES] = "allocated_bytes",
    [GC_SECONDS] = "gc_seconds",   [PEAK_BYTES] = "peak_memory_bytes",
};

static int compare_doubles(const void *left, const void *right) {
  double first = *(const double *)left, second = *(const double *)right;
  return (first > second) - (first < second);
}

static double median(const Bench *bench, const Build *build, Quantity quantity) {
  size_t count = build->runs.count;
  double *values = NEW_ARRAY(bench->arena, double, count);
  for (size_t i = 0; i < count; i++)
    values[i] = build->runs.items[i].of[quantity];
  qsort(values, count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// The sample standard deviation of the CPU time; 0 for a single run.
static double deviation(const Build *build) {
  size_t count = build->runs.count;
  double mean = 0, squares = 0;
  for (size_t i = 0; i < count; i++)
    mean += build->runs.items[i].of[CPU_SECONDS] / (double)count;
  for (size_t i = 0; i < count; i++)
    squares += pow(build->runs.items[i].of[CPU_SECONDS] - mean, 2);
  return count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

// Not finite if the unboxed build has none of the quantity.
static double ratio(const Bench *bench, const Build *build, Quantity quantity) {
  return median(bench, build, quantity) /
         median(bench, &bench->builds.items[UNBOXED_BUILD], quantity);
}

static bool is_too_short(const Bench *bench, const Build *build) {
  return median(bench, build, CPU_SECONDS) < SHORTEST_USEFUL_SECONDS;
}

// Shows about three digits.
static const char *rounded(Arena *arena, double value, const char *unit) {
  if (value >= 1000) {
    double step = pow(10, floor(log10(value)) - 2);
    value = round(value / step) * step;
  }
  return arena_format(arena, "%.*f%s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, unit);
}

static const char *as_time(Arena *arena, double seconds) {
  if (seconds == 0)
    return "0 ms";
  return seconds < 0.9995 ? rounded(arena, 1e3 * seconds, " ms") : rounded(arena, seconds, " s");
}

static const char *as_size(Arena *arena, double bytes) {
  static const char *const UNITS[] = {" B", " kB", " MB", " GB", " TB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < LENGTH(UNITS); unit++)
    bytes /= 1000;
  return unit ? rounded(arena, bytes, UNITS[unit]) : arena_format(arena, "%.0f B", bytes);
}

static const char *as_ratio(Arena *arena, double value) {
  return isfinite(value) ? rounded(arena, value, "x") : "-";
}

// Draws with the block characters from U+2588, which is a whole cell, to U+258F, an eighth of one.
static void append_bar(Text *text, double share) {
  long eighths = share > 0 ? lround(share * BAR_CELLS * EIGHTHS) : 0;
  eighths += eighths == 0;
  for (int cell = 0; cell < BAR_CELLS; cell++, eighths -= EIGHTHS)
    text_append_utf8(text, eighths <= 0 ? ' ' : 0x2590 - (eighths < EIGHTHS ? eighths : EIGHTHS));
}

static void append_row(Text *text, const Bench *bench, const Build *build, int name_width,
                       double longest) {
  Arena *arena = bench->arena;
  double seconds = median(bench, build, CPU_SECONDS);
  text_format(text, "%-*s  ", name_width, build->name);
  append_bar(text, seconds / longest);
  text_format(text, " %8s ", as_time(arena, seconds));
  if (build->runs.count > 1 && seconds > 0)
    text_format(text, "±%3.0f%%", 100 * deviation(build) / seconds);
  else
    text_append(text, "     ");
  text_format(text, " %10s %6.0f %8s %9s\n", as_size(arena, median(bench, build, ALLOCATED_BYTES)),
              median(bench, build, COLLECTIONS), as_time(arena, median(bench, build, GC_SECONDS)),
              as_size(arena, median(bench, build, PEAK_BYTES)));
}

static void append_ratios(Text *text, const Bench *bench, const Build *build) {
  Arena *arena = bench->arena;
  double allocation = ratio(bench, build, ALLOCATED_BYTES);
  text_format(text, "%s against unboxed: %s the time, ", build->name,
              as_ratio(arena, ratio(bench, build, CPU_SECONDS)));
  if (isfinite(allocation))
    text_format(text, "%s the allocation, ", as_ratio(arena, allocation));
  text_format(text, "%s the memory\n", as_ratio(arena, ratio(bench, build, PEAK_BYTES)));
}

static void append_title(Text *text, const Bench *bench) {
  text_append(text, bench->options->frontend.path);
  for (size_t i = 0; i < bench->arguments.count; i++)
    text_format(text, " %s", bench->arguments.items[i]);
  unsigned runs = bench->options->bench.runs;
  if (runs == 1)
    text_append(text, ": one run of each build; all outputs agree\n\n");
  else
    text_format(text, ": medians of %u runs; all outputs agree\n\n", runs);
}

void append_table(Text *text, const Bench *bench) {
  const Build *builds = bench->builds.items;
  size_t count = bench->builds.count, name_width = 0;
  double longest = 0;
  for (size_t i = 0; i < count; i++) {
    name_width = strlen(builds[i].name) > name_width ? strlen(builds[i].name) : name_width;
    longest = fmax(longest, median(bench, &builds[i], CPU_SECONDS));
  }

  append_title(text, bench);
  text_format(text, "%-*s  %*s %8s %5s %10s %6s %8s %9s\n", (int)name_width, "build", BAR_CELLS, "",
              "CPU time", "", "allocated", "GCs", "GC time", "memory");
  for (size_t i = 0; i < count; i++)
    append_row(text, bench, &builds[i], (int)name_width, longest);
  text_append(text, "\n");
  for (size_t i = 0; i < count; i++)
    if (i != UNBOXED_BUILD)
      append_ratios(text, bench, &builds[i]);
  for (size_t i = 0; i < count; i++)
    if (is_too_short(bench, &builds[i]))
      text_format(text, "note: '%s' is too short to time (under %.0f ms); give it more work\n",
                  builds[i].name, 1e3 * SHORTEST_USEFUL_SECONDS);
}

static void append_json_field(Text *text, const char *key, double value) {
  if (isfinite(value))
    text_format(text, ",\n      \"%s\": %.15g", key, value);
  else
    text_format(text, ",\n      \"%s\": null", key);
}

static double to_millionths(double value) {
  return round(value * 1e6) / 1e6;
}

static void append_json_build(Text *text, const Bench *bench, const Build *build) {
  text_append(text, "    {\n      \"name\": ");
  text_append_json(text, build->name);
  text_append(text, ",\n      \"flags\": ");
  text_append_json(text, build->flags);
  for (size_t quantity = 0; quantity < QUANTITY_COUNT; quantity++)
    append_json_field(text, JSON_KEYS[quantity], median(bench, build, (Quantity)quantity));
  append_json_field(text, "cpu_seconds_deviation", to_millionths(deviation(build)));
  append_json_field(text, "time_ratio", to_millionths(ratio(bench, build, CPU_SECONDS)));
  append_json_field(text, "compile_seconds", to_millionths(build->compile_seconds));
  append_json_field(text, "executable_bytes", build->executable_bytes);
  text_format(text, ",\n      \"too_short\": %s,\n      \"cpu_seconds_by_run\": [",
              is_too_short(bench, build) ? "true" : "false");
  for (size_t i = 0; i < build->runs.count; i++)
    text_format(text, "%s%.6f", i ? ", " : "", build->runs.items[i].of[CPU_SECONDS]);
  text_append(text, "]\n    }");
}

void append_json(Text *text, const Bench *bench) {
  text_append(text, "{\n  \"file\": ");
  text_append_json(text, bench->options->frontend.path);
  text_append(text, ",\n  \"arguments\": [");
  for (size_t i = 0; i < bench->arguments.count; i++) {
    text_append(text, i ? ", " : "");
    text_append_json(text, bench->arguments.items[i]);
  }
  text_format(text, "],\n  \"runs\": %u,\n  \"builds\": [\n", bench->options->bench.runs);
  for (size_t i = 0; i < bench->builds.count; i++) {
    append_json_build(text, bench, &bench->builds.items[i]);
    text_append(text, i + 1 < bench->builds.count ? ",\n" : "\n");
  }
  text_append(text, "  ]\n}\n");
}
