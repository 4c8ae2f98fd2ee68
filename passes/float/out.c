// Floating out, or full laziness: work moves out of the lambdas and loops it does not depend on.
//
//   filter (\x -> x == maximum xs) xs   ==>   let top = maximum xs in filter (\x -> x == top) xs
//
// Each variable has a level: how many of the enclosing scopes its value depends on. An expression
// has the highest level of its free variables, and goes just outside the first scope above that
// which may run repeatedly. Level 0 leads to the top level. It stays lazy there, and holds on to
// nothing that the lambda did not. Cheap work is left in place, where it needs no thunk.
//
// Note [Slices]
//
//   \q -> case n of I# i -> let m = I# (i -# 1#) in ... sort (upTo m) ... q ...
//
// `i` and `m` are bound inside the lambda, but depend only on `n`. Their definitions are copied
// around the work that floats. That is safe even for one alternative of several, since the work is
// still first wanted at its old place, where the match has succeeded.
//
// Note [Soft sharing]
//
//   count k n = length (filter (divides k) (noise n))     -- called for many k
//
// Sharing `noise n` saves time, but a thunk would keep all of a list that was meant to stream. So
// only a small result gets a thunk. Any other is computed by a soft function, which is called where
// the work stood. To the other passes that is a function like any, so nothing that they do can make
// the result live longer. passes/prepare/soft.c gives it a cache, which the collector may empty.
//
// Needs: code in which a loop is still a call. Leaves: dead and outer `let`s for canonicalize.
#include "core/clone.h"
#include "core/edit.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/analysis/loops.h"
#include "passes/budget.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/float/float.h"

enum { LARGEST_INVARIANT = 400, LONGEST_STRING = 64 }; // In nodes, and in bytes.

typedef enum {
  FLOAT_EARLY,  // Lists have yet to fuse.
  FLOAT_FUSED,  // Monadic code has yet to become first-order.
  FLOAT_LATE,   // Closed constructors and cheap closed numbers go too.
  FLOAT_VALUES, // Only closed values go.
} FloatMode;

// A lambda, or the code of a recursive join point.
typedef struct {
  const Function *function; // Null for a lambda without a name.
  BindingVector *outside;   // What is to go just outside it.
  Map exits;                // Of a loop: the blocks in which it no longer repeats.
  bool repeats;
  size_t first_repeating; // The first scope from this one inward that repeats; or SIZE_MAX.
  bool is_taken;          // The code around this point is on its way to just outside it.
} FloatScope;

typedef struct {
  size_t serial; // Binders are numbered in the order in which they are met.
  size_t home;   // How many scopes are around it.
  size_t level;
  const Expr
      *definer; // If the level is below that: its `let`, or its `case` with this alternative.
  const Alt *alt;
  bool sliced;
} Placement;

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  FloatMode mode;
  const UseIndex *index;
  Loops *loops, *unfusible_loops;
  VarTable placements;
  const Var *host;
  BindingVector *top;
  VECTOR(FloatScope) scopes;
  size_t serial, oldest_use; // The least serial number that the current value has used.
  bool is_cold;              // This code only leads to a failure.
} Floater;

static Placement *placement_of(Floater *floater, const Var *var) {
  return table_entry(&floater->placements, var);
}

static void note_binder(void *context, Var *var) {
  Floater *floater = context;
  size_t depth = floater->scopes.count;
  *placement_of(floater, var) = (Placement){++floater->serial, depth, depth, NULL, NULL, false};
}

static void note_use(void *context, Var *var) {
  Floater *floater = context;
  if (!var->top_level && placement_of(floater, var)->serial < floater->oldest_use)
    floater->oldest_use = placement_of(floater, var)->serial;
}

// Returns the scope that something of this level would leave, or SIZE_MAX.
static size_t destination(const Floater *floater, size_t level) {
  return level < floater->scopes.count ? floater->scopes.items[level].first_repeating : SIZE_MAX;
}

// Returns the part of a `let` or a `case` that gives its variables their values.
static const Expr *definition_in(const Floater *floater, const Expr *definer) {
  if (definer->kind == EXPR_CASE)
    return definer->match.scrutinee;
  Expr *values = COPY_ARRAY(floater->scratch, Expr, definer, 1);
  values->let.body = expr_atom(floater->scratch, atom_void());
  return values;
}

// What takes part in the order of effects, or jumps, has to stay where it is.
static size_t level_of(Floater *floater, const Expr *expr) {
  size_t depth = floater->scopes.count, level = 0;
  if (floater->is_cold || destination(floater, 0) == SIZE_MAX ||
      (expr_is_call(expr) && passes_state(&expr->call)) ||
      expr_size(expr, LARGEST_INVARIANT) > LARGEST_INVARIANT)
    return depth;
  VarVector uses = free_variables(floater->scratch, expr);
  for (size_t i = 0; i < uses.count; i++) {
    Rep rep = type_rep(uses.items[i]->type);
    size_t own =
        rep == REP_VOID || rep == REP_NEVER ? depth : placement_of(floater, uses.items[i])->level;
    level = own > level ? own : level;
  }
  return level;
}

static void define_level(Floater *floater, const Var *var, size_t level, const Expr *definer,
                         const Alt *alt) {
  Placement *placement = placement_of(floater, var);
  placement->level = level;
  placement->definer = definer;
  placement->alt = alt;
}

typedef struct {
  Map seen;
  VECTOR(const Placement *) steps; // Each after those that it uses.
} Slice;

static void extend_slice(Floater *floater, Slice *slice, const Expr *expr, size_t scope) {
  VarVector uses = free_variables(floater->scratch, expr);
  for (size_t i = 0; i < uses.count; i++) {
    Placement *placement = placement_of(floater, uses.items[i]);
    if (placement->home <= scope || !map_add(floater->scratch, &slice->seen, placement->definer))
      continue;
    extend_slice(floater, slice, definition_in(floater, placement->definer), scope);
    placement->sliced = true;
    VECTOR_PUSH(floater->scratch, &slice->steps, placement);
  }
}

// Returns a copy of the work that can stand outside the scope, or null. See Note [Slices].
static Expr *slice_out(Floater *floater, const Expr *work, size_t scope) {
  Slice slice = {0};
  extend_slice(floater, &slice, work, scope);
  Expr *whole = (Expr *)work;
  for (size_t i = slice.steps.count; i-- > 0;) {
    const Placement *step = slice.steps.items[i];
    Expr *around = COPY_ARRAY(floater->scratch, Expr, step->definer, 1);
    if (step->alt) {
      around->match.alts = COPY_ARRAY(floater->scratch, Alt, step->alt, 1);
      around->match.alt_count = 1;
    }
    *expr_tail(around, 0) = whole;
    whole = around;
  }
  return spend_budget(floater->host, expr_size(whole, SIZE_MAX)) ? clone_expr(floater->arena, whole)
                                                                 : NULL;
}

// Such a literal is as good as small.
static bool is_short_literal(const Expr *work) {
  if (work->kind == EXPR_APPLY && work->call.function->trait == TRAIT_READS_NUMBER)
    return work->call.args[0].kind == ATOM_STRING;
  return is_string_literal_call(work) && work->call.args[0].string->length <= LONGEST_STRING;
}

// Until monadic code is first-order, a function or a value of unknown type is most likely an
// action, which must stay in sight of its callers.
static bool is_worth_sharing(const Floater *floater, const Expr *work, const Type *type,
                             bool closed) {
  bool is_late = floater->mode == FLOAT_LATE;
  if (is_value(work) || work->kind == EXPR_ATOM || is_dead_end(work) || !type_is_lifted(type) ||
      type_is_class(type) || type_is_action(type) || (type->kind != TYPE_DATA && !is_late))
    return false;
  if (work->kind == EXPR_APPLY && work->call.function->soft)
    return false;
  if (is_late && closed && (type_is_small(type) || is_short_literal(work)))
    return true;
  if (is_late && work->kind == EXPR_APPLY && type->kind == TYPE_DATA &&
      !function_named(floater->index, work->call.function))
    return true;
  bool may_fuse = type->kind != TYPE_DATA || is_list_type(type->data);
  return may_loop(may_fuse ? floater->unfusible_loops : floater->loops, work);
}

static void send_out(Floater *floater, Binding binding, BindingVector *outside, size_t scope) {
  if (outside == floater->top)
    make_top_level(binding.var, floater->host);
  VECTOR_PUSH(floater->scratch, outside, binding);
  *placement_of(floater, binding.var) = (Placement){.home = scope, .level = scope};
  floater->context->changed = true;
}

static bool will_float(Floater *floater, const Expr *work, const Type *type, size_t level) {
  size_t scope = destination(floater, level);
  return scope != SIZE_MAX && !floater->scopes.items[scope].is_taken &&
         pass_enabled(floater->context, level == 0 ? "hoist" : "hoist-invariants") &&
         is_worth_sharing(floater, work, type, level == 0);
}

static void visit(Floater *floater, Expr *expr, bool is_tail);

// Floats some work, and leaves in its place what fetches the result. `name` is a variable for it.
static void float_work(Floater *floater, Expr *work, const Var *name, size_t level) {
  Arena *arena = floater->arena;
  size_t scope = destination(floater, level);
  // Parts of it may go further.
  floater->scopes.items[scope].is_taken = true;
  visit(floater, work, false);
  floater->scopes.items[scope].is_taken = false;
  BindingVector *outside = floater->scopes.items[scope].outside;
  if (floater->mode == FLOAT_LATE && free_variables(floater->scratch, work).count == 0)
    outside = floater->top;
  Binding shared = {var_copy(arena, name), slice_out(floater, work, scope)};
  if (!shared.value)
    return;
  if (type_is_small(name->type) || is_short_literal(work))
    *work = *expr_like(work, expr_var(arena, shared.var));
  else
    *work = *expr_like(work, make_soft(arena, &shared));
  send_out(floater, shared, outside, scope);
}

// The cache is filled once the work returns, so work that floats is no tail call any more. Then a
// loop that went through it would start to use the stack.
static bool may_be_on_a_loop(const Floater *floater, const Expr *call) {
  const Function *callee = known_callee(floater->index, call);
  for (size_t i = floater->scopes.count; callee && i-- > 0;)
    if (floater->scopes.items[i].function &&
        is_within_recursion(floater->scopes.items[i].function, callee))
      return true;
  for (size_t i = 0; callee && i < call->call.arg_count; i++) {
    TypeKind kind = atom_type(call->call.args[i])->kind;
    const Var *var = atom_as_var(call->call.args[i]);
    if (var && !var->top_level && (kind == TYPE_FUNCTION || kind == TYPE_VARIABLE))
      return true;
  }
  return !callee;
}

// Tells whether the expression has floated.
static bool float_result(Floater *floater, Expr *expr, const Type *type, size_t level) {
  if (!will_float(floater, expr, type, level))
    return false;
  Name name = intern(level == 0 ? "constant" : "invariant");
  float_work(floater, expr, var_new(floater->arena, name, type, expr->span), level);
  return true;
}

// An action is taken to run once, as GHC takes it.
static bool scope_repeats(const Floater *floater, const Lambda *lambda, const Function *function) {
  if (floater->mode == FLOAT_VALUES)
    return false;
  bool is_action = lambda->param_count == 1 && takes_state(lambda);
  if (!function)
    return !is_action;
  if (is_action && !function->recursive && !function->var->top_level)
    return false;
  return !function->var->soft && may_repeat(floater->loops, function, floater->mode == FLOAT_EARLY);
}

static void set_repeats(Floater *floater, size_t scope, bool repeats) {
  FloatScope *scopes = floater->scopes.items;
  if (scopes[scope].repeats == repeats)
    return;
  scopes[scope].repeats = repeats;
  for (size_t i = scope + 1; i-- > 0 && (i == scope || !scopes[i].repeats);)
    scopes[i].first_repeating = scopes[i].repeats ? i : destination(floater, i + 1);
}

static void visit_scope(Floater *floater, Binding code, BindingVector *outside, Map exits) {
  const Function *function =
      code.var && floater->index ? function_named(floater->index, code.var) : NULL;
  size_t depth = floater->scopes.count;
  FloatScope scope = {
      .function = function, .outside = outside, .exits = exits, .first_repeating = SIZE_MAX};
  VECTOR_PUSH(floater->scratch, &floater->scopes, scope);
  set_repeats(floater, depth, scope_repeats(floater, &code.value->lambda, function));
  for_each_binder(code.value, note_binder, floater);
  visit(floater, code.value->lambda.body, true);
  set_repeats(floater, depth, false);
  floater->scopes.count = depth;
}

// A block that leaves the innermost loops runs once, however often they went round.
static void visit_block(Floater *floater, Expr *expr, bool is_tail) {
  size_t depth = floater->scopes.count, left = depth;
  while (left > 0 && floater->scopes.items[left - 1].exits.entries.count &&
         (!floater->scopes.items[left - 1].repeats ||
          map_has(&floater->scopes.items[left - 1].exits, expr)))
    left--;
  size_t ended = depth;
  while (ended > left && !floater->scopes.items[ended - 1].repeats)
    ended--;
  for (size_t i = ended; i-- > left;)
    set_repeats(floater, i, false);
  bool was_cold = floater->is_cold;
  floater->is_cold |= is_dead_end(expr);
  visit(floater, expr, is_tail);
  floater->is_cold = was_cold;
  for (size_t i = left; i < ended; i++)
    set_repeats(floater, i, true);
}

static void visit_value(Floater *floater, Binding binding, BindingVector *outside) {
  if (binding.value->kind == EXPR_LAMBDA)
    visit_scope(floater, binding, outside, (Map){0});
  else if (binding.value->kind == EXPR_CONSTRUCT)
    for_each_operand(binding.value, note_use, floater);
  else
    visit(floater, binding.value, false);
}

static void put_around(Floater *floater, BindingVector bindings, Expr *expr) {
  for (size_t i = bindings.count; i-- > 0;)
    *expr = *expr_let(floater->arena, bindings.items[i].var, bindings.items[i].value,
                      COPY_ARRAY(floater->arena, Expr, expr, 1));
}

static bool are_static(const Floater *floater, const Let *let) {
  for (size_t i = 0; i < let->count; i++)
    if (floater->mode == FLOAT_VALUES
            ? !is_value(let->bindings[i].value)
            : floater->mode != FLOAT_LATE || let->bindings[i].value->kind != EXPR_CONSTRUCT)
      return false;
  return true;
}

// Tells whether the values are closed.
static bool visit_values(Floater *floater, Let *let, BindingVector *outside) {
  size_t before = floater->oldest_use;
  floater->oldest_use = SIZE_MAX;
  for (size_t i = 0; i < let->count; i++)
    visit_value(floater, let->bindings[i], outside);
  bool closed = floater->oldest_use >= placement_of(floater, let->bindings[0].var)->serial;
  floater->oldest_use = floater->oldest_use < before ? floater->oldest_use : before;
  if (let->recursive && outside->count) {
    for (size_t i = 0; i < let->count; i++)
      VECTOR_PUSH(floater->scratch, outside, let->bindings[i]);
    let->bindings = COPY_ARRAY(floater->arena, Binding, outside->items, outside->count);
    let->count = outside->count;
    outside->count = 0;
  }
  return closed;
}

// Returns the one member of a group that its body uses, or null.
static Var *sole_used_member(const Floater *floater, const Let *let) {
  Map members = {0};
  for (size_t i = 0; i < let->count; i++)
    map_add(floater->scratch, &members, let->bindings[i].var);
  VarVector uses = free_variables(floater->scratch, let->body);
  Var *found = NULL;
  for (size_t i = 0; i < uses.count; i++) {
    if (found && map_has(&members, uses.items[i]))
      return NULL;
    found = map_has(&members, uses.items[i]) ? uses.items[i] : found;
  }
  return found;
}

// A table that is defined from itself floats as a whole, so that it is never half there:
//
//   letrec t = a; f = b in e   ==>   let t = (letrec t' = a; f = b in t') in e
static void enclose_group(Floater *floater, Expr *expr, size_t level) {
  bool has_thunk = false;
  for (size_t i = 0; i < expr->let.count; i++)
    has_thunk |= !is_value(expr->let.bindings[i].value);
  Var *member = has_thunk && destination(floater, level) != SIZE_MAX
                    ? sole_used_member(floater, &expr->let)
                    : NULL;
  if (!member)
    return;
  Expr group = *expr;
  group.let.body = expr_var(floater->scratch, member);
  if (will_float(floater, &group, member->type, level))
    *expr = *expr_like(
        expr, expr_let(floater->arena, member, clone_expr(floater->arena, &group), expr->let.body));
}

// A thunk with one use waits to see whether that use takes it along.
static void float_thunk(Floater *floater, Expr *expr, size_t level, bool is_tail) {
  Binding *thunk = expr->let.bindings;
  bool waits = var_info(floater->index, thunk->var)->use_count == 1;
  define_level(floater, thunk->var, level, expr, NULL);
  if (waits)
    visit(floater, expr->let.body, is_tail);
  if (!placement_of(floater, thunk->var)->sliced)
    float_work(floater, thunk->value, thunk->var, level);
  for_each_use(thunk->value, note_use, floater);
  if (!waits)
    visit(floater, expr->let.body, is_tail);
}

static void visit_let(Floater *floater, Expr *expr, bool is_tail) {
  Let *let = &expr->let;
  size_t level = level_of(floater, definition_in(floater, expr));
  if (let->recursive)
    enclose_group(floater, expr, level);
  for_each_binder(expr, note_binder, floater);
  const Binding *first = let->bindings;
  if (!let->recursive && first->var->inlining != INLINE_NEVER &&
      will_float(floater, first->value, first->var->type, level)) {
    float_thunk(floater, expr, level, is_tail);
    return;
  }
  BindingVector outside = {0};
  bool leaves = visit_values(floater, let, &outside) && are_static(floater, let);
  for (size_t i = 0; i < let->count; i++) {
    if (leaves)
      send_out(floater, let->bindings[i], floater->top, 0);
    else
      define_level(floater, let->bindings[i].var, level, expr, NULL);
  }
  visit(floater, let->body, is_tail);
  if (leaves)
    *expr = *let->body;
  put_around(floater, outside, expr);
}

static void visit_join(Floater *floater, Expr *expr, bool is_tail) {
  BindingVector outside = {0};
  Map exits =
      expr->let.recursive && floater->index ? find_exits(floater->scratch, &expr->let) : (Map){0};
  for_each_binder(expr, note_binder, floater);
  for (size_t i = 0; i < expr->let.count; i++) {
    Binding join = expr->let.bindings[i];
    if (expr->let.recursive) {
      visit_scope(floater, join, &outside, exits);
    } else {
      for_each_binder(join.value, note_binder, floater);
      visit_block(floater, join.value->lambda.body, is_tail);
    }
  }
  visit(floater, expr->let.body, is_tail);
  put_around(floater, outside, expr);
}

static void visit_case(Floater *floater, Expr *expr, bool is_tail) {
  Case *match = &expr->match;
  const Type *type = match->binder->type;
  size_t level = holds_state(type) ? floater->scopes.count : level_of(floater, match->scrutinee);
  if (float_result(floater, match->scrutinee, type, level))
    for_each_use(match->scrutinee, note_use, floater);
  else
    visit(floater, match->scrutinee, false);
  for_each_binder(expr, note_binder, floater);
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    define_level(floater, match->binder, level, expr, alt);
    for (size_t i = 0; i < alt->var_count; i++)
      define_level(floater, alt->vars[i], level, expr, alt);
    (match->alt_count > 1 ? visit_block : visit)(floater, alt->body, is_tail);
  }
}

static bool awaits_fusion(const void *context, const Var *function) {
  return awaits_rules_in_phase(context, PHASE_FIRST, function);
}

// A call in a loop is inlined if some of its arguments do not change, and are all that a costly
// part of the function needs. A partial application is as good as a loop.
//
//   rank xs q = length (takeWhile (< q) sorted) where sorted = sort xs     -- in `map (rank xs) qs`
static bool inline_for_invariants(Floater *floater, Expr *expr) {
  const Call *call = &expr->call;
  const Function *callee = expr->kind == EXPR_APPLY && floater->index && !floater->is_cold
                               ? function_named(floater->index, call->function)
                               : NULL;
  if (!callee || !callee->lambda || callee->recursive || !callee->var->top_level ||
      callee->var->soft || callee->var->no_alloc || callee->var->inlining == INLINE_NEVER ||
      call->arg_count > callee->lambda->param_count ||
      awaits_fusion(floater->context, callee->var) ||
      !pass_enabled(floater->context, "hoist-invariants"))
    return false;
  Lambda rest = *callee->lambda;
  rest.params += call->arg_count;
  rest.param_count -= call->arg_count;
  size_t size = expr_size(callee->value, LARGEST_INVARIANT);
  if (size > LARGEST_INVARIANT ||
      (rest.param_count ? takes_state(&rest) : destination(floater, 0) == SIZE_MAX))
    return false;
  bool *invariant = NEW_ARRAY(floater->scratch, bool, callee->lambda->param_count);
  Cloner cloner = {.arena = floater->arena, .scratch = floater->scratch};
  for (size_t i = 0; i < call->arg_count; i++) {
    const Var *var = atom_as_var(call->args[i]);
    size_t level = var && !var->top_level ? placement_of(floater, var)->level : 0;
    invariant[i] = type_is_lifted(atom_type(call->args[i])) &&
                   (rest.param_count || destination(floater, level) != SIZE_MAX);
    cloner_substitute(&cloner, callee->lambda->params[i], call->args[i]);
  }
  if (!loops_on_parameters(floater->loops, callee->lambda, invariant) ||
      !spend_budget(floater->host, size))
    return false;
  Expr function = {.kind = EXPR_LAMBDA, .span = expr->span, .lambda = rest};
  *expr = *clone_with(&cloner, rest.param_count ? &function : rest.body);
  floater->context->changed = true;
  return true;
}

static void visit(Floater *floater, Expr *expr, bool is_tail) {
  if (expr->kind == EXPR_LET) {
    visit_let(floater, expr, is_tail);
  } else if (expr->kind == EXPR_JOIN) {
    visit_join(floater, expr, is_tail);
  } else if (expr->kind == EXPR_CASE) {
    visit_case(floater, expr, is_tail);
  } else if (expr->kind == EXPR_LAMBDA) {
    BindingVector outside = {0};
    visit_scope(floater, (Binding){NULL, expr}, &outside, (Map){0});
    put_around(floater, outside, expr);
  } else {
    size_t level = expr->kind == EXPR_APPLY ? level_of(floater, expr) : SIZE_MAX;
    bool floats = destination(floater, level) != SIZE_MAX &&
                  !(is_tail && may_be_on_a_loop(floater, expr)) &&
                  float_result(floater, expr, expr->call.result, level);
    if (!floats && inline_for_invariants(floater, expr))
      visit(floater, expr, is_tail);
    else
      for_each_operand(expr, note_use, floater);
  }
}

// Before fusion, a list is shared only for work that is more than running through lists. Otherwise
// `[1 .. n]` would have to be built.
static void float_out(PassContext *context, FloatMode mode) {
  Program *program = context->program;
  BindingVector top = {0};
  Floater floater = {.context = context,
                     .arena = program->arena,
                     .scratch = context->scratch,
                     .mode = mode,
                     .placements = VAR_TABLE(context->scratch, Placement),
                     .top = &top};
  if (mode != FLOAT_VALUES) {
    floater.index = index_uses(context->scratch, program);
    floater.loops = floater.unfusible_loops = find_loops(floater.index, NULL, NULL);
  }
  if (mode == FLOAT_EARLY)
    floater.unfusible_loops = find_loops(floater.index, awaits_fusion, context);
  for (size_t i = 0; i < program->bindings.count; i++) {
    floater.host = program->bindings.items[i].var;
    visit_value(&floater, program->bindings.items[i], &top);
  }
  for (size_t i = 0; i < top.count; i++)
    program_define(program, top.items[i].var, top.items[i].value);
}

void float_invariants(PassContext *context) {
  float_out(context, context->phase >= PHASE_FIRST ? FLOAT_EARLY : FLOAT_FUSED);
}

void float_constants(PassContext *context) {
  float_out(context, FLOAT_LATE);
}

void float_values(PassContext *context) {
  float_out(context, FLOAT_VALUES);
}
