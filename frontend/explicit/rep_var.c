#include "frontend/explicit/rep_var.h"

// Note [What never returns has no representation]
//
//   die = \m -> fail# m
//   f = \x -> case x of { A -> x; _ -> die "f"# }
//   g = \n -> case n of { 0# -> die "g"#; _ -> n }
//
// If the result of `die` were unified with those of its callers, `f` would return an Int#. So two
// representations are unified only when a value is known to flow from the first; until then the
// second waits.

RepVar *rep_of_nothing(Reader *reader) {
  return NEW(reader->scratch, RepVar);
}

RepVar *rep_of_value(Reader *reader) {
  RepVar *rep = rep_of_nothing(reader);
  rep->has_value = true;
  return rep;
}

RepVar *rep_of_tuple(Reader *reader, RepVars components) {
  RepVar *rep = rep_of_value(reader);
  rep->held = HELD_AS_TUPLE;
  rep->components = components;
  return rep;
}

RepVar *rep_from_type(Reader *reader, const Type *type) {
  RepVar *rep = rep_of_nothing(reader);
  rep->type = type;
  rep->has_value = type->kind != TYPE_NEVER;
  rep->held = type->kind == TYPE_NEVER       ? HELD_SOMEHOW
              : type->kind == TYPE_PRIMITIVE ? HELD_PRIMITIVE
              : type->kind == TYPE_TUPLE     ? HELD_AS_TUPLE
                                             : HELD_BOXED;
  rep->shown = type->kind == TYPE_PRIMITIVE || type->kind == TYPE_DATA ? type : NULL;
  for (size_t i = 0; type->kind == TYPE_TUPLE && i < type->arg_count; i++) {
    RepVar *component = rep_from_type(reader, type->args[i]);
    VECTOR_PUSH(reader->scratch, &rep->components, component);
  }
  return rep;
}

static RepVar *root_of(RepVar *rep) {
  for (; rep->parent; rep = rep->parent)
    if (rep->parent->parent)
      rep->parent = rep->parent->parent;
  return rep;
}

static void merge_evidence(RepVar *root, const RepVar *other) {
  root->contradicted |= other->contradicted ||
                        (root->shown && other->shown && root->shown->data != other->shown->data);
  if (!root->shown || (other->shown && other->shown->arg_count > root->shown->arg_count))
    root->shown = other->shown;
}

// Shapes that disagree stay apart. The program is then wrong, and lint will say where.
static void unify(RepVar *left, RepVar *right) {
  left = root_of(left);
  right = root_of(right);
  if (left == right)
    return;
  if (right->held == HELD_SOMEHOW) {
    right->parent = left;
  } else if (left->held == HELD_SOMEHOW) {
    left->parent = right;
  } else if (left->held == HELD_BOXED && right->held == HELD_BOXED) {
    right->parent = left;
    merge_evidence(left, right);
  } else if (left->held == HELD_AS_TUPLE && right->held == HELD_AS_TUPLE &&
             left->components.count == right->components.count) {
    right->parent = left;
    for (size_t i = 0; i < left->components.count; i++)
      unify(left->components.items[i], right->components.items[i]);
  }
}

void flow(Reader *reader, RepVar *from, RepVar *to) {
  if (!from->has_value) {
    VECTOR_PUSH(reader->scratch, &from->awaiting, to);
    return;
  }
  unify(to, from);
  if (to->has_value)
    return;
  to->has_value = true;
  for (size_t i = 0; i < to->awaiting.count; i++)
    flow(reader, to, to->awaiting.items[i]);
}

void make_alias(RepVar *to, const RepVar *from) {
  if (!to->type || to->type->kind == TYPE_VARIABLE)
    to->type = from->type ? from->type : to->type;
  if (!to->param) {
    to->param = from->param;
    to->result = from->result;
  }
}

bool is_settled(RepVar *rep) {
  return root_of(rep)->held != HELD_SOMEHOW;
}

const RepVars *components_of(RepVar *rep) {
  rep = root_of(rep);
  return rep->held == HELD_AS_TUPLE ? &rep->components : NULL;
}

static const Type *primitive_or_guess(RepVar *rep) {
  rep = root_of(rep);
  return rep->held == HELD_PRIMITIVE ? rep->shown : type_any();
}

const Type *settled_type(Reader *reader, const Type *type, RepVar *rep) {
  if (!is_guess(type) || !rep)
    return type;
  const RepVars *components = components_of(rep);
  if (!components)
    return primitive_or_guess(rep);
  const Type **types = NEW_ARRAY(reader->scratch, const Type *, components->count);
  for (size_t i = 0; i < components->count; i++)
    types[i] = primitive_or_guess(components->items[i]);
  return type_tuple(reader->arena, types, components->count);
}

const Type *type_of_function(Reader *reader, RepVar *rep) {
  if (!rep->is_lambda)
    return type_any();
  const Type *param = rep->param->type ? rep->param->type : type_any();
  const Type *result = rep->result->is_lambda   ? type_of_function(reader, rep->result)
                       : rep->result->has_value ? settled_type(reader, type_any(), rep->result)
                                                : type_never();
  return function_type(reader, settled_type(reader, param, rep->param), result);
}

const Type *data_type_shown(RepVar *rep) {
  rep = root_of(rep);
  return rep->held == HELD_BOXED && !rep->contradicted ? rep->shown : NULL;
}
