// A thunk that depends only on a choice, and is strict in it, moves into the branches:
//
//   report = let start = case level of { 0# -> opening; _ -> load level } in render (search start)
//     ==>   report = case level of
//                      0# -> let r = (let start = opening in render (search start)) in r
//                      _  -> let r = (let start = load level in ...) in r
//
// The first `r` is a constant, and can float, as it does under GHC.
//
// Needs: canonical code. Leaves: `let`s that canonicalize would remove, so floating must come next.
#include "core/clone.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/strictness.h"
#include "passes/budget.h"
#include "passes/float/float.h"

enum { LARGEST_CHOICE = 24, LARGEST_THUNK = 400 }; // In nodes.

typedef struct {
  PassContext *context;
  const UseIndex *index;
  const Strictness *strictness; // Made on first need.
} Chooser;

static bool has_constant_end(const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (has_constant_end(*expr_tail(expr, i)))
      return true;
  return expr->kind == EXPR_ATOM && (expr->atom.kind != ATOM_VAR || expr->atom.var->top_level);
}

static bool is_strict(Chooser *chooser, const Var *var) {
  if (!chooser->strictness)
    chooser->strictness = analyse_strictness(analyse_flow(chooser->index, FLOW_AS_WRITTEN), false);
  return demand_is_strict(chooser->strictness->demands[var_number(chooser->index, var)]);
}

// Tells whether the variable is bound by one of the `let`s that an expression starts with.
static bool is_bound_first(const Expr *expr, const Var *var) {
  while (expr->kind == EXPR_LET && expr->let.bindings->var != var)
    expr = expr->let.body;
  return expr->kind == EXPR_LET && !expr->let.recursive;
}

static bool is_closed_but_for(const Chooser *chooser, const Expr *thunk, Expr *choice) {
  Expr whole = *choice;
  *choice = (Expr){.kind = EXPR_ATOM, .atom = atom_void()};
  bool closed = free_variables(chooser->context->scratch, thunk).count == 0;
  *choice = whole;
  return closed;
}

// Returns the value of the outermost thunk that can move into the choice, or null.
static Expr *dependent_thunk(Chooser *chooser, const Var *var, Expr *choice) {
  Expr *found = NULL;
  VarVector uses = free_variables(chooser->context->scratch, choice);
  for (;;) {
    const Var *outer = var_info(chooser->index, var)->nesting.binding;
    const VarInfo *around = var_info(chooser->index, outer);
    for (size_t i = 0; i < uses.count; i++)
      if (var_number(chooser->index, uses.items[i]) >= around->number)
        return found;
    if (uses.count == 0 || around->function || !is_bound_first(around->value, var) ||
        expr_size(around->value, LARGEST_THUNK) > LARGEST_THUNK ||
        !is_closed_but_for(chooser, around->value, choice) || !is_strict(chooser, var))
      return found;
    found = around->value;
    var = outer;
  }
}

// Puts a copy of the thunk at each end of `expr`, with that end in the place of the choice.
static void copy_to_ends(Arena *arena, Expr **slot, const Expr *thunk, Expr *choice) {
  Expr *expr = *slot;
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    copy_to_ends(arena, expr_tail(expr, i), thunk, choice);
  if (!is_returning_end(expr))
    return;
  *choice = *expr;
  if (expr->kind == EXPR_LAMBDA) { // Canonicalize must see to Note [Calls that are never made].
    Var *lambda = var_new(arena, intern("lambda"), expr_type(arena, expr), expr->span);
    *choice = *expr_like(expr, expr_let(arena, lambda, expr, expr_var(arena, lambda)));
  }
  Var *result = var_new(arena, intern("chosen"), expr_type(arena, thunk), thunk->span);
  *slot =
      expr_like(thunk, expr_let(arena, result, clone_expr(arena, thunk), expr_var(arena, result)));
}

void move_into_choices(PassContext *context) {
  Chooser chooser = {context, index_uses(context->scratch, context->program), NULL};
  Loops *loops = find_loops(chooser.index, NULL, NULL);
  Map moves = {0}; // From a thunk to its choice. Inner ones come later.
  for (size_t i = 0; i < chooser.index->vars.count; i++) {
    const Var *var = chooser.index->vars.items[i];
    const VarInfo *info = var_info(chooser.index, var);
    if (!info->value || info->function || info->value->kind != EXPR_CASE ||
        expr_size(info->value, LARGEST_CHOICE) > LARGEST_CHOICE || !has_constant_end(info->value))
      continue;
    Expr *thunk = dependent_thunk(&chooser, var, info->value);
    if (thunk && may_loop(loops, thunk) && !map_has(&moves, thunk) &&
        spend_budget(info->nesting.function->top->var,
                     expr_size(thunk, SIZE_MAX) * info->value->match.alt_count))
      map_put(context->scratch, &moves, thunk, info->value);
  }
  for (size_t i = moves.entries.count; i-- > 0;) {
    Expr *thunk = (Expr *)moves.entries.items[i].key, *choice = moves.entries.items[i].value;
    Expr *branches = clone_expr(context->program->arena, choice);
    copy_to_ends(context->program->arena, &branches, thunk, choice);
    *thunk = *branches;
    context->changed = true;
  }
}
