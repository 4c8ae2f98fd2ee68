// The driver is halfway through the function when a rewrite fires. In the code that it has not yet
// reached, such as the alternatives of a `case`, a variable may stand for another or for a value
// whose `let` is already gone, so each is looked up as the driver would.
#include "passes/canonicalize/rules/describe.h"

#include "core/print.h"
#include "core/properties.h"
#include "core/spelling.h"
#include "core/traverse.h"
#include "passes/canonicalize/facts.h"
#include "support/map.h"

// How many definitions from outside the term are written within one another. Beyond that, or if its
// definition has more nodes than the second limit, a variable keeps its name.
enum { DEEPEST_DEFINITION = 5, LARGEST_DEFINITION = 16 };

typedef struct {
  const Rewriter *rw;
  Arena *arena;
  Text text, context;
  Map names, taken; // From variables to their spellings, and the set of those.
  Map uses;         // How often the terms use each variable.
  Map inner;        // The variables that the terms bind, to the value to write for each, or null.
  int depth;
} Description;

static void write_expr(Description *out, const Expr *expr, bool nested);

static void put(Description *out, const char *text) {
  text_append(&out->text, text);
}

static void count_use(void *context, Var *var) {
  Description *out = context;
  map_put(out->arena, &out->uses, var, (void *)((size_t)map_get(&out->uses, var) + 1));
}

static void forget_uses(void *context, Var *var) {
  Description *out = context;
  map_put(out->arena, &out->uses, var, NULL);
}

// The two terms of a rewrite may share code, which must not count twice.
static void write_term(Description *out, const Expr *expr, bool nested) {
  for_each_use(expr, forget_uses, out);
  for_each_use(expr, count_use, out);
  write_expr(out, expr, nested);
}

static Name local_name(Description *out, const Var *var) {
  Name name = map_get(&out->names, var);
  if (name)
    return name;
  name = var->name == intern("_") ? intern("x") : var->name;
  Name plain = name;
  for (size_t suffix = 1; !map_add(out->arena, &out->taken, name); suffix++)
    name = intern_format("%s_%zu", plain, suffix);
  map_put(out->arena, &out->names, var, name);
  return name;
}

static void write_name(Description *out, const char *name) {
  text_format(&out->text, is_operator_name(name) ? "(%s)" : "%s", name);
}

static void write_binder(Description *out, const Var *var, bool must_name) {
  map_put(out->arena, &out->inner, var, NULL);
  write_name(out, must_name || map_get(&out->uses, var) ? local_name(out, var) : "_");
}

static void write_binders(Description *out, Var *const *vars, size_t count, const char *separator) {
  for (size_t i = 0; i < count; i++) {
    put(out, i ? separator : "");
    write_binder(out, vars[i], false);
  }
}

// A specialisation goes by the name of what it specialises, which is what the user wrote.
static Name variable_name(Description *out, const Var *var) {
  if (var->top_level)
    return var->role == ROLE_SPECIALISATION ? var_source(var)->name : var->name;
  if (!map_has(&out->inner, var) && !map_has(&out->names, var)) {
    text_format(&out->context, "%s%s", out->context.length ? ", " : "", local_name(out, var));
    if (var->type->kind != TYPE_NEVER && var->type->kind != TYPE_VARIABLE) {
      text_append(&out->context, " :: ");
      print_type(&out->context, var->type);
    }
  }
  return local_name(out, var);
}

// The user's own `let`s are written out too, since rewrites see through them.
static const Expr *outer_definition(const Description *out, Var *var) {
  if (var->stands_for)
    return var->stands_for;
  if ((var->top_level && var->role != ROLE_GENERATED) || map_has(&out->names, var) ||
      out->depth >= DEEPEST_DEFINITION)
    return NULL;
  const Expr *definition = definition_of(out->rw, atom_var(var));
  if (!definition || (type_is_class(var->type) && definition->kind != EXPR_APPLY))
    return NULL;
  if (expr_size(definition, LARGEST_DEFINITION) > LARGEST_DEFINITION)
    return NULL;
  bool is_temporary = var->role == ROLE_GENERATED && !var->top_level;
  return is_temporary || expr_is_call(definition) ? definition : NULL;
}

static Atom meaning(const Description *out, Atom atom) {
  return atom.kind == ATOM_VAR && !map_has(&out->inner, atom.var) ? resolve(out->rw, atom) : atom;
}

// Returns the expression to write in place of a variable, or null.
static const Expr *expansion(const Description *out, Atom atom) {
  if (atom.kind != ATOM_VAR)
    return NULL;
  if (map_has(&out->inner, atom.var))
    return map_get(&out->inner, atom.var);
  const Expr *postponed = facts_of(out->rw, atom.var)->postponed;
  return postponed ? postponed : outer_definition(out, atom.var);
}

static void write_atom(Description *out, Atom atom, bool nested) {
  atom = meaning(out, atom);
  const Expr *value = expansion(out, atom);
  if (value && map_has(&out->inner, atom.var)) {
    write_expr(out, value, nested);
  } else if (value) {
    out->depth++;
    write_term(out, value, nested);
    out->depth--;
  } else if (atom.kind == ATOM_VAR) {
    write_name(out, variable_name(out, atom.var));
  } else {
    print_expr(&out->text, &(Expr){.kind = EXPR_ATOM, .atom = atom});
  }
}

static void write_operands(Description *out, const Call *call, const char *open,
                           const char *separator, const char *close) {
  put(out, open);
  for (size_t i = 0; i < call->arg_count; i++) {
    put(out, i ? separator : "");
    write_atom(out, call->args[i], separator[0] != ',');
  }
  put(out, close);
}

static void write_operation(Description *out, const char *name, const Call *call) {
  if (is_operator_name(name) && call->arg_count == 2) {
    write_operands(out, call, "", arena_format(out->arena, " %s ", name), "");
  } else {
    write_name(out, name);
    write_operands(out, call, call->arg_count ? " " : "", " ", "");
  }
}

static void write_application(Description *out, const Call *call) {
  Atom function = meaning(out, atom_var(call->function));
  const Expr *value = expansion(out, function);
  if (function.kind == ATOM_VAR && !value) {
    write_operation(out, variable_name(out, function.var), call);
    return;
  }
  write_atom(out, function, !value || value->kind != EXPR_APPLY);
  write_operands(out, call, " ", " ", "");
}

static void write_pattern(Description *out, const Alt *alt) {
  if (alt->kind == ALT_LITERAL) {
    write_atom(out, alt->literal, false);
  } else if (alt->kind == ALT_DEFAULT) {
    put(out, "_");
  } else if (alt->kind == ALT_TUPLE || tuple_name_arity(alt->constructor->name) > 0) {
    put(out, alt->kind == ALT_TUPLE ? "(# " : "(");
    write_binders(out, alt->vars, alt->var_count, ", ");
    put(out, alt->kind == ALT_TUPLE ? " #)" : ")");
  } else if (alt->var_count == 2 && is_operator_name(alt->constructor->name)) {
    write_binders(out, alt->vars, 2, arena_format(out->arena, " %s ", alt->constructor->name));
  } else {
    write_name(out, alt->constructor->name);
    put(out, alt->var_count ? " " : "");
    write_binders(out, alt->vars, alt->var_count, " ");
  }
}

static void write_case(Description *out, const Case *match) {
  put(out, "case ");
  write_expr(out, match->scrutinee, false);
  put(out, " of ");
  if (map_get(&out->uses, match->binder)) {
    write_binder(out, match->binder, true);
    put(out, " ");
  }
  put(out, "{ ");
  for (size_t i = 0; i < match->alt_count; i++) {
    put(out, i ? "; " : "");
    write_pattern(out, &match->alts[i]);
    put(out, " -> ");
    write_expr(out, match->alts[i].body, false);
  }
  put(out, " }");
}

static void write_let(Description *out, const Expr *expr) {
  const Let *let = &expr->let;
  for (size_t i = 0; i < let->count; i++)
    map_put(out->arena, &out->inner, let->bindings[i].var, NULL);
  put(out, expr->kind == EXPR_JOIN ? "join { " : "let { ");
  for (size_t i = 0; i < let->count; i++) {
    const Expr *value = let->bindings[i].value;
    put(out, i ? "; " : "");
    write_binder(out, let->bindings[i].var, true);
    if (value->kind == EXPR_LAMBDA) {
      put(out, value->lambda.param_count ? " " : "");
      write_binders(out, value->lambda.params, value->lambda.param_count, " ");
      value = value->lambda.body;
    }
    put(out, " = ");
    write_expr(out, value, false);
  }
  put(out, " } in ");
  write_expr(out, let->body, false);
}

// Returns the binding if the expression only names a value for at most one use, or else no binding.
static Binding single_use(const Description *out, const Expr *expr) {
  Binding binding = {0};
  if (expr->kind == EXPR_LET && !expr->let.recursive)
    binding = expr->let.bindings[0];
  else if (expr->kind == EXPR_CASE && expr->match.alt_count == 1 &&
           expr->match.alts->kind == ALT_DEFAULT && !type_is_lifted(expr->match.binder->type) &&
           type_rep(expr->match.binder->type) != REP_VOID)
    binding = (Binding){expr->match.binder, expr->match.scrutinee};
  return binding.var && (size_t)map_get(&out->uses, binding.var) <= 1 ? binding : (Binding){0};
}

static void write_form(Description *out, const Expr *expr) {
  const Call *call = &expr->call;
  switch (expr->kind) {
  case EXPR_ATOM:
    write_atom(out, expr->atom, false);
    break;
  case EXPR_APPLY:
    write_application(out, call);
    break;
  case EXPR_JUMP:
    put(out, "jump ");
    write_operation(out, variable_name(out, call->function), call);
    break;
  case EXPR_PRIMOP:
    write_operation(out, primop_info(call->primop)->name, call);
    break;
  case EXPR_FOREIGN:
    write_operation(out, call->foreign->symbol, call);
    break;
  case EXPR_CONSTRUCT:
    if (tuple_name_arity(call->constructor->name) > 0)
      write_operands(out, call, "(", ", ", ")");
    else
      write_operation(out, call->constructor->name, call);
    break;
  case EXPR_TUPLE:
    write_operands(out, call, "(# ", ", ", " #)");
    break;
  case EXPR_LAMBDA:
    put(out, "\\");
    write_binders(out, expr->lambda.params, expr->lambda.param_count, " ");
    put(out, " -> ");
    write_expr(out, expr->lambda.body, false);
    break;
  case EXPR_LET:
  case EXPR_JOIN:
    write_let(out, expr);
    break;
  case EXPR_CASE:
    write_case(out, &expr->match);
    break;
  }
}

static void write_expr(Description *out, const Expr *expr, bool nested) {
  for (Binding binding; (binding = single_use(out, expr)).var; expr = *expr_tail(expr, 0))
    map_put(out->arena, &out->inner, binding.var, binding.value);
  if (expr->kind == EXPR_ATOM) {
    write_atom(out, expr->atom, nested);
    return;
  }
  nested &= expr->kind != EXPR_TUPLE &&
            (expr->kind != EXPR_CONSTRUCT || tuple_name_arity(expr->call.constructor->name) < 0);
  put(out, nested ? "(" : "");
  write_form(out, expr);
  put(out, nested ? ")" : "");
}

static Description start_description(const Rewriter *rw) {
  Arena *arena = rw->context->scratch;
  return (Description){rw, arena, .text = {.arena = arena}, .context = {.arena = arena}};
}

// The node itself is written as it stands, even if it only names a value.
static const char *node_text(Description *out, const Expr *node) {
  for_each_use(node, count_use, out);
  write_form(out, node);
  return text_string(&out->text);
}

RewriteText describe_rewrite(const Rewriter *rw, const Expr *node, const Expr *result) {
  Description out = start_description(rw);
  const char *before = node_text(&out, node);
  out.text = (Text){.arena = out.arena};
  write_term(&out, result, false);
  return (RewriteText){before, text_string(&out.text), text_string(&out.context)};
}

const char *describe_node(const Rewriter *rw, const Expr *node) {
  Description out = start_description(rw);
  return node_text(&out, node);
}

const char *describe_operand(const Rewriter *rw, Atom operand) {
  Description out = start_description(rw);
  write_atom(&out, operand, false);
  return text_string(&out.text);
}
