// What code generation works out about a program before it emits anything.
#ifndef CODEGEN_PLAN_H
#define CODEGEN_PLAN_H

#include "core/uses.h"
#include "support/map.h"
#include <llvm-c/Types.h>

typedef struct Code Code;
typedef struct CallConv CallConv;
typedef struct Srt Srt;
typedef struct Label Label;
typedef VECTOR(Code *) CodeVector;
typedef VECTOR(Srt *) SrtVector;

// A static reference table: the top-level thunks that some code may still need. It is one thunk or
// a union of other tables; null is the empty one. See srt.c.
struct Srt {
  const Var *thunk;
  Srt **parts;
  size_t part_count;
  size_t stamp;
  LLVMValueRef reference; // Its static object, once there is one.
};

// What some code needs from outside itself: local variables, join points and top-level thunks.
typedef struct {
  Var **vars;
  size_t count;
  Srt *srt;
} FreeVars;

// The body of a lambda or a thunk. Each becomes one LLVM function.
struct Code {
  Var *var;
  Var *owner;           // The top-level binding that it stands in.
  const Lambda *lambda; // Null for a thunk.
  const Expr *body;
  FreeVars captured; // In the order of the closure's fields; never the closure itself.

  bool escapes;      // It may be called through its closure, as any thunk is.
  bool collects;     // Its own body allocates, evaluates, or calls an unknown function.
  bool loops;        // It has a recursive join point.
  bool ends_unknown; // It may end by going to an unknown function or a thunk.
  CodeVector callees, tail_callees;
  size_t index; // In CodePlan.codes.

  const char *symbol;
  const CallConv *convention;
  LLVMValueRef function, info;
  LLVMValueRef object; // The static closure of a local function that captures nothing.
};

// What code generation keeps for a variable.
typedef struct {
  Code *code;    // If it is bound to a lambda or a thunk. See also CodePlan.shared_thunks.
  FreeVars free; // What that closure captures, or what that join point's group needs.
  Srt *srt;      // What a mention of a top-level variable keeps alive.
  bool in_scope;
  bool is_sought; // It is top-level, and an operand of `suspendedCall#`.
  bool is_tested; // Where code is now being emitted, `isEvaluated#` has found it to have a tag.
  size_t stamp;   // It is in the set that is being built if this is CodePlan.stamp.

  LLVMValueRef llvm; // A static object's reference, or the value of a local that is not a root.
  size_t position;   // A root's place in the current RootFrame.
  Label *label;
} VarPlan;

typedef struct {
  Arena *arena;
  const Program *program;
  const UseIndex *uses;
  VarTable vars;     // Of VarPlan.
  CodeVector codes;  // The user's first; nested ones follow their owner.
  Map after_case;    // From a Case to the FreeVars of its alternatives, if it needs them.
  Map shared_thunks; // The one Code for all that select a Field, or that call a sought Var.
  size_t widest_unknown_call; // In arguments.
  size_t stamp;               // Counts the sets of variables or tables that have been built.
} CodePlan;

// Works out VarPlan.srt for every top-level variable.
void find_srts(CodePlan *plan);

// Returns the union of several tables, any of which may be null.
Srt *srt_union(CodePlan *plan, Srt *const *srts, size_t count);

// Finds each Code, what it captures and calls, and what is in use after each `case`.
void find_codes(CodePlan *plan);

static inline VarPlan *plan_of(CodePlan *plan, const Var *var) {
  return table_entry(&plan->vars, var);
}

static inline bool is_used(const CodePlan *plan, const Var *var) {
  return var_info(plan->uses, var)->use_count > 0;
}

// Tells whether a variable holds something that the collector may have to move.
bool is_root(const Var *var);

// Tells whether the `let` that binds a variable takes room on the heap.
bool allocates(CodePlan *plan, const Var *var);

// Tells whether C may run the program's own code, and so collect, before the call returns.
bool may_call_back(const CodePlan *plan, const Foreign *foreign);

#endif
