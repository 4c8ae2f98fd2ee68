// Which parameters a function would gain from knowing.
#ifndef PASSES_ANALYSIS_INTEREST_H
#define PASSES_ANALYSIS_INTEREST_H

#include "core/uses.h"

typedef enum { INTEREST_FUNCTION, INTEREST_CONSTRUCTOR } InterestKind;

// Returns, by function number, a `bool` for each parameter; or null where none would gain.
const bool *const *find_interests(const UseIndex *index, InterestKind kind);

#endif
