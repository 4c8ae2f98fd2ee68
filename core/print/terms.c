// Prints expressions and definitions.
//
// A type is written only where the reader would not find it. To know where that is, the printer
// keeps for each variable the type that the reader will give it, and draws the reader's
// conclusions.
#include "core/print/printer.h"

#include "core/spelling.h"

// Deeper code is indented no further, which keeps the text linear in the size of the program.
enum { MAX_DEPTH = 40 };

static void put(Printer *printer, const char *text) {
  text_append(printer->out, text);
}

static void new_line(Printer *printer) {
  int depth = printer->depth < MAX_DEPTH ? (int)printer->depth : MAX_DEPTH;
  if (printer->in_message)
    put(printer, " ");
  else
    text_format(printer->out, "\n%*s", 2 * depth, "");
}

static void note_place(Printer *printer, const Expr *expr) {
  if (printer->places)
    VECTOR_PUSH(printer->out->arena, &printer->places->exprs,
                (PrintedExpr){expr, printer->out->length});
}

static bool is_simple(const Expr *expr) {
  return expr->kind == EXPR_ATOM || expr_is_call(expr);
}

static const Type *implied_atom_type(Printer *printer, Atom atom) {
  return atom.kind == ATOM_VAR ? printed_variable(printer, atom.var).type : atom_type(atom);
}

// Returns the type that must be written on an application, or null if the function's type tells.
static const Type *written_result(Printer *printer, const Call *call) {
  const Type *implied = type_after(printed_variable(printer, call->function).type, call->arg_count);
  bool lost_never = call->result->kind == TYPE_NEVER && implied->kind != TYPE_NEVER;
  if (printer->in_message || (types_agree(call->result, implied) && !lost_never))
    return NULL;
  return trimmed_type(printer, call->result);
}

// Returns what the reader is sure to know of an expression's type.
static const Type *implied_type(Printer *printer, const Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    return implied_atom_type(printer, expr->atom);
  if (expr->kind == EXPR_APPLY) {
    const Type *written = written_result(printer, &expr->call);
    const Type *function = printed_variable(printer, expr->call.function).type;
    return written ? written : type_after(function, expr->call.arg_count);
  }
  bool certain = is_simple(expr) && expr->kind != EXPR_TUPLE;
  return certain ? expr_type(printer->arena, expr) : type_any();
}

static void put_variable(Printer *printer, const Var *var) {
  put_name(printer, printed_variable(printer, var).spelling);
}

static void put_annotation(Printer *printer, const Type *type) {
  put(printer, " :: ");
  put_type(printer, type);
  put(printer, ")");
}

static void put_atom(Printer *printer, Atom atom) {
  if (atom.kind == ATOM_VAR) {
    put_variable(printer, atom.var);
  } else if (atom.kind == ATOM_CONSTRUCTOR) {
    put_name(printer, constructor_spelling(printer, atom.constructor));
  } else if (atom.kind == ATOM_VOID) {
    put(printer, "realWorld#");
  } else if (atom.kind != ATOM_ABSENT) {
    put_literal(printer->out, atom);
  } else if (type_rep(atom.absent) == REP_LIFTED) {
    put(printer, "absent#");
  } else {
    put(printer, "(absent#");
    put_annotation(printer, atom.absent);
  }
}

static void put_operands(Printer *printer, const Call *call) {
  for (size_t i = 0; i < call->arg_count; i++) {
    put(printer, " ");
    put_atom(printer, call->args[i]);
  }
}

static void put_tuple(Printer *printer, const Call *call, const char *open, const char *close) {
  put(printer, open);
  for (size_t i = 0; i < call->arg_count; i++) {
    put(printer, i ? ", " : "");
    put_atom(printer, call->args[i]);
  }
  put(printer, close);
}

static void put_operation(Printer *printer, Name name, const Call *call) {
  if (call->arg_count == 2 && is_operator_name(name)) {
    put_atom(printer, call->args[0]);
    text_format(printer->out, " %s ", name);
    put_atom(printer, call->args[1]);
  } else if (tuple_name_arity(name) > 0) {
    put_tuple(printer, call, "(", ")");
  } else {
    put_name(printer, name);
    put_operands(printer, call);
  }
}

static void put_application(Printer *printer, const Call *call) {
  const Type *written = written_result(printer, call);
  put(printer, written ? "(" : "");
  put_variable(printer, call->function);
  put_operands(printer, call);
  if (written)
    put_annotation(printer, written);
}

static void put_binder(Printer *printer, const Var *var, const Type *written, const Type *implied,
                       bool named) {
  put(printer, written ? "(" : "");
  if (named) {
    name_local(printer, var, written ? written : implied);
    put_variable(printer, var);
  } else {
    put(printer, "_");
  }
  if (written)
    put_annotation(printer, written);
}

// Returns the type that must be written on a binder, or null. Of one that nothing uses, only the
// representation matters.
static const Type *written_type(Printer *printer, const Var *var, const Type *implied, bool used) {
  if (printer->in_message || (!used && type_rep(var->type) == type_rep(implied)))
    return NULL;
  const Type *actual = trimmed_type(printer, var->type);
  return type_adds_to(actual, implied) ? actual : NULL;
}

void put_parameter(Printer *printer, const Var *var, const Type *implied) {
  // The reader would take "!_x" for an operator.
  bool banged = var->evaluated && type_rep(var->type) == REP_LIFTED && var->name[0] != '_';
  put(printer, banged ? "!" : "");
  put_binder(printer, var, written_type(printer, var, implied, true), implied, true);
}

static void put_pattern_variable(Printer *printer, const Var *var, const Type *implied) {
  bool used = map_has(&printer->used, var);
  put_binder(printer, var, written_type(printer, var, implied, used), implied, used);
}

static void put_lambda(Printer *printer, const Lambda *lambda, const Type *signature) {
  size_t mark = printer->scope.count;
  put(printer, "\\");
  for (size_t i = 0; i < lambda->param_count; i++) {
    bool told = signature && signature->kind == TYPE_FUNCTION;
    put_parameter(printer, lambda->params[i], told ? signature->function.param : type_any());
    put(printer, " ");
    signature = told ? signature->function.result : NULL;
  }
  put(printer, "->");
  put_body(printer, lambda->body);
  release_locals(printer, mark);
}

// Takes each part from the lambda, or from the variable's type where that says more.
static const Type *merged_signature(Printer *printer, const Lambda *lambda, size_t index,
                                    const Type *declared) {
  const Type *own = index < lambda->param_count ? lambda->params[index]->type : lambda->result;
  bool is_function = declared->kind == TYPE_FUNCTION;
  const Type *other = index == lambda->param_count ? declared
                      : is_function                ? declared->function.param
                                                   : type_any();
  if (own->kind == TYPE_VARIABLE && other->kind != TYPE_VARIABLE && type_rep(other) == REP_LIFTED)
    own = other;
  if (index == lambda->param_count)
    return own;
  declared = is_function ? declared->function.result : type_any();
  return type_function(printer->arena, own, merged_signature(printer, lambda, index + 1, declared));
}

const Type *binding_type(Printer *printer, Binding binding) {
  const Type *type = binding.var->type;
  if (binding.value->kind == EXPR_LAMBDA)
    type = merged_signature(printer, &binding.value->lambda, 0, type);
  return trimmed_type(printer, type);
}

void put_activation(Printer *printer, Activation activation) {
  if (activation.kind != ACTIVE_ALWAYS)
    text_format(printer->out, "[%s%d] ", activation.kind == ACTIVE_BEFORE ? "~" : "",
                activation.phase);
}

static void put_pragma(Printer *printer, const char *word, Activation activation, const Var *var) {
  text_format(printer->out, "{-# %s ", word);
  put_activation(printer, activation);
  put_variable(printer, var);
  put(printer, " #-}");
  new_line(printer);
}

static bool has_pragmas(const Var *var) {
  return var->inlining != INLINE_IF_IT_PAYS || var->activation.kind != ACTIVE_ALWAYS ||
         var->no_alloc;
}

static void put_pragmas(Printer *printer, const Var *var) {
  const Activation always = {ACTIVE_ALWAYS, 0};
  if (printer->in_message)
    return;
  if (var->inlining == INLINE_ALWAYS)
    put_pragma(printer, "INLINE", var->activation, var);
  else if (var->inlining == INLINE_NEVER)
    put_pragma(printer, "NOINLINE", always, var);
  else if (var->activation.kind != ACTIVE_ALWAYS)
    put_pragma(printer, "NOINLINE", var->activation, var);
  if (var->no_alloc)
    put_pragma(printer, "NOALLOC", always, var);
}

// The name on the left of an equation.
static void put_defined(Printer *printer, const Var *var) {
  put(printer, var->soft && !printer->in_message ? "{-# SOFT #-} " : "");
  put_variable(printer, var);
}

void put_definition(Printer *printer, Binding binding) {
  const Type *type = printed_variable(printer, binding.var).type;
  put_pragmas(printer, binding.var);
  if (!printer->in_message) {
    put_variable(printer, binding.var);
    put(printer, " :: ");
    put_type(printer, type);
    new_line(printer);
  }
  put_defined(printer, binding.var);
  put(printer, " =");
  if (binding.value->kind == EXPR_LAMBDA) {
    put(printer, " ");
    note_place(printer, binding.value);
    put_lambda(printer, &binding.value->lambda, type);
  } else {
    put_body(printer, binding.value);
  }
}

static void put_join_point(Printer *printer, Binding binding) {
  const Lambda *code = &binding.value->lambda;
  size_t mark = printer->scope.count;
  note_place(printer, binding.value);
  put_variable(printer, binding.var);
  for (size_t i = 0; i < code->param_count; i++) {
    put(printer, " ");
    put_parameter(printer, code->params[i], type_any());
  }
  put(printer, " =");
  put_body(printer, code->body);
  release_locals(printer, mark);
}

// let { x = f y } in
static void put_short_let(Printer *printer, Binding binding) {
  const Type *implied = implied_type(printer, binding.value);
  const Type *written = written_type(printer, binding.var, implied, true);
  name_local(printer, binding.var, written ? written : implied);
  put(printer, "let { ");
  put_defined(printer, binding.var);
  if (written) {
    put(printer, " :: ");
    put_type(printer, written);
  }
  put(printer, " = ");
  put_expr(printer, binding.value);
  put(printer, " } in");
}

// Appends a `let` or a `join` up to its `in`.
static void put_bindings(Printer *printer, const Expr *expr) {
  const Let *let = &expr->let;
  bool is_join = expr->kind == EXPR_JOIN;
  if (!is_join && !let->recursive && let->count == 1 && is_simple(let->bindings[0].value) &&
      !has_pragmas(let->bindings[0].var)) {
    put_short_let(printer, let->bindings[0]);
    return;
  }
  for (size_t i = 0; i < let->count; i++)
    name_local(printer, let->bindings[i].var,
               is_join ? type_never() : binding_type(printer, let->bindings[i]));
  text_format(printer->out, "%s%s {", is_join ? "join" : "let", let->recursive ? "rec" : "");
  printer->depth++;
  for (size_t i = 0; i < let->count; i++) {
    put(printer, i ? ";" : "");
    new_line(printer);
    if (is_join)
      put_join_point(printer, let->bindings[i]);
    else
      put_definition(printer, let->bindings[i]);
  }
  printer->depth--;
  new_line(printer);
  put(printer, "} in");
}

static const Type *implied_field_type(const Alt *alt, size_t index, const Type *whole) {
  if (alt->kind == ALT_CONSTRUCTOR && index < alt->constructor->field_count)
    return field_type_in(alt->constructor, index, whole);
  return whole->kind == TYPE_TUPLE && index < whole->arg_count ? whole->args[index] : type_any();
}

static void put_fields(Printer *printer, const Alt *alt, const Type *whole, const char *open,
                       const char *separator, const char *close) {
  put(printer, open);
  for (size_t i = 0; i < alt->var_count; i++) {
    put(printer, i ? separator : "");
    put_pattern_variable(printer, alt->vars[i], implied_field_type(alt, i, whole));
  }
  put(printer, close);
}

static void put_constructor_pattern(Printer *printer, const Alt *alt, const Type *whole) {
  Name name = constructor_spelling(printer, alt->constructor);
  if (alt->var_count && tuple_name_arity(name) > 0) {
    put_fields(printer, alt, whole, "(", ", ", ")");
  } else if (alt->var_count == 2 && is_operator_name(name)) {
    put_fields(printer, alt, whole, "", arena_format(printer->arena, " %s ", name), "");
  } else {
    put_name(printer, name);
    put_fields(printer, alt, whole, alt->var_count ? " " : "", " ", "");
  }
}

static void put_pattern(Printer *printer, const Alt *alt, const Type *whole) {
  switch (alt->kind) {
  case ALT_CONSTRUCTOR:
    put_constructor_pattern(printer, alt, whole);
    break;
  case ALT_LITERAL:
    put_literal(printer->out, alt->literal);
    break;
  case ALT_TUPLE:
    put_fields(printer, alt, whole, "(# ", ", ", alt->var_count ? " #)" : "#)");
    break;
  case ALT_DEFAULT:
    put(printer, "_");
    break;
  }
  put(printer, " ->");
}

// Appends a `case` up to its brace, and returns the type that the reader will give its binder.
static const Type *put_case_head(Printer *printer, const Case *match) {
  put(printer, "case");
  put_body(printer, match->scrutinee);
  if (is_simple(match->scrutinee))
    put(printer, " ");
  else
    new_line(printer);
  put(printer, "of ");

  const Type *implied = implied_type(printer, match->scrutinee);
  bool used = map_has(&printer->used, match->binder);
  bool is_tuple = match->alt_count == 1 && match->alts[0].kind == ALT_TUPLE;
  const Type *written = is_tuple ? NULL : written_type(printer, match->binder, implied, used);
  if (used || written) {
    put_binder(printer, match->binder, written, implied, used);
    put(printer, " ");
  }
  put(printer, "{");
  return written ? written : implied;
}

static void put_alternatives(Printer *printer, const Case *match, const Type *whole) {
  printer->depth++;
  for (size_t i = 0; i < match->alt_count; i++) {
    size_t mark = printer->scope.count;
    put(printer, i ? ";" : "");
    new_line(printer);
    put_pattern(printer, &match->alts[i], whole);
    put_body(printer, match->alts[i].body);
    release_locals(printer, mark);
  }
  printer->depth--;
  if (match->alt_count)
    new_line(printer);
  put(printer, "}");
}

static void put_last_step(Printer *printer, const Expr *expr) {
  const Call *call = &expr->call;
  switch (expr->kind) {
  case EXPR_ATOM:
    put_atom(printer, expr->atom);
    break;
  case EXPR_APPLY:
    put_application(printer, call);
    break;
  case EXPR_PRIMOP:
    put_operation(printer, primop_info(call->primop)->name, call);
    break;
  case EXPR_FOREIGN:
    put_operation(printer, foreign_spelling(printer, call->foreign), call);
    break;
  case EXPR_CONSTRUCT:
    put_operation(printer, constructor_spelling(printer, call->constructor), call);
    break;
  case EXPR_TUPLE:
    put_tuple(printer, call, "(# ", call->arg_count ? " #)" : "#)");
    break;
  case EXPR_JUMP:
    put(printer, "jump ");
    put_variable(printer, call->function);
    put_operands(printer, call);
    break;
  case EXPR_LAMBDA:
    put_lambda(printer, &expr->lambda, NULL);
    break;
  case EXPR_CASE:
    put_alternatives(printer, &expr->match, put_case_head(printer, &expr->match));
    break;
  case EXPR_LET:
  case EXPR_JOIN:
    break;
  }
}

// A `let`, a `join` and a `case` with one alternative are steps of a chain, printed one below the
// other. The braces of its cases close together at the end.
void put_expr(Printer *printer, const Expr *expr) {
  size_t mark = printer->scope.count, open_braces = 0;
  for (;; new_line(printer)) {
    note_place(printer, expr);
    if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
      put_bindings(printer, expr);
      expr = expr->let.body;
    } else if (expr->kind == EXPR_CASE && expr->match.alt_count == 1) {
      const Type *whole = put_case_head(printer, &expr->match);
      put(printer, " ");
      put_pattern(printer, &expr->match.alts[0], whole);
      expr = expr->match.alts[0].body;
      open_braces++;
    } else {
      break;
    }
  }
  put_last_step(printer, expr);
  for (size_t i = 0; i < open_braces; i++)
    put(printer, i ? "}" : " }");
  release_locals(printer, mark);
}

void put_body(Printer *printer, const Expr *expr) {
  printer->depth++;
  if (is_simple(expr))
    put(printer, " ");
  else
    new_line(printer);
  put_expr(printer, expr);
  printer->depth--;
}
