// Counts how each variable is used, so that the simplifier can move a value to its only use.
//
// A function that is only ever called in tail position becomes a join point:
//
//   let f = \x -> e in case c of { A -> f 1#; B -> f 2# }
//     ==>  join f x = e in case c of { A -> jump f 1#; B -> jump f 2# }
#include "passes/canonicalize/occurrences.h"

#include "core/clone.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "core/uses.h"
#include "passes/canonicalize/loop_breakers.h"

typedef struct {
  Simplifier *s;
  unsigned id;
  unsigned tails;
} OccurrenceWalk;

static Expr *analyse(OccurrenceWalk *analysis, Expr *expr, Depths place);

static Occurrence *occurrence_of(const OccurrenceWalk *analysis, const Var *var) {
  return &facts_of(&analysis->s->rw, var)->occurrence;
}

static void bind(const OccurrenceWalk *analysis, const Var *var, Depths place) {
  Facts *facts = facts_of(&analysis->s->rw, var);
  ExprVector room = {facts->occurrence.tail_calls.items, 0, facts->occurrence.tail_calls.capacity};
  *facts = (Facts){.occurrence = {.analysis = analysis->id, .place = place, .tail_calls = room}};
}

// Returns the variable's record, or null if it is bound outside of what is being analysed.
static Occurrence *count_use(const OccurrenceWalk *analysis, const Var *var, Depths place) {
  Facts *facts = facts_of(&analysis->s->rw, var);
  Occurrence *occurrence = &facts->occurrence;
  if (occurrence->analysis != analysis->id) {
    facts->spread = true;
    return NULL;
  }
  occurrence->uses += place.in_template && !occurrence->place.in_template ? 2 : 1;
  occurrence->repeated |= place.loops > occurrence->place.loops;
  occurrence->delayed |= place.delays > occurrence->place.delays;
  return occurrence;
}

static size_t argument_count(const Expr *use) {
  return use->kind == EXPR_ATOM ? 0 : use->call.arg_count;
}

static void use_as_head(const OccurrenceWalk *analysis, const Var *var, Expr *use, Depths place) {
  Occurrence *occurrence = count_use(analysis, var, place);
  if (!occurrence)
    return;
  occurrence->entered |= use->kind == EXPR_ATOM;
  occurrence->call_arity = argument_count(use);
  ExprVector *calls = &occurrence->tail_calls;
  if (place.tail != occurrence->place.tail ||
      (calls->count && argument_count(calls->items[0]) != argument_count(use)))
    occurrence->non_tail = true;
  if (!occurrence->non_tail && use->kind != EXPR_JUMP)
    VECTOR_PUSH(analysis->s->rw.context->scratch, calls, use);
}

static void note_known_arguments(const OccurrenceWalk *analysis, const Call *jump) {
  for (size_t i = 0; i < jump->arg_count && i < KNOWN_SLOT_COUNT; i++) {
    const Var *var = atom_as_var(jump->args[i]);
    if (var ? occurrence_of(analysis, var)->is_constructor : jump->args[i].kind != ATOM_ABSENT)
      occurrence_of(analysis, jump->function)->known_slots |= UINT64_C(1) << i;
  }
}

// Returns how many arguments the variable is called with, if that call is all and runs at most
// once.
static size_t single_call_arity(const OccurrenceWalk *analysis, const Var *var) {
  const Facts *facts = facts_of(&analysis->s->rw, var);
  return has_uses(facts, 1) && !facts->occurrence.repeated ? facts->occurrence.call_arity : 0;
}

// The parameters of a canonical function still have the facts of its last sweep.
static size_t arity_in_callee(const OccurrenceWalk *analysis, const Call *call, size_t index) {
  const Rewriter *rw = &analysis->s->rw;
  const Lambda *callee =
      call->function->top_level ? known_lambda(rw, atom_var(call->function)) : NULL;
  if (!callee || call->arg_count < callee->param_count || index >= callee->param_count)
    return 0;
  return single_call_arity(analysis, callee->params[index]);
}

typedef struct {
  const OccurrenceWalk *analysis;
  Depths place;
} Counting;

static void note_use(void *context, Var *var, Use use) {
  const Counting *counting = context;
  if (use.kind != USE_PASSED) {
    use_as_head(counting->analysis, var, use.site, counting->place);
    return;
  }
  Occurrence *occurrence = count_use(counting->analysis, var, counting->place);
  if (!occurrence)
    return;
  occurrence->passed = occurrence->non_tail = true;
  bool is_argument = use.site->kind == EXPR_APPLY;
  occurrence->call_arity =
      is_argument ? arity_in_callee(counting->analysis, &use.site->call, use.position) : 0;
}

static Depths non_tail(OccurrenceWalk *analysis, Depths place) {
  place.tail = ++analysis->tails;
  return place;
}

static void analyse_code(OccurrenceWalk *analysis, Lambda *code, Depths place) {
  for (size_t i = 0; i < code->param_count; i++)
    bind(analysis, code->params[i], place);
  code->body = analyse(analysis, code->body, place);
}

static Depths in_function(Depths place) {
  place.loops++;
  place.delays++;
  return place;
}

// `place` is that of the `let`, with the tail that the value's own calls are to have.
static void analyse_value(OccurrenceWalk *analysis, Binding *binding, Depths place,
                          bool recursive) {
  place.in_template |= binding->var->inlining == INLINE_ALWAYS;
  if (binding->value->kind == EXPR_LAMBDA) {
    // Work can move into a lambda that runs at most once, such as the one that `build` is given.
    Lambda *lambda = &binding->value->lambda;
    Depths inside = in_function(place);
    inside.loops -= !recursive && single_call_arity(analysis, binding->var) >= lambda->param_count;
    analyse_code(analysis, lambda, inside);
  } else {
    place.delays++;
    binding->value = analyse(analysis, binding->value, place);
  }
}

static bool is_only_tail_called(const OccurrenceWalk *analysis, const Binding *binding) {
  const Occurrence *occurrence = occurrence_of(analysis, binding->var);
  if (occurrence->non_tail || binding->var->inlining == INLINE_NEVER ||
      is_waiting_selection(occurrence, binding->value))
    return false;
  size_t count = occurrence->tail_calls.count;
  size_t arg_count = count ? argument_count(occurrence->tail_calls.items[0]) : 0;
  if (binding->value->kind == EXPR_LAMBDA)
    return count == 0 || arg_count == binding->value->lambda.param_count;
  return arg_count == 0;
}

static void make_join_point(const OccurrenceWalk *analysis, Binding *binding) {
  Arena *arena = analysis->s->rw.arena;
  ExprVector calls = occurrence_of(analysis, binding->var)->tail_calls;
  for (size_t i = 0; i < calls.count; i++) {
    Expr *call = calls.items[i];
    if (call->kind == EXPR_ATOM)
      call->call = (Call){.function = binding->var};
    call->kind = EXPR_JUMP;
  }
  if (binding->value->kind != EXPR_LAMBDA)
    binding->value = expr_lambda(arena, NULL, 0, binding->value, type_never());
  binding->var->type = type_never();
  binding->var->evaluated = false;
  analysis->s->changed = true;
}

static bool any_is_used(const OccurrenceWalk *analysis, const Let *let) {
  for (size_t i = 0; i < let->count; i++)
    if (occurrence_of(analysis, let->bindings[i].var)->uses)
      return true;
  return false;
}

static bool all_are_tail_called(const OccurrenceWalk *analysis, const Let *let) {
  for (size_t i = 0; i < let->count; i++)
    if ((let->recursive && let->bindings[i].value->kind != EXPR_LAMBDA) ||
        !is_only_tail_called(analysis, &let->bindings[i]))
      return false;
  return true;
}

static void make_join_points(const OccurrenceWalk *analysis, Expr *expr) {
  expr->kind = EXPR_JOIN;
  for (size_t i = 0; i < expr->let.count; i++)
    make_join_point(analysis, &expr->let.bindings[i]);
}

// The values of a recursive group share one tail, so that their tail calls of one another count.
static void analyse_recursive_values(OccurrenceWalk *analysis, Expr *expr, Depths place) {
  Let *let = &expr->let;
  Depths inside = non_tail(analysis, place);
  for (size_t i = 0; i < let->count; i++)
    occurrence_of(analysis, let->bindings[i].var)->place.tail = inside.tail;
  for (size_t i = 0; i < let->count; i++)
    analyse_value(analysis, &let->bindings[i], inside, true);
  if (all_are_tail_called(analysis, let))
    make_join_points(analysis, expr);
}

// The body has been analysed, and uses the group.
static void analyse_bindings(OccurrenceWalk *analysis, Expr *expr, Depths place) {
  Let *let = &expr->let;
  if (expr->kind == EXPR_LET && !let->recursive && all_are_tail_called(analysis, let))
    make_join_points(analysis, expr);

  if (expr->kind == EXPR_JOIN) {
    place.loops += let->recursive;
    place.delays++;
    for (size_t i = 0; i < let->count; i++) {
      Depths inside = place;
      inside.in_template |= let->bindings[i].var->inlining == INLINE_ALWAYS;
      analyse_code(analysis, &let->bindings[i].value->lambda, inside);
    }
  } else if (let->recursive) {
    analyse_recursive_values(analysis, expr, place);
  } else {
    analyse_value(analysis, let->bindings, non_tail(analysis, place), false);
  }
  if (let->recursive)
    break_loops(&analysis->s->rw, let->bindings, let->count);
}

// Turns a recursive group into a nest of its strongly connected parts.
static void split_group(const OccurrenceWalk *analysis, Expr *expr) {
  const Rewriter *rw = &analysis->s->rw;
  BindingGroups groups = group_bindings(rw->context->scratch, expr->let.bindings, expr->let.count);
  if (groups.count == 1 && groups.items[0].recursive)
    return;
  Expr *nest = expr->let.body;
  for (size_t i = groups.count; i-- > 0;) {
    nest = expr_letrec(rw->arena, groups.items[i].bindings, groups.items[i].count, nest);
    nest->kind = expr->kind;
    nest->let.recursive = groups.items[i].recursive;
  }
  *expr = *nest;
}

static Expr *analyse_let(OccurrenceWalk *analysis, Expr *expr, Depths place) {
  if (expr->let.count == 0)
    return analyse(analysis, expr->let.body, place);
  if (expr->let.recursive)
    split_group(analysis, expr);
  Let *let = &expr->let;
  for (const Binding *binding = let->bindings; binding < let->bindings + let->count; binding++) {
    bind(analysis, binding->var, place);
    occurrence_of(analysis, binding->var)->is_constructor = binding->value->kind == EXPR_CONSTRUCT;
  }
  let->body = analyse(analysis, let->body, place);
  if (!any_is_used(analysis, let)) {
    analysis->s->changed = true;
    return let->body;
  }
  analyse_bindings(analysis, expr, place);
  return expr;
}

static bool is_dead_case(const OccurrenceWalk *analysis, const Case *match) {
  if (match->alt_count != 1 || !is_droppable(match->scrutinee) ||
      occurrence_of(analysis, match->binder)->uses)
    return false;
  for (size_t i = 0; i < match->alts[0].var_count; i++)
    if (occurrence_of(analysis, match->alts[0].vars[i])->uses)
      return false;
  return true;
}

static Expr *analyse_case(OccurrenceWalk *analysis, Expr *expr, Depths place) {
  Case *match = &expr->match;
  Depths after = place;
  after.delays +=
      (node_effects(match->scrutinee) & EFFECT_MAY_DIVERGE) || expr_child_count(match->scrutinee);
  bind(analysis, match->binder, place);
  for (Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    for (size_t i = 0; i < alt->var_count; i++)
      bind(analysis, alt->vars[i], place);
    alt->body = analyse(analysis, alt->body, after);
  }
  if (is_dead_case(analysis, match)) {
    analysis->s->changed = true;
    return match->alts[0].body;
  }
  match->scrutinee = analyse(analysis, match->scrutinee, non_tail(analysis, place));
  return expr;
}

static Expr *analyse(OccurrenceWalk *analysis, Expr *expr, Depths place) {
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    return analyse_let(analysis, expr, place);
  if (expr->kind == EXPR_CASE)
    return analyse_case(analysis, expr, place);
  if (expr->kind == EXPR_LAMBDA)
    analyse_code(analysis, &expr->lambda, in_function(non_tail(analysis, place)));
  if (expr->kind == EXPR_JUMP)
    note_known_arguments(analysis, &expr->call);
  for_each_use_at(expr, note_use, &(Counting){analysis, place});
  return expr;
}

Expr *analyse_occurrences(Simplifier *s, Expr *expr) {
  OccurrenceWalk analysis = {.s = s, .id = ++s->analyses};
  return analyse(&analysis, expr, (Depths){0});
}

Expr *analysed_copy(Simplifier *s, const Expr *expr) {
  return analyse_occurrences(s, clone_expr(s->rw.arena, expr));
}
