// The profiles. --profile-alloc reports what generated code has counted. --profile-heap reports
// what is alive at the peak, where it was made, and what holds it.
//
// After each major collection, a census walks the heap breadth first. It charges each object to a
// *path*: the sites on the way to it from a root. A site that comes again leads back to its earlier
// place in the path, so a list of a million cells is one path.
#include "runtime/heap.h"
#include <stdlib.h>
#include <string.h>

SECTION_BOUNDS(Site, sites, SITES_SECTION);
SECTION_BOUNDS(const HeapSite, heap_sites, HEAP_SITES_SECTION);

enum { LONGEST_PATH = 6, ROWS_SHOWN = 20, BANDS = 8, WIDTH = 960, HEIGHT = 400, MARGIN = 40 };

// The first three are the roots.
enum { STACK, TOP_LEVEL, SOFT, UNKNOWN };
static Site own_sites[] __attribute__((section(SITES_SECTION), aligned(sizeof(Word)))) = {
    {.kind = "the stack", .place = ""},
    {.kind = "a top-level value", .place = ""},
    {.kind = "a value that corec shares", .place = ""},
    {.kind = "a thunk under evaluation", .place = ""}};

typedef struct Path {
  const Site *site;
  size_t length, bytes;
  struct Path *parent, *child, *sibling;
} Path;

typedef struct Census {
  size_t allocated, live;
  struct Census *earlier;
  Path everything;
  Site sites[]; // A copy of each, with the figures of what is alive.
} Census;

static bool counts_allocation;
static size_t deepest_stack;
static Census *last, *peak;
static Addresses queue; // Each object, its header, which is a mark for the while, and its Path.
static const char *chart_path;

#define SITE_COUNT ((size_t)(sites_end - sites_start))

static Path *extend(Path *path, const Site *site) {
  for (Path *earlier = path; earlier->parent; earlier = earlier->parent)
    if (earlier->site == site)
      return earlier;
  if (path->length == LONGEST_PATH)
    path = path->parent;
  for (Path *child = path->child; child; child = child->sibling)
    if (child->site == site)
      return child;
  Path *child = corec_zeroed(sizeof *child);
  *child = (Path){site, path->length + 1, 0, path, NULL, path->child};
  return path->child = child;
}

static Path *from_root(size_t root) {
  return extend(&last->everything, &own_sites[root]);
}

// Returns the path of an object that is held by way of another.
static Path *charge(Path *holder, Word *object) {
  const HeapSite *label =
      is_large(object) ? large_object(object)->site : (const HeapSite *)object[0];
  bool is_known = label >= heap_sites_start && label < heap_sites_end;
  Path *path = extend(holder, is_known ? label->site : &own_sites[UNKNOWN]);
  Site *row = &last->sites[path->site - sites_start];
  size_t bytes = object_size(object, info_of(object)) * sizeof(Word);
  path->bytes += bytes;
  last->live += bytes;
  row->bytes += bytes;
  row->objects++;
  if (!row->heaviest || path->bytes > row->heaviest->bytes)
    row->heaviest = path;
  if (!peak || last->live > peak->live)
    peak = last;
  return path;
}

static void visit(Word reference, Path *path) {
  static const Info VISITED = {.kind = OBJECT_THUNK};
  Word *object = object_of(reference);
  if (tag_of(reference) == TAG_IMMEDIATE || !object || info_of(object) == &VISITED)
    return;
  if ((object >= traced_start && object < traced_end) ||
      (object >= pinned_start && object < pinned_end))
    path = from_root(TOP_LEVEL);
  else if (is_young(reference) || in_space(corec_heap.old, object) || is_large(object))
    path = charge(path, object);
  else
    return;
  push_address(&queue, object);
  push_address(&queue, (Word *)object[0]);
  push_address(&queue, (Word *)path);
  object[0] = (Word)&VISITED;
}

// Visits all that the queue leads to, from an entry on. Returns its new length.
static size_t visit_queued(size_t next) {
  for (; next < queue.count; next += 3) {
    const Info *info = (const Info *)queue.items[next + 1];
    Path *path = (Path *)queue.items[next + 2];
    if (tag_of((Word)info)) { // The header of an evaluated thunk is its value.
      visit((Word)info, path);
      continue;
    }
    Slots slots = slots_of(queue.items[next], info);
    for (const Word *slot = slots.first; slot < slots.end; slot++)
      visit(*slot, path);
    visit(info->keeps, path);
  }
  return next;
}

static void take_census(const Word *sp) {
  Census *census = corec_zeroed(sizeof *census + SITE_COUNT * sizeof(Site));
  *census = (Census){.allocated = corec_statistics.allocated_bytes, .earlier = last};
  for (size_t i = 0; i < SITE_COUNT; i++)
    census->sites[i] = (Site){.kind = sites_start[i].kind, .place = sites_start[i].place};
  last = census;
  for (const Word *thunk = pinned_start; thunk < pinned_end; thunk += THUNK_MIN_SIZE)
    visit((Word)thunk, &last->everything);
  for (const Word *root = corec_roots; root < sp; root++)
    visit(*root, from_root(STACK));
  size_t done = visit_queued(0);
  for (const Addresses *list = corec_soft_variables; list && list < corec_soft_variables + 2;
       list++)
    for (size_t i = 0; i < list->count; i += 2)
      visit(list->items[i][VARIABLE_VALUE], from_root(SOFT));
  for (visit_queued(done); queue.count; queue.count -= 3)
    *queue.items[queue.count - 3] = (Word)queue.items[queue.count - 2];
}

// A census is due when the heap has grown by a quarter. One is also taken now and then while it has
// not, to see it shrink. A short run is collected early, so that it too has a profile.
static void watch_heap(bool major, const Word *sp, size_t *next_major) {
  size_t allocated = corec_statistics.allocated_bytes;
  size_t stacks = bytes_between(__builtin_frame_address(0), sp);
  deepest_stack = larger(deepest_stack, stacks);
  if (major) {
    take_census(sp);
    *next_major = smaller(*next_major, last->live + (last->live + stacks) / 4);
  }
  if (!last || allocated - last->allocated >= larger(last->live + stacks, allocated / 32))
    *next_major = 0;
  Word *early = corec_heap.nursery.start + (allocated / 16 + KILOBYTE) / sizeof(Word);
  corec_heap_limit = early < corec_heap_limit ? early : corec_heap_limit;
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
    charge(from_root(STACK), object);
}

static int by_bytes(const void *left, const void *right) {
  const Site *first = *(const Site *const *)left, *second = *(const Site *const *)right;
  if (first->bytes != second->bytes)
    return first->bytes > second->bytes ? -1 : 1;
  int order = strcmp(first->place, second->place);
  return order ? order : strcmp(first->kind, second->kind);
}

// Returns the address of each row, the largest first.
static const Site **rank(const Site *rows) {
  const Site **order = (const Site **)corec_zeroed(SITE_COUNT * sizeof *order);
  for (size_t i = 0; i < SITE_COUNT; i++)
    order[i] = &rows[i];
  qsort((void *)order, SITE_COUNT, sizeof *order, by_bytes);
  return order;
}

static void print_figures(const Site *row, size_t total) {
  double share = 100.0 * (double)row->bytes / (double)total;
  fprintf(stderr, "%15zu %5.1f%% %13zu  ", row->bytes, share, row->objects);
}

static void print_name(FILE *file, const Site *site, bool as_xml) {
  const char *parts[] = {site->kind, *site->place ? " at " : "", site->place};
  for (size_t i = 0; i < 3; i++)
    for (const char *at = parts[i]; *at; at++)
      fprintf(file, as_xml && strchr("<&>", *at) ? "&#%d;" : "%c", *at);
}

// Each band is drawn as the sum of itself and those below it, which then cover it.
static void write_chart(FILE *file, const Site **order) {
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
  for (size_t band = smaller(BANDS, SITE_COUNT); band-- > 0;) {
    if (!order[band]->bytes && band < BANDS - 1)
      continue;
    fprintf(file, "<path fill='%s' d='M0 %dh14v14h-14zM0 %dH%d", COLOURS[band],
            HEIGHT + 18 + 20 * (int)band, HEIGHT, WIDTH);
    for (const Census *census = last; census; census = census->earlier) {
      size_t bytes = band == BANDS - 1 ? census->live : 0;
      for (size_t i = 0; band < BANDS - 1 && i <= band; i++)
        bytes += census->sites[order[i] - peak->sites].bytes;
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

static void report_heap(void) {
  const Site **order = rank(peak->sites);
  fprintf(stderr, "alive at the peak: %zu bytes, after %zu were allocated\n%15s %6s %13s  what\n",
          peak->live, peak->allocated, "bytes", "share", "objects");
  for (size_t i = 0; i < smaller(ROWS_SHOWN, SITE_COUNT) && order[i]->bytes > peak->live / 1000;
       i++) {
    print_figures(order[i], peak->live);
    for (const Path *path = order[i]->heaviest; path->parent; path = path->parent) {
      print_name(stderr, path->site, false);
      fprintf(stderr, path->length > 1 ? "\n%40sheld by " : "\n", "");
    }
  }
  fprintf(stderr, "the stacks took %zu bytes at most\n", deepest_stack);
  FILE *file = chart_path ? fopen(chart_path, "we") : NULL;
  if (file)
    write_chart(file, order);
  if (chart_path && (!file || ferror(file) | fclose(file)))
    perror(chart_path);
  free((void *)order);
}

static void report_allocation(const char *grouping) {
  const Site **order = rank(sites_start);
  size_t total = 0;
  for (const Site *site = sites_start; site < sites_end; site++)
    total += site->bytes;
  fprintf(stderr, "allocation by %s\n%15s %6s %13s  kind\n", grouping, "bytes", "share", "objects");
  for (size_t i = 0; i < SITE_COUNT && order[i]->bytes; i++) {
    print_figures(order[i], total);
    fprintf(stderr, *order[i]->place ? "%-12s %s\n" : "%s%s\n", order[i]->kind, order[i]->place);
  }
  free((void *)order);
}

// Moves the figures of each site to the first of its kind.
static void merge_kinds(void) {
  for (Site *site = sites_start; site < sites_end; site++) {
    Site counted = *site, *first = sites_start;
    *site = (Site){.kind = counted.kind, .place = ""};
    while (strcmp(first->kind, counted.kind) != 0)
      first++;
    first->bytes += counted.bytes;
    first->objects += counted.objects;
  }
}

void corec_report_profiles(void) {
  if (peak)
    report_heap();
  else if (corec_heap.watch)
    fputs("alive at the peak: nothing that a collection saw\n", stderr);
  if (counts_allocation) {
    report_allocation("source line");
    merge_kinds();
    report_allocation("kind");
  }
}

void corec_profile_allocation(void) {
  counts_allocation = true;
}

void corec_profile_heap(const char *chart) {
  if (!corec_heap.watch)
    corec_heap_limit = corec_heap.nursery.start; // The first collection is a major one.
  corec_heap.watch = watch_heap;
  chart_path = chart;
}
