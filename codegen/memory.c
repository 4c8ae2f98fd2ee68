// The primops on mutable variables, arrays and byte arrays.
#include "codegen/exception.h"
#include "codegen/object.h"
#include "codegen/primop.h"

// The operands of an access are the array or address, the index, and the value of a write.
typedef struct {
  unsigned bits; // 0 for any other primop.
  enum { SIGNED, UNSIGNED, REAL } kind;
  bool writes, at_address;
} Access;

#define ACCESSES(name, bits, kind)                                                                 \
  [PRIM_BYTES_INDEX_##name] = {bits, kind, false, false},                                          \
  [PRIM_BYTES_READ_##name] = {bits, kind, false, false},                                           \
  [PRIM_BYTES_WRITE_##name] = {bits, kind, true, false},                                           \
  [PRIM_ADDR_INDEX_##name] = {bits, kind, false, true},                                            \
  [PRIM_ADDR_READ_##name] = {bits, kind, false, true},                                             \
  [PRIM_ADDR_WRITE_##name] = {bits, kind, true, true}

static const Access ACCESS_TABLE[PRIMOP_COUNT] = {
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

static LLVMValueRef word_of(Function *function, LLVMValueRef object, size_t index) {
  return field_address(function, reference_address(function, object), TAG_FIRST, index);
}

static LLVMValueRef element_address(Function *function, LLVMValueRef array, LLVMTypeRef type,
                                    LLVMValueRef index) {
  LLVMValueRef first = word_of(function, array, ARRAY_ELEMENTS);
  return LLVMBuildGEP2(function->builder, type, first, &index, 1, "");
}

static LLVMValueRef byte_at(Function *function, LLVMValueRef array, LLVMValueRef offset) {
  return element_address(function, array, function->module->byte_type, offset);
}

static LLVMValueRef emit_access(Function *function, Access access, const LLVMValueRef *args) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMTypeRef type = access.kind != REAL ? LLVMIntTypeInContext(module->context, access.bits)
                     : access.bits == 32 ? module->float_type
                                         : module->double_type;
  LLVMValueRef index = args[1];
  LLVMValueRef first = access.at_address ? reference_address(function, args[0])
                                         : word_of(function, args[0], ARRAY_ELEMENTS);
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
static LLVMValueRef new_variable(Function *function, LLVMValueRef value, bool soft) {
  Module *module = function->module;
  Name name = intern(soft ? "corec.soft_variable" : "corec.variable");
  Values contents = single_value(function->arena, value, !soft);
  Blueprint blueprint = {map_get(&module->shared, name), lay_out(function->arena, contents, 1),
                         TAG_FIRST, soft ? "SoftVar#" : "MutVar#"};
  if (!blueprint.info) {
    Info numbers = {.size = blueprint.layout.size, .pointer_count = blueprint.layout.pointer_count};
    blueprint.info = add_info(module, name, NULL, NULL, numbers);
    map_put(module->arena, &module->shared, name, blueprint.info);
  }
  return build_object(function, blueprint, contents);
}

static LLVMValueRef write_soft(Function *function, LLVMValueRef variable, LLVMValueRef value) {
  Module *module = function->module;
  LLVMValueRef drops = add_global(module, module->word_type, "corec.drops");
  LLVMSetInitializer(drops, constant_word(module, 0));
  LLVMValueRef args[] = {variable, value, drops};
  call_runtime(function, "corec_write_soft", module->void_type, args, LENGTH(args));
  return NULL;
}

static void profile_array(Function *function, LLVMValueRef length, bool of_references) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef bytes =
      LLVMBuildMul(builder, length, constant_word(module, of_references ? sizeof(Word) : 1), "");
  bytes = LLVMBuildAdd(builder, bytes,
                       constant_word(module, (ARRAY_ELEMENTS + 1) * sizeof(Word) - 1), "");
  bytes = LLVMBuildAnd(builder, bytes, constant_word(module, -(int64_t)sizeof(Word)), "");
  profile_allocation(function, of_references ? "Array#" : "ByteArray#", bytes, (Span){0});
}

// The operands are the length, and then the element if there is one.
static LLVMValueRef new_array(Function *function, Primop primop, const LLVMValueRef *operands,
                              const Live *after) {
  const char *allocator = primop == PRIM_ARRAY_NEW   ? "corec_new_array"
                          : primop == PRIM_BYTES_NEW ? "corec_new_bytes"
                                                     : "corec_new_pinned_bytes";
  LLVMValueRef sp = save_roots(function, after, NULL, NULL);
  save_registers(function); // A negative length is a failure.
  LLVMValueRef args[] = {function->frame.hp, sp, operands[0], operands[1]};
  LLVMValueRef array = call_allocator(function, allocator, args, operands[1] ? 4 : 3);
  if (function->module->options->profile_alloc)
    profile_array(function, operands[0], primop == PRIM_ARRAY_NEW);
  return array;
}

static LLVMValueRef move_bytes(Function *function, LLVMValueRef source, LLVMValueRef target,
                               LLVMValueRef count) {
  LLVMBuildMemMove(function->builder, target, 1, source, 1, count);
  return NULL;
}

static LLVMValueRef set_bytes(Function *function, const LLVMValueRef *args) {
  LLVMValueRef byte = LLVMBuildTrunc(function->builder, args[3], function->module->byte_type, "");
  LLVMBuildMemSet(function->builder, byte_at(function, args[0], args[1]), byte, args[2], 1);
  return NULL;
}

static LLVMValueRef compare_bytes(Function *function, const LLVMValueRef *args) {
  const Module *module = function->module;
  LLVMValueRef operands[] = {byte_at(function, args[0], args[1]),
                             byte_at(function, args[2], args[3]), args[4]};
  LLVMValueRef order =
      call_runtime(function, "memcmp", module->int32_type, operands, LENGTH(operands));
  return LLVMBuildSExt(function->builder, order, module->word_type, "");
}

static LLVMValueRef find_byte(Function *function, const LLVMValueRef *args) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef operands[] = {byte_at(function, args[0], args[1]),
                             LLVMBuildTrunc(builder, args[3], module->int32_type, ""), args[2]};
  LLVMValueRef found =
      call_runtime(function, "memchr", module->pointer_type, operands, LENGTH(operands));
  LLVMValueRef first = to_word(function, word_of(function, args[0], ARRAY_ELEMENTS));
  return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, found, ""), constant_word(module, -1),
                         LLVMBuildSub(builder, to_word(function, found), first, ""), "");
}

LLVMValueRef emit_memory_primop(Function *function, Primop primop, const LLVMValueRef *args,
                                const Live *after) {
  LLVMTypeRef word = function->module->word_type;
  switch (primop) {
  case PRIM_MUT_VAR_NEW:
    return new_variable(function, args[0], false);
  case PRIM_SOFT_NEW:
    return new_variable(function, constant_word(function->module, SOFT_EMPTY), true);
  case PRIM_SOFT_WRITE:
    return write_soft(function, args[0], args[1]);
  case PRIM_SOFT_READ:
  case PRIM_MUT_VAR_READ:
    return load_word(function, word_of(function, args[0], VARIABLE_VALUE));
  case PRIM_MUT_VAR_WRITE:
    store_reference(function, word_of(function, args[0], VARIABLE_VALUE), args[1], false);
    return NULL;
  case PRIM_ARRAY_NEW:
  case PRIM_BYTES_NEW:
  case PRIM_BYTES_NEW_PINNED:
    return new_array(function, primop, args, after);
  case PRIM_ARRAY_READ:
  case PRIM_ARRAY_INDEX:
    return load_word(function, element_address(function, args[0], word, args[1]));
  case PRIM_ARRAY_WRITE:
    store_reference(function, element_address(function, args[0], word, args[1]), args[2], false);
    return NULL;
  case PRIM_ARRAY_SIZE:
  case PRIM_ARRAY_MUTABLE_SIZE:
  case PRIM_BYTES_SIZE:
  case PRIM_BYTES_MUTABLE_SIZE:
    return load_word(function, word_of(function, args[0], ARRAY_LENGTH));
  case PRIM_BYTES_SHRINK:
    LLVMBuildStore(function->builder, args[1], word_of(function, args[0], ARRAY_LENGTH));
    return NULL;
  case PRIM_BYTES_COPY:
    return move_bytes(function, byte_at(function, args[0], args[1]),
                      byte_at(function, args[2], args[3]), args[4]);
  case PRIM_BYTES_COPY_TO_ADDR:
    return move_bytes(function, byte_at(function, args[0], args[1]),
                      reference_address(function, args[2]), args[3]);
  case PRIM_BYTES_COPY_FROM_ADDR:
    return move_bytes(function, reference_address(function, args[0]),
                      byte_at(function, args[1], args[2]), args[3]);
  case PRIM_BYTES_SET:
    return set_bytes(function, args);
  case PRIM_BYTES_COMPARE:
    return compare_bytes(function, args);
  case PRIM_BYTES_FIND:
    return find_byte(function, args);
  case PRIM_BYTES_CONTENTS:
    return to_word(function, word_of(function, args[0], ARRAY_ELEMENTS));
  case PRIM_TOUCH: // To be an operand is what keeps it alive.
  case PRIM_BYTES_TOUCH:
    return NULL;
  default:
    if (!ACCESS_TABLE[primop].bits)
      internal_error("there is no code for the primop `%s`", primop_info(primop)->name);
    return emit_access(function, ACCESS_TABLE[primop], args);
  }
}
