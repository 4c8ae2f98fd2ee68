// Makes a field strict, and gives it its type, if the whole program only ever stores in it a value
// in one kind of small box. `unpack` can then remove the box.
//
//   data Tree k = Leaf | Node (Tree k) k (Tree k)   ==>   ... | Node (Tree k) !Int (Tree k)
//
// Code that takes the field out and hands it on whole will have to build a box, so a field is left
// alone unless most of its uses open it or store it back.
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/unbox/unbox.h"

// How many uses that gain it takes to outweigh one that needs the box.
enum { GAINS_PER_LOSS = 3 };

typedef struct {
  Constructor *box; // Null if the field cannot be unpacked.
  size_t gains, losses;
} FieldTally;

typedef struct {
  Arena *arena;
  const UseIndex *index;
  Map by_constructor;     // To an array of tallies.
  FieldTally **by_reader; // By the number of a variable that names a field.
} Census;

static void find_candidates(Census *census, const Flow *flow) {
  for (size_t i = 0; i < flow->fields.entries.count; i++) {
    const Constructor *constructor = flow->fields.entries.items[i].key;
    const Cell *cells = flow->fields.entries.items[i].value;
    if (constructor->data->is_built_in || constructor->data->is_class)
      continue;
    FieldTally *fields = NEW_ARRAY(census->arena, FieldTally, constructor->field_count);
    for (size_t f = 0; f < constructor->field_count; f++)
      if (cells[f].shape->data && cells[f].shape->data->constructors.count == 1)
        fields[f].box = shape_small_box(cells[f].shape);
    map_put(census->arena, &census->by_constructor, constructor, fields);
  }
}

static FieldTally *field_named(const Census *census, Atom atom) {
  return atom.kind == ATOM_VAR ? census->by_reader[var_number(census->index, atom.var)] : NULL;
}

static void count_readers(Census *census, const Alt *alt) {
  FieldTally *fields =
      alt->kind == ALT_CONSTRUCTOR ? map_get(&census->by_constructor, alt->constructor) : NULL;
  for (size_t i = 0; fields && i < alt->var_count; i++) {
    const Type *type = alt->vars[i]->type;
    // This code is for a type at which the constructor is never built.
    if (type->kind != TYPE_VARIABLE &&
        (type->kind != TYPE_DATA || !fields[i].box || type->data != fields[i].box->data))
      fields[i].box = NULL;
    census->by_reader[var_number(census->index, alt->vars[i])] = &fields[i];
  }
}

// A known function or a returned tuple counts for neither side: worker/wrapper may yet unbox it.
static void count_operands(Census *census, const Expr *expr) {
  const FieldTally *stored = expr->kind == EXPR_CONSTRUCT
                                 ? map_get(&census->by_constructor, expr->call.constructor)
                                 : NULL;
  for (size_t i = 0; i < expr->call.arg_count; i++) {
    FieldTally *field = field_named(census, expr->call.args[i]);
    if (field && stored && stored[i].box)
      field->gains++;
    else if (field && !known_callee(census->index, expr) && expr->kind != EXPR_TUPLE)
      field->losses++;
  }
}

static void count_uses(void *context, Expr *expr) {
  Census *census = context;
  if (expr_is_call(expr))
    count_operands(census, expr);
  if (expr->kind != EXPR_CASE)
    return;
  const Case *match = &expr->match;
  FieldTally *field =
      match->scrutinee->kind == EXPR_ATOM ? field_named(census, match->scrutinee->atom) : NULL;
  census->by_reader[var_number(census->index, match->binder)] = field;
  if (field)
    field->gains++;
  for (size_t i = 0; i < match->alt_count; i++)
    count_readers(census, &match->alts[i]);
}

void make_fields_strict(PassContext *context) {
  const UseIndex *index = index_uses(context->scratch, context->program);
  Census census = {.arena = context->scratch,
                   .index = index,
                   .by_reader = NEW_ARRAY(context->scratch, FieldTally *, index->vars.count)};
  find_candidates(&census, analyse_flow(index, FLOW_AS_WRITTEN));
  for_each_program_expr(context->program, count_uses, &census);

  for (size_t i = 0; i < census.by_constructor.entries.count; i++) {
    const Constructor *constructor = census.by_constructor.entries.items[i].key;
    const FieldTally *fields = census.by_constructor.entries.items[i].value;
    for (size_t f = 0; f < constructor->field_count; f++)
      if (fields[f].box && fields[f].gains > GAINS_PER_LOSS * fields[f].losses)
        constructor->fields[f] = (Field){.type = &fields[f].box->data->type,
                                         .strict = true,
                                         .label = constructor->fields[f].label};
  }
}
