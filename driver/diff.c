// Finds a shortest edit with Myers's greedy algorithm, in time proportional to the number of lines
// times the number of changes.
#include "driver/diff.h"
#include "support/name.h"
#include "support/vector.h"
#include <stdbool.h>
#include <string.h>

// Past MAX_CHANGES the search stops, and what is left is shown as replaced whole.
enum { CONTEXT_LINES = 3, MAX_CHANGES = 2000 };

typedef struct {
  Name text;
  bool changed;
} Line;
typedef VECTOR(Line) Lines;

// A place in both texts: so many lines of each lie before it.
typedef struct {
  size_t old, new;
} Place;

typedef struct {
  Lines old, new;
} Diff;

// How far one can come with some number of removals and insertions, and the step that led there.
typedef struct Path {
  Place end;
  Line *change;
  const struct Path *previous;
} Path;

static Lines split_lines(Arena *arena, const char *text) {
  Lines lines = {0};
  while (*text) {
    size_t length = strcspn(text, "\n");
    VECTOR_PUSH(arena, &lines, (Line){.text = intern_bytes(text, length)});
    text += length + (text[length] == '\n');
  }
  return lines;
}

static Path slide(const Diff *diff, Path path) {
  while (path.end.old < diff->old.count && path.end.new < diff->new.count &&
         diff->old.items[path.end.old].text == diff->new.items[path.end.new].text)
    path.end = (Place){path.end.old + 1, path.end.new + 1};
  return path;
}

// Extends whichever of two paths then reaches further; either may be null or a dead end.
static Path extend(const Diff *diff, const Path *by_removal, const Path *by_insertion) {
  bool can_remove =
      by_removal && by_removal->end.old < diff->old.count && by_removal->end.new <= diff->new.count;
  bool can_insert = by_insertion && by_insertion->end.new < diff->new.count &&
                    by_insertion->end.old <= diff->old.count;
  if (can_remove && (!can_insert || by_removal->end.old >= by_insertion->end.old)) {
    Place at = by_removal->end;
    return slide(diff, (Path){{at.old + 1, at.new}, &diff->old.items[at.old], by_removal});
  }
  if (can_insert) {
    Place at = by_insertion->end;
    return slide(diff, (Path){{at.old, at.new + 1}, &diff->new.items[at.new], by_insertion});
  }
  return (Path){.end = {SIZE_MAX, SIZE_MAX}};
}

static size_t progress(const Path *path) {
  return path->end.old == SIZE_MAX ? 0 : path->end.old + path->end.new;
}

// In each row, the path at index i has made i removals, and insertions for the rest.
static const Path *furthest_path(Arena *arena, const Diff *diff) {
  Path *row = NEW(arena, Path);
  *row = slide(diff, *row);
  const Path *best = row;
  size_t goal = diff->old.count + diff->new.count;
  for (size_t changes = 1; changes <= MAX_CHANGES && progress(best) < goal; changes++) {
    Path *next = NEW_ARRAY(arena, Path, changes + 1);
    for (size_t i = 0; i <= changes; i++) {
      next[i] = extend(diff, i > 0 ? &row[i - 1] : NULL, i < changes ? &row[i] : NULL);
      if (progress(&next[i]) > progress(best))
        best = &next[i];
    }
    row = next;
  }
  return best;
}

static void mark_changes(Arena *arena, const Diff *diff) {
  const Path *path = furthest_path(arena, diff);
  for (size_t i = path->end.old; i < diff->old.count; i++)
    diff->old.items[i].changed = true;
  for (size_t i = path->end.new; i < diff->new.count; i++)
    diff->new.items[i].changed = true;
  for (; path->change; path = path->previous)
    path->change->changed = true;
}

static bool changed_at(Lines lines, size_t index) {
  return index < lines.count && lines.items[index].changed;
}

// Returns how many unchanged lines follow a place.
static size_t unchanged_run(const Diff *diff, Place at) {
  size_t count = 0;
  while (at.old + count < diff->old.count && !changed_at(diff->old, at.old + count) &&
         !changed_at(diff->new, at.new + count))
    count++;
  return count;
}

static bool is_end(const Diff *diff, Place at) {
  return at.old == diff->old.count && at.new == diff->new.count;
}

static Place advance(Place at, size_t count) {
  return (Place){at.old + count, at.new + count};
}

static size_t context_within(size_t run) {
  return run < CONTEXT_LINES ? run : CONTEXT_LINES;
}

// Returns the place after the last change that is near enough to share a hunk with the one here.
static Place end_of_changes(const Diff *diff, Place at) {
  for (;;) {
    while (changed_at(diff->old, at.old))
      at.old++;
    while (changed_at(diff->new, at.new))
      at.new ++;
    size_t run = unchanged_run(diff, at);
    if (run > 2 * (size_t)CONTEXT_LINES || is_end(diff, advance(at, run)))
      return at;
    at = advance(at, run);
  }
}

static void append_hunk(Text *text, const Diff *diff, Place at, Place end) {
  text_format(text, "@@ -%zu,%zu +%zu,%zu @@\n", at.old + (end.old > at.old), end.old - at.old,
              at.new + (end.new > at.new), end.new - at.new);
  while (at.old < end.old || at.new < end.new) {
    if (changed_at(diff->old, at.old)) {
      text_format(text, "-%s\n", diff->old.items[at.old++].text);
    } else if (changed_at(diff->new, at.new)) {
      text_format(text, "+%s\n", diff->new.items[at.new ++].text);
    } else {
      text_format(text, " %s\n", diff->old.items[at.old].text);
      at = advance(at, 1);
    }
  }
}

void append_diff(Text *text, const char *before, const char *after) {
  Arena arena = {0};
  Diff diff = {split_lines(&arena, before), split_lines(&arena, after)};
  mark_changes(&arena, &diff);
  for (Place at = {0};;) {
    size_t run = unchanged_run(&diff, at);
    if (is_end(&diff, advance(at, run)))
      break;
    Place start = advance(at, run - context_within(run));
    at = end_of_changes(&diff, advance(at, run));
    append_hunk(text, &diff, start, advance(at, context_within(unchanged_run(&diff, at))));
  }
  arena_release(&arena);
}
