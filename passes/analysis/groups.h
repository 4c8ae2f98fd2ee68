// Groups: the values that can meet. Two places are in one group if a value may pass from one to
// the other, so whatever is decided of a group's representation holds at each of its places.
//
// This is unification-based flow analysis (Steensgaard, 1996). It is like inferring types without
// polymorphism, where each `data` declaration and each arrow makes a new type wherever it is used.
#ifndef PASSES_ANALYSIS_GROUPS_H
#define PASSES_ANALYSIS_GROUPS_H

#include "core/uses.h"

typedef struct Group Group;

typedef enum {
  OUTLINE_CONSTRUCTOR,
  OUTLINE_FUNCTION, // Of one argument: the parts are that and the result.
  OUTLINE_TUPLE,
  OUTLINE_MUTABLE, // An array or a MutVar#: the part is what it holds.
} OutlineKind;

// One way in which a group's values are built or taken apart, with the groups of their parts.
typedef struct {
  OutlineKind kind;
  Constructor *constructor;
  size_t count;
  Group **parts;
} Outline;

struct Group {
  Group *parent; // Null in the one that stands for all that it was joined with.
  VECTOR(Outline) outlines;
  bool is_outside; // Code that is not in the program may make or see its values, and their parts.

  // Its functions must stay functions: the runtime calls one, or one is partly applied.
  bool needs_closures;

  // For the pass that uses the analysis: the data type that the group's values are to have.
  DataType *replacement;
};

// Where an expression, an operand or a type stands, and the group of its values.
typedef struct {
  Expr *expr;
  Group *group; // For a call, the function's; for a `case`, the scrutinee's.
  Var *name;    // What a lambda is bound to, or null.
  Var *host;    // The top-level binding that it is in.
} ExprSite;

typedef struct {
  Atom *atom;
  Group *group;
} AtomSite;

typedef struct {
  const Type **type;
  Group *group;
} TypeSite;

// Every group in here is one with no parent.
typedef struct {
  VECTOR(Group *) all;
  VECTOR(ExprSite) exprs; // Constructions, cases, calls and lambdas, each after those inside it.
  VECTOR(AtomSite) atoms;
  VECTOR(TypeSite) types;
} Groups;

// Analyses a program that has no rules.
Groups find_groups(const UseIndex *index);

// Returns a part of a function or a tuple in the group, or null if the group has no such values.
Group *part_of_group(const Group *group, OutlineKind kind, size_t count, size_t index);

// Returns the groups of the fields of a constructor that is built or matched in the group.
Group **fields_in(const Group *group, Constructor *constructor);

// Returns the data type of all the group's values, or null if they have no one data type.
DataType *data_type_of_group(const Group *group);

#endif
