// A result with several constructors is a tag and then the fields. Constructors share the slots of
// bare values, and fill those they do not use with ATOM_ABSENT:
//
//   Either Int Int   ==>   (# Int#, Int# #)        Nothing   ==>   (# 0#, absent# #)
#include "passes/unbox/convert.h"

#include "core/traverse.h"

static void append(Sequence *sequence, Expr *step) {
  *(sequence->end ? sequence->end : &sequence->start) = expr_at(sequence->span, step);
  sequence->end = expr_tail(step, 0);
}

Expr *sequence_finish(Sequence *sequence, Expr *last) {
  *(sequence->end ? sequence->end : &sequence->start) = last;
  return sequence->start;
}

static Var *temporary(Arena *arena, const char *name, const Type *type, Span span) {
  return var_new(arena, intern(name), type, span);
}

// The contents of a box take its name, so that a worker reads like its source.
static Var **variables_for(Arena *arena, const LayoutForm *form, const Var *whole) {
  Var **vars = NEW_ARRAY(arena, Var *, form->count);
  for (size_t i = 0; i < form->count; i++) {
    Name label = form->constructor ? form->constructor->fields[i].label : NULL;
    bool is_state = type_rep(form->fields[i]->type) == REP_VOID;
    Name name = is_state ? intern("s") : label && form->count > 1 ? label : whole->name;
    vars[i] = var_new(arena, name, form->fields[i]->type, whole->span);
  }
  return vars;
}

static Alt alt_of_form(Arena *arena, const LayoutForm *form, Var **vars, Expr *body) {
  return form->constructor ? alt_constructor(arena, form->constructor, vars, body)
                           : alt_tuple(arena, vars, form->count, body);
}

static Expr *build_form(Arena *arena, const LayoutForm *form, const Atom *fields) {
  return form->constructor ? expr_construct(arena, form->constructor, fields)
                           : expr_tuple(arena, fields, form->count);
}

// A filler is not taken apart: each of its fields is a filler too.
static void pass_fillers(Arena *arena, const Layout *layout, AtomVector *passed) {
  if (!layout->dropped && !layout->form_count)
    VECTOR_PUSH(arena, passed, atom_absent(layout->type));
  for (size_t i = 0; !layout->dropped && layout->form_count && i < layout->forms->count; i++)
    pass_fillers(arena, layout->forms->fields[i], passed);
}

static void open_sum(Sequence *code, Layout *layout, Atom argument, AtomVector *passed);

void open_argument(Sequence *code, Layout *layout, Atom argument, AtomVector *passed) {
  Arena *arena = code->arena;
  Var *var = atom_as_var(argument);
  if (layout_has_tag(layout) && !layout->dropped) {
    open_sum(code, layout, argument, passed);
  } else if (layout->dropped || (layout->form_count && !var)) {
    pass_fillers(arena, layout, passed);
  } else if (layout->form_count) {
    Var *binder = var_new(arena, var->name, layout->type, var->span);
    Var **fields = variables_for(arena, layout->forms, var);
    Alt alt = alt_of_form(arena, layout->forms, fields, NULL);
    append(code, expr_case(arena, expr_var(arena, var), binder, &alt, 1));
    for (size_t i = 0; i < layout->forms->count; i++)
      open_argument(code, layout->forms->fields[i], atom_var(fields[i]), passed);
  } else if (layout->must_evaluate && var) {
    Var *value = var_new(arena, var->name, var->type, var->span);
    append(code, expr_eval(arena, expr_var(arena, var), value, NULL));
    VECTOR_PUSH(arena, passed, atom_var(value));
  } else {
    VECTOR_PUSH(arena, passed, argument);
  }
}

void rebuild_parameter(Sequence *code, const Layout *layout, Var *param, VarVector *params,
                       Remarks *remarks) {
  Arena *arena = code->arena;
  if (layout->dropped) {
    remark_dropped(remarks, param);
    append(code, expr_bind(arena, param, expr_atom(arena, atom_absent(param->type)), NULL));
    return;
  }
  if (!layout->form_count) {
    remark_boxed(remarks, param, layout->reason);
    param->evaluated |= layout->is_strict_field;
    VECTOR_PUSH(arena, params, param);
    return;
  }
  remark_unboxed(remarks, param);
  const LayoutForm *form = layout->forms;
  Var **fields = variables_for(arena, form, param);
  for (size_t i = 0; i < form->count; i++) {
    remark_field(remarks, param, fields[i], form->constructor, i);
    rebuild_parameter(code, form->fields[i], fields[i], params, remarks);
  }
  Expr *box = build_form(arena, form, atoms_of_vars(arena, fields, form->count));
  append(code, expr_let(arena, param, expr_at(param->span, box), NULL));
}

typedef struct {
  Arena *arena;
  TypeVector types;
  uint64_t taken; // The slots that the constructors chosen so far are using.
} Slots;

enum { MOST_SHARED_SLOTS = 64 };

// Lifted values share no slot, so that each variable still has one type.
static size_t take_slot(Slots *slots, const Type *type) {
  size_t slot = 0;
  for (; slot < slots->types.count; slot++) {
    const Type *held = slots->types.items[slot];
    if (slot < MOST_SHARED_SLOTS && !(slots->taken >> slot & 1) && type->kind == TYPE_PRIMITIVE &&
        held->kind == TYPE_PRIMITIVE && held->primitive == type->primitive)
      break;
  }
  if (slot == slots->types.count)
    VECTOR_PUSH(slots->arena, &slots->types, type);
  slots->taken |= slot < MOST_SHARED_SLOTS ? (uint64_t)1 << slot : 0;
  return slot;
}

static void assign(Slots *slots, Layout *layout) {
  if (layout->dropped)
    return;
  if (layout->form_count != 1)
    layout->slot =
        take_slot(slots, layout->form_count ? type_primitive(PRIMITIVE_INT) : layout->type);
  uint64_t before = slots->taken, after = before;
  for (size_t f = 0; f < layout->form_count; f++) {
    slots->taken = before;
    for (size_t i = 0; i < layout->forms[f].count; i++)
      assign(slots, layout->forms[f].fields[i]);
    after |= slots->taken;
  }
  slots->taken = after;
}

// A lone lifted field stays in a tuple, since returning it bare would evaluate it.
const Type *assign_slots(Arena *arena, Layout *result) {
  Slots slots = {.arena = arena};
  assign(&slots, result);
  if (slots.types.count == 1 && !type_is_lifted(slots.types.items[0]))
    return slots.types.items[0];
  return type_tuple(arena, slots.types.items, slots.types.count);
}

static size_t slot_count(const Type *type) {
  return type->kind == TYPE_TUPLE ? type->arg_count : 1;
}

static const Type *slot_type(const Type *type, size_t slot) {
  return type->kind == TYPE_TUPLE ? type->args[slot] : type;
}

// The parts of a result that are still to be dealt with.
typedef struct Part Part;
struct Part {
  const Layout *layout;
  Var *var;
  const Part *next;
};

static const Part *push_fields(Arena *arena, const LayoutForm *form, Var **vars, const Part *rest) {
  for (size_t i = form->count; i-- > 0;) {
    Part part = {form->fields[i], vars ? vars[i] : NULL, rest};
    if (!part.layout->dropped)
      rest = COPY_ARRAY(arena, Part, &part, 1);
  }
  return rest;
}

typedef struct {
  Arena *arena;
  const Type *type; // What the worker returns.
  Span span;
  Var **components; // In a caller, the variables that receive it.
  Map chosen;       // In a caller, the LayoutForm of each layout on the current branch.
} Conversion;

static Expr *open_parts(const Conversion *conversion, const Part *parts, Atom *slots);

static Expr *open_value(const Conversion *conversion, const Layout *layout, Expr *value,
                        const Part *rest, const Atom *slots) {
  Arena *arena = conversion->arena;
  Var *binder = temporary(arena, "result", layout->type, conversion->span);
  Alt *alts = NEW_ARRAY(arena, Alt, layout->form_count);
  for (size_t f = 0; f < layout->form_count; f++) {
    const LayoutForm *form = &layout->forms[f];
    Atom *own = COPY_ARRAY(arena, Atom, slots, slot_count(conversion->type));
    if (layout->form_count > 1)
      own[layout->slot] = atom_int((int64_t)form->constructor->tag);
    Var **fields = variables_for(arena, form, binder);
    Expr *body = open_parts(conversion, push_fields(arena, form, fields, rest), own);
    alts[f] = alt_of_form(arena, form, fields, body);
  }
  return expr_at(conversion->span, expr_case(arena, value, binder, alts, layout->form_count));
}

static Expr *open_parts(const Conversion *conversion, const Part *parts, Atom *slots) {
  Arena *arena = conversion->arena;
  for (; parts && !parts->layout->form_count; parts = parts->next)
    slots[parts->layout->slot] = atom_var(parts->var);
  if (parts)
    return open_value(conversion, parts->layout, expr_var(arena, parts->var), parts->next, slots);
  return expr_at(conversion->span, conversion->type->kind == TYPE_TUPLE
                                       ? expr_tuple(arena, slots, conversion->type->arg_count)
                                       : expr_atom(arena, slots[0]));
}

Expr *open_result(Arena *arena, const Layout *result, const Type *type, Expr *value) {
  Conversion conversion = {.arena = arena, .type = type, .span = value->span};
  Atom *slots = NEW_ARRAY(arena, Atom, slot_count(type));
  for (size_t i = 0; i < slot_count(type); i++)
    slots[i] =
        type_rep(slot_type(type, i)) == REP_VOID ? atom_void() : atom_absent(slot_type(type, i));
  return open_value(&conversion, result, value, NULL, slots);
}

static Expr *build_value(const Conversion *conversion, Sequence *code, const Layout *layout) {
  Arena *arena = conversion->arena;
  const LayoutForm *form = map_get(&conversion->chosen, layout);
  Atom *fields = NEW_ARRAY(arena, Atom, form->count);
  for (size_t i = 0; i < form->count; i++) {
    const Layout *field = form->fields[i];
    if (field->dropped) {
      fields[i] = atom_absent(field->type);
    } else if (field->form_count) {
      Var *box = temporary(arena, "box", field->type, conversion->span);
      append(code, expr_let(arena, box, build_value(conversion, code, field), NULL));
      fields[i] = atom_var(box);
    } else {
      conversion->components[field->slot]->evaluated = field->is_strict_field;
      fields[i] = atom_var(conversion->components[field->slot]);
    }
  }
  return expr_at(conversion->span, build_form(arena, form, fields));
}

// Branches on every tag first, and then builds the value that they describe.
static Expr *choose_forms(Conversion *conversion, const Layout *result, const Part *parts) {
  Arena *arena = conversion->arena;
  while (parts && !parts->layout->form_count)
    parts = parts->next;
  if (!parts) {
    Sequence code = {.arena = arena, .span = conversion->span};
    return sequence_finish(&code, build_value(conversion, &code, result));
  }
  const Layout *layout = parts->layout;
  Alt *alts = NEW_ARRAY(arena, Alt, layout->form_count);
  for (size_t f = 0; f < layout->form_count; f++) {
    const LayoutForm *form = &layout->forms[f];
    map_put(arena, &conversion->chosen, layout, form);
    Expr *body = choose_forms(conversion, result, push_fields(arena, form, NULL, parts->next));
    alts[f] = f + 1 < layout->form_count
                  ? alt_literal(atom_int((int64_t)form->constructor->tag), body)
                  : alt_default(body);
  }
  if (layout->form_count == 1)
    return alts[0].body;
  Var *tag = conversion->components[layout->slot];
  tag->name = intern("tag");
  Var *binder = var_new(arena, tag->name, tag->type, conversion->span);
  return expr_at(conversion->span,
                 expr_case(arena, expr_var(arena, tag), binder, alts, layout->form_count));
}

static Var **slot_variables(Arena *arena, const Type *type, const char *name, Span span) {
  Var **vars = NEW_ARRAY(arena, Var *, slot_count(type));
  for (size_t i = 0; i < slot_count(type); i++)
    vars[i] = temporary(arena, type_rep(slot_type(type, i)) == REP_VOID ? "s" : name,
                        slot_type(type, i), span);
  return vars;
}

// case value of (# components #) -> body
static Expr *receive_slots(Arena *arena, Expr *value, const Type *type, Var **components,
                           Expr *body) {
  if (type->kind != TYPE_TUPLE)
    return expr_at(value->span, expr_eval(arena, value, components[0], body));
  Alt alt = alt_tuple(arena, components, type->arg_count, body);
  return expr_at(value->span,
                 expr_case(arena, value, temporary(arena, "result", type, value->span), &alt, 1));
}

static void open_sum(Sequence *code, Layout *layout, Atom argument, AtomVector *passed) {
  Arena *arena = code->arena;
  const Type *type = assign_slots(arena, layout);
  Expr *opened = open_result(arena, layout, type, expr_at(code->span, expr_atom(arena, argument)));
  Var **components = slot_variables(arena, type, "part", code->span);
  append(code, receive_slots(arena, opened, type, components, NULL));
  for (size_t i = 0; i < slot_count(type); i++)
    VECTOR_PUSH(arena, passed, atom_var(components[i]));
}

const UnboxedSum *unbox_sum(Arena *arena, Layout *layout, const Var *param, VarVector *params) {
  const Type *type = assign_slots(arena, layout);
  UnboxedSum sum = {layout, slot_variables(arena, type, param->name, param->span)};
  for (size_t i = 0; i < slot_count(type); i++)
    VECTOR_PUSH(arena, params, sum.components[i]);
  return COPY_ARRAY(arena, UnboxedSum, &sum, 1);
}

Expr *rebuild_sum(Arena *arena, const UnboxedSum *sum, Span span) {
  Conversion conversion = {.arena = arena, .span = span, .components = sum->components};
  return choose_forms(&conversion, sum->layout, &(Part){.layout = sum->layout});
}

Expr *rebuild_result(Arena *arena, const Layout *result, Expr *call) {
  const Type *type = call->call.result;
  Var **components = slot_variables(arena, type, "r", call->span);
  Conversion conversion = {.arena = arena, .type = type, .span = call->span};
  conversion.components = components;
  Expr *body = choose_forms(&conversion, result, &(Part){.layout = result});
  return receive_slots(arena, call, type, components, body);
}

bool same_layout(const Layout *left, const Layout *right) {
  if (left == right)
    return true;
  if (left->form_count != right->form_count || !types_agree(left->type, right->type) ||
      (left->form_count != 1 && left->slot != right->slot))
    return false;
  for (size_t f = 0; f < left->form_count; f++) {
    if (left->forms[f].constructor != right->forms[f].constructor)
      return false;
    for (size_t i = 0; i < left->forms[f].count; i++)
      if (!same_layout(left->forms[f].fields[i], right->forms[f].fields[i]))
        return false;
  }
  return true;
}
