// The patterns of every topic file, sorted under their roots.
#ifndef PASSES_PATTERNS_REGISTRY_H
#define PASSES_PATTERNS_REGISTRY_H

#include "passes/rules/log.h"

// Gives each pattern a tally in the log, and returns them ready to be tried.
PatternIndex *index_patterns(PassContext *context, RewriteLog *log);

#endif
