// Where inlined code came from, for debuggers and reports.
//
// Say that `main` calls `f` on line 9, `f` calls `g` on line 5, and `g` adds on line 2. Once both
// calls are inlined, the addition has the frames (g, line 2), (f, line 5) and (null, line 9): what
// a backtrace would have shown there.
#ifndef CORE_INLINED_H
#define CORE_INLINED_H

#include "core/expr.h"

typedef struct InlineFrame {
  const Var *function; // Null in the last frame, which is the function that now holds the code.
  Span place;          // Within that function, as the frontend gave it; may be empty.
  const struct InlineFrame *caller;
} InlineFrame;

// Gives frames to all of `copy`, which is the body of `function` and is to replace the call `site`.
// Call it before anything changes the copy's spans.
void note_inlining(Arena *arena, Expr *copy, const Var *function, const Expr *site);

// Returns where an expression was written, which may be in the library even if its span is not.
Span written_place(const Expr *expr);

#endif
