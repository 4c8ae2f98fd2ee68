// The last passes, which put Core in the form that code generation takes.
#ifndef PASSES_PREPARE_PREPARE_H
#define PASSES_PREPARE_PREPARE_H

#include "passes/pass.h"

// Takes a program to STAGE_PREPARED.
void prepare(PassContext *context);

// Takes a prepared program to STAGE_LOWERED.
void reshape(PassContext *context);

// The first part of that: gives each soft function a cache.
void cache_soft_functions(Program *program);

#endif
