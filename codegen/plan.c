// One walk over the program finds its Codes, what they capture and call, and what is live where.
//
// The walk pushes each use on a stack. Where the uses of a subexpression are wanted, the entries
// that it pushed are thinned out in place, so a long chain of `let`s costs no more than its length.
#include "codegen/plan.h"
#include "core/inspect.h"
#include "core/traverse.h"

typedef struct {
  CodePlan *plan;
  Code *code; // The one being walked.
  VarVector vars;
  SrtVector srts;
} Walker;

typedef struct {
  size_t vars, srts;
} Height;

// Tells whether it is a short enumeration, or a character. A long one is not worth the search.
static bool is_always_immediate(const Type *type) {
  enum { LONGEST_SEARCH = 16 };
  size_t count = type->kind == TYPE_DATA ? type->data->constructors.count : 0;
  for (size_t i = 0; i < count; i++) {
    const Constructor *constructor = type->data->constructors.items[i];
    if (i == LONGEST_SEARCH || (constructor->field_count && !is_character_box(constructor)))
      return false;
  }
  return count > 0;
}

bool is_root(const Var *var) {
  if (type_is_lifted(var->type))
    return !var->tagged || !is_always_immediate(var->type);
  return type_rep(var->type) == REP_POINTER;
}

bool may_call_back(const CodePlan *plan, const Foreign *foreign) {
  return plan->program->exports.count && !foreign->unsafe && foreign->kind != FOREIGN_ADDRESS;
}

static Height height(const Walker *walker) {
  return (Height){walker->vars.count, walker->srts.count};
}

// Returns the uses since a mark, without repeats and without variables whose scope has ended.
static FreeVars free_since(Walker *walker, Height start) {
  size_t stamp = ++walker->plan->stamp, end = start.vars;
  for (size_t i = start.vars; i < walker->vars.count; i++) {
    VarPlan *planned = plan_of(walker->plan, walker->vars.items[i]);
    if (planned->in_scope && planned->stamp != stamp)
      walker->vars.items[end++] = walker->vars.items[i];
    planned->stamp = stamp;
  }
  walker->vars.count = end;

  FreeVars uses = {.count = end - start.vars};
  if (uses.count)
    uses.vars = COPY_ARRAY(walker->plan->arena, Var *, walker->vars.items + start.vars, uses.count);
  if (walker->srts.count > start.srts) {
    Srt **srts = walker->srts.items + start.srts;
    uses.srt = *srts = srt_union(walker->plan, srts, walker->srts.count - start.srts);
    walker->srts.count = start.srts + 1;
  }
  return uses;
}

static void add_use(void *context, Var *var) {
  Walker *walker = context;
  if (plan_of(walker->plan, var)->srt)
    VECTOR_PUSH(walker->plan->arena, &walker->srts, plan_of(walker->plan, var)->srt);
  if (!var->top_level && type_rep(var->type) != REP_VOID)
    VECTOR_PUSH(walker->plan->arena, &walker->vars, var);
}

static void open_scope(void *plan, Var *var) {
  plan_of(plan, var)->in_scope = true;
}

static void close_scope(void *plan, Var *var) {
  plan_of(plan, var)->in_scope = false;
}

static void declare_code(Walker *walker, Binding binding, Var *owner) {
  if (is_value(binding.value) && binding.value->kind != EXPR_LAMBDA)
    return;
  Code *code = plan_of(walker->plan, binding.var)->code = NEW(walker->plan->arena, Code);
  code->var = binding.var;
  code->owner = owner;
  code->lambda = binding.value->kind == EXPR_LAMBDA ? &binding.value->lambda : NULL;
  code->body = code->lambda ? code->lambda->body : binding.value;
  code->escapes = code->collects = !code->lambda;
  // This is not Function.escapes, since C calls an export by its name and needs no closure.
  const UseIndex *index = walker->plan->uses;
  for (const Use *use = var_info(index, binding.var)->uses; use && !code->escapes; use = use->next)
    code->escapes = use->kind != USE_CALLED || !known_callee(index, use->site);
}

// Returns the field that a thunk selects from a local variable that may be a thunk, or null.
static const Field *selected_field(const Code *code) {
  const Var *selected = code->lambda ? NULL : selected_variable(code->body);
  if (!selected || code->body->match.alts->body->kind != EXPR_ATOM)
    return NULL;
  const Case *match = &code->body->match;
  Atom whole = match->scrutinee->atom;
  if (!needs_evaluation(whole) || whole.var->top_level || whole.var == code->var)
    return NULL;
  size_t index = 0;
  while (match->alts->vars[index] != selected)
    index++;
  // What is known of the field here need not hold wherever else the code is used.
  const Field *field = &match->alts->constructor->fields[index];
  return selected->tagged == field->strict ? field : NULL;
}

// Returns the function of a thunk that is just `f x y`, if `suspendedCall#` asks about `f`.
static const Var *sought_callee(CodePlan *plan, const Code *code) {
  const Call *call = &code->body->call;
  if (code->lambda || code->body->kind != EXPR_APPLY || call->arg_count != 2 ||
      !plan_of(plan, call->function)->is_sought || atom_equal(call->args[0], call->args[1]))
    return NULL;
  for (size_t i = 0; i < call->arg_count; i++) {
    const Var *var = atom_as_var(call->args[i]);
    if (!var || var->top_level || var == code->var || !type_is_lifted(var->type) || !is_root(var))
      return NULL;
  }
  return call->function;
}

static void walk(Walker *walker, const Expr *expr, bool tail);

static void walk_code(Walker *walker, Code *code) {
  CodePlan *plan = walker->plan;
  VarPlan *planned = plan_of(plan, code->var);
  const void *key = selected_field(code);
  key = key ? key : sought_callee(plan, code);
  Code *twin = key ? map_get(&plan->shared_thunks, key) : NULL;
  if (twin) {
    planned->code = twin;
  } else {
    code->index = plan->codes.count;
    VECTOR_PUSH(plan->arena, &plan->codes, code);
    if (key)
      map_put(plan->arena, &plan->shared_thunks, key, code);
  }

  Code *outer = walker->code;
  Height start = height(walker);
  walker->code = code;
  walk(walker, var_info(plan->uses, code->var)->value, true);
  walker->code = outer;
  planned->in_scope = false;
  planned->free = code->captured = free_since(walker, start);
  planned->in_scope = true;
}

static void walk_binding(Walker *walker, Binding binding) {
  if (plan_of(walker->plan, binding.var)->code)
    walk_code(walker, plan_of(walker->plan, binding.var)->code);
  else if (binding.value->kind == EXPR_CONSTRUCT)
    for_each_operand(binding.value, add_use, walker);
}

bool allocates(CodePlan *plan, const Var *var) {
  const VarPlan *planned = plan_of(plan, var);
  const Expr *value = var_info(plan->uses, var)->value;
  if (planned->code)
    return !planned->code->lambda || planned->free.count;
  return value->kind == EXPR_CONSTRUCT && !is_character_box(value->call.constructor);
}

static void walk_let(Walker *walker, const Let *let, bool tail) {
  for (size_t i = 0; i < let->count; i++)
    declare_code(walker, let->bindings[i], walker->code->owner);
  for (size_t i = 0; i < let->count; i++) {
    walk_binding(walker, let->bindings[i]);
    walker->code->collects |= allocates(walker->plan, let->bindings[i].var);
  }
  walk(walker, let->body, tail);
}

static void walk_join(Walker *walker, const Let *join, bool tail) {
  walker->code->loops |= join->recursive;
  Height start = height(walker);
  for (size_t i = 0; i < join->count; i++)
    walk(walker, join->bindings[i].value, tail);
  for (size_t i = 0; i < join->count; i++)
    plan_of(walker->plan, join->bindings[i].var)->in_scope = false;
  FreeVars uses = free_since(walker, start);
  for (size_t i = 0; i < join->count; i++) {
    plan_of(walker->plan, join->bindings[i].var)->in_scope = true;
    plan_of(walker->plan, join->bindings[i].var)->free = uses;
  }
  walk(walker, join->body, tail);
}

// Tells whether lowering a `case` asks what is live after its scrutinee.
static bool wants_live_set(const CodePlan *plan, const Case *match) {
  const Expr *scrutinee = match->scrutinee;
  if (match->alt_count > 1)
    return true;
  if (scrutinee->kind == EXPR_ATOM)
    return needs_evaluation(scrutinee->atom);
  if (scrutinee->kind == EXPR_PRIMOP)
    return primop_info(scrutinee->call.primop)->effects & EFFECT_COLLECTS;
  if (scrutinee->kind == EXPR_FOREIGN)
    return may_call_back(plan, scrutinee->call.foreign);
  return scrutinee->kind == EXPR_APPLY || !expr_is_call(scrutinee);
}

static void walk_case(Walker *walker, const Expr *expr, bool tail) {
  const Case *match = &expr->match;
  Height start = height(walker);
  for (size_t i = 0; i < match->alt_count; i++)
    walk(walker, match->alts[i].body, tail);
  for_each_binder(expr, close_scope, walker->plan);
  if (wants_live_set(walker->plan, match)) {
    FreeVars uses = free_since(walker, start);
    Arena *arena = walker->plan->arena;
    map_put(arena, &walker->plan->after_case, match, COPY_ARRAY(arena, FreeVars, &uses, 1));
  }
  walk(walker, match->scrutinee, false);
}

static void note_unknown(Code *code, bool tail) {
  code->collects = true;
  code->ends_unknown |= tail;
}

static void walk_apply(Walker *walker, const Expr *expr, bool tail) {
  const Call *call = &expr->call;
  if (!known_callee(walker->plan->uses, expr)) {
    note_unknown(walker->code, tail);
    if (call->arg_count > walker->plan->widest_unknown_call)
      walker->plan->widest_unknown_call = call->arg_count;
    return;
  }
  Code *callee = plan_of(walker->plan, call->function)->code;
  VECTOR_PUSH(walker->plan->arena, &walker->code->callees, callee);
  if (tail)
    VECTOR_PUSH(walker->plan->arena, &walker->code->tail_callees, callee);
}

static void walk(Walker *walker, const Expr *expr, bool tail) {
  for_each_binder(expr, open_scope, walker->plan);
  for_each_operand(expr, add_use, walker);
  switch (expr->kind) {
  case EXPR_ATOM:
    if (needs_evaluation(expr->atom))
      note_unknown(walker->code, tail);
    break;
  case EXPR_APPLY:
    walk_apply(walker, expr, tail);
    break;
  case EXPR_PRIMOP:
    walker->code->collects |= (primop_info(expr->call.primop)->effects & EFFECT_ALLOCATES) != 0;
    break;
  case EXPR_CONSTRUCT:
    walker->code->collects |= !is_character_box(expr->call.constructor);
    break;
  case EXPR_FOREIGN:
    walker->code->collects |= may_call_back(walker->plan, expr->call.foreign);
    break;
  case EXPR_TUPLE:
  case EXPR_JUMP:
    break;
  case EXPR_LAMBDA:
    walk(walker, expr->lambda.body, tail);
    break;
  case EXPR_LET:
    walk_let(walker, &expr->let, tail);
    break;
  case EXPR_JOIN:
    walk_join(walker, &expr->let, tail);
    break;
  case EXPR_CASE:
    walk_case(walker, expr, tail);
    break;
  }
  for_each_binder(expr, close_scope, walker->plan);
}

static void walk_top_level(Walker *walker, bool users) {
  const BindingVector *bindings = &walker->plan->program->bindings;
  for (size_t i = 0; i < bindings->count; i++) {
    if (span_is_users(bindings->items[i].var->span) != users)
      continue;
    walk_binding(walker, bindings->items[i]);
    walker->vars.count = walker->srts.count = 0;
  }
}

static bool is_sought(const CodePlan *plan, const Var *function) {
  for (const Use *use = var_info(plan->uses, function)->uses; use; use = use->next)
    if (use->site->kind == EXPR_PRIMOP && use->site->call.primop == PRIM_SUSPENDED_CALL)
      return true;
  return false;
}

void find_codes(CodePlan *plan) {
  Walker walker = {.plan = plan};
  const BindingVector *bindings = &plan->program->bindings;
  FOR_EACH (const Binding, binding, *bindings) {
    declare_code(&walker, *binding, binding->var);
    plan_of(plan, binding->var)->is_sought = is_sought(plan, binding->var);
  }
  walk_top_level(&walker, true);
  walk_top_level(&walker, false);
}
