#include "passes/canonicalize/facts.h"

#include "core/inspect.h"

Facts *facts_of(const Rewriter *rw, const Var *var) {
  return table_entry(rw->facts, var);
}

Atom resolve(const Rewriter *rw, Atom atom) {
  while (atom.kind == ATOM_VAR && facts_of(rw, atom.var)->known.renamed)
    atom = facts_of(rw, atom.var)->known.replacement;
  return atom;
}

bool is_waiting_selection(const Occurrence *use, const Expr *value) {
  return use->delayed && is_selection(value);
}

bool has_uses(const Facts *facts, unsigned count) {
  return facts->occurrence.analysis && !facts->spread && facts->occurrence.uses == count;
}

const Expr *definition_of(const Rewriter *rw, Atom operand) {
  const Var *var = atom_as_var(resolve(rw, operand));
  return var ? facts_of(rw, var)->known.definition : NULL;
}

const Lambda *known_lambda(const Rewriter *rw, Atom atom) {
  const Expr *definition = definition_of(rw, atom);
  return definition && definition->kind == EXPR_LAMBDA ? &definition->lambda : NULL;
}

bool is_partial_application(const Rewriter *rw, const Expr *expr) {
  const Lambda *callee =
      expr->kind == EXPR_APPLY ? known_lambda(rw, atom_var(expr->call.function)) : NULL;
  return callee && expr->call.arg_count < callee->param_count;
}

bool is_evaluated(const Rewriter *rw, Atom operand) {
  const Var *var = atom_as_var(resolve(rw, operand));
  return !var || var->evaluated || !type_is_lifted(var->type) || facts_of(rw, var)->known.evaluated;
}

bool is_shared(const Rewriter *rw, Atom operand) {
  const Var *var = atom_as_var(resolve(rw, operand));
  if (!var)
    return false;
  const Facts *facts = facts_of(rw, var);
  return !facts->known.allocated || !has_uses(facts, 1) || facts->occurrence.repeated;
}
