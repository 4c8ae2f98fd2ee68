// The left side of a rule, as a tree.
#ifndef PASSES_CANONICALIZE_RULES_TERM_H
#define PASSES_CANONICALIZE_RULES_TERM_H

#include "core/program.h"
#include "support/map.h"

typedef enum {
  TERM_VARIABLE, // A parameter of the rule, or of a TERM_LAMBDA.
  TERM_CONSTANT, // A literal or a top-level variable.
  TERM_APPLY,    // The function is a TERM_VARIABLE or a TERM_CONSTANT.
  TERM_CONSTRUCT,
  TERM_PRIMOP,
  TERM_LAMBDA, // Its `args` are its parameters.
} RuleTermKind;

typedef struct RuleTerm RuleTerm;
typedef VECTOR(const RuleTerm *) RuleTermVector;

struct RuleTerm {
  RuleTermKind kind;
  union {
    size_t slot; // Where a match keeps the variable's value.
    Atom constant;
    const RuleTerm *function;
    Constructor *constructor;
    Primop primop;
    const RuleTerm *body;
  };
  const Type *type;
  Name name; // Of a variable.
  RuleTermVector args;
};

// The first slots are the rule's parameters. The next `added_count` are arguments that both sides
// were given to bring the left into the form of a call: `f . g = h` is read as `f (g x) = h x`.
typedef struct {
  Var *head;
  RuleTermVector params, args;
  size_t added_count, slot_count;
} LeftSide;

// Reads a rule's left side, and tells whether it is a form that can be matched. `values` maps each
// top-level variable to its value.
bool read_left_side(Arena *arena, const Map *values, const Rule *rule, LeftSide *left);

// Returns the top-level function that a term calls, or null.
Var *term_function(const RuleTerm *term);

// A number at a type that a dictionary decides, such as `fromInteger d 1`.
typedef struct {
  const RuleTerm *dictionary;
  bool is_whole;
  int64_t whole;
  double real;
} RuleLiteral;

// Tells whether a term is such a literal, and if so stores it.
bool is_overloaded_literal(const RuleTerm *term, RuleLiteral *literal);

#endif
