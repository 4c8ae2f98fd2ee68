// An action at the top level is a thunk, and for all that the other passes know it is run many
// times, so that what it computes before its first effect must be kept. But `main` runs once:
//
//   main = report >> ...              main = \s -> let report = forM_ [1 .. n] print
//   report = forM_ [1 .. n] print ==>                  action = report >> ...
//                                                  in action s
//
// Inside that lambda, arity analysis can count the uses of `report`. Any other thunk moves too if
// it has one use, outside all lambdas. If it is a list, it can then fuse with its consumer.
//
// Needs: to run before canonicalize floats the actions' `let`s to the top level.
#include "passes/arity/arity.h"

#include "core/inspect.h"
#include "core/properties.h"
#include "passes/analysis/solver.h"
#include "passes/budget.h"

// In nodes. Without these bounds, `main` could grow too large to be optimised well.
enum { LARGEST_MOVED_THUNK = 200, ALL_MOVED_THUNKS = 2000 };

typedef struct {
  Solver solver;
  bool *stays; // By function number: it may not move, or a user other than main does not.
  Readers *readers;
} MoveSearch;

static bool has_one_use_outside_lambdas(const UseIndex *index, const Var *var) {
  const VarInfo *info = var_info(index, var);
  return info->use_count == 1 &&
         !is_used_within(index, var, info->uses, WITHIN_LOOP | WITHIN_FUNCTION);
}

// A constructor is better off as static data. `room` is what the thunks that move may still take.
static bool may_move(const UseIndex *index, const Function *binding, size_t *room) {
  const Var *var = binding->var;
  if (binding->lambda || var->inlining == INLINE_NEVER || var->exported)
    return false;
  if (var->type->kind == TYPE_FUNCTION)
    return type_is_action(var->type);
  size_t size = expr_size(binding->value, LARGEST_MOVED_THUNK);
  if (var->trait != TRAIT_NONE || type_is_class(var->type) ||
      is_value(after_lets(binding->value)) || size > LARGEST_MOVED_THUNK || size > *room ||
      !has_one_use_outside_lambdas(index, var))
    return false;
  *room -= size;
  return true;
}

static bool has_staying_user(MoveSearch *search, const Var *var) {
  for (const Use *use = var_info(search->solver.index, var)->uses; use; use = use->next) {
    const Function *user = use->nesting.function ? use->nesting.function->top : NULL;
    if (!user || (search->stays[user->number] && user->var != search->solver.index->program->main))
      return true;
    solver_read(&search->solver, &search->readers[user->number]);
  }
  return false;
}

static void visit_function(void *analysis, Function *function) {
  MoveSearch *search = analysis;
  if (!search->stays[function->number] && has_staying_user(search, function->var)) {
    search->stays[function->number] = true;
    solver_changed(&search->solver, &search->readers[function->number]);
  }
}

static const Type *main_result(Arena *arena, const Var *main) {
  const Type *result = type_after(main->type, 1);
  if (result->kind == TYPE_TUPLE)
    return result;
  return type_tuple(arena, (const Type *[]){type_primitive(PRIMITIVE_STATE), type_any()}, 2);
}

static Expr *run_once(Arena *arena, const Binding *main, BindingVector moved) {
  Span span = main->var->span;
  Var *state = var_new(arena, intern("s"), type_primitive(PRIMITIVE_STATE), span);
  Var *action = var_new(arena, intern("action"), main->var->type, span);
  const Type *result = main_result(arena, main->var);
  Expr *run = expr_at(span, expr_apply(arena, action, (Atom[]){atom_var(state)}, 1, result));
  Expr *body = expr_let(arena, action, main->value, run);
  if (moved.count)
    body = expr_letrec(arena, moved.items, moved.count, body);
  return expr_at(span, expr_lambda(arena, &state, 1, body, result));
}

void move_into_main(PassContext *context) {
  Program *program = context->program;
  const UseIndex *index = index_uses(context->scratch, program);
  if (!program->main || var_info(index, program->main)->use_count)
    return;
  MoveSearch search = {{.index = index, .visit = visit_function, .analysis = &search},
                       NEW_ARRAY(context->scratch, bool, index->functions.count),
                       NEW_ARRAY(context->scratch, Readers, index->functions.count)};
  for (size_t i = index->functions.count, room = ALL_MOVED_THUNKS; i-- > 0;)
    search.stays[i] = !may_move(index, index->functions.items[i], &room);
  solver_run(&search.solver);
  BindingVector moved = {0}, others = {0};
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    if (!search.stays[function_named(index, binding.var)->number]) {
      merge_budgets(program->main, binding.var);
      binding.var->top_level = false;
      binding.var->module = NULL;
      VECTOR_PUSH(context->scratch, &moved, binding);
    } else {
      VECTOR_PUSH(program->arena, &others, binding);
    }
  }
  program->bindings = others;
  FOR_EACH (Binding, binding, others)
    if (binding->var == program->main && (moved.count || binding->value->kind != EXPR_LAMBDA))
      binding->value = run_once(program->arena, binding, moved);
}
