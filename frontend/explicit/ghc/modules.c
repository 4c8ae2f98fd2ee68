// A dump names the module that defines a thing, which is often one of the insides of a package.
#include "frontend/explicit/ghc/adapter.h"

#include "support/text.h"
#include <string.h>

// Where else to look for what GHC has in a module; the first row whose prefix fits counts.
// Corec.GhcDump and the modules below it hold what only GHC's desugarer calls.
static const struct {
  const char *prefix, *modules;
} RELATED[] = {
    {"Control.Exception", "Corec.GhcDump Control.Exception"},
    {"Control.Monad.ST.Lazy", "Control.Monad.ST.Lazy"},
    {"Control.Monad.ST", "Control.Monad.ST Control.Monad.ST.Unsafe"},
    {"Data.ByteString.Builder", "Data.ByteString.Builder"},
    {"Data.Semigroup.Internal", "Data.Monoid"},
    {"Data.Sequence", "Corec.GhcDump.Sequence"},
    {"Data.Type.Equality", "Data.Typeable"},
    {"Data.Typeable", "Corec.GhcDump.Typeable"},
    {"GHC.Arr", "Data.Ix Data.Array"},
    {"GHC.Base", "GHC.Maybe Corec.GhcDump Data.List.NonEmpty Control.Monad Control.Exception.Base"},
    {"GHC.Bignum", "GHC.Num.Integer Corec.GhcDump"},
    {"GHC.Bits", "Data.Bits"},
    {"GHC.Desugar", "Corec.GhcDump.Arrows"},
    {"GHC.Exception", "Control.Exception.Base Corec.GhcDump.Exception"},
    {"GHC.IORef", "Data.IORef"},
    {"GHC.IO", "System.IO System.Exit System.IO.Unsafe Prelude Control.Exception System.IO.Error "
               "Control.Monad.ST.Unsafe"},
    {"GHC.Integer", "GHC.Num.Integer Corec.GhcDump.Literals"},
    {"GHC.Natural", "Numeric.Natural Corec.GhcDump.Literals"},
    {"GHC.Num.Natural", "Numeric.Natural Corec.GhcDump.Literals"},
    {"GHC.Read", "Text.Read Corec.GhcDump.Read"},
    {"GHC.Real", "Numeric Corec.GhcDump"},
    {"GHC.STRef", "Data.STRef"},
    {"GHC.", "Corec.GhcDump"},
};

// From GHC 9.10 on, GHC.Base is GHC.Internal.Base and Data.List is GHC.Internal.Data.List.
static Name without_internal(Name module) {
  static const char *const OUTSIDE_GHC[] = {"Control.", "Data.",   "Debug.", "Foreign.",
                                            "Numeric",  "System.", "Text.",  "Unsafe."};
  const char *rest = after_prefix(module, "GHC.Internal.");
  if (!rest)
    return module;
  for (size_t i = 0; i < LENGTH(OUTSIDE_GHC); i++)
    if (after_prefix(rest, OUTSIDE_GHC[i]))
      return intern(rest);
  return intern_format("GHC.%s", rest);
}

static void add_words(Reader *reader, NameVector *names, const char *words) {
  for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
    VECTOR_PUSH(reader->scratch, names, intern_bytes(words, length));
}

NameVector modules_standing_for(Reader *reader, Name module) {
  NameVector names = {0};
  module = without_internal(module);
  VECTOR_PUSH(reader->scratch, &names, module);
  const char *inside = strstr(module, ".Internal");
  if (inside)
    VECTOR_PUSH(reader->scratch, &names, intern_bytes(module, (size_t)(inside - module)));
  size_t row = 0;
  while (row < LENGTH(RELATED) && !after_prefix(module, RELATED[row].prefix))
    row++;
  if (row < LENGTH(RELATED))
    add_words(reader, &names, RELATED[row].modules);
  return names;
}
