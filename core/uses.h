// The index of uses: where each variable is bound, and each place that uses it.
//
// Analyses start from it. It numbers the variables and the functions, so that their findings can
// go in arrays, and it tells which functions have callers that cannot be seen.
#ifndef CORE_USES_H
#define CORE_USES_H

#include "core/program.h"
#include "core/table.h"

// A named lambda, a join point, or any top-level binding.
typedef struct Function Function;
struct Function {
  Var *var;
  Expr *value;
  Lambda *lambda; // Null for a top-level value that is not a function.
  Function *top;  // The top-level binding that it is, or is in.
  size_t number;
  size_t inner_end;              // The functions inside it have the numbers up to this one.
  size_t group_start, group_end; // The numbers of its recursive group and of all inside that.
  bool is_join;
  bool recursive;
  bool called;  // Somewhere with exactly its number of arguments.
  bool escapes; // It is exported, or used in some other way.
};

typedef enum {
  USE_ENTERED, // Evaluated, to be matched or returned.
  USE_CALLED,  // Applied, or jumped to.
  USE_PASSED,  // An argument, an operand or a field.
} UseKind;

// Where a binder or a use stands. It is zeroed at the top level and in a rule.
typedef struct {
  Var *binding;       // The innermost whose value is around it.
  Function *function; // The innermost around it.
  bool in_lambda;     // A lambda without a name lies between it and `binding`.
} Nesting;

typedef struct Use {
  UseKind kind;
  Expr *site;
  size_t position;   // Of a USE_PASSED, among the arguments.
  const Case *match; // The `case` whose scrutinee is `site`, or null.
  Nesting nesting;
  const struct Use *next;
} Use;

typedef struct {
  size_t number; // Of two that are in scope together, the inner one has the greater.
  Nesting nesting;
  Expr *value;           // What a `let`, a `join` or the top level binds it to, or null.
  Function *function;    // The one that it names, or null.
  const Function *owner; // The one of which it is a parameter, or null.
  bool is_value;         // The way in which it is bound shows it to be evaluated.
  const Use *uses;
  size_t use_count;
} VarInfo;

typedef struct {
  const Program *program;
  Arena *arena;
  VECTOR(Function *) functions; // By number. Top-level callees come before their callers.
  VarVector vars;               // By number.
  VarTable *infos;
} UseIndex;

// Calls `visit` on each use that this node itself makes, with the first three fields filled in.
void for_each_use_at(Expr *site, void (*visit)(void *context, Var *var, Use use), void *context);

// Indexes the whole program.
const UseIndex *index_uses(Arena *arena, const Program *program);

// Returns what the index knows of a variable; nothing if the variable is newer than the index.
static inline const VarInfo *var_info(const UseIndex *index, const Var *var) {
  return table_entry(index->infos, var);
}

// Each of these returns one field of that.
static inline size_t var_number(const UseIndex *index, const Var *var) {
  return var_info(index, var)->number;
}

static inline Function *function_named(const UseIndex *index, const Var *var) {
  return var_info(index, var)->function;
}

static inline const Function *parameter_owner(const UseIndex *index, const Var *var) {
  return var_info(index, var)->owner;
}

static inline bool is_bound_to_value(const UseIndex *index, const Var *var) {
  return var_info(index, var)->is_value;
}

// Returns the function that a call or jump enters with exactly its number of arguments, or null.
Function *known_callee(const UseIndex *index, const Expr *expr);

// Tells whether the use calls a function with at least as many arguments as it takes.
bool is_saturated_call(const Use *use, const Function *function);

// What may stand around a use.
enum {
  WITHIN_THUNK = 1,
  WITHIN_LOOP = 2,     // A recursive join point.
  WITHIN_FUNCTION = 4, // A lambda, with or without a name.
};

// Tells whether one of these lies between the place where a variable is bound and a use of it.
bool is_used_within(const UseIndex *index, const Var *var, const Use *use, unsigned kinds);

// Tells whether `inner` is that function, or is inside it.
static inline bool is_inside(const Function *inner, const Function *function) {
  return inner->number >= function->number && inner->number < function->inner_end;
}

// Tells whether `inner` is a member of the recursive group of `function`, or inside one.
bool is_within_recursion(const Function *inner, const Function *function);

#endif
