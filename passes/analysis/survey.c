#include "passes/analysis/survey.h"

#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"

typedef struct {
  size_t number;
  Function *function;
  const Function *owner;
  Var *evaluated_as; // The binder of the enclosing `case` on this variable.
  bool is_value;
} Entry;

typedef struct {
  Survey *survey;
  Function *top;
} Surveyor;

static Entry *entry_of(const Var *var) {
  return var->scratch;
}

static Entry *enter(Surveyor *surveyor, Var *var, bool is_a_value) {
  Entry *entry = NEW(surveyor->survey->arena, Entry);
  *entry = (Entry){.number = surveyor->survey->vars.count, .is_value = is_a_value};
  VECTOR_PUSH(surveyor->survey->arena, &surveyor->survey->vars, var);
  var->scratch = entry;
  return entry;
}

static void enter_binding(Surveyor *surveyor, const Binding *binding, bool is_join) {
  Entry *entry = enter(surveyor, binding->var, is_value(binding->value));
  bool is_lambda = binding->value->kind == EXPR_LAMBDA;
  if (!is_lambda && !binding->var->top_level)
    return;
  entry->function = NEW(surveyor->survey->arena, Function);
  *entry->function = (Function){.var = binding->var,
                                .value = binding->value,
                                .lambda = is_lambda ? &binding->value->lambda : NULL,
                                .is_join = is_join,
                                .escapes = binding->var->exported};
}

static void survey_expr(Surveyor *surveyor, Expr *expr);

static void survey_lambda(Surveyor *surveyor, Lambda *lambda, const Function *owner) {
  for (size_t i = 0; i < lambda->param_count; i++)
    enter(surveyor, lambda->params[i], false)->owner = owner;
  survey_expr(surveyor, lambda->body);
}

static void survey_value(Surveyor *surveyor, const Binding *binding) {
  Survey *survey = surveyor->survey;
  Function *function = function_named(binding->var);
  if (function) {
    if (binding->var->top_level)
      surveyor->top = function;
    function->top = surveyor->top;
    function->number = survey->functions.count;
    VECTOR_PUSH(survey->arena, &survey->functions, function);
  }
  if (function && function->lambda)
    survey_lambda(surveyor, function->lambda, function);
  else
    survey_expr(surveyor, binding->value);
}

static void survey_group(Surveyor *surveyor, BindingGroup group) {
  size_t start = surveyor->survey->functions.count;
  for (size_t i = 0; i < group.count; i++)
    survey_value(surveyor, &group.bindings[i]);
  for (size_t i = 0; i < group.count; i++) {
    Function *function = function_named(group.bindings[i].var);
    if (function) {
      function->recursive = group.recursive;
      function->group_start = start;
      function->group_end = surveyor->survey->functions.count;
    }
  }
}

static void survey_operand(Atom *operand) {
  if (operand->kind != ATOM_VAR)
    return;
  while (entry_of(operand->var)->evaluated_as)
    operand->var = entry_of(operand->var)->evaluated_as;
  Function *function = function_named(operand->var);
  if (function)
    function->escapes = true;
}

static void survey_call(Expr *expr) {
  for (size_t i = 0; i < expr->call.arg_count; i++)
    survey_operand(&expr->call.args[i]);
  Function *callee = known_callee(expr);
  if (callee)
    callee->called = true;
  else if (expr->kind == EXPR_APPLY && function_named(expr->call.function))
    function_named(expr->call.function)->escapes = true;
}

static void prove_type(Var *var, const Case *match) {
  if (var->type->kind == TYPE_VARIABLE && match->alt_count &&
      match->alts[0].kind == ALT_CONSTRUCTOR)
    var->type = &match->alts[0].constructor->data->type;
}

static void survey_case(Surveyor *surveyor, Case *match) {
  survey_expr(surveyor, match->scrutinee);
  Var *subject = match->scrutinee->kind == EXPR_ATOM ? atom_as_var(match->scrutinee->atom) : NULL;
  if (subject && (subject->top_level || !type_is_lifted(subject->type)))
    subject = NULL;
  prove_type(match->binder, match);
  if (subject && surveyor->survey->program->type_checked)
    prove_type(subject, match);
  if (subject && is_bound_to_value(subject))
    subject = NULL;

  enter(surveyor, match->binder, true);
  if (subject)
    entry_of(subject)->evaluated_as = match->binder;
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    for (size_t i = 0; i < alt->var_count; i++)
      enter(surveyor, alt->vars[i],
            alt->kind == ALT_CONSTRUCTOR && alt->constructor->fields[i].strict);
    survey_expr(surveyor, alt->body);
  }
  if (subject)
    entry_of(subject)->evaluated_as = NULL;
}

static void survey_expr(Surveyor *surveyor, Expr *expr) {
  if (expr->kind == EXPR_ATOM) {
    survey_operand(&expr->atom);
  } else if (expr_is_call(expr)) {
    survey_call(expr);
  } else if (expr->kind == EXPR_LAMBDA) {
    survey_lambda(surveyor, &expr->lambda, NULL);
  } else if (expr->kind == EXPR_CASE) {
    survey_case(surveyor, &expr->match);
  } else {
    Let *let = &expr->let;
    for (size_t i = 0; i < let->count; i++)
      enter_binding(surveyor, &let->bindings[i], expr->kind == EXPR_JOIN);
    survey_group(surveyor, (BindingGroup){let->bindings, let->count, let->recursive});
    survey_expr(surveyor, let->body);
  }
}

static void note_escape(void *context, Var *var) {
  (void)context;
  if (var->top_level)
    function_named(var)->escapes = true;
}

Survey *survey_program(PassContext *context) {
  Program *program = context->program;
  Survey *survey = NEW(context->scratch, Survey);
  *survey = (Survey){.program = program, .arena = context->scratch};
  Surveyor surveyor = {.survey = survey};
  for (size_t i = 0; i < program->bindings.count; i++)
    enter_binding(&surveyor, &program->bindings.items[i], false);
  BindingGroups groups =
      group_bindings(survey->arena, program->bindings.items, program->bindings.count);
  for (size_t i = 0; i < groups.count; i++)
    survey_group(&surveyor, groups.items[i]);

  // Only --passes can bring an analysis here while there are still rules.
  for (size_t i = 0; i < program->rules.count; i++) {
    for_each_use(program->rules.items[i]->left, note_escape, NULL);
    for_each_use(program->rules.items[i]->right, note_escape, NULL);
  }
  return survey;
}

size_t var_number(const Var *var) {
  return entry_of(var)->number;
}

Function *function_named(const Var *var) {
  return entry_of(var)->function;
}

Function *known_callee(const Expr *expr) {
  if (expr->kind != EXPR_APPLY && expr->kind != EXPR_JUMP)
    return NULL;
  Function *callee = function_named(expr->call.function);
  bool is_exact = callee && callee->lambda && callee->lambda->param_count == expr->call.arg_count;
  return is_exact ? callee : NULL;
}

const Function *parameter_owner(const Var *var) {
  return entry_of(var)->owner;
}

bool is_bound_to_value(const Var *var) {
  return entry_of(var)->is_value;
}

bool is_within_group(const Function *inner, const Function *function) {
  return function->recursive && inner->number >= function->group_start &&
         inner->number < function->group_end;
}
