#include "support/json.h"

#include "support/source.h"

// Returns the length of the well-formed UTF-8 character that starts here, or 0.
static size_t character_length(const unsigned char *bytes) {
  static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
  uint32_t code = bytes[0] & (0xFFU >> length);
  for (size_t i = 1; i < length; i++) {
    if (!is_utf8_continuation((char)bytes[i]))
      return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool scalar = code >= SMALLEST[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return scalar && !is_utf8_continuation((char)bytes[0]) ? length : 0;
}

// A file's name need not be UTF-8, but JSON must.
void text_append_json(Text *text, const char *string) {
  text_append(text, "\"");
  while (*string) {
    size_t length = character_length((const unsigned char *)string);
    if (length == 0)
      text_append(text, "\\ufffd");
    else if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
      text_format(text, "\\u%04x", *string);
    else
      text_append_bytes(text, string, length);
    string += length ? length : 1;
  }
  text_append(text, "\"");
}
