// A forward analysis: arguments flow into parameters, results back to callers, and operands into
// the fields of their constructor. Nothing reaches any place at first, and shapes only widen, so a
// loop is assumed to keep its values evaluated until something shows that it does not.
#include "passes/analysis/flow.h"

#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"

static const Shape *analyse(Flow *flow, Expr *expr);

static Arena *arena_of(const Flow *flow) {
  return flow->solver.index->arena;
}

static void write_cell(Flow *flow, Cell *cell, const Shape *shape) {
  const Shape *wider = shape_either(arena_of(flow), cell->shape, shape);
  if (wider != cell->shape)
    solver_changed(&flow->solver, &cell->readers);
  cell->shape = wider;
}

static const Shape *read_cell(Flow *flow, Cell *cell) {
  if (flow->solver.current)
    solver_read(&flow->solver, &cell->readers);
  return cell->shape;
}

static Cell *cells_for(Flow *flow, Map *map, const void *key, size_t count) {
  Cell *cells = map_get(map, key);
  if (cells)
    return cells;
  cells = NEW_ARRAY(arena_of(flow), Cell, count);
  for (size_t i = 0; i < count; i++)
    cells[i].shape = &NO_SHAPE;
  map_put(arena_of(flow), map, key, cells);
  return cells;
}

static Cell *field_cells(Flow *flow, const Constructor *constructor) {
  return cells_for(flow, &flow->fields, constructor, constructor->field_count);
}

// Note [Fields by group]
//
//   names = map label xs          -- its elements and tails are thunks
//   safe (q : others) = ...       -- but this list is always built whole
//
// What is stored in a field can be read only within its group, so each group has its own cells. The
// constructor's own cells cover all groups, for those who ask with no place in mind.
static Cell *group_cells(Flow *flow, const Expr *site, Constructor *constructor) {
  const Group *group = constructor ? map_get(&flow->site_groups, site) : NULL;
  if (!group || group->is_outside || type_is_small(&constructor->data->type))
    return NULL;
  return cells_for(flow, &flow->group_fields, fields_in(group, constructor),
                   constructor->field_count);
}

bool holds_only_values(const Flow *flow, const Outline *outline, size_t index) {
  const Cell *cells = map_get(&flow->group_fields, outline->parts);
  return !cells || cells[index].shape->evaluated;
}

static const Shape *result_of(Flow *flow, Function *function) {
  if (flow->solver.current)
    solver_refresh(&flow->solver, function);
  return read_cell(flow, &flow->results[function->number]);
}

static const Shape *shape_of_var(Flow *flow, Var *var) {
  Arena *arena = arena_of(flow);
  Function *function = function_named(flow->solver.index, var);
  if (function && function->lambda)
    return &EVALUATED_SHAPE;
  const Shape *shape = function ? shape_evaluated(arena, result_of(flow, function),
                                                  is_bound_to_value(flow->solver.index, var))
                                : flow->shapes[var_number(flow->solver.index, var)];
  if (!type_is_lifted(var->type) || (var->evaluated && flow->mode != FLOW_TAGGED))
    shape = shape_evaluated(arena, shape, true);
  return shape_of_type(arena, shape, var->type);
}

const Shape *shape_of_atom(Flow *flow, Atom atom) {
  if (atom.kind == ATOM_VAR)
    return shape_of_var(flow, atom.var);
  if (atom.kind == ATOM_CONSTRUCTOR)
    return shape_built(arena_of(flow), atom.constructor, NULL, 0);
  if (atom.kind == ATOM_ABSENT)
    return &FILLER_SHAPE;
  bool is_number = atom.kind != ATOM_STRING && atom.kind != ATOM_VOID;
  return is_number && flow->mode == FLOW_WITH_NUMBERS ? shape_literal(arena_of(flow), atom)
                                                      : &EVALUATED_SHAPE;
}

static const Shape *read_field(Flow *flow, const Shape *whole, Constructor *constructor,
                               Cell *in_group, size_t index) {
  if (!shape_allows(whole, constructor))
    return whole->has_no_tag ? &DROPPED_SHAPE : whole->may_be_filler ? &FILLER_SHAPE : &NO_SHAPE;
  const Variant *variant = shape_variant(whole, constructor);
  if (variant)
    return variant->fields[index];
  if (!constructor)
    return &UNKNOWN_SHAPE;
  return read_cell(flow, &(in_group ? in_group : field_cells(flow, constructor))[index]);
}

const Shape *shape_of_field(Flow *flow, const Shape *whole, Constructor *constructor,
                            size_t index) {
  return read_field(flow, whole, constructor, NULL, index);
}

// Note [Fillers]
//
// Worker/wrapper writes `absent#` for two kinds of value, and neither may be opened early:
//
//   $wlookup k = ... (# 0#, absent# #) ... (# 1#, v #)    -- Nothing has no field to return
//   $wf x = g absent# x                                   -- g never looks at this argument
//
// The first kind travels beside its tag, in tuples and jumps only, and the tag is tested before
// anything else is done. So a variable that is stored or passed to a function is past that test,
// and is no such filler. The second kind has no tag, and stays a filler wherever it goes.
static const Shape *shape_past_tag(Flow *flow, Atom atom) {
  if (atom.kind == ATOM_ABSENT)
    return &DROPPED_SHAPE;
  const Shape *shape = shape_of_atom(flow, atom);
  if (!shape->may_be_filler || shape->has_no_tag)
    return shape;
  Shape *genuine = COPY_ARRAY(arena_of(flow), Shape, shape, 1);
  genuine->may_be_filler = false;
  return genuine;
}

static void bind(Flow *flow, const Var *var, const Shape *shape) {
  flow->shapes[var_number(flow->solver.index, var)] = shape;
}

// Note [Trailing thunks]
//
//   span p (x : xs) | p x = let (ys, zs) = span p xs in (x : ys, zs)
//   main = let (front, back) = span small numbers in print (sum front + sum back)
//
// `back` is sure to be needed, but evaluating it runs through all of `front`, which would then be
// in memory at once. Used in their order, both halves stream. Such a thunk trails: strictness
// analysis lets it be evaluated early only if no other work comes before its use.
//
// A lazy selection trails where it is returned beside what is built from its sibling, or goes to
// a function or a join point, which may do that. So does a thunk that holds a trailing one, or a
// State#, as one from unsafeInterleaveIO does. The mark is followed through results and arguments,
// but not round a loop, where it would make accumulators lazy.
static bool has_consumed_sibling(Flow *flow, Atom operand, const Expr *site) {
  const UseIndex *index = flow->solver.index;
  const Expr *value = operand.kind == ATOM_VAR ? var_info(index, operand.var)->value : NULL;
  const Var *whole =
      value && is_selection(value) ? atom_as_var(value->match.scrutinee->atom) : NULL;
  for (const Use *use = whole ? var_info(index, whole)->uses : NULL; use; use = use->next) {
    const Var *sibling = use->nesting.binding;
    if (!sibling || sibling == operand.var || type_is_small(sibling->type) ||
        !is_selection(var_info(index, sibling)->value))
      continue;
    for (const Use *other = var_info(index, sibling)->uses; other; other = other->next)
      if (other->site != site)
        return true;
  }
  return false;
}

static bool is_product(const Constructor *constructor) {
  for (size_t i = 0; constructor && i < constructor->field_count; i++)
    if (is_recursive_field(constructor, i))
      return false;
  return !constructor || constructor->field_count > 1;
}

static void note_trailing(void *context, Var *var) {
  Flow *flow = context;
  size_t number = var_number(flow->solver.index, var);
  if (number < flow->oldest_trailing &&
      (flow->shapes[number]->trails || type_rep(var->type) == REP_VOID))
    flow->oldest_trailing = number;
}

static const Shape *analyse_construction(Flow *flow, const Expr *expr) {
  Arena *arena = arena_of(flow);
  const Call *call = &expr->call;
  Constructor *constructor = expr->kind == EXPR_CONSTRUCT ? call->constructor : NULL;
  Cell *cells = constructor ? field_cells(flow, constructor) : NULL;
  Cell *in_group = group_cells(flow, expr, constructor);
  const Shape **fields = NEW_ARRAY(arena, const Shape *, call->arg_count);
  for (size_t i = 0; i < call->arg_count; i++) {
    fields[i] = (constructor ? shape_past_tag : shape_of_atom)(flow, call->args[i]);
    if (!fields[i]->evaluated && is_product(constructor) &&
        has_consumed_sibling(flow, call->args[i], expr))
      fields[i] = shape_trailing(arena, fields[i], true);
    if (constructor && constructor->fields[i].strict)
      fields[i] = shape_evaluated(arena, fields[i], true);
    if (constructor)
      write_cell(flow, &cells[i], shape_shallow(arena, fields[i]));
    if (in_group)
      write_cell(flow, &in_group[i], shape_shallow(arena, fields[i]));
  }
  return shape_built(arena, constructor, fields, call->arg_count);
}

static void pass_arguments(Flow *flow, const Function *callee, const Atom *args) {
  for (size_t i = 0; i < callee->lambda->param_count; i++) {
    const Var *param = callee->lambda->params[i];
    const Shape *passed = (callee->is_join ? shape_of_atom : shape_past_tag)(flow, args[i]);
    if (!passed->evaluated && has_consumed_sibling(flow, args[i], NULL))
      passed = shape_trailing(arena_of(flow), passed, true);
    if (is_within_recursion(flow->function, callee))
      passed = shape_trailing(arena_of(flow), passed, false);
    const Shape *old = flow->shapes[var_number(flow->solver.index, param)];
    const Shape *wider = shape_either(arena_of(flow), old, passed);
    if (wider != old)
      solver_changed(&flow->solver, &flow->parameter_readers[callee->number]);
    bind(flow, param, wider);
  }
}

static const Shape *analyse_application(Flow *flow, const Expr *expr) {
  Function *callee = function_named(flow->solver.index, expr->call.function);
  if (callee && callee->lambda && expr->call.arg_count >= callee->lambda->param_count)
    pass_arguments(flow, callee, expr->call.args);
  if (expr->kind == EXPR_JUMP || expr->call.result->kind == TYPE_NEVER)
    return &NO_SHAPE;
  const Shape *result =
      known_callee(flow->solver.index, expr) ? result_of(flow, callee) : &EVALUATED_SHAPE;
  return shape_of_type(arena_of(flow), result, expr->call.result);
}

static Cell *reference_cell(Flow *flow, size_t class) {
  return cells_for(flow, &flow->references, &flow->aliases.parents[class], 1);
}

const Shape *contents_of_references(Flow *flow, size_t class) {
  return read_cell(flow, reference_cell(flow, class));
}

static void store(Flow *flow, Atom reference, Atom stored) {
  write_cell(flow, reference_cell(flow, alias_class(flow->aliases, reference)),
             shape_shallow(arena_of(flow), shape_past_tag(flow, stored)));
}

// A new mutable variable escapes, unless analyse_case sees it named.
static const Shape *analyse_primop(Flow *flow, const Call *call) {
  Arena *arena = arena_of(flow);
  if (call->primop == PRIM_MUT_VAR_NEW)
    store(flow, atom_void(), call->args[0]);
  if (call->primop == PRIM_MUT_VAR_WRITE)
    store(flow, call->args[0], call->args[1]);
  if (call->primop == PRIM_SKIP_THUNK) {
    const Shape *same = shape_of_atom(flow, call->args[0]);
    return shape_built(arena, NULL, COPY_ARRAY(arena, const Shape *, &same, 1), 1);
  }
  if (call->primop != PRIM_MUT_VAR_READ)
    return primop_info(call->primop)->result->kind == TYPE_NEVER ? &NO_SHAPE : &EVALUATED_SHAPE;
  const Shape *components[] = {
      &EVALUATED_SHAPE, contents_of_references(flow, alias_class(flow->aliases, call->args[0]))};
  return shape_built(arena, NULL, COPY_ARRAY(arena, const Shape *, components, 2), 2);
}

static void analyse_binding(Flow *flow, const Binding *binding) {
  const Expr *value = binding->value;
  size_t outer = flow->oldest_trailing, own = var_number(flow->solver.index, binding->var);
  flow->oldest_trailing = SIZE_MAX;
  const Shape *shape = analyse(flow, binding->value);
  bool trails = flow->oldest_trailing < (is_selection(value) ? SIZE_MAX : own);
  flow->oldest_trailing = outer < flow->oldest_trailing ? outer : flow->oldest_trailing;
  bool evaluated =
      is_value(value) || (flow->mode == FLOW_SPECULATED && is_cheap_and_total(flow, value));
  shape = shape_evaluated(arena_of(flow), shape, evaluated);
  bind(flow, binding->var, shape_trailing(arena_of(flow), shape, trails));
}

// Values that refer to one another start out with no shape, as parameters do.
static void analyse_knot(Flow *flow, const Let *let) {
  Arena *arena = arena_of(flow);
  Cell *cells = cells_for(flow, &flow->knots, let, let->count);
  for (size_t i = 0; i < let->count; i++)
    bind(flow, let->bindings[i].var,
         shape_evaluated(arena, read_cell(flow, &cells[i]), is_value(let->bindings[i].value)));
  for (size_t i = 0; i < let->count; i++)
    if (let->bindings[i].value->kind != EXPR_LAMBDA)
      write_cell(flow, &cells[i], analyse(flow, let->bindings[i].value));
}

static const Shape *analyse_let(Flow *flow, Expr *expr) {
  const Let *let = &expr->let;
  const Binding *end = let->bindings + let->count;
  if (let->recursive)
    analyse_knot(flow, let);
  else if (let->bindings->value->kind != EXPR_LAMBDA)
    analyse_binding(flow, let->bindings);
  const Shape *shape = analyse(flow, let->body);
  for (const Binding *binding = let->bindings; binding < end; binding++) {
    Function *function = function_named(flow->solver.index, binding->var);
    if (function && function->is_join)
      shape = shape_either(arena_of(flow), shape, result_of(flow, function));
    else if (function)
      solver_refresh(&flow->solver, function);
  }
  return shape;
}

static const Shape *analyse_case(Flow *flow, Expr *expr) {
  Case *match = &expr->match;
  const Shape *subject = &EVALUATED_SHAPE, *result = &NO_SHAPE;
  if (new_reference(expr))
    store(flow, atom_var(new_reference(expr)), match->scrutinee->call.args[0]);
  else
    subject = analyse(flow, match->scrutinee);
  bind(flow, match->binder, subject);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Constructor *constructor = alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL;
    Cell *in_group = alt->var_count ? group_cells(flow, expr, constructor) : NULL;
    for (size_t i = 0; i < alt->var_count; i++)
      bind(flow, alt->vars[i], read_field(flow, subject, constructor, in_group, i));
    result = shape_either(arena_of(flow), result, analyse(flow, alt->body));
  }
  return result;
}

// Returns the shape of the expression's result, which is evaluated.
static const Shape *analyse(Flow *flow, Expr *expr) {
  for_each_operand(expr, note_trailing, flow);
  switch (expr->kind) {
  case EXPR_ATOM:
    if (expr->atom.kind == ATOM_ABSENT)
      return &DROPPED_SHAPE;
    return shape_evaluated(arena_of(flow), shape_of_atom(flow, expr->atom), true);
  case EXPR_APPLY:
  case EXPR_JUMP:
    return analyse_application(flow, expr);
  case EXPR_PRIMOP:
    return analyse_primop(flow, &expr->call);
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    return analyse_construction(flow, expr);
  case EXPR_LET:
  case EXPR_JOIN:
    return analyse_let(flow, expr);
  case EXPR_CASE:
    return analyse_case(flow, expr);
  case EXPR_LAMBDA:
    analyse(flow, expr->lambda.body);
    break;
  case EXPR_FOREIGN:
    break;
  }
  return &EVALUATED_SHAPE;
}

static void visit_function(void *analysis, Function *function) {
  Flow *flow = analysis;
  const Function *interrupted = flow->function;
  size_t oldest_trailing = flow->oldest_trailing;
  flow->function = function;
  solver_read(&flow->solver, &flow->parameter_readers[function->number]);
  const Shape *result = analyse(flow, function->lambda ? function->lambda->body : function->value);
  write_cell(flow, &flow->results[function->number], result);
  flow->function = interrupted;
  if (function == function->top)
    flow->oldest_trailing = oldest_trailing;
}

// The callers of an exported function may build its arguments in ways that the program does not.
static void admit_strangers(Flow *flow, const Type *type, Map *seen) {
  Arena *arena = arena_of(flow);
  if (type->kind == TYPE_PRIMITIVE && type->primitive == PRIMITIVE_MUT_VAR)
    reference_cell(flow, ESCAPED_CLASS)->shape = &UNKNOWN_SHAPE;
  if (type->kind == TYPE_FUNCTION)
    admit_strangers(flow, type->function.result, seen);
  for (size_t i = 0; i < type->arg_count; i++)
    admit_strangers(flow, type->args[i], seen);
  if (type->kind != TYPE_DATA || !map_add(arena, seen, type->data))
    return;
  for (size_t c = 0; c < type->data->constructors.count; c++) {
    const Constructor *constructor = type->data->constructors.items[c];
    for (size_t i = 0; i < constructor->field_count; i++) {
      field_cells(flow, constructor)[i].shape =
          constructor->fields[i].strict ? &EVALUATED_SHAPE : &UNKNOWN_SHAPE;
      admit_strangers(flow, constructor->fields[i].type, seen);
    }
  }
}

static void note_groups(Flow *flow) {
  flow->groups = find_groups(flow->solver.index);
  FOR_EACH (const ExprSite, site, flow->groups.exprs)
    if (site->expr->kind == EXPR_CONSTRUCT || site->expr->kind == EXPR_CASE)
      map_put(arena_of(flow), &flow->site_groups, site->expr, site->group);
}

Flow *analyse_flow(const UseIndex *index, FlowMode mode) {
  Arena *arena = index->arena;
  Flow *flow = NEW(arena, Flow);
  *flow = (Flow){
      .solver = {.index = index, .visit = visit_function, .analysis = flow},
      .mode = mode,
      .shapes = NEW_ARRAY(arena, const Shape *, index->vars.count),
      .results = NEW_ARRAY(arena, Cell, index->functions.count),
      .parameter_readers = NEW_ARRAY(arena, Readers, index->functions.count),
      .aliases = find_aliases(index),
  };
  Map seen = {0};
  for (size_t i = 0; i < index->vars.count; i++) {
    const Function *owner = parameter_owner(flow->solver.index, index->vars.items[i]);
    if (owner && owner->var->exported)
      admit_strangers(flow, index->vars.items[i]->type, &seen);
    flow->shapes[i] = owner && !owner->escapes ? &NO_SHAPE : &UNKNOWN_SHAPE;
  }
  for (size_t i = 0; i < index->functions.count; i++)
    flow->results[i].shape = &NO_SHAPE;
  if (index->program->stage != STAGE_RULES)
    note_groups(flow);
  solver_run(&flow->solver);
  return flow;
}

// A thunk that is never run may match a value of another type, or leave out the constructor that
// it would meet.
bool is_sure_to_match(Flow *flow, const Case *match) {
  if (match->alt_count == 0)
    return false;
  bool has_default = match->alts[match->alt_count - 1].kind == ALT_DEFAULT;
  if (match->alts[0].kind != ALT_CONSTRUCTOR)
    return has_default || match->alts[0].kind == ALT_TUPLE || match->alt_count > 1;

  const Shape *shape = match->scrutinee->kind == EXPR_ATOM
                           ? shape_of_atom(flow, match->scrutinee->atom)
                           : flow->shapes[var_number(flow->solver.index, match->binder)];
  const DataType *data = match->alts[0].constructor->data;
  if (shape->inhabited && shape->data != data)
    return false;
  size_t covered = 0;
  for (size_t i = 0; i < match->alt_count; i++)
    covered += shape_allows(shape, match->alts[i].constructor);
  return has_default || !shape->inhabited ||
         covered == (shape->variant_count ? shape->variant_count : data->constructors.count);
}

static Effects effects_by_flow(void *context, const Expr *node, bool suspended, Effects assumed) {
  (void)suspended;
  if (assumed == FAILS && node->kind == EXPR_ATOM)
    return shape_of_atom(context, node->atom)->evaluated ? PURE : assumed;
  if (assumed == UNCHECKED && node->kind == EXPR_CASE)
    return is_sure_to_match(context, &node->match) ? PURE : assumed;
  // The thunks of a knot are not speculated, so they would have to be built.
  return node->kind == EXPR_LET && node->let.recursive ? EFFECT_ALLOCATES : assumed;
}

bool is_cheap_and_total(Flow *flow, const Expr *expr) {
  Cost cost = expr_cost(expr, LARGEST_SPECULATION, effects_by_flow, flow);
  return cost.steps <= LARGEST_SPECULATION && cost.effects == PURE;
}
