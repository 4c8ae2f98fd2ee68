#include "frontend/source/syntax/characters.h"

#include "support/source.h"
#include <locale.h>
#include <wctype.h>

typedef struct {
  uint32_t first, last;
  CharacterClass class;
  const char *description; // For what is pasted in by mistake.
} CharacterRange;

// Where the C library's classes are not Haskell's, and where a character needs explaining.
static const CharacterRange RANGES[] = {
    {0x1A, 0x1A, CHARACTER_OTHER, "a DOS end-of-file mark; delete it"},
    {0x1B, 0x1B, CHARACTER_OTHER, "the start of a terminal's colour code; delete the codes"},
    {0xA0, 0xA0, CHARACTER_SPACE, NULL},
    {0xAB, 0xAB, CHARACTER_OTHER, "an angle quote; use the straight quote \""},
    {0xAD, 0xAD, CHARACTER_OTHER, "an invisible soft hyphen; delete it"},
    {0xB2, 0xB3, CHARACTER_TRAILING, NULL},
    {0xB4, 0xB4, CHARACTER_SYMBOL, "an acute accent; use the straight quote ' or the backtick `"},
    {0xB9, 0xB9, CHARACTER_TRAILING, NULL},
    {0xBB, 0xBB, CHARACTER_OTHER, "an angle quote; use the straight quote \""},
    {0xD7, 0xD7, CHARACTER_SYMBOL, "a multiplication sign; use *"},
    {0x300, 0x36F, CHARACTER_TRAILING, NULL},
    {0x900, 0x902, CHARACTER_TRAILING, NULL},
    {0x94D, 0x94D, CHARACTER_TRAILING, NULL},
    {0x2007, 0x2007, CHARACTER_SPACE, NULL},
    {0x200B, 0x200D, CHARACTER_OTHER, "an invisible zero-width character; delete it"},
    {0x200E, 0x200F, CHARACTER_OTHER, "an invisible direction mark; delete it"},
    {0x2010, 0x2015, CHARACTER_SYMBOL, "a typographic dash; use the hyphen -"},
    {0x2018, 0x201B, CHARACTER_OTHER, "a curly quote; use the straight quote '"},
    {0x201C, 0x201F, CHARACTER_OTHER, "a curly quote; use the straight quote \""},
    {0x2026, 0x2026, CHARACTER_SYMBOL, "an ellipsis; use two dots .."},
    {0x2028, 0x2029, CHARACTER_OTHER, "a Unicode line separator; use an ordinary line end"},
    {0x202A, 0x202E, CHARACTER_OTHER, "an invisible direction mark; delete it"},
    {0x202F, 0x202F, CHARACTER_SPACE, NULL},
    {0x2060, 0x2069, CHARACTER_OTHER, "an invisible zero-width character; delete it"},
    {0x2070, 0x2079, CHARACTER_TRAILING, NULL},
    {0x2080, 0x2089, CHARACTER_TRAILING, NULL},
    {0x2190, 0x2190, CHARACTER_SYMBOL, "an arrow; use <-"},
    {0x2192, 0x2192, CHARACTER_SYMBOL, "an arrow; use ->"},
    {0x21D2, 0x21D2, CHARACTER_SYMBOL, "an arrow; use =>"},
    {0x2212, 0x2212, CHARACTER_SYMBOL, "a typographic minus sign; use the hyphen -"},
    {0x2237, 0x2237, CHARACTER_SYMBOL, "a proportion sign; use ::"},
    {0xFEFF, 0xFEFF, CHARACTER_OTHER, "a byte-order mark in the middle of the file; delete it"},
};

static const CharacterRange *find_range(uint32_t code_point) {
  for (size_t i = 0; i < LENGTH(RANGES) && RANGES[i].first <= code_point; i++)
    if (code_point <= RANGES[i].last)
      return &RANGES[i];
  return NULL;
}

// The user's own locale must not change what a program means.
static CharacterClass classify_unicode(uint32_t code_point) {
  static locale_t unicode;
  const CharacterRange *range = find_range(code_point);
  if (range)
    return range->class;
  if (!unicode && !(unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)))
    return CHARACTER_LOWER;
  if (iswupper_l(code_point, unicode))
    return CHARACTER_UPPER;
  if (iswalpha_l(code_point, unicode))
    return CHARACTER_LOWER;
  if (iswspace_l(code_point, unicode))
    return CHARACTER_SPACE;
  return iswpunct_l(code_point, unicode) ? CHARACTER_SYMBOL : CHARACTER_OTHER;
}

Character wide_character_at(const char *text) {
  static const uint32_t SMALLEST_OF_LENGTH[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t lead = (unsigned char)text[0];
  Character invalid = {CHARACTER_INVALID, lead, 1};
  if (lead < 0xC2 || lead > 0xF4)
    return invalid;
  uint32_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  uint32_t code_point = lead & (0x7FU >> length);
  for (uint32_t i = 1; i < length; i++) {
    if (!is_utf8_continuation(text[i]))
      return invalid;
    code_point = code_point << 6 | ((unsigned char)text[i] & 0x3FU);
  }
  bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < SMALLEST_OF_LENGTH[length] || code_point > MAX_CODE_POINT || is_surrogate)
    return invalid;
  return (Character){classify_unicode(code_point), code_point, length};
}

const char *describe_lookalike(uint32_t code_point) {
  const CharacterRange *range = find_range(code_point);
  return range ? range->description : NULL;
}

bool name_is_symbolic(Name name) {
  return character_at(name).class == CHARACTER_SYMBOL;
}

const char *prefix_form(Arena *arena, Name name) {
  return name_is_symbolic(name) ? arena_format(arena, "(%s)", name) : name;
}

bool name_is_constructor(Name name) {
  return character_at(name).class == CHARACTER_UPPER || *name == ':' || *name == '(' ||
         *name == '[';
}
