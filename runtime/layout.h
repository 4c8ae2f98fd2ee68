// How values lie in memory, and what generated code needs from the runtime. The code generator
// includes this header, so that both sides take the layout from one place.
#ifndef RUNTIME_LAYOUT_H
#define RUNTIME_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Word;

// The low bits of a reference say what is known of the object without reading it.
//
// A constructor with fields has its number among those with fields, counted from TAG_FIRST. A
// function has its arity. Arrays and mutable variables have TAG_FIRST.
enum {
  TAG_THUNK = 0,
  TAG_FIRST = 1,
  TAG_MANY = 6,      // This number or a higher one: Info.index tells which.
  TAG_IMMEDIATE = 7, // No object: the other bits are a constructor's index, or a character.
  TAG_MASK = 7,
  TAG_BITS = 3,
  CHARACTER_BASE = 1 << 21, // Added to a character, to keep it apart from any index.
  IMMEDIATE_BITS = 22,      // No heap lies at so low an address.
};

typedef enum {
  OBJECT_VALUE,    // A constructor, a function or a mutable variable.
  OBJECT_THUNK,    // Also a blackhole, which is a thunk under evaluation.
  OBJECT_SELECTOR, // A thunk that takes word `index` of the constructor in its THUNK_TARGET.
  OBJECT_BOXING,   // The same for a raw word. `keeps` is the box's Info and tag; or 0 for a Char.
  OBJECT_ALIAS,    // A thunk that has the same value as its THUNK_TARGET.
  OBJECT_ARRAY,    // Its length counts references.
  OBJECT_BYTES,    // Its length counts bytes.
} ObjectKind;

// An object is a header that points to its Info, then raw words, then references.
//
// A thunk is updated by writing its value over its header. A value has a tag and the address of an
// Info has none, so a thunk needs no word of its own for the result.
typedef struct {
  const void *code;
  Word keeps;             // Leads to the top-level thunks that the code may need; or 0.
  uint32_t size;          // In words, with the header. For an array, without the elements.
  uint32_t pointer_count; // How many of the last words are references.
  uint32_t kind;          // An ObjectKind.
  uint32_t index;         // A constructor's index, a function's arity or a selector's word.
} Info;

// Places in objects, in words.
enum {
  THUNK_TARGET = 1,
  THUNK_MIN_SIZE = 2, // Any thunk may become an alias.
  PARTIAL_ARITY = 1,  // A partial application holds its own arity; its Info.index is 0.
  VARIABLE_VALUE = 1,
  ARRAY_LENGTH = 1,
  ARRAY_ELEMENTS = 2,
};

// A soft variable is an OBJECT_VALUE of raw words. It starts with SOFT_EMPTY and no drops.
enum { SOFT_EMPTY = (1 << (IMMEDIATE_BITS + TAG_BITS)) - 1, SOFT_DROPS = VARIABLE_VALUE + 1 };

// Static objects that the collector must see are gathered by the linker.
#define TRACED_SECTION "corec_traced" // Top-level thunks that may die, and what leads to them.
#define PINNED_SECTION "corec_pinned" // Top-level thunks that are always alive.
#define SITES_SECTION "corec_sites"   // The Sites of either profile.
#define HEAP_SITES_SECTION "corec_heap_sites" // The HeapSites of --profile-heap.

// A source line that makes objects of one kind. Under --profile-alloc, generated code counts them.
typedef struct {
  const char *kind, *place;
  size_t bytes, objects;
  const struct Path *heaviest; // In a census, the way by which most of them are held.
} Site;

// Under --profile-heap, each place that allocates gives its objects an Info of their own.
typedef struct {
  Info info;
  const Site *site;
} HeapSite;

// A program that is built for a profile calls one of these first. `chart` is a path, or null.
void corec_profile_allocation(void);
void corec_profile_heap(const char *chart);

// Under --profile-heap, gives a new array its site, whose Info.kind is the array's.
void corec_label_array(Word array, const HeapSite *site);

// Code allocates first and compares with the limit afterwards, so the nursery has slack beyond it.
extern Word *corec_heap_limit;

// The addresses of the young generation.
extern Word corec_young_start, corec_young_size;

extern const Info corec_array_info, corec_bytes_info;

// Collects garbage. The roots end at `sp`. Returns the new heap pointer.
Word *corec_collect(Word *hp, Word *sp);

// Notes that a slot outside the young generation now refers into it.
void corec_remember(Word *slot);

typedef struct {
  Word *hp;
  Word object;
} Allocation;

// Each of these may collect. Bytes are not cleared.
Allocation corec_new_array(Word *hp, Word *sp, int64_t length, Word element);
Allocation corec_new_bytes(Word *hp, Word *sp, int64_t length);

// These bytes never move, and start at a multiple of 16.
Allocation corec_new_pinned_bytes(Word *hp, Word *sp, int64_t length);

// Fills a soft variable with an evaluated value, unless it is full; see soft.c. `drops` is a word
// for each such write in the program, which starts as 0. It neither allocates nor collects.
void corec_write_soft(Word variable, Word value, Word *drops);

// Generated code that C can call. It returns the heap pointer.
typedef Word *Entry(Word *hp, Word *sp, Word *arguments);

// Starts the runtime if need be, and runs the entry on the program's stack. `slack` bounds the
// bytes that the code allocates between two comparisons with the limit.
void corec_enter(Entry *entry, Word *arguments, size_t slack);

// How a `try#` ends. All but the first two are failures, which carry a message. The library has
// further kinds of failure, which pass through unread.
typedef enum {
  OUTCOME_RETURNED,
  OUTCOME_THROWN,
  FAILURE_ERROR,
  FAILURE_DIVIDE_BY_ZERO,
  FAILURE_OVERFLOW,
  FAILURE_LOOP,
  FAILURE_PATTERN_MATCH,
  FAILURE_RECORD_SELECTOR,
  FAILURE_RECORD_CONSTRUCTION,
  FAILURE_RECORD_UPDATE,
  FAILURE_NO_METHOD,
  FAILURE_RATIO,
  FAILURE_IO,
} FailureKind;

// In a program with handlers, this immediate follows each thunk that waits on the root stack for
// its value. An exception in flight is an array with these elements.
enum { UPDATE_MARK = (CHARACTER_BASE - 1) << TAG_BITS | TAG_IMMEDIATE };
enum { THROWN_KIND, THROWN_PAYLOAD, THROWN_RETHROW, THROWN_LENGTH };

// Set while a foreign import that may call back is running: how corec_enter then runs an entry.
extern void (*corec_reenter)(Entry *entry, Word *arguments);

// Runs the program. Generated code defines it.
void corec_main(void);

#endif
