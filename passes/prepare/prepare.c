// Prepare: name the lambdas, make the constants static, and evaluate what must be evaluated.
//
// Needs: nothing. Leaves: STAGE_PREPARED.
#include "passes/prepare/prepare.h"

#include "core/clone.h"
#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/evaluate/evaluate.h"
#include "passes/float/float.h"
#include "support/map.h"

typedef struct {
  Arena *arena, *scratch;
  Map aliases; // From a variable to the Atom that it names.
} Preparer;

static Atom unalias(const Preparer *p, Atom atom) {
  const Atom *other = atom.kind == ATOM_VAR ? map_get(&p->aliases, atom.var) : NULL;
  return other ? *other : atom;
}

static void unalias_operands(const Preparer *p, Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    expr->atom = unalias(p, expr->atom);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    expr->call.args[i] = unalias(p, expr->call.args[i]);
  if (expr->kind == EXPR_APPLY)
    replace_callee(p->arena, expr, unalias(p, atom_var(expr->call.function)));
}

// x  ==>  case x of y -> y, which is a thunk like any other
static Expr *as_thunk(const Preparer *p, Expr *value) {
  Var *result = var_new(p->arena, intern("value"), type_any(), value->span);
  return expr_eval(p->arena, value, result, expr_var(p->arena, result));
}

static void normalise(Preparer *p, Expr *expr);

static void normalise_value(Preparer *p, Binding *binding) {
  Expr *value = binding->value;
  normalise(p, value->kind == EXPR_LAMBDA ? value->lambda.body : value);
  if (value->kind == EXPR_ATOM &&
      !(binding->var->top_level && value->atom.kind == ATOM_CONSTRUCTOR))
    binding->value = as_thunk(p, value);
}

// Tells whether the `let` only names an atom, which then takes the place of its variable.
static bool note_alias(Preparer *p, const Let *let) {
  Expr *value = let->bindings[0].value;
  if (let->recursive || value->kind != EXPR_ATOM)
    return false;
  value->atom = unalias(p, value->atom);
  map_put(p->scratch, &p->aliases, let->bindings[0].var, &value->atom);
  return true;
}

// \x -> e  ==>  let f = \x -> e in f
static void name_lambda(const Preparer *p, Expr *expr) {
  Expr *value = COPY_ARRAY(p->arena, Expr, expr, 1);
  Var *var = var_new(p->arena, intern("lambda"), expr_type(p->arena, value), expr->span);
  *expr = *expr_at(expr->span, expr_let(p->arena, var, value, expr_var(p->arena, var)));
}

static void normalise(Preparer *p, Expr *expr) {
  while (expr->kind == EXPR_LET && note_alias(p, &expr->let))
    *expr = *expr->let.body;
  if (expr->kind == EXPR_LAMBDA)
    name_lambda(p, expr);
  unalias_operands(p, expr);
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    normalise_value(p, &expr->let.bindings[i]);
  if (expr->kind == EXPR_CASE)
    normalise(p, expr->match.scrutinee);
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    normalise(p, *expr_tail(expr, i));
}

// Evaluates the operand at the start of `expr`.
static void evaluate_before(const Preparer *p, Atom *operand, Expr *expr) {
  Expr *rest = COPY_ARRAY(p->arena, Expr, expr, 1);
  Var *value = var_new(p->arena, operand->var->name, operand->var->type, operand->var->span);
  value->tagged = value->evaluated = true;
  *expr = *expr_eval(p->arena, expr_atom(p->arena, *operand), value, rest);
  *operand = atom_var(value);
}

typedef struct {
  const Preparer *p;
  bool made_thunk;
} Evaluation;

// In a recursive group there is no earlier place to evaluate, so the constructor becomes a thunk.
static void evaluate_in_group(Evaluation *evaluation, const Binding *bindings, size_t count) {
  for (size_t i = 0; i < count; i++)
    evaluation->made_thunk |=
        bindings[i].value->kind == EXPR_CONSTRUCT && untagged_operand(bindings[i].value) != NULL;
}

// An earlier pass knew the operand to be a value, so this only fetches its tagged pointer.
static void evaluate_operands(void *context, Expr *expr) {
  Evaluation *evaluation = context;
  if (expr->kind == EXPR_LET && expr->let.recursive) {
    evaluate_in_group(evaluation, expr->let.bindings, expr->let.count);
    return;
  }
  const Expr *user = expr->kind == EXPR_LET ? expr->let.bindings[0].value : expr;
  bool is_thunk = user != expr && user->kind != EXPR_CONSTRUCT;
  Atom *operand = is_thunk ? NULL : untagged_operand(user);
  if (operand)
    evaluate_before(evaluation->p, operand, expr);
}

static void mark_tagged(PassContext *context) {
  refine_variables(context);
  const UseIndex *index = index_uses(context->scratch, context->program);
  Flow *flow = analyse_flow(index, FLOW_TAGGED);
  for (size_t i = 0; i < index->vars.count; i++) {
    Var *var = index->vars.items[i];
    const VarInfo *info = var_info(index, var);
    var->tagged = type_is_lifted(var->type) && !(info->function && info->function->is_join) &&
                  (info->is_value || shape_of_atom(flow, atom_var(var))->evaluated);
    var->evaluated |= var->tagged;
  }
}

void prepare(PassContext *context) {
  Program *program = context->program;
  Preparer p = {.arena = program->arena, .scratch = context->scratch};
  end_rules(program);
  drop_unreachable(program);
  for (size_t i = 0; i < program->bindings.count; i++)
    normalise_value(&p, &program->bindings.items[i]);
  float_values(context);
  for (Evaluation evaluation = {&p, true}; evaluation.made_thunk;) {
    evaluation.made_thunk = false;
    mark_tagged(context);
    evaluate_in_group(&evaluation, program->bindings.items, program->bindings.count);
    for_each_program_expr(program, evaluate_operands, &evaluation);
  }
  program->stage = STAGE_PREPARED;
}
