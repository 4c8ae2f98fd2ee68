// Lowering expressions. Each is lowered toward a destination: a Label that takes its result, or
// none, which means that the function returns it.
#include "codegen/lower.h"
#include "codegen/debug.h"
#include "codegen/foreign.h"
#include "codegen/label.h"
#include "codegen/match.h"
#include "codegen/object.h"
#include "codegen/primop.h"
#include "codegen/stubs.h"

static void lower(Function *function, const Expr *expr, Label *next);

static const Live *live_at(const Label *next) {
  static const Live NOTHING;
  return next ? &next->live : &NOTHING;
}

// What is emitted next belongs to this expression, for profiles and debuggers.
static void move_to(Function *function, const Expr *expr) {
  function->place = better_place(function->place, expr->span);
  locate(function, expr);
}

// A thunk runs between two heap checks of `force`, so only its loops need their own.
static bool checks_heap(const Function *function) {
  return function->code->lambda != NULL;
}

static bool same_types(Values left, Values right) {
  for (size_t i = 0; i < left.count && i < right.count; i++)
    if (LLVMTypeOf(left.items[i].llvm) != LLVMTypeOf(right.items[i].llvm))
      return false;
  return left.count == right.count;
}

// Types can disagree only where one of them says that control never comes this way.
static bool ends_unless(Function *function, bool reachable) {
  if (!reachable)
    LLVMBuildUnreachable(function->builder);
  return !reachable;
}

static void deliver(Function *function, Values values, Label *next) {
  Values expected = next ? next->params : code_results(function->module, function->code);
  if (ends_unless(function, same_types(values, expected)))
    return;
  if (next) {
    jump_to(function, next, values);
    return;
  }
  if (checks_heap(function))
    check_and_return(function, values);
  else
    emit_return(function, values);
}

// A call whose operands have been read.
typedef struct {
  Callee callee;
  Values args, results;
  Keep *keep; // What the callee's code needs.
  bool returns, enters_library;
} Invocation;

static Invocation prepare_call(Function *function, const Call *call) {
  Module *module = function->module;
  Code *code = is_direct_call(call) ? facts_of(call->function)->code : NULL;
  Invocation invocation = {.returns = call->result->kind != TYPE_NEVER};
  if (!code || takes_closure(code)) {
    bool needed = !code || code->captured.count;
    LLVMValueRef closure =
        needed ? read_var(function, call->function) : LLVMGetPoison(module->word_type);
    invocation.args = single_value(function->arena, closure, true);
  }
  Values args = read_atoms(function, call->args, call->arg_count);
  for (size_t i = 0; i < args.count; i++)
    VECTOR_PUSH(function->arena, &invocation.args, args.items[i]);
  if (code) {
    invocation.callee = (Callee){code->function, code->convention};
    invocation.results = code_results(module, code);
    invocation.enters_library =
        span_is_users(function->code->owner->span) && !span_is_users(code->owner->span);
    invocation.keep = code->captured.keep;
    invocation.returns &= code->lambda->result->kind != TYPE_NEVER;
  } else {
    invocation.callee = apply_stub(module, call->args, call->arg_count);
    invocation.results = placeholders(module, call->result);
  }
  return invocation;
}

static bool finish_call(Function *function, Invocation call, const Live *after, Values *results) {
  LLVMValueRef sp = NULL;
  if (!call.callee.convention->leaf)
    sp = save_roots(function, after, checks_heap(function) ? &call.args : NULL, call.keep);
  *results = emit_call(function, call.callee, sp, call.args, call.results);
  return !ends_unless(function, call.returns);
}

// With -g, `f xs = xs !! 3` keeps its frame, for a failure to show. The stack stays bounded, since
// a callee that has another convention is on no cycle with its caller.
static bool keeps_frame(const Function *function, Invocation call) {
  return function->module->options->debug_info && call.enters_library &&
         (!call.returns || call.callee.convention != function->convention);
}

static void finish_tail_call(Function *function, Invocation call) {
  Values results = {0};
  if (can_tail_call(function, call.callee) && !keeps_frame(function, call)) {
    if (checks_heap(function))
      check_heap(function, &(Live){.keep = call.keep}, &call.args);
    emit_tail_call(function, call.callee, call.args);
  } else if (finish_call(function, call, live_at(NULL), &results)) {
    deliver(function, results, NULL);
  }
}

static bool is_simple(const Expr *expr) {
  return expr->kind == EXPR_ATOM || (expr_is_call(expr) && expr->kind != EXPR_JUMP);
}

// Emits an expression that has no branches of its own. Returns false if it does not return.
static bool compute(Function *function, const Expr *expr, const Live *after, Values *results) {
  move_to(function, expr);
  if (expr->kind == EXPR_ATOM) {
    if (needs_evaluation(expr->atom))
      *results = single_value(function->arena, evaluate(function, expr->atom.var, after), true);
    else
      *results = read_atoms(function, &expr->atom, 1);
    return !ends_unless(function, atom_type(expr->atom)->kind != TYPE_NEVER);
  }
  const Call *call = &expr->call;
  if (expr->kind == EXPR_APPLY)
    return finish_call(function, prepare_call(function, call), after, results);
  *results = read_atoms(function, call->args, call->arg_count);
  if (expr->kind == EXPR_PRIMOP)
    *results = emit_primop(function, call->primop, *results, after);
  else if (expr->kind == EXPR_FOREIGN)
    *results = emit_foreign_call(function, call->foreign, *results, after);
  else if (expr->kind == EXPR_CONSTRUCT)
    *results = single_value(function->arena,
                            build_constructor(function, call->constructor, *results), true);
  return expr->kind != EXPR_PRIMOP || primop_info(call->primop)->result->kind != TYPE_NEVER;
}

static void lower_simple(Function *function, const Expr *expr, Label *next) {
  Module *module = function->module;
  Values results = {0};
  if (!next && expr->kind == EXPR_APPLY) {
    finish_tail_call(function, prepare_call(function, &expr->call));
  } else if (!next && expr->kind == EXPR_ATOM && needs_evaluation(expr->atom) &&
             function->convention == module->generic) {
    emit_tail_call(function, tail_force_stub(module), read_atoms(function, &expr->atom, 1));
  } else if (compute(function, expr, live_at(next), &results)) {
    deliver(function, results, next);
  }
}

// Returns the object that a binding allocates. It has no Info if there is none.
static Blueprint blueprint_of(Module *module, Binding binding) {
  const Facts *facts = facts_of(binding.var);
  if (!allocates(binding.var))
    return (Blueprint){0};
  return facts->code ? closure_blueprint(module, facts->code)
                     : constructor_blueprint(module, binding.value->call.constructor);
}

static Values contents_of(Function *function, Binding binding) {
  const Facts *facts = facts_of(binding.var);
  if (!facts->code)
    return read_atoms(function, binding.value->call.args, binding.value->call.arg_count);
  Atom *captured = atoms_of_vars(function->arena, facts->uses.vars, facts->uses.count);
  return read_atoms(function, captured, facts->uses.count);
}

static LLVMValueRef value_without_object(Function *function, Binding binding) {
  if (facts_of(binding.var)->code)
    return static_closure(function->module, facts_of(binding.var)->code);
  if (binding.value->kind == EXPR_ATOM)
    return constant_atom(function->module, binding.value->atom).llvm;
  return build_constructor(function, binding.value->call.constructor,
                           contents_of(function, binding));
}

// Binds every variable before it fills any object, since they may refer to one another.
static void allocate_group(Function *function, const Let *let) {
  Blueprint *blueprints = NEW_ARRAY(function->arena, Blueprint, let->count);
  LLVMValueRef *addresses = NEW_ARRAY(function->arena, LLVMValueRef, let->count);
  for (size_t i = 0; i < let->count; i++) {
    Binding binding = let->bindings[i];
    blueprints[i] = blueprint_of(function->module, binding);
    if (!blueprints[i].info) {
      bind_value(function, binding.var, value_without_object(function, binding));
      continue;
    }
    Span place = better_place(binding.var->span, binding.value->span);
    addresses[i] = reserve_object(function, blueprints[i], place);
    bind_value(function, binding.var, object_reference(function, blueprints[i], addresses[i]));
  }
  for (size_t i = 0; i < let->count; i++)
    if (addresses[i])
      fill_object(function, blueprints[i], addresses[i], contents_of(function, let->bindings[i]));
}

static void lower_join(Function *function, const Let *join, Label *next) {
  const Binding *end = join->bindings + join->count;
  Live live = live_with(function, &facts_of(join->bindings->var)->uses, live_at(next));
  for (const Binding *binding = join->bindings; binding < end; binding++) {
    const Lambda *code = &binding->value->lambda;
    Values params = placeholders_for(function->module, code->params, code->param_count);
    facts_of(binding->var)->label =
        (join->recursive ? loop_new : label_new)(function, binding->var->name, live, params);
  }
  Span place = function->place;
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(function->builder);
  lower(function, join->body, next);
  for (const Binding *binding = join->bindings; binding < end; binding++) {
    const Lambda *code = &binding->value->lambda;
    Values params = {0};
    if (!enter_label(function, facts_of(binding->var)->label, &params))
      continue;
    function->place = place;
    LLVMSetCurrentDebugLocation2(function->builder, location);
    bind_all(function, code->params, code->param_count, params);
    lower(function, code->body, next);
  }
}

static void lower_alternative(Function *function, const Case *match, const Alt *alt, Values values,
                              Label *next) {
  Rep rep = type_rep(match->binder->type);
  if (rep != REP_TUPLE && rep != REP_VOID)
    bind_value(function, match->binder, values.items->llvm);
  bind_alternative(function, alt, values);
  lower(function, alt->body, next);
}

// Tells whether it only passes on one value that is at hand, to `target` or else as its result.
static bool passes_one_value(const Expr *expr, const Var *target) {
  if (target)
    return expr->kind == EXPR_JUMP && expr->call.function == target && expr->call.arg_count == 1;
  return expr->kind == EXPR_ATOM && !needs_evaluation(expr->atom);
}

// Lowers a choice between two values, such as a maximum, without a branch to mispredict. Returns
// false if the `case` is not one.
static bool lower_selection(Function *function, const Case *match, LLVMValueRef value,
                            Label *next) {
  if (match->alt_count != 2 || match->alts->kind != ALT_LITERAL || facts_of(match->binder)->used)
    return false;
  const Expr *first = match->alts[0].body, *second = match->alts[1].body;
  const Var *target = first->kind == EXPR_JUMP ? first->call.function : NULL;
  if (!passes_one_value(first, target) || !passes_one_value(second, target))
    return false;
  Values yes = read_atoms(function, target ? first->call.args : &first->atom, 1);
  Values no = read_atoms(function, target ? second->call.args : &second->atom, 1);
  if (yes.count != 1 || !same_types(yes, no))
    return false;
  LLVMValueRef condition = equals_literal(function, value, match->alts->literal.integer);
  yes.items->llvm =
      LLVMBuildSelect(function->builder, condition, yes.items->llvm, no.items->llvm, "");
  yes.items->traced |= no.items->traced;
  deliver(function, yes, target ? facts_of(target)->label : next);
  return true;
}

static void lower_alternatives(Function *function, const Case *match, Values values,
                               const Live *live, Label *next) {
  if (match->alt_count == 1) {
    lower_alternative(function, match, match->alts, values, next);
    return;
  }
  if (lower_selection(function, match, values.items->llvm, next))
    return;
  prune_frame(function, live);
  LLVMBasicBlockRef *blocks = branch_to_alternatives(function, match, values.items->llvm);
  Frame frame = function->frame;
  Span place = function->place;
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(function->builder);
  for (size_t i = 0; i < match->alt_count; i++) {
    continue_in(function, blocks[i]);
    restore_frame(function, frame);
    function->place = place;
    LLVMSetCurrentDebugLocation2(function->builder, location);
    lower_alternative(function, match, &match->alts[i], values, next);
  }
}

static void lower_case(Function *function, const Case *match, Label *next) {
  const Uses *uses = map_get(&function->module->plan->after_case, match);
  Live live = uses ? live_with(function, uses, live_at(next)) : (Live){0};
  Values expected = placeholders(function->module, match->binder->type), values = {0};
  if (is_simple(match->scrutinee)) {
    if (!compute(function, match->scrutinee, &live, &values))
      return;
  } else {
    Label *done = label_new(function, "scrutinee", live, expected);
    lower(function, match->scrutinee, done);
    if (!enter_label(function, done, &values))
      return;
  }
  if (!ends_unless(function, match->alt_count && same_types(values, expected)))
    lower_alternatives(function, match, values, &live, next);
}

static void lower(Function *function, const Expr *expr, Label *next) {
  move_to(function, expr);
  switch (expr->kind) {
  case EXPR_ATOM:
  case EXPR_APPLY:
  case EXPR_PRIMOP:
  case EXPR_FOREIGN:
  case EXPR_CONSTRUCT:
  case EXPR_TUPLE:
    lower_simple(function, expr, next);
    break;
  case EXPR_JUMP:
    deliver(function, read_atoms(function, expr->call.args, expr->call.arg_count),
            facts_of(expr->call.function)->label);
    break;
  case EXPR_LET:
    allocate_group(function, &expr->let);
    lower(function, expr->let.body, next);
    break;
  case EXPR_JOIN:
    lower_join(function, &expr->let, next);
    break;
  case EXPR_CASE:
    lower_case(function, &expr->match, next);
    break;
  case EXPR_LAMBDA:
    internal_error("a lambda in `%s` is not the value of a binding", function->code->owner->name);
  }
}

// Reads everything out of the closure at once, so that it can die before the function returns.
static void open_closure(Function *function, Code *code, LLVMValueRef closure) {
  if (code->var->top_level)
    return;
  if (!allocates(code->var)) {
    bind_value(function, code->var, static_closure(function->module, code));
    return;
  }
  Blueprint blueprint = closure_blueprint(function->module, code);
  bind_value(function, code->var, closure);
  bind_fields(function, closure, blueprint.tag, blueprint.layout.indices, code->captured.vars,
              code->captured.count);
}

void lower_code(Module *module, Code *code, LLVMValueRef llvm) {
  Function function = code_begin(module, llvm, code);
  function.place = better_place(code->owner->span, code->var->span);
  Values params = receive_params(&function, code_params(module, code));
  open_closure(&function, code, takes_closure(code) ? params.items->llvm : NULL);
  if (takes_closure(code))
    params = (Values){params.items + 1, params.count - 1, params.count - 1};
  if (code->lambda)
    bind_all(&function, code->lambda->params, code->lambda->param_count, params);
  describe_parameters(&function);
  lower(&function, code->body, NULL);
  function_end(&function);
}
