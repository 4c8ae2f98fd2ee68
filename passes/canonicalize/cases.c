// The sweep at a `case`: what each alternative teaches, and case-of-case.
//
// When a scrutinee has branches, the alternatives go into each of them. They are first made small,
// by turning their bodies into join points, so that nothing large is copied:
//
//   case (case c of { A -> Nothing; B -> f x }) of { Nothing -> big; Just y -> bigger }
//     ==>  join none = big in join some y = bigger in
//          case c of { A -> jump none; B -> case f x of { Nothing -> jump none; ... } }
#include "core/inspect.h"
#include "passes/canonicalize/simplifier.h"
#include "passes/patterns/patterns.h"

enum {
  // A `case` with more alternatives is shared as a whole, not copied into each branch.
  MOST_COPIED_ALTERNATIVES = 4,
  // A default is spelt out as the one constructor that it can be, unless that has more fields.
  MOST_UNCOVERED_FIELDS = 12,
};

static bool is_default_only(const Case *match) {
  return match->alt_count == 1 && match->alts[0].kind == ALT_DEFAULT;
}

static bool is_excluded(const Exclusion *exclusions, const Alt *alt) {
  for (; exclusions; exclusions = exclusions->next)
    if (alts_cover(exclusions->alts, exclusions->count, alt))
      return true;
  return false;
}

static void drop_excluded(Simplifier *s, Case *match, const Exclusion *exclusions) {
  size_t count = 0;
  for (size_t i = 0; i < match->alt_count; i++)
    if (!is_excluded(exclusions, &match->alts[i]))
      match->alts[count++] = match->alts[i];
  s->changed |= count != match->alt_count;
  match->alt_count = count;
}

static const DataType *scrutinised_type(const Case *match) {
  if (match->alts[0].kind == ALT_CONSTRUCTOR)
    return match->alts[0].constructor->data;
  const Type *type = match->binder->type;
  if (type->kind != TYPE_DATA && match->scrutinee->kind == EXPR_ATOM)
    type = atom_type(match->scrutinee->atom);
  return type->kind == TYPE_DATA ? type->data : NULL;
}

// case x of { Nothing -> a; _ -> b }  ==>  case x of { Nothing -> a; Just y -> b }
static void refine_default(Simplifier *s, Case *match) {
  Alt *last = &match->alts[match->alt_count - 1];
  const DataType *data = last->kind == ALT_DEFAULT ? scrutinised_type(match) : NULL;
  if (!data || data->constructors.count == 0 || data->constructors.count > match->alt_count)
    return;
  if (data->constructors.count < match->alt_count) {
    match->alt_count--;
    return;
  }
  size_t tag = match->alt_count * (match->alt_count - 1) / 2;
  for (const Alt *alt = match->alts; alt < last; alt++)
    tag -= alt->constructor->tag;
  Constructor *constructor = data->constructors.items[tag];
  if (constructor->field_count <= MOST_UNCOVERED_FIELDS)
    *last = alt_constructor(s->rw.arena, constructor,
                            field_variables(s->rw.arena, constructor, match->binder), last->body);
}

static void learn_renaming(Simplifier *s, const Var *var, Atom atom) {
  *learn(s, var) = (Knowledge){.renamed = true, .replacement = atom};
}

// Learns that `subject`, which is evaluated, has matched `alt`.
static void learn_match(Simplifier *s, const Var *subject, const Case *match, const Alt *alt) {
  Arena *scratch = s->rw.context->scratch;
  if (alt->kind == ALT_LITERAL) {
    learn_renaming(s, subject, alt->literal);
  } else if (alt->kind == ALT_CONSTRUCTOR && alt->var_count == 0) {
    learn_renaming(s, subject, atom_constructor(alt->constructor));
  } else if (alt->kind == ALT_CONSTRUCTOR) {
    const Atom *fields = atoms_of_vars(scratch, alt->vars, alt->var_count);
    *learn(s, subject) = (Knowledge){
        .definition = expr_construct(scratch, alt->constructor, fields), .evaluated = true};
    for (size_t i = 0; i < alt->var_count; i++)
      facts_of(&s->rw, alt->vars[i])->known.evaluated = alt->constructor->fields[i].strict;
  } else if (alt->kind == ALT_DEFAULT && match->alt_count > 1) {
    Knowledge *known = learn(s, subject);
    Exclusion *exclusion = NEW(scratch, Exclusion);
    *exclusion = (Exclusion){match->alts, match->alt_count - 1, known->exclusions};
    known->exclusions = exclusion;
  }
}

// Settles on one name for the scrutinee's value in the alternatives, and returns it: the variable
// itself if it was already evaluated, and otherwise the binder.
static const Var *name_subject(Simplifier *s, const Case *match) {
  Var *variable = match->scrutinee->kind == EXPR_ATOM ? atom_as_var(match->scrutinee->atom) : NULL;
  if (variable && is_evaluated(&s->rw, atom_var(variable))) {
    learn_renaming(s, match->binder, atom_var(variable));
    return variable;
  }
  const Expr *definition = variable ? NULL : match->scrutinee;
  facts_of(&s->rw, match->binder)->known = (Knowledge){.definition = definition, .evaluated = true};
  if (variable) {
    learn_renaming(s, variable, atom_var(match->binder));
    if (match->binder->type->kind == TYPE_VARIABLE && variable->type->kind == TYPE_DATA)
      match->binder->type = variable->type;
  }
  return match->binder;
}

static size_t count_returning(const Case *match) {
  size_t count = 0;
  for (size_t i = 0; i < match->alt_count && count < 2; i++)
    count += !is_dead_end(match->alts[i].body);
  return count;
}

static void simplify_branches(Simplifier *s, Case *match, const Var *subject,
                              const Continuation *next) {
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Mark mark = mark_piles(s);
    learn_match(s, subject, match, alt);
    const Continuation *own = next && !is_dead_end(alt->body) ? next : NULL;
    alt->body = close_block(s, mark, simplify(s, alt->body, own));
  }
}

static Expr *rebuild_case(Simplifier *s, Expr *expr, const Continuation *next) {
  Case *match = &expr->match;
  if (match->alt_count == 1) {
    learn_match(s, name_subject(s, match), match, match->alts);
    push_frame(s, expr);
    return simplify(s, match->alts[0].body, next);
  }
  if (next && count_returning(match) > 1)
    next = make_duplicable(s, next);
  Mark mark = mark_piles(s);
  simplify_branches(s, match, name_subject(s, match), next);
  return tidy_case(s, close_block(s, mark, expr));
}

// case Just x of b { Just y -> e; ... }  ==>  let b = Just x in e, with x for y
static Expr *match_value(Simplifier *s, const Case *match, const Continuation *next) {
  Expr *value = match->scrutinee;
  const Alt *alt = value->kind == EXPR_CONSTRUCT
                       ? alt_for_constructor(match, value->call.constructor)
                       : match->alts;
  s->changed = true;
  if (!alt || match->alt_count == 0)
    return expr_unreachable(s->rw.arena);
  for (size_t i = 0; i < alt->var_count && value->kind != EXPR_LAMBDA; i++)
    substitute(s, alt->vars[i], value->call.args[i]);
  if (value->kind != EXPR_TUPLE && !has_uses(facts_of(&s->rw, match->binder), 0)) {
    define(s, match->binder, value);
    push_frame(s, expr_let(s->rw.arena, match->binder, value, NULL));
  }
  return simplify(s, alt->body, next);
}

Expr *simplify_alternatives(Simplifier *s, Expr *scrutinee, const Continuation *waiting) {
  Expr *expr = take_node(s, waiting);
  Case *match = &expr->match;
  match->scrutinee = scrutinee;
  if (scrutinee->kind == EXPR_CONSTRUCT || scrutinee->kind == EXPR_TUPLE ||
      scrutinee->kind == EXPR_LAMBDA)
    return match_value(s, match, waiting->next);
  if (scrutinee->kind == EXPR_ATOM && is_default_only(match) &&
      !type_is_lifted(atom_type(scrutinee->atom))) {
    substitute(s, match->binder, scrutinee->atom);
    return simplify(s, match->alts[0].body, waiting->next);
  }
  if (scrutinee->kind == EXPR_ATOM && scrutinee->atom.kind == ATOM_VAR)
    drop_excluded(s, match, facts_of(&s->rw, scrutinee->atom.var)->known.exclusions);

  Expr *replacement = try_rewrites(&s->rw, expr);
  if (replacement) {
    s->changed = true;
    return simplify(s, replacement, waiting->next);
  }
  if (match->alt_count)
    refine_default(s, match);
  return rebuild_case(s, expr, waiting->next);
}

// Piles up `join label params = code`, and returns a jump to it with `args`.
static Expr *share_code(Simplifier *s, VarVector params, Var *const *args, Expr *code) {
  Arena *arena = s->rw.arena;
  Var *label = var_new(arena, intern("join"), type_never(), code->span);
  Expr *join = expr_join(arena, label, params.items, params.count, code, NULL);
  facts_of(&s->rw, label)->known.definition = join->let.bindings[0].value;
  push_frame(s, join);
  return expr_jump(arena, label, atoms_of_vars(arena, args, params.count), params.count);
}

// The alternative's variables become the parameters of a join point, and it gets new ones.
static void share_alternative(Simplifier *s, Alt *alt, Var *binder, Var *new_binder) {
  Arena *arena = s->rw.arena, *scratch = s->rw.context->scratch;
  VarVector params = {0}, args = {0};
  for (size_t i = 0; i < alt->var_count; i++) {
    Var *param = alt->vars[i];
    alt->vars[i] = var_copy(arena, param);
    param->evaluated |= alt->kind == ALT_CONSTRUCTOR && alt->constructor->fields[i].strict;
    VECTOR_PUSH(scratch, &params, param);
    VECTOR_PUSH(scratch, &args, alt->vars[i]);
  }
  if (binder) {
    binder->evaluated = type_is_lifted(binder->type);
    VECTOR_PUSH(scratch, &params, binder);
    VECTOR_PUSH(scratch, &args, new_binder);
  }
  alt->body = share_code(s, params, args.items, alt->body);
}

// Each join point needs a binder of its own, so each alternative is simplified with a new one.
static void share_alternatives(Simplifier *s, Case *match, const Continuation *next) {
  Var *binder = match->binder;
  match->binder = var_copy(s->rw.arena, binder);
  bool has_value = type_rep(binder->type) != REP_TUPLE && type_rep(binder->type) != REP_NEVER;
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Var *own = has_value ? var_copy(s->rw.arena, binder) : NULL;
    Mark mark = mark_piles(s);
    if (own) {
      learn_renaming(s, binder, atom_var(own));
      facts_of(&s->rw, own)->known.evaluated = true;
      learn_match(s, own, match, alt);
    }
    alt->body = close_block(s, mark, simplify(s, alt->body, next));
    share_alternative(s, alt, own, match->binder);
  }
}

// case [] of b { alts }  ==>  join whole b = case b of { alts } in case [] of r -> jump whole r
static Expr *share_whole_case(Simplifier *s, Expr *expr) {
  Arena *arena = s->rw.arena;
  Var *param = var_copy(arena, expr->match.binder), *result = var_copy(arena, param);
  param->evaluated = type_is_lifted(param->type);
  expr->match.scrutinee = expr_var(arena, param);
  Expr *jump = share_code(s, (VarVector){&param, 1, 1}, &result, expr);
  return expr_eval(arena, NULL, result, jump);
}

const Continuation *make_duplicable(Simplifier *s, const Continuation *continuation) {
  if (!continuation || continuation->duplicable)
    return continuation;
  Continuation *shared = NEW(s->rw.context->scratch, Continuation);
  *shared = (Continuation){continuation->node, true, make_duplicable(s, continuation->next)};
  s->changed = true;
  if (shared->node->kind == EXPR_APPLY)
    return shared;

  share_alternatives(s, &shared->node->match, shared->next);
  if (shared->node->match.alt_count > MOST_COPIED_ALTERNATIVES)
    shared->node = share_whole_case(s, shared->node);
  shared->next = NULL;
  return shared;
}
