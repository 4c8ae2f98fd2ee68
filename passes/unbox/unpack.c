// Unpacking: a strict field that holds a box around one bare value holds that value instead. With
// an UNPACK pragma, so does one whose box has any fields.
//
//   data P = P !Int          ==>   data P = P Int#
//   P x                      ==>   case x of I# i -> P i
//   case p of P x -> e       ==>   case p of P i -> let x = I# i in e
//
// Leaves: boxes for canonicalize to cancel.
#include "core/edit.h"
#include "core/inspect.h"
#include "core/traverse.h"
#include "passes/unbox/unbox.h"
#include "support/map.h"

enum {
  DEEPEST_NESTING = 6, // Of boxes in one another. It also ends `data T = T !T`.
  MOST_FIELDS = 64,    // In a box that is unpacked.
};

typedef struct {
  PassContext *context;
  Arena *arena;
  Map boxes;     // For each constructor that changes, the box of each field that does, or null.
  Map pinned;    // Constructors that a rule matches, and that must keep the form it expects.
  Map constants; // The values of top-level variables.
} Unpacker;

static Constructor *wanted_box(const Field *field) {
  Constructor *box = field->strict ? type_sole_constructor(field->type) : NULL;
  if (!box || box->field_count == 0 || box->field_count > MOST_FIELDS || box->data->is_class)
    return NULL;
  return field->unpack || is_bare_box(box) ? box : NULL;
}

// Returns the constructor of the field's box if the field can be unpacked in this step. The box's
// own fields go first, so that it does not change in the same step.
static Constructor *removable_box(const Field *field) {
  Constructor *box = wanted_box(field);
  for (size_t i = 0; box && i < box->field_count; i++)
    if (wanted_box(&box->fields[i]))
      return NULL;
  return box;
}

static void choose_fields(Unpacker *unpacker, Constructor *constructor) {
  Arena *scratch = unpacker->context->scratch;
  Constructor **boxes = NULL;
  for (size_t i = 0; i < constructor->field_count; i++) {
    Constructor *box = removable_box(&constructor->fields[i]);
    if (box && !boxes)
      boxes = NEW_ARRAY(scratch, Constructor *, constructor->field_count);
    if (box)
      boxes[i] = box;
  }
  if (boxes && !map_has(&unpacker->pinned, constructor))
    map_put(scratch, &unpacker->boxes, constructor, boxes);
}

// Appends the contents of a box to `operands`, and returns `scope` inside the case that opens it.
static Expr *open_box(Unpacker *unpacker, Constructor *box, Atom boxed, AtomVector *operands,
                      Expr *scope) {
  Arena *arena = unpacker->arena;
  const Expr *constant = map_get(&unpacker->constants, atom_as_var(boxed));
  bool is_known = boxed.kind != ATOM_VAR || (constant && constant->kind == EXPR_CONSTRUCT);
  Var **contents = is_known ? NULL : field_variables(arena, box, boxed.var);
  for (size_t i = 0; i < box->field_count; i++)
    VECTOR_PUSH(arena, operands,
                contents   ? atom_var(contents[i])
                : constant ? constant->call.args[i]
                           : atom_absent(box->fields[i].type));
  if (!contents)
    return scope;
  Var *binder = var_new(arena, boxed.var->name, boxed.var->type, boxed.var->span);
  Alt alt = alt_constructor(arena, box, contents, scope);
  return expr_like(scope, expr_case(arena, expr_atom(arena, boxed), binder, &alt, 1));
}

// Changes the operands of a constructor, and returns `scope` inside the cases that open them.
static Expr *open_operands(Unpacker *unpacker, Expr *built, Expr *scope) {
  Call *call = &built->call;
  Constructor **boxes = map_get(&unpacker->boxes, call->constructor);
  if (!boxes)
    return scope;
  AtomVector operands = {0};
  for (size_t i = 0; i < call->arg_count; i++) {
    if (boxes[i])
      scope = open_box(unpacker, boxes[i], call->args[i], &operands, scope);
    else
      VECTOR_PUSH(unpacker->arena, &operands, call->args[i]);
  }
  call->args = operands.items;
  call->arg_count = operands.count;
  return scope;
}

// A selection gets no `let`, so that the passes still know it for one.
static void rebox_fields(Unpacker *unpacker, Alt *alt) {
  Arena *arena = unpacker->arena;
  Constructor **boxes = map_get(&unpacker->boxes, alt->constructor);
  if (!boxes)
    return;
  VarVector vars = {0};
  const Var *selected = expr_as_var(alt->body);
  for (size_t i = 0; i < alt->var_count; i++) {
    size_t count = boxes[i] ? boxes[i]->field_count : 1;
    Var **contents = boxes[i] ? field_variables(arena, boxes[i], alt->vars[i]) : &alt->vars[i];
    for (size_t j = 0; j < count; j++)
      VECTOR_PUSH(arena, &vars, contents[j]);
    if (!boxes[i] || (selected && selected != alt->vars[i]))
      continue;
    Expr *box = expr_like(alt->body,
                          expr_construct(arena, boxes[i], atoms_of_vars(arena, contents, count)));
    alt->body =
        selected ? box : expr_like(alt->body, expr_let(arena, alt->vars[i], box, alt->body));
  }
  alt->vars = vars.items;
  alt->var_count = vars.count;
}

// The operands are evaluated, so they can be opened ahead of a `let`, which then stays a value.
static Expr *unpack_expr(Unpacker *unpacker, Expr *expr) {
  if (expr->kind == EXPR_CONSTRUCT)
    return open_operands(unpacker, expr, expr);
  if (expr->kind == EXPR_LET && !expr->let.recursive &&
      expr->let.bindings[0].value->kind == EXPR_CONSTRUCT) {
    expr->let.body = unpack_expr(unpacker, expr->let.body);
    return open_operands(unpacker, expr->let.bindings[0].value, expr);
  }
  for (size_t i = 0; i < expr_child_count(expr); i++)
    *expr_child(expr, i) = unpack_expr(unpacker, *expr_child(expr, i));
  for (size_t i = 0; expr->kind == EXPR_CASE && i < expr->match.alt_count; i++)
    if (expr->match.alts[i].kind == ALT_CONSTRUCTOR)
      rebox_fields(unpacker, &expr->match.alts[i]);
  return expr;
}

// A record keeps its labels only if it keeps its number of fields.
static void change_declaration(Arena *arena, Constructor *constructor, Constructor **boxes) {
  VECTOR(Field) fields = {0};
  for (size_t i = 0; i < constructor->field_count; i++) {
    const Field *old = &constructor->fields[i];
    for (size_t j = 0; j < (boxes[i] ? boxes[i]->field_count : 1); j++) {
      Field field = {.label = old->label};
      if (boxes[i]) {
        // A parameter of the box's own type would be taken for one of this type.
        const Type *type = field_type_in(boxes[i], j, old->type);
        field.type = type->kind == TYPE_DATA ? &type->data->type
                     : type_is_lifted(type)  ? type_any()
                                             : type;
        field.strict = boxes[i]->fields[j].strict;
      }
      VECTOR_PUSH(arena, &fields, boxes[i] ? field : *old);
    }
  }
  for (size_t i = 0; i < fields.count && fields.count != constructor->field_count; i++)
    fields.items[i].label = NULL;
  constructor->fields = fields.items;
  constructor->field_count = fields.count;
}

static void pin_constructor(void *context, Expr *expr) {
  Unpacker *unpacker = context;
  if (expr->kind == EXPR_CONSTRUCT)
    map_add(unpacker->context->scratch, &unpacker->pinned, expr->call.constructor);
}

// Removes one layer of boxes, and tells whether there was any.
static bool unpack_once(PassContext *context) {
  Program *program = context->program;
  Unpacker unpacker = {.context = context, .arena = program->arena};
  for (size_t i = 0; i < program->rules.count; i++)
    for_each_expr(program->rules.items[i]->left, pin_constructor, &unpacker);
  for (size_t i = 0; i < program->data_types.count; i++)
    for (size_t c = 0; c < program->data_types.items[i]->constructors.count; c++)
      choose_fields(&unpacker, program->data_types.items[i]->constructors.items[c]);
  if (unpacker.boxes.entries.count == 0)
    return false;

  Binding *first = program->bindings.items, *end = first + program->bindings.count;
  for (Binding *binding = first; binding < end; binding++)
    map_put(context->scratch, &unpacker.constants, binding->var, binding->value);
  for (Binding *binding = first; binding < end; binding++)
    binding->value = unpack_expr(&unpacker, binding->value);
  for (size_t i = 0; i < program->rules.count; i++)
    program->rules.items[i]->right = unpack_expr(&unpacker, program->rules.items[i]->right);
  for (size_t i = 0; i < unpacker.boxes.entries.count; i++) {
    const MapEntry *entry = &unpacker.boxes.entries.items[i];
    change_declaration(program->arena, (Constructor *)entry->key, entry->value);
  }
  return true;
}

void unpack_fields(PassContext *context) {
  for (int depth = 0; depth < DEEPEST_NESTING && unpack_once(context); depth++)
    context->changed = true;
}
