// An action that recurs through its own continuation is a loop:
//
//   loop = \n -> let step = when (costly n) act; rest = loop (n - 1)
//                in \s -> case step s of (# t, _ #) -> rest t
//
// If `loop 1000000` is named and run twice, call arity leaves this alone, since the second run
// shares `costly n`. But it does so by keeping a million closures. So such a function takes its
// state whoever calls it, and chooses its steps anew in each run, as it does under GHC.
//
// Other functions that return functions keep their stages, as a compiler to closures must. So
// the recursion has to be a tail call, and the monad has to pass a state.
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/arity/arity.h"

enum { MOST_STEPS = 200 }; // Looked at in one function.

typedef struct {
  const UseIndex *index;
  const Function *loop;
  size_t steps;
  bool recurs, passes_state;
} ActionLoop;

// Tells whether one of the expression's ends calls the loop, or a function of its group.
static bool ends_in_loop(ActionLoop *search, const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr) && ++search->steps < MOST_STEPS; i++)
    if (ends_in_loop(search, *expr_tail(expr, i)))
      return true;
  const Function *callee = expr->kind == EXPR_APPLY ? known_callee(search->index, expr) : NULL;
  return callee && callee->group_start == search->loop->group_start &&
         is_within_recursion(callee, search->loop);
}

// \s -> (x, s), which is `return` in a state monad.
static bool returns_its_state(const Lambda *action) {
  const Expr *body = action->body;
  return body->kind == EXPR_CONSTRUCT && body->call.arg_count == 2 &&
         (atom_as_var(body->call.args[0]) == action->params[action->param_count - 1] ||
          atom_as_var(body->call.args[1]) == action->params[action->param_count - 1]);
}

static bool goes_on_with_loop(ActionLoop *search, const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr) && ++search->steps < MOST_STEPS; i++)
    if (goes_on_with_loop(search, *expr_tail(expr, i)))
      return true;
  const VarInfo *rest =
      expr->kind == EXPR_APPLY ? var_info(search->index, expr->call.function) : NULL;
  return rest && rest->value && !rest->function && rest->nesting.function &&
         rest->nesting.function->number >= search->loop->number &&
         ends_in_loop(search, rest->value);
}

static void find_actions(ActionLoop *search, const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr) && ++search->steps < MOST_STEPS; i++)
    find_actions(search, *expr_tail(expr, i));
  const Var *named = expr_as_var(expr);
  const Expr *action = named ? var_info(search->index, named)->value : expr;
  if (!action || action->kind != EXPR_LAMBDA)
    return;
  search->passes_state |= takes_state(&action->lambda) || returns_its_state(&action->lambda);
  search->recurs |= goes_on_with_loop(search, action->lambda.body);
}

// A second recursive call would make a tree of actions, whose building is worth sharing.
static bool recurs_once_on_each_path(const UseIndex *index, const Function *loop) {
  for (const Use *use = var_info(index, loop->var)->uses; use; use = use->next) {
    const Function *user = use->nesting.function;
    if (!user || !is_inside(user, loop))
      continue;
    const VarInfo *around = var_info(index, use->nesting.binding);
    for (const Use *run = around->function ? NULL : around->uses; run; run = run->next)
      if (run->match)
        return false;
  }
  return true;
}

bool is_action_loop(const UseIndex *index, const Function *function) {
  ActionLoop search = {.index = index, .loop = function};
  if (function->recursive)
    find_actions(&search, function->lambda->body);
  return search.recurs && search.passes_state && recurs_once_on_each_path(index, function);
}
