// Strictness analysis: which values are sure to be evaluated, and how deeply.
#ifndef PASSES_ANALYSIS_STRICTNESS_H
#define PASSES_ANALYSIS_STRICTNESS_H

#include "passes/analysis/demand.h"
#include "passes/analysis/flow.h"
#include "support/map.h"

// A variable that is sure to be evaluated once `site` is reached.
typedef struct {
  Expr *site;
  Var *var;
  Atom *operand; // Where the site passes or stores it; null if the site is a loop that uses it.
} EarlyUse;

typedef struct {
  const Demand *result; // What every caller does with the result.
  DemandType type;      // Of a call, apart from the demands on its parameters.
  bool is_observed;     // A handler may see what it has written. See Note [Writes before a throw].
  Readers result_readers, readers;
  VECTOR(EarlyUse) early_uses; // For a top-level binding: all that are inside it.
} DemandSignature;

typedef struct {
  Solver solver;
  Flow *flow;
  const Demand **demands;      // On each parameter and `let`, by variable number.
  DemandSignature *signatures; // By function number.
  bool keeps_steps;
  Map steps; // If so, the DemandType of each expression, from which --explain draws its reasons.
} Strictness;

// Analyses the whole program.
Strictness *analyse_strictness(Flow *flow, bool keeps_steps);

// Tells whether the expression is a call or a variable that is known never to return.
bool never_returns(const Strictness *strictness, const Expr *expr);

#endif
