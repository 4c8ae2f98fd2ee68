// Call-pattern specialisation: copy a function for the shape of some of its arguments.
//
// A shape is a constructor, or a known function with its free variables. Either way the copy takes
// the parts in place of the whole, and rebuilds the whole for canonicalize to see through:
//
//   let k = \x -> x + n in times m k a   ==>   $stimes m n a
//                                              $stimes = \m n a -> let k = \x -> k' n x in body
//                                              k' = \n x -> x + n
//
// The recursive calls in the copy pass the same shape, and so go to the copy.
//
// Needs: canonical code. Leaves: small closures and boxes for canonicalize to remove.
#include "core/clone.h"
#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/explain/explain.h"
#include "passes/float/lift.h"
#include "passes/specialise/interest.h"
#include "passes/specialise/specialise.h"
#include <string.h>

enum {
  LARGEST_FUNCTION = 1200, // In nodes.
  MOST_PARAMS = 20,
  MOST_CONSTRUCTOR_COPIES = 6,
  // A copy may pass a new function to another: `f k = g (k . h)`. This bounds such a chain.
  DEEPEST_COPY = 6,
  BASE_BUDGET = 4000, // In nodes copied in one run, besides the size of the program.
};

// A constructor or a top-level function, applied to `part_count` atoms. Zeroed, it is any value.
typedef struct {
  Constructor *constructor;
  Var *function;
  size_t part_count;
} Shape;

typedef struct {
  Var *var;
  Shape *shapes;
} Copy;

typedef struct {
  Var *var;
  Expr *value;
  Expr *scope;    // Its `let` or `join`; null at the top level.
  Expr *original; // A private copy of a function's value, from before any of it was rewritten.
  VECTOR(Copy) copies;
} Definition;
typedef VECTOR(Definition *) DefinitionVector;

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  ShapeKind kind;
  Map interests;   // See interest.h.
  Map definitions; // By variable.
  Map waiting;     // From a scope to the DefinitionVector of its bindings.
  DefinitionVector top_level;
  const Var *host;
  unsigned depth; // The copy_depth of the code that is being rewritten.
  size_t budget;
} Specialiser;

static Definition *define(Specialiser *s, Binding binding, Expr *scope) {
  Definition *definition = NEW(s->scratch, Definition);
  *definition = (Definition){.var = binding.var, .value = binding.value, .scope = scope};
  if (map_has(&s->interests, binding.var) &&
      expr_size(binding.value, LARGEST_FUNCTION) <= LARGEST_FUNCTION)
    definition->original = clone_expr(s->arena, binding.value);
  map_put(s->scratch, &s->definitions, binding.var, definition);
  DefinitionVector *queue = scope ? map_get(&s->waiting, scope) : &s->top_level;
  VECTOR_PUSH(s->scratch, queue, definition);
  return definition;
}

// Returns how many arguments `f` is given in `\x y -> f a b x y`, or SIZE_MAX for another lambda.
static size_t count_held_arguments(const Lambda *lambda) {
  const Call *call = &lambda->body->call;
  if (lambda->body->kind != EXPR_APPLY || !call->function->top_level ||
      call->arg_count < lambda->param_count)
    return SIZE_MAX;
  size_t held = call->arg_count - lambda->param_count;
  for (size_t i = 0; i < call->arg_count; i++)
    for (size_t j = 0; j < lambda->param_count; j++)
      if ((atom_as_var(call->args[i]) == lambda->params[j]) != (i == held + j))
        return SIZE_MAX;
  return held;
}

static const Lambda *top_level_lambda(const Specialiser *s, const Var *var) {
  const Definition *definition = var->top_level ? map_get(&s->definitions, var) : NULL;
  return definition && definition->value->kind == EXPR_LAMBDA ? &definition->value->lambda : NULL;
}

static bool is_partial_application(const Specialiser *s, const Lambda *lambda) {
  if (count_held_arguments(lambda) == SIZE_MAX)
    return false;
  const Lambda *callee = top_level_lambda(s, lambda->body->call.function);
  return callee && callee->param_count == lambda->body->call.arg_count;
}

// A local function gets a shape by moving its code to the top level.
static Shape function_shape(Specialiser *s, const Definition *argument, const Atom **parts) {
  if (argument->value->kind != EXPR_LAMBDA)
    return (Shape){0};
  if (!argument->scope)
    return (Shape){.function = argument->var};
  const Lambda *lambda = &argument->value->lambda;
  if (!is_partial_application(s, lambda)) {
    if (argument->scope->let.recursive ||
        expr_size(argument->value, LARGEST_FUNCTION) > LARGEST_FUNCTION)
      return (Shape){0};
    Binding lifted = lift_closure(s->arena, (Binding){argument->var, argument->value}, s->host);
    lifted.var->copy_depth = s->depth;
    define(s, lifted, NULL);
  }
  *parts = lambda->body->call.args;
  return (Shape){.function = lambda->body->call.function,
                 .part_count = count_held_arguments(lambda)};
}

// Stores where the parts of the argument are.
static Shape shape_of(Specialiser *s, Atom atom, const Atom **parts) {
  if (s->kind == SHAPE_CONSTRUCTOR && atom.kind == ATOM_CONSTRUCTOR)
    return (Shape){.constructor = atom.constructor};
  const Definition *argument = atom.kind == ATOM_VAR ? map_get(&s->definitions, atom.var) : NULL;
  if (!argument)
    return (Shape){0};
  if (s->kind == SHAPE_FUNCTION)
    return function_shape(s, argument, parts);
  if (argument->value->kind != EXPR_CONSTRUCT)
    return (Shape){0};
  *parts = argument->value->call.args;
  return (Shape){.constructor = argument->value->call.constructor,
                 .part_count = argument->value->call.arg_count};
}

static bool is_known(Shape shape) {
  return shape.constructor || shape.function;
}

static Var **copy_variables(Specialiser *s, Var *const *models, size_t count) {
  Var **vars = NEW_ARRAY(s->scratch, Var *, count);
  for (size_t i = 0; i < count; i++) {
    vars[i] = var_copy(s->arena, models[i]);
    vars[i]->evaluated = false;
  }
  return vars;
}

// Adds a parameter for each part of a shape, and returns the value that they make.
static Expr *rebuild(Specialiser *s, Shape shape, const Var *whole, VarVector *params) {
  const Lambda *callee = shape.function ? top_level_lambda(s, shape.function) : NULL;
  Var **vars = callee ? copy_variables(s, callee->params, callee->param_count)
                      : field_variables(s->arena, shape.constructor, whole);
  for (size_t i = 0; i < shape.part_count; i++) {
    vars[i]->evaluated = !callee && shape.constructor->fields[i].strict;
    VECTOR_PUSH(s->scratch, params, vars[i]);
  }
  if (!callee)
    return expr_construct(s->arena, shape.constructor,
                          atoms_of_vars(s->scratch, vars, shape.part_count));
  size_t count = callee->param_count;
  Expr *call = expr_apply(s->arena, shape.function, atoms_of_vars(s->scratch, vars, count), count,
                          callee->result);
  return expr_lambda(s->arena, vars + shape.part_count, count - shape.part_count, call,
                     callee->result);
}

static bool needs_void(const Definition *function, size_t param_count) {
  return param_count == 0 && !(function->scope && function->scope->kind == EXPR_JOIN);
}

static Expr *copy_value(Specialiser *s, const Definition *function, const Shape *shapes) {
  const Lambda *original = &function->original->lambda;
  Cloner cloner = {.arena = s->arena, .scratch = s->scratch};
  VarVector params = {0};
  BindingVector wholes = {0};
  for (size_t i = 0; i < original->param_count; i++) {
    const Var *param = original->params[i];
    if (!is_known(shapes[i])) {
      VECTOR_PUSH(s->scratch, &params, clone_binder(&cloner, param));
      continue;
    }
    remark_specialised(s->context->remarks, param);
    if (shapes[i].part_count == 0) {
      cloner_substitute(&cloner, param,
                        shapes[i].function ? atom_var(shapes[i].function)
                                           : atom_constructor(shapes[i].constructor));
    } else {
      Binding whole = {clone_binder(&cloner, param), rebuild(s, shapes[i], param, &params)};
      VECTOR_PUSH(s->scratch, &wholes, whole);
    }
  }
  if (needs_void(function, params.count))
    VECTOR_PUSH(s->scratch, &params,
                var_new(s->arena, intern("void"), type_primitive(PRIMITIVE_STATE), (Span){0}));
  Expr *body = clone_with(&cloner, original->body);
  for (size_t i = 0; i < wholes.count; i++)
    body = expr_let(s->arena, wholes.items[i].var, wholes.items[i].value, body);
  return expr_at(function->value->span,
                 expr_lambda(s->arena, params.items, params.count, body, original->result));
}

static Var *make_copy(Specialiser *s, Definition *function, Shape *shapes) {
  size_t size = expr_size(function->original, LARGEST_FUNCTION);
  if (size > s->budget || s->depth >= DEEPEST_COPY ||
      (s->kind == SHAPE_CONSTRUCTOR && function->copies.count >= MOST_CONSTRUCTOR_COPIES))
    return NULL;
  s->budget -= size;
  Binding copy = {var_copy(s->arena, function->var), copy_value(s, function, shapes)};
  copy.var->origin = function->var;
  if (function->var->role != ROLE_WORKER && function->var->role != ROLE_SPECIALISATION) {
    copy.var->role = ROLE_SPECIALISATION;
    copy.var->name = intern_format("$s%s", function->var->name);
  }
  if (copy.var->type->kind != TYPE_NEVER)
    copy.var->type = lambda_type(s->arena, &copy.value->lambda);
  copy.var->copy_depth = s->depth + (s->kind == SHAPE_FUNCTION);
  define(s, copy, function->scope);
  VECTOR_PUSH(s->scratch, &function->copies, (Copy){copy.var, shapes});
  return copy.var;
}

static Var *copy_for(Specialiser *s, Definition *function, Shape *shapes, size_t count) {
  for (size_t i = function->copies.count; i-- > 0;)
    if (memcmp(function->copies.items[i].shapes, shapes, count * sizeof(Shape)) == 0)
      return function->copies.items[i].var;
  return make_copy(s, function, shapes);
}

static void specialise_call(Specialiser *s, Call *call) {
  Definition *function = map_get(&s->definitions, call->function);
  if (!function || !function->original || call->arg_count < function->original->lambda.param_count)
    return;
  size_t count = function->original->lambda.param_count;
  const bool *wanted = map_get(&s->interests, call->function);
  Shape *shapes = NEW_ARRAY(s->scratch, Shape, count);
  AtomVector args = {0};
  bool any_known = false;
  for (size_t i = 0; i < count; i++) {
    const Atom *parts = &call->args[i];
    if (wanted[i])
      shapes[i] = shape_of(s, call->args[i], &parts);
    any_known |= is_known(shapes[i]);
    for (size_t j = 0; j < (is_known(shapes[i]) ? shapes[i].part_count : 1); j++)
      VECTOR_PUSH(s->arena, &args, parts[j]);
  }
  Var *copy = any_known && args.count <= MOST_PARAMS ? copy_for(s, function, shapes, count) : NULL;
  if (!copy)
    return;
  if (needs_void(function, args.count))
    VECTOR_PUSH(s->arena, &args, atom_void());
  for (size_t i = count; i < call->arg_count; i++)
    VECTOR_PUSH(s->arena, &args, call->args[i]);
  call->function = copy;
  call->args = args.items;
  call->arg_count = args.count;
  s->context->changed = true;
}

static void rewrite(Specialiser *s, Expr *expr);

// Rewrites the bindings of a scope from `first` on, and the copies that this adds to it.
static void rewrite_definitions(Specialiser *s, const DefinitionVector *queue, size_t first) {
  unsigned outer_depth = s->depth;
  for (size_t i = first; i < queue->count; i++) {
    const Definition *definition = queue->items[i];
    unsigned own_depth = definition->var->copy_depth;
    s->depth = own_depth > outer_depth ? own_depth : outer_depth;
    if (!definition->scope)
      s->host = definition->var;
    rewrite(s, definition->value);
  }
  s->depth = outer_depth;
}

static BindingVector bindings_of(const Specialiser *s, const DefinitionVector *queue) {
  BindingVector bindings = {0};
  for (size_t i = 0; i < queue->count; i++)
    VECTOR_PUSH(s->arena, &bindings, (Binding){queue->items[i]->var, queue->items[i]->value});
  return bindings;
}

// The values come first, since the body may move one of them to the top level.
static void rewrite_scope(Specialiser *s, Expr *expr) {
  Let *let = &expr->let;
  DefinitionVector *queue = NEW(s->scratch, DefinitionVector);
  map_put(s->scratch, &s->waiting, expr, queue);
  for (size_t i = 0; i < let->count; i++)
    define(s, let->bindings[i], expr);
  rewrite_definitions(s, queue, 0);
  size_t done = queue->count;
  rewrite(s, let->body);
  rewrite_definitions(s, queue, done);
  if (queue->count > let->count) {
    BindingVector bindings = bindings_of(s, queue);
    *let = (Let){bindings.items, bindings.count, true, let->body};
  }
}

static void rewrite(Specialiser *s, Expr *expr) {
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    specialise_call(s, &expr->call);
  else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    rewrite_scope(s, expr);
  else
    for (size_t i = 0; i < expr_child_count(expr); i++)
      rewrite(s, *expr_child(expr, i));
}

static void specialise_calls(PassContext *context, ShapeKind kind) {
  Program *program = context->program;
  Specialiser s = {.context = context, .arena = program->arena, .scratch = context->scratch};
  s.kind = kind;
  s.interests = find_interests(context->scratch, program, kind);
  s.budget = BASE_BUDGET;
  for (size_t i = 0; i < program->bindings.count; i++) {
    define(&s, program->bindings.items[i], NULL);
    s.budget += expr_size(program->bindings.items[i].value, SIZE_MAX);
  }
  rewrite_definitions(&s, &s.top_level, 0);
  program->bindings = bindings_of(&s, &s.top_level);
}

void specialise_functions(PassContext *context) {
  specialise_calls(context, SHAPE_FUNCTION);
}

void specialise_constructors(PassContext *context) {
  specialise_calls(context, SHAPE_CONSTRUCTOR);
}
