// How explicit Core spells names. The printer and the reader must agree on this.
#ifndef CORE_SPELLING_H
#define CORE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

// The N of {-# CORE N #-}. Every release reads all earlier versions.
enum { CORE_NOTATION_VERSION = 1 };

// Tells whether a byte can be part of a word. All those outside ASCII can.
bool is_word_byte(char byte);

// Tells whether a byte can be part of an operator.
bool is_symbol_byte(char byte);

// Returns the length of the unqualified name that `text` starts with, or 0.
size_t name_length(const char *text);

// Returns the length of the qualifier that `text` starts with, its last dot included, or 0.
size_t qualifier_length(const char *text);

// Tells whether an unqualified name is an operator, as `+` is and `$c+` is not.
bool is_operator_name(const char *name);

// Tells whether an unqualified name can only be a constructor's or a type's.
bool is_constructor_name(const char *name);

// Returns how many components the tuple named "()", "(,)" and so on has, or -1 for another name.
int tuple_name_arity(const char *name);

#endif
