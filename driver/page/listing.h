// Cuts LLVM's textual output into functions, and reads each instruction's line out of its debug
// information, which is then left out.
#ifndef DRIVER_PAGE_LISTING_H
#define DRIVER_PAGE_LISTING_H

#include "passes/pass.h"

typedef struct {
  const char *text;
  size_t origin; // The line that it was generated from, or 0.
} ListedLine;

typedef struct {
  VECTOR(ListedLine) lines;
  size_t origin; // The first that any of its lines has.
} ListedFunction;
typedef VECTOR(ListedFunction) Listing;

// Each reads a module that has line tables.
Listing list_llvm(Arena *arena, const char *module);
Listing list_assembly(Arena *arena, const char *module);

// Returns the lines of a text, without their ends.
StringVector split_lines(Arena *arena, const char *text);

#endif
