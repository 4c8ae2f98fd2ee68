// Matching the left side of a rule against a call.
#ifndef PASSES_CANONICALIZE_RULES_MATCH_H
#define PASSES_CANONICALIZE_RULES_MATCH_H

#include "passes/canonicalize/rewriter.h"
#include "passes/canonicalize/rules/term.h"

typedef struct {
  Atom value;
  bool bound;
  bool in_lambda; // It is the parameter of a lambda that was matched, and means nothing outside.
} MatchSlot;

// The caller sets the first three fields and zeroes the rest.
typedef struct {
  const Rewriter *rw;
  bool may_share; // The right side does no work, so it may match work that others need.
  bool explains;  // A failure should give its reason.

  const LeftSide *left;
  MatchSlot *slots;
  size_t progress; // How many terms matched.
  const char *reason;
} Match;

// Tells whether the first of `args` match the left side's, and if so fills the slots.
bool match_arguments(Match *match, const LeftSide *left, const Atom *args);

// If the function of a call is defined as a partial application, makes the two one call, and tells
// whether it did.
bool absorb_partial_application(const Rewriter *rw, Call *call);

#endif
