// Written forms to Core: lambdas, `let` and `join`.
//
// Types flow outward, from the leaves. What is expected flows inward only as a hint, for binders
// that have no annotation, and where nothing tells, the inferred representation does. Nothing is
// checked here: lint does that afterwards.
#include "frontend/explicit/reader.h"

#include "frontend/explicit/rep_var.h"

const Type *fill_hole(Reader *reader, Hole hole, Span span, Expr *expr) {
  *hole.place = expr_at(span, expr);
  return expr_type(reader->arena, expr);
}

const Type *fill_after_error(Reader *reader, Hole hole) {
  return fill_hole(reader, hole, (Span){0}, expr_unreachable(reader->arena));
}

static bool is_evidently_value(const Expr *value) {
  return value->kind == EXPR_LAMBDA || value->kind == EXPR_CONSTRUCT ||
         (value->kind == EXPR_ATOM && value->atom.kind == ATOM_CONSTRUCTOR);
}

void add_step(Reader *reader, Hole *hole, Var *var, Expr *value, bool force) {
  bool by_case = force || !type_is_lifted(var->type);
  Expr *step = by_case ? expr_eval(reader->arena, value, var, NULL)
                       : expr_let(reader->arena, var, value, NULL);
  if (by_case || is_evidently_value(value))
    map_add(reader->scratch, &reader->linkage->evaluated, var);
  *hole->place = expr_at(var->span, step);
  hole->place = by_case ? &step->match.alts[0].body : &step->let.body;
}

void apply_pragmas(Var *var, const Equation *equation) {
  var->inlining = equation->inlining;
  var->activation = equation->activation;
  var->no_alloc = equation->no_alloc;
  var->soft = equation->soft;
}

static Var *add_parameter(Reader *reader, Parameters *params, Spelling name, const Type *type) {
  Var *var = make_variable(reader, name, type);
  VECTOR_PUSH(reader->scratch, &params->vars, var);
  params->result = params->result && params->result->kind == TYPE_FUNCTION
                       ? params->result->function.result
                       : NULL;
  return var;
}

static Meaning add_parameters_for(Reader *reader, Parameters *params, const WrittenBinder *binder) {
  const Type *type = params->result && params->result->kind == TYPE_FUNCTION
                         ? params->result->function.param
                         : type_any();
  if (binder->type)
    type = translate_type(reader, binder->type, NULL);
  type = settled_type(reader, type, binder->rep);
  if (type->kind != TYPE_TUPLE)
    return (Meaning){.kind = MEANS_ATOM,
                     .atom = atom_var(add_parameter(reader, params, binder->name, type))};
  AtomVector components = {0};
  for (size_t i = 0; i < type->arg_count; i++) {
    Var *var = add_parameter(reader, params, binder->name, type->args[i]);
    VECTOR_PUSH(reader->scratch, &components, atom_var(var));
  }
  if (type->arg_count == 0)
    add_parameter(reader, params, binder->name, type_primitive(PRIMITIVE_STATE));
  return (Meaning){.kind = MEANS_TUPLE, .components = components};
}

Parameters make_parameters(Reader *reader, WrittenBinders binders, const Type *signature) {
  Parameters params = {binders, NEW_ARRAY(reader->scratch, Meaning *, binders.count),
                       .result = signature};
  for (size_t i = 0; i < binders.count; i++)
    params.meanings[i] =
        meaning_new(reader, add_parameters_for(reader, &params, &binders.items[i]));
  if (params.result && is_guess(params.result))
    params.result = NULL;
  return params;
}

void open_parameters(Reader *reader, const Parameters *params, Hole *hole) {
  for (size_t i = 0; i < params->binders.count; i++) {
    const WrittenBinder *binder = &params->binders.items[i];
    Meaning *meaning = params->meanings[i];
    if (hole && binder->banged && meaning->kind == MEANS_ATOM)
      meaning->atom = evaluated_operand(reader, meaning->atom, binder->name.span, hole);
    open_name(reader, binder->name, meaning);
  }
}

static const Type *translate_code(Reader *reader, const Parameters *params, const Form *body,
                                  const Type *expected, Lambda *lambda) {
  size_t mark = reader->shadows.count;
  Hole hole = {&lambda->body};
  open_parameters(reader, params, &hole);
  const Type *type = translate_form(reader, body, expected, hole);
  close_names(reader, mark);
  return type;
}

static Expr *lambda_without_body(Reader *reader, const Parameters *params, Span span) {
  return expr_at(
      span, expr_lambda(reader->arena, params->vars.items, params->vars.count, NULL, type_never()));
}

static const Type *translate_lambda(Reader *reader, const Form *form, const Type *expected,
                                    Hole hole) {
  Parameters params = make_parameters(reader, form->lambda.params, expected);
  Expr *expr = lambda_without_body(reader, &params, form->span);
  Lambda *lambda = &expr->lambda;
  const Type *found = translate_code(reader, &params, form->lambda.body, params.result, lambda);
  lambda->result = better_type(params.result, found);
  return fill_hole(reader, hole, form->span, expr);
}

static const Type *declared_type(Reader *reader, const Equation *equation) {
  return equation->type ? translate_type(reader, equation->type, NULL) : NULL;
}

static void add_binding(Reader *reader, const Equation *equation, Hole *hole) {
  const Type *declared = declared_type(reader, equation);
  Expr *value;
  const Type *type =
      better_type(declared, translate_form(reader, equation->value, declared, (Hole){&value}));
  if (type->kind == TYPE_TUPLE) {
    Meaning *tuple = meaning_new(reader, (Meaning){.kind = MEANS_TUPLE});
    add_operand(reader, value, type, hole, &tuple->components);
    tuple->components.count = type->arg_count ? tuple->components.count : 0;
    open_name(reader, equation->name, tuple);
    return;
  }
  Var *var = make_variable(reader, equation->name, type);
  apply_pragmas(var, equation);
  add_step(reader, hole, var, value, false);
  open_variable(reader, equation->name, var);
}

static void add_recursive_bindings(Reader *reader, const Form *form, Hole *hole) {
  Equation *const *equations = form->let.group->equations.items;
  size_t count = form->let.group->equations.count;
  Binding *bindings = NEW_ARRAY(reader->scratch, Binding, count);
  for (size_t i = 0; i < count; i++) {
    const Type *declared = declared_type(reader, equations[i]);
    bindings[i].var =
        make_variable(reader, equations[i]->name,
                      declared ? declared : type_of_function(reader, equations[i]->rep));
    apply_pragmas(bindings[i].var, equations[i]);
    open_variable(reader, equations[i]->name, bindings[i].var);
  }
  for (size_t i = 0; i < count; i++) {
    Var *var = bindings[i].var;
    const Type *declared = equations[i]->type ? var->type : NULL;
    var->type = better_type(declared, translate_form(reader, equations[i]->value, declared,
                                                     (Hole){&bindings[i].value}));
  }
  *hole->place = expr_at(form->span, expr_letrec(reader->arena, bindings, count, NULL));
  hole->place = &(*hole->place)->let.body;
}

typedef struct {
  const Equation *equation;
  Parameters params;
  Binding binding;
} JoinPoint;

static JoinPoint declare_join_point(Reader *reader, const Equation *equation) {
  WrittenBinders binders =
      equation->has_params ? equation->value->lambda.params : (WrittenBinders){0};
  Parameters params = make_parameters(reader, binders, declared_type(reader, equation));
  Binding binding = {make_variable(reader, equation->name, type_never()),
                     lambda_without_body(reader, &params, equation->name.span)};
  return (JoinPoint){equation, params, binding};
}

static void open_join_point(Reader *reader, const JoinPoint *point) {
  Meaning meaning = {
      MEANS_JOIN_POINT,
      .join = {point->binding.var, lambda_type(reader->arena, &point->binding.value->lambda)}};
  open_name(reader, point->equation->name, meaning_new(reader, meaning));
}

static const Type *translate_join_code(Reader *reader, const JoinPoint *point,
                                       const Type *expected) {
  const Form *value = point->equation->value;
  return translate_code(reader, &point->params,
                        point->equation->has_params ? value->lambda.body : value,
                        expected ? expected : point->params.result, &point->binding.value->lambda);
}

// Adds one group of join points, and returns the type of their code.
static const Type *add_join_points(Reader *reader, const Form *form, Equation *const *equations,
                                   size_t count, const Type *expected, Hole *hole) {
  JoinPoint *points = NEW_ARRAY(reader->scratch, JoinPoint, count);
  Binding *bindings = NEW_ARRAY(reader->scratch, Binding, count);
  for (size_t i = 0; i < count; i++) {
    points[i] = declare_join_point(reader, equations[i]);
    bindings[i] = points[i].binding;
    if (form->let.recursive)
      open_join_point(reader, &points[i]);
  }
  const Type *type = type_never();
  for (size_t i = 0; i < count; i++)
    type = common_type(reader, type, translate_join_code(reader, &points[i], expected));
  if (!form->let.recursive)
    open_join_point(reader, points);
  Expr *join = expr_at(form->span, expr_joinrec(reader->arena, bindings, count, NULL));
  join->let.recursive = form->let.recursive;
  *hole->place = join;
  hole->place = &join->let.body;
  return type;
}

// Without `rec`, each binding of a group is in scope in those after it.
static const Type *translate_let(Reader *reader, const Form *form, const Type *expected,
                                 Hole hole) {
  size_t mark = reader->shadows.count, count = form->let.group->equations.count;
  size_t together = form->let.recursive ? count : 1;
  const Type *type = type_never();
  for (size_t i = 0; i < count; i += together) {
    Equation *const *first = &form->let.group->equations.items[i];
    if (form->let.is_join)
      type = common_type(reader, type,
                         add_join_points(reader, form, first, together, expected, &hole));
    else if (form->let.recursive)
      add_recursive_bindings(reader, form, &hole);
    else
      add_binding(reader, *first, &hole);
  }
  type = common_type(reader, type, translate_form(reader, form->let.body, expected, hole));
  close_names(reader, mark);
  return type;
}

static const Type *translate_tuple(Reader *reader, const Form *form, const Type *expected,
                                   Hole hole) {
  Forms components = form->apply.args;
  bool told = expected && expected->kind == TYPE_TUPLE && expected->arg_count == components.count;
  AtomVector atoms = {0};
  for (size_t i = 0; i < components.count; i++) {
    Expr *value;
    const Type *hint = told ? expected->args[i] : NULL;
    const Type *type = translate_form(reader, components.items[i], hint, (Hole){&value});
    if (type->kind == TYPE_TUPLE)
      report_error(reader->diagnostics, components.items[i]->span,
                   "unboxed tuples cannot be nested");
    add_operand(reader, value, operand_type(type, hint), &hole, &atoms);
  }
  return fill_hole(reader, hole, form->span, expr_tuple(reader->arena, atoms.items, atoms.count));
}

// The annotation becomes a call's result type, which lint compares with the function's.
static const Type *translate_typed(Reader *reader, const Form *form, Hole hole) {
  const Type *type = translate_type(reader, form->typed.type, NULL);
  const Type *found = translate_form(reader, form->typed.form, type, hole);
  Expr *expr = *hole.place;
  if (expr->kind == EXPR_APPLY) {
    expr->call.result = type;
    return type;
  }
  if (!types_agree(found, type) && !is_guess(found))
    report_error(reader->diagnostics, form->span, "this expression is of type %s, not %s",
                 describe_type(reader, found), describe_type(reader, type));
  return better_type(type, found);
}

static const Type *translate_retyped(Reader *reader, const Form *form, Hole hole) {
  const Type *found = translate_form(reader, form->retyped.form, form->retyped.from, hole);
  return found->kind == TYPE_NEVER || is_guess(form->retyped.to)
             ? found
             : better_type(form->retyped.to, found);
}

const Type *translate_form(Reader *reader, const Form *form, const Type *expected, Hole hole) {
  switch (form->kind) {
  case FORM_LITERAL:
    return fill_hole(reader, hole, form->span, expr_atom(reader->arena, form->literal));
  case FORM_NAME:
  case FORM_RESOLVED:
  case FORM_APPLY:
    return translate_application(reader, form, expected, hole);
  case FORM_UNBOXED_TUPLE:
    return translate_tuple(reader, form, expected, hole);
  case FORM_LAMBDA:
    return translate_lambda(reader, form, expected, hole);
  case FORM_LET:
    return translate_let(reader, form, expected, hole);
  case FORM_CASE:
    return translate_case(reader, form, expected, hole);
  case FORM_TYPED:
    return translate_typed(reader, form, hole);
  case FORM_RETYPED:
    return translate_retyped(reader, form, hole);
  case FORM_CAST:
  case FORM_COERCION:
  case FORM_C_CALL:
    break;
  }
  internal_error("one of GHC's forms was not adapted");
}
