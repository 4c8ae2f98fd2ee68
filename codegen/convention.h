// How each function takes its arguments and gives its results.
#ifndef CODEGEN_CONVENTION_H
#define CODEGEN_CONVENTION_H

#include "codegen/module.h"

// How many values travel in integer and in floating-point registers. A double for which there is
// no register travels as a word, and a word for which there is none goes through Module.overflow.
typedef struct {
  size_t words, doubles;
} Registers;

// A leaf takes and returns its values as C would. Any other function also takes the heap pointer
// and the root pointer first, and returns the heap pointer first.
struct Convention {
  bool leaf;
  Registers params, results;
  LLVMTypeRef type;
  unsigned llvm;
};

// Sets Code.convention everywhere, and the module's own conventions.
void choose_conventions(Module *module);

// Tells whether the code's first parameter is its own closure.
bool takes_closure(const Code *code);

// Returns placeholders for what the code takes, and for what it returns.
Values code_params(Module *module, const Code *code);
Values code_results(Module *module, const Code *code);

// Adds a function that follows the convention.
LLVMValueRef add_function_with(Module *module, const Convention *convention, const char *name);

#endif
