// Which place in the user's code answers for an allocation.
//
//   main = print (map (* 2) xs)
//
// The list cells are built in the library's `map`, and a derived `show` or a field selector has the
// position of a `data` declaration. Nobody can change either, so the call that led there is blamed.
//
//   over lens f = runIdentity . lens (Identity . f)
//   heal = over traverse cure
//
// Here that call is `lens (...)`, but it was `heal` that chose what it calls. Where inlining tells
// who did, they are blamed instead.
#ifndef PASSES_EXPLAIN_BLAME_H
#define PASSES_EXPLAIN_BLAME_H

#include "core/program.h"
#include "support/map.h"

typedef struct {
  Arena *arena;
  Map declarations; // The source positions that the frontend gave to functions of its own making.
  Map relays;       // Those at which a function calls one of its parameters.
} Blame;

// Looks at a program that no pass has changed yet.
Blame blame_new(Arena *arena, const Program *program);

// Tells whether a place is in the user's code, and is more than a declaration.
bool can_be_blamed(const Blame *blame, Span place);

// Returns the place to blame for an expression. `enclosing` is that of its parent. `caller` is that
// of the call of its top-level function, if that is not the user's; or else is empty.
Span blamed_place(const Blame *blame, const Expr *expr, Span enclosing, Span caller);

// Returns something that all places on one line have in common.
const void *line_key(Span place);

// For a profile: moves every expression of a prepared program to the place that is blamed for it.
// Each line of the user's gets its own copies of the library functions that allocate for it.
void blame_callers(const Blame *blame, Program *program);

#endif
