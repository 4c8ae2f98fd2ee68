// The heap's policy: how large each space is, and when to collect which.
//
// The young generation is one range of addresses, so that one comparison recognises it. With the
// nursery in the middle, so is the part that a collection empties:
//
//   | survivors | nursery | survivors |
#include "runtime/heap.h"
#include <stdlib.h>
#include <string.h>

#define SMALLEST_NURSERY (1 * MEGABYTE) // Stays in the processor's cache.
#define MODEST_NURSERY (4 * MEGABYTE)   // Any program may have this much.
#define AMPLE_NURSERY (32 * MEGABYTE)   // Only a deep stack calls for more.
#define LARGEST_NURSERY (512 * MEGABYTE)
#define SMALLEST_OLD_GROWTH (2 * MEGABYTE)
#define FEW_SURVIVORS (4 * KILOBYTE)
#define LARGE_OBJECT (64 * KILOBYTE)

enum {
  SURVIVOR_SHARE = 4,  // A survivor space is this part of the nursery; the overflow becomes old.
  STAY_SHARE = 16,     // At most this part of it is kept young beyond its age.
  GROW_SHARE = 32,     // The nursery grows when more than this part of it survives,
  SHRINK_SHARE = 512,  // and shrinks when less than this part does.
  MARKER_STRIDE = 128, // In words; see corec_nursery_used.
  POISON = 0xd8,
};

Heap corec_heap;
Word *corec_heap_limit;
Word corec_young_start, corec_young_size;

const Info corec_array_info = {.kind = OBJECT_ARRAY}, corec_bytes_info = {.kind = OBJECT_BYTES};
const Info corec_large_infos[] = {{.kind = OBJECT_ARRAY}, {.kind = OBJECT_BYTES}};

static struct {
  size_t nursery_size, nursery_room; // Up to corec_heap_limit: now, and at most.
  size_t live;                       // What the last major collection found.
  size_t next_major;                 // The size of the old generation that calls for the next.
  size_t last_major;                 // How many collections there had been by then.
  size_t waste;                      // The old data that it found dead, per collection.
  size_t old_resident;               // How much of the old space is known to be in memory.
  bool growing; // Little was dead when the old generation was last collected or counted.
} policy;

static Word *words_after(Word *start, size_t bytes) {
  return start + bytes / sizeof(Word);
}

static size_t old_generation_size(void) {
  return space_used(corec_heap.old) + corec_heap.large_bytes;
}

static _Noreturn void exhausted(void) {
  corec_exceed_limit("heap exhausted", corec_heap.limit,
                     corec_heap.watch ? "" : "; to see what fills it, compile with --profile-heap");
}

// Empties the nursery and gives it a new size.
COLD static void reset_nursery(size_t size) {
  Space *nursery = &corec_heap.nursery;
  size = smaller(size, policy.nursery_room);
  if (size < policy.nursery_size)
    corec_advise(words_after(nursery->start, larger(size, MODEST_NURSERY)),
                 words_after(nursery->start, policy.nursery_size + HUGE_PAGE), MADV_DONTNEED);
  policy.nursery_size = size;
  nursery->next = nursery->start;
  corec_heap_limit = words_after(nursery->start, size);
  if (corec_statistics.wanted && corec_statistics.collections)
    for (Word *marker = nursery->start; marker < corec_heap_limit; marker += MARKER_STRIDE)
      *marker = 0;
}

// A program that exits from C leaves its heap pointer in a register that is long gone. But the
// nursery began with zeros at intervals, and the last one that was overwritten tells nearly enough.
size_t corec_nursery_used(void) {
  const Space *nursery = &corec_heap.nursery;
  if (nursery->next)
    return space_used(*nursery);
  size_t words = round_up(policy.nursery_size / sizeof(Word), MARKER_STRIDE);
  while (words && !nursery->start[words - MARKER_STRIDE])
    words -= MARKER_STRIDE;
  while (words && !nursery->start[words - 1])
    words--;
  return words * sizeof(Word);
}

COLD void corec_start_heap(size_t memory) {
  corec_heap.limit = corec_read_limit("COREC_MAX_HEAP", memory / 8 * 3);
  size_t room = smaller(LARGEST_NURSERY, corec_address_space() / 32);
  policy.nursery_room = larger(SMALLEST_NURSERY, smaller(room, corec_heap.limit.bytes / 4));
  policy.next_major = SMALLEST_OLD_GROWTH;
  // Once it has freed so large a block, malloc keeps the pages of dead arrays for the next ones.
  free(corec_resize(NULL, 2 * SMALLEST_OLD_GROWTH));

  size_t nursery = round_up(2 * policy.nursery_room + AMPLE_NURSERY, HUGE_PAGE);
  size_t survivors = round_up(policy.nursery_room / SURVIVOR_SHARE + KILOBYTE, HUGE_PAGE);
  corec_young_size = nursery + 2 * survivors;
  Word *young = corec_map(&corec_young_size, corec_young_size);
  corec_young_start = (Word)young;
  if (corec_young_start >> (IMMEDIATE_BITS + TAG_BITS) == 0)
    corec_out_of_memory();
  corec_heap.survivors = (Space){young, young, young};
  corec_heap.nursery.start = words_after(young, survivors);
  corec_heap.nursery.end = words_after(young, survivors + nursery);
  madvise(young, HUGE_PAGE, MADV_NOHUGEPAGE);
  madvise(corec_heap.nursery.start, SMALL_START, MADV_NOHUGEPAGE);
  madvise(corec_heap.nursery.end, HUGE_PAGE, MADV_NOHUGEPAGE);
  reset_nursery(COREC_DEBUG_RUNTIME ? 0 : SMALLEST_NURSERY);
}

static void sweep_large_objects(void) {
  for (LargeObject **link = &corec_heap.large, *large; (large = *link);)
    if (large->marked) {
      large->marked = false;
      link = &large->next;
    } else {
      *link = large->next;
      corec_heap.large_bytes -= large->bytes;
      free(large);
    }
}

// Returns how large the old generation may grow from `live` bytes before it is collected again.
// A count is cheap, and so comes sooner: the heap may be about to die.
static size_t major_threshold(size_t live) {
  size_t growth = COREC_DEBUG_RUNTIME ? live / 2 : (live >> policy.growing) + SMALLEST_OLD_GROWTH;
  return smaller(live + growth, larger(corec_heap.limit.bytes, live + live / 8));
}

// Notes what is alive of an old generation that had so many bytes.
COLD static void set_live(size_t live, size_t before, const Word *sp) {
  policy.live = live;
  policy.growing = live > before / 4 * 3 && live > SMALLEST_OLD_GROWTH && !corec_heap.watch;
  policy.next_major = major_threshold(live) + bytes_between(corec_roots, sp) / 2;
  corec_statistics.max_live_bytes = larger(corec_statistics.max_live_bytes, live);
}

// To copy a heap that only grows would free nothing, and need twice the memory. So if the last
// collection freed little, the next is put off for as long as a count shows that this still holds.
static void put_off_major(const Word *sp) {
  size_t size = old_generation_size();
  policy.growing = false;
  size_t live = size < corec_heap.limit.bytes ? corec_count_live(sp) : 0;
  corec_heap.peak = larger(corec_heap.peak, live);
  if (live > size / 4 * 3)
    set_live(live, size, sp);
}

// Maps an old space that holds `needed` bytes and, if the system allows, what will be promoted.
static Space map_old_space(size_t needed) {
  size_t spare = major_threshold(needed + corec_heap.large_bytes) - needed + 4 * AMPLE_NURSERY;
  if (needed > SMALLEST_OLD_GROWTH) // The next major collection may be put off.
    spare = larger(spare, smaller(corec_heap.limit.bytes, corec_address_space() / 16));
  size_t size = round_up(needed + spare + KILOBYTE, HUGE_PAGE);
  Word *start = corec_map(&size, needed + needed / 8 + MODEST_NURSERY);
  if (needed < SMALL_START)
    madvise(start, smaller(size, SMALL_START), MADV_NOHUGEPAGE);
  return (Space){start, start, words_after(start, size)};
}

// Unmaps a space from `keep` bytes on. Fresh memory costs more than copying into it, so first its
// pages up to `resident` move under the old space, until `wanted` bytes of that are in memory. They
// go one at a time, since a range that was pieced together cannot move as one.
COLD static void recycle(Space *space, size_t keep, size_t resident, size_t wanted) {
  const Space *old = &corec_heap.old;
  size_t *filled = &policy.old_resident, at = keep;
  *filled = larger(*filled, round_up(space_used(*old), HUGE_PAGE));
  wanted = COREC_DEBUG_RUNTIME ? 0 : smaller(wanted, bytes_between(old->start, old->end));
  for (; at < resident && *filled < wanted; at += HUGE_PAGE, *filled += HUGE_PAGE)
    if (mremap(words_after(space->start, at), HUGE_PAGE, HUGE_PAGE, MREMAP_MAYMOVE | MREMAP_FIXED,
               words_after(old->start, *filled)) == MAP_FAILED)
      corec_out_of_memory();
  munmap(words_after(space->start, at), bytes_between(space->start, space->end) - at);
  space->end = words_after(space->start, keep);
}

// A thunk that is promoted and later evaluated keeps its value alive until the next major
// collection, and if that is a lazy list, every cell that follows. So while the data that has
// survived before is less than what is promoted in vain, copying it again is the cheaper course.
static bool may_stay_young(size_t bytes) {
  return bytes <=
         smaller(larger(policy.waste / 2, FEW_SURVIVORS), policy.nursery_size / STAY_SHARE);
}

static void collect_major(Space *survivors, Word *sp, size_t young_bytes) {
  Space condemned = corec_heap.old;
  size_t used = space_used(condemned), before = old_generation_size();
  size_t resident = policy.old_resident;
  corec_heap.old = map_old_space(used + young_bytes);
  policy.old_resident = 0;
  recycle(&condemned, round_up(used, HUGE_PAGE), resident, SIZE_MAX);
  corec_copy_live(survivors, may_stay_young(policy.live), sp, &condemned);
  size_t kept = space_used(corec_heap.old), count = corec_statistics.collections + 1;
  policy.waste = (used - smaller(used, kept)) / (count - policy.last_major);
  policy.last_major = count;
  sweep_large_objects();
  set_live(old_generation_size() + space_used(*survivors), before, sp);
  // Enough to last until the next major collection, and for the copy that it will make.
  recycle(&condemned, 0, used, policy.next_major - corec_heap.large_bytes + kept);
  corec_statistics.major_collections++;
}

// Chooses the nursery's next size. Every collection reads all the roots, so it grows with them:
// that keeps deep recursion linear without any cost to a call.
static size_t next_nursery_size(size_t survived, size_t root_bytes) {
  size_t for_roots = smaller(8 * root_bytes, AMPLE_NURSERY / 4 + root_bytes / 3);
  if (COREC_DEBUG_RUNTIME) // Tiny at first, but so that a long run still ends.
    return round_up(corec_statistics.collections * 4 + survived / 2 + for_roots, sizeof(Word));
  size_t size = policy.nursery_size;
  if (survived > size / GROW_SHARE)
    size *= 2;
  else if (survived < size / SHRINK_SHARE)
    size /= 2;
  size_t affordable = smaller(AMPLE_NURSERY, MODEST_NURSERY + policy.live / 8);
  size = larger(smaller(size, affordable), for_roots + SMALLEST_NURSERY);
  return size < HUGE_PAGE ? SMALLEST_NURSERY : size - size % HUGE_PAGE;
}

// Collects the young generation, and the old one too if it is full.
COLD ALIGNS_ITSELF Word *corec_collect(Word *hp, Word *sp) {
  Heap *heap = &corec_heap;
  int64_t started = corec_statistics.wanted ? corec_cpu_nanoseconds() : 0;
  heap->nursery.next = hp;
  size_t young_bytes = space_used(heap->nursery) + space_used(heap->survivors);
  bool major = old_generation_size() >= policy.next_major ||
               young_bytes + KILOBYTE > bytes_between(heap->old.next, heap->old.end);
  Word *empty =
      heap->survivors.start == heap->nursery.end ? (Word *)corec_young_start : heap->nursery.end;
  Space survivors = {empty, empty, words_after(empty, policy.nursery_size / SURVIVOR_SHARE)};
  Word *first_copy = heap->old.next;
  if (major) {
    collect_major(&survivors, sp, young_bytes);
    first_copy = heap->old.start;
  } else {
    corec_copy_live(&survivors, may_stay_young(space_used(heap->survivors)), sp, NULL);
  }
  Space aged = heap->survivors;
  heap->survivors = survivors;
  if (COREC_DEBUG_RUNTIME) {
    memset(heap->nursery.start, POISON, space_used(heap->nursery));
    memset(aged.start, POISON, space_used(aged));
    corec_check_heap(sp, first_copy);
  }
  if (policy.growing && old_generation_size() >= policy.next_major)
    put_off_major(sp);

  size_t copied = space_used(survivors) + bytes_between(first_copy, heap->old.next);
  corec_statistics.allocated_bytes += space_used(heap->nursery);
  corec_statistics.copied_bytes += copied;
  corec_statistics.collections++;
  size_t survived = major ? smaller(copied, policy.nursery_size / GROW_SHARE) : copied;
  reset_nursery(next_nursery_size(survived, bytes_between(corec_roots, sp)));
  corec_trim_stacks(sp);
  corec_statistics.gc_nanoseconds += started ? corec_cpu_nanoseconds() - started : 0;
  if (corec_heap.watch)
    corec_heap.watch(major, sp, &policy.next_major);
  if (policy.live > corec_heap.limit.bytes)
    exhausted();
  heap->nursery.next = NULL;
  return heap->nursery.start;
}

// Makes the program collect garbage when it next allocates a byte array, if not sooner.
void corec_request_collection(int64_t major) {
  corec_heap_limit = corec_heap.nursery.start;
  if (major)
    policy.next_major = 0;
}

void corec_grow_addresses(Addresses *addresses) {
  addresses->capacity = larger(2 * addresses->capacity, KILOBYTE);
  addresses->items =
      (Word **)corec_resize((void *)addresses->items, addresses->capacity * sizeof(Word *));
}

// A loop that stores young and old values by turns, and allocates nothing, remembers the same slot
// without end. That shows when there are more entries than the old generation has words. Only those
// stay that still matter, each once: meanwhile its slot is inverted, and so does not seem young.
ALIGNS_ITSELF void corec_remember(Word *slot) {
  Addresses *set = &corec_heap.remembered;
  if (set->count == set->capacity &&
      set->count > 2 * (old_generation_size() + LARGE_OBJECT) / sizeof(Word)) {
    size_t kept = 0;
    for (Word **each = set->items; each < set->items + set->count; each++)
      if (is_young(**each))
        *(set->items[kept++] = *each) ^= SIZE_MAX;
    for (set->count = 0; set->count < kept; set->count++)
      *set->items[set->count] ^= SIZE_MAX;
  }
  push_address(set, slot);
}

static Allocation allocate_large(Word *hp, Word *sp, size_t bytes) {
  corec_statistics.allocated_bytes += bytes;
  bytes += sizeof(LargeObject);
  if (old_generation_size() + bytes > policy.next_major) {
    policy.next_major = 0;
    hp = corec_collect(hp, sp);
    if (policy.live + bytes > corec_heap.limit.bytes)
      exhausted();
    if (old_generation_size() + bytes > policy.next_major)
      policy.next_major += bytes; // Or else the next minor collection would be a major one again.
  }
  LargeObject *large = corec_resize(NULL, bytes);
  corec_advise((char *)large + smaller(bytes, SMALL_START), (char *)large + bytes, MADV_HUGEPAGE);
  *large = (LargeObject){.next = corec_heap.large, .bytes = bytes};
  corec_heap.large = large;
  corec_heap.large_bytes += bytes;
  return (Allocation){hp, (Word)large->object | TAG_FIRST};
}

// Makes an array of references or of bytes, and fills in its header.
INLINE Allocation allocate_array(Word *hp, Word *sp, int64_t length, bool of_bytes, bool pinned) {
  size_t element_size = of_bytes ? 1 : sizeof(Word);
  if (length < 0)
    corec_fail("an array cannot have a negative size");
  if ((size_t)length > corec_heap.limit.bytes / element_size)
    exhausted();
  size_t bytes =
      round_up(ARRAY_ELEMENTS * sizeof(Word) + (size_t)length * element_size, sizeof(Word));
  bool large = pinned || bytes > LARGE_OBJECT;
  if (!large && words_after(hp, bytes) > corec_heap_limit)
    hp = corec_collect(hp, sp);
  Allocation made = large ? allocate_large(hp, sp, bytes)
                          : (Allocation){words_after(hp, bytes), (Word)hp | TAG_FIRST};
  object_of(made.object)[0] = (Word)(large      ? &corec_large_infos[of_bytes]
                                     : of_bytes ? &corec_bytes_info
                                                : &corec_array_info);
  object_of(made.object)[ARRAY_LENGTH] = (Word)length;
  return made;
}

Allocation corec_new_array(Word *hp, Word *sp, int64_t length, Word element) {
  *sp = element;
  Allocation made = allocate_array(hp, sp + 1, length, false, false);
  element = *sp;
  Word *array = object_of(made.object);
  for (int64_t i = 0; i < length; i++)
    array[ARRAY_ELEMENTS + i] = element;
  if (is_large(array) && is_young(element)) // One entry saves remembering every slot.
    push_address(&corec_heap.unscanned, array);
  return made;
}

ALIGNS_ITSELF Allocation corec_new_bytes(Word *hp, Word *sp, int64_t length) {
  return allocate_array(hp, sp, length, true, false);
}

Allocation corec_new_pinned_bytes(Word *hp, Word *sp, int64_t length) {
  return allocate_array(hp, sp, length, true, true);
}
