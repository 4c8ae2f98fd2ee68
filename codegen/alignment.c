// x86-64's C wants the stack at a multiple of 16 bytes, so a frame that holds only a return address
// takes two words, and two instructions to pad it:
//
//   len (_ : xs) = 1 + len xs
//
// Generated code has no such need. So the module asks for 8 bytes, and only a function that calls C
// aligns its own frame. What nearly every function calls on some rare path does that for itself.
#include "codegen/alignment.h"
#include <string.h>

enum { C_ALIGNMENT = 16, ARGUMENT_REGISTERS = 6 };

// The runtime's functions that are marked ALIGNS_ITSELF, and intrinsics that are one instruction.
static const char *const UNDEMANDING[] = {"corec_collect", "corec_remember", "corec_new_bytes",
                                          "corec_fail",    "corec_fail_as",  "corec_throw",
                                          "llvm.fabs.f64", "llvm.sqrt.f64"};

static bool is_real(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMDoubleTypeKind || LLVMGetTypeKind(type) == LLVMFloatTypeKind;
}

// LLVM turns `frem`, and intrinsics such as `llvm.memmove` and `llvm.sin`, into calls of C.
static bool may_call_c(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) || LLVMGetInstructionCallConv(instruction) != LLVMCCallConv)
    return LLVMGetInstructionOpcode(instruction) == LLVMFRem;
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  size_t length = 0;
  const char *name = LLVMGetValueName2(callee, &length);
  for (size_t i = 0; i < LENGTH(UNDEMANDING); i++)
    if (strcmp(name, UNDEMANDING[i]) == 0)
      return false;
  return !LLVMIsAIntrinsicInst(instruction) || LLVMIsAMemIntrinsic(instruction) ||
         is_real(LLVMGetOperand(instruction, 0));
}

// Tells whether a function may call C, and raises `most_arguments` to cover those calls.
static bool calls_c(LLVMValueRef function, unsigned *most_arguments) {
  bool found = false;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      if (!may_call_c(at))
        continue;
      found = true;
      if (LLVMIsACallInst(at) && LLVMGetNumArgOperands(at) > *most_arguments)
        *most_arguments = LLVMGetNumArgOperands(at);
    }
  return found;
}

void relax_stack_alignment(IrModule *module) {
  static const char FLAG[] = "override-stack-alignment", ALIGN[] = "alignstack";
  if (strncmp(LLVMGetTarget(module->llvm), "x86_64", strlen("x86_64")) != 0)
    return;
  VECTOR(LLVMValueRef) callers = {0};
  unsigned most_arguments = 0;
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function))
    if (calls_c(function, &most_arguments))
      VECTOR_PUSH(module->arena, &callers, function);
  if (most_arguments > ARGUMENT_REGISTERS) // LLVM would push them with no regard for C's alignment.
    return;
  unsigned kind = LLVMGetEnumAttributeKindForName(ALIGN, sizeof ALIGN - 1);
  FOR_EACH (LLVMValueRef, function, callers)
    LLVMAddAttributeAtIndex(*function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(module->context, kind, C_ALIGNMENT));
  LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorError, FLAG, sizeof FLAG - 1,
                    LLVMValueAsMetadata(LLVMConstInt(module->int32_type, sizeof(Word), false)));
}
