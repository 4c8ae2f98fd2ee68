// Small questions about an expression that several stages ask.
#ifndef CORE_INSPECT_H
#define CORE_INSPECT_H

#include "core/expr.h"

// Tells whether it is a lambda, a constructor or a constant, which needs no evaluation.
bool is_value(const Expr *expr);

// Tells whether it has the form `case x of C .. y .. -> y`.
bool is_selection(const Expr *expr);

// Tells whether it unpacks a string literal, and does no more.
bool is_string_literal_call(const Expr *expr);

// Returns an operand that has to be evaluated, such as a strict field, and is not tagged; or null.
Atom *untagged_operand(const Expr *expr);

// Each returns the alternative that the value takes, or null if there is none or it is not known.
const Alt *alt_for_constructor(const Case *match, const Constructor *constructor);
const Alt *alt_for_constant(const Case *match, Atom constant);

// Makes a new variable for each field of `whole`, which is built with `constructor`.
Var **field_variables(Arena *arena, const Constructor *constructor, const Var *whole);

// Turns the binding of a thunk into a soft function, and returns a call of that.
Expr *make_soft(Arena *arena, Binding *binding);

// Turns a local variable, whose value is closed, into a top-level one that stands beside `host`.
void make_top_level(Var *var, const Var *host);

#endif
