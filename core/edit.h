// Small changes to Core that several passes make.
#ifndef CORE_EDIT_H
#define CORE_EDIT_H

#include "core/expr.h"

// Makes a parameter for a function that would otherwise have none.
Var *void_parameter(Arena *arena, Span span);

// Makes a new variable for each field of `whole`, which is built with `constructor`.
Var **field_variables(Arena *arena, const Constructor *constructor, const Var *whole);

// Turns the binding of a thunk into a soft function, and returns a call of that.
Expr *make_soft(Arena *arena, Binding *binding);

// Turns a local variable, whose value is closed, into a top-level one that stands beside `host`.
void make_top_level(Var *var, const Var *host);

// let x = e in body  ==>  case e of x -> body
void let_to_case(Arena *arena, Expr *let);

#endif
