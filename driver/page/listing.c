// A location without a column is that of a whole function or of a stub, and counts as none.
#include "driver/page/listing.h"

#include "support/map.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

StringVector split_lines(Arena *arena, const char *text) {
  StringVector lines = {0};
  char *rest = arena_copy(arena, text, strlen(text) + 1);
  while (rest && *rest) {
    char *line = strsep(&rest, "\n");
    VECTOR_PUSH(arena, &lines, line);
  }
  return lines;
}

// Returns the number that follows a key, or 0.
static size_t number_after(const char *text, const char *key) {
  const char *found = strstr(text, key);
  return found ? strtoul(found + strlen(key), NULL, 10) : 0;
}

// Keeps what comes before `mark`, without the spaces and the comma that lead up to it.
static const char *cut_at(Arena *arena, const char *text, const char *mark) {
  const char *end = strstr(text, mark);
  if (!end)
    return text;
  while (end > text && (end[-1] == ' ' || end[-1] == ','))
    end--;
  return arena_format(arena, "%.*s", (int)(end - text), text);
}

static void add_line(Arena *arena, Listing *listing, const char *text, size_t origin) {
  ListedFunction *function = &listing->items[listing->count - 1];
  VECTOR_PUSH(arena, &function->lines, (ListedLine){text, origin});
  function->origin = function->origin ? function->origin : origin;
}

// !12 = !DILocation(line: 3, column: 6, scope: !4)   gives 13 -> 3, since a key cannot be 0.
static Map read_locations(Arena *arena, StringVector lines) {
  Map locations = {0};
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (line[0] == '!' && strstr(line, "!DILocation(") && number_after(line, "column: "))
      map_put(arena, &locations, (void *)(number_after(line, "!") + 1),
              (void *)number_after(line, "line: "));
  }
  return locations;
}

Listing list_llvm(Arena *arena, const char *module) {
  StringVector lines = split_lines(arena, module);
  Map locations = read_locations(arena, lines);
  Listing listing = {0};
  bool inside = false;
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (after_prefix(line, "define ")) {
      VECTOR_PUSH(arena, &listing, (ListedFunction){0});
      add_line(arena, &listing,
               strstr(line, " !dbg ") ? arena_format(arena, "%s {", cut_at(arena, line, " !dbg "))
                                      : line,
               0);
      inside = true;
    } else if (inside && line[0]) {
      size_t location = number_after(line, " !dbg !");
      const char *text = cut_at(arena, cut_at(arena, line, " !dbg !"), "; preds = ");
      add_line(arena, &listing, text,
               location ? (size_t)map_get(&locations, (void *)(location + 1)) : 0);
      inside = line[0] != '}';
    }
  }
  return listing;
}

// LLVM sets its comments far to the right.
static const char *without_padding(Arena *arena, const char *text) {
  const char *padding = strstr(text, "   ");
  if (!padding)
    return text;
  return arena_format(arena, "%.*s  %s", (int)(padding - text), text,
                      padding + strspn(padding, " "));
}

// Labels and instructions stay; directives, comment lines and the labels of debug information go.
static const char *tidied_assembly(Arena *arena, const char *line) {
  const char *start = line + strspn(line, " \t");
  if (start == line) {
    bool is_label = start[0] && !strchr("#/", start[0]) && !after_prefix(start, ".Ltmp") &&
                    !after_prefix(start, ".Lfunc");
    return is_label ? without_padding(arena, cut_at(arena, cut_at(arena, line, " # @"), " // @"))
                    : NULL;
  }
  if (strchr(".#/", start[0]))
    return NULL;
  int mnemonic = (int)strcspn(start, "\t");
  const char *operands = start + mnemonic + (start[mnemonic] != '\0');
  return arena_format(arena, "  %-7.*s %s", mnemonic, start, without_padding(arena, operands));
}

// .loc FILE LINE COLUMN
static size_t read_loc(const char *directive) {
  char *rest;
  (void)strtoul(directive, &rest, 10);
  size_t line = strtoul(rest, &rest, 10);
  return strtoul(rest, NULL, 10) ? line : 0;
}

Listing list_assembly(Arena *arena, const char *module) {
  StringVector lines = split_lines(arena, module);
  Listing listing = {0};
  bool inside = false;
  size_t origin = 0;
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (strstr(line, "-- Begin function")) {
      VECTOR_PUSH(arena, &listing, (ListedFunction){0});
      inside = true;
      origin = 0;
    }
    inside &= !after_prefix(line, ".Lfunc_end");
    if (after_prefix(line, "\t.loc\t"))
      origin = read_loc(line + strlen("\t.loc\t"));
    const char *text = inside ? tidied_assembly(arena, line) : NULL;
    if (text)
      add_line(arena, &listing, text, text[0] == ' ' ? origin : 0);
  }
  return listing;
}
