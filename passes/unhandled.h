// What a program without handlers can do without.
#ifndef PASSES_UNHANDLED_H
#define PASSES_UNHANDLED_H

#include "passes/pass.h"

// Finds out whether the program may catch an exception, and if not, removes each throw#.
void drop_unhandled_throws(PassContext *context);

#endif
