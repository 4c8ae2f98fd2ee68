#include "driver/dependencies.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <string.h>

const char *dependency_path(Arena *arena, const Options *options) {
  if (!options->dependencies.wanted || options->dependencies.path)
    return options->dependencies.path;
  const char *base = is_ordinary_output(arena, options->output)
                         ? options->output
                         : path_last_part(options->frontend.path);
  return path_with_extension(arena, path_as_operand(arena, base), ".d");
}

static const char *quoted_for_make(Arena *arena, const char *path) {
  Text text = {.arena = arena};
  for (; *path; path++)
    text_format(&text, "%s%c", *path == '$' ? "$" : strchr(" \t#", *path) ? "\\" : "", *path);
  return text_string(&text);
}

// The C compiler knows which headers a C file includes, and adds a rule for the same target.
static bool append_headers(Text *rules, const Options *options, const char *target,
                           const char *source, Diagnostics *diagnostics) {
  Process cc = c_compiler(rules->arena, options);
  cc.output = scratch_path(rules->arena, "headers", diagnostics);
  add_preprocessor_flags(&cc, options);
  if (options->dependencies.phony_targets)
    process_add(&cc, "-MP");
  process_add_words(&cc, options->dependencies.with_library ? "-M -MT" : "-MM -MT");
  process_add(&cc, target);
  process_add(&cc, source);
  Bytes rule;
  if (!cc.output || !process_succeeds(&cc, "cannot list the headers of a C file", diagnostics) ||
      !read_whole_file(rules->arena, cc.output, &rule, diagnostics))
    return false;
  text_append_bytes(rules, rule.bytes, rule.length);
  return true;
}

// A rule with no prerequisites keeps Make going when the file has been deleted.
static void append_own_rules(Text *rules, const Options *options, const char *target,
                             const Inputs *inputs) {
  Text phony = {.arena = rules->arena};
  text_format(rules, "%s:", target);
  for (size_t i = 0; i < inputs->entries.count; i++) {
    if (!inputs->entries.items[i].value && !options->dependencies.with_library)
      continue;
    const char *path = quoted_for_make(rules->arena, inputs->entries.items[i].key);
    text_format(rules, " \\\n  %s", path);
    if (i > 0 && options->dependencies.phony_targets)
      text_format(&phony, "%s:\n", path);
  }
  for (size_t i = 0; i < options->link_files.count; i++)
    text_format(rules, " \\\n  %s", quoted_for_make(rules->arena, options->link_files.items[i]));
  text_format(rules, "\n%s", text_string(&phony));
}

bool write_dependencies(Arena *arena, const Options *options, const Inputs *inputs,
                        Diagnostics *diagnostics) {
  const char *path = dependency_path(arena, options), *target = options->dependencies.target;
  if (!path)
    return true;
  if (!target)
    target = quoted_for_make(arena, options->output);
  Text rules = {.arena = arena};
  append_own_rules(&rules, options, target, inputs);
  for (size_t i = 0; i < options->link_files.count; i++)
    if (strcmp(path_extension(options->link_files.items[i]), ".c") == 0 &&
        !append_headers(&rules, options, target, options->link_files.items[i], diagnostics))
      return false;
  return write_output(arena, path, text_bytes(&rules), FILE_PLAIN, diagnostics);
}
