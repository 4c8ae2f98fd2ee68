// The string literals of a dump are not always the bytes that GHC meant.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

// Returns the byte above 127 that "\ddd" at the start of the text stands for, or 0.
static unsigned spelt_byte(const char *text) {
  if (text[0] != '\\' || strspn(text + 1, "0123456789") < 3)
    return 0;
  unsigned byte = (unsigned)((text[1] - '0') * 100 + (text[2] - '0') * 10 + (text[3] - '0'));
  return byte >= 0x80 && byte <= 0xFF ? byte : 0;
}

// GHC escapes a byte above 127 twice, so that "é" comes out as "\\195\\169". What reads as UTF-8
// is taken to be that, and anything else to be a real backslash.
static Atom mend_string(Reader *reader, Atom string) {
  enum { ESCAPE_LENGTH = 4, LONGEST_CHARACTER = 4 };
  Text mended = {.arena = reader->scratch};
  const char *at = string.string->bytes, *end = at + string.string->length;
  while (at < end) {
    char bytes[LONGEST_CHARACTER + 1] = {0};
    for (size_t i = 0; i < LONGEST_CHARACTER && (i == 0 || bytes[i - 1]); i++)
      bytes[i] = (char)spelt_byte(at + i * ESCAPE_LENGTH);
    Character character = character_at(bytes);
    size_t length = strncmp(bytes, "\xC0\x80", 2) == 0                 ? 2
                    : bytes[0] && character.class != CHARACTER_INVALID ? character.length
                                                                       : 0;
    text_append_bytes(&mended, length ? bytes : at, length ? length : 1);
    at += length ? length * ESCAPE_LENGTH : 1;
  }
  return atom_string(reader->arena, text_string(&mended), mended.length);
}

// unpackCString# and its kin are given only ASCII, so their strings need no mending.
void mend_strings(Reader *reader, Form *call) {
  const Form *function = call->apply.function;
  if (function->kind == FORM_NAME && strstr(function->name.text, "CString#"))
    return;
  for (size_t i = 0; i < call->apply.args.count; i++) {
    Form *arg = call->apply.args.items[i];
    const Meaning *named = arg->kind == FORM_NAME ? find_defined(reader, arg->name) : NULL;
    const Atom *atom = arg->kind == FORM_LITERAL            ? &arg->literal
                       : named && named->kind == MEANS_ATOM ? &named->atom
                                                            : NULL;
    if (atom && atom->kind == ATOM_STRING)
      *arg = (Form){FORM_LITERAL, arg->span, .literal = mend_string(reader, *atom)};
  }
}
