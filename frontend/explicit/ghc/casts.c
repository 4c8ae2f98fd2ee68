// Note [Casts and one-method classes]
//
// Newtypes are erased, so most casts do nothing. But GHC makes the dictionary of a class with one
// method a newtype of that method, and ours is a constructor like any other dictionary:
//
//   area = \d -> d `cast` (Shape a ~R# (a -> Int))   ==>   area = \d -> case d of C:Shape m -> m
//
// A cast to such a class builds the constructor, one from it takes it apart, and one between
// function types converts the arguments and the result.
#include "frontend/explicit/ghc/adapter.h"

typedef struct {
  Reader *reader;
  Span span;
  size_t fuel; // A dump that GHC did not write could have a class that is its own method.
} Conversion;

static Constructor *sole_method_box(const Type *type) {
  Constructor *box = type_is_class(type) ? type_sole_constructor(type) : NULL;
  return box && box->field_count == 1 ? box : NULL;
}

static bool same_data_type(const Type *left, const Type *right) {
  return left->kind == TYPE_DATA && right->kind == TYPE_DATA && left->data == right->data;
}

static bool changes_value(const Type *from, const Type *to) {
  if (from->kind == TYPE_FUNCTION && to->kind == TYPE_FUNCTION)
    return changes_value(to->function.param, from->function.param) ||
           changes_value(from->function.result, to->function.result);
  return (sole_method_box(from) || sole_method_box(to)) && !same_data_type(from, to);
}

// Tells whether `outer` is `inner` in one or more boxes, as a class is its only superclass.
static bool wraps(Conversion *conversion, const Type *outer, const Type *inner) {
  for (; sole_method_box(outer) && conversion->fuel; conversion->fuel--) {
    outer = sole_method_box(outer)->fields[0].type;
    if (same_data_type(outer, inner))
      return true;
  }
  return false;
}

static Form *convert(Conversion *conversion, Form *value, const Type *from, const Type *to);

// Returns a lambda of all the parameters that need converting, or that come before a result that
// does.
static Form *convert_calls(Conversion *conversion, Form *call, const Type *from, const Type *to) {
  Reader *reader = conversion->reader;
  if (from->kind != TYPE_FUNCTION || to->kind != TYPE_FUNCTION || !changes_value(from, to))
    return convert(conversion, call, from, to);
  Spelling param = fresh_name(reader, conversion->span);
  Form *arg = convert(conversion, form_name(reader->scratch, param), to->function.param,
                      from->function.param);
  return build_lambda(reader, param,
                      convert_calls(conversion, build_call(reader, call, arg),
                                    from->function.result, to->function.result));
}

static Form *convert(Conversion *conversion, Form *value, const Type *from, const Type *to) {
  Reader *reader = conversion->reader;
  Span span = conversion->span;
  if (conversion->fuel == 0 || !changes_value(from, to))
    return build_retyped(reader, value, from, to);
  conversion->fuel--;
  value = build_retyped(reader, value, from, from);
  Constructor *box = sole_method_box(from);
  if (from->kind == TYPE_FUNCTION && to->kind == TYPE_FUNCTION) {
    Spelling function = fresh_name(reader, span);
    Form *lambda = convert_calls(conversion, form_name(reader->scratch, function), from, to);
    value = build_let(reader, function, value, lambda);
  } else if (box && !wraps(conversion, to, from)) {
    Branch branch = {ALT_CONSTRUCTOR, span, .resolved = box,
                     .binders = build_binders(reader, 1, span)};
    Form *method = form_name(reader->scratch, branch.binders.items[0].name);
    branch.body = convert(conversion, method, box->fields[0].type, to);
    value = build_case(reader, value, (Spelling){0}, &branch, 1);
  } else {
    box = sole_method_box(to);
    Form *constructor =
        build_resolved(reader, (Meaning){MEANS_CONSTRUCTOR, .constructor = box}, span);
    value = build_call(reader, constructor, convert(conversion, value, from, box->fields[0].type));
  }
  return build_retyped(reader, value, to, to);
}

static bool is_known_to_diverge(Reader *reader, const Form *form) {
  while (form->kind == FORM_APPLY && form->apply.args.count == 0)
    form = form->apply.function;
  const Meaning *meaning = form->kind == FORM_NAME ? find_defined(reader, form->name) : NULL;
  return meaning && meaning->equation && meaning->equation->diverges;
}

// GHC writes `case bottom of {}` as a cast of `bottom` to any type at all.
static bool is_empty_case(Reader *reader, Form *operand, const Type *to) {
  if (is_known_to_diverge(reader, operand))
    return true;
  if (!to || type_is_lifted(to))
    return false;
  adapt_ghc_form(reader, operand, NULL);
  const Type *found = evident_type(reader, operand);
  return type_rep(found) == REP_LIFTED && !is_guess(found);
}

// Returns the type with a guess in place of the class that it ends in, if it does.
static const Type *without_final_class(Reader *reader, const Type *type) {
  if (type->kind != TYPE_FUNCTION)
    return sole_method_box(type) ? type_any() : type;
  return type_function(reader->arena, type->function.param,
                       without_final_class(reader, type->function.result));
}

// Where GHC left out a cast's type, the operand and the place that it goes to tell what it does to
// the library's classes. Those of the dump itself then stay newtypes.
static Form *convert_by_context(Conversion *conversion, Form *operand, const Type *expected) {
  Reader *reader = conversion->reader;
  adapt_ghc_form(reader, operand, NULL);
  const Type *from = evident_type(reader, operand), *to = expected ? expected : type_any();
  if (is_guess(from))
    from = without_final_class(reader, to);
  return changes_value(from, to) ? convert(conversion, operand, from, to) : operand;
}

void adapt_cast(Reader *reader, Form *form, const Type *expected) {
  enum { FUEL = 1000 };
  const WrittenType *equality = form->typed.type;
  Form *operand = form->typed.form;
  const Type *from = equality ? translate_type(reader, equality->args.items[0], NULL) : NULL;
  const Type *to = equality ? translate_type(reader, equality->args.items[1], NULL) : expected;
  Conversion conversion = {reader, form->span, FUEL};
  if (is_empty_case(reader, operand, to))
    *form = *build_case(reader, operand, (Spelling){0}, NULL, 0);
  else
    *form = *(from ? convert(&conversion, operand, from, to)
                   : convert_by_context(&conversion, operand, expected));
}
