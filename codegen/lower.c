// Lowering expressions. Each is lowered toward a destination: a Label that takes its result, or
// none, which means that the function returns it.
#include "codegen/lower.h"
#include "codegen/debug.h"
#include "codegen/foreign.h"
#include "codegen/label.h"
#include "codegen/match.h"
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/primop.h"
#include "codegen/profile.h"
#include "codegen/stubs.h"
#include "core/inspect.h"

static void lower(Emitter *emitter, const Expr *expr, Label *next);

static const LiveSet *live_at(const Label *next) {
  static const LiveSet NOTHING;
  return next ? &next->live : &NOTHING;
}

// What is emitted next belongs to this expression, for profiles and debuggers.
static void move_to(Emitter *emitter, const Expr *expr) {
  emitter->place = better_place(emitter->place, expr->span);
  locate(emitter, expr);
}

// A thunk runs between two heap checks of `force`, so only its loops need their own.
static bool checks_heap(const Emitter *emitter) {
  return emitter->code->lambda != NULL;
}

static bool same_types(IrValues left, IrValues right) {
  for (size_t i = 0; i < left.count && i < right.count; i++)
    if (LLVMTypeOf(left.items[i].llvm) != LLVMTypeOf(right.items[i].llvm))
      return false;
  return left.count == right.count;
}

// Types can disagree only where one of them says that control never comes this way.
static bool ends_unless(Emitter *emitter, bool reachable) {
  if (!reachable)
    LLVMBuildUnreachable(emitter->builder);
  return !reachable;
}

static void deliver(Emitter *emitter, IrValues values, Label *next) {
  IrValues expected = next ? next->params : code_results(emitter->module, emitter->code);
  if (ends_unless(emitter, same_types(values, expected)))
    return;
  if (next) {
    jump_to(emitter, next, values);
    return;
  }
  if (checks_heap(emitter))
    check_and_return(emitter, values);
  else
    emit_return(emitter, values);
}

// A call whose operands have been read.
typedef struct {
  Callee callee;
  IrValues args, results;
  Srt *srt; // What the callee's code needs.
  bool returns, is_direct, leaves_users_code;
} Invocation;

static Invocation prepare_call(Emitter *emitter, const Expr *expr) {
  const Call *call = &expr->call;
  IrModule *module = emitter->module;
  Code *code =
      known_callee(emitter->plan->uses, expr) ? plan_of(emitter->plan, call->function)->code : NULL;
  Invocation invocation = {.returns = call->result->kind != TYPE_NEVER, .is_direct = code != NULL};
  invocation.leaves_users_code =
      span_is_users(emitter->code->owner->span) && !(code && span_is_users(code->owner->span));
  if (!code || takes_closure(code)) {
    bool needed = !code || code->captured.count;
    LLVMValueRef closure =
        needed ? read_var(emitter, call->function) : LLVMGetPoison(module->word_type);
    invocation.args = single_value(emitter->arena, closure, true);
  }
  IrValues args = read_atoms(emitter, call->args, call->arg_count);
  for (size_t i = 0; i < args.count; i++)
    VECTOR_PUSH(emitter->arena, &invocation.args, args.items[i]);
  if (code) {
    invocation.callee = (Callee){code->function, code->convention};
    invocation.results = code_results(module, code);
    invocation.srt = code->captured.srt;
    invocation.returns &= code->lambda->result->kind != TYPE_NEVER;
  } else {
    invocation.callee =
        unknown_callee(emitter, invocation.args.items->llvm, call->args, call->arg_count);
    invocation.results = placeholders(module, call->result);
  }
  return invocation;
}

static bool finish_call(Emitter *emitter, Invocation call, const LiveSet *after,
                        IrValues *results) {
  int64_t top = 0;
  if (!call.callee.convention->leaf)
    top = save_roots(emitter, after, checks_heap(emitter) ? &call.args : NULL, call.srt);
  *results = emit_call(emitter, call.callee, top, call.args, call.results);
  return !ends_unless(emitter, call.returns);
}

static void call_and_return(Emitter *emitter, Invocation call) {
  IrValues results = {0};
  if (finish_call(emitter, call, live_at(NULL), &results))
    deliver(emitter, results, NULL);
}

// Note [Frames for a backtrace]
//
//   third xs = xs !! 2
//
// If this is a jump, a failure in `!!` has no line of the user's to show. So with -g it is a call,
// provided that the stack stays bounded. It does if the callee never returns, or has another
// convention and so is on no cycle with its caller. Unoptimised code also asks at run time.
static bool keeps_frame(Emitter *emitter, Invocation call) {
  const IrModule *module = emitter->module;
  if (!module->options->debug_info || !call.leaves_users_code)
    return false;
  if (call.is_direct && (!call.returns || call.callee.convention != emitter->convention))
    return true;
  if (module->options->level == 0) {
    LLVMValueRef room = call_runtime(emitter, "corec_stack_is_shallow", module->word_type, NULL, 0);
    LLVMBasicBlockRef deep =
        branch_if(emitter, compare_with(emitter, LLVMIntNE, room, 0), 0, "shallow", "deep");
    RootFrame frame = emitter->frame;
    restore_frame(emitter, frame);
    call.args.items = COPY_ARRAY(emitter->arena, IrValue, call.args.items, call.args.count);
    call_and_return(emitter, call);
    continue_in(emitter, deep);
    restore_frame(emitter, frame);
  }
  return false;
}

static void finish_tail_call(Emitter *emitter, Invocation call) {
  if (!can_tail_call(emitter, call.callee) || keeps_frame(emitter, call)) {
    call_and_return(emitter, call);
    return;
  }
  if (checks_heap(emitter))
    check_heap(emitter, &(LiveSet){.srt = call.srt}, &call.args);
  emit_tail_call(emitter, call.callee, call.args);
}

static bool is_simple(const Expr *expr) {
  return expr->kind == EXPR_ATOM || (expr_is_call(expr) && expr->kind != EXPR_JUMP);
}

// Emits an expression that has no branches of its own. Returns false if it does not return.
static bool compute(Emitter *emitter, const Expr *expr, const LiveSet *after, IrValues *results) {
  move_to(emitter, expr);
  if (expr->kind == EXPR_ATOM) {
    if (needs_evaluation(expr->atom) && !plan_of(emitter->plan, expr->atom.var)->is_tested)
      *results = single_value(emitter->arena, evaluate(emitter, expr->atom.var, after), true);
    else
      *results = read_atoms(emitter, &expr->atom, 1);
    return !ends_unless(emitter, atom_type(expr->atom)->kind != TYPE_NEVER);
  }
  const Call *call = &expr->call;
  if (expr->kind == EXPR_APPLY ||
      (expr->kind == EXPR_CONSTRUCT && !is_character_box(call->constructor)))
    note(emitter, "%s", core_text(emitter->module, expr));
  if (expr->kind == EXPR_APPLY)
    return finish_call(emitter, prepare_call(emitter, expr), after, results);
  *results = read_atoms(emitter, call->args, call->arg_count);
  if (expr->kind == EXPR_PRIMOP && call->primop == PRIM_SUSPENDED_CALL)
    *results = open_suspended_call(emitter, atom_as_var(call->args[0]), results->items[1].llvm);
  else if (expr->kind == EXPR_PRIMOP)
    *results = emit_primop(emitter, call->primop, *results, after);
  else if (expr->kind == EXPR_FOREIGN)
    *results = emit_foreign_call(emitter, call->foreign, *results, after);
  else if (expr->kind == EXPR_CONSTRUCT)
    *results =
        single_value(emitter->arena, build_constructor(emitter, call->constructor, *results), true);
  return expr->kind != EXPR_PRIMOP || primop_info(call->primop)->result->kind != TYPE_NEVER;
}

static void lower_simple(Emitter *emitter, const Expr *expr, Label *next) {
  IrModule *module = emitter->module;
  IrValues results = {0};
  if (!next && expr->kind == EXPR_APPLY) {
    note(emitter, "tail call: %s", core_text(module, expr));
    finish_tail_call(emitter, prepare_call(emitter, expr));
  } else if (!next && expr->kind == EXPR_ATOM && needs_evaluation(expr->atom) &&
             emitter->convention == module->generic) {
    note(emitter, "evaluate %s, whose value is the result", expr->atom.var->name);
    emit_tail_call(emitter, tail_force_stub(module), read_atoms(emitter, &expr->atom, 1));
  } else if (compute(emitter, expr, live_at(next), &results)) {
    deliver(emitter, results, next);
  }
}

// Returns the object that a binding allocates. It has no Info if there is none.
static Blueprint blueprint_of(IrModule *module, Binding binding) {
  const VarPlan *planned = plan_of(module->plan, binding.var);
  if (!allocates(module->plan, binding.var))
    return (Blueprint){0};
  return planned->code ? closure_blueprint(module, planned->code)
                       : constructor_blueprint(module, binding.value->call.constructor);
}

static IrValues contents_of(Emitter *emitter, Binding binding) {
  const VarPlan *planned = plan_of(emitter->plan, binding.var);
  if (!planned->code)
    return read_atoms(emitter, binding.value->call.args, binding.value->call.arg_count);
  Atom *captured = atoms_of_vars(emitter->arena, planned->free.vars, planned->free.count);
  return read_atoms(emitter, captured, planned->free.count);
}

static LLVMValueRef value_without_object(Emitter *emitter, Binding binding) {
  if (plan_of(emitter->plan, binding.var)->code)
    return static_closure(emitter->module, plan_of(emitter->plan, binding.var)->code);
  if (binding.value->kind == EXPR_ATOM)
    return constant_atom(emitter->module, binding.value->atom).llvm;
  return build_constructor(emitter, binding.value->call.constructor, contents_of(emitter, binding));
}

// Binds every variable before it fills any object, since they may refer to one another.
static void allocate_group(Emitter *emitter, const Let *let) {
  Blueprint *blueprints = NEW_ARRAY(emitter->arena, Blueprint, let->count);
  LLVMValueRef *addresses = NEW_ARRAY(emitter->arena, LLVMValueRef, let->count);
  for (size_t i = 0; i < let->count; i++) {
    Binding binding = let->bindings[i];
    blueprints[i] = blueprint_of(emitter->module, binding);
    if (!blueprints[i].info) {
      bind_value(emitter, binding.var, value_without_object(emitter, binding));
      continue;
    }
    Span place = better_place(binding.var->span, binding.value->span);
    note(emitter, "let %s = %s", binding.var->name, core_text(emitter->module, binding.value));
    addresses[i] = reserve_object(emitter, &blueprints[i], place);
    bind_value(emitter, binding.var, object_reference(emitter, blueprints[i], addresses[i]));
  }
  for (size_t i = 0; i < let->count; i++)
    if (addresses[i])
      fill_object(emitter, blueprints[i], addresses[i], contents_of(emitter, let->bindings[i]));
}

static void lower_join(Emitter *emitter, const Let *join, Label *next) {
  const Binding *end = join->bindings + join->count;
  LiveSet live =
      live_with(emitter, &plan_of(emitter->plan, join->bindings->var)->free, live_at(next));
  for (const Binding *binding = join->bindings; binding < end; binding++) {
    const Lambda *code = &binding->value->lambda;
    IrValues params = placeholders_for(emitter->module, code->params, code->param_count);
    plan_of(emitter->plan, binding->var)->label =
        (join->recursive ? loop_new : label_new)(emitter, binding->var->name, live, params);
  }
  Span place = emitter->place;
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(emitter->builder);
  lower(emitter, join->body, next);
  for (const Binding *binding = join->bindings; binding < end; binding++) {
    const Lambda *code = &binding->value->lambda;
    IrValues params = {0};
    if (!enter_label(emitter, plan_of(emitter->plan, binding->var)->label, &params))
      continue;
    emitter->place = place;
    LLVMSetCurrentDebugLocation2(emitter->builder, location);
    bind_all(emitter, code->params, code->param_count, params);
    lower(emitter, code->body, next);
  }
}

// Returns the variable that has a tag in this alternative of `case isEvaluated# x`, or null.
static VarPlan *tested_variable(Emitter *emitter, const Case *match, const Alt *alt) {
  const Expr *test = match->scrutinee;
  if (test->kind != EXPR_PRIMOP || test->call.primop != PRIM_IS_EVALUATED || alt == match->alts ||
      match->alts->literal.integer != 0 || !needs_evaluation(test->call.args[0]))
    return NULL;
  return plan_of(emitter->plan, test->call.args[0].var);
}

static void lower_alternative(Emitter *emitter, const Case *match, const Alt *alt, IrValues values,
                              Label *next) {
  Rep rep = type_rep(match->binder->type);
  if (rep != REP_TUPLE && rep != REP_VOID)
    bind_value(emitter, match->binder, values.items->llvm);
  bind_alternative(emitter, alt, values);
  VarPlan *tested = tested_variable(emitter, match, alt);
  if (tested)
    tested->is_tested = true;
  lower(emitter, alt->body, next);
  if (tested)
    tested->is_tested = false;
}

// Tells whether it only passes on one value that is at hand, to `target` or else as its result.
static bool passes_one_value(const Expr *expr, const Var *target) {
  if (target)
    return expr->kind == EXPR_JUMP && expr->call.function == target && expr->call.arg_count == 1;
  return expr->kind == EXPR_ATOM && !needs_evaluation(expr->atom);
}

// Lowers a choice between two values, such as a maximum, without a branch to mispredict. Returns
// false if the `case` is not one.
static bool lower_selection(Emitter *emitter, const Case *match, LLVMValueRef value, Label *next) {
  if (match->alt_count != 2 || match->alts->kind != ALT_LITERAL ||
      is_used(emitter->plan, match->binder))
    return false;
  const Expr *first = match->alts[0].body, *second = match->alts[1].body;
  const Var *target = first->kind == EXPR_JUMP ? first->call.function : NULL;
  if (!passes_one_value(first, target) || !passes_one_value(second, target))
    return false;
  IrValues yes = read_atoms(emitter, target ? first->call.args : &first->atom, 1);
  IrValues no = read_atoms(emitter, target ? second->call.args : &second->atom, 1);
  if (yes.count != 1 || !same_types(yes, no))
    return false;
  LLVMValueRef condition = equals_literal(emitter, value, match->alts->literal.integer);
  yes.items->llvm =
      LLVMBuildSelect(emitter->builder, condition, yes.items->llvm, no.items->llvm, "");
  yes.items->traced |= no.items->traced;
  deliver(emitter, yes, target ? plan_of(emitter->plan, target)->label : next);
  return true;
}

static void lower_alternatives(Emitter *emitter, const Case *match, IrValues values,
                               const LiveSet *live, Label *next) {
  if (match->alt_count == 1) {
    lower_alternative(emitter, match, match->alts, values, next);
    return;
  }
  if (lower_selection(emitter, match, values.items->llvm, next))
    return;
  prune_frame(emitter, live);
  LLVMBasicBlockRef *blocks = branch_to_alternatives(emitter, match, values.items->llvm);
  RootFrame frame = emitter->frame;
  Span place = emitter->place;
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(emitter->builder);
  for (size_t i = 0; i < match->alt_count; i++) {
    continue_in(emitter, blocks[i]);
    restore_frame(emitter, frame);
    emitter->place = place;
    LLVMSetCurrentDebugLocation2(emitter->builder, location);
    lower_alternative(emitter, match, &match->alts[i], values, next);
  }
}

static void lower_case(Emitter *emitter, const Case *match, Label *next) {
  const FreeVars *uses = map_get(&emitter->plan->after_case, match);
  LiveSet live = uses ? live_with(emitter, uses, live_at(next)) : (LiveSet){0};
  IrValues expected = placeholders(emitter->module, match->binder->type), values = {0};
  if (is_simple(match->scrutinee)) {
    if (!compute(emitter, match->scrutinee, &live, &values))
      return;
  } else {
    Label *done = label_new(emitter, "scrutinee", live, expected);
    lower(emitter, match->scrutinee, done);
    if (!enter_label(emitter, done, &values))
      return;
  }
  if (!ends_unless(emitter, match->alt_count && same_types(values, expected)))
    lower_alternatives(emitter, match, values, &live, next);
}

static void lower(Emitter *emitter, const Expr *expr, Label *next) {
  move_to(emitter, expr);
  switch (expr->kind) {
  case EXPR_ATOM:
  case EXPR_APPLY:
  case EXPR_PRIMOP:
  case EXPR_FOREIGN:
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    lower_simple(emitter, expr, next);
    break;
  case EXPR_JUMP:
    deliver(emitter, read_atoms(emitter, expr->call.args, expr->call.arg_count),
            plan_of(emitter->plan, expr->call.function)->label);
    break;
  case EXPR_LET:
    allocate_group(emitter, &expr->let);
    lower(emitter, expr->let.body, next);
    break;
  case EXPR_JOIN:
    lower_join(emitter, &expr->let, next);
    break;
  case EXPR_CASE:
    lower_case(emitter, &expr->match, next);
    break;
  case EXPR_LAMBDA:
    internal_error("a lambda in `%s` is not the value of a binding", emitter->code->owner->name);
  }
}

// Reads everything out of the closure at once, so that it can die before the function returns.
static void open_closure(Emitter *emitter, Code *code, LLVMValueRef closure) {
  if (code->var->top_level)
    return;
  if (!allocates(emitter->plan, code->var)) {
    bind_value(emitter, code->var, static_closure(emitter->module, code));
    return;
  }
  Blueprint blueprint = closure_blueprint(emitter->module, code);
  bind_value(emitter, code->var, closure);
  bind_fields(emitter, closure, blueprint, code->captured.vars, code->captured.count);
}

void lower_code(IrModule *module, Code *code, LLVMValueRef llvm) {
  Emitter emitter = code_begin(module, llvm, code);
  emitter.place = better_place(code->owner->span, code->var->span);
  IrValues params = receive_params(&emitter, code_params(module, code));
  open_closure(&emitter, code, takes_closure(code) ? params.items->llvm : NULL);
  if (takes_closure(code))
    params = (IrValues){params.items + 1, params.count - 1, params.count - 1};
  if (code->lambda)
    bind_all(&emitter, code->lambda->params, code->lambda->param_count, params);
  describe_parameters(&emitter);
  lower(&emitter, code->body, NULL);
  emitter_end(&emitter);
}
