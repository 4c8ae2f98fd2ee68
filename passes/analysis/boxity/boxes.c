// Decides which of the boxes that could go are better kept.
//
// Unboxing a value that arrives in a box, and whose box is then needed, makes an allocation where
// there was none:
//
//   publish ref config = when (level config > 0) (writeIORef ref config)
//
// Keeping one box makes its senders need theirs, so the decisions are repeated until none changes.
// None of them affects what the program means.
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
  Plan *plan;
  Usage *usage;
  bool changed;
} Scales;

static void for_each_field(Scales *scales, Layout *layout, void (*visit)(Scales *, Layout *)) {
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      visit(scales, layout->forms[f].fields[i]);
}

static void for_each_layout(Scales *scales, const Function *function,
                            void (*visit)(Scales *, Layout *)) {
  const Convention *convention = &scales->plan->conventions[function->number];
  for (size_t i = 0; function->lambda && i < function->lambda->param_count; i++)
    if (convention->params[i]->traffic->receivers.count)
      visit(scales, convention->params[i]);
  if (convention->result && convention->result->traffic->function == function)
    visit(scales, convention->result);
}

static bool is_inside(const Site *site, const Function *function) {
  return site->function && is_within_group(site->function, function);
}

// A loop that passes its parameter round unchanged builds no box for it.
static Supply supply_of_parameter(const Traffic *from, const Traffic *to) {
  Supply supply = from->supply;
  bool goes_round = to->function->is_join || is_within_group(to->function, from->function);
  if (from->function->recursive && goes_round && !to->is_result)
    return (Supply){.old = true, .bare = !is_within_group(from->function, to->function)};
  if (to->is_result && supply.fresh)
    supply.old = false;
  supply.bare = true;
  return supply;
}

static Supply supply_of(const Crossing *sender, const Traffic *to) {
  const Datum *datum = sender->datum;
  if (datum->source == SOURCE_CONSTANT)
    return (Supply){0};
  if (datum->source == SOURCE_HEAP || datum->use == USE_BOX ||
      (datum->source == SOURCE_LAYOUT && !datum->layout->form_count))
    return (Supply){.old = true};
  if (datum->site.scope != sender->site.scope && !to->is_result)
    return (Supply){.old = true, .bare = true};
  if (datum->source == SOURCE_LAYOUT && !datum->layout->traffic->is_result)
    return supply_of_parameter(datum->layout->traffic, to);
  return (Supply){.fresh = true, .bare = true};
}

// For the parameter of a loop, only what goes round counts as fresh or old.
static void tally(Scales *scales, Layout *layout) {
  Traffic *traffic = layout->traffic;
  Supply total = {0};
  for (size_t i = 0; layout->form_count && i < traffic->senders.count; i++) {
    const Crossing *sender = &traffic->senders.items[i];
    Supply supply = supply_of(sender, traffic);
    bool counts = traffic->is_result || !traffic->function->recursive ||
                  is_inside(&sender->site, traffic->function);
    total.fresh |= counts && supply.fresh;
    total.old |= counts && supply.old;
    total.bare |= supply.bare;
  }
  traffic->supply = total;
  for_each_field(scales, layout, tally);
}

static void keep(Scales *scales, Layout *layout, Reason reason) {
  keep_box(layout, reason);
  usage_after_keeping(scales->usage, layout);
  scales->changed = true;
}

static void note_unused(Scales *scales, Layout *layout) {
  if (layout->traffic->is_result)
    return;
  layout->dropped = layout->traffic->receivers.items[0].datum->use == USE_NONE;
  for_each_field(scales, layout, note_unused);
}

static Reason objection_to_parameter(const Layout *layout) {
  const Datum *param = layout->traffic->receivers.items[0].datum;
  Supply supply = layout->traffic->supply;
  if (param->use >= USE_BOX_AT_EXIT && (!supply.fresh || (param->use == USE_BOX && supply.old)))
    return (Reason){REASON_BOX_NEEDED, param->needed_at};
  if (!supply.bare && layout_width(layout) > MOST_LOADED_FIELDS)
    return (Reason){.kind = REASON_ALREADY_BOXED};
  return (Reason){0};
}

// How the callers treat a result.
typedef struct {
  size_t opening, needing;
  bool opened_inside, needed_inside; // By a recursive call.
  Span needed_at;
} Callers;

static Callers count_callers(const Traffic *traffic) {
  Callers callers = {0};
  for (size_t i = 0; i < traffic->receivers.count; i++) {
    const Crossing *receiver = &traffic->receivers.items[i];
    bool inside = is_inside(&receiver->site, traffic->function);
    if (receiver->datum->use >= USE_BOX_AT_EXIT) {
      callers.needing++;
      callers.needed_inside |= inside;
      if (inside || !callers.needed_at.file)
        callers.needed_at = receiver->datum->needed_at;
    } else if (receiver->datum->use != USE_NONE) {
      callers.opening++;
      callers.opened_inside |= inside;
    }
  }
  return callers;
}

static Span first_old_sender(const Traffic *traffic) {
  for (size_t i = 0; i < traffic->senders.count; i++)
    if (supply_of(&traffic->senders.items[i], traffic).old)
      return traffic->senders.items[i].site.span;
  return (Span){0};
}

static Reason objection_to_result(const Layout *layout) {
  const Traffic *traffic = layout->traffic;
  Supply supply = traffic->supply;
  Callers callers = count_callers(traffic);
  bool is_small = layout->form_count == 1 && layout->forms[0].count == 1;
  bool suits_recursion = callers.opened_inside && !callers.needed_inside;
  if (traffic->function->var->no_alloc && (supply.bare || !supply.old))
    return (Reason){0};
  if (!supply.bare && (supply.old || callers.needing > callers.opening))
    return (Reason){REASON_ALREADY_BOXED, first_old_sender(traffic)};
  if (callers.needing == 0 || suits_recursion || (is_small && callers.opening))
    return (Reason){0};
  if (supply.old || !supply.fresh)
    return (Reason){REASON_ALREADY_BOXED, first_old_sender(traffic)};
  // Each caller that needs the box now builds it, which takes more code but no more room.
  if (!is_small && (callers.needed_inside || 2 * callers.opening < callers.needing))
    return (Reason){REASON_CALLERS_NEED_BOX, callers.needed_at};
  return (Reason){0};
}

static void weigh(Scales *scales, Layout *layout) {
  if (layout->form_count && !layout_is_tuple(layout) && !layout->dropped) {
    Reason reason =
        layout->traffic->is_result ? objection_to_result(layout) : objection_to_parameter(layout);
    if (reason.kind != REASON_NONE)
      keep(scales, layout, reason);
  }
  for_each_field(scales, layout, weigh);
}

static void limit_width(Scales *scales, const Function *function) {
  Layout **params = scales->plan->conventions[function->number].params;
  size_t width = 0;
  Layout *widest = NULL;
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    width += layout_width(params[i]);
    if (!widest || layout_width(params[i]) > layout_width(widest))
      widest = params[i];
  }
  if (width > (function->is_join ? WIDEST_JOIN_POINT : WIDEST_WORKER) && layout_width(widest) > 1) {
    keep(scales, widest, (Reason){.kind = REASON_TOO_WIDE});
    limit_width(scales, function);
  }
}

// A local function in code that nothing uses was never walked, and is left as it is.
static void fix_if_unseen(Plan *plan, const Function *function) {
  Convention *convention = &plan->conventions[function->number];
  for (size_t i = 0; function->lambda && i < function->lambda->param_count; i++)
    if (!convention->params[i]->traffic->receivers.count)
      keep_box(convention->params[i], (Reason){.kind = REASON_NOT_CALLED});
}

void weigh_boxes(Plan *plan) {
  Scales scales = {.plan = plan, .usage = analyse_usage(plan), .changed = true};
  Function **functions = plan->index->functions.items;
  size_t count = plan->index->functions.count;
  for (int round = 0; round < MOST_ROUNDS && scales.changed; round++) {
    scales.changed = false;
    for (size_t i = 0; i < count; i++)
      fix_if_unseen(plan, functions[i]);
    // Supplies flow inward to local functions, and from callers to the callees before them.
    for (size_t i = 0; i < count; i++)
      for_each_layout(&scales, functions[i], tally);
    for (size_t i = count; i-- > 0;)
      for_each_layout(&scales, functions[i], tally);
    for (size_t i = 0; i < count; i++) {
      for_each_layout(&scales, functions[i], note_unused);
      for_each_layout(&scales, functions[i], weigh);
      if (functions[i]->lambda)
        limit_width(&scales, functions[i]);
    }
  }
  for (size_t i = 0; i < count; i++)
    for_each_layout(&scales, functions[i], note_unused);
}
