// Usage analysis: which values are looked at, and which of those need their box. The literature
// calls the first absence and the second boxity.
#ifndef PASSES_ANALYSIS_BOXITY_USAGE_H
#define PASSES_ANALYSIS_BOXITY_USAGE_H

#include "passes/analysis/boxity/layout.h"

// From USAGE_BOX_TO_FAIL up, the value is stored or handed on whole, so its fields are too.
//
//   f a b c d e = case b of I# i -> if i <# 0# then error (show c)
//                                   else if i ==# 0# then Just d else g e `seq` f a b' c d e
typedef enum {
  USAGE_ABSENT,      // a
  USAGE_CONTENTS,    // b
  USAGE_BOX_TO_FAIL, // c: only on the way to an error, or to another slow path.
  USAGE_BOX_AT_EXIT, // d: only once the loop that binds it is over.
  USAGE_BOX,         // e, if g is unknown.
} Usage;

// Where a piece of code stands. Each enclosing loop has a bit, chosen by its depth.
typedef struct {
  const Function *function; // The innermost, which may be a join point.
  const void *scope;        // The innermost lambda or loop; it runs this code at most once.
  unsigned depth;           // How many loops are around it.
  uint64_t repeating;       // The loops that may go round on a path through here.
  bool is_failing;
  Span span;
} ProgramPoint;

// Where a value's box comes from.
typedef enum {
  ORIGIN_HEAP,     // It exists whatever is decided.
  ORIGIN_CONSTANT, // It costs nothing.
  ORIGIN_BUILT,    // A constructor application in sight.
  ORIGIN_LAYOUT,   // A parameter or the result of a call, or a field of one.
} BoxOrigin;

// A node of the graph along which usage spreads. It stands for one value: variables that must be
// equal share a node, as do a field and the variables that name it.
typedef struct ValueNode ValueNode;

// The fields that a value has if it is built with this constructor.
typedef struct {
  const Constructor *constructor;
  ValueNode **fields;
  size_t count;
} NodeFields;

struct ValueNode {
  Usage usage;
  Span needed_at;
  BoxOrigin origin;
  Layout *layout; // For ORIGIN_LAYOUT.
  VECTOR(NodeFields) contents;
  ProgramPoint point; // Where it is bound.
  Expr *pending;      // See Note [Code that waits for a use].
};

// A value on its way into a layout, or out of one.
typedef struct {
  ValueNode *node;
  ProgramPoint point;
} Transfer;

// What kinds of box would be sent into a layout. See Note [Reboxing] in boxes.c.
typedef struct {
  bool fresh; // One that is built only to be sent.
  bool old;   // One that exists anyway.
  bool bare;  // One that the sender does not have, perhaps because it is unboxed there too.
} BoxKinds;

// All that crosses one layout. Callers send an argument and the parameter receives it; the
// function's exits send a result and each call receives it.
struct Boundary {
  const Function *function;
  bool is_result;
  VECTOR(Transfer) senders, receivers;
  BoxKinds kinds;
  Readers readers; // Of `kinds`.
};

typedef struct UsageGraph UsageGraph;

// Gives every layout its boundary, taking the layouts as they are.
UsageGraph *analyse_usage(Boxity *boxity);

// Brings the analysis up to date after keep_box: the senders now need the box.
void usage_after_keeping(UsageGraph *graph, Layout *layout);

#endif
