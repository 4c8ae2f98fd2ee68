// Finding the name that a misspelt one was meant to be.
#ifndef FRONTEND_SOURCE_SUGGEST_H
#define FRONTEND_SOURCE_SUGGEST_H

#include <stddef.h>

typedef struct {
  const char *written;
  const char *best; // The first of the nearest candidates so far; null while none is near.
  size_t limit;     // A better candidate must cost less than this.
} NearMiss;

// Starts a search for what `written` may have meant.
NearMiss near_miss_start(const char *written);

// Allows no more than this many edits, however long the name is.
void near_miss_tighten(NearMiss *near, size_t edits);

// Makes the candidate the best if it is nearer than all before it.
void near_miss_consider(NearMiss *near, const char *candidate);

#endif
