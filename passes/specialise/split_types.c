// Splitting: values of one data type that never meet need not share a layout.
//
//   data Stack a = Bottom | Push !a (Stack a)
//     ==>  data Stack'1 a = Bottom'1 | Push'1 !a (Stack'1 a)
//
// A group in which some field only ever holds one kind of small box, evaluated, gets a copy of the
// type, if that field holds other things elsewhere. No code is copied. Lists and tuples always need
// a copy, since their fields cannot be changed.
//
// Leaves: fields for strict-fields to choose from.
#include "passes/specialise/by_group.h"

#include "passes/analysis/flow.h"
#include "support/map.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

typedef struct {
  PassContext *context;
  Flow *flow;
  Map layouts; // From a data type to the Map from each layout of its groups to a copy, or to null.
} TypeSplitter;

static const DataType *small_box_in(const TypeSplitter *splitter, const Outline *outline,
                                    size_t index) {
  const DataType *data = data_type_of_group(outline->parts[index]);
  return data && is_removable_box(data) && holds_only_values(splitter->flow, outline, index) ? data
                                                                                             : NULL;
}

// Returns a text that says which fields could be bare; it is empty if none could.
static Name layout_of(const TypeSplitter *splitter, const Group *group, const DataType *data) {
  Text layout = {.arena = splitter->context->scratch};
  for (size_t tag = 0; tag < data->constructors.count && data_type_of_group(group); tag++)
    FOR_EACH (const Outline, outline, group->outlines)
      for (size_t i = 0; outline->constructor->tag == tag && i < outline->count; i++) {
        const DataType *box = small_box_in(splitter, outline, i);
        if (box && outline->constructor->fields[i].type->kind == TYPE_VARIABLE)
          text_format(&layout, "%zu.%zu:%s.%s ", tag, i, box->module, box->name);
      }
  return intern(text_string(&layout));
}

static Name name_of_copy(Name name, const char *if_symbolic, size_t number) {
  return intern_format(
      "%s'%zu", isupper((unsigned char)*name) && !strchr(name, '#') ? name : if_symbolic, number);
}

static DataType *copy_type(Program *program, const DataType *data) {
  size_t number = program->data_types.count;
  const char *kind = is_list_type(data) ? "List" : data->is_built_in ? "Tuple" : "Data";
  DataType *copy = data_type_new(program->arena, data->module,
                                 name_of_copy(data->name, kind, number), data->span);
  copy->params = data->params;
  copy->param_count = data->param_count;
  for (size_t i = 0; i < data->constructors.count; i++) {
    const Constructor *old = data->constructors.items[i];
    const char *word = is_list_type(data)  ? (i ? "Cons" : "Nil")
                       : data->is_built_in ? kind
                                           : intern_format("Con%zu", i);
    data_type_add(program->arena, copy, name_of_copy(old->name, word, number), old->fields,
                  old->field_count);
  }
  VECTOR_PUSH(program->arena, &program->data_types, copy);
  return copy;
}

static bool has_fields(const Group *group) {
  for (size_t i = 0; i < group->outlines.count; i++)
    if (group->outlines.items[i].count > 0)
      return true;
  return false;
}

// Groups of one layout share a copy.
static bool choose_copies(TypeSplitter *splitter, const Groups *groups) {
  Arena *scratch = splitter->context->scratch;
  Name *chosen = NEW_ARRAY(scratch, Name, groups->all.count);
  for (size_t i = 0; i < groups->all.count; i++) {
    const Group *group = groups->all.items[i];
    for (size_t j = 0;
         has_fields(group) && j < (data_type_of_group(group) ? 1 : group->outlines.count); j++) {
      const Constructor *constructor = group->outlines.items[j].constructor;
      if (!constructor || constructor->data->is_class)
        continue;
      Map *layouts = MAP_ENTRY(scratch, &splitter->layouts, constructor->data, Map);
      chosen[i] = layout_of(splitter, group, constructor->data);
      map_put(scratch, layouts, chosen[i], NULL);
    }
  }
  bool any = false;
  for (size_t i = 0; i < groups->all.count; i++) {
    const DataType *data =
        chosen[i] && *chosen[i] ? data_type_of_group(groups->all.items[i]) : NULL;
    Map *copies = data ? map_get(&splitter->layouts, data) : NULL;
    if (!data || (copies->entries.count == 1 && !data->is_built_in))
      continue;
    if (!map_get(copies, chosen[i]))
      map_put(scratch, copies, chosen[i], copy_type(splitter->context->program, data));
    groups->all.items[i]->replacement = map_get(copies, chosen[i]);
    any = true;
  }
  return any;
}

static void replace_constructor(Constructor **constructor, const Group *group) {
  if (group->replacement)
    *constructor = group->replacement->constructors.items[(*constructor)->tag];
}

void split_types(PassContext *context) {
  const UseIndex *index = index_uses(context->scratch, context->program);
  TypeSplitter splitter = {.context = context, .flow = analyse_flow(index, FLOW_AS_WRITTEN)};
  Groups groups = splitter.flow->groups;
  if (!choose_copies(&splitter, &groups))
    return;
  retype_groups(context, &groups);
  FOR_EACH (const AtomSite, site, groups.atoms)
    if (site->atom->kind == ATOM_CONSTRUCTOR)
      replace_constructor(&site->atom->constructor, site->group);
  FOR_EACH (const ExprSite, site, groups.exprs) {
    if (site->expr->kind == EXPR_CONSTRUCT)
      replace_constructor(&site->expr->call.constructor, site->group);
    for (size_t i = 0; site->expr->kind == EXPR_CASE && i < site->expr->match.alt_count; i++)
      if (site->expr->match.alts[i].kind == ALT_CONSTRUCTOR)
        replace_constructor(&site->expr->match.alts[i].constructor, site->group);
  }
}
