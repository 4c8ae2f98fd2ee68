// Building expressions, and asking for their types.
#include "core/expr.h"

static Expr *expr_new(Arena *arena, ExprKind kind) {
  Expr *expr = NEW(arena, Expr);
  expr->kind = kind;
  return expr;
}

static Expr *call_new(Arena *arena, ExprKind kind, const Atom *args, size_t count) {
  Expr *expr = expr_new(arena, kind);
  expr->call.args = COPY_ARRAY(arena, Atom, args, count);
  expr->call.arg_count = count;
  return expr;
}

static Expr *let_new(Arena *arena, ExprKind kind, const Binding *bindings, size_t count,
                     bool recursive, Expr *body) {
  Expr *expr = expr_new(arena, kind);
  expr->let = (Let){COPY_ARRAY(arena, Binding, bindings, count), count, recursive, body};
  return expr;
}

Expr *expr_atom(Arena *arena, Atom atom) {
  Expr *expr = expr_new(arena, EXPR_ATOM);
  expr->atom = atom;
  return expr;
}

Expr *expr_var(Arena *arena, Var *var) {
  return expr_atom(arena, atom_var(var));
}

Expr *expr_apply(Arena *arena, Var *function, const Atom *args, size_t count, const Type *result) {
  Expr *expr = call_new(arena, EXPR_APPLY, args, count);
  expr->call.function = function;
  expr->call.result = result;
  return expr;
}

Expr *expr_primop(Arena *arena, Primop primop, const Atom *args) {
  Expr *expr = call_new(arena, EXPR_PRIMOP, args, primop_info(primop)->arity);
  expr->call.primop = primop;
  return expr;
}

Expr *expr_foreign(Arena *arena, const Foreign *foreign, const Atom *args, size_t count) {
  Expr *expr = call_new(arena, EXPR_FOREIGN, args, count);
  expr->call.foreign = foreign;
  return expr;
}

Expr *expr_construct(Arena *arena, Constructor *constructor, const Atom *args) {
  if (constructor->field_count == 0)
    return expr_atom(arena, atom_constructor(constructor));
  Expr *expr = call_new(arena, EXPR_CONSTRUCT, args, constructor->field_count);
  expr->call.constructor = constructor;
  return expr;
}

Expr *expr_tuple(Arena *arena, const Atom *args, size_t count) {
  return call_new(arena, EXPR_TUPLE, args, count);
}

Expr *expr_jump(Arena *arena, Var *target, const Atom *args, size_t count) {
  Expr *expr = call_new(arena, EXPR_JUMP, args, count);
  expr->call.function = target;
  return expr;
}

Expr *expr_lambda(Arena *arena, Var *const *params, size_t count, Expr *body, const Type *result) {
  Expr *expr = expr_new(arena, EXPR_LAMBDA);
  expr->lambda = (Lambda){COPY_ARRAY(arena, Var *, params, count), count, body, result};
  return expr;
}

Expr *expr_let(Arena *arena, Var *var, Expr *value, Expr *body) {
  return let_new(arena, EXPR_LET, &(Binding){var, value}, 1, false, body);
}

Expr *expr_letrec(Arena *arena, const Binding *bindings, size_t count, Expr *body) {
  return let_new(arena, EXPR_LET, bindings, count, true, body);
}

Expr *expr_join(Arena *arena, Var *label, Var *const *params, size_t count, Expr *code,
                Expr *body) {
  Binding binding = {label, expr_lambda(arena, params, count, code, type_never())};
  return let_new(arena, EXPR_JOIN, &binding, 1, false, body);
}

Expr *expr_joinrec(Arena *arena, const Binding *bindings, size_t count, Expr *body) {
  return let_new(arena, EXPR_JOIN, bindings, count, true, body);
}

Expr *expr_case(Arena *arena, Expr *scrutinee, Var *binder, const Alt *alts, size_t count) {
  Expr *expr = expr_new(arena, EXPR_CASE);
  expr->match = (Case){scrutinee, binder, COPY_ARRAY(arena, Alt, alts, count), count};
  return expr;
}

Expr *expr_eval(Arena *arena, Expr *scrutinee, Var *binder, Expr *body) {
  Alt alt = alt_default(body);
  return expr_case(arena, scrutinee, binder, &alt, 1);
}

Expr *expr_bind(Arena *arena, Var *var, Expr *value, Expr *body) {
  return type_is_lifted(var->type) ? expr_let(arena, var, value, body)
                                   : expr_eval(arena, value, var, body);
}

Expr *expr_unreachable(Arena *arena) {
  static const char MESSAGE[] =
      "internal error: reached code that was taken to be dead (or a wrong unsafeCoerce)";
  Atom message = atom_string(arena, MESSAGE, sizeof MESSAGE - 1);
  return expr_primop(arena, PRIM_FAIL, &message);
}

Expr *expr_at(Span span, Expr *expr) {
  expr->span = span;
  return expr;
}

Expr *expr_like(const Expr *model, Expr *expr) {
  expr->inlined = model->inlined;
  return expr_at(model->span, expr);
}

Alt alt_constructor(Arena *arena, Constructor *constructor, Var *const *vars, Expr *body) {
  Alt alt = alt_tuple(arena, vars, constructor->field_count, body);
  alt.kind = ALT_CONSTRUCTOR;
  alt.constructor = constructor;
  return alt;
}

Alt alt_tuple(Arena *arena, Var *const *vars, size_t count, Expr *body) {
  Var **copy = COPY_ARRAY(arena, Var *, vars, count);
  return (Alt){.kind = ALT_TUPLE, .vars = copy, .var_count = count, .body = body};
}

Alt alt_literal(Atom literal, Expr *body) {
  return (Alt){.kind = ALT_LITERAL, .literal = literal, .body = body};
}

Alt alt_default(Expr *body) {
  return (Alt){.kind = ALT_DEFAULT, .body = body};
}

static const Type *tuple_type(Arena *arena, const Call *tuple) {
  const Type **components = NEW_ARRAY(arena, const Type *, tuple->arg_count);
  for (size_t i = 0; i < tuple->arg_count; i++)
    components[i] = atom_type(tuple->args[i]);
  return type_tuple(arena, components, tuple->arg_count);
}

static const Type *join_type(Arena *arena, const Let *join) {
  const Type *type = expr_type(arena, join->body);
  for (size_t i = 0; i < join->count && type->kind == TYPE_NEVER; i++)
    type = expr_type(arena, join->bindings[i].value->lambda.body);
  return type;
}

static const Type *case_type(Arena *arena, const Case *match) {
  const Type *type = type_never();
  for (size_t i = 0; i < match->alt_count && type->kind == TYPE_NEVER; i++)
    type = expr_type(arena, match->alts[i].body);
  return type;
}

const Type *expr_type(Arena *arena, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_ATOM:
    return atom_type(expr->atom);
  case EXPR_APPLY:
    return expr->call.result;
  case EXPR_PRIMOP:
    return primop_info(expr->call.primop)->result;
  case EXPR_FOREIGN:
    return foreign_result_type(arena, expr->call.foreign);
  case EXPR_CONSTRUCT:
    return &expr->call.constructor->data->type;
  case EXPR_TUPLE:
    return tuple_type(arena, &expr->call);
  case EXPR_LAMBDA:
    return lambda_type(arena, &expr->lambda);
  case EXPR_LET:
    return expr_type(arena, expr->let.body);
  case EXPR_JOIN:
    return join_type(arena, &expr->let);
  case EXPR_CASE:
    return case_type(arena, &expr->match);
  case EXPR_JUMP:
    break;
  }
  return type_never();
}

const Type *lambda_type(Arena *arena, const Lambda *lambda) {
  const Type *type = lambda->result;
  for (size_t i = lambda->param_count; i-- > 0;)
    type = type_function(arena, lambda->params[i]->type, type);
  return type;
}

bool is_active(Activation activation, int phase) {
  switch (activation.kind) {
  case ACTIVE_FROM:
    return phase <= activation.phase;
  case ACTIVE_BEFORE:
    return phase > activation.phase;
  case ACTIVE_ALWAYS:
    break;
  }
  return true;
}
