// Adds top-level definitions and rules to the program, as they are reached.
#include "frontend/source/desugar/desugar.h"

Var *global_variable(Desugarer *desugarer, Symbol *symbol) {
  Arena *arena = desugarer->arena;
  if (!symbol->var) {
    symbol->var = var_new(arena, symbol->name, core_type(desugarer, symbol->type), symbol->span);
    name_after(symbol->var, symbol);
    if (symbol->kind != SYMBOL_GLOBAL)
      symbol->var->role = ROLE_GENERATED;
    symbol->var->module = symbol->module->name;
    symbol->var->top_level = true;
  }
  if (desugarer->mentions) {
    VECTOR_PUSH(arena, desugarer->mentions, symbol);
  } else if (!symbol->reached) {
    symbol->reached = true;
    VECTOR_PUSH(arena, &desugarer->reached, symbol);
  }
  return symbol->var;
}

void define_generated(Desugarer *desugarer, Var *var, Expr *value) {
  var->module = desugarer->module->name;
  program_define(desugarer->program, var, value);
}

static void define_symbol(Desugarer *desugarer, Symbol *symbol) {
  Checker *checker = desugarer->checker;
  desugarer->module = symbol->module;
  if (symbol->kind == SYMBOL_FOREIGN) {
    program_define(desugarer->program, symbol->var, desugar_foreign_import(desugarer, symbol));
    return;
  }
  const Node *value = symbol_value(checker, symbol);
  if (checker->errors.count == 0) // Otherwise the tree may have holes.
    program_define(desugarer->program, symbol->var, desugar(desugarer, value, NULL));
}

static WaitingRule start_rule(Desugarer *desugarer, const TypedRule *typed) {
  Arena *arena = desugarer->arena;
  const RuleDecl *decl = typed->decl;
  WaitingRule waiting = {.typed = typed, .rule = NEW(arena, Rule)};
  VarVector params = bind_parameters(desugarer, typed->params);
  desugarer->module = typed->module;
  desugarer->mentions = &waiting.mentions;
  Expr *left = desugar(desugarer, typed->left, NULL);
  desugarer->mentions = NULL;
  *waiting.rule = (Rule){.name = decl->name,
                         .span = decl->span,
                         .activation = decl->activation,
                         .params = params.items,
                         .param_count = params.count,
                         .left = left};
  return waiting;
}

// The user's rules are kept even if they cannot match, so that they can be told why.
static bool is_wanted(const WaitingRule *waiting, const FrontendOptions *options) {
  if (!waiting->typed->module->in_library || options->check_library)
    return true;
  for (size_t i = 0; i < waiting->mentions.count; i++)
    if (!waiting->mentions.items[i]->reached)
      return false;
  return true;
}

static void add_wanted_rules(Desugarer *desugarer) {
  for (size_t i = 0; i < desugarer->rules.count; i++) {
    WaitingRule *waiting = &desugarer->rules.items[i];
    if (waiting->settled || !is_wanted(waiting, desugarer->checker->modules->options))
      continue;
    waiting->settled = true;
    for (size_t j = 0; j < waiting->mentions.count; j++)
      global_variable(desugarer, waiting->mentions.items[j]);
    desugarer->module = waiting->typed->module;
    waiting->rule->right = desugar(desugarer, waiting->typed->right, NULL);
  }
}

void desugar_reached(Desugarer *desugarer) {
  const Checker *checker = desugarer->checker;
  Arena *arena = desugarer->arena;
  for (size_t i = desugarer->rules.count; i < checker->rules.count; i++)
    VECTOR_PUSH(arena, &desugarer->rules, start_rule(desugarer, checker->rules.items[i]));
  do {
    while (desugarer->defined_count < desugarer->reached.count)
      define_symbol(desugarer, desugarer->reached.items[desugarer->defined_count++]);
    add_wanted_rules(desugarer);
  } while (desugarer->defined_count < desugarer->reached.count);

  for (size_t i = 0; i < desugarer->rules.count; i++) {
    Rule **rule = &desugarer->rules.items[i].rule;
    if (*rule && (*rule)->right) {
      VECTOR_PUSH(arena, &desugarer->program->rules, *rule);
      *rule = NULL;
    }
  }
}
