// The parts of the syntax tree that exist only between parsing and name resolution.
#ifndef FRONTEND_SOURCE_SYNTAX_PARSED_H
#define FRONTEND_SOURCE_SYNTAX_PARSED_H

#include "frontend/source/module.h"

// One step of `a + - b * c`, before fixities are known.
typedef struct {
  Reference function; // The operator before the operand; it has no name in the first step.
  Span minus;         // A prefix minus, or empty.
  Term *operand;      // Null on the open side of a section.
} OperatorStep;
typedef VECTOR(OperatorStep) OperatorChain;

// `label = value` between braces.
typedef struct {
  Reference label;
  Term *value;
} FieldValue;

typedef enum {
  PARSED_OPERATORS,
  PARSED_NEGATION,
  PARSED_TUPLE_SECTION,
  PARSED_RANGE,
  PARSED_RECORD,   // A construction, an update or a pattern.
  PARSED_WILDCARD, // From here on, only patterns.
  PARSED_AS,
  PARSED_LAZY,
  PARSED_BANG,
  PARSED_VIEW,
} ParsedKind;

typedef struct ParsedTerm {
  ParsedKind kind;
  Term *inner; // The one operand; for a record, what stands before the braces.
  union {
    OperatorChain chain;
    Term *tuple; // An application or an unboxed tuple, with nulls for what is left out.
    struct {
      Term *from, *then, *to; // The last two may be null.
    } range;
    struct {
      VECTOR(FieldValue) fields;
      Span dots; // The `..` after them, or empty.
    };
    Term *view;
    Reference alias;
  };
} ParsedTerm;

typedef enum {
  ANNOTATION_SIGNATURE,
  ANNOTATION_FIXITY,
  ANNOTATION_DEFAULT_SIGNATURE,
  ANNOTATION_INLINING,
  ANNOTATION_NO_ALLOC,
} AnnotationKind;
enum { ANNOTATION_KIND_COUNT = ANNOTATION_NO_ALLOC + 1 };

// A declaration that says something about a name which is defined beside it.
typedef struct {
  AnnotationKind kind;
  Reference name;
  union {
    TypeExpr *type; // Shared by all the names of `f, g :: T`.
    Fixity fixity;
    struct {
      Inlining inlining;
      Activation activation;
    };
  };
} Annotation;

typedef struct ParsedBindings {
  DefinitionVector definitions;
  VECTOR(Annotation) annotations;
} ParsedBindings;

// An entry in an import or an export list.
typedef struct {
  enum { ITEM_VALUE, ITEM_TYPE, ITEM_MODULE } kind;
  Reference name;
  bool has_parentheses, takes_all; // T(...), and T(..) in particular.
  ReferenceVector children;
} ListItem;
typedef VECTOR(ListItem) ListItemVector;

typedef struct {
  Name name, alias;
  Span span; // Its name; empty for the Prelude that is implied.
  bool qualified, has_list, hiding;
  bool of_package; // It names a package, so it is not one of the program's own modules.
  ListItemVector items;
  Module *module; // Set by the loader.
  Map listed;     // The set of entities that `items` name; set by resolution.
} Import;

typedef struct ParsedModule {
  VECTOR(Import) imports;
  bool has_exports;
  ListItemVector exports;
  EntityVector types; // Data types, synonyms and classes.
  EntityVector pattern_synonyms;
  LackingExtensions lacking;
  bool has_errors;
} ParsedModule;

// Returns the parsed form of a term if it is of this kind, or else null.
static inline ParsedTerm *as_parsed(const Term *term, ParsedKind kind) {
  return term->kind == TERM_PARSED && term->parsed->kind == kind ? term->parsed : NULL;
}

#endif
