// Core arrives optimised and in SSA form, and LLVM knows nothing of the heap, so most functions
// get only a quick cleaning. A kernel, a leaf that loops or calls, is as good as C and gets C's
// treatment.
#include "codegen/optimise.h"
#include "codegen/alignment.h"
#include "codegen/convention.h"
#include "codegen/long_code.h"
#include "codegen/lower.h"
#include "core/properties.h"
#include "core/traverse.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

// No more, because merged returns and shared addresses cost registers on the usual path.
static const char QUICK_PASSES[] = "function(instsimplify,dce)";

#define THOROUGH_PASSES(unrolling)                                                                 \
  "always-inline,cgscc(function-attrs),"                                                           \
  "function(early-cse,simplifycfg," COMBINE ",jump-threading,correlated-propagation,reassociate,"  \
  "gvn," COMBINE                                                                                   \
  ",simplifycfg,tailcallelim,simplifycfg,loop-mssa(loop-rotate,licm),loop(indvars),"               \
  "loop-vectorize,loop-unroll<" unrolling ">," COMBINE ",simplifycfg)"

// In nodes of Core. The last bounds compile time, and is spent on the user's functions first.
enum { LARGEST_UNROLLED = 320, MOST_SELF_INLININGS = 3, KERNEL_BUDGET = 8000 };

// In captured variables, and in LLVM instructions.
enum { WIDEST_OPTIMISED = 40, LONGEST_OPTIMISED = 12000 };

static const char SKIP[] = "optnone";

// Tells whether some path ends in an operation for which LLVM can introduce an accumulator.
static bool ends_associatively(const Expr *expr) {
  if (expr->kind == EXPR_PRIMOP)
    return expr->call.primop == PRIM_INT_ADD || expr->call.primop == PRIM_INT_MUL ||
           expr->call.primop == PRIM_WORD_ADD || expr->call.primop == PRIM_WORD_MUL;
  for (size_t i = 0; i < expr_tail_count(expr); i++)
    if (ends_associatively(*expr_tail(expr, i)))
      return true;
  return false;
}

// Returns how many times over a kernel should be inlined into itself, and multiplies its size.
// Most calls of a branching recursion end at once, and this makes them a test in their caller.
static size_t self_inlinings(const Code *code, size_t *size) {
  size_t calls = 0, count = 0;
  for (size_t i = 0; i < code->callees.count; i++)
    calls += code->callees.items[i] == code;
  if (calls == 1 && ends_associatively(code->body))
    return 0; // It will be a loop.
  for (size_t added = *size * calls;
       added && count < MOST_SELF_INLININGS && *size + added <= LARGEST_UNROLLED; added *= calls) {
    *size += added;
    count++;
  }
  return count;
}

// Lowers the code as a ring of copies, each calling the next, which LLVM inlines into the first.
static void lower_unrolled(IrModule *module, Code *code, size_t inlinings) {
  LLVMValueRef first = code->function, current = first;
  for (size_t left = inlinings; left; left--) {
    code->function = add_function_with(module, code->convention, "corec.copy");
    add_attribute(module, code->function, LLVMAttributeFunctionIndex, "alwaysinline");
    lower_code(module, code, current);
    current = code->function;
    map_add(module->arena, &module->kernels, current);
  }
  code->function = first;
  lower_code(module, code, current);
}

size_t instruction_count(LLVMValueRef function) {
  size_t count = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      count++;
  return count;
}

// LLVM's optimising back end takes more than linear time, and has little to gain on such code.
static bool is_unwieldy(const Code *code) {
  return code->captured.count > WIDEST_OPTIMISED ||
         instruction_count(code->function) > LONGEST_OPTIMISED;
}

static void leave_unoptimised(const IrModule *module, LLVMValueRef function) {
  add_attribute(module, function, LLVMAttributeFunctionIndex, "noinline");
  add_attribute(module, function, LLVMAttributeFunctionIndex, SKIP);
}

void lower_all_codes(IrModule *module) {
  bool thorough = module->options->level >= 2 && !module->options->skip_llvm_passes;
  size_t spent = thorough ? 0 : KERNEL_BUDGET;
  for (size_t i = 0; i < module->plan->codes.count; i++) {
    Code *code = module->plan->codes.items[i];
    size_t inlinings = 0;
    work_for(module, code->owner);
    if (spent < KERNEL_BUDGET && code->convention->leaf && (code->loops || code->callees.count)) {
      size_t size = expr_size(code->body, KERNEL_BUDGET);
      inlinings = self_inlinings(code, &size);
      spent += size;
      if (size <= KERNEL_BUDGET)
        map_add(module->arena, &module->kernels, code->function);
    }
    lower_unrolled(module, code, inlinings);
    if (is_unwieldy(code))
      leave_unoptimised(module, code->function);
  }
}

static void run_passes(IrModule *module, LLVMTargetMachineRef machine, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module->llvm, passes, machine, options);
  if (error)
    internal_error("LLVM: %s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

static unsigned skip_kind(void) {
  return LLVMGetEnumAttributeKindForName(SKIP, sizeof SKIP - 1);
}

static bool is_skipped(LLVMValueRef function) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, skip_kind()) != NULL;
}

static void ease_long_code(const IrModule *module) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function)) {
    if (is_skipped(function))
      shorten_long_ranges(function);
    ease_long_blocks(function);
  }
}

static void run_on_kernels(IrModule *module, LLVMTargetMachineRef machine, const char *passes) {
  VECTOR(LLVMValueRef) hidden = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) || map_has(&module->kernels, function) || is_skipped(function))
      continue;
    add_attribute(module, function, LLVMAttributeFunctionIndex, SKIP);
    VECTOR_PUSH(module->arena, &hidden, function);
  }
  run_passes(module, machine, passes);
  for (size_t i = 0; i < hidden.count; i++)
    LLVMRemoveEnumAttributeAtIndex(hidden.items[i], LLVMAttributeFunctionIndex, skip_kind());
}

// Without types, many copies and thunks come out the same: a tenth of the code, which the back end
// need not see twice. A listing or a debugger should still show each under its own name.
static void merge_equal_functions(IrModule *module, LLVMTargetMachineRef machine) {
  const CodegenOptions *options = module->options;
  if (options->level < 2 || options->format != CODEGEN_OBJECT || options->debug_info)
    return;
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function))
    if (LLVMGetLinkage(function) == LLVMInternalLinkage)
      LLVMSetUnnamedAddress(function, LLVMGlobalUnnamedAddr);
  run_passes(module, machine, "mergefunc");
}

void optimise_module(IrModule *module, LLVMTargetMachineRef machine) {
  char *message = NULL;
  if (LLVMVerifyModule(module->llvm, LLVMReturnStatusAction, &message))
    internal_error("LLVM rejects the generated code:\n%s", message);
  LLVMDisposeMessage(message);
  if (module->options->level == 0 || module->options->skip_llvm_passes)
    return;
  run_passes(module, machine, QUICK_PASSES);
  // A debugger puts a breakpoint in only one copy of a line, which a short loop may never reach.
  if (module->kernels.entries.count)
    run_on_kernels(module, machine,
                   module->options->debug_info ? THOROUGH_PASSES("O2;no-runtime")
                                               : THOROUGH_PASSES("O2"));
  ease_long_code(module);
  relax_stack_alignment(module);
  merge_equal_functions(module, machine);
}
