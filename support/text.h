// Text that is built piece by piece in an arena.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/arena.h"
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Start with `Text text = {.arena = arena}`.
typedef struct {
  Arena *arena;
  char *bytes;
  size_t length, capacity;
} Text;

// Each of these appends to the text.
void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append_utf8(Text *text, uint32_t code_point);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

// In a function whose last named parameter is `format`, appends that with the arguments after it.
#define TEXT_FORMAT_ARGUMENTS(text, format)                                                        \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    text_vformat(text, format, arguments);                                                         \
    va_end(arguments);                                                                             \
  } while (0)

// Returns what has been built so far, with a NUL after it.
const char *text_string(const Text *text);

// Returns what follows `prefix` in the string, or null if it starts otherwise.
const char *after_prefix(const char *string, const char *prefix);

// Tells whether text starts with the prefix.
static inline bool has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
