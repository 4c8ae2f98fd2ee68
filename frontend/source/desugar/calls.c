// Desugars uses of symbols, and applications.
//
// Constructors, primops and a few library functions exist in Core only with all their arguments.
// Where they have fewer, a lambda supplies the rest:   (:) x   ==>   \xs -> (:) x xs
#include "frontend/source/desugar/desugar.h"

#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"

typedef struct {
  const Node *head;
  Symbol *symbol; // Null if the head is none.
  NodeVector args;
} NodeCall;

static NodeCall application_of(const Node *node) {
  NodeCall call = {.head = node};
  if (node->kind == NODE_APPLY)
    call = (NodeCall){.head = node->apply.function, .args = node->apply.args};
  call.symbol = call.head->kind == NODE_SYMBOL ? call.head->symbol : NULL;
  return call;
}

// `error` and its kin are ordinary functions, except where they are used at an unlifted type.
static bool diverges_unlifted(Arena *arena, NodeCall call, Ty *type, size_t *arity) {
  *arity = 0;
  for (const Ty *function = ty_as_function(arena, call.symbol->type->body); function;
       function = ty_as_function(arena, function->args[1]))
    ++*arity;
  for (size_t i = call.args.count; i < *arity; i++)
    type = ty_as_function(arena, type)->args[1];
  return call.args.count <= *arity && ty_is_unlifted(arena, type);
}

// Tells whether the head must have an exact number of arguments, and stores that number.
static bool has_fixed_arity(Arena *arena, NodeCall call, Ty *type, size_t *arity) {
  const Symbol *symbol = call.symbol;
  if (!symbol)
    return false;
  if (symbol->kind == SYMBOL_CONSTRUCTOR)
    *arity = symbol->fields.count;
  else if (symbol->kind == SYMBOL_PRIMOP)
    *arity = primop_info(symbol->entity->primop)->arity;
  else if (symbol->special == SPECIAL_SEQ)
    *arity = 2;
  else if (symbol->special == SPECIAL_TAG_TO_ENUM || symbol->special == SPECIAL_COERCE ||
           symbol->special == SPECIAL_UNSAFE_COERCE)
    *arity = 1;
  else
    return symbol->special == SPECIAL_DIVERGENT && diverges_unlifted(arena, call, type, arity);
  return true;
}

bool only_allocates(Desugarer *desugarer, const Node *node) {
  Boxed boxed;
  if (as_boxed_number(desugarer, node, &boxed))
    return true;
  if (node->kind == NODE_LIST)
    return is_short_list(node);
  NodeCall call = application_of(node);
  if (!call.symbol || call.symbol->kind != SYMBOL_CONSTRUCTOR ||
      call.args.count != call.symbol->fields.count)
    return node->kind == NODE_DICTIONARY;
  if (call.symbol->owner->sort == TYCON_NEWTYPE)
    return only_allocates(desugarer, call.args.items[0]);
  for (size_t i = 0; i < call.args.count; i++) {
    const Node *arg = call.args.items[i];
    bool is_atom =
        arg->kind == NODE_ATOM || (arg->kind == NODE_SYMBOL && arg->symbol->kind == SYMBOL_LOCAL &&
                                   arg->dictionaries.count == 0);
    if (ty_is_unlifted(desugarer->arena, arg->type) ? !is_atom : field_is_strict(call.symbol, i))
      return false;
  }
  return true;
}

static Atom evaluate(Desugarer *desugarer, Block *block, const Node *node) {
  Expr *value = desugar_into(desugarer, block, node, NULL);
  return block_evaluate(desugarer, block, intern("t"), core_type(desugarer, node->type), value);
}

static Expr *build_constructor(Desugarer *desugarer, Block *block, NodeCall call, Ty *type) {
  if (call.symbol->owner->sort == TYCON_NEWTYPE)
    return desugar_into(desugarer, block, call.args.items[0], NULL);
  AtomVector fields = {0};
  for (size_t i = 0; i < call.args.count; i++) {
    const Node *arg = call.args.items[i];
    if (field_is_strict(call.symbol, i) && !ty_is_unlifted(desugarer->arena, arg->type))
      VECTOR_PUSH(desugarer->arena, &fields, evaluate(desugarer, block, arg));
    else
      desugar_operand(desugarer, block, arg, &fields);
  }
  return expr_construct(desugarer->arena, core_constructor_at(desugarer, call.symbol, type),
                        fields.items);
}

static Expr *call_primop(Desugarer *desugarer, Block *block, NodeCall call) {
  Primop primop = call.symbol->entity->primop;
  AtomVector operands = {0};
  for (size_t i = 0; i < call.args.count; i++)
    if (primop == PRIM_DATA_TO_TAG)
      VECTOR_PUSH(desugarer->arena, &operands, evaluate(desugarer, block, call.args.items[i]));
    else
      desugar_operand(desugarer, block, call.args.items[i], &operands);
  Rep touched =
      primop == PRIM_TOUCH ? type_rep(core_type(desugarer, call.args.items[0]->type)) : REP_LIFTED;
  if (touched != REP_LIFTED && touched != REP_POINTER) // There is nothing to keep alive.
    return expr_atom(desugarer->arena, operands.items[operands.count - 1]);
  return expr_primop(desugarer->arena, touched == REP_POINTER ? PRIM_BYTES_TOUCH : primop,
                     operands.items);
}

static bool is_enumeration(const TyCon *tycon) {
  if (!tycon || tycon->sort != TYCON_DATA)
    return false;
  for (size_t i = 0; i < tycon->constructors.count; i++)
    if (tycon->constructors.items[i]->fields.count > 0)
      return false;
  return tycon->constructors.count > 0;
}

// tagToEnum# n :: Ordering  ==>  case n of { 1# -> EQ; 2# -> GT; _ -> LT }
static Expr *tag_to_enum(Desugarer *desugarer, Block *block, const Node *tag, const Node *node) {
  Arena *arena = desugarer->arena;
  TyCon *tycon = ty_head(arena, node->type);
  if (!is_enumeration(tycon)) {
    type_error(desugarer->checker, node->span, "'tagToEnum#' must give an enumeration, not '%s'",
               show_one_ty(arena, node->type));
    return expr_unreachable(arena);
  }
  const DataType *data = core_data_type(desugarer, tycon);
  size_t count = data->constructors.count;
  Alt *alts = NEW_ARRAY(arena, Alt, count);
  for (size_t i = 1; i <= count; i++) {
    Expr *value = expr_atom(arena, atom_constructor(data->constructors.items[i % count]));
    alts[i - 1] = i < count ? alt_literal(atom_int((int64_t)i), value) : alt_default(value);
  }
  Var *binder = var_new(arena, intern("tag"), type_primitive(PRIMITIVE_INT), node->span);
  return expr_case(arena, desugar_into(desugarer, block, tag, NULL), binder, alts, count);
}

// Returns the function that a symbol names, and appends its dictionaries. A method whose instance
// is known is called directly, which also spares the instance's other methods from being reached.
static Atom callee_of(Desugarer *desugarer, Block *block, const Node *head, AtomVector *args) {
  Symbol *symbol = head->symbol;
  EvidenceVector dictionaries = head->dictionaries;
  size_t first = 0;
  if (symbol->kind == SYMBOL_SELECTOR && !symbol->named_by_rule && dictionaries.count > 0) {
    const Evidence *evidence = evidence_follow(dictionaries.items[0]);
    if (evidence->kind == EVIDENCE_INSTANCE && !evidence->is_cyclic) {
      symbol = instance_method(desugarer->checker, evidence->instance, symbol);
      for (size_t i = 0; i < evidence->context.count; i++)
        VECTOR_PUSH(desugarer->arena, args,
                    dictionary_atom(desugarer, block, evidence->context.items[i]));
      first = 1;
    }
  }
  for (size_t i = first; i < dictionaries.count; i++)
    VECTOR_PUSH(desugarer->arena, args, dictionary_atom(desugarer, block, dictionaries.items[i]));
  return symbol->kind == SYMBOL_LOCAL ? symbol->operand.atoms[0]
                                      : atom_var(global_variable(desugarer, symbol));
}

static Expr *call_atom(Desugarer *desugarer, Atom function, AtomVector args, const Type *result) {
  if (args.count == 0)
    return expr_atom(desugarer->arena, function);
  if (function.kind != ATOM_VAR)
    return expr_unreachable(desugarer->arena);
  return expr_apply(desugarer->arena, function.var, args.items, args.count, result);
}

static Expr *call_symbol(Desugarer *desugarer, Block *block, NodeCall call, const Type *result) {
  AtomVector args = {0};
  Atom function = callee_of(desugarer, block, call.head, &args);
  for (size_t i = 0; i < call.args.count; i++)
    desugar_operand(desugarer, block, call.args.items[i], &args);
  if (args.count == 0 && result->kind == TYPE_TUPLE)
    return expr_tuple(desugarer->arena, call.symbol->operand.atoms, call.symbol->operand.count);
  return call_atom(desugarer, function, args, result);
}

static Expr *call_computed(Desugarer *desugarer, Block *block, NodeCall call, const Type *result) {
  AtomVector args = {0}, function = {0};
  for (size_t i = 0; i < call.args.count; i++)
    desugar_operand(desugarer, block, call.args.items[i], &args);
  if (call.head->kind == NODE_LAMBDA)
    desugar_operand(desugarer, block, call.head, &function);
  else
    VECTOR_PUSH(desugarer->arena, &function, evaluate(desugarer, block, call.head));
  return call_atom(desugarer, function.items[0], args, result);
}

static Expr *call_saturated(Desugarer *desugarer, Block *block, NodeCall call, const Node *node) {
  Arena *arena = desugarer->arena;
  if (call.symbol->kind == SYMBOL_CONSTRUCTOR)
    return build_constructor(desugarer, block, call, node->type);
  if (call.symbol->special == SPECIAL_COERCE)
    return desugar_into(desugarer, block, call.args.items[0], NULL);
  if (call.symbol->special == SPECIAL_UNSAFE_COERCE) {
    Expr *moved = coerce_between_boxes(desugarer, block, call.args.items[0], node);
    return moved ? moved : call_symbol(desugarer, block, call, core_type(desugarer, node->type));
  }
  if (call.symbol->kind == SYMBOL_PRIMOP)
    return call_primop(desugarer, block, call);
  if (call.symbol->special == SPECIAL_TAG_TO_ENUM)
    return tag_to_enum(desugarer, block, call.args.items[0], node);
  if (call.symbol->special == SPECIAL_SEQ) {
    evaluate(desugarer, block, call.args.items[0]);
    return desugar_into(desugarer, block, call.args.items[1], NULL);
  }
  Expr *divergent = expr_at(node->span, call_symbol(desugarer, block, call, type_any()));
  return expr_case(arena, divergent, var_new(arena, intern("t"), type_any(), node->span), NULL, 0);
}

static Expr *call_with_too_few(Desugarer *desugarer, Block *block, NodeCall call, const Node *node,
                               size_t arity) {
  Arena *arena = desugarer->arena;
  Node **args = NEW_ARRAY(arena, Node *, arity);
  SymbolVector params = {0};
  Ty *type = node->type;
  for (size_t i = 0; i < arity; i++) {
    Symbol *symbol = symbol_new(arena, intern("x"), node->span, NULL);
    if (i < call.args.count) {
      AtomVector atoms = {0};
      desugar_operand(desugarer, block, call.args.items[i], &atoms);
      symbol->type = call.args.items[i]->type;
      symbol->operand = (Operand){atoms.items, atoms.count};
    } else {
      const Ty *function = ty_as_function(arena, type);
      symbol->type = function->args[0];
      type = function->args[1];
      VECTOR_PUSH(arena, &params, symbol);
    }
    args[i] = node_symbol(arena, symbol, node->span);
  }
  Node *body = node_apply(arena, node_symbol(arena, call.symbol, node->span), args, arity, type);
  return desugar_into(desugarer, block, node_lambda(arena, params.items, params.count, body), NULL);
}

static NodeCall split_after(Desugarer *desugarer, NodeCall call, size_t arity) {
  Node *head = node_apply(desugarer->arena, COPY_ARRAY(desugarer->arena, Node, call.head, 1),
                          call.args.items, arity, unknown_type(desugarer->checker));
  size_t rest = call.args.count - arity;
  return (NodeCall){.head = head, .args = {call.args.items + arity, rest, rest}};
}

Expr *desugar_call(Desugarer *desugarer, Block *block, const Node *node) {
  Boxed boxed;
  if (as_boxed_number(desugarer, node, &boxed))
    return desugar_number(desugarer, block, node);
  NodeCall call = application_of(node);
  size_t arity = 0;
  if (has_fixed_arity(desugarer->arena, call, node->type, &arity)) {
    if (call.args.count == arity)
      return call_saturated(desugarer, block, call, node);
    if (call.args.count < arity)
      return call_with_too_few(desugarer, block, call, node, arity);
    call = split_after(desugarer, call, arity);
  }
  const Type *result = core_type(desugarer, node->type);
  return call.symbol ? call_symbol(desugarer, block, call, result)
                     : call_computed(desugarer, block, call, result);
}
