// The means of writing A-normal form from left to right, and of naming its variables.
#include "frontend/source/desugar/desugar.h"

void fresh_variables(Desugarer *desugarer, Ty *type, Name name, Span span, VarVector *out) {
  TypeVector types = atom_types(desugarer, type);
  for (size_t i = 0; i < types.count; i++)
    VECTOR_PUSH(desugarer->arena, out, var_new(desugarer->arena, name, types.items[i], span));
}

void name_after(Var *var, const Symbol *symbol) {
  const Entity *entity = symbol->entity;
  var->name = symbol->name;
  var->span = symbol->span;
  if (!entity)
    return;
  var->role = entity->generated ? ROLE_GENERATED : ROLE_WRITTEN;
  var->inlining = entity->inlining;
  var->activation = entity->activation;
  var->no_alloc = entity->no_alloc;
}

void bind_operand(Symbol *symbol, Operand operand) {
  symbol->operand = operand;
  for (size_t i = 0; i < operand.count && symbol->entity; i++) {
    Var *var = atom_as_var(operand.atoms[i]);
    if (var && var->role == ROLE_GENERATED && !var->top_level)
      name_after(var, symbol);
  }
}

Operand operand_of(Arena *arena, Var *const *vars, size_t count) {
  return (Operand){atoms_of_vars(arena, vars, count), count};
}

VarVector bind_parameters(Desugarer *desugarer, SymbolVector symbols) {
  VarVector params = {0};
  for (size_t i = 0; i < symbols.count; i++) {
    Symbol *symbol = symbols.items[i];
    size_t first = params.count;
    fresh_variables(desugarer, symbol->type, symbol->name, symbol->span, &params);
    bind_operand(symbol, operand_of(desugarer->arena, params.items + first, params.count - first));
  }
  return params;
}

static Expr **hole_of(Block *block) {
  return block->hole ? block->hole : &block->first;
}

void block_add(Block *block, Expr *expr) {
  *hole_of(block) = expr;
  block->hole = expr->kind == EXPR_CASE ? &expr->match.alts[0].body : &expr->let.body;
}

Atom block_let(Desugarer *desugarer, Block *block, Name name, const Type *type, Expr *value) {
  if (value->kind == EXPR_ATOM)
    return value->atom;
  Var *var = var_new(desugarer->arena, name, type, value->span);
  if (block->top_level)
    define_generated(desugarer, var, value);
  else
    block_add(block, expr_at(value->span, expr_let(desugarer->arena, var, value, NULL)));
  return atom_var(var);
}

Atom block_evaluate(Desugarer *desugarer, Block *block, Name name, const Type *type, Expr *value) {
  if (value->kind == EXPR_ATOM) {
    if (value->atom.kind != ATOM_VAR || !type_is_lifted(type))
      return value->atom;
    name = value->atom.var->name;
  }
  Var *var = var_new(desugarer->arena, name, type, value->span);
  block_add(block, expr_at(value->span, expr_eval(desugarer->arena, value, var, NULL)));
  return atom_var(var);
}

Expr *block_finish(Block *block, Expr *last) {
  *hole_of(block) = last;
  return block->first;
}
