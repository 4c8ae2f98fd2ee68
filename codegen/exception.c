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

void save_registers(Function *function) {
  Module *module = function->module;
  if (!module->plan->has_handlers || !function->frame.hp)
    return;
  LLVMTypeRef pointer = module->pointer_type;
  LLVMBuildStore(function->builder, function->frame.hp,
                 runtime_variable(module, "corec_saved_hp", pointer));
  LLVMBuildStore(function->builder, function->sp,
                 runtime_variable(module, "corec_saved_sp", pointer));
}

void emit_failure(Function *function, LLVMValueRef kind, LLVMValueRef message) {
  const Module *module = function->module;
  save_registers(function);
  LLVMValueRef args[] = {kind, message};
  LLVMValueRef call = module->plan->has_handlers
                          ? call_runtime(function, "corec_fail_as", module->void_type, args, 2)
                          : call_runtime(function, "corec_fail", module->void_type, &message, 1);
  if (module->options->debug_info) // Two failures that shared a call would share a line.
    add_attribute(module, call, LLVMAttributeFunctionIndex, "nomerge");
  LLVMBuildUnreachable(function->builder);
}

void fail_with(Function *function, FailureKind kind, const char *message) {
  Module *module = function->module;
  emit_failure(function, constant_word(module, kind),
               constant_string(module, message, strlen(message)));
}

void fail_if(Function *function, LLVMValueRef condition, FailureKind kind, const char *message) {
  if (LLVMIsNull(condition))
    return;
  LLVMBasicBlockRef valid = branch_if(function, condition, 0, "fail", "valid");
  fail_with(function, kind, message);
  continue_in(function, valid);
}

void emit_throw(Function *function, LLVMValueRef exception) {
  if (!function->module->plan->has_handlers)
    return;
  save_registers(function);
  call_runtime(function, "corec_throw", function->module->void_type, &exception, 1);
}

static LLVMValueRef thrown_part(Function *function, LLVMValueRef thrown, size_t part) {
  LLVMValueRef array = reference_address(function, thrown);
  return load_word(function, field_address(function, array, TAG_FIRST, ARRAY_ELEMENTS + part));
}

// The code of a thunk that an exception has interrupted.
static void generate_interrupted(Function *function, LLVMValueRef thunk) {
  Module *module = function->module;
  LLVMValueRef object = reference_address(function, thunk);
  LLVMValueRef thrown = named(
      load_word(function, field_address(function, object, TAG_THUNK, THUNK_TARGET)), "thrown");
  LLVMValueRef kind = LLVMBuildLShr(function->builder, thrown_part(function, thrown, THROWN_KIND),
                                    constant_word(module, TAG_BITS), "kind");
  LLVMValueRef payload = named(thrown_part(function, thrown, THROWN_PAYLOAD), "payload");
  LLVMBasicBlockRef failure = branch_if(
      function, compare_with(function, LLVMIntEQ, kind, OUTCOME_THROWN), 0, "exception", "failure");
  Value args[] = {{thrown_part(function, thrown, THROWN_RETHROW), true}, {payload, true}};
  emit_tail_call(function, apply_stub_for(module, "p"), (Values){args, 2, 2});

  continue_in(function, failure);
  save_registers(function);
  call_runtime(function, "corec_fail_again", module->void_type, (LLVMValueRef[]){kind, payload}, 2);
  LLVMBuildUnreachable(function->builder);
}

// Returns the Entry that runs the action in the slot at `sp`, and leaves its result there.
static LLVMValueRef action_entry(Module *module) {
  Name name = intern("corec.run_action");
  LLVMValueRef entry = map_get(&module->shared, name);
  if (entry)
    return entry;
  Function function = entry_begin(module, name);
  map_put(module->arena, &module->shared, name, function.llvm);
  Values action = single_value(module->arena, load_word(&function, function.sp), true);
  // The slot is cleared, since the action may be all that holds a list which it consumes.
  LLVMBuildStore(function.builder, constant_immediate(module, 0), function.sp);
  Values result = emit_call(&function, apply_stub_for(module, "v"),
                            word_address(&function, function.sp, 1), action, action);
  LLVMBuildStore(function.builder, result.items->llvm, function.sp);
  return entry_end(&function);
}

void emit_try(Function *function, Values operands, const Live *after, Values results) {
  Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef sp = save_roots(function, after, &operands, NULL);
  LLVMValueRef slot = word_address(function, sp, 1);
  LLVMBuildStore(builder, operands.items[1].llvm, sp);
  LLVMBuildStore(builder, operands.items[0].llvm, slot);
  Info numbers = {.size = THUNK_MIN_SIZE, .pointer_count = 1, .kind = OBJECT_THUNK};
  LLVMValueRef args[] = {function->frame.hp, sp, action_entry(module),
                         stub_info(module, "corec.interrupted", numbers, generate_interrupted)};
  results.items[0].llvm = call_allocator(function, "corec_try", args, LENGTH(args));
  LLVMValueRef outcome = load_word(function, slot);
  for (size_t i = 1; i < results.count; i++)
    results.items[i].llvm = outcome;
}
