// Small questions about an expression that several stages ask.
#ifndef CORE_INSPECT_H
#define CORE_INSPECT_H

#include "core/expr.h"

// Tells whether it is a lambda, a constructor or a constant, which needs no evaluation.
bool is_value(const Expr *expr);

// Tells whether it is a `let` of one thunk that does not refer to itself.
bool binds_thunk(const Expr *expr);

// Tells whether it is a constructor of constants and top-level variables, which can be static data.
bool is_constant_construction(const Expr *expr);

// Returns the variable that is the whole expression, or null.
static inline Var *expr_as_var(const Expr *expr) {
  return expr->kind == EXPR_ATOM ? atom_as_var(expr->atom) : NULL;
}

// Returns what follows the `let`s with which it begins.
const Expr *after_lets(const Expr *expr);

// Returns `y` if it is `case x of C .. y .. -> y`, or gives an unpacked `y` in a box; or else null.
// The collector can perform such a selection.
const Var *selected_variable(const Expr *expr);

static inline bool is_selection(const Expr *expr) {
  return selected_variable(expr) != NULL;
}

// Tells whether it unpacks a string literal, and does no more.
bool is_string_literal_call(const Expr *expr);

// Returns what a call calls, as a number. Calls of one kind have the same only if it is the same.
uintptr_t operation_of(const Expr *call);

// Tells whether both are calls of the same thing, with as many operands; or with the same ones.
bool same_operation(const Expr *left, const Expr *right);
bool same_call(const Expr *left, const Expr *right);

// Tells whether code that needs the atom's value must first test it for a thunk.
bool needs_evaluation(Atom atom);

// Returns an operand that has to be evaluated, such as a strict field, and is not tagged; or null.
Atom *untagged_operand(const Expr *expr);

// Each returns the alternative that the value takes, or null if there is none or it is not known.
const Alt *alt_for_constructor(const Case *match, const Constructor *constructor);
const Alt *alt_for_constant(const Case *match, Atom constant);

#endif
