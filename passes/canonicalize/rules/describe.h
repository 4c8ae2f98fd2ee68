// Code as --trace-rewrites shows it: on one line, with operands written as the expressions that
// define them. Descriptions last until the pass ends.
#ifndef PASSES_CANONICALIZE_RULES_DESCRIBE_H
#define PASSES_CANONICALIZE_RULES_DESCRIBE_H

#include "passes/canonicalize/rewriter.h"

// Both terms are whole, and a name means the same variable in both.
typedef struct {
  const char *before, *after;
  const char *context; // Lists the local variables that they use and do not bind; may be empty.
} RewriteText;

// Describes a node that the driver has shown to the rewrites, and what one returned for it.
RewriteText describe_rewrite(const Rewriter *rw, const Expr *node, const Expr *result);

// Each describes such a node, or one of its operands.
const char *describe_node(const Rewriter *rw, const Expr *node);
const char *describe_operand(const Rewriter *rw, Atom operand);

#endif
