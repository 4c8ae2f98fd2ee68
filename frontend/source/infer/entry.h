// The `main` of a program that has none: it calls one function on its command line's arguments.
#ifndef FRONTEND_SOURCE_INFER_ENTRY_H
#define FRONTEND_SOURCE_INFER_ENTRY_H

#include "frontend/source/infer/checker.h"

// Returns the action that runs `entry`, or notes why there can be none. Needs Corec.Entry.
Node *entry_action(Checker *checker, Symbol *entry);

#endif
