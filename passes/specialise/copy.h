// Copying a function for what is known of its arguments. Dictionaries, functions, constructors and
// arities are all specialised through this.
#ifndef PASSES_SPECIALISE_COPY_H
#define PASSES_SPECIALISE_COPY_H

#include "passes/pass.h"

// In nodes. Only dictionaries are worth a copy of a larger function.
enum { LARGEST_COPY = 1200 };

// What a copy has in place of a parameter. Zeroed, it keeps the parameter.
typedef struct {
  Expr *value;     // An atom, or a constructor or lambda that is made from the parts.
  VarVector parts; // New parameters.
} KnownArgument;

// Returns the variable for a copy that `host` pays for. A special one is named `$s...`.
Var *name_copy(Arena *arena, Var *function, const Var *host, bool is_special);

// Returns a copy of a function for the sake of `host`, a top-level binding, or a null variable if
// the budget is spent. With no parameters left it is still a lambda, which the caller must mend.
Binding copy_function(PassContext *context, const Var *host, Binding original,
                      const KnownArgument *arguments);

#endif
