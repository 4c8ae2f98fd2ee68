#include "core/select.h"

#include "core/spelling.h"
#include "core/traverse.h"
#include <string.h>

static bool has_name(const Var *var, const char *name) {
  size_t qualifier = qualifier_length(name);
  bool in_module = !qualifier || (var->module && strlen(var->module) == qualifier - 1 &&
                                  strncmp(var->module, name, qualifier - 1) == 0);
  return in_module && strcmp(var->name, name + qualifier) == 0;
}

static void note_definition(SelectedName *selected, const Var *var) {
  selected->is_users |= span_is_users(var->span) && has_name(var, selected->name);
}

static void note_local_functions(void *context, Expr *expr) {
  for (size_t i = 0; expr->kind == EXPR_LET && i < expr->let.count; i++)
    if (expr->let.bindings[i].value->kind == EXPR_LAMBDA)
      note_definition(context, expr->let.bindings[i].var);
}

const Selection *select_functions(Arena *arena, const Program *program, const char *const *names,
                                  size_t count) {
  if (!count)
    return NULL;
  Selection *selection = NEW(arena, Selection);
  *selection = (Selection){NEW_ARRAY(arena, SelectedName, count), count};
  for (size_t i = 0; i < count; i++) {
    selection->names[i].name = names[i];
    for (size_t j = 0; j < program->bindings.count; j++) {
      note_definition(&selection->names[i], program->bindings.items[j].var);
      for_each_expr(program->bindings.items[j].value, note_local_functions, &selection->names[i]);
    }
  }
  return selection;
}

// Inlined library code takes the user's position, so only its origin tells whose a variable is.
bool selection_has(const Selection *selection, const Var *var) {
  bool is_users = span_is_users(var_source(var)->span);
  for (; var; var = var->origin)
    for (size_t i = 0; i < selection->count; i++)
      if ((is_users || !selection->names[i].is_users) && has_name(var, selection->names[i].name))
        return true;
  return false;
}
