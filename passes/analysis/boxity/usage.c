// One walk over the program builds a graph of values, tied to the layouts that they cross. From
// then on usage spreads along its edges alone: from a value to its fields, from a parameter to its
// arguments, and from a `let` to the code that defines it. Each node rises through the few kinds of
// usage just once, so no iteration is needed.
//
// Note [Code that waits for a use]
//
//   f x n = let y = g x in if n == 0 then 0 else f y (n - 1)
//
// `x` is used only by `y`, and `y` only as the next `x`, so both are absent. To find that, the
// value of a `let` is not walked until its variable turns out to be used.
//
// Note [Which loops go round]
//
//   go acc []       = Just acc               -- builds the box of acc once
//   go acc (x : xs) = go (acc + x) xs
//
// A box that is needed only as its loop ends may be built there at little cost. To tell, each
// expression first gets a summary: a bit for each enclosing loop that it may send round again, and
// one for whether it may return at all. Very deep loops share bits, which only keeps more boxes.
#include "passes/analysis/boxity/usage.h"

#include "core/properties.h"
#include "core/traverse.h"

// See Note [Which loops go round].
enum { RETURNS_BIT = 63 };
static const uint64_t MAY_RETURN = (uint64_t)1 << RETURNS_BIT;

struct UsageGraph {
  Boxity *boxity;
  Arena *arena;
  ValueNode **nodes;  // By variable number.
  uint64_t *entering; // By function number: what a call or a jump adds to a summary.
  Map summaries;
};

// Where an expression's result goes: into a layout, or if that is null, to someone who needs it.
static void walk(UsageGraph *graph, Expr *expr, ProgramPoint point, Layout *result);

static uint64_t loop_bit(unsigned depth) {
  return depth ? (uint64_t)1 << (depth - 1) % RETURNS_BIT : 0;
}

typedef struct {
  const UsageGraph *graph;
  uint64_t loops;
} LoopMentions;

static void note_loop(void *context, Var *var) {
  LoopMentions *search = context;
  if (function_named(search->graph->boxity->index, var))
    search->loops |=
        search->graph->entering[function_named(search->graph->boxity->index, var)->number];
}

static uint64_t summarise(UsageGraph *graph, const Expr *expr, unsigned depth);

static uint64_t summarise_group(UsageGraph *graph, const Let *let, unsigned depth) {
  uint64_t loops = 0;
  for (size_t i = 0; let->recursive && i < let->count; i++)
    if (function_named(graph->boxity->index, let->bindings[i].var))
      graph->entering[function_named(graph->boxity->index, let->bindings[i].var)->number] =
          loop_bit(depth + 1);
  for (size_t i = 0; i < let->count; i++) {
    const Function *function = function_named(graph->boxity->index, let->bindings[i].var);
    const Expr *code = function ? function->lambda->body : let->bindings[i].value;
    uint64_t own = summarise(graph, code, depth + (function && let->recursive)) & ~MAY_RETURN;
    loops |= function ? 0 : own;
    if (function)
      graph->entering[function->number] |= own;
  }
  return loops;
}

static uint64_t summarise(UsageGraph *graph, const Expr *expr, unsigned depth) {
  uint64_t summary = 0;
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    summary = summarise_group(graph, &expr->let, depth);
    summary |= summarise(graph, expr->let.body, depth);
  } else if (expr->kind == EXPR_CASE) {
    for (size_t i = 0; i < expr->match.alt_count; i++)
      summary |= summarise(graph, expr->match.alts[i].body, depth);
    summary |= summarise(graph, expr->match.scrutinee, depth) & ~MAY_RETURN;
  } else if (expr->kind == EXPR_LAMBDA) {
    summary = summarise(graph, expr->lambda.body, depth) | MAY_RETURN;
  } else {
    LoopMentions search = {graph, 0};
    for_each_operand(expr, note_loop, &search);
    const Function *callee = known_callee(graph->boxity->index, expr);
    bool fails =
        callee ? demand_type_diverges(graph->boxity->strictness->signatures[callee->number].type)
               : never_returns(graph->boxity->strictness, expr);
    summary = search.loops | (fails ? 0 : MAY_RETURN);
  }
  if (summary != MAY_RETURN)
    map_put(graph->arena, &graph->summaries, expr, COPY_ARRAY(graph->arena, uint64_t, &summary, 1));
  return summary;
}

static uint64_t summary_of(const UsageGraph *graph, const Expr *expr) {
  const uint64_t *summary = map_get(&graph->summaries, expr);
  return summary ? *summary : MAY_RETURN;
}

// Returns the point of code that runs together with `expr`.
static ProgramPoint alongside(const UsageGraph *graph, ProgramPoint point, const Expr *expr) {
  point.repeating |= summary_of(graph, expr) & ~MAY_RETURN;
  return point;
}

static ValueNode *node_new(UsageGraph *graph, BoxOrigin origin, const ProgramPoint *point) {
  ValueNode *node = NEW(graph->arena, ValueNode);
  node->origin = origin;
  node->point = *point;
  return node;
}

static void set_node(UsageGraph *graph, const Var *var, ValueNode *node) {
  graph->nodes[var_number(graph->boxity->index, var)] = node;
}

static ValueNode *node_of(UsageGraph *graph, Atom atom, const ProgramPoint *point) {
  if (atom.kind == ATOM_VAR && !atom.var->top_level)
    return graph->nodes[var_number(graph->boxity->index, atom.var)];
  bool is_thunk = atom.kind == ATOM_VAR && !is_bound_to_value(graph->boxity->index, atom.var);
  return node_new(graph, is_thunk ? ORIGIN_HEAP : ORIGIN_CONSTANT, point);
}

static void mark(UsageGraph *graph, ValueNode *node, Usage usage, Span span);

static void need_box(UsageGraph *graph, ValueNode *node, const ProgramPoint *point) {
  uint64_t loop = loop_bit(node->point.depth);
  Usage usage = point->is_failing                    ? USAGE_BOX_TO_FAIL
                : loop && !(point->repeating & loop) ? USAGE_BOX_AT_EXIT
                                                     : USAGE_BOX;
  mark(graph, node, usage, point->span);
}

// An unboxed layout wants only the contents of what is sent into it, and any other the box.
static void charge_sender(UsageGraph *graph, const Layout *layout, Transfer sender) {
  if (layout->form_count)
    mark(graph, sender.node, USAGE_CONTENTS, sender.point.span);
  else
    need_box(graph, sender.node, &sender.point);
}

static bool is_wanted(const Layout *layout) {
  return layout->boundary->is_result ||
         layout->boundary->receivers.items[0].node->usage != USAGE_ABSENT;
}

void usage_after_keeping(UsageGraph *graph, Layout *layout) {
  for (size_t i = 0; is_wanted(layout) && i < layout->boundary->senders.count; i++)
    charge_sender(graph, layout, layout->boundary->senders.items[i]);
}

static void mark(UsageGraph *graph, ValueNode *node, Usage usage, Span span) {
  if (usage <= node->usage)
    return;
  bool is_first = node->usage == USAGE_ABSENT;
  node->usage = usage;
  node->needed_at = span;
  for (size_t c = 0; usage > USAGE_CONTENTS && c < node->contents.count; c++)
    for (size_t i = 0; i < node->contents.items[c].count; i++)
      mark(graph, node->contents.items[c].fields[i], usage, span);
  if (is_first && node->layout && !node->layout->boundary->is_result)
    usage_after_keeping(graph, node->layout);
  if (is_first && node->pending)
    walk(graph, node->pending, node->point, NULL);
}

static ValueNode **add_contents(UsageGraph *graph, ValueNode *node, const Constructor *constructor,
                                size_t count) {
  NodeFields contents = {constructor, NEW_ARRAY(graph->arena, ValueNode *, count), count};
  VECTOR_PUSH(graph->arena, &node->contents, contents);
  return contents.fields;
}

// Returns the fields that the value has if it is built with `constructor`.
static ValueNode **fields_of(UsageGraph *graph, ValueNode *node, const Constructor *constructor,
                             size_t count) {
  for (size_t c = 0; c < node->contents.count; c++)
    if (node->contents.items[c].constructor == constructor)
      return node->contents.items[c].fields;
  bool is_real = node->origin == ORIGIN_HEAP || (node->layout && !node->layout->form_count);
  ValueNode **fields = add_contents(graph, node, constructor, count);
  for (size_t i = 0; i < count; i++) {
    fields[i] = node_new(graph, is_real ? ORIGIN_HEAP : ORIGIN_CONSTANT, &node->point);
    fields[i]->usage = node->usage > USAGE_CONTENTS ? node->usage : USAGE_ABSENT;
  }
  return fields;
}

static ValueNode *receive(UsageGraph *graph, Layout *layout, const ProgramPoint *point) {
  ValueNode *node = node_new(graph, ORIGIN_LAYOUT, point);
  node->layout = layout;
  VECTOR_PUSH(graph->arena, &layout->boundary->receivers, (Transfer){node, *point});
  for (size_t f = 0; f < layout->form_count; f++) {
    const LayoutForm *form = &layout->forms[f];
    ValueNode **fields = add_contents(graph, node, form->constructor, form->count);
    for (size_t i = 0; i < form->count; i++)
      fields[i] = receive(graph, form->fields[i], point);
  }
  return node;
}

static void send(UsageGraph *graph, ValueNode *node, Layout *layout, const ProgramPoint *point) {
  if (!layout) {
    need_box(graph, node, point);
    return;
  }
  Transfer sender = {node, *point};
  VECTOR_PUSH(graph->arena, &layout->boundary->senders, sender);
  if (is_wanted(layout))
    charge_sender(graph, layout, sender);
  for (size_t f = 0; f < layout->form_count; f++) {
    const LayoutForm *form = &layout->forms[f];
    ValueNode **fields = fields_of(graph, node, form->constructor, form->count);
    for (size_t i = 0; i < form->count; i++)
      send(graph, fields[i], form->fields[i], point);
  }
}

static ValueNode *construct(UsageGraph *graph, const Expr *expr, const ProgramPoint *point) {
  ValueNode *node = node_new(graph, ORIGIN_BUILT, point);
  const Call *call = &expr->call;
  ValueNode **fields = add_contents(
      graph, node, expr->kind == EXPR_TUPLE ? NULL : call->constructor, call->arg_count);
  for (size_t i = 0; i < call->arg_count; i++)
    fields[i] = node_of(graph, call->args[i], point);
  return node;
}

// Walks an operation, and returns its result.
static ValueNode *operate(UsageGraph *graph, const Expr *expr, const ProgramPoint *point) {
  if (expr->kind == EXPR_ATOM)
    return node_of(graph, expr->atom, point);
  if (expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_TUPLE)
    return construct(graph, expr, point);
  const Call *call = &expr->call;
  const Function *callee = known_callee(graph->boxity->index, expr);
  const WorkerLayouts *layouts = callee ? &graph->boxity->workers[callee->number] : NULL;
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    need_box(graph, node_of(graph, atom_var(call->function), point), point);
  ProgramPoint sending = *point;
  sending.is_failing |= callee && callee->var->trait == TRAIT_RARELY_CALLED;
  for (size_t i = 0; i < call->arg_count; i++)
    send(graph, node_of(graph, call->args[i], point), callee ? layouts->params[i] : NULL, &sending);
  if (expr->kind == EXPR_JUMP || never_returns(graph->boxity->strictness, expr))
    return node_new(graph, ORIGIN_CONSTANT, point);
  return callee ? receive(graph, layouts->result, point) : node_new(graph, ORIGIN_HEAP, point);
}

static ProgramPoint inside(ProgramPoint point, const Function *function) {
  point.function = function;
  if (function->recursive || !function->is_join)
    point.scope = function;
  if (function->recursive)
    point.repeating &= ~loop_bit(++point.depth);
  return point;
}

static void receive_parameters(UsageGraph *graph, const Function *function,
                               const ProgramPoint *point) {
  const WorkerLayouts *layouts = &graph->boxity->workers[function->number];
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    Var *param = function->lambda->params[i];
    ValueNode *node = receive(graph, layouts->params[i], point);
    set_node(graph, param, node);
    if (layouts->is_fixed || type_rep(param->type) == REP_VOID)
      node->usage = USAGE_BOX;
  }
}

static ValueNode *defer(UsageGraph *graph, Expr *code, const ProgramPoint *point) {
  ValueNode *node = node_new(graph, ORIGIN_HEAP, point);
  node->pending = code;
  return node;
}

static void walk_let(UsageGraph *graph, Expr *expr, ProgramPoint point, Layout *result) {
  const Binding *first = expr->let.bindings, *end = first + expr->let.count;
  ProgramPoint whole = alongside(graph, point, expr);
  for (const Binding *binding = first; binding < end; binding++) {
    const Function *function = function_named(graph->boxity->index, binding->var);
    ProgramPoint own = function ? inside(function->is_join ? point : whole, function) : whole;
    if (function)
      receive_parameters(graph, function, &own);
    bool is_built = binding->value->kind == EXPR_CONSTRUCT && !expr->let.recursive;
    set_node(graph, binding->var,
             is_built ? construct(graph, binding->value, &own)
                      : defer(graph, expr->kind == EXPR_JOIN ? NULL : binding->value, &own));
  }
  for (const Binding *binding = first; binding < end; binding++) {
    if (expr->kind == EXPR_JOIN)
      walk(graph, binding->value->lambda.body,
           inside(point, function_named(graph->boxity->index, binding->var)), result);
    else
      point = alongside(graph, point, binding->value);
  }
  walk(graph, expr->let.body, point, result);
}

static ValueNode *walk_scrutinee(UsageGraph *graph, Case *match, ProgramPoint point) {
  Expr *scrutinee = match->scrutinee;
  if (span_is_users(scrutinee->span))
    point.span = scrutinee->span;
  if (is_droppable(scrutinee) && match->alt_count == 1 && match->alts[0].kind == ALT_DEFAULT)
    return defer(graph, scrutinee, &point);
  if (scrutinee->kind != EXPR_ATOM && !expr_is_call(scrutinee)) {
    walk(graph, scrutinee, point, NULL);
    return node_new(graph, ORIGIN_HEAP, &point);
  }
  ValueNode *node = operate(graph, scrutinee, &point);
  mark(graph, node, USAGE_CONTENTS, point.span);
  return node;
}

static void walk_case(UsageGraph *graph, Expr *expr, ProgramPoint point, Layout *result) {
  Case *match = &expr->match;
  ValueNode *node = walk_scrutinee(graph, match, alongside(graph, point, expr));
  set_node(graph, match->binder, node);
  point = alongside(graph, point, match->scrutinee);
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    const Constructor *constructor = alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL;
    ValueNode **fields =
        alt->var_count ? fields_of(graph, node, constructor, alt->var_count) : NULL;
    for (size_t i = 0; i < alt->var_count; i++)
      set_node(graph, alt->vars[i], fields[i]);
    walk(graph, alt->body, point, result);
  }
}

static void walk_lambda(UsageGraph *graph, const Expr *expr, ProgramPoint point) {
  const Lambda *lambda = &expr->lambda;
  const Function *function = parameter_owner(graph->boxity->index, lambda->params[0]);
  if (!function)
    point.scope = lambda;
  for (size_t i = 0; !function && i < lambda->param_count; i++)
    set_node(graph, lambda->params[i], node_new(graph, ORIGIN_HEAP, &point));
  walk(graph, lambda->body, point,
       function ? graph->boxity->workers[function->number].result : NULL);
}

// A tail call that returns in the caller's own layout hands nothing over.
static void walk_operation(UsageGraph *graph, const Expr *expr, ProgramPoint point,
                           Layout *result) {
  point = alongside(graph, point, expr);
  const Function *callee = known_callee(graph->boxity->index, expr);
  ValueNode *node = operate(graph, expr, &point);
  if (callee && node->layout && node->layout == result)
    node->origin = ORIGIN_CONSTANT;
  else
    send(graph, node, result, &point);
}

static void walk(UsageGraph *graph, Expr *expr, ProgramPoint point, Layout *result) {
  if (span_is_users(expr->span))
    point.span = expr->span;
  point.is_failing |= !(summary_of(graph, expr) & MAY_RETURN);
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    walk_let(graph, expr, point, result);
  else if (expr->kind == EXPR_CASE)
    walk_case(graph, expr, point, result);
  else if (expr->kind == EXPR_LAMBDA)
    walk_lambda(graph, expr, point);
  else
    walk_operation(graph, expr, point, result);
}

static void add_boundary(Arena *arena, Layout *layout, const Function *function, bool is_result) {
  layout->boundary = NEW(arena, Boundary);
  *layout->boundary = (Boundary){.function = function, .is_result = is_result};
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      add_boundary(arena, layout->forms[f].fields[i], function, is_result);
}

static void prepare_function(UsageGraph *graph, const Function *function) {
  const WorkerLayouts *layouts = &graph->boxity->workers[function->number];
  for (size_t i = 0; i < function->lambda->param_count; i++)
    add_boundary(graph->arena, layouts->params[i], function, false);
  if (layouts->result && !layouts->result->boundary)
    add_boundary(graph->arena, layouts->result, function, true);
  if (function == function->top) {
    ProgramPoint point = inside((ProgramPoint){0}, function);
    receive_parameters(graph, function, &point);
  }
}

// Callers that cannot be seen pass boxes that exist, and need the box of the result.
static void add_unknown_caller(UsageGraph *graph, const Function *function) {
  const WorkerLayouts *layouts = &graph->boxity->workers[function->number];
  ProgramPoint nowhere = {0};
  for (size_t i = 0; i < function->lambda->param_count; i++)
    if (layouts->params[i]->boundary->receivers.count)
      send(graph, node_new(graph, ORIGIN_HEAP, &nowhere), layouts->params[i], &nowhere);
  need_box(graph, receive(graph, layouts->result, &nowhere), &nowhere);
}

// The members of a top-level recursive group are the outermost loop, while the group is read.
static void set_entering(UsageGraph *graph, const Function *member, uint64_t loops) {
  for (size_t i = member->group_start; member->recursive && i < member->group_end; i++) {
    const Function *function = graph->boxity->index->functions.items[i];
    if (function == function->top)
      graph->entering[i] = loops;
  }
}

static void walk_group(UsageGraph *graph, const Function *first) {
  Function **functions = graph->boxity->index->functions.items;
  set_entering(graph, first, loop_bit(1));
  for (size_t i = first->group_start; i < first->group_end; i++)
    if (functions[i] == functions[i]->top)
      summarise(graph, functions[i]->value, first->recursive);
  set_entering(graph, first, 0);
  for (size_t i = first->group_start; i < first->group_end; i++)
    if (functions[i] == functions[i]->top)
      walk(graph, functions[i]->value, inside((ProgramPoint){0}, functions[i]), NULL);
}

UsageGraph *analyse_usage(Boxity *boxity) {
  Function **functions = boxity->index->functions.items;
  size_t count = boxity->index->functions.count;
  UsageGraph *graph = NEW(boxity->arena, UsageGraph);
  *graph = (UsageGraph){.boxity = boxity,
                        .arena = boxity->arena,
                        .nodes = NEW_ARRAY(boxity->arena, ValueNode *, boxity->index->vars.count),
                        .entering = NEW_ARRAY(boxity->arena, uint64_t, count)};
  for (size_t i = 0; i < count; i++)
    if (functions[i]->lambda)
      prepare_function(graph, functions[i]);
  for (size_t i = 0; i < count; i = functions[i]->group_end)
    walk_group(graph, functions[i]);
  for (size_t i = 0; i < count; i++)
    if (functions[i]->lambda && functions[i]->escapes)
      add_unknown_caller(graph, functions[i]);
  return graph;
}
