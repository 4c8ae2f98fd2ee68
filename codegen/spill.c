// Getting roots past a point at which the collector may run. It sees only the root stack, so each
// live root is spilled to a slot first. It then stays there until it dies.
//
// Note [Dead slots are cleared]
//
//   f xs y = case g () of _ -> case total xs of n -> h n y
//
// During `g`, slot 0 holds `xs` and slot 1 holds `y`. During `total` only `y` is live, but the
// collector reads every slot beneath it, and slot 0 would hold on to the list that `total` is
// consuming. So such a stale slot is overwritten, once: a Root with no variable records that.
//
// Note [Slow paths]
//
//   pair x y = case x of I# n -> (# n, y #)
//
// `x` is nearly always a value already, and to spill `y` every time would be a waste. So the test
// for a thunk and the heap check spill only on their rare branch, and reload there too. Phis merge
// the two, and the frame goes on as if nothing had been spilled.
#include "codegen/spill.h"
#include "codegen/exception.h"
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/profile.h"
#include "codegen/stubs.h"

// More roots than this would not stay in registers anyway, and to carry them in phis through every
// slow path and label makes the code quadratic.
enum { MOST_IN_REGISTERS = 8, MOST_IN_HUGE_CODE = 2 };

static size_t most_in_registers(const Emitter *emitter) {
  return emitter->is_huge ? MOST_IN_HUGE_CODE : MOST_IN_REGISTERS;
}

// The second bounds compile time, and is spent on the user's code first.
enum { INLINE_FORCES_PER_THUNK = 2, INLINE_FORCES_PER_LOOP = 6, INLINE_FORCES_PER_PROGRAM = 1000 };

enum { LONGEST_IN_LINE = 4096 }; // In bytes; far from the runtime's large objects.

static void store_slot(Emitter *emitter, int64_t slot, LLVMValueRef value) {
  LLVMBuildStore(emitter->builder, value, slot_address(emitter, slot));
}

void spill_if_many(Emitter *emitter, const LiveSet *live) {
  size_t in_registers = 0;
  for (size_t i = 0; i < live->roots.count; i++)
    in_registers += find_root(emitter, live->roots.items[i])->slot == NO_SLOT;
  if (in_registers <= most_in_registers(emitter))
    return;
  int64_t top = 0;
  for (size_t i = 0; i < emitter->frame.roots.count; i++)
    if (emitter->frame.roots.items[i].slot >= top)
      top = emitter->frame.roots.items[i].slot + 1;
  for (size_t i = 0; i < live->roots.count; i++) {
    Root *root = find_root(emitter, live->roots.items[i]);
    if (root->slot == NO_SLOT)
      store_slot(emitter, root->slot = top++, root->value);
  }
}

// See Note [Dead slots are cleared].
typedef enum { SLOT_STALE, SLOT_CLEAR, SLOT_LIVE } SlotState;

typedef struct {
  SlotState *states;
  int64_t count; // Up to the last live one.
} SlotMap;

// Prunes the frame, and returns the state of its slots. The collector may change a slot, so a root
// that has one loses its register. Records of clear slots go too; note_clear_slots restores them.
static SlotMap classify_slots(Emitter *emitter, const LiveSet *live) {
  prune_frame(emitter, live);
  RootFrame *frame = &emitter->frame;
  SlotMap slots = {0};
  for (size_t i = 0; i < frame->roots.count; i++)
    if (frame->roots.items[i].var && frame->roots.items[i].slot >= slots.count)
      slots.count = frame->roots.items[i].slot + 1;
  slots.states = NEW_ARRAY(emitter->arena, SlotState, slots.count);

  size_t count = frame->roots.count;
  frame->roots.count = 0;
  for (size_t i = 0; i < count; i++) {
    Root root = frame->roots.items[i];
    if (root.slot >= slots.count)
      continue;
    if (root.slot != NO_SLOT) {
      slots.states[root.slot] = root.var ? SLOT_LIVE : SLOT_CLEAR;
      root.value = NULL;
    }
    if (root.var)
      add_root(emitter, root);
  }
  return slots;
}

static void clear_stale_slots(Emitter *emitter, SlotMap slots) {
  for (int64_t i = 0; i < slots.count; i++)
    if (slots.states[i] == SLOT_STALE) {
      note(emitter, "clear a dead root, which would keep its object alive");
      store_slot(emitter, i, constant_immediate(emitter->module, 0));
    }
}

static void note_clear_slots(Emitter *emitter, SlotMap slots, bool stale_too) {
  for (int64_t i = 0; i < slots.count; i++)
    if (slots.states[i] == SLOT_CLEAR || (stale_too && slots.states[i] == SLOT_STALE))
      add_root(emitter, (Root){.slot = i});
}

// Gives every root a slot and clears the other slots. Returns the slot after the last.
static int64_t spill_all(Emitter *emitter, SlotMap slots) {
  int64_t top = slots.count, free_slot = 0;
  RootFrame *frame = &emitter->frame;
  FOR_EACH (Root, root, frame->roots) {
    if (root->slot != NO_SLOT)
      continue;
    while (free_slot < slots.count && slots.states[free_slot] == SLOT_LIVE)
      free_slot++;
    root->slot = free_slot < slots.count ? free_slot : top++;
    if (root->slot < slots.count)
      slots.states[root->slot] = SLOT_LIVE;
    store_slot(emitter, root->slot, root->value);
    root->value = NULL;
  }
  clear_stale_slots(emitter, slots);
  note_clear_slots(emitter, slots, true);
  return top;
}

// Returns the first free slot, after pushing the table of the code that follows it.
static int64_t push_srt(Emitter *emitter, int64_t top, Srt *srt) {
  if (srt) {
    note(emitter, "keep alive the top-level thunks that later code needs");
    store_slot(emitter, top++, srt_reference(emitter->module, srt));
  }
  return top;
}

// An immediate needs no slot. A static object has one to keep it alive, but is not reloaded.
static bool must_be_pushed(IrValue value) {
  return value.traced && !LLVMIsAConstantInt(value.llvm) && !LLVMIsPoison(value.llvm);
}

int64_t push_references(Emitter *emitter, int64_t first, IrValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (must_be_pushed(values.items[i]))
      store_slot(emitter, first++, values.items[i].llvm);
  return first;
}

IrValues pop_references(Emitter *emitter, int64_t first, IrValues values) {
  values.items = COPY_ARRAY(emitter->arena, IrValue, values.items, values.count);
  values.capacity = values.count;
  FOR_EACH (IrValue, value, values) {
    if (!must_be_pushed(*value))
      continue;
    int64_t slot = first++;
    if (!LLVMIsConstant(value->llvm))
      value->llvm = load_word(emitter, slot_address(emitter, slot));
  }
  return values;
}

// See Note [Slow paths].
typedef struct {
  LLVMBasicBlockRef before, after;
  LLVMValueRef hp, sp;
  int64_t first, top; // The slots that hold `saved`, up to the first free one.
  IrValues saved;     // The caller's values, then the roots that have no slot.
} SlowPath;

// Returns how many stores it would take to make the slots fit for the collector.
static size_t stores_needed(const Emitter *emitter, SlotMap slots) {
  size_t count = 0;
  for (size_t i = 0; i < emitter->frame.roots.count; i++)
    count += emitter->frame.roots.items[i].slot == NO_SLOT;
  for (int64_t i = 0; i < slots.count; i++)
    count += slots.states[i] == SLOT_STALE;
  return count;
}

// Goes on where the condition holds, with all that is live, and `values`, on the root stack.
static SlowPath begin_slow_path(Emitter *emitter, LLVMValueRef condition, unsigned rarity,
                                const char *name, const LiveSet *live, IrValues values) {
  SlotMap slots = classify_slots(emitter, live);
  if (stores_needed(emitter, slots) > most_in_registers(emitter)) {
    spill_all(emitter, slots);
    slots = classify_slots(emitter, live);
  }
  SlowPath path = {.before = LLVMGetInsertBlock(emitter->builder),
                   .hp = emitter->frame.hp,
                   .sp = emitter->frame.sp,
                   .first = slots.count};
  for (size_t i = 0; i < values.count; i++)
    VECTOR_PUSH(emitter->arena, &path.saved, values.items[i]);
  for (size_t i = 0; i < emitter->frame.roots.count; i++)
    if (emitter->frame.roots.items[i].slot == NO_SLOT)
      VECTOR_PUSH(emitter->arena, &path.saved,
                  (IrValue){emitter->frame.roots.items[i].value, true});
  note_clear_slots(emitter, slots, false);

  path.after = branch_if(emitter, condition, rarity, name, "ready");
  clear_stale_slots(emitter, slots);
  path.top = push_srt(emitter, push_references(emitter, slots.count, path.saved), live->srt);
  return path;
}

static LLVMValueRef rejoin(Emitter *emitter, const SlowPath *path, LLVMBasicBlockRef end,
                           LLVMValueRef usual, LLVMValueRef other) {
  if (usual == other)
    return usual;
  LLVMValueRef phi = LLVMBuildPhi(emitter->builder, LLVMTypeOf(usual), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){usual, other}, (LLVMBasicBlockRef[]){path->before, end}, 2);
  return phi;
}

// Rejoins the usual path, and updates the frame and `values`. Returns the slow path's last block.
static LLVMBasicBlockRef end_slow_path(Emitter *emitter, const SlowPath *path, IrValues values) {
  IrValues moved = pop_references(emitter, path->first, path->saved);
  LLVMBasicBlockRef end = LLVMGetInsertBlock(emitter->builder);
  LLVMBuildBr(emitter->builder, path->after);
  continue_in(emitter, path->after);
  RootFrame *frame = &emitter->frame;
  frame->hp = named(rejoin(emitter, path, end, path->hp, frame->hp), "hp");
  frame->sp = named(rejoin(emitter, path, end, path->sp, frame->sp), "sp");
  const IrValue *next = moved.items;
  FOR_EACH (IrValue, value, values)
    value->llvm = rejoin(emitter, path, end, value->llvm, next++->llvm);
  FOR_EACH (Root, root, frame->roots)
    if (root->slot == NO_SLOT)
      root->value = named(rejoin(emitter, path, end, root->value, next++->llvm), root->var->name);
  return end;
}

LLVMValueRef nursery_is_full(Emitter *emitter) {
  IrModule *module = emitter->module;
  note(emitter, "heap check: has allocation passed the nursery's limit?");
  LLVMValueRef address = runtime_variable(module, "corec_heap_limit", module->pointer_type);
  LLVMValueRef limit = LLVMBuildLoad2(emitter->builder, module->pointer_type, address, "limit");
  return LLVMBuildICmp(emitter->builder, LLVMIntUGT, emitter->frame.hp, limit, "is_full");
}

void check_heap(Emitter *emitter, const LiveSet *live, IrValues *values) {
  const IrModule *module = emitter->module;
  if (!emitter->frame.unchecked)
    return;
  emitter->frame.unchecked = 0;
  SlowPath path =
      begin_slow_path(emitter, nursery_is_full(emitter), HARDLY_EVER, "collect", live, *values);
  LLVMValueRef args[] = {emitter->frame.hp, slot_address(emitter, path.top)};
  emitter->frame.hp =
      call_runtime(emitter, "corec_collect", module->pointer_type, args, LENGTH(args));
  end_slow_path(emitter, &path, *values);
}

// The header is written in any case, since there is room beyond the limit.
LLVMValueRef new_bytes_in_line(Emitter *emitter, LLVMValueRef length, const LiveSet *live) {
  IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef start = emitter->frame.hp;
  LLVMBuildStore(builder, runtime_variable(module, "corec_bytes_info", module->info_type), start);
  LLVMBuildStore(builder, length, word_address(emitter, start, ARRAY_LENGTH));
  LLVMValueRef usual = to_word(emitter, byte_address(emitter, start, TAG_FIRST));
  LLVMValueRef bytes = array_bytes(emitter, OBJECT_BYTES, length);
  emitter->frame.hp = LLVMBuildGEP2(builder, module->byte_type, start, &bytes, 1, "hp");
  LLVMValueRef is_long = compare_with(emitter, LLVMIntUGT, length, LONGEST_IN_LINE);
  SlowPath path =
      begin_slow_path(emitter, LLVMBuildOr(builder, is_long, nursery_is_full(emitter), ""),
                      HARDLY_EVER, "allocate", live, (IrValues){0});
  emitter->frame.hp = start;
  save_registers(emitter); // A negative length is a failure.
  LLVMValueRef args[] = {start, slot_address(emitter, path.top), length};
  LLVMValueRef array = call_allocator(emitter, "corec_new_bytes", args, LENGTH(args));
  return rejoin(emitter, &path, end_slow_path(emitter, &path, (IrValues){0}), usual, array);
}

// Evaluating in line makes one call and not two, which counts in a long chain of thunks, since the
// processor predicts only so many returns. And in a loop, a call of its own is better predicted
// than the one in `corec.force`. Elsewhere it is not worth the code.
static bool claims_inline_force(Emitter *emitter, const Var *var) {
  IrModule *module = emitter->module;
  const Code *code = emitter->code;
  size_t most = !code->lambda ? INLINE_FORCES_PER_THUNK : 0;
  if (code->loops || (code->lambda && function_named(emitter->plan->uses, code->var)->recursive))
    most = INLINE_FORCES_PER_LOOP;
  if (module->options->level < 2 || var->top_level || emitter->inline_forces == most ||
      module->inline_forces == INLINE_FORCES_PER_PROGRAM)
    return false;
  emitter->inline_forces++;
  module->inline_forces++;
  return true;
}

static bool tests_in_line(const Emitter *emitter) {
  // Unoptimised code gives each phi a word of the native frame, which deep recursion cannot afford.
  if (emitter->module->options->level == 0)
    return false;
  // A plain call is a third of the code of a test and its slow path.
  return emitter->code->owner->trait != TRAIT_KEPT_SHORT;
}

LLVMValueRef evaluate(Emitter *emitter, const Var *var, const LiveSet *live) {
  LLVMValueRef reference = read_var(emitter, var), usual = reference;
  if (!tests_in_line(emitter)) {
    note(emitter, "case %s of: evaluate it, if it is a thunk", var->name);
    return call_evaluate(emitter, save_roots(emitter, live, NULL, NULL), reference);
  }
  note(emitter, "case %s of: is it a thunk? %s", var->name,
       var->top_level ? "Its header has tag 0 until it is evaluated" : "Then its tag is 0");
  if (var->top_level) // Its reference never gets a tag, but its header does.
    usual = load_word(emitter, reference_address(emitter, reference));
  LLVMValueRef is_thunk = test_tag(emitter, usual, LLVMIntEQ);
  name_as(emitter, is_thunk, "%s.is_thunk", var->name);
  SlowPath path = begin_slow_path(emitter, is_thunk, SELDOM, "evaluate", live, (IrValues){0});
  LLVMValueRef value = claims_inline_force(emitter, var)
                           ? force_in_line(emitter, path.top, reference)
                           : call_force(emitter, path.top, reference);
  return rejoin(emitter, &path, end_slow_path(emitter, &path, (IrValues){0}), usual, value);
}

int64_t save_roots(Emitter *emitter, const LiveSet *live, IrValues *args, Srt *callee) {
  int64_t top = spill_all(emitter, classify_slots(emitter, live));
  if (args && emitter->frame.unchecked) {
    Srt *srts[] = {live->srt, callee};
    LiveSet before = {live->roots, srt_union(emitter->plan, srts, LENGTH(srts))};
    check_heap(emitter, &before, args);
  }
  return push_srt(emitter, top, live->srt);
}
