// Layouts: how each argument and result crosses the boundary of its function.
//
// layout.c proposes to unbox all that can be unboxed without changing the meaning, and boxes.c
// then takes back what would not pay.
#ifndef PASSES_ANALYSIS_BOXITY_LAYOUT_H
#define PASSES_ANALYSIS_BOXITY_LAYOUT_H

#include "passes/analysis/flow.h"
#include "passes/analysis/strictness.h"
#include "passes/explain/remarks.h"

typedef struct Layout Layout;
typedef struct Boundary Boundary;

// One constructor that an unboxed value may have. An unboxed tuple has a null constructor.
typedef struct {
  Constructor *constructor;
  Layout **fields;
  size_t count;
} LayoutForm;

struct Layout {
  const Type *type;
  LayoutForm *forms; // With none, the value crosses as it is. With several, it has a tag.
  size_t form_count;
  bool dropped;       // An argument, or a field of one, that nothing looks at.
  bool must_evaluate; // It is strict, but may reach the function as a thunk.
  bool is_strict_field;
  Reason reason;      // Why a lifted value crosses as it is.
  Boundary *boundary; // See usage.h.
  size_t slot;        // In a result: which component holds the value, or else its tag.
};

typedef struct {
  Layout **params;
  Layout *result; // Null for a join point. Functions on a cycle of tail calls share theirs.
  bool is_fixed;  // The function keeps its signature.
} WorkerLayouts;

// The analysis that worker/wrapper acts on. The caller fills in all but `workers`.
typedef struct {
  Arena *arena;
  const UseIndex *index;
  const Strictness *strictness;
  Flow *flow;
  const Remarks *remarks;
  bool unboxes_sums;      // In arguments too, and not only in results.
  bool trusts_strictness; // False under -fno-demand.
  WorkerLayouts *workers; // By function number.
} Boxity;

// Fills in the layouts with every box removed that can be.
void propose_layouts(Boxity *boxity);

// Drops unused arguments, and keeps the boxes that would only have to be built again.
void weigh_boxes(Boxity *boxity);

// Makes a value cross as it is.
void keep_box(Layout *layout, Reason reason);

// Returns how many bare values stand for it, at most.
size_t layout_width(const Layout *layout);

// Tells whether it, or a part of it, may have one of several constructors.
bool layout_has_tag(const Layout *layout);

// Tells whether it is an unboxed tuple, which has no box to remove or keep.
bool layout_is_tuple(const Layout *layout);

// Tells whether a box is removed or a value dropped anywhere in it.
bool layout_changes(const Layout *layout);

// Returns why a parameter is not strict; in detail only if that is to be explained.
Reason reason_for_laziness(const Boxity *boxity, const Function *function, const Var *param);

#endif
