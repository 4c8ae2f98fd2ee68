#include "codegen/target.h"
#include "support/text.h"
#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>
#include <string.h>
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

static LLVMTargetMachineRef create_machine(const char *cpu, const char *features, int level) {
  Name triple = take_message(LLVMGetDefaultTargetTriple());
  LLVMTargetRef target = NULL;
  char *error = NULL;
  if (LLVMGetTargetFromTriple(triple, &target, &error))
    internal_error("LLVM: %s", error);
  return LLVMCreateTargetMachine(target, triple, cpu, features,
                                 level ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

// LLVM's only sign of a processor that it does not know is a warning on standard error.
static bool is_known_processor(const char *cpu) {
  FILE *capture = tmpfile();
  int saved = dup(STDERR_FILENO);
  if (!capture || saved < 0)
    return true;
  dup2(fileno(capture), STDERR_FILENO);
  LLVMDisposeTargetMachine(create_machine(cpu, "", 0));
  dup2(saved, STDERR_FILENO);
  close(saved);
  bool silent = lseek(fileno(capture), 0, SEEK_END) == 0;
  fclose(capture);
  return silent;
}

LLVMTargetMachineRef open_target(const CodegenOptions *options, Diagnostics *diagnostics) {
  LLVMInstallFatalErrorHandler(on_fatal_error);
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const char *cpu = options->cpu;
  if (!cpu)
    return create_machine("generic", "", options->level);
  if (strcmp(cpu, "native") == 0)
    return create_machine(take_message(LLVMGetHostCPUName()),
                          take_message(LLVMGetHostCPUFeatures()), options->level);
  if (is_known_processor(cpu))
    return create_machine(cpu, "", options->level);
  report_error(diagnostics, (Span){0}, "unknown processor `%s` in -march; try -march=native", cpu);
  return NULL;
}

void set_target(Module *module, LLVMTargetMachineRef machine) {
  LLVMSetTarget(module->llvm, take_message(LLVMGetTargetMachineTriple(machine)));
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetModuleDataLayout(module->llvm, layout);
  LLVMDisposeTargetData(layout);
}

static void append_message(Text *text, char *message) {
  text_append(text, message);
  LLVMDisposeMessage(message);
}

static Bytes bytes_of(const Text *text) {
  return (Bytes){text_string(text), text->length};
}

Bytes emit_module(Module *module, LLVMTargetMachineRef machine) {
  Text text = {.arena = module->arena};
  CodegenFormat format = module->options->format;
  if (format == CODEGEN_LLVM) {
    append_message(&text, LLVMPrintModuleToString(module->llvm));
    return bytes_of(&text);
  }
  LLVMMemoryBufferRef buffer = NULL;
  char *error = NULL;
  LLVMCodeGenFileType type = format == CODEGEN_OBJECT ? LLVMObjectFile : LLVMAssemblyFile;
  LLVMSetTargetMachineAsmVerbosity(machine, format == CODEGEN_ASSEMBLY);
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module->llvm, type, &error, &buffer))
    internal_error("LLVM: %s", error);
  text_append_bytes(&text, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bytes_of(&text);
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

Bytes emit_functions(Module *module, LLVMTargetMachineRef machine, const Map *wanted) {
  Text text = {.arena = module->arena};
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function)) {
    if (!map_has(wanted, function)) {
      if (module->options->format != CODEGEN_LLVM)
        suppress(function);
    } else if (module->options->format == CODEGEN_LLVM) {
      text_append(&text, text.length ? "\n" : "");
      append_message(&text, LLVMPrintValueToString(function));
    }
  }
  if (module->options->format == CODEGEN_LLVM)
    return bytes_of(&text);
  for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
       global = LLVMGetNextGlobal(global))
    suppress(global);
  return emit_module(module, machine);
}
