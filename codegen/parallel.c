// Most of a compilation is LLVM's back end, which takes one function at a time. So the functions
// are cut into runs of about equal size, and threads turn each run into an object file. Only the
// module decides the cuts, so the bytes are the same for any number of threads.
//
// An LLVM context belongs to one thread. Each part therefore reads the module's bitcode into a
// context of its own, where it loads only its own functions and declares the others. The first part
// has all the data.
#include "codegen/parallel.h"
#include "codegen/optimise.h"
#include "codegen/target.h"
#include "support/heap.h"
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { SMALLEST_PART = 1400, MOST_PARTS = 12 }; // The first counts instructions.
enum { THREAD_STACK_BYTES = 256 << 20 };

// What other parts call a function, and which part defines it.
typedef struct {
  const char *shared_name;
  size_t part;
} Assignment;

typedef struct {
  LLVMMemoryBufferRef bitcode;
  VECTOR(Assignment) assignments; // In the order of the module's functions.
  size_t part_count;
  atomic_size_t next_part;
  LLVMTargetMachineRef machines[MOST_PARTS];
  LLVMMemoryBufferRef objects[MOST_PARTS];
} Partition;

static void show_to_other_parts(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage)
    return;
  LLVMSetLinkage(global, LLVMExternalLinkage);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
}

// Note [A shared function must not have a name of C's]
//
//   free (Var x) = [x]
//
// If the linker saw this symbol, the runtime would call it to release memory. So such a function
// stays local, and other parts call an alias. Of two names, perf shows that with fewer underscores.
static const char *shared_name(Arena *arena, LLVMValueRef function) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(function, &length);
  bool may_clash = LLVMGetLinkage(function) == LLVMInternalLinkage && !strpbrk(name, ".$");
  return arena_format(arena, may_clash ? "_%s.shared" : "%s", name);
}

static void assign_functions(IrModule *module, Partition *partition) {
  size_t total = 0, so_far = 0;
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function))
    total += instruction_count(function);
  size_t count = total / SMALLEST_PART / 2 * 2; // Processors come in pairs.
  partition->part_count = count < MOST_PARTS ? count : MOST_PARTS;
  for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function;
       function = LLVMGetNextFunction(function)) {
    size_t size = instruction_count(function);
    Assignment assignment = {shared_name(module->arena, function),
                             (so_far + size / 2) * partition->part_count / (total + 1)};
    VECTOR_PUSH(module->arena, &partition->assignments, assignment);
    so_far += size;
  }
}

static void share_function(LLVMModuleRef part, LLVMValueRef function, const char *name) {
  if (LLVMGetNamedFunction(part, name) != function)
    function = LLVMAddAlias2(part, LLVMGlobalGetValueType(function), 0, function, name);
  else if (LLVMGetLinkage(function) != LLVMInternalLinkage)
    return;
  LLVMSetLinkage(function, LLVMExternalLinkage);
  LLVMSetVisibility(function, LLVMHiddenVisibility);
}

static void replace_by_declaration(LLVMModuleRef part, LLVMValueRef function, const char *name) {
  LLVMValueRef declaration = LLVMAddFunction(part, "", LLVMGlobalGetValueType(function));
  LLVMSetFunctionCallConv(declaration, LLVMGetFunctionCallConv(function));
  LLVMSetVisibility(declaration, LLVMGetLinkage(function) == LLVMInternalLinkage
                                     ? LLVMHiddenVisibility
                                     : LLVMGetVisibility(function));
  LLVMReplaceAllUsesWith(function, declaration);
  LLVMDeleteFunction(function);
  LLVMSetValueName2(declaration, name, strlen(name));
}

static void keep_functions(const Partition *partition, size_t index, LLVMModuleRef part) {
  // Running no passes on a function is how the C interface loads its body.
  LLVMPassManagerRef loader = LLVMCreateFunctionPassManagerForModule(part);
  LLVMValueRef next = LLVMGetFirstFunction(part);
  FOR_EACH (const Assignment, assignment, partition->assignments) {
    LLVMValueRef function = next;
    next = LLVMGetNextFunction(function);
    if (LLVMIsDeclaration(function))
      continue;
    if (assignment->part != index) {
      replace_by_declaration(part, function, assignment->shared_name);
      continue;
    }
    LLVMRunFunctionPassManager(loader, function);
    share_function(part, function, assignment->shared_name);
  }
  LLVMDisposePassManager(loader);
}

static void drop_data(LLVMModuleRef part) {
  LLVMValueRef used = LLVMGetNamedGlobal(part, "llvm.used");
  if (used)
    LLVMDeleteGlobal(used);
  for (LLVMValueRef global = LLVMGetFirstGlobal(part); global; global = LLVMGetNextGlobal(global))
    LLVMSetInitializer(global, NULL);
}

static void compile_part(Partition *partition, size_t index) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiscardValueNames(context, true);
  LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
      LLVMGetBufferStart(partition->bitcode), LLVMGetBufferSize(partition->bitcode), "", false);
  LLVMModuleRef part = NULL;
  if (LLVMGetBitcodeModuleInContext2(context, bitcode, &part))
    internal_error("LLVM cannot read its own bitcode");
  if (index > 0)
    drop_data(part);
  keep_functions(partition, index, part);
  partition->objects[index] = run_back_end(part, partition->machines[index], LLVMObjectFile);
  LLVMContextDispose(context);
}

static void *compile_parts(void *context) {
  Partition *partition = context;
  for (size_t index = 0; (index = partition->next_part++) < partition->part_count;)
    compile_part(partition, index);
  return NULL;
}

static void *start_thread(void *partition) {
  ask_for_huge_pages();
  return compile_parts(partition);
}

static size_t thread_count(const CodegenOptions *options) {
  cpu_set_t allowed;
  if (options->threads)
    return options->threads;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// This thread is one of them, so it does not matter if no other can be started.
static void run_threads(Partition *partition, size_t wanted) {
  pthread_t threads[MOST_PARTS];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
  size_t started = 0;
  while (started + 1 < wanted && started + 1 < partition->part_count &&
         pthread_create(&threads[started], &attributes, start_thread, partition) == 0)
    started++;
  pthread_attr_destroy(&attributes);
  compile_parts(partition);
  while (started)
    pthread_join(threads[--started], NULL);
}

ObjectFiles emit_parts(IrModule *module, LLVMTargetMachineRef machine) {
  Partition partition = {0};
  ObjectFiles objects = {0};
  assign_functions(module, &partition);
  if (partition.part_count < 2) {
    VECTOR_PUSH(module->arena, &objects, emit_module(module, machine));
    return objects;
  }
  for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
       global = LLVMGetNextGlobal(global))
    show_to_other_parts(global);
  partition.bitcode = LLVMWriteBitcodeToMemoryBuffer(module->llvm);
  for (size_t i = 0; i < partition.part_count; i++)
    partition.machines[i] = copy_machine(machine, module->options);
  run_threads(&partition, thread_count(module->options));
  for (size_t i = 0; i < partition.part_count; i++) {
    VECTOR_PUSH(module->arena, &objects, take_buffer(module->arena, partition.objects[i]));
    LLVMDisposeTargetMachine(partition.machines[i]);
  }
  LLVMDisposeMemoryBuffer(partition.bitcode);
  return objects;
}
