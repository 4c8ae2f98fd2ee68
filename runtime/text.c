// Strings between the library and C: UTF-8, and the stack on which the library passes text.
#include "runtime/text.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

int corec_utf8_encode(uint32_t code, unsigned char bytes[UTF8_MAX_LENGTH]) {
  if (code < 0x80 || (code >= RAW_BYTE_BASE + 0x80 && code <= RAW_BYTE_BASE + 0xFF)) {
    bytes[0] = (unsigned char)code;
    return 1;
  }
  int length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (int i = length - 1; i > 0; i--, code >>= 6)
    bytes[i] = 0x80 | (code & 0x3F);
  bytes[0] = (unsigned char)(0xFF00U >> length | code);
  return length;
}

int64_t corec_utf8_length(const unsigned char *text) {
  int length = text[0] < 0xC0 || text[0] > 0xF4 ? 1 : text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
  for (int i = 1; i < length; i++)
    if ((text[i] & 0xC0) != 0x80)
      return 1;
  return length;
}

uint32_t corec_utf8_char(const unsigned char *text) {
  int64_t length = corec_utf8_length(text);
  if (length == 1)
    return text[0] < 0x80 ? text[0] : RAW_BYTE_BASE + text[0];
  uint32_t code = text[0] & (0x7FU >> length);
  for (int i = 1; i < length; i++)
    code = code << 6 | (text[i] & 0x3FU);
  return code;
}

TextStack corec_text_stack;
static TextStack *const stack = &corec_text_stack;

int64_t corec_text_push(uint32_t code) {
  if (stack->size + UTF8_MAX_LENGTH >= stack->capacity)
    stack->bytes = corec_resize(stack->bytes, stack->capacity = 2 * stack->capacity + 4096);
  int length = corec_utf8_encode(code, (unsigned char *)stack->bytes + stack->size);
  stack->size += (size_t)length;
  return length;
}

char *corec_text_pop(int64_t size) {
  corec_text_push(0);
  stack->size -= (size_t)size + 1;
  return stack->bytes + stack->size;
}

// A handler uses this to drop the strings that an exception has cut short.
int64_t corec_text_size(void) {
  return (int64_t)stack->size;
}

void corec_text_fail(int64_t size) {
  corec_fail(corec_text_pop(size));
}

void corec_text_trace(int64_t size) {
  (void)fprintf(stderr, "%s\n", corec_text_pop(size));
}

const char *corec_format(const char *format, ...) {
  static char *text;
  free(text);
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0)
    corec_out_of_memory();
  va_end(arguments);
  return text;
}

// The message for an Int index outside its limits. It is put together here, so that the code that
// indexes an array need not allocate.
const char *corec_index_message(int64_t low, int64_t high, int64_t index) {
  return corec_format("Ix{Int}.index: Index (%" PRId64 ") out of range ((%" PRId64 ",%" PRId64 "))",
                      index, low, high);
}
