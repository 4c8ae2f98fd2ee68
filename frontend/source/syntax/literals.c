#include "frontend/source/syntax/literals.h"

#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "support/text.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_RADIX_DIGITS = 100000, // Converting to decimal takes quadratic time.
  MAX_EXPONENT = 1000000000,
  MAX_WHOLE_EXPONENT = 100, // Past this, GHC takes a literal to be fractional under NumDecimals.
  LIMB_BASE = 1000000000,
  NOT_A_DIGIT = 99,
  EMPTY_ESCAPE = -1,
  BAD_ESCAPE = -2,
};

// The parts of a number: whole.fraction e exponent. A part that is missing is empty.
typedef struct {
  unsigned radix;
  const char *whole, *whole_end, *fraction_end, *end;
} NumberShape;

static unsigned digit_value(char digit) {
  if (isdigit((unsigned char)digit))
    return (unsigned)(digit - '0');
  return isxdigit((unsigned char)digit) ? (unsigned)((digit | 0x20) - 'a' + 10) : NOT_A_DIGIT;
}

static const char *after_underscores(const char *at) {
  return at + strspn(at, "_");
}

static const char *end_of_digits(const char *at, unsigned radix) {
  if (digit_value(*at) >= radix)
    return at;
  for (const char *next; digit_value(*(next = after_underscores(at))) < radix;)
    at = next + 1;
  return at;
}

static unsigned radix_of_letter(char letter) {
  return letter == 'x' || letter == 'X'   ? 16
         : letter == 'o' || letter == 'O' ? 8
         : letter == 'b' || letter == 'B' ? 2
                                          : 0;
}

static NumberShape shape_of_number(const char *at) {
  unsigned radix = *at == '0' ? radix_of_letter(at[1]) : 0;
  if (radix && digit_value(*after_underscores(at + 2)) < radix) {
    const char *start = after_underscores(at + 2), *end = end_of_digits(start, radix);
    return (NumberShape){radix, start, end, end, end};
  }
  NumberShape shape = {.radix = 10, .whole = at, .whole_end = end_of_digits(at, 10)};
  at = shape.whole_end;
  if (*at == '.' && isdigit((unsigned char)at[1]))
    at = end_of_digits(at + 1, 10);
  shape.fraction_end = shape.end = at;
  at = after_underscores(at);
  if (*at == 'e' || *at == 'E') {
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    if (isdigit((unsigned char)*digits))
      shape.end = end_of_digits(digits, 10);
  }
  return shape;
}

bool is_unboxed_number(const Lexer *lexer, const char *at) {
  return lexer->extensions & EXTENSION_MAGIC_HASH && isdigit((unsigned char)*at) &&
         *shape_of_number(at).end == '#';
}

// Returns the value of the digits in the stretch, or `limit` if that is less.
static int64_t bounded_value(const char *at, const char *end, unsigned radix, int64_t limit) {
  int64_t value = 0;
  for (; at < end && value < limit; at++)
    if (digit_value(*at) < radix)
      value = value * radix + digit_value(*at);
  return value < limit ? value : limit;
}

static void append_in_decimal(Text *digits, NumberShape shape) {
  VECTOR(uint32_t) limbs = {0};
  VECTOR_PUSH(digits->arena, &limbs, 0);
  for (const char *at = shape.whole; at < shape.end; at++) {
    if (*at == '_')
      continue;
    uint64_t carry = digit_value(*at);
    for (size_t i = 0; i < limbs.count; i++) {
      carry += (uint64_t)limbs.items[i] * shape.radix;
      limbs.items[i] = (uint32_t)(carry % LIMB_BASE);
      carry /= LIMB_BASE;
    }
    if (carry)
      VECTOR_PUSH(digits->arena, &limbs, (uint32_t)carry);
  }
  for (size_t i = limbs.count; i-- > 0;)
    text_format(digits, i + 1 == limbs.count ? "%u" : "%09u", limbs.items[i]);
}

static const char *decimal_digits(Arena *arena, NumberShape shape) {
  if (shape.radix != 10) {
    Text digits = {.arena = arena};
    append_in_decimal(&digits, shape);
    return text_string(&digits);
  }
  char *digits = arena_allocate(arena, (size_t)(shape.fraction_end - shape.whole) + 1);
  size_t count = 0;
  for (const char *at = shape.whole; at < shape.fraction_end; at++)
    if (isdigit((unsigned char)*at) && (count || *at != '0'))
      digits[count++] = *at;
  return count ? digits : "0";
}

static int64_t decimal_exponent(NumberShape shape) {
  int64_t exponent = bounded_value(shape.fraction_end, shape.end, 10, MAX_EXPONENT);
  if (exponent && after_underscores(shape.fraction_end)[1] == '-')
    exponent = -exponent;
  for (const char *at = shape.whole_end; at < shape.fraction_end; at++)
    exponent -= isdigit((unsigned char)*at) != 0;
  return exponent;
}

static void set_digits(Literal *number, const char *digits) {
  uint64_t bits = 0;
  for (const char *at = digits + (*digits == '-'); *at; at++)
    bits = bits * 10 + digit_value(*at);
  number->digits = digits;
  number->integer = (int64_t)(*digits == '-' ? 0 - bits : bits);
  errno = 0;
  number->fits = strtoll(digits, NULL, 10) == number->integer && !errno && !number->exponent;
}

const Literal *negate_literal(Arena *arena, const Literal *number) {
  Literal *negative = COPY_ARRAY(arena, Literal, number, 1);
  set_digits(negative, arena_format(arena, "-%s", number->digits));
  return negative;
}

// Under NumDecimals, 1e6 and 2.5e3 are integers, since their values are whole.
static void make_whole_if_possible(Arena *arena, Literal *number) {
  int64_t length = (int64_t)strlen(number->digits), exponent = number->exponent;
  for (; exponent < 0 && length > 0 && number->digits[length - 1] == '0'; exponent++)
    length--;
  if (*number->digits == '0') {
    length = 1;
    exponent = 0;
  }
  if (exponent < 0 || exponent > MAX_WHOLE_EXPONENT)
    return;
  const char *digits =
      arena_format(arena, "%.*s%.*d", (int)length, number->digits, (int)exponent, 0);
  *number = (Literal){.kind = LITERAL_INTEGER};
  set_digits(number, digits);
}

static size_t take_hashes(Lexer *lexer, size_t most) {
  size_t count = 0;
  for (; lexer->extensions & EXTENSION_MAGIC_HASH && count < most && *lexer->at == '#'; count++)
    lexer->at++;
  return count;
}

static Token literal_token(const Lexer *lexer, const char *start, const Literal *literal) {
  Token token = token_from(lexer, TOKEN_LITERAL, start);
  token.literal = literal;
  return token;
}

Token lex_number(Lexer *lexer) {
  static const LiteralKind KINDS[2][3] = {
      {LITERAL_INTEGER, LITERAL_UNBOXED_INT, LITERAL_UNBOXED_WORD},
      {LITERAL_FRACTION, LITERAL_UNBOXED_FLOAT, LITERAL_UNBOXED_DOUBLE},
  };
  const char *start = lexer->at;
  NumberShape shape = shape_of_number(start + (*start == '-'));
  lexer->at = shape.end;
  if (shape.radix != 10 && shape.end - shape.whole > MAX_RADIX_DIGITS)
    return error_from(lexer, start, "a number this long must be written in decimal");
  Literal *number = NEW(lexer->arena, Literal);
  number->kind = KINDS[shape.end > shape.whole_end][take_hashes(lexer, 2)];
  number->exponent = decimal_exponent(shape);
  set_digits(number, decimal_digits(lexer->arena, shape));
  if (number->kind == LITERAL_FRACTION && lexer->extensions & EXTENSION_NUM_DECIMALS)
    make_whole_if_possible(lexer->arena, number);
  return literal_token(lexer, start, *start == '-' ? negate_literal(lexer->arena, number) : number);
}

// Reads a name like NUL or ESC. SOH comes before SO, so the longer one wins.
static int32_t read_named_escape(Lexer *lexer) {
  static const char *const NAMES[] = {"NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS",
                                      "HT",  "LF",  "VT",  "FF",  "CR",  "SO",  "SI",  "DLE", "DC1",
                                      "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM",  "SUB",
                                      "ESC", "FS",  "GS",  "RS",  "US",  "SP",  "DEL"};
  for (size_t i = 0; i < LENGTH(NAMES); i++)
    if (has_prefix(lexer->at, NAMES[i])) {
      lexer->at += strlen(NAMES[i]);
      return i + 1 == LENGTH(NAMES) ? 0x7F : (int32_t)i;
    }
  if (*lexer->at && *lexer->at != '\n')
    lexer->at += character_at(lexer->at).length;
  return BAD_ESCAPE;
}

static int32_t read_numeric_escape(Lexer *lexer, const char *digits, unsigned radix) {
  for (lexer->at = digits; digit_value(*lexer->at) < radix;)
    lexer->at++;
  int64_t value = bounded_value(digits, lexer->at, radix, MAX_CODE_POINT + 1);
  return value > MAX_CODE_POINT ? BAD_ESCAPE : (int32_t)value;
}

// Reads what follows a backslash.
static int32_t read_escape(Lexer *lexer) {
  static const char LETTERS[] = "abfnrtv\\\"'", MEANINGS[] = "\a\b\f\n\r\t\v\\\"'";
  const char *at = lexer->at, *letter = *at ? strchr(LETTERS, *at) : NULL;
  if (letter || *at == '&') {
    lexer->at++;
    return letter ? MEANINGS[letter - LETTERS] : EMPTY_ESCAPE;
  }
  if (*at == '^' && at[1] >= '@' && at[1] <= '_') {
    lexer->at += 2;
    return at[1] - '@';
  }
  if (isdigit((unsigned char)*at))
    return read_numeric_escape(lexer, at, 10);
  unsigned radix = radix_of_letter(*at);
  if (radix > 2 && digit_value(at[1]) < radix)
    return read_numeric_escape(lexer, at + 1, radix);
  const char *gap_end = at + strspn(at, " \t\n\r\f\v");
  if (gap_end > at && *gap_end == '\\') {
    lexer->at = gap_end + 1;
    return EMPTY_ESCAPE;
  }
  return read_named_escape(lexer);
}

// Reads one character or escape between quotes, or stores an error and returns BAD_ESCAPE.
static int32_t read_quoted(Lexer *lexer, Token *error) {
  const char *start = lexer->at;
  Character next = character_at(start);
  lexer->at += next.length;
  int32_t value = *start == '\\' ? read_escape(lexer) : (int32_t)next.code_point;
  if (value == BAD_ESCAPE)
    *error = error_from(lexer, start,
                        digit_value(lexer->at[-1]) < 16 && lexer->at - start > 2
                            ? "this escape is past the last Unicode character, \\1114111"
                            : "unknown escape sequence; a backslash itself is written \\\\");
  else if (next.class == CHARACTER_INVALID)
    *error = error_from(lexer, start, describe_stray_character(lexer, start));
  return error->kind == TOKEN_ERROR ? BAD_ESCAPE : value;
}

Token lex_character(Lexer *lexer) {
  const char *start = lexer->at++;
  Token error = {0};
  bool is_empty = !*lexer->at || *lexer->at == '\n' || *lexer->at == '\'';
  int32_t value = is_empty ? EMPTY_ESCAPE : read_quoted(lexer, &error);
  if (value == BAD_ESCAPE)
    return error;
  if (start[1] == '\'' && character_at(start + 2).class == CHARACTER_UPPER)
    return error_from(lexer, start, "Template Haskell's quoted names are not supported");
  if (value == EMPTY_ESCAPE || *lexer->at != '\'')
    return error_from(lexer, start,
                      "a character literal is one character between single quotes\n"
                      "a string is written between double quotes");
  lexer->at++;
  Literal *character = NEW(lexer->arena, Literal);
  character->kind = take_hashes(lexer, 1) ? LITERAL_UNBOXED_CHAR : LITERAL_CHAR;
  character->integer = value;
  return literal_token(lexer, start, character);
}

static void take_plain_run(Lexer *lexer, Text *text) {
  const char *start = lexer->at, *end = start;
  while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
    end++;
  text_append_bytes(text, start, (size_t)(end - start));
  lexer->at = end;
}

// Turns text into one byte for each character, in place, and tells whether all of them fit.
static bool narrow_to_bytes(Text *text) {
  size_t length = 0;
  for (size_t i = 0; i < text->length; i++) {
    unsigned byte = (unsigned char)text->bytes[i];
    if (byte > 0xC3)
      return false;
    text->bytes[length++] = (char)(byte < 0x80 ? byte : byte << 6 | (text->bytes[++i] & 0x3FU));
  }
  if (length)
    text->bytes[length] = '\0';
  text->length = length;
  return true;
}

Token lex_string(Lexer *lexer) {
  const char *start = lexer->at++;
  Text text = {.arena = lexer->arena};
  Token error = {0};
  for (take_plain_run(lexer, &text); *lexer->at != '"'; take_plain_run(lexer, &text)) {
    if (!*lexer->at || *lexer->at == '\n')
      return error_from(lexer, start, "unterminated string: the line ends before its closing '\"'");
    int32_t value = read_quoted(lexer, &error);
    if (value == BAD_ESCAPE)
      return error;
    if (value == 0)
      text_append(&text, "\xC0\x80");
    else if (value != EMPTY_ESCAPE)
      text_append_utf8(&text, (uint32_t)value);
  }
  lexer->at++;
  bool unboxed = take_hashes(lexer, 1);
  if (unboxed && !narrow_to_bytes(&text))
    return error_from(lexer, start, "an unboxed string holds only characters up to '\\255'");
  Literal *string = NEW(lexer->arena, Literal);
  string->kind = unboxed ? LITERAL_UNBOXED_STRING : LITERAL_STRING;
  string->string = (Bytes){text_string(&text), text.length};
  return literal_token(lexer, start, string);
}
