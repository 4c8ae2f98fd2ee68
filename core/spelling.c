#include "core/spelling.h"

#include <ctype.h>
#include <string.h>

bool is_word_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '\'' || (unsigned char)byte >= 0x80;
}

bool is_symbol_byte(char byte) {
  return byte && strchr("!#$%&*+./<=>?@\\^|-~:", byte);
}

static bool starts_word(char byte) {
  return is_word_byte(byte) && byte != '\'' && !isdigit((unsigned char)byte);
}

// Returns the length of the "[]", "(,)" or "(#,#)" that `text` starts with, or 0.
static size_t brackets_length(const char *text) {
  if (text[0] == '[')
    return text[1] == ']' ? 2 : 0;
  if (text[0] != '(')
    return 0;
  size_t inside = strspn(text + 1, ",#%");
  return text[inside + 1] == ')' ? inside + 2 : 0;
}

// From its `$` on, a generated name may hold any other name: $c==, $fShow(,), $w$c>>=_r1.
static const char *skip_generated(const char *at) {
  for (;;) {
    if (is_word_byte(*at) || is_symbol_byte(*at))
      at++;
    else if (brackets_length(at))
      at += brackets_length(at);
    else
      return at;
  }
}

static const char *skip_word(const char *at) {
  if (at[0] == 'C' && at[1] == ':' && starts_word(at[2]))
    at += 2;
  while (is_word_byte(*at) || *at == '#')
    at++;
  return *at == '$' ? skip_generated(at) : at;
}

// An operator may have a suffix that makes it unique: <+>_1, <+>1_r2x.
static const char *skip_operator(const char *at) {
  while (is_symbol_byte(*at) || (unsigned char)*at >= 0x80)
    at++;
  const char *suffix = at + strspn(at, "0123456789");
  return suffix[0] == '_' && isalnum((unsigned char)suffix[1]) ? skip_word(suffix) : at;
}

size_t name_length(const char *text) {
  if (starts_word(text[0]))
    return (size_t)(skip_word(text) - text);
  if (!is_symbol_byte(text[0]))
    return 0;
  return (size_t)((is_operator_name(text) ? skip_operator(text) : skip_generated(text)) - text);
}

size_t qualifier_length(const char *text) {
  const char *end = text;
  while (isupper((unsigned char)*end)) {
    const char *dot = end;
    while (is_word_byte(*dot))
      dot++;
    if (*dot != '.' || !(starts_word(dot[1]) || is_symbol_byte(dot[1]) || brackets_length(dot + 1)))
      break;
    end = dot + 1;
  }
  return (size_t)(end - text);
}

bool is_operator_name(const char *name) {
  return is_symbol_byte(name[0]) && !(name[0] == '$' && isalpha((unsigned char)name[1]));
}

bool is_constructor_name(const char *name) {
  return isupper((unsigned char)name[0]) || name[0] == ':' || brackets_length(name);
}

int tuple_name_arity(const char *name) {
  size_t commas = name[0] == '(' ? strspn(name + 1, ",") : 0;
  if (name[0] != '(' || strcmp(name + 1 + commas, ")") != 0)
    return -1;
  return commas ? (int)commas + 1 : 0;
}
