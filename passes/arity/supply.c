// Arity analysis: find how many arguments every use of a variable supplies, and take them at once.
//
//   walk = \n -> let rest = walk (n - 1)        walk = \n s -> let rest = \t -> walk (n - 1) t
//                in \s -> ... rest s ...  ==>                  in ... rest s ...
//
// This is what makes monadic code first-order. It is right for a function if no partial application
// of it exists, for then nothing could have been shared between calls. It is right for a thunk if
// the thunk is also used at most once. The two depend on each other, as `walk` and `rest` show, so
// the analysis starts from "any number of arguments, at most once" and retreats to a fixed point.
//
// To count uses, the walk follows execution and marks each thunk that it meets; a thunk met twice
// on one path is shared. A call meets all the thunks in its function's summary. A
// parameter is followed as if it were a thunk, so an argument is used just as its parameter is.
//
// One partial application would hold back a function, and all that it calls, for every caller. So
// `split_arities` gives such a function a twin, and sends there each call that supplies more.
//
// Needs: nothing. Leaves: applications for canonicalize to push into the branches.
#include "passes/arity/expand.h"

#include "core/clone.h"
#include "core/traverse.h"
#include "passes/arity/arity.h"
#include "support/map.h"

enum {
  MOST_WALKS = 30,     // Of one binding; after that, nothing in it is expanded.
  LARGEST_TWIN = 1000, // In nodes.
  LARGEST_SUMMARY = 48 // The thunks beyond these count as shared.
};

typedef struct Usage Usage;
typedef VECTOR(Usage *) UsageVector;

struct Usage {
  Binding *binding;    // Null for a parameter.
  Usage *owner;        // A parameter's function.
  UsageVector callers; // The top-level bindings that rely on this function's parameters.
  bool used;
  Supply least;
  bool shared;         // It may be used twice each time that it is bound.
  UsageVector summary; // The thunks from outside it that one call of it may use.
  unsigned level;      // How many bodies are around its binder.
  unsigned mark;       // The body on whose current path it has been met.
  bool queued;
  Usage *original, *twin; // `original` is set on a function that may have a twin, and on the twin.
};

typedef struct {
  Usage *thunk;
  unsigned before;
} Meeting;

typedef struct {
  Arena *arena, *scratch;
  UsageVector twins;
  UsageVector queue; // The top-level bindings that are to be walked again.
  Usage *host;
  VECTOR(Meeting) path;
  unsigned body, bodies, level;
  bool changed;     // Something local did, in this walk.
  bool pessimistic; // Nothing local may be expanded.
} Analysis;

static const Supply NOTHING = {0};

static void walk(Analysis *analysis, Expr *expr, Supply supply);

static Usage *usage_of(const Var *var) {
  return var->scratch;
}

static bool is_function(const Usage *usage) {
  return usage->binding && usage->binding->value->kind == EXPR_LAMBDA;
}

// Tells whether it matters how often the variable is used.
static bool is_expandable_thunk(const Usage *usage) {
  return !is_function(usage) && !usage->shared && usage->least.count > 0;
}

static void enqueue(Analysis *analysis, Usage *usage) {
  if (!usage->queued)
    VECTOR_PUSH(analysis->scratch, &analysis->queue, usage);
  usage->queued = true;
}

static bool is_top_level(const Usage *usage) {
  return usage->binding && usage->binding->var->top_level;
}

// Sees to it that whatever relied on a usage is walked again.
static void note_change(Analysis *analysis, Usage *usage) {
  if (is_top_level(usage)) {
    enqueue(analysis, usage);
  } else if (usage->owner && is_top_level(usage->owner)) {
    for (size_t i = 0; i < usage->owner->callers.count; i++)
      enqueue(analysis, usage->owner->callers.items[i]);
    usage->owner->callers.count = 0;
  } else {
    analysis->changed = true;
  }
}

static void share(Analysis *analysis, Usage *thunk) {
  if (is_expandable_thunk(thunk))
    note_change(analysis, thunk);
  thunk->shared = true;
}

static void meet(Analysis *analysis, Usage *thunk) {
  if (!is_expandable_thunk(thunk))
    return;
  if (thunk->mark == analysis->body) {
    share(analysis, thunk);
    return;
  }
  VECTOR_PUSH(analysis->scratch, &analysis->path, (Meeting){thunk, thunk->mark});
  thunk->mark = analysis->body;
}

// Takes back the meetings since the path was `length` long, and adds those thunks to `met`.
static void retreat(Analysis *analysis, size_t length, UsageVector *met) {
  while (analysis->path.count > length) {
    Meeting meeting = analysis->path.items[--analysis->path.count];
    meeting.thunk->mark = meeting.before;
    if (meeting.thunk->level <= analysis->level)
      VECTOR_PUSH(analysis->scratch, met, meeting.thunk);
  }
}

static Supply first_arguments(Supply supply, size_t count) {
  return count < supply.count ? (Supply){supply.types, count, type_any()} : supply;
}

// Returns what two supplies have in common. A polymorphic function may return one function that
// takes an Int# and another that takes an Int, and no one lambda can stand for both.
static Supply common_supply(Supply left, Supply right) {
  size_t count = 0;
  while (count < left.count && count < right.count &&
         type_is_lifted(left.types[count]) == type_is_lifted(right.types[count]) &&
         types_agree(left.types[count], right.types[count]))
    count++;
  left = first_arguments(left, count);
  right = first_arguments(right, count);
  if (count > 0 && !types_agree(left.result, right.result))
    return first_arguments(left, count - 1);
  return count > 0 && left.result->kind == TYPE_NEVER ? right : left;
}

static void lower(Analysis *analysis, Usage *usage, Supply supply) {
  if (usage->used) {
    size_t before = usage->least.count;
    usage->least = supply = common_supply(usage->least, supply);
    if (supply.count == before)
      return;
  }
  usage->used = true;
  usage->least = supply;
  note_change(analysis, usage);
}

static void use(Analysis *analysis, const Var *var, Supply supply) {
  Usage *usage = usage_of(var);
  if (!usage)
    return;
  lower(analysis, usage, analysis->pessimistic && !var->top_level ? NOTHING : supply);
  if (var->top_level)
    return;
  meet(analysis, usage);
  for (size_t i = 0; i < usage->summary.count; i++)
    meet(analysis, usage->summary.items[i]);
}

// Returns the usage of the parameter that an argument becomes, or null if that is not known.
static const Usage *parameter_for(Analysis *analysis, const Expr *call, size_t index) {
  bool has_callee = call->kind == EXPR_APPLY || call->kind == EXPR_JUMP;
  Usage *callee = has_callee ? usage_of(call->call.function) : NULL;
  if (!callee || !is_function(callee))
    return NULL;
  const Lambda *lambda = &callee->binding->value->lambda;
  if (call->call.arg_count < lambda->param_count || index >= lambda->param_count ||
      !usage_of(lambda->params[index]))
    return NULL;
  UsageVector *callers = &callee->callers;
  if (is_top_level(callee) &&
      (!callers->count || callers->items[callers->count - 1] != analysis->host))
    VECTOR_PUSH(analysis->scratch, callers, analysis->host);
  return usage_of(lambda->params[index]);
}

static void use_arguments(Analysis *analysis, const Expr *call) {
  for (size_t i = 0; i < call->call.arg_count; i++) {
    const Var *var = atom_as_var(call->call.args[i]);
    if (!var || !usage_of(var))
      continue;
    const Usage *param = parameter_for(analysis, call, i);
    if (!param || param->used)
      use(analysis, var, param ? param->least : NOTHING);
    if (param && param->shared)
      use(analysis, var, param->least);
  }
}

static Supply supply_of_call(const Analysis *analysis, const Call *call, Supply outer) {
  const Type **types = NEW_ARRAY(analysis->scratch, const Type *, call->arg_count + outer.count);
  for (size_t i = 0; i < call->arg_count; i++)
    types[i] = atom_type(call->args[i]);
  for (size_t i = 0; i < outer.count; i++)
    types[call->arg_count + i] = outer.types[i];
  return (Supply){types, call->arg_count + outer.count, outer.count ? outer.result : call->result};
}

static Supply supply_after(Supply supply, size_t taken) {
  if (supply.count <= taken)
    return NOTHING;
  return (Supply){supply.types + taken, supply.count - taken, supply.result};
}

// Walks code that runs apart from the current path, and returns the outer thunks that it meets.
static UsageVector walk_body(Analysis *analysis, Expr *body, Supply supply) {
  unsigned outer_body = analysis->body;
  size_t length = analysis->path.count;
  analysis->body = ++analysis->bodies;
  analysis->level++;
  walk(analysis, body, supply);
  analysis->level--;
  analysis->body = outer_body;
  UsageVector met = {0};
  retreat(analysis, length, &met);
  return met;
}

// Nobody knows how often this runs.
static void walk_escaping(Analysis *analysis, Expr *body) {
  UsageVector met = walk_body(analysis, body, NOTHING);
  for (size_t i = 0; i < met.count; i++)
    share(analysis, met.items[i]);
}

static void summarise(Analysis *analysis, Usage *usage, UsageVector met) {
  for (size_t i = 0; i < met.count; i++) {
    size_t at = 0;
    while (at < usage->summary.count && usage->summary.items[at] != met.items[i])
      at++;
    if (at == LARGEST_SUMMARY) {
      share(analysis, met.items[i]);
    } else if (at == usage->summary.count) {
      VECTOR_PUSH(analysis->scratch, &usage->summary, met.items[i]);
      analysis->changed = true;
    }
  }
}

static void walk_value(Analysis *analysis, Usage *usage) {
  Expr *value = usage->binding->value;
  if (!usage->used)
    return;
  if (is_expandable_thunk(usage)) {
    summarise(analysis, usage, walk_body(analysis, value, usage->least));
  } else if (!is_function(usage)) {
    usage->summary.count = 0;
    walk(analysis, value, NOTHING);
  } else if (usage->least.count >= value->lambda.param_count) {
    Supply rest = supply_after(usage->least, value->lambda.param_count);
    summarise(analysis, usage, walk_body(analysis, value->lambda.body, rest));
  } else {
    walk_escaping(analysis, value->lambda.body);
  }
}

static void declare(const Analysis *analysis, Binding *binding) {
  if (!binding->var->scratch)
    binding->var->scratch = NEW(analysis->scratch, Usage);
  usage_of(binding->var)->binding = binding;
  usage_of(binding->var)->level = analysis->level;
  const Lambda *lambda = binding->value->kind == EXPR_LAMBDA ? &binding->value->lambda : NULL;
  for (size_t i = 0; lambda && i < lambda->param_count; i++) {
    Var *param = lambda->params[i];
    if (param->type->kind != TYPE_FUNCTION && param->type->kind != TYPE_VARIABLE)
      continue;
    if (!param->scratch)
      param->scratch = NEW(analysis->scratch, Usage);
    usage_of(param)->owner = usage_of(binding->var);
    usage_of(param)->level = analysis->level + 1;
  }
}

// The body comes first, so that one walk carries a supply down a whole nest of bindings.
static void walk_let(Analysis *analysis, const Expr *expr, Supply supply) {
  const Let *let = &expr->let;
  for (size_t i = 0; i < let->count; i++)
    declare(analysis, &let->bindings[i]);
  walk(analysis, let->body, supply);
  for (size_t i = let->count; i-- > 0;) {
    Usage *usage = usage_of(let->bindings[i].var);
    if (expr->kind == EXPR_JOIN)
      summarise(analysis, usage, walk_body(analysis, let->bindings[i].value->lambda.body, supply));
    else
      walk_value(analysis, usage);
  }
}

static void walk_case(Analysis *analysis, const Case *match, Supply supply) {
  walk(analysis, match->scrutinee, NOTHING);
  UsageVector met = {0};
  for (size_t i = 0; i < match->alt_count; i++) {
    size_t length = analysis->path.count;
    walk(analysis, match->alts[i].body, supply);
    if (i + 1 < match->alt_count)
      retreat(analysis, length, &met);
  }
  for (size_t i = 0; i < met.count; i++)
    if (met.items[i]->mark != analysis->body)
      meet(analysis, met.items[i]);
}

static Usage *twin_of(Analysis *analysis, Usage *original) {
  if (!original->twin) {
    Binding *copy = NEW(analysis->scratch, Binding);
    *copy = (Binding){var_copy(analysis->arena, original->binding->var),
                      clone_expr(analysis->arena, original->binding->value)};
    declare(&(Analysis){.scratch = analysis->scratch}, copy);
    original->twin = usage_of(copy->var);
    original->twin->original = original;
    VECTOR_PUSH(analysis->scratch, &analysis->twins, original->twin);
  }
  return original->twin;
}

// The two are equal, so a call may be sent back and forth as its supply becomes clearer.
static void choose_twin(Analysis *analysis, Call *call, Supply outer) {
  Usage *callee = usage_of(call->function) ? usage_of(call->function)->original : NULL;
  if (!callee)
    return;
  bool has_more = call->arg_count + outer.count > callee->binding->value->lambda.param_count;
  call->function = (has_more ? twin_of(analysis, callee) : callee)->binding->var;
}

static void walk(Analysis *analysis, Expr *expr, Supply supply) {
  if (expr->kind == EXPR_APPLY)
    choose_twin(analysis, &expr->call, supply);
  if (expr_is_call(expr))
    use_arguments(analysis, expr);
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR)
    use(analysis, expr->atom.var, supply);
  else if (expr->kind == EXPR_APPLY)
    use(analysis, expr->call.function, supply_of_call(analysis, &expr->call, supply));
  else if (expr->kind == EXPR_JUMP)
    use(analysis, expr->call.function, NOTHING);
  else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    walk_let(analysis, expr, supply);
  else if (expr->kind == EXPR_CASE)
    walk_case(analysis, &expr->match, supply);
  else if (expr->kind == EXPR_LAMBDA && supply.count >= expr->lambda.param_count)
    walk(analysis, expr->lambda.body, supply_after(supply, expr->lambda.param_count));
  else if (expr->kind == EXPR_LAMBDA)
    walk_escaping(analysis, expr->lambda.body);
}

static void walk_top_level(Analysis *analysis, Usage *usage) {
  analysis->host = usage;
  usage->queued = false;
  for (int walks = 1;; walks++) {
    analysis->changed = false;
    analysis->pessimistic = walks >= MOST_WALKS;
    if (is_function(usage))
      walk_value(analysis, usage);
    else
      walk_body(analysis, usage->binding->value, NOTHING);
    if (!analysis->changed)
      return;
  }
}

static void expand_if_supplied(PassContext *context, Binding *binding) {
  const Usage *usage = usage_of(binding->var);
  if (!usage || !usage->used)
    return;
  const Lambda *lambda = &binding->value->lambda;
  if (is_function(usage)
          ? usage->least.count > lambda->param_count && lambda->result->kind != TYPE_NEVER
          : is_expandable_thunk(usage) && !binding->var->top_level) {
    eta_expand(context->program->arena, binding, usage->least);
    context->changed = true;
  }
}

static void expand_bindings(void *context, Expr *expr) {
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    expand_if_supplied(context, &expr->let.bindings[i]);
}

static void escape(void *context, Var *var) {
  if (var->top_level)
    use(context, var, NOTHING);
}

// The top-level functions in `splittable` may get twins, which are added to the program.
static void analyse(PassContext *context, VarVector splittable) {
  Program *program = context->program;
  Analysis analysis = {.arena = program->arena, .scratch = context->scratch};
  BindingVector bindings = program->bindings;
  clear_scratch(program);
  for (size_t i = 0; i < bindings.count; i++)
    declare(&analysis, &bindings.items[i]);
  for (size_t i = 0; i < splittable.count; i++)
    usage_of(splittable.items[i])->original = usage_of(splittable.items[i]);
  for (size_t i = 0; i < bindings.count; i++)
    if (bindings.items[i].var->exported)
      escape(&analysis, bindings.items[i].var);
  for (size_t i = 0; i < program->rules.count; i++) {
    for_each_use(program->rules.items[i]->left, escape, &analysis);
    for_each_use(program->rules.items[i]->right, escape, &analysis);
  }
  for (size_t next = 0; next < analysis.queue.count; next++)
    walk_top_level(&analysis, analysis.queue.items[next]);
  for (size_t i = 0; i < analysis.twins.count; i++)
    VECTOR_PUSH(program->arena, &program->bindings, *analysis.twins.items[i]->binding);
}

static void expand_all(PassContext *context) {
  BindingVector bindings = context->program->bindings;
  for (size_t i = 0; i < bindings.count; i++) {
    expand_if_supplied(context, &bindings.items[i]);
    for_each_expr(bindings.items[i].value, expand_bindings, context);
  }
}

void expand_supplied(PassContext *context) {
  analyse(context, (VarVector){0});
  expand_all(context);
}

static bool is_held_back(const Binding *binding) {
  const Usage *usage = usage_of(binding->var);
  return is_function(usage) && usage->least.count <= binding->value->lambda.param_count &&
         !binding->var->no_alloc && expr_size(binding->value, LARGEST_TWIN) <= LARGEST_TWIN &&
         returned_lambda(&binding->value->lambda);
}

void split_arities(PassContext *context) {
  analyse(context, (VarVector){0});
  BindingVector bindings = context->program->bindings;
  VarVector held_back = {0};
  for (size_t i = 0; i < bindings.count; i++)
    if (is_held_back(&bindings.items[i]))
      VECTOR_PUSH(context->scratch, &held_back, bindings.items[i].var);
  if (held_back.count == 0)
    return;
  analyse(context, held_back);
  expand_all(context);
}
