// What a program without handlers can do without.
#ifndef PASSES_UNHANDLED_H
#define PASSES_UNHANDLED_H

#include "passes/pass.h"

// Removes each throw#, unless the program may catch an exception.
void drop_unhandled_throws(PassContext *context);

#endif
