// In a program that never catches, an offer of an exception to a handler always comes back:
//
//   throw# e s   ==>   s
//
// Then the exception is dead code, with all its classes, and the program pays nothing for them.
//
// Needs: nothing. Leaves: Program.has_handlers exact, until more code dies.
#include "passes/unhandled.h"

#include "core/reach.h"
#include "core/traverse.h"

static void drop_throw(void *context, Expr *expr) {
  if (expr->kind != EXPR_PRIMOP || expr->call.primop != PRIM_THROW)
    return;
  expr->atom = expr->call.args[1];
  expr->kind = EXPR_ATOM;
  ((PassContext *)context)->changed = true;
}

void drop_unhandled_throws(PassContext *context) {
  Program *program = context->program;
  find_handlers(program);
  if (!program->has_handlers)
    for_each_program_expr(program, drop_throw, context);
}
