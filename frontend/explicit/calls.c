// Applications to A-normal form.
//
//   f (g x) (n +# 1#)   ==>   let a = g x in case n +# 1# of b -> f a b
//   Pair x              ==>   \y -> case x of x' -> Pair x' y     if Pair's first field is strict
#include "frontend/explicit/reader.h"

#include "frontend/explicit/rep_var.h"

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
  if (!var || !type_is_lifted(var->type) || map_has(&reader->linkage->evaluated, var))
    return operand;
  Var *value = var_new(reader->arena, var->name, var->type, span);
  add_step(reader, hole, value, expr_at(span, expr_atom(reader->arena, operand)), true);
  return atom_var(value);
}

static void gather_arguments(Reader *reader, Application *call, const Form *form) {
  call->head = form;
  if (form->kind != FORM_APPLY)
    return;
  gather_arguments(reader, call, form->apply.function);
  for (size_t i = 0; i < form->apply.args.count; i++)
    VECTOR_PUSH(reader->scratch, &call->args, form->apply.args.items[i]);
}

static bool is_named(const Form *form) {
  return form->kind == FORM_NAME || form->kind == FORM_RESOLVED;
}

static const char *describe_head(const Application *call) {
  return call->head->kind == FORM_NAME ? call->head->name.text : "this";
}

static void find_head(Reader *reader, Application *call, Hole *hole) {
  if (is_named(call->head)) {
    call->meaning = call->head->kind == FORM_NAME ? resolve_value(reader, call->head->name)
                                                  : call->head->resolved;
    call->type = type_of_meaning(reader, call->meaning);
  } else {
    Expr *value;
    AtomVector function = {0};
    call->type = translate_form(reader, call->head, NULL, (Hole){&value});
    add_operand(reader, value, call->type, hole, &function);
    call->meaning = meaning_new(reader, (Meaning){.kind = MEANS_ATOM, .atom = function.items[0]});
  }
}

static void translate_arguments(Reader *reader, Application *call, Hole *hole) {
  const Type *rest = call->type;
  for (size_t i = 0; i < call->args.count; i++) {
    const Type *expected = rest->kind == TYPE_FUNCTION ? rest->function.param : NULL;
    Expr *value;
    const Type *type = translate_form(reader, call->args.items[i], expected, (Hole){&value});
    size_t earlier = call->atoms.count;
    add_operand(reader, value, operand_type(type, expected), hole, &call->atoms);
    rest = type_after(rest, call->atoms.count - earlier);
  }
}

static const Type *call_atom(Reader *reader, Application *call, const Type *expected, Hole hole) {
  Atom head = call->meaning->atom;
  Span span = call->form->span;
  if (call->atoms.count && head.kind != ATOM_VAR) {
    report_error(reader->diagnostics, call->head->span,
                 "a value of type %s cannot be applied to arguments",
                 describe_type(reader, atom_type(head)));
    return fill_after_error(reader, hole);
  }
  const Type *result = call->type;
  for (size_t i = 0; i < call->atoms.count && result->kind != TYPE_NEVER; i++)
    result = type_after(result, 1);
  result = settled_type(reader, result, call->form->rep);
  Expr *expr = call->atoms.count ? expr_apply(reader->arena, head.var, call->atoms.items,
                                              call->atoms.count, result)
                                 : expr_atom(reader->arena, head);
  const Type *type = fill_hole(reader, hole, span, expr);
  bool may_be_unboxed = !expected || !type_is_lifted(expected);
  bool diverges = call->meaning->diverges && type->kind != TYPE_FUNCTION;
  return diverges && may_be_unboxed ? never_return(reader, span, type, hole) : type;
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
  } else {
    expr = expr_foreign(reader->arena, meaning->foreign, args, call->atoms.count);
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
  if (call->atoms.count != arity) {
    report_error(reader->diagnostics, call->form->span,
                 "'%s' takes %zu argument%s, but is given %zu", describe_head(call), arity,
                 arity == 1 ? "" : "s", given);
    return fill_after_error(reader, hole);
  }
  if (params.count == 0)
    return call_saturated(reader, call, hole);
  Expr *lambda = expr_lambda(reader->arena, params.items, params.count, NULL, NULL);
  lambda->lambda.result = call_saturated(reader, call, (Hole){&lambda->lambda.body});
  return fill_hole(reader, hole, call->form->span, lambda);
}

static const Type *use_as_value(Reader *reader, const Application *call, Hole hole) {
  if (call->atoms.count) {
    report_error(reader->diagnostics, call->head->span, "'%s' cannot be applied to arguments",
                 describe_head(call));
    return fill_after_error(reader, hole);
  }
  AtomVector components = call->meaning->components;
  const Type *filler = settled_type(reader, type_any(), call->form->rep);
  return fill_hole(
      reader, hole, call->form->span,
      call->meaning->kind == MEANS_TUPLE
          ? expr_tuple(reader->arena, components.items, components.count)
          : expr_atom(reader->arena,
                      atom_absent(filler->kind == TYPE_PRIMITIVE ? filler : type_any())));
}

const Type *translate_application(Reader *reader, const Form *form, const Type *expected,
                                  Hole hole) {
  Application call = {.form = form};
  gather_arguments(reader, &call, form);
  if (call.args.count == 0 && !is_named(call.head))
    return translate_form(reader, call.head, expected, hole);
  find_head(reader, &call, &hole);
  translate_arguments(reader, &call, &hole);

  switch (call.meaning->kind) {
  case MEANS_ATOM:
    return call_atom(reader, &call, expected, hole);
  case MEANS_TUPLE:
  case MEANS_ABSENT:
    return use_as_value(reader, &call, hole);
  case MEANS_JOIN_POINT:
    return fill_hole(
        reader, hole, form->span,
        expr_jump(reader->arena, call.meaning->join.label, call.atoms.items, call.atoms.count));
  case MEANS_CONSTRUCTOR:
  case MEANS_PRIMOP:
  case MEANS_FOREIGN:
    return call_operation(reader, &call, hole);
  case MEANS_LOCAL:
  case MEANS_NOTHING:
    break;
  }
  return fill_after_error(reader, hole);
}
