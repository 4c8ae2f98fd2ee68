#include "frontend/source/syntax/extensions.h"

#include "frontend/source/suggest.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

typedef struct {
  const char *name;
  unsigned flags;
} KnownExtension;

static const KnownExtension KNOWN[] = {
    {"ApplicativeDo", 0},
    {"MagicHash", EXTENSION_MAGIC_HASH},
    {"UnboxedTuples", EXTENSION_UNBOXED_TUPLES},
    {"ScopedTypeVariables", EXTENSION_SCOPED_TYPE_VARIABLES},
    {"PatternSignatures", EXTENSION_SCOPED_TYPE_VARIABLES},
    {"UnboxedSums", EXTENSION_UNBOXED_TUPLES},
    {"GHC2021",
     EXTENSION_SCOPED_TYPE_VARIABLES | EXTENSION_TYPE_APPLICATIONS | EXTENSION_POLY_KINDS},
    {"Haskell98", EXTENSION_N_PLUS_K},
    {"NPlusKPatterns", EXTENSION_N_PLUS_K},
    {"TypeApplications", EXTENSION_TYPE_APPLICATIONS},
    {"BlockArguments", EXTENSION_BLOCK_ARGUMENTS},
    {"PatternSynonyms", EXTENSION_PATTERN_SYNONYMS},
    {"OverloadedStrings", EXTENSION_OVERLOADED_STRINGS},
    {"Strict", EXTENSION_STRICT | EXTENSION_STRICT_DATA},
    {"MonoLocalBinds", EXTENSION_MONO_LOCAL_BINDS},
    {"GADTs", EXTENSION_MONO_LOCAL_BINDS},
    {"AllowAmbiguousTypes", EXTENSION_AMBIGUOUS_TYPES},
    {"PolyKinds", EXTENSION_POLY_KINDS},
    {"DataKinds", EXTENSION_DATA_KINDS},
    {"FlexibleInstances", EXTENSION_FLEXIBLE_INSTANCES},
    {"OverlappingInstances", EXTENSION_OVERLAPPING_INSTANCES},
    {"IncoherentInstances", EXTENSION_INCOHERENT_INSTANCES},
    {"DeriveAnyClass", EXTENSION_DERIVE_ANY_CLASS},
    {"ImplicitPrelude", EXTENSION_IMPLICIT_PRELUDE},
    {"MonomorphismRestriction", EXTENSION_MONOMORPHISM_RESTRICTION},
    {"StrictData", EXTENSION_STRICT_DATA},
    {"UnicodeSyntax", EXTENSION_UNICODE_SYNTAX},
    {"NumDecimals", EXTENSION_NUM_DECIMALS},
    {"ExtendedDefaultRules", EXTENSION_EXTENDED_DEFAULT_RULES},
    {"MonadComprehensions", EXTENSION_MONAD_COMPREHENSIONS},
};

typedef struct {
  const char *name, *provides;
  bool only_adds_syntax; // See Note [Extensions that are named but not used].
  bool is_beyond_dumps;  // What GHC's frontend makes of it, corec cannot compile either.
} RefusedExtension;

static const RefusedExtension REFUSED[] = {
    {"Arrows", "arrow notation", false, false},
    {"ImplicitParams", "implicit parameters", false, false},
    {"LexicalNegation", "negation that depends on spacing", false, false},
    {"NegativeLiterals", "negative literals", false, false},
    {"OverloadedLabels", "overloaded labels", false, true},
    {"OverloadedLists", "overloaded lists", false, true},
    {"QuasiQuotes", "Template Haskell", true, false},
    {"RebindableSyntax", "rebindable syntax", false, false},
    {"RecursiveDo", "recursive do blocks", false, false},
    {"TemplateHaskell", "Template Haskell", true, false},
    {"TemplateHaskellQuotes", "Template Haskell", true, false},
    {"TransformListComp", "comprehensions that sort and group", true, false},
    {"TypeFamilies", "type families", true, false},
    {"TypeFamilyDependencies", "type families", true, false},
    {"UnliftedNewtypes", "newtypes of unlifted types", false, true},
};

// These change nothing: either what they permit is always accepted, or it is refused by name where
// it is used.
static const char *const HARMLESS[] = {
    "AutoDeriveTypeable",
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
    "MonadFailDesugaring",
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
    "QuantifiedConstraints",
    "Rank2Types",
    "RankNTypes",
    "RecordWildCards",
    "RelaxedPolyRec",
    "RoleAnnotations",
    "Safe",
    "StandaloneDeriving",
    "StandaloneKindSignatures",
    "StarIsType",
    "TraditionalRecordSyntax",
    "Trustworthy",
    "TupleSections",
    "TypeOperators",
    "TypeSynonymInstances",
    "UndecidableInstances",
    "UndecidableSuperClasses",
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
  for (size_t i = 0; i < LENGTH(REFUSED); i++)
    near_miss_consider(&near, REFUSED[i].name);
  if (near.best)
    report_error(diagnostics, span, "unknown extension '%s'; did you mean '%s'?", name, near.best);
  else
    report_error(diagnostics, span, "the extension '%s' is not supported\n" VIA_GHC_HINT, name);
}

static const RefusedExtension *find_refused(const char *name) {
  for (size_t i = 0; i < LENGTH(REFUSED); i++)
    if (strcmp(REFUSED[i].name, name) == 0)
      return &REFUSED[i];
  return NULL;
}

void refuse_extension(LackingExtension extension, Diagnostics *diagnostics) {
  const RefusedExtension *refused = find_refused(extension.name);
  report_error(diagnostics, extension.span, "the extension %s (%s) is not supported%s",
               extension.name, refused->provides,
               refused->is_beyond_dumps ? "" : "\n" VIA_GHC_HINT);
}

bool apply_extension(unsigned *extensions, Name name, Span span, Diagnostics *diagnostics) {
  const KnownExtension *known = find_extension(name);
  const RefusedExtension *refused = find_refused(name);
  bool is_negated = has_prefix(name, "No");
  if (refused && refused->only_adds_syntax)
    return false;
  if (strcmp(name, "ApplicativeDo") == 0)
    report_warning(
        diagnostics, span,
        "ApplicativeDo is ignored, so 'do' needs a Monad and uses its '>>='\n" VIA_GHC_HINT);
  if (refused)
    refuse_extension((LackingExtension){name, span}, diagnostics);
  else if (known)
    *extensions |= known->flags;
  else if (is_negated && (known = find_extension(name + 2)))
    *extensions &= ~known->flags;
  else if (!is_negated || !find_refused(name + 2))
    report_unknown(name, span, diagnostics);
  return true;
}

const char *const *extensions_of_old_flag(const char *flag) {
  static const struct {
    const char *flag, *extensions[6];
  } OLD_FLAGS[] = {
      {"-fallow-incoherent-instances", {"IncoherentInstances"}},
      {"-fallow-overlapping-instances", {"OverlappingInstances"}},
      {"-fextended-default-rules", {"ExtendedDefaultRules"}},
      {"-fglasgow-exts",
       {"FlexibleInstances", "MagicHash", "ScopedTypeVariables", "UnboxedTuples", "UnicodeSyntax"}},
      {"-fno-implicit-prelude", {"NoImplicitPrelude"}},
      {"-fno-monomorphism-restriction", {"NoMonomorphismRestriction"}},
      {"-fscoped-type-variables", {"ScopedTypeVariables"}},
      {NULL, {NULL}},
  };
  size_t i = 0;
  while (OLD_FLAGS[i].flag && strcmp(OLD_FLAGS[i].flag, flag) != 0)
    i++;
  return OLD_FLAGS[i].extensions;
}
