// Reads the left side of a rule.
//
// The canonicalizer inlines the library's plumbing, such as `.` and `flip`, before a rule sees the
// program. So the same is done to the left side here.
#include "passes/canonicalize/rules/term.h"

enum { MAX_UNFOLDINGS = 64, EXACT_AS_FLOAT = 1 << 24 };

typedef struct {
  Arena *arena;
  const Map *values;
  Map terms; // Of the local variables in scope.
  size_t slot_count, unfoldings;
  bool unreadable;
} LeftSideReader;

static const RuleTerm *read_expr(LeftSideReader *reader, const Expr *expr);

static RuleTerm *term_new(LeftSideReader *reader, RuleTermKind kind, const Type *type) {
  RuleTerm *term = NEW(reader->arena, RuleTerm);
  *term = (RuleTerm){.kind = kind, .type = type};
  return term;
}

static const RuleTerm *new_variable(LeftSideReader *reader, const Var *var) {
  RuleTerm *term = term_new(reader, TERM_VARIABLE, var->type);
  term->name = var->name;
  term->slot = reader->slot_count++;
  map_put(reader->arena, &reader->terms, var, term);
  return term;
}

static const RuleTerm *read_atom(LeftSideReader *reader, Atom atom) {
  const RuleTerm *local = atom.kind == ATOM_VAR ? map_get(&reader->terms, atom.var) : NULL;
  if (local)
    return local;
  RuleTerm *term = term_new(reader, TERM_CONSTANT, atom_type(atom));
  term->constant = atom;
  return term;
}

Var *term_function(const RuleTerm *term) {
  if (term->kind != TERM_APPLY || term->function->kind != TERM_CONSTANT)
    return NULL;
  return atom_as_var(term->function->constant);
}

// Tells whether an expression does nothing but apply local variables to one another.
static bool only_applies_locals(const Expr *expr) {
  if (expr->kind == EXPR_LAMBDA)
    return only_applies_locals(expr->lambda.body);
  if (expr->kind == EXPR_LET)
    return !expr->let.recursive && expr->let.bindings->value->kind != EXPR_LAMBDA &&
           only_applies_locals(expr->let.bindings->value) && only_applies_locals(expr->let.body);
  return expr->kind == EXPR_APPLY && !expr->call.function->top_level;
}

// If the term calls plumbing, returns the parameters of its lambdas and stores the body.
static VarVector plumbing_params(const LeftSideReader *reader, const RuleTerm *term,
                                 const Expr **body) {
  VarVector params = {0};
  const Var *function = term_function(term);
  if (!function || function->trait != TRAIT_TRANSPARENT || function->inlining == INLINE_NEVER ||
      function->activation.kind != ACTIVE_ALWAYS || reader->unfoldings >= MAX_UNFOLDINGS)
    return params;
  const Expr *value = map_get(reader->values, function);
  if (!value || !only_applies_locals(value))
    return params;
  for (; value->kind == EXPR_LAMBDA; value = value->lambda.body)
    for (size_t i = 0; i < value->lambda.param_count; i++)
      VECTOR_PUSH(reader->arena, &params, value->lambda.params[i]);
  *body = value;
  return params;
}

static const RuleTerm *apply_terms(LeftSideReader *reader, const RuleTerm *function,
                                   const RuleTerm *const *args, size_t count, const Type *type) {
  if (count == 0)
    return function;
  RuleTerm *term = term_new(reader, TERM_APPLY, type);
  term->function = function->kind == TERM_APPLY ? function->function : function;
  reader->unreadable |= term->function->kind > TERM_CONSTANT;
  for (size_t i = 0; i < function->args.count; i++)
    VECTOR_PUSH(reader->arena, &term->args, function->args.items[i]);
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(reader->arena, &term->args, args[i]);

  const Expr *body = NULL;
  VarVector params = plumbing_params(reader, term, &body);
  if (params.count == 0 || params.count > term->args.count)
    return term;
  reader->unfoldings++;
  Map outer = reader->terms;
  reader->terms = (Map){0};
  for (size_t i = 0; i < params.count; i++)
    map_put(reader->arena, &reader->terms, params.items[i], term->args.items[i]);
  const RuleTerm *unfolded = read_expr(reader, body);
  reader->terms = outer;
  return apply_terms(reader, unfolded, term->args.items + params.count,
                     term->args.count - params.count, type);
}

static const RuleTerm *read_call(LeftSideReader *reader, const Expr *expr) {
  const Call *call = &expr->call;
  RuleTermVector args = {0};
  for (size_t i = 0; i < call->arg_count; i++)
    VECTOR_PUSH(reader->arena, &args, read_atom(reader, call->args[i]));
  if (expr->kind == EXPR_APPLY)
    return apply_terms(reader, read_atom(reader, atom_var(call->function)), args.items, args.count,
                       call->result);
  RuleTerm *term = term_new(reader, expr->kind == EXPR_PRIMOP ? TERM_PRIMOP : TERM_CONSTRUCT,
                            expr_type(reader->arena, expr));
  term->args = args;
  if (expr->kind == EXPR_PRIMOP)
    term->primop = call->primop;
  else
    term->constructor = call->constructor;
  return term;
}

static const RuleTerm *read_lambda(LeftSideReader *reader, const Lambda *lambda) {
  RuleTerm *term = term_new(reader, TERM_LAMBDA, type_any());
  for (size_t i = 0; i < lambda->param_count; i++)
    VECTOR_PUSH(reader->arena, &term->args, new_variable(reader, lambda->params[i]));
  term->body = read_expr(reader, lambda->body);
  return term;
}

static const RuleTerm *read_binding(LeftSideReader *reader, const Var *var, const Expr *value,
                                    const Expr *body) {
  const RuleTerm *term = read_expr(reader, value);
  if (term->kind == TERM_APPLY && type_is_class(var->type)) {
    RuleTerm *dictionary = COPY_ARRAY(reader->arena, RuleTerm, term, 1);
    dictionary->type = var->type;
    term = dictionary;
  }
  map_put(reader->arena, &reader->terms, var, term);
  return read_expr(reader, body);
}

static const RuleTerm *read_expr(LeftSideReader *reader, const Expr *expr) {
  if (expr->kind == EXPR_ATOM)
    return read_atom(reader, expr->atom);
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_PRIMOP)
    return read_call(reader, expr);
  if (expr->kind == EXPR_LAMBDA)
    return read_lambda(reader, &expr->lambda);
  if (expr->kind == EXPR_LET && !expr->let.recursive)
    return read_binding(reader, expr->let.bindings->var, expr->let.bindings->value, expr->let.body);
  if (expr->kind == EXPR_CASE && expr->match.alt_count == 1 &&
      expr->match.alts->kind == ALT_DEFAULT)
    return read_binding(reader, expr->match.binder, expr->match.scrutinee, expr->match.alts->body);
  reader->unreadable = true;
  return read_atom(reader, atom_void());
}

// Gives plumbing at the root the arguments that it lacks. Their slots must follow the parameters',
// so this is not done if a lambda has taken those.
static const RuleTerm *saturate(LeftSideReader *reader, const RuleTerm *root, const Rule *rule,
                                LeftSide *left) {
  for (;;) {
    const Expr *body = NULL;
    VarVector params = plumbing_params(reader, root, &body);
    if (params.count <= root->args.count ||
        reader->slot_count != rule->param_count + left->added_count)
      return root;
    const RuleTerm *added = new_variable(reader, params.items[root->args.count]);
    left->added_count++;
    root = apply_terms(reader, root, &added, 1, type_any());
  }
}

bool read_left_side(Arena *arena, const Map *values, const Rule *rule, LeftSide *left) {
  LeftSideReader reader = {.arena = arena, .values = values};
  *left = (LeftSide){0};
  for (size_t i = 0; i < rule->param_count; i++)
    VECTOR_PUSH(arena, &left->params, new_variable(&reader, rule->params[i]));
  const RuleTerm *root = saturate(&reader, read_expr(&reader, rule->left), rule, left);
  left->head = root->kind == TERM_CONSTANT ? atom_as_var(root->constant) : term_function(root);
  left->args = root->args;
  left->slot_count = reader.slot_count;
  return left->head && !reader.unreadable;
}

static bool is_small_integer(const RuleTerm *term, int64_t *value) {
  if (term->kind != TERM_CONSTRUCT || term->args.items[0]->kind != TERM_CONSTANT)
    return false;
  Atom field = term->args.items[0]->constant;
  *value = field.integer;
  return field.kind == ATOM_INT;
}

// Both parts must be exact as floats, or their quotient might be rounded otherwise than the
// literal.
static bool is_short_fraction(const RuleTerm *term, double *value) {
  int64_t numerator = 0, denominator = 0;
  if (term->kind != TERM_CONSTRUCT || term->args.count != 2 ||
      !is_small_integer(term->args.items[0], &numerator) ||
      !is_small_integer(term->args.items[1], &denominator))
    return false;
  *value = (double)numerator / (double)denominator;
  return numerator > -EXACT_AS_FLOAT && numerator < EXACT_AS_FLOAT && denominator < EXACT_AS_FLOAT;
}

bool is_overloaded_literal(const RuleTerm *term, RuleLiteral *literal) {
  const Var *function = term_function(term);
  if (!function || term->args.count != 2)
    return false;
  const RuleTerm *operand = term->args.items[1];
  *literal = (RuleLiteral){.dictionary = term->args.items[0]};
  if (function->trait == TRAIT_FROM_RATIONAL)
    return is_short_fraction(operand, &literal->real);
  if (function->trait == TRAIT_FROM_INTEGER) {
    literal->is_whole = is_small_integer(operand, &literal->whole);
    literal->real = (double)literal->whole;
    return literal->is_whole;
  }
  if (function->trait != TRAIT_NEGATE || !is_overloaded_literal(operand, literal))
    return false;
  literal->whole = (int64_t)-(uint64_t)literal->whole;
  literal->real = -literal->real;
  return true;
}
