#include "passes/analysis/groups.h"

#include "core/properties.h"

typedef struct {
  Arena *arena;
  const UseIndex *index;
  Groups groups;
  VarTable by_variable;
  Group *thrown; // Any exception can reach any handler.
  Var *host;
} GroupFinder;

static Group *group_new(GroupFinder *finder) {
  Group *group = NEW(finder->arena, Group);
  VECTOR_PUSH(finder->arena, &finder->groups.all, group);
  return group;
}

static Group *root_of(Group *group) {
  for (; group->parent; group = group->parent)
    if (group->parent->parent)
      group->parent = group->parent->parent;
  return group;
}

static Outline *find_outline(const Group *group, Outline like) {
  for (size_t i = 0; i < group->outlines.count; i++) {
    Outline *outline = &group->outlines.items[i];
    if (outline->kind == like.kind && outline->constructor == like.constructor &&
        outline->count == like.count)
      return outline;
  }
  return NULL;
}

// Returns the groups of the parts that the group's values have when they are of this outline.
static Group **parts_of(GroupFinder *finder, Group *group, Outline outline) {
  group = root_of(group);
  const Outline *known = find_outline(group, outline);
  if (known)
    return known->parts;
  outline.parts = NEW_ARRAY(finder->arena, Group *, outline.count);
  for (size_t i = 0; i < outline.count; i++)
    outline.parts[i] = group_new(finder);
  VECTOR_PUSH(finder->arena, &group->outlines, outline);
  return outline.parts;
}

static Outline constructor_outline(Constructor *constructor) {
  return (Outline){
      .kind = OUTLINE_CONSTRUCTOR, .constructor = constructor, .count = constructor->field_count};
}

static Group **fields_of(GroupFinder *finder, Group *group, Constructor *constructor) {
  return parts_of(finder, group, constructor_outline(constructor));
}

static Group **components_of(GroupFinder *finder, Group *group, size_t count) {
  return parts_of(finder, group, (Outline){.kind = OUTLINE_TUPLE, .count = count});
}

static Group **arrow_of(GroupFinder *finder, Group *group) {
  return parts_of(finder, group, (Outline){.kind = OUTLINE_FUNCTION, .count = 2});
}

static void join(GroupFinder *finder, Group *left, Group *right) {
  left = root_of(left);
  right = root_of(right);
  if (left == right)
    return;
  if (left->outlines.count < right->outlines.count) {
    join(finder, right, left);
    return;
  }
  right->parent = left;
  left->is_outside |= right->is_outside;
  left->needs_closures |= right->needs_closures;
  for (size_t i = 0; i < right->outlines.count; i++) {
    Outline theirs = right->outlines.items[i];
    Group *root = root_of(left); // Joining the parts may have joined it with more.
    const Outline *ours = find_outline(root, theirs);
    Group **parts = ours ? ours->parts : NULL;
    if (!ours)
      VECTOR_PUSH(finder->arena, &root->outlines, theirs);
    for (size_t j = 0; parts && j < theirs.count; j++)
      join(finder, parts[j], theirs.parts[j]);
  }
}

// A number or a State# would only link groups that have nothing to do with one another.
static bool carries_references(const Type *type) {
  Rep rep = type_rep(type);
  return type->kind != TYPE_NEVER && (rep == REP_LIFTED || rep == REP_POINTER || rep == REP_TUPLE);
}

static void note_type(GroupFinder *finder, const Type **type, Group *group) {
  VECTOR_PUSH(finder->arena, &finder->groups.types, (TypeSite){type, group});
}

static void note_expr(GroupFinder *finder, Expr *expr, Group *group, Var *name) {
  VECTOR_PUSH(finder->arena, &finder->groups.exprs, (ExprSite){expr, group, name, finder->host});
}

static Group *group_of(GroupFinder *finder, Var *var) {
  Group **group = table_entry(&finder->by_variable, var);
  if (!*group) {
    *group = group_new(finder);
    note_type(finder, &var->type, *group);
  }
  return *group;
}

// A variable whose type says that it is an Int, say, tells a group no more than that. Otherwise one
// shared constant would join all the groups that it is passed to.
static void bind_to(GroupFinder *finder, Var *var, Group *group) {
  const Type *type = var->type;
  if (type->kind == TYPE_DATA && type_is_small(type))
    fields_of(finder, group, type->data->constructors.items[0]);
  else if (carries_references(type))
    join(finder, group_of(finder, var), group);
}

static void pass_atom(GroupFinder *finder, Atom *atom, Group *group) {
  if (!carries_references(atom_type(*atom)))
    return;
  VECTOR_PUSH(finder->arena, &finder->groups.atoms, (AtomSite){atom, group});
  if (atom->kind == ATOM_VAR)
    bind_to(finder, atom->var, group);
  else if (atom->kind == ATOM_CONSTRUCTOR)
    fields_of(finder, group, atom->constructor);
  else
    note_type(finder, &atom->absent, group);
}

static void pass_atoms(GroupFinder *finder, Call *call, Group *const *groups) {
  for (size_t i = 0; i < call->arg_count; i++)
    pass_atom(finder, &call->args[i], groups[i]);
}

static void flow_into(GroupFinder *finder, Expr *expr, Group *result, Var *name);

static void flow_lambda(GroupFinder *finder, Expr *expr, Group *group, Var *name) {
  Lambda *lambda = &expr->lambda;
  Group *rest = group;
  for (size_t i = 0; i < lambda->param_count; i++) {
    root_of(rest)->needs_closures |= i > 0;
    Group **arrow = arrow_of(finder, rest);
    bind_to(finder, lambda->params[i], arrow[0]);
    rest = arrow[1];
  }
  flow_into(finder, lambda->body, rest, NULL);
  note_type(finder, &lambda->result, rest);
  note_expr(finder, expr, group, name);
}

static void flow_call(GroupFinder *finder, Expr *expr, Group *result) {
  Group *function = group_of(finder, expr->call.function), *rest = function;
  for (size_t i = 0; i < expr->call.arg_count; i++) {
    Group **arrow = arrow_of(finder, rest);
    pass_atom(finder, &expr->call.args[i], arrow[0]);
    rest = arrow[1];
  }
  if (carries_references(expr->call.result))
    join(finder, rest, result);
  note_type(finder, &expr->call.result, rest);
  note_expr(finder, expr, function, NULL);
}

// try# action rethrow s gives (# s, outcome, what the action gave, what was thrown, message #).
static void flow_try(GroupFinder *finder, Call *call, Group *result) {
  Group *operands[] = {group_new(finder), group_new(finder), group_new(finder)};
  operands[0]->needs_closures = operands[1]->needs_closures = true;
  pass_atoms(finder, call, operands);
  Group **results = components_of(finder, result, 5);
  join(finder, results[2], components_of(finder, arrow_of(finder, operands[0])[1], 2)[1]);
  join(finder, results[3], finder->thrown);
  join(finder, arrow_of(finder, operands[1])[0], finder->thrown);
}

// suspendedCall# f t gives (# found, x, y #), where t is `f x y`.
static void flow_suspended_call(GroupFinder *finder, Call *call, Group *result) {
  Group *function = group_new(finder), **first = arrow_of(finder, function);
  Group **second = arrow_of(finder, first[1]), **results = components_of(finder, result, 3);
  function->needs_closures = true;
  pass_atoms(finder, call, (Group *[]){function, second[1]});
  join(finder, results[1], first[0]);
  join(finder, results[2], second[0]);
}

// Any other primop works on one kind of array or variable, and its lifted values are the contents.
static void flow_primop(GroupFinder *finder, Expr *expr, Group *result) {
  Call *call = &expr->call;
  const Type *type = expr_type(finder->arena, expr);
  bool has_references = carries_references(type);
  for (size_t i = 0; i < call->arg_count; i++)
    has_references |= carries_references(atom_type(call->args[i]));
  if (!has_references)
    return;
  Group *holder = group_new(finder);
  Group *contents =
      call->primop == PRIM_THROW
          ? finder->thrown
          : parts_of(finder, holder, (Outline){.kind = OUTLINE_MUTABLE, .count = 1})[0];
  for (size_t i = 0; i < call->arg_count; i++)
    pass_atom(finder, &call->args[i], type_is_lifted(atom_type(call->args[i])) ? contents : holder);
  bool is_tuple = type->kind == TYPE_TUPLE;
  Group **results = is_tuple ? components_of(finder, result, type->arg_count) : &result;
  for (size_t i = 0; i < (is_tuple ? type->arg_count : 1); i++) {
    const Type *part = is_tuple ? type->args[i] : type;
    if (carries_references(part))
      join(finder, results[i], type_is_lifted(part) ? contents : holder);
  }
}

static void flow_case(GroupFinder *finder, Expr *expr, Group *result) {
  Case *match = &expr->match;
  Group *subject = group_of(finder, match->binder);
  flow_into(finder, match->scrutinee, subject, NULL);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Group **parts = alt->kind == ALT_CONSTRUCTOR ? fields_of(finder, subject, alt->constructor)
                    : alt->kind == ALT_TUPLE     ? components_of(finder, subject, alt->var_count)
                                                 : NULL;
    for (size_t i = 0; parts && i < alt->var_count; i++)
      bind_to(finder, alt->vars[i], parts[i]);
    flow_into(finder, alt->body, result, NULL);
  }
  note_expr(finder, expr, subject, NULL);
}

static void flow_jump(GroupFinder *finder, Call *jump) {
  const Lambda *target = function_named(finder->index, jump->function)->lambda;
  for (size_t i = 0; i < jump->arg_count; i++)
    pass_atom(finder, &jump->args[i], group_of(finder, target->params[i]));
}

static void flow_let(GroupFinder *finder, Expr *expr, Group *result) {
  for (Binding *binding = expr->let.bindings; binding < expr->let.bindings + expr->let.count;
       binding++)
    if (expr->kind == EXPR_JOIN)
      flow_into(finder, binding->value->lambda.body, result, NULL);
    else
      flow_into(finder, binding->value, group_of(finder, binding->var), binding->var);
  flow_into(finder, expr->let.body, result, NULL);
}

// Records that the expression's value goes to a group. `name` is what it is bound to, or null.
static void flow_into(GroupFinder *finder, Expr *expr, Group *result, Var *name) {
  switch (expr->kind) {
  case EXPR_ATOM:
    pass_atom(finder, &expr->atom, result);
    return;
  case EXPR_APPLY:
    flow_call(finder, expr, result);
    return;
  case EXPR_PRIMOP:
    if (expr->call.primop == PRIM_TRY)
      flow_try(finder, &expr->call, result);
    else if (expr->call.primop == PRIM_SUSPENDED_CALL)
      flow_suspended_call(finder, &expr->call, result);
    else
      flow_primop(finder, expr, result);
    return;
  case EXPR_FOREIGN:
    return;
  case EXPR_CONSTRUCT:
    pass_atoms(finder, &expr->call, fields_of(finder, result, expr->call.constructor));
    note_expr(finder, expr, result, NULL);
    return;
  case EXPR_TUPLE:
    pass_atoms(finder, &expr->call, components_of(finder, result, expr->call.arg_count));
    return;
  case EXPR_JUMP:
    flow_jump(finder, &expr->call);
    return;
  case EXPR_LAMBDA:
    flow_lambda(finder, expr, result, name);
    return;
  case EXPR_LET:
  case EXPR_JOIN:
    flow_let(finder, expr, result);
    return;
  case EXPR_CASE:
    flow_case(finder, expr, result);
    return;
  }
}

static void expose_parts(const Group *group) {
  for (size_t i = 0; i < group->outlines.count; i++)
    for (size_t j = 0; j < group->outlines.items[i].count; j++) {
      Group *part = group->outlines.items[i].parts[j];
      if (!part->is_outside) {
        part->is_outside = true;
        expose_parts(part);
      }
    }
}

static void keep_only_roots(Groups *groups) {
  size_t kept = 0;
  for (size_t i = 0; i < groups->all.count; i++) {
    Group *group = groups->all.items[i];
    if (group->parent)
      continue;
    groups->all.items[kept++] = group;
    for (size_t j = 0; j < group->outlines.count; j++)
      for (size_t k = 0; k < group->outlines.items[j].count; k++)
        group->outlines.items[j].parts[k] = root_of(group->outlines.items[j].parts[k]);
  }
  groups->all.count = kept;
  for (size_t i = 0; i < groups->exprs.count; i++)
    groups->exprs.items[i].group = root_of(groups->exprs.items[i].group);
  for (size_t i = 0; i < groups->atoms.count; i++)
    groups->atoms.items[i].group = root_of(groups->atoms.items[i].group);
  for (size_t i = 0; i < groups->types.count; i++)
    groups->types.items[i].group = root_of(groups->types.items[i].group);
}

Groups find_groups(const UseIndex *index) {
  const Program *program = index->program;
  GroupFinder finder = {
      .arena = index->arena, .index = index, .by_variable = VAR_TABLE(index->arena, Group *)};
  finder.thrown = group_new(&finder);
  for (size_t i = 0; i < program->bindings.count; i++) {
    Var *var = finder.host = program->bindings.items[i].var;
    flow_into(&finder, program->bindings.items[i].value, group_of(&finder, var), var);
    Group *group = root_of(group_of(&finder, var));
    group->needs_closures |= var->exported;
    group->is_outside |= var->exported && var != program->main; // Nothing sees what main gives.
  }
  keep_only_roots(&finder.groups);
  for (size_t i = 0; i < finder.groups.all.count; i++)
    if (finder.groups.all.items[i]->is_outside)
      expose_parts(finder.groups.all.items[i]);
  return finder.groups;
}

Group *part_of_group(const Group *group, OutlineKind kind, size_t count, size_t index) {
  const Outline *outline =
      group ? find_outline(group, (Outline){.kind = kind, .count = count}) : NULL;
  return outline ? outline->parts[index] : NULL;
}

Group **fields_in(const Group *group, Constructor *constructor) {
  return find_outline(group, constructor_outline(constructor))->parts;
}

DataType *data_type_of_group(const Group *group) {
  DataType *data = NULL;
  for (size_t i = 0; i < group->outlines.count; i++) {
    const Constructor *constructor = group->outlines.items[i].constructor;
    if (!constructor || (data && constructor->data != data))
      return NULL;
    data = constructor->data;
  }
  return group->is_outside ? NULL : data;
}
