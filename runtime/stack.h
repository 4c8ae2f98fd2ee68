// The program's two stacks: the native one, and the roots, a plain array of references.
#ifndef RUNTIME_STACK_H
#define RUNTIME_STACK_H

#include "runtime/layout.h"

// The first root.
extern Word *corec_roots;

// Gives back the memory of a deep recursion that has returned. The roots now end at `sp`.
void corec_trim_stacks(Word *sp);

// Returns the bytes that the two stacks take.
size_t corec_stack_used(const Word *sp);

#endif
