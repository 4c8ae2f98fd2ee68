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
  bool goes_first; // It has a turn before the others, and stays even if it cannot match.
  bool is_fusion;  // -fno-fusion switches it off.
} Rule;
typedef VECTOR(Rule *) RuleVector;

// A function for C to call. It is a top-level lambda, marked `exported`, that takes and returns
// unboxed values exactly as a call of `signature` with effects would.
typedef struct {
  Var *function;
  Foreign signature;
} Export;

// How far the passes have taken a program. Each stage keeps the promises of those before it, and
// lint checks them.
typedef enum {
  STAGE_RULES, // Rules may yet fire, and so put a call of whatever they name anywhere.
  STAGE_PLAIN, // There are no rules: the bindings are all the code there is.

  // Every lambda is the value of a binding. Var.tagged is set, and holds of each operand that has
  // to be evaluated.
  STAGE_PREPARED,

  // `main` is a lambda and no function is soft. A call gives a known function no more arguments
  // than it takes, and any other at most MOST_ARGUMENTS_PER_TAG. A constructor of constants is
  // top-level, and a function's tail call of itself is a jump.
  STAGE_LOWERED,
} Stage;

// What the passes know of the calling convention.
enum {
  REGISTER_ARGUMENTS = 9,     // Further integer arguments go through memory.
  MOST_ARGUMENTS_PER_TAG = 5, // A function's tag tells its arity up to here.
};

typedef struct {
  Arena *arena; // Holds all of it.
  Stage stage;
  VECTOR(DataType *) data_types;
  BindingVector bindings; // All lifted, and all in scope in one another, in any order.
  RuleVector rules;
  VECTOR(Export) exports;

  // The action to run: applied to a State#, it returns (# State#, a #). It is marked `exported`,
  // and is null in a library for C.
  Var *main;
  Name entry; // The function that `main` was generated to run, or null if the user wrote `main`.

  // Any `case` on a variable proves the variable's type everywhere. That is so in source code,
  // unless it has GADTs.
  bool type_checked;
  bool has_handlers; // It may catch an exception. The pipeline works this out.
} Program;

// Makes an empty program.
Program *program_new(Arena *arena);

// Takes a program from STAGE_RULES to STAGE_PLAIN; it leaves any other alone.
void end_rules(Program *program);

// Adds a top-level binding, and marks its variable as one.
void program_define(Program *program, Var *var, Expr *value);

#endif
