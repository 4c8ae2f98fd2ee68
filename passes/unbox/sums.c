// A parameter of a sum type that has become a tag and fields is built again at each use:
//
//   case n of m { IS i -> i; _ -> big m }
//     ==>   case (case tag of { 0# -> IS a; 1# -> IP b }) of
//             IS i -> i
//             _    -> case (case tag of { 0# -> IS a; 1# -> IP b }) of m -> big m
//
// Canonicalize then turns each match into a test of the tag, so the box is built only on the paths
// that hand it on. Building it once, as is done for a product, would build it on every path.
#include "core/traverse.h"
#include "passes/unbox/convert.h"

static const UnboxedSum *sum_in(const Map *sums, Atom atom) {
  return atom.kind == ATOM_VAR ? map_get(sums, atom.var) : NULL;
}

// Builds the operands of `user` at the start of `scope`, and returns what `scope` has become.
static Expr *build_operands(Arena *arena, const Map *sums, const Expr *user, Expr *scope) {
  for (size_t i = 0; expr_is_call(user) && i < user->call.arg_count; i++) {
    const UnboxedSum *sum = sum_in(sums, user->call.args[i]);
    if (!sum)
      continue;
    Var *box = var_copy(arena, user->call.args[i].var);
    user->call.args[i] = atom_var(box);
    scope = expr_like(scope, expr_eval(arena, rebuild_sum(arena, sum, scope->span), box, scope));
  }
  return scope;
}

Expr *rebuild_sums_at_uses(Arena *arena, Arena *scratch, Map *sums, Expr *expr) {
  if (expr->kind == EXPR_ATOM && sum_in(sums, expr->atom))
    return rebuild_sum(arena, sum_in(sums, expr->atom), expr->span);
  if (expr->kind == EXPR_APPLY && map_has(sums, expr->call.function))
    return expr_unreachable(arena); // See Note [Calls that are never made].
  const Expr *scrutinee = expr->kind == EXPR_CASE ? expr->match.scrutinee : NULL;
  if (scrutinee && scrutinee->kind == EXPR_ATOM && sum_in(sums, scrutinee->atom))
    map_put(scratch, sums, expr->match.binder, sum_in(sums, scrutinee->atom));
  // A constructor has to stay a value, so its operands are built before its `let`.
  Expr *whole = build_operands(arena, sums, expr, expr);
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    if (expr->let.bindings[i].value->kind == EXPR_CONSTRUCT)
      whole = build_operands(arena, sums, expr->let.bindings[i].value, whole);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    *expr_child(expr, i) = rebuild_sums_at_uses(arena, scratch, sums, *expr_child(expr, i));
  return whole;
}
