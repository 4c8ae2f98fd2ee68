// What --trace-rewrites and --explain would print, kept for the driver to show in its own way.
#ifndef PASSES_EXPLAIN_JOURNAL_H
#define PASSES_EXPLAIN_JOURNAL_H

#include "core/expr.h"
#include "support/map.h"

// A rewrite in the user's code.
typedef struct {
  const char *name;
  bool is_rule;
  Span place;
  const Var *function; // The top-level binding that holds it.
  const char *before, *after, *context;
} Firing;

typedef enum {
  NOTE_FUNCTION,   // What became of one. It opens a paragraph of the report.
  NOTE_UNBOXED,    // A value that costs nothing.
  NOTE_BOXED,      // A value that keeps its box.
  NOTE_SHARED,     // Work that the compiler moved out of a function, to be done once.
  NOTE_ALLOCATION, // What a line builds on the heap.
} NoteKind;

// A line of the explanation.
typedef struct {
  NoteKind kind;
  Span place;
  const char *text;
  bool minor; // Nobody can act on it, so only --explain=all prints it.
} Note;
typedef VECTOR(Note) Notes;

// All of it is in the program's arena.
typedef struct Journal {
  VECTOR(Firing) firings; // The driver may take them away between passes.
  Notes notes;
  Map allocations; // From each Expr of the prepared program that allocates, to words for what.
  Map places;      // From each Expr of it to the user's Span that answers for it, if there is one.
} Journal;

#endif
