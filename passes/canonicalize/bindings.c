// The sweep at `let`s and join points: moving a value to its only use, and floating.
//
//   let x = (let y = e in Just y) in body  ==>  let y = e in let x = Just y in body
#include "core/inspect.h"
#include "core/properties.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/canonicalize/simplifier.h"
#include "passes/explain/explain.h"

// How many cheap operations may run early so that a thunk becomes a value.
enum { MOST_SPECULATED = 6 };

static bool can_postpone(const Simplifier *s, const Binding *binding) {
  const Facts *facts = facts_of(&s->rw, binding->var);
  const Occurrence *use = &facts->occurrence;
  if (!has_uses(facts, 1) || use->passed || binding->value->kind == EXPR_ATOM ||
      binding->var->inlining == INLINE_NEVER || binding->var->no_alloc ||
      !is_active(binding->var->activation, s->rw.phase))
    return false;
  if (binding->var->soft)
    return !use->repeated && !use->entered;
  if (binding->value->kind == EXPR_LAMBDA)
    return !use->entered || !use->repeated;
  return !use->repeated && !is_waiting_selection(use, binding->value);
}

// Tells whether it is worth the earlier allocation of its `let`s to see that a binding is this.
static bool is_worth_exposing(const Simplifier *s, const Expr *value) {
  if (value->kind != EXPR_APPLY)
    return is_value(value) || value->kind == EXPR_ATOM;
  return is_rule_operand(&s->rw, value->call.function) || is_partial_application(&s->rw, value);
}

// Frames stay on the pile only if they have floated out of the value.
static Expr *simplify_value(Simplifier *s, Expr *value, bool lets_only) {
  Mark mark = mark_piles(s);
  value = simplify(s, value, NULL);
  if (s->frames.count == mark.frames)
    return value;
  Frame below = mark.frames ? s->frames.items[mark.frames - 1] : (Frame){0};
  Frame top = s->frames.items[s->frames.count - 1];
  size_t most_speculated = lets_only || value->kind == EXPR_ATOM ? 0 : MOST_SPECULATED;
  if (top.fixed > below.fixed || top.speculated - below.speculated > most_speculated ||
      !is_worth_exposing(s, value))
    return close_block(s, mark, value);
  s->changed = true;
  return value;
}

void declare(Simplifier *s, Binding binding) {
  Facts *facts = facts_of(&s->rw, binding.var);
  facts->known.evaluated = is_value(binding.value);
  facts->own_lambda = binding.value->kind == EXPR_LAMBDA ? &binding.value->lambda : NULL;
}

void define(Simplifier *s, Var *var, const Expr *value) {
  Facts *facts = facts_of(&s->rw, var);
  facts->known = (Knowledge){.definition = value, .allocated = true, .evaluated = is_value(value)};
  facts->known.diverges = is_dead_end(value);
  facts->size = 0;
  if (value->kind == EXPR_CONSTRUCT && var->type->kind == TYPE_VARIABLE && !var->top_level)
    var->type = &value->call.constructor->data->type;
}

static void simplify_binding(Simplifier *s, Expr *expr) {
  Binding *binding = expr->let.bindings;
  if (can_postpone(s, binding)) {
    facts_of(&s->rw, binding->var)->postponed = binding->value;
    remark_inlined(s->rw.context->remarks, binding->var);
    s->changed = true;
    return;
  }
  binding->value = simplify_value(s, binding->value, false);
  if (binding->value->kind == EXPR_ATOM) {
    substitute(s, binding->var, binding->value->atom);
  } else {
    define(s, binding->var, binding->value);
    push_frame(s, expr);
  }
}

// The `let`s that float out of a member may use the group, so they join it. There they count as
// shared, so they wait until lists have had their chance to fuse.
static void simplify_group(Simplifier *s, Expr *expr) {
  Arena *arena = s->rw.arena;
  Let *let = &expr->let;
  for (size_t i = 0; i < let->count; i++)
    declare(s, let->bindings[i]);
  bool floats = s->rw.phase < PHASE_FIRST;
  BindingVector group = {let->bindings, let->count, let->count};
  for (size_t i = 0; i < let->count; i++) {
    size_t height = s->frames.count;
    Var *var = group.items[i].var;
    Expr *value = floats ? simplify_value(s, group.items[i].value, true)
                         : simplify_block(s, group.items[i].value, NULL);
    for (size_t f = height; f < s->frames.count; f++)
      for (size_t j = 0; j < s->frames.items[f].node->let.count; j++)
        VECTOR_PUSH(arena, &group, s->frames.items[f].node->let.bindings[j]);
    s->frames.count = height;
    group.items[i].value = value;
    define(s, var, value);
    if (value->kind == EXPR_ATOM && !atom_equal(value->atom, atom_var(var)) &&
        !has_uses(facts_of(&s->rw, var), 0))
      substitute(s, var, value->atom);
  }
  let->bindings = group.items;
  let->count = group.count;
  push_frame(s, expr);
}

Expr *simplify_let(Simplifier *s, Expr *expr, const Continuation *next) {
  if (expr->let.recursive)
    simplify_group(s, expr);
  else
    simplify_binding(s, expr);
  return simplify(s, expr->let.body, next);
}

static void drop_unused_parameters(Simplifier *s, const Binding *join) {
  Lambda *code = &join->value->lambda;
  Facts *facts = facts_of(&s->rw, join->var);
  facts->former_params = COPY_ARRAY(s->rw.context->scratch, Var *, code->params, code->param_count);
  facts->former_count = code->param_count;
  code->param_count = 0;
  for (size_t i = 0; i < facts->former_count; i++) {
    Var *param = facts->former_params[i];
    if (has_uses(facts_of(&s->rw, param), 0))
      facts->former_params[i] = NULL;
    else
      code->params[code->param_count++] = param;
  }
  s->changed |= code->param_count != facts->former_count;
}

// Such a join point is split into one for each alternative, so that the jump can skip the test.
static bool tests_known_argument(const Facts *label, const Lambda *code) {
  const Expr *body = code->body;
  if (body->kind != EXPR_CASE || body->match.alt_count < 2 ||
      body->match.scrutinee->kind != EXPR_ATOM)
    return false;
  for (size_t i = 0; i < code->param_count && i < KNOWN_SLOT_COUNT; i++)
    if (atom_as_var(body->match.scrutinee->atom) == code->params[i])
      return label->occurrence.known_slots >> i & 1;
  return false;
}

// The continuation moves into the code of the join point and into the body, so jumps ignore it.
Expr *simplify_join(Simplifier *s, Expr *expr, const Continuation *next) {
  Let *join = &expr->let;
  Facts *first = facts_of(&s->rw, join->bindings[0].var);
  if (!join->recursive && has_uses(first, 1)) {
    first->postponed = join->bindings[0].value;
    s->changed = true;
    return simplify(s, join->body, next);
  }
  next = make_duplicable(s, next);
  bool splits = !join->recursive && tests_known_argument(first, &join->bindings[0].value->lambda);
  for (size_t i = 0; i < join->count; i++)
    drop_unused_parameters(s, &join->bindings[i]);
  for (size_t i = 0; i < join->count; i++) {
    Expr *code = join->bindings[i].value;
    if (splits)
      share_alternatives(s, &code->lambda.body->match, &code->lambda, next);
    else
      code->lambda.body = simplify_block(s, code->lambda.body, next);
    facts_of(&s->rw, join->bindings[i].var)->known.definition = code;
  }
  push_frame(s, expr);
  return simplify(s, join->body, next);
}

// A jump in code that was copied from the output has already lost its arguments.
static void drop_unused_arguments(Call *jump, const Facts *target) {
  if (jump->arg_count != target->former_count)
    return;
  size_t count = 0;
  for (size_t i = 0; i < jump->arg_count; i++)
    if (target->former_params[i])
      jump->args[count++] = jump->args[i];
  jump->arg_count = count;
}

static Expr *enter_code(Simplifier *s, const Lambda *code, const Call *jump,
                        const Continuation *next) {
  for (size_t i = 0; i < code->param_count; i++)
    substitute(s, code->params[i], jump->args[i]);
  return simplify(s, code->body, next);
}

Expr *simplify_jump(Simplifier *s, Expr *expr, const Continuation *next) {
  const Facts *target = facts_of(&s->rw, expr->call.function);
  if (target->postponed)
    return enter_code(s, &target->postponed->lambda, &expr->call, next);
  drop_unused_arguments(&expr->call, target);
  const Expr *copy = inline_callee(s, expr, NULL);
  return copy ? enter_code(s, &copy->lambda, &expr->call, NULL) : expr;
}
