// The primops on mutable variables, arrays and byte arrays.
#include "codegen/object.h"
#include "codegen/primop.h"

typedef struct {
  Primop index, read, write;
  unsigned bits;
  enum { SIGNED, UNSIGNED, REAL } kind;
} Element;

#define ELEMENT(name, bits, kind)                                                                  \
  {PRIM_BYTES_INDEX_##name, PRIM_BYTES_READ_##name, PRIM_BYTES_WRITE_##name, bits, kind}

static const Element ELEMENTS[] = {
    ELEMENT(INT8, 8, SIGNED),      ELEMENT(INT16, 16, SIGNED),  ELEMENT(INT32, 32, SIGNED),
    ELEMENT(INT, 64, SIGNED),      ELEMENT(WORD8, 8, UNSIGNED), ELEMENT(WORD16, 16, UNSIGNED),
    ELEMENT(WORD32, 32, UNSIGNED), ELEMENT(WORD, 64, UNSIGNED), ELEMENT(FLOAT, 32, REAL),
    ELEMENT(DOUBLE, 64, REAL),
};

static LLVMValueRef word_of(Function *function, LLVMValueRef object, size_t index) {
  return field_address(function, reference_address(function, object), TAG_FIRST, index);
}

static LLVMValueRef element_address(Function *function, LLVMValueRef array, LLVMTypeRef type,
                                    LLVMValueRef index) {
  LLVMValueRef first = word_of(function, array, ARRAY_ELEMENTS);
  return LLVMBuildGEP2(function->builder, type, first, &index, 1, "");
}

static LLVMValueRef access_bytes(Function *function, Element element, bool write,
                                 const LLVMValueRef *args) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMTypeRef type = element.kind != REAL ? LLVMIntTypeInContext(module->context, element.bits)
                     : element.bits == 32 ? module->float_type
                                          : module->double_type;
  LLVMValueRef address = element_address(function, args[0], type, args[1]);
  if (write) {
    LLVMBuildStore(builder, LLVMBuildTruncOrBitCast(builder, args[2], type, ""), address);
    return NULL;
  }
  LLVMValueRef value = LLVMBuildLoad2(builder, type, address, "");
  return element.kind == REAL
             ? value
             : LLVMBuildIntCast2(builder, value, module->word_type, element.kind == SIGNED, "");
}

static LLVMValueRef new_variable(Function *function, LLVMValueRef value) {
  Module *module = function->module;
  Name name = intern("corec.variable");
  Values contents = single_value(function->arena, value, true);
  Blueprint blueprint = {map_get(&module->shared, name), lay_out(function->arena, contents, 1),
                         TAG_FIRST, "MutVar#"};
  if (!blueprint.info) {
    Info numbers = {.size = blueprint.layout.size, .pointer_count = 1};
    blueprint.info = add_info(module, name, NULL, NULL, numbers);
    map_put(module->arena, &module->shared, name, blueprint.info);
  }
  return build_object(function, blueprint, contents);
}

// Allocates an array of references, or of bytes if there is no `element`.
static LLVMValueRef new_array(Function *function, LLVMValueRef length, LLVMValueRef element,
                              const Live *after) {
  const Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef sp = save_roots(function, after, NULL, NULL);
  LLVMValueRef args[] = {function->frame.hp, sp, length, element};
  LLVMTypeRef parts[] = {module->pointer_type, module->word_type};
  LLVMTypeRef allocation = LLVMStructTypeInContext(module->context, parts, LENGTH(parts), false);
  LLVMValueRef made = element ? call_runtime(function, "corec_new_array", allocation, args, 4)
                              : call_runtime(function, "corec_new_bytes", allocation, args, 3);
  function->frame.hp = LLVMBuildExtractValue(builder, made, 0, "hp");
  if (module->options->profile_alloc) {
    LLVMValueRef bytes =
        LLVMBuildMul(builder, length, constant_word(module, element ? sizeof(Word) : 1), "");
    bytes = LLVMBuildAdd(builder, bytes,
                         constant_word(module, (ARRAY_ELEMENTS + 1) * sizeof(Word) - 1), "");
    bytes = LLVMBuildAnd(builder, bytes, constant_word(module, -(int64_t)sizeof(Word)), "");
    profile_allocation(function, element ? "Array#" : "ByteArray#", bytes, (Span){0});
  }
  return LLVMBuildExtractValue(builder, made, 1, "");
}

static void copy_bytes(Function *function, const LLVMValueRef *args) {
  LLVMTypeRef byte = function->module->byte_type;
  LLVMValueRef source = element_address(function, args[0], byte, args[1]);
  LLVMValueRef target = element_address(function, args[2], byte, args[3]);
  LLVMBuildMemMove(function->builder, target, 1, source, 1, args[4]);
}

static LLVMValueRef index_character(Function *function, LLVMValueRef address, LLVMValueRef index) {
  LLVMTypeRef byte = function->module->byte_type;
  address =
      LLVMBuildGEP2(function->builder, byte, reference_address(function, address), &index, 1, "");
  return to_word(function, LLVMBuildLoad2(function->builder, byte, address, ""));
}

static LLVMValueRef emit_element_primop(Function *function, Primop primop,
                                        const LLVMValueRef *args) {
  for (const Element *element = ELEMENTS; element < ELEMENTS + LENGTH(ELEMENTS); element++)
    if (primop == element->index || primop == element->read || primop == element->write)
      return access_bytes(function, *element, primop == element->write, args);
  internal_error("there is no code for the primop `%s`", primop_info(primop)->name);
}

LLVMValueRef emit_memory_primop(Function *function, Primop primop, const LLVMValueRef *args,
                                const Live *after) {
  LLVMTypeRef word = function->module->word_type;
  switch (primop) {
  case PRIM_ADDR_INDEX_CHAR:
    return index_character(function, args[0], args[1]);
  case PRIM_MUT_VAR_NEW:
    return new_variable(function, args[0]);
  case PRIM_MUT_VAR_READ:
    return load_word(function, word_of(function, args[0], VARIABLE_VALUE));
  case PRIM_MUT_VAR_WRITE:
    store_reference(function, word_of(function, args[0], VARIABLE_VALUE), args[1], false);
    return NULL;
  case PRIM_ARRAY_NEW:
    return new_array(function, args[0], args[1], after);
  case PRIM_BYTES_NEW:
    return new_array(function, args[0], NULL, after);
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
    copy_bytes(function, args);
    return NULL;
  default:
    return emit_element_primop(function, primop, args);
  }
}
