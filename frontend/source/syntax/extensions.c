#include "frontend/source/syntax/extensions.h"

#include "frontend/source/suggest.h"
#include <string.h>

typedef struct {
  const char *name;
  unsigned flags;
  const char *refused; // What it provides, if a program that asks for it is refused.
} KnownExtension;

// A row with neither flags nor a refusal changes nothing: either what it permits is always
// accepted, or the parser refuses that by name where it is used.
static const KnownExtension KNOWN[] = {
    {"MagicHash", EXTENSION_MAGIC_HASH, NULL},
    {"UnboxedTuples", EXTENSION_UNBOXED_TUPLES, NULL},
    {"ScopedTypeVariables", EXTENSION_SCOPED_TYPE_VARIABLES, NULL},
    {"PatternSignatures", EXTENSION_SCOPED_TYPE_VARIABLES, NULL},
    {"GHC2021", EXTENSION_SCOPED_TYPE_VARIABLES, NULL},
    {"ImplicitPrelude", EXTENSION_IMPLICIT_PRELUDE, NULL},
    {"MonomorphismRestriction", EXTENSION_MONOMORPHISM_RESTRICTION, NULL},
    {"StrictData", EXTENSION_STRICT_DATA, NULL},
    {"UnicodeSyntax", EXTENSION_UNICODE_SYNTAX, NULL},

    {"Arrows", 0, "arrow notation"},
    {"CPP", 0, "the C preprocessor"},
    {"ExistentialQuantification", 0, "existential types"},
    {"FunctionalDependencies", 0, "multi-parameter classes"},
    {"GADTs", 0, "generalised algebraic data types"},
    {"ImplicitParams", 0, "implicit parameters"},
    {"LexicalNegation", 0, "negation that depends on spacing"},
    {"MonadComprehensions", 0, "monad comprehensions"},
    {"MultiParamTypeClasses", 0, "multi-parameter classes"},
    {"NegativeLiterals", 0, "negative literals"},
    {"NumDecimals", 0, "integers in scientific notation"},
    {"OverloadedLabels", 0, "overloaded labels"},
    {"OverloadedLists", 0, "overloaded lists"},
    {"OverloadedStrings", 0, "overloaded strings"},
    {"PatternSynonyms", 0, "pattern synonyms"},
    {"QuasiQuotes", 0, "Template Haskell"},
    {"RebindableSyntax", 0, "rebindable syntax"},
    {"RecursiveDo", 0, "recursive do blocks"},
    {"Strict", 0, "strictness by default"},
    {"TemplateHaskell", 0, "Template Haskell"},
    {"TemplateHaskellQuotes", 0, "Template Haskell"},
    {"TypeFamilies", 0, "type families"},
    {"TypeFamilyDependencies", 0, "type families"},
};

static const char *const HARMLESS[] = {
    "AllowAmbiguousTypes",
    "ApplicativeDo",
    "BangPatterns",
    "BinaryLiterals",
    "BlockArguments",
    "CApiFFI",
    "ConstrainedClassMethods",
    "ConstraintKinds",
    "DataKinds",
    "DatatypeContexts",
    "DefaultSignatures",
    "DeriveAnyClass",
    "DeriveDataTypeable",
    "DeriveFoldable",
    "DeriveFunctor",
    "DeriveGeneric",
    "DeriveLift",
    "DeriveTraversable",
    "DerivingStrategies",
    "DerivingVia",
    "DisambiguateRecordFields",
    "DoAndIfThenElse",
    "DuplicateRecordFields",
    "EmptyCase",
    "EmptyDataDecls",
    "EmptyDataDeriving",
    "ExplicitForAll",
    "ExplicitNamespaces",
    "ExtendedDefaultRules",
    "FlexibleContexts",
    "FlexibleInstances",
    "ForeignFunctionInterface",
    "GADTSyntax",
    "GeneralisedNewtypeDeriving",
    "GeneralizedNewtypeDeriving",
    "Haskell2010",
    "Haskell98",
    "ImportQualifiedPost",
    "ImpredicativeTypes",
    "IncoherentInstances",
    "InstanceSigs",
    "KindSignatures",
    "LambdaCase",
    "LiberalTypeSynonyms",
    "LinearTypes",
    "MonoLocalBinds",
    "MultiWayIf",
    "NPlusKPatterns",
    "NamedFieldPuns",
    "NondecreasingIndentation",
    "NumericUnderscores",
    "OverlappingInstances",
    "PackageImports",
    "ParallelListComp",
    "PartialTypeSignatures",
    "PatternGuards",
    "PolyKinds",
    "PolymorphicComponents",
    "PostfixOperators",
    "Rank2Types",
    "RankNTypes",
    "RecordWildCards",
    "RelaxedPolyRec",
    "Safe",
    "StandaloneDeriving",
    "StarIsType",
    "TraditionalRecordSyntax",
    "Trustworthy",
    "TupleSections",
    "TypeApplications",
    "TypeOperators",
    "TypeSynonymInstances",
    "UnboxedSums",
    "UndecidableInstances",
    "UnliftedFFITypes",
    "Unsafe",
    "ViewPatterns",
};

static const KnownExtension *find_extension(const char *name) {
  static const KnownExtension WITHOUT_EFFECT = {0};
  for (size_t i = 0; i < LENGTH(KNOWN); i++)
    if (strcmp(KNOWN[i].name, name) == 0)
      return &KNOWN[i];
  for (size_t i = 0; i < LENGTH(HARMLESS); i++)
    if (strcmp(HARMLESS[i], name) == 0)
      return &WITHOUT_EFFECT;
  return NULL;
}

static void report_unknown(Name name, Span span, Diagnostics *diagnostics) {
  NearMiss near = near_miss_start(name);
  for (size_t i = 0; i < LENGTH(KNOWN); i++)
    near_miss_consider(&near, KNOWN[i].name);
  for (size_t i = 0; i < LENGTH(HARMLESS); i++)
    near_miss_consider(&near, HARMLESS[i]);
  if (near.best)
    report_error(diagnostics, span, "unknown extension '%s'; did you mean '%s'?", name, near.best);
  else
    report_error(diagnostics, span, "the extension '%s' is not supported", name);
}

void apply_extension(unsigned *extensions, Name name, Span span, Diagnostics *diagnostics) {
  const KnownExtension *known = find_extension(name);
  if (known && known->refused)
    report_error(diagnostics, span, "the extension %s (%s) is not supported", name, known->refused);
  else if (known)
    *extensions |= known->flags;
  else if (strncmp(name, "No", 2) == 0 && (known = find_extension(name + 2)))
    *extensions &= ~known->flags;
  else
    report_unknown(name, span, diagnostics);
}
