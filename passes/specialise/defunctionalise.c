// Defunctionalisation (Reynolds, 1972), one group at a time: where only a few lambdas can reach an
// unknown call, they become constructors that hold their free variables.
//
//   \x -> x + k    ==>  Closure1 k       apply = \c x -> case c of
//   \x -> f (g x)  ==>  Closure2 f g       Closure1 k   -> x + k
//   h 3            ==>  apply h 3          Closure2 f g -> apply f (apply g x)
//
// Leaves: a known function, so that demand analysis and worker/wrapper can unbox the calls.
#include "passes/specialise/by_group.h"

#include "core/edit.h"
#include "passes/float/float.h"
#include "support/map.h"

enum { MOST_LAMBDAS = 32 };

// What is to become of one group of functions.
typedef struct {
  VECTOR(const ExprSite *) lambdas;
  bool refused;
  bool has_unknown_call;
  Var *apply;
  Expr *dispatch; // The `case` in `apply`.
  Var **params;
} ClosureSet;

typedef struct {
  PassContext *context;
  Arena *arena;
  const UseIndex *index;
  Groups groups;
  Map sets;      // From a group that has lambdas.
  Map constants; // From a top-level function in a replaced group to the constructor for it.
} Defunctionaliser;

static const Lambda *model_of(const ClosureSet *set) {
  return &set->lambdas.items[0]->expr->lambda;
}

static Group *after_argument(const Group *function) {
  return part_of_group(function, OUTLINE_FUNCTION, 2, 1);
}

// A local function that is also called by name is most likely a loop, which must stay one.
static bool is_called_locally(const UseIndex *index, const Var *name) {
  for (const Use *use = name && !name->top_level ? var_info(index, name)->uses : NULL; use;
       use = use->next)
    if (use->kind == USE_CALLED)
      return true;
  return false;
}

static void add_lambda(Defunctionaliser *d, const ExprSite *site) {
  Arena *scratch = d->context->scratch;
  ClosureSet *set = MAP_ENTRY(scratch, &d->sets, site->group, ClosureSet);
  VECTOR_PUSH(scratch, &set->lambdas, site);
  const Lambda *lambda = &site->expr->lambda, *model = model_of(set);
  set->refused |= lambda->param_count != model->param_count || set->lambdas.count > MOST_LAMBDAS ||
                  (site->name && site->name->soft) || is_called_locally(d->index, site->name);
  for (size_t i = 0; i < lambda->param_count && !set->refused; i++)
    set->refused = !types_agree(lambda->params[i]->type, model->params[i]->type);
  for (size_t i = 0; i < set->lambdas.count && !set->refused; i++)
    set->refused = !types_agree(lambda->result, set->lambdas.items[i]->expr->lambda.result);
}

static bool is_known_call(const Defunctionaliser *d, const Call *call) {
  const Function *function = function_named(d->index, call->function);
  return function && function->lambda;
}

// The arguments of one call may go to a function, then to the function that it returns, and so on.
static void check_call(Defunctionaliser *d, const ExprSite *site) {
  const Call *call = &site->expr->call;
  const Group *group = site->group;
  for (size_t first = 0; first < call->arg_count; first++, group = after_argument(group)) {
    ClosureSet *set = map_get(&d->sets, group);
    if (!set || set->refused)
      continue;
    const Lambda *model = model_of(set);
    size_t left = call->arg_count - first;
    set->has_unknown_call |= first > 0 || !is_known_call(d, call);
    set->refused = left < model->param_count;
    for (size_t i = 0; i < model->param_count && !set->refused; i++)
      set->refused = !types_agree(atom_type(call->args[first + i]), model->params[i]->type);
    for (size_t i = 0; i < set->lambdas.count && !set->refused; i++) {
      const Type *result = set->lambdas.items[i]->expr->lambda.result;
      set->refused = !types_agree(result, left == model->param_count ? call->result : type_any());
    }
  }
}

// Note [One type for each parameter]
//
// `map`'s calls may reach both `succ :: Int -> Int` and `not`. One `apply` for those two would
// match its parameter with I# in one branch and with True in another, and in a `type_checked`
// program the first would prove it an Int everywhere. So all that a group takes and gives must have
// one type.
static bool has_one_type(Arena *scratch, Map *seen, const Group *group) {
  if (!map_add(scratch, seen, group))
    return true;
  bool agrees = !group->is_outside && (group->outlines.count <= 1 || data_type_of_group(group));
  for (size_t i = 0; agrees && i < group->outlines.count; i++)
    for (size_t j = 0; agrees && j < group->outlines.items[i].count; j++)
      agrees = has_one_type(scratch, seen, group->outlines.items[i].parts[j]);
  return agrees;
}

static bool could_be_unboxed(const Group *group) {
  const DataType *data = data_type_of_group(group);
  if (data)
    return is_removable_box(data);
  const Outline *outline = group->outlines.items;
  for (size_t i = 0;
       group->outlines.count == 1 && outline->kind == OUTLINE_TUPLE && i < outline->count; i++)
    if (could_be_unboxed(outline->parts[i]))
      return true;
  return false;
}

// A `case` is no faster than an unknown call, so there must be a box around a number to lose.
static bool is_worthwhile(Defunctionaliser *d, const Group *group, const ClosureSet *set) {
  if (set->refused || !set->has_unknown_call || group->needs_closures ||
      !has_one_type(d->context->scratch, &(Map){0}, group))
    return false;
  bool pays = false;
  for (size_t i = 0; i < model_of(set)->param_count; i++, group = after_argument(group))
    pays |= could_be_unboxed(part_of_group(group, OUTLINE_FUNCTION, 2, 0));
  return pays || could_be_unboxed(group);
}

// Returns what is known of the type of a group's values, which are held as those of `like` are.
static const Type *type_of_group(Arena *arena, const Group *group, const Type *like) {
  if (like->kind == TYPE_TUPLE) {
    const Type **components = NEW_ARRAY(arena, const Type *, like->arg_count);
    for (size_t i = 0; i < like->arg_count; i++)
      components[i] = type_of_group(arena, part_of_group(group, OUTLINE_TUPLE, like->arg_count, i),
                                    like->args[i]);
    return type_tuple(arena, components, like->arg_count);
  }
  if (like->kind == TYPE_NEVER || !type_is_lifted(like))
    return like;
  const DataType *data = !group               ? NULL
                         : group->replacement ? group->replacement
                                              : data_type_of_group(group);
  return data ? &data->type : type_any();
}

// Defines `apply`, whose alternatives are still to come.
static void define_apply(Defunctionaliser *d, const Group *group, ClosureSet *set) {
  Arena *arena = d->arena;
  const Lambda *model = model_of(set);
  const ExprSite *site = set->lambdas.items[0];
  Span span = site->expr->span;
  const Type *closure = &group->replacement->type, *result = type_never();
  set->params = NEW_ARRAY(arena, Var *, model->param_count + 1);
  set->params[0] = var_new(arena, intern("closure"), closure, span);
  for (size_t i = 0; i < model->param_count; i++, group = after_argument(group)) {
    const Type *type =
        model->params[i]->type->kind == TYPE_NEVER ? type_any() : model->params[i]->type;
    set->params[i + 1] =
        var_new(arena, model->params[i]->name,
                type_of_group(arena, part_of_group(group, OUTLINE_FUNCTION, 2, 0), type), span);
  }
  for (size_t i = 0; i < set->lambdas.count && result->kind == TYPE_NEVER; i++)
    result = type_of_group(arena, group, set->lambdas.items[i]->expr->lambda.result);
  set->dispatch = expr_at(span, expr_case(arena, expr_var(arena, set->params[0]),
                                          var_copy(arena, set->params[0]), NULL, 0));
  set->dispatch->match.alts = NEW_ARRAY(arena, Alt, set->lambdas.count);
  Expr *value =
      expr_at(span, expr_lambda(arena, set->params, model->param_count + 1, set->dispatch, result));
  set->apply = var_new(arena, intern("$apply"), lambda_type(arena, &value->lambda), span);
  make_top_level(set->apply, site->host);
  program_define(d->context->program, set->apply, value);
}

// Adds a constructor that stands for `function` applied to `held`, and its alternative in `apply`.
static Constructor *add_closure(Defunctionaliser *d, const ExprSite *site, Var *function,
                                const Atom *held, size_t count) {
  Arena *arena = d->arena;
  ClosureSet *set = map_get(&d->sets, site->group);
  const Lambda *lambda = &site->expr->lambda;
  Field *fields = NEW_ARRAY(arena, Field, count);
  Var **vars = NEW_ARRAY(arena, Var *, count + lambda->param_count);
  for (size_t i = 0; i < count; i++) {
    const Var *var = held[i].var;
    fields[i].type = var->type->kind == TYPE_NEVER ? type_any() : var->type;
    vars[i] = var_new(arena, var->name, fields[i].type, var->span);
  }
  for (size_t i = 0; i < lambda->param_count; i++)
    vars[count + i] = set->params[i + 1];
  DataType *data = site->group->replacement;
  Constructor *constructor = data_type_add(
      arena, data, intern_format("%s'%zu", data->name, data->constructors.count), fields, count);
  Expr *call = expr_apply(arena, function, atoms_of_vars(arena, vars, count + lambda->param_count),
                          count + lambda->param_count, lambda->result);
  set->dispatch->match.alts[set->dispatch->match.alt_count++] =
      alt_constructor(arena, constructor, vars, expr_at(site->expr->span, call));
  return constructor;
}

// A top-level function stays, for its known calls.
static void add_constant(Defunctionaliser *d, const ExprSite *site) {
  site->name->type = lambda_type(d->arena, &site->expr->lambda);
  map_put(d->context->scratch, &d->constants, site->name,
          add_closure(d, site, site->name, NULL, 0));
}

static void replace_lambda(Defunctionaliser *d, const ExprSite *site) {
  Arena *arena = d->arena;
  Expr *expr = site->expr;
  Var *name = site->name ? site->name : var_new(arena, intern("lambda"), type_any(), expr->span);
  Binding lifted = lift_closure(arena, (Binding){name, expr}, site->host);
  lifted.var->evaluated = false;
  program_define(d->context->program, lifted.var, lifted.value);
  const Call *call = &expr->lambda.body->call;
  Constructor *constructor =
      add_closure(d, site, lifted.var, call->args, call->arg_count - expr->lambda.param_count);
  *expr = *expr_like(expr, expr_construct(arena, constructor, call->args));
}

// f a b  ==>  case f a of g -> apply g b,  or  apply f a b
static void replace_call(Defunctionaliser *d, Expr *expr, const Group *group, bool is_known) {
  Arena *arena = d->arena;
  Call call = expr->call;
  size_t taken = 1;
  const Group *later = after_argument(group);
  for (; taken < call.arg_count && !later->replacement; taken++)
    later = after_argument(later);
  if (taken < call.arg_count) {
    Var *closure = var_new(arena, intern("closure"), &later->replacement->type, expr->span);
    Expr *first =
        expr_like(expr, expr_apply(arena, call.function, call.args, taken, closure->type));
    Expr *rest = expr_like(
        expr, expr_apply(arena, closure, call.args + taken, call.arg_count - taken, call.result));
    replace_call(d, rest, later, false);
    *expr = *expr_like(expr, expr_eval(arena, first, closure, rest));
    expr = first;
  }
  if (!group->replacement || is_known)
    return;
  const ClosureSet *set = map_get(&d->sets, group);
  Atom *args = NEW_ARRAY(arena, Atom, taken + 1);
  for (size_t i = 0; i <= taken; i++)
    args[i] = i ? call.args[i - 1] : atom_var(call.function);
  *expr = *expr_like(expr, expr_apply(arena, set->apply, args, taken + 1, expr->call.result));
}

static bool choose_groups(Defunctionaliser *d) {
  Program *program = d->context->program;
  const ExprSite *first = d->groups.exprs.items, *end = first + d->groups.exprs.count;
  for (const ExprSite *site = first; site < end; site++)
    if (site->expr->kind == EXPR_LAMBDA)
      add_lambda(d, site);
  for (const ExprSite *site = first; site < end; site++)
    if (site->expr->kind == EXPR_APPLY)
      check_call(d, site);
  bool any = false;
  for (size_t i = 0; i < d->sets.entries.count; i++) {
    Group *group = (Group *)d->sets.entries.items[i].key;
    const ClosureSet *set = d->sets.entries.items[i].value;
    if (!is_worthwhile(d, group, set))
      continue;
    const ExprSite *site = set->lambdas.items[0];
    group->replacement =
        data_type_new(d->arena, site->host->module,
                      intern_format("Closure%zu", program->data_types.count), site->expr->span);
    VECTOR_PUSH(d->arena, &program->data_types, group->replacement);
    any = true;
  }
  return any;
}

static bool is_replaced_lambda(const ExprSite *site, bool top_level) {
  return site->expr->kind == EXPR_LAMBDA && site->group->replacement &&
         (site->name && site->name->top_level) == top_level;
}

// Lifting copies a lambda's body, so it comes last, and to the inner lambdas first.
void defunctionalise(PassContext *context) {
  Defunctionaliser d = {.context = context,
                        .arena = context->program->arena,
                        .index = index_uses(context->scratch, context->program)};
  d.groups = find_groups(d.index);
  if (!choose_groups(&d))
    return;
  retype_groups(context, &d.groups);
  FOR_EACH (const MapEntry, entry, d.sets.entries)
    if (((const Group *)entry->key)->replacement)
      define_apply(&d, entry->key, entry->value);
  const ExprSite *first = d.groups.exprs.items, *end = first + d.groups.exprs.count;
  for (const ExprSite *site = first; site < end; site++)
    if (is_replaced_lambda(site, true))
      add_constant(&d, site);
  FOR_EACH (const AtomSite, site, d.groups.atoms)
    if (site->atom->kind == ATOM_VAR && map_has(&d.constants, site->atom->var))
      *site->atom = atom_constructor(map_get(&d.constants, site->atom->var));
  for (const ExprSite *site = first; site < end; site++)
    if (site->expr->kind == EXPR_APPLY)
      replace_call(&d, site->expr, site->group, is_known_call(&d, &site->expr->call));
  for (const ExprSite *site = first; site < end; site++)
    if (is_replaced_lambda(site, false))
      replace_lambda(&d, site);
  context->changed = true;
}
