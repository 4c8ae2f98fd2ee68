#include "passes/analysis/demand.h"

enum {
  // Recursion over a recursive type would otherwise deepen a demand for ever.
  DEEPEST_DEMAND = 5,
  // Forgetting a demand is always safe, and keeps each step's cost bounded in a huge function.
  MOST_NEEDS = 400,
};

const Demand VALUE_DEMAND = {.kind = DEMAND_VALUE};
const Demand DOOMED_DEMAND = {.kind = DEMAND_DOOMED};

const Demand *demand_call(Arena *arena, size_t arg_count) {
  Demand *demand = NEW(arena, Demand);
  *demand = (Demand){.kind = DEMAND_CALL, .count = arg_count};
  return demand;
}

const Demand *demand_fields(Arena *arena, Constructor *constructor, const Demand **fields,
                            size_t count) {
  Demand *demand = NEW(arena, Demand);
  *demand = (Demand){DEMAND_FIELDS, constructor, count, fields, false};
  return demand;
}

const Demand *demand_on_field(const Demand *whole, const Constructor *constructor, size_t index) {
  if (!whole || whole->kind == DEMAND_DOOMED)
    return whole;
  bool matches = whole->kind == DEMAND_FIELDS && whole->constructor == constructor;
  return matches && index < whole->count ? whole->fields[index] : NULL;
}

bool demand_is_strict(const Demand *demand) {
  return demand && demand->kind != DEMAND_DOOMED;
}

static bool have_same_fields(const Demand *left, const Demand *right) {
  return left->kind == DEMAND_FIELDS && right->kind == DEMAND_FIELDS &&
         left->constructor == right->constructor && left->count == right->count;
}

const Demand *demand_both(Arena *arena, const Demand *left, const Demand *right) {
  if (!left || !right || left == right)
    return left ? left : right;
  if (right->kind == DEMAND_DOOMED || left->kind == DEMAND_VALUE)
    return right;
  if (!have_same_fields(left, right))
    return left;
  const Demand **fields = NEW_ARRAY(arena, const Demand *, left->count);
  for (size_t i = 0; i < left->count; i++)
    fields[i] = demand_both(arena, left->fields[i], right->fields[i]);
  Demand both = {DEMAND_FIELDS, left->constructor, left->count, fields,
                 left->is_unproven && right->is_unproven};
  return COPY_ARRAY(arena, Demand, &both, 1);
}

static const Demand *unproven(Arena *arena, const Demand *demand) {
  if (!demand || demand->kind != DEMAND_FIELDS)
    return demand;
  Demand *copy = COPY_ARRAY(arena, Demand, demand, 1);
  copy->is_unproven = true;
  copy->fields = NEW_ARRAY(arena, const Demand *, demand->count);
  for (size_t i = 0; i < demand->count; i++)
    copy->fields[i] = unproven(arena, demand->fields[i]);
  return copy;
}

static const Demand *either(Arena *arena, const Demand *left, const Demand *right, int depth) {
  if (!left || !right)
    return NULL;
  if (left->kind == DEMAND_DOOMED)
    left = right;
  if (right->kind == DEMAND_DOOMED)
    right = left;
  if (left->kind == DEMAND_DOOMED)
    return left;
  if (left->kind == DEMAND_CALL && right->kind == DEMAND_CALL)
    return left->count <= right->count ? left : right;
  if (!have_same_fields(left, right) || depth == 0)
    return &VALUE_DEMAND;

  const Demand **fields = NULL;
  for (size_t i = 0; i < left->count; i++) {
    const Demand *field = either(arena, left->fields[i], right->fields[i], depth - 1);
    if (field != left->fields[i] && !fields)
      fields = COPY_ARRAY(arena, const Demand *, left->fields, left->count);
    if (fields)
      fields[i] = field;
  }
  Demand weaker = {DEMAND_FIELDS, left->constructor, left->count, fields ? fields : left->fields,
                   left->is_unproven || right->is_unproven};
  return fields || weaker.is_unproven != left->is_unproven ? COPY_ARRAY(arena, Demand, &weaker, 1)
                                                           : left;
}

const Demand *demand_either(Arena *arena, const Demand *left, const Demand *right) {
  return either(arena, left, right, DEEPEST_DEMAND);
}

static const Need *need_new(Arena *arena, size_t var, const Demand *demand, Timing timing,
                            const Need *next) {
  Need *need = NEW(arena, Need);
  *need = (Need){var, demand, timing, timing == TIMING_FIRST || (next && next->any_first), next};
  return need;
}

// Returns `need` itself if it is already that.
static const Need *need_like(Arena *arena, const Need *need, const Demand *demand, Timing timing,
                             const Need *next) {
  return demand == need->demand && timing == need->timing && next == need->next
             ? need
             : need_new(arena, need->var, demand, timing, next);
}

static const Need *needs_both(Arena *arena, const Need *left, const Need *right, int room) {
  if (!left || !right || left == right || room == 0)
    return left ? left : right;
  if (left->var < right->var)
    return need_like(arena, right, right->demand, right->timing,
                     needs_both(arena, left, right->next, room - 1));
  if (left->var > right->var)
    return need_like(arena, left, left->demand, left->timing,
                     needs_both(arena, left->next, right, room - 1));
  return need_like(arena, left, demand_both(arena, left->demand, right->demand),
                   left->timing < right->timing ? left->timing : right->timing,
                   needs_both(arena, left->next, right->next, room - 1));
}

static const Need *needs_either(Arena *arena, const Need *left, const Need *right) {
  while (left && right && left->var != right->var) {
    if (left->var > right->var)
      left = left->next;
    else
      right = right->next;
  }
  if (!left || !right)
    return NULL;
  if (left == right)
    return left;
  return need_like(arena, left, demand_either(arena, left->demand, right->demand),
                   left->timing > right->timing ? left->timing : right->timing,
                   needs_either(arena, left->next, right->next));
}

static const Need *needs_doomed(Arena *arena, const Need *needs) {
  return needs ? need_like(arena, needs, &DOOMED_DEMAND, needs->timing,
                           needs_doomed(arena, needs->next))
               : NULL;
}

static const Need *needs_unproven(Arena *arena, const Need *needs) {
  return needs ? need_like(arena, needs, unproven(arena, needs->demand), needs->timing,
                           needs_unproven(arena, needs->next))
               : NULL;
}

static const Need *needs_later(Arena *arena, const Need *needs) {
  if (!needs || !needs->any_first)
    return needs;
  return need_new(arena, needs->var, needs->demand,
                  needs->timing == TIMING_ANY ? TIMING_ANY : TIMING_TOO_LATE,
                  needs_later(arena, needs->next));
}

bool demand_type_diverges(DemandType type) {
  return !type.returns && !type.has_effects;
}

const Demand *demand_type_eventual(DemandType type, size_t var) {
  if (demand_type_diverges(type))
    return &DOOMED_DEMAND;
  const Need *need = demand_type_outside(type, var + 1).needs;
  return need && need->var == var ? need->demand : NULL;
}

const Demand *demand_type_demand(DemandType type, size_t var) {
  type = demand_type_outside(type, var + 1);
  return type.needs && type.needs->var == var && type.needs->timing == TIMING_TOO_LATE
             ? NULL
             : demand_type_eventual(type, var);
}

DemandType demand_type_later(Arena *arena, DemandType type) {
  type.needs = needs_later(arena, type.needs);
  return type;
}

DemandType demand_type_unproven(Arena *arena, DemandType type) {
  type.needs = needs_unproven(arena, type.needs);
  return type;
}

DemandType demand_type_with(Arena *arena, DemandType type, size_t var, const Demand *demand,
                            Timing timing) {
  if (demand && !demand_type_diverges(type))
    type.needs =
        needs_both(arena, type.needs, need_new(arena, var, demand, timing, NULL), MOST_NEEDS);
  return type;
}

DemandType demand_type_outside(DemandType type, size_t var) {
  while (type.needs && type.needs->var >= var)
    type.needs = type.needs->next;
  return type;
}

// What follows an effect is lazy, since the effect must be seen before any failure:
//
//   audit total = putStrLn "page" >> print (total + 1)      -- audit undefined prints "page"
DemandType demand_type_then(Arena *arena, DemandType first, DemandType second) {
  if (!first.returns)
    return first;
  if (first.has_effects)
    return (DemandType){first.needs, second.returns, true};
  if (!demand_type_diverges(second))
    second.needs = needs_both(arena, second.needs, first.needs, MOST_NEEDS);
  return second;
}

DemandType demand_type_either(Arena *arena, DemandType left, DemandType right) {
  if (demand_type_diverges(left) || demand_type_diverges(right))
    return demand_type_diverges(left) ? right : left;
  return (DemandType){needs_either(arena, left.needs, right.needs), left.returns || right.returns,
                      left.has_effects || right.has_effects};
}

DemandType demand_type_as_pure(DemandType type) {
  return (DemandType){type.returns ? type.needs : NULL, type.returns, false};
}

DemandType demand_type_doomed(Arena *arena, DemandType type) {
  type.needs = needs_doomed(arena, type.needs);
  return type;
}

bool demand_type_same(DemandType left, DemandType right) {
  return left.needs == right.needs && left.returns == right.returns &&
         left.has_effects == right.has_effects;
}
