// Usage analysis: which values are looked at, and which of those need their box.
#ifndef PASSES_ANALYSIS_BOXITY_USAGE_H
#define PASSES_ANALYSIS_BOXITY_USAGE_H

#include "passes/analysis/boxity/layout.h"

// From USE_BOX_TO_FAIL up, the value is stored or handed on whole, so its fields are too.
typedef enum {
  USE_NONE,
  USE_CONTENTS,
  USE_BOX_TO_FAIL, // Only on the way to an error.
  USE_BOX_AT_EXIT, // Only once the loop that binds it is over.
  USE_BOX,
} Use;

// Where a piece of code stands. Each enclosing loop has a bit, chosen by its depth.
typedef struct {
  const Function *function; // The innermost, which may be a join point.
  const void *scope;        // The innermost lambda or loop; it runs this code at most once.
  unsigned depth;           // How many loops are around it.
  uint64_t repeating;       // The loops that may go round on a path through here.
  bool is_failing;
  Span span;
} Site;

typedef enum {
  SOURCE_HEAP,     // A box that exists whatever is decided.
  SOURCE_CONSTANT, // A box that costs nothing.
  SOURCE_BUILT,    // A constructor application in sight.
  SOURCE_LAYOUT,   // A parameter or the result of a call, or a field of one.
} Source;

// A value. Variables that must be equal share one, as do a field and the variables that name it.
typedef struct Datum Datum;
typedef struct {
  const Constructor *constructor;
  Datum **fields;
  size_t count;
} Contents;

struct Datum {
  Use use;
  Span needed_at;
  Source source;
  Layout *layout; // For SOURCE_LAYOUT.
  VECTOR(Contents) contents;
  Site site;     // Where it is bound.
  Expr *pending; // Code that counts only once this is used.
};

// A value on its way into a layout, or out of one.
typedef struct {
  Datum *datum;
  Site site;
} Crossing;

// What kinds of box would be sent into a layout.
typedef struct {
  bool fresh; // One that is built only to be sent.
  bool old;   // One that exists anyway.
  bool bare;  // One that the sender does not have, perhaps because it is unboxed there too.
} Supply;

struct Traffic {
  const Function *function;
  bool is_result;
  VECTOR(Crossing) senders, receivers; // A parameter has one receiver: itself.
  Supply supply;
};

typedef struct Usage Usage;

// Gives every layout its traffic, taking the layouts as they are.
Usage *analyse_usage(Plan *plan);

// Brings the analysis up to date after keep_box: the senders now need the box.
void usage_after_keeping(Usage *usage, Layout *layout);

#endif
