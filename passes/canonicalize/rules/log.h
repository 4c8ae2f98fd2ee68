// The count of what patterns and rules have done, and the budget that makes them stop.
#ifndef PASSES_CANONICALIZE_RULES_LOG_H
#define PASSES_CANONICALIZE_RULES_LOG_H

#include "passes/canonicalize/rewriter.h"
#include "support/map.h"

typedef struct PatternIndex PatternIndex;
typedef struct RuleIndex RuleIndex;

// A place where a rule was tried and did not fire.
typedef struct {
  size_t nearness; // 0 if there is no such place.
  Span span;
  const char *function, *call, *reason;
} Miss;

// One for each pattern and rule.
typedef struct {
  const char *name;
  const Rule *rule;  // Null for a pattern.
  bool switched_off; // By the user, or by the budget.
  size_t firings, firings_for_user;

  // These three are kept only for the user's rules.
  Map by_function;     // Function -> source position -> firings.
  size_t latest_count; // The firings at the place where it last fired,
  size_t latest_time;  // and the log's clock then.

  Miss nearest_miss;
} Tally;

struct RewriteLog {
  Arena *arena;
  PatternIndex *patterns;
  RuleIndex *rules;
  VECTOR(Tally *) tallies;
  Map source_sizes; // Of the user's functions, as the frontend made them.
  Map users_cases;  // Where they have a `case`; passes put theirs at the places of calls.
  size_t program_size;
  size_t clock; // Counts the firings of the user's rules.
};

// Adds a tally, which is switched off if --disable-rule names it.
Tally *tally_new(const PassContext *context, RewriteLog *log, const char *name, const Rule *rule);

// Counts a firing, traces it if asked to, and switches off whatever has spent its budget.
void log_firing(const Rewriter *rw, Tally *tally, const Expr *before, const Expr *after);

// Tells whether --trace-rewrites may yet have to say why this rule never fired.
bool wants_misses(const Rewriter *rw, const Tally *tally);

// Keeps a miss if it is the nearest so far. `progress` is how much of the left side did match.
void log_miss(const Rewriter *rw, Tally *tally, const Expr *call, size_t progress,
              const char *reason);

#endif
