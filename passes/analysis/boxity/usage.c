// One walk over the program ties values to the layouts that they cross. From then on a use spreads
// along those ties alone: from a value to its fields, from a parameter to its arguments, and from
// a `let` to the code that defines it. Each value rises through the few kinds of use just once.
#include "passes/analysis/boxity/usage.h"

#include "core/inspect.h"
#include "core/traverse.h"

// In a summary of an expression, the bits below this one are the loops that it may continue.
enum { RETURNS_BIT = 63 };
static const uint64_t MAY_RETURN = (uint64_t)1 << RETURNS_BIT;

struct Usage {
  Plan *plan;
  Arena *arena;
  Datum **data;       // By variable number.
  uint64_t *entering; // By function number: what a call or a jump adds to a summary.
  Map summaries;
};

// Where an expression's result goes: into a layout, or if that is null, to someone who needs it.
static void walk(Usage *usage, Expr *expr, Site site, Layout *result);

static uint64_t loop_bit(unsigned depth) {
  return depth ? (uint64_t)1 << (depth - 1) % RETURNS_BIT : 0;
}

typedef struct {
  const Usage *usage;
  uint64_t loops;
} LoopSearch;

static void note_loop(void *context, Var *var) {
  LoopSearch *search = context;
  if (function_named(search->usage->plan->index, var))
    search->loops |=
        search->usage->entering[function_named(search->usage->plan->index, var)->number];
}

static uint64_t summarise(Usage *usage, const Expr *expr, unsigned depth);

static uint64_t summarise_group(Usage *usage, const Let *let, unsigned depth) {
  uint64_t loops = 0;
  for (size_t i = 0; let->recursive && i < let->count; i++)
    if (function_named(usage->plan->index, let->bindings[i].var))
      usage->entering[function_named(usage->plan->index, let->bindings[i].var)->number] =
          loop_bit(depth + 1);
  for (size_t i = 0; i < let->count; i++) {
    const Function *function = function_named(usage->plan->index, let->bindings[i].var);
    const Expr *code = function ? function->lambda->body : let->bindings[i].value;
    uint64_t own = summarise(usage, code, depth + (function && let->recursive)) & ~MAY_RETURN;
    loops |= function ? 0 : own;
    if (function)
      usage->entering[function->number] |= own;
  }
  return loops;
}

static uint64_t summarise(Usage *usage, const Expr *expr, unsigned depth) {
  uint64_t summary = 0;
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    summary = summarise_group(usage, &expr->let, depth);
    summary |= summarise(usage, expr->let.body, depth);
  } else if (expr->kind == EXPR_CASE) {
    for (size_t i = 0; i < expr->match.alt_count; i++)
      summary |= summarise(usage, expr->match.alts[i].body, depth);
    summary |= summarise(usage, expr->match.scrutinee, depth) & ~MAY_RETURN;
  } else if (expr->kind == EXPR_LAMBDA) {
    summary = summarise(usage, expr->lambda.body, depth) | MAY_RETURN;
  } else {
    LoopSearch search = {usage, 0};
    for_each_operand(expr, note_loop, &search);
    const Function *callee = known_callee(usage->plan->index, expr);
    bool fails =
        callee ? demand_type_diverges(usage->plan->strictness->signatures[callee->number].type)
               : never_returns(usage->plan->strictness, expr);
    summary = search.loops | (fails ? 0 : MAY_RETURN);
  }
  if (summary != MAY_RETURN)
    map_put(usage->arena, &usage->summaries, expr, COPY_ARRAY(usage->arena, uint64_t, &summary, 1));
  return summary;
}

static uint64_t summary_of(const Usage *usage, const Expr *expr) {
  const uint64_t *summary = map_get(&usage->summaries, expr);
  return summary ? *summary : MAY_RETURN;
}

// Returns the site of code that runs together with `expr`.
static Site alongside(const Usage *usage, Site site, const Expr *expr) {
  site.repeating |= summary_of(usage, expr) & ~MAY_RETURN;
  return site;
}

static Datum *datum_new(Usage *usage, Source source, const Site *site) {
  Datum *datum = NEW(usage->arena, Datum);
  datum->source = source;
  datum->site = *site;
  return datum;
}

static void set_datum(Usage *usage, const Var *var, Datum *datum) {
  usage->data[var_number(usage->plan->index, var)] = datum;
}

static Datum *datum_of(Usage *usage, Atom atom, const Site *site) {
  if (atom.kind == ATOM_VAR && !atom.var->top_level)
    return usage->data[var_number(usage->plan->index, atom.var)];
  bool is_thunk = atom.kind == ATOM_VAR && !is_bound_to_value(usage->plan->index, atom.var);
  return datum_new(usage, is_thunk ? SOURCE_HEAP : SOURCE_CONSTANT, site);
}

static void mark(Usage *usage, Datum *datum, Use use, Span span);

static void need_box(Usage *usage, Datum *datum, const Site *site) {
  uint64_t loop = loop_bit(datum->site.depth);
  Use use = site->is_failing                    ? USE_BOX_TO_FAIL
            : loop && !(site->repeating & loop) ? USE_BOX_AT_EXIT
                                                : USE_BOX;
  mark(usage, datum, use, site->span);
}

static void charge_sender(Usage *usage, const Layout *layout, Crossing sender) {
  if (layout->form_count)
    mark(usage, sender.datum, USE_CONTENTS, sender.site.span);
  else
    need_box(usage, sender.datum, &sender.site);
}

static bool is_wanted(const Layout *layout) {
  return layout->traffic->is_result || layout->traffic->receivers.items[0].datum->use != USE_NONE;
}

void usage_after_keeping(Usage *usage, Layout *layout) {
  for (size_t i = 0; is_wanted(layout) && i < layout->traffic->senders.count; i++)
    charge_sender(usage, layout, layout->traffic->senders.items[i]);
}

static void mark(Usage *usage, Datum *datum, Use use, Span span) {
  if (use <= datum->use)
    return;
  bool is_first = datum->use == USE_NONE;
  datum->use = use;
  datum->needed_at = span;
  for (size_t c = 0; use > USE_CONTENTS && c < datum->contents.count; c++)
    for (size_t i = 0; i < datum->contents.items[c].count; i++)
      mark(usage, datum->contents.items[c].fields[i], use, span);
  if (is_first && datum->layout && !datum->layout->traffic->is_result)
    usage_after_keeping(usage, datum->layout);
  if (is_first && datum->pending)
    walk(usage, datum->pending, datum->site, NULL);
}

static Datum **add_contents(Usage *usage, Datum *datum, const Constructor *constructor,
                            size_t count) {
  Contents contents = {constructor, NEW_ARRAY(usage->arena, Datum *, count), count};
  VECTOR_PUSH(usage->arena, &datum->contents, contents);
  return contents.fields;
}

// Returns the fields that the value has if it is built with `constructor`.
static Datum **fields_of(Usage *usage, Datum *datum, const Constructor *constructor, size_t count) {
  for (size_t c = 0; c < datum->contents.count; c++)
    if (datum->contents.items[c].constructor == constructor)
      return datum->contents.items[c].fields;
  bool is_real = datum->source == SOURCE_HEAP || (datum->layout && !datum->layout->form_count);
  Datum **fields = add_contents(usage, datum, constructor, count);
  for (size_t i = 0; i < count; i++) {
    fields[i] = datum_new(usage, is_real ? SOURCE_HEAP : SOURCE_CONSTANT, &datum->site);
    fields[i]->use = datum->use > USE_CONTENTS ? datum->use : USE_NONE;
  }
  return fields;
}

static Datum *receive(Usage *usage, Layout *layout, const Site *site) {
  Datum *datum = datum_new(usage, SOURCE_LAYOUT, site);
  datum->layout = layout;
  VECTOR_PUSH(usage->arena, &layout->traffic->receivers, (Crossing){datum, *site});
  for (size_t f = 0; f < layout->form_count; f++) {
    const Form *form = &layout->forms[f];
    Datum **fields = add_contents(usage, datum, form->constructor, form->count);
    for (size_t i = 0; i < form->count; i++)
      fields[i] = receive(usage, form->fields[i], site);
  }
  return datum;
}

static void send(Usage *usage, Datum *datum, Layout *layout, const Site *site) {
  if (!layout) {
    need_box(usage, datum, site);
    return;
  }
  Crossing sender = {datum, *site};
  VECTOR_PUSH(usage->arena, &layout->traffic->senders, sender);
  if (is_wanted(layout))
    charge_sender(usage, layout, sender);
  for (size_t f = 0; f < layout->form_count; f++) {
    const Form *form = &layout->forms[f];
    Datum **fields = fields_of(usage, datum, form->constructor, form->count);
    for (size_t i = 0; i < form->count; i++)
      send(usage, fields[i], form->fields[i], site);
  }
}

static Datum *construct(Usage *usage, const Expr *expr, const Site *site) {
  Datum *datum = datum_new(usage, SOURCE_BUILT, site);
  const Call *call = &expr->call;
  Datum **fields = add_contents(usage, datum, expr->kind == EXPR_TUPLE ? NULL : call->constructor,
                                call->arg_count);
  for (size_t i = 0; i < call->arg_count; i++)
    fields[i] = datum_of(usage, call->args[i], site);
  return datum;
}

// Walks an operation, and returns its result.
static Datum *operate(Usage *usage, const Expr *expr, const Site *site) {
  if (expr->kind == EXPR_ATOM)
    return datum_of(usage, expr->atom, site);
  if (expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_TUPLE)
    return construct(usage, expr, site);
  const Call *call = &expr->call;
  const Function *callee = known_callee(usage->plan->index, expr);
  const Convention *convention = callee ? &usage->plan->conventions[callee->number] : NULL;
  if (expr->kind == EXPR_APPLY || expr->kind == EXPR_JUMP)
    need_box(usage, datum_of(usage, atom_var(call->function), site), site);
  for (size_t i = 0; i < call->arg_count; i++)
    send(usage, datum_of(usage, call->args[i], site), callee ? convention->params[i] : NULL, site);
  if (expr->kind == EXPR_JUMP || never_returns(usage->plan->strictness, expr))
    return datum_new(usage, SOURCE_CONSTANT, site);
  return callee ? receive(usage, convention->result, site) : datum_new(usage, SOURCE_HEAP, site);
}

static Site inside(Site site, const Function *function) {
  site.function = function;
  if (function->recursive || !function->is_join)
    site.scope = function;
  if (function->recursive)
    site.repeating &= ~loop_bit(++site.depth);
  return site;
}

static void receive_parameters(Usage *usage, const Function *function, const Site *site) {
  const Convention *convention = &usage->plan->conventions[function->number];
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    Var *param = function->lambda->params[i];
    Datum *datum = receive(usage, convention->params[i], site);
    set_datum(usage, param, datum);
    if (convention->is_fixed || type_rep(param->type) == REP_VOID)
      datum->use = USE_BOX;
  }
}

static Datum *defer(Usage *usage, Expr *code, const Site *site) {
  Datum *datum = datum_new(usage, SOURCE_HEAP, site);
  datum->pending = code;
  return datum;
}

static void walk_let(Usage *usage, Expr *expr, Site site, Layout *result) {
  const Binding *first = expr->let.bindings, *end = first + expr->let.count;
  Site whole = alongside(usage, site, expr);
  for (const Binding *binding = first; binding < end; binding++) {
    const Function *function = function_named(usage->plan->index, binding->var);
    Site own = function ? inside(function->is_join ? site : whole, function) : whole;
    if (function)
      receive_parameters(usage, function, &own);
    bool is_built = binding->value->kind == EXPR_CONSTRUCT && !expr->let.recursive;
    set_datum(usage, binding->var,
              is_built ? construct(usage, binding->value, &own)
                       : defer(usage, expr->kind == EXPR_JOIN ? NULL : binding->value, &own));
  }
  for (const Binding *binding = first; binding < end; binding++) {
    if (expr->kind == EXPR_JOIN)
      walk(usage, binding->value->lambda.body,
           inside(site, function_named(usage->plan->index, binding->var)), result);
    else
      site = alongside(usage, site, binding->value);
  }
  walk(usage, expr->let.body, site, result);
}

static Datum *walk_scrutinee(Usage *usage, Case *match, Site site) {
  Expr *scrutinee = match->scrutinee;
  if (span_is_users(scrutinee->span))
    site.span = scrutinee->span;
  if (is_droppable(scrutinee) && match->alt_count == 1 && match->alts[0].kind == ALT_DEFAULT)
    return defer(usage, scrutinee, &site);
  if (scrutinee->kind != EXPR_ATOM && !expr_is_call(scrutinee)) {
    walk(usage, scrutinee, site, NULL);
    return datum_new(usage, SOURCE_HEAP, &site);
  }
  Datum *datum = operate(usage, scrutinee, &site);
  mark(usage, datum, USE_CONTENTS, site.span);
  return datum;
}

static void walk_case(Usage *usage, Expr *expr, Site site, Layout *result) {
  Case *match = &expr->match;
  Datum *datum = walk_scrutinee(usage, match, alongside(usage, site, expr));
  set_datum(usage, match->binder, datum);
  site = alongside(usage, site, match->scrutinee);
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    const Constructor *constructor = alt->kind == ALT_CONSTRUCTOR ? alt->constructor : NULL;
    Datum **fields = alt->var_count ? fields_of(usage, datum, constructor, alt->var_count) : NULL;
    for (size_t i = 0; i < alt->var_count; i++)
      set_datum(usage, alt->vars[i], fields[i]);
    walk(usage, alt->body, site, result);
  }
}

static void walk_lambda(Usage *usage, const Expr *expr, Site site) {
  const Lambda *lambda = &expr->lambda;
  const Function *function = parameter_owner(usage->plan->index, lambda->params[0]);
  if (!function)
    site.scope = lambda;
  for (size_t i = 0; !function && i < lambda->param_count; i++)
    set_datum(usage, lambda->params[i], datum_new(usage, SOURCE_HEAP, &site));
  walk(usage, lambda->body, site,
       function ? usage->plan->conventions[function->number].result : NULL);
}

// A tail call that returns in the caller's own layout hands nothing over.
static void walk_operation(Usage *usage, const Expr *expr, Site site, Layout *result) {
  site = alongside(usage, site, expr);
  const Function *callee = known_callee(usage->plan->index, expr);
  Datum *datum = operate(usage, expr, &site);
  if (callee && datum->layout && datum->layout == result)
    datum->source = SOURCE_CONSTANT;
  else
    send(usage, datum, result, &site);
}

static void walk(Usage *usage, Expr *expr, Site site, Layout *result) {
  if (span_is_users(expr->span))
    site.span = expr->span;
  site.is_failing |= !(summary_of(usage, expr) & MAY_RETURN);
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN)
    walk_let(usage, expr, site, result);
  else if (expr->kind == EXPR_CASE)
    walk_case(usage, expr, site, result);
  else if (expr->kind == EXPR_LAMBDA)
    walk_lambda(usage, expr, site);
  else
    walk_operation(usage, expr, site, result);
}

static void add_traffic(Arena *arena, Layout *layout, const Function *function, bool is_result) {
  layout->traffic = NEW(arena, Traffic);
  *layout->traffic = (Traffic){.function = function, .is_result = is_result};
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      add_traffic(arena, layout->forms[f].fields[i], function, is_result);
}

static void prepare_function(Usage *usage, const Function *function) {
  const Convention *convention = &usage->plan->conventions[function->number];
  for (size_t i = 0; i < function->lambda->param_count; i++)
    add_traffic(usage->arena, convention->params[i], function, false);
  if (convention->result && !convention->result->traffic)
    add_traffic(usage->arena, convention->result, function, true);
  if (function == function->top) {
    Site site = inside((Site){0}, function);
    receive_parameters(usage, function, &site);
  }
}

// Callers that cannot be seen pass boxes that exist, and need the box of the result.
static void add_unknown_caller(Usage *usage, const Function *function) {
  const Convention *convention = &usage->plan->conventions[function->number];
  Site nowhere = {0};
  for (size_t i = 0; i < function->lambda->param_count; i++)
    if (convention->params[i]->traffic->receivers.count)
      send(usage, datum_new(usage, SOURCE_HEAP, &nowhere), convention->params[i], &nowhere);
  need_box(usage, receive(usage, convention->result, &nowhere), &nowhere);
}

// The members of a top-level recursive group are the outermost loop, while the group is read.
static void set_entering(Usage *usage, const Function *member, uint64_t loops) {
  for (size_t i = member->group_start; member->recursive && i < member->group_end; i++) {
    const Function *function = usage->plan->index->functions.items[i];
    if (function == function->top)
      usage->entering[i] = loops;
  }
}

static void walk_group(Usage *usage, const Function *first) {
  Function **functions = usage->plan->index->functions.items;
  set_entering(usage, first, loop_bit(1));
  for (size_t i = first->group_start; i < first->group_end; i++)
    if (functions[i] == functions[i]->top)
      summarise(usage, functions[i]->value, first->recursive);
  set_entering(usage, first, 0);
  for (size_t i = first->group_start; i < first->group_end; i++)
    if (functions[i] == functions[i]->top)
      walk(usage, functions[i]->value, inside((Site){0}, functions[i]), NULL);
}

Usage *analyse_usage(Plan *plan) {
  Function **functions = plan->index->functions.items;
  size_t count = plan->index->functions.count;
  Usage *usage = NEW(plan->arena, Usage);
  *usage = (Usage){.plan = plan,
                   .arena = plan->arena,
                   .data = NEW_ARRAY(plan->arena, Datum *, plan->index->vars.count),
                   .entering = NEW_ARRAY(plan->arena, uint64_t, count)};
  for (size_t i = 0; i < count; i++)
    if (functions[i]->lambda)
      prepare_function(usage, functions[i]);
  for (size_t i = 0; i < count; i = functions[i]->group_end)
    walk_group(usage, functions[i]);
  for (size_t i = 0; i < count; i++)
    if (functions[i]->lambda && functions[i]->escapes)
      add_unknown_caller(usage, functions[i]);
  return usage;
}
