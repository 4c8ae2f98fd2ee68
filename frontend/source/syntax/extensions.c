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
    {"UnboxedSums", EXTENSION_UNBOXED_TUPLES, NULL},
    {"GHC2021",
     EXTENSION_SCOPED_TYPE_VARIABLES | EXTENSION_TYPE_APPLICATIONS | EXTENSION_POLY_KINDS, NULL},
    {"Haskell98", EXTENSION_N_PLUS_K, NULL},
    {"NPlusKPatterns", EXTENSION_N_PLUS_K, NULL},
    {"TypeApplications", EXTENSION_TYPE_APPLICATIONS, NULL},
    {"BlockArguments", EXTENSION_BLOCK_ARGUMENTS, NULL},
    {"PatternSynonyms", EXTENSION_PATTERN_SYNONYMS, NULL},
    {"OverloadedStrings", EXTENSION_OVERLOADED_STRINGS, NULL},
    {"Strict", EXTENSION_STRICT | EXTENSION_STRICT_DATA, NULL},
    {"MonoLocalBinds", EXTENSION_MONO_LOCAL_BINDS, NULL},
    {"GADTs", EXTENSION_MONO_LOCAL_BINDS, NULL},
    {"AllowAmbiguousTypes", EXTENSION_AMBIGUOUS_TYPES, NULL},
    {"PolyKinds", EXTENSION_POLY_KINDS, NULL},
    {"DataKinds", EXTENSION_DATA_KINDS, NULL},
    {"FlexibleInstances", EXTENSION_FLEXIBLE_INSTANCES, NULL},
    {"OverlappingInstances", EXTENSION_OVERLAPPING_INSTANCES, NULL},
    {"IncoherentInstances", EXTENSION_INCOHERENT_INSTANCES, NULL},
    {"DeriveAnyClass", EXTENSION_DERIVE_ANY_CLASS, NULL},
    {"ImplicitPrelude", EXTENSION_IMPLICIT_PRELUDE, NULL},
    {"MonomorphismRestriction", EXTENSION_MONOMORPHISM_RESTRICTION, NULL},
    {"StrictData", EXTENSION_STRICT_DATA, NULL},
    {"UnicodeSyntax", EXTENSION_UNICODE_SYNTAX, NULL},

    {"Arrows", 0, "arrow notation"},
    {"ImplicitParams", 0, "implicit parameters"},
    {"LexicalNegation", 0, "negation that depends on spacing"},
    {"MonadComprehensions", 0, "monad comprehensions"},
    {"NegativeLiterals", 0, "negative literals"},
    {"NumDecimals", 0, "integers in scientific notation"},
    {"OverloadedLabels", 0, "overloaded labels"},
    {"OverloadedLists", 0, "overloaded lists"},
    {"QuasiQuotes", 0, "Template Haskell"},
    {"RebindableSyntax", 0, "rebindable syntax"},
    {"RecursiveDo", 0, "recursive do blocks"},
    {"TemplateHaskell", 0, "Template Haskell"},
    {"TemplateHaskellQuotes", 0, "Template Haskell"},
    {"TypeFamilies", 0, "type families"},
    {"TypeFamilyDependencies", 0, "type families"},
};

static const char *const HARMLESS[] = {
    "ApplicativeDo",
    "BangPatterns",
    "BinaryLiterals",
    "CApiFFI",
    "CPP",
    "ConstrainedClassMethods",
    "ConstraintKinds",
    "DatatypeContexts",
    "DefaultSignatures",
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
    "ExistentialQuantification",
    "ExplicitForAll",
    "ExplicitNamespaces",
    "ExtendedDefaultRules",
    "FlexibleContexts",
    "ForeignFunctionInterface",
    "FunctionalDependencies",
    "GADTSyntax",
    "GeneralisedNewtypeDeriving",
    "GeneralizedNewtypeDeriving",
    "Haskell2010",
    "ImportQualifiedPost",
    "ImpredicativeTypes",
    "InstanceSigs",
    "KindSignatures",
    "LambdaCase",
    "LiberalTypeSynonyms",
    "LinearTypes",
    "MultiParamTypeClasses",
    "MultiWayIf",
    "NamedFieldPuns",
    "NondecreasingIndentation",
    "NullaryTypeClasses",
    "NumericUnderscores",
    "PackageImports",
    "ParallelListComp",
    "PartialTypeSignatures",
    "PatternGuards",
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
    "TypeOperators",
    "TypeSynonymInstances",
    "UndecidableInstances",
    "MonadFailDesugaring",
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
    report_error(diagnostics, span, "the extension '%s' is not supported\n" VIA_GHC_HINT, name);
}

void apply_extension(unsigned *extensions, Name name, Span span, Diagnostics *diagnostics) {
  const KnownExtension *known = find_extension(name);
  if (known && known->refused)
    report_error(diagnostics, span, "the extension %s (%s) is not supported\n" VIA_GHC_HINT, name,
                 known->refused);
  else if (known)
    *extensions |= known->flags;
  else if (strncmp(name, "No", 2) == 0 && (known = find_extension(name + 2)))
    *extensions &= ~known->flags;
  else
    report_unknown(name, span, diagnostics);
}
