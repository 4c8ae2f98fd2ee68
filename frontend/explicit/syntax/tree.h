// Explicit Core as it is written: names are unresolved, and arguments may be any expression.
#ifndef FRONTEND_EXPLICIT_SYNTAX_TREE_H
#define FRONTEND_EXPLICIT_SYNTAX_TREE_H

#include "core/program.h"
#include "support/diagnostics.h"
#include "support/map.h"

typedef struct {
  Name text; // With its qualifier; null for `_`.
  Span span;
} Spelling;

// The reader notes these in the tree; the parser leaves them null.
typedef struct Meaning Meaning;
typedef struct RepVar RepVar;

typedef struct WrittenType WrittenType;
typedef VECTOR(WrittenType *) WrittenTypes;

// Quantifiers and kinds are dropped, and constraints are parameters.
struct WrittenType {
  enum {
    WRITTEN_NAMED,    // A type constructor or a variable, applied to `args`.
    WRITTEN_FUNCTION, // `args` are the parameter and the result.
    WRITTEN_UNBOXED,  // A tuple of `args`.
    WRITTEN_OPAQUE,   // `_`, or something of GHC's that says nothing about a value.
  } kind;
  Spelling name;
  WrittenTypes args;
  const Type *translated; // Null until it has been.
};

typedef struct {
  Spelling name;
  WrittenType *type; // Or null.
  bool banged;
  RepVar *rep;
} WrittenBinder;
typedef VECTOR(WrittenBinder) WrittenBinders;

typedef struct Form Form;
typedef VECTOR(Form *) Forms;

// What a signature, pragmas and an equation say of one name.
typedef struct {
  Spelling name;
  WrittenType *type; // Or null.
  Form *value;       // Parameters before the `=` make it a lambda.
  bool has_params;
  Form *stands_for; // Or null.
  Inlining inlining;
  Activation activation;
  bool no_alloc, soft, exported, is_main;
  bool is_method, is_instance, diverges; // GHC marked it ClassOp, DFunId, or Str=b.
  bool is_generated;                     // GHC made it, whatever its name suggests.
  RepVar *rep;
} Equation;

typedef struct {
  VECTOR(Equation *) equations;
  Map by_name;
} Equations;

typedef struct {
  AltKind kind;
  Span span; // Of the pattern.
  Spelling constructor;
  Constructor *resolved; // If set, it is meant, and not what the spelling names.
  Atom literal;          // May be a floating-point number.
  WrittenBinders binders;
  Form *body;
} Branch;

typedef enum {
  FORM_NAME,
  FORM_LITERAL,
  FORM_APPLY,
  FORM_UNBOXED_TUPLE,
  FORM_LAMBDA,
  FORM_LET,
  FORM_CASE,
  FORM_TYPED,    // (e :: T)
  FORM_RESOLVED, // Stands for something that may have no name. Like the next, it is never written.
  FORM_RETYPED,  // The same value, seen at another type.
  FORM_CAST,     // Only GHC writes the rest, and its adapter turns them into the others.
  FORM_COERCION,
  FORM_C_CALL,
} FormKind;

struct Form {
  FormKind kind;
  Span span;
  RepVar *rep;
  bool adapted; // GHC's adapter has been over it.
  union {
    Spelling name;
    Atom literal;
    const Meaning *resolved;
    struct {
      Form *form;
      const Type *from, *to;
    } retyped;
    struct {
      Foreign foreign; // Without its signature.
      WrittenType *type;
    } c_call;
    struct {
      Form *function;     // Null in a tuple.
      Forms args;         // There are none if it is applied only to types.
      WrittenTypes types; // The type arguments, where they matter.
    } apply;
    struct {
      WrittenBinders params;
      Form *body;
    } lambda;
    struct {
      Equations *group;
      Form *body;
      bool recursive, is_join;
    } let;
    struct {
      Form *scrutinee;
      WrittenBinder binder;
      VECTOR(Branch) branches;
    } match;
    struct {
      Form *form;
      WrittenType *type; // For a cast, an equality, or null if GHC left it out.
    } typed;
  };
};

typedef struct {
  WrittenType *type;
  bool strict;
  Name label;
} WrittenField;

typedef struct {
  Spelling name;
  VECTOR(WrittenField) fields;
} WrittenConstructor;

typedef struct {
  Spelling name;
  bool is_class;
  VECTOR(Name) params;
  VECTOR(WrittenConstructor) constructors;
} WrittenData;

typedef struct {
  Spelling name;
  bool is_export;
  Foreign *foreign;
} WrittenForeign;

typedef struct {
  Name name;
  Span span;
  Activation activation;
  WrittenBinders params;
  Form *left, *right;
} WrittenRule;

typedef struct {
  const SourceFile *source;
  bool has_version, from_ghc;
  VECTOR(Spelling) imports;
  VECTOR(WrittenData) data_types;
  VECTOR(WrittenForeign) foreigns;
  VECTOR(WrittenRule) rules;
  Equations top_level;

  // What tells whether GHC was asked to leave something out.
  Span banner;
  bool has_prep;                        // One of its sections is CorePrep's.
  size_t unique_binders, plain_binders; // How many end in a unique, as go_s1A2 does, or in none.
  bool has_clashing_names, has_qualified_names, has_bare_casts;
  bool has_equalities; // A type variable may be one type in one branch, and another in the next.
} CoreFile;

// Parses a file into `arena`. Literals and C signatures, which Core keeps, go into `lasting`.
// Returns null after reporting errors.
CoreFile *parse_core_file(Arena *arena, Arena *lasting, const SourceFile *source,
                          Diagnostics *diagnostics);

// Each makes a form.
Form *form_new(Arena *arena, FormKind kind, Span span);
Form *form_name(Arena *arena, Spelling name);
Form *form_apply(Arena *arena, Form *function, Form *const *args, size_t count);

#endif
