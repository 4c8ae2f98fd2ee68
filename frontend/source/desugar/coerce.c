// `unsafeCoerce` between two data types. Each type gets its own layout, and the passes know that a
// constructor of one never matches a pattern of another. So a number is moved to the other box:
//
//   unsafeCoerce x :: Word64   ==>   case x of D# bare -> W64# (doubleToBits# bare)
#include "frontend/source/desugar/desugar.h"

#include "frontend/source/infer/ty_print.h"

// The way from each kind of bare number to a Word# and back, as far as it is not one already.
typedef struct {
  size_t count;
  Primop to_word[2], from_word[2];
} Route;

static const Route ROUTES[] = {
    [PRIMITIVE_INT] = {1, {PRIM_INT_TO_WORD}, {PRIM_WORD_TO_INT}},
    [PRIMITIVE_WORD] = {0},
    [PRIMITIVE_CHAR] = {2,
                        {PRIM_CHAR_TO_INT, PRIM_INT_TO_WORD},
                        {PRIM_WORD_TO_INT, PRIM_INT_TO_CHAR}},
    [PRIMITIVE_ADDR] = {2,
                        {PRIM_ADDR_TO_INT, PRIM_INT_TO_WORD},
                        {PRIM_WORD_TO_INT, PRIM_INT_TO_ADDR}},
    [PRIMITIVE_DOUBLE] = {1, {PRIM_DOUBLE_TO_BITS}, {PRIM_BITS_TO_DOUBLE}},
    [PRIMITIVE_FLOAT] = {1, {PRIM_FLOAT_TO_BITS}, {PRIM_BITS_TO_FLOAT}},
};

// Returns null unless the type is a box around one number.
static const Route *route_of(const Type *type) {
  const Constructor *box = type_sole_constructor(type);
  const Type *bare = box && box->field_count == 1 ? box->fields[0].type : NULL;
  bool is_number = bare && bare->kind == TYPE_PRIMITIVE && bare->primitive < LENGTH(ROUTES);
  return is_number ? &ROUTES[bare->primitive] : NULL;
}

static Atom convert(Desugarer *desugarer, Block *block, Atom bare, const Primop *steps,
                    size_t count) {
  for (size_t i = 0; i < count; i++)
    bare = block_evaluate(desugarer, block, intern("bits"), primop_info(steps[i])->result,
                          expr_primop(desugarer->arena, steps[i], &bare));
  return bare;
}

Expr *coerce_between_boxes(Desugarer *desugarer, Block *block, const Node *value,
                           const Node *call) {
  Arena *arena = desugarer->arena;
  const Type *from = core_type(desugarer, value->type), *to = core_type(desugarer, call->type);
  if (from->kind != TYPE_DATA || to->kind != TYPE_DATA || from->data == to->data ||
      !from->data->constructors.count || !to->data->constructors.count)
    return NULL;
  const Route *out = route_of(from), *in = route_of(to);
  if (!out || !in) {
    report_warning(desugarer->checker->modules->diagnostics, call->span,
                   "the program may crash if it takes this '%s' for '%s'\n"
                   "corec lays out each data type in its own way; convert it with a function",
                   show_one_ty(arena, value->type), show_one_ty(arena, call->type));
    return NULL;
  }
  Constructor *box = type_sole_constructor(from);
  Var *bare = var_new(arena, intern("bare"), box->fields[0].type, call->span);
  Alt alt = alt_constructor(arena, box, &bare, NULL);
  Expr *boxed = desugar_into(desugarer, block, value, NULL);
  block_add(block,
            expr_at(call->span, expr_case(arena, boxed,
                                          var_new(arena, intern("t"), from, call->span), &alt, 1)));
  Atom word = convert(desugarer, block, atom_var(bare), out->to_word, out->count);
  Atom result = convert(desugarer, block, word, in->from_word, in->count);
  return expr_construct(arena, type_sole_constructor(to), &result);
}
