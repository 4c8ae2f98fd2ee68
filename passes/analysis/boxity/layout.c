// Proposes layouts. A box can go if its contents are sure to be there and its constructor is known:
// an argument must be strict or passed evaluated by every caller, and what is inside a result must
// be evaluated already.
#include "passes/analysis/boxity/layout.h"

#include "core/traverse.h"
#include "support/graph.h"

enum {
  DEEPEST_LAYOUT = 4,
  MOST_FORMS = 4,
  // Unused fields are dropped later, so an argument may start out wider than a worker can be.
  WIDEST_ARGUMENT = 40,
  WIDEST_RESULT = 10,
  // Each call gets a branch for each combination of constructors in the result.
  MOST_RESULT_BRANCHES = 6,
};

// What is known of a value that crosses a boundary.
typedef struct Subject Subject;
struct Subject {
  const Type *type;
  const Shape *shape;
  const Demand *demand;
  bool in_result;
  bool may_be_sum;
  const Subject *whole; // What it is a field of.
  bool is_declared;     // That field names its data type, and is not a parameter as in a pair.
  DataType *data;
  size_t depth;
};

typedef struct {
  Boxity *boxity;
  size_t room, branches;
} Proposal;

static Layout *propose(Proposal *proposal, Subject subject);

static Layout *layout_as_it_is(Arena *arena, const Type *type, Reason reason) {
  Layout *layout = NEW(arena, Layout);
  layout->type = type;
  if (type_is_lifted(type))
    layout->reason = reason;
  return layout;
}

static DataType *data_type_of(const Subject *subject) {
  const Demand *demand = subject->demand;
  if (subject->type->kind == TYPE_DATA)
    return subject->type->data;
  if (subject->shape->data)
    return subject->shape->data;
  // Every path that returns matches it with this constructor.
  return demand && demand->constructor && !demand->is_unproven ? demand->constructor->data : NULL;
}

static bool is_inside_itself(const Subject *subject) {
  for (const Subject *whole = subject->whole; whole && subject->is_declared; whole = whole->whole)
    if (whole->data == subject->data)
      return true;
  return false;
}

static bool is_possible(const Subject *subject, const Constructor *constructor) {
  return !subject->may_be_sum || shape_allows(subject->shape, constructor);
}

static ReasonKind objection_to_forms(const Proposal *proposal, const Subject *subject) {
  size_t forms = 0, fields = 0;
  bool recurs = false;
  for (size_t i = 0; i < subject->data->constructors.count && forms <= MOST_FORMS; i++) {
    const Constructor *constructor = subject->data->constructors.items[i];
    forms += is_possible(subject, constructor);
    for (size_t f = 0; is_possible(subject, constructor) && f < constructor->field_count;
         f++, fields++)
      recurs |= is_recursive_field(constructor, f);
  }
  if (fields == 0)
    return REASON_NO_FIELDS;
  bool is_at_hand = subject->shape->evaluated || demand_is_strict(subject->demand);
  if (subject->data->constructors.count > 1 && !subject->in_result &&
      (!subject->may_be_sum || recurs || !is_at_hand))
    return REASON_SEVERAL_CONSTRUCTORS;
  if (forms > MOST_FORMS || forms * proposal->branches > MOST_RESULT_BRANCHES ||
      fields > proposal->room || subject->depth >= DEEPEST_LAYOUT || is_inside_itself(subject))
    return REASON_TOO_WIDE;
  return REASON_NONE;
}

static ReasonKind objection(const Proposal *proposal, const Subject *subject) {
  if (subject->type->kind == TYPE_FUNCTION)
    return REASON_FUNCTION;
  if (subject->data && subject->data->is_class)
    return REASON_DICTIONARY;
  if (subject->shape->may_be_filler)
    return REASON_AS_BEFORE;
  ReasonKind of_type = subject->data ? objection_to_forms(proposal, subject) : REASON_UNKNOWN_TYPE;
  if (of_type != REASON_NONE)
    return of_type;
  if (!subject->shape->evaluated && !demand_is_strict(subject->demand))
    return subject->in_result ? REASON_LAZY_RESULT : REASON_LAZY_FIELD;
  return REASON_NONE;
}

static LayoutForm propose_form(Proposal *proposal, const Subject *whole, Constructor *constructor) {
  Boxity *boxity = proposal->boxity;
  LayoutForm form = {constructor, NULL,
                     constructor ? constructor->field_count : whole->type->arg_count};
  form.fields = NEW_ARRAY(boxity->arena, Layout *, form.count);
  for (size_t i = 0; i < form.count; i++) {
    bool is_strict = constructor && constructor->fields[i].strict;
    Subject field = {
        .type = constructor ? field_type_in(constructor, i, whole->type) : whole->type->args[i],
        .shape = shape_of_field(boxity->flow, whole->shape, constructor, i),
        .demand = demand_on_field(whole->demand, constructor, i),
        .in_result = whole->in_result,
        .may_be_sum = whole->may_be_sum,
        .whole = whole,
        .is_declared = constructor && constructor->fields[i].type->kind == TYPE_DATA,
        .depth = whole->depth + (constructor != NULL),
    };
    if (is_strict)
      field.shape = shape_evaluated(boxity->arena, field.shape, true);
    form.fields[i] = propose(proposal, field);
    form.fields[i]->is_strict_field = is_strict;
  }
  return form;
}

static void propose_forms(Proposal *proposal, const Subject *subject, Layout *layout) {
  layout->forms = NEW_ARRAY(proposal->boxity->arena, LayoutForm, MOST_FORMS);
  for (size_t i = 0; i < subject->data->constructors.count; i++) {
    Constructor *constructor = subject->data->constructors.items[i];
    if (is_possible(subject, constructor)) {
      layout->forms[layout->form_count++].constructor = constructor;
      proposal->room -= constructor->field_count;
    }
  }
  proposal->room++;
  proposal->branches *= layout->form_count;
  for (LayoutForm *form = layout->forms; form < layout->forms + layout->form_count; form++)
    *form = propose_form(proposal, subject, form->constructor);
}

static Layout *propose(Proposal *proposal, Subject subject) {
  Boxity *boxity = proposal->boxity;
  Layout *layout = layout_as_it_is(boxity->arena, subject.type, (Reason){0});
  if (subject.type->kind == TYPE_TUPLE) {
    layout->forms = NEW(boxity->arena, LayoutForm);
    layout->forms[layout->form_count++] = propose_form(proposal, &subject, NULL);
  }
  if (!type_is_lifted(subject.type))
    return layout;
  subject.data = data_type_of(&subject);
  if (subject.data && subject.type->kind == TYPE_VARIABLE && boxity->index->program->type_checked)
    layout->type = &subject.data->type;
  layout->must_evaluate = demand_is_strict(subject.demand) && !subject.shape->evaluated;
  layout->reason.kind = objection(proposal, &subject);
  if (layout->reason.kind == REASON_NONE)
    propose_forms(proposal, &subject, layout);
  return layout;
}

// Splitting a function that is only passed around would leave all its calls to the wrapper.
static ReasonKind objection_to_split(const Boxity *boxity, const Function *function) {
  const Var *var = function->var;
  if ((!function->called && !var->no_alloc) || var->soft)
    return REASON_NOT_CALLED;
  if (var->inlining == INLINE_ALWAYS && !function->recursive && function->escapes)
    return REASON_NOT_CALLED;
  if (demand_type_diverges(boxity->strictness->signatures[function->number].type))
    return REASON_NEVER_RETURNS;
  return REASON_NONE;
}

// Lists and trees are lazy on purpose, but a lazy Integer or Bool is more likely a leak.
static bool is_worth_a_warning(const Layout *layout, const Subject *subject) {
  ReasonKind kind = layout->reason.kind;
  if ((kind != REASON_SEVERAL_CONSTRUCTORS && kind != REASON_NO_FIELDS) ||
      subject->shape->evaluated || subject->demand)
    return false;
  const DataType *data = data_type_of(subject);
  for (size_t c = 0; c < data->constructors.count; c++)
    for (size_t i = 0; i < data->constructors.items[c]->field_count; i++)
      if (is_recursive_field(data->constructors.items[c], i))
        return false;
  return true;
}

// Note [Sums as arguments]
//
//   go count n = if n == 1 then count else go (count + 1) (next n)     -- over Integer
//
// A sum is passed as a tag and the fields of all its constructors, of which the unused ones are
// fillers. Those must stay beside their tag (Note [Fillers] in flow.c), so no closure may hold the
// parameter, and a function, unlike a join point, is given only bare fields in this way.
static bool is_held_by_closure(const UseIndex *index, const Var *var) {
  for (const Use *use = var_info(index, var)->uses; use; use = use->next)
    if (is_used_within(index, var, use, WITHIN_THUNK | WITHIN_FUNCTION) ||
        (use->kind == USE_ENTERED && use->match && is_held_by_closure(index, use->match->binder)))
      return true;
  return false;
}

static bool has_lifted_part(const Layout *layout) {
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      if (has_lifted_part(layout->forms[f].fields[i]))
        return true;
  return layout->form_count == 0 && type_is_lifted(layout->type);
}

// A sum inside a product waits until a round has made it a parameter of its own.
static Layout *propose_sum(Boxity *boxity, const Function *function, const Var *param,
                           Subject subject) {
  subject.may_be_sum = true;
  Layout *layout = propose(&(Proposal){boxity, WIDEST_RESULT, 1}, subject);
  if (layout->form_count == 0 || !layout_has_tag(layout))
    return layout->form_count ? layout : NULL;
  bool is_safe = boxity->unboxes_sums && (function->is_join || !has_lifted_part(layout)) &&
                 !is_held_by_closure(boxity->index, param);
  return is_safe ? layout : NULL;
}

static Layout *propose_parameter(Boxity *boxity, const Function *function, Var *param) {
  Proposal proposal = {boxity, WIDEST_ARGUMENT, 1};
  Subject subject = {.type = param->type, .shape = shape_of_atom(boxity->flow, atom_var(param))};
  if (boxity->trusts_strictness)
    subject.demand = boxity->strictness->demands[var_number(boxity->index, param)];
  Layout *layout = propose(&proposal, subject);
  Layout *sum = layout->reason.kind == REASON_SEVERAL_CONSTRUCTORS
                    ? propose_sum(boxity, function, param, subject)
                    : NULL;
  if (sum)
    return sum;
  if (layout->reason.kind == REASON_LAZY_FIELD)
    layout->reason = boxity->trusts_strictness ? reason_for_laziness(boxity, function, param)
                                               : (Reason){.kind = REASON_SWITCHED_OFF};
  else if (boxity->remarks && boxity->trusts_strictness && is_worth_a_warning(layout, &subject))
    layout->reason =
        (Reason){REASON_MAY_BE_THUNK, reason_for_laziness(boxity, function, param).where};
  return layout;
}

static void propose_parameters(Boxity *boxity, const Function *function) {
  WorkerLayouts *layouts = &boxity->workers[function->number];
  Reason fixed = {.kind = objection_to_split(boxity, function)};
  layouts->is_fixed = fixed.kind != REASON_NONE;
  layouts->params = NEW_ARRAY(boxity->arena, Layout *, function->lambda->param_count);
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    Var *param = function->lambda->params[i];
    layouts->params[i] = layouts->is_fixed ? layout_as_it_is(boxity->arena, param->type, fixed)
                                           : propose_parameter(boxity, function, param);
  }
}

// A worker has to do something after a call that returns in another layout than its own. So that
// no loop of tail calls starts to use the stack, the functions on one share their layout. A call of
// an unknown function may be on such a loop, and returns a box.
typedef struct {
  IndexVector *callees;
  Reason *unknown_calls;
} TailCalls;

static void find_tail_calls(const Boxity *boxity, TailCalls *calls, size_t caller,
                            const Expr *expr) {
  if (expr->kind == EXPR_APPLY && known_callee(boxity->index, expr))
    VECTOR_PUSH(boxity->arena, &calls->callees[caller], known_callee(boxity->index, expr)->number);
  else if (expr->kind == EXPR_APPLY && expr->call.result->kind != TYPE_NEVER)
    calls->unknown_calls[caller] = (Reason){REASON_UNKNOWN_TAIL_CALL, expr->span};
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    find_tail_calls(boxity, calls, caller, *expr_tail(expr, i));
}

static Reason unknown_call_in(const TailCalls *calls, IndexVector cycle) {
  for (size_t i = 0; i < cycle.count; i++) {
    IndexVector callees = calls->callees[cycle.items[i]];
    if (calls->unknown_calls[cycle.items[i]].kind != REASON_NONE)
      return calls->unknown_calls[cycle.items[i]];
    for (size_t c = 0; c < callees.count; c++)
      if (calls->unknown_calls[callees.items[c]].kind != REASON_NONE)
        return calls->unknown_calls[callees.items[c]];
  }
  return (Reason){0};
}

static Layout *propose_result(Boxity *boxity, IndexVector cycle, Reason fixed) {
  Subject subject = {
      .type = type_never(), .shape = &NO_SHAPE, .in_result = true, .may_be_sum = true};
  for (size_t i = 0; i < cycle.count; i++) {
    const Function *function = boxity->index->functions.items[cycle.items[i]];
    const Type *type = function->lambda->result;
    if (subject.type->kind == TYPE_NEVER || type->kind == TYPE_DATA)
      subject.type = type;
    subject.shape =
        shape_either(boxity->arena, subject.shape, boxity->flow->results[function->number].shape);
    if (boxity->workers[function->number].is_fixed)
      fixed = (Reason){.kind = objection_to_split(boxity, function)};
  }
  if (!subject.shape->inhabited || subject.type->kind == TYPE_NEVER)
    fixed = (Reason){.kind = REASON_NEVER_RETURNS};
  if (fixed.kind == REASON_NONE)
    return propose(&(Proposal){boxity, WIDEST_RESULT, 1}, subject);
  Layout *layout = layout_as_it_is(boxity->arena, subject.type, fixed);
  if (subject.type->kind == TYPE_TUPLE)
    layout->reason = fixed;
  return layout;
}

static bool has_result(const Function *function) {
  return function->lambda && !function->is_join;
}

static void propose_results(Boxity *boxity) {
  Function **functions = boxity->index->functions.items;
  size_t count = boxity->index->functions.count;
  TailCalls calls = {NEW_ARRAY(boxity->arena, IndexVector, count),
                     NEW_ARRAY(boxity->arena, Reason, count)};
  for (size_t i = 0; i < count; i++)
    if (has_result(functions[i]))
      find_tail_calls(boxity, &calls, i, functions[i]->lambda->body);

  Components cycles = strongly_connected(boxity->arena, calls.callees, count);
  for (size_t i = 0; i < cycles.count; i++) {
    IndexVector cycle = cycles.items[i].nodes;
    if (!has_result(functions[cycle.items[0]]))
      continue;
    Reason unknown_call = unknown_call_in(&calls, cycle);
    Layout *result = propose_result(boxity, cycle, unknown_call);
    for (size_t member = 0; member < cycle.count; member++) {
      calls.unknown_calls[cycle.items[member]] = unknown_call;
      boxity->workers[cycle.items[member]].result = result;
    }
  }
}

void propose_layouts(Boxity *boxity) {
  boxity->workers = NEW_ARRAY(boxity->arena, WorkerLayouts, boxity->index->functions.count);
  for (size_t i = 0; i < boxity->index->functions.count; i++)
    if (boxity->index->functions.items[i]->lambda)
      propose_parameters(boxity, boxity->index->functions.items[i]);
  propose_results(boxity);
}

void keep_box(Layout *layout, Reason reason) {
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      keep_box(layout->forms[f].fields[i], reason);
  layout->form_count = 0;
  layout->reason = reason;
}

size_t layout_width(const Layout *layout) {
  if (layout->dropped || type_rep(layout->type) == REP_VOID)
    return 0;
  size_t width = layout->form_count != 1;
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      width += layout_width(layout->forms[f].fields[i]);
  return width;
}

bool layout_has_tag(const Layout *layout) {
  for (size_t i = 0; layout->form_count == 1 && i < layout->forms[0].count; i++)
    if (layout_has_tag(layout->forms[0].fields[i]))
      return true;
  return layout->form_count > 1;
}

bool layout_is_tuple(const Layout *layout) {
  return layout->form_count && !layout->forms[0].constructor;
}

bool layout_changes(const Layout *layout) {
  if (!layout_is_tuple(layout))
    return layout->dropped || layout->form_count;
  for (size_t i = 0; i < layout->forms[0].count; i++)
    if (layout_changes(layout->forms[0].fields[i]))
      return true;
  return false;
}
