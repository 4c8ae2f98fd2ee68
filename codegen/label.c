// Building phis. A root stays in its slot across a label if it has the same slot on every path;
// otherwise it arrives in a register.
#include "codegen/label.h"

Label *label_new(Emitter *emitter, const char *name, LiveSet live, IrValues params) {
  spill_if_many(emitter, &live);
  Label *label = NEW(emitter->arena, Label);
  *label = (Label){.name = name, .live = live, .params = params};
  return label;
}

Label *loop_new(Emitter *emitter, const char *name, LiveSet live, IrValues params) {
  Label *label = label_new(emitter, name, live, params);
  LLVMBuilderRef builder = emitter->builder;
  LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
  label->loop = add_block(emitter, name);
  continue_in(emitter, label->loop);
  FOR_EACH (IrValue, param, params)
    param->llvm = LLVMBuildPhi(builder, LLVMTypeOf(param->llvm), "");
  if (emitter->frame.hp) {
    label->frame.hp = LLVMBuildPhi(builder, emitter->module->pointer_type, "hp");
    label->frame.sp = LLVMBuildPhi(builder, emitter->module->pointer_type, "sp");
  }
  for (size_t i = 0; i < live.roots.count; i++) {
    Root root = *find_root(emitter, live.roots.items[i]);
    root.value = root.slot == NO_SLOT
                     ? LLVMBuildPhi(builder, emitter->module->word_type, root.var->name)
                     : NULL;
    VECTOR_PUSH(emitter->arena, &label->frame.roots, root);
  }
  LLVMPositionBuilderAtEnd(builder, current);
  return label;
}

static void add_incoming(Emitter *emitter, LLVMValueRef phi, LLVMValueRef value) {
  LLVMBasicBlockRef block = LLVMGetInsertBlock(emitter->builder);
  LLVMAddIncoming(phi, &value, &block, 1);
}

static void jump_to_loop(Emitter *emitter, const Label *label, IrValues values) {
  check_heap(emitter, &label->live, &values);
  for (size_t i = 0; i < values.count; i++)
    add_incoming(emitter, label->params.items[i].llvm, values.items[i].llvm);
  if (label->frame.hp) {
    add_incoming(emitter, label->frame.hp, emitter->frame.hp);
    add_incoming(emitter, label->frame.sp, emitter->frame.sp);
  }
  for (size_t i = 0; i < label->frame.roots.count; i++) {
    const Root *root = &label->frame.roots.items[i];
    if (root->value)
      add_incoming(emitter, root->value, read_var(emitter, root->var));
  }
  LLVMBuildBr(emitter->builder, label->loop);
}

void jump_to(Emitter *emitter, Label *label, IrValues values) {
  if (label->loop) {
    jump_to_loop(emitter, label, values);
    return;
  }
  prune_frame(emitter, &label->live);
  Edge edge = {LLVMGetInsertBlock(emitter->builder), emitter->frame, values};
  VECTOR_PUSH(emitter->arena, &label->edges, edge);
}

static void resume_edge(Emitter *emitter, const Edge *edge) {
  LLVMPositionBuilderAtEnd(emitter->builder, edge->block);
  restore_frame(emitter, edge->frame);
}

// Returns, for each live root, the slot that all edges have it in, or NO_SLOT.
static int64_t *common_slots(Emitter *emitter, const Label *label) {
  const VarVector *roots = &label->live.roots;
  int64_t *slots = NEW_ARRAY(emitter->arena, int64_t, roots->count);
  for (size_t edge = 0; edge < label->edges.count; edge++) {
    resume_edge(emitter, &label->edges.items[edge]);
    for (size_t i = 0; i < roots->count; i++) {
      int64_t slot = find_root(emitter, roots->items[i])->slot;
      slots[i] = edge == 0 || slots[i] == slot ? slot : NO_SLOT;
    }
  }
  return slots;
}

// Closes an edge's block. Its values get the roots that have no common slot and the two pointers.
static void close_edge(Emitter *emitter, const Label *label, Edge *edge, const int64_t *slots,
                       LLVMBasicBlockRef block) {
  resume_edge(emitter, edge);
  for (size_t i = 0; i < label->live.roots.count; i++)
    if (slots[i] == NO_SLOT)
      VECTOR_PUSH(emitter->arena, &edge->values,
                  (IrValue){read_var(emitter, label->live.roots.items[i]), true});
  VECTOR_PUSH(emitter->arena, &edge->values, (IrValue){edge->frame.hp, false});
  VECTOR_PUSH(emitter->arena, &edge->values, (IrValue){edge->frame.sp, false});
  LLVMBuildBr(emitter->builder, block);
}

// Returns what the edges bring in one place of their values.
static LLVMValueRef merge(Emitter *emitter, const Label *label, size_t index) {
  Edge *first = label->edges.items, *end = first + label->edges.count, *edge = first;
  LLVMValueRef value = first->values.items[index].llvm;
  while (edge < end && edge->values.items[index].llvm == value)
    edge++;
  if (edge == end)
    return value;
  LLVMValueRef phi = LLVMBuildPhi(emitter->builder, LLVMTypeOf(value), "");
  for (edge = first; edge < end; edge++)
    LLVMAddIncoming(phi, &edge->values.items[index].llvm, &edge->block, 1);
  return phi;
}

static void merge_edges(Emitter *emitter, Label *label) {
  const int64_t *slots = common_slots(emitter, label);
  LLVMBasicBlockRef block = add_block(emitter, label->name);
  size_t unchecked = 0, next = 0;
  FOR_EACH (Edge, edge, label->edges) {
    close_edge(emitter, label, edge, slots, block);
    if (edge->frame.unchecked > unchecked)
      unchecked = edge->frame.unchecked;
  }
  continue_in(emitter, block);
  emitter->frame = (RootFrame){.unchecked = unchecked};
  for (; next < label->params.count; next++)
    label->params.items[next].llvm = merge(emitter, label, next);
  for (size_t i = 0; i < label->live.roots.count; i++) {
    const Var *var = label->live.roots.items[i];
    LLVMValueRef value =
        slots[i] == NO_SLOT ? named(merge(emitter, label, next++), var->name) : NULL;
    add_root(emitter, (Root){var, value, slots[i]});
  }
  if (!emitter->convention->leaf) {
    emitter->frame.hp = named(merge(emitter, label, next), "hp");
    emitter->frame.sp = named(merge(emitter, label, next + 1), "sp");
  }
}

bool enter_label(Emitter *emitter, Label *label, IrValues *params) {
  if (label->loop) {
    LLVMMoveBasicBlockAfter(label->loop, LLVMGetLastBasicBlock(emitter->llvm));
    continue_in(emitter, label->loop);
    restore_frame(emitter, label->frame);
  } else if (label->edges.count == 1) {
    resume_edge(emitter, label->edges.items);
    label->params = label->edges.items->values;
  } else if (label->edges.count) {
    merge_edges(emitter, label);
  }
  *params = label->params;
  return label->loop || label->edges.count;
}
