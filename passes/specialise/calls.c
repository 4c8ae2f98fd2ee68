// Call-pattern specialisation: copy a function for the pattern of some of its arguments.
//
// A pattern is a constructor, or a known function with its free variables. Either way the copy
// takes the parts in place of the whole, and rebuilds the whole for canonicalize to see through:
//
//   let k = \x -> x + n in times m k a   ==>   $stimes m n a
//                                              $stimes = \m n a -> let k = \x -> k' n x in body
//                                              k' = \n x -> x + n
//
// The recursive calls in the copy pass the same pattern, and so go to the copy.
//
// Needs: canonical code. Leaves: small closures and boxes for canonicalize to remove.
#include "core/clone.h"
#include "core/edit.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/analysis/interest.h"
#include "passes/float/float.h"
#include "passes/specialise/copy.h"
#include "passes/specialise/specialise.h"
#include <string.h>

enum {
  MOST_PARAMS = 20,
  MOST_CONSTRUCTOR_COPIES = 6,
  // A copy may pass a new function to another: `f k = g (k . h)`. This bounds such a chain.
  LAST_GENERATION = 6,
};

// A constructor or a top-level function, applied to `part_count` atoms. Zeroed, it is any value.
typedef struct {
  Constructor *constructor;
  Var *function;
  size_t part_count;
} CallPattern;

typedef struct {
  Var *var;
  CallPattern *patterns;
} PatternCopy;

typedef struct {
  Var *var;
  Expr *value;
  Expr *scope;        // Its `let` or `join`; null at the top level.
  Expr *original;     // A private copy of a function's value, from before any of it was rewritten.
  const bool *wanted; // Which of its arguments it would gain from knowing.
  VECTOR(PatternCopy) copies;
} KnownBinding;
typedef VECTOR(KnownBinding *) KnownBindingVector;

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  InterestKind kind;
  const UseIndex *index;
  const bool *const *interests;
  Map definitions; // By variable.
  Map waiting;     // From a scope to the KnownBindingVector of its bindings.
  KnownBindingVector top_level;
  const Var *host;
  unsigned generation; // The generation of the code that is being rewritten.
} CallSpecialiser;

static KnownBinding *define(CallSpecialiser *s, Binding binding, Expr *scope) {
  KnownBinding *definition = NEW(s->scratch, KnownBinding);
  *definition = (KnownBinding){.var = binding.var, .value = binding.value, .scope = scope};
  const Function *function = function_named(s->index, binding.var);
  definition->wanted = function ? s->interests[function->number] : NULL;
  if (definition->wanted && expr_size(binding.value, LARGEST_COPY) <= LARGEST_COPY)
    definition->original = clone_expr(s->arena, binding.value);
  map_put(s->scratch, &s->definitions, binding.var, definition);
  KnownBindingVector *queue = scope ? map_get(&s->waiting, scope) : &s->top_level;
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

static const Lambda *top_level_lambda(const CallSpecialiser *s, const Var *var) {
  const KnownBinding *definition = var->top_level ? map_get(&s->definitions, var) : NULL;
  return definition && definition->value->kind == EXPR_LAMBDA ? &definition->value->lambda : NULL;
}

static bool is_eta_expansion(const CallSpecialiser *s, const Lambda *lambda) {
  if (count_held_arguments(lambda) == SIZE_MAX)
    return false;
  const Lambda *callee = top_level_lambda(s, lambda->body->call.function);
  return callee && callee->param_count == lambda->body->call.arg_count;
}

// A local function gets a pattern by moving its code to the top level.
static CallPattern function_pattern(CallSpecialiser *s, const KnownBinding *argument,
                                    const Atom **parts) {
  if (argument->value->kind != EXPR_LAMBDA)
    return (CallPattern){0};
  if (!argument->scope)
    return (CallPattern){.function = argument->var};
  const Lambda *lambda = &argument->value->lambda;
  if (!is_eta_expansion(s, lambda)) {
    if (argument->scope->let.recursive || argument->var->soft ||
        expr_size(argument->value, LARGEST_COPY) > LARGEST_COPY)
      return (CallPattern){0};
    Binding lifted = lift_closure(s->arena, (Binding){argument->var, argument->value}, s->host);
    lifted.var->generation = s->generation;
    define(s, lifted, NULL);
  }
  *parts = lambda->body->call.args;
  return (CallPattern){.function = lambda->body->call.function,
                       .part_count = count_held_arguments(lambda)};
}

// Stores where the parts of the argument are.
static CallPattern pattern_of(CallSpecialiser *s, Atom atom, const Atom **parts) {
  if (s->kind == INTEREST_CONSTRUCTOR && atom.kind == ATOM_CONSTRUCTOR)
    return (CallPattern){.constructor = atom.constructor};
  const KnownBinding *argument = atom.kind == ATOM_VAR ? map_get(&s->definitions, atom.var) : NULL;
  if (!argument)
    return (CallPattern){0};
  if (s->kind == INTEREST_FUNCTION)
    return function_pattern(s, argument, parts);
  if (argument->value->kind != EXPR_CONSTRUCT)
    return (CallPattern){0};
  *parts = argument->value->call.args;
  return (CallPattern){.constructor = argument->value->call.constructor,
                       .part_count = argument->value->call.arg_count};
}

static bool is_known(CallPattern pattern) {
  return pattern.constructor || pattern.function;
}

static Var **copy_variables(CallSpecialiser *s, Var *const *models, size_t count) {
  Var **vars = NEW_ARRAY(s->scratch, Var *, count);
  for (size_t i = 0; i < count; i++) {
    vars[i] = var_copy(s->arena, models[i]);
    vars[i]->evaluated = false;
  }
  return vars;
}

// Makes a parameter for each part of a pattern, and the value that they make up.
static KnownArgument rebuild(CallSpecialiser *s, CallPattern pattern, const Var *whole) {
  if (pattern.part_count == 0)
    return (KnownArgument){
        .value = expr_atom(s->arena, pattern.function ? atom_var(pattern.function)
                                                      : atom_constructor(pattern.constructor))};
  const Lambda *callee = pattern.function ? top_level_lambda(s, pattern.function) : NULL;
  Var **vars = callee ? copy_variables(s, callee->params, callee->param_count)
                      : field_variables(s->arena, pattern.constructor, whole);
  for (size_t i = 0; i < pattern.part_count; i++)
    vars[i]->evaluated = !callee && pattern.constructor->fields[i].strict;
  size_t count = callee ? callee->param_count : pattern.part_count;
  const Atom *atoms = atoms_of_vars(s->scratch, vars, count);
  Expr *value = callee ? expr_apply(s->arena, pattern.function, atoms, count, callee->result)
                       : expr_construct(s->arena, pattern.constructor, atoms);
  if (callee)
    value = expr_lambda(s->arena, vars + pattern.part_count, count - pattern.part_count, value,
                        callee->result);
  return (KnownArgument){value, {vars, pattern.part_count, pattern.part_count}};
}

static bool needs_void(const KnownBinding *function, size_t param_count) {
  return param_count == 0 && !(function->scope && function->scope->kind == EXPR_JOIN);
}

static Var *make_copy(CallSpecialiser *s, KnownBinding *function, CallPattern *patterns) {
  if (s->generation >= LAST_GENERATION ||
      (s->kind == INTEREST_CONSTRUCTOR && function->copies.count >= MOST_CONSTRUCTOR_COPIES))
    return NULL;
  const Lambda *original = &function->original->lambda;
  KnownArgument *known = NEW_ARRAY(s->scratch, KnownArgument, original->param_count);
  for (size_t i = 0; i < original->param_count; i++)
    if (is_known(patterns[i]))
      known[i] = rebuild(s, patterns[i], original->params[i]);
  Binding copy =
      copy_function(s->context, s->host, (Binding){function->var, function->original}, known);
  if (!copy.var)
    return NULL;
  Lambda *lambda = &copy.value->lambda;
  if (needs_void(function, lambda->param_count)) {
    Var *unused = void_parameter(s->arena, (Span){0});
    *lambda = expr_lambda(s->arena, &unused, 1, lambda->body, lambda->result)->lambda;
  }
  if (copy.var->type->kind != TYPE_NEVER)
    copy.var->type = lambda_type(s->arena, &copy.value->lambda);
  copy.var->generation = s->generation + (s->kind == INTEREST_FUNCTION);
  define(s, copy, function->scope);
  VECTOR_PUSH(s->scratch, &function->copies, (PatternCopy){copy.var, patterns});
  return copy.var;
}

static Var *copy_for(CallSpecialiser *s, KnownBinding *function, CallPattern *patterns,
                     size_t count) {
  for (size_t i = function->copies.count; i-- > 0;)
    if (memcmp(function->copies.items[i].patterns, patterns, count * sizeof(CallPattern)) == 0)
      return function->copies.items[i].var;
  return make_copy(s, function, patterns);
}

static void specialise_call(CallSpecialiser *s, Call *call) {
  KnownBinding *function = map_get(&s->definitions, call->function);
  if (!function || !function->original || call->arg_count < function->original->lambda.param_count)
    return;
  size_t count = function->original->lambda.param_count;
  CallPattern *patterns = NEW_ARRAY(s->scratch, CallPattern, count);
  AtomVector args = {0};
  bool any_known = false;
  for (size_t i = 0; i < count; i++) {
    const Atom *parts = &call->args[i];
    if (function->wanted[i])
      patterns[i] = pattern_of(s, call->args[i], &parts);
    any_known |= is_known(patterns[i]);
    for (size_t j = 0; j < (is_known(patterns[i]) ? patterns[i].part_count : 1); j++)
      VECTOR_PUSH(s->arena, &args, parts[j]);
  }
  Var *copy =
      any_known && args.count <= MOST_PARAMS ? copy_for(s, function, patterns, count) : NULL;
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

static void rewrite(CallSpecialiser *s, Expr *expr);

// Rewrites the bindings of a scope from `first` on, and the copies that this adds to it.
static void rewrite_definitions(CallSpecialiser *s, const KnownBindingVector *queue, size_t first) {
  unsigned outer_generation = s->generation;
  for (size_t i = first; i < queue->count; i++) {
    const KnownBinding *definition = queue->items[i];
    unsigned own_generation = definition->var->generation;
    s->generation = own_generation > outer_generation ? own_generation : outer_generation;
    if (!definition->scope)
      s->host = definition->var;
    rewrite(s, definition->value);
  }
  s->generation = outer_generation;
}

static BindingVector bindings_of(const CallSpecialiser *s, const KnownBindingVector *queue) {
  BindingVector bindings = {0};
  for (size_t i = 0; i < queue->count; i++)
    VECTOR_PUSH(s->arena, &bindings, (Binding){queue->items[i]->var, queue->items[i]->value});
  return bindings;
}

// The values come first, since the body may move one of them to the top level.
static void rewrite_scope(CallSpecialiser *s, Expr *expr) {
  Let *let = &expr->let;
  KnownBindingVector *queue = NEW(s->scratch, KnownBindingVector);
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

static void rewrite(CallSpecialiser *s, Expr *expr) {
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    specialise_call(s, &expr->call);
  else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    rewrite_scope(s, expr);
  else
    for (size_t i = 0; i < expr_child_count(expr); i++)
      rewrite(s, *expr_child(expr, i));
}

static void specialise_calls(PassContext *context, InterestKind kind) {
  Program *program = context->program;
  CallSpecialiser s = {.context = context, .arena = program->arena, .scratch = context->scratch};
  s.kind = kind;
  s.index = index_uses(context->scratch, program);
  s.interests = find_interests(s.index, kind);
  for (size_t i = 0; i < program->bindings.count; i++)
    define(&s, program->bindings.items[i], NULL);
  rewrite_definitions(&s, &s.top_level, 0);
  program->bindings = bindings_of(&s, &s.top_level);
}

void specialise_functions(PassContext *context) {
  specialise_calls(context, INTEREST_FUNCTION);
}

void specialise_constructors(PassContext *context) {
  specialise_calls(context, INTEREST_CONSTRUCTOR);
}
