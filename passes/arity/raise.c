// Eta-expansion: a function takes at once the arguments that analysis has found it can.
//
// One partial application would hold back a function, and all that it calls, for every caller. So
// `split_arities` gives such a function a twin, and sends there each call that supplies more.
//
// Needs: nothing. Leaves: applications for canonicalize to push into the branches.
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/arity/arity.h"
#include "passes/specialise/copy.h"

// An argument's type at one call need not be its type at another.
static const Type *generalise(Arena *arena, const Type *seen, const Type *declared) {
  if (seen->kind != TYPE_NEVER && declared->kind != TYPE_NEVER && types_agree(seen, declared))
    return declared;
  if (seen->kind != TYPE_TUPLE)
    return type_is_lifted(seen) ? type_any() : seen;
  const Type **components = NEW_ARRAY(arena, const Type *, seen->arg_count);
  for (size_t i = 0; i < seen->arg_count; i++)
    components[i] = generalise(arena, seen->args[i], type_any());
  return type_tuple(arena, components, seen->arg_count);
}

// \x -> body  ==>  \x y -> let f = body in f y
static void eta_expand(Arena *arena, Binding *binding, Arity arity) {
  Expr *value = binding->value;
  Span span = binding->var->span;
  const Lambda *old = value->kind == EXPR_LAMBDA ? &value->lambda : &(Lambda){.body = value};
  Var **params = NEW_ARRAY(arena, Var *, arity.count);
  const Type *rest = binding->var->type;
  for (size_t i = 0; i < arity.count; i++, rest = type_after(rest, 1)) {
    const Type *declared = rest->kind == TYPE_FUNCTION ? rest->function.param : type_any();
    const Type *type = generalise(arena, arity.types[i], declared);
    Name name = intern(type_rep(type) == REP_VOID ? "s" : "arg");
    params[i] = i < old->param_count ? old->params[i] : var_new(arena, name, type, span);
  }
  const Type *result = generalise(arena, arity.result, rest);
  size_t added = arity.count - old->param_count;
  Var *function = var_new(arena, binding->var->name, type_any(), span);
  Expr *call = expr_apply(arena, function, atoms_of_vars(arena, params + old->param_count, added),
                          added, result);
  Expr *body = expr_let(arena, function, old->body, expr_at(span, call));
  binding->value = expr_at(value->span, expr_lambda(arena, params, arity.count, body, result));
  binding->var->type = lambda_type(arena, &binding->value->lambda);
}

typedef struct {
  PassContext *context;
  const UseIndex *index;
  const CallArities *supplied;
  const Arity *chosen; // By function number; null while `supplied` is in use.
} Expander;

static const Arity *new_arity(const Expander *expander, const Var *var) {
  if (!expander->chosen)
    return higher_arity(expander->supplied, var);
  const Function *function = function_named(expander->index, var);
  return function && expander->chosen[function->number].count ? &expander->chosen[function->number]
                                                              : NULL;
}

static void expand_in(Expander *expander, Expr *expr);

static void expand_binding(Expander *expander, Binding *binding) {
  expand_in(expander, binding->value);
  const Arity *arity = new_arity(expander, binding->var);
  if (arity) {
    eta_expand(expander->context->program->arena, binding, *arity);
    expander->context->changed = true;
  }
}

static void expand_in(Expander *expander, Expr *expr) {
  if (expr->kind == EXPR_APPLY)
    expr->call.function = counted_callee(expander->supplied, expr);
  size_t bound = expr->kind == EXPR_LET ? expr->let.count : 0;
  for (size_t i = 0; i < expr_child_count(expr); i++) {
    if (i < bound)
      expand_binding(expander, &expr->let.bindings[i]);
    else
      expand_in(expander, *expr_child(expr, i));
  }
}

static void expand_all(Expander *expander) {
  BindingVector bindings = expander->context->program->bindings;
  for (size_t i = 0; i < bindings.count; i++)
    expand_binding(expander, &bindings.items[i]);
}

static Expander analyse(PassContext *context, const Map *twins) {
  const UseIndex *index = index_uses(context->scratch, context->program);
  return (Expander){context, index, analyse_call_arity(index, twins), NULL};
}

void raise_arities(PassContext *context) {
  Expander expander = analyse(context, NULL);
  expand_all(&expander);
  if (context->changed)
    return;
  expander.chosen = find_cheap_arities(expander.index);
  expand_all(&expander);
  if (context->changed || context->program->stage == STAGE_RULES)
    return;
  expander.chosen = find_group_arities(expander.index);
  expand_all(&expander);
}

static bool is_held_back(const Expander *expander, Binding binding) {
  return binding.value->kind == EXPR_LAMBDA && !higher_arity(expander->supplied, binding.var) &&
         !binding.var->no_alloc && !binding.var->soft &&
         expr_size(binding.value, LARGEST_COPY) <= LARGEST_COPY &&
         returned_lambda(&binding.value->lambda);
}

void split_arities(PassContext *context) {
  Program *program = context->program;
  Expander expander = analyse(context, NULL);
  Map twins = {0};
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    Binding binding = program->bindings.items[i];
    if (!is_held_back(&expander, binding))
      continue;
    KnownArgument *none =
        NEW_ARRAY(context->scratch, KnownArgument, binding.value->lambda.param_count);
    Binding twin = copy_function(context, binding.var, binding, none);
    if (twin.var) {
      program_define(program, twin.var, twin.value);
      map_put(context->scratch, &twins, binding.var, twin.var);
    }
  }
  if (twins.entries.count == 0)
    return;
  expander = analyse(context, &twins);
  expand_all(&expander);
  drop_unreachable(program);
}
