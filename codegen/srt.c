// Static reference tables: which top-level thunks (CAFs) each piece of code keeps alive.
//
//   noise = from 1                          -- endless
//   main  = print (total noise) >> other    -- must not hold `noise` while `total` consumes it
//
// So the collector treats such a thunk as garbage once no remaining code mentions it. A closure's
// Info names what its code mentions, and a waiting call pushes a root for the code that follows it.
// A thunk whose value is surely small is not worth that root: it is pinned, and lives for ever.
#include "codegen/plan.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"

Srt *srt_union(CodePlan *plan, Srt *const *srts, size_t count) {
  size_t stamp = ++plan->stamp;
  SrtVector parts = {0};
  Srt *first = NULL;
  for (size_t i = 0; i < count; i++) {
    Srt *srt = srts[i];
    if (!srt || srt->stamp == stamp)
      continue;
    srt->stamp = stamp;
    if (first) {
      VECTOR_PUSH(plan->arena, &parts, srt);
      continue;
    }
    first = srt;
    for (size_t j = 0; j < srt->part_count && j < count + 8; j++) // Spots most repeats cheaply.
      srt->parts[j]->stamp = stamp;
  }
  if (!parts.count)
    return first;
  VECTOR_PUSH(plan->arena, &parts, first);
  Srt *all = NEW(plan->arena, Srt);
  *all = (Srt){.parts = parts.items, .part_count = parts.count};
  return all;
}

static bool stays_small(Binding thunk) {
  return type_is_small(thunk.var->type) || is_string_literal_call(thunk.value) ||
         is_dead_end(thunk.value);
}

typedef struct {
  CodePlan *plan;
  SrtVector srts;
} SrtList;

static void note_mention(void *context, Var *var) {
  SrtList *mentions = context;
  if (var->top_level && plan_of(mentions->plan, var)->srt)
    VECTOR_PUSH(mentions->plan->arena, &mentions->srts, plan_of(mentions->plan, var)->srt);
}

// Tells whether a group holds a thunk that may grow, or leads to one in an earlier group.
static bool leads_to_growth(CodePlan *plan, BindingGroup group) {
  SrtList mentions = {plan, {0}};
  for (const Binding *binding = group.bindings; binding < group.bindings + group.count; binding++) {
    if (!binding->var->tagged && !stays_small(*binding))
      return true;
    for_each_use(binding->value, note_mention, &mentions);
  }
  return mentions.srts.count > 0;
}

// A thunk keeps just itself: what its code mentions is in its Info, and goes when it is entered.
static void assign_srts(CodePlan *plan, BindingGroup group) {
  const Binding *end = group.bindings + group.count;
  for (const Binding *binding = group.bindings; binding < end; binding++) {
    if (!binding->var->tagged) {
      plan_of(plan, binding->var)->srt = NEW(plan->arena, Srt);
      plan_of(plan, binding->var)->srt->thunk = binding->var;
    }
  }
  SrtList mentions = {plan, {0}};
  for (const Binding *binding = group.bindings; binding < end; binding++)
    if (binding->var->tagged)
      for_each_use(binding->value, note_mention, &mentions);
  Srt *shared = srt_union(plan, mentions.srts.items, mentions.srts.count);
  for (const Binding *binding = group.bindings; binding < end; binding++)
    if (binding->var->tagged)
      plan_of(plan, binding->var)->srt = shared;
}

void find_srts(CodePlan *plan) {
  const BindingVector *bindings = &plan->program->bindings;
  BindingGroups groups = group_bindings(plan->arena, bindings->items, bindings->count);
  for (size_t i = 0; i < groups.count; i++)
    if (leads_to_growth(plan, groups.items[i]))
      assign_srts(plan, groups.items[i]);
}
