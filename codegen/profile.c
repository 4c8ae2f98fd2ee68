// Each line has a record for each kind of object that it makes, in a section where the runtime
// finds them all. --profile-alloc counts in it. Under --profile-heap an object gets a copy of its
// Info that leads there, so that its header tells where it was made.
#include "codegen/profile.h"
#include <string.h>

Span better_place(Span outer, Span inner) {
  return span_is_users(inner) || (inner.file && !span_is_users(outer)) ? inner : outer;
}

static LLVMValueRef add_record(IrModule *module, const char *section, LLVMValueRef *parts,
                               unsigned count) {
  LLVMValueRef contents = LLVMConstStructInContext(module->context, parts, count, false);
  LLVMValueRef record = add_global(module, LLVMTypeOf(contents), "corec.site");
  LLVMSetInitializer(record, contents);
  LLVMSetSection(record, section);
  return record;
}

static LLVMValueRef site_for(IrModule *module, const char *kind, Span place) {
  const char *line = "<generated>";
  if (place.file)
    line =
        arena_format(module->arena, "%s:%u", span_position(place).path, span_position(place).line);
  Name key = intern_format("%s at %s", kind, line);
  if (!map_has(&module->shared, key)) {
    size_t zeros = (sizeof(Site) - offsetof(Site, bytes)) / sizeof(Word);
    LLVMValueRef parts[] = {constant_string(module, kind, strlen(kind)),
                            constant_string(module, line, strlen(line)),
                            LLVMConstNull(LLVMArrayType2(module->word_type, zeros))};
    map_put(module->arena, &module->shared, key,
            add_record(module, SITES_SECTION, parts, LENGTH(parts)));
  }
  return map_get(&module->shared, key);
}

static LLVMValueRef add_heap_site(IrModule *module, LLVMValueRef info, const char *kind,
                                  Span place) {
  LLVMValueRef parts[] = {info, site_for(module, kind, place)};
  return add_record(module, HEAP_SITES_SECTION, parts, LENGTH(parts));
}

static void add_to_counter(Emitter *emitter, LLVMValueRef counter, LLVMValueRef amount) {
  LLVMValueRef sum = LLVMBuildAdd(emitter->builder, load_word(emitter, counter), amount, "");
  LLVMBuildStore(emitter->builder, sum, counter);
}

static void count_allocation(Emitter *emitter, const char *kind, LLVMValueRef bytes, Span place) {
  IrModule *module = emitter->module;
  LLVMValueRef site = site_for(module, kind, place);
  add_to_counter(emitter, byte_address(emitter, site, offsetof(Site, bytes)), bytes);
  add_to_counter(emitter, byte_address(emitter, site, offsetof(Site, objects)),
                 constant_word(module, 1));
}

LLVMValueRef profile_object(Emitter *emitter, Blueprint blueprint, Span place) {
  IrModule *module = emitter->module;
  place = better_place(emitter->place, place);
  if (module->options->profile_alloc)
    count_allocation(emitter, blueprint.kind,
                     constant_word(module, (int64_t)(blueprint.layout.size * sizeof(Word))), place);
  if (!module->options->profile_heap)
    return blueprint.info;
  return add_heap_site(module, LLVMGetInitializer(blueprint.info), blueprint.kind, place);
}

LLVMValueRef array_bytes(Emitter *emitter, ObjectKind kind, LLVMValueRef length) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef each = constant_word(module, kind == OBJECT_ARRAY ? sizeof(Word) : 1);
  LLVMValueRef extra = constant_word(module, (ARRAY_ELEMENTS + 1) * sizeof(Word) - 1);
  LLVMValueRef bytes = LLVMBuildAdd(builder, LLVMBuildMul(builder, length, each, ""), extra, "");
  return LLVMBuildAnd(builder, bytes, constant_word(module, -(int64_t)sizeof(Word)), "");
}

void profile_array(Emitter *emitter, LLVMValueRef array, ObjectKind kind, LLVMValueRef length) {
  IrModule *module = emitter->module;
  const char *name = kind == OBJECT_ARRAY ? "Array#" : "ByteArray#";
  if (module->options->profile_alloc)
    count_allocation(emitter, name, array_bytes(emitter, kind, length), emitter->place);
  if (!module->options->profile_heap)
    return;
  LLVMValueRef info = constant_info(module, NULL, NULL, (Info){.kind = kind});
  LLVMValueRef args[] = {array, add_heap_site(module, info, name, emitter->place)};
  call_runtime(emitter, "corec_label_array", module->void_type, args, LENGTH(args));
}

void emit_profile_setup(Emitter *emitter) {
  IrModule *module = emitter->module;
  if (module->options->profile_alloc)
    call_runtime(emitter, "corec_profile_allocation", module->void_type, NULL, 0);
  if (!module->options->profile_heap)
    return;
  const char *path = module->options->heap_chart;
  LLVMValueRef chart =
      path ? constant_string(module, path, strlen(path)) : LLVMConstNull(module->pointer_type);
  call_runtime(emitter, "corec_profile_heap", module->void_type, &chart, 1);
}
