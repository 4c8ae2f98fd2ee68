#include "codegen/call.h"
#include "codegen/exception.h"

// Hands out the places of a list of values, in order.
typedef struct {
  Registers available, taken;
} Placer;

typedef struct {
  bool in_register, as_double;
  size_t index; // Among the registers, words first; or in Module.overflow.
} Place;

static Place next_place(const Module *module, Placer *placer, Value value) {
  Registers available = placer->available;
  if (LLVMTypeOf(value.llvm) == module->double_type && placer->taken.doubles < available.doubles)
    return (Place){true, true, available.words + placer->taken.doubles++};
  size_t index = placer->taken.words++;
  return index < available.words ? (Place){true, false, index}
                                 : (Place){false, false, index - available.words};
}

static LLVMValueRef overflow_address(Function *function, size_t index) {
  Module *module = function->module;
  if (index >= module->overflow_count)
    module->overflow_count = index + 1;
  return word_address(function, module->overflow, (int64_t)index);
}

// Stores the values that overflow. Returns the registers' contents, with null for an unused one.
static LLVMValueRef *pack(Function *function, Values values, Registers registers) {
  LLVMValueRef *packed =
      NEW_ARRAY(function->arena, LLVMValueRef, registers.words + registers.doubles);
  Placer placer = {registers, {0}};
  for (size_t i = 0; i < values.count; i++) {
    Place place = next_place(function->module, &placer, values.items[i]);
    LLVMValueRef value = values.items[i].llvm;
    if (place.in_register)
      packed[place.index] = place.as_double ? value : to_word(function, value);
    else
      LLVMBuildStore(function->builder, to_word(function, value),
                     overflow_address(function, place.index));
  }
  return packed;
}

// Reads a part of what a call returned or, if `call` is null, a parameter.
static LLVMValueRef read_part(Function *function, LLVMValueRef call, size_t index) {
  if (!call)
    return LLVMGetParam(function->llvm, index);
  if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMStructTypeKind)
    return call;
  return LLVMBuildExtractValue(function->builder, call, index, "");
}

// The inverse of `pack`, for the results of a call or, if `call` is null, for the parameters.
static Values unpack(Function *function, const Convention *convention, LLVMValueRef call,
                     Values shapes) {
  Values values = {NEW_ARRAY(function->arena, Value, shapes.count), shapes.count, shapes.count};
  Placer placer = {call ? convention->results : convention->params, {0}};
  for (size_t i = 0; i < shapes.count; i++) {
    Place place = next_place(function->module, &placer, shapes.items[i]);
    LLVMValueRef value = convention->leaf ? read_part(function, call, i)
                         : place.in_register
                             ? read_part(function, call, place.index + (call ? 1 : 2))
                             : load_word(function, overflow_address(function, place.index));
    if (!convention->leaf)
      value = from_word(function, value, LLVMTypeOf(shapes.items[i].llvm));
    values.items[i] = (Value){value, shapes.items[i].traced};
  }
  return values;
}

Values receive_params(Function *function, Values shapes) {
  return unpack(function, function->convention, NULL, shapes);
}

static LLVMValueRef build_call(Function *function, Callee callee, LLVMValueRef sp, Values args) {
  const Convention *convention = callee.convention;
  const Module *module = function->module;
  unsigned count = LLVMCountParamTypes(convention->type);
  LLVMValueRef *operands = NEW_ARRAY(function->arena, LLVMValueRef, count);
  if (convention->leaf) {
    save_registers(function);
    for (size_t i = 0; i < count; i++)
      operands[i] = args.items[i].llvm;
  } else {
    LLVMValueRef *packed = pack(function, args, convention->params);
    operands[0] = function->frame.hp;
    operands[1] = sp;
    for (size_t i = 0; i + 2 < count; i++) {
      LLVMTypeRef type = i < convention->params.words ? module->word_type : module->double_type;
      operands[i + 2] = packed[i] ? packed[i] : LLVMGetPoison(type);
    }
  }
  LLVMValueRef call =
      LLVMBuildCall2(function->builder, convention->type, callee.llvm, operands, count, "");
  LLVMSetInstructionCallConv(call, convention->llvm);
  return call;
}

Values emit_call(Function *function, Callee callee, LLVMValueRef sp, Values args, Values shapes) {
  LLVMValueRef call = build_call(function, callee, sp, args);
  // If LLVM found what follows to be idle and jumped, `tail_force` would misread the root stack.
  if (!callee.convention->leaf && sp != function->sp)
    LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
  if (!callee.convention->leaf)
    function->frame.hp = LLVMBuildExtractValue(function->builder, call, 0, "hp");
  return unpack(function, callee.convention, call, shapes);
}

bool can_tail_call(const Function *function, Callee callee) {
  return !function->convention->leaf && !callee.convention->leaf &&
         function->convention->results.doubles == callee.convention->results.doubles;
}

// A call between different conventions is on no cycle, so it may take a frame if LLVM so decides.
void emit_tail_call(Function *function, Callee callee, Values args) {
  LLVMValueRef call = build_call(function, callee, function->sp, args);
  bool guaranteed = callee.convention == function->convention;
  LLVMSetTailCallKind(call, guaranteed ? LLVMTailCallKindMustTail : LLVMTailCallKindTail);
  LLVMBuildRet(function->builder, call);
}

static void return_from_leaf(Function *function, Values results) {
  LLVMValueRef *parts = NEW_ARRAY(function->arena, LLVMValueRef, results.count);
  for (size_t i = 0; i < results.count; i++)
    parts[i] = results.items[i].llvm;
  if (results.count == 0)
    LLVMBuildRetVoid(function->builder);
  else if (results.count == 1)
    LLVMBuildRet(function->builder, parts[0]);
  else
    LLVMBuildAggregateRet(function->builder, parts, results.count);
}

void emit_return(Function *function, Values results) {
  const Convention *convention = function->convention;
  if (convention->leaf) {
    return_from_leaf(function, results);
    return;
  }
  LLVMValueRef *packed = pack(function, results, convention->results);
  LLVMValueRef all = LLVMGetPoison(LLVMGetReturnType(convention->type));
  all = LLVMBuildInsertValue(function->builder, all, function->frame.hp, 0, "");
  for (size_t i = 0; i < convention->results.words + convention->results.doubles; i++)
    if (packed[i])
      all = LLVMBuildInsertValue(function->builder, all, packed[i], i + 1, "");
  LLVMBuildRet(function->builder, all);
}
