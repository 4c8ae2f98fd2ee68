// Worker/wrapper: split a function so that its callers pass and receive bare values.
//
//   f = \n -> body     ==>   f   = \n -> case n of I# i -> case $wf i of r -> I# r
//                            $wf = \i -> let n = I# i in case body of I# r -> r
//
// Every known call is replaced by the wrapper's body here and now, so the wrapper itself remains
// only if the function escapes. A join point changes in place, and has no result of its own.
//
// Leaves: boxes for canonicalize to cancel.
#include "core/edit.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "passes/unbox/convert.h"
#include "passes/unbox/unbox.h"
#include <string.h>

typedef struct {
  Var *worker;        // Null if the function is not split.
  const Type *result; // What the worker returns, or null if that does not change.
  Expr *wrapper;      // Null unless the function escapes.
  Lambda code;        // The worker's, whose body is still to be put at the end of `entry`.
  Sequence entry;
  bool takes_void;
} Split;

typedef struct {
  PassContext *context;
  Arena *arena;
  Boxity boxity;
  Split *splits; // By function number.
  Map sums;      // From a parameter to its UnboxedSum.
} Splitter;

static Expr *rewrite(Splitter *splitter, Expr *expr, const Function *returning);

static const WorkerLayouts *layouts_of(const Splitter *splitter, const Function *function) {
  return &splitter->boxity.workers[function->number];
}

static bool changes_result(const WorkerLayouts *layouts) {
  return layouts->result && layout_changes(layouts->result);
}

static bool changes_signature(const Function *function, const WorkerLayouts *layouts) {
  for (size_t i = 0; i < function->lambda->param_count; i++)
    if (layout_changes(layouts->params[i]))
      return true;
  return changes_result(layouts);
}

// Opens the arguments in `code`, and returns the call that is to end it.
static Expr *call_worker(Splitter *splitter, const Function *callee, const Atom *args,
                         Sequence *code) {
  Arena *arena = splitter->arena;
  const Split *split = &splitter->splits[callee->number];
  AtomVector passed = {0};
  for (size_t i = 0; i < callee->lambda->param_count; i++)
    open_argument(code, layouts_of(splitter, callee)->params[i], args[i], &passed);
  if (split->takes_void)
    VECTOR_PUSH(arena, &passed, atom_void());
  return expr_at(code->span, callee->is_join
                                 ? expr_jump(arena, split->worker, passed.items, passed.count)
                                 : expr_apply(arena, split->worker, passed.items, passed.count,
                                              split->code.result));
}

static Expr *as_before(Splitter *splitter, const Function *callee, Expr *call) {
  const WorkerLayouts *layouts = layouts_of(splitter, callee);
  return changes_result(layouts) ? rebuild_result(splitter->arena, layouts->result, call) : call;
}

static Expr *make_wrapper(Splitter *splitter, const Function *function) {
  Arena *arena = splitter->arena;
  const Lambda *lambda = function->lambda;
  Var **params = NEW_ARRAY(arena, Var *, lambda->param_count);
  for (size_t i = 0; i < lambda->param_count; i++)
    params[i] =
        var_new(arena, lambda->params[i]->name, lambda->params[i]->type, lambda->params[i]->span);
  Sequence code = {.arena = arena, .span = function->var->span};
  Expr *call =
      call_worker(splitter, function, atoms_of_vars(arena, params, lambda->param_count), &code);
  Expr *body = sequence_finish(&code, as_before(splitter, function, call));
  return expr_at(function->value->span,
                 expr_lambda(arena, params, lambda->param_count, body, lambda->result));
}

// The pragmas are about the function's code, so they move to the worker.
static Var *make_worker_variable(Arena *arena, Var *function, const Lambda *code) {
  Var *worker = var_copy(arena, function);
  // Core that has been printed and read again has lost its roles, but not its names.
  if (strncmp(function->name, "$w", strlen("$w")) != 0)
    worker->name = intern_format("$w%s", function->name);
  worker->role = ROLE_WORKER;
  worker->type = lambda_type(arena, code);
  if (worker->inlining == INLINE_ALWAYS)
    worker->inlining = INLINE_IF_IT_PAYS;
  function->inlining = INLINE_ALWAYS;
  function->activation = (Activation){ACTIVE_ALWAYS, 0};
  function->no_alloc = false;
  return worker;
}

static void split_function(Splitter *splitter, const Function *function) {
  Arena *arena = splitter->arena;
  const WorkerLayouts *layouts = layouts_of(splitter, function);
  Split *split = &splitter->splits[function->number];
  split->entry = (Sequence){.arena = arena, .span = function->var->span};
  VarVector params = {0};
  for (size_t i = 0; i < function->lambda->param_count; i++) {
    Layout *layout = layouts->params[i];
    Var *param = function->lambda->params[i];
    if (layout_has_tag(layout) && !layout->dropped) {
      remark_unboxed(splitter->context->remarks, param);
      map_put(splitter->context->scratch, &splitter->sums, param,
              unbox_sum(arena, layout, param, &params));
    } else {
      rebuild_parameter(&split->entry, layout, param, &params, splitter->context->remarks);
    }
  }

  // With no parameters it would be a value, which is shared, or if unlifted even run at once.
  split->takes_void = params.count == 0 && !function->is_join;
  if (split->takes_void)
    VECTOR_PUSH(arena, &params, void_parameter(arena, (Span){0}));
  split->result = changes_result(layouts) ? assign_slots(arena, layouts->result) : NULL;
  split->code = (Lambda){.params = params.items,
                         .param_count = params.count,
                         .result = split->result ? split->result : function->lambda->result};
  split->worker =
      function->is_join ? function->var : make_worker_variable(arena, function->var, &split->code);
  if (function->escapes)
    split->wrapper = make_wrapper(splitter, function);
  splitter->context->changed = true;
}

static Reason first_reason(const Layout *layout) {
  Reason reason = layout->form_count ? (Reason){0} : layout->reason;
  for (size_t f = 0; f < layout->form_count; f++)
    for (size_t i = 0; i < layout->forms[f].count; i++)
      if (reason.kind == REASON_NONE || reason.kind == REASON_NO_FIELDS)
        reason = first_reason(layout->forms[f].fields[i]);
  return reason;
}

static void plan_function(Splitter *splitter, const Function *function) {
  const WorkerLayouts *layouts = layouts_of(splitter, function);
  Remarks *remarks = splitter->context->remarks;
  bool is_wrapper = layouts->is_fixed && function->var->inlining == INLINE_ALWAYS;
  remark_function(remarks, is_wrapper ? NULL : function->var, function->lambda);
  if (layouts->result)
    remark_result(remarks, changes_result(layouts), first_reason(layouts->result));
  if (changes_signature(function, layouts))
    split_function(splitter, function);
  else
    for (size_t i = 0; i < function->lambda->param_count; i++)
      remark_boxed(remarks, function->lambda->params[i], layouts->params[i]->reason);
}

// Returns `value` in the way that the worker of `returning` does.
static Expr *as_result(Splitter *splitter, const Function *returning, Expr *value) {
  if (!returning)
    return value;
  return open_result(splitter->arena, layouts_of(splitter, returning)->result,
                     splitter->splits[returning->number].result, value);
}

static Expr *without_result(Splitter *splitter, Expr *value) {
  Arena *arena = splitter->arena;
  const Type *type = expr_type(arena, value);
  if (type->kind == TYPE_NEVER)
    return value;
  Var *binder = var_new(arena, intern("never"), type, value->span);
  return expr_at(value->span, expr_case(arena, value, binder, NULL, 0));
}

static Expr *rewrite_operation(Splitter *splitter, Expr *expr, const Function *returning) {
  const Function *callee = known_callee(splitter->boxity.index, expr);
  const Layout *own = returning ? layouts_of(splitter, returning)->result : NULL;
  const Layout *other = callee ? layouts_of(splitter, callee)->result : NULL;
  bool is_dead_end = never_returns(splitter->boxity.strictness, expr);
  Sequence code = {.arena = splitter->arena, .span = expr->span};
  bool is_split = callee && splitter->splits[callee->number].worker;
  Expr *call = is_split ? call_worker(splitter, callee, expr->call.args, &code) : expr;
  if (expr->kind == EXPR_JUMP || (own && other && same_layout(own, other)))
    return sequence_finish(&code, call);
  if (own && is_dead_end)
    return sequence_finish(&code, without_result(splitter, call));
  Expr *value = is_split ? as_before(splitter, callee, call) : call;
  return sequence_finish(&code, as_result(splitter, returning, value));
}

// The lambda keeps its old parameters until all calls have been recognised by their number.
static void rewrite_binding(Splitter *splitter, Binding *binding, const Function *returning) {
  const Function *function = function_named(splitter->boxity.index, binding->var);
  if (!function || !function->lambda) {
    binding->value = rewrite(splitter, binding->value, NULL);
    return;
  }
  Split *split = &splitter->splits[function->number];
  if (!function->is_join)
    returning = split->result ? function : NULL;
  function->lambda->body = rewrite(splitter, function->lambda->body, returning);
  if (!split->worker)
    return;
  Lambda *code = &split->code;
  binding->var = split->worker;
  binding->value =
      expr_at(function->value->span,
              expr_lambda(splitter->arena, code->params, code->param_count,
                          sequence_finish(&split->entry, function->lambda->body), code->result));
}

// Rewrites the bindings in place, and returns the wrappers that have to stand beside them.
static BindingVector rewrite_bindings(Splitter *splitter, Binding *bindings, size_t count,
                                      const Function *returning) {
  BindingVector wrappers = {0};
  for (size_t i = 0; i < count; i++) {
    const Function *function = function_named(splitter->boxity.index, bindings[i].var);
    rewrite_binding(splitter, &bindings[i], returning);
    if (function && splitter->splits[function->number].wrapper)
      VECTOR_PUSH(splitter->arena, &wrappers,
                  (Binding){function->var, splitter->splits[function->number].wrapper});
  }
  return wrappers;
}

static void rewrite_let(Splitter *splitter, Let *let, const Function *returning) {
  BindingVector wrappers = rewrite_bindings(splitter, let->bindings, let->count, returning);
  let->body = rewrite(splitter, let->body, returning);
  if (wrappers.count && !let->recursive) {
    let->body = expr_let(splitter->arena, wrappers.items->var, wrappers.items->value, let->body);
  } else if (wrappers.count) {
    for (size_t i = 0; i < let->count; i++)
      VECTOR_PUSH(splitter->arena, &wrappers, let->bindings[i]);
    let->bindings = wrappers.items;
    let->count = wrappers.count;
  }
}

// `returning` is the function whose result this expression is, if that result changes.
static Expr *rewrite(Splitter *splitter, Expr *expr, const Function *returning) {
  if (expr->kind == EXPR_LET || expr->kind == EXPR_JOIN) {
    rewrite_let(splitter, &expr->let, returning);
  } else if (expr->kind == EXPR_CASE) {
    for (size_t i = 0; i < expr_child_count(expr); i++)
      *expr_child(expr, i) = rewrite(splitter, *expr_child(expr, i), i ? returning : NULL);
  } else if (expr->kind == EXPR_LAMBDA) {
    expr->lambda.body = rewrite(splitter, expr->lambda.body, NULL);
  } else {
    return rewrite_operation(splitter, expr, returning);
  }
  return expr;
}

static void split_all(PassContext *context, bool unboxes_sums) {
  Program *program = context->program;
  const UseIndex *index = index_uses(context->scratch, context->program);
  Flow *flow = analyse_flow(index, FLOW_AS_WRITTEN);
  Splitter splitter = {
      .context = context,
      .arena = program->arena,
      .boxity = {.arena = context->scratch,
                 .index = index,
                 .strictness = analyse_strictness(flow, context->remarks != NULL),
                 .flow = flow,
                 .remarks = context->remarks,
                 .unboxes_sums = unboxes_sums,
                 .trusts_strictness = pass_enabled(context, "demand")},
      .splits = NEW_ARRAY(context->scratch, Split, index->functions.count),
  };
  propose_layouts(&splitter.boxity);
  weigh_boxes(&splitter.boxity);

  remark_new_round(context->remarks);
  for (size_t i = 0; i < index->functions.count; i++)
    if (index->functions.items[i]->lambda)
      plan_function(&splitter, index->functions.items[i]);
  BindingVector wrappers =
      rewrite_bindings(&splitter, program->bindings.items, program->bindings.count, NULL);
  for (size_t i = 0; i < wrappers.count; i++)
    program_define(program, wrappers.items[i].var, wrappers.items[i].value);
  for (size_t i = 0; i < program->bindings.count && splitter.sums.entries.count; i++)
    rebuild_sums_at_uses(program->arena, context->scratch, &splitter.sums,
                         program->bindings.items[i].value);
}

void split_workers(PassContext *context) {
  split_all(context, false);
}

void unbox_sums(PassContext *context) {
  split_all(context, true);
}
