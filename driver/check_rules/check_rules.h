// `corec check-rules`: tests a file's rules on generated values.
#ifndef DRIVER_CHECK_RULES_CHECK_RULES_H
#define DRIVER_CHECK_RULES_CHECK_RULES_H

#include "driver/options.h"

// Prints a verdict for each rule, and fails if one of them is false.
Status check_rules_command(Arena *arena, const Options *options, Diagnostics *diagnostics);

#endif
