#include "passes/explain/allocations.h"

#include "core/inspect.h"
#include "core/properties.h"
#include "core/reach.h"
#include "core/spelling.h"
#include "core/traverse.h"
#include "passes/explain/record.h"

// A constructor of constants is static, and a character fits in its reference.
static Name constructor_words(const Expr *expr) {
  const Call *call = &expr->call;
  if (is_constant_construction(expr) || is_character_box(call->constructor))
    return NULL;
  if (is_list_type(call->constructor->data))
    return intern("a list cell");
  if (tuple_name_arity(call->constructor->name) > 0)
    return intern("a tuple");
  return intern_format("a box for '%s'", call->constructor->name);
}

Name allocation_in(const Expr *expr, bool is_bound) {
  if (expr->kind == EXPR_CONSTRUCT)
    return constructor_words(expr);
  if (is_bound)
    return intern(expr->kind == EXPR_LAMBDA ? "a closure" : "a thunk");
  if (expr->kind == EXPR_PRIMOP && (primop_info(expr->call.primop)->effects & EFFECT_ALLOCATES))
    return intern("an array or a mutable variable");
  return NULL;
}

Span home_of(const Blame *blame, const Var *var) {
  Span source = var_source(var)->span;
  return can_be_blamed(blame, var->span) ? var->span
         : can_be_blamed(blame, source)  ? source
                                         : (Span){0};
}

// Stands for the caller's place while a function is summarised.
static const SourceFile UNKNOWN_CALLER = {0};

static bool is_known(Span place) {
  return place.file && place.file != &UNKNOWN_CALLER;
}

typedef struct {
  Arena *arena;
  const Blame *blame;
  Allocators *allocators;
  Allocations *found; // Null while a function is summarised.
  Map *summary;
  Map lines; // A line's key, to its LineAllocation.
  Map sharing_lines;
  Map callers; // From an allocator to the one place that uses it, or to no place if several lines
               // do.
  Span caller;
  Span sole_caller; // Of the binding at hand.
  bool unlisted;    // What the binding at hand allocates is left out of the lines.
} Walk;

// What a walk knows of the expression at hand.
typedef struct {
  Span place;
  bool repeats, is_bound;
} Surroundings;

static void add_all(Arena *arena, Map *set, const Map *more) {
  for (size_t i = 0; i < more->entries.count; i++)
    map_add(arena, set, more->entries.items[i].key);
}

// Returns the set that an allocation at this place belongs in, or null. `callee` may be null.
static Map *kinds_at(Walk *walk, Surroundings here, Name callee) {
  if (!walk->found || walk->unlisted || !is_known(here.place))
    return here.place.file == &UNKNOWN_CALLER ? walk->summary : NULL;
  LineAllocation *line = MAP_ENTRY(walk->arena, &walk->lines, line_key(here.place), LineAllocation);
  if (!line->place.file) {
    line->place = here.place;
    VECTOR_PUSH(walk->arena, &walk->found->lines, line);
  }
  if (callee)
    map_add(walk->arena, &line->callees, callee);
  line->directly |= !callee;
  line->place = here.place.start < line->place.start ? here.place : line->place;
  line->repeats |= here.repeats;
  return &line->kinds;
}

typedef struct {
  Walk *walk;
  Surroundings here;
} OperandVisit;

static void note_caller(Walk *walk, const Var *callee, Span place) {
  place = is_known(place) ? place : walk->sole_caller;
  Span *known = map_get(&walk->callers, callee);
  if (!known)
    map_put(walk->arena, &walk->callers, callee, COPY_ARRAY(walk->arena, Span, &place, 1));
  else if (known->file && (!place.file || line_key(place) != line_key(*known)))
    *known = (Span){0};
}

static void note_sharing(Walk *walk, Binding binding, Span enclosing) {
  if (!walk->found || !binding.var->soft || binding.value->kind != EXPR_LAMBDA)
    return;
  Span place = blamed_place(walk->blame, binding.value->lambda.body, enclosing, walk->caller);
  if (is_known(place) && map_add(walk->arena, &walk->sharing_lines, line_key(place)))
    VECTOR_PUSH(walk->arena, &walk->found->shared, place);
}

// A local function of the library would mean nothing by its name.
static Name callee_name(const Var *var) {
  const Var *source = var_source(var);
  return source->top_level ? written_name(source) : intern("the library");
}

// The library's function may well loop, wherever it is called.
static void visit_operand(void *context, Var *var) {
  const OperandVisit *visit = context;
  Walk *walk = visit->walk;
  if (!allocates_for_caller(walk->allocators, var))
    return;
  note_caller(walk, var, visit->here.place);
  Map *kinds = kinds_at(walk, (Surroundings){visit->here.place, .repeats = true}, callee_name(var));
  if (kinds)
    add_all(walk->arena, kinds, map_get(&walk->allocators->kinds, var));
}

static void walk_expr(Walk *walk, const Expr *expr, Surroundings here) {
  here.place = blamed_place(walk->blame, expr, here.place, walk->caller);
  Name kind = allocation_in(expr, here.is_bound);
  Span place = is_known(here.place) ? here.place : walk->sole_caller;
  if (walk->found && place.file)
    map_put(walk->arena, &walk->found->places, expr, COPY_ARRAY(walk->arena, Span, &place, 1));
  if (walk->found && kind)
    map_put(walk->arena, &walk->found->kinds, expr, kind);
  Map *kinds = kind ? kinds_at(walk, here, NULL) : NULL;
  if (kinds)
    map_add(walk->arena, kinds, kind);
  if (is_dead_end(expr))
    return;
  for_each_operand(expr, visit_operand, &(OperandVisit){walk, here});
  here.repeats |= here.is_bound && expr->kind == EXPR_LAMBDA;
  here.repeats |= expr->kind == EXPR_JOIN && expr->let.recursive;
  for (size_t i = 0; i < expr_child_count(expr); i++) {
    here.is_bound = expr->kind == EXPR_LET && i < expr->let.count;
    if (here.is_bound)
      note_sharing(walk, expr->let.bindings[i], here.place);
    walk_expr(walk, *expr_child(expr, i), here);
  }
}

// Functions that call one another share one set, which is complete once each has been walked.
Allocators find_allocators(Arena *arena, const Blame *blame, const Program *program) {
  Allocators allocators = {0};
  Walk walk = {arena, blame, &allocators, .caller = {.file = &UNKNOWN_CALLER}};
  BindingGroups groups = group_bindings(arena, program->bindings.items, program->bindings.count);
  for (size_t i = 0; i < groups.count; i++) {
    walk.summary = NEW(arena, Map);
    for (size_t j = 0; j < groups.items[i].count; j++) {
      Binding binding = groups.items[i].bindings[j];
      if (binding.value->kind != EXPR_LAMBDA || binding.var->exported ||
          home_of(blame, binding.var).file)
        continue;
      walk_expr(&walk, binding.value, (Surroundings){.place = walk.caller});
      map_put(arena, &allocators.functions, binding.var, binding.value);
      map_put(arena, &allocators.kinds, binding.var, walk.summary);
    }
  }
  return allocators;
}

bool allocates_for_caller(const Allocators *allocators, const Var *function) {
  const Map *kinds = map_get(&allocators->kinds, function);
  return kinds && kinds->entries.count;
}

static int compare_spans(const void *left, const void *right) {
  return span_compare(*(const Span *)left, *(const Span *)right);
}

static int compare_lines(const void *left, const void *right) {
  return compare_spans(&(*(LineAllocation *const *)left)->place,
                       &(*(LineAllocation *const *)right)->place);
}

static Map split_functions(Arena *arena, const Program *program) {
  Map sources = {0};
  for (size_t i = 0; i < program->bindings.count; i++)
    if (program->bindings.items[i].var->role == ROLE_WORKER)
      map_add(arena, &sources, var_source(program->bindings.items[i].var));
  return sources;
}

// In a function that is not the user's, only the code that was inlined from theirs has a place.
static void walk_binding(Walk *walk, Binding binding, bool is_main) {
  Span home = home_of(walk->blame, binding.var);
  const Span *sole_caller = map_get(&walk->callers, binding.var);
  walk->caller = (Span){.file = home.file ? NULL : &UNKNOWN_CALLER};
  walk->sole_caller = sole_caller ? *sole_caller : (Span){0};
  bool repeats = binding.value->kind == EXPR_LAMBDA && !is_main && !binding.var->soft;
  note_sharing(walk, binding, home);
  walk_expr(walk, binding.value, (Surroundings){home, .repeats = repeats});
}

// The wrapper of an exported function is kept for callers that may never come, so it is not listed.
Allocations find_allocations(Arena *arena, const Blame *blame, const Program *program) {
  Allocators allocators = find_allocators(arena, blame, program);
  Allocations found = {0};
  Map split = split_functions(arena, program);
  Walk walk = {arena, blame, &allocators, .found = &found};
  BindingGroups groups = group_bindings(arena, program->bindings.items, program->bindings.count);
  for (size_t i = groups.count; i-- > 0;) { // Callers first.
    for (size_t j = 0; j < groups.items[i].count; j++) {
      const Var *var = groups.items[i].bindings[j].var;
      walk.unlisted = var->exported && var->inlining == INLINE_ALWAYS && map_has(&split, var);
      walk_binding(&walk, groups.items[i].bindings[j], var == program->main);
    }
  }
  VECTOR_SORT(found.lines, compare_lines);
  VECTOR_SORT(found.shared, compare_spans);
  return found;
}
