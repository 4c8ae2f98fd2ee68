// At -O0, GHC turns each generator of a list comprehension into a recursive function, which no
// rule can fuse. This recovers the `build` and `foldr` that the source frontend would have made.
//
//   h = \us -> case us of { [] -> []; x : rest -> let t = h rest in e : t }
//   ==>
//   h = \us -> build (\cons nil -> foldr (\x r -> let t = r in cons e t) nil us)
//
// A later generator is a function of the same shape inside the first, which ends with `h rest` in
// place of `[]`. The rewrite is tried on a copy, and is kept only if every list that is left over
// was made here and is used only as a tail of the result.
#include "frontend/explicit/ghc/adapter.h"

#include "core/clone.h"
#include "core/traverse.h"

typedef struct {
  size_t uses, uses_as_tail;
  bool is_bound_here; // By a `let` on the way to a tail of the result.
  const Var *rest;    // For a generator: the rest of its list,
  Var *folded_rest;   // and what stands for calling it on that.
} Facts;

typedef struct {
  Reader *reader;
  Arena arena;
  Map facts;
  const Constructor *nil_constructor, *cons_constructor;
  Var *foldr, *cons, *nil;
} Recovery;

static Facts *facts_of(Recovery *recovery, const Var *var) {
  if (!map_has(&recovery->facts, var))
    map_put(&recovery->arena, &recovery->facts, var, NEW(&recovery->arena, Facts));
  return map_get(&recovery->facts, var);
}

static void count_use(void *context, Var *var) {
  facts_of(context, var)->uses++;
}

static bool is_only_a_tail(Recovery *recovery, const Var *var) {
  return facts_of(recovery, var)->uses == facts_of(recovery, var)->uses_as_tail;
}

static Var *fresh(Recovery *recovery, const char *name, Span span) {
  return var_new(recovery->reader->arena, intern(name), type_any(), span);
}

static bool is_generator(const Recovery *recovery, Binding binding) {
  const Expr *value = binding.value;
  if (binding.var->role != ROLE_GENERATED || value->kind != EXPR_LAMBDA ||
      value->lambda.param_count != 1 || value->lambda.body->kind != EXPR_CASE)
    return false;
  const Case *match = &value->lambda.body->match;
  return match->scrutinee->kind == EXPR_ATOM &&
         atom_as_var(match->scrutinee->atom) == value->lambda.params[0] && match->alt_count == 2 &&
         match->alts[0].constructor == recovery->nil_constructor &&
         match->alts[1].constructor == recovery->cons_constructor;
}

// Each of the abstract_ functions makes a list end in `cons` and `nil`, and tells whether it could.
static bool abstract_list(Recovery *recovery, Expr *expr);

static bool abstract_tail(Recovery *recovery, Atom *tail) {
  if (tail->kind == ATOM_CONSTRUCTOR && tail->constructor == recovery->nil_constructor) {
    *tail = atom_var(recovery->nil);
    return true;
  }
  Facts *facts = tail->kind == ATOM_VAR ? facts_of(recovery, tail->var) : NULL;
  return facts && facts->is_bound_here && ++facts->uses_as_tail;
}

static bool abstract_call(Recovery *recovery, Expr *expr) {
  Facts *callee = facts_of(recovery, expr->call.function);
  if (expr->call.arg_count != 1 || !(callee->rest || callee->is_bound_here))
    return false;
  callee->uses_as_tail++;
  expr->call.result = type_any();
  if (!callee->rest)
    return true;
  if (atom_as_var(expr->call.args[0]) != callee->rest)
    return false;
  facts_of(recovery, callee->rest)->uses_as_tail++;
  *expr = *expr_at(expr->span, expr_var(recovery->reader->arena, callee->folded_rest));
  return true;
}

static bool abstract_generator(Recovery *recovery, Binding binding) {
  Arena *arena = recovery->reader->arena;
  Lambda *lambda = &binding.value->lambda;
  const Case *match = &lambda->body->match;
  Span span = binding.var->span;
  Var *list = lambda->params[0], *step = fresh(recovery, "step", span);
  Var *end = fresh(recovery, "end", span), *const *cell = match->alts[1].vars;
  Facts *facts = facts_of(recovery, binding.var);
  facts->rest = cell[1];
  facts->folded_rest = fresh(recovery, "rest", span);
  if (!abstract_list(recovery, match->alts[0].body) ||
      !abstract_list(recovery, match->alts[1].body))
    return false;

  Var *params[] = {cell[0], facts->folded_rest};
  Atom args[] = {atom_var(step), atom_var(end), atom_var(list)};
  Expr *fold = expr_at(span, expr_apply(arena, recovery->foldr, args, LENGTH(args), type_any()));
  lambda->body =
      expr_let(arena, step, expr_lambda(arena, params, 2, match->alts[1].body, type_any()),
               expr_let(arena, end, match->alts[0].body, fold));
  lambda->result = type_any();
  return is_only_a_tail(recovery, binding.var) && is_only_a_tail(recovery, cell[1]) &&
         facts_of(recovery, list)->uses == 1 && facts_of(recovery, match->binder)->uses == 0;
}

// What the body uses as a tail must itself be abstracted; any other binding is left alone.
static bool abstract_let(Recovery *recovery, Let *let) {
  Binding binding = let->bindings[0];
  bool generates = let->recursive && let->count == 1 && is_generator(recovery, binding);
  Facts *facts = facts_of(recovery, binding.var);
  facts->is_bound_here = generates || (!let->recursive && binding.value->kind != EXPR_LAMBDA);
  if (!abstract_list(recovery, let->body))
    return false;
  if (facts->uses_as_tail == 0)
    return true;
  binding.var->type = type_any();
  facts->is_bound_here = let->recursive = false;
  return generates
             ? abstract_generator(recovery, binding)
             : is_only_a_tail(recovery, binding.var) && abstract_list(recovery, binding.value);
}

static bool abstract_list(Recovery *recovery, Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    return abstract_tail(recovery, &expr->atom);
  if (expr->kind == EXPR_APPLY)
    return abstract_call(recovery, expr);
  if (expr->kind == EXPR_LET)
    return abstract_let(recovery, &expr->let);
  if (expr->kind == EXPR_CONSTRUCT && expr->call.constructor == recovery->cons_constructor) {
    bool done = abstract_tail(recovery, &expr->call.args[1]);
    *expr = *expr_at(expr->span, expr_apply(recovery->reader->arena, recovery->cons,
                                            expr->call.args, 2, type_any()));
    return done;
  }
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (!abstract_list(recovery, *expr_tail(expr, i)))
      return false;
  return expr->kind == EXPR_CASE || expr->kind == EXPR_JOIN || expr->kind == EXPR_JUMP;
}

static Var *library_function(Reader *reader, const char *name, Span span) {
  const Meaning *meaning = resolve_value(reader, (Spelling){intern(name), span});
  return meaning->in_library ? meaning->atom.var : NULL;
}

// Tells whether the binding was a comprehension, and so is no longer recursive.
static bool recover(Recovery *recovery, Binding *binding) {
  if (!is_generator(recovery, *binding))
    return false;
  Arena *arena = recovery->reader->arena;
  Span span = binding->var->span;
  Var *build = library_function(recovery->reader, "GHC.Base.build", span);
  recovery->foldr = library_function(recovery->reader, "GHC.Base.foldr", span);
  recovery->cons = fresh(recovery, "cons", span);
  recovery->nil = fresh(recovery, "nil", span);
  recovery->facts = (Map){0};
  Expr *copy = clone_expr(arena, binding->value);
  for_each_use(copy, count_use, recovery);
  if (!build || !recovery->foldr || !abstract_generator(recovery, (Binding){binding->var, copy}))
    return false;

  Lambda *lambda = &copy->lambda;
  Var *params[] = {recovery->cons, recovery->nil}, *producer = fresh(recovery, "produce", span);
  lambda->result = binding->value->lambda.result;
  lambda->body = expr_let(
      arena, producer, expr_lambda(arena, params, LENGTH(params), lambda->body, type_any()),
      expr_at(span, expr_apply(arena, build, (Atom[]){atom_var(producer)}, 1, lambda->result)));
  binding->value = copy;
  return true;
}

static void recover_local(void *context, Expr *expr) {
  if (expr->kind == EXPR_LET && expr->let.recursive && expr->let.count == 1 &&
      recover(context, expr->let.bindings))
    expr->let.recursive = false;
}

void recover_comprehensions(Reader *reader, Binding *binding) {
  const ModuleSet *modules = library_modules(reader->library);
  Recovery recovery = {.reader = reader,
                       .nil_constructor = library_constructor(reader->library, modules->nil),
                       .cons_constructor = library_constructor(reader->library, modules->cons)};
  recover(&recovery, binding);
  for_each_expr(binding->value, recover_local, &recovery);
  arena_release(&recovery.arena);
}
