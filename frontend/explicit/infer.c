// Works out how values are held where no type is written, from all the places that they flow to.
//
//   sum = \n total -> case n of { 0# -> total; _ -> sum (n -# 1#) (total +# n) }
//
// The pattern shows that `n` is an Int#, the addition that `total` is one, and the first branch
// that the result is. What nothing shows is boxed. This is also where GHC's forms become ours, each
// just before it is looked at, when the types of the names in it are at hand.
#include "frontend/explicit/ghc/ghc.h"
#include "frontend/explicit/rep_var.h"

static RepVar *infer(Reader *reader, Form *form, const Type *expected);

static const Type *written_or_null(Reader *reader, WrittenType *written) {
  return written ? translate_type(reader, written, NULL) : NULL;
}

static void constrain(Reader *reader, RepVar *rep, const Type *type) {
  if (type && !is_guess(type))
    flow(reader, rep, rep_from_type(reader, type));
}

static RepVar *rep_of_binder(Reader *reader, WrittenBinder *binder) {
  const Type *type = binder->rep ? NULL : written_or_null(reader, binder->type);
  if (!binder->rep)
    binder->rep = type && !is_guess(type) ? rep_from_type(reader, type) : rep_of_value(reader);
  return binder->rep;
}

static void open_rep(Reader *reader, Spelling name, RepVar *rep) {
  open_name(reader, name, meaning_new(reader, (Meaning){.kind = MEANS_LOCAL, .rep = rep}));
}

static RepVar *rep_of_arrows(Reader *reader, WrittenBinders params, RepVar *result) {
  for (size_t i = params.count; i-- > 0;) {
    RepVar *function = rep_of_value(reader);
    function->held = HELD_BOXED;
    function->is_lambda = true;
    function->param = rep_of_binder(reader, &params.items[i]);
    function->result = result;
    result = function;
  }
  return result;
}

// Returns the representation of a value that may be used before it has been looked into.
static RepVar *outline(Reader *reader, Form *form) {
  if (form->kind != FORM_LAMBDA)
    return rep_of_nothing(reader);
  if (!form->rep)
    form->rep = rep_of_arrows(reader, form->lambda.params, outline(reader, form->lambda.body));
  return form->rep;
}

// A signature that is only a name may hide a function's type, which the lambda shows better.
static RepVar *rep_of_equation(Reader *reader, Equation *equation) {
  const Type *declared = equation->rep ? NULL : written_or_null(reader, equation->type);
  if (declared && (declared->kind != TYPE_VARIABLE || equation->value->kind != FORM_LAMBDA))
    equation->rep = rep_from_type(reader, declared);
  else if (!equation->rep)
    equation->rep = outline(reader, equation->value);
  return equation->rep;
}

static RepVar *rep_of_meaning(Reader *reader, const Meaning *meaning) {
  if (meaning->kind == MEANS_LOCAL)
    return meaning->rep;
  if (meaning->equation)
    return rep_of_equation(meaning->home, meaning->equation);
  if (meaning->kind == MEANS_NOTHING || meaning->diverges)
    return rep_from_type(reader, type_never());
  return meaning->kind == MEANS_ABSENT ? rep_of_value(reader)
                                       : rep_from_type(reader, type_of_meaning(reader, meaning));
}

const Type *evident_type(Reader *reader, const Form *form) {
  if (form->kind == FORM_APPLY)
    return type_after(evident_type(reader, form->apply.function), form->apply.args.count);
  const Meaning *meaning = form->kind == FORM_RESOLVED ? form->resolved
                           : form->kind != FORM_NAME   ? NULL
                                                       : map_get(&reader->values, form->name.text);
  if (form->kind == FORM_NAME && (!meaning || meaning->equation))
    meaning = resolve_value(reader, form->name);
  const Type *type = form->kind == FORM_RETYPED ? form->retyped.to
                     : meaning                  ? rep_of_meaning(reader, meaning)->type
                                                : NULL;
  return type ? type : type_any();
}

// Returns how many parameters of a function type the value takes up.
static size_t width_of(RepVar *rep) {
  const RepVars *components = components_of(rep);
  return components && components->count ? components->count : 1;
}

// Returns the representation of what a function gives for one more argument.
static RepVar *infer_argument(Reader *reader, RepVar *function, Form *arg) {
  if (function->param) {
    flow(reader, infer(reader, arg, function->param->type), function->param);
    return function->result;
  }
  const Type *type = function->type;
  bool is_known = type && type->kind == TYPE_FUNCTION;
  RepVar *given = infer(reader, arg, is_known ? type->function.param : NULL);
  if (is_known)
    flow(reader, given, rep_from_type(reader, type->function.param));
  else
    flow(reader, function, rep_from_type(reader, type_any()));
  const Type *result = is_known ? type_after(type, width_of(given)) : type_any();
  if (type && type->kind == TYPE_NEVER)
    return function;
  return is_guess(result) ? rep_of_value(reader) : rep_from_type(reader, result);
}

static RepVar *infer_application(Reader *reader, Form *form) {
  RepVar *rep = infer(reader, form->apply.function, NULL);
  for (size_t i = 0; i < form->apply.args.count; i++)
    rep = infer_argument(reader, rep, form->apply.args.items[i]);
  return rep;
}

static RepVar *infer_tuple(Reader *reader, Form *form, const Type *expected) {
  Forms args = form->apply.args;
  bool told = expected && expected->kind == TYPE_TUPLE && expected->arg_count == args.count;
  RepVars components = {0};
  for (size_t i = 0; i < args.count; i++) {
    RepVar *component = rep_of_value(reader);
    flow(reader, infer(reader, args.items[i], told ? expected->args[i] : NULL), component);
    VECTOR_PUSH(reader->scratch, &components, component);
  }
  return rep_of_tuple(reader, components);
}

// Brings parameters into scope, with what a signature says of them, and returns the rest of that.
static const Type *open_reps(Reader *reader, WrittenBinders params, const Type *signature) {
  for (size_t i = 0; i < params.count; i++) {
    RepVar *rep = rep_of_binder(reader, &params.items[i]);
    bool is_known = signature && signature->kind == TYPE_FUNCTION;
    if (is_known && !rep->type) {
      rep->type = signature->function.param;
      constrain(reader, rep, rep->type);
    }
    signature = is_known ? type_after(signature, width_of(rep)) : NULL;
    open_rep(reader, params.items[i].name, rep);
  }
  return signature && !is_guess(signature) ? signature : NULL;
}

static RepVar *infer_lambda(Reader *reader, Form *form, const Type *expected) {
  size_t mark = reader->shadows.count;
  RepVar *function = outline(reader, form), *result = function;
  for (size_t i = 0; i < form->lambda.params.count; i++)
    result = result->result;
  RepVar *body = infer(reader, form->lambda.body, open_reps(reader, form->lambda.params, expected));
  make_alias(result, body);
  flow(reader, body, result);
  close_names(reader, mark);
  return function;
}

void infer_equation(Reader *reader, Equation *equation, const Type *expected) {
  RepVar *rep = rep_of_equation(reader, equation);
  RepVar *value = infer(reader, equation->value, expected);
  if (!rep->type || (rep->type->kind == TYPE_VARIABLE && !is_ghc_evidence(rep->type)))
    make_alias(rep, value);
  flow(reader, value, rep);
  if (equation->stands_for)
    infer(reader, equation->stands_for, NULL);
}

static WrittenBinders parameters_of_join(const Equation *equation) {
  return equation->has_params ? equation->value->lambda.params : (WrittenBinders){0};
}

// A jump gives nothing back; what the join point's code returns, the whole `join` does.
static void infer_join_point(Reader *reader, Equation *equation, const Type *expected,
                             RepVar *whole) {
  size_t mark = reader->shadows.count;
  const Type *result =
      open_reps(reader, parameters_of_join(equation), written_or_null(reader, equation->type));
  Form *code = equation->has_params ? equation->value->lambda.body : equation->value;
  flow(reader, infer(reader, code, expected ? expected : result), whole);
  close_names(reader, mark);
}

static void open_equation(Reader *reader, Equation *equation, bool is_join) {
  open_rep(reader, equation->name,
           is_join ? rep_of_arrows(reader, parameters_of_join(equation), rep_of_nothing(reader))
                   : rep_of_equation(reader, equation));
}

static RepVar *infer_let(Reader *reader, Form *form, const Type *expected) {
  size_t mark = reader->shadows.count, count = form->let.group->equations.count;
  Equation **equations = form->let.group->equations.items;
  RepVar *whole = form->let.is_join ? rep_of_nothing(reader) : NULL;
  for (size_t i = 0; form->let.recursive && i < count; i++)
    open_equation(reader, equations[i], form->let.is_join);
  for (size_t i = 0; i < count; i++) {
    if (whole)
      infer_join_point(reader, equations[i], expected, whole);
    else
      infer_equation(reader, equations[i], written_or_null(reader, equations[i]->type));
    if (!form->let.recursive)
      open_equation(reader, equations[i], form->let.is_join);
  }
  RepVar *body = infer(reader, form->let.body, expected);
  close_names(reader, mark);
  if (whole)
    flow(reader, body, whole);
  return whole ? whole : body;
}

// A pattern that is wrong is reported when it is translated.
static const Constructor *constructor_of(Reader *reader, const Branch *branch) {
  Name name = branch->constructor.text;
  if (branch->kind != ALT_CONSTRUCTOR || branch->resolved || (name[0] >= 'a' && name[0] <= 'z'))
    return branch->resolved;
  const Meaning *meaning = resolve_value(reader, branch->constructor);
  bool fits = meaning->kind == MEANS_CONSTRUCTOR &&
              meaning->constructor->field_count == branch->binders.count;
  return fits ? meaning->constructor : NULL;
}

static void infer_pattern(Reader *reader, Branch *branch, RepVar *subject) {
  const Type *whole = subject->type ? subject->type : type_any();
  const Constructor *constructor = constructor_of(reader, branch);
  RepVars components = {0};
  for (size_t i = 0; i < branch->binders.count; i++) {
    WrittenBinder *binder = &branch->binders.items[i];
    if (constructor && !binder->type)
      binder->rep = rep_from_type(reader, field_type_in(constructor, i, whole));
    else if (whole->kind == TYPE_TUPLE && i < whole->arg_count && !binder->type)
      binder->rep = rep_from_type(reader, whole->args[i]);
    RepVar *rep = rep_of_binder(reader, binder);
    VECTOR_PUSH(reader->scratch, &components, rep);
    open_rep(reader, binder->name, rep);
  }
  if (branch->kind == ALT_TUPLE)
    flow(reader, subject, rep_of_tuple(reader, components));
  else if (branch->kind == ALT_LITERAL)
    constrain(reader, subject, atom_type(branch->literal));
  else if (constructor)
    constrain(reader, subject, &constructor->data->type);
}

static RepVar *infer_case(Reader *reader, Form *form, const Type *expected) {
  WrittenBinder *binder = &form->match.binder;
  RepVar *scrutinee = infer(reader, form->match.scrutinee, written_or_null(reader, binder->type));
  RepVar *subject = rep_of_binder(reader, binder), *whole = rep_of_nothing(reader);
  make_alias(subject, scrutinee);
  flow(reader, scrutinee, subject);
  for (size_t i = 0; i < form->match.branches.count; i++) {
    Branch *branch = &form->match.branches.items[i];
    size_t mark = reader->shadows.count;
    if (reader->file->from_ghc)
      adapt_ghc_pattern(reader, form, branch, subject->type ? subject->type : type_any());
    open_rep(reader, binder->name, subject);
    infer_pattern(reader, branch, subject);
    RepVar *body = infer(reader, branch->body, expected);
    close_names(reader, mark);
    if (form->match.branches.count == 1)
      return body;
    flow(reader, body, whole);
  }
  return whole;
}

// Returns the representation of a form that is said to be of type `to`, and that is read as a
// `from`.
static RepVar *infer_seen_as(Reader *reader, Form *form, const Type *from, const Type *to) {
  RepVar *inner = infer(reader, form, from);
  if (is_guess(to) || (inner->type && inner->type->kind == TYPE_NEVER))
    return inner;
  RepVar *outer = rep_from_type(reader, to);
  if (to->kind == TYPE_VARIABLE && !is_ghc_evidence(to))
    make_alias(outer, inner);
  return outer;
}

static RepVar *infer_adapted(Reader *reader, Form *form, const Type *expected) {
  switch (form->kind) {
  case FORM_NAME:
    return rep_of_meaning(reader, resolve_value(reader, form->name));
  case FORM_RESOLVED:
    return rep_of_meaning(reader, form->resolved);
  case FORM_LITERAL:
    return rep_from_type(reader, atom_type(form->literal));
  case FORM_APPLY:
    return infer_application(reader, form);
  case FORM_UNBOXED_TUPLE:
    return infer_tuple(reader, form, expected);
  case FORM_LAMBDA:
    return infer_lambda(reader, form, expected);
  case FORM_LET:
    return infer_let(reader, form, expected);
  case FORM_CASE:
    return infer_case(reader, form, expected);
  case FORM_TYPED:
    expected = translate_type(reader, form->typed.type, NULL);
    return infer_seen_as(reader, form->typed.form, expected, expected);
  case FORM_RETYPED:
    return infer_seen_as(reader, form->retyped.form, form->retyped.from, form->retyped.to);
  case FORM_CAST:
  case FORM_COERCION:
  case FORM_C_CALL:
    break;
  }
  internal_error("one of GHC's forms was not adapted");
}

static RepVar *infer(Reader *reader, Form *form, const Type *expected) {
  adapt_ghc_form(reader, form, expected);
  RepVar *rep = infer_adapted(reader, form, expected);
  constrain(reader, rep, expected);
  return form->rep = rep;
}

void infer_rule(Reader *reader, WrittenRule *rule) {
  open_reps(reader, rule->params, NULL);
  RepVar *left = infer(reader, rule->left, NULL);
  flow(reader, infer(reader, rule->right, left->type), left);
  close_names(reader, 0);
}
