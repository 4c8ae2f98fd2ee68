// Evaluating thunks.
//
// `force` turns a thunk into a blackhole, runs its code and writes the value over its header, so a
// thunk's own code is just its expression. A blackhole keeps none of the thunk's variables alive.
//
// A thunk often ends by evaluating another, as in `and (x : xs) = x && and xs`. Each would wait on
// the stack for the next. So `tail_force`, when it is about to return straight to `force`, makes
// the waiting thunk an alias of the new one, which takes its place on the root stack.
#include "codegen/exception.h"
#include "codegen/object.h"
#include "codegen/stubs.h"

static const Info PLAIN_THUNK = {.size = THUNK_MIN_SIZE, .kind = OBJECT_THUNK};
static const Info ALIAS = {.size = THUNK_MIN_SIZE, .pointer_count = 1, .kind = OBJECT_ALIAS};

// Returns a function of one reference, and generates it on first use.
static Callee stub(Module *module, const char *name, const Convention *convention,
                   Generator *generate) {
  Callee callee = {map_get(&module->shared, intern(name)), convention};
  if (callee.llvm)
    return callee;
  callee.llvm = add_function_with(module, convention, name);
  add_attribute(module, callee.llvm, LLVMAttributeFunctionIndex, "noinline");
  map_put(module->arena, &module->shared, intern(name), callee.llvm);
  Function function = function_begin(module, callee.llvm, convention);
  generate(&function, named(LLVMGetParam(callee.llvm, 2), "reference"));
  function_end(&function);
  return callee;
}

LLVMValueRef stub_info(Module *module, const char *name, Info numbers, Generator *generate) {
  LLVMValueRef code = stub(module, name, module->generic, generate).llvm;
  if (!map_has(&module->shared, code))
    map_put(module->arena, &module->shared, code, add_info(module, name, code, NULL, numbers));
  return map_get(&module->shared, code);
}

static Values reference_value(Function *function, LLVMValueRef reference) {
  return single_value(function->arena, reference, true);
}

Callee code_of_info(Function *function, LLVMValueRef info) {
  const Module *module = function->module;
  return (Callee){LLVMBuildLoad2(function->builder, module->pointer_type, info, "code"),
                  module->generic};
}

static void generate_blackhole(Function *function, LLVMValueRef thunk) {
  (void)thunk;
  fail_with(function, FAILURE_LOOP, "<<loop>>");
}

static void blackhole(Function *function, LLVMValueRef thunk) {
  LLVMValueRef info =
      stub_info(function->module, "corec.blackhole", PLAIN_THUNK, generate_blackhole);
  LLVMBuildStore(function->builder, info, reference_address(function, thunk));
}

static LLVMValueRef check_heap_holding(Function *function, LLVMValueRef reference) {
  Values held = reference_value(function, reference);
  function->frame.unchecked = 1;
  check_heap(function, &(Live){0}, &held);
  return held.items->llvm;
}

static void generate_collect(Function *function, LLVMValueRef result) {
  emit_return(function, reference_value(function, check_heap_holding(function, result)));
}

// Leaves for a stub if the nursery is full. Unlike a call, that needs no native frame.
static void leave_if_full(Function *function, Callee callee, Values args) {
  LLVMBasicBlockRef room =
      branch_if(function, nursery_is_full(function), HARDLY_EVER, "collect", "ready");
  emit_tail_call(function, callee, args);
  continue_in(function, room);
}

void check_and_return(Function *function, Values results) {
  Module *module = function->module;
  if (function->frame.unchecked && results.count == 1 && results.items->traced &&
      !function->convention->results.doubles)
    leave_if_full(function, stub(module, "corec.collect", module->unary, generate_collect),
                  results);
  else
    check_heap(function, &(Live){0}, &results);
  emit_return(function, results);
}

static void return_if_value(Function *function, LLVMValueRef reference, unsigned rarity) {
  LLVMValueRef tagged = compare_with(function, LLVMIntNE, read_tag(function, reference), TAG_THUNK);
  LLVMBasicBlockRef other = branch_if(function, tagged, rarity, "value", "thunk");
  emit_return(function, reference_value(function, reference));
  continue_in(function, other);
}

// Returns from the function if the thunk has its value already. Otherwise gives its Info.
static LLVMValueRef open_thunk(Function *function, LLVMValueRef thunk) {
  LLVMValueRef header = load_word(function, reference_address(function, thunk));
  return_if_value(function, named(header, "header"), SELDOM);
  return reference_address(function, header);
}

// An update frame is the thunk that waits for its value, and a mark if the unwinder may look for
// it.
static int64_t update_frame_size(const Module *module) {
  return module->plan->has_handlers ? 2 : 1;
}

// Runs a thunk's code and returns its value. The update frame starts at `sp`.
static LLVMValueRef run_thunk(Function *function, LLVMValueRef sp, LLVMValueRef thunk,
                              LLVMValueRef info) {
  Values args = reference_value(function, thunk);
  Callee code = code_of_info(function, info);
  blackhole(function, thunk);
  LLVMBuildStore(function->builder, thunk, sp);
  if (function->module->plan->has_handlers)
    LLVMBuildStore(function->builder, constant_word(function->module, UPDATE_MARK),
                   word_address(function, sp, 1));
  LLVMValueRef above = word_address(function, sp, update_frame_size(function->module));
  return named(emit_call(function, code, above, args, args).items->llvm, "value");
}

// Writes a value into the thunk that waits at the root pointer, and returns it.
static void generate_update(Function *function, LLVMValueRef value) {
  LLVMValueRef thunk = named(load_word(function, function->sp), "thunk");
  store_reference(function, reference_address(function, thunk), value, true);
  function->frame.unchecked = 1;
  check_and_return(function, reference_value(function, value));
}

// The code of a thunk leaves its heap check to this stub, which checks before and after it.
static void generate_force(Function *function, LLVMValueRef thunk) {
  leave_if_full(function, tail_force_stub(function->module), reference_value(function, thunk));
  generate_update(function, run_thunk(function, function->sp, thunk, open_thunk(function, thunk)));
}

static Callee force_stub(Module *module) {
  return stub(module, "corec.force", module->unary, generate_force);
}

LLVMValueRef call_force(Function *function, LLVMValueRef sp, LLVMValueRef reference) {
  Values args = reference_value(function, reference);
  return emit_call(function, force_stub(function->module), sp, args, args).items->llvm;
}

// Where several paths meet, each with a value and a heap pointer.
typedef struct {
  LLVMBasicBlockRef block;
  LLVMValueRef hp, value;
} Meeting;

static Meeting meeting_new(Function *function, const char *name) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(function->builder);
  Meeting meeting = {.block = add_block(function, name)};
  LLVMPositionBuilderAtEnd(function->builder, meeting.block);
  meeting.hp = LLVMBuildPhi(function->builder, function->module->pointer_type, "hp");
  meeting.value = LLVMBuildPhi(function->builder, function->module->word_type, "value");
  LLVMPositionBuilderAtEnd(function->builder, here);
  return meeting;
}

// Ends the block by going to the meeting, and goes on in `next` with the heap pointer `hp`.
static void meet(Function *function, Meeting meeting, LLVMValueRef value, LLVMBasicBlockRef next,
                 LLVMValueRef hp) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(function->builder);
  LLVMAddIncoming(meeting.hp, &function->frame.hp, &here, 1);
  LLVMAddIncoming(meeting.value, &value, &here, 1);
  LLVMBuildBr(function->builder, meeting.block);
  continue_in(function, next);
  function->frame.hp = hp;
}

LLVMValueRef force_in_line(Function *function, LLVMValueRef sp, LLVMValueRef thunk) {
  Module *module = function->module;
  Meeting forced = meeting_new(function, "forced");
  LLVMValueRef hp = function->frame.hp;
  LLVMValueRef header = named(load_word(function, reference_address(function, thunk)), "header");
  LLVMValueRef done = compare_with(function, LLVMIntNE, read_tag(function, header), TAG_THUNK);
  meet(function, forced, header, branch_if(function, done, SELDOM, "value", "thunk"), hp);

  LLVMBasicBlockRef run =
      branch_if(function, nursery_is_full(function), HARDLY_EVER, "full", "run");
  meet(function, forced, call_force(function, sp, thunk), run, hp);

  LLVMValueRef value = run_thunk(function, sp, thunk, reference_address(function, header));
  hp = function->frame.hp;
  thunk = named(load_word(function, sp), "thunk");
  LLVMValueRef unusual =
      LLVMBuildOr(function->builder, is_old(function, thunk), nursery_is_full(function), "");
  LLVMBasicBlockRef usual = branch_if(function, unusual, HARDLY_EVER, "unusual", "update");
  Callee update = stub(module, "corec.update", module->unary, generate_update);
  Values args = reference_value(function, value);
  meet(function, forced, emit_call(function, update, sp, args, args).items->llvm, usual, hp);

  LLVMBuildStore(function->builder, value, reference_address(function, thunk));
  meet(function, forced, value, forced.block, forced.hp);
  return forced.value;
}

static void generate_evaluate(Function *function, LLVMValueRef reference) {
  return_if_value(function, reference, 0);
  emit_tail_call(function, force_stub(function->module), reference_value(function, reference));
}

LLVMValueRef call_evaluate(Function *function, LLVMValueRef sp, LLVMValueRef reference) {
  Module *module = function->module;
  Values args = reference_value(function, reference);
  Callee callee = stub(module, "corec.evaluate", module->unary, generate_evaluate);
  return emit_call(function, callee, sp, args, args).items->llvm;
}

// Holds the address to which the code of a thunk returns.
static LLVMValueRef update_address(Module *module) {
  static const char NAME[] = "corec.update_address";
  LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, NAME);
  if (!global) {
    global = add_global(module, module->pointer_type, NAME);
    LLVMSetInitializer(global, LLVMConstNull(module->pointer_type));
  }
  return global;
}

static LLVMValueRef return_address(Function *function) {
  LLVMValueRef level = LLVMConstNull(function->module->int32_type);
  return call_intrinsic(function, "llvm.returnaddress", function->module->pointer_type, &level, 1);
}

static void generate_probe(Function *function, LLVMValueRef thunk) {
  (void)thunk;
  LLVMBuildStore(function->builder, return_address(function), update_address(function->module));
  emit_return(function, reference_value(function, constant_immediate(function->module, 0)));
}

void emit_force_setup(Function *function) {
  Module *module = function->module;
  Blueprint probe = {.info = stub_info(module, "corec.probe", PLAIN_THUNK, generate_probe),
                     .layout = {.size = THUNK_MIN_SIZE}};
  call_force(function, function->sp, add_empty_object(module, "corec.probe.object", probe));
}

static LLVMValueRef alias_target(Function *function, LLVMValueRef alias) {
  return field_address(function, reference_address(function, alias), TAG_THUNK, THUNK_TARGET);
}

// Goes to the end of a chain of aliases without entering those on the way, so that a cycle of them
// still meets its blackhole. Each link on the way is made to skip the next, or reading every thunk
// of a chain would take quadratic time.
static void generate_alias(Function *function, LLVMValueRef alias) {
  Module *module = function->module;
  LLVMValueRef target = named(load_word(function, alias_target(function, alias)), "target");
  return_if_value(function, target, 0);
  LLVMValueRef header = load_word(function, reference_address(function, target));
  LLVMValueRef own = stub_info(module, "corec.alias", ALIAS, generate_alias);
  LLVMValueRef again =
      LLVMBuildICmp(function->builder, LLVMIntEQ, header, to_word(function, own), "");
  LLVMBasicBlockRef end = branch_if(function, again, 0, "again", "end");
  LLVMValueRef beyond = named(load_word(function, alias_target(function, target)), "beyond");
  store_reference(function, alias_target(function, alias), beyond, false);
  Values args = reference_value(function, target);
  emit_tail_call(function, (Callee){function->llvm, module->generic}, args);
  continue_in(function, end);
  emit_tail_call(function, tail_force_stub(module), args);
}

static void generate_tail_force(Function *function, LLVMValueRef thunk) {
  Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  thunk = check_heap_holding(function, thunk);
  return_if_value(function, thunk, 0);
  LLVMValueRef info = open_thunk(function, thunk);
  Values args = reference_value(function, thunk);
  LLVMValueRef update = LLVMBuildLoad2(builder, module->pointer_type, update_address(module), "");
  LLVMValueRef elsewhere = LLVMBuildICmp(builder, LLVMIntNE, return_address(function), update, "");
  LLVMBasicBlockRef replace = branch_if(function, elsewhere, 0, "nest", "replace");
  emit_tail_call(function, force_stub(module), args);

  continue_in(function, replace);
  Callee code = code_of_info(function, info);
  LLVMValueRef waiting = pop_references(function, -update_frame_size(module), args).items->llvm;
  push_references(function, -update_frame_size(module), args);
  LLVMBuildStore(builder, stub_info(module, "corec.alias", ALIAS, generate_alias),
                 reference_address(function, named(waiting, "waiting")));
  store_reference(function, alias_target(function, waiting), thunk, true);
  blackhole(function, thunk);
  emit_tail_call(function, code, args);
}

Callee tail_force_stub(Module *module) {
  return stub(module, "corec.tail_force", module->generic, generate_tail_force);
}
