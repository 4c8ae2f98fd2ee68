// What the canonicalizer's driver offers to patterns and rules.
//
// A rewrite is shown one node whose operands are already canonical, and may look at what defines
// them. It returns null, or a new expression to stand in the node's place, which the driver then
// canonicalizes in turn. It changes nothing that it is shown, binds only new variables, and may use
// any atom that it found in the node or in a definition.
#ifndef PASSES_CANONICALIZE_REWRITER_H
#define PASSES_CANONICALIZE_REWRITER_H

#include "core/table.h"
#include "passes/pass.h"

typedef struct {
  Arena *arena; // The program's.
  PassContext *context;
  VarTable *facts; // The driver's own; see facts.h.
  int phase;
  const Var *function; // The top-level binding that is being rewritten.
  bool at_rest;        // The last sweep over it changed nothing, so what fails now fails for good.
} Rewriter;

// Returns the expression that defines an operand, or null: the value of its `let` or top-level
// binding, the scrutinee that it names, or the constructor that an enclosing `case` found in it.
const Expr *definition_of(const Rewriter *rw, Atom operand);

// Tells whether it calls a known function with too few arguments. Only one that rules wait for
// stays.
bool is_partial_application(const Rewriter *rw, const Expr *expr);

// Tells whether an operand needs no evaluation.
bool is_evaluated(const Rewriter *rw, Atom operand);

// Tells whether the work in an operand's definition is still wanted once this use is gone, or
// would be repeated if done here: it has other uses, has run already, or is outside a lambda.
bool is_shared(const Rewriter *rw, Atom operand);

#endif
