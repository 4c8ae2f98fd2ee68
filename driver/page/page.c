// The page is assets/page.html, with each style sheet and script that it names put in line. The
// script "data.js" is the compilation, as one JSON object:
//
//   title    the program's path
//   start    the function and the build to show first
//   files    see outline.h
//   units    likewise
//   builds   see build.h
//   pool     see pool.h
#include "driver/page/page.h"

#include "driver/files.h"
#include "driver/load.h"
#include "driver/page/build.h"
#include "driver/paths.h"
#include "support/json.h"
#include <string.h>

static const char BOXING_PASS[] = "worker-wrapper";

// Returns the options for the build that the command line did not ask for.
static Options other_options(Arena *arena, const Options *options, bool *is_boxed) {
  Options other = *options;
  other.passes = (PassOptions){.level = options->passes.level,
                               .only_passes = options->passes.only_passes,
                               .disabled_rules = options->passes.disabled_rules};
  *is_boxed = true;
  for (size_t i = 0; i < options->passes.disabled.count; i++) {
    const char *name = options->passes.disabled.items[i];
    if (strcmp(name, BOXING_PASS) == 0)
      *is_boxed = false;
    else
      VECTOR_PUSH(arena, &other.passes.disabled, name);
  }
  if (*is_boxed)
    VECTOR_PUSH(arena, &other.passes.disabled, BOXING_PASS);
  return other;
}

// The second build would only repeat the first one's warnings. If it breaks a NOALLOC promise that
// the first was excused from, the page does without it.
static void append_other_build(Text *data, Pool *pool, const Options *other, const char *name) {
  Diagnostics quiet = {0};
  Text build = {.arena = data->arena};
  Program *program = load_program(data->arena, other, NULL, &quiet);
  if (!program)
    return;
  Outline outline = outline_of(data->arena, program);
  if (append_build(&build, pool, other, program, &outline, &quiet))
    text_format(data, ",\n\"%s\": %s", name, text_string(&build));
}

static bool append_data(Text *data, const Options *options, Program *program,
                        Diagnostics *diagnostics) {
  bool other_is_boxed;
  Options other = other_options(data->arena, options, &other_is_boxed);
  const char *name = other_is_boxed ? "unboxed" : "boxed";
  text_append(data, "{\"title\": ");
  text_append_json(data, path_last_part(options->frontend.path));
  text_format(data, ", \"start\": {\"build\": \"%s\", \"unit\": ", name);
  text_append_json(data, options->dumps.only.count ? options->dumps.only.items[0]
                         : program->entry          ? program->entry
                                                   : "");
  text_append(data, "},\n");
  Outline outline = outline_of(data->arena, program);
  Pool pool = {.arena = data->arena};
  append_outline(data, &outline);
  text_format(data, ",\n\"builds\": {\"%s\": ", name);
  if (!append_build(data, &pool, options, program, &outline, diagnostics))
    return false;
  if (options->passes.level > 0)
    append_other_build(data, &pool, &other, other_is_boxed ? "boxed" : "unboxed");
  text_append(data, "},\n\"pool\": ");
  append_pool(data, &pool);
  text_append(data, "}");
  return true;
}

// In JSON a `<` can only be within a string, and without one nothing can end the script element.
static void append_inert(Text *page, const char *json) {
  for (size_t length; json[length = strcspn(json, "<")]; json += length + 1) {
    text_append_bytes(page, json, length);
    text_append(page, "\\u003c");
  }
  text_append(page, json);
}

static bool read_asset(Arena *arena, const char *name, Bytes *contents, Diagnostics *diagnostics) {
  const char *path = installed_path(arena, arena_format(arena, "page/%s", name), diagnostics);
  return path && read_whole_file(arena, path, contents, diagnostics);
}

static bool append_template_line(Text *page, const char *line, const char *data,
                                 Diagnostics *diagnostics) {
  char name[64];
  const char *element = sscanf(line, "<script src=\"%63[^\"]", name) == 1 ? "script"
                        : sscanf(line, "<link rel=\"stylesheet\" href=\"%63[^\"]", name) == 1
                            ? "style"
                            : NULL;
  Bytes contents;
  if (!element) {
    text_format(page, "%s\n", line);
  } else if (strcmp(name, "data.js") == 0) {
    text_append(page, "<script type=\"application/json\" id=\"data\">");
    append_inert(page, data);
    text_append(page, "</script>\n");
  } else if (read_asset(page->arena, name, &contents, diagnostics)) {
    text_format(page, "<%s>\n%s</%s>\n", element, contents.bytes, element);
  } else {
    return false;
  }
  return true;
}

bool make_page(Arena *arena, const Options *options, Program *program, Diagnostics *diagnostics,
               Bytes *page) {
  Text data = {.arena = arena}, text = {.arena = arena};
  Bytes template;
  if (!read_asset(arena, "page.html", &template, diagnostics) ||
      !append_data(&data, options, program, diagnostics))
    return false;
  StringVector lines = split_lines(arena, template.bytes);
  for (size_t i = 0; i < lines.count; i++)
    if (!append_template_line(&text, lines.items[i], text_string(&data), diagnostics))
      return false;
  *page = text_bytes(&text);
  return true;
}
