// Unpacking: a strict field that holds a box around one bare value holds that value instead.
//
//   data P = P !Int          ==>   data P = P Int#
//   P x                      ==>   case x of I# i -> P i
//   case p of P x -> e       ==>   case p of P i -> let x = I# i in e
//
// Leaves: boxes for canonicalize to cancel.
#include "core/inspect.h"
#include "core/traverse.h"
#include "passes/unbox/unbox.h"
#include "support/map.h"

// How many boxes may be nested around the bare value, which also ends `data T = T !T`.
enum { DEEPEST_NESTING = 4 };

typedef struct {
  PassContext *context;
  Arena *arena;
  Map boxes;     // For each constructor that changes, the box of each field that does, or null.
  Map pinned;    // Constructors that a rule matches, and that must keep the form it expects.
  Map constants; // The values of top-level variables.
} Unpacker;

// Returns the constructor of the field's box if the field can be unpacked in this step.
static Constructor *removable_box(const Field *field) {
  Constructor *box = field->strict ? type_sole_constructor(field->type) : NULL;
  return box && box->field_count == 1 && !type_is_lifted(box->fields[0].type) ? box : NULL;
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

static Var *bare_variable(Unpacker *unpacker, const Constructor *box, const Var *boxed) {
  return var_new(unpacker->arena, boxed ? boxed->name : intern("bare"), box->fields[0].type,
                 boxed ? boxed->span : (Span){0});
}

// Changes the operands of a constructor, and returns `scope` inside the cases that open them.
static Expr *open_operands(Unpacker *unpacker, Expr *built, Expr *scope) {
  Arena *arena = unpacker->arena;
  Constructor **boxes = map_get(&unpacker->boxes, built->call.constructor);
  for (size_t i = built->call.arg_count; boxes && i-- > 0;) {
    Atom *operand = &built->call.args[i];
    const Expr *constant = map_get(&unpacker->constants, atom_as_var(*operand));
    if (!boxes[i])
      continue;
    if (operand->kind != ATOM_VAR) {
      *operand = atom_absent(boxes[i]->fields[0].type);
    } else if (constant && constant->kind == EXPR_CONSTRUCT) {
      *operand = constant->call.args[0];
    } else {
      Var *boxed = operand->var, *bare = bare_variable(unpacker, boxes[i], boxed);
      Var *binder = var_new(arena, boxed->name, boxed->type, boxed->span);
      Alt alt = alt_constructor(arena, boxes[i], &bare, scope);
      scope = expr_at(built->span, expr_case(arena, expr_var(arena, boxed), binder, &alt, 1));
      *operand = atom_var(bare);
    }
  }
  return scope;
}

static void rebox_fields(Unpacker *unpacker, Alt *alt) {
  Constructor **boxes = map_get(&unpacker->boxes, alt->constructor);
  for (size_t i = alt->var_count; boxes && i-- > 0;) {
    if (!boxes[i])
      continue;
    Var *boxed = alt->vars[i];
    alt->vars[i] = bare_variable(unpacker, boxes[i], boxed);
    Atom bare = atom_var(alt->vars[i]);
    Expr *box = expr_at(alt->body->span, expr_construct(unpacker->arena, boxes[i], &bare));
    alt->body = expr_at(alt->body->span, expr_let(unpacker->arena, boxed, box, alt->body));
  }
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

static void change_declarations(Unpacker *unpacker) {
  for (size_t i = 0; i < unpacker->boxes.entries.count; i++) {
    const Constructor *constructor = unpacker->boxes.entries.items[i].key;
    Constructor **boxes = unpacker->boxes.entries.items[i].value;
    for (size_t f = 0; f < constructor->field_count; f++)
      if (boxes[f])
        constructor->fields[f] =
            (Field){.type = boxes[f]->fields[0].type, .label = constructor->fields[f].label};
  }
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
  change_declarations(&unpacker);
  return true;
}

void unpack_fields(PassContext *context) {
  for (int depth = 0; depth < DEEPEST_NESTING && unpack_once(context); depth++)
    context->changed = true;
}
