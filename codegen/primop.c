// Arithmetic, comparison and conversion. Those primops that are one LLVM instruction or intrinsic
// are rows of a table. None has a flag that would let LLVM assume there is no overflow or NaN.
#include "codegen/primop.h"
#include "codegen/exception.h"
#include "codegen/object.h"

typedef enum {
  FORM_OTHER,
  FORM_BINARY,
  FORM_SHIFT,
  FORM_COMPARE,
  FORM_COMPARE_REAL,
  FORM_CAST, // To the result's type.
  FORM_NARROW_SIGNED,
  FORM_NARROW,
  FORM_INTRINSIC,
  FORM_COUNT_ZEROS,
  FORM_OVERFLOW,
} LoweringForm;

typedef struct {
  LoweringForm form;
  int detail; // An opcode, a predicate or a width.
  const char *intrinsic;
} Lowering;

static const Lowering LOWERINGS[PRIMOP_COUNT] = {
    [PRIM_INT_ADD] = {FORM_BINARY, .detail = LLVMAdd},
    [PRIM_INT_SUB] = {FORM_BINARY, .detail = LLVMSub},
    [PRIM_INT_MUL] = {FORM_BINARY, .detail = LLVMMul},
    [PRIM_INT_AND] = {FORM_BINARY, .detail = LLVMAnd},
    [PRIM_INT_OR] = {FORM_BINARY, .detail = LLVMOr},
    [PRIM_INT_XOR] = {FORM_BINARY, .detail = LLVMXor},
    [PRIM_WORD_ADD] = {FORM_BINARY, .detail = LLVMAdd},
    [PRIM_WORD_SUB] = {FORM_BINARY, .detail = LLVMSub},
    [PRIM_WORD_MUL] = {FORM_BINARY, .detail = LLVMMul},
    [PRIM_WORD_AND] = {FORM_BINARY, .detail = LLVMAnd},
    [PRIM_WORD_OR] = {FORM_BINARY, .detail = LLVMOr},
    [PRIM_WORD_XOR] = {FORM_BINARY, .detail = LLVMXor},
    [PRIM_ADDR_ADD] = {FORM_BINARY, .detail = LLVMAdd},
    [PRIM_DOUBLE_ADD] = {FORM_BINARY, .detail = LLVMFAdd},
    [PRIM_DOUBLE_SUB] = {FORM_BINARY, .detail = LLVMFSub},
    [PRIM_DOUBLE_MUL] = {FORM_BINARY, .detail = LLVMFMul},
    [PRIM_DOUBLE_DIVIDE] = {FORM_BINARY, .detail = LLVMFDiv},
    [PRIM_FLOAT_ADD] = {FORM_BINARY, .detail = LLVMFAdd},
    [PRIM_FLOAT_SUB] = {FORM_BINARY, .detail = LLVMFSub},
    [PRIM_FLOAT_MUL] = {FORM_BINARY, .detail = LLVMFMul},
    [PRIM_FLOAT_DIVIDE] = {FORM_BINARY, .detail = LLVMFDiv},

    [PRIM_INT_SHIFT_LEFT] = {FORM_SHIFT, .detail = LLVMShl},
    [PRIM_INT_SHIFT_RIGHT] = {FORM_SHIFT, .detail = LLVMAShr},
    [PRIM_INT_SHIFT_RIGHT_LOGICAL] = {FORM_SHIFT, .detail = LLVMLShr},
    [PRIM_WORD_SHIFT_LEFT] = {FORM_SHIFT, .detail = LLVMShl},
    [PRIM_WORD_SHIFT_RIGHT] = {FORM_SHIFT, .detail = LLVMLShr},

    [PRIM_INT_EQ] = {FORM_COMPARE, .detail = LLVMIntEQ},
    [PRIM_INT_NE] = {FORM_COMPARE, .detail = LLVMIntNE},
    [PRIM_INT_LT] = {FORM_COMPARE, .detail = LLVMIntSLT},
    [PRIM_INT_LE] = {FORM_COMPARE, .detail = LLVMIntSLE},
    [PRIM_INT_GT] = {FORM_COMPARE, .detail = LLVMIntSGT},
    [PRIM_INT_GE] = {FORM_COMPARE, .detail = LLVMIntSGE},
    [PRIM_WORD_EQ] = {FORM_COMPARE, .detail = LLVMIntEQ},
    [PRIM_WORD_NE] = {FORM_COMPARE, .detail = LLVMIntNE},
    [PRIM_WORD_LT] = {FORM_COMPARE, .detail = LLVMIntULT},
    [PRIM_WORD_LE] = {FORM_COMPARE, .detail = LLVMIntULE},
    [PRIM_WORD_GT] = {FORM_COMPARE, .detail = LLVMIntUGT},
    [PRIM_WORD_GE] = {FORM_COMPARE, .detail = LLVMIntUGE},
    [PRIM_CHAR_EQ] = {FORM_COMPARE, .detail = LLVMIntEQ},
    [PRIM_CHAR_NE] = {FORM_COMPARE, .detail = LLVMIntNE},
    [PRIM_CHAR_LT] = {FORM_COMPARE, .detail = LLVMIntULT},
    [PRIM_CHAR_LE] = {FORM_COMPARE, .detail = LLVMIntULE},
    [PRIM_CHAR_GT] = {FORM_COMPARE, .detail = LLVMIntUGT},
    [PRIM_CHAR_GE] = {FORM_COMPARE, .detail = LLVMIntUGE},
    [PRIM_DOUBLE_EQ] = {FORM_COMPARE_REAL, .detail = LLVMRealOEQ},
    [PRIM_DOUBLE_NE] = {FORM_COMPARE_REAL, .detail = LLVMRealUNE},
    [PRIM_DOUBLE_LT] = {FORM_COMPARE_REAL, .detail = LLVMRealOLT},
    [PRIM_DOUBLE_LE] = {FORM_COMPARE_REAL, .detail = LLVMRealOLE},
    [PRIM_DOUBLE_GT] = {FORM_COMPARE_REAL, .detail = LLVMRealOGT},
    [PRIM_DOUBLE_GE] = {FORM_COMPARE_REAL, .detail = LLVMRealOGE},
    [PRIM_FLOAT_EQ] = {FORM_COMPARE_REAL, .detail = LLVMRealOEQ},
    [PRIM_FLOAT_NE] = {FORM_COMPARE_REAL, .detail = LLVMRealUNE},
    [PRIM_FLOAT_LT] = {FORM_COMPARE_REAL, .detail = LLVMRealOLT},
    [PRIM_FLOAT_LE] = {FORM_COMPARE_REAL, .detail = LLVMRealOLE},
    [PRIM_FLOAT_GT] = {FORM_COMPARE_REAL, .detail = LLVMRealOGT},
    [PRIM_FLOAT_GE] = {FORM_COMPARE_REAL, .detail = LLVMRealOGE},

    [PRIM_INT_TO_WORD] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_WORD_TO_INT] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_CHAR_TO_INT] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_INT_TO_CHAR] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_ADDR_TO_INT] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_INT_TO_ADDR] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_DOUBLE_TO_BITS] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_BITS_TO_DOUBLE] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_ARRAY_FREEZE] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_ARRAY_THAW] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_BYTES_FREEZE] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_BYTES_THAW] = {FORM_CAST, .detail = LLVMBitCast},
    [PRIM_INT_TO_DOUBLE] = {FORM_CAST, .detail = LLVMSIToFP},
    [PRIM_INT_TO_FLOAT] = {FORM_CAST, .detail = LLVMSIToFP},
    [PRIM_WORD_TO_DOUBLE] = {FORM_CAST, .detail = LLVMUIToFP},
    [PRIM_WORD_TO_FLOAT] = {FORM_CAST, .detail = LLVMUIToFP},
    [PRIM_FLOAT_TO_DOUBLE] = {FORM_CAST, .detail = LLVMFPExt},
    [PRIM_DOUBLE_TO_FLOAT] = {FORM_CAST, .detail = LLVMFPTrunc},
    [PRIM_INT_NARROW_8] = {FORM_NARROW_SIGNED, .detail = 8},
    [PRIM_INT_NARROW_16] = {FORM_NARROW_SIGNED, .detail = 16},
    [PRIM_INT_NARROW_32] = {FORM_NARROW_SIGNED, .detail = 32},
    [PRIM_WORD_NARROW_8] = {FORM_NARROW, .detail = 8},
    [PRIM_WORD_NARROW_16] = {FORM_NARROW, .detail = 16},
    [PRIM_WORD_NARROW_32] = {FORM_NARROW, .detail = 32},

    [PRIM_WORD_POP_COUNT] = {FORM_INTRINSIC, .intrinsic = "llvm.ctpop"},
    [PRIM_WORD_BYTE_SWAP] = {FORM_INTRINSIC, .intrinsic = "llvm.bswap"},
    [PRIM_DOUBLE_ABS] = {FORM_INTRINSIC, .intrinsic = "llvm.fabs"},
    [PRIM_FLOAT_ABS] = {FORM_INTRINSIC, .intrinsic = "llvm.fabs"},
    [PRIM_DOUBLE_SQRT] = {FORM_INTRINSIC, .intrinsic = "llvm.sqrt"},
    [PRIM_FLOAT_SQRT] = {FORM_INTRINSIC, .intrinsic = "llvm.sqrt"},
    [PRIM_WORD_LEADING_ZEROS] = {FORM_COUNT_ZEROS, .intrinsic = "llvm.ctlz"},
    [PRIM_WORD_TRAILING_ZEROS] = {FORM_COUNT_ZEROS, .intrinsic = "llvm.cttz"},
    [PRIM_INT_ADD_OVERFLOWS] = {FORM_OVERFLOW, .intrinsic = "llvm.sadd.with.overflow"},
    [PRIM_INT_SUB_OVERFLOWS] = {FORM_OVERFLOW, .intrinsic = "llvm.ssub.with.overflow"},
    [PRIM_INT_MUL_OVERFLOWS] = {FORM_OVERFLOW, .intrinsic = "llvm.smul.with.overflow"},

    [PRIM_MUT_VAR_SAME] = {FORM_COMPARE, .detail = LLVMIntEQ},
    [PRIM_ARRAY_SAME] = {FORM_COMPARE, .detail = LLVMIntEQ},
    [PRIM_BYTES_SAME] = {FORM_COMPARE, .detail = LLVMIntEQ},
};

static void check_divisor(Emitter *emitter, LLVMValueRef divisor) {
  fail_if(emitter, compare_with(emitter, LLVMIntEQ, divisor, 0), FAILURE_DIVIDE_BY_ZERO,
          "divide by zero");
}

// Returns a divisor that the machine's signed division is safe with, and fails if there is none.
static LLVMValueRef signed_divisor(Emitter *emitter, const LLVMValueRef *args, bool quotient) {
  LLVMBuilderRef builder = emitter->builder;
  check_divisor(emitter, args[1]);
  LLVMValueRef minus_one = compare_with(emitter, LLVMIntEQ, args[1], -1);
  if (LLVMIsNull(minus_one))
    return args[1];
  if (!quotient) // Dividing by 1 leaves the same remainder, and cannot overflow.
    return LLVMBuildSelect(builder, minus_one, constant_word(emitter->module, 1), args[1], "");
  LLVMValueRef smallest = compare_with(emitter, LLVMIntEQ, args[0], INT64_MIN);
  fail_if(emitter, LLVMBuildAnd(builder, minus_one, smallest, ""), FAILURE_OVERFLOW,
          "arithmetic overflow");
  return args[1];
}

static LLVMValueRef high_product(Emitter *emitter, const LLVMValueRef *args) {
  LLVMBuilderRef builder = emitter->builder;
  LLVMTypeRef wide = LLVMInt128TypeInContext(emitter->module->context);
  LLVMValueRef left = LLVMBuildZExt(builder, args[0], wide, "");
  LLVMValueRef product = LLVMBuildMul(builder, left, LLVMBuildZExt(builder, args[1], wide, ""), "");
  LLVMValueRef high = LLVMBuildLShr(builder, product, LLVMConstInt(wide, 64, false), "");
  return LLVMBuildTrunc(builder, high, emitter->module->word_type, "");
}

// Divides a number below 2^63 by a constant that is no power of two, with a multiplication by the
// rounded-up reciprocal. The spare bit makes that exact, where LLVM would add a correction.
static LLVMValueRef divide_natural(Emitter *emitter, LLVMValueRef dividend, uint64_t divisor) {
  int shift = 63 - __builtin_clzll(divisor);
  uint64_t reciprocal =
      (uint64_t)((__extension__(unsigned __int128) 1 << (64 + shift)) / divisor) + 1;
  LLVMValueRef factors[] = {dividend, constant_word(emitter->module, (int64_t)reciprocal)};
  return LLVMBuildLShr(emitter->builder, high_product(emitter, factors),
                       constant_word(emitter->module, shift), "");
}

// Rounds toward minus infinity, by a positive constant. For a negative x, which is rare enough to
// branch on, `x div d` is `not (not x div d)`.
static LLVMValueRef floor_by_constant(Emitter *emitter, const LLVMValueRef *args, bool quotient) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  uint64_t divisor = LLVMConstIntGetZExtValue(args[1]);
  if ((divisor & (divisor - 1)) == 0)
    return quotient
               ? LLVMBuildAShr(builder, args[0], constant_word(module, __builtin_ctzll(divisor)),
                               "")
               : LLVMBuildAnd(builder, args[0], constant_word(module, (int64_t)divisor - 1), "");
  LLVMValueRef usual = divide_natural(emitter, args[0], divisor);
  Fork fork =
      begin_fork(emitter, compare_with(emitter, LLVMIntSLT, args[0], 0), HARDLY_EVER, "negative");
  LLVMValueRef flipped = divide_natural(emitter, LLVMBuildNot(builder, args[0], ""), divisor);
  LLVMValueRef result = end_fork(emitter, fork, usual, LLVMBuildNot(builder, flipped, ""));
  return quotient ? result
                  : LLVMBuildSub(builder, args[0], LLVMBuildMul(builder, result, args[1], ""), "");
}

static LLVMValueRef floor_division(Emitter *emitter, const LLVMValueRef *args, bool quotient) {
  if (LLVMIsAConstantInt(args[1]) && LLVMConstIntGetSExtValue(args[1]) > 0)
    return floor_by_constant(emitter, args, quotient);
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef divisor = signed_divisor(emitter, args, quotient);
  LLVMValueRef remainder = LLVMBuildSRem(builder, args[0], divisor, "");
  LLVMValueRef signs = LLVMBuildXor(builder, remainder, divisor, "");
  LLVMValueRef rounded_up = LLVMBuildAnd(builder, compare_with(emitter, LLVMIntNE, remainder, 0),
                                         compare_with(emitter, LLVMIntSLT, signs, 0), "");
  if (quotient)
    return LLVMBuildSub(builder, LLVMBuildSDiv(builder, args[0], divisor, ""),
                        to_word(emitter, rounded_up), "");
  LLVMValueRef corrected = LLVMBuildAdd(builder, remainder, divisor, "");
  return LLVMBuildSelect(builder, rounded_up, corrected, remainder, "");
}

static LLVMValueRef unsigned_division(Emitter *emitter, const LLVMValueRef *args, LLVMOpcode op) {
  check_divisor(emitter, args[1]);
  return LLVMBuildBinOp(emitter->builder, op, args[0], args[1], "");
}

static LLVMValueRef truncate_real(Emitter *emitter, LLVMValueRef real) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef size = call_intrinsic(emitter, "llvm.fabs", LLVMTypeOf(real), &real, 1);
  LLVMValueRef fits =
      LLVMBuildFCmp(builder, LLVMRealOLT, size, LLVMConstReal(LLVMTypeOf(real), 0x1p63), "");
  LLVMValueRef truncated = LLVMBuildFPToSI(builder, real, module->word_type, "");
  return LLVMBuildSelect(builder, fits, truncated, constant_word(module, INT64_MIN), "");
}

static LLVMValueRef constructor_index(Emitter *emitter, LLVMValueRef value) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef number = LLVMBuildLShr(builder, value, constant_word(module, TAG_BITS), "");
  LLVMValueRef is_index = compare_with(emitter, LLVMIntULT, number, CHARACTER_BASE);
  LLVMValueRef index = LLVMBuildSelect(builder, is_index, number, constant_word(module, 0), "");
  LLVMValueRef boxed = compare_with(emitter, LLVMIntNE, read_tag(emitter, value), TAG_IMMEDIATE);
  Fork fork = begin_fork(emitter, boxed, 0, "boxed");
  return end_fork(emitter, fork, index, load_info_index(emitter, value));
}

static LLVMValueRef skip_thunk(Emitter *emitter, LLVMValueRef reference) {
  Fork fork = begin_fork(emitter, test_tag(emitter, reference, LLVMIntEQ), SELDOM, "thunk");
  LLVMValueRef header = named(load_word(emitter, reference_address(emitter, reference)), "header");
  LLVMValueRef is_value = test_tag(emitter, header, LLVMIntNE);
  return end_fork(emitter, fork, reference,
                  LLVMBuildSelect(emitter->builder, is_value, header, reference, ""));
}

static LLVMValueRef emit_other(Emitter *emitter, Primop primop, const LLVMValueRef *args,
                               const LiveSet *after) {
  LLVMBuilderRef builder = emitter->builder;
  switch (primop) {
  case PRIM_INT_NEGATE:
    return LLVMBuildNeg(builder, args[0], "");
  case PRIM_INT_NOT:
  case PRIM_WORD_NOT:
    return LLVMBuildNot(builder, args[0], "");
  case PRIM_DOUBLE_NEGATE:
  case PRIM_FLOAT_NEGATE:
    return LLVMBuildFNeg(builder, args[0], "");
  case PRIM_INT_QUOT:
    return LLVMBuildSDiv(builder, args[0], signed_divisor(emitter, args, true), "");
  case PRIM_INT_REM:
    return LLVMBuildSRem(builder, args[0], signed_divisor(emitter, args, false), "");
  case PRIM_INT_DIV:
  case PRIM_INT_MOD:
    return floor_division(emitter, args, primop == PRIM_INT_DIV);
  case PRIM_WORD_QUOT:
    return unsigned_division(emitter, args, LLVMUDiv);
  case PRIM_WORD_REM:
    return unsigned_division(emitter, args, LLVMURem);
  case PRIM_WORD_MUL_HIGH:
    return high_product(emitter, args);
  case PRIM_DOUBLE_TO_INT:
  case PRIM_FLOAT_TO_INT:
    return truncate_real(emitter, args[0]);
  case PRIM_FLOAT_TO_BITS:
    return to_word(emitter, args[0]);
  case PRIM_BITS_TO_FLOAT:
    return from_word(emitter, args[0], emitter->module->float_type);
  case PRIM_DATA_TO_TAG:
    return constructor_index(emitter, args[0]);
  case PRIM_IS_EVALUATED:
    return to_word(emitter, test_tag(emitter, args[0], LLVMIntNE));
  case PRIM_SKIP_THUNK:
    return skip_thunk(emitter, args[0]);
  case PRIM_FAIL:
    emit_failure(emitter, constant_word(emitter->module, FAILURE_ERROR),
                 reference_address(emitter, args[0]));
    return NULL;
  case PRIM_FAIL_AS:
    emit_failure(emitter, args[0], reference_address(emitter, args[1]));
    return NULL;
  case PRIM_THROW:
    emit_throw(emitter, args[0]);
    return NULL;
  default:
    return emit_memory_primop(emitter, primop, args, after);
  }
}

// LLVM would fold 0 / 0 to a NaN of another sign than the machine's, which `round` and
// `decodeFloat` can tell. Core has folded all other operations on constants, so little is lost by
// hiding these.
static void hide_real_constants(Emitter *emitter, LLVMValueRef *args, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!LLVMIsAConstantFP(args[i]))
      return;
  LLVMValueRef global = add_global(emitter->module, LLVMTypeOf(args[0]), "corec.real");
  LLVMSetInitializer(global, args[0]);
  args[0] = LLVMBuildLoad2(emitter->builder, LLVMTypeOf(args[0]), global, "");
  LLVMSetVolatile(args[0], true);
}

static LLVMValueRef emit_by_table(Emitter *emitter, Lowering lowering, LLVMValueRef *args,
                                  LLVMTypeRef result) {
  const IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  switch (lowering.form) {
  case FORM_SHIFT:
    args[1] = LLVMBuildAnd(builder, args[1], constant_word(module, 63), "");
    return LLVMBuildBinOp(builder, lowering.detail, args[0], args[1], "");
  case FORM_BINARY:
    hide_real_constants(emitter, args, 2);
    return LLVMBuildBinOp(builder, lowering.detail, args[0], args[1], "");
  case FORM_COMPARE:
    return to_word(emitter, LLVMBuildICmp(builder, lowering.detail, args[0], args[1], ""));
  case FORM_COMPARE_REAL:
    return to_word(emitter, LLVMBuildFCmp(builder, lowering.detail, args[0], args[1], ""));
  case FORM_CAST:
    return LLVMBuildCast(builder, lowering.detail, args[0], result, "");
  case FORM_NARROW_SIGNED:
  case FORM_NARROW:
    args[0] = LLVMBuildTrunc(builder, args[0],
                             LLVMIntTypeInContext(module->context, lowering.detail), "");
    return LLVMBuildIntCast2(builder, args[0], result, lowering.form == FORM_NARROW_SIGNED, "");
  case FORM_INTRINSIC:
    hide_real_constants(emitter, args, 1);
    return call_intrinsic(emitter, lowering.intrinsic, result, args, 1);
  case FORM_COUNT_ZEROS:
    args[1] = LLVMConstNull(LLVMInt1TypeInContext(module->context)); // Zero is a valid operand.
    return call_intrinsic(emitter, lowering.intrinsic, result, args, 2);
  case FORM_OVERFLOW:
    args[0] = call_intrinsic(emitter, lowering.intrinsic, result, args, 2);
    return to_word(emitter, LLVMBuildExtractValue(builder, args[0], 1, ""));
  case FORM_OTHER:
    break;
  }
  return NULL;
}

IrValues emit_primop(Emitter *emitter, Primop primop, IrValues operands, const LiveSet *after) {
  LLVMValueRef args[PRIMOP_MAX_ARITY] = {0};
  for (size_t i = 0; i < operands.count; i++)
    args[i] = operands.items[i].llvm;
  IrValues results = placeholders(emitter->module, primop_info(primop)->result);
  if (primop == PRIM_TRY) {
    emit_try(emitter, operands, after, results);
    return results;
  }
  Lowering lowering = LOWERINGS[primop];
  LLVMValueRef result =
      lowering.form == FORM_OTHER
          ? emit_other(emitter, primop, args, after)
          : emit_by_table(emitter, lowering, args, LLVMTypeOf(results.items->llvm));
  if (result)
    results.items[results.count - 1].llvm = result;
  if (primop == PRIM_SOFT_READ)
    results.items->llvm = to_word(emitter, compare_with(emitter, LLVMIntNE, result, SOFT_EMPTY));
  return results;
}
