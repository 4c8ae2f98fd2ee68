// A mutator for all the targets. Changing random bytes seldom gives a program that gets past the
// parser, so most changes put one of the input's own words or lines in another place.
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// libFuzzer has the first, and calls the second. Both return the new size.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct {
  size_t start, length;
} Stretch;

static bool belongs(uint8_t byte, bool is_line) {
  return is_line ? byte != '\n' : isalnum(byte) || byte == '_' || byte == '#';
}

// Returns the word or the line around a random byte; it may be empty.
static Stretch random_stretch(const uint8_t *data, size_t size, bool is_line, unsigned *seed) {
  size_t start = (size_t)rand_r(seed) % size, end = start;
  while (start > 0 && belongs(data[start - 1], is_line))
    start--;
  while (end < size && belongs(data[end], is_line))
    end++;
  return (Stretch){start, end - start};
}

// A word replaces one that starts in the same case, so that a type stays a type.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  enum { TRIES = 20, LONGEST = 200 };
  int choice = rand_r(&seed) % 8;
  bool is_line = choice == 2, is_random = choice < 2;
  for (int i = 0; i < TRIES && size && !is_random; i++) {
    Stretch from = random_stretch(data, size, is_line, &seed);
    Stretch to = random_stretch(data, size, is_line, &seed);
    size_t end = to.start + to.length, new_size = size - to.length + from.length;
    if (!from.length || !to.length || from.length > LONGEST || new_size > max_size ||
        !isupper(data[from.start]) != !isupper(data[to.start]))
      continue;
    uint8_t copy[LONGEST];
    memcpy(copy, data + from.start, from.length);
    memmove(data + to.start + from.length, data + end, size - end);
    memcpy(data + to.start, copy, from.length);
    return new_size;
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

#endif
