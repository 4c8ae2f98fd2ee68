// Short descriptions of code for --trace-rewrites: on one line, with operands written as the
// expressions that define them, and cut off at a fixed depth. They last until the pass ends.
#ifndef PASSES_CANONICALIZE_RULES_DESCRIBE_H
#define PASSES_CANONICALIZE_RULES_DESCRIBE_H

#include "passes/canonicalize/rewriter.h"

// Describes a node that the driver has shown to the rewrites.
const char *describe_node(const Rewriter *rw, const Expr *node);

// Describes what a rewrite returned for that node.
const char *describe_result(const Rewriter *rw, const Expr *node, const Expr *result);

// Describes one of its operands.
const char *describe_operand(const Rewriter *rw, Atom operand);

#endif
