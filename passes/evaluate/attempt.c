#include "passes/evaluate/attempt.h"

#include "core/properties.h"

Attempt attempt_begin(Flow *flow, Cloner *cloner, const Map *thunks, Span span) {
  Arena *arena = cloner->arena;
  return (Attempt){flow,
                   arena,
                   cloner,
                   thunks,
                   var_new(arena, intern("done"), type_never(), span),
                   .stuck = var_new(arena, intern("stuck"), type_never(), span)};
}

static Expr *give_up(const Attempt *state) {
  return expr_jump(state->arena, state->stuck, NULL, 0);
}

static Expr *give_up_on(Attempt *state, const Expr *expr) {
  state->needs_work |= !is_dead_end(expr);
  return give_up(state);
}

Expr *finish_attempt(Attempt *state, Atom result) {
  state->finishes = true;
  return state->done ? expr_jump(state->arena, state->done, &result, 1)
                     : expr_tuple(state->arena, &result, 1);
}

static Expr *finish_with_box(Attempt *state, const Expr *built) {
  bool is_number = true;
  for (size_t i = 0; i < built->call.arg_count; i++)
    is_number &= !type_is_lifted(atom_type(built->call.args[i]));
  state->builds_number |= is_number;
  Var *box = var_new(state->arena, intern("early"), expr_type(state->arena, built), built->span);
  return expr_at(built->span, expr_let(state->arena, box, clone_with(state->cloner, built),
                                       finish_attempt(state, atom_var(box))));
}

Expr *guard_attempt(Attempt *state, Primop test, const Atom *operands, Expr *guarded) {
  Arena *arena = state->arena;
  Alt alts[] = {alt_literal(atom_int(0), give_up(state)), alt_default(guarded)};
  Var *binder = var_new(arena, intern("ready"), type_primitive(PRIMITIVE_INT), guarded->span);
  return expr_at(guarded->span,
                 expr_case(arena, expr_primop(arena, test, operands), binder, alts, LENGTH(alts)));
}

static bool divides_by_variable(const Expr *expr) {
  return expr->kind == EXPR_PRIMOP && node_effects(expr) == DIVIDES &&
         atom_type(expr->call.args[1]) == type_primitive(PRIMITIVE_INT) &&
         expr->call.args[1].kind == ATOM_VAR;
}

static Expr *attempt_alternatives(Attempt *state, const Expr *expr) {
  Arena *arena = state->arena;
  const Case *match = &expr->match;
  Expr *scrutinee = clone_with(state->cloner, match->scrutinee);
  Var *binder = clone_binder(state->cloner, match->binder);
  Alt *alts = COPY_ARRAY(arena, Alt, match->alts, match->alt_count);
  for (Alt *alt = alts; alt < alts + match->alt_count; alt++) {
    alt->vars = COPY_ARRAY(arena, Var *, alt->vars, alt->var_count);
    for (size_t i = 0; i < alt->var_count; i++)
      alt->vars[i] = clone_binder(state->cloner, alt->vars[i]);
    alt->body = attempt(state, alt->body);
  }
  return expr_at(expr->span, expr_case(arena, scrutinee, binder, alts, match->alt_count));
}

// case x of alts  ==>  case skipThunk# x of (# y #) -> if isEvaluated# y then case y of alts
static Expr *if_evaluated(Attempt *state, Expr *expr) {
  Arena *arena = state->arena;
  Atom *subject = &expr->match.scrutinee->atom;
  Expr *skip = expr_primop(arena, PRIM_SKIP_THUNK, subject);
  Var *value = var_new(arena, subject->var->name, subject->var->type, expr->span);
  Var *result = var_new(arena, value->name, type_tuple(arena, &value->type, 1), expr->span);
  *subject = atom_var(value);
  Alt alt = alt_tuple(arena, &value, 1, guard_attempt(state, PRIM_IS_EVALUATED, subject, expr));
  return expr_at(expr->span, expr_case(arena, skip, result, &alt, 1));
}

static Expr *attempt_case(Attempt *state, const Expr *expr) {
  const Expr *scrutinee = expr->match.scrutinee;
  bool is_quick = scrutinee->kind == EXPR_ATOM
                      ? !map_has(state->thunks, atom_as_var(scrutinee->atom))
                      : is_speculable(scrutinee) || divides_by_variable(scrutinee);
  if (!is_quick || !is_sure_to_match(state->flow, &expr->match))
    return give_up_on(state, expr);
  Expr *copy = attempt_alternatives(state, expr);
  if (scrutinee->kind == EXPR_ATOM)
    return shape_of_atom(state->flow, scrutinee->atom)->evaluated ? copy
                                                                  : if_evaluated(state, copy);
  if (is_speculable(scrutinee))
    return copy;
  Atom divisor = copy->match.scrutinee->call.args[1];
  return guard_attempt(state, PRIM_INT_GT, (Atom[]){divisor, atom_int(0)}, copy);
}

static Expr *attempt_let(Attempt *state, const Expr *expr) {
  const Binding *binding = expr->let.bindings;
  if (expr->let.recursive || (expr->kind == EXPR_LET && binding->value->kind != EXPR_CONSTRUCT))
    return give_up_on(state, expr);
  Var *var = clone_binder(state->cloner, binding->var);
  if (expr->kind == EXPR_LET) {
    Expr *value = clone_with(state->cloner, binding->value);
    return expr_at(expr->span, expr_let(state->arena, var, value, attempt(state, expr->let.body)));
  }
  const Lambda *code = &binding->value->lambda;
  Var **params = NEW_ARRAY(state->arena, Var *, code->param_count);
  for (size_t i = 0; i < code->param_count; i++)
    params[i] = clone_binder(state->cloner, code->params[i]);
  Expr *body = attempt(state, code->body);
  return expr_join(state->arena, var, params, code->param_count, body,
                   attempt(state, expr->let.body));
}

// A variable in tail position need not be evaluated: the thunk would only stand for it.
Expr *attempt(Attempt *state, const Expr *expr) {
  Expr *extended = state->extension ? state->extension(state, expr) : NULL;
  if (extended)
    return extended;
  if (is_dead_end(expr))
    return give_up(state);
  if (expr->kind == EXPR_ATOM)
    return finish_attempt(state, clone_atom(state->cloner, expr->atom));
  if (expr->kind == EXPR_CONSTRUCT)
    return finish_with_box(state, expr);
  if (expr->kind == EXPR_JUMP)
    return clone_with(state->cloner, expr);
  if (expr->kind == EXPR_CASE)
    return attempt_case(state, expr);
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    return attempt_let(state, expr);
  return give_up_on(state, expr);
}

void try_first(const Attempt *state, Expr *code, Expr *let) {
  Arena *arena = state->arena;
  Binding binding = let->let.bindings[0];
  Var *thunk = var_copy(arena, binding.var);
  Atom suspended = atom_var(thunk);
  Expr *fallback = expr_at(let->span, expr_let(arena, thunk, binding.value,
                                               expr_jump(arena, state->done, &suspended, 1)));
  Expr *tried = expr_join(arena, state->stuck, NULL, 0, fallback, code);
  *let = *expr_at(let->span, expr_join(arena, state->done, &binding.var, 1, let->let.body, tried));
}
