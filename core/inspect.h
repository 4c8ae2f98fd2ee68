// Small questions about an expression that several stages ask.
#ifndef CORE_INSPECT_H
#define CORE_INSPECT_H

#include "core/expr.h"

// Tells whether it is a lambda, a constructor or a constant, which needs no evaluation.
bool is_value(const Expr *expr);

// Tells whether it is one operation that can be left out if its result is not used.
bool is_droppable(const Expr *expr);

// Tells whether it is one cheap operation that cannot fail, and so can run before it is needed.
bool is_speculable(const Expr *expr);

// Tells whether it plainly never returns. It may have effects first.
bool is_dead_end(const Expr *expr);

// Tells whether it has the form `case x of C .. y .. -> y`.
bool is_selection(const Expr *expr);

// Tells whether it unpacks a string literal, and does no more.
bool is_string_literal_call(const Expr *expr);

// Each returns the alternative that the value takes, or null if there is none or it is not known.
const Alt *alt_for_constructor(const Case *match, const Constructor *constructor);
const Alt *alt_for_constant(const Case *match, Atom constant);

// Makes a new variable for each field of `whole`, which is built with `constructor`.
Var **field_variables(Arena *arena, const Constructor *constructor, const Var *whole);

// Turns a local variable, whose value is closed, into a top-level one that stands beside `host`.
void make_top_level(Var *var, const Var *host);

#endif
