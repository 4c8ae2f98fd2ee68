#include "frontend/source/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 63, CASE_COST = 1, EDIT_COST = 4 };

static size_t smaller(size_t left, size_t right) {
  return left < right ? left : right;
}

static size_t replacement_cost(char from, char to) {
  if (from == to)
    return 0;
  return tolower((unsigned char)from) == tolower((unsigned char)to) ? CASE_COST : EDIT_COST;
}

// The edit distance, where swapping two neighbours is one edit.
static size_t distance(const char *from, size_t from_length, const char *to, size_t to_length) {
  size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= from_length; i++)
    cost[i][0] = i * EDIT_COST;
  for (size_t j = 0; j <= to_length; j++)
    cost[0][j] = j * EDIT_COST;
  for (size_t i = 1; i <= from_length; i++)
    for (size_t j = 1; j <= to_length; j++) {
      size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + EDIT_COST;
      best = smaller(best, cost[i - 1][j - 1] + replacement_cost(from[i - 1], to[j - 1]));
      bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      cost[i][j] = swapped ? smaller(best, cost[i - 2][j - 2] + EDIT_COST) : best;
    }
  return cost[from_length][to_length];
}

// One edit is allowed for every three characters, and never more than three.
NearMiss near_miss_start(const char *written) {
  size_t edits = smaller(strlen(written) / 3, 3);
  return (NearMiss){.written = written, .limit = (edits + 1) * EDIT_COST};
}

void near_miss_tighten(NearMiss *near, size_t edits) {
  near->limit = smaller(near->limit, (edits + 1) * EDIT_COST);
}

void near_miss_consider(NearMiss *near, const char *candidate) {
  size_t written_length = strlen(near->written), length = strlen(candidate);
  if (written_length > LONGEST_NAME || length > LONGEST_NAME)
    return;
  size_t cost = distance(near->written, written_length, candidate, length);
  if (cost && cost < near->limit) {
    near->best = candidate;
    near->limit = cost;
  }
}
