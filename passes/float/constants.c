// Hoisting: what has no free variables need not be built again at each call.
//
//   f = \x -> case power 2 31 of I# m -> ...   ==>   constant = power 2 31
//                                                    f = \x -> case constant of I# m -> ...
//
// A computation is hoisted only if its result is small. A list would stay alive between calls, and
// a program that ran in constant space no longer would.
//
// Needs: nothing. Leaves: more top-level bindings.
#include "passes/float/hoist.h"

#include "core/inspect.h"
#include "core/traverse.h"

enum { LONGEST_STRING = 64 };

typedef struct {
  Program *program;
  Arena *scratch;
  bool computations; // Hoists those, and no lambdas.
  const Var *host;
  const Expr *runs_once; // The value of `main`.
  size_t depth;          // How many candidates are around this point.
  size_t reached;        // The least depth of a binder that the current candidate uses.
  bool changed;
} Hoister;

static void note_binder(void *context, Var *var) {
  const Hoister *hoister = context;
  var->scratch = COPY_ARRAY(hoister->scratch, size_t, &hoister->depth, 1);
}

static void note_use(void *context, Var *var) {
  Hoister *hoister = context;
  if (!var->top_level && *(size_t *)var->scratch < hoister->reached)
    hoister->reached = *(size_t *)var->scratch;
}

// Returns what end_candidate needs.
static size_t begin_candidate(Hoister *hoister) {
  size_t before = hoister->reached;
  hoister->reached = ++hoister->depth;
  return before;
}

// Tells whether the candidate is closed.
static bool end_candidate(Hoister *hoister, size_t before) {
  bool closed = hoister->reached == hoister->depth--;
  hoister->reached = hoister->reached < before ? hoister->reached : before;
  return closed;
}

// The library unpacks a literal by a call on its address and on the empty list.
static bool is_short_string(const Expr *value) {
  const Call *call = &value->call;
  return value->kind == EXPR_APPLY && !span_is_users(call->function->span) &&
         call->args[0].kind == ATOM_STRING && call->args[0].string->length <= LONGEST_STRING &&
         call->args[call->arg_count - 1].kind != ATOM_VAR;
}

static bool is_worth_hoisting(const Hoister *hoister, const Binding *binding, bool repeated) {
  if (!hoister->computations)
    return is_value(binding->value);
  return binding->value->kind == EXPR_CONSTRUCT ||
         (repeated && !is_dead_end(binding->value) &&
          (type_is_flat(binding->var->type) || is_short_string(binding->value)));
}

static void move_to_top(Hoister *hoister, Binding binding) {
  make_top_level(binding.var, hoister->host);
  program_define(hoister->program, binding.var, binding.value);
  hoister->changed = true;
}

static void hoist(Hoister *hoister, Expr *expr, bool repeated);

// Tells whether the bindings have left.
static bool hoist_bindings(Hoister *hoister, const Expr *expr, bool repeated) {
  const Let *let = &expr->let;
  bool worth_it = true;
  size_t before = begin_candidate(hoister);
  for_each_binder(expr, note_binder, hoister);
  for (size_t i = 0; i < let->count; i++) {
    hoist(hoister, let->bindings[i].value, repeated);
    worth_it &= is_worth_hoisting(hoister, &let->bindings[i], repeated);
  }
  bool closed = end_candidate(hoister, before);
  for_each_binder(expr, note_binder, hoister);
  for (size_t i = 0; closed && worth_it && i < let->count; i++)
    move_to_top(hoister, let->bindings[i]);
  return closed && worth_it;
}

static void hoist_scrutinee(Hoister *hoister, Case *match, bool repeated) {
  size_t before = begin_candidate(hoister);
  hoist(hoister, match->scrutinee, repeated);
  Binding constant = {match->binder, match->scrutinee};
  if (!end_candidate(hoister, before) || !hoister->computations ||
      constant.value->kind != EXPR_APPLY || !is_worth_hoisting(hoister, &constant, repeated))
    return;
  for (size_t i = 0; i < constant.value->call.arg_count; i++)
    if (constant.value->call.args[i].kind == ATOM_VOID)
      return;
  Arena *arena = hoister->program->arena;
  constant.var = var_new(arena, intern("constant"), match->binder->type, constant.value->span);
  match->scrutinee = expr_at(constant.value->span, expr_var(arena, constant.var));
  move_to_top(hoister, constant);
}

static void hoist(Hoister *hoister, Expr *expr, bool repeated) {
  while (expr->kind == EXPR_LET && hoist_bindings(hoister, expr, repeated))
    *expr = *expr->let.body;
  if (expr->kind == EXPR_LET) {
    hoist(hoister, expr->let.body, repeated);
    return;
  }
  if (expr->kind == EXPR_CASE)
    hoist_scrutinee(hoister, &expr->match, repeated);
  for_each_operand(expr, note_use, hoister);
  for_each_binder(expr, note_binder, hoister);
  for (size_t i = expr->kind == EXPR_CASE; i < expr_child_count(expr); i++) {
    bool loops = expr->kind == EXPR_JOIN && expr->let.recursive && i < expr->let.count;
    bool is_function = expr->kind == EXPR_LAMBDA && expr != hoister->runs_once;
    hoist(hoister, *expr_child(expr, i), repeated || loops || is_function);
  }
}

static void hoist_all(PassContext *context, bool computations) {
  Program *program = context->program;
  Hoister hoister = {.program = program, .scratch = context->scratch, .computations = computations};
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    hoister.host = program->bindings.items[i].var;
    if (hoister.host == program->main)
      hoister.runs_once = program->bindings.items[i].value;
    hoist(&hoister, program->bindings.items[i].value, false);
  }
  context->changed |= hoister.changed;
}

void hoist_values(PassContext *context) {
  hoist_all(context, false);
}

void hoist_constants(PassContext *context) {
  hoist_all(context, true);
}
