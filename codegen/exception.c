// In a program that has no `try#`, a failure is a call that prints and exits, `throw#` is no code,
// and nothing else here is emitted.
//
// Note [Failing where there is no heap pointer]
//
//   share n = 100# `quotInt#` n        -- a leaf: it is passed neither hp nor sp
//   try (evaluate (share 0))
//
// The handler goes on allocating, and the unwinder reads the root stack. A leaf moves neither
// pointer, nor does C, so their caller's are the right ones, and it stores them before the call.
#include "codegen/exception.h"
#include "codegen/object.h"
#include "codegen/stubs.h"
#include <string.h>

_Static_assert((int)FAILS_TO_MATCH == FAILURE_PATTERN_MATCH &&
                   (int)FAILS_WITHOUT_METHOD == FAILURE_NO_METHOD,
               "Core and the runtime must number failures alike");

void store_registers(Emitter *emitter, int64_t top) {
  IrModule *module = emitter->module;
  LLVMBuildStore(emitter->builder, emitter->frame.hp,
                 runtime_variable(module, "corec_saved_hp", module->pointer_type));
  LLVMBuildStore(emitter->builder, slot_address(emitter, top),
                 runtime_variable(module, "corec_saved_sp", module->pointer_type));
}

void save_registers(Emitter *emitter) {
  if (emitter->plan->program->has_handlers && emitter->frame.hp)
    store_registers(emitter, 0);
}

void emit_failure(Emitter *emitter, LLVMValueRef kind, LLVMValueRef message) {
  const IrModule *module = emitter->module;
  save_registers(emitter);
  LLVMValueRef args[] = {kind, message};
  LLVMValueRef call = module->plan->program->has_handlers
                          ? call_runtime(emitter, "corec_fail_as", module->void_type, args, 2)
                          : call_runtime(emitter, "corec_fail", module->void_type, &message, 1);
  if (module->options->debug_info) // Two failures that shared a call would share a line.
    add_attribute(module, call, LLVMAttributeFunctionIndex, "nomerge");
  LLVMBuildUnreachable(emitter->builder);
}

void fail_with(Emitter *emitter, FailureKind kind, const char *message) {
  IrModule *module = emitter->module;
  emit_failure(emitter, constant_word(module, kind),
               constant_string(module, message, strlen(message)));
}

void fail_if(Emitter *emitter, LLVMValueRef condition, FailureKind kind, const char *message) {
  if (LLVMIsNull(condition))
    return;
  LLVMBasicBlockRef valid = branch_if(emitter, condition, 0, "fail", "valid");
  fail_with(emitter, kind, message);
  continue_in(emitter, valid);
}

void emit_throw(Emitter *emitter, LLVMValueRef exception) {
  if (!emitter->plan->program->has_handlers)
    return;
  save_registers(emitter);
  call_runtime(emitter, "corec_throw", emitter->module->void_type, &exception, 1);
}

static LLVMValueRef thrown_part(Emitter *emitter, LLVMValueRef thrown, size_t part) {
  LLVMValueRef array = reference_address(emitter, thrown);
  return load_word(emitter, field_address(emitter, array, TAG_FIRST, ARRAY_ELEMENTS + part));
}

// The code of a thunk that an exception has interrupted.
static void generate_interrupted(Emitter *emitter, LLVMValueRef thunk) {
  IrModule *module = emitter->module;
  LLVMValueRef object = reference_address(emitter, thunk);
  LLVMValueRef thrown =
      named(load_word(emitter, field_address(emitter, object, TAG_THUNK, THUNK_TARGET)), "thrown");
  LLVMValueRef kind = LLVMBuildLShr(emitter->builder, thrown_part(emitter, thrown, THROWN_KIND),
                                    constant_word(module, TAG_BITS), "kind");
  LLVMValueRef payload = named(thrown_part(emitter, thrown, THROWN_PAYLOAD), "payload");
  LLVMBasicBlockRef failure = branch_if(
      emitter, compare_with(emitter, LLVMIntEQ, kind, OUTCOME_THROWN), 0, "exception", "failure");
  IrValue args[] = {{thrown_part(emitter, thrown, THROWN_RETHROW), true}, {payload, true}};
  emit_tail_call(emitter, apply_stub_for(module, "p"), (IrValues){args, 2, 2});

  continue_in(emitter, failure);
  save_registers(emitter);
  call_runtime(emitter, "corec_fail_again", module->void_type, (LLVMValueRef[]){kind, payload}, 2);
  LLVMBuildUnreachable(emitter->builder);
}

// Returns the Entry that runs the action in the slot at `sp`, and leaves its result there.
static LLVMValueRef action_entry(IrModule *module) {
  Name name = intern("corec.run_action");
  LLVMValueRef entry = map_get(&module->shared, name);
  if (entry)
    return entry;
  Emitter emitter = entry_begin(module, name);
  map_put(module->arena, &module->shared, name, emitter.llvm);
  IrValues action = single_value(module->arena, load_word(&emitter, emitter.frame.sp), true);
  // The slot is cleared, since the action may be all that holds a list which it consumes.
  LLVMBuildStore(emitter.builder, constant_immediate(module, 0), emitter.frame.sp);
  IrValues result = emit_call(&emitter, apply_stub_for(module, "v"), 1, action, action);
  LLVMBuildStore(emitter.builder, result.items->llvm, emitter.frame.sp);
  return entry_end(&emitter);
}

void emit_try(Emitter *emitter, IrValues operands, const LiveSet *after, IrValues results) {
  IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef sp = slot_address(emitter, save_roots(emitter, after, &operands, NULL));
  LLVMValueRef slot = word_address(emitter, sp, 1);
  LLVMBuildStore(builder, operands.items[1].llvm, sp);
  LLVMBuildStore(builder, operands.items[0].llvm, slot);
  Info numbers = {.size = THUNK_MIN_SIZE, .pointer_count = 1, .kind = OBJECT_THUNK};
  LLVMValueRef args[] = {emitter->frame.hp, sp, action_entry(module),
                         stub_info(module, "corec.interrupted", numbers, generate_interrupted)};
  results.items[0].llvm = call_allocator(emitter, "corec_try", args, LENGTH(args));
  LLVMValueRef outcome = load_word(emitter, slot);
  for (size_t i = 1; i < results.count; i++)
    results.items[i].llvm = outcome;
}
