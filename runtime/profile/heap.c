// --profile-heap: what is alive at the peak, where it was made, and what holds it.
//
// After each major collection, a census walks the heap breadth first. It charges each object to a
// *path*: the sites on the way to it from a root. A site that comes again leads back to its earlier
// place in the path, so a list of a million cells is one path.
#include "runtime/heap.h"
#include "runtime/runtime.h"
#include "runtime/stack.h"
#include "runtime/statistics.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SECTION_BOUNDS(const HeapSite, heap_sites, HEAP_SITES_SECTION);

enum { LONGEST_PATH = 6, ROWS_SHOWN = 20, BANDS = 8, WIDTH = 960, HEIGHT = 400, MARGIN = 40 };

// The first rows. A row for each HeapSite follows.
enum { STACK, TOP_LEVEL, SOFT, UNKNOWN, FIRST_SITE };
static const char *const NAMES[] = {"the stack", "a top-level value", "a value that corec shares",
                                    "a thunk under evaluation"};

typedef struct Path {
  size_t row, length, bytes;
  struct Path *parent, *child, *sibling;
} Path;

typedef struct {
  size_t bytes, objects;
  const Path *heaviest;
} Row;

typedef struct Census {
  size_t allocated, live;
  struct Census *earlier;
  Row rows[];
} Census;

static size_t row_count, *first_alike; // The sites of one line and kind share a row.
static size_t deepest_stack;
static Census *last, *peak;
static Path everything;
static Addresses queue; // Each object, its header, which is a mark for the while, and its Path.
static const char *chart_path;

static bool are_alike(const HeapSite *first, const HeapSite *second) {
  return !strcmp(first->kind, second->kind) && !strcmp(first->place, second->place);
}

static size_t row_of(const HeapSite *site) {
  if (site < heap_sites_start || site >= heap_sites_end)
    return UNKNOWN;
  size_t *row = &first_alike[site - heap_sites_start];
  for (size_t i = 0; !*row; i++)
    *row = are_alike(&heap_sites_start[i], site) ? FIRST_SITE + i : 0;
  return *row;
}

static Path *extend(Path *path, size_t row) {
  for (Path *earlier = path; earlier->parent; earlier = earlier->parent)
    if (earlier->row == row)
      return earlier;
  if (path->length == LONGEST_PATH)
    path = path->parent;
  for (Path *child = path->child; child; child = child->sibling)
    if (child->row == row)
      return child;
  Path *child = corec_zeroed(sizeof *child);
  *child = (Path){row, path->length + 1, 0, path, NULL, path->child};
  return path->child = child;
}

static void charge(Path *path, size_t bytes) {
  Row *row = &last->rows[path->row];
  path->bytes += bytes;
  last->live += bytes;
  row->bytes += bytes;
  row->objects++;
  if (!row->heaviest || path->bytes > row->heaviest->bytes)
    row->heaviest = path;
  if (!peak || last->live > peak->live)
    peak = last;
}

static void visit(Word reference, Path *path) {
  static const Info VISITED = {.kind = OBJECT_THUNK};
  Word *object = object_of(reference);
  if (tag_of(reference) == TAG_IMMEDIATE || !object || info_of(object) == &VISITED)
    return;
  if ((object >= traced_start && object < traced_end) ||
      (object >= pinned_start && object < pinned_end)) {
    path = extend(&everything, TOP_LEVEL);
  } else if (is_young(reference) || in_space(corec_heap.old, object) || is_large(object)) {
    path = extend(
        path, row_of(is_large(object) ? large_object(object)->site : (const HeapSite *)object[0]));
    charge(path, object_size(object, info_of(object)) * sizeof(Word));
  } else {
    return;
  }
  push_address(&queue, object);
  push_address(&queue, (Word *)object[0]);
  push_address(&queue, (Word *)path);
  object[0] = (Word)&VISITED;
}

// Visits all that the queue leads to, from an entry on. Returns its new length.
static size_t visit_queued(size_t next) {
  for (; next < queue.count; next += 3) {
    const Word *object = queue.items[next];
    const Info *info = (const Info *)queue.items[next + 1];
    Path *path = (Path *)queue.items[next + 2];
    if (tag_of((Word)info)) {
      visit((Word)info, path);
      continue;
    }
    const Word *end = object + object_size(object, info);
    for (const Word *slot = end - object_pointer_count(object, info); slot < end; slot++)
      visit(*slot, path);
    visit(info->keeps, path);
  }
  return next;
}

static void clear_paths(Path *path) {
  for (; path; path = path->sibling) {
    path->bytes = 0;
    clear_paths(path->child);
  }
}

static void take_census(const Word *sp) {
  Census *census = corec_zeroed(sizeof *census + row_count * sizeof(Row));
  *census = (Census){corec_statistics.allocated_bytes, 0, last};
  last = census;
  clear_paths(&everything);
  for (const Word *thunk = pinned_start; thunk < pinned_end; thunk += THUNK_MIN_SIZE)
    visit((Word)thunk, &everything);
  for (const Word *root = corec_roots; root < sp; root++)
    visit(*root, extend(&everything, STACK));
  size_t done = visit_queued(0);
  for (const Addresses *list = corec_soft_variables; list && list < corec_soft_variables + 2;
       list++)
    for (size_t i = 0; i < list->count; i += 2)
      visit(list->items[i][VARIABLE_VALUE], extend(&everything, SOFT));
  for (visit_queued(done); queue.count; queue.count -= 3)
    *queue.items[queue.count - 3] = (Word)queue.items[queue.count - 2];
}

// Collects early in a short run, so that it too has a profile.
static void limit_nursery(void) {
  Word *limit =
      corec_heap.nursery.start + (corec_statistics.allocated_bytes / 16 + KILOBYTE) / sizeof(Word);
  corec_heap_limit = limit < corec_heap_limit ? limit : corec_heap_limit;
}

// A census is due when the heap has grown by a quarter. One is also taken now and then while it has
// not, to see it shrink.
void corec_watch_heap(bool major, const Word *sp, size_t *next_major) {
  size_t allocated = corec_statistics.allocated_bytes;
  deepest_stack = larger(deepest_stack, corec_stack_used(sp));
  if (major) {
    take_census(sp);
    *next_major = smaller(*next_major, last->live + (last->live + corec_stack_used(sp)) / 4);
  }
  if (!last ||
      allocated - last->allocated >= larger(last->live + corec_stack_used(sp), allocated / 32))
    *next_major = 0;
  limit_nursery();
}

// The program may be done with a huge array by the next census, so it is added to the last one.
void corec_label_array(Word array, const HeapSite *site) {
  Word *object = object_of(array);
  if (!is_large(object)) {
    object[0] = (Word)site;
    return;
  }
  large_object(object)->site = site;
  if (last && large_object(object)->bytes > last->live / 4)
    charge(extend(extend(&everything, STACK), row_of(site)), large_object(object)->bytes);
}

static void print_name(FILE *file, size_t row, bool as_xml) {
  const HeapSite *site = row < FIRST_SITE ? NULL : &heap_sites_start[row - FIRST_SITE];
  const char *parts[] = {site ? site->kind : NAMES[row], site ? " at " : "",
                         site ? site->place : ""};
  for (size_t i = 0; i < 3; i++)
    for (const char *at = parts[i]; *at; at++)
      fprintf(file, as_xml && strchr("<&>", *at) ? "&#%d;" : "%c", *at);
}

// Each band is drawn as the sum of itself and those below it, which then cover it.
static void write_chart(FILE *file, const size_t *order) {
  static const char *const COLOURS[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                        "#56b4e9", "#d55e00", "#f0e442", "#bbb"};
  fprintf(file,
          "<svg xmlns='http://www.w3.org/2000/svg' viewBox='%d %d %d %d' font-family='sans-serif' "
          "font-size='14' style='background:white'>\n"
          "<text y='-12'>%zu bytes alive at the peak</text><path d='M0 0V%dH%d' fill='none' "
          "stroke='black'/>\n"
          "<text x='%d' y='%d' text-anchor='end'>%zu bytes allocated</text>\n",
          -MARGIN, -MARGIN, WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN + 20 * BANDS, peak->live,
          HEIGHT, WIDTH, WIDTH, HEIGHT + 20, last->allocated);
  for (size_t band = smaller(BANDS, row_count); band-- > 0;) {
    if (!peak->rows[order[band]].bytes && band < BANDS - 1)
      continue;
    fprintf(file, "<path fill='%s' d='M0 %dh14v14h-14zM0 %dH%d", COLOURS[band],
            HEIGHT + 18 + 20 * (int)band, HEIGHT, WIDTH);
    for (const Census *census = last; census; census = census->earlier) {
      size_t bytes = band == BANDS - 1 ? census->live : 0;
      for (size_t i = 0; band < BANDS - 1 && i <= band; i++)
        bytes += census->rows[order[i]].bytes;
      fprintf(file, "L%zu %zu", census->allocated * WIDTH / larger(last->allocated, 1),
              HEIGHT - bytes * HEIGHT / peak->live);
    }
    fprintf(file, "z'/><text x='22' y='%zu'>%s", HEIGHT + 30 + 20 * band,
            band == BANDS - 1 ? "the rest" : "");
    if (band < BANDS - 1)
      print_name(file, order[band], true);
    fputs("</text>\n", file);
  }
  fputs("</svg>\n", file);
}

static int by_bytes(const void *left, const void *right) {
  size_t first = *(const size_t *)left, second = *(const size_t *)right;
  if (peak->rows[first].bytes == peak->rows[second].bytes)
    return first < second ? -1 : 1;
  return peak->rows[first].bytes > peak->rows[second].bytes ? -1 : 1;
}

static void report(void) {
  if (!peak) {
    fputs("alive at the peak: nothing that a collection saw\n", stderr);
    return;
  }
  size_t *order = corec_zeroed(row_count * sizeof *order);
  for (size_t i = 0; i < row_count; i++)
    order[i] = i;
  qsort(order, row_count, sizeof *order, by_bytes);
  fprintf(stderr, "alive at the peak: %zu bytes, after %zu were allocated\n%15s %6s %13s  what\n",
          peak->live, peak->allocated, "bytes", "share", "objects");
  for (size_t i = 0; i < smaller(ROWS_SHOWN, row_count); i++) {
    const Row *row = &peak->rows[order[i]];
    if (row->bytes <= peak->live / 1000)
      break;
    fprintf(stderr, "%15zu %5.1f%% %13zu  ", row->bytes,
            100.0 * (double)row->bytes / (double)peak->live, row->objects);
    print_name(stderr, order[i], false);
    for (const Path *path = row->heaviest->parent; path->parent; path = path->parent) {
      fprintf(stderr, "\n%40sheld by ", "");
      print_name(stderr, path->row, false);
    }
    fputc('\n', stderr);
  }
  fprintf(stderr, "the stacks took %zu bytes at most\n", deepest_stack);
  FILE *file = chart_path ? fopen(chart_path, "we") : NULL;
  if (file)
    write_chart(file, order);
  if (chart_path && (!file || ferror(file) | fclose(file)))
    perror(chart_path);
  free(order);
}

void corec_profile_heap(const char *chart) {
  if (row_count)
    return;
  chart_path = chart;
  corec_statistics.report_heap = report;
  row_count = FIRST_SITE + (size_t)(heap_sites_end - heap_sites_start);
  first_alike = corec_zeroed(row_count * sizeof *first_alike);
  corec_request_collection(true);
}
