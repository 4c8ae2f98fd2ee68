#include "passes/canonicalize/loop_breakers.h"

#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/canonicalize/facts.h"
#include <string.h>

enum {
  SMALL_FUNCTION = 16,
  // Choosing one breaker at a time is quadratic, so a larger group loses a whole rank at once.
  LARGEST_CAREFUL_GROUP = 24,
};

// How much is lost if the binding cannot be inlined.
static int rank(const Binding *binding) {
  if (binding->value->kind == EXPR_CONSTRUCT)
    return 5;
  if (binding->var->inlining == INLINE_NEVER)
    return 0;
  if (binding->value->kind == EXPR_ATOM)
    return 4;
  if (binding->value->kind != EXPR_LAMBDA)
    return 0;
  if (binding->var->inlining == INLINE_ALWAYS)
    return 3;
  bool small = expr_size(binding->value, SMALL_FUNCTION) <= SMALL_FUNCTION;
  return small && binding->var->role != ROLE_WORKER ? 2 : 1;
}

static int lowest_rank(const Binding *group, size_t count) {
  int lowest = rank(&group[0]);
  for (size_t i = 1; i < count; i++)
    if (rank(&group[i]) < lowest)
      lowest = rank(&group[i]);
  return lowest;
}

// Moves the new breakers to the end of the group, and returns how many bindings are left.
static size_t choose_breakers(const Rewriter *rw, Binding *group, size_t count) {
  int lowest = lowest_rank(group, count);
  size_t left = count;
  for (size_t i = count; i-- > 0 && (left == count || count > LARGEST_CAREFUL_GROUP);) {
    if (rank(&group[i]) != lowest)
      continue;
    Binding breaker = group[i];
    facts_of(rw, breaker.var)->loop_breaker = true;
    group[i] = group[--left];
    group[left] = breaker;
  }
  return left;
}

void break_loops(const Rewriter *rw, Binding *group, size_t count) {
  size_t left = choose_breakers(rw, group, count);
  BindingGroups parts = group_bindings(rw->context->scratch, group, left);
  for (size_t i = 0; i < parts.count; i++) {
    BindingGroup part = parts.items[i];
    memcpy(group, part.bindings, part.count * sizeof(Binding));
    if (part.recursive)
      break_loops(rw, group, part.count);
    group += part.count;
  }
}
