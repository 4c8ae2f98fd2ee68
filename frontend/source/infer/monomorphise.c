// Takes back the polymorphism that a local definition was given and does not use.
//
//   total :: Int -> Int
//   total n = go 0 n where go acc 0 = acc; go acc k = go (acc + k) (k - 1)
//
// Inference gives `go` the type (Eq a, Num a) => a -> a -> a. Its one use is at Int, so `a` is Int:
// its binders can say so, its literals need no conversion, and it needs no dictionary parameters.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/terms.h"

// Evidence from a use is in scope at the definition too if its parameters' scopes opened earlier.
static bool is_in_scope(Evidence *evidence, const Generalisation *group) {
  evidence = evidence_follow(evidence);
  if (evidence->kind == EVIDENCE_PARAMETER)
    return evidence->parameter.opened_at < group->opened_at;
  if (evidence->kind == EVIDENCE_SUPERCLASS)
    return is_in_scope(evidence->source, group);
  if (evidence->kind != EVIDENCE_INSTANCE)
    return false;
  for (size_t i = 0; i < evidence->context.count; i++)
    if (!is_in_scope(evidence->context.items[i], group))
      return false;
  return true;
}

static void fix_variable(Arena *arena, const Generalisation *group, size_t index) {
  Ty *value = group->instantiations.items[0][index];
  for (size_t i = 1; i < group->instantiations.count; i++)
    if (!ty_equal(arena, value, group->instantiations.items[i][index]))
      return;
  group->variables.items[index]->link = value;
}

// Solves a parameter by the dictionary that every use passes, if there is one.
static void fix_parameter(const Generalisation *group, size_t index) {
  Evidence *passed = group->uses.items[0]->dictionaries.items[index];
  for (size_t i = 1; i < group->uses.count; i++)
    if (!same_evidence(passed, group->uses.items[i]->dictionaries.items[index]))
      return;
  if (is_in_scope(passed, group))
    solve_with(group->params.items[index], passed);
}

// Tells whether the parameter or the argument in this place is still needed.
static bool remains(const Generalisation *group, size_t index) {
  return index >= group->params.count || group->params.items[index]->kind == EVIDENCE_PARAMETER;
}

static void drop_arguments(Arena *arena, const Generalisation *group, NodeVector uses) {
  for (size_t i = 0; i < uses.count; i++) {
    EvidenceVector all = uses.items[i]->dictionaries, kept = {0};
    for (size_t j = 0; j < all.count; j++)
      if (remains(group, j))
        VECTOR_PUSH(arena, &kept, all.items[j]);
    uses.items[i]->dictionaries = kept;
  }
}

static void drop_parameters(Arena *arena, const Generalisation *group) {
  for (size_t i = 0; i < group->lambdas.count; i++) {
    SymbolVector all = group->lambdas.items[i]->lambda.params, kept = {0};
    for (size_t j = 0; j < all.count; j++)
      if (remains(group, j))
        VECTOR_PUSH(arena, &kept, all.items[j]);
    group->lambdas.items[i]->lambda.params = kept;
  }
  TyVector context = {0};
  for (size_t i = 0; i < group->params.count; i++)
    if (remains(group, i))
      VECTOR_PUSH(arena, &context, group->params.items[i]->constraint);
  for (size_t i = 0; i < group->members.count; i++)
    group->members.items[i]->type->context = context;
}

// A definition ends after all those that it uses, so going backwards settles its users first.
void drop_needless_polymorphism(Checker *checker) {
  Arena *arena = checker->arena;
  while (checker->local_generalisations.count > 0) {
    const Generalisation *group =
        checker->local_generalisations.items[--checker->local_generalisations.count];
    if (group->uses.count == 0)
      continue;
    for (size_t i = 0; i < group->variables.count; i++)
      fix_variable(arena, group, i);
    for (size_t i = 0; i < group->params.count; i++)
      fix_parameter(group, i);
    drop_arguments(arena, group, group->uses);
    drop_arguments(arena, group, group->inner_uses);
    drop_parameters(arena, group);
  }
}
