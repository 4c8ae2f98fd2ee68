// Outside recursive groups, which are loops, functions use one another without cycles. So each
// answer is worked out once from others, and no fixed point is needed.
#include "passes/analysis/loops.h"

#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"

enum { FURTHEST_USE = 64 }; // In bindings between a function and its use.

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

struct Loops {
  const UseIndex *index;
  LoopExemption *exemption;
  const void *context;
  Answer *loops, *repeats; // By function number.
};

Loops *find_loops(const UseIndex *index, LoopExemption *exemption, const void *context) {
  Loops loops = {index, exemption, context, NEW_ARRAY(index->arena, Answer, index->functions.count),
                 NEW_ARRAY(index->arena, Answer, index->functions.count)};
  return COPY_ARRAY(index->arena, Loops, &loops, 1);
}

static bool is_loop(Loops *loops, const Function *function) {
  Answer *answer = &loops->loops[function->number];
  if (*answer == ANSWER_UNKNOWN) {
    *answer = ANSWER_NO;
    bool is_exempt = loops->exemption && loops->exemption(loops->context, function->var);
    if (!is_exempt && (function->recursive || may_loop(loops, function->value)))
      *answer = ANSWER_YES;
  }
  return *answer == ANSWER_YES;
}

typedef struct {
  Loops *loops;
  bool found;
} LoopSearch;

// A function that is passed on will most likely be called.
static void note_use(void *context, Var *var, Use use) {
  LoopSearch *search = context;
  const Function *function = function_named(search->loops->index, var);
  if (function && (function->lambda || use.kind == USE_CALLED || var->type->kind == TYPE_FUNCTION))
    search->found |= is_loop(search->loops, function);
}

static Effects effects_of_loops(void *context, const Expr *node, bool suspended, Effects assumed) {
  (void)suspended;
  if ((assumed == FAILS && is_dead_end(node)) || is_string_literal_call(node))
    return PURE;
  LoopSearch search = {context,
                       (node->kind == EXPR_LET || node->kind == EXPR_JOIN) && node->let.recursive};
  for_each_use_at((Expr *)node, note_use, &search);
  bool found = search.found || (node->kind == EXPR_LAMBDA && may_loop(context, node->lambda.body));
  return found ? EFFECT_MAY_DIVERGE : PURE;
}

bool may_loop(Loops *loops, const Expr *expr) {
  return expr_cost(expr, SIZE_MAX, effects_of_loops, loops).effects != PURE;
}

// Tells whether all that a function does with an argument is to call it once, as `build` does.
static bool calls_argument_once(const UseIndex *index, const Use *passing) {
  const Function *callee = known_callee(index, passing->site);
  const VarInfo *param = callee ? var_info(index, callee->lambda->params[passing->position]) : NULL;
  return param && param->use_count == 1 && param->uses->kind == USE_CALLED &&
         param->uses->nesting.binding == callee->var && !param->uses->nesting.in_lambda;
}

static bool calls_once(Loops *loops, const Use *use, const Function *function,
                       bool trusts_callees) {
  if (use->kind != USE_PASSED)
    return is_saturated_call(use, function);
  if (calls_argument_once(loops->index, use))
    return true;
  const Function *callee =
      use->site->kind == EXPR_APPLY ? function_named(loops->index, use->site->call.function) : NULL;
  if (!trusts_callees || !callee || is_loop(loops, callee))
    return false;
  // A function that is made from it, as by `f . g`, may be handed on to a loop.
  const VarInfo *made = use->nesting.binding ? var_info(loops->index, use->nesting.binding) : NULL;
  const Expr *end = made && made->value ? after_lets(made->value) : NULL;
  const Type *type = use->site->call.result;
  return end != use->site || !made->nesting.binding || type->kind != TYPE_FUNCTION ||
         type_is_action(type) ||
         (made->use_count == 1 &&
          (made->uses->kind != USE_PASSED || calls_once(loops, made->uses, function, true)));
}

static bool use_repeats(Loops *loops, const Function *function, bool trusts_callees) {
  const VarInfo *info = var_info(loops->index, function->var);
  if (info->use_count == 0)
    return function->var != loops->index->program->main;
  if (info->use_count > 1 || function->var->exported || !info->uses->nesting.function ||
      !calls_once(loops, info->uses, function, trusts_callees))
    return true;
  Nesting nesting = info->uses->nesting;
  for (int steps = 0; nesting.binding != info->nesting.binding; steps++) {
    const VarInfo *around = var_info(loops->index, nesting.binding);
    if (steps == FURTHEST_USE || nesting.in_lambda ||
        (around->function && may_repeat(loops, around->function, trusts_callees)))
      return true;
    nesting = around->nesting;
  }
  return nesting.in_lambda;
}

bool may_repeat(Loops *loops, const Function *function, bool trusts_callees) {
  if (!function->lambda || function->recursive || function->is_join)
    return function->lambda && function->recursive;
  Answer *answer = &loops->repeats[function->number];
  if (*answer == ANSWER_UNKNOWN)
    *answer = use_repeats(loops, function, trusts_callees) ? ANSWER_YES : ANSWER_NO;
  return *answer == ANSWER_YES;
}

typedef struct {
  Loops *loops;
  Map chosen;
  bool found;
} WorkSearch;

static void choose(void *context, Var *var) {
  WorkSearch *search = context;
  map_add(search->loops->index->arena, &search->chosen, var);
}

// What is defined from the chosen variables alone is chosen too.
static void find_looping_work(void *context, Expr *expr) {
  WorkSearch *search = context;
  bool is_let = expr->kind == EXPR_LET && !expr->let.recursive;
  if (search->found || (!is_let && expr->kind != EXPR_CASE))
    return;
  const Expr *work = is_let ? expr->let.bindings->value : expr->match.scrutinee;
  VarVector uses = free_variables(search->loops->index->arena, work);
  for (size_t i = 0; i < uses.count; i++)
    if (!map_has(&search->chosen, uses.items[i]))
      return;
  for_each_binder(expr, choose, search);
  search->found = uses.count && !is_value(work) && may_loop(search->loops, work);
}

bool loops_on_parameters(Loops *loops, const Lambda *function, const bool *chosen) {
  WorkSearch search = {.loops = loops};
  for (size_t i = 0; i < function->param_count; i++)
    if (chosen[i])
      choose(&search, function->params[i]);
  if (search.chosen.entries.count)
    for_each_expr(function->body, find_looping_work, &search);
  return search.found;
}

typedef struct {
  Arena *arena;
  Map exits, leading_round; // The second holds join points.
} ExitFinder;

// Tells whether the expression may go round.
static bool find_exits_in(ExitFinder *finder, const Expr *expr) {
  bool goes_round = expr->kind == EXPR_JUMP && map_has(&finder->leading_round, expr->call.function);
  size_t count = expr_tail_count(expr);
  // An inner loop is taken to lead round wherever it goes on.
  for (size_t i = 0; expr->kind == EXPR_JOIN && expr->let.recursive && i < expr->let.count; i++)
    map_add(finder->arena, &finder->leading_round, expr->let.bindings[i].var);
  for (size_t i = 0; i < count; i++) {
    bool own = find_exits_in(finder, *expr_tail(expr, i));
    if (own && expr->kind == EXPR_JOIN && i + 1 < count)
      map_add(finder->arena, &finder->leading_round, expr->let.bindings[i].var);
    if (!own && count > 1)
      map_add(finder->arena, &finder->exits, *expr_tail(expr, i));
    goes_round |= own;
  }
  return goes_round;
}

Map find_exits(Arena *arena, const Let *loop) {
  ExitFinder finder = {.arena = arena};
  for (size_t i = 0; i < loop->count; i++)
    map_add(arena, &finder.leading_round, loop->bindings[i].var);
  for (size_t i = 0; i < loop->count; i++)
    find_exits_in(&finder, loop->bindings[i].value->lambda.body);
  return finder.exits;
}
