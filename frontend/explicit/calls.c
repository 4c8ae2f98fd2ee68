// Applications to A-normal form.
//
//   f (g x) (n +# 1#)   ==>   let a = g x in case n +# 1# of b -> f a b
//   Pair x              ==>   \y -> case x of x' -> Pair x' y        if Pair's first field is
//   strict
#include "frontend/explicit/reader.h"

#include <string.h>

// A function, with what it is applied to.
typedef struct {
  const Form *form;
  const Form *head;
  Forms args;
  const Meaning *meaning;
  const Type *type; // Of the head.
  AtomVector atoms;
} Application;

static Var *temporary(Reader *reader, const Type *type, Span span) {
  return make_variable(reader, (Spelling){NULL, span}, type);
}

static void add_components(Reader *reader, Expr *value, const Type *type, Hole *hole,
                           AtomVector *atoms) {
  Var **vars = NEW_ARRAY(reader->scratch, Var *, type->arg_count);
  for (size_t i = 0; i < type->arg_count; i++) {
    vars[i] = temporary(reader, type->args[i], value->span);
    VECTOR_PUSH(reader->scratch, atoms, atom_var(vars[i]));
  }
  settle_result(value, type);
  Alt alt = alt_tuple(reader->arena, vars, type->arg_count, NULL);
  *hole->place = expr_case(reader->arena, value, temporary(reader, type, value->span), &alt, 1);
  hole->place = &(*hole->place)->match.alts[0].body;
}

void add_operand(Reader *reader, Expr *value, const Type *type, Hole *hole, AtomVector *atoms) {
  size_t earlier = atoms->count;
  if (value->kind == EXPR_ATOM && type->kind != TYPE_TUPLE) {
    VECTOR_PUSH(reader->scratch, atoms, value->atom);
  } else if (value->kind == EXPR_TUPLE) {
    for (size_t i = 0; i < value->call.arg_count; i++)
      VECTOR_PUSH(reader->scratch, atoms, value->call.args[i]);
  } else if (type->kind == TYPE_TUPLE) {
    add_components(reader, value, type, hole, atoms);
  } else {
    Var *var = temporary(reader, type, value->span);
    add_step(reader, hole, var, value, false);
    VECTOR_PUSH(reader->scratch, atoms, atom_var(var));
  }
  if (atoms->count == earlier)
    VECTOR_PUSH(reader->scratch, atoms, atom_void());
}

Atom evaluated_operand(Reader *reader, Atom operand, Span span, Hole *hole) {
  const Var *var = atom_as_var(operand);
  if (!var || !type_is_lifted(var->type) || map_has(&reader->evaluated, var))
    return operand;
  Var *value = var_new(reader->arena, var->name, var->type, span);
  add_step(reader, hole, value, expr_at(span, expr_atom(reader->arena, operand)), true);
  return atom_var(value);
}

static const Type *type_taking(Reader *reader, const Type *const *params, size_t count,
                               const Type *result) {
  while (count-- > 0)
    result = type_function(reader->scratch, params[count], result);
  return result;
}

static const Type *primop_type(Reader *reader, Primop primop) {
  const PrimopInfo *info = primop_info(primop);
  return type_taking(reader, info->params, info->arity, info->result);
}

static const Type *foreign_type(Reader *reader, const Foreign *foreign) {
  const Type *type = foreign_result_type(reader->arena, foreign);
  if (foreign->has_effects)
    type = type_function(reader->scratch, type_primitive(PRIMITIVE_STATE), type);
  for (size_t i = foreign->param_count; i-- > 0;)
    type =
        type_function(reader->scratch, type_primitive(C_TYPES[foreign->params[i]].primitive), type);
  return type;
}

static const Type *constructor_type(Reader *reader, const Constructor *constructor) {
  const Type *type = &constructor->data->type;
  for (size_t i = constructor->field_count; i-- > 0;)
    type = type_function(reader->scratch, constructor->fields[i].type, type);
  return type;
}

static const Type *type_of_meaning(Reader *reader, const Meaning *meaning) {
  if (meaning->kind == MEANS_ATOM)
    return atom_type(meaning->atom);
  if (meaning->kind == MEANS_JOIN_POINT)
    return meaning->join.type;
  if (meaning->kind == MEANS_CONSTRUCTOR)
    return constructor_type(reader, meaning->constructor);
  if (meaning->kind == MEANS_PRIMOP)
    return primop_type(reader, meaning->primop);
  if (meaning->kind == MEANS_SIZED_PRIMOP && meaning->sized.step_count)
    return primop_type(reader, meaning->sized.steps[0]);
  return meaning->kind == MEANS_FOREIGN ? foreign_type(reader, meaning->foreign) : type_any();
}

static void gather_arguments(Reader *reader, Application *call, const Form *form) {
  call->head = form;
  if (form->kind != FORM_APPLY)
    return;
  gather_arguments(reader, call, form->apply.function);
  for (size_t i = 0; i < form->apply.args.count; i++)
    VECTOR_PUSH(reader->scratch, &call->args, form->apply.args.items[i]);
}

static const Var *library_callee(const Application *call) {
  return call->meaning->in_library ? atom_as_var(call->meaning->atom) : NULL;
}

static void find_head(Reader *reader, Application *call, Hole *hole) {
  if (call->head->kind == FORM_NAME) {
    call->meaning = resolve_value(reader, call->head->name);
    call->type = type_of_meaning(reader, call->meaning);
  } else if (call->head->kind == FORM_C_CALL) {
    const Foreign *foreign = translate_c_signature(reader, call->head);
    call->meaning = meaning_new(
        reader, (Meaning){.kind = foreign ? MEANS_FOREIGN : MEANS_NOTHING, .foreign = foreign});
    call->type = type_of_meaning(reader, call->meaning);
  } else {
    Expr *value;
    AtomVector function = {0};
    call->type = translate_form(reader, call->head, NULL, (Hole){&value});
    add_operand(reader, value, call->type, hole, &function);
    call->meaning = meaning_new(reader, (Meaning){.kind = MEANS_ATOM, .atom = function.items[0]});
  }
}

// unpackCString# and its kin are given only ASCII, so their strings need no mending.
static bool takes_ascii(const Application *call) {
  const char *name = call->head->kind == FORM_NAME ? call->head->name.text : "";
  return strstr(name, "CString#") != NULL;
}

static void translate_arguments(Reader *reader, Application *call, Hole *hole) {
  const Type *rest = call->type;
  for (size_t i = 0; i < call->args.count; i++) {
    const Type *expected = rest->kind == TYPE_FUNCTION ? rest->function.param : NULL;
    Expr *value;
    const Type *type = translate_form(reader, call->args.items[i], expected, (Hole){&value});
    if (type == call_stack_type() && call->meaning->in_library)
      continue;
    if (reader->file->from_ghc && value->kind == EXPR_ATOM && value->atom.kind == ATOM_STRING &&
        !takes_ascii(call))
      value->atom = mend_dumped_string(reader, value->atom);
    size_t earlier = call->atoms.count;
    add_operand(reader, value, operand_type(type, expected), hole, &call->atoms);
    rest = type_after(rest, call->atoms.count - earlier);
  }
}

// A use settles the representation of a variable that had no annotation.
static void determine(Reader *reader, Var *var, const Type *expected) {
  if (!var || !expected || !map_get(&reader->undetermined, var))
    return;
  map_put(reader->scratch, &reader->undetermined, var, NULL);
  if (expected->kind == TYPE_PRIMITIVE)
    var->type = expected;
}

static bool is_named(const Var *var, const char *name) {
  return var && strcmp(var->name, name) == 0;
}

// GHC uses ($) and ($!) at any representation of the result, which only a plain call can have.
static void see_through_dollar(Reader *reader, Application *call, Hole *hole) {
  const Var *callee = library_callee(call);
  if ((!is_named(callee, "$") && !is_named(callee, "$!")) || call->atoms.count < 2)
    return;
  if (is_named(callee, "$!"))
    call->atoms.items[1] = evaluated_operand(reader, call->atoms.items[1], call->form->span, hole);
  call->meaning = meaning_new(reader, (Meaning){.kind = MEANS_ATOM, .atom = call->atoms.items[0]});
  call->type = atom_type(call->atoms.items[0]);
  call->atoms.items++;
  call->atoms.count--;
}

static const Type *call_atom(Reader *reader, Application *call, const Type *expected, Hole hole) {
  see_through_dollar(reader, call, &hole);
  Atom head = call->meaning->atom;
  Span span = call->form->span;
  determine(reader, atom_as_var(head), call->atoms.count ? type_any() : expected);
  if (call->atoms.count && head.kind != ATOM_VAR) {
    report_error(reader->diagnostics, call->head->span,
                 "a value of type %s cannot be applied to arguments",
                 describe_type(reader, atom_type(head)));
    return fill_after_error(reader, hole);
  }
  const Type *result = call->type;
  for (size_t i = 0; i < call->atoms.count && result->kind != TYPE_NEVER; i++)
    result = type_after(result, 1);
  Expr *expr = call->atoms.count ? expr_apply(reader->arena, head.var, call->atoms.items,
                                              call->atoms.count, result)
                                 : expr_atom(reader->arena, head);
  const Type *type = fill_hole(reader, hole, span, expr);
  bool may_be_unboxed = !expected || !type_is_lifted(expected);
  bool diverges = call->meaning->diverges && type->kind != TYPE_FUNCTION;
  return diverges && may_be_unboxed ? never_return(reader, span, type, hole) : type;
}

static Expr *build_sized(Reader *reader, SizedPrimop sized, Atom *args, Span span, Hole *hole) {
  Expr *value = sized.step_count ? expr_primop(reader->arena, sized.steps[0], args)
                                 : expr_atom(reader->arena, args[0]);
  if (sized.step_count < 2)
    return value;
  Var *wide = temporary(reader, expr_type(reader->arena, value), span);
  add_step(reader, hole, wide, expr_at(span, value), true);
  return expr_primop(reader->arena, sized.steps[1], (Atom[]){atom_var(wide)});
}

// GHC's C calls return (# State# #) where ours return State#.
static Expr *build_foreign(Reader *reader, const Application *call, Hole *hole) {
  const Foreign *foreign = call->meaning->foreign;
  Expr *value = expr_foreign(reader->arena, foreign, call->atoms.items, call->atoms.count);
  if (call->head->kind != FORM_C_CALL || foreign->result != C_VOID)
    return value;
  Var *state = temporary(reader, type_primitive(PRIMITIVE_STATE), call->form->span);
  add_step(reader, hole, state, expr_at(call->form->span, value), true);
  return expr_tuple(reader->arena, (Atom[]){atom_var(state)}, 1);
}

static const Type *call_saturated(Reader *reader, const Application *call, Hole hole) {
  const Meaning *meaning = call->meaning;
  Atom *args = call->atoms.items;
  Span span = call->form->span;
  Expr *expr;
  if (meaning->kind == MEANS_CONSTRUCTOR) {
    for (size_t i = 0; i < call->atoms.count; i++)
      if (meaning->constructor->fields[i].strict)
        args[i] = evaluated_operand(reader, args[i], span, &hole);
    expr = expr_construct(reader->arena, meaning->constructor, args);
  } else if (meaning->kind == MEANS_PRIMOP) {
    if (meaning->primop == PRIM_DATA_TO_TAG)
      args[0] = evaluated_operand(reader, args[0], span, &hole);
    expr = expr_primop(reader->arena, meaning->primop, args);
  } else if (meaning->kind == MEANS_FOREIGN) {
    expr = build_foreign(reader, call, &hole);
  } else if (meaning->kind == MEANS_SIZED_PRIMOP) {
    expr = build_sized(reader, meaning->sized, args, span, &hole);
  } else {
    return translate_tag_to_enum(reader, call->form, args[0], hole);
  }
  return fill_hole(reader, hole, span, expr);
}

// Constructors, primops and C functions take all their arguments at once, so one that is given too
// few is put inside a lambda that takes the rest.
static const Type *call_operation(Reader *reader, Application *call, Hole hole) {
  VarVector params = {0};
  size_t arity = 0, given = call->atoms.count;
  for (const Type *type = call->type; type->kind == TYPE_FUNCTION; type = type->function.result)
    if (arity++ >= given) {
      Var *param = temporary(reader, type->function.param, call->form->span);
      VECTOR_PUSH(reader->scratch, &params, param);
      VECTOR_PUSH(reader->scratch, &call->atoms, atom_var(param));
    }
  arity += call->type->kind == TYPE_VARIABLE; // tagToEnum#, or a conversion that changes nothing.
  if (call->atoms.count != arity) {
    report_error(reader->diagnostics, call->form->span,
                 "'%s' takes %zu argument%s, but is given %zu",
                 call->head->kind == FORM_NAME ? call->head->name.text : call->head->c_call.symbol,
                 arity, arity == 1 ? "" : "s", given);
    return fill_after_error(reader, hole);
  }
  if (params.count == 0)
    return call_saturated(reader, call, hole);
  Expr *lambda = expr_lambda(reader->arena, params.items, params.count, NULL, NULL);
  lambda->lambda.result = call_saturated(reader, call, (Hole){&lambda->lambda.body});
  return fill_hole(reader, hole, call->form->span, lambda);
}

static const Type *use_as_value(Reader *reader, const Application *call, const Type *expected,
                                Hole hole) {
  if (call->atoms.count) {
    report_error(reader->diagnostics, call->head->span, "'%s' cannot be applied to arguments",
                 call->head->name.text);
    return fill_after_error(reader, hole);
  }
  AtomVector components = call->meaning->components;
  bool is_primitive = expected && expected->kind == TYPE_PRIMITIVE;
  return fill_hole(
      reader, hole, call->form->span,
      call->meaning->kind == MEANS_TUPLE
          ? expr_tuple(reader->arena, components.items, components.count)
          : expr_atom(reader->arena, atom_absent(is_primitive ? expected : type_any())));
}

const Type *translate_application(Reader *reader, const Form *form, const Type *expected,
                                  Hole hole) {
  Application call = {.form = form};
  gather_arguments(reader, &call, form);
  if (call.args.count == 0 && call.head->kind != FORM_NAME && call.head->kind != FORM_C_CALL)
    return translate_form(reader, call.head, expected, hole);
  find_head(reader, &call, &hole);
  if (call.meaning->kind != MEANS_CALL_STACK)
    translate_arguments(reader, &call, &hole);

  switch (call.meaning->kind) {
  case MEANS_ATOM:
    return call_atom(reader, &call, expected, hole);
  case MEANS_TUPLE:
  case MEANS_ABSENT:
    return use_as_value(reader, &call, expected, hole);
  case MEANS_JOIN_POINT:
    return fill_hole(
        reader, hole, form->span,
        expr_jump(reader->arena, call.meaning->join.label, call.atoms.items, call.atoms.count));
  case MEANS_CONSTRUCTOR:
  case MEANS_PRIMOP:
  case MEANS_FOREIGN:
  case MEANS_TAG_TO_ENUM:
  case MEANS_SIZED_PRIMOP:
    return call_operation(reader, &call, hole);
  case MEANS_CALL_STACK:
    fill_hole(reader, hole, form->span, expr_atom(reader->arena, atom_absent(call_stack_type())));
    return call_stack_type();
  case MEANS_NOTHING:
    break;
  }
  return fill_after_error(reader, hole);
}
