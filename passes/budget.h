// The one budget that bounds all copying of code: inlining, specialisation and floating.
//
// Each top-level binding of the source has an account, in proportion to its size. Whatever is
// copied for its sake is paid from that account, and so is all later work on those copies. So the
// total is linear in the program, and code that explodes spoils only its own optimisation.
#ifndef PASSES_BUDGET_H
#define PASSES_BUDGET_H

#include "core/program.h"

// Gives each top-level binding its account.
void open_budgets(Program *program);

// Pays for so many nodes on behalf of a top-level binding, and tells whether it could.
bool spend_budget(const Var *host, size_t nodes);

// The same for a copy of `original`. The first few copies of a function bring their own funds, so
// that a small `main` can have a large overloaded program specialised.
bool spend_on_copy(const Var *host, const Var *original, size_t nodes);

// Lets two bindings draw on one account, since `guest` has moved into `host`.
void merge_budgets(const Var *host, const Var *guest);

#endif
