// Characters: UTF-8, and the classes of the Report's lexical syntax (section 2.2).
#ifndef FRONTEND_SOURCE_SYNTAX_CHARACTERS_H
#define FRONTEND_SOURCE_SYNTAX_CHARACTERS_H

#include "support/name.h"
#include <stdbool.h>
#include <stdint.h>

enum { MAX_CODE_POINT = 0x10FFFF };

typedef enum {
  CHARACTER_LOWER, // Also an underscore, and a letter that has no case.
  CHARACTER_UPPER,
  CHARACTER_TRAILING, // Continues a name but cannot start one: a digit, a prime or an accent.
  CHARACTER_SYMBOL,
  CHARACTER_SPACE,
  CHARACTER_OTHER,
  CHARACTER_INVALID, // One byte that is not UTF-8.
} CharacterClass;

typedef struct {
  CharacterClass class;
  uint32_t code_point, length;
} Character;

// Decodes the character at the start of text that ends in a NUL.
Character character_at(const char *text);

// Says what a character is and what to type instead, if it is one that is pasted in by mistake.
// Otherwise returns null.
const char *describe_lookalike(uint32_t code_point);

// Tells whether a name is made of symbols, like `+` or `:|`.
bool name_is_symbolic(Name name);

// Tells whether a name is spelt like a constructor's.
bool name_is_constructor(Name name);

#endif
