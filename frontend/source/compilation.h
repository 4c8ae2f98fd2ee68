// Runs the stages of the source frontend in order: loading, inference and desugaring.
#ifndef FRONTEND_SOURCE_COMPILATION_H
#define FRONTEND_SOURCE_COMPILATION_H

#include "frontend/source/desugar/desugar.h"

// The library module that an entry function's `main` calls.
#define ENTRY_MODULE "Corec.Entry"

// Makes the state of all three stages, with no module loaded.
Desugarer *start_compilation(Program *program, const FrontendOptions *options,
                             Diagnostics *diagnostics);

// Loads and checks a module, those it imports, and the Prelude. Returns null after reporting
// errors.
Module *import_module(Checker *checker, Name name, Span wanted_at);

// Makes an action the program's `main`.
void define_main(Desugarer *desugarer, Module *module, Node *action);

// Defines a `main` that runs `entry`, or notes why there can be none and returns false.
bool define_entry(Desugarer *desugarer, Symbol *entry);

// Desugars all that is reached. Returns false after reporting errors.
bool finish_compilation(Desugarer *desugarer);

#endif
