// Soft sharing: a value that the optimiser shares, and the program did not, is kept only while it
// is small enough.
//
//   score n = table ! n                    where table = ...    -- should be built once
//   count k = length (filter (> k) noise)  where noise = ...    -- too long to keep
//
// Either value waits between calls in a *soft variable*, which the collector does not trace. When
// all else is traced, it measures what only that variable leads to, and if that is too much it
// empties the variable. The next call then computes the value again, as the program said.
#include "runtime/heap.h"
#include <stdlib.h>

// What all soft values together may hold, besides a share of the most that the program has needed.
#define ALLOWANCE (COREC_DEBUG_RUNTIME ? 16 * KILOBYTE : 4 * MEGABYTE)

// A value that grows by this much between two collections costs more to copy than to compute.
#define FAST_GROWTH (ALLOWANCE / 32)

// One that has been dropped is taken for a stream on less evidence.
#define SLOW_GROWTH (ALLOWANCE / 256)

// The full variables, each followed by its expression's count of drops, in the order in which they
// were filled. A minor collection reads only the second list: those that are young or have a young
// value.
Addresses corec_soft_variables[2];

typedef struct {
  bool major;
  size_t room; // What the limit on the heap leaves for soft values.
  size_t kept;
  Space counted;     // By a minor collection.
  Addresses visited; // Each object is followed by its header, which is a mark for the while.
} Judge;

static void fill(Word *variable, Word value, Word *drops) {
  bool young = is_young((Word)variable) || is_young(value);
  variable[VARIABLE_VALUE] = value;
  push_address(&corec_soft_variables[young], variable);
  push_address(&corec_soft_variables[young], drops);
}

void corec_write_soft(Word variable, Word value, Word *drops) {
  if (object_of(variable)[VARIABLE_VALUE] == SOFT_EMPTY)
    fill(object_of(variable), value, drops);
}

// Queues an object that nothing has reached yet, and returns the bytes to count for it.
static size_t visit(Judge *judge, Word reference) {
  static const Info VISITED = {.kind = OBJECT_THUNK};
  reference = follow(reference);
  Word *object = object_of(reference);
  if (corec_survivor(reference) || info_of(object) == &VISITED)
    return 0;
  size_t bytes = object_size(object, info_of(object)) * sizeof(Word);
  push_address(&judge->visited, object);
  push_address(&judge->visited, (Word *)object[0]);
  object[0] = (Word)&VISITED;
  return judge->major || in_space(judge->counted, object) ? bytes : 0;
}

// Returns the bytes that keeping a value would add, and stops soon after `most`. A minor collection
// counts only what the value has gained since it was made, or since the last collection.
static size_t measure(Judge *judge, Word value, size_t most) {
  judge->counted = corec_heap.nursery;
  if (in_space(judge->counted, object_of(value)))
    judge->counted.start = object_of(value);
  Addresses *visited = &judge->visited;
  size_t bytes = visit(judge, value);
  for (size_t i = 0; i < visited->count && bytes <= most; i += 2) {
    Slots slots = slots_of(visited->items[i], (const Info *)visited->items[i + 1]);
    for (const Word *slot = slots.first; slot < slots.end; slot++)
      bytes += visit(judge, *slot);
  }
  for (; visited->count; visited->count -= 2)
    *visited->items[visited->count - 2] = (Word)visited->items[visited->count - 1];
  return bytes;
}

// After 2, 8, 32... drops a value is left to grow again: being built so often may earn it a place.
static bool is_on_trial(Word drops) {
  return __builtin_popcountll(drops) == 1 && __builtin_ctzll(drops) % 2 == 1;
}

// Returns how much a variable's value may hold, given how often it has been dropped, and how many
// other variables for the same expression have been.
static size_t allowance(const Judge *judge, Word drops, Word others) {
  if (drops && !is_on_trial(drops))
    return SLOW_GROWTH;
  // A minor collection can end a stream before it is promoted. A small heap gives it the benefit of
  // the doubt, since a major collection will come soon.
  if (!judge->major) {
    bool spared = drops || (others ? is_on_trial(others) : corec_heap.peak < ALLOWANCE);
    return spared ? SIZE_MAX : FAST_GROWTH;
  }
  // The peak is measured before the heap has doubled, so twice the peak covers any table that the
  // program has held whole. A value that has been dropped is one that is only ever walked.
  size_t all = drops ? 3 * ALLOWANCE + corec_heap.peak / 4 : ALLOWANCE + 2 * corec_heap.peak;
  all = smaller(all, judge->room);
  return all - smaller(all, judge->kept);
}

static void judge_variable(Judge *judge, Word *before, Word *drops) {
  Word *after = object_of(corec_survivor((Word)before | TAG_FIRST));
  Word value = before[VARIABLE_VALUE];
  // One that seems dead is emptied too, since a value that is kept later may lead to it.
  (after ? after : before)[VARIABLE_VALUE] = SOFT_EMPTY;
  if (!after)
    return;
  size_t most = allowance(judge, after[SOFT_DROPS], *drops);
  size_t bytes = most == SIZE_MAX ? 0 : measure(judge, value, most);
  if (bytes > most) {
    *drops += after[SOFT_DROPS]++ == 0;
    return;
  }
  judge->kept += bytes;
  fill(after, corec_revive(value), drops);
}

void corec_judge_soft_values(bool major, size_t live) {
  Addresses lists[] = {major ? corec_soft_variables[0] : (Addresses){0}, corec_soft_variables[1]};
  corec_soft_variables[1] = (Addresses){0};
  if (major) {
    corec_soft_variables[0] = (Addresses){0};
    for (const LargeObject *large = corec_heap.large; large; large = large->next)
      live += large->marked ? large->bytes : 0;
    corec_heap.peak = larger(corec_heap.peak, live);
  }
  Judge judge = {.major = major, .room = (larger(corec_heap.limit.bytes, live) - live) / 2};
  for (const Addresses *list = lists; list < lists + 2; list++) {
    for (size_t i = 0; i < list->count; i += 2)
      judge_variable(&judge, list->items[i], list->items[i + 1]);
    free((void *)list->items);
  }
  free((void *)judge.visited.items);
}
