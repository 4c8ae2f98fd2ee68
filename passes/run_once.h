// Telling the other passes that `main` runs once.
#ifndef PASSES_RUN_ONCE_H
#define PASSES_RUN_ONCE_H

#include "passes/pass.h"

// Makes `main` a function of the state, and moves into it the actions that only it uses.
void localise_actions(PassContext *context);

#endif
