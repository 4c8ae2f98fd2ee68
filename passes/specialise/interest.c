// Knowing a function argument pays if it is called, here or wherever it is handed on to, unless the
// recursion replaces it with a new closure, as continuation-passing code does.
//
// Knowing a constructor pays if the function's own recursion builds it only to take it apart. If
// the box is used as well, a copy would have to build it again, also where the caller had one.
#include "passes/specialise/interest.h"

#include "core/traverse.h"

typedef struct Parameter Parameter;
struct Parameter {
  bool called, matched;
  bool box_used;
  bool renewed;                // The function passes itself a new closure or constructor here.
  VECTOR(Parameter *) sources; // The parameters that are passed on as this one.
};

typedef struct {
  Parameter *params;
  size_t count;
  bool inside; // The search is in its own code.
} Function;

typedef struct {
  Arena *arena;
  Map functions, parameters, values; // By variable.
} Search;

static void declare(Search *search, const Binding *binding) {
  map_put(search->arena, &search->values, binding->var, binding->value);
  if (binding->value->kind != EXPR_LAMBDA)
    return;
  const Lambda *lambda = &binding->value->lambda;
  Function *function = NEW(search->arena, Function);
  function->count = lambda->param_count;
  function->params = NEW_ARRAY(search->arena, Parameter, lambda->param_count);
  map_put(search->arena, &search->functions, binding->var, function);
  for (size_t i = 0; i < lambda->param_count; i++)
    if (type_is_lifted(lambda->params[i]->type))
      map_put(search->arena, &search->parameters, lambda->params[i], &function->params[i]);
}

static Parameter *parameter_of(const Search *search, Atom atom) {
  return atom.kind == ATOM_VAR ? map_get(&search->parameters, atom.var) : NULL;
}

static bool is_fresh(const Search *search, Atom atom) {
  const Expr *value = atom.kind == ATOM_VAR ? map_get(&search->values, atom.var) : NULL;
  return value && !atom.var->top_level &&
         (value->kind == EXPR_LAMBDA || value->kind == EXPR_CONSTRUCT);
}

static void search_call(Search *search, const Expr *expr) {
  const Call *call = &expr->call;
  Function *callee = NULL;
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP) {
    Parameter *head = parameter_of(search, atom_var(call->function));
    if (head)
      head->called = true;
    callee = map_get(&search->functions, call->function);
  }
  for (size_t i = 0; i < call->arg_count; i++) {
    Parameter *source = parameter_of(search, call->args[i]);
    Parameter *target = callee && i < callee->count ? &callee->params[i] : NULL;
    if (source && target)
      VECTOR_PUSH(search->arena, &target->sources, source);
    else if (source)
      source->box_used = true;
    if (target && callee->inside && is_fresh(search, call->args[i]))
      target->renewed = true;
  }
}

static void search_expr(Search *search, const Expr *expr);

static void search_bindings(Search *search, const Binding *bindings, size_t count) {
  for (size_t i = 0; i < count; i++)
    declare(search, &bindings[i]);
  for (size_t i = 0; i < count; i++) {
    Function *function = map_get(&search->functions, bindings[i].var);
    if (function)
      function->inside = true;
    search_expr(search, bindings[i].value);
    if (function)
      function->inside = false;
  }
}

static void search_case(Search *search, const Case *match) {
  Parameter *subject =
      match->scrutinee->kind == EXPR_ATOM ? parameter_of(search, match->scrutinee->atom) : NULL;
  if (subject) {
    subject->matched |= match->alt_count && match->alts[0].kind == ALT_CONSTRUCTOR;
    map_put(search->arena, &search->parameters, match->binder, subject);
  } else {
    search_expr(search, match->scrutinee);
  }
  for (size_t i = 0; i < match->alt_count; i++)
    search_expr(search, match->alts[i].body);
}

static void search_expr(Search *search, const Expr *expr) {
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    search_bindings(search, expr->let.bindings, expr->let.count);
    search_expr(search, expr->let.body);
  } else if (expr->kind == EXPR_CASE) {
    search_case(search, &expr->match);
  } else if (expr->kind == EXPR_LAMBDA) {
    search_expr(search, expr->lambda.body);
  } else if (expr_is_call(expr)) {
    search_call(search, expr);
  }
  // Returning the box builds it at most once, on the way out of the loop.
}

static void spread_to_sources(const Parameter *target) {
  for (size_t i = 0; i < target->sources.count; i++) {
    Parameter *source = target->sources.items[i];
    bool called = target->called && !target->renewed;
    bool box_used = target->box_used || (target != source && !target->renewed);
    if ((called && !source->called) || (box_used && !source->box_used)) {
      source->called |= called;
      source->box_used |= box_used;
      spread_to_sources(source);
    }
  }
}

static bool is_wanted(const Parameter *param, ShapeKind kind) {
  if (kind == SHAPE_FUNCTION)
    return param->called && !param->renewed;
  return param->matched && param->renewed && !param->box_used;
}

Map find_interests(Arena *arena, const Program *program, ShapeKind kind) {
  Search search = {.arena = arena};
  search_bindings(&search, program->bindings.items, program->bindings.count);
  for (size_t i = 0; i < search.parameters.entries.count; i++)
    spread_to_sources(search.parameters.entries.items[i].value);

  Map interests = {0};
  for (size_t i = 0; i < search.functions.entries.count; i++) {
    const Var *var = search.functions.entries.items[i].key;
    const Function *function = search.functions.entries.items[i].value;
    bool *wanted = NEW_ARRAY(arena, bool, function->count);
    for (size_t j = 0; j < function->count && var->inlining != INLINE_NEVER; j++) {
      wanted[j] = is_wanted(&function->params[j], kind);
      if (wanted[j])
        map_put(arena, &interests, var, wanted);
    }
  }
  return interests;
}
