// Strings between the library and C: UTF-8, and the stack on which the library passes text.
#ifndef RUNTIME_TEXT_H
#define RUNTIME_TEXT_H

#include "runtime/memory.h"

enum {
  UTF8_MAX_LENGTH = 4,
  // A byte that is not UTF-8, as in a file's name, stands in a String as this plus the byte.
  RAW_BYTE_BASE = 0xDC00,
};

// Writes a character and returns its length.
int corec_utf8_encode(uint32_t code, unsigned char bytes[UTF8_MAX_LENGTH]);

// The first character of a C string, and its length. These accept surrogates and the long form
// of zero, as literals hold them, and take any other faulty byte as a raw one.
uint32_t corec_utf8_char(const unsigned char *text);
int64_t corec_utf8_length(const unsigned char *text);

typedef struct {
  char *bytes;
  size_t size, capacity;
} TextStack;

extern TextStack corec_text_stack;

// Pushes a character, and returns the number of its bytes.
int64_t corec_text_push(uint32_t code);

// Pops so many bytes and returns them as a C string, which lasts until the next push or pop.
char *corec_text_pop(int64_t size);

// Like sprintf. The result lasts until the next call.
const char *corec_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
