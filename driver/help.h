// What corec says about itself.
#ifndef DRIVER_HELP_H
#define DRIVER_HELP_H

#include "support/text.h"

// Each appends the answer to the option of its name.
void append_help(Text *text);
void append_version(Text *text);
void append_pass_list(Text *text);

#endif
