#include "codegen/function.h"
#include "codegen/debug.h"
#include <string.h>

static Function begin(Module *module, LLVMValueRef llvm, const Convention *convention,
                      const Code *code) {
  Function function = {
      .module = module,
      .arena = module->arena,
      .llvm = llvm,
      .builder = LLVMCreateBuilderInContext(module->context),
      .convention = convention,
      .code = code,
  };
  describe_function(&function);
  continue_in(&function, add_block(&function, "entry"));
  if (convention && !convention->leaf) {
    function.frame.hp = named(LLVMGetParam(llvm, 0), "hp");
    function.sp = named(LLVMGetParam(llvm, 1), "sp");
  }
  return function;
}

Function function_begin(Module *module, LLVMValueRef llvm, const Convention *convention) {
  return begin(module, llvm, convention, NULL);
}

Function code_begin(Module *module, LLVMValueRef llvm, const Code *code) {
  return begin(module, llvm, code->convention, code);
}

void function_end(Function *function) {
  LLVMDisposeBuilder(function->builder);
}

Function entry_begin(Module *module, const char *name) {
  LLVMTypeRef pointer = module->pointer_type, params[] = {pointer, pointer, pointer};
  LLVMTypeRef type = LLVMFunctionType(pointer, params, LENGTH(params), false);
  Function function = function_begin(module, add_function(module, type, name), NULL);
  function.frame.hp = named(LLVMGetParam(function.llvm, 0), "hp");
  function.sp = named(LLVMGetParam(function.llvm, 1), "sp");
  return function;
}

LLVMValueRef entry_end(Function *function) {
  LLVMBuildRet(function->builder, function->frame.hp);
  function_end(function);
  return function->llvm;
}

LLVMBasicBlockRef add_block(Function *function, const char *name) {
  return LLVMAppendBasicBlockInContext(function->module->context, function->llvm, name);
}

void continue_in(Function *function, LLVMBasicBlockRef block) {
  // Blocks stand in the order in which they are filled, which is that of the source.
  LLVMBasicBlockRef last = LLVMGetLastBasicBlock(function->llvm);
  if (block != last && !LLVMGetFirstInstruction(block))
    LLVMMoveBasicBlockAfter(block, last);
  LLVMPositionBuilderAtEnd(function->builder, block);
}

static void set_weights(const Module *module, LLVMValueRef branch, unsigned rarity) {
  static const char KIND[] = "prof", TITLE[] = "branch_weights";
  LLVMMetadataRef parts[] = {
      LLVMMDStringInContext2(module->context, TITLE, sizeof TITLE - 1),
      LLVMValueAsMetadata(LLVMConstInt(module->int32_type, 1, false)),
      LLVMValueAsMetadata(LLVMConstInt(module->int32_type, rarity, false)),
  };
  LLVMMetadataRef weights = LLVMMDNodeInContext2(module->context, parts, LENGTH(parts));
  LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(module->context, KIND, sizeof KIND - 1),
                  LLVMMetadataAsValue(module->context, weights));
}

LLVMBasicBlockRef branch_if(Function *function, LLVMValueRef condition, unsigned rarity,
                            const char *name, const char *other_name) {
  LLVMBasicBlockRef taken = add_block(function, name), other = add_block(function, other_name);
  LLVMValueRef branch = LLVMBuildCondBr(function->builder, condition, taken, other);
  if (rarity)
    set_weights(function->module, branch, rarity);
  continue_in(function, taken);
  return other;
}

Fork begin_fork(Function *function, LLVMValueRef condition, unsigned rarity, const char *name) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(function->builder);
  return (Fork){before, branch_if(function, condition, rarity, name, "ready")};
}

LLVMValueRef end_fork(Function *function, Fork fork, LLVMValueRef usual, LLVMValueRef other) {
  LLVMBasicBlockRef blocks[] = {fork.before, LLVMGetInsertBlock(function->builder)};
  LLVMBuildBr(function->builder, fork.after);
  continue_in(function, fork.after);
  LLVMValueRef phi = LLVMBuildPhi(function->builder, LLVMTypeOf(usual), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){usual, other}, blocks, LENGTH(blocks));
  return phi;
}

LLVMValueRef named(LLVMValueRef value, const char *name) {
  size_t length = 0;
  if (!LLVMIsConstant(value) && (LLVMGetValueName2(value, &length), length == 0))
    LLVMSetValueName2(value, name, strlen(name));
  return value;
}

LLVMValueRef byte_address(Function *function, LLVMValueRef base, int64_t offset) {
  if (!offset)
    return base;
  LLVMValueRef index = constant_word(function->module, offset);
  return LLVMBuildGEP2(function->builder, function->module->byte_type, base, &index, 1, "");
}

LLVMValueRef word_address(Function *function, LLVMValueRef base, int64_t index) {
  return byte_address(function, base, index * (int64_t)sizeof(Word));
}

LLVMValueRef reference_address(Function *function, LLVMValueRef reference) {
  return LLVMBuildIntToPtr(function->builder, reference, function->module->pointer_type, "");
}

LLVMValueRef field_address(Function *function, LLVMValueRef address, Word tag, size_t index) {
  return byte_address(function, address, (int64_t)(index * sizeof(Word)) - (int64_t)tag);
}

LLVMValueRef load_word(Function *function, LLVMValueRef address) {
  return LLVMBuildLoad2(function->builder, function->module->word_type, address, "");
}

LLVMValueRef read_tag(Function *function, LLVMValueRef reference) {
  return LLVMBuildAnd(function->builder, reference, constant_word(function->module, TAG_MASK), "");
}

LLVMValueRef compare_with(Function *function, LLVMIntPredicate predicate, LLVMValueRef word,
                          int64_t constant) {
  LLVMValueRef other = constant_word(function->module, constant);
  return LLVMBuildICmp(function->builder, predicate, word, other, "");
}

LLVMValueRef to_word(Function *function, LLVMValueRef value) {
  const Module *module = function->module;
  if (LLVMTypeOf(value) == module->pointer_type)
    return LLVMBuildPtrToInt(function->builder, value, module->word_type, "");
  if (LLVMTypeOf(value) == module->float_type)
    value = LLVMBuildBitCast(function->builder, value, module->int32_type, "");
  return LLVMBuildZExtOrBitCast(function->builder, value, module->word_type, "");
}

LLVMValueRef from_word(Function *function, LLVMValueRef word, LLVMTypeRef type) {
  if (type == function->module->float_type)
    word = LLVMBuildTrunc(function->builder, word, function->module->int32_type, "");
  return LLVMBuildBitCast(function->builder, word, type, "");
}

LLVMValueRef call_runtime(Function *function, const char *symbol, LLVMTypeRef result,
                          LLVMValueRef *args, size_t count) {
  LLVMTypeRef *params = NEW_ARRAY(function->arena, LLVMTypeRef, count);
  for (size_t i = 0; i < count; i++)
    params[i] = LLVMTypeOf(args[i]);
  LLVMTypeRef type = LLVMFunctionType(result, params, count, false);
  LLVMValueRef callee = c_function(function->module, symbol, type);
  return LLVMBuildCall2(function->builder, type, callee, args, count, "");
}

LLVMValueRef call_allocator(Function *function, const char *symbol, LLVMValueRef *args,
                            size_t count) {
  const Module *module = function->module;
  LLVMTypeRef parts[] = {module->pointer_type, module->word_type};
  LLVMTypeRef pair = LLVMStructTypeInContext(module->context, parts, LENGTH(parts), false);
  LLVMValueRef both = call_runtime(function, symbol, pair, args, count);
  function->frame.hp = LLVMBuildExtractValue(function->builder, both, 0, "hp");
  return LLVMBuildExtractValue(function->builder, both, 1, "");
}

LLVMValueRef call_intrinsic(Function *function, const char *name, LLVMTypeRef type,
                            LLVMValueRef *args, size_t count) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(function->module->llvm, id, &type,
                                                    LLVMIntrinsicIsOverloaded(id) ? 1 : 0);
  return LLVMBuildCall2(function->builder, LLVMGlobalGetValueType(callee), callee, args, count, "");
}
