// What the canonicalizer knows about each variable.
#ifndef PASSES_CANONICALIZE_FACTS_H
#define PASSES_CANONICALIZE_FACTS_H

#include "passes/canonicalize/rewriter.h"

typedef VECTOR(Expr *) ExprVector;

// Where a binder or a use stands.
typedef struct {
  unsigned loops;   // How many lambdas and recursive join points are around it.
  unsigned delays;  // How many lambdas and thunks are, and how many calls come before it.
  unsigned tail;    // Equal for two places whose results are the same result.
  bool in_template; // In a function that will be copied to each of its calls.
} Depths;

enum { KNOWN_SLOT_COUNT = 64 };

// How a variable is used, as occurrence analysis last saw it.
typedef struct {
  unsigned analysis; // Which analysis saw its binder; 0 if none did, and nothing below is known.
  Depths place;
  unsigned uses;
  bool repeated; // A use may run more often than the binder does.
  bool delayed;  // A use is in a closure that the binder is outside of, or after a call.
  bool passed;   // A use is as an argument.
  bool entered;  // A use evaluates it without calling it.
  bool non_tail; // A use is not one of `tail_calls`.
  ExprVector tail_calls;
  size_t call_arity;   // If it has one use: how many arguments it is sure to be called with, once.
  bool is_constructor; // It is bound to one.
  // For a join point: which of its first arguments some jump knows the tag of.
  uint64_t known_slots;
} Occurrence;

// The alternatives that a value has been found not to match.
typedef struct Exclusion {
  const Alt *alts;
  size_t count;
  const struct Exclusion *next;
} Exclusion;

// What holds of a variable at the point that is being rewritten.
typedef struct {
  bool renamed; // Its uses become `replacement`.
  Atom replacement;
  const Expr *definition; // Already canonical.
  bool allocated;         // `definition` is the value of a `let`.
  bool evaluated;
  bool diverges; // It is a thunk that fails.
  const Exclusion *exclusions;
} Knowledge;

typedef struct {
  Occurrence occurrence;
  Knowledge known;
  bool spread;              // It has gained uses since they were counted.
  bool loop_breaker;        // Never inlined, so that inlining ends.
  const Lambda *own_lambda; // Its value in a recursive group, of which only the head is final.
  Expr *postponed;          // Its value, not yet canonical, to be put at its only use.
  size_t size;              // Of its definition, if that has been measured.
  size_t references;        // For a top-level variable, its uses in the whole program.

  Var **former_params; // A join point's, before this sweep; null for each that it dropped.
  size_t former_count;

  unsigned estimate; // In which estimate of an inlining it stands for `assumed`.
  Atom assumed;
} Facts;

// Returns the variable's facts, which start out as knowing nothing.
Facts *facts_of(const Rewriter *rw, const Var *var);

// Follows renamings.
Atom resolve(const Rewriter *rw, Atom atom);

// Returns the lambda that a variable is bound to, or null.
const Lambda *known_lambda(const Rewriter *rw, Atom atom);

// Tells whether the value is a selection whose use comes only after other work. It must stay a
// thunk of its own, so that the collector can perform it meanwhile and let go of the other fields.
// See Note [Trailing thunks] in passes/analysis/flow.c.
bool is_waiting_selection(const Occurrence *use, const Expr *value);

// Tells whether the variable is known to have exactly `count` uses.
bool has_uses(const Facts *facts, unsigned count);

#endif
