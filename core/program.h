// A whole program: what the frontend makes, the passes rewrite and code generation consumes.
#ifndef CORE_PROGRAM_H
#define CORE_PROGRAM_H

#include "core/expr.h"

// A RULES pragma: forall params. left = right.
//
// The left side is `let`s around a call of a top-level function, so it reads as a tree whose leaves
// are parameters, constants and top-level variables. Dictionaries that it quantifies over are
// parameters too, and each parameter occurs in it.
typedef struct {
  Name name;
  Span span;
  Activation activation;
  Var **params;
  size_t param_count;
  Expr *left, *right;
} Rule;
typedef VECTOR(Rule *) RuleVector;

// A function for C to call. It is a top-level lambda, marked `exported`, that takes and returns
// unboxed values exactly as a call of `signature` with effects would.
typedef struct {
  Var *function;
  Foreign signature;
} Export;

typedef struct {
  Arena *arena; // Holds all of it.
  VECTOR(DataType *) data_types;
  BindingVector bindings; // All lifted, and all in scope in one another, in any order.
  RuleVector rules;
  VECTOR(Export) exports;

  // The action to run: applied to a State#, it returns (# State#, a #). It is marked `exported`,
  // and is null in a library for C.
  Var *main;
  Name entry; // The function that `main` was generated to run, or null if the user wrote `main`.

  bool type_checked; // It came from source, so any `case` on a variable proves the variable's type.
} Program;

// Makes an empty program.
Program *program_new(Arena *arena);

// Adds a top-level binding, and marks its variable as one.
void program_define(Program *program, Var *var, Expr *value);

#endif
