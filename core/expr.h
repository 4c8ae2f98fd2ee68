// Core's terms: a lazy language in A-normal form.
//
// `let` allocates, `case` evaluates, and every argument is an atom. Each Var is bound in one place
// in the whole program, so a variable is its pointer and nothing can be captured. An Expr has one
// parent, so a pass may change it in place; core/clone.h makes a second copy.
#ifndef CORE_EXPR_H
#define CORE_EXPR_H

#include "core/foreign.h"
#include "core/primop.h"
#include "core/type.h"

typedef struct Expr Expr;
typedef struct Var Var;

// Rewriting runs in phases 2, 1 and 0. `[n]` in a pragma is FROM n, and `[~n]` is BEFORE n.
typedef struct {
  enum { ACTIVE_ALWAYS, ACTIVE_FROM, ACTIVE_BEFORE } kind;
  int phase;
} Activation;

typedef enum {
  INLINE_IF_IT_PAYS,
  INLINE_ALWAYS, // An INLINE pragma, or a wrapper.
  INLINE_NEVER,  // A NOINLINE pragma. With a phase, it is INLINE_IF_IT_PAYS and an activation.
} Inlining;

// Who made a binder.
typedef enum {
  ROLE_WRITTEN,        // It stands in a source file.
  ROLE_GENERATED,      // A temporary, a selector, a derived method or other glue.
  ROLE_WORKER,         // Worker/wrapper made it from `origin`.
  ROLE_SPECIALISATION, // A specialiser made it from `origin`.
} Role;

// What the frontend knows of a library definition, and a pass could not tell from its code.
typedef enum {
  TRAIT_NONE,           // It is not the library's.
  TRAIT_TRANSPARENT,    // Any other. A rule may look inside, if it is as simple as `.` or `flip`.
  TRAIT_BOXES_LITERALS, // An instance at whose type a literal is a box around that number.
  TRAIT_FROM_INTEGER,   // This and the next two make up an overloaded literal.
  TRAIT_FROM_RATIONAL,
  TRAIT_NEGATE,
  TRAIT_UNPACKS_STRING, // It puts the characters at an Addr# before a list, if it is given one.
  TRAIT_APPENDS,        // It is `++`.
  TRAIT_READS_NUMBER,   // It makes an Integer of the digits at an Addr#.
  TRAIT_RARELY_CALLED,  // A slow path, before which building a box does not matter.
  TRAIT_KEPT_SHORT,     // It is in most programs and busy in few, so more code would not pay.
} Trait;

struct Var {
  size_t id;   // Dense and unique; it is the variable's place in a side table (core/table.h).
  Name name;   // As written, and not unique: the printer adds a suffix where it must.
  Name module; // Null for a local variable.
  Span span;
  const Type *type; // For a join point, type_never().
  Role role;
  Trait trait;
  Var *origin; // The binder that this one is a worker, a specialisation or a copy of, or null.
  const Expr *stands_for;    // For a constant dictionary, the instance application that it equals.
  unsigned dictionary_depth; // For a constant dictionary, how deeply its instances are nested.
  unsigned generation;       // For a function, how long a chain of copies of copies led to it.
  struct Budget *budget;     // For a top-level binding, what pays for its growth.

  Inlining inlining;
  Activation activation; // When it may be inlined.

  bool top_level;
  bool exported; // Kept though nothing uses it, and its callers are unknown.
  bool no_alloc; // Has a NOALLOC pragma.

  // A function that ignores its one argument, and whose result is kept between calls for as long as
  // the collector finds that cheap. See passes/prepare/soft.c.
  bool soft;
  bool was_overloaded; // A constant that only specialisation has made shared.

  bool evaluated; // It is a value, or a thunk that has been run.

  // It holds a tagged pointer to its value, so code generation need not test it. Only the passes
  // in passes/prepare set this.
  bool tagged;
};

typedef struct {
  const char *bytes; // With a NUL after them. Text is UTF-8, with NUL itself as C0 80.
  size_t length;
} Bytes;

typedef enum {
  ATOM_VAR,
  ATOM_INT,
  ATOM_WORD,
  ATOM_CHAR,
  ATOM_DOUBLE,
  ATOM_FLOAT,
  ATOM_STRING,      // An Addr#.
  ATOM_CONSTRUCTOR, // One that has no fields.
  ATOM_VOID,        // The State# token, `realWorld#`.
  ATOM_ABSENT,      // A filler that nothing looks at. If lifted, it counts as evaluated.
} AtomKind;

typedef struct {
  AtomKind kind;
  union {
    Var *var;
    int64_t integer; // ATOM_INT, ATOM_CHAR, and the bits of ATOM_WORD.
    double real;     // ATOM_DOUBLE, and ATOM_FLOAT, already rounded to a float.
    const Bytes *string;
    Constructor *constructor;
    const Type *absent;
  };
} Atom;

typedef VECTOR(Var *) VarVector;
typedef VECTOR(Atom) AtomVector;

// The variable is lifted, unless it is a join point, whose value is an EXPR_LAMBDA.
typedef struct {
  Var *var;
  Expr *value;
} Binding;
typedef VECTOR(Binding) BindingVector;

typedef enum {
  ALT_CONSTRUCTOR,
  ALT_LITERAL, // ATOM_INT, ATOM_WORD or ATOM_CHAR. Floating-point numbers are compared instead.
  ALT_TUPLE,   // The only alternative of a case on an unboxed tuple.
  ALT_DEFAULT, // Comes last.
} AltKind;

typedef struct {
  AltKind kind;
  Constructor *constructor;
  Atom literal;
  Var **vars; // One for each field or component.
  size_t var_count;
  Expr *body;
} Alt;
typedef VECTOR(Alt) AltVector;

typedef enum {
  EXPR_ATOM,      // Evaluates the atom and returns it.
  EXPR_APPLY,     // Calls a lifted variable with one or more arguments, too few or too many.
  EXPR_PRIMOP,    // Saturated, like the next three.
  EXPR_FOREIGN,   //
  EXPR_CONSTRUCT, // Has at least one field.
  EXPR_TUPLE,     // Returns several atoms, evaluating none.
  EXPR_JUMP,      // Goes to a join point; only in tail position within its EXPR_JOIN.
  EXPR_LAMBDA,
  EXPR_LET,
  EXPR_JOIN,
  EXPR_CASE,
} ExprKind;

// Everything from EXPR_APPLY to EXPR_JUMP.
typedef struct {
  union {
    Var *function; // EXPR_APPLY and EXPR_JUMP.
    Primop primop;
    const Foreign *foreign;
    Constructor *constructor;
  };
  Atom *args;
  size_t arg_count;
  const Type *result; // EXPR_APPLY only. TYPE_NEVER if the callee is known not to return.
  unsigned depth;     // How many inlinings, each revealed by the last, brought this call here.
} Call;

typedef struct {
  Var **params; // At least one, except in a join point.
  size_t param_count;
  Expr *body;
  const Type *result; // Means nothing in a join point.
} Lambda;

// EXPR_LET and EXPR_JOIN. Only a recursive group has more than one binding.
typedef struct {
  Binding *bindings;
  size_t count;
  bool recursive;
  Expr *body;
} Let;

// What no alternative covers cannot happen; with none at all, the scrutinee does not return.
typedef struct {
  Expr *scrutinee;
  Var *binder; // The scrutinee's value; its type gives the representation.
  Alt *alts;
  size_t alt_count;
} Case;

struct Expr {
  ExprKind kind;
  Span span;                         // Where it came from; may be empty.
  const struct InlineFrame *inlined; // Null unless inlining brought it here; see core/inlined.h.
  union {
    Atom atom;
    Call call;
    Lambda lambda;
    Let let;
    Case match;
  };
};

// Makes a generated local variable.
Var *var_new(Arena *arena, Name name, const Type *type, Span span);

// Makes a new variable like `var`, with `var` or what it is a copy of as its origin.
Var *var_copy(Arena *arena, const Var *var);

// Follows origins back to the binder that the frontend made.
const Var *var_source(const Var *var);

// Each of these makes an atom.
Atom atom_var(Var *var);
Atom atom_int(int64_t value);
Atom atom_word(uint64_t value);
Atom atom_char(uint32_t value);
Atom atom_double(double value);
Atom atom_float(float value);
Atom atom_string(Arena *arena, const char *bytes, size_t length);
Atom atom_constructor(Constructor *constructor);
Atom atom_void(void);
Atom atom_absent(const Type *type);

// Returns the variables as atoms.
Atom *atoms_of_vars(Arena *arena, Var *const *vars, size_t count);

// Returns the atom's variable, or null if it is a constant.
Var *atom_as_var(Atom atom);

// Tells whether two atoms are the same variable or constant. Numbers are compared by their bits.
bool atom_equal(Atom left, Atom right);

// Returns the atom's type.
const Type *atom_type(Atom atom);

// Each of these makes an expression with no span. Arrays are copied; subexpressions are adopted.
Expr *expr_atom(Arena *arena, Atom atom);
Expr *expr_var(Arena *arena, Var *var);
Expr *expr_apply(Arena *arena, Var *function, const Atom *args, size_t count, const Type *result);
Expr *expr_primop(Arena *arena, Primop primop, const Atom *args);
Expr *expr_foreign(Arena *arena, const Foreign *foreign, const Atom *args, size_t count);
Expr *expr_tuple(Arena *arena, const Atom *args, size_t count);
Expr *expr_jump(Arena *arena, Var *target, const Atom *args, size_t count);
Expr *expr_lambda(Arena *arena, Var *const *params, size_t count, Expr *body, const Type *result);
Expr *expr_let(Arena *arena, Var *var, Expr *value, Expr *body);
Expr *expr_letrec(Arena *arena, const Binding *bindings, size_t count, Expr *body);
Expr *expr_join(Arena *arena, Var *label, Var *const *params, size_t count, Expr *code, Expr *body);
Expr *expr_joinrec(Arena *arena, const Binding *bindings, size_t count, Expr *body);
Expr *expr_case(Arena *arena, Expr *scrutinee, Var *binder, const Alt *alts, size_t count);

// Builds a constructor; one without fields comes out as an atom.
Expr *expr_construct(Arena *arena, Constructor *constructor, const Atom *args);

// case scrutinee of binder { _ -> body }
Expr *expr_eval(Arena *arena, Expr *scrutinee, Var *binder, Expr *body);

// Binds `var` to `value` over `body`: with `let` if it is lifted, and otherwise with `case`.
Expr *expr_bind(Arena *arena, Var *var, Expr *value, Expr *body);

// Returns an expression for a place that cannot be reached, such as a call of an absent filler.
Expr *expr_unreachable(Arena *arena);

// Gives the expression a span, and returns it.
Expr *expr_at(Span span, Expr *expr);

// Gives the expression the place of one that it stands for, and returns it.
Expr *expr_like(const Expr *model, Expr *expr);

// Each of these makes an alternative, and copies the array that it is given.
Alt alt_constructor(Arena *arena, Constructor *constructor, Var *const *vars, Expr *body);
Alt alt_tuple(Arena *arena, Var *const *vars, size_t count, Expr *body);
Alt alt_literal(Atom literal, Expr *body);
Alt alt_default(Expr *body);

// Tells whether the expression's operands are in `call`.
static inline bool expr_is_call(const Expr *expr) {
  return expr->kind >= EXPR_APPLY && expr->kind <= EXPR_JUMP;
}

// Returns the type of what the expression returns. A jump counts as not returning.
const Type *expr_type(Arena *arena, const Expr *expr);

// Returns the function type of a lambda.
const Type *lambda_type(Arena *arena, const Lambda *lambda);

// Tells whether something with this activation is switched on in a phase.
bool is_active(Activation activation, int phase);

#endif
