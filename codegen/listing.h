// The module as a .ll file for people to read.
#ifndef CODEGEN_LISTING_H
#define CODEGEN_LISTING_H

#include "codegen/module.h"

// Returns the whole module or, given a set of LLVM functions, just those.
Bytes list_module(IrModule *module, const Map *wanted);

#endif
