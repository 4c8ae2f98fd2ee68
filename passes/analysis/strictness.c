// A backward analysis: given the demand on an expression's result, it finds the demands on the
// variables in it. Every function starts out as diverging, and is weakened until nothing changes.
//
// All callers are known, so a function is analysed under the demand that they share:
//
//   split n = (f n, g n)      main = case split 9 of (a, b) -> print $! a + b
//
// makes both components strict, which no look at `split` alone could tell.
#include "passes/analysis/strictness.h"

enum { MOST_LOOP_USES = 16 };

static const Behaviour RETURNS = {.returns = true};
static const Behaviour HAS_EFFECTS = {.returns = true, .has_effects = true};
static const Behaviour DIVERGES = {0};

typedef struct {
  Strictness *strictness;
  Arena *arena;
  Signature *top;
} Visit;

static Behaviour analyse(Visit *visit, Expr *expr, const Demand *demand);

static Signature *signature_of(const Strictness *strictness, const Function *function) {
  return &strictness->signatures[function->number];
}

static void demand_result(Visit *visit, const Function *function, const Demand *demand) {
  Signature *signature = signature_of(visit->strictness, function);
  const Demand *shared = demand_either(visit->arena, signature->result, demand);
  if (shared != signature->result)
    solver_changed(&visit->strictness->solver, &signature->result_readers);
  signature->result = shared;
}

static Behaviour behaviour_of_call(Visit *visit, Function *function) {
  Signature *signature = signature_of(visit->strictness, function);
  solver_refresh(&visit->strictness->solver, function);
  solver_read(&visit->strictness->solver, &signature->readers);
  return signature->behaviour;
}

// A function that is sure to be called passes on its demands on its free variables.
static Behaviour demand_atom(Visit *visit, Behaviour rest, Atom atom, const Demand *demand) {
  Var *var = atom_as_var(atom);
  if (!var || !demand || var->top_level || !type_is_lifted(var->type))
    return rest;
  Function *function = function_named(var);
  if (!function)
    return behaviour_with(visit->arena, rest, var_number(var), demand);
  if (demand->kind != DEMAND_CALL || demand->count < function->lambda->param_count)
    return rest;
  Behaviour call = {.needs = behaviour_of_call(visit, function).needs, .returns = true};
  return behaviour_then(visit->arena, call, rest);
}

static void note_early_use(Visit *visit, Expr *site, Atom *operand, const Demand *demand) {
  if (demand_is_strict(demand) && operand->kind == ATOM_VAR)
    VECTOR_PUSH(visit->arena, &visit->top->early_uses, (EarlyUse){site, operand->var, operand});
}

static Behaviour analyse_atom(Visit *visit, Atom atom, const Demand *demand) {
  Function *function = atom.kind == ATOM_VAR ? function_named(atom.var) : NULL;
  if (function && !function->lambda)
    return behaviour_of_call(visit, function);
  return demand_atom(visit, RETURNS, atom, demand);
}

static bool passes_state(const Atom *args, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (type_rep(atom_type(args[i])) == REP_VOID)
      return true;
  return false;
}

static bool holds_state(const Type *type) {
  for (size_t i = 0; type->kind == TYPE_TUPLE && i < type->arg_count; i++)
    if (type_rep(type->args[i]) == REP_VOID)
      return true;
  return type_rep(type) == REP_VOID;
}

// The effects of any other function are those of `trace` or `error`, and callers ignore them.
static bool is_action(const Lambda *lambda) {
  for (size_t i = 0; i < lambda->param_count; i++)
    if (type_rep(lambda->params[i]->type) == REP_VOID)
      return true;
  return holds_state(lambda->result);
}

static Behaviour unknown_call(const Call *call) {
  bool is_effect = passes_state(call->args, call->arg_count) || holds_state(call->result);
  return (Behaviour){.returns = call->result->kind != TYPE_NEVER, .has_effects = is_effect};
}

static Behaviour enter_function(Visit *visit, Expr *site, Function *callee) {
  Behaviour behaviour = behaviour_of_call(visit, callee);
  for (size_t i = 0; i < callee->lambda->param_count; i++) {
    const Demand *demand = visit->strictness->demands[var_number(callee->lambda->params[i])];
    behaviour = demand_atom(visit, behaviour, site->call.args[i], demand);
    if (!callee->escapes)
      note_early_use(visit, site, &site->call.args[i], demand);
  }
  return behaviour;
}

static Behaviour analyse_application(Visit *visit, Expr *expr, const Demand *demand) {
  const Call *call = &expr->call;
  Function *callee = function_named(call->function);
  if (known_callee(expr)) {
    demand_result(visit, callee, demand);
    return enter_function(visit, expr, callee);
  }
  if (!callee || !callee->lambda) {
    const Demand *called = demand_call(visit->arena, call->arg_count);
    Behaviour head = analyse_atom(visit, atom_var(call->function), called);
    return behaviour_then(visit->arena, head, unknown_call(call));
  }
  if (call->arg_count < callee->lambda->param_count)
    return RETURNS;
  return behaviour_then(visit->arena, enter_function(visit, expr, callee), unknown_call(call));
}

static Behaviour analyse_fields(Visit *visit, Expr *site, Expr *built, const Demand *demand) {
  const Constructor *constructor = built->kind == EXPR_CONSTRUCT ? built->call.constructor : NULL;
  Behaviour behaviour = RETURNS;
  for (size_t i = 0; i < built->call.arg_count; i++) {
    const Demand *field = demand_on_field(demand, constructor, i);
    behaviour = demand_atom(visit, behaviour, built->call.args[i], field);
    note_early_use(visit, site, &built->call.args[i], field);
  }
  return behaviour;
}

static Behaviour without_parameters(Behaviour behaviour, const Lambda *lambda) {
  return lambda->param_count ? behaviour_outside(behaviour, var_number(lambda->params[0]))
                             : behaviour;
}

static Behaviour analyse_lambda(Visit *visit, Lambda *lambda, const Demand *demand) {
  Behaviour body = without_parameters(analyse(visit, lambda->body, &VALUE_DEMAND), lambda);
  bool is_called = demand->kind == DEMAND_CALL && demand->count >= lambda->param_count;
  return (Behaviour){.needs = is_called ? body.needs : NULL, .returns = true};
}

// Returns what a `let` does, given the demand that its body makes on it.
static Behaviour analyse_value(Visit *visit, Expr *let, const Demand *demand) {
  Expr *value = let->let.bindings[0].value;
  if (value->kind == EXPR_CONSTRUCT)
    return analyse_fields(visit, let, value, demand);
  Behaviour forced = behaviour_as_pure(analyse(visit, value, demand ? demand : &VALUE_DEMAND));
  if (!demand)
    return RETURNS;
  return demand->kind == DEMAND_DOOMED ? behaviour_doomed(visit->arena, forced) : forced;
}

// What a loop is sure to evaluate is better evaluated once, before it starts.
static void note_loop_uses(Visit *visit, Expr *loop, Behaviour whole) {
  size_t count = 0;
  for (const Need *need = whole.needs; need && count < MOST_LOOP_USES; need = need->next, count++) {
    Var *var = visit->strictness->solver.survey->vars.items[need->var];
    if (demand_is_strict(need->demand))
      VECTOR_PUSH(visit->arena, &visit->top->early_uses, (EarlyUse){loop, var, NULL});
  }
}

static Behaviour analyse_let(Visit *visit, Expr *expr, const Demand *demand) {
  Let *let = &expr->let;
  for (size_t i = 0; expr->kind == EXPR_JOIN && i < let->count; i++)
    demand_result(visit, function_named(let->bindings[i].var), demand);
  Behaviour body = analyse(visit, let->body, demand);
  size_t first = var_number(let->bindings[0].var);
  Behaviour whole = behaviour_outside(body, first);
  for (size_t i = 0; i < let->count; i++) {
    Function *function = function_named(let->bindings[i].var);
    if (function) {
      solver_refresh(&visit->strictness->solver, function);
    } else if (let->recursive) {
      analyse(visit, let->bindings[i].value, &VALUE_DEMAND);
    } else {
      const Demand *own = visit->strictness->demands[first] = behaviour_demand(body, first);
      whole = behaviour_then(visit->arena, analyse_value(visit, expr, own), whole);
    }
  }
  return whole;
}

// Demanding the tail of a list would build a stream ahead of its consumer, so that is left lazy.
static const Demand *demand_of_alternative(Visit *visit, const Alt *alt, Behaviour body) {
  if (alt->var_count == 0)
    return &VALUE_DEMAND;
  const Demand **fields = NEW_ARRAY(visit->arena, const Demand *, alt->var_count);
  for (size_t i = alt->var_count; i-- > 0;) {
    body = behaviour_outside(body, var_number(alt->vars[i]) + 1);
    if (type_is_lifted(alt->vars[i]->type) &&
        !(alt->kind == ALT_CONSTRUCTOR && is_recursive_field(alt->constructor, i)))
      fields[i] = behaviour_demand(body, var_number(alt->vars[i]));
  }
  return demand_fields(visit->arena, alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL, fields,
                       alt->var_count);
}

// A demand describes one constructor. It is the last with fields, such as Just or Right.
static Behaviour analyse_case(Visit *visit, Case *match, const Demand *demand) {
  size_t binder = var_number(match->binder);
  Behaviour alts = DIVERGES;
  const Demand *matched = &VALUE_DEMAND;
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Behaviour body = analyse(visit, alt->body, demand);
    const Demand *whole = behaviour_demand(body, binder);
    if (alt->var_count &&
        (!matched->constructor || matched->constructor->tag < alt->constructor->tag))
      matched = demand_both(visit->arena, demand_of_alternative(visit, alt, body),
                            demand_is_strict(whole) ? whole : NULL);
    else if (match->alt_count == 1 && whole)
      matched = whole;
    alts = behaviour_either(visit->arena, alts, behaviour_outside(body, binder));
  }
  return behaviour_then(visit->arena, analyse(visit, match->scrutinee, matched), alts);
}

static Behaviour analyse_node(Visit *visit, Expr *expr, const Demand *demand) {
  switch (expr->kind) {
  case EXPR_ATOM:
    return analyse_atom(visit, expr->atom, demand);
  case EXPR_APPLY:
    return analyse_application(visit, expr, demand);
  case EXPR_JUMP:
    return enter_function(visit, expr, known_callee(expr));
  case EXPR_PRIMOP:
    return expr->call.primop == PRIM_FAIL ? DIVERGES : RETURNS;
  case EXPR_FOREIGN:
    return expr->call.foreign->has_effects ? HAS_EFFECTS : RETURNS;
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

static Behaviour analyse(Visit *visit, Expr *expr, const Demand *demand) {
  Behaviour behaviour = analyse_node(visit, expr, demand);
  if ((expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) && expr->let.recursive)
    note_loop_uses(visit, expr, behaviour);
  if (visit->strictness->keeps_steps)
    map_put(visit->arena, &visit->strictness->steps, expr,
            COPY_ARRAY(visit->arena, Behaviour, &behaviour, 1));
  return behaviour;
}

static bool weaken_parameters(Visit *visit, const Lambda *lambda, Behaviour body) {
  bool changed = false;
  for (size_t i = lambda->param_count; i-- > 0;) {
    size_t number = var_number(lambda->params[i]);
    const Demand **demand = &visit->strictness->demands[number];
    body = behaviour_outside(body, number + 1);
    const Demand *weaker = demand_either(visit->arena, *demand, behaviour_demand(body, number));
    changed |= weaker != *demand;
    *demand = weaker;
  }
  return changed;
}

static void visit_function(void *analysis, Function *function) {
  Strictness *strictness = analysis;
  Visit visit = {strictness, strictness->solver.survey->arena,
                 signature_of(strictness, function->top)};
  Signature *signature = signature_of(strictness, function);
  Lambda *lambda = function->lambda;
  signature->early_uses.count = 0;
  solver_read(&strictness->solver, &signature->result_readers);
  Behaviour body = analyse(&visit, lambda ? lambda->body : function->value, signature->result);
  if (!lambda || (!function->is_join && !is_action(lambda)))
    body = behaviour_as_pure(body);

  bool changed = lambda && weaken_parameters(&visit, lambda, body);
  body = behaviour_either(visit.arena, signature->behaviour,
                          lambda ? without_parameters(body, lambda) : body);
  if (changed || !behaviour_same(body, signature->behaviour))
    solver_changed(&strictness->solver, &signature->readers);
  signature->behaviour = body;
}

Strictness *analyse_strictness(const Survey *survey, bool keeps_steps) {
  Strictness *strictness = NEW(survey->arena, Strictness);
  *strictness = (Strictness){
      .solver = {.survey = survey, .visit = visit_function, .analysis = strictness},
      .demands = NEW_ARRAY(survey->arena, const Demand *, survey->vars.count),
      .signatures = NEW_ARRAY(survey->arena, Signature, survey->functions.count),
      .keeps_steps = keeps_steps,
  };
  for (size_t i = 0; i < survey->functions.count; i++) {
    const Function *function = survey->functions.items[i];
    bool callers_are_known = function->lambda && !function->escapes;
    strictness->signatures[i].result = callers_are_known ? &DOOMED_DEMAND : &VALUE_DEMAND;
    for (size_t p = 0; function->lambda && p < function->lambda->param_count; p++)
      strictness->demands[var_number(function->lambda->params[p])] = &DOOMED_DEMAND;
  }
  solver_run(&strictness->solver);
  return strictness;
}

bool never_returns(const Strictness *strictness, const Expr *expr) {
  const Function *function = known_callee(expr);
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR) {
    function = function_named(expr->atom.var);
    function = function && !function->lambda ? function : NULL;
  }
  if (function)
    return !signature_of(strictness, function)->behaviour.returns;
  return (expr->kind == EXPR_PRIMOP && expr->call.primop == PRIM_FAIL) ||
         (expr->kind == EXPR_APPLY && expr->call.result->kind == TYPE_NEVER);
}
