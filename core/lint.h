// Checks the rules that core/expr.h states: scope, representation, arity, joins and constructors.
#ifndef CORE_LINT_H
#define CORE_LINT_H

#include "core/program.h"
#include "support/diagnostics.h"

// Reports each broken rule as an error, and tells whether there was none.
bool lint_program(const Program *program, Diagnostics *diagnostics);

// Reports where a program that passed lint_program takes a value of one data type for another, or
// for a function, or calls an unknown function against its type. Passes may leave that under a
// GADT, so it is no rule of Core's. Tells whether there was no error.
bool lint_data_types(const Program *program, bool only_warn, Diagnostics *diagnostics);

// Checks what the stage promises of a program that passes lint_program.
bool lint_stage(const Program *program, Diagnostics *diagnostics);

#endif
