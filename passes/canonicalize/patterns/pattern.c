#include "passes/canonicalize/patterns/pattern.h"

const Call *defining_call(const Rewriter *rw, Atom operand) {
  const Expr *definition = definition_of(rw, operand);
  return definition && definition->kind == EXPR_PRIMOP ? &definition->call : NULL;
}

const Call *defining_primop(const Rewriter *rw, Atom operand, Primop primop) {
  const Call *call = defining_call(rw, operand);
  return call && call->primop == primop ? call : NULL;
}

Call known_constructor(const Rewriter *rw, Atom operand) {
  const Expr *definition = definition_of(rw, operand);
  if (definition && definition->kind == EXPR_CONSTRUCT)
    return definition->call;
  if (definition && definition->kind == EXPR_ATOM)
    operand = definition->atom;
  return (Call){.constructor = operand.kind == ATOM_CONSTRUCTOR ? operand.constructor : NULL};
}

bool is_integral(Atom atom) {
  return atom.kind == ATOM_INT || atom.kind == ATOM_WORD || atom.kind == ATOM_CHAR;
}

bool is_number(Atom atom) {
  return is_integral(atom) || atom.kind == ATOM_DOUBLE || atom.kind == ATOM_FLOAT;
}

Atom integral_literal(const Type *type, uint64_t bits) {
  if (type->primitive == PRIMITIVE_CHAR)
    return atom_char((uint32_t)bits);
  return type->primitive == PRIMITIVE_WORD ? atom_word(bits) : atom_int((int64_t)bits);
}

Expr *binary(Rewriter *rw, Primop primop, Atom left, Atom right) {
  return expr_primop(rw->arena, primop, (Atom[]){left, right});
}

Expr *renamed(Rewriter *rw, Var *var, Atom value, Expr *body) {
  return expr_bind(rw->arena, var, expr_atom(rw->arena, value), body);
}
