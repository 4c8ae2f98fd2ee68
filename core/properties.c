#include "core/properties.h"

#include "core/inspect.h"
#include "core/traverse.h"

// A dead end is a short way to a failure; looking further would make a long `do` block quadratic.
enum { LONGEST_DEAD_END = 24 };

static Effects primop_effects(const Call *call) {
  Effects effects = primop_info(call->primop)->effects;
  if (effects != DIVIDES)
    return effects;
  Atom divisor = call->args[1];
  bool is_number = divisor.kind == ATOM_INT || divisor.kind == ATOM_WORD;
  return is_number && divisor.integer != 0 && divisor.integer != -1 ? PURE : effects;
}

Effects node_effects(const Expr *expr) {
  const Var *var = expr_as_var(expr);
  switch (expr->kind) {
  case EXPR_ATOM:
    return var && type_is_lifted(var->type) && !var->evaluated ? FAILS : PURE;
  case EXPR_APPLY:
    return passes_state(&expr->call) || holds_state(expr->call.result) ? RUNS_ACTION : FAILS;
  case EXPR_PRIMOP:
    return primop_effects(&expr->call);
  case EXPR_FOREIGN:
    return expr->call.foreign->has_effects ? READS | WRITES | EFFECT_OUTSIDE : UNCHECKED;
  case EXPR_JOIN:
    return expr->let.recursive ? EFFECT_MAY_DIVERGE : PURE;
  case EXPR_CASE:
    return UNCHECKED;
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
  case EXPR_JUMP:
  case EXPR_LAMBDA:
  case EXPR_LET:
    break;
  }
  return PURE;
}

bool is_droppable(const Expr *expr) {
  return (expr->kind == EXPR_PRIMOP || expr->kind == EXPR_FOREIGN) &&
         !(node_effects(expr) & ~EFFECT_UNCHECKED);
}

bool is_speculable(const Expr *expr) {
  return expr->kind == EXPR_PRIMOP && node_effects(expr) == PURE;
}

bool is_exit(const Expr *expr) {
  if (expr->kind == EXPR_PRIMOP)
    return primop_info(expr->call.primop)->result->kind == TYPE_NEVER;
  return expr->kind == EXPR_APPLY && expr->call.result->kind == TYPE_NEVER;
}

bool is_dead_end(const Expr *expr) {
  for (int steps = 0; steps < LONGEST_DEAD_END; steps++) {
    if (expr->kind == EXPR_LET)
      expr = expr->let.body;
    else if (expr->kind == EXPR_CASE && expr->match.alt_count == 1)
      expr = expr->match.alts[0].body;
    else
      return (expr->kind == EXPR_CASE && expr->match.alt_count == 0) || is_exit(expr);
  }
  return false;
}

bool is_returning_end(const Expr *expr) {
  return expr_tail_count(expr) == 0 && expr->kind != EXPR_JUMP && !is_dead_end(expr);
}

// Note [Calls that are never made]
//
//   probe Boxed f = f 1          -- f :: Int -> Int
//   probe Bare  _ = 0            -- here it is Double# -> Double#
//
// Once `probe` is inlined with an unknown tag, a function of the second type meets the call that is
// meant for the first. If it is a known lambda, no code can be made for that call, which is dead
// since the program was well typed. A variable's type proves nothing of the kind: it may have been
// taken from one branch of such a match. So a call that only disagrees with that stays.
bool call_fits_lambda(const Call *call, const Lambda *lambda) {
  for (size_t i = 0; i < call->arg_count && i < lambda->param_count; i++)
    if (!types_agree(atom_type(call->args[i]), lambda->params[i]->type))
      return false;
  return types_agree(call->arg_count >= lambda->param_count ? lambda->result : type_any(),
                     call->arg_count <= lambda->param_count ? call->result : type_any());
}

bool call_fits_type(const Call *call, const Type *type) {
  size_t given = 0;
  for (; given < call->arg_count && type->kind == TYPE_FUNCTION; type = type->function.result)
    if (!types_agree(atom_type(call->args[given++]), type->function.param))
      return false;
  return types_agree(type, given == call->arg_count ? call->result : type_any());
}

bool passes_state(const Call *call) {
  for (size_t i = 0; i < call->arg_count; i++)
    if (type_rep(atom_type(call->args[i])) == REP_VOID)
      return true;
  return false;
}

bool takes_state(const Lambda *lambda) {
  for (size_t i = 0; i < lambda->param_count; i++)
    if (type_rep(lambda->params[i]->type) == REP_VOID)
      return true;
  return false;
}

bool holds_state(const Type *type) {
  for (size_t i = 0; type->kind == TYPE_TUPLE && i < type->arg_count; i++)
    if (type_rep(type->args[i]) == REP_VOID)
      return true;
  return type_rep(type) == REP_VOID;
}

typedef struct {
  Cost cost;
  size_t limit;
  EffectOracle *oracle;
  void *context;
} CostWalk;

static size_t node_steps(const Expr *expr) {
  if (expr->kind == EXPR_CONSTRUCT)
    return 1 + expr->call.arg_count / 2;
  return expr->kind != EXPR_CASE || expr->match.alt_count != 1;
}

// Only the start of a block is asked whether it is a dead end.
static void add_cost(CostWalk *walk, const Expr *expr, bool suspended, bool starts_block) {
  walk->cost.steps += node_steps(expr);
  if (walk->cost.steps > walk->limit)
    return;
  bool fails = starts_block && is_dead_end(expr);
  Effects assumed = fails ? FAILS : node_effects(expr);
  walk->cost.effects |=
      walk->oracle ? walk->oracle(walk->context, expr, suspended, assumed) : assumed;
  if (fails || expr->kind == EXPR_LAMBDA)
    return;
  if (expr->kind == EXPR_CASE)
    add_cost(walk, expr->match.scrutinee, suspended, true);
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    add_cost(walk, expr->let.bindings[i].value, true, true);
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    add_cost(walk, *expr_tail(expr, i), suspended, expr_tail_count(expr) > 1);
}

Cost expr_cost(const Expr *expr, size_t limit, EffectOracle *oracle, void *context) {
  CostWalk walk = {.limit = limit, .oracle = oracle, .context = context};
  add_cost(&walk, expr, false, true);
  return walk.cost;
}

size_t expr_size(const Expr *expr, size_t limit) {
  size_t size = 1;
  for (size_t i = 0; i < expr_child_count(expr) && size <= limit; i++)
    size += expr_size(*expr_child(expr, i), limit - size);
  return size;
}

bool type_is_small(const Type *type) {
  if (type->kind != TYPE_DATA)
    return type_is_scalar(type);
  for (size_t i = 0; i < type->data->constructors.count; i++) {
    const Constructor *constructor = type->data->constructors.items[i];
    for (size_t j = 0; j < constructor->field_count; j++)
      if (!type_is_scalar(constructor->fields[j].type))
        return false;
  }
  return type->data->constructors.count > 0;
}
