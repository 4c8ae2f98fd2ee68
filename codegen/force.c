// Evaluating thunks.
//
// `force` turns a thunk into a blackhole, runs its code and writes the value over its header, so a
// thunk's own code is just its expression. A blackhole keeps none of the thunk's variables alive.
//
// A thunk often ends by evaluating another, as in `and (x : xs) = x && and xs`. Each would wait on
// the stack for the next. So `tail_force`, when it is about to return straight to `force`, makes
// the waiting thunk an alias of the new one, which takes its place on the root stack.
#include "codegen/exception.h"
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/stubs.h"

static const Info PLAIN_THUNK = {.size = THUNK_MIN_SIZE, .kind = OBJECT_THUNK};
static const Info ALIAS = {.size = THUNK_MIN_SIZE, .pointer_count = 1, .kind = OBJECT_ALIAS};

// Returns a function of one reference, and generates it on first use.
static Callee stub(IrModule *module, const char *name, const CallConv *convention,
                   Generator *generate) {
  Callee callee = {map_get(&module->shared, intern(name)), convention};
  if (callee.llvm)
    return callee;
  callee.llvm = add_function_with(module, convention, name);
  add_attribute(module, callee.llvm, LLVMAttributeFunctionIndex, "noinline");
  map_put(module->arena, &module->shared, intern(name), callee.llvm);
  Emitter emitter = emitter_begin(module, callee.llvm, convention);
  generate(&emitter, named(LLVMGetParam(callee.llvm, 2), "reference"));
  emitter_end(&emitter);
  return callee;
}

LLVMValueRef stub_info(IrModule *module, const char *name, Info numbers, Generator *generate) {
  LLVMValueRef code = stub(module, name, module->generic, generate).llvm;
  if (!map_has(&module->shared, code))
    map_put(module->arena, &module->shared, code, add_info(module, name, code, NULL, numbers));
  return map_get(&module->shared, code);
}

static IrValues reference_value(Emitter *emitter, LLVMValueRef reference) {
  return single_value(emitter->arena, reference, true);
}

Callee code_of_info(Emitter *emitter, LLVMValueRef info) {
  const IrModule *module = emitter->module;
  return (Callee){LLVMBuildLoad2(emitter->builder, module->pointer_type, info, "code"),
                  module->generic};
}

static void generate_blackhole(Emitter *emitter, LLVMValueRef thunk) {
  (void)thunk;
  fail_with(emitter, FAILURE_LOOP, "<<loop>>");
}

static void blackhole(Emitter *emitter, LLVMValueRef thunk) {
  LLVMValueRef info =
      stub_info(emitter->module, "corec.blackhole", PLAIN_THUNK, generate_blackhole);
  note(emitter, "make it a blackhole while it runs");
  LLVMBuildStore(emitter->builder, info, reference_address(emitter, thunk));
}

static LLVMValueRef check_heap_holding(Emitter *emitter, LLVMValueRef reference) {
  IrValues held = reference_value(emitter, reference);
  emitter->frame.unchecked = 1;
  check_heap(emitter, &(LiveSet){0}, &held);
  return held.items->llvm;
}

static void generate_collect(Emitter *emitter, LLVMValueRef result) {
  emit_return(emitter, reference_value(emitter, check_heap_holding(emitter, result)));
}

// Leaves for a stub if the nursery is full. Unlike a call, that needs no native frame.
static void leave_if_full(Emitter *emitter, Callee callee, IrValues args) {
  LLVMBasicBlockRef room =
      branch_if(emitter, nursery_is_full(emitter), HARDLY_EVER, "collect", "ready");
  emit_tail_call(emitter, callee, args);
  continue_in(emitter, room);
}

void check_and_return(Emitter *emitter, IrValues results) {
  IrModule *module = emitter->module;
  if (emitter->frame.unchecked && results.count == 1 && results.items->traced &&
      !emitter->convention->results.doubles)
    leave_if_full(emitter, stub(module, "corec.collect", module->unary, generate_collect), results);
  else
    check_heap(emitter, &(LiveSet){0}, &results);
  emit_return(emitter, results);
}

static void return_if_value(Emitter *emitter, LLVMValueRef reference, unsigned rarity) {
  LLVMValueRef tagged = test_tag(emitter, reference, LLVMIntNE);
  LLVMBasicBlockRef other = branch_if(emitter, tagged, rarity, "value", "thunk");
  emit_return(emitter, reference_value(emitter, reference));
  continue_in(emitter, other);
}

// Returns from the function if the thunk has its value already. Otherwise gives its Info.
static LLVMValueRef open_thunk(Emitter *emitter, LLVMValueRef thunk) {
  LLVMValueRef header = load_word(emitter, reference_address(emitter, thunk));
  return_if_value(emitter, named(header, "header"), SELDOM);
  return reference_address(emitter, header);
}

// An update frame is the thunk that waits for its value, and a mark if the unwinder may look for
// it.
static int64_t update_frame_size(const IrModule *module) {
  return module->plan->program->has_handlers ? 2 : 1;
}

// Runs a thunk's code and returns its value. The update frame starts at slot `top`.
static LLVMValueRef run_thunk(Emitter *emitter, int64_t top, LLVMValueRef thunk,
                              LLVMValueRef info) {
  IrValues args = reference_value(emitter, thunk);
  Callee code = code_of_info(emitter, info);
  blackhole(emitter, thunk);
  note(emitter, "push an update frame, and run the thunk's code");
  LLVMBuildStore(emitter->builder, thunk, slot_address(emitter, top));
  if (emitter->plan->program->has_handlers)
    LLVMBuildStore(emitter->builder, constant_word(emitter->module, UPDATE_MARK),
                   slot_address(emitter, top + 1));
  int64_t above = top + update_frame_size(emitter->module);
  return named(emit_call(emitter, code, above, args, args).items->llvm, "value");
}

// Writes a value into the thunk that waits at the root pointer, and returns it.
static void generate_update(Emitter *emitter, LLVMValueRef value) {
  LLVMValueRef thunk = named(load_word(emitter, emitter->frame.sp), "thunk");
  note(emitter, "update: the value replaces the thunk's header");
  store_reference(emitter, reference_address(emitter, thunk), value, true);
  emitter->frame.unchecked = 1;
  check_and_return(emitter, reference_value(emitter, value));
}

// The code of a thunk leaves its heap check to this stub, which checks before and after it.
static void generate_force(Emitter *emitter, LLVMValueRef thunk) {
  leave_if_full(emitter, tail_force_stub(emitter->module), reference_value(emitter, thunk));
  generate_update(emitter, run_thunk(emitter, 0, thunk, open_thunk(emitter, thunk)));
}

static Callee force_stub(IrModule *module) {
  return stub(module, "corec.force", module->unary, generate_force);
}

LLVMValueRef call_force(Emitter *emitter, int64_t top, LLVMValueRef reference) {
  IrValues args = reference_value(emitter, reference);
  return emit_call(emitter, force_stub(emitter->module), top, args, args).items->llvm;
}

// Where several paths meet, each with a value and the two pointers.
typedef struct {
  LLVMBasicBlockRef block;
  LLVMValueRef hp, sp, value;
} Merge;

static Merge merge_new(Emitter *emitter, const char *name) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(emitter->builder);
  Merge merge = {.block = add_block(emitter, name)};
  LLVMPositionBuilderAtEnd(emitter->builder, merge.block);
  merge.hp = LLVMBuildPhi(emitter->builder, emitter->module->pointer_type, "hp");
  merge.sp = LLVMBuildPhi(emitter->builder, emitter->module->pointer_type, "sp");
  merge.value = LLVMBuildPhi(emitter->builder, emitter->module->word_type, "value");
  LLVMPositionBuilderAtEnd(emitter->builder, here);
  return merge;
}

// Ends the block by going to the meeting, and goes on in `next` with `frame`.
static void go_to_merge(Emitter *emitter, Merge merge, LLVMValueRef value, LLVMBasicBlockRef next,
                        RootFrame frame) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(emitter->builder);
  LLVMAddIncoming(merge.hp, &emitter->frame.hp, &here, 1);
  LLVMAddIncoming(merge.sp, &emitter->frame.sp, &here, 1);
  LLVMAddIncoming(merge.value, &value, &here, 1);
  LLVMBuildBr(emitter->builder, merge.block);
  continue_in(emitter, next);
  emitter->frame = frame;
}

LLVMValueRef force_in_line(Emitter *emitter, int64_t top, LLVMValueRef thunk) {
  IrModule *module = emitter->module;
  Merge forced = merge_new(emitter, "forced");
  RootFrame frame = emitter->frame;
  LLVMValueRef header = named(load_word(emitter, reference_address(emitter, thunk)), "header");
  LLVMValueRef done = test_tag(emitter, header, LLVMIntNE);
  go_to_merge(emitter, forced, header, branch_if(emitter, done, SELDOM, "value", "thunk"), frame);

  // A thunk starts just after a heap check. A function may not, if a thunk has called it.
  if (emitter->code->lambda || frame.unchecked) {
    LLVMBasicBlockRef run =
        branch_if(emitter, nursery_is_full(emitter), HARDLY_EVER, "full", "run");
    go_to_merge(emitter, forced, call_force(emitter, top, thunk), run, frame);
  }

  LLVMValueRef value = run_thunk(emitter, top, thunk, reference_address(emitter, header));
  frame = emitter->frame;
  thunk = named(load_word(emitter, slot_address(emitter, top)), "thunk");
  LLVMValueRef unusual =
      LLVMBuildOr(emitter->builder, is_old(emitter, thunk), nursery_is_full(emitter), "");
  LLVMBasicBlockRef usual = branch_if(emitter, unusual, HARDLY_EVER, "unusual", "update");
  Callee update = stub(module, "corec.update", module->unary, generate_update);
  IrValues args = reference_value(emitter, value);
  go_to_merge(emitter, forced, emit_call(emitter, update, top, args, args).items->llvm, usual,
              frame);

  note(emitter, "update: the value replaces the thunk's header");
  LLVMBuildStore(emitter->builder, value, reference_address(emitter, thunk));
  frame.hp = forced.hp;
  frame.sp = forced.sp;
  go_to_merge(emitter, forced, value, forced.block, frame);
  return forced.value;
}

static void generate_evaluate(Emitter *emitter, LLVMValueRef reference) {
  return_if_value(emitter, reference, 0);
  emit_tail_call(emitter, force_stub(emitter->module), reference_value(emitter, reference));
}

LLVMValueRef call_evaluate(Emitter *emitter, int64_t top, LLVMValueRef reference) {
  IrModule *module = emitter->module;
  IrValues args = reference_value(emitter, reference);
  Callee callee = stub(module, "corec.evaluate", module->unary, generate_evaluate);
  return emit_call(emitter, callee, top, args, args).items->llvm;
}

// Holds the address to which the code of a thunk returns.
static LLVMValueRef update_address(IrModule *module) {
  static const char NAME[] = "corec.update_address";
  LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, NAME);
  if (!global) {
    global = add_global(module, module->pointer_type, NAME);
    LLVMSetInitializer(global, LLVMConstNull(module->pointer_type));
  }
  return global;
}

static LLVMValueRef return_address(Emitter *emitter) {
  LLVMValueRef level = LLVMConstNull(emitter->module->int32_type);
  return call_intrinsic(emitter, "llvm.returnaddress", emitter->module->pointer_type, &level, 1);
}

static void generate_probe(Emitter *emitter, LLVMValueRef thunk) {
  (void)thunk;
  LLVMBuildStore(emitter->builder, return_address(emitter), update_address(emitter->module));
  emit_return(emitter, reference_value(emitter, constant_immediate(emitter->module, 0)));
}

void emit_force_setup(Emitter *emitter) {
  IrModule *module = emitter->module;
  Blueprint probe = {.info = stub_info(module, "corec.probe", PLAIN_THUNK, generate_probe),
                     .layout = {.size = THUNK_MIN_SIZE}};
  call_force(emitter, 0, add_empty_object(module, "corec.probe.object", probe));
}

static LLVMValueRef alias_target(Emitter *emitter, LLVMValueRef alias) {
  return field_address(emitter, reference_address(emitter, alias), TAG_THUNK, THUNK_TARGET);
}

// Goes to the end of a chain of aliases without entering those on the way, so that a cycle of them
// still meets its blackhole. Each link on the way is made to skip the next, or reading every thunk
// of a chain would take quadratic time.
static void generate_alias(Emitter *emitter, LLVMValueRef alias) {
  IrModule *module = emitter->module;
  LLVMValueRef target = named(load_word(emitter, alias_target(emitter, alias)), "target");
  return_if_value(emitter, target, 0);
  LLVMValueRef header = load_word(emitter, reference_address(emitter, target));
  LLVMValueRef own = stub_info(module, "corec.alias", ALIAS, generate_alias);
  LLVMValueRef again =
      LLVMBuildICmp(emitter->builder, LLVMIntEQ, header, to_word(emitter, own), "");
  LLVMBasicBlockRef end = branch_if(emitter, again, 0, "again", "end");
  LLVMValueRef beyond = named(load_word(emitter, alias_target(emitter, target)), "beyond");
  store_reference(emitter, alias_target(emitter, alias), beyond, false);
  IrValues args = reference_value(emitter, target);
  emit_tail_call(emitter, (Callee){emitter->llvm, module->generic}, args);
  continue_in(emitter, end);
  emit_tail_call(emitter, tail_force_stub(module), args);
}

static void generate_tail_force(Emitter *emitter, LLVMValueRef thunk) {
  IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  thunk = check_heap_holding(emitter, thunk);
  return_if_value(emitter, thunk, 0);
  LLVMValueRef info = open_thunk(emitter, thunk);
  IrValues args = reference_value(emitter, thunk);
  LLVMValueRef update = LLVMBuildLoad2(builder, module->pointer_type, update_address(module), "");
  LLVMValueRef elsewhere = LLVMBuildICmp(builder, LLVMIntNE, return_address(emitter), update, "");
  LLVMBasicBlockRef replace = branch_if(emitter, elsewhere, 0, "nest", "replace");
  emit_tail_call(emitter, force_stub(module), args);

  continue_in(emitter, replace);
  Callee code = code_of_info(emitter, info);
  LLVMValueRef waiting = pop_references(emitter, -update_frame_size(module), args).items->llvm;
  push_references(emitter, -update_frame_size(module), args);
  LLVMBuildStore(builder, stub_info(module, "corec.alias", ALIAS, generate_alias),
                 reference_address(emitter, named(waiting, "waiting")));
  store_reference(emitter, alias_target(emitter, waiting), thunk, true);
  blackhole(emitter, thunk);
  emit_tail_call(emitter, code, args);
}

Callee tail_force_stub(IrModule *module) {
  return stub(module, "corec.tail_force", module->generic, generate_tail_force);
}

// Returns the first word of what a word refers to, or an immediate if it has a tag.
static LLVMValueRef load_if_untagged(Emitter *emitter, LLVMValueRef word) {
  LLVMValueRef is_bare = test_tag(emitter, word, LLVMIntEQ);
  Fork fork = begin_fork(emitter, is_bare, 0, "untagged");
  LLVMValueRef first = load_word(emitter, reference_address(emitter, word));
  return end_fork(emitter, fork, constant_immediate(emitter->module, 0), first);
}

// The header tells, unless --profile-heap has given each site its own copy of the Info.
static LLVMValueRef is_thunk_of(Emitter *emitter, LLVMValueRef reference, const Code *code) {
  LLVMValueRef actual = load_if_untagged(emitter, reference), wanted = code->info;
  if (emitter->module->options->profile_heap) {
    actual = load_if_untagged(emitter, actual);
    wanted = code->function;
  }
  return LLVMBuildICmp(emitter->builder, LLVMIntEQ, actual, to_word(emitter, wanted), "found");
}

// All thunks for `f x y` share their code; see CodePlan.shared_thunks.
IrValues open_suspended_call(Emitter *emitter, const Var *function, LLVMValueRef reference) {
  IrModule *module = emitter->module;
  IrValue none[] = {{constant_word(module, 0), false}, {reference, true}, {reference, true}};
  IrValues results = {COPY_ARRAY(emitter->arena, IrValue, none, 3), 3, 3};
  Code *code = function ? map_get(&emitter->plan->shared_thunks, function) : NULL;
  if (!code)
    return results;
  const size_t *words = closure_blueprint(module, code).layout.indices;
  note(emitter, "is it a thunk for a call of %s?", function->name);
  LLVMValueRef found = is_thunk_of(emitter, reference, code);
  results.items[0].llvm = to_word(emitter, found);
  Fork fork = begin_fork(emitter, found, 0, "suspended");
  LLVMValueRef object = reference_address(emitter, reference);
  LLVMValueRef x = load_word(emitter, field_address(emitter, object, TAG_THUNK, words[0]));
  LLVMValueRef y = load_word(emitter, field_address(emitter, object, TAG_THUNK, words[1]));
  LLVMBasicBlockRef blocks[] = {fork.before, LLVMGetInsertBlock(emitter->builder)};
  results.items[1].llvm = end_fork(emitter, fork, reference, x);
  results.items[2].llvm = LLVMBuildPhi(emitter->builder, module->word_type, "");
  LLVMAddIncoming(results.items[2].llvm, (LLVMValueRef[]){reference, y}, blocks, 2);
  return results;
}
