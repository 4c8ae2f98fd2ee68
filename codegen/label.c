// Building phis. A root stays in its slot across a label if it has the same slot on every path;
// otherwise it arrives in a register.
#include "codegen/label.h"

Label *label_new(Function *function, const char *name, Live live, Values params) {
  park_roots(function, &live);
  Label *label = NEW(function->arena, Label);
  *label = (Label){.name = name, .live = live, .params = params};
  return label;
}

Label *loop_new(Function *function, const char *name, Live live, Values params) {
  Label *label = label_new(function, name, live, params);
  LLVMBuilderRef builder = function->builder;
  LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
  label->loop = add_block(function, name);
  continue_in(function, label->loop);
  FOR_EACH (Value, param, params)
    param->llvm = LLVMBuildPhi(builder, LLVMTypeOf(param->llvm), "");
  if (function->frame.hp)
    label->frame.hp = LLVMBuildPhi(builder, function->module->pointer_type, "hp");
  for (size_t i = 0; i < live.roots.count; i++) {
    Root root = *find_root(function, live.roots.items[i]);
    root.value = root.slot == NO_SLOT
                     ? LLVMBuildPhi(builder, function->module->word_type, root.var->name)
                     : NULL;
    VECTOR_PUSH(function->arena, &label->frame.roots, root);
  }
  LLVMPositionBuilderAtEnd(builder, current);
  return label;
}

static void add_incoming(Function *function, LLVMValueRef phi, LLVMValueRef value) {
  LLVMBasicBlockRef block = LLVMGetInsertBlock(function->builder);
  LLVMAddIncoming(phi, &value, &block, 1);
}

static void jump_to_loop(Function *function, const Label *label, Values values) {
  check_heap(function, &label->live, &values);
  for (size_t i = 0; i < values.count; i++)
    add_incoming(function, label->params.items[i].llvm, values.items[i].llvm);
  if (label->frame.hp)
    add_incoming(function, label->frame.hp, function->frame.hp);
  for (size_t i = 0; i < label->frame.roots.count; i++) {
    const Root *root = &label->frame.roots.items[i];
    if (root->value)
      add_incoming(function, root->value, read_var(function, root->var));
  }
  LLVMBuildBr(function->builder, label->loop);
}

void jump_to(Function *function, Label *label, Values values) {
  if (label->loop) {
    jump_to_loop(function, label, values);
    return;
  }
  prune_frame(function, &label->live);
  Edge edge = {LLVMGetInsertBlock(function->builder), function->frame, values};
  VECTOR_PUSH(function->arena, &label->edges, edge);
}

static void resume_edge(Function *function, const Edge *edge) {
  LLVMPositionBuilderAtEnd(function->builder, edge->block);
  restore_frame(function, edge->frame);
}

// Returns, for each live root, the slot that all edges have it in, or NO_SLOT.
static int64_t *common_slots(Function *function, const Label *label) {
  const VarVector *roots = &label->live.roots;
  int64_t *slots = NEW_ARRAY(function->arena, int64_t, roots->count);
  for (size_t edge = 0; edge < label->edges.count; edge++) {
    resume_edge(function, &label->edges.items[edge]);
    for (size_t i = 0; i < roots->count; i++) {
      int64_t slot = find_root(function, roots->items[i])->slot;
      slots[i] = edge == 0 || slots[i] == slot ? slot : NO_SLOT;
    }
  }
  return slots;
}

// Closes an edge's block. Its values get the roots that have no common slot and the heap pointer.
static void close_edge(Function *function, const Label *label, Edge *edge, const int64_t *slots,
                       LLVMBasicBlockRef block) {
  resume_edge(function, edge);
  for (size_t i = 0; i < label->live.roots.count; i++)
    if (slots[i] == NO_SLOT)
      VECTOR_PUSH(function->arena, &edge->values,
                  (Value){read_var(function, label->live.roots.items[i]), true});
  VECTOR_PUSH(function->arena, &edge->values, (Value){edge->frame.hp, false});
  LLVMBuildBr(function->builder, block);
}

// Returns what the edges bring in one place of their values.
static LLVMValueRef merge(Function *function, const Label *label, size_t index) {
  Edge *first = label->edges.items, *end = first + label->edges.count, *edge = first;
  LLVMValueRef value = first->values.items[index].llvm;
  while (edge < end && edge->values.items[index].llvm == value)
    edge++;
  if (edge == end)
    return value;
  LLVMValueRef phi = LLVMBuildPhi(function->builder, LLVMTypeOf(value), "");
  for (edge = first; edge < end; edge++)
    LLVMAddIncoming(phi, &edge->values.items[index].llvm, &edge->block, 1);
  return phi;
}

static void merge_edges(Function *function, Label *label) {
  const int64_t *slots = common_slots(function, label);
  LLVMBasicBlockRef block = add_block(function, label->name);
  size_t unchecked = 0, next = 0;
  FOR_EACH (Edge, edge, label->edges) {
    close_edge(function, label, edge, slots, block);
    if (edge->frame.unchecked > unchecked)
      unchecked = edge->frame.unchecked;
  }
  continue_in(function, block);
  function->frame = (Frame){.unchecked = unchecked};
  for (; next < label->params.count; next++)
    label->params.items[next].llvm = merge(function, label, next);
  for (size_t i = 0; i < label->live.roots.count; i++) {
    const Var *var = label->live.roots.items[i];
    LLVMValueRef value =
        slots[i] == NO_SLOT ? named(merge(function, label, next++), var->name) : NULL;
    add_root(function, (Root){var, value, slots[i]});
  }
  if (!function->convention->leaf)
    function->frame.hp = named(merge(function, label, next), "hp");
}

bool enter_label(Function *function, Label *label, Values *params) {
  if (label->loop) {
    LLVMMoveBasicBlockAfter(label->loop, LLVMGetLastBasicBlock(function->llvm));
    continue_in(function, label->loop);
    restore_frame(function, label->frame);
  } else if (label->edges.count == 1) {
    resume_edge(function, label->edges.items);
    label->params = label->edges.items->values;
  } else if (label->edges.count) {
    merge_edges(function, label);
  }
  *params = label->params;
  return label->loop || label->edges.count;
}
