// Walking over Core without spelling out every kind of expression.
#ifndef CORE_TRAVERSE_H
#define CORE_TRAVERSE_H

#include "core/program.h"

// Returns how many direct subexpressions there are.
static inline size_t expr_child_count(const Expr *expr) {
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    return expr->let.count + 1;
  if (expr->kind == EXPR_CASE)
    return expr->match.alt_count + 1;
  return expr->kind == EXPR_LAMBDA;
}

// Returns the place of a direct subexpression. A `let` has its values and then its body; a `case`
// has its scrutinee and then the bodies of its alternatives.
static inline Expr **expr_child(const Expr *expr, size_t index) {
  Expr *parent = (Expr *)expr;
  if (expr->kind == EXPR_LAMBDA)
    return &parent->lambda.body;
  if (expr->kind == EXPR_CASE)
    return index == 0 ? &parent->match.scrutinee : &parent->match.alts[index - 1].body;
  return index < expr->let.count ? &parent->let.bindings[index].value : &parent->let.body;
}

// The same for the subexpressions whose result is this expression's own: the body of a `let`, the
// bodies of alternatives, and the code of join points followed by their body.
size_t expr_tail_count(const Expr *expr);
Expr **expr_tail(const Expr *expr, size_t index);

// Calls `visit` on the expression and everything in it, parents first.
void for_each_expr(Expr *expr, void (*visit)(void *context, Expr *expr), void *context);

// The same for all of the program's code, leaving out its rules.
void for_each_program_expr(const Program *program, void (*visit)(void *context, Expr *expr),
                           void *context);

// Calls `visit` on each binding of the program, local ones included. `holder` is the `let` or the
// `join` that has it, or null at the top level.
typedef void BindingVisitor(void *context, const Binding *binding, const Expr *holder);
void for_each_binding(const Program *program, BindingVisitor *visit, void *context);

// Calls `visit` on each variable that this node itself uses, join points included.
static inline void for_each_operand(const Expr *expr, void (*visit)(void *context, Var *var),
                                    void *context) {
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR)
    visit(context, expr->atom.var);
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    visit(context, expr->call.function);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    if (expr->call.args[i].kind == ATOM_VAR)
      visit(context, expr->call.args[i].var);
}

// Calls `visit` on each variable that this node itself binds.
void for_each_binder(const Expr *expr, void (*visit)(void *context, Var *var), void *context);

// Calls `visit` on each use of a variable anywhere in the expression.
void for_each_use(const Expr *expr, void (*visit)(void *context, Var *var), void *context);

// Returns the local variables that the expression uses but does not bind, in order of first use.
VarVector free_variables(Arena *arena, const Expr *expr);

#endif
