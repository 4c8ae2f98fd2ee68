#include "core/uses.h"

#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"

typedef struct {
  UseIndex *index;
  Nesting nesting;
  const Case *match;
} Indexer;

void for_each_use_at(Expr *site, void (*visit)(void *context, Var *var, Use use), void *context) {
  if (site->kind == EXPR_ATOM && site->atom.kind == ATOM_VAR)
    visit(context, site->atom.var, (Use){.kind = USE_ENTERED, .site = site});
  if (site->kind == EXPR_APPLY || site->kind == EXPR_JUMP)
    visit(context, site->call.function, (Use){.kind = USE_CALLED, .site = site});
  for (size_t i = 0; expr_is_call(site) && i < site->call.arg_count; i++)
    if (site->call.args[i].kind == ATOM_VAR)
      visit(context, site->call.args[i].var,
            (Use){.kind = USE_PASSED, .site = site, .position = i});
}

static VarInfo *add_variable(Indexer *indexer, Var *var, bool is_a_value) {
  UseIndex *index = indexer->index;
  VarInfo *info = table_entry(index->infos, var);
  *info =
      (VarInfo){.number = index->vars.count, .nesting = indexer->nesting, .is_value = is_a_value};
  VECTOR_PUSH(index->arena, &index->vars, var);
  return info;
}

static void add_binding(Indexer *indexer, const Binding *binding, bool is_join) {
  VarInfo *info = add_variable(indexer, binding->var, is_value(binding->value));
  info->value = binding->value;
  bool is_lambda = binding->value->kind == EXPR_LAMBDA;
  if (!is_lambda && !binding->var->top_level)
    return;
  info->function = NEW(indexer->index->arena, Function);
  *info->function = (Function){.var = binding->var,
                               .value = binding->value,
                               .lambda = is_lambda ? &binding->value->lambda : NULL,
                               .is_join = is_join,
                               .escapes = binding->var->exported};
}

static void add_use(void *context, Var *var, Use use) {
  const Indexer *indexer = context;
  VarInfo *info = table_entry(indexer->index->infos, var);
  use.match = indexer->match;
  use.nesting = indexer->nesting;
  use.next = info->uses;
  info->uses = COPY_ARRAY(indexer->index->arena, Use, &use, 1);
  info->use_count++;
  if (!info->function)
    return;
  // A rule may put its call anywhere.
  if (use.kind == USE_CALLED && use.nesting.function && known_callee(indexer->index, use.site))
    info->function->called = true;
  else
    info->function->escapes = true;
}

static void walk(Indexer *indexer, Expr *expr, const Case *match);

static void walk_lambda(Indexer *indexer, Lambda *lambda, const Function *owner) {
  for (size_t i = 0; i < lambda->param_count; i++)
    add_variable(indexer, lambda->params[i], false)->owner = owner;
  walk(indexer, lambda->body, NULL);
}

static void walk_value(Indexer *indexer, const Binding *binding) {
  UseIndex *index = indexer->index;
  Function *function = function_named(index, binding->var);
  Nesting outer = indexer->nesting;
  indexer->nesting = (Nesting){binding->var, function ? function : outer.function, false};
  if (function) {
    function->top = outer.function ? outer.function->top : function;
    function->number = index->functions.count;
    VECTOR_PUSH(index->arena, &index->functions, function);
  }
  if (function && function->lambda)
    walk_lambda(indexer, function->lambda, function);
  else
    walk(indexer, binding->value, NULL);
  if (function)
    function->inner_end = index->functions.count;
  indexer->nesting = outer;
}

static void walk_group(Indexer *indexer, BindingGroup group) {
  size_t start = indexer->index->functions.count;
  for (size_t i = 0; i < group.count; i++)
    walk_value(indexer, &group.bindings[i]);
  for (size_t i = 0; i < group.count; i++) {
    Function *function = function_named(indexer->index, group.bindings[i].var);
    if (function) {
      function->recursive = group.recursive;
      function->group_start = start;
      function->group_end = indexer->index->functions.count;
    }
  }
}

static void walk_case(Indexer *indexer, const Case *match) {
  walk(indexer, match->scrutinee, match);
  add_variable(indexer, match->binder, true);
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    for (size_t i = 0; i < alt->var_count; i++)
      add_variable(indexer, alt->vars[i],
                   alt->kind == ALT_CONSTRUCTOR && alt->constructor->fields[i].strict);
    walk(indexer, alt->body, NULL);
  }
}

static void walk(Indexer *indexer, Expr *expr, const Case *match) {
  indexer->match = match;
  for_each_use_at(expr, add_use, indexer);
  if (expr->kind == EXPR_LAMBDA) {
    Nesting outer = indexer->nesting;
    indexer->nesting.in_lambda = true;
    walk_lambda(indexer, &expr->lambda, NULL);
    indexer->nesting = outer;
  } else if (expr->kind == EXPR_CASE) {
    walk_case(indexer, &expr->match);
  } else if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    const Let *let = &expr->let;
    for (size_t i = 0; i < let->count; i++)
      add_binding(indexer, &let->bindings[i], expr->kind == EXPR_JOIN);
    walk_group(indexer, (BindingGroup){let->bindings, let->count, let->recursive});
    walk(indexer, let->body, NULL);
  }
}

static void add_uses_in_rule(void *context, Expr *expr) {
  for_each_use_at(expr, add_use, context);
}

const UseIndex *index_uses(Arena *arena, const Program *program) {
  UseIndex *index = NEW(arena, UseIndex);
  *index = (UseIndex){.program = program, .arena = arena, .infos = NEW(arena, VarTable)};
  *index->infos = VAR_TABLE(arena, VarInfo);
  Indexer indexer = {.index = index};
  for (size_t i = 0; i < program->bindings.count; i++)
    add_binding(&indexer, &program->bindings.items[i], false);
  BindingGroups groups = group_bindings(arena, program->bindings.items, program->bindings.count);
  for (size_t i = 0; i < groups.count; i++)
    walk_group(&indexer, groups.items[i]);
  indexer.match = NULL;
  for (size_t i = 0; i < program->rules.count; i++) {
    for_each_expr(program->rules.items[i]->left, add_uses_in_rule, &indexer);
    for_each_expr(program->rules.items[i]->right, add_uses_in_rule, &indexer);
  }
  return index;
}

Function *known_callee(const UseIndex *index, const Expr *expr) {
  if (expr->kind != EXPR_APPLY && expr->kind != EXPR_JUMP)
    return NULL;
  Function *callee = function_named(index, expr->call.function);
  bool is_exact = callee && callee->lambda && callee->lambda->param_count == expr->call.arg_count;
  return is_exact ? callee : NULL;
}

bool is_saturated_call(const Use *use, const Function *function) {
  return use->kind == USE_CALLED && function->lambda &&
         use->site->call.arg_count >= function->lambda->param_count;
}

static unsigned kind_of_binding(const VarInfo *binding) {
  const Function *function = binding->function;
  if (!function || !function->lambda)
    return binding->is_value ? 0 : WITHIN_THUNK;
  if (function->is_join)
    return function->recursive ? WITHIN_LOOP : 0;
  return WITHIN_FUNCTION;
}

bool is_used_within(const UseIndex *index, const Var *var, const Use *use, unsigned kinds) {
  const Var *home = var_info(index, var)->nesting.binding;
  for (Nesting at = use->nesting;; at = var_info(index, at.binding)->nesting) {
    if (at.in_lambda && kinds & WITHIN_FUNCTION)
      return true;
    if (at.binding == home)
      return false;
    if (kind_of_binding(var_info(index, at.binding)) & kinds)
      return true;
  }
}

bool is_within_recursion(const Function *inner, const Function *function) {
  return function->recursive && inner->number >= function->group_start &&
         inner->number < function->group_end;
}
