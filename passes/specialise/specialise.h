// The passes that copy a function for what is known about its arguments. Each works on a budget,
// and leaves the calls that it does not take to the general version.
#ifndef PASSES_SPECIALISE_SPECIALISE_H
#define PASSES_SPECIALISE_SPECIALISE_H

#include "passes/pass.h"

// Copies overloaded functions for the constant dictionaries that they are given.
void specialise_dictionaries(PassContext *context);

// Copies functions for the known functions that they are given.
void specialise_functions(PassContext *context);

// Copies loops for the constructors that they pass to themselves.
void specialise_constructors(PassContext *context);

// Passes the back of a `++` to the code that builds its front, which is then not copied.
void specialise_appends(PassContext *context);

#endif
