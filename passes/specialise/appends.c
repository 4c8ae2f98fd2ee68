// Appending without copying: the back of a `++` goes into the code that builds its front.
//
//   render (Add a b) = render a ++ '+' : render b
//     ==>  render (Add a b)        = $srender a ('+' : render b)
//          $srender (Add a b) rest = $srender a ('+' : $srender b rest)
//
// The text is then built once, and not once for each level of the tree. This is what `ShowS` does
// by hand; see Wadler, "The concatenate vanishes".
//
// Needs: canonical code, from which shared work has floated. Leaves: dead `let`s.
#include "core/clone.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "core/uses.h"
#include "passes/budget.h"
#include "passes/specialise/copy.h"
#include "passes/specialise/specialise.h"

enum { MOST_ROUNDS = 6 }; // Each reaches one call deeper.

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  const UseIndex *index;
  Var *append;
  const Var *host;
  Map copies;           // From a function to its copy, or to itself if it gets none.
  Map appenders;        // The copies.
  BindingVector wanted; // Copies that are still to be made, with the values of their originals.
  Map spread;           // Variables that have more uses than the index knows.
} Appender;

// Tells whether the result is some cells before the last operand. The expression is a list, except
// in a branch that a GADT rules out.
static bool ends_in_operand(const Appender *a, const Expr *expr) {
  if (expr->kind != EXPR_APPLY)
    return expr->kind == EXPR_CONSTRUCT && is_list_type(expr->call.constructor->data);
  const Var *function = expr->call.function;
  return function->trait == TRAIT_APPENDS || map_has(&a->appenders, function) ||
         (function->trait == TRAIT_UNPACKS_STRING && expr->call.arg_count == 2);
}

static bool builds_cells(const Appender *a, const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (builds_cells(a, *expr_tail(expr, i)))
      return true;
  return ends_in_operand(a, expr);
}

static Expr *call_append(const Appender *a, Atom front, Atom back) {
  return expr_apply(a->arena, a->append, (Atom[]){front, back}, 2, type_after(a->append->type, 2));
}

// e  ==>  let front = e in front ++ back
static Expr *copying(const Appender *a, Expr *list, Atom back) {
  Var *front = var_new(a->arena, intern("front"), atom_type(back), list->span);
  return expr_like(list, expr_let(a->arena, front, list,
                                  expr_like(list, call_append(a, atom_var(front), back))));
}

// Returns the copy of the callee that takes a back, or null.
static Var *appender_for(Appender *a, const Expr *call) {
  const Function *callee = call->kind == EXPR_APPLY ? known_callee(a->index, call) : NULL;
  if (!callee || !callee->var->top_level)
    return NULL;
  Var *var = callee->var, *copy = map_get(&a->copies, var);
  if (copy)
    return copy == var ? NULL : copy;
  size_t size = expr_size(callee->value, LARGEST_COPY);
  bool pays = var->inlining != INLINE_NEVER && !var->soft && size <= LARGEST_COPY &&
              builds_cells(a, callee->lambda->body) && spend_on_copy(a->host, var, size);
  copy = pays ? name_copy(a->arena, var, a->host, true) : var;
  map_put(a->scratch, &a->copies, var, copy);
  if (!pays)
    return NULL;
  map_add(a->scratch, &a->appenders, copy);
  VECTOR_PUSH(a->scratch, &a->wanted, (Binding){copy, callee->value});
  return copy;
}

// \x -> e  ==>  \x rest -> e ++ rest, which the next round rewrites. It waits for the end of this
// one, since the original may be what is being rewritten.
static void define_appender(const Appender *a, Binding wanted) {
  Expr *value = clone_expr(a->arena, wanted.value);
  Lambda *lambda = &value->lambda;
  VarVector params = {lambda->params, lambda->param_count, lambda->param_count};
  Var *rest = var_new(a->arena, intern("rest"), lambda->result, wanted.var->span);
  VECTOR_PUSH(a->arena, &params, rest);
  *lambda =
      (Lambda){params.items, params.count, copying(a, lambda->body, atom_var(rest)), rest->type};
  wanted.var->type = lambda_type(a->arena, lambda);
  program_define(a->context->program, wanted.var, value);
}

// Returns the value of a list that can move to its only use without being computed again, or null.
static Expr *movable_value(const Appender *a, Atom list) {
  const Var *var = atom_as_var(list);
  const VarInfo *info = var && !var->top_level ? var_info(a->index, var) : NULL;
  if (!info || !info->value || info->use_count != 1 || map_has(&a->spread, var) ||
      var->inlining == INLINE_NEVER)
    return NULL;
  return is_used_within(a->index, var, info->uses, WITHIN_LOOP | WITHIN_FUNCTION) ? NULL
                                                                                  : info->value;
}

static bool gains(Appender *a, const Expr *expr) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (gains(a, *expr_tail(expr, i)))
      return true;
  return ends_in_operand(a, expr) || appender_for(a, expr);
}

static void append_at_ends(Appender *a, Expr *expr, Atom back);

// Returns `front ++ back`.
static Expr *appended(Appender *a, Atom front, Atom back) {
  if (front.kind == ATOM_CONSTRUCTOR)
    return expr_atom(a->arena, back);
  Expr *value = movable_value(a, front);
  if (!value || !gains(a, value))
    return call_append(a, front, back);
  Expr *moved = COPY_ARRAY(a->arena, Expr, value, 1);
  *value = *expr_unreachable(a->arena);
  if (back.kind == ATOM_VAR)
    map_add(a->scratch, &a->spread, back.var);
  append_at_ends(a, moved, back);
  a->context->changed = true;
  return moved;
}

static void append_at_ends(Appender *a, Expr *expr, Atom back) {
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    append_at_ends(a, *expr_tail(expr, i), back);
  if (!is_returning_end(expr))
    return;
  Expr *end = COPY_ARRAY(a->arena, Expr, expr, 1);
  Call *call = &end->call;
  if (end->kind == EXPR_ATOM) {
    *expr = *expr_like(end, appended(a, end->atom, back));
  } else if (ends_in_operand(a, end)) {
    Atom *last = &call->args[call->arg_count - 1];
    Var *rest = var_new(a->arena, intern("rest"), atom_type(back), end->span);
    *expr = *expr_let(a->arena, rest, expr_like(end, appended(a, *last, back)), end);
    *last = atom_var(rest);
  } else if (appender_for(a, end)) {
    AtomVector args = {call->args, call->arg_count, call->arg_count};
    VECTOR_PUSH(a->arena, &args, back);
    *expr = *expr_like(
        end, expr_apply(a->arena, appender_for(a, end), args.items, args.count, call->result));
  } else {
    *expr = *copying(a, end, back);
  }
}

// A body comes before the values that it uses, so that the outermost `++` goes first.
static void visit(Appender *a, Expr *expr) {
  while (expr->kind == EXPR_APPLY && expr->call.function->trait == TRAIT_APPENDS &&
         expr->call.arg_count == 2) {
    a->append = expr->call.function;
    const Expr *value = movable_value(a, expr->call.args[0]);
    if (!value || !gains(a, value))
      break;
    *expr = *appended(a, expr->call.args[0], expr->call.args[1]);
  }
  for (size_t i = expr_child_count(expr); i-- > 0;)
    visit(a, *expr_child(expr, i));
}

void specialise_appends(PassContext *context) {
  Program *program = context->program;
  Appender a = {.context = context, .arena = program->arena, .scratch = context->scratch};
  for (size_t round = 0, done = 0; round < MOST_ROUNDS && done < program->bindings.count; round++) {
    a.index = index_uses(a.scratch, program);
    for (size_t count = program->bindings.count; done < count; done++) {
      a.host = program->bindings.items[done].var;
      visit(&a, program->bindings.items[done].value);
    }
    FOR_EACH (Binding, wanted, a.wanted)
      define_appender(&a, *wanted);
    a.wanted.count = 0;
  }
}
