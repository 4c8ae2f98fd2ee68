#include "support/text.h"

#include <stdio.h>
#include <string.h>

// Lengthens the text, and returns where the new bytes go. A NUL follows them.
static char *extend(Text *text, size_t extra) {
  if (text->length + extra >= text->capacity) {
    text->capacity = 2 * text->length + extra + 16;
    char *bytes = arena_allocate(text->arena, text->capacity);
    text->bytes = text->length ? memcpy(bytes, text->bytes, text->length) : bytes;
  }
  char *end = text->bytes + text->length;
  text->length += extra;
  end[extra] = '\0';
  return end;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
  if (length)
    memcpy(extend(text, length), bytes, length);
}

void text_append(Text *text, const char *string) {
  text_append_bytes(text, string, strlen(string));
}

void text_append_utf8(Text *text, uint32_t code_point) {
  static const unsigned char LEAD[] = {0x00, 0xC0, 0xE0, 0xF0};
  size_t trailing = (size_t)(code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  char *bytes = extend(text, trailing + 1);
  for (size_t i = trailing; i > 0; i--, code_point >>= 6)
    bytes[i] = (char)(0x80 | (code_point & 0x3F));
  bytes[0] = (char)(LEAD[trailing] | code_point);
}

void text_vformat(Text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int measured = vsnprintf(NULL, 0, format, again);
  va_end(again);
  size_t length = measured > 0 ? (size_t)measured : 0;
  vsnprintf(extend(text, length), length + 1, format, arguments);
}

void text_format(Text *text, const char *format, ...) {
  TEXT_FORMAT_ARGUMENTS(text, format);
}

const char *text_string(const Text *text) {
  return text->bytes ? text->bytes : "";
}

const char *after_prefix(const char *string, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}
