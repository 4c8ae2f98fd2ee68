// How each function takes its arguments and gives its results.
#ifndef CODEGEN_CONVENTION_H
#define CODEGEN_CONVENTION_H

#include "codegen/module.h"

// How many values travel in integer and in floating-point registers. A double for which there is
// no register travels as a word, and a word for which there is none goes through IrModule.overflow.
typedef struct {
  size_t words, doubles;
} Registers;

// A leaf takes and returns its values as C would. Any other function also takes the heap pointer
// and the root pointer first, and returns the heap pointer first.
struct CallConv {
  bool leaf;
  Registers params, results;
  LLVMTypeRef type;
  unsigned llvm;
};

// Sets Code.convention everywhere, and the module's own conventions.
void choose_conventions(IrModule *module);

// Tells whether the code's first parameter is its own closure.
bool takes_closure(const Code *code);

// Returns placeholders for what the code takes, and for what it returns.
IrValues code_params(IrModule *module, const Code *code);
IrValues code_results(IrModule *module, const Code *code);

// Adds a function that follows the convention.
LLVMValueRef add_function_with(IrModule *module, const CallConv *convention, const char *name);

#endif
