// Guarded speculation: try a thunk's work at once, and build the thunk only if that gets stuck.
//
//   let y = case x of I# i -> I# (i +# 1#) in e
//     ==>  join done y = e in
//          case isEvaluated# x of
//            1# -> case x of I# i -> let y = I# (i +# 1#) in jump done y
//            _  -> let y = <the thunk> in jump done y
//
// The attempt gives up before anything that could fail or take long: a thunk, a call, a divisor
// that is not positive. So a stream of numbers whose first elements are values never builds a thunk
// for an element, which no analysis of the program could promise.
//
// Needs: to run last, since it hides the thunk from other passes.
#include "core/clone.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/evaluate/evaluate.h"

// Its jumps and tests count too, so it may be longer than other speculated work.
enum { LARGEST_ATTEMPT = LARGEST_SPECULATION * 3 / 2 };

typedef struct {
  Flow *flow;
  Arena *arena;
  Cloner cloner;
  const Map *thunks;
  Var *done, *stuck;
  bool finishes;      // Some path gets to the end.
  bool builds_number; // Some path ends with a box of bare values.
  bool needs_work;    // Some path gives up for good, and not because of how its operands are.
} Attempt;

static Expr *attempt(Attempt *state, const Expr *expr);

static Expr *give_up(const Attempt *state) {
  return expr_jump(state->arena, state->stuck, NULL, 0);
}

static Expr *give_up_on(Attempt *state, const Expr *expr) {
  state->needs_work |= !is_dead_end(expr);
  return give_up(state);
}

static Expr *finish(Attempt *state, Atom value) {
  state->finishes = true;
  return expr_jump(state->arena, state->done, &value, 1);
}

static Expr *finish_with_box(Attempt *state, const Expr *built) {
  bool is_number = true;
  for (size_t i = 0; i < built->call.arg_count; i++)
    is_number &= !type_is_lifted(atom_type(built->call.args[i]));
  state->builds_number |= is_number;
  Var *box = var_new(state->arena, intern("early"), expr_type(state->arena, built), built->span);
  return expr_at(built->span, expr_let(state->arena, box, clone_with(&state->cloner, built),
                                       finish(state, atom_var(box))));
}

static Expr *guard(Attempt *state, Primop test, const Atom *operands, Expr *guarded) {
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
  Expr *scrutinee = clone_with(&state->cloner, match->scrutinee);
  Var *binder = clone_binder(&state->cloner, match->binder);
  Alt *alts = COPY_ARRAY(arena, Alt, match->alts, match->alt_count);
  for (Alt *alt = alts; alt < alts + match->alt_count; alt++) {
    alt->vars = COPY_ARRAY(arena, Var *, alt->vars, alt->var_count);
    for (size_t i = 0; i < alt->var_count; i++)
      alt->vars[i] = clone_binder(&state->cloner, alt->vars[i]);
    alt->body = attempt(state, alt->body);
  }
  return expr_at(expr->span, expr_case(arena, scrutinee, binder, alts, match->alt_count));
}

// The name of a thunk points to the thunk, even once it has been run.
static bool is_never_tagged(const Attempt *state, const Expr *scrutinee) {
  const Var *var = scrutinee->kind == EXPR_ATOM ? atom_as_var(scrutinee->atom) : NULL;
  return var && (var->top_level ? !is_bound_to_value(state->flow->solver.index, var)
                                : map_has(state->thunks, var));
}

static Expr *attempt_case(Attempt *state, const Expr *expr) {
  const Expr *scrutinee = expr->match.scrutinee;
  bool is_quick =
      scrutinee->kind == EXPR_ATOM || is_speculable(scrutinee) || divides_by_variable(scrutinee);
  if (!is_quick || is_never_tagged(state, scrutinee) ||
      !is_sure_to_match(state->flow, &expr->match))
    return give_up_on(state, expr);
  Expr *copy = attempt_alternatives(state, expr);
  const Expr *own = copy->match.scrutinee;
  if (scrutinee->kind == EXPR_ATOM)
    return shape_of_atom(state->flow, scrutinee->atom)->evaluated
               ? copy
               : guard(state, PRIM_IS_EVALUATED, &own->atom, copy);
  return is_speculable(scrutinee)
             ? copy
             : guard(state, PRIM_INT_GT, (Atom[]){own->call.args[1], atom_int(0)}, copy);
}

static Expr *attempt_let(Attempt *state, const Expr *expr) {
  const Binding *binding = expr->let.bindings;
  if (expr->let.recursive || (expr->kind == EXPR_LET && binding->value->kind != EXPR_CONSTRUCT))
    return give_up_on(state, expr);
  Var *var = clone_binder(&state->cloner, binding->var);
  if (expr->kind == EXPR_LET) {
    Expr *value = clone_with(&state->cloner, binding->value);
    return expr_at(expr->span, expr_let(state->arena, var, value, attempt(state, expr->let.body)));
  }
  const Lambda *code = &binding->value->lambda;
  Var **params = NEW_ARRAY(state->arena, Var *, code->param_count);
  for (size_t i = 0; i < code->param_count; i++)
    params[i] = clone_binder(&state->cloner, code->params[i]);
  Expr *body = attempt(state, code->body);
  return expr_join(state->arena, var, params, code->param_count, body,
                   attempt(state, expr->let.body));
}

// A variable in tail position need not be evaluated: the thunk would only stand for it.
static Expr *attempt(Attempt *state, const Expr *expr) {
  if (is_dead_end(expr))
    return give_up(state);
  if (expr->kind == EXPR_ATOM)
    return finish(state, clone_atom(&state->cloner, expr->atom));
  if (expr->kind == EXPR_CONSTRUCT)
    return finish_with_box(state, expr);
  if (expr->kind == EXPR_JUMP)
    return clone_with(&state->cloner, expr);
  if (expr->kind == EXPR_CASE)
    return attempt_case(state, expr);
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    return attempt_let(state, expr);
  return give_up_on(state, expr);
}

typedef struct {
  Expr *let, *attempt;
  Var *done, *stuck;
} Replacement;

typedef struct {
  PassContext *context;
  Flow *flow;
  Map thunks; // The variables that are always bound to one.
  VECTOR(Replacement) rewrites;
} Guarder;

// Where some paths need real work, the attempt is made only for arithmetic, whose slow paths are
// rare. Otherwise it would be made at each cell of a list, and succeed only at the end.
static bool plan_attempt(Guarder *guarder, Expr *let) {
  Arena *arena = guarder->context->program->arena;
  const Expr *value = let->let.bindings[0].value;
  if (let->let.recursive || (value->kind != EXPR_CASE && value->kind != EXPR_JOIN))
    return false;
  Attempt state = {
      .flow = guarder->flow,
      .arena = arena,
      .cloner = {.arena = arena, .scratch = guarder->context->scratch},
      .thunks = &guarder->thunks,
      .done = var_new(arena, intern("done"), type_never(), let->span),
      .stuck = var_new(arena, intern("stuck"), type_never(), let->span),
  };
  Expr *code = attempt(&state, value);
  if (!state.finishes || (state.needs_work && !state.builds_number) ||
      expr_cost(code, LARGEST_ATTEMPT, NULL, NULL).steps > LARGEST_ATTEMPT)
    return false;
  VECTOR_PUSH(guarder->context->scratch, &guarder->rewrites,
              (Replacement){let, code, state.done, state.stuck});
  return true;
}

static void consider(void *context, Expr *expr) {
  Guarder *guarder = context;
  if (expr->kind != EXPR_LET || plan_attempt(guarder, expr))
    return;
  for (size_t i = 0; i < expr->let.count; i++)
    if (!is_value(expr->let.bindings[i].value))
      map_add(guarder->context->scratch, &guarder->thunks, expr->let.bindings[i].var);
}

static void apply(Arena *arena, const Replacement *rewrite) {
  Expr *expr = rewrite->let;
  Binding binding = expr->let.bindings[0];
  Var *thunk = var_copy(arena, binding.var);
  Atom suspended = atom_var(thunk);
  Expr *fallback = expr_at(expr->span, expr_let(arena, thunk, binding.value,
                                                expr_jump(arena, rewrite->done, &suspended, 1)));
  Expr *tried = expr_join(arena, rewrite->stuck, NULL, 0, fallback, rewrite->attempt);
  *expr =
      *expr_at(expr->span, expr_join(arena, rewrite->done, &binding.var, 1, expr->let.body, tried));
}

void speculate_guarded(PassContext *context) {
  Program *program = context->program;
  Guarder guarder = {
      .context = context,
      .flow = analyse_flow(index_uses(context->scratch, context->program), FLOW_AS_WRITTEN)};
  for (size_t i = 0; i < program->bindings.count; i++)
    for_each_expr(program->bindings.items[i].value, consider, &guarder);
  for (size_t i = 0; i < guarder.rewrites.count; i++)
    apply(program->arena, &guarder.rewrites.items[i]);
}
