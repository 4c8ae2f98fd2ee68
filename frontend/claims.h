// A file's rules as a program that tests them, for `corec check-rules`.
#ifndef FRONTEND_CLAIMS_H
#define FRONTEND_CLAIMS_H

#include "frontend/frontend.h"

// A rule at one choice of types for its type variables.
typedef struct {
  size_t index;      // The program tests it when given this number.
  const char *types; // Its instances, such as "Num Int"; or null if it has none.
} Claim;

typedef struct {
  Name name;
  Span span;
  VECTOR(Claim) claims;
  const char *obstacle; // Why it has no claims.
} ClaimedRule;
typedef VECTOR(ClaimedRule) ClaimedRules;

// Reads a file, lists its rules, and returns a program without rules whose `main` is `checkClaims`
// of Corec.Check.Search. Returns null after reporting errors.
Program *read_claims(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics,
                     ClaimedRules *rules);

#endif
