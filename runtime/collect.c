// The copying collector. It is Cheney's algorithm, so it needs no stack however deep the data is.
//
// Whatever an old object refers to is promoted at once, since it would survive anyway until the
// next major collection. Evaluated thunks vanish, and so do selections from evaluated constructors.
#include "runtime/heap.h"
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SELECTION = 16, LOOKAHEAD = 48, NEWEST_ROOTS = 64, MOST_FETCHED = 16 };

typedef struct {
  Word start, size;
} Range;

static const Range NOTHING = {0, 0}, EVERYTHING = {0, SIZE_MAX};

typedef struct {
  bool major;
  Range young, old; // The addresses that this collection empties.
  Range may_stay;   // Objects from here go to the survivor space while it has room.
  Word *survivor_scan, *survivor_next, *survivor_end;
  Word *old_scan, *old_next;
} Collector;

// A value that has moved has its new reference for a header. A thunk becomes the first of these,
// and a selection that the collector has performed becomes the second.
static const Info MOVED = {.kind = OBJECT_ALIAS}, SELECTED = {.kind = OBJECT_ALIAS};

static bool *traced_marks; // One for each word of the traced section.
static Collector current;

static Range range_between(const Word *start, const Word *end) {
  return (Range){(Word)start, bytes_between(start, end)};
}

INLINE bool contains(Range range, Word address) {
  return address - range.start < range.size;
}

INLINE bool is_condemned(const Collector *collector, Word reference) {
  return contains(collector->young, reference) || contains(collector->old, reference);
}

// Returns the mark of an object that does not move, if it is one that can die or can lead to one.
INLINE bool *mark_of(Word reference) {
  Word *object = object_of(reference);
  if (tag_of(reference) == TAG_IMMEDIATE)
    return NULL;
  if (contains(range_between(traced_start, traced_end), reference))
    return &traced_marks[object - traced_start];
  return is_large(object) ? &large_object(object)->marked : NULL;
}

static void mark(Word reference) {
  bool *marked = mark_of(reference);
  if (marked && !*marked) {
    *marked = true;
    push_address(&corec_heap.unscanned, object_of(reference));
  }
}

// Points a chain of aliases straight at its end, so that no chain is walked twice.
static void shorten_aliases(Word reference, Word end) {
  while (reference != end && tag_of(reference) == TAG_THUNK && is_condemned(&current, reference)) {
    Word *thunk = object_of(reference);
    if (tag_of(thunk[0]))
      return;
    reference = thunk[THUNK_TARGET];
    thunk[THUNK_TARGET] = end;
  }
}

// Overwrites a selection with its result, a box around a raw word. The result must be copied at
// once: the header then leads to the copy, and so reads as that of an evaluated thunk.
static Word box_in_place(Word *thunk, Word box, Word raw) {
  if (!box)
    return thunk[0] = (CHARACTER_BASE | raw % CHARACTER_BASE) << TAG_BITS | TAG_IMMEDIATE;
  thunk[0] = (Word)object_of(box);
  thunk[THUNK_TARGET] = raw;
  return (Word)thunk | tag_of(box);
}

// Like `follow`, but also performs selections. Without it, the second half of
//
//   let (front, back) = span p xs
//
// would hold on to the pair, and so to all of `front`, while `front` is consumed.
static Word resolve(Word reference, int depth) {
  Word end = follow(reference);
  while (tag_of(end) == TAG_THUNK && is_condemned(&current, end) && depth < DEEPEST_SELECTION) {
    Word *thunk = object_of(end);
    const Info *info = info_of(thunk);
    if (info->kind != OBJECT_SELECTOR && (info->kind != OBJECT_BOXING || depth > 0))
      break;
    Word whole = resolve(thunk[THUNK_TARGET], depth + 1);
    if (tag_of(whole) == TAG_THUNK || tag_of(whole) == TAG_IMMEDIATE)
      break;
    if (info->kind == OBJECT_BOXING) {
      shorten_aliases(reference, end);
      return box_in_place(thunk, info->keeps, object_of(whole)[info->index]);
    }
    Word field = follow(object_of(whole)[info->index]);
    if (field == end) // It selects itself; the program will find that out if it asks.
      break;
    thunk[0] = (Word)&SELECTED;
    thunk[THUNK_TARGET] = end = field;
  }
  shorten_aliases(reference, end);
  return end;
}

INLINE Word copy(Collector *collector, Word reference, size_t size, bool promote) {
  Word *from = object_of(reference), *to = collector->survivor_next;
  if (!promote && contains(collector->may_stay, reference) &&
      to + size <= collector->survivor_end) {
    collector->survivor_next += size;
  } else {
    to = collector->old_next;
    collector->old_next += size;
  }
  __builtin_prefetch(from + LOOKAHEAD, 1); // What was made at about the same time is often next,
  __builtin_prefetch(from - LOOKAHEAD, 1); // as in a list, of which the queue holds only one cell.
  size_t done = 0;
  do {
    memcpy(to + done, from + done, COPY_WIDTH * sizeof(Word));
    done += COPY_WIDTH;
  } while (done < size);

  Word moved = (Word)to | tag_of(reference);
  if (tag_of(reference) != TAG_THUNK)
    return from[0] = moved;
  from[0] = (Word)&MOVED;
  return from[THUNK_TARGET] = moved;
}

// Returns what a reference becomes, and copies its object if that has not been done.
INLINE Word evacuate(Collector *collector, Word reference, bool promote) {
  while (is_condemned(collector, reference)) {
    const Word *object = object_of(reference);
    if (tag_of(object[0])) {
      if (tag_of(reference) != TAG_THUNK)
        return object[0];
      reference = object[0];
      continue;
    }
    const Info *info = info_of(object);
    size_t size = info->size;
    if (__builtin_expect(info->kind > OBJECT_THUNK, false)) {
      Word resolved = resolve(reference, 0);
      if (resolved != reference) {
        reference = resolved;
        continue;
      }
      size = object_size(object, info);
    }
    return copy(collector, reference, size, promote);
  }
  if (collector->major && tag_of(reference) != TAG_IMMEDIATE)
    mark(reference);
  return reference;
}

INLINE void update_slot(Collector *collector, Word *slot, bool old) {
  *slot = evacuate(collector, *slot, old);
  if (old && __builtin_expect(is_young(*slot), false))
    push_address(&corec_heap.remembered, slot);
}

// Scans a copy, and returns its end. What later copies refer to is fetched meanwhile: waiting for
// that is most of the collector's time. A word that is no reference does no harm.
INLINE Word *scan_copy(Collector *collector, Word *object, bool old) {
  for (size_t i = 0; i < COPY_WIDTH; i++)
    __builtin_prefetch((const void *)object[LOOKAHEAD + i], 1);
  const Info *info = info_of(object);
  Slots slots = slots_of(object, info);
  for (Word *slot = slots.first; slot < slots.end; slot++)
    update_slot(collector, slot, old);
  if (collector->major && info->keeps)
    mark(info->keeps);
  return slots.end;
}

// Updates slots that are not in a copy.
__attribute__((noinline)) static void update_slots(Word *slot, const Word *end, bool old) {
  for (; slot < end; slot++)
    update_slot(&current, slot, old);
}

// Scans a static or large object. Unlike a fresh copy, it may be an evaluated thunk.
static void scan_unmoving(Word *object) {
  Slots slots = tag_of(object[0]) ? (Slots){object, object + 1} : slots_of(object, info_of(object));
  if (!tag_of(object[0]) && info_of(object)->keeps)
    mark(info_of(object)->keeps);
  update_slots(slots.first, slots.end, true);
}

// Scans what has been copied or marked, until that leads to nothing new.
__attribute__((noinline)) static void scan_all(void) {
  Addresses *unscanned = &corec_heap.unscanned;
  do {
    while (unscanned->count)
      scan_unmoving(unscanned->items[--unscanned->count]);
    Collector collector = current;
    while (collector.old_scan < collector.old_next ||
           collector.survivor_scan < collector.survivor_next) {
      while (collector.old_scan < collector.old_next)
        collector.old_scan = scan_copy(&collector, collector.old_scan, true);
      while (collector.survivor_scan < collector.survivor_next)
        collector.survivor_scan = scan_copy(&collector, collector.survivor_scan, false);
    }
    current = collector;
  } while (unscanned->count);
}

Word corec_survivor(Word reference) {
  if (!is_condemned(&current, reference)) {
    const bool *marked = current.major ? mark_of(reference) : NULL;
    return marked && !*marked ? 0 : reference;
  }
  const Word *object = object_of(reference);
  if (tag_of(reference) == TAG_THUNK)
    return info_of(object) == &MOVED ? object[THUNK_TARGET] : 0;
  return tag_of(object[0]) ? object[0] : 0;
}

Word corec_revive(Word reference) {
  update_slots(&reference, &reference + 1, false);
  scan_all();
  return reference;
}

// The newest frames go first. In `sum (x : xs) = x + sum xs`, the others would fill the survivor
// space, the list's tail would be promoted, and so would every cell that follows it.
__attribute__((noinline)) static void scan_roots(Word *sp) {
  Range wanted = current.major ? EVERYTHING : current.young;
  Word *newest = sp - smaller((size_t)(sp - corec_roots), NEWEST_ROOTS);
  update_slots(newest, sp, false);
  scan_all();
  for (Word *root = corec_roots; root < newest; root++)
    if (__builtin_expect(contains(wanted, *root), false))
      update_slots(root, root + 1, false);
  scan_all();
}

COLD static void start_marking(void) {
  free(traced_marks);
  traced_marks = corec_zeroed(bytes_between(traced_start, traced_end) / sizeof(Word) + 1);
  corec_heap.unscanned.count = 0;
  for (Word *thunk = pinned_start; thunk < pinned_end; thunk += THUNK_MIN_SIZE)
    push_address(&corec_heap.unscanned, thunk);
}

void corec_copy_live(Space *survivors, bool ageless, Word *sp, const Space *condemned) {
  const Space *nursery = &corec_heap.nursery, *aged = &corec_heap.survivors;
  Range young = aged->start < nursery->start ? range_between(aged->start, nursery->end)
                                             : range_between(nursery->start, aged->next);
  current = (Collector){
      .major = condemned != NULL,
      .young = young,
      .old = condemned ? range_between(condemned->start, condemned->next) : NOTHING,
      .may_stay = ageless ? EVERYTHING : range_between(nursery->start, nursery->end),
      .survivor_scan = survivors->start,
      .survivor_next = survivors->start,
      .survivor_end = survivors->end,
      .old_scan = corec_heap.old.next,
      .old_next = corec_heap.old.next,
  };
  // No survivor has been copied yet, so each of these slots ends up old and is forgotten.
  Addresses *remembered = &corec_heap.remembered;
  for (size_t i = 0; !current.major && i < remembered->count; i++) {
    __builtin_prefetch(remembered->items[smaller(i + LOOKAHEAD, remembered->count - 1)], 1);
    update_slots(remembered->items[i], remembered->items[i] + 1, true);
  }
  remembered->count = 0;
  while (!current.major && corec_heap.unscanned.count)
    scan_unmoving(corec_heap.unscanned.items[--corec_heap.unscanned.count]);
  if (current.major)
    start_marking();
  scan_roots(sp);
  if (corec_judge_soft_values)
    corec_judge_soft_values(current.major, bytes_between(corec_heap.old.start, current.old_next));
  corec_finalise_dead(current.major);
  survivors->next = current.survivor_next;
  corec_heap.old.next = current.old_next;
}

// Marks what some slots refer to. The old space has a bit for each word.
INLINE void mark_slots(Word *bits, const Word *slot, const Word *end) {
  for (Range old = range_between(corec_heap.old.start, corec_heap.old.next); slot < end; slot++) {
    Word reference = *slot, index = (reference - old.start) / sizeof(Word);
    if (contains(old, reference) && !(bits[index / 64] >> index % 64 & 1)) {
      bits[index / 64] |= (Word)1 << index % 64;
      push_address(&corec_heap.unscanned, object_of(reference));
    } else if (!contains(old, reference) && tag_of(reference) != TAG_IMMEDIATE) {
      mark(reference);
    }
  }
}

// Marks what an object refers to, and returns its size in words. A thunk that a collection would
// remove has none, and leads only to its value.
INLINE size_t mark_fields(Word *bits, Word *object) {
  const Info *info = tag_of(object[0]) ? &MOVED : info_of(object);
  bool selects = info->kind == OBJECT_SELECTOR || info->kind == OBJECT_BOXING;
  Word whole = selects ? follow(object[THUNK_TARGET]) : TAG_THUNK;
  if (info->keeps)
    mark(info->keeps);
  if (tag_of(whole) != TAG_THUNK && tag_of(whole) != TAG_IMMEDIATE) {
    const Word *field = object_of(whole) + info->index;
    mark_slots(bits, field, field + (info->kind == OBJECT_SELECTOR));
    return 0;
  }
  Slots slots = info == &MOVED ? (Slots){object, object + 1} : slots_of(object, info);
  mark_slots(bits, slots.first, slots.end);
  return info == &MOVED ? 0 : (size_t)(slots.end - object);
}

size_t corec_count_live(const Word *sp) {
  Addresses *pending = &corec_heap.unscanned;
  Word *bits = corec_zeroed(space_used(corec_heap.old) / 64 + sizeof(Word));
  Word *fetching[MOST_FETCHED]; // A queue in which an object waits while it comes from memory.
  size_t words = 0, entered = 0, left = 0;
  start_marking();
  for (Word *at = corec_heap.survivors.start; at < corec_heap.survivors.next;
       at += object_size(at, info_of(at)))
    push_address(pending, at);
  for (const Word *root = corec_roots; root <= sp; root++) {
    while (pending->count || left < entered)
      if (pending->count && entered - left < MOST_FETCHED)
        __builtin_prefetch(fetching[entered++ % MOST_FETCHED] = pending->items[--pending->count]);
      else
        words += mark_fields(bits, fetching[left++ % MOST_FETCHED]);
    mark_slots(bits, root, root + (root < sp));
  }
  for (LargeObject *large = corec_heap.large; large; large = large->next)
    large->marked = false;
  free(bits);
  return words * sizeof(Word);
}
