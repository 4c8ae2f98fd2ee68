// An exported function puts its arguments in an array and hands that to the runtime, together with
// an Entry. The runtime calls the Entry on the program's own stack, and the Entry calls Core and
// leaves the result in the array.
#include "codegen/foreign.h"
#include "codegen/object.h"
#include "codegen/stubs.h"

static LLVMTypeRef c_type(const Module *module, CType type) {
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

static LLVMTypeRef signature_type(Module *module, const Foreign *foreign) {
  LLVMTypeRef *params = NEW_ARRAY(module->arena, LLVMTypeRef, foreign->param_count);
  for (size_t i = 0; i < foreign->param_count; i++)
    params[i] = c_type(module, foreign->params[i]);
  return LLVMFunctionType(c_type(module, foreign->result), params, foreign->param_count, false);
}

// C expects whoever passes a short integer to have widened it.
static void mark_extension(const Module *module, LLVMValueRef target, unsigned index, CType type) {
  if (type == C_INT8 || type == C_INT16 || type == C_UINT8 || type == C_UINT16)
    add_attribute(module, target, index, is_signed(type) ? "signext" : "zeroext");
}

static LLVMValueRef to_c(Function *function, LLVMValueRef value, CType type) {
  if (type == C_BYTES)
    return field_address(function, reference_address(function, value), TAG_FIRST, ARRAY_ELEMENTS);
  if (type == C_POINTER)
    return reference_address(function, value);
  return LLVMBuildTruncOrBitCast(function->builder, value, c_type(function->module, type), "");
}

static LLVMValueRef from_c(Function *function, LLVMValueRef value, CType type) {
  if (type == C_FLOAT || type == C_DOUBLE)
    return value;
  return is_signed(type)
             ? LLVMBuildSExtOrBitCast(function->builder, value, function->module->word_type, "")
             : to_word(function, value);
}

Values emit_foreign_call(Function *function, const Foreign *foreign, Values args) {
  Module *module = function->module;
  LLVMValueRef *operands = NEW_ARRAY(function->arena, LLVMValueRef, foreign->param_count);
  for (size_t i = 0; i < foreign->param_count; i++)
    operands[i] = to_c(function, args.items[i].llvm, foreign->params[i]);
  LLVMTypeRef type = signature_type(module, foreign);
  LLVMValueRef call =
      LLVMBuildCall2(function->builder, type, c_function(module, foreign->symbol, type), operands,
                     foreign->param_count, "");
  for (size_t i = 0; i < foreign->param_count; i++)
    mark_extension(module, call, i + 1, foreign->params[i]);
  if (foreign->result == C_VOID)
    return (Values){0};
  return single_value(function->arena, from_c(function, call, foreign->result), false);
}

void declare_exports(Module *module) {
  const Program *program = module->plan->program;
  for (size_t i = 0; i < program->exports.count; i++) {
    const Foreign *signature = &program->exports.items[i].signature;
    c_function(module, signature->symbol, signature_type(module, signature));
  }
}

static LLVMValueRef add_entry(Module *module, const Code *code, const char *symbol) {
  LLVMTypeRef pointer = module->pointer_type, params[] = {pointer, pointer, pointer};
  LLVMValueRef entry =
      add_function(module, LLVMFunctionType(pointer, params, LENGTH(params), false),
                   arena_format(module->arena, "%s.entry", symbol));
  Function function = function_begin(module, entry, NULL);
  function.frame.hp = named(LLVMGetParam(entry, 0), "hp");
  function.sp = named(LLVMGetParam(entry, 1), "sp");
  LLVMValueRef array = named(LLVMGetParam(entry, 2), "arguments");
  emit_force_setup(&function);

  Values args = code_params(module, code);
  for (size_t first = takes_closure(code), i = first; i < args.count; i++)
    args.items[i].llvm = LLVMBuildLoad2(function.builder, LLVMTypeOf(args.items[i].llvm),
                                        word_address(&function, array, i - first), "");
  Callee callee = {code->function, code->convention};
  Values results = emit_call(&function, callee, function.sp, args, code_results(module, code));
  if (results.count)
    LLVMBuildStore(function.builder, results.items->llvm, array);
  LLVMBuildRet(function.builder, function.frame.hp);
  function_end(&function);
  return entry;
}

static void return_to_c(Function *function, CType type, LLVMValueRef array) {
  if (type == C_VOID) {
    LLVMBuildRetVoid(function->builder);
    return;
  }
  Values held = placeholders(function->module, type_primitive(C_TYPES[type].primitive));
  LLVMValueRef result = LLVMBuildLoad2(function->builder, LLVMTypeOf(held.items->llvm), array, "");
  mark_extension(function->module, function->llvm, LLVMAttributeReturnIndex, type);
  LLVMBuildRet(function->builder, to_c(function, result, type));
}

static void emit_export(Module *module, const Var *var, const Foreign *signature) {
  LLVMValueRef entry = add_entry(module, facts_of(var)->code, signature->symbol);
  LLVMValueRef exported = c_function(module, signature->symbol, signature_type(module, signature));
  Function function = function_begin(module, exported, NULL);
  LLVMTypeRef words = LLVMArrayType2(module->word_type, signature->param_count + 1);
  LLVMValueRef array = LLVMBuildAlloca(function.builder, words, "arguments");
  for (size_t i = 0; i < signature->param_count; i++) {
    LLVMValueRef value = from_c(&function, LLVMGetParam(exported, i), signature->params[i]);
    LLVMBuildStore(function.builder, value, word_address(&function, array, i));
  }
  // A thunk's unchecked bytes may still stand when a function that it calls adds its own.
  LLVMValueRef args[] = {entry, array, constant_word(module, 2 * module->most_unchecked)};
  call_runtime(&function, "corec_enter", module->void_type, args, LENGTH(args));
  return_to_c(&function, signature->result, array);
  function_end(&function);
}

void emit_exports(Module *module) {
  const Program *program = module->plan->program;
  for (size_t i = 0; i < program->exports.count; i++) {
    const Export *export = &program->exports.items[i];
    pin(module, facts_of(export->function)->keep);
    emit_export(module, export->function, &export->signature);
  }
  if (program->main)
    emit_export(module, program->main, &(Foreign){.symbol = "corec_main", .result = C_VOID});
}
