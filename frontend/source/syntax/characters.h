// Characters: UTF-8, and the classes of the Report's lexical syntax (section 2.2).
#ifndef FRONTEND_SOURCE_SYNTAX_CHARACTERS_H
#define FRONTEND_SOURCE_SYNTAX_CHARACTERS_H

#include "support/arena.h"
#include "support/name.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

// Decodes a character that starts with a byte above 0x7F. Only character_at calls this.
Character wide_character_at(const char *text);

// Returns the class of an ASCII character.
static inline CharacterClass classify_ascii(char byte) {
  if ((byte >= 'a' && byte <= 'z') || byte == '_')
    return CHARACTER_LOWER;
  if (byte >= 'A' && byte <= 'Z')
    return CHARACTER_UPPER;
  if (byte == ' ' || (byte >= '\t' && byte <= '\r'))
    return CHARACTER_SPACE;
  if ((byte >= '0' && byte <= '9') || byte == '\'')
    return CHARACTER_TRAILING;
  bool is_special = byte == '(' || byte == ')' || byte == '[' || byte == ']' || byte == '{' ||
                    byte == '}' || byte == ',' || byte == ';' || byte == '`' || byte == '"';
  return is_special || byte < ' ' || byte > '~' ? CHARACTER_OTHER : CHARACTER_SYMBOL;
}

// Decodes the character at the start of text that ends in a NUL.
static inline Character character_at(const char *text) {
  uint32_t lead = (unsigned char)*text;
  return lead < 0x80 ? (Character){classify_ascii(*text), lead, 1} : wide_character_at(text);
}

// Says what a character is and what to type instead, if it is one that is pasted in by mistake.
// Otherwise returns null.
const char *describe_lookalike(uint32_t code_point);

// Tells whether a name is made of symbols, like `+` or `:|`.
bool name_is_symbolic(Name name);

// Returns a name as it is written before its arguments: an operator in parentheses.
const char *prefix_form(Arena *arena, Name name);

// Tells whether a name is spelt like a constructor's.
bool name_is_constructor(Name name);

// Tells whether a name in a type is spelt like a variable's. There, no operator is one.
static inline bool name_is_type_variable(Name name) {
  return character_at(name).class == CHARACTER_LOWER;
}

#endif
