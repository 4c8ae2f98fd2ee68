// Lint walks each definition once, from the outside in. It hands down what the place of an
// expression expects, so that an error points at the innermost expression that is at fault.
#include "core/lint.h"

#include "core/print.h"
#include "core/table.h"
#include "support/map.h"

// One mistake in a pass tends to repeat all over the program.
enum { MAX_ERRORS = 20 };

// A place whose value an expression and all its tails must give.
typedef struct {
  const Type *type;        // Null until the first tail that returns has been seen.
  const char *description; // Completes "... but %s is of type T".
} Expectation;

typedef struct {
  bool bound, in_scope;
  const Lambda *lambda;     // What it is bound to, if that is known.
  const Expectation *place; // For a join point, the place whose tails may jump to it.
} Binder;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  bool compares_types, only_warns;
  unsigned error_count;
  VarTable binders;
  const Var *definition; // The top-level binding that is being checked, or null.
  Span span;             // Of the innermost expression that has one.
} Linter;

__attribute__((format(printf, 2, 3))) static void complain(Linter *lint, const char *format, ...) {
  if (lint->error_count++ >= MAX_ERRORS)
    return;
  Text message = {.arena = lint->arena};
  TEXT_FORMAT_ARGUMENTS(&message, format);
  if (lint->definition)
    text_format(&message, "\nin the definition of '%s'", lint->definition->name);
  (lint->only_warns ? report_warning : report_error)(lint->diagnostics, lint->span, "%s",
                                                     text_string(&message));
}

static const char *show_type(Linter *lint, const Type *type) {
  Text text = {.arena = lint->arena};
  print_type(&text, type);
  return text_string(&text);
}

static const char *show_expr(Linter *lint, const Expr *expr) {
  if (expr->kind == EXPR_LAMBDA)
    return "a lambda";
  Text text = {.arena = lint->arena};
  print_expr(&text, expr);
  return arena_format(lint->arena, "'%s'", text_string(&text));
}

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static bool is_function_or_data(const Type *type) {
  return type->kind == TYPE_FUNCTION || type->kind == TYPE_DATA;
}

static bool fits(const Linter *lint, const Type *actual, const Type *expected) {
  if (!lint->compares_types)
    return types_agree(actual, expected);
  if (actual->kind == TYPE_DATA && expected->kind == TYPE_DATA)
    return actual->data == expected->data;
  if (is_function_or_data(actual) && is_function_or_data(expected))
    return actual->kind == expected->kind;
  return types_agree(actual, expected);
}

static bool is_box_of(const Type *boxed, const Type *bare) {
  const Constructor *box = type_sole_constructor(boxed);
  return box && box->field_count == 1 && bare->kind == TYPE_PRIMITIVE &&
         box->fields[0].type == bare;
}

static const char *boxing_hint(Linter *lint, const Type *actual, const Type *expected) {
  if (is_box_of(expected, actual))
    return arena_format(lint->arena, "\nbox it with %s", type_sole_constructor(expected)->name);
  if (is_box_of(actual, expected))
    return arena_format(lint->arena, "\nunbox it with: case ... of { %s x -> ... }",
                        type_sole_constructor(actual)->name);
  return "";
}

static Binder *bind_variable(Linter *lint, const Var *var, bool top_level) {
  Binder *binder = table_entry(&lint->binders, var);
  if (binder->bound)
    complain(lint, "'%s' is bound in more than one place", var->name);
  if (var->top_level != top_level)
    complain(lint, "'%s' is wrongly marked as %s", var->name, top_level ? "local" : "top-level");
  *binder = (Binder){.bound = true, .in_scope = true};
  return binder;
}

static void bind_all(Linter *lint, Var *const *vars, size_t count) {
  for (size_t i = 0; i < count; i++) {
    bind_variable(lint, vars[i], false);
    if (vars[i]->type->kind == TYPE_TUPLE)
      complain(lint, "'%s' is an unboxed tuple, which no variable can hold", vars[i]->name);
  }
}

static void unbind_all(Linter *lint, Var *const *vars, size_t count) {
  for (size_t i = 0; i < count; i++)
    ((Binder *)table_entry(&lint->binders, vars[i]))->in_scope = false;
}

static const Binder *look_up(Linter *lint, const Var *var) {
  const Binder *binder = table_entry(&lint->binders, var);
  if (binder->in_scope)
    return binder;
  complain(lint, "'%s' is not in scope", var->name);
  return NULL;
}

static void check_atom(Linter *lint, Atom atom) {
  if (atom.kind == ATOM_CONSTRUCTOR && atom.constructor->field_count)
    complain(lint, "'%s' lacks its fields", atom.constructor->name);
  if (atom.kind != ATOM_VAR)
    return;
  const Binder *binder = look_up(lint, atom.var);
  if (binder && binder->place)
    complain(lint, "the join point '%s' is used as a value\nit can only follow 'jump'",
             atom.var->name);
  else if (atom.var->type->kind == TYPE_TUPLE)
    complain(lint, "'%s' is an unboxed tuple, which can only be taken apart", atom.var->name);
}

static void check_operand(Linter *lint, const char *callee, const Call *call, size_t index,
                          const Type *expected) {
  Expr operand = {.kind = EXPR_ATOM, .atom = call->args[index]};
  const Type *actual = atom_type(operand.atom);
  if (!fits(lint, actual, expected))
    complain(lint, "argument %zu of '%s' must be %s %s, but %s is of type %s%s", index + 1, callee,
             expected->kind == TYPE_VARIABLE ? "a boxed" : "of type",
             expected->kind == TYPE_VARIABLE ? "value" : show_type(lint, expected),
             show_expr(lint, &operand), show_type(lint, actual),
             boxing_hint(lint, actual, expected));
}

static bool check_arity(Linter *lint, const char *callee, const Call *call, size_t arity) {
  if (call->arg_count != arity)
    complain(lint, "'%s' takes %zu argument%s, but is given %zu", callee, arity, plural(arity),
             call->arg_count);
  return call->arg_count == arity;
}

static void check_application(Linter *lint, const Call *call) {
  const Var *function = call->function;
  check_atom(lint, atom_var(call->function));
  const Binder *binder = table_entry(&lint->binders, function);
  const Lambda *lambda = binder->place ? NULL : binder->lambda;
  const Type *type = lambda ? lambda_type(lint->arena, lambda) : function->type;
  if (call->arg_count == 0)
    complain(lint, "'%s' is applied to nothing", function->name);

  // Only a lambda's own parameters are certain; see Note [Calls that are never made].
  size_t given = 0, certain = lint->compares_types ? SIZE_MAX : lambda ? lambda->param_count : 0;
  for (; given < call->arg_count && given < certain && type->kind == TYPE_FUNCTION; given++) {
    check_operand(lint, function->name, call, given, type->function.param);
    type = type->function.result;
  }
  if (given == call->arg_count) {
    if (!fits(lint, type, call->result))
      complain(lint, "this call of '%s' gives %s, but is taken to give %s", function->name,
               show_type(lint, type), show_type(lint, call->result));
  } else if (!type_is_lifted(type) || (type->kind == TYPE_DATA && lint->compares_types)) {
    if (given)
      check_arity(lint, function->name, call, given);
    else
      complain(lint, "'%s' is of type %s, so it cannot be applied", function->name,
               show_type(lint, type));
  }
}

static void check_primop(Linter *lint, const Call *call) {
  const PrimopInfo *info = primop_info(call->primop);
  if (check_arity(lint, info->name, call, info->arity))
    for (size_t i = 0; i < info->arity; i++)
      check_operand(lint, info->name, call, i, info->params[i]);
}

static const Type *foreign_param_type(const Foreign *foreign, size_t index) {
  return type_primitive(index < foreign->param_count ? C_TYPES[foreign->params[index]].primitive
                                                     : PRIMITIVE_STATE);
}

static void check_foreign(Linter *lint, const Call *call) {
  const Foreign *foreign = call->foreign;
  if (check_arity(lint, foreign->symbol, call, foreign->param_count + foreign->has_effects))
    for (size_t i = 0; i < call->arg_count; i++)
      check_operand(lint, foreign->symbol, call, i, foreign_param_type(foreign, i));
}

static void check_construction(Linter *lint, const Call *call) {
  const Constructor *constructor = call->constructor;
  if (constructor->field_count == 0)
    complain(lint, "'%s' has no fields, so it must be an atom", constructor->name);
  else if (check_arity(lint, constructor->name, call, constructor->field_count))
    for (size_t i = 0; i < call->arg_count; i++)
      check_operand(lint, constructor->name, call, i, constructor->fields[i].type);
}

static void check_jump(Linter *lint, const Call *call, const Expectation *place) {
  Name name = call->function->name;
  const Binder *target = look_up(lint, call->function);
  if (!target)
    return;
  if (!target->place)
    complain(lint, "'%s' is not a join point", name);
  else if (target->place != place)
    complain(lint, "the jump to '%s' is not in tail position within its 'join'", name);
  else if (target->lambda && check_arity(lint, name, call, target->lambda->param_count))
    for (size_t i = 0; i < call->arg_count; i++)
      check_operand(lint, name, call, i, target->lambda->params[i]->type);
}

static void check_expr(Linter *lint, const Expr *expr, Expectation *place);

static Expectation place_of(const Type *type, const char *description) {
  return (Expectation){type->kind == TYPE_NEVER ? NULL : type, description};
}

static void check_lambda(Linter *lint, const Lambda *lambda, Expectation *place) {
  bind_all(lint, lambda->params, lambda->param_count);
  check_expr(lint, lambda->body, place);
  unbind_all(lint, lambda->params, lambda->param_count);
}

static void check_value(Linter *lint, Binding binding) {
  const Var *var = binding.var;
  Span outer = lint->span;
  if (var->span.file)
    lint->span = var->span;
  if (!type_is_lifted(var->type))
    complain(lint, "'%s' is of the unlifted type %s, which only a 'case' can bind", var->name,
             show_type(lint, var->type));
  Expectation place = place_of(var->type, "the variable that it defines");
  check_expr(lint, binding.value, &place);
  lint->span = outer;
}

static Binder *bind_value(Linter *lint, Binding binding, bool top_level) {
  Binder *binder = bind_variable(lint, binding.var, top_level);
  binder->lambda = binding.value->kind == EXPR_LAMBDA ? &binding.value->lambda : NULL;
  return binder;
}

static void bind_group(Linter *lint, const Let *let, const Expectation *join_place) {
  for (size_t i = 0; i < let->count; i++)
    bind_value(lint, let->bindings[i], false)->place = join_place;
}

static void check_let(Linter *lint, const Let *let, bool is_join, Expectation *place) {
  if (let->count == 0 || (let->count > 1 && !let->recursive))
    complain(lint, "a group of %zu bindings is malformed", let->count);
  if (let->recursive)
    bind_group(lint, let, is_join ? place : NULL);
  for (size_t i = 0; i < let->count; i++) {
    Binding binding = let->bindings[i];
    if (!is_join)
      check_value(lint, binding);
    else if (binding.value->kind == EXPR_LAMBDA)
      check_lambda(lint, &binding.value->lambda, place);
    else
      complain(lint, "the code of the join point '%s' is not a lambda", binding.var->name);
  }
  if (!let->recursive)
    bind_group(lint, let, is_join ? place : NULL);
  check_expr(lint, let->body, place);
  for (size_t i = 0; i < let->count; i++)
    unbind_all(lint, &let->bindings[i].var, 1);
}

static void check_pattern_variable(Linter *lint, const Var *var, const Type *field) {
  if (!fits(lint, field, var->type))
    complain(lint, "'%s' is of type %s, but matches a field of type %s", var->name,
             show_type(lint, var->type), show_type(lint, field));
}

static void check_constructor_pattern(Linter *lint, const Alt *alt, const Alt *first) {
  const Constructor *constructor = alt->constructor;
  if (first->kind == ALT_CONSTRUCTOR && first->constructor->data != constructor->data)
    complain(lint, "'%s' and '%s' are constructors of different types", first->constructor->name,
             constructor->name);
  if (alt->var_count != constructor->field_count)
    complain(lint, "'%s' has %zu field%s, but the pattern has %zu", constructor->name,
             constructor->field_count, plural(constructor->field_count), alt->var_count);
  else
    for (size_t i = 0; i < alt->var_count; i++)
      check_pattern_variable(lint, alt->vars[i], constructor->fields[i].type);
}

static const Type *pattern_type(Linter *lint, const Alt *alt, const Type *whole) {
  if (alt->kind == ALT_CONSTRUCTOR)
    return &alt->constructor->data->type;
  if (alt->kind != ALT_TUPLE)
    return alt->kind == ALT_LITERAL ? atom_type(alt->literal) : whole;
  const Type **components = NEW_ARRAY(lint->arena, const Type *, alt->var_count);
  for (size_t i = 0; i < alt->var_count; i++)
    components[i] = alt->vars[i]->type;
  return type_tuple(lint->arena, components, alt->var_count);
}

static void check_pattern(Linter *lint, const Case *match, size_t index, Map *seen) {
  const Alt *alt = &match->alts[index];
  const Type *whole = match->binder->type, *type = pattern_type(lint, alt, whole);
  if (!fits(lint, type, whole))
    complain(lint, "a pattern of type %s cannot match a value of type %s%s", show_type(lint, type),
             show_type(lint, whole), boxing_hint(lint, whole, type));
  switch (alt->kind) {
  case ALT_CONSTRUCTOR:
    check_constructor_pattern(lint, alt, match->alts);
    if (!map_add(lint->arena, seen, alt->constructor))
      complain(lint, "there are two alternatives for '%s'", alt->constructor->name);
    break;
  case ALT_LITERAL:
    if (type_rep(type) != REP_WORD || alt->literal.kind == ATOM_STRING)
      complain(lint, "a literal of type %s cannot be a pattern", show_type(lint, type));
    else if (!map_add(lint->arena, seen, (const void *)(uintptr_t)alt->literal.integer))
      complain(lint, "there are two alternatives for %s",
               show_expr(lint, &(Expr){.kind = EXPR_ATOM, .atom = alt->literal}));
    break;
  case ALT_TUPLE:
    if (match->alt_count > 1)
      complain(lint, "an unboxed tuple must be the only alternative");
    break;
  case ALT_DEFAULT:
    if (index + 1 < match->alt_count)
      complain(lint, "the default alternative is not the last");
    break;
  }
  if (alt->kind != ALT_DEFAULT && match->alts[0].kind != ALT_DEFAULT &&
      alt->kind != match->alts[0].kind && fits(lint, type, whole))
    complain(lint, "the alternatives have patterns of different kinds");
}

static void check_case(Linter *lint, const Case *match, Expectation *place) {
  Expectation scrutinee = place_of(match->binder->type, "the value that the 'case' examines");
  check_expr(lint, match->scrutinee, &scrutinee);
  bind_variable(lint, match->binder, false);
  Map seen = {0};
  for (size_t i = 0; i < match->alt_count; i++) {
    const Alt *alt = &match->alts[i];
    check_pattern(lint, match, i, &seen);
    bind_all(lint, alt->vars, alt->var_count);
    check_expr(lint, alt->body, place);
    unbind_all(lint, alt->vars, alt->var_count);
  }
  unbind_all(lint, &match->binder, 1);
}

static void check_result(Linter *lint, const Expr *expr, Expectation *place) {
  const Type *actual = expr_type(lint->arena, expr);
  if (!place->type && actual->kind != TYPE_NEVER)
    *place = (Expectation){actual, "an earlier branch"};
  else if (place->type && !fits(lint, actual, place->type))
    complain(lint, "%s is of type %s, but %s is %s%s%s", show_expr(lint, expr),
             show_type(lint, actual), place->description,
             place->type->kind == TYPE_VARIABLE ? "boxed" : "of type ",
             place->type->kind == TYPE_VARIABLE ? "" : show_type(lint, place->type),
             boxing_hint(lint, actual, place->type));
}

static void check_node(Linter *lint, const Expr *expr, Expectation *place) {
  switch (expr->kind) {
  case EXPR_ATOM:
    check_atom(lint, expr->atom);
    break;
  case EXPR_APPLY:
    check_application(lint, &expr->call);
    break;
  case EXPR_PRIMOP:
    check_primop(lint, &expr->call);
    break;
  case EXPR_FOREIGN:
    check_foreign(lint, &expr->call);
    break;
  case EXPR_CONSTRUCT:
    check_construction(lint, &expr->call);
    break;
  case EXPR_TUPLE:
    break;
  case EXPR_JUMP:
    check_jump(lint, &expr->call, place);
    break;
  case EXPR_LAMBDA: {
    Expectation result = place_of(expr->lambda.result, "the function's result");
    if (expr->lambda.param_count == 0)
      complain(lint, "a lambda has no parameters");
    check_lambda(lint, &expr->lambda, &result);
    break;
  }
  case EXPR_LET:
  case EXPR_JOIN:
    check_let(lint, &expr->let, expr->kind == EXPR_JOIN, place);
    break;
  case EXPR_CASE:
    check_case(lint, &expr->match, place);
    break;
  }
}

static void check_expr(Linter *lint, const Expr *expr, Expectation *place) {
  Span outer = lint->span;
  if (expr->span.file)
    lint->span = expr->span;
  unsigned errors_before = lint->error_count;
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    check_atom(lint, expr->call.args[i]);
  check_node(lint, expr, place);
  bool has_tails = expr->kind == EXPR_LET || expr->kind == EXPR_JOIN || expr->kind == EXPR_CASE;
  if (!has_tails && lint->error_count == errors_before)
    check_result(lint, expr, place);
  lint->span = outer;
}

static void check_rule(Linter *lint, const Rule *rule) {
  lint->span = rule->span;
  Expectation place = {0};
  bind_all(lint, rule->params, rule->param_count);
  check_expr(lint, rule->left, &place);
  place.description = "the rule's left side";
  check_expr(lint, rule->right, &place);
  unbind_all(lint, rule->params, rule->param_count);
}

static void check_export(Linter *lint, const Export *export) {
  lint->span = export->function->span;
  const Binder *binder = look_up(lint, export->function);
  Foreign signature = export->signature;
  signature.has_effects = true;
  const Type *expected = foreign_result_type(lint->arena, &signature);
  const Lambda *lambda = binder ? binder->lambda : NULL;
  bool matches = lambda && lambda->param_count == signature.param_count + 1 &&
                 types_agree(lambda->result, expected);
  for (size_t i = signature.param_count + 1; i-- > 0;) {
    matches = matches && types_agree(lambda->params[i]->type, foreign_param_type(&signature, i));
    expected = type_function(lint->arena, foreign_param_type(&signature, i), expected);
  }
  if (!matches)
    complain(lint, "'%s' is exported to C, so it must be a lambda of type %s",
             export->function->name, show_type(lint, expected));
}

static void check_main(Linter *lint, const Var *main) {
  lint->span = main->span;
  const Binder *binder = look_up(lint, main);
  const Type *state = type_primitive(PRIMITIVE_STATE);
  const Type *result = type_tuple(lint->arena, (const Type *[]){state, type_any()}, 2);
  const Type *type =
      binder && binder->lambda ? lambda_type(lint->arena, binder->lambda) : main->type;
  bool matches = type->kind == TYPE_FUNCTION ? types_agree(type->function.param, state) &&
                                                   types_agree(type->function.result, result)
                                             : type->kind != TYPE_DATA;
  if (!matches)
    complain(lint, "'%s' must be an action of type State# -> (# State#, a #), but is of type %s",
             main->name, show_type(lint, type));
}

static bool check_program(Linter lint, const Program *program) {
  Arena arena = {0};
  lint.arena = &arena;
  lint.binders = VAR_TABLE(&arena, Binder);
  for (size_t i = 0; i < program->bindings.count; i++)
    bind_value(&lint, program->bindings.items[i], true);
  for (size_t i = 0; i < program->bindings.count; i++) {
    lint.definition = program->bindings.items[i].var;
    check_value(&lint, program->bindings.items[i]);
  }
  lint.definition = NULL;
  for (size_t i = 0; i < program->rules.count; i++)
    check_rule(&lint, program->rules.items[i]);
  for (size_t i = 0; i < program->exports.count; i++)
    check_export(&lint, &program->exports.items[i]);
  if (program->main)
    check_main(&lint, program->main);
  if (lint.error_count > MAX_ERRORS)
    report_note(lint.diagnostics, (Span){0}, "%u more like these are not shown",
                lint.error_count - MAX_ERRORS);
  arena_release(&arena);
  return lint.error_count == 0 || lint.only_warns;
}

bool lint_program(const Program *program, Diagnostics *diagnostics) {
  return check_program((Linter){.diagnostics = diagnostics}, program);
}

bool lint_data_types(const Program *program, bool only_warn, Diagnostics *diagnostics) {
  Linter lint = {.diagnostics = diagnostics, .compares_types = true, .only_warns = only_warn};
  return check_program(lint, program);
}
