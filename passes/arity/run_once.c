// An action at the top level is a thunk, and for all that the other passes know it is run many
// times, so that what it computes before its first effect must be kept. But `main` runs once:
//
//   main = report >> ...              main = \s -> let report = forM_ [1 .. n] print
//   report = forM_ [1 .. n] print ==>                  action = report >> ...
//                                                  in action s
//
// Inside that lambda, arity analysis can count the uses of `report`.
//
// Needs: to run before canonicalize floats the actions' `let`s to the top level.
#include "passes/arity/arity.h"

#include "core/reach.h"
#include "core/traverse.h"
#include "support/map.h"

typedef struct {
  Arena *scratch;
  Map values; // By variable.
  Map needed; // What something other than main and its own actions uses.
  VarVector todo;
} Search;

static bool is_action(const Binding *binding) {
  const Type *type = binding->var->type;
  return binding->value->kind != EXPR_LAMBDA && binding->var->inlining != INLINE_NEVER &&
         !binding->var->exported && type->kind == TYPE_FUNCTION &&
         type_rep(type->function.param) == REP_VOID;
}

static void need(void *context, Var *var) {
  Search *search = context;
  if (var->top_level && map_add(search->scratch, &search->needed, var) &&
      map_has(&search->values, var))
    VECTOR_PUSH(search->scratch, &search->todo, var);
}

// Returns the top-level variables that must stay there.
static Map find_needed(const Program *program, Arena *scratch) {
  Search search = {.scratch = scratch};
  const Binding *bindings = program->bindings.items;
  for (size_t i = 0; i < program->bindings.count; i++)
    if (is_action(&bindings[i]))
      map_put(scratch, &search.values, bindings[i].var, bindings[i].value);
  for (size_t i = 0; i < program->bindings.count; i++)
    if (!is_action(&bindings[i]) && bindings[i].var != program->main)
      for_each_use(bindings[i].value, need, &search);
  for (size_t i = 0; i < program->rules.count; i++) {
    for_each_use(program->rules.items[i]->left, need, &search);
    for_each_use(program->rules.items[i]->right, need, &search);
  }
  for (size_t i = 0; i < search.todo.count; i++)
    for_each_use(map_get(&search.values, search.todo.items[i]), need, &search);
  return search.needed;
}

typedef struct {
  const Var *main;
  bool found;
} MainSearch;

static void find_main(void *context, Var *var) {
  MainSearch *search = context;
  search->found |= var == search->main;
}

static bool is_main_used(const Program *program) {
  MainSearch search = {program->main, false};
  for (size_t i = 0; i < program->bindings.count; i++)
    for_each_use(program->bindings.items[i].value, find_main, &search);
  return search.found;
}

static const Type *main_result(Arena *arena, const Var *main) {
  const Type *result = type_after(main->type, 1);
  if (result->kind == TYPE_TUPLE)
    return result;
  return type_tuple(arena, (const Type *[]){type_primitive(PRIMITIVE_STATE), type_any()}, 2);
}

static Expr *run_once(Arena *arena, const Binding *main, BindingVector actions) {
  Span span = main->var->span;
  Var *state = var_new(arena, intern("s"), type_primitive(PRIMITIVE_STATE), span);
  Var *action = var_new(arena, intern("action"), main->var->type, span);
  const Type *result = main_result(arena, main->var);
  Expr *run = expr_at(span, expr_apply(arena, action, (Atom[]){atom_var(state)}, 1, result));
  Expr *body = expr_let(arena, action, main->value, run);
  if (actions.count)
    body = expr_letrec(arena, actions.items, actions.count, body);
  return expr_at(span, expr_lambda(arena, &state, 1, body, result));
}

void localise_actions(PassContext *context) {
  Program *program = context->program;
  if (!program->main || is_main_used(program))
    return;
  Map needed = find_needed(program, context->scratch);
  BindingVector actions = {0}, others = {0};
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    if (is_action(&binding) && !map_has(&needed, binding.var)) {
      binding.var->top_level = false;
      binding.var->module = NULL;
      VECTOR_PUSH(context->scratch, &actions, binding);
    } else {
      VECTOR_PUSH(program->arena, &others, binding);
    }
  }
  program->bindings = others;
  for (Binding *binding = others.items; binding < others.items + others.count; binding++)
    if (binding->var == program->main && (actions.count || binding->value->kind != EXPR_LAMBDA))
      binding->value = run_once(program->arena, binding, actions);
}
