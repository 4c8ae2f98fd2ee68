// The passes that evaluate a thunk's work early, so that no thunk is built.
#ifndef PASSES_EVALUATE_EVALUATE_H
#define PASSES_EVALUATE_EVALUATE_H

#include "passes/pass.h"

// Makes plain what each `case` shows of its variable, for the analyses to read.
void refine_variables(PassContext *context);

// Evaluates at once what is sure to be evaluated later: strict `let`s and strict arguments.
void evaluate_demanded(PassContext *context);

// Does cheap work that cannot fail in place of building a thunk for it.
void speculate(PassContext *context);

// Does the same where only a test at run time can tell that the work is cheap.
void speculate_guarded(PassContext *context);

// Lets a function that suspends a call of itself make the next few calls at once, if they are
// cheap.
void run_ahead(PassContext *context);

#endif
