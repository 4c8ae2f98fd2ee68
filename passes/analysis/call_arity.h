// Call arity: how many arguments every use of a variable supplies.
#ifndef PASSES_ANALYSIS_CALL_ARITY_H
#define PASSES_ANALYSIS_CALL_ARITY_H

#include "core/uses.h"
#include "support/map.h"

// A list of arguments, by their types, and what a function gives for them.
typedef struct {
  const Type *const *types;
  size_t count;
  const Type *result;
} Arity;

// Tells whether a type shows that it takes those arguments and gives that result.
bool type_takes(const Type *type, Arity arity);

typedef struct CallArities CallArities;

// Analyses the whole program. `twins` may be null; it maps top-level functions to copies of them,
// and a call that supplies more than such a function takes is then counted as one of the copy.
CallArities *analyse_call_arity(const UseIndex *index, const Map *twins);

// Returns the arguments that a bound variable can take at once with no work repeated, or null if
// they are no more than it takes already.
const Arity *higher_arity(const CallArities *arities, const Var *var);

// Returns the function of which a call was counted as a use.
Var *counted_callee(const CallArities *arities, const Expr *call);

// Returns, by function number, the further arguments that every call in a function's group
// supplies. The program must have no rules.
const Arity *find_group_arities(const UseIndex *index);

#endif
