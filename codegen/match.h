// Choosing the alternative of a `case`, and binding its variables.
#ifndef CODEGEN_MATCH_H
#define CODEGEN_MATCH_H

#include "codegen/frame.h"
#include "codegen/object.h"

// Ends the block by branching on the scrutinee's value. Returns a block for each alternative.
LLVMBasicBlockRef *branch_to_alternatives(Emitter *emitter, const Case *match, LLVMValueRef value);

// Returns whether a word is the literal, as a condition.
LLVMValueRef equals_literal(Emitter *emitter, LLVMValueRef value, int64_t literal);

// Binds the variables of an alternative that the scrutinee's values have matched.
void bind_alternative(Emitter *emitter, const Alt *alt, IrValues values);

// Loads and binds the used ones among the variables that an object holds.
void bind_fields(Emitter *emitter, LLVMValueRef reference, Blueprint blueprint, Var *const *vars,
                 size_t count);

#endif
