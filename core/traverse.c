#include "core/traverse.h"

#include "support/map.h"

size_t expr_tail_count(const Expr *expr) {
  if (expr->kind == EXPR_CASE)
    return expr->match.alt_count;
  if (expr->kind == EXPR_JOIN)
    return expr->let.count + 1;
  return expr->kind == EXPR_LET;
}

Expr **expr_tail(const Expr *expr, size_t index) {
  if (expr->kind == EXPR_CASE)
    return &expr->match.alts[index].body;
  if (expr->kind == EXPR_JOIN && index < expr->let.count)
    return &expr->let.bindings[index].value->lambda.body;
  return &((Expr *)expr)->let.body;
}

void for_each_expr(Expr *expr, void (*visit)(void *context, Expr *expr), void *context) {
  visit(context, expr);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    for_each_expr(*expr_child(expr, i), visit, context);
}

void for_each_binder(const Expr *expr, void (*visit)(void *context, Var *var), void *context) {
  if (expr->kind == EXPR_LAMBDA) {
    for (size_t i = 0; i < expr->lambda.param_count; i++)
      visit(context, expr->lambda.params[i]);
  } else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    for (size_t i = 0; i < expr->let.count; i++)
      visit(context, expr->let.bindings[i].var);
  } else if (expr->kind == EXPR_CASE) {
    visit(context, expr->match.binder);
    for (size_t i = 0; i < expr->match.alt_count; i++)
      for (size_t j = 0; j < expr->match.alts[i].var_count; j++)
        visit(context, expr->match.alts[i].vars[j]);
  }
}

void for_each_use(const Expr *expr, void (*visit)(void *context, Var *var), void *context) {
  // The last child continues the loop, since a body is a long chain of `let` and `case`.
  for (size_t count = 0; (count = expr_child_count(expr)); expr = *expr_child(expr, count - 1))
    for (size_t i = 0; i + 1 < count; i++)
      for_each_use(*expr_child(expr, i), visit, context);
  for_each_operand(expr, visit, context);
}

// Binders are unique and are met before their uses, so one set serves for "bound" and "listed".
typedef struct {
  Arena *arena, scratch;
  Map seen;
  VarVector found;
} FreeSearch;

static void note_binder(void *context, Var *var) {
  FreeSearch *search = context;
  map_add(&search->scratch, &search->seen, var);
}

static void note_use(void *context, Var *var) {
  FreeSearch *search = context;
  if (!var->top_level && map_add(&search->scratch, &search->seen, var))
    VECTOR_PUSH(search->arena, &search->found, var);
}

static void note_node(void *context, Expr *expr) {
  for_each_binder(expr, note_binder, context);
  for_each_operand(expr, note_use, context);
}

VarVector free_variables(Arena *arena, const Expr *expr) {
  FreeSearch search = {.arena = arena};
  for_each_expr((Expr *)expr, note_node, &search);
  arena_release(&search.scratch);
  return search.found;
}

static void visit_local_bindings(const Expr *expr, BindingVisitor *visit, void *context) {
  for (size_t i = 0; (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) && i < expr->let.count;
       i++)
    visit(context, &expr->let.bindings[i], expr);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    visit_local_bindings(*expr_child(expr, i), visit, context);
}

void for_each_binding(const Program *program, BindingVisitor *visit, void *context) {
  FOR_EACH (const Binding, binding, program->bindings) {
    visit(context, binding, NULL);
    visit_local_bindings(binding->value, visit, context);
  }
}

void for_each_program_expr(const Program *program, void (*visit)(void *context, Expr *expr),
                           void *context) {
  for (size_t i = 0; i < program->bindings.count; i++)
    for_each_expr(program->bindings.items[i].value, visit, context);
}
