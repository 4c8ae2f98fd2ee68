// Desugars nodes, naming every argument that is not an atom.
//
//   f (g x) (y +# 1#)   ==>   let t = g x in case y +# 1# of u -> f t u
#include "frontend/source/desugar/desugar.h"

#include <string.h>

Expr *desugar_failure(Desugarer *desugarer, SourceFailure kind, Span span, const char *message) {
  Arena *arena = desugarer->arena;
  const char *text = kind == FAILS_TO_SELECT
                         ? message
                         : arena_format(arena, "%s: %s", span_describe(arena, span), message);
  Atom operands[] = {atom_int(kind), atom_string(arena, text, strlen(text))};
  return expr_at(span, kind ? expr_primop(arena, PRIM_FAIL_AS, operands)
                            : expr_primop(arena, PRIM_FAIL, &operands[1]));
}

static void unpack_tuple(Desugarer *desugarer, Block *block, const Node *node, AtomVector *out) {
  Arena *arena = desugarer->arena;
  Expr *value = desugar_into(desugarer, block, node, NULL);
  Operand operand;
  if (value->kind == EXPR_TUPLE) {
    operand = (Operand){value->call.args, value->call.arg_count};
  } else {
    VarVector vars = {0};
    fresh_variables(desugarer, node->type, intern("t"), node->span, &vars);
    Var *binder = var_new(arena, intern("tuple"), core_type(desugarer, node->type), node->span);
    Alt alt = alt_tuple(arena, vars.items, vars.count, NULL);
    block_add(block, expr_at(node->span, expr_case(arena, value, binder, &alt, 1)));
    operand = operand_of(arena, vars.items, vars.count);
  }
  for (size_t i = 0; i < operand.count; i++)
    VECTOR_PUSH(arena, out, operand.atoms[i]);
}

static void add_operand(Desugarer *desugarer, Block *block, const Node *node, const Type *type,
                        Name name, AtomVector *out) {
  if (type->kind == TYPE_TUPLE) {
    unpack_tuple(desugarer, block, node, out);
    return;
  }
  bool lifted = type_is_lifted(type) && !ty_is_unlifted(desugarer->arena, node->type);
  bool in_place = !lifted || desugarer->mentions || only_allocates(desugarer, node);
  Expr *value =
      in_place ? desugar_into(desugarer, block, node, NULL) : desugar(desugarer, node, NULL);
  Atom atom = lifted ? block_let(desugarer, block, name, type, value)
                     : block_evaluate(desugarer, block, name, type, value);
  VECTOR_PUSH(desugarer->arena, out, atom);
}

void desugar_operand(Desugarer *desugarer, Block *block, const Node *node, AtomVector *out) {
  add_operand(desugarer, block, node, core_type(desugarer, node->type),
              intern(node->kind == NODE_LAMBDA ? "lambda" : "t"), out);
}

// Tells whether the lambda only hands its dictionaries to a local function, which can stand for it.
// Otherwise this would wrap `f` once more each time round, and take quadratic time:
//
//   loop :: (forall a. Num a => a -> a) -> Int -> Int
//   loop f n = loop f (f n)
static bool only_forwards(const Node *node) {
  const Node *body = node->lambda.body;
  if (body->kind != NODE_SYMBOL || body->symbol->kind != SYMBOL_LOCAL ||
      body->dictionaries.count != node->lambda.params.count)
    return false;
  for (size_t i = 0; i < body->dictionaries.count; i++) {
    const Evidence *passed = evidence_follow(body->dictionaries.items[i]);
    if (passed->kind != EVIDENCE_PARAMETER ||
        passed->parameter.symbol != node->lambda.params.items[i])
      return false;
  }
  return true;
}

static Expr *desugar_lambda(Desugarer *desugarer, const Node *node) {
  Arena *arena = desugarer->arena;
  if (only_forwards(node))
    return expr_atom(arena, node->lambda.body->symbol->operand.atoms[0]);
  VarVector params = bind_parameters(desugarer, node->lambda.params);
  const Node *body = node->lambda.body;
  return expr_lambda(arena, params.items, params.count, desugar(desugarer, body, NULL),
                     core_type(desugarer, body->type));
}

static void add_recursive(Desugarer *desugarer, Block *block, const Node *node) {
  Arena *arena = desugarer->arena;
  LetBindingVector equations = node->let.equations;
  Binding *bindings = NEW_ARRAY(arena, Binding, equations.count);
  for (size_t i = 0; i < equations.count; i++) {
    Symbol *symbol = equations.items[i].symbol;
    bindings[i].var =
        var_new(arena, symbol->name, core_type(desugarer, symbol->type), symbol->span);
    bind_operand(symbol, operand_of(arena, &bindings[i].var, 1));
  }
  for (size_t i = 0; i < equations.count; i++)
    bindings[i].value = desugar(desugarer, equations.items[i].value, NULL);
  block_add(block, expr_at(node->span, expr_letrec(arena, bindings, equations.count, NULL)));
}

static void add_equations(Desugarer *desugarer, Block *block, LetBindingVector equations) {
  for (size_t i = 0; i < equations.count; i++) {
    Symbol *symbol = equations.items[i].symbol;
    AtomVector atoms = {0};
    add_operand(desugarer, block, equations.items[i].value, core_type(desugarer, symbol->type),
                symbol->name, &atoms);
    bind_operand(symbol, (Operand){atoms.items, atoms.count});
  }
}

static Expr *desugar_tuple(Desugarer *desugarer, Block *block, const Node *node) {
  if (node->items.count == 0)
    return expr_atom(desugarer->arena, atom_void());
  AtomVector atoms = {0};
  for (size_t i = 0; i < node->items.count; i++)
    desugar_operand(desugarer, block, node->items.items[i], &atoms);
  return expr_tuple(desugarer->arena, atoms.items, atoms.count);
}

static Expr *desugar_node(Desugarer *desugarer, Block *block, const Node *node,
                          Fallback *fallback) {
  switch (node->kind) {
  case NODE_SYMBOL:
  case NODE_APPLY:
    return desugar_call(desugarer, block, node);
  case NODE_DICTIONARY:
    return expr_atom(desugarer->arena, dictionary_atom(desugarer, block, node->evidence));
  case NODE_ATOM:
    return expr_atom(desugarer->arena, node->atom);
  case NODE_NUMBER:
    return desugar_number(desugarer, block, node);
  case NODE_LAMBDA:
    if (node->lambda.params.count == 0)
      return desugar_into(desugarer, block, node->lambda.body, NULL);
    return desugar_lambda(desugarer, node);
  case NODE_LET:
    if (node->let.recursive)
      add_recursive(desugarer, block, node);
    else
      add_equations(desugarer, block, node->let.equations);
    return desugar_into(desugarer, block, node->let.body, fallback);
  case NODE_MATCH:
    return desugar_match(desugarer, block, node, fallback);
  case NODE_LIST:
    return desugar_list(desugarer, block, node);
  case NODE_UNBOXED_TUPLE:
    return desugar_tuple(desugarer, block, node);
  case NODE_FAILURE:
    break;
  }
  return desugar_failure(desugarer, node->failure_kind, node->span, node->failure);
}

Expr *desugar_into(Desugarer *desugarer, Block *block, const Node *node, Fallback *fallback) {
  Expr *expr = desugar_node(desugarer, block, node, fallback);
  return expr->span.file ? expr : expr_at(node->span, expr);
}

Expr *desugar(Desugarer *desugarer, const Node *node, Fallback *fallback) {
  Block block = {0};
  Expr *last = desugar_into(desugarer, &block, node, fallback);
  return block_finish(&block, last);
}
