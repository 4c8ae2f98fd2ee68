#include "core/clone.h"

#include "core/properties.h"
#include "core/traverse.h"

void cloner_substitute(Cloner *cloner, const Var *var, Atom atom) {
  map_put(cloner->scratch, &cloner->substitution, var, COPY_ARRAY(cloner->scratch, Atom, &atom, 1));
}

Var *clone_binder(Cloner *cloner, const Var *var) {
  Var *copy = var_copy(cloner->arena, var);
  cloner_substitute(cloner, var, atom_var(copy));
  return copy;
}

Atom clone_atom(const Cloner *cloner, Atom atom) {
  const Atom *found = atom.kind == ATOM_VAR ? map_get(&cloner->substitution, atom.var) : NULL;
  return found ? *found : atom;
}

static Var **clone_binders(Cloner *cloner, Var *const *vars, size_t count) {
  Var **copies = NEW_ARRAY(cloner->arena, Var *, count);
  for (size_t i = 0; i < count; i++)
    copies[i] = clone_binder(cloner, vars[i]);
  return copies;
}

void replace_callee(Arena *arena, Expr *expr, Atom callee) {
  Var *function = atom_as_var(callee);
  if (!function) {
    *expr = *expr_unreachable(arena);
  } else if (expr->kind == EXPR_JUMP || function->type == expr->call.function->type ||
             call_fits_type(&expr->call, function->type)) {
    expr->call.function = function;
  } else { // See Note [Calls that are never made].
    Expr *call = COPY_ARRAY(arena, Expr, expr, 1);
    Var *untyped = call->call.function = var_new(arena, function->name, type_any(), expr->span);
    *expr = *expr_like(call, expr_eval(arena, expr_var(arena, function), untyped, call));
  }
}

static void clone_operands(Cloner *cloner, Expr *copy) {
  Call *call = &copy->call;
  call->args = COPY_ARRAY(cloner->arena, Atom, call->args, call->arg_count);
  for (size_t i = 0; i < call->arg_count; i++)
    call->args[i] = clone_atom(cloner, call->args[i]);
  if (copy->kind == EXPR_APPLY || copy->kind == EXPR_JUMP)
    replace_callee(cloner->arena, copy, clone_atom(cloner, atom_var(call->function)));
}

static void clone_let(Cloner *cloner, Let *let) {
  let->bindings = COPY_ARRAY(cloner->arena, Binding, let->bindings, let->count);
  for (size_t i = 0; i < let->count; i++)
    let->bindings[i].var = clone_binder(cloner, let->bindings[i].var);
}

static void clone_case(Cloner *cloner, Case *match) {
  match->binder = clone_binder(cloner, match->binder);
  match->alts = COPY_ARRAY(cloner->arena, Alt, match->alts, match->alt_count);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++)
    alt->vars = clone_binders(cloner, alt->vars, alt->var_count);
}

Expr *clone_with(Cloner *cloner, const Expr *expr) {
  Expr *copy = COPY_ARRAY(cloner->arena, Expr, expr, 1);
  if (expr->kind == EXPR_ATOM)
    copy->atom = clone_atom(cloner, expr->atom);
  else if (expr_is_call(expr))
    clone_operands(cloner, copy);
  else if (expr->kind == EXPR_LAMBDA)
    copy->lambda.params = clone_binders(cloner, expr->lambda.params, expr->lambda.param_count);
  else if (expr->kind == EXPR_CASE)
    clone_case(cloner, &copy->match);
  else
    clone_let(cloner, &copy->let);
  for (size_t i = 0; i < expr_child_count(expr); i++) // A call has none, whatever it has become.
    *expr_child(copy, i) = clone_with(cloner, *expr_child(copy, i));
  return copy;
}

Expr *clone_expr(Arena *arena, const Expr *expr) {
  Arena scratch = {0};
  Cloner cloner = {.arena = arena, .scratch = &scratch};
  Expr *copy = clone_with(&cloner, expr);
  arena_release(&scratch);
  return copy;
}
