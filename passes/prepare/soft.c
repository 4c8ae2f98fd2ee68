// Gives each soft function its cache: a mutable cell that the collector may empty.
//
//   {-# SOFT #-} f = \_ -> work
//     ==>   case newSoftVar# of cell ->
//           f = \_ -> case readSoftVar# cell of
//                       (# 0#, _ #) -> case work of r -> writeSoftVar# cell r; r
//                       (# _, r #)  -> r
//
// The cell of a top-level function is held by a top-level thunk, and so goes when the last code
// that could call the function does.
//
// Needs: STAGE_PREPARED.
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/prepare/prepare.h"

static Var *temporary(Arena *arena, const char *name, const Type *type) {
  Var *var = var_new(arena, intern(name), type, (Span){0});
  var->tagged = var->evaluated = type_is_lifted(type);
  return var;
}

// case primop args of (# s, results #) -> rest
static Expr *perform(Arena *arena, Primop primop, const Atom *args, Var **results, Expr *rest) {
  const Type *type = primop_info(primop)->result;
  VarVector vars = {0};
  for (size_t i = 0; i < type->arg_count; i++)
    VECTOR_PUSH(arena, &vars, i ? results[i - 1] : temporary(arena, "s", type->args[0]));
  Alt alt = vars.count ? alt_tuple(arena, vars.items, vars.count, rest) : alt_default(rest);
  return expr_case(arena, expr_primop(arena, primop, args), temporary(arena, "result", type), &alt,
                   1);
}

static void note_use_of(void *context, Var *var) {
  const Var **wanted = context;
  *wanted = *wanted == var ? NULL : *wanted;
}

// Optimisation may have left it with no work to share; and anyone can write the pragma.
static bool wants_cache(Binding binding) {
  const Lambda *lambda = &binding.value->lambda;
  if (!binding.var->soft || binding.value->kind != EXPR_LAMBDA || lambda->param_count != 1 ||
      takes_state(lambda) || type_rep(lambda->result) != REP_LIFTED)
    return false;
  const Var *unused = lambda->params[0];
  for_each_use(lambda->body, note_use_of, (void *)&unused);
  return unused != NULL;
}

// Returns the variable that is to hold the cell.
static Var *add_cache(Arena *arena, Lambda *lambda) {
  Var *cell = temporary(arena, "cell", type_primitive(PRIMITIVE_MUT_VAR));
  Var *result = temporary(arena, "shared", lambda->result);
  Var *read[] = {temporary(arena, "full", type_primitive(PRIMITIVE_INT)),
                 temporary(arena, "shared", lambda->result)};
  Expr *store =
      perform(arena, PRIM_SOFT_WRITE, (Atom[]){atom_var(cell), atom_var(result), atom_void()}, NULL,
              expr_var(arena, result));
  Alt alts[] = {alt_literal(atom_int(0), expr_eval(arena, lambda->body, result, store)),
                alt_default(expr_var(arena, read[1]))};
  Expr *test = expr_case(arena, expr_var(arena, read[0]), var_copy(arena, read[0]), alts, 2);
  lambda->body = perform(arena, PRIM_SOFT_READ, (Atom[]){atom_var(cell), atom_void()}, read, test);
  return cell;
}

static Expr *with_new_cell(Arena *arena, Var *cell, Expr *rest) {
  return perform(arena, PRIM_SOFT_NEW, (Atom[]){atom_void()}, &cell, rest);
}

static void cache_locals(void *arena, Expr *expr) {
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++) {
    Binding binding = expr->let.bindings[i];
    if (wants_cache(binding)) {
      Var *cell = add_cache(arena, &binding.value->lambda);
      *expr =
          *expr_like(binding.value, with_new_cell(arena, cell, COPY_ARRAY(arena, Expr, expr, 1)));
    }
    binding.var->soft = false; // The walk comes to this `let` again, under the cell.
  }
}

static void cache_top_level(Program *program, Binding binding, Constructor *box) {
  Arena *arena = program->arena;
  Lambda *lambda = &binding.value->lambda;
  Var *cell = add_cache(arena, lambda), *made = var_copy(arena, cell);
  Var *holder = var_new(arena, intern("cache"), &box->data->type, binding.var->span);
  Expr *boxed = expr_construct(arena, box, (Atom[]){atom_var(made)});
  program_define(program, holder, with_new_cell(arena, made, boxed));
  Alt alt = alt_constructor(arena, box, &cell, lambda->body);
  lambda->body =
      expr_case(arena, expr_var(arena, holder), temporary(arena, "cache", holder->type), &alt, 1);
}

void cache_soft_functions(Program *program) {
  Name name = intern("SoftCell");
  DataType *data = data_type_new(program->arena, name, name, (Span){0});
  Constructor *box = data_type_add(program->arena, data, name,
                                   &(Field){.type = type_primitive(PRIMITIVE_MUT_VAR)}, 1);
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    Binding binding = program->bindings.items[i];
    if (wants_cache(binding))
      cache_top_level(program, binding, box);
    binding.var->soft = false;
    for_each_expr(binding.value, cache_locals, program->arena);
  }
}
