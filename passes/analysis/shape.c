#include "passes/analysis/shape.h"

enum { DEEPEST_SHAPE = 4, MOST_VARIANTS = 4, MOST_TRACKED_FIELDS = 32 };

const Shape NO_SHAPE = {.evaluated = true};
const Shape FILLER_SHAPE = {.evaluated = true, .may_be_filler = true};
const Shape DROPPED_SHAPE = {.evaluated = true, .may_be_filler = true, .has_no_tag = true};
const Shape UNKNOWN_SHAPE = {.inhabited = true};
const Shape EVALUATED_SHAPE = {.evaluated = true, .inhabited = true};

// Returns `old` if it is already that.
static const Shape *shape_like(Arena *arena, const Shape *old, Shape shape) {
  bool same = shape.evaluated == old->evaluated && shape.may_be_filler == old->may_be_filler &&
              shape.has_no_tag == old->has_no_tag && shape.inhabited == old->inhabited &&
              shape.data == old->data && shape.variants == old->variants &&
              shape.literal == old->literal && shape.trails == old->trails;
  return same ? old : COPY_ARRAY(arena, Shape, &shape, 1);
}

const Shape *shape_built(Arena *arena, Constructor *constructor, const Shape **fields,
                         size_t count) {
  Shape shape = {.evaluated = true, .inhabited = true};
  shape.data = constructor ? constructor->data : NULL;
  if (!constructor || count <= MOST_TRACKED_FIELDS) {
    Variant variant = {constructor, fields, count};
    shape.variants = COPY_ARRAY(arena, Variant, &variant, 1);
    shape.variant_count = 1;
  }
  return COPY_ARRAY(arena, Shape, &shape, 1);
}

const Shape *shape_literal(Arena *arena, Atom literal) {
  Shape shape = {.evaluated = true, .inhabited = true};
  shape.literal = COPY_ARRAY(arena, Atom, &literal, 1);
  return COPY_ARRAY(arena, Shape, &shape, 1);
}

const Shape *shape_evaluated(Arena *arena, const Shape *shape, bool evaluated) {
  Shape changed = *shape;
  changed.evaluated = evaluated;
  changed.trails &= !evaluated;
  return shape_like(arena, shape, changed);
}

const Shape *shape_trailing(Arena *arena, const Shape *shape, bool trails) {
  Shape changed = *shape;
  changed.trails = trails && !shape->evaluated;
  return shape_like(arena, shape, changed);
}

const Shape *shape_of_type(Arena *arena, const Shape *shape, const Type *type) {
  if (shape->data || !shape->inhabited || type->kind != TYPE_DATA)
    return shape;
  Shape changed = *shape;
  changed.data = type->data;
  return shape_like(arena, shape, changed);
}

static Constructor *only_bare_box(const Shape *shape) {
  Constructor *box = shape->variant_count == 1 ? shape->variants->constructor
                     : shape->data             ? type_sole_constructor(&shape->data->type)
                                               : NULL;
  return box && is_bare_box(box) ? box : NULL;
}

const Shape *shape_shallow(Arena *arena, const Shape *shape) {
  Shape changed = *shape;
  if (!only_bare_box(shape)) {
    changed.variants = NULL;
    changed.variant_count = 0;
  }
  changed.trails = false;
  return shape_like(arena, shape, changed);
}

const Variant *shape_variant(const Shape *shape, const Constructor *constructor) {
  for (size_t i = 0; i < shape->variant_count; i++)
    if (shape->variants[i].constructor == constructor)
      return &shape->variants[i];
  return NULL;
}

bool shape_allows(const Shape *shape, const Constructor *constructor) {
  return shape->inhabited && (shape->variant_count == 0 || shape_variant(shape, constructor));
}

Constructor *shape_small_box(const Shape *shape) {
  return shape->evaluated && !shape->may_be_filler ? only_bare_box(shape) : NULL;
}

static const Shape *either(Arena *arena, const Shape *left, const Shape *right, int depth);

static Variant merge_variant(Arena *arena, Variant left, const Variant *right, int depth) {
  const Shape **old = left.fields;
  for (size_t i = 0; i < left.count; i++) {
    const Shape *field = either(arena, old[i], right->fields[i], depth - 1);
    if (field != old[i] && left.fields == old)
      left.fields = COPY_ARRAY(arena, const Shape *, old, left.count);
    if (field != old[i])
      left.fields[i] = field;
  }
  return left;
}

// Gives `merged` the variants of both, in the array of `left` if they are no different.
static void merge_variants(Arena *arena, Shape *merged, const Shape *left, const Shape *right,
                           int depth) {
  Variant variants[2 * MOST_VARIANTS];
  size_t count = 0;
  bool changed = false;
  const Variant *l = left->variants, *l_end = l + left->variant_count;
  const Variant *r = right->variants, *r_end = r + right->variant_count;
  while (l < l_end || r < r_end) {
    if (l < l_end && r < r_end && l->constructor == r->constructor) {
      variants[count] = merge_variant(arena, *l, r++, depth);
      changed |= variants[count++].fields != l++->fields;
    } else if (r == r_end || (l < l_end && l->constructor->tag < r->constructor->tag)) {
      variants[count++] = *l++;
    } else {
      variants[count++] = *r++;
      changed = true;
    }
  }
  if (count <= MOST_VARIANTS) {
    merged->variants = changed ? COPY_ARRAY(arena, Variant, variants, count) : left->variants;
    merged->variant_count = count;
  }
}

static const Shape *either(Arena *arena, const Shape *left, const Shape *right, int depth) {
  if (left == right)
    return left;
  Shape merged = left->inhabited ? *left : *right;
  if (left->inhabited && right->inhabited) {
    merged = (Shape){.inhabited = true, .data = left->data == right->data ? left->data : NULL};
    if (left->literal && right->literal && atom_equal(*left->literal, *right->literal))
      merged.literal = left->literal;
    if (depth > 0 && left->data == right->data && left->variant_count && right->variant_count)
      merge_variants(arena, &merged, left, right, depth);
  }
  merged.evaluated = left->evaluated && right->evaluated;
  merged.may_be_filler = left->may_be_filler || right->may_be_filler;
  merged.trails = left->trails || right->trails;
  merged.has_no_tag = left->has_no_tag || right->has_no_tag;
  return shape_like(arena, left, merged);
}

const Shape *shape_either(Arena *arena, const Shape *left, const Shape *right) {
  return either(arena, left, right, DEEPEST_SHAPE);
}
