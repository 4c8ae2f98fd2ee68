// Tells the passes what they must know of the library, so that none of them has to compare a name
// or ask which file some code came from.
#ifndef FRONTEND_TRAITS_H
#define FRONTEND_TRAITS_H

#include "core/program.h"

// Marks the definitions, data types and rules of a program that either reader has made.
void mark_traits(Program *program);

#endif
