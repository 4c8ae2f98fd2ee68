// An exported function puts its arguments in an array and hands that to the runtime, together with
// an Entry. The runtime calls the Entry on the program's own stack, and the Entry calls Core and
// leaves the result in the array.
#include "codegen/foreign.h"
#include "codegen/debug.h"
#include "codegen/exception.h"
#include "codegen/object.h"
#include "codegen/profile.h"
#include "codegen/stubs.h"
#include "support/text.h"

static LLVMTypeRef c_type(const IrModule *module, CType type) {
  switch (type) {
  case C_VOID:
    return module->void_type;
  case C_INT8:
  case C_UINT8:
    return module->byte_type;
  case C_INT16:
  case C_UINT16:
    return LLVMInt16TypeInContext(module->context);
  case C_INT32:
  case C_UINT32:
  case C_CHAR:
    return module->int32_type;
  case C_INT64:
  case C_UINT64:
    return module->word_type;
  case C_FLOAT:
    return module->float_type;
  case C_DOUBLE:
    return module->double_type;
  case C_POINTER:
  case C_BYTES:
    break;
  }
  return module->pointer_type;
}

static bool is_signed(CType type) {
  return C_TYPES[type].primitive == PRIMITIVE_INT;
}

static LLVMTypeRef signature_type(IrModule *module, const Foreign *foreign, bool variadic) {
  size_t first = foreign->kind == FOREIGN_DYNAMIC;
  LLVMTypeRef *params = NEW_ARRAY(module->arena, LLVMTypeRef, foreign->param_count);
  for (size_t i = 0; i < foreign->param_count; i++)
    params[i] = c_type(module, foreign->params[i]);
  return LLVMFunctionType(c_type(module, foreign->result), params + first,
                          foreign->param_count - first, variadic);
}

// C expects whoever passes a short integer to have widened it.
static void mark_extension(const IrModule *module, LLVMValueRef target, unsigned index,
                           CType type) {
  if (type == C_INT8 || type == C_INT16 || type == C_UINT8 || type == C_UINT16)
    add_attribute(module, target, index, is_signed(type) ? "signext" : "zeroext");
}

static LLVMValueRef to_c(Emitter *emitter, LLVMValueRef value, CType type) {
  if (type == C_BYTES)
    return field_address(emitter, reference_address(emitter, value), TAG_FIRST, ARRAY_ELEMENTS);
  if (type == C_POINTER)
    return reference_address(emitter, value);
  return LLVMBuildTruncOrBitCast(emitter->builder, value, c_type(emitter->module, type), "");
}

static LLVMValueRef from_c(Emitter *emitter, LLVMValueRef value, CType type) {
  if (type == C_FLOAT || type == C_DOUBLE)
    return value;
  return is_signed(type)
             ? LLVMBuildSExtOrBitCast(emitter->builder, value, emitter->module->word_type, "")
             : to_word(emitter, value);
}

// Note [Every C function is called as a variadic one]
//
//   foreign import ccall "printf" printDouble :: Addr# -> Double -> IO CInt
//
// An import does not say whether its function is variadic. On x86-64 one that is reads in %al how
// many vector registers hold arguments; otherwise both targets pass arguments alike either way.
static LLVMValueRef call_c(Emitter *emitter, const Foreign *foreign, IrValues args) {
  IrModule *module = emitter->module;
  size_t first = foreign->kind == FOREIGN_DYNAMIC, count = foreign->param_count - first;
  LLVMValueRef *operands = NEW_ARRAY(emitter->arena, LLVMValueRef, foreign->param_count);
  for (size_t i = 0; i < foreign->param_count; i++)
    operands[i] = to_c(emitter, args.items[i].llvm, foreign->params[i]);
  LLVMTypeRef type = signature_type(module, foreign, true);
  LLVMValueRef callee = first ? operands[0] : c_function(module, foreign->symbol, type);
  LLVMValueRef call = LLVMBuildCall2(emitter->builder, type, callee, operands + first, count, "");
  for (size_t i = 0; i < count; i++)
    mark_extension(module, call, i + 1, foreign->params[first + i]);
  // The program may link a `sqrt` of its own, so LLVM must not take the name for the C library's.
  add_attribute(module, call, LLVMAttributeFunctionIndex, "nobuiltin");
  return call;
}

// A callback takes over the heap and the free slots, and leaves its heap pointer in the same place.
static LLVMValueRef call_c_safely(Emitter *emitter, const Foreign *foreign, IrValues args,
                                  const LiveSet *after) {
  IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMTypeRef pointer = module->pointer_type;
  // A pinned array must outlive the call, though nothing may use it afterwards.
  store_registers(emitter, push_references(emitter, save_roots(emitter, after, NULL, NULL), args));
  LLVMValueRef hook = runtime_variable(module, "corec_reenter", pointer);
  LLVMTypeRef type =
      LLVMFunctionType(module->void_type, (LLVMTypeRef[]){pointer, pointer}, 2, false);
  LLVMBuildStore(builder, c_function(module, "corec_call_back", type), hook);
  LLVMValueRef call = call_c(emitter, foreign, args);
  LLVMBuildStore(builder, LLVMConstNull(pointer), hook);
  emitter->frame.hp =
      LLVMBuildLoad2(builder, pointer, runtime_variable(module, "corec_saved_hp", pointer), "hp");
  return call;
}

IrValues emit_foreign_call(Emitter *emitter, const Foreign *foreign, IrValues args,
                           const LiveSet *after) {
  IrModule *module = emitter->module;
  LLVMValueRef result = NULL;
  if (foreign->kind == FOREIGN_ADDRESS) {
    result =
        c_function(module, foreign->symbol, LLVMFunctionType(module->void_type, NULL, 0, true));
  } else if (may_call_back(module->plan, foreign)) {
    result = call_c_safely(emitter, foreign, args, after);
  } else {
    save_registers(emitter);
    result = call_c(emitter, foreign, args);
  }
  if (foreign->result == C_VOID)
    return (IrValues){0};
  return single_value(emitter->arena, from_c(emitter, result, foreign->result), false);
}

void declare_exports(IrModule *module) {
  const Program *program = module->plan->program;
  for (size_t i = 0; i < program->exports.count; i++) {
    const Foreign *signature = &program->exports.items[i].signature;
    LLVMValueRef exported =
        c_function(module, signature->symbol, signature_type(module, signature, false));
    if (after_prefix(signature->symbol, WRAPPER_PREFIX))
      LLVMSetLinkage(exported, LLVMInternalLinkage);
  }
}

static LLVMValueRef add_entry(IrModule *module, const Code *code, const char *symbol) {
  Emitter emitter = entry_begin(module, arena_format(module->arena, "corec.enter.%s", symbol));
  LLVMValueRef array = named(LLVMGetParam(emitter.llvm, 2), "arguments");
  emit_profile_setup(&emitter);
  emit_backtrace_setup(&emitter);
  emit_force_setup(&emitter);

  IrValues args = code_params(module, code);
  for (size_t first = takes_closure(code), i = first; i < args.count; i++)
    args.items[i].llvm = LLVMBuildLoad2(emitter.builder, LLVMTypeOf(args.items[i].llvm),
                                        word_address(&emitter, array, i - first), "");
  Callee callee = {code->function, code->convention};
  IrValues results = emit_call(&emitter, callee, 0, args, code_results(module, code));
  if (results.count)
    LLVMBuildStore(emitter.builder, results.items->llvm, array);
  return entry_end(&emitter);
}

static void return_to_c(Emitter *emitter, CType type, LLVMValueRef array) {
  if (type == C_VOID) {
    LLVMBuildRetVoid(emitter->builder);
    return;
  }
  IrValues held = placeholders(emitter->module, type_primitive(C_TYPES[type].primitive));
  LLVMValueRef result = LLVMBuildLoad2(emitter->builder, LLVMTypeOf(held.items->llvm), array, "");
  mark_extension(emitter->module, emitter->llvm, LLVMAttributeReturnIndex, type);
  LLVMBuildRet(emitter->builder, to_c(emitter, result, type));
}

static void emit_export(IrModule *module, const Var *var, const Foreign *signature) {
  LLVMValueRef entry = add_entry(module, plan_of(module->plan, var)->code, signature->symbol);
  LLVMValueRef exported =
      c_function(module, signature->symbol, signature_type(module, signature, false));
  add_unwind_table(module, exported);
  Emitter emitter = emitter_begin(module, exported, NULL);
  LLVMTypeRef words = LLVMArrayType2(module->word_type, signature->param_count + 1);
  LLVMValueRef array = LLVMBuildAlloca(emitter.builder, words, "arguments");
  for (size_t i = 0; i < signature->param_count; i++) {
    LLVMValueRef value = from_c(&emitter, LLVMGetParam(exported, i), signature->params[i]);
    LLVMBuildStore(emitter.builder, value, word_address(&emitter, array, i));
  }
  // A thunk's unchecked bytes may still stand when a function that it calls adds its own.
  LLVMValueRef args[] = {entry, array, constant_word(module, 2 * module->most_unchecked)};
  call_runtime(&emitter, "corec_enter", module->void_type, args, LENGTH(args));
  return_to_c(&emitter, signature->result, array);
  emitter_end(&emitter);
}

void emit_exports(IrModule *module) {
  const Program *program = module->plan->program;
  for (size_t i = 0; i < program->exports.count; i++) {
    const Export *export = &program->exports.items[i];
    pin(module, plan_of(module->plan, export->function)->srt);
    emit_export(module, export->function, &export->signature);
  }
  if (program->main)
    emit_export(module, program->main, &(Foreign){.symbol = "corec_main", .result = C_VOID});
}
