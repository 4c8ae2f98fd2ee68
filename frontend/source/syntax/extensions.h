// What the names in a LANGUAGE pragma do.
#ifndef FRONTEND_SOURCE_SYNTAX_EXTENSIONS_H
#define FRONTEND_SOURCE_SYNTAX_EXTENSIONS_H

#include "support/diagnostics.h"
#include "support/name.h"
#include "support/vector.h"

// The extensions that change what a program means. Those that only permit more are always on.
typedef enum {
  EXTENSION_MAGIC_HASH = 1 << 0,
  EXTENSION_UNBOXED_TUPLES = 1 << 1,
  EXTENSION_SCOPED_TYPE_VARIABLES = 1 << 2,
  EXTENSION_IMPLICIT_PRELUDE = 1 << 3,
  EXTENSION_MONOMORPHISM_RESTRICTION = 1 << 4,
  EXTENSION_STRICT_DATA = 1 << 5,
  EXTENSION_UNICODE_SYNTAX = 1 << 6,
  EXTENSION_TYPE_APPLICATIONS = 1 << 7,
  EXTENSION_BLOCK_ARGUMENTS = 1 << 8,
  EXTENSION_PATTERN_SYNONYMS = 1 << 9,
  EXTENSION_OVERLOADED_STRINGS = 1 << 10,
  EXTENSION_STRICT = 1 << 11,
  EXTENSION_N_PLUS_K = 1 << 12,
  EXTENSION_MONO_LOCAL_BINDS = 1 << 13,
  EXTENSION_AMBIGUOUS_TYPES = 1 << 14,
  EXTENSION_POLY_KINDS = 1 << 15,
  EXTENSION_FLEXIBLE_INSTANCES = 1 << 16,
  EXTENSION_OVERLAPPING_INSTANCES = 1 << 17,
  EXTENSION_INCOHERENT_INSTANCES = 1 << 18,
  EXTENSION_DERIVE_ANY_CLASS = 1 << 19,
  EXTENSION_DATA_KINDS = 1 << 20,
  EXTENSION_NUM_DECIMALS = 1 << 21,
  EXTENSION_EXTENDED_DEFAULT_RULES = 1 << 22,
  EXTENSION_MONAD_COMPREHENSIONS = 1 << 23,
} Extension;

enum { DEFAULT_EXTENSIONS = EXTENSION_IMPLICIT_PRELUDE | EXTENSION_MONOMORPHISM_RESTRICTION };

// The last line of a message about a feature that only GHC's frontend has.
#define VIA_GHC_HINT "with --via-ghc, GHC checks the program and corec compiles the result"

// What to say of `pattern P` where the extension is off.
#define NEEDS_PATTERN_SYNONYMS "a pattern synonym needs {-# LANGUAGE PatternSynonyms #-}"

// What to say of `f @Int` where the extension is off.
#define NEEDS_TYPE_APPLICATIONS                                                                    \
  "a type argument needs {-# LANGUAGE TypeApplications #-}, and a space before its '@' but none "  \
  "after"

// Note [Extensions that are named but not used]
//
//   {-# LANGUAGE TypeFamilies, TemplateHaskell #-}
//   instance a ~ () => Result (IO a)
//
// Many files start with a list of extensions that their author always uses. If one that corec lacks
// only adds syntax, a module that parses means the same without it. Such an extension is therefore
// refused only when the module has a syntax error or lacks something else.
// RecursiveDo is not one of these, since `mdo f x` also parses as a call.
typedef struct {
  Name name;
  Span span;
} LackingExtension;
typedef VECTOR(LackingExtension) LackingExtensions;

// Applies a name like "MagicHash" or "NoImplicitPrelude" to a set of extensions, or reports why it
// cannot be applied. Returns false for one that is lacking, but whose refusal can wait.
bool apply_extension(unsigned *extensions, Name name, Span span, Diagnostics *diagnostics);

// Reports such an extension.
void refuse_extension(LackingExtension extension, Diagnostics *diagnostics);

// Returns the extensions that a flag like -fglasgow-exts stands for, and then a null.
const char *const *extensions_of_old_flag(const char *flag);

#endif
