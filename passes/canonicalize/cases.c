// The sweep at a `case`: which alternatives can be taken, and what each of them teaches.
#include "core/edit.h"
#include "core/inspect.h"
#include "core/properties.h"
#include "passes/canonicalize/patterns/patterns.h"
#include "passes/canonicalize/simplifier.h"

// A default is spelt out as the one constructor that it can be, unless that has more fields.
enum { MOST_UNCOVERED_FIELDS = 12 };

// How many earlier tests of a variable are recalled; all would make a long chain quadratic.
enum { MOST_EXCLUSIONS = 64 };

static bool is_default_only(const Case *match) {
  return match->alt_count == 1 && match->alts[0].kind == ALT_DEFAULT;
}

static bool is_excluded(const Exclusion *exclusions, const Alt *alt) {
  for (int i = 0; exclusions && i < MOST_EXCLUSIONS; i++, exclusions = exclusions->next)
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

void learn_match(Simplifier *s, const Var *subject, const Case *match, const Alt *alt) {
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
  Var *variable = expr_as_var(match->scrutinee);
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
  // Only a GADT's dead branch takes a function apart; see Note [Calls that are never made].
  if (!alt || match->alt_count == 0 || (value->kind == EXPR_LAMBDA && alt->kind != ALT_DEFAULT))
    return expr_unreachable(s->rw.arena);
  for (size_t i = 0; i < alt->var_count && value->kind != EXPR_LAMBDA; i++)
    substitute(s, alt->vars[i], value->call.args[i]);
  if (value->kind != EXPR_TUPLE && !has_uses(facts_of(&s->rw, match->binder), 0)) {
    define(s, match->binder, value);
    push_frame(s, expr_let(s->rw.arena, match->binder, value, NULL));
  }
  return simplify(s, alt->body, next);
}

// Nothing depends on a filler, so any alternative will do.
static Expr *match_filler(Simplifier *s, const Case *match, const Continuation *next) {
  const Alt *alt = &match->alts[match->alt_count - 1];
  substitute(s, match->binder, match->scrutinee->atom);
  for (size_t i = 0; i < alt->var_count; i++)
    substitute(s, alt->vars[i], atom_absent(alt->vars[i]->type));
  return simplify(s, alt->body, next);
}

Expr *simplify_alternatives(Simplifier *s, Expr *scrutinee, const Continuation *waiting) {
  Expr *expr = take_node(s, waiting);
  Case *match = &expr->match;
  match->scrutinee = scrutinee;
  if (scrutinee->kind == EXPR_CONSTRUCT || scrutinee->kind == EXPR_TUPLE ||
      scrutinee->kind == EXPR_LAMBDA)
    return match_value(s, match, waiting->next);
  if (scrutinee->kind == EXPR_ATOM && scrutinee->atom.kind == ATOM_ABSENT && match->alt_count)
    return match_filler(s, match, waiting->next);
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
