// What the names in a LANGUAGE pragma do.
#ifndef FRONTEND_SOURCE_SYNTAX_EXTENSIONS_H
#define FRONTEND_SOURCE_SYNTAX_EXTENSIONS_H

#include "support/diagnostics.h"
#include "support/name.h"

// The extensions that change what a program means. Those that only permit more are always on.
typedef enum {
  EXTENSION_MAGIC_HASH = 1 << 0,
  EXTENSION_UNBOXED_TUPLES = 1 << 1,
  EXTENSION_SCOPED_TYPE_VARIABLES = 1 << 2,
  EXTENSION_IMPLICIT_PRELUDE = 1 << 3,
  EXTENSION_MONOMORPHISM_RESTRICTION = 1 << 4,
  EXTENSION_STRICT_DATA = 1 << 5,
  EXTENSION_UNICODE_SYNTAX = 1 << 6,
} Extension;

enum { DEFAULT_EXTENSIONS = EXTENSION_IMPLICIT_PRELUDE | EXTENSION_MONOMORPHISM_RESTRICTION };

// Applies a name like "MagicHash" or "NoImplicitPrelude" to a set of extensions, or reports why it
// cannot be applied.
void apply_extension(unsigned *extensions, Name name, Span span, Diagnostics *diagnostics);

#endif
