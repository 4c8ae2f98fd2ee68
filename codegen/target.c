#include "codegen/target.h"
#include "support/text.h"
#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void on_fatal_error(const char *reason) {
  internal_error("LLVM: %s", reason);
}

const char *codegen_llvm_version(void) {
  unsigned major = 0, minor = 0, patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  return intern_format("%u.%u.%u", major, minor, patch);
}

static Name take_message(char *message) {
  Name name = intern(message);
  LLVMDisposeMessage(message);
  return name;
}

// Makes LLVM ready for the triple's architecture, and tells whether the runtime supports it.
static bool initialise_target(const char *triple) {
  if (!strstr(triple, "-linux") || strstr(triple, "32"))
    return false;
  if (after_prefix(triple, "x86_64-")) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    return true;
  }
  if (!after_prefix(triple, "aarch64-"))
    return false;
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  return true;
}

static LLVMTargetMachineRef create_machine(const char *triple, const char *cpu,
                                           const char *features, int level) {
  LLVMTargetRef target = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(triple, &target, &error))
    internal_error("LLVM: %s", error);
  return LLVMCreateTargetMachine(target, triple, cpu, features,
                                 level ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

enum { PROCESSOR_USABLE, PROCESSOR_UNKNOWN, PROCESSOR_UNUSABLE };

static void refuse_processor(const char *reason) {
  (void)reason;
  _exit(PROCESSOR_UNUSABLE);
}

static _Noreturn void compile_trial_function(const char *triple, const char *cpu) {
  int capture = memfd_create("messages", 0);
  dup2(capture, STDERR_FILENO);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(refuse_processor);
  LLVMTargetMachineRef machine = create_machine(triple, cpu, "", 0);
  if (lseek(capture, 0, SEEK_END) > 0)
    _exit(PROCESSOR_UNKNOWN);
  LLVMModuleRef trial = LLVMModuleCreateWithName("trial");
  LLVMValueRef function = LLVMAddFunction(trial, "f", LLVMFunctionType(LLVMVoidType(), NULL, 0, 0));
  LLVMBuilderRef builder = LLVMCreateBuilder();
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(function, ""));
  LLVMBuildRetVoid(builder);
  LLVMMemoryBufferRef buffer = NULL;
  char *error = NULL;
  LLVMTargetMachineEmitToMemoryBuffer(machine, trial, LLVMObjectFile, &error, &buffer);
  _exit(PROCESSOR_USABLE);
}

// LLVM answers an unknown processor with a warning on standard error, and a 32-bit one by ending
// the process when it meets a function. So a child process tries it first.
static int try_processor(const char *triple, const char *cpu) {
  pid_t child = fork();
  if (child == 0)
    compile_trial_function(triple, cpu);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return PROCESSOR_USABLE;
  return WIFEXITED(status) ? WEXITSTATUS(status) : PROCESSOR_UNUSABLE;
}

static LLVMTargetMachineRef open_processor(const char *triple, const CodegenOptions *options,
                                           Diagnostics *diagnostics) {
  int verdict = try_processor(triple, options->cpu);
  if (verdict == PROCESSOR_USABLE)
    return create_machine(triple, options->cpu, "", options->level);
  if (verdict == PROCESSOR_UNKNOWN)
    report_error(diagnostics, (Span){0}, "unknown processor `%s` in -march%s", options->cpu,
                 options->triple ? " for this --target" : "; try -march=native");
  else
    report_error(diagnostics, (Span){0},
                 "the processor `%s` in -march has no 64-bit mode, which corec's code needs",
                 options->cpu);
  return NULL;
}

LLVMTargetMachineRef open_target(const CodegenOptions *options, Diagnostics *diagnostics) {
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(on_fatal_error);
  Name host = take_message(LLVMGetDefaultTargetTriple());
  Name triple = options->triple ? take_message(LLVMNormalizeTargetTriple(options->triple)) : host;
  if (!initialise_target(triple)) {
    report_error(diagnostics, (Span){0},
                 "unsupported target `%s`; there are x86_64-linux-gnu and aarch64-linux-gnu",
                 options->triple ? options->triple : host);
    return NULL;
  }
  if (!options->cpu)
    return create_machine(triple, "generic", "", options->level);
  if (strcmp(options->cpu, "native") != 0)
    return open_processor(triple, options, diagnostics);
  if (strncmp(triple, host, strcspn(host, "-")) == 0)
    return create_machine(triple, take_message(LLVMGetHostCPUName()),
                          take_message(LLVMGetHostCPUFeatures()), options->level);
  report_error(diagnostics, (Span){0},
               "-march=native names this machine's processor, which is not "
               "of the architecture of `%s`",
               options->triple);
  return NULL;
}

void set_target(IrModule *module, LLVMTargetMachineRef machine) {
  LLVMSetTarget(module->llvm, take_message(LLVMGetTargetMachineTriple(machine)));
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetModuleDataLayout(module->llvm, layout);
  LLVMDisposeTargetData(layout);
}

LLVMTargetMachineRef copy_machine(LLVMTargetMachineRef machine, const CodegenOptions *options) {
  return create_machine(take_message(LLVMGetTargetMachineTriple(machine)),
                        take_message(LLVMGetTargetMachineCPU(machine)),
                        take_message(LLVMGetTargetMachineFeatureString(machine)), options->level);
}

LLVMMemoryBufferRef run_back_end(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                 LLVMCodeGenFileType type) {
  LLVMMemoryBufferRef buffer = NULL;
  char *error = NULL;
  LLVMSetTargetMachineAsmVerbosity(machine, type == LLVMAssemblyFile);
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &error, &buffer))
    internal_error("LLVM: %s", error);
  return buffer;
}

Bytes take_buffer(Arena *arena, LLVMMemoryBufferRef buffer) {
  Text text = {.arena = arena};
  text_append_bytes(&text, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return (Bytes){text_string(&text), text.length};
}

Bytes emit_module(IrModule *module, LLVMTargetMachineRef machine) {
  bool is_object = module->options->format == CODEGEN_OBJECT;
  return take_buffer(module->arena, run_back_end(module->llvm, machine,
                                                 is_object ? LLVMObjectFile : LLVMAssemblyFile));
}

// LLVM emits nothing for a definition that it is told exists elsewhere.
static void suppress(LLVMValueRef global) {
  // Local linkage on the way makes it `dso_local`, so that the code refers to it as it did.
  LLVMLinkage linkage =
      LLVMIsDeclaration(global) ? LLVMExternalLinkage : LLVMAvailableExternallyLinkage;
  if (LLVMGetVisibility(global) == LLVMHiddenVisibility)
    LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetLinkage(global, linkage);
}

Bytes emit_functions(IrModule *module, LLVMTargetMachineRef machine, const Map *wanted) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function))
    if (!map_has(wanted, function))
      suppress(function);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
       global = LLVMGetNextGlobal(global))
    suppress(global);
  return emit_module(module, machine);
}
