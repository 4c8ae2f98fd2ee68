// Decides which of the boxes that could go are better kept. None of that affects what the program
// means. Keeping one box makes its senders need theirs, so the decisions are taken in rounds.
//
// Note [Reboxing]
//
//   publish ref config = when (level config > 0) (writeIORef ref config)
//
// If `config` were passed as its fields, the worker would have to build it again in order to store
// it: an allocation where there was none. Whether that is a loss depends on what the callers have.
// If their box is old, it is. If it is fresh, the allocation only moves into the worker, and is
// saved on the paths that store nothing. If they have it bare, it is keeping the box that costs.
#include "passes/analysis/boxity/usage.h"

enum {
  // Past the registers, arguments go through memory; a loop's stay in its frame.
  WIDEST_WORKER = 16,
  WIDEST_JOIN_POINT = 32,
  // A box that exists is opened for the sake of at most this many fields.
  MOST_LOADED_FIELDS = 3,
  MOST_ROUNDS = 20,
};

typedef struct {
  Boxity *boxity;
  UsageGraph *graph;
  Solver solver;
  bool changed;
} Weighing;

static void for_each_field(Weighing *weighing, Layout *layout,
                           void (*visit)(Weighing *, Layout *)) {
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      visit(weighing, layout->forms[f].fields[i]);
}

static void for_each_layout(Weighing *weighing, const Function *function,
                            void (*visit)(Weighing *, Layout *)) {
  const WorkerLayouts *layouts = &weighing->boxity->workers[function->number];
  for (size_t i = 0; function->lambda && i < function->lambda->param_count; i++)
    if (layouts->params[i]->boundary->receivers.count)
      visit(weighing, layouts->params[i]);
  if (layouts->result && layouts->result->boundary->function == function)
    visit(weighing, layouts->result);
}

static bool lies_in(const ProgramPoint *point, const Function *function) {
  return point->function && is_within_recursion(point->function, function);
}

// A parameter that is handed on has the kinds of box that it was sent. But a loop that passes it
// round unchanged builds none, however it came in:
//
//   go config n = ... go config (n - 1)
static BoxKinds kinds_of_parameter(const Boundary *from, const Boundary *to) {
  BoxKinds kinds = from->kinds;
  bool goes_round = to->function->is_join || is_within_recursion(to->function, from->function);
  if (from->function->recursive && goes_round && !to->is_result)
    return (BoxKinds){.old = true, .bare = !is_within_recursion(from->function, to->function)};
  if (to->is_result && kinds.fresh)
    kinds.old = false;
  kinds.bare = true;
  return kinds;
}

static BoxKinds kinds_of(const Transfer *sender, const Boundary *to) {
  const ValueNode *node = sender->node;
  if (node->origin == ORIGIN_CONSTANT)
    return (BoxKinds){0};
  if (node->origin == ORIGIN_HEAP || node->usage == USAGE_BOX ||
      (node->origin == ORIGIN_LAYOUT && !node->layout->form_count))
    return (BoxKinds){.old = true};
  if (node->point.scope != sender->point.scope && !to->is_result)
    return (BoxKinds){.old = true, .bare = true};
  if (node->origin == ORIGIN_LAYOUT && !node->layout->boundary->is_result)
    return kinds_of_parameter(node->layout->boundary, to);
  return (BoxKinds){.fresh = true, .bare = true};
}

// For the parameter of a loop, only what goes round counts as fresh or old.
static void tally(Weighing *weighing, Layout *layout) {
  Boundary *boundary = layout->boundary;
  BoxKinds total = {0};
  for (size_t i = 0; layout->form_count && i < boundary->senders.count; i++) {
    const Transfer *sender = &boundary->senders.items[i];
    if (sender->node->origin == ORIGIN_LAYOUT)
      solver_read(&weighing->solver, &sender->node->layout->boundary->readers);
    BoxKinds kinds = kinds_of(sender, boundary);
    bool counts = boundary->is_result || !boundary->function->recursive ||
                  lies_in(&sender->point, boundary->function);
    total.fresh |= counts && kinds.fresh;
    total.old |= counts && kinds.old;
    total.bare |= kinds.bare;
  }
  BoxKinds before = boundary->kinds;
  boundary->kinds = total;
  if (!boundary->is_result &&
      (total.fresh != before.fresh || total.old != before.old || total.bare != before.bare))
    solver_changed(&weighing->solver, &boundary->readers);
  for_each_field(weighing, layout, tally);
}

static void forget_kinds(Weighing *weighing, Layout *layout) {
  layout->boundary->kinds = (BoxKinds){0};
  layout->boundary->readers = (Readers){0};
  for_each_field(weighing, layout, forget_kinds);
}

static void tally_function(void *analysis, Function *function) {
  for_each_layout(analysis, function, tally);
}

static void keep(Weighing *weighing, Layout *layout, Reason reason) {
  keep_box(layout, reason);
  usage_after_keeping(weighing->graph, layout);
  weighing->changed = true;
}

static void note_unused(Weighing *weighing, Layout *layout) {
  if (layout->boundary->is_result)
    return;
  layout->dropped = layout->boundary->receivers.items[0].node->usage == USAGE_ABSENT;
  for_each_field(weighing, layout, note_unused);
}

static bool has_sender_without_box(const Layout *layout) {
  for (size_t i = 0; i < layout->boundary->senders.count; i++) {
    const ValueNode *node = layout->boundary->senders.items[i].node;
    bool is_bare =
        node->origin == ORIGIN_LAYOUT && node->layout != layout && node->layout->form_count;
    if ((is_bare || node->origin == ORIGIN_BUILT) && node->usage < USAGE_BOX)
      return true;
  }
  return false;
}

static Reason objection_to_parameter(const Layout *layout) {
  const ValueNode *param = layout->boundary->receivers.items[0].node;
  BoxKinds kinds = layout->boundary->kinds;
  // A sum costs each caller a branch, and is built again for each use that needs it.
  bool is_sum = layout->forms[0].constructor->data->constructors.count > 1;
  if (is_sum && !has_sender_without_box(layout))
    return (Reason){.kind = REASON_SEVERAL_CONSTRUCTORS};
  if (is_sum && param->usage == USAGE_BOX)
    return (Reason){REASON_BOX_NEEDED, param->needed_at};
  if (param->usage >= USAGE_BOX_AT_EXIT &&
      (!kinds.fresh || (param->usage == USAGE_BOX && kinds.old)))
    return (Reason){REASON_BOX_NEEDED, param->needed_at};
  if (!is_sum && !kinds.bare && layout_width(layout) > MOST_LOADED_FIELDS)
    return (Reason){.kind = REASON_ALREADY_BOXED};
  return (Reason){0};
}

// How the callers treat a result.
typedef struct {
  size_t opening, needing;
  bool opened_inside, needed_inside; // By a recursive call.
  Span needed_at;
} Callers;

static Callers count_callers(const Boundary *boundary) {
  Callers callers = {0};
  for (size_t i = 0; i < boundary->receivers.count; i++) {
    const Transfer *receiver = &boundary->receivers.items[i];
    bool inside = lies_in(&receiver->point, boundary->function);
    if (receiver->node->usage >= USAGE_BOX_AT_EXIT) {
      callers.needing++;
      callers.needed_inside |= inside;
      if (inside || !callers.needed_at.file)
        callers.needed_at = receiver->node->needed_at;
    } else if (receiver->node->usage != USAGE_ABSENT) {
      callers.opening++;
      callers.opened_inside |= inside;
    }
  }
  return callers;
}

static Span first_old_sender(const Boundary *boundary) {
  for (size_t i = 0; i < boundary->senders.count; i++)
    if (kinds_of(&boundary->senders.items[i], boundary).old)
      return boundary->senders.items[i].point.span;
  return (Span){0};
}

// A result is the mirror image: unboxing it costs where the function returns a box that exists, as
// `lookup` does, and a caller then needs that box.
static Reason objection_to_result(const Layout *layout) {
  const Boundary *boundary = layout->boundary;
  BoxKinds kinds = boundary->kinds;
  Callers callers = count_callers(boundary);
  bool is_small = layout->form_count == 1 && layout->forms[0].count == 1;
  bool suits_recursion = callers.opened_inside && !callers.needed_inside;
  if (boundary->function->var->no_alloc && (kinds.bare || !kinds.old))
    return (Reason){0};
  if (!kinds.bare && (kinds.old || callers.needing > callers.opening))
    return (Reason){REASON_ALREADY_BOXED, first_old_sender(boundary)};
  if (callers.needing == 0 || suits_recursion || (is_small && callers.opening))
    return (Reason){0};
  if (kinds.old || !kinds.fresh)
    return (Reason){REASON_ALREADY_BOXED, first_old_sender(boundary)};
  // Each caller that needs the box now builds it, which takes more code but no more room.
  if (!is_small && (callers.needed_inside || 2 * callers.opening < callers.needing))
    return (Reason){REASON_CALLERS_NEED_BOX, callers.needed_at};
  return (Reason){0};
}

static void weigh(Weighing *weighing, Layout *layout) {
  if (layout->form_count && !layout_is_tuple(layout) && !layout->dropped) {
    Reason reason =
        layout->boundary->is_result ? objection_to_result(layout) : objection_to_parameter(layout);
    if (reason.kind != REASON_NONE)
      keep(weighing, layout, reason);
  }
  for_each_field(weighing, layout, weigh);
}

static void limit_width(Weighing *weighing, const Function *function) {
  Layout **params = weighing->boxity->workers[function->number].params;
  size_t width = 0;
  Layout *widest = NULL;
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    width += layout_width(params[i]);
    if (!widest || layout_width(params[i]) > layout_width(widest))
      widest = params[i];
  }
  if (width > (function->is_join ? WIDEST_JOIN_POINT : WIDEST_WORKER) && layout_width(widest) > 1) {
    keep(weighing, widest, (Reason){.kind = REASON_TOO_WIDE});
    limit_width(weighing, function);
  }
}

// A local function in code that nothing uses was never walked, and is left as it is.
static void fix_if_unseen(Boxity *boxity, const Function *function) {
  WorkerLayouts *layouts = &boxity->workers[function->number];
  for (size_t i = 0; function->lambda && i < function->lambda->param_count; i++)
    if (!layouts->params[i]->boundary->receivers.count)
      keep_box(layouts->params[i], (Reason){.kind = REASON_NOT_CALLED});
}

void weigh_boxes(Boxity *boxity) {
  Weighing weighing = {.boxity = boxity, .graph = analyse_usage(boxity), .changed = true};
  Function **functions = boxity->index->functions.items;
  size_t count = boxity->index->functions.count;
  for (int round = 0; round < MOST_ROUNDS && weighing.changed; round++) {
    weighing.changed = false;
    for (size_t i = 0; i < count; i++) {
      fix_if_unseen(boxity, functions[i]);
      for_each_layout(&weighing, functions[i], forget_kinds);
    }
    weighing.solver =
        (Solver){.index = boxity->index, .visit = tally_function, .analysis = &weighing};
    solver_run(&weighing.solver);
    for (size_t i = 0; i < count; i++) {
      for_each_layout(&weighing, functions[i], note_unused);
      for_each_layout(&weighing, functions[i], weigh);
      if (functions[i]->lambda)
        limit_width(&weighing, functions[i]);
    }
  }
  for (size_t i = 0; i < count; i++)
    for_each_layout(&weighing, functions[i], note_unused);
}
