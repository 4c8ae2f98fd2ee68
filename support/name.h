// Interned strings: two names are equal exactly when their pointers are.
#ifndef SUPPORT_NAME_H
#define SUPPORT_NAME_H

#include <stddef.h>
#include <stdint.h>

// Text that ends in a NUL and lives as long as the process.
typedef const char *Name;

// Returns the name that is spelt `text`.
Name intern(const char *text);

// Returns the name that is spelt by `length` bytes, none of them NUL.
Name intern_bytes(const char *bytes, size_t length);

// Returns the name that is spelt by a formatted string.
Name intern_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns a hash of some bytes, which is the same in every run.
uint64_t hash_bytes(const char *bytes, size_t length);

#endif
