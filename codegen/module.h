// The LLVM module under construction, and what all its functions share.
#ifndef CODEGEN_MODULE_H
#define CODEGEN_MODULE_H

#include "codegen/codegen.h"
#include "codegen/plan.h"
#include "runtime/layout.h"
#include <llvm-c/Core.h>

// Every Core value is an i64, a double or a float. References are integers because of their tags.
typedef struct {
  LLVMValueRef llvm;
  bool traced; // It is a reference, which the collector may change.
} IrValue;

// The parts of a result or of an argument list. State# has no part.
typedef VECTOR(IrValue) IrValues;

typedef struct DebugInfo DebugInfo;

typedef struct {
  Arena *arena;
  CodePlan *plan;
  const CodegenOptions *options;
  LLVMContextRef context;
  LLVMModuleRef llvm;
  LLVMTypeRef word_type, pointer_type, double_type, float_type, int32_type, byte_type, void_type;
  LLVMTypeRef info_type;

  const CallConv *generic; // Of all that can be called through a closure.
  const CallConv *unary;   // Takes one word.
  size_t widest_entry;     // The most words that any code takes through a closure, with that.

  LLVMValueRef overflow; // Arguments and results for which there are no registers.
  size_t overflow_count;
  size_t most_unchecked; // The most bytes that any function allocates between two heap checks.
  size_t inline_forces;  // How often force_in_line has been used.

  DebugInfo *debug; // Null unless the options ask for it.

  Map dump_names;    // From a top-level Var to its Name in a dump of Core.
  Map symbol_counts; // From a Name to how many local functions have wanted it.
  Map c_functions;   // The set of LLVM functions that are C's, or exported to it.
  Map kernels;       // The set of LLVM functions that are worth all of LLVM's passes.
  Map layouts;       // From a Constructor to its ConstructorLayout.
  Map shared;        // From a Name to a string, a stub or the like that was made on first use.

  bool for_user;              // What is added now belongs to the user's part of the program,
  Map users_globals;          // and so joins this set.
  VECTOR(const char *) notes; // The comments of instructions; see note.h.
  Map global_notes;           // From a function or a global variable to its comment.

  Map retained; // The set of globals that LLVM must neither drop nor change.
} IrModule;

// Makes an empty module in a context of its own.
IrModule module_new(CodePlan *plan, const CodegenOptions *options);

// Completes what had to wait for the last function.
void module_finish(IrModule *module);

// Says to which top-level binding the globals that are added next belong, if to any.
void work_for(IrModule *module, const Var *owner);

// Returns a 64-bit constant.
LLVMValueRef constant_word(const IrModule *module, int64_t value);

// Returns a reference that holds a number and points to nothing.
LLVMValueRef constant_immediate(const IrModule *module, uint64_t number);

// Returns the address of constant bytes, with a NUL after them.
LLVMValueRef constant_string(IrModule *module, const char *bytes, size_t length);

// Adds a variable that only this module sees. It has no initializer yet.
LLVMValueRef add_global(IrModule *module, LLVMTypeRef type, const char *name);

// Adds a function that only this module sees.
LLVMValueRef add_function(IrModule *module, LLVMTypeRef type, const char *name);

// Lets debuggers and profilers find a function's caller. add_function has done so.
void add_unwind_table(const IrModule *module, LLVMValueRef function);

// Gives a function an attribute that has no value. `index` is as for LLVMAddAttributeAtIndex.
void add_attribute(const IrModule *module, LLVMValueRef function, unsigned index, const char *name);

// Returns the C function with this symbol, declaring it on first use.
LLVMValueRef c_function(IrModule *module, const char *symbol, LLVMTypeRef type);

// Returns a variable of the runtime.
LLVMValueRef runtime_variable(IrModule *module, const char *symbol, LLVMTypeRef type);

// Appends a placeholder for each part of a value of the type.
void append_placeholders(IrModule *module, IrValues *values, const Type *type);

// Returns a placeholder for each part of a value of the type.
IrValues placeholders(IrModule *module, const Type *type);

// Returns a placeholder for each of the variables that has a value.
IrValues placeholders_for(IrModule *module, Var *const *vars, size_t count);

// Returns a list of one value.
IrValues single_value(Arena *arena, LLVMValueRef llvm, bool traced);

#endif
