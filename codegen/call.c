#include "codegen/call.h"
#include "codegen/exception.h"
#include <string.h>

// Hands out the places of a list of values, in order.
typedef struct {
  Registers available, taken;
} Placer;

typedef struct {
  bool in_register, as_double;
  size_t index; // Among the registers, words first; or in IrModule.overflow.
} Location;

static Location next_place(const IrModule *module, Placer *placer, IrValue value) {
  Registers available = placer->available;
  if (LLVMTypeOf(value.llvm) == module->double_type && placer->taken.doubles < available.doubles)
    return (Location){true, true, available.words + placer->taken.doubles++};
  size_t index = placer->taken.words++;
  return index < available.words ? (Location){true, false, index}
                                 : (Location){false, false, index - available.words};
}

static LLVMValueRef overflow_address(Emitter *emitter, size_t index) {
  IrModule *module = emitter->module;
  if (index >= module->overflow_count)
    module->overflow_count = index + 1;
  return word_address(emitter, module->overflow, (int64_t)index);
}

// Stores the values that overflow. Returns the registers' contents, with null for an unused one.
static LLVMValueRef *pack(Emitter *emitter, IrValues values, Registers registers) {
  LLVMValueRef *packed =
      NEW_ARRAY(emitter->arena, LLVMValueRef, registers.words + registers.doubles);
  Placer placer = {registers, {0}};
  for (size_t i = 0; i < values.count; i++) {
    Location place = next_place(emitter->module, &placer, values.items[i]);
    LLVMValueRef value = values.items[i].llvm;
    if (place.in_register)
      packed[place.index] = place.as_double ? value : to_word(emitter, value);
    else
      LLVMBuildStore(emitter->builder, to_word(emitter, value),
                     overflow_address(emitter, place.index));
  }
  return packed;
}

// Reads a part of what a call returned or, if `call` is null, a parameter.
static LLVMValueRef read_part(Emitter *emitter, LLVMValueRef call, size_t index) {
  if (!call)
    return LLVMGetParam(emitter->llvm, index);
  if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMStructTypeKind)
    return call;
  return LLVMBuildExtractValue(emitter->builder, call, index, "");
}

// The inverse of `pack`, for the results of a call or, if `call` is null, for the parameters.
static IrValues unpack(Emitter *emitter, const CallConv *convention, LLVMValueRef call,
                       IrValues shapes) {
  IrValues values = {NEW_ARRAY(emitter->arena, IrValue, shapes.count), shapes.count, shapes.count};
  Placer placer = {call ? convention->results : convention->params, {0}};
  for (size_t i = 0; i < shapes.count; i++) {
    Location place = next_place(emitter->module, &placer, shapes.items[i]);
    LLVMValueRef value = convention->leaf ? read_part(emitter, call, i)
                         : place.in_register
                             ? read_part(emitter, call, place.index + (call ? 1 : 2))
                             : load_word(emitter, overflow_address(emitter, place.index));
    if (!convention->leaf)
      value = from_word(emitter, value, LLVMTypeOf(shapes.items[i].llvm));
    values.items[i] = (IrValue){value, shapes.items[i].traced};
  }
  return values;
}

IrValues receive_params(Emitter *emitter, IrValues shapes) {
  return unpack(emitter, emitter->convention, NULL, shapes);
}

static LLVMValueRef build_call(Emitter *emitter, Callee callee, LLVMValueRef sp, IrValues args) {
  const CallConv *convention = callee.convention;
  const IrModule *module = emitter->module;
  unsigned count = LLVMCountParamTypes(convention->type);
  LLVMValueRef *operands = NEW_ARRAY(emitter->arena, LLVMValueRef, count);
  if (convention->leaf) {
    save_registers(emitter);
    for (size_t i = 0; i < count; i++)
      operands[i] = args.items[i].llvm;
  } else {
    LLVMValueRef *packed = pack(emitter, args, convention->params);
    operands[0] = emitter->frame.hp;
    operands[1] = sp;
    for (size_t i = 0; i + 2 < count; i++) {
      LLVMTypeRef type = i < convention->params.words ? module->word_type : module->double_type;
      operands[i + 2] = packed[i] ? packed[i] : LLVMGetPoison(type);
    }
  }
  LLVMValueRef call = LLVMBuildCall2(emitter->builder, convention->type, callee.llvm, operands,
                                     count, convention->leaf ? "" : "returned");
  LLVMSetInstructionCallConv(call, convention->llvm);
  if (convention->leaf) // It may have the name and the type of a function of the C library.
    add_attribute(module, call, LLVMAttributeFunctionIndex, "nobuiltin");
  return call;
}

// Note [The root pointer comes back in a spare register]
//
//   total (x : xs) = x - total xs
//
// No register survives a call, so each level of this recursion would spill both `x` and `sp`, and
// with alignment its native frame would take 32 bytes in place of 16. So a function that has only
// one word of results returns its `sp` as a second, and the caller works out its own from that.
static bool returns_root_pointer(const IrModule *module, const CallConv *convention,
                                 IrValues results) {
  Placer placer = {convention->results, {0}};
  FOR_EACH (IrValue, result, results)
    next_place(module, &placer, *result);
  return module->options->level > 0 && placer.taken.words < convention->results.words;
}

IrValues emit_call(Emitter *emitter, Callee callee, int64_t top, IrValues args, IrValues shapes) {
  const CallConv *convention = callee.convention;
  if (convention->leaf)
    return unpack(emitter, convention, build_call(emitter, callee, NULL, args), shapes);
  LLVMValueRef call = build_call(emitter, callee, slot_address(emitter, top), args);
  // If LLVM found what follows to be idle and jumped, `tail_force` would misread the root stack.
  if (top)
    LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
  emitter->frame.hp = LLVMBuildExtractValue(emitter->builder, call, 0, "hp");
  if (!emitter->is_huge && returns_root_pointer(emitter->module, convention, shapes)) {
    LLVMValueRef theirs =
        LLVMBuildExtractValue(emitter->builder, call, convention->results.words, "callee_sp");
    emitter->frame.sp = word_address(emitter, reference_address(emitter, theirs), -top);
    LLVMSetValueName2(emitter->frame.sp, "sp", strlen("sp"));
  }
  return unpack(emitter, convention, call, shapes);
}

bool can_tail_call(const Emitter *emitter, Callee callee) {
  return !emitter->convention->leaf && !callee.convention->leaf &&
         emitter->convention->results.doubles == callee.convention->results.doubles;
}

// If the .ll is given to `opt`, it drops unused results even around a `musttail`, and then aborts.
static void fix_prototype(IrModule *module, LLVMValueRef function) {
  if (module->options->format == CODEGEN_LLVM && LLVMIsAFunction(function))
    map_add(module->arena, &module->retained, function);
}

// A call between different conventions is on no cycle, so it may take a frame if LLVM so decides.
void emit_tail_call(Emitter *emitter, Callee callee, IrValues args) {
  LLVMValueRef call = build_call(emitter, callee, emitter->frame.sp, args);
  bool guaranteed = callee.convention == emitter->convention;
  LLVMSetTailCallKind(call, guaranteed ? LLVMTailCallKindMustTail : LLVMTailCallKindTail);
  LLVMBuildRet(emitter->builder, call);
  if (guaranteed) {
    fix_prototype(emitter->module, emitter->llvm);
    fix_prototype(emitter->module, callee.llvm);
  }
}

static void return_from_leaf(Emitter *emitter, IrValues results) {
  LLVMValueRef *parts = NEW_ARRAY(emitter->arena, LLVMValueRef, results.count);
  for (size_t i = 0; i < results.count; i++)
    parts[i] = results.items[i].llvm;
  if (results.count == 0)
    LLVMBuildRetVoid(emitter->builder);
  else if (results.count == 1)
    LLVMBuildRet(emitter->builder, parts[0]);
  else
    LLVMBuildAggregateRet(emitter->builder, parts, results.count);
}

void emit_return(Emitter *emitter, IrValues results) {
  const CallConv *convention = emitter->convention;
  if (convention->leaf) {
    return_from_leaf(emitter, results);
    return;
  }
  LLVMValueRef *packed = pack(emitter, results, convention->results);
  if (returns_root_pointer(emitter->module, convention, results))
    packed[convention->results.words - 1] = to_word(emitter, emitter->frame.sp);
  LLVMValueRef all = LLVMGetPoison(LLVMGetReturnType(convention->type));
  all = LLVMBuildInsertValue(emitter->builder, all, emitter->frame.hp, 0, "result");
  for (size_t i = 0; i < convention->results.words + convention->results.doubles; i++)
    if (packed[i])
      all = LLVMBuildInsertValue(emitter->builder, all, packed[i], i + 1, "result");
  LLVMBuildRet(emitter->builder, all);
}
