#include "passes/analysis/aliases.h"

#include "core/traverse.h"

static bool is_reference(const Var *var) {
  return var->type->kind == TYPE_PRIMITIVE && var->type->primitive == PRIMITIVE_MUT_VAR;
}

Var *new_reference(const Expr *expr) {
  if (expr->kind != EXPR_CASE || expr->match.alt_count != 1 || expr->match.alts->var_count != 2)
    return NULL;
  const Expr *scrutinee = expr->match.scrutinee;
  bool is_new = scrutinee->kind == EXPR_PRIMOP && scrutinee->call.primop == PRIM_MUT_VAR_NEW;
  return is_new ? expr->match.alts->vars[1] : NULL;
}

size_t alias_class(Aliases aliases, Atom reference) {
  if (reference.kind != ATOM_VAR || !is_reference(reference.var))
    return ESCAPED_CLASS;
  size_t class = var_number(aliases.index, reference.var) + 1;
  while (aliases.parents[class] != class)
    class = aliases.parents[class] = aliases.parents[aliases.parents[class]];
  return class;
}

// The smaller class is the root, so that what has escaped stays so.
static void unite(const Aliases *aliases, Atom left, Atom right) {
  size_t a = alias_class(*aliases, left), b = alias_class(*aliases, right);
  aliases->parents[a > b ? a : b] = a > b ? b : a;
}

static void escape(void *context, Var *var) {
  unite(context, atom_var(var), atom_void());
}

static void escape_unless_known(void *context, Var *var) {
  const Function *owner = parameter_owner(((Aliases *)context)->index, var);
  if (!owner || owner->escapes)
    escape(context, var);
}

static void note_node(void *context, Expr *expr) {
  const Function *callee = known_callee(((Aliases *)context)->index, expr);
  bool is_access = expr->kind == EXPR_PRIMOP && (expr->call.primop == PRIM_MUT_VAR_READ ||
                                                 expr->call.primop == PRIM_MUT_VAR_WRITE);
  for (size_t i = 0; callee && i < expr->call.arg_count; i++)
    unite(context, expr->call.args[i], atom_var(callee->lambda->params[i]));
  if (!callee && !is_access)
    for_each_operand(expr, escape, context);
  if (!new_reference(expr))
    for_each_binder(expr, escape_unless_known, context);
}

Aliases find_aliases(const UseIndex *index) {
  Aliases aliases = {index, NEW_ARRAY(index->arena, size_t, index->vars.count + 1)};
  for (size_t i = 0; i <= index->vars.count; i++)
    aliases.parents[i] = i;
  bool has_references = false;
  for (size_t i = 0; i < index->vars.count; i++)
    has_references |= is_reference(index->vars.items[i]);
  if (has_references)
    for_each_program_expr(index->program, note_node, &aliases);
  return aliases;
}
