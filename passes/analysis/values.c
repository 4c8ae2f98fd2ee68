// A forward analysis: arguments flow into parameters, results back to callers, and operands into
// the fields of their constructor. Nothing reaches any place at first, and shapes only widen, so a
// loop is assumed to keep its values evaluated until something shows that it does not.
#include "passes/analysis/values.h"

#include "core/inspect.h"

// Roughly in instructions. Building a thunk, entering it and updating it take about as many.
enum { LARGEST_SPECULATION = 32 };

static const Shape *analyse(Values *values, Expr *expr);

static Arena *arena_of(const Values *values) {
  return values->solver.survey->arena;
}

static void write_cell(Values *values, Cell *cell, const Shape *shape) {
  const Shape *wider = shape_either(arena_of(values), cell->shape, shape);
  if (wider != cell->shape)
    solver_changed(&values->solver, &cell->readers);
  cell->shape = wider;
}

static const Shape *read_cell(Values *values, Cell *cell) {
  if (values->solver.current)
    solver_read(&values->solver, &cell->readers);
  return cell->shape;
}

static Cell *cells_for(Values *values, Map *map, const void *key, size_t count) {
  Cell *cells = map_get(map, key);
  if (cells)
    return cells;
  cells = NEW_ARRAY(arena_of(values), Cell, count);
  for (size_t i = 0; i < count; i++)
    cells[i].shape = &NO_SHAPE;
  map_put(arena_of(values), map, key, cells);
  return cells;
}

static Cell *field_cells(Values *values, const Constructor *constructor) {
  return cells_for(values, &values->fields, constructor, constructor->field_count);
}

static const Shape *result_of(Values *values, Function *function) {
  if (values->solver.current)
    solver_refresh(&values->solver, function);
  return read_cell(values, &values->results[function->number]);
}

static const Shape *shape_of_var(Values *values, Var *var) {
  Arena *arena = arena_of(values);
  Function *function = function_named(var);
  if (function && function->lambda)
    return &EVALUATED_SHAPE;
  const Shape *shape =
      function ? shape_evaluated(arena, result_of(values, function), is_bound_to_value(var))
               : values->shapes[var_number(var)];
  if (!type_is_lifted(var->type) || (var->evaluated && values->mode != VALUES_TAGGED))
    shape = shape_evaluated(arena, shape, true);
  return shape_of_type(arena, shape, var->type);
}

const Shape *shape_of_atom(Values *values, Atom atom) {
  if (atom.kind == ATOM_VAR)
    return shape_of_var(values, atom.var);
  if (atom.kind == ATOM_CONSTRUCTOR)
    return shape_built(arena_of(values), atom.constructor, NULL, 0);
  if (atom.kind == ATOM_ABSENT)
    return &FILLER_SHAPE;
  bool is_number = atom.kind != ATOM_STRING && atom.kind != ATOM_VOID;
  return is_number && values->mode == VALUES_WITH_NUMBERS ? shape_literal(arena_of(values), atom)
                                                          : &EVALUATED_SHAPE;
}

const Shape *shape_of_field(Values *values, const Shape *whole, Constructor *constructor,
                            size_t index) {
  if (!shape_allows(whole, constructor))
    return whole->has_no_tag ? &DROPPED_SHAPE : whole->may_be_filler ? &FILLER_SHAPE : &NO_SHAPE;
  const Variant *variant = shape_variant(whole, constructor);
  if (variant)
    return variant->fields[index];
  return constructor ? read_cell(values, &field_cells(values, constructor)[index]) : &UNKNOWN_SHAPE;
}

// A filler in a result travels beside its tag, in tuples and jumps, and the tag is tested before
// anything else is done. So a variable that is stored, passed to a function or used in a thunk is
// no such filler. One that is written in those places stands for a dropped value, and stays a
// filler.
static const Shape *shape_past_tag(Values *values, Atom atom) {
  if (atom.kind == ATOM_ABSENT)
    return &DROPPED_SHAPE;
  const Shape *shape = shape_of_atom(values, atom);
  if (!shape->may_be_filler || shape->has_no_tag)
    return shape;
  Shape *genuine = COPY_ARRAY(arena_of(values), Shape, shape, 1);
  genuine->may_be_filler = false;
  return genuine;
}

static void bind(Values *values, const Var *var, const Shape *shape) {
  values->shapes[var_number(var)] = shape;
}

static const Shape *analyse_construction(Values *values, const Expr *expr) {
  Arena *arena = arena_of(values);
  const Call *call = &expr->call;
  Constructor *constructor = expr->kind == EXPR_CONSTRUCT ? call->constructor : NULL;
  Cell *cells = constructor ? field_cells(values, constructor) : NULL;
  const Shape **fields = NEW_ARRAY(arena, const Shape *, call->arg_count);
  for (size_t i = 0; i < call->arg_count; i++) {
    fields[i] = (constructor ? shape_past_tag : shape_of_atom)(values, call->args[i]);
    if (constructor && constructor->fields[i].strict)
      fields[i] = shape_evaluated(arena, fields[i], true);
    if (constructor)
      write_cell(values, &cells[i], shape_outline(arena, fields[i]));
  }
  return shape_built(arena, constructor, fields, call->arg_count);
}

static void pass_arguments(Values *values, const Function *callee, const Atom *args) {
  for (size_t i = 0; i < callee->lambda->param_count; i++) {
    const Var *param = callee->lambda->params[i];
    const Shape *passed = (callee->is_join ? shape_of_atom : shape_past_tag)(values, args[i]);
    const Shape *old = values->shapes[var_number(param)];
    const Shape *wider = shape_either(arena_of(values), old, passed);
    if (wider != old)
      solver_changed(&values->solver, &values->parameter_readers[callee->number]);
    bind(values, param, wider);
  }
}

static const Shape *analyse_application(Values *values, const Expr *expr) {
  Function *callee = function_named(expr->call.function);
  if (callee && callee->lambda && expr->call.arg_count >= callee->lambda->param_count)
    pass_arguments(values, callee, expr->call.args);
  if (expr->kind == EXPR_JUMP || expr->call.result->kind == TYPE_NEVER)
    return &NO_SHAPE;
  const Shape *result = known_callee(expr) ? result_of(values, callee) : &EVALUATED_SHAPE;
  return shape_of_type(arena_of(values), result, expr->call.result);
}

static Cell *reference_cell(Values *values, size_t class) {
  return cells_for(values, &values->references, &values->aliases.parents[class], 1);
}

const Shape *contents_of_references(Values *values, size_t class) {
  return read_cell(values, reference_cell(values, class));
}

static void store(Values *values, Atom reference, Atom stored) {
  write_cell(values, reference_cell(values, alias_class(values->aliases, reference)),
             shape_outline(arena_of(values), shape_past_tag(values, stored)));
}

// A new mutable variable escapes, unless analyse_case sees it named.
static const Shape *analyse_primop(Values *values, const Call *call) {
  Arena *arena = arena_of(values);
  if (call->primop == PRIM_MUT_VAR_NEW)
    store(values, atom_void(), call->args[0]);
  if (call->primop == PRIM_MUT_VAR_WRITE)
    store(values, call->args[0], call->args[1]);
  if (call->primop != PRIM_MUT_VAR_READ)
    return call->primop == PRIM_FAIL ? &NO_SHAPE : &EVALUATED_SHAPE;
  const Shape *components[] = {
      &EVALUATED_SHAPE,
      contents_of_references(values, alias_class(values->aliases, call->args[0]))};
  return shape_built(arena, NULL, COPY_ARRAY(arena, const Shape *, components, 2), 2);
}

static void analyse_binding(Values *values, const Binding *binding) {
  const Shape *shape = analyse(values, binding->value);
  bool evaluated = is_value(binding->value) || (values->mode == VALUES_SPECULATED &&
                                                is_cheap_and_total(values, binding->value));
  bind(values, binding->var, shape_evaluated(arena_of(values), shape, evaluated));
}

// Values that refer to one another start out with no shape, as parameters do.
static void analyse_knot(Values *values, const Let *let) {
  Arena *arena = arena_of(values);
  Cell *cells = cells_for(values, &values->knots, let, let->count);
  for (size_t i = 0; i < let->count; i++)
    bind(values, let->bindings[i].var,
         shape_evaluated(arena, read_cell(values, &cells[i]), is_value(let->bindings[i].value)));
  for (size_t i = 0; i < let->count; i++)
    if (let->bindings[i].value->kind != EXPR_LAMBDA)
      write_cell(values, &cells[i], analyse(values, let->bindings[i].value));
}

static const Shape *analyse_let(Values *values, Expr *expr) {
  const Let *let = &expr->let;
  const Binding *end = let->bindings + let->count;
  if (let->recursive)
    analyse_knot(values, let);
  else if (let->bindings->value->kind != EXPR_LAMBDA)
    analyse_binding(values, let->bindings);
  const Shape *shape = analyse(values, let->body);
  for (const Binding *binding = let->bindings; binding < end; binding++) {
    Function *function = function_named(binding->var);
    if (function && function->is_join)
      shape = shape_either(arena_of(values), shape, result_of(values, function));
    else if (function)
      solver_refresh(&values->solver, function);
  }
  return shape;
}

static const Shape *analyse_case(Values *values, Expr *expr) {
  Case *match = &expr->match;
  const Shape *subject = &EVALUATED_SHAPE, *result = &NO_SHAPE;
  if (new_reference(expr))
    store(values, atom_var(new_reference(expr)), match->scrutinee->call.args[0]);
  else
    subject = analyse(values, match->scrutinee);
  bind(values, match->binder, subject);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Constructor *constructor = alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL;
    for (size_t i = 0; i < alt->var_count; i++)
      bind(values, alt->vars[i], shape_of_field(values, subject, constructor, i));
    result = shape_either(arena_of(values), result, analyse(values, alt->body));
  }
  return result;
}

// Returns the shape of the expression's result, which is evaluated.
static const Shape *analyse(Values *values, Expr *expr) {
  switch (expr->kind) {
  case EXPR_ATOM:
    if (expr->atom.kind == ATOM_ABSENT)
      return &DROPPED_SHAPE;
    return shape_evaluated(arena_of(values), shape_of_atom(values, expr->atom), true);
  case EXPR_APPLY:
  case EXPR_JUMP:
    return analyse_application(values, expr);
  case EXPR_PRIMOP:
    return analyse_primop(values, &expr->call);
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    return analyse_construction(values, expr);
  case EXPR_LET:
  case EXPR_JOIN:
    return analyse_let(values, expr);
  case EXPR_CASE:
    return analyse_case(values, expr);
  case EXPR_LAMBDA:
    analyse(values, expr->lambda.body);
    break;
  case EXPR_FOREIGN:
    break;
  }
  return &EVALUATED_SHAPE;
}

static void visit_function(void *analysis, Function *function) {
  Values *values = analysis;
  solver_read(&values->solver, &values->parameter_readers[function->number]);
  const Shape *result =
      analyse(values, function->lambda ? function->lambda->body : function->value);
  write_cell(values, &values->results[function->number], result);
}

// The callers of an exported function may build its arguments in ways that the program does not.
static void admit_strangers(Values *values, const Type *type, Map *seen) {
  Arena *arena = arena_of(values);
  if (type->kind == TYPE_PRIMITIVE && type->primitive == PRIMITIVE_MUT_VAR)
    reference_cell(values, ESCAPED_CLASS)->shape = &UNKNOWN_SHAPE;
  if (type->kind == TYPE_FUNCTION)
    admit_strangers(values, type->function.result, seen);
  for (size_t i = 0; i < type->arg_count; i++)
    admit_strangers(values, type->args[i], seen);
  if (type->kind != TYPE_DATA || !map_add(arena, seen, type->data))
    return;
  for (size_t c = 0; c < type->data->constructors.count; c++) {
    const Constructor *constructor = type->data->constructors.items[c];
    for (size_t i = 0; i < constructor->field_count; i++) {
      field_cells(values, constructor)[i].shape =
          constructor->fields[i].strict ? &EVALUATED_SHAPE : &UNKNOWN_SHAPE;
      admit_strangers(values, constructor->fields[i].type, seen);
    }
  }
}

Values *analyse_values(const Survey *survey, ValueMode mode) {
  Arena *arena = survey->arena;
  Values *values = NEW(arena, Values);
  *values = (Values){
      .solver = {.survey = survey, .visit = visit_function, .analysis = values},
      .mode = mode,
      .shapes = NEW_ARRAY(arena, const Shape *, survey->vars.count),
      .results = NEW_ARRAY(arena, Cell, survey->functions.count),
      .parameter_readers = NEW_ARRAY(arena, Readers, survey->functions.count),
      .aliases = find_aliases(survey),
  };
  Map seen = {0};
  for (size_t i = 0; i < survey->vars.count; i++) {
    const Function *owner = parameter_owner(survey->vars.items[i]);
    if (owner && owner->var->exported)
      admit_strangers(values, survey->vars.items[i]->type, &seen);
    values->shapes[i] = owner && !owner->escapes ? &NO_SHAPE : &UNKNOWN_SHAPE;
  }
  for (size_t i = 0; i < survey->functions.count; i++)
    values->results[i].shape = &NO_SHAPE;
  solver_run(&values->solver);
  return values;
}

// A thunk that is never run may match a value of another type, or leave out the constructor that
// it would meet.
bool is_sure_to_match(Values *values, const Case *match) {
  if (match->alt_count == 0)
    return false;
  bool has_default = match->alts[match->alt_count - 1].kind == ALT_DEFAULT;
  if (match->alts[0].kind != ALT_CONSTRUCTOR)
    return has_default || match->alts[0].kind == ALT_TUPLE || match->alt_count > 1;

  const Shape *shape = match->scrutinee->kind == EXPR_ATOM
                           ? shape_of_atom(values, match->scrutinee->atom)
                           : values->shapes[var_number(match->binder)];
  const DataType *data = match->alts[0].constructor->data;
  if (shape->inhabited && shape->data != data)
    return false;
  size_t covered = 0;
  for (size_t i = 0; i < match->alt_count; i++)
    covered += shape_allows(shape, match->alts[i].constructor);
  return has_default || !shape->inhabited ||
         covered == (shape->variant_count ? shape->variant_count : data->constructors.count);
}

static bool fits(Values *values, const Expr *expr, int *room);

static bool let_fits(Values *values, const Expr *expr, int *room) {
  const Expr *value = expr->let.bindings[0].value;
  return !expr->let.recursive &&
         fits(values, expr->kind == EXPR_JOIN ? value->lambda.body : value, room) &&
         fits(values, expr->let.body, room);
}

static bool case_fits(Values *values, const Case *match, int *room) {
  if (!fits(values, match->scrutinee, room) || !is_sure_to_match(values, match))
    return false;
  for (size_t i = 0; i < match->alt_count; i++)
    if (!fits(values, match->alts[i].body, room))
      return false;
  return true;
}

static bool fits(Values *values, const Expr *expr, int *room) {
  bool is_sequence = expr->kind == EXPR_CASE && expr->match.alt_count == 1;
  *room -= expr->kind == EXPR_CONSTRUCT ? 1 + (int)expr->call.arg_count / 2 : !is_sequence;
  if (*room < 0)
    return false;
  switch (expr->kind) {
  case EXPR_ATOM:
    return shape_of_atom(values, expr->atom)->evaluated;
  case EXPR_PRIMOP:
    return is_speculable(expr);
  case EXPR_LET:
  case EXPR_JOIN:
    return let_fits(values, expr, room);
  case EXPR_CASE:
    return case_fits(values, &expr->match, room);
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
  case EXPR_JUMP:
  case EXPR_LAMBDA:
    return true;
  case EXPR_APPLY:
  case EXPR_FOREIGN:
    break;
  }
  return false;
}

bool is_cheap_and_total(Values *values, const Expr *expr) {
  int room = LARGEST_SPECULATION;
  return fits(values, expr, &room);
}
