// One sweep of the canonicalizer over one top-level binding; shared by the files that carry it out.
//
// The sweep goes down an expression together with its continuation, which says what will be done
// with the result. That is all that beta reduction and case-of-case need: a lambda meets its
// arguments, and a constructor meets the alternatives that wait for it. Each node of the input is
// visited at most once and may be reused in the output.
//
// What comes out is a straight line of frames (`let`s, join points and one-way `case`s), which
// pile up in the Simplifier, and the expression at its end, which is returned. So floating a `let`
// out of a value costs nothing: its frame is just left on the pile.
#ifndef PASSES_CANONICALIZE_SIMPLIFIER_H
#define PASSES_CANONICALIZE_SIMPLIFIER_H

#include "passes/canonicalize/facts.h"

// A null continuation returns the result as it is.
typedef struct Continuation {
  // An EXPR_APPLY that waits for its function, or an EXPR_CASE that waits for its scrutinee.
  Expr *node;
  bool duplicable; // The node is small, and each taker makes a copy.
  const struct Continuation *next;
} Continuation;

typedef struct {
  Expr *node;
  // Counted over this frame and all below it:
  size_t fixed;      // Those that cannot leave a thunk.
  size_t speculated; // Cheap operations, which can leave a thunk by running early.
} Frame;

typedef struct {
  Facts *facts;
  Knowledge before;
} Lesson;

typedef struct {
  Rewriter rw;
  VECTOR(Frame) frames;
  VECTOR(Lesson) lessons; // Knowledge that holds only in the current branch.
  bool changed;
  bool speculate;
  unsigned analyses, estimates;
  size_t host_size; // Of the top-level binding, with what has been inlined into it.
  size_t allowance; // How large inlining may make it.
} Simplifier;

// The height of both piles, to come back to.
typedef struct {
  size_t frames, lessons;
} Mark;

// simplify.c

// Rewrites `expr` under `next`, piling up frames, and returns the expression that they end in.
Expr *simplify(Simplifier *s, Expr *expr, const Continuation *next);

// The same, but returns the result with its frames around it.
Expr *simplify_block(Simplifier *s, Expr *expr, const Continuation *next);

// Returns the node of a continuation, for the caller to use up.
Expr *take_node(Simplifier *s, const Continuation *continuation);

// Returns the current mark.
Mark mark_piles(const Simplifier *s);

// Piles up a `let`, a join point or a one-way `case` whose body is still to come.
void push_frame(Simplifier *s, Expr *node);

// Puts the frames since the mark around `end`, and forgets what was learnt since.
Expr *close_block(Simplifier *s, Mark mark, Expr *end);

// Returns a variable's knowledge, to be changed for the rest of the current block.
Knowledge *learn(Simplifier *s, const Var *var);

// Makes uses of `var` into `atom` for the rest of the current block.
void learn_renaming(Simplifier *s, const Var *var, Atom atom);

// Makes every use of a binder that is going away into `atom`.
void substitute(Simplifier *s, const Var *var, Atom atom);

// bindings.c

Expr *simplify_let(Simplifier *s, Expr *expr, const Continuation *next);
Expr *simplify_join(Simplifier *s, Expr *expr, const Continuation *next);
Expr *simplify_jump(Simplifier *s, Expr *expr, const Continuation *next);

// Records what can be known of a recursive or top-level binding before its turn.
void declare(Simplifier *s, Binding binding);

// Records the canonical value of a `let` or of a top-level binding.
void define(Simplifier *s, Var *var, const Expr *value);

// cases.c

// Completes the `case` that `waiting` holds, now that its scrutinee is canonical.
Expr *simplify_alternatives(Simplifier *s, Expr *scrutinee, const Continuation *waiting);

// Learns that `subject`, which is evaluated, has matched `alt`.
void learn_match(Simplifier *s, const Var *subject, const Case *match, const Alt *alt);

// share.c

// Moves the body of each alternative, rewritten under `next`, into a new join point. `owner` is
// null, or the join point whose code is this `case` on one of its parameters.
void share_alternatives(Simplifier *s, Case *match, const Lambda *owner, const Continuation *next);

// Returns a continuation that does the same and can be used in several branches.
const Continuation *make_duplicable(Simplifier *s, const Continuation *continuation);

// tidy_case.c

// Returns the plainest form of a `case` whose parts are all canonical.
Expr *tidy_case(Simplifier *s, Expr *expr);

// Tells whether one of the alternatives has the same constructor or literal as `alt`.
bool alts_cover(const Alt *alts, size_t count, const Alt *alt);

// operands.c

// Tells whether the expression, or one of its branches, ends in a call that a rule looks for.
bool ends_in_rule_operand(const Simplifier *s, const Expr *expr);

// Returns the call moved into the branches of an argument, where rules can match it, or null.
Expr *push_into_operand(Simplifier *s, const Expr *site, const Lambda *callee);

// inline.c

// Returns a copy of the lambda that a call or a jump goes to, if inlining it pays, or null.
Expr *inline_callee(Simplifier *s, const Expr *site, const Continuation *next);

// Returns what the inliner takes as the size of an expression, or more than `limit`.
size_t code_size(Simplifier *s, const Expr *expr, size_t limit);

#endif
