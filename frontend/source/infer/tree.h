// The typed tree: what inference makes of the syntax tree, and desugaring turns into Core.
//
// Classes are gone from it: dictionaries are parameters and arguments. So are `do`, comprehensions,
// sections, `if`, guards, lazy patterns and pattern bindings, which all become matches and lets.
// Its types may hold unknowns, and its evidence may be wanted, until the module has been checked.
#ifndef FRONTEND_SOURCE_INFER_TREE_H
#define FRONTEND_SOURCE_INFER_TREE_H

#include "frontend/source/infer/ty.h"
#include "frontend/source/module.h"

typedef struct Node Node;
typedef struct TypedPat TypedPat;
typedef struct Evidence Evidence;
typedef struct Instance Instance;
typedef VECTOR(Node *) NodeVector;
typedef VECTOR(TypedPat *) TypedPatVector;
typedef VECTOR(Evidence *) EvidenceVector;
typedef VECTOR(Instance *) InstanceVector;

typedef enum {
  SYMBOL_LOCAL,
  SYMBOL_GLOBAL,   // Defined by equations: also a default, and one method of an instance.
  SYMBOL_SELECTOR, // Takes a method or a superclass out of a dictionary.
  SYMBOL_INSTANCE,
  SYMBOL_CONSTRUCTOR,
  SYMBOL_PRIMOP,
  SYMBOL_FOREIGN,
} SymbolKind;

// Library functions that are not called like others.
typedef enum {
  SPECIAL_NOT,
  SPECIAL_APPLY,        // $
  SPECIAL_STRICT_APPLY, // $!
  SPECIAL_SEQ,
  SPECIAL_TAG_TO_ENUM,
  SPECIAL_COERCE,
  SPECIAL_UNSAFE_COERCE,
  SPECIAL_DIVERGENT, // `error` and its kin, whose result may have any representation.
} Special;

// The atoms that hold one value. Only an unboxed tuple has more than one.
typedef struct {
  const Atom *atoms;
  size_t count;
} Operand;

// A value with a name.
struct Symbol {
  SymbolKind kind;
  Special special;
  Name name;
  Span span;
  Ty *type;
  const Entity *entity; // Has the pragmas. Null if the compiler made the symbol up.
  Module *module;       // Null for a local.

  Definition *definition; // A global's equations, if it is checked against a signature.
  Node *value;            // A top-level symbol's, once it has been checked or built.
  struct Generalisation *generalisation; // Set if its type is inferred.

  TyCon *owner;       // A constructor's type, or a selector's class.
  size_t index;       // A constructor's tag, or the field of a dictionary that it takes or fills.
  Instance *instance; // The instance whose dictionary or method it is.
  int level; // A local's, for MonoLocalBinds; INT_MAX if it depends on no parameter around it.

  // A constructor in terms of its owner's parameters, whichever syntax declared it:
  //
  //   Pair :: Eq a => T a -> T b -> T (a, b)   ==>   exists a b. (t ~ (a, b)). {Eq a, T a, T b}
  TyVector existentials;
  Ty **indices; // What it makes each parameter equal, or null for nothing; itself null if all are.
  TyVector fields; // Dictionaries first.
  size_t dictionary_count;

  bool erroneous;     // Its type was inferred in spite of an error, so it says too little.
  bool named_by_rule; // Calls of this method must keep their dictionary, for a rule to match them.

  // These belong to desugaring.
  Operand operand; // A local's.
  Var *var;        // Any other's.
  bool reached;
};

typedef struct Class {
  TyVector superclasses;  // Constraints on the class's parameters.
  SymbolVector selectors; // Superclasses first, then methods.
  Symbol **defaults;      // For each method; null where there is none.
  InstanceVector instances;
  Map by_head; // From the TyCon at the head of their last type, or null, to an InstanceVector.
} Class;

// instance forall variables. context => constraint
struct Instance {
  InstanceDecl *decl;
  Module *module;
  TyVector variables, context;
  Ty *constraint;
  Ty *source; // Under STRATEGY_NEWTYPE, the constraint whose methods it takes over.
  Symbol *dictionary;
  Symbol **methods; // Each is made on demand.
};

typedef enum {
  EVIDENCE_WANTED,
  EVIDENCE_SAME, // Solved: it is `source`.
  EVIDENCE_PARAMETER,
  EVIDENCE_INSTANCE,
  EVIDENCE_SUPERCLASS, // What `selector` takes out of `source`.
  EVIDENCE_CYCLE,      // It is `source`, the instance in whose context it stands.
} EvidenceKind;

// What may be assumed at some place in the program: see assumptions.c.
typedef struct {
  const struct Given *givens;
  const struct LocalEquality *equalities;
} Assumptions;

// How to get the dictionary for a constraint.
struct Evidence {
  EvidenceKind kind;
  Ty *constraint;
  Evidence *parent; // The instance whose context needs it, or null.
  union {
    struct {
      Span span;
      const char *cause; // The name that needs it, or null for a literal or a construct.
      Assumptions assumptions;
      int depth; // How many parents there are.
    } wanted;
    struct {
      Symbol *symbol;
      unsigned opened_at; // The checker's clock when its scope began.
    } parameter;
    struct {
      Instance *instance;
      EvidenceVector context;
      bool is_cyclic; // An EVIDENCE_CYCLE leads back to it.
      Var *knot;      // Belongs to desugaring: what such a cycle refers to.
    };
    struct {
      Evidence *source;
      Symbol *selector;
    };
  };
};

typedef enum {
  TYPED_PAT_ANY,
  TYPED_PAT_NAMED, // symbol@inner
  TYPED_PAT_BANG,  // !inner
  TYPED_PAT_CONSTRUCTOR,
  TYPED_PAT_UNBOXED_TUPLE,
  TYPED_PAT_ATOM, // An Int#, a Word# or a Char#.
  TYPED_PAT_TEST, // Matches if `condition` holds when `symbol` is the value.
  TYPED_PAT_VIEW, // Matches if `result` matches `view` when `symbol` is the value.
} TypedPatKind;

// A pattern of the typed tree.
struct TypedPat {
  TypedPatKind kind;
  Span span;
  Ty *type;
  Symbol *symbol; // The variable or the constructor.
  union {
    TypedPat *inner;
    struct {
      TypedPatVector parts;
      const size_t *order; // As in a PAT_CONSTRUCTOR.
    };
    Atom atom;
    struct {
      Node *condition;
      Node *number; // If set, the condition is that the value equals it.
    };
    struct {
      Node *view;
      TypedPat *result;
    };
  };
};

typedef struct {
  TypedPatVector patterns;
  Node *body;
  Span span; // Of the equation or the alternative, if it is one.
} MatchRow;

// The first row that fits is taken. A row is given up for the next if its body ends in a match that
// finds no row and has no `failure`: that is what a guard is.
typedef struct {
  NodeVector scrutinees;
  VECTOR(MatchRow) rows;
  const char *failure; // What to say if no row fits.
  bool only_binds;     // A guard that fails in its one row gives up the enclosing row instead.
} TypedMatch;

typedef struct {
  Symbol *symbol;
  Node *value;
} LetBinding;
typedef VECTOR(LetBinding) LetBindingVector;

typedef enum {
  NODE_SYMBOL, // Applied to `dictionaries`.
  NODE_DICTIONARY,
  NODE_ATOM,
  NODE_NUMBER, // Of an overloaded type, whose Num or Fractional dictionary is `evidence`.
  NODE_APPLY,
  NODE_LAMBDA, // One that has lost all its dictionary parameters is just its body.
  NODE_LET,    // Unless it is recursive, each equation sees those before it.
  NODE_MATCH,
  NODE_LIST,
  NODE_UNBOXED_TUPLE,
  NODE_FAILURE,
} NodeKind;

struct Node {
  NodeKind kind;
  Span span;
  Ty *type;
  union {
    struct {
      Symbol *symbol;
      EvidenceVector dictionaries;
    };
    struct {
      Evidence *evidence;
      const Literal *literal;
    };
    Atom atom;
    struct {
      Node *function; // Is no application.
      NodeVector args;
    } apply;
    struct {
      SymbolVector params;
      Node *body;
    } lambda;
    struct {
      LetBindingVector equations;
      bool recursive;
      Node *body;
    } let;
    TypedMatch match;
    NodeVector items;
    struct {
      const char *failure;
      SourceFailure failure_kind; // As in a Term.
    };
  };
};

// A RULES pragma.
typedef struct {
  const RuleDecl *decl;
  Module *module;
  SymbolVector params; // Dictionaries first.
  Node *left, *right;
} TypedRule;

// Makes a local symbol that the compiler made up.
Symbol *symbol_new(Arena *arena, Name name, Span span, Ty *type);

// Returns the declaration of a constructor's field, or null if the field is a dictionary.
const FieldDecl *field_declaration(const Symbol *constructor, size_t index);

// Tells whether a constructor evaluates one of its fields.
bool field_is_strict(const Symbol *constructor, size_t index);

// Makes evidence whose other fields are zero.
Evidence *evidence_new(Arena *arena, EvidenceKind kind, Ty *constraint);

// Returns what to call the dictionary for a constraint.
Name dictionary_name(Arena *arena, Ty *constraint);

// Skips over EVIDENCE_SAME.
Evidence *evidence_follow(Evidence *evidence);

// Tells whether two pieces of evidence certainly give the same dictionary.
bool same_evidence(Evidence *left, Evidence *right);

// Each of these makes a node or a pattern, and copies the array that it is given.
Node *node_new(Arena *arena, NodeKind kind, Span span, Ty *type);
Node *node_symbol(Arena *arena, Symbol *symbol, Span span);
Node *node_dictionary(Arena *arena, Evidence *evidence, Span span);
Node *node_atom(Arena *arena, Atom atom, Span span, Ty *type);
Node *node_apply(Arena *arena, Node *function, Node *const *args, size_t count, Ty *result);
Node *node_lambda(Arena *arena, Symbol *const *params, size_t count, Node *body);
Node *node_let(Arena *arena, Symbol *symbol, Node *value, Node *body);
Node *node_failure(Arena *arena, const char *message, Span span, Ty *type);
Node *node_failure_as(Arena *arena, SourceFailure kind, const char *message, Span span, Ty *type);
TypedPat *typed_pat_new(Arena *arena, TypedPatKind kind, Span span, Ty *type);
TypedPat *typed_pat_named(Arena *arena, Symbol *symbol, TypedPat *inner);
TypedPat *typed_pat_variable(Arena *arena, Symbol *symbol);
TypedPat *typed_pat_bang(Arena *arena, TypedPat *inner);
TypedPat *typed_pat_constructor(Arena *arena, Symbol *constructor, TypedPat *const *parts,
                                Span span, Ty *type);

// Applies a function to dictionaries.
Node *node_supply(Arena *arena, Node *function, EvidenceVector dictionaries, Ty *result);

// Makes a match on one value, with no rows yet.
Node *node_match(Arena *arena, Node *scrutinee, const char *failure, Span span, Ty *type);

// Gives such a match a row, and returns the place of its body, which is good until the next row.
Node **match_add(Arena *arena, Node *match, TypedPat *pattern, Node *body);

// Returns a function of the dictionaries that shares its lambda with the body's, if that has one.
Node *node_abstract(Arena *arena, EvidenceVector params, Node *body);

// Tells whether some value other than a diverging one fails to match.
bool typed_pat_can_fail(const TypedPat *pattern);

#endif
