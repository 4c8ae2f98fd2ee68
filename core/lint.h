// Checks the rules that core/expr.h states: scope, representation, arity, join points, constructors.
#ifndef CORE_LINT_H
#define CORE_LINT_H

#include "core/program.h"
#include "support/diagnostics.h"

// Reports each broken rule as an error, and tells whether there was none.
bool lint_program(const Program *program, Diagnostics *diagnostics);

#endif
