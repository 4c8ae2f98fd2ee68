// RULES pragmas: what the other passes must know so that rules get their turn, and the log of all
// that patterns and rules have done.
#ifndef PASSES_CANONICALIZE_RULES_RULES_H
#define PASSES_CANONICALIZE_RULES_RULES_H

#include "passes/canonicalize/rewriter.h"

// Starts the log, with a budget in proportion to the program. Call it before any rule is dropped,
// once the context has its program, options and diagnostics.
RewriteLog *rewrite_log_new(PassContext *context);

// Ends the log. For --trace-rewrites, prints the counts and why each idle rule did not fire.
void rewrite_log_finish(PassContext *context);

// Tells whether a function is on the left side of a rule that may fire in this phase or a later
// one, so that it must not be inlined or split yet.
bool awaits_rules(const Rewriter *rw, const Var *function);

// The same, where there is no rewriter.
bool awaits_rules_in_phase(const PassContext *context, int phase, const Var *function);

// The same, but counting only rules that mention a dictionary.
bool awaits_dictionary_rules(const PassContext *context, int phase, const Var *function);

// Tells whether such a rule looks for a call of the function in an argument.
bool is_rule_operand(const Rewriter *rw, const Var *function);

#endif
