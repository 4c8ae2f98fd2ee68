// The code that builds and changes objects on the heap.
//
// Allocation only moves the heap pointer. The comparison with its limit waits until the path
// calls, loops or returns: by then one comparison covers every object, and little is still live.
#include "codegen/object.h"
#include <string.h>

static void add_to_counter(Function *function, LLVMValueRef counter, LLVMValueRef amount) {
  LLVMValueRef sum = LLVMBuildAdd(function->builder, load_word(function, counter), amount, "");
  LLVMBuildStore(function->builder, sum, counter);
}

// The library's files are named without the folder that corec is installed in.
static const char *short_path(const SourceFile *file) {
  const char *path = file->path;
  for (const char *at = path; file->in_library && (at = strstr(at, "/library/")); at++)
    path = at + 1;
  return path;
}

static LLVMValueRef add_site(Module *module, const char *kind, Span place) {
  const char *line = place.file ? arena_format(module->arena, "%s:%u", short_path(place.file),
                                               span_position(place).line)
                                : "<generated>";
  LLVMValueRef parts[] = {constant_word(module, 0), constant_word(module, 0),
                          constant_string(module, line, strlen(line)),
                          constant_string(module, kind, strlen(kind))};
  LLVMValueRef contents = LLVMConstStructInContext(module->context, parts, LENGTH(parts), false);
  LLVMValueRef site = add_global(module, LLVMTypeOf(contents), "corec.site");
  LLVMSetInitializer(site, contents);
  LLVMSetSection(site, SITES_SECTION);
  return site;
}

Span better_place(Span outer, Span inner) {
  return span_is_users(inner) || (inner.file && !span_is_users(outer)) ? inner : outer;
}

void profile_allocation(Function *function, const char *kind, LLVMValueRef bytes, Span place) {
  if (!function->module->options->profile_alloc)
    return;
  LLVMValueRef site = add_site(function->module, kind, better_place(function->place, place));
  add_to_counter(function, site, bytes);
  add_to_counter(function,
                 word_address(function, site, offsetof(AllocationSite, objects) / sizeof(Word)),
                 constant_word(function->module, 1));
}

LLVMValueRef reserve_object(Function *function, Blueprint blueprint, Span place) {
  Frame *frame = &function->frame;
  size_t bytes = blueprint.layout.size * sizeof(Word);
  LLVMValueRef address = frame->hp;
  frame->hp = named(word_address(function, address, blueprint.layout.size), "hp");
  frame->unchecked += bytes;
  if (frame->unchecked > function->module->most_unchecked)
    function->module->most_unchecked = frame->unchecked;
  profile_allocation(function, blueprint.kind, constant_word(function->module, bytes), place);
  return address;
}

LLVMValueRef object_reference(Function *function, Blueprint blueprint, LLVMValueRef address) {
  return to_word(function, byte_address(function, address, blueprint.tag));
}

void fill_object(Function *function, Blueprint blueprint, LLVMValueRef address, Values values) {
  LLVMBuildStore(function->builder, blueprint.info, address);
  for (size_t i = 0; i < values.count; i++)
    LLVMBuildStore(function->builder, values.items[i].llvm,
                   word_address(function, address, blueprint.layout.indices[i]));
}

LLVMValueRef build_object(Function *function, Blueprint blueprint, Values values) {
  LLVMValueRef address = reserve_object(function, blueprint, (Span){0});
  fill_object(function, blueprint, address, values);
  return object_reference(function, blueprint, address);
}

LLVMValueRef build_constructor(Function *function, const Constructor *constructor, Values fields) {
  Module *module = function->module;
  if (!is_character_box(constructor))
    return build_object(function, constructor_blueprint(module, constructor), fields);
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef bits =
      LLVMBuildAnd(builder, fields.items->llvm, constant_word(module, CHARACTER_BASE - 1), "");
  bits = LLVMBuildShl(builder, bits, constant_word(module, TAG_BITS), "");
  return LLVMBuildOr(builder, bits, constant_immediate(module, CHARACTER_BASE), "");
}

LLVMValueRef load_info_index(Function *function, LLVMValueRef reference) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef untagged = LLVMBuildAnd(builder, reference, constant_word(module, ~TAG_MASK), "");
  LLVMValueRef info =
      LLVMBuildLoad2(builder, module->pointer_type, reference_address(function, untagged), "info");
  LLVMValueRef address = byte_address(function, info, offsetof(Info, index));
  return to_word(function, LLVMBuildLoad2(builder, module->int32_type, address, ""));
}

static LLVMValueRef is_young(Function *function, LLVMValueRef word, LLVMIntPredicate yes_or_no) {
  Module *module = function->module;
  LLVMValueRef start = runtime_variable(module, "corec_young_start", module->word_type);
  LLVMValueRef size = runtime_variable(module, "corec_young_size", module->word_type);
  LLVMValueRef offset = LLVMBuildSub(function->builder, word, load_word(function, start), "");
  return LLVMBuildICmp(function->builder, yes_or_no, offset, load_word(function, size), "");
}

LLVMValueRef is_old(Function *function, LLVMValueRef word) {
  return is_young(function, word, LLVMIntUGE);
}

// An old slot that already held a young reference is already remembered. So a large array costs a
// minor collection only the elements that were written.
void store_reference(Function *function, LLVMValueRef slot, LLVMValueRef reference, bool fresh) {
  LLVMBuilderRef builder = function->builder;
  if (!LLVMIsConstant(reference)) {
    LLVMValueRef old_slot = is_old(function, to_word(function, slot));
    LLVMBasicBlockRef store = branch_if(function, old_slot, SELDOM, "old", "store");
    LLVMValueRef crosses = is_young(function, reference, LLVMIntULT);
    if (!fresh)
      crosses = LLVMBuildAnd(builder, crosses, is_old(function, load_word(function, slot)), "");
    LLVMBasicBlockRef known = branch_if(function, crosses, HARDLY_EVER, "remember", "known");
    call_runtime(function, "corec_remember", function->module->void_type, &slot, 1);
    LLVMBuildBr(builder, known);
    continue_in(function, known);
    LLVMBuildBr(builder, store);
    continue_in(function, store);
  }
  LLVMBuildStore(builder, reference, slot);
}
