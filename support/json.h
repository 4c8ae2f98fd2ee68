// Writing JSON.
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/text.h"

// Appends a string in quotes. Bytes that are not UTF-8 become the replacement character.
void text_append_json(Text *text, const char *string);

#endif
