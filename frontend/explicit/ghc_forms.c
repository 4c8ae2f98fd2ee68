// The forms that only GHC writes: casts, Integer literals, tagToEnum# and inline C calls.
#include "frontend/explicit/reader.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Note [Casts and one-method classes]
//
// Newtypes are erased, so most casts do nothing. But GHC makes the dictionary of a class with one
// method a newtype of that method, and ours is a constructor like any other dictionary:
//
//   area = \d -> d `cast` (Shape a ~R# (a -> Int))   ==>   area = \d -> case d of C:Shape m -> m
//
// A cast to such a class builds the constructor, one from it takes it apart, and one between
// function types converts the arguments and the result.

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

static Atom name_value(Conversion *conversion, Expr *value, const Type *type, Hole *hole) {
  AtomVector atoms = {0};
  add_operand(conversion->reader, value, type, hole, &atoms);
  return atoms.items[0];
}

static Var *variable_for(Conversion *conversion, const Type *type) {
  return make_variable(conversion->reader, (Spelling){NULL, conversion->span}, type);
}

static Expr *convert(Conversion *conversion, Expr *value, const Type *from, const Type *to);

static Expr *convert_function(Conversion *conversion, Expr *value, const Type *from,
                              const Type *to) {
  Arena *arena = conversion->reader->arena;
  Expr *whole, *body;
  Hole outside = {&whole}, inside = {&body};
  Var *function = variable_for(conversion, from);
  add_step(conversion->reader, &outside, function, value, false);
  VarVector params = {0};
  AtomVector args = {0};
  for (; from->kind == TYPE_FUNCTION && to->kind == TYPE_FUNCTION && changes_value(from, to);
       from = from->function.result, to = to->function.result) {
    Var *param = variable_for(conversion, to->function.param);
    Expr *arg = convert(conversion, expr_var(arena, param), param->type, from->function.param);
    Atom atom = name_value(conversion, arg, from->function.param, &inside);
    VECTOR_PUSH(conversion->reader->scratch, &params, param);
    VECTOR_PUSH(conversion->reader->scratch, &args, atom);
  }
  *inside.place =
      convert(conversion, expr_apply(arena, function, args.items, args.count, from), from, to);
  *outside.place = expr_lambda(arena, params.items, params.count, body, to);
  return whole;
}

static Expr *convert(Conversion *conversion, Expr *value, const Type *from, const Type *to) {
  Arena *arena = conversion->reader->arena;
  if (conversion->fuel == 0 || !changes_value(from, to))
    return value;
  conversion->fuel--;
  if (from->kind == TYPE_FUNCTION && to->kind == TYPE_FUNCTION)
    return convert_function(conversion, value, from, to);
  Constructor *box = sole_method_box(from);
  if (box && !wraps(conversion, to, from)) {
    Var *method = variable_for(conversion, box->fields[0].type);
    Alt alt = alt_constructor(arena, box, &method,
                              convert(conversion, expr_var(arena, method), method->type, to));
    return expr_case(arena, value, variable_for(conversion, from), &alt, 1);
  }
  box = sole_method_box(to);
  Expr *whole;
  Hole hole = {&whole};
  const Type *field = box->fields[0].type;
  Atom method = name_value(conversion, convert(conversion, value, from, field), field, &hole);
  *hole.place = expr_construct(arena, box, &method);
  return whole;
}

static bool is_known_to_diverge(const Reader *reader, const Form *form) {
  while (form->kind == FORM_APPLY && form->apply.args.count == 0)
    form = form->apply.function;
  const Equation *equation =
      form->kind == FORM_NAME ? map_get(&reader->file->top_level.by_name, form->name.text) : NULL;
  return equation && equation->diverges;
}

// GHC writes `case bottom of {}` as a cast of `bottom` to any type at all.
const Type *translate_cast(Reader *reader, const Form *form, const Type *expected, Hole hole) {
  enum { FUEL = 1000 };
  const WrittenType *equality = form->typed.type;
  const Type *from = equality ? translate_type(reader, equality->args.items[0], NULL) : expected;
  const Type *to = equality ? translate_type(reader, equality->args.items[1], NULL) : expected;
  const Type *found = translate_form(reader, form->typed.form, from, hole);
  bool loses_box = to && !type_is_lifted(to) && type_rep(found) == REP_LIFTED && !is_guess(found);
  if (loses_box || is_known_to_diverge(reader, form->typed.form))
    return never_return(reader, form->span, found, hole);
  if (!equality || found->kind == TYPE_NEVER)
    return found;
  if (!changes_value(from, to))
    return better_type(to, found);
  Conversion conversion = {reader, form->span, FUEL};
  *hole.place = expr_at(form->span, convert(&conversion, *hole.place, from, to));
  return to;
}

const Type *translate_integer(Reader *reader, const Form *form, Hole hole) {
  errno = 0;
  Atom operand = atom_int(strtoll(form->digits, NULL, 10));
  bool fits = errno == 0;
  Form literal = {FORM_LITERAL, form->span,
                  .literal = fits ? operand
                                  : atom_string(reader->arena, form->digits, strlen(form->digits))};
  Form function = {
      FORM_NAME, form->span,
      .name = {intern(fits ? "GHC.Num.Integer.IS" : "GHC.Num.Integer.integerFromDecimal#"),
               form->span}};
  Form call = {FORM_APPLY, form->span, .apply = {&function, {(Form *[]){&literal}, 1, 1}, NULL}};
  return translate_form(reader, &call, NULL, hole);
}

static bool is_enumeration(const Type *type) {
  for (size_t i = 0; type->kind == TYPE_DATA && i < type->data->constructors.count; i++)
    if (type->data->constructors.items[i]->field_count)
      return false;
  return type->kind == TYPE_DATA && type->data->constructors.count;
}

// tagToEnum# @Bool n  ==>  case n of { 1# -> True; _ -> False }
const Type *translate_tag_to_enum(Reader *reader, const Form *call, Atom tag, Hole hole) {
  const WrittenType *written = call->kind == FORM_APPLY ? call->apply.first_type : NULL;
  const Type *type = written ? translate_type(reader, written, NULL) : type_any();
  if (!is_enumeration(type)) {
    report_error(reader->diagnostics, call->span, "%s",
                 written ? "the type argument of tagToEnum# is not an enumeration that we know"
                         : "tagToEnum# needs its type argument\n"
                           "dump the program again without -dsuppress-type-applications");
    return fill_after_error(reader, hole);
  }
  size_t count = type->data->constructors.count;
  Alt *alts = NEW_ARRAY(reader->scratch, Alt, count);
  for (size_t i = 1; i <= count; i++) {
    Expr *value =
        expr_atom(reader->arena, atom_constructor(type->data->constructors.items[i % count]));
    alts[i - 1] = i < count ? alt_literal(atom_int((int64_t)i), value) : alt_default(value);
  }
  Var *binder = make_variable(reader, (Spelling){NULL, call->span}, type_primitive(PRIMITIVE_INT));
  return fill_hole(reader, hole, call->span,
                   expr_case(reader->arena, expr_atom(reader->arena, tag), binder, alts, count));
}

// Returns C_VOID if C has no type for it.
static CType c_type_for(const Type *type) {
  static const CType BY_PRIMITIVE[PRIMITIVE_COUNT] = {
      [PRIMITIVE_INT] = C_INT64,        [PRIMITIVE_WORD] = C_UINT64,
      [PRIMITIVE_CHAR] = C_CHAR,        [PRIMITIVE_ADDR] = C_POINTER,
      [PRIMITIVE_DOUBLE] = C_DOUBLE,    [PRIMITIVE_FLOAT] = C_FLOAT,
      [PRIMITIVE_BYTE_ARRAY] = C_BYTES, [PRIMITIVE_MUTABLE_BYTE_ARRAY] = C_BYTES,
  };
  return type->kind == TYPE_PRIMITIVE ? BY_PRIMITIVE[type->primitive] : C_VOID;
}

// GHC narrows a result itself, after the call, so every integer can be taken at full width.
const Foreign *translate_c_signature(Reader *reader, const Form *call) {
  const Type *type = translate_type(reader, call->c_call.type, NULL);
  VECTOR(CType) params = {0};
  for (; type->kind == TYPE_FUNCTION && c_type_for(type->function.param) != C_VOID;
       type = type->function.result)
    VECTOR_PUSH(reader->arena, &params, c_type_for(type->function.param));
  bool takes_state = type->kind == TYPE_FUNCTION && type_rep(type->function.param) == REP_VOID;
  const Type *returned = type_after(type, 1);
  size_t count = takes_state && returned->kind == TYPE_TUPLE ? returned->arg_count : 0;
  CType result = count == 2 ? c_type_for(returned->args[1]) : C_VOID;
  if (count != 1 && (result == C_VOID || result == C_BYTES)) {
    report_error(reader->diagnostics, call->span, "'%s' has a type that corec cannot pass to C",
                 call->c_call.symbol);
    return NULL;
  }
  Foreign *foreign = NEW(reader->arena, Foreign);
  *foreign = (Foreign){.symbol = call->c_call.symbol,
                       .params = params.items,
                       .param_count = params.count,
                       .result = result,
                       .has_effects = true};
  return foreign;
}

// Returns the byte above 127 that "\ddd" at the start of the text stands for, or 0.
static unsigned spelt_byte(const char *text) {
  if (text[0] != '\\' || strspn(text + 1, "0123456789") < 3)
    return 0;
  unsigned byte = (unsigned)((text[1] - '0') * 100 + (text[2] - '0') * 10 + (text[3] - '0'));
  return byte >= 0x80 && byte <= 0xFF ? byte : 0;
}

// GHC escapes a byte above 127 twice, so that "é" comes out as "\\195\\169". What reads as UTF-8
// is taken to be that, and anything else to be a real backslash.
Atom mend_dumped_string(Reader *reader, Atom string) {
  enum { ESCAPE_LENGTH = 4, LONGEST_CHARACTER = 4 };
  Text mended = {.arena = reader->scratch};
  const char *at = string.string->bytes, *end = at + string.string->length;
  while (at < end) {
    char bytes[LONGEST_CHARACTER + 1] = {0};
    for (size_t i = 0; i < LONGEST_CHARACTER && (i == 0 || bytes[i - 1]); i++)
      bytes[i] = (char)spelt_byte(at + i * ESCAPE_LENGTH);
    Character character = character_at(bytes);
    size_t length = strncmp(bytes, "\xC0\x80", 2) == 0                 ? 2
                    : bytes[0] && character.class != CHARACTER_INVALID ? character.length
                                                                       : 0;
    text_append_bytes(&mended, length ? bytes : at, length ? length : 1);
    at += length ? length * ESCAPE_LENGTH : 1;
  }
  return atom_string(reader->arena, text_string(&mended), mended.length);
}
