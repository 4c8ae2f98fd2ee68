// Case-of-case, through join points.
//
// When a scrutinee has branches, the alternatives go into each of them. They are first made small,
// by turning their bodies into join points, so that nothing large is copied:
//
//   case (case c of { A -> Nothing; B -> f x }) of { Nothing -> big; Just y -> bigger }
//     ==>  join none = big in join some y = bigger in
//          case c of { A -> jump none; B -> case f x of { Nothing -> jump none; ... } }
#include "passes/canonicalize/simplifier.h"

// A `case` with more alternatives is shared as a whole, not copied into each branch.
enum { MOST_COPIED_ALTERNATIVES = 4 };

// A join point in the making. The next sweep drops the parameters that it does not use.
typedef struct {
  VarVector params;
  AtomVector args;
} Interface;

static void pass(Simplifier *s, Interface *interface, Var *param, Var *arg) {
  VECTOR_PUSH(s->rw.context->scratch, &interface->params, param);
  VECTOR_PUSH(s->rw.context->scratch, &interface->args, atom_var(arg));
}

// Passes `arg` in a new parameter, which takes the place of `var` in the current block.
static Var *pass_as_copy(Simplifier *s, Interface *interface, const Var *var, Var *arg) {
  Var *param = var_copy(s->rw.arena, var);
  learn_renaming(s, var, atom_var(param));
  pass(s, interface, param, arg);
  return param;
}

// Piles up a join point, and returns a jump to it.
static Expr *share_code(Simplifier *s, const Interface *interface, Expr *code) {
  Arena *arena = s->rw.arena;
  size_t count = interface->params.count;
  Var *label = var_new(arena, intern("join"), type_never(), code->span);
  Expr *join = expr_join(arena, label, interface->params.items, count, code, NULL);
  facts_of(&s->rw, label)->known.definition = join->let.bindings[0].value;
  push_frame(s, join);
  return expr_jump(arena, label, interface->args.items, count);
}

static void pass_subject(Simplifier *s, Interface *interface, const Case *match, const Alt *alt,
                         const Lambda *owner) {
  Rep rep = type_rep(match->binder->type);
  if (rep == REP_TUPLE || rep == REP_NEVER)
    return;
  Var *subject = pass_as_copy(s, interface, match->binder, match->binder);
  subject->evaluated = rep == REP_LIFTED;
  learn_match(s, subject, match, alt);
  for (size_t i = 0; owner && i < owner->param_count; i++) {
    Var *param = owner->params[i];
    if (param == match->scrutinee->atom.var)
      learn_renaming(s, param, atom_var(subject));
    else
      pass_as_copy(s, interface, param, param);
  }
}

void share_alternatives(Simplifier *s, Case *match, const Lambda *owner, const Continuation *next) {
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    Interface interface = {0};
    Mark mark = mark_piles(s);
    pass_subject(s, &interface, match, alt, owner);
    Expr *code = close_block(s, mark, simplify(s, alt->body, next));
    for (size_t i = 0; i < alt->var_count; i++) {
      Var *param = alt->vars[i];
      alt->vars[i] = var_copy(s->rw.arena, param);
      param->evaluated |= alt->kind == ALT_CONSTRUCTOR && alt->constructor->fields[i].strict;
      pass(s, &interface, param, alt->vars[i]);
    }
    alt->body = share_code(s, &interface, code);
  }
  s->changed = true;
}

// case [] of b { alts }  ==>  join whole p = case p of b { alts } in case [] of r -> jump whole r
static Expr *share_whole_case(Simplifier *s, Expr *expr) {
  Arena *arena = s->rw.arena;
  Var *param = var_copy(arena, expr->match.binder), *result = var_copy(arena, param);
  param->evaluated = type_is_lifted(param->type);
  expr->match.scrutinee = expr_var(arena, param);
  Interface interface = {0};
  pass(s, &interface, param, result);
  return expr_eval(arena, NULL, result, share_code(s, &interface, expr));
}

const Continuation *make_duplicable(Simplifier *s, const Continuation *continuation) {
  if (!continuation || continuation->duplicable)
    return continuation;
  Continuation *shared = NEW(s->rw.context->scratch, Continuation);
  *shared = (Continuation){continuation->node, true, make_duplicable(s, continuation->next)};
  s->changed = true;
  if (shared->node->kind == EXPR_APPLY)
    return shared;

  share_alternatives(s, &shared->node->match, NULL, shared->next);
  if (shared->node->match.alt_count > MOST_COPIED_ALTERNATIVES)
    shared->node = share_whole_case(s, shared->node);
  shared->next = NULL;
  return shared;
}
