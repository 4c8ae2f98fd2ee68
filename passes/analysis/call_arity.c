// Call arity, after Breitner (2014). It is what makes monadic code first-order:
//
//   walk = \n -> let rest = walk (n - 1)        walk = \n s -> let rest = \t -> walk (n - 1) t
//                in \s -> ... rest s ...  ==>                  in ... rest s ...
//
// That is right for a function if no partial application of it exists, for then nothing could have
// been shared between calls. It is right for a thunk if the thunk is also used at most once. The
// two depend on each other, as `walk` and `rest` show, so the analysis starts from "any number of
// arguments, at most once" and retreats to a fixed point.
//
// Note [Counting uses along a path]
//
//   let t = costly x in case c of { A -> t 1; B -> t 2 }     -- used once
//   let t = costly x; f = \y -> t y in f 1 + f 2             -- used twice
//
// Occurrences do not tell these apart, so the walk follows execution. It keeps the thunks used on
// the current path, and takes them off again before it tries another branch. One that is already
// on the path is shared. Each function has a summary of the outer thunks that one call of it uses,
// and a call uses all of those. A parameter is followed as if it were a thunk, so an argument is
// used just as its parameter is.
#include "passes/analysis/call_arity.h"

#include "passes/analysis/groups.h"
#include "passes/analysis/solver.h"

enum {
  MOST_WALKS = 30,     // Of one binding in a row; after that, nothing in it is expanded.
  LARGEST_SUMMARY = 48 // The thunks beyond these count as shared.
};

typedef struct CallUsage CallUsage;
typedef VECTOR(CallUsage *) CallUsages;

// How a bound variable, or a parameter that may be a function, is used.
struct CallUsage {
  Expr *value;      // Null for a parameter.
  Readers *readers; // The walks that rely on this.
  bool used;
  Arity least;
  bool shared;        // It may be used twice each time that it is bound.
  CallUsages summary; // The thunks from outside it that one call of it may use.
  unsigned level;     // How many bodies are around its binder.
  unsigned on_path;   // The body on whose current path it has been used.
};

typedef struct {
  CallUsage *thunk;
  unsigned was_on_path;
} PathStep;

typedef struct {
  Readers own;     // Its own walk.
  Readers callers; // Those that pass it arguments.
} BindingReaders;

struct CallArities {
  Solver solver;
  Arena *arena;
  CallUsage *usages;       // By variable number.
  BindingReaders *readers; // By the number of a top-level binding.
  const Map *twins;
  Map callees; // From a call of a function that has a twin to the one that it counts for.
  const Function *host;
  unsigned walks; // Of `host` in a row.
  VECTOR(PathStep) path;
  unsigned body, bodies, level;
};

static const Arity NO_ARGUMENTS = {0};

static void walk(CallArities *all, Expr *expr, Arity supplied);

static CallUsage *entry_for(const CallArities *all, const Var *var) {
  return &all->usages[var_number(all->solver.index, var)];
}

// Returns null for a variable that is not followed.
static CallUsage *usage_of(const CallArities *all, const Var *var) {
  return entry_for(all, var)->readers ? entry_for(all, var) : NULL;
}

static bool is_function(const CallUsage *usage) {
  return usage->value && usage->value->kind == EXPR_LAMBDA;
}

// Tells whether it matters how often the variable is used.
static bool is_expandable_thunk(const CallUsage *usage) {
  return !is_function(usage) && !usage->shared && usage->least.count > 0;
}

static void mark_shared(CallArities *all, CallUsage *thunk) {
  if (is_expandable_thunk(thunk))
    solver_changed(&all->solver, thunk->readers);
  thunk->shared = true;
}

static void add_to_path(CallArities *all, CallUsage *thunk) {
  if (!is_expandable_thunk(thunk))
    return;
  if (thunk->on_path == all->body) {
    mark_shared(all, thunk);
    return;
  }
  VECTOR_PUSH(all->arena, &all->path, (PathStep){thunk, thunk->on_path});
  thunk->on_path = all->body;
}

// Shortens the path to `length`, and adds the thunks that were on it to `used`.
static void backtrack(CallArities *all, size_t length, CallUsages *used) {
  while (all->path.count > length) {
    PathStep step = all->path.items[--all->path.count];
    step.thunk->on_path = step.was_on_path;
    if (step.thunk->level <= all->level)
      VECTOR_PUSH(all->arena, used, step.thunk);
  }
}

static Arity first_arguments(Arity arity, size_t count) {
  return count < arity.count ? (Arity){arity.types, count, type_any()} : arity;
}

static Arity later_arguments(Arity arity, size_t taken) {
  if (arity.count <= taken)
    return NO_ARGUMENTS;
  return (Arity){arity.types + taken, arity.count - taken, arity.result};
}

// A polymorphic function may return one function that takes an Int# and another that takes an Int,
// and no one lambda can stand for both.
static Arity common_arguments(Arity left, Arity right) {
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

static void use(CallArities *all, const Var *var, Arity supplied) {
  CallUsage *usage = usage_of(all, var);
  if (!usage)
    return;
  if (all->walks >= MOST_WALKS && !var->top_level)
    supplied = NO_ARGUMENTS;
  Arity least = usage->used ? common_arguments(usage->least, supplied) : supplied;
  if (!usage->used || least.count != usage->least.count)
    solver_changed(&all->solver, usage->readers);
  usage->used = true;
  usage->least = least;
  if (var->top_level)
    return;
  add_to_path(all, usage);
  for (size_t i = 0; i < usage->summary.count; i++)
    add_to_path(all, usage->summary.items[i]);
}

// Returns the usage of the parameter that an argument becomes, or null if that is not known.
static const CallUsage *parameter_for(CallArities *all, const Var *callee, const Call *call,
                                      size_t position) {
  const Function *function = callee ? function_named(all->solver.index, callee) : NULL;
  const Lambda *lambda = function ? function->lambda : NULL;
  if (!lambda || call->arg_count < lambda->param_count || position >= lambda->param_count)
    return NULL;
  CallUsage *param = usage_of(all, lambda->params[position]);
  if (param)
    solver_read(&all->solver, param->readers);
  return param;
}

static void use_arguments(CallArities *all, const Var *callee, const Call *call) {
  for (size_t i = 0; i < call->arg_count; i++) {
    const Var *var = atom_as_var(call->args[i]);
    if (!var || !usage_of(all, var))
      continue;
    const CallUsage *param = parameter_for(all, callee, call, i);
    Arity supplied = param ? param->least : NO_ARGUMENTS;
    if (!param || param->used)
      use(all, var, supplied);
    if (param && param->shared)
      use(all, var, supplied);
  }
}

// Returns the arguments of a call whose result is then given `outer`.
static Arity arguments_of(Arena *arena, const Call *call, Arity outer) {
  size_t count = call->arg_count + outer.count;
  const Type **types = NEW_ARRAY(arena, const Type *, count);
  for (size_t i = 0; i < count; i++)
    types[i] = i < call->arg_count ? atom_type(call->args[i]) : outer.types[i - call->arg_count];
  return (Arity){types, count, outer.count ? outer.result : call->result};
}

// Twins are equal, so a call may count for one and then the other as its context becomes clearer.
static void walk_application(CallArities *all, const Expr *expr, Arity outer) {
  const Call *call = &expr->call;
  Arity supplied = arguments_of(all->arena, call, outer);
  const Var *callee = call->function, *twin = all->twins ? map_get(all->twins, callee) : NULL;
  if (twin) {
    callee = supplied.count > entry_for(all, twin)->value->lambda.param_count ? twin : callee;
    map_put(all->arena, &all->callees, expr, callee);
  }
  use_arguments(all, callee, call);
  use(all, callee, supplied);
}

// Walks code that runs apart from the current path, and returns the outer thunks that it uses.
static CallUsages walk_body(CallArities *all, Expr *body, Arity supplied) {
  unsigned outer_body = all->body;
  size_t length = all->path.count;
  all->body = ++all->bodies;
  all->level++;
  walk(all, body, supplied);
  all->level--;
  all->body = outer_body;
  CallUsages used = {0};
  backtrack(all, length, &used);
  return used;
}

// Nobody knows how often this runs.
static void walk_escaping(CallArities *all, Expr *body) {
  CallUsages used = walk_body(all, body, NO_ARGUMENTS);
  for (size_t i = 0; i < used.count; i++)
    mark_shared(all, used.items[i]);
}

static void summarise(CallArities *all, CallUsage *usage, CallUsages used) {
  for (size_t i = 0; i < used.count; i++) {
    size_t at = 0;
    while (at < usage->summary.count && usage->summary.items[at] != used.items[i])
      at++;
    if (at == LARGEST_SUMMARY) {
      mark_shared(all, used.items[i]);
    } else if (at == usage->summary.count) {
      VECTOR_PUSH(all->arena, &usage->summary, used.items[i]);
      solver_changed(&all->solver, usage->readers);
    }
  }
}

// A soft function is there to share its work, so nothing that is supplied reaches its body.
static void walk_value(CallArities *all, const Var *var) {
  CallUsage *usage = entry_for(all, var);
  Expr *value = usage->value;
  if (!usage->used)
    return;
  if (is_expandable_thunk(usage)) {
    summarise(all, usage, walk_body(all, value, usage->least));
  } else if (!is_function(usage)) {
    usage->summary.count = 0;
    walk(all, value, NO_ARGUMENTS);
  } else if (usage->least.count >= value->lambda.param_count && !var->soft) {
    Arity rest = later_arguments(usage->least, value->lambda.param_count);
    summarise(all, usage, walk_body(all, value->lambda.body, rest));
  } else {
    walk_escaping(all, value->lambda.body);
  }
}

static void declare(const CallArities *all, Binding binding, BindingReaders *readers) {
  CallUsage *usage = entry_for(all, binding.var);
  usage->value = binding.value;
  usage->readers = &readers->own;
  usage->level = all->level;
  for (size_t i = 0; is_function(usage) && i < binding.value->lambda.param_count; i++) {
    const Var *param = binding.value->lambda.params[i];
    if (param->type->kind != TYPE_FUNCTION && param->type->kind != TYPE_VARIABLE)
      continue;
    entry_for(all, param)->readers = binding.var->top_level ? &readers->callers : &readers->own;
    entry_for(all, param)->level = all->level + 1;
  }
}

// The body comes first, so that one walk carries an arity down a whole nest of bindings.
static void walk_let(CallArities *all, const Expr *expr, Arity supplied) {
  const Let *let = &expr->let;
  for (size_t i = 0; i < let->count; i++)
    declare(all, let->bindings[i], &all->readers[all->host->number]);
  walk(all, let->body, supplied);
  for (size_t i = let->count; i-- > 0;) {
    Binding binding = let->bindings[i];
    if (expr->kind == EXPR_JOIN)
      summarise(all, entry_for(all, binding.var),
                walk_body(all, binding.value->lambda.body, supplied));
    else
      walk_value(all, binding.var);
  }
}

static void walk_case(CallArities *all, const Case *match, Arity supplied) {
  walk(all, match->scrutinee, NO_ARGUMENTS);
  CallUsages used = {0};
  for (size_t i = 0; i < match->alt_count; i++) {
    size_t length = all->path.count;
    walk(all, match->alts[i].body, supplied);
    if (i + 1 < match->alt_count)
      backtrack(all, length, &used);
  }
  for (size_t i = 0; i < used.count; i++)
    if (used.items[i]->on_path != all->body)
      add_to_path(all, used.items[i]);
}

// `try#` runs its action once, so what is under a handler is expanded as it would be without one.
static void walk_try(CallArities *all, const Call *call) {
  const Type *action = primop_info(PRIM_TRY)->params[0];
  if (call->args[0].kind == ATOM_VAR)
    use(all, call->args[0].var, (Arity){&action->function.param, 1, action->function.result});
  use_arguments(all, NULL, &(Call){.args = call->args + 1, .arg_count = call->arg_count - 1});
}

static void walk(CallArities *all, Expr *expr, Arity supplied) {
  if (expr->kind == EXPR_APPLY) {
    walk_application(all, expr, supplied);
  } else if (expr->kind == EXPR_JUMP) {
    use_arguments(all, expr->call.function, &expr->call);
    use(all, expr->call.function, NO_ARGUMENTS);
  } else if (expr->kind == EXPR_PRIMOP && expr->call.primop == PRIM_TRY) {
    walk_try(all, &expr->call);
  } else if (expr_is_call(expr)) {
    use_arguments(all, NULL, &expr->call);
  } else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    walk_let(all, expr, supplied);
  } else if (expr->kind == EXPR_CASE) {
    walk_case(all, &expr->match, supplied);
  } else if (expr->kind == EXPR_LAMBDA && supplied.count >= expr->lambda.param_count) {
    walk(all, expr->lambda.body, later_arguments(supplied, expr->lambda.param_count));
  } else if (expr->kind == EXPR_LAMBDA) {
    walk_escaping(all, expr->lambda.body);
  } else if (expr->atom.kind == ATOM_VAR) {
    use(all, expr->atom.var, supplied);
  }
}

static void visit_function(void *analysis, Function *function) {
  CallArities *all = analysis;
  if (function != function->top)
    return;
  all->walks = function == all->host ? all->walks + 1 : 1;
  all->host = function;
  solver_read(&all->solver, &all->readers[function->number].own);
  if (function->lambda)
    walk_value(all, function->var);
  else if (entry_for(all, function->var)->used)
    walk_body(all, function->value, NO_ARGUMENTS);
}

static bool has_unknown_users(const UseIndex *index, const Var *var) {
  for (const Use *use = var_info(index, var)->uses; use; use = use->next)
    if (!use->nesting.function)
      return true;
  return var->exported;
}

CallArities *analyse_call_arity(const UseIndex *index, const Map *twins) {
  CallArities *all = NEW(index->arena, CallArities);
  *all = (CallArities){
      .solver = {.index = index, .visit = visit_function, .analysis = all},
      .arena = index->arena,
      .usages = NEW_ARRAY(index->arena, CallUsage, index->vars.count),
      .readers = NEW_ARRAY(index->arena, BindingReaders, index->functions.count),
      .twins = twins,
  };
  for (size_t i = 0; i < index->program->bindings.count; i++) {
    Binding binding = index->program->bindings.items[i];
    declare(all, binding, &all->readers[function_named(index, binding.var)->number]);
    entry_for(all, binding.var)->used = has_unknown_users(index, binding.var);
  }
  solver_run(&all->solver);
  return all;
}

const Arity *higher_arity(const CallArities *arities, const Var *var) {
  const CallUsage *usage = entry_for(arities, var);
  if (!usage->used || var->soft)
    return NULL;
  if (!is_function(usage))
    return is_expandable_thunk(usage) && !var->top_level ? &usage->least : NULL;
  const Lambda *lambda = &usage->value->lambda;
  bool takes_more =
      usage->least.count > lambda->param_count && type_rep(lambda->result) == REP_LIFTED;
  return takes_more ? &usage->least : NULL;
}

Var *counted_callee(const CallArities *arities, const Expr *call) {
  Var *callee = map_get(&arities->callees, call);
  return callee ? callee : call->call.function;
}

// The later arguments of a call go to what the function returns, which is of another group.
static void supply_groups(Arena *arena, Map *least, const ExprSite *site) {
  const Group *group = site->group;
  for (Arity rest = arguments_of(arena, &site->expr->call, NO_ARGUMENTS); rest.count;
       rest = later_arguments(rest, 1), group = part_of_group(group, OUTLINE_FUNCTION, 2, 1)) {
    const Arity *known = map_get(least, group);
    Arity common = known ? common_arguments(*known, rest) : rest;
    map_put(arena, least, group, COPY_ARRAY(arena, Arity, &common, 1));
  }
}

bool type_takes(const Type *type, Arity arity) {
  for (size_t i = 0; i < arity.count; i++, type = type->function.result)
    if (type->kind != TYPE_FUNCTION || !types_agree(type->function.param, arity.types[i]))
      return false;
  return types_agree(type, arity.result);
}

// A lambda may share its group with calls that are meant for another type, and never reach it.
static bool suits_calls(Arena *arena, const Lambda *lambda, Arity arity) {
  const Type *type = lambda_type(arena, lambda);
  return type_takes(type, arity) && type_after(type, arity.count)->kind != TYPE_NEVER;
}

// Note [Functions in data]
//
//   eval env (Lambda x body) = return (Function (\value -> eval ((x, value) : env) body))
//
// The walk above loses sight of this lambda, and so `eval` would have to return an action. But only
// the calls in its group can reach it, and each of those supplies the state too.
const Arity *find_group_arities(const UseIndex *index) {
  Arity *arities = NEW_ARRAY(index->arena, Arity, index->functions.count);
  Groups groups = find_groups(index);
  Map least = {0};
  FOR_EACH (const ExprSite, site, groups.exprs)
    if (site->expr->kind == EXPR_APPLY)
      supply_groups(index->arena, &least, site);
  FOR_EACH (const ExprSite, site, groups.exprs) {
    const Arity *arity = site->name && !site->name->soft ? map_get(&least, site->group) : NULL;
    if (arity && !site->group->is_outside && !site->group->needs_closures &&
        arity->count > site->expr->lambda.param_count &&
        suits_calls(index->arena, &site->expr->lambda, *arity))
      arities[function_named(index, site->name)->number] = *arity;
  }
  return arities;
}
