// Shapes: what is known of all the values that can reach a place.
#ifndef PASSES_ANALYSIS_SHAPE_H
#define PASSES_ANALYSIS_SHAPE_H

#include "core/expr.h"

typedef struct Shape Shape;

// One way in which a value may be built. An unboxed tuple has a null constructor.
typedef struct {
  Constructor *constructor;
  const Shape **fields;
  size_t count;
} Variant;

struct Shape {
  bool evaluated;
  bool may_be_filler; // It may be ATOM_ABSENT, so it must not be opened any earlier than it is.
  bool has_no_tag;    // That filler stands for something dropped, so no test of a tag rules it out.
  bool trails; // It is a thunk that has to wait its turn. See Note [Trailing thunks] in flow.c.

  // The rest describes the value once it is evaluated.
  bool inhabited;          // There is such a value at all.
  DataType *data;          // Null if its type is not known.
  const Variant *variants; // In the order of their tags. With none, any constructor is possible.
  size_t variant_count;
  const Atom *literal; // The one bare number that it can be, or null.
};

extern const Shape NO_SHAPE, FILLER_SHAPE, DROPPED_SHAPE, UNKNOWN_SHAPE, EVALUATED_SHAPE;

// Returns the shape of a constructor or tuple, and adopts the array.
const Shape *shape_built(Arena *arena, Constructor *constructor, const Shape **fields,
                         size_t count);

// Returns the shape of a bare number.
const Shape *shape_literal(Arena *arena, Atom literal);

// Returns the same shape, known or not known to be evaluated.
const Shape *shape_evaluated(Arena *arena, const Shape *shape, bool evaluated);

// Returns the same shape, trailing or not.
const Shape *shape_trailing(Arena *arena, const Shape *shape, bool trails);

// Adds what a type says.
const Shape *shape_of_type(Arena *arena, const Shape *shape, const Type *type);

// Returns the shape with nothing about constructors or fields, unless it is just a small box.
const Shape *shape_shallow(Arena *arena, const Shape *shape);

// Returns a shape that covers both, cut to a depth; `left` itself if that already does.
const Shape *shape_either(Arena *arena, const Shape *left, const Shape *right);

// Returns the variant with this constructor, or null.
const Variant *shape_variant(const Shape *shape, const Constructor *constructor);

// Tells whether the value may be built with this constructor.
bool shape_allows(const Shape *shape, const Constructor *constructor);

// Returns the constructor if the value is always an evaluated box around one bare value, or null.
Constructor *shape_small_box(const Shape *shape);

#endif
