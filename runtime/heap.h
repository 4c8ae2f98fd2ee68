// The heap's spaces and its roots, shared by the allocator (heap.c), the collector and the tools.
//
// Objects are born in the nursery. One that outlives a collection moves to a survivor space, and
// after a second to the old space, unless the survivors are few. Large and pinned arrays have
// memory of their own, never move, and are old.
#ifndef RUNTIME_HEAP_H
#define RUNTIME_HEAP_H

#include "runtime/memory.h"

#ifndef COREC_DEBUG_RUNTIME
#define COREC_DEBUG_RUNTIME 0
#endif

// The collector copies this many words at once, and reads further ahead still, so every space has
// a kilobyte to spare at its end.
enum { COPY_WIDTH = 4 };

// Objects lie from `start` to `next`, and there is room up to `end`.
typedef struct {
  Word *start, *next, *end;
} Space;

typedef struct {
  Word *first, *end;
} Slots;

typedef struct LargeObject {
  struct LargeObject *next;
  size_t bytes;
  const HeapSite *site; // Under --profile-heap.
  bool marked;
  Word object[];
} LargeObject;

// A growable array of addresses.
typedef struct {
  Word **items;
  size_t count, capacity;
} Addresses;

typedef struct {
  Space nursery, survivors, old; // The nursery has no `next` while generated code holds that.
  LargeObject *large;
  size_t large_bytes;
  Addresses remembered; // Every slot outside the young generation that refers into it, and others,
  Addresses unscanned;  // but for those of these static and large objects.
  Limit limit;
  size_t peak; // The most that has been found alive without soft values, in a program with any.
  // Under --profile-heap, runs after each collection. It may bring the next major one forward.
  void (*watch)(bool major, const Word *sp, size_t *next_major);
} Heap;

// What COREC_STATS reports at exit.
typedef struct {
  bool wanted;
  size_t allocated_bytes; // Up to the last collection.
  size_t copied_bytes;
  size_t max_live_bytes; // As major collections found it.
  size_t collections, major_collections;
  int64_t gc_nanoseconds;
} Statistics;

extern Heap corec_heap;
extern Statistics corec_statistics;
extern Word *corec_roots;               // The start of the root stack, a plain array of references.
extern const Info corec_large_infos[2]; // For references, and for bytes.

SECTION_BOUNDS(Word, traced, TRACED_SECTION);
SECTION_BOUNDS(Word, pinned, PINNED_SECTION);

// Maps the heap, on a machine with so much memory.
void corec_start_heap(size_t memory);

// Arranges for the report at exit: any profiles, and then what COREC_STATS asks for.
void corec_start_statistics(void);
OPTIONAL void corec_report_profiles(void);

// Returns the processor time used so far.
int64_t corec_cpu_nanoseconds(void);

// Gives back the memory of a deep recursion that has returned. The roots now end at `sp`.
void corec_trim_stacks(Word *sp);

// Returns the bytes allocated since the last collection. While generated code has the heap pointer
// it is an estimate, good to a kilobyte, and only valid if statistics are wanted.
size_t corec_nursery_used(void);

// Makes room for more addresses.
void corec_grow_addresses(Addresses *addresses);

// Copies what is alive in the nursery and the survivor space into `survivors`, or into the old
// space. A major collection is given `condemned`, the old space before, which it copies too, and it
// marks large objects. In an `ageless` one, having survived before is no reason to be old.
void corec_copy_live(Space *survivors, bool ageless, Word *sp, const Space *condemned);

// Returns about how much of the old generation is alive. A collection must have just ended.
size_t corec_count_live(const Word *sp);

// Keeps or drops each soft value, once the roots are traced and the old space has `live` bytes.
OPTIONAL void corec_judge_soft_values(bool major, size_t live);
OPTIONAL extern Addresses corec_soft_variables[2];

// For soft values and finalisers: returns what a reference has become, or 0 if nothing has reached
// its object yet.
Word corec_survivor(Word reference);

// Keeps an object and all that it leads to after all, and returns what the reference becomes.
Word corec_revive(Word reference);

// Adds function(first, second), which must not call the program, to a list of what to do when a
// byte array dies, and returns the list. Given none, it starts one for the array with these bytes.
struct Finalisers *corec_finalisers_add(struct Finalisers *finalisers, void *bytes,
                                        Function function, void *first, void *second);

// Runs the finalisers of the arrays that this collection has not reached.
void corec_finalise_dead(bool major);

// Ends the program if a root, a survivor or an old object from `first_old` on is malformed or
// refers to freed space. These objects must have just been copied.
void corec_check_heap(const Word *sp, Word *first_old);

static inline void push_address(Addresses *addresses, Word *address) {
  if (addresses->count == addresses->capacity)
    corec_grow_addresses(addresses);
  addresses->items[addresses->count++] = address;
}

static inline Word tag_of(Word reference) {
  return reference & TAG_MASK;
}

static inline Word *object_of(Word reference) {
  return (Word *)(reference & ~(Word)TAG_MASK);
}

static inline const Info *info_of(const Word *object) {
  return (const Info *)object[0];
}

// Returns the value or the real thunk that a reference stands for.
static inline Word follow(Word reference) {
  while (tag_of(reference) == TAG_THUNK) {
    const Word *thunk = object_of(reference);
    if (tag_of(thunk[0]))
      return thunk[0];
    if (info_of(thunk)->kind != OBJECT_ALIAS)
      break;
    reference = thunk[THUNK_TARGET];
  }
  return reference;
}

static inline bool is_young(Word reference) {
  return reference - corec_young_start < corec_young_size;
}

static inline bool is_large(const Word *object) {
  return info_of(object) == &corec_large_infos[0] || info_of(object) == &corec_large_infos[1];
}

static inline LargeObject *large_object(Word *object) {
  return (LargeObject *)((char *)object - offsetof(LargeObject, object));
}

static inline bool in_space(Space space, const Word *object) {
  return object >= space.start && object < space.next;
}

static inline size_t space_used(Space space) {
  return bytes_between(space.start, space.next);
}

// Returns an object's size in words.
static inline size_t object_size(const Word *object, const Info *info) {
  if (info->kind == OBJECT_ARRAY)
    return ARRAY_ELEMENTS + object[ARRAY_LENGTH];
  if (info->kind == OBJECT_BYTES)
    return ARRAY_ELEMENTS + (object[ARRAY_LENGTH] + sizeof(Word) - 1) / sizeof(Word);
  return info->size;
}

// Returns the slots of an object that hold references. They end where the object does.
static inline Slots slots_of(Word *object, const Info *info) {
  if (__builtin_expect(info->kind < OBJECT_ARRAY, true))
    return (Slots){object + info->size - info->pointer_count, object + info->size};
  Word *end = object + object_size(object, info);
  return (Slots){info->kind == OBJECT_ARRAY ? object + ARRAY_ELEMENTS : end, end};
}

#endif
