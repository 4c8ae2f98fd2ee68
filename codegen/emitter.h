// The emitter of one LLVM function, and small pieces of code that every part emits.
#ifndef CODEGEN_EMITTER_H
#define CODEGEN_EMITTER_H

#include "codegen/convention.h"

enum { NO_SLOT = -1 };

// A variable that holds a reference. It is in a register, in a slot of the root stack, or in both.
typedef struct {
  const Var *var;     // Null for a slot that is known to hold nothing.
  LLVMValueRef value; // Null if it must be loaded from its slot.
  int64_t slot;
} Root;

// What changes along a path through a function.
typedef struct {
  VECTOR(Root) roots;
  LLVMValueRef hp;  // Null in a leaf.
  LLVMValueRef sp;  // The address of slot 0. It is always the same, but a call may give it anew.
  size_t unchecked; // Bytes allocated since the heap pointer was compared with its limit.
} RootFrame;

// A comment that waits for the instruction after `previous`, or if that is null the block's first.
typedef struct {
  LLVMBasicBlockRef block;
  LLVMValueRef previous;
  size_t index; // In IrModule.notes.
} PendingNote;

typedef struct {
  IrModule *module;
  CodePlan *plan;
  Arena *arena;
  LLVMValueRef llvm;
  LLVMBuilderRef builder;
  const CallConv *convention;
  const Code *code; // Null in a stub.
  RootFrame frame;
  bool is_huge;         // Its code spares LLVM phis, at some cost in loads and stores.
  size_t inline_forces; // How often force_in_line has been used in it.
  Span place;           // Where --profile-alloc charges what is allocated now.
  VECTOR(PendingNote) notes;
} Emitter;

// Start on the body of a stub, which without a convention is a C function, and on that of a Code.
Emitter emitter_begin(IrModule *module, LLVMValueRef llvm, const CallConv *convention);
Emitter code_begin(IrModule *module, LLVMValueRef llvm, const Code *code);

// Finishes the body.
void emitter_end(Emitter *emitter);

// Start and finish a new function of the runtime's type Entry.
Emitter entry_begin(IrModule *module, const char *name);
LLVMValueRef entry_end(Emitter *emitter);

// Appends an empty block to the function.
LLVMBasicBlockRef add_block(Emitter *emitter, const char *name);

// Goes on in another block.
void continue_in(Emitter *emitter, LLVMBasicBlockRef block);

// Branches, and goes on where the condition holds. Returns the block where it does not. The odds
// against the condition are `rarity` to 1; 0 says nothing.
LLVMBasicBlockRef branch_if(Emitter *emitter, LLVMValueRef condition, unsigned rarity,
                            const char *name, const char *other_name);

enum { SELDOM = 4, HARDLY_EVER = 2000 };

// A path that is taken only under a condition, and then rejoins the usual one.
typedef struct {
  LLVMBasicBlockRef before, after;
} Fork;

// Goes on where the condition holds; `rarity` is as for branch_if.
Fork begin_fork(Emitter *emitter, LLVMValueRef condition, unsigned rarity, const char *name);

// Rejoins the usual path, and returns whichever value belongs to the path that was taken.
LLVMValueRef end_fork(Emitter *emitter, Fork fork, LLVMValueRef usual, LLVMValueRef other);

// Gives a value a name in the printed IR, if it has none yet.
LLVMValueRef named(LLVMValueRef value, const char *name);

// Return the address so many bytes or words after a pointer.
LLVMValueRef byte_address(Emitter *emitter, LLVMValueRef base, int64_t offset);
LLVMValueRef word_address(Emitter *emitter, LLVMValueRef base, int64_t index);

// Returns the address of a slot of the root stack.
LLVMValueRef slot_address(Emitter *emitter, int64_t slot);

// Returns an object's address with its tag still on it, for field_address.
LLVMValueRef reference_address(Emitter *emitter, LLVMValueRef reference);

// Returns the address of an object's word, given the result of reference_address and its tag.
LLVMValueRef field_address(Emitter *emitter, LLVMValueRef address, Word tag, size_t index);

// Loads 64 bits.
LLVMValueRef load_word(Emitter *emitter, LLVMValueRef address);

// Returns the tag of a reference.
LLVMValueRef read_tag(Emitter *emitter, LLVMValueRef reference);

// Compares a reference's tag with that of a thunk.
LLVMValueRef test_tag(Emitter *emitter, LLVMValueRef reference, LLVMIntPredicate sense);

// Returns the address of an object whose tag is not known.
LLVMValueRef untagged_address(Emitter *emitter, LLVMValueRef reference);

// Compares a word with a constant.
LLVMValueRef compare_with(Emitter *emitter, LLVMIntPredicate predicate, LLVMValueRef word,
                          int64_t constant);

// Return the bits of any value as a word, and the value of a type that has these bits.
LLVMValueRef to_word(Emitter *emitter, LLVMValueRef value);
LLVMValueRef from_word(Emitter *emitter, LLVMValueRef word, LLVMTypeRef type);

// Calls a function of the runtime, which is declared from the types of the arguments.
LLVMValueRef call_runtime(Emitter *emitter, const char *symbol, LLVMTypeRef result,
                          LLVMValueRef *args, size_t count);

// The same for one that returns the heap pointer and a word. Returns the word.
LLVMValueRef call_allocator(Emitter *emitter, const char *symbol, LLVMValueRef *args, size_t count);

// Calls an LLVM intrinsic. If it is overloaded, that is on `type`.
LLVMValueRef call_intrinsic(Emitter *emitter, const char *name, LLVMTypeRef type,
                            LLVMValueRef *args, size_t count);

#endif
