// The patterns of every topic file, sorted under their roots.
#ifndef PASSES_CANONICALIZE_PATTERNS_REGISTRY_H
#define PASSES_CANONICALIZE_PATTERNS_REGISTRY_H

#include "passes/canonicalize/rules/log.h"

// Gives each pattern a tally in the log, and returns them ready to be tried.
PatternIndex *index_patterns(PassContext *context, RewriteLog *log);

#endif
