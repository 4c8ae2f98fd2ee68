// The local rewrites that the canonicalizer tries on each node: patterns in C, and then rules.
#ifndef PASSES_CANONICALIZE_PATTERNS_PATTERNS_H
#define PASSES_CANONICALIZE_PATTERNS_PATTERNS_H

#include "passes/canonicalize/rewriter.h"
#include "support/text.h"

// Returns what the best pattern or rule that applies puts in the node's place, or null.
//
// The node is a primop, a constructor, a call or a case. Of a case only the scrutinee need be
// canonical: the result may reuse its binders and the bodies of its alternatives, each at most
// once.
Expr *try_rewrites(Rewriter *rw, const Expr *node);

// Appends a line for each pattern, and for each rule of `program` unless that is null.
void list_rewrites(Text *text, const Program *program);

// Tells whether --disable-rule may name this: it is a pattern, or one of the program's rules.
bool is_rewrite_name(const Program *program, const char *name);

#endif
