// The difference between two texts, line by line.
#ifndef DRIVER_DIFF_H
#define DRIVER_DIFF_H

#include "support/text.h"

// Appends the hunks of a unified diff; nothing if the texts have the same lines.
void append_diff(Text *text, const char *before, const char *after);

#endif
