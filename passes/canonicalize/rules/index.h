// The program's rules, filed under the functions that their left sides name.
#ifndef PASSES_CANONICALIZE_RULES_INDEX_H
#define PASSES_CANONICALIZE_RULES_INDEX_H

#include "passes/canonicalize/rules/log.h"
#include "passes/canonicalize/rules/term.h"
#include "support/text.h"

typedef struct {
  const Rule *rule;
  Tally *tally;
  LeftSide left;
  Map right_uses; // The set of variables on its right side.
  bool readable;  // If not, it was warned of and is filed nowhere.
  bool mentions_dictionary;
  bool only_stores; // Its right side returns or stores what was matched, and does no other work.
} IndexedRule;
typedef VECTOR(IndexedRule *) IndexedRules;

// Reads each rule, gives it a tally in the log, and warns of those that can never match.
RuleIndex *index_rules(PassContext *context, RewriteLog *log);

// Returns the rules for calls of a function: the user's and then the library's, as they are
// written.
IndexedRules rules_for(const PassContext *context, const Var *function);

// Returns what the first rule that matches a call puts in its place, or null.
Expr *try_rules(Rewriter *rw, const Expr *node);

// Says why one of the user's rules has neither fired nor missed.
const char *why_never_tried(const PassContext *context, const Tally *tally);

// Appends a line for each rule.
void list_rules(Text *text, const Program *program);

#endif
