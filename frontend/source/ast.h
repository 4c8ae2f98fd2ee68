// The syntax tree of the source notation: types, patterns, terms and definitions.
//
// The parser builds it and name resolution completes it in place. What is marked "parsed only" is
// gone, or means nothing, once a module is resolved. Resolution also spells out these forms:
//
//   a + b     (a +)     -a        (+) a b     (+) a     negate a
//   (a, b)    (a,)      [a .. b]  (,) a b     \x -> (,) a x     enumFromTo a b
//   C {f = a}                     C a <failure>
//   r {f = a}                     case r of C _ y -> C a y
//   (a, b)    [a]    as types     (,) a b     [] a
//   [e | p <- a | q <- b]         [e | (x, y) <- zip [x | p <- a] [y | q <- b]]
//   C {f, ..}                     C {f = f, g = g}
//   "a"  under OverloadedStrings  fromString "a", or the pattern ((== fromString "a") -> True)
//
// A term or a pattern has one parent. Type expressions may be shared.
#ifndef FRONTEND_SOURCE_AST_H
#define FRONTEND_SOURCE_AST_H

#include "frontend/source/entity.h"

typedef struct Term Term;
typedef struct Pat Pat;
typedef struct Bindings Bindings;
typedef VECTOR(Term *) TermVector;
typedef VECTOR(Pat *) PatVector;
typedef VECTOR(TypeExpr *) TypeExprVector;
typedef VECTOR(Definition *) DefinitionVector;

// A name as written, and what it refers to or binds.
typedef struct {
  Name qualifier; // Or null.
  Name name;
  Span span;
  Entity *entity;
} Reference;
typedef VECTOR(Reference) ReferenceVector;

typedef enum {
  LITERAL_INTEGER,
  LITERAL_FRACTION,
  LITERAL_CHAR,
  LITERAL_STRING,
  LITERAL_UNBOXED_INT,    // 1#
  LITERAL_UNBOXED_WORD,   // 1##
  LITERAL_UNBOXED_FLOAT,  // 1.0#
  LITERAL_UNBOXED_DOUBLE, // 1.0##
  LITERAL_UNBOXED_CHAR,   // 'a'#
  LITERAL_UNBOXED_STRING, // "a"#
} LiteralKind;

// A number is exactly `digits` times ten to the `exponent`. A boxed one is negative only in a
// pattern.
typedef struct {
  LiteralKind kind;
  const char *digits; // Decimal, after a "-" if it is negative.
  int64_t exponent;   // 0 in a whole number.
  int64_t integer;    // A whole number's low 64 bits, or a character's code point.
  bool fits;          // `integer` is the whole number exactly.
  Bytes string;       // Encoded as Core's are; an unboxed string's bytes are as written.
} Literal;

typedef enum {
  TYPE_EXPR_NAME, // A type constructor, a class or a type variable.
  TYPE_EXPR_APPLY,
  TYPE_EXPR_FUNCTION,
  TYPE_EXPR_UNBOXED_TUPLE,
  TYPE_EXPR_FORALL,
  TYPE_EXPR_KINDED,    // (type :: kind), the two `components`.
  TYPE_EXPR_WILDCARD,  // The `_` of a type argument.
  TYPE_EXPR_UNREAD,    // A signature that is still text: see Note [The library is read on demand].
  TYPE_EXPR_OPERATORS, // Parsed only: `components` are operands with operators between them.
} TypeExprKind;

// forall variables. context => body
//
// Resolution wraps a signature in one that binds its free variables, if there are any. A
// constraint is a type like any other, whose kind is Constraint.
typedef struct {
  EntityVector variables;
  bool written; // The word `forall` is there.
  TypeExprVector context;
  TypeExpr *body;
} Forall;

struct TypeExpr {
  TypeExprKind kind;
  Span span;
  union {
    Reference name;
    struct {
      TypeExpr *head; // Never itself an application.
      TypeExprVector args;
    } apply;
    struct {
      TypeExpr *param, *result;
    } function;
    TypeExprVector components;
    Forall forall;
  };
};

typedef enum {
  PAT_WILDCARD,
  PAT_VARIABLE,
  PAT_AS,
  PAT_LITERAL,
  PAT_CONSTRUCTOR, // Also a tuple and a record pattern; has one argument for each field.
  PAT_LIST,
  PAT_UNBOXED_TUPLE,
  PAT_LAZY,
  PAT_BANG,
  PAT_TYPED,
  PAT_VIEW,   // (view -> inner)
  PAT_PARSED, // Parsed only: a pattern is read as a term, and resolution converts it.
} PatKind;

struct Pat {
  PatKind kind;
  Span span;
  union {
    struct {
      Entity *variable; // PAT_VARIABLE and PAT_AS.
      Pat *inner;       // PAT_AS, PAT_LAZY, PAT_BANG, PAT_TYPED and PAT_VIEW.
      Term *view;
      TypeExpr *type;              // PAT_TYPED.
      EntityVector type_variables; // Those that `type` brings into scope.
    };
    const Literal *literal;
    struct {
      Entity *entity;
      PatVector args;
      const size_t *order; // The arguments' indexes in the order of matching; null if ascending.
    } constructor;
    PatVector items; // PAT_LIST and PAT_UNBOXED_TUPLE.
    Term *parsed;
  };
};

typedef enum {
  STATEMENT_TERM, // An action, or a condition.
  STATEMENT_BIND, // pat <- term
  STATEMENT_LET,
  STATEMENT_PARALLEL, // Parsed only: `term` is a list of comprehensions, which have no results.
} StatementKind;

// A line of a `do` block, a qualifier of a comprehension, or a guard.
typedef struct {
  StatementKind kind;
  Span span;
  Pat *pat;
  Term *term;
  Bindings *bindings;
} Statement;
typedef VECTOR(Statement) StatementVector;

// | guards = body
typedef struct {
  StatementVector guards; // Empty in a right side that has no guards.
  Term *body;
} Guarded;

// An equation, an alternative of a `case`, or a lambda.
typedef struct {
  Span span;
  PatVector params;
  VECTOR(Guarded) bodies;
  Bindings *where; // Or null.
} Clause;

// All have as many parameters as the first.
typedef VECTOR(Clause) ClauseVector;

typedef enum {
  TERM_NAME, // A variable or a constructor.
  TERM_LITERAL,
  TERM_APPLY,
  TERM_RIGHT_SECTION, // (+ a)
  TERM_LAMBDA,        // Also \case, and with no parameters a multi-way `if`. Has a clause.
  TERM_LET,
  TERM_IF,
  TERM_CASE, // May have no clauses.
  TERM_DO,
  TERM_COMPREHENSION,
  TERM_LIST,
  TERM_UNBOXED_TUPLE,
  TERM_TYPED,
  TERM_TYPE_ARGUMENT, // @type, which has only `typed.type`. It is an argument of a TERM_APPLY.
  TERM_FAILURE,       // Has any type, and fails with "FILE:LINE:COLUMN: `failure`".
  TERM_PARSED,        // Parsed only: a form that resolution spells out.
} TermKind;

struct Term {
  TermKind kind;
  Span span;
  union {
    Reference name;
    const Literal *literal;
    struct {
      Term *function; // Is itself an application only if the source has parentheses or a section.
      TermVector args;
    } apply;
    struct {
      Term *function, *operand;
    } section;
    struct {
      Term *scrutinee; // TERM_CASE only.
      ClauseVector clauses;
    } match;
    struct {
      Bindings *bindings;
      Term *body;
    } let;
    struct {
      Term *condition, *then_term, *else_term;
    } branch;
    struct {
      StatementVector statements;
      Term *result; // The last action of a `do` block; the element of a comprehension.
    } block;
    TermVector items; // TERM_LIST and TERM_UNBOXED_TUPLE.
    struct {
      Term *term;
      TypeExpr *type;
    } typed;
    struct {
      const char *failure;
      SourceFailure failure_kind; // Which exception it is; 0 for that of `error`.
    };
    struct ParsedTerm *parsed;
  };
};

// `f x = ...` with all its equations, `x = ...`, or `pattern = ...`.
//
// The last two have one clause with no parameters. `!x = ...` is a pattern.
struct Definition {
  Span span;
  Pat *pattern;           // Null unless it defines a pattern.
  EntityVector variables; // What it binds: exactly one if there is no pattern.
  ClauseVector clauses;

  // In a class or an instance, the method that it implements. Its variable is then one that nothing
  // refers to, which has the pragmas.
  Entity *method;

  Span unread;      // Its equations, while they are still text.
  bool strict;      // `x = ...` is evaluated before the body, as the Strict extension has it.
  TermVector views; // Parsed only: the terms in `pattern`, which are resolved with the right side.

  bool erroneous; // An error was reported in it, so its one clause is just a TERM_FAILURE.
  struct DependencyNode *node; // Parsed only.
};

// Definitions that are inferred together: they refer to one another by names without signatures.
typedef struct {
  DefinitionVector definitions;
} Cluster;

// Definitions that refer to one another, split into clusters in the order of inference.
typedef struct {
  VECTOR(Cluster) clusters;
  bool recursive;
} BindingGroup;

// The declarations of a `let`, a `where` or a module.
struct Bindings {
  VECTOR(BindingGroup) groups;   // Each refers only to itself and to earlier ones.
  struct ParsedBindings *parsed; // Parsed only.
};

#endif
