// The last pass, which puts Core in the form that code generation takes.
#ifndef PASSES_PREPARE_PREPARE_H
#define PASSES_PREPARE_PREPARE_H

#include "passes/pass.h"

// Afterwards:
// - every lambda is the value of a `let` or of a top-level binding, and no local one is closed;
// - any other value of a `let` is a constructor or a thunk, never a bare atom;
// - Var.evaluated is exact, and holds of each operand that has to be evaluated;
// - there are no rules.
void prepare(PassContext *context);

// Takes a prepared program to STAGE_LOWERED.
void reshape(PassContext *context);

#endif
