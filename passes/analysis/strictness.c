// A backward analysis: given the demand on an expression's result, it finds the demands on the
// variables in it. Every function starts out as diverging, and is weakened until nothing changes.
//
// All callers are known, so a function is analysed under the demand that they share:
//
//   split n = (f n, g n)      main = case split 9 of (a, b) -> print $! a + b
//
// makes both components strict, which no look at `split` alone could tell.
#include "passes/analysis/strictness.h"

#include "core/properties.h"

enum { MOST_LOOP_USES = 16 };

static const DemandType RETURNS = {.returns = true};
static const DemandType DIVERGES = {0};

typedef struct {
  Strictness *strictness;
  const UseIndex *index;
  Arena *arena;
  DemandSignature *top;
  bool is_observed;
} DemandWalk;

static DemandType analyse(DemandWalk *visit, Expr *expr, const Demand *demand);

static DemandSignature *signature_of(const Strictness *strictness, const Function *function) {
  return &strictness->signatures[function->number];
}

static void demand_result(DemandWalk *visit, const Function *function, const Demand *demand) {
  DemandSignature *signature = signature_of(visit->strictness, function);
  const Demand *shared = demand_either(visit->arena, signature->result, demand);
  if (shared != signature->result)
    solver_changed(&visit->strictness->solver, &signature->result_readers);
  signature->result = shared;
}

static DemandType type_of_call(DemandWalk *visit, Function *function) {
  DemandSignature *signature = signature_of(visit->strictness, function);
  solver_refresh(&visit->strictness->solver, function);
  solver_read(&visit->strictness->solver, &signature->readers);
  return signature->type;
}

// A function that is sure to be called passes on its demands on its free variables.
static DemandType demand_atom(DemandWalk *visit, DemandType rest, Atom atom, const Demand *demand) {
  Var *var = atom_as_var(atom);
  if (!var || !demand || var->top_level || !type_is_lifted(var->type))
    return rest;
  Function *function = function_named(visit->index, var);
  if (!function)
    return demand_type_with(visit->arena, rest, var_number(visit->index, var), demand,
                            shape_of_atom(visit->strictness->flow, atom)->trails ? TIMING_FIRST
                                                                                 : TIMING_ANY);
  if (demand->kind != DEMAND_CALL || demand->count < function->lambda->param_count)
    return rest;
  DemandType call = {.needs = type_of_call(visit, function).needs, .returns = true};
  return demand_type_then(visit->arena, demand_type_later(visit->arena, call), rest);
}

static void note_early_use(DemandWalk *visit, Expr *site, Atom *operand, const Demand *demand) {
  if (demand_is_strict(demand) && operand->kind == ATOM_VAR)
    VECTOR_PUSH(visit->arena, &visit->top->early_uses, (EarlyUse){site, operand->var, operand});
}

static DemandType analyse_atom(DemandWalk *visit, Atom atom, const Demand *demand) {
  Function *function = atom.kind == ATOM_VAR ? function_named(visit->index, atom.var) : NULL;
  if (function && !function->lambda)
    return type_of_call(visit, function);
  return demand_atom(visit, RETURNS, atom, demand);
}

// The effects of any other function are those of `trace` or `error`, and callers ignore them.
static bool has_effects(const Lambda *lambda) {
  return takes_state(lambda) || holds_state(lambda->result);
}

// Note [Writes before a throw]
//
//   staged r x = writeIORef r 1 >> (return $! x + 1)       -- run under `catch`
//
// If `x` throws, the handler must find the write done, so `x` is lazy. Where no handler can look,
// only output has an order to keep: in a program without any, outside all of them, and in runST.
// An action is taken to run under a handler if it escapes, or if one that does calls it.
static DemandType opaque_operation(const DemandWalk *visit, const Expr *expr) {
  Effects ordered = visit->is_observed ? EFFECT_OUTSIDE | EFFECT_WRITES : EFFECT_OUTSIDE;
  return (DemandType){.returns = !is_exit(expr),
                      .has_effects = (node_effects(expr) & ordered) != 0};
}

static DemandType enter_function(DemandWalk *visit, Expr *site, Function *callee) {
  DemandSignature *signature = signature_of(visit->strictness, callee);
  if (visit->is_observed && !signature->is_observed &&
      (callee->is_join || has_effects(callee->lambda))) {
    signature->is_observed = true;
    solver_changed(&visit->strictness->solver, &signature->result_readers);
  }
  DemandType type = type_of_call(visit, callee);
  for (size_t i = 0; i < callee->lambda->param_count; i++) {
    const Demand *demand =
        visit->strictness->demands[var_number(visit->index, callee->lambda->params[i])];
    type = demand_atom(visit, type, site->call.args[i], demand);
    if (!callee->escapes)
      note_early_use(visit, site, &site->call.args[i], demand);
  }
  return type;
}

static DemandType analyse_application(DemandWalk *visit, Expr *expr, const Demand *demand) {
  const Call *call = &expr->call;
  Function *callee = function_named(visit->index, call->function);
  if (known_callee(visit->index, expr)) {
    demand_result(visit, callee, demand);
    return enter_function(visit, expr, callee);
  }
  if (!callee || !callee->lambda) {
    const Demand *called = demand_call(visit->arena, call->arg_count);
    DemandType head = analyse_atom(visit, atom_var(call->function), called);
    return demand_type_then(visit->arena, head, opaque_operation(visit, expr));
  }
  if (call->arg_count < callee->lambda->param_count)
    return RETURNS;
  return demand_type_then(visit->arena, enter_function(visit, expr, callee),
                          opaque_operation(visit, expr));
}

static DemandType analyse_fields(DemandWalk *visit, Expr *site, Expr *built, const Demand *demand) {
  const Constructor *constructor = built->kind == EXPR_CONSTRUCT ? built->call.constructor : NULL;
  DemandType type = RETURNS;
  for (size_t i = 0; i < built->call.arg_count; i++) {
    const Demand *field = demand_on_field(demand, constructor, i);
    type = demand_atom(visit, type, built->call.args[i], field);
    note_early_use(visit, site, &built->call.args[i], field);
  }
  return type;
}

static DemandType without_parameters(const DemandWalk *visit, DemandType type,
                                     const Lambda *lambda) {
  return lambda->param_count
             ? demand_type_outside(type, var_number(visit->index, lambda->params[0]))
             : type;
}

static DemandType analyse_lambda(DemandWalk *visit, Lambda *lambda, const Demand *demand) {
  DemandWalk inside = *visit;
  inside.is_observed = visit->index->program->has_handlers && has_effects(lambda);
  DemandType body =
      without_parameters(visit, analyse(&inside, lambda->body, &VALUE_DEMAND), lambda);
  body = demand_type_later(visit->arena, body);
  bool is_called = demand->kind == DEMAND_CALL && demand->count >= lambda->param_count;
  return (DemandType){.needs = is_called ? body.needs : NULL, .returns = true};
}

// Returns what a `let` does, given the demand that its body makes on it.
static DemandType analyse_value(DemandWalk *visit, Expr *let, const Demand *demand) {
  Expr *value = let->let.bindings[0].value;
  if (value->kind == EXPR_CONSTRUCT)
    return analyse_fields(visit, let, value, demand);
  DemandWalk inside = *visit;
  inside.is_observed = false;
  DemandType forced = demand_type_as_pure(analyse(&inside, value, demand ? demand : &VALUE_DEMAND));
  if (!demand)
    return RETURNS;
  return demand->kind == DEMAND_DOOMED ? demand_type_doomed(visit->arena, forced) : forced;
}

// What a loop is sure to evaluate is better evaluated once, before it starts.
static void note_loop_uses(DemandWalk *visit, Expr *loop, DemandType whole) {
  size_t count = 0;
  for (const Need *need = whole.needs; need && count < MOST_LOOP_USES; need = need->next, count++) {
    Var *var = visit->strictness->solver.index->vars.items[need->var];
    if (demand_is_strict(need->demand) && need->timing != TIMING_TOO_LATE)
      VECTOR_PUSH(visit->arena, &visit->top->early_uses, (EarlyUse){loop, var, NULL});
  }
}

static DemandType analyse_let(DemandWalk *visit, Expr *expr, const Demand *demand) {
  Let *let = &expr->let;
  for (size_t i = 0; expr->kind == EXPR_JOIN && i < let->count; i++)
    demand_result(visit, function_named(visit->index, let->bindings[i].var), demand);
  DemandType body = analyse(visit, let->body, demand);
  size_t first = var_number(visit->index, let->bindings[0].var);
  DemandType whole = demand_type_outside(body, first);
  for (size_t i = 0; i < let->count; i++) {
    Function *function = function_named(visit->index, let->bindings[i].var);
    if (function) {
      solver_refresh(&visit->strictness->solver, function);
    } else if (let->recursive) {
      analyse(visit, let->bindings[i].value, &VALUE_DEMAND);
    } else {
      const Demand *own = visit->strictness->demands[first] = demand_type_demand(body, first);
      DemandType value = analyse_value(visit, expr, demand_type_eventual(body, first));
      whole = demand_type_then(visit->arena, own ? value : demand_type_later(visit->arena, value),
                               whole);
    }
  }
  return whole;
}

// Demanding the tail of a list would build a stream ahead of its consumer, so that is left lazy.
// So is a trailing field of a variable, whose demand is passed on with no word of its timing.
static const Demand *demand_of_alternative(DemandWalk *visit, const Case *match, const Alt *alt,
                                           DemandType body) {
  if (alt->var_count == 0)
    return &VALUE_DEMAND;
  const Demand **fields = NEW_ARRAY(visit->arena, const Demand *, alt->var_count);
  for (size_t i = alt->var_count; i-- > 0;) {
    body = demand_type_outside(body, var_number(visit->index, alt->vars[i]) + 1);
    bool trails = match->scrutinee->kind != EXPR_APPLY &&
                  shape_of_atom(visit->strictness->flow, atom_var(alt->vars[i]))->trails;
    if (type_is_lifted(alt->vars[i]->type) && !trails &&
        !(alt->kind == ALT_CONSTRUCTOR && is_recursive_field(alt->constructor, i)))
      fields[i] = demand_type_demand(body, var_number(visit->index, alt->vars[i]));
  }
  return demand_fields(visit->arena, alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL, fields,
                       alt->var_count);
}

static bool takes_no_time(DemandWalk *visit, const Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    return shape_of_atom(visit->strictness->flow, expr->atom)->evaluated;
  return expr_is_call(expr) && !(node_effects(expr) & (EFFECT_MAY_DIVERGE | EFFECT_WRITES));
}

// Tells whether the scrutinee may be a test of types that fails, as in `case check t of Refl -> e`.
// A number carries no such proof.
static bool may_refuse(DemandWalk *visit, const Case *match) {
  const Constructor *box = match->alt_count == 1 && match->alts->kind == ALT_CONSTRUCTOR
                               ? match->alts->constructor
                               : NULL;
  bool is_number = box && box->field_count && type_is_small(&box->data->type);
  return !takes_no_time(visit, match->scrutinee) &&
         !(is_number && match->scrutinee->kind == EXPR_ATOM);
}

// A demand describes one constructor. It is the last with fields, such as Just or Right.
static DemandType analyse_case(DemandWalk *visit, Case *match, const Demand *demand) {
  size_t binder = var_number(visit->index, match->binder);
  DemandType alts = DIVERGES;
  const Demand *matched = &VALUE_DEMAND;
  bool may_fail = may_refuse(visit, match);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    DemandType body = analyse(visit, alt->body, demand);
    const Demand *whole = demand_type_demand(body, binder);
    if (alt->var_count &&
        (!matched->constructor || matched->constructor->tag < alt->constructor->tag))
      matched = demand_both(visit->arena, demand_of_alternative(visit, match, alt, body),
                            demand_is_strict(whole) ? whole : NULL);
    else if (match->alt_count == 1 && whole)
      matched = whole;
    alts = demand_type_either(visit->arena, alts, demand_type_outside(body, binder));
    may_fail |= match->alt_count > 1 && !body.returns;
  }
  // In `case rep of { AnInt -> x + 1; _ -> error "no" }`, x is an Int only once the test is passed.
  if (may_fail && !visit->index->program->type_checked)
    alts = demand_type_unproven(visit->arena, alts);
  if (!takes_no_time(visit, match->scrutinee))
    alts = demand_type_later(visit->arena, alts);
  return demand_type_then(visit->arena, analyse(visit, match->scrutinee, matched), alts);
}

static DemandType analyse_node(DemandWalk *visit, Expr *expr, const Demand *demand) {
  switch (expr->kind) {
  case EXPR_ATOM:
    return analyse_atom(visit, expr->atom, demand);
  case EXPR_APPLY:
    return analyse_application(visit, expr, demand);
  case EXPR_JUMP:
    return enter_function(visit, expr, known_callee(visit->index, expr));
  case EXPR_PRIMOP:
  case EXPR_FOREIGN:
    return opaque_operation(visit, expr);
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    return analyse_fields(visit, expr, expr, demand);
  case EXPR_LAMBDA:
    return analyse_lambda(visit, &expr->lambda, demand);
  case EXPR_LET:
  case EXPR_JOIN:
    return analyse_let(visit, expr, demand);
  case EXPR_CASE:
    break;
  }
  return analyse_case(visit, &expr->match, demand);
}

static DemandType analyse(DemandWalk *visit, Expr *expr, const Demand *demand) {
  DemandType type = analyse_node(visit, expr, demand);
  if ((expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) && expr->let.recursive)
    note_loop_uses(visit, expr, type);
  if (visit->strictness->keeps_steps)
    map_put(visit->arena, &visit->strictness->steps, expr,
            COPY_ARRAY(visit->arena, DemandType, &type, 1));
  return type;
}

static bool weaken_parameters(DemandWalk *visit, const Lambda *lambda, DemandType body) {
  bool changed = false;
  for (size_t i = lambda->param_count; i-- > 0;) {
    size_t number = var_number(visit->index, lambda->params[i]);
    const Demand **demand = &visit->strictness->demands[number];
    body = demand_type_outside(body, number + 1);
    const Demand *weaker = demand_either(visit->arena, *demand, demand_type_demand(body, number));
    changed |= weaker != *demand;
    *demand = weaker;
  }
  return changed;
}

static void visit_function(void *analysis, Function *function) {
  Strictness *strictness = analysis;
  DemandWalk visit = {strictness, strictness->solver.index, strictness->solver.index->arena,
                      signature_of(strictness, function->top),
                      signature_of(strictness, function)->is_observed};
  DemandSignature *signature = signature_of(strictness, function);
  Lambda *lambda = function->lambda;
  signature->early_uses.count = 0;
  solver_read(&strictness->solver, &signature->result_readers);
  DemandType body = analyse(&visit, lambda ? lambda->body : function->value, signature->result);
  if (!lambda || (!function->is_join && !has_effects(lambda)))
    body = demand_type_as_pure(body);

  bool changed = lambda && weaken_parameters(&visit, lambda, body);
  body = demand_type_either(visit.arena, signature->type,
                            lambda ? without_parameters(&visit, body, lambda) : body);
  if (changed || !demand_type_same(body, signature->type))
    solver_changed(&strictness->solver, &signature->readers);
  signature->type = body;
}

Strictness *analyse_strictness(Flow *flow, bool keeps_steps) {
  const UseIndex *index = flow->solver.index;
  Strictness *strictness = NEW(index->arena, Strictness);
  *strictness = (Strictness){
      .solver = {.index = index, .visit = visit_function, .analysis = strictness},
      .flow = flow,
      .demands = NEW_ARRAY(index->arena, const Demand *, index->vars.count),
      .signatures = NEW_ARRAY(index->arena, DemandSignature, index->functions.count),
      .keeps_steps = keeps_steps,
  };
  for (size_t i = 0; i < index->functions.count; i++) {
    const Function *function = index->functions.items[i];
    bool callers_are_known = function->lambda && !function->escapes;
    strictness->signatures[i].result = callers_are_known ? &DOOMED_DEMAND : &VALUE_DEMAND;
    strictness->signatures[i].is_observed =
        index->program->has_handlers && function->lambda && function->escapes &&
        has_effects(function->lambda) &&
        (function->var != index->program->main || var_info(index, function->var)->uses);
    for (size_t p = 0; function->lambda && p < function->lambda->param_count; p++)
      strictness->demands[var_number(index, function->lambda->params[p])] = &DOOMED_DEMAND;
  }
  solver_run(&strictness->solver);
  return strictness;
}

bool never_returns(const Strictness *strictness, const Expr *expr) {
  const Function *function = known_callee(strictness->solver.index, expr);
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR) {
    function = function_named(strictness->solver.index, expr->atom.var);
    function = function && !function->lambda ? function : NULL;
  }
  if (function)
    return !signature_of(strictness, function)->type.returns;
  return is_exit(expr);
}
