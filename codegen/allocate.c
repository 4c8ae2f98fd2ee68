// The code that builds and changes objects on the heap.
//
// Allocation only moves the heap pointer. The comparison with its limit waits until the path
// calls, loops or returns: by then one comparison covers every object, and little is still live.
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/profile.h"

LLVMValueRef reserve_object(Emitter *emitter, Blueprint *blueprint, Span place) {
  RootFrame *frame = &emitter->frame;
  size_t bytes = blueprint->layout.size * sizeof(Word);
  LLVMValueRef address = frame->hp;
  note(emitter, "allocate %zu bytes for the %s; its reference has tag %d", bytes, blueprint->kind,
       (int)blueprint->tag);
  frame->hp = named(word_address(emitter, address, blueprint->layout.size), "hp");
  frame->unchecked += bytes;
  if (frame->unchecked > emitter->module->most_unchecked)
    emitter->module->most_unchecked = frame->unchecked;
  blueprint->info = profile_object(emitter, *blueprint, place);
  return address;
}

LLVMValueRef object_reference(Emitter *emitter, Blueprint blueprint, LLVMValueRef address) {
  return to_word(emitter, named(byte_address(emitter, address, blueprint.tag), "tagged"));
}

void fill_object(Emitter *emitter, Blueprint blueprint, LLVMValueRef address, IrValues values) {
  LLVMBuildStore(emitter->builder, blueprint.info, address);
  for (size_t i = 0; i < values.count; i++)
    LLVMBuildStore(emitter->builder, values.items[i].llvm,
                   name_as(emitter, word_address(emitter, address, blueprint.layout.indices[i]),
                           "field%zu.of.%s", i + 1, blueprint.kind));
}

LLVMValueRef build_object(Emitter *emitter, Blueprint blueprint, IrValues values) {
  LLVMValueRef address = reserve_object(emitter, &blueprint, (Span){0});
  fill_object(emitter, blueprint, address, values);
  return object_reference(emitter, blueprint, address);
}

LLVMValueRef build_constructor(Emitter *emitter, const Constructor *constructor, IrValues fields) {
  IrModule *module = emitter->module;
  if (!is_character_box(constructor))
    return build_object(emitter, constructor_blueprint(module, constructor), fields);
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef bits =
      LLVMBuildAnd(builder, fields.items->llvm, constant_word(module, CHARACTER_BASE - 1), "");
  bits = LLVMBuildShl(builder, bits, constant_word(module, TAG_BITS), "");
  return LLVMBuildOr(builder, bits, constant_immediate(module, CHARACTER_BASE), "");
}

LLVMValueRef load_info_index(Emitter *emitter, LLVMValueRef reference) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef info =
      LLVMBuildLoad2(builder, module->pointer_type, untagged_address(emitter, reference), "info");
  LLVMValueRef address = byte_address(emitter, info, offsetof(Info, index));
  return to_word(emitter, LLVMBuildLoad2(builder, module->int32_type, address, ""));
}

static LLVMValueRef is_young(Emitter *emitter, LLVMValueRef word, LLVMIntPredicate yes_or_no) {
  IrModule *module = emitter->module;
  LLVMValueRef start = runtime_variable(module, "corec_young_start", module->word_type);
  LLVMValueRef size = runtime_variable(module, "corec_young_size", module->word_type);
  LLVMValueRef offset = LLVMBuildSub(emitter->builder, word, load_word(emitter, start), "");
  return LLVMBuildICmp(emitter->builder, yes_or_no, offset, load_word(emitter, size), "");
}

LLVMValueRef is_old(Emitter *emitter, LLVMValueRef word) {
  return is_young(emitter, word, LLVMIntUGE);
}

// An old slot that already held a young reference is already remembered. So a large array costs a
// minor collection only the elements that were written.
void store_reference(Emitter *emitter, LLVMValueRef slot, LLVMValueRef reference, bool fresh) {
  LLVMBuilderRef builder = emitter->builder;
  if (!LLVMIsConstant(reference)) {
    note(emitter, "write barrier: remember an old slot that comes to hold a young object");
    LLVMValueRef old_slot = is_old(emitter, to_word(emitter, slot));
    LLVMBasicBlockRef store = branch_if(emitter, old_slot, SELDOM, "old", "store");
    LLVMValueRef crosses = is_young(emitter, reference, LLVMIntULT);
    if (!fresh)
      crosses = LLVMBuildAnd(builder, crosses, is_old(emitter, load_word(emitter, slot)), "");
    LLVMBasicBlockRef known = branch_if(emitter, crosses, HARDLY_EVER, "remember", "known");
    call_runtime(emitter, "corec_remember", emitter->module->void_type, &slot, 1);
    LLVMBuildBr(builder, known);
    continue_in(emitter, known);
    LLVMBuildBr(builder, store);
    continue_in(emitter, store);
  }
  LLVMBuildStore(builder, reference, slot);
}
