#include "codegen/emitter.h"
#include "codegen/debug.h"
#include "codegen/note.h"
#include "core/properties.h"
#include <string.h>

enum { HUGE_CODE = 2000 }; // In nodes of Core.

static Emitter begin(IrModule *module, LLVMValueRef llvm, const CallConv *convention,
                     const Code *code) {
  Emitter emitter = {
      .module = module,
      .plan = module->plan,
      .arena = module->arena,
      .llvm = llvm,
      .builder = LLVMCreateBuilderInContext(module->context),
      .convention = convention,
      .code = code,
      .is_huge = code && expr_size(code->body, HUGE_CODE) > HUGE_CODE,
  };
  describe_function(&emitter);
  continue_in(&emitter, add_block(&emitter, "entry"));
  if (convention && !convention->leaf) {
    emitter.frame.hp = named(LLVMGetParam(llvm, 0), "hp");
    emitter.frame.sp = named(LLVMGetParam(llvm, 1), "sp");
  }
  return emitter;
}

Emitter emitter_begin(IrModule *module, LLVMValueRef llvm, const CallConv *convention) {
  return begin(module, llvm, convention, NULL);
}

Emitter code_begin(IrModule *module, LLVMValueRef llvm, const Code *code) {
  return begin(module, llvm, code->convention, code);
}

void emitter_end(Emitter *emitter) {
  attach_notes(emitter);
  LLVMDisposeBuilder(emitter->builder);
}

Emitter entry_begin(IrModule *module, const char *name) {
  LLVMTypeRef pointer = module->pointer_type, params[] = {pointer, pointer, pointer};
  LLVMTypeRef type = LLVMFunctionType(pointer, params, LENGTH(params), false);
  Emitter emitter = emitter_begin(module, add_function(module, type, name), NULL);
  emitter.frame.hp = named(LLVMGetParam(emitter.llvm, 0), "hp");
  emitter.frame.sp = named(LLVMGetParam(emitter.llvm, 1), "sp");
  return emitter;
}

LLVMValueRef entry_end(Emitter *emitter) {
  LLVMBuildRet(emitter->builder, emitter->frame.hp);
  emitter_end(emitter);
  return emitter->llvm;
}

LLVMBasicBlockRef add_block(Emitter *emitter, const char *name) {
  return LLVMAppendBasicBlockInContext(emitter->module->context, emitter->llvm, name);
}

void continue_in(Emitter *emitter, LLVMBasicBlockRef block) {
  // Blocks stand in the order in which they are filled, which is that of the source.
  LLVMBasicBlockRef last = LLVMGetLastBasicBlock(emitter->llvm);
  if (block != last && !LLVMGetFirstInstruction(block))
    LLVMMoveBasicBlockAfter(block, last);
  LLVMPositionBuilderAtEnd(emitter->builder, block);
}

static void set_weights(const IrModule *module, LLVMValueRef branch, unsigned rarity) {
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

LLVMBasicBlockRef branch_if(Emitter *emitter, LLVMValueRef condition, unsigned rarity,
                            const char *name, const char *other_name) {
  LLVMBasicBlockRef taken = add_block(emitter, name), other = add_block(emitter, other_name);
  LLVMValueRef branch = LLVMBuildCondBr(emitter->builder, condition, taken, other);
  if (rarity)
    set_weights(emitter->module, branch, rarity);
  continue_in(emitter, taken);
  return other;
}

Fork begin_fork(Emitter *emitter, LLVMValueRef condition, unsigned rarity, const char *name) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(emitter->builder);
  return (Fork){before, branch_if(emitter, condition, rarity, name, "ready")};
}

LLVMValueRef end_fork(Emitter *emitter, Fork fork, LLVMValueRef usual, LLVMValueRef other) {
  LLVMBasicBlockRef blocks[] = {fork.before, LLVMGetInsertBlock(emitter->builder)};
  LLVMBuildBr(emitter->builder, fork.after);
  continue_in(emitter, fork.after);
  LLVMValueRef phi = LLVMBuildPhi(emitter->builder, LLVMTypeOf(usual), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){usual, other}, blocks, LENGTH(blocks));
  return phi;
}

LLVMValueRef named(LLVMValueRef value, const char *name) {
  size_t length = 0;
  if (!LLVMIsConstant(value) && (LLVMGetValueName2(value, &length), length == 0))
    LLVMSetValueName2(value, name, strlen(name));
  return value;
}

LLVMValueRef byte_address(Emitter *emitter, LLVMValueRef base, int64_t offset) {
  if (!offset)
    return base;
  LLVMValueRef index = constant_word(emitter->module, offset);
  return LLVMBuildGEP2(emitter->builder, emitter->module->byte_type, base, &index, 1, "");
}

LLVMValueRef word_address(Emitter *emitter, LLVMValueRef base, int64_t index) {
  return byte_address(emitter, base, index * (int64_t)sizeof(Word));
}

LLVMValueRef slot_address(Emitter *emitter, int64_t slot) {
  return name_as(emitter, word_address(emitter, emitter->frame.sp, slot), "slot%lld.addr",
                 (long long)slot);
}

LLVMValueRef reference_address(Emitter *emitter, LLVMValueRef reference) {
  return LLVMBuildIntToPtr(emitter->builder, reference, emitter->module->pointer_type, "address");
}

LLVMValueRef field_address(Emitter *emitter, LLVMValueRef address, Word tag, size_t index) {
  return byte_address(emitter, address, (int64_t)(index * sizeof(Word)) - (int64_t)tag);
}

LLVMValueRef load_word(Emitter *emitter, LLVMValueRef address) {
  return LLVMBuildLoad2(emitter->builder, emitter->module->word_type, address, "");
}

LLVMValueRef read_tag(Emitter *emitter, LLVMValueRef reference) {
  return LLVMBuildAnd(emitter->builder, reference, constant_word(emitter->module, TAG_MASK), "tag");
}

LLVMValueRef compare_with(Emitter *emitter, LLVMIntPredicate predicate, LLVMValueRef word,
                          int64_t constant) {
  LLVMValueRef other = constant_word(emitter->module, constant);
  return LLVMBuildICmp(emitter->builder, predicate, word, other, "");
}

LLVMValueRef to_word(Emitter *emitter, LLVMValueRef value) {
  const IrModule *module = emitter->module;
  if (LLVMTypeOf(value) == module->pointer_type)
    return LLVMBuildPtrToInt(emitter->builder, value, module->word_type, "");
  if (LLVMTypeOf(value) == module->float_type)
    value = LLVMBuildBitCast(emitter->builder, value, module->int32_type, "");
  return LLVMBuildZExtOrBitCast(emitter->builder, value, module->word_type, "");
}

LLVMValueRef from_word(Emitter *emitter, LLVMValueRef word, LLVMTypeRef type) {
  if (type == emitter->module->float_type)
    word = LLVMBuildTrunc(emitter->builder, word, emitter->module->int32_type, "");
  return LLVMBuildBitCast(emitter->builder, word, type, "");
}

LLVMValueRef call_runtime(Emitter *emitter, const char *symbol, LLVMTypeRef result,
                          LLVMValueRef *args, size_t count) {
  LLVMTypeRef *params = NEW_ARRAY(emitter->arena, LLVMTypeRef, count);
  for (size_t i = 0; i < count; i++)
    params[i] = LLVMTypeOf(args[i]);
  LLVMTypeRef type = LLVMFunctionType(result, params, count, false);
  LLVMValueRef callee = c_function(emitter->module, symbol, type);
  return LLVMBuildCall2(emitter->builder, type, callee, args, count, "");
}

LLVMValueRef call_allocator(Emitter *emitter, const char *symbol, LLVMValueRef *args,
                            size_t count) {
  const IrModule *module = emitter->module;
  LLVMTypeRef parts[] = {module->pointer_type, module->word_type};
  LLVMTypeRef pair = LLVMStructTypeInContext(module->context, parts, LENGTH(parts), false);
  LLVMValueRef both = call_runtime(emitter, symbol, pair, args, count);
  emitter->frame.hp = LLVMBuildExtractValue(emitter->builder, both, 0, "hp");
  return LLVMBuildExtractValue(emitter->builder, both, 1, "");
}

LLVMValueRef call_intrinsic(Emitter *emitter, const char *name, LLVMTypeRef type,
                            LLVMValueRef *args, size_t count) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(emitter->module->llvm, id, &type,
                                                    LLVMIntrinsicIsOverloaded(id) ? 1 : 0);
  return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(callee), callee, args, count, "");
}

LLVMValueRef test_tag(Emitter *emitter, LLVMValueRef reference, LLVMIntPredicate sense) {
  return compare_with(emitter, sense, read_tag(emitter, reference), TAG_THUNK);
}

LLVMValueRef untagged_address(Emitter *emitter, LLVMValueRef reference) {
  LLVMValueRef mask = constant_word(emitter->module, ~TAG_MASK);
  return reference_address(emitter, LLVMBuildAnd(emitter->builder, reference, mask, ""));
}
