#include "passes/explain/blame.h"

#include "core/clone.h"
#include "core/inlined.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/explain/allocations.h"

// In nodes. Once it is spent, what the library allocates is put down to its own lines.
enum { COPY_BUDGET = 150000 };

static const void *position_key(Span place) {
  return place.file->text + place.start;
}

const void *line_key(Span place) {
  const char *at = position_key(place);
  while (at > place.file->text && at[-1] != '\n')
    at--;
  return at;
}

typedef struct {
  Blame *blame;
  Map parameters;
} RelaySearch;

static void note_relay(void *context, Expr *expr) {
  RelaySearch *search = context;
  Arena *arena = search->blame->arena;
  for (size_t i = 0; expr->kind == EXPR_LAMBDA && i < expr->lambda.param_count; i++)
    map_add(arena, &search->parameters, expr->lambda.params[i]);
  if (expr->kind == EXPR_APPLY && span_is_users(expr->span) &&
      map_has(&search->parameters, expr->call.function))
    map_add(arena, &search->blame->relays, position_key(expr->span));
}

Blame blame_new(Arena *arena, const Program *program) {
  Blame blame = {.arena = arena};
  for (size_t i = 0; i < program->bindings.count; i++) {
    Binding binding = program->bindings.items[i];
    if (span_is_users(binding.var->span))
      for_each_expr(binding.value, note_relay, &(RelaySearch){.blame = &blame});
    if (binding.var->role == ROLE_GENERATED && span_is_users(binding.var->span) &&
        binding.var->type->kind == TYPE_FUNCTION)
      map_add(arena, &blame.declarations, position_key(binding.var->span));
  }
  return blame;
}

bool can_be_blamed(const Blame *blame, Span place) {
  return span_is_users(place) && !map_has(&blame->declarations, position_key(place));
}

Span blamed_place(const Blame *blame, const Expr *expr, Span enclosing, Span caller) {
  for (const InlineFrame *frame = expr->inlined; frame; frame = frame->caller) {
    if (!can_be_blamed(blame, frame->place))
      continue;
    bool is_relay = frame->caller && span_is_users(frame->caller->place) &&
                    map_has(&blame->relays, position_key(frame->place));
    if (!is_relay)
      return frame->place;
  }
  // A node that a pass has rebuilt has no frames, but if it is no call it cannot be the relay
  // itself.
  if (can_be_blamed(blame, expr->span))
    return expr->kind != EXPR_APPLY && enclosing.file &&
                   map_has(&blame->relays, position_key(expr->span))
               ? enclosing
               : expr->span;
  return expr->span.file && caller.file ? caller : enclosing;
}

// A top-level binding that is waiting to be walked.
typedef struct {
  Binding binding;
  Span caller;
} Visit;

typedef struct {
  const Blame *blame;
  Program *program;
  Arena *scratch;
  Allocators allocators;
  Map copies_by_line; // A line's key, to a Map from each function to that line's copy.
  VECTOR(Visit) visits;
  size_t spent;
} Copier;

static Var *copy_for(Copier *copier, Var *function, Span place) {
  if (!function->top_level || !place.file || !allocates_for_caller(&copier->allocators, function))
    return function;
  Map *copies = MAP_ENTRY(copier->scratch, &copier->copies_by_line, line_key(place), Map);
  Var *copy = map_get(copies, function);
  if (copy || copier->spent >= COPY_BUDGET)
    return copy ? copy : function;
  Arena *arena = copier->program->arena;
  const Expr *code = map_get(&copier->allocators.functions, function);
  copier->spent += expr_size(code, COPY_BUDGET);
  copy = var_copy(arena, function);
  map_put(copier->scratch, copies, function, copy);
  VECTOR_PUSH(copier->scratch, &copier->visits, (Visit){{copy, clone_expr(arena, code)}, place});
  return copy;
}

static void redirect(Copier *copier, Atom *atom, Span place) {
  if (atom->kind == ATOM_VAR)
    atom->var = copy_for(copier, atom->var, place);
}

static void relocate(Copier *copier, Expr *expr, Span enclosing, Span caller) {
  Span place = blamed_place(copier->blame, expr, enclosing, caller);
  if (place.file) {
    expr->span = place;
    expr->inlined = NULL;
  }
  if (expr->kind == EXPR_ATOM)
    redirect(copier, &expr->atom, place);
  if (expr->kind == EXPR_APPLY)
    expr->call.function = copy_for(copier, expr->call.function, place);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    redirect(copier, &expr->call.args[i], place);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    relocate(copier, *expr_child(expr, i), place, caller);
}

// The functions that copies are made of stay as they are, and most of them end up unused.
void blame_callers(const Blame *blame, Program *program) {
  Arena scratch = {0};
  Copier copier = {blame, program, &scratch, find_allocators(&scratch, blame, program), .spent = 0};
  for (size_t i = 0, count = program->bindings.count; i < count; i++) {
    Binding binding = program->bindings.items[i];
    if (!allocates_for_caller(&copier.allocators, binding.var))
      relocate(&copier, binding.value, home_of(blame, binding.var), (Span){0});
  }
  for (size_t i = 0; i < copier.visits.count; i++) {
    Visit visit = copier.visits.items[i];
    relocate(&copier, visit.binding.value, visit.caller, visit.caller);
    program_define(program, visit.binding.var, visit.binding.value);
  }
  drop_unreachable(program);
  arena_release(&scratch);
}
