// The user's files, and the top-level definitions in them. The page calls such a definition a unit,
// and files under it all the code that is made from it: workers, lifted functions and constants.
#ifndef DRIVER_PAGE_OUTLINE_H
#define DRIVER_PAGE_OUTLINE_H

#include "core/program.h"
#include "support/text.h"

typedef struct {
  const Var *var;
  size_t first, last; // Its lines.
} Unit;

// Lines count from 1, and run on through all the files.
typedef struct {
  VECTOR(const SourceFile *) files;
  VECTOR(Unit) units; // In the order of their lines.
} Outline;

// Looks at a program that no pass has changed yet.
Outline outline_of(Arena *arena, const Program *program);

// Returns the line that a place starts on, or 0 if it is not in the user's files.
size_t outline_line(const Outline *outline, Span place);

// Returns the index of the unit that a top-level variable comes from, or -1 for the library's.
int unit_of(const Outline *outline, const Var *var);

// Appends two members of an object:
//
//   files   [{path, lines}], where a line is [the number to show or 0 to hide it, text]
//   units   [{name, first, last, generated}]
void append_outline(Text *json, const Outline *outline);

#endif
