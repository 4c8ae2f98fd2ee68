// What every pass is given.
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "core/program.h"
#include "support/diagnostics.h"

typedef VECTOR(const char *) StringVector;

typedef enum {
  EXPLAIN_NOTHING,
  EXPLAIN_AS_TEXT,
  EXPLAIN_AS_JSON,
  EXPLAIN_ALL_AS_TEXT
} ExplainFormat;

typedef struct {
  int level;                   // 0, 1 or 2.
  StringVector only_passes;    // If not empty, these run in place of the level's optional passes.
  StringVector disabled;       // The NAME of each -fno-NAME.
  StringVector disabled_rules; // Patterns and rules.
  bool lint;                   // Checks the program after each pass.
  bool trace_rewrites;         // Prints to standard error.
  bool blame_callers;          // For a profile; see explain/blame.h.
  bool note_inlining;          // Fills in Expr.inlined.
  ExplainFormat explain;       // Prints to standard output.
  struct Journal *journal;     // If set, receives the rewrites and the explanation.

  // If set, called after each pass that ran.
  void (*after_pass)(void *observer, const char *name, const Program *program, double seconds);
  void *observer;
} PassOptions;

// Rules run in phases 2, 1 and 0. In PHASE_USERS, which comes first and counts as phase 2 for
// activations, only those that go first do. In PHASE_FINAL none does.
enum { PHASE_USERS = 3, PHASE_FIRST = 2, PHASE_FINAL = -1 };

typedef struct RewriteLog RewriteLog;
typedef struct Remarks Remarks;

typedef struct {
  Program *program;
  const PassOptions *options;
  Diagnostics *diagnostics;
  Arena *scratch;       // Emptied after each pass.
  bool changed;         // A pass sets this if it did something that another round could build on.
  int phase;            // In STAGE_RULES, the next one.
  int last_phase;       // Canonicalize stops after this one.
  bool note_inlining;   // As the option, or as a report needs.
  RewriteLog *rewrites; // What has fired so far.
  Remarks *remarks;     // What the analyses found, for --explain.
} PassContext;

// Tells whether the user left a pass, or a named part of one, switched on.
bool pass_enabled(const PassContext *context, const char *name);

#endif
