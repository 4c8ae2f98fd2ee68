// Keeps types true when a group of values gets a new data type.
//
// A type that stands at a place is followed along with that place's group. The arguments of a data
// type belong to no one group, so those that may be out of date are forgotten.
#include "passes/specialise/by_group.h"

#include "support/map.h"

typedef struct {
  Arena *arena;
  Map split; // The data types that some group no longer has.
  bool lost_functions;
} Retyper;

static bool may_be_stale(const Retyper *retyper, const Type *type) {
  if (type->kind == TYPE_FUNCTION)
    return retyper->lost_functions || may_be_stale(retyper, type->function.param) ||
           may_be_stale(retyper, type->function.result);
  for (size_t i = 0; i < type->arg_count; i++)
    if (may_be_stale(retyper, type->args[i]))
      return true;
  return type->kind == TYPE_DATA && map_has(&retyper->split, type->data);
}

// The group is null where no value ever comes.
static const Type *retype(const Retyper *retyper, const Type *type, const Group *group) {
  if (!may_be_stale(retyper, type))
    return type;
  DataType *old = group ? data_type_of_group(group) : NULL,
           *replacement = group ? group->replacement : NULL;
  if (type->kind == TYPE_FUNCTION && replacement && !old)
    return &replacement->type;
  if (type->kind == TYPE_FUNCTION) {
    const Type *param =
        retype(retyper, type->function.param, part_of_group(group, OUTLINE_FUNCTION, 2, 0));
    const Type *result =
        retype(retyper, type->function.result, part_of_group(group, OUTLINE_FUNCTION, 2, 1));
    return param == type->function.param && result == type->function.result
               ? type
               : type_function(retyper->arena, param, result);
  }
  const Type **args = NEW_ARRAY(retyper->arena, const Type *, type->arg_count);
  for (size_t i = 0; i < type->arg_count; i++)
    args[i] = type->kind == TYPE_TUPLE
                  ? retype(retyper, type->args[i],
                           part_of_group(group, OUTLINE_TUPLE, type->arg_count, i))
              : may_be_stale(retyper, type->args[i]) ? type_any()
                                                     : type->args[i];
  if (type->kind == TYPE_TUPLE)
    return type_tuple(retyper->arena, args, type->arg_count);
  return type_data(retyper->arena, replacement && old == type->data ? replacement : type->data,
                   args, type->arg_count);
}

// Several groups may share a constructor. A field keeps a type only if they agree on it.
static void gather_field_types(const Retyper *retyper, Arena *scratch, const Group *group,
                               Map *types) {
  FOR_EACH (const Outline, outline, group->outlines)
    for (size_t i = 0; outline->constructor && i < outline->count; i++) {
      const Constructor *old = outline->constructor;
      Field *field =
          &(group->replacement ? group->replacement->constructors.items[old->tag] : old)->fields[i];
      const Type *type = retype(retyper, old->fields[i].type, outline->parts[i]),
                 *other = map_get(types, field);
      bool agrees =
          !other || other == type ||
          (other->kind == TYPE_DATA && type->kind == TYPE_DATA && other->data == type->data);
      map_put(scratch, types, field, agrees ? type : type_any());
    }
}

void retype_groups(PassContext *context, const Groups *groups) {
  Retyper retyper = {.arena = context->program->arena};
  for (size_t i = 0; i < groups->all.count; i++) {
    const Group *group = groups->all.items[i];
    if (group->replacement && data_type_of_group(group))
      map_add(context->scratch, &retyper.split, data_type_of_group(group));
    else if (group->replacement)
      retyper.lost_functions = true;
  }
  Map field_types = {0};
  for (size_t i = 0; i < groups->all.count; i++)
    gather_field_types(&retyper, context->scratch, groups->all.items[i], &field_types);
  for (size_t i = 0; i < field_types.entries.count; i++)
    ((Field *)field_types.entries.items[i].key)->type = field_types.entries.items[i].value;
  FOR_EACH (const TypeSite, site, groups->types)
    *site->type = retype(&retyper, *site->type, site->group);
}
