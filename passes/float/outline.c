// Outlining: the rest of a long `do` block becomes a function of the variables that it uses.
//
//   main = \s -> ... case f x s of t -> rest   ==>   main = \s -> ... case f x s of t -> more x t
//                                                    more = \x t -> rest
//
// Needs: to come after the last canonicalize, which would put a function with one caller back.
#include "core/edit.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/float/float.h"

enum {
  LONGEST_FUNCTION = 3000, // In nodes, as is the next.
  PIECE_SIZE = 600,
  MOST_PARAMS = 24,
};

typedef struct {
  PassContext *context;
  const Var *host;
  const Type *result;
} Outliner;

// A jump cannot leave its function. Join points are the variables that never have a value.
static bool can_move(const Outliner *outliner, const Expr *expr) {
  VarVector uses = free_variables(outliner->context->scratch, expr);
  for (size_t i = 0; i < uses.count; i++)
    if (uses.items[i]->type->kind == TYPE_NEVER)
      return false;
  return uses.count <= MOST_PARAMS;
}

static Expr *move_out(const Outliner *outliner, Expr *expr) {
  Program *program = outliner->context->program;
  Span span = outliner->host->span;
  Var *unused = void_parameter(program->arena, span);
  Binding piece = {var_new(program->arena, outliner->host->name, type_any(), span),
                   expr_lambda(program->arena, &unused, 1, expr, outliner->result)};
  piece.var->origin = (Var *)outliner->host;
  Binding lifted = lift_closure(program->arena, piece, outliner->host);
  program_define(program, lifted.var, lifted.value);
  Expr *call = piece.value->lambda.body;
  call->call.args[call->call.arg_count - 1] = atom_void();
  outliner->context->changed = true;
  return call;
}

// Works from the ends upward. Returns how much has gathered since a cut was last tried.
static size_t outline(const Outliner *outliner, Expr **slot) {
  size_t size = 1 + expr_child_count(*slot) - expr_tail_count(*slot);
  for (size_t i = 0; i < expr_tail_count(*slot); i++)
    size += outline(outliner, expr_tail(*slot, i));
  if (size < PIECE_SIZE)
    return size;
  size_t limit = (size_t)4 * LONGEST_FUNCTION;
  if (expr_size(*slot, limit) <= limit && can_move(outliner, *slot))
    *slot = move_out(outliner, *slot);
  return 0;
}

void outline_tails(PassContext *context) {
  const Program *program = context->program;
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    Binding binding = program->bindings.items[i];
    if (binding.value->kind == EXPR_LAMBDA &&
        expr_size(binding.value, LONGEST_FUNCTION) > LONGEST_FUNCTION)
      outline(&(Outliner){context, binding.var, binding.value->lambda.result},
              &binding.value->lambda.body);
  }
}
