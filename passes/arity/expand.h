// The two reasons for which a function may take more parameters, and the change itself.
#ifndef PASSES_ARITY_EXPAND_H
#define PASSES_ARITY_EXPAND_H

#include "passes/pass.h"

// A list of arguments, by their types, and what a function gives for them.
typedef struct {
  const Type *const *types;
  size_t count;
  const Type *result;
} Supply;

// Makes the binding a lambda that takes the whole supply, of which it may take a part already.
void eta_expand(Arena *arena, Binding *binding, Supply supply);

// Returns one of the lambdas that a function ends in, or null if none is in sight.
const Lambda *returned_lambda(const Lambda *function);

// Expands the functions and thunks to which every use supplies more arguments.
void expand_supplied(PassContext *context);

// Expands the functions that do next to nothing before they return another.
void expand_cheap(PassContext *context);

#endif
