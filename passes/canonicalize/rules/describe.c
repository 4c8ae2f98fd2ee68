#include "passes/canonicalize/rules/describe.h"

#include "core/print.h"
#include "support/map.h"

#include <string.h>

enum { MAX_DEPTH = 4, MAX_ALTERNATIVES = 3, MAX_FIELDS = 3, MAX_BINDINGS = 32 };

typedef struct {
  Text text;
  const Rewriter
      *rw;   // Null inside code that the driver has not reached, and cannot be asked about.
  Map bound; // Variable -> its value, or null, for binders within what is described.
} Description;

static void write_expr(Description *out, const Expr *expr, int depth, bool nested);

// The user's own `let`s are written out too, since rewrites see through them.
static const Expr *expansion(const Description *out, Atom atom) {
  if (atom.kind != ATOM_VAR)
    return NULL;
  if (map_has(&out->bound, atom.var))
    return map_get(&out->bound, atom.var);
  if (atom.var->stands_for)
    return atom.var->stands_for;
  if (!out->rw || (atom.var->top_level && atom.var->role != ROLE_GENERATED))
    return NULL;
  const Expr *definition = definition_of(out->rw, atom);
  if (type_is_class(atom.var->type) && definition && definition->kind != EXPR_APPLY)
    return NULL;
  bool is_temporary = atom.var->role == ROLE_GENERATED && !atom.var->top_level;
  return definition && (is_temporary || expr_is_call(definition)) ? definition : NULL;
}

static bool is_operator(const char *name) {
  size_t symbols = strspn(name, "!#$%&*+./<=>?@\\^|-~:");
  return symbols > 0 && name[symbols] == '\0';
}

static void write_name(Description *out, const char *name) {
  text_format(&out->text, is_operator(name) ? "(%s)" : "%s", name);
}

static void write_atom(Description *out, Atom atom, int depth, bool nested) {
  const Expr *value = depth < MAX_DEPTH ? expansion(out, atom) : NULL;
  if (value)
    write_expr(out, value, depth, nested);
  else if (atom.kind == ATOM_VAR)
    write_name(out, atom.var->name);
  else
    print_expr(&out->text, &(Expr){.kind = EXPR_ATOM, .atom = atom});
}

static const char *head_name(const Expr *call) {
  switch (call->kind) {
  case EXPR_PRIMOP:
    return primop_info(call->call.primop)->name;
  case EXPR_FOREIGN:
    return call->call.foreign->symbol;
  case EXPR_CONSTRUCT:
    return call->call.constructor->name;
  case EXPR_TUPLE:
    return "(#,#)";
  default:
    return call->call.function->name;
  }
}

static void write_call(Description *out, const Expr *expr, int depth) {
  const Call *call = &expr->call;
  const char *name = head_name(expr);
  if (is_operator(name) && call->arg_count == 2) {
    write_atom(out, call->args[0], depth + 1, true);
    text_format(&out->text, " %s ", name);
    write_atom(out, call->args[1], depth + 1, true);
    return;
  }
  const Expr *function = expr->kind == EXPR_APPLY && depth < MAX_DEPTH
                             ? expansion(out, atom_var(call->function))
                             : NULL;
  if (function)
    write_expr(out, function, depth + 1, function->kind != EXPR_APPLY);
  else
    write_name(out, name);
  for (size_t i = 0; i < call->arg_count; i++) {
    text_append(&out->text, " ");
    write_atom(out, call->args[i], depth + 1, true);
  }
}

static void write_binders(Description *out, const char *opener, Var *const *vars, size_t count) {
  for (size_t i = 0; i < count; i++) {
    map_put(out->text.arena, &out->bound, vars[i], NULL);
    text_format(&out->text, "%s%s", i ? " " : opener, vars[i]->name);
  }
}

static void write_alternative(Description *out, const Alt *alt) {
  if (alt->kind == ALT_LITERAL)
    write_atom(out, alt->literal, MAX_DEPTH, false);
  else if (alt->kind == ALT_CONSTRUCTOR)
    write_name(out, alt->constructor->name);
  else
    text_append(&out->text, alt->kind == ALT_TUPLE ? "(#,#)" : "_");
  if (alt->var_count <= MAX_FIELDS)
    write_binders(out, " ", alt->vars, alt->var_count);
  else
    text_append(&out->text, " ..");
  text_append(&out->text, " -> ");
  write_expr(out, alt->body, MAX_DEPTH - 1, false);
}

static void write_case(Description *out, const Case *match, int depth) {
  text_append(&out->text, "case ");
  write_expr(out, match->scrutinee, depth + 1, false);
  text_append(&out->text, " of { ");
  const Rewriter *rw = out->rw;
  out->rw = NULL;
  for (size_t i = 0; i < match->alt_count && i < MAX_ALTERNATIVES; i++) {
    text_append(&out->text, i ? "; " : "");
    write_alternative(out, &match->alts[i]);
  }
  out->rw = rw;
  text_append(&out->text, match->alt_count > MAX_ALTERNATIVES ? "; ... }" : " }");
}

// Steps over bindings that only name a value, and notes them to be written where they are used.
static const Expr *past_bindings(Description *out, const Expr *expr) {
  for (int i = 0; i < MAX_BINDINGS; i++) {
    if (expr->kind == EXPR_LET && !expr->let.recursive) {
      map_put(out->text.arena, &out->bound, expr->let.bindings->var, expr->let.bindings->value);
      expr = expr->let.body;
    } else if (expr->kind == EXPR_CASE && expr->match.alt_count == 1 &&
               expr->match.alts->kind == ALT_DEFAULT && !type_is_lifted(expr->match.binder->type) &&
               type_rep(expr->match.binder->type) != REP_VOID) {
      map_put(out->text.arena, &out->bound, expr->match.binder, expr->match.scrutinee);
      expr = expr->match.alts->body;
    } else {
      break;
    }
  }
  return expr;
}

static void write_expr(Description *out, const Expr *expr, int depth, bool nested) {
  expr = past_bindings(out, expr);
  if (expr->kind == EXPR_ATOM) {
    write_atom(out, expr->atom, depth + (depth < MAX_DEPTH - 1), nested);
    return;
  }
  text_append(&out->text, nested ? "(" : "");
  if (expr_is_call(expr)) {
    write_call(out, expr, depth);
  } else if (expr->kind == EXPR_LAMBDA && depth < MAX_DEPTH - 1) {
    write_binders(out, "\\", expr->lambda.params, expr->lambda.param_count);
    text_append(&out->text, " -> ");
    write_expr(out, expr->lambda.body, depth + 1, false);
  } else if (expr->kind == EXPR_CASE && depth < MAX_DEPTH - 1) {
    write_case(out, &expr->match, depth);
  } else {
    text_append(&out->text, "...");
  }
  text_append(&out->text, nested ? ")" : "");
}

const char *describe_node(const Rewriter *rw, const Expr *node) {
  Description out = {.text = {.arena = rw->context->scratch}, .rw = rw};
  if (node->kind == EXPR_CASE)
    write_case(&out, &node->match, 0);
  else
    write_call(&out, node, 0);
  return text_string(&out.text);
}

const char *describe_result(const Rewriter *rw, const Expr *node, const Expr *result) {
  Description out = {.text = {.arena = rw->context->scratch},
                     .rw = node->kind == EXPR_CASE ? NULL : rw};
  write_expr(&out, result, 0, false);
  return text_string(&out.text);
}

const char *describe_operand(const Rewriter *rw, Atom operand) {
  Description out = {.text = {.arena = rw->context->scratch}, .rw = rw};
  write_atom(&out, operand, 1, false);
  return text_string(&out.text);
}
