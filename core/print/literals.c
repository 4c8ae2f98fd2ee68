// Prints literals so that they read back to the bit.
#include "core/print/printer.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Appends a character of a quoted literal, and tells whether it came out as a number.
static bool put_character(Text *text, uint32_t code, char quote) {
  if (code == '\n')
    text_append(text, "\\n");
  else if (code == '\t')
    text_append(text, "\\t");
  else if (code == '\\' || code == (uint32_t)quote)
    text_format(text, "\\%c", (char)code);
  else if (code >= ' ' && code <= '~')
    text_append_utf8(text, code);
  else {
    text_format(text, "\\%" PRIu32, code);
    return true;
  }
  return false;
}

void put_quoted(Text *text, const char *bytes, size_t length) {
  text_append(text, "\"");
  for (size_t i = 0; i < length; i++)
    if (put_character(text, (unsigned char)bytes[i], '"') && isdigit((unsigned char)bytes[i + 1]))
      text_append(text, "\\&");
  text_append(text, "\"");
}

static void put_nan(Text *text, double value) {
  const uint64_t quiet = UINT64_C(1) << 51;
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint64_t payload = bits & (2 * quiet - 1);
  text_append(text, signbit(value) ? "-NaN" : "NaN");
  if (payload != quiet)
    text_format(text, "(0x%" PRIx64 ")", payload);
}

// Uses the fewest digits that give the number back.
static void put_finite(Text *text, double value, bool is_float) {
  char digits[64];
  int precision = 0;
  do
    snprintf(digits, sizeof digits, "%.*e", precision++, value);
  while (precision < 17 && (is_float ? strtof(digits, NULL) : strtod(digits, NULL)) != value);
  long exponent = strtol(strchr(digits, 'e') + 1, NULL, 10);
  long decimals = precision - 1 - exponent;
  if (exponent >= -4 && exponent < 15)
    snprintf(digits, sizeof digits, "%.*f", decimals < 1 ? 1 : (int)decimals, value);
  text_append(text, digits);
}

static void put_real(Text *text, double value, bool is_float) {
  if (isnan(value))
    put_nan(text, value);
  else if (isinf(value))
    text_append(text, value < 0 ? "-Infinity" : "Infinity");
  else
    put_finite(text, value, is_float);
  text_append(text, is_float ? "#" : "##");
}

void put_literal(Text *text, Atom atom) {
  if (atom.kind == ATOM_INT) {
    text_format(text, "%" PRId64 "#", atom.integer);
  } else if (atom.kind == ATOM_WORD) {
    text_format(text, "%" PRIu64 "##", (uint64_t)atom.integer);
  } else if (atom.kind == ATOM_CHAR) {
    text_append(text, "'");
    put_character(text, (uint32_t)atom.integer, '\'');
    text_append(text, "'#");
  } else if (atom.kind == ATOM_STRING) {
    put_quoted(text, atom.string->bytes, atom.string->length);
    text_append(text, "#");
  } else {
    put_real(text, atom.real, atom.kind == ATOM_FLOAT);
  }
}
