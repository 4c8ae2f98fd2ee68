// The primops on mutable variables, arrays and byte arrays.
#include "codegen/exception.h"
#include "codegen/object.h"
#include "codegen/primop.h"
#include "codegen/profile.h"

// The operands of an access are the array or address, the index, and the value of a write.
typedef struct {
  unsigned bits; // 0 for any other primop.
  enum { SIGNED, UNSIGNED, REAL } kind;
  bool writes, at_address;
} ElementAccess;

#define ACCESSES(name, bits, kind)                                                                 \
  [PRIM_BYTES_INDEX_##name] = {bits, kind, false, false},                                          \
  [PRIM_BYTES_READ_##name] = {bits, kind, false, false},                                           \
  [PRIM_BYTES_WRITE_##name] = {bits, kind, true, false},                                           \
  [PRIM_ADDR_INDEX_##name] = {bits, kind, false, true},                                            \
  [PRIM_ADDR_READ_##name] = {bits, kind, false, true},                                             \
  [PRIM_ADDR_WRITE_##name] = {bits, kind, true, true}

static const ElementAccess ACCESS_TABLE[PRIMOP_COUNT] = {
    ACCESSES(INT8, 8, SIGNED),
    ACCESSES(INT16, 16, SIGNED),
    ACCESSES(INT32, 32, SIGNED),
    ACCESSES(INT, 64, SIGNED),
    ACCESSES(WORD8, 8, UNSIGNED),
    ACCESSES(WORD16, 16, UNSIGNED),
    ACCESSES(WORD32, 32, UNSIGNED),
    ACCESSES(WORD, 64, UNSIGNED),
    ACCESSES(FLOAT, 32, REAL),
    ACCESSES(DOUBLE, 64, REAL),
    [PRIM_ADDR_INDEX_CHAR] = {8, UNSIGNED, false, true},
};

static LLVMValueRef word_of(Emitter *emitter, LLVMValueRef object, size_t index) {
  return field_address(emitter, reference_address(emitter, object), TAG_FIRST, index);
}

static LLVMValueRef element_address(Emitter *emitter, LLVMValueRef array, LLVMTypeRef type,
                                    LLVMValueRef index) {
  LLVMValueRef first = word_of(emitter, array, ARRAY_ELEMENTS);
  return LLVMBuildGEP2(emitter->builder, type, first, &index, 1, "");
}

static LLVMValueRef byte_at(Emitter *emitter, LLVMValueRef array, LLVMValueRef offset) {
  return element_address(emitter, array, emitter->module->byte_type, offset);
}

static LLVMValueRef emit_access(Emitter *emitter, ElementAccess access, const LLVMValueRef *args) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMTypeRef type = access.kind != REAL ? LLVMIntTypeInContext(module->context, access.bits)
                     : access.bits == 32 ? module->float_type
                                         : module->double_type;
  LLVMValueRef index = args[1];
  LLVMValueRef first = access.at_address ? reference_address(emitter, args[0])
                                         : word_of(emitter, args[0], ARRAY_ELEMENTS);
  LLVMValueRef address = LLVMBuildGEP2(builder, type, first, &index, 1, "");
  LLVMValueRef value =
      access.writes
          ? LLVMBuildStore(builder, LLVMBuildTruncOrBitCast(builder, args[2], type, ""), address)
          : LLVMBuildLoad2(builder, type, address, "");
  if (access.at_address)
    LLVMSetAlignment(value, 1);
  if (access.writes)
    return NULL;
  return access.kind == REAL
             ? value
             : LLVMBuildIntCast2(builder, value, module->word_type, access.kind == SIGNED, "");
}

// The collector looks after the value of a soft variable by other means than as a field.
static LLVMValueRef new_variable(Emitter *emitter, LLVMValueRef value, bool soft) {
  IrModule *module = emitter->module;
  Name name = intern(soft ? "corec.soft_variable" : "corec.variable");
  IrValues contents = single_value(emitter->arena, value, !soft);
  if (soft) // How often the collector has dropped its value.
    VECTOR_PUSH(emitter->arena, &contents, (IrValue){constant_word(module, 0), false});
  Blueprint blueprint = {map_get(&module->shared, name), lay_out(emitter->arena, contents, 1),
                         TAG_FIRST, soft ? "SoftVar#" : "MutVar#"};
  if (!blueprint.info) {
    Info numbers = {.size = blueprint.layout.size, .pointer_count = blueprint.layout.pointer_count};
    blueprint.info = add_info(module, name, NULL, NULL, numbers);
    map_put(module->arena, &module->shared, name, blueprint.info);
  }
  return build_object(emitter, blueprint, contents);
}

static LLVMValueRef write_soft(Emitter *emitter, LLVMValueRef variable, LLVMValueRef value) {
  IrModule *module = emitter->module;
  LLVMValueRef drops = add_global(module, module->word_type, "corec.drops");
  LLVMSetInitializer(drops, constant_word(module, 0));
  LLVMValueRef args[] = {variable, value, drops};
  call_runtime(emitter, "corec_write_soft", module->void_type, args, LENGTH(args));
  return NULL;
}

// The operands are the length, and then the element if there is one.
static LLVMValueRef new_array(Emitter *emitter, Primop primop, const LLVMValueRef *operands,
                              const LiveSet *after) {
  const CodegenOptions *options = emitter->module->options;
  if (primop == PRIM_BYTES_NEW && options->level >= 2 && !options->profile_alloc &&
      !options->profile_heap)
    return new_bytes_in_line(emitter, operands[0], after);
  const char *allocator = primop == PRIM_ARRAY_NEW   ? "corec_new_array"
                          : primop == PRIM_BYTES_NEW ? "corec_new_bytes"
                                                     : "corec_new_pinned_bytes";
  LLVMValueRef sp = slot_address(emitter, save_roots(emitter, after, NULL, NULL));
  save_registers(emitter); // A negative length is a failure.
  LLVMValueRef args[] = {emitter->frame.hp, sp, operands[0], operands[1]};
  LLVMValueRef array = call_allocator(emitter, allocator, args, operands[1] ? 4 : 3);
  profile_array(emitter, array, primop == PRIM_ARRAY_NEW ? OBJECT_ARRAY : OBJECT_BYTES,
                operands[0]);
  return array;
}

static LLVMValueRef move_bytes(Emitter *emitter, LLVMValueRef source, LLVMValueRef target,
                               LLVMValueRef count) {
  LLVMBuildMemMove(emitter->builder, target, 1, source, 1, count);
  return NULL;
}

static LLVMValueRef set_bytes(Emitter *emitter, const LLVMValueRef *args) {
  LLVMValueRef byte = LLVMBuildTrunc(emitter->builder, args[3], emitter->module->byte_type, "");
  LLVMBuildMemSet(emitter->builder, byte_at(emitter, args[0], args[1]), byte, args[2], 1);
  return NULL;
}

static LLVMValueRef compare_bytes(Emitter *emitter, const LLVMValueRef *args) {
  const IrModule *module = emitter->module;
  LLVMValueRef operands[] = {byte_at(emitter, args[0], args[1]), byte_at(emitter, args[2], args[3]),
                             args[4]};
  LLVMValueRef order =
      call_runtime(emitter, "memcmp", module->int32_type, operands, LENGTH(operands));
  return LLVMBuildSExt(emitter->builder, order, module->word_type, "");
}

static LLVMValueRef find_byte(Emitter *emitter, const LLVMValueRef *args) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef operands[] = {byte_at(emitter, args[0], args[1]),
                             LLVMBuildTrunc(builder, args[3], module->int32_type, ""), args[2]};
  LLVMValueRef found =
      call_runtime(emitter, "memchr", module->pointer_type, operands, LENGTH(operands));
  LLVMValueRef first = to_word(emitter, word_of(emitter, args[0], ARRAY_ELEMENTS));
  return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, found, ""), constant_word(module, -1),
                         LLVMBuildSub(builder, to_word(emitter, found), first, ""), "");
}

LLVMValueRef emit_memory_primop(Emitter *emitter, Primop primop, const LLVMValueRef *args,
                                const LiveSet *after) {
  LLVMTypeRef word = emitter->module->word_type;
  switch (primop) {
  case PRIM_MUT_VAR_NEW:
    return new_variable(emitter, args[0], false);
  case PRIM_SOFT_NEW:
    return new_variable(emitter, constant_word(emitter->module, SOFT_EMPTY), true);
  case PRIM_SOFT_WRITE:
    return write_soft(emitter, args[0], args[1]);
  case PRIM_SOFT_READ:
  case PRIM_MUT_VAR_READ:
    return load_word(emitter, word_of(emitter, args[0], VARIABLE_VALUE));
  case PRIM_MUT_VAR_WRITE:
    store_reference(emitter, word_of(emitter, args[0], VARIABLE_VALUE), args[1], false);
    return NULL;
  case PRIM_ARRAY_NEW:
  case PRIM_BYTES_NEW:
  case PRIM_BYTES_NEW_PINNED:
    return new_array(emitter, primop, args, after);
  case PRIM_ARRAY_READ:
  case PRIM_ARRAY_INDEX:
    return load_word(emitter, element_address(emitter, args[0], word, args[1]));
  case PRIM_ARRAY_WRITE:
    store_reference(emitter, element_address(emitter, args[0], word, args[1]), args[2], false);
    return NULL;
  case PRIM_ARRAY_SIZE:
  case PRIM_ARRAY_MUTABLE_SIZE:
  case PRIM_BYTES_SIZE:
  case PRIM_BYTES_MUTABLE_SIZE:
    return load_word(emitter, word_of(emitter, args[0], ARRAY_LENGTH));
  case PRIM_BYTES_SHRINK:
    LLVMBuildStore(emitter->builder, args[1], word_of(emitter, args[0], ARRAY_LENGTH));
    return NULL;
  case PRIM_BYTES_COPY:
    return move_bytes(emitter, byte_at(emitter, args[0], args[1]),
                      byte_at(emitter, args[2], args[3]), args[4]);
  case PRIM_BYTES_COPY_TO_ADDR:
    return move_bytes(emitter, byte_at(emitter, args[0], args[1]),
                      reference_address(emitter, args[2]), args[3]);
  case PRIM_BYTES_COPY_FROM_ADDR:
    return move_bytes(emitter, reference_address(emitter, args[0]),
                      byte_at(emitter, args[1], args[2]), args[3]);
  case PRIM_BYTES_SET:
    return set_bytes(emitter, args);
  case PRIM_BYTES_COMPARE:
    return compare_bytes(emitter, args);
  case PRIM_BYTES_FIND:
    return find_byte(emitter, args);
  case PRIM_BYTES_CONTENTS:
    return to_word(emitter, word_of(emitter, args[0], ARRAY_ELEMENTS));
  case PRIM_TOUCH: // To be an operand is what keeps it alive.
  case PRIM_BYTES_TOUCH:
    return NULL;
  default:
    if (!ACCESS_TABLE[primop].bits)
      internal_error("there is no code for the primop `%s`", primop_info(primop)->name);
    return emit_access(emitter, ACCESS_TABLE[primop], args);
  }
}
