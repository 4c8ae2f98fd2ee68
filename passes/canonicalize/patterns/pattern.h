// What a pattern is, and the tools for writing one. docs/rewrites.md walks through an example.
#ifndef PASSES_CANONICALIZE_PATTERNS_PATTERN_H
#define PASSES_CANONICALIZE_PATTERNS_PATTERN_H

#include "core/inspect.h"
#include "passes/canonicalize/rewriter.h"

// The operation at the top of what a pattern matches: a Primop, or one of these.
enum { ROOT_ANY_PRIMOP = PRIMOP_COUNT, ROOT_CONSTRUCT, ROOT_APPLY, ROOT_CASE, ROOT_COUNT };

// Of the patterns under one root, those with more benefit are tried first.
typedef enum {
  REORDERS = 1, // Costs the same, in the form that other patterns expect.
  CHEAPENS,     // Leaves less work.
  ELIMINATES,   // Leaves none.
} Benefit;

typedef struct {
  const char *name;
  int root;
  Benefit benefit;
  Expr *(*rewrite)(Rewriter *rw, const Expr *node); // Returns null if it does not apply.
  const char *example;                              // For --list-rules.
} Pattern;

// Each topic file has a table, which ends with a row of zeros.
extern const Pattern FOLDING_PATTERNS[], ALGEBRA_PATTERNS[], INTEGER_PATTERNS[],
    CONVERSION_PATTERNS[], KNOWN_VALUE_PATTERNS[], SCRUTINEE_PATTERNS[];

// Returns the primop call that defines an operand, or null.
const Call *defining_call(const Rewriter *rw, Atom operand);

// The same, if it is a call of this primop.
const Call *defining_primop(const Rewriter *rw, Atom operand, Primop primop);

// Returns the constructor that an operand is known to hold, with its fields. If there is none, the
// result's `constructor` is null.
Call known_constructor(const Rewriter *rw, Atom operand);

// Tells whether an atom is an Int#, Word# or Char# literal.
bool is_integral(Atom atom);

// Tells whether an atom is a number or a character.
bool is_number(Atom atom);

// Returns the literal with these bits, of type Int#, Word# or Char#.
Atom integral_literal(const Type *type, uint64_t bits);

// Returns a call of a primop that takes two operands.
Expr *binary(Rewriter *rw, Primop primop, Atom left, Atom right);

// Returns `body` with `var` as another name for `value`.
Expr *renamed(Rewriter *rw, Var *var, Atom value, Expr *body);

// Computes a primop on constants as the program would, and tells whether it could.
bool fold_primop(Primop primop, const Atom *args, Atom *result);

#endif
