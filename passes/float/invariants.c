// A costly number that does not depend on a lambda's parameters is computed once, outside it:
//
//   filter (\x -> x == maximum xs) xs  ==>  filter (let top = maximum xs in \x -> x == top) xs
//
// It stays lazy, and it holds on to nothing that the lambda did not. Cheap work is left in place,
// where it needs no thunk.
//
// Needs: code in which a loop is still a call, so before canonicalize has inlined it.
// Leaves: `let`s around lambdas, for canonicalize to float.
#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/float/hoist.h"
#include "support/map.h"

enum { LARGEST_INVARIANT = 200 }; // In nodes.

typedef struct {
  PassContext *context;
  Map looping; // The top-level variables that may run a loop.
  Map levels;  // For each local variable, how many lambdas are around its binder.
  // For each lambda around this point, what is to go just outside it.
  VECTOR(BindingVector) hoisted;
} Hoister;

// A loop that only builds an error message does not count.
static bool may_loop(const Hoister *hoister, const Expr *expr) {
  if (is_dead_end(expr))
    return false;
  if (((expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) && expr->let.recursive) ||
      (expr->kind == EXPR_APPLY && map_has(&hoister->looping, expr->call.function)))
    return true;
  for (size_t i = 0; i < expr_child_count(expr); i++)
    if (may_loop(hoister, *expr_child(expr, i)))
      return true;
  return false;
}

static void find_loops(Hoister *hoister, BindingVector bindings) {
  Arena *scratch = hoister->context->scratch;
  BindingGroups groups = group_bindings(scratch, bindings.items, bindings.count);
  for (const BindingGroup *group = groups.items; group < groups.items + groups.count; group++)
    for (size_t i = 0; i < group->count; i++)
      if (group->recursive || may_loop(hoister, group->bindings[i].value))
        map_add(scratch, &hoister->looping, group->bindings[i].var);
}

static void note_level(void *context, Var *var) {
  Hoister *hoister = context;
  Arena *scratch = hoister->context->scratch;
  map_put(scratch, &hoister->levels, var, COPY_ARRAY(scratch, size_t, &hoister->hoisted.count, 1));
}

// Returns how many of the lambdas around it the computation has to stay inside.
static size_t level_of(const Hoister *hoister, const Expr *value) {
  size_t level = 0;
  VarVector uses = free_variables(hoister->context->scratch, value);
  for (size_t i = 0; i < uses.count; i++) {
    const size_t *own = map_get(&hoister->levels, uses.items[i]);
    if (type_rep(uses.items[i]->type) == REP_VOID)
      return hoister->hoisted.count;
    level = *own > level ? *own : level;
  }
  return level;
}

// Tells whether the binding has left.
static bool hoist_binding(Hoister *hoister, Binding binding) {
  if (!type_is_flat(binding.var->type) || binding.var->inlining == INLINE_NEVER ||
      expr_size(binding.value, LARGEST_INVARIANT) > LARGEST_INVARIANT ||
      !may_loop(hoister, binding.value))
    return false;
  size_t level = level_of(hoister, binding.value);
  if (level == hoister->hoisted.count)
    return false;
  Arena *scratch = hoister->context->scratch;
  VECTOR_PUSH(scratch, &hoister->hoisted.items[level], binding);
  map_put(scratch, &hoister->levels, binding.var, COPY_ARRAY(scratch, size_t, &level, 1));
  hoister->context->changed = true;
  return true;
}

static void hoist_scrutinee(Hoister *hoister, Case *match) {
  Arena *arena = hoister->context->program->arena;
  Expr *call = match->scrutinee;
  if (call->kind != EXPR_APPLY || !type_is_flat(match->binder->type))
    return;
  for (size_t i = 0; i < call->call.arg_count; i++)
    if (call->call.args[i].kind == ATOM_VOID)
      return;
  Var *var = var_new(arena, intern("invariant"), match->binder->type, call->span);
  if (hoist_binding(hoister, (Binding){var, call}))
    match->scrutinee = expr_at(call->span, expr_var(arena, var));
}

static void visit(Hoister *hoister, Expr **slot);

static void visit_lambda(Hoister *hoister, Expr **slot) {
  VECTOR_PUSH(hoister->context->scratch, &hoister->hoisted, (BindingVector){0});
  for_each_binder(*slot, note_level, hoister);
  visit(hoister, &(*slot)->lambda.body);
  BindingVector outside = hoister->hoisted.items[--hoister->hoisted.count];
  for (size_t i = outside.count; i-- > 0;)
    *slot = expr_let(hoister->context->program->arena, outside.items[i].var, outside.items[i].value,
                     *slot);
}

static void visit(Hoister *hoister, Expr **slot) {
  while ((*slot)->kind == EXPR_LET && !(*slot)->let.recursive &&
         hoist_binding(hoister, (*slot)->let.bindings[0]))
    *slot = (*slot)->let.body;
  Expr *expr = *slot;
  if (expr->kind == EXPR_LAMBDA) {
    visit_lambda(hoister, slot);
    return;
  }
  if (expr->kind == EXPR_CASE)
    hoist_scrutinee(hoister, &expr->match);
  for_each_binder(expr, note_level, hoister);
  for (size_t i = 0; i < expr_child_count(expr); i++) {
    Expr **child = expr_child(expr, i);
    // The code of a join point is written as a lambda, but is none.
    bool is_code = expr->kind == EXPR_JOIN && i < expr->let.count;
    if (is_code)
      for_each_binder(*child, note_level, hoister);
    visit(hoister, is_code ? &(*child)->lambda.body : child);
  }
}

void hoist_invariants(PassContext *context) {
  Hoister hoister = {.context = context};
  BindingVector bindings = context->program->bindings;
  find_loops(&hoister, bindings);
  for (size_t i = 0; i < bindings.count; i++) {
    // What is closed is left to hoist_constants, which knows that `main` runs once.
    Expr **slot = &bindings.items[i].value;
    if ((*slot)->kind == EXPR_LAMBDA) {
      for_each_binder(*slot, note_level, &hoister);
      slot = &(*slot)->lambda.body;
    }
    visit(&hoister, slot);
  }
}
