// The first look at the program that every analysis in this folder starts from: it numbers the
// variables and the functions, and finds out which functions have callers that cannot be seen.
//
// An analysis keeps its findings in arrays that these numbers index.
#ifndef PASSES_ANALYSIS_SURVEY_H
#define PASSES_ANALYSIS_SURVEY_H

#include "passes/pass.h"

// A named lambda, a join point, or any top-level binding.
typedef struct Function Function;
struct Function {
  Var *var;
  Expr *value;
  Lambda *lambda; // Null for a top-level value that is not a function.
  Function *top;  // The top-level binding that it is, or is in.
  size_t number;
  size_t group_start, group_end; // The numbers of its recursive group and of all inside that.
  bool is_join;
  bool recursive;
  bool called;  // Somewhere with exactly its number of arguments.
  bool escapes; // It is exported, or used in some other way.
};

typedef struct {
  Program *program;
  Arena *arena;
  VECTOR(Function *) functions; // By number. Top-level callees come before their callers.
  VarVector vars;               // By number.
} Survey;

// Surveys the program, into the pass's scratch arena and Var.scratch.
//
// It also makes two facts plain to see, changing no meaning: where a `case` has evaluated a
// variable, the alternatives use the binder, and a variable has the type that a `case` proves.
Survey *survey_program(PassContext *context);

// Returns a variable's number. Of two that are in scope together, the inner one has the greater.
size_t var_number(const Var *var);

// Returns the function that a variable names, or null.
Function *function_named(const Var *var);

// Returns the function that a call or jump enters with exactly its number of arguments, or null.
Function *known_callee(const Expr *expr);

// Returns the function of which the variable is a parameter, or null.
const Function *parameter_owner(const Var *var);

// Tells whether the way in which a variable is bound shows it to be a value.
bool is_bound_to_value(const Var *var);

// Tells whether `inner` is a member of the recursive group of `function`, or inside one.
bool is_within_group(const Function *inner, const Function *function);

#endif
