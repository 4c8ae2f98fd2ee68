#include "codegen/long_code.h"
#include "support/map.h"
#include <limits.h>

enum { LONGEST_RUN = 48, NEARBY_BLOCKS = 128 };

static LLVMBuilderRef builder_for(LLVMValueRef function) {
  return LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function)));
}

static bool is_constant_offset(LLVMValueRef value) {
  if (!LLVMIsAGetElementPtrInst(value) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
    return false;
  LLVMTypeRef unit = LLVMGetGEPSourceElementType(value);
  return LLVMGetTypeKind(unit) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(unit) == CHAR_BIT;
}

// (hp + 16) + 24  ==>  hp + 40. Otherwise, for each store, LLVM walks back through every
// allocation before it.
static void fold_offset(LLVMValueRef address) {
  if (!is_constant_offset(address) || !is_constant_offset(LLVMGetOperand(address, 0)))
    return;
  LLVMValueRef base = LLVMGetOperand(address, 0);
  LLVMSetOperand(address, 1, LLVMConstAdd(LLVMGetOperand(base, 1), LLVMGetOperand(address, 1)));
  LLVMSetOperand(address, 0, LLVMGetOperand(base, 0));
}

// To see what may be reordered, LLVM compares every load and store of a block with every other, as
// far as the nearest call or fence. Building a record of 300 thunks would take it two seconds.
void ease_long_blocks(LLVMValueRef function) {
  LLVMBuilderRef builder = builder_for(function);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    size_t run = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      if (run >= LONGEST_RUN)
        fold_offset(at);
      if (!(LLVMIsALoadInst(at) || LLVMIsAStoreInst(at)) || ++run % LONGEST_RUN != 0)
        continue;
      LLVMPositionBuilderBefore(builder, at);
      LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    }
  }
  LLVMDisposeBuilder(builder);
}

// Note [Distant values]
//
// LLVM follows each value through every block in which it is live. A `where` of n bindings that
// are all used at its end thus takes n * n steps, only to find that nearly all must be spilled. So
// they are spilled beforehand:
//
//   %x = add ...               %x = add ...; store %x, %slot
//   (many blocks)       ==>    (many blocks)
//   use %x                     %y = load %slot; use %y
typedef struct {
  Arena arena;
  LLVMBuilderRef builder;
  LLVMBasicBlockRef entry;
  Map positions; // Of the blocks.
  Map slots;     // By value.
} Demoter;

static bool is_distant(const Demoter *demoter, LLVMValueRef value, LLVMBasicBlockRef user) {
  if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value))
    return false;
  uintptr_t from = (uintptr_t)map_get(&demoter->positions, LLVMGetInstructionParent(value));
  uintptr_t to = (uintptr_t)map_get(&demoter->positions, user);
  return (from < to ? to - from : from - to) > NEARBY_BLOCKS;
}

static LLVMValueRef slot_for(Demoter *demoter, LLVMValueRef value) {
  LLVMValueRef slot = map_get(&demoter->slots, value);
  if (slot)
    return slot;
  LLVMPositionBuilderBefore(demoter->builder, LLVMGetFirstInstruction(demoter->entry));
  slot = LLVMBuildAlloca(demoter->builder, LLVMTypeOf(value), "distant");
  map_put(&demoter->arena, &demoter->slots, value, slot);
  LLVMValueRef next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  LLVMPositionBuilderBefore(demoter->builder, next);
  LLVMBuildStore(demoter->builder, value, slot);
  return slot;
}

// A phi is left alone: its operand is live only up to the end of the block that it comes from, and
// is seldom old.
static void demote_operands(Demoter *demoter, LLVMValueRef user) {
  for (int i = 0; !LLVMIsAPHINode(user) && i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef value = LLVMGetOperand(user, i);
    if (!is_distant(demoter, value, LLVMGetInstructionParent(user)))
      continue;
    LLVMValueRef slot = slot_for(demoter, value);
    LLVMPositionBuilderBefore(demoter->builder, user);
    LLVMSetOperand(user, i, LLVMBuildLoad2(demoter->builder, LLVMTypeOf(value), slot, ""));
  }
}

void shorten_long_ranges(LLVMValueRef function) {
  Demoter demoter = {.builder = builder_for(function), .entry = LLVMGetEntryBasicBlock(function)};
  for (LLVMBasicBlockRef block = demoter.entry; block; block = LLVMGetNextBasicBlock(block))
    map_put(&demoter.arena, &demoter.positions, block, (void *)demoter.positions.entries.count);
  for (LLVMBasicBlockRef block = demoter.entry; block; block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      fold_offset(at);
      demote_operands(&demoter, at);
    }
  LLVMDisposeBuilder(demoter.builder);
  arena_release(&demoter.arena);
}
