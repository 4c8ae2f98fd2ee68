#include "core/reach.h"

#include "core/traverse.h"
#include "support/graph.h"
#include "support/map.h"

typedef struct {
  Arena *arena;
  const Binding *first;
  Map by_var;
  IndexVector *edges; // Of the binding that is being read.
} EdgeSearch;

static void note_edge(void *context, Var *var) {
  EdgeSearch *search = context;
  bool may_be_member = var->top_level == search->first->var->top_level;
  const Binding *target = may_be_member ? map_get(&search->by_var, var) : NULL;
  if (target)
    VECTOR_PUSH(search->arena, search->edges, (size_t)(target - search->first));
}

BindingGroups group_bindings(Arena *arena, const Binding *bindings, size_t count) {
  EdgeSearch search = {.arena = arena, .first = bindings};
  for (size_t i = 0; i < count; i++)
    map_put(arena, &search.by_var, bindings[i].var, &bindings[i]);
  IndexVector *edges = NEW_ARRAY(arena, IndexVector, count);
  for (size_t i = 0; i < count; i++) {
    search.edges = &edges[i];
    for_each_use(bindings[i].value, note_edge, &search);
  }

  Components components = strongly_connected(arena, edges, count);
  BindingGroups groups = {0};
  for (size_t i = 0; i < components.count; i++) {
    IndexVector nodes = components.items[i].nodes;
    Binding *members = NEW_ARRAY(arena, Binding, nodes.count);
    for (size_t j = 0; j < nodes.count; j++)
      members[j] = bindings[nodes.items[j]];
    VECTOR_PUSH(arena, &groups, (BindingGroup){members, nodes.count, components.items[i].cyclic});
  }
  return groups;
}

typedef struct {
  Arena arena;
  Map values, reached, live_rules;
  VarVector pending;
  bool has_rules, all_reached;
} Reach;

static void reach(void *context, Var *var) {
  Reach *search = context;
  if (var->top_level && map_add(&search->arena, &search->reached, var))
    VECTOR_PUSH(&search->arena, &search->pending, var);
}

static void reach_pending(Reach *search) {
  while (search->pending.count) {
    const Var *var = search->pending.items[--search->pending.count];
    const Expr *value = map_get(&search->values, var);
    if (value)
      for_each_use(value, reach, search);
    // A rule may match the application, and so come to use its arguments.
    if (var->stands_for && search->has_rules)
      for_each_use(var->stands_for, reach, search);
  }
}

static void require_reached(void *context, Var *var) {
  Reach *search = context;
  if (var->top_level && !map_has(&search->reached, var))
    search->all_reached = false;
}

// A rule is live if all that its left side names is reached. Those that go first stay anyway, so
// that --trace-rewrites can say why they never fired.
static void reach_through_rules(Reach *search, RuleVector rules) {
  for (size_t i = 0; i < rules.count; i++) {
    const Rule *rule = rules.items[i];
    search->all_reached = true;
    for_each_use(rule->left, require_reached, search);
    if ((search->all_reached || rule->goes_first) &&
        map_add(&search->arena, &search->live_rules, rule)) {
      for_each_use(rule->left, reach, search);
      for_each_use(rule->right, reach, search);
    }
  }
}

void drop_unreachable(Program *program) {
  Reach search = {.has_rules = program->rules.count > 0};
  BindingVector *bindings = &program->bindings;
  for (size_t i = 0; i < bindings->count; i++) {
    map_put(&search.arena, &search.values, bindings->items[i].var, bindings->items[i].value);
    if (bindings->items[i].var->exported)
      reach(&search, bindings->items[i].var);
  }
  do {
    reach_pending(&search);
    reach_through_rules(&search, program->rules);
  } while (search.pending.count);

  size_t kept = 0;
  for (size_t i = 0; i < bindings->count; i++)
    if (map_has(&search.reached, bindings->items[i].var))
      bindings->items[kept++] = bindings->items[i];
  bindings->count = kept;
  kept = 0;
  for (size_t i = 0; i < program->rules.count; i++)
    if (map_has(&search.live_rules, program->rules.items[i]))
      program->rules.items[kept++] = program->rules.items[i];
  program->rules.count = kept;
  arena_release(&search.arena);
}

static void find_handler(void *context, Expr *expr) {
  *(bool *)context |= expr->kind == EXPR_PRIMOP && expr->call.primop == PRIM_TRY;
}

void find_handlers(Program *program) {
  program->has_handlers = false;
  for_each_program_expr(program, find_handler, &program->has_handlers);
  for (size_t i = 0; i < program->rules.count; i++)
    for_each_expr(program->rules.items[i]->right, find_handler, &program->has_handlers);
}
