// What --profile-alloc and --profile-heap add to the code. Without them, none of these does
// anything.
#ifndef CODEGEN_PROFILE_H
#define CODEGEN_PROFILE_H

#include "codegen/object.h"

// Returns the place to charge: the inner one, unless only the outer one is the user's own.
Span better_place(Span outer, Span inner);

// Charges an object to `place`, which may be empty, or the current one. Returns its header.
LLVMValueRef profile_object(Emitter *emitter, Blueprint blueprint, Span place);

// Charges a new array, of OBJECT_ARRAY or OBJECT_BYTES, to the current place.
void profile_array(Emitter *emitter, LLVMValueRef array, ObjectKind kind, LLVMValueRef length);

// Emits what starts the profiles.
void emit_profile_setup(Emitter *emitter);

// Returns the size of an array, with its header.
LLVMValueRef array_bytes(Emitter *emitter, ObjectKind kind, LLVMValueRef length);

#endif
