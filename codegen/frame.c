// Roots.
//
// A reference that is live across a call moves to a slot of the root stack and stays there until it
// dies; it is loaded again only when it is used. The collector reads every slot below the root
// pointer, so a dead slot beneath a live one is cleared, or a list that it points to would leak.
//
// Evaluation and the heap check rarely collect. They keep their references in registers, and save
// and restore them only on a slow path.
#include "codegen/frame.h"
#include "codegen/label.h"
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/stubs.h"

// More roots than this would not stay in registers anyway, and to carry them in phis through every
// slow path and label makes the code quadratic.
enum { MOST_IN_REGISTERS = 8 };

// The second bounds compile time, and is spent on the user's code first.
enum { INLINE_FORCES_PER_THUNK = 2, INLINE_FORCES_PER_PROGRAM = 1000 };

static void add_live(Emitter *emitter, LiveSet *live, Var *var, size_t stamp) {
  if (facts_of(var)->stamp != stamp)
    VECTOR_PUSH(emitter->arena, &live->roots, var);
  facts_of(var)->stamp = stamp;
}

static void add_all_live(Emitter *emitter, LiveSet *live, const LiveSet *other, size_t stamp) {
  for (size_t i = 0; i < other->roots.count; i++)
    add_live(emitter, live, other->roots.items[i], stamp);
}

LiveSet live_with(Emitter *emitter, const FreeVars *uses, const LiveSet *outer) {
  LiveSet live = {0};
  if (emitter->convention->leaf)
    return live;
  CodePlan *plan = emitter->module->plan;
  size_t stamp = ++plan->stamp;
  SrtVector srts = {0};
  if (outer) {
    add_all_live(emitter, &live, outer, stamp);
    VECTOR_PUSH(emitter->arena, &srts, outer->srt);
  }
  for (size_t i = 0; i < uses->count; i++) {
    const Label *label = facts_of(uses->vars[i])->label;
    if (label) {
      add_all_live(emitter, &live, &label->live, stamp);
      VECTOR_PUSH(emitter->arena, &srts, label->live.srt);
    } else if (is_root(uses->vars[i])) {
      add_live(emitter, &live, uses->vars[i], stamp);
    }
  }
  live.srt = uses->srt;
  if (srts.count) {
    VECTOR_PUSH(emitter->arena, &srts, uses->srt);
    live.srt = srt_union(plan, srts.items, srts.count);
  }
  return live;
}

static bool is_in_frame(const Emitter *emitter, const Var *var) {
  return !emitter->convention->leaf && !var->top_level && is_root(var);
}

void add_root(Emitter *emitter, Root root) {
  if (root.var)
    facts_of(root.var)->position = emitter->frame.roots.count;
  VECTOR_PUSH(emitter->arena, &emitter->frame.roots, root);
}

Root *find_root(Emitter *emitter, const Var *var) {
  size_t position = facts_of(var)->position;
  if (position >= emitter->frame.roots.count || emitter->frame.roots.items[position].var != var)
    internal_error("`%s` is used where it was taken to be dead", var->name);
  return &emitter->frame.roots.items[position];
}

void bind_value(Emitter *emitter, const Var *var, LLVMValueRef value) {
  if (!facts_of(var)->used)
    return;
  named(value, var->name);
  if (is_in_frame(emitter, var))
    add_root(emitter, (Root){var, value, NO_SLOT});
  else
    facts_of(var)->llvm = value;
}

void bind_all(Emitter *emitter, Var *const *vars, size_t count, IrValues values) {
  for (size_t i = 0, next = 0; i < count; i++)
    if (type_rep(vars[i]->type) != REP_VOID)
      bind_value(emitter, vars[i], values.items[next++].llvm);
}

LLVMValueRef read_var(Emitter *emitter, const Var *var) {
  if (!is_in_frame(emitter, var))
    return facts_of(var)->llvm;
  Root *root = find_root(emitter, var);
  if (!root->value)
    root->value = named(load_word(emitter, slot_address(emitter, root->slot)), var->name);
  return root->value;
}

IrValues read_atoms(Emitter *emitter, const Atom *atoms, size_t count) {
  IrValues values = {NEW_ARRAY(emitter->arena, IrValue, count), 0, count};
  for (size_t i = 0; i < count; i++) {
    const Atom *atom = &atoms[i];
    if (type_rep(atom_type(*atom)) == REP_VOID)
      continue;
    values.items[values.count++] = atom->kind == ATOM_VAR
                                       ? (IrValue){read_var(emitter, atom->var), is_root(atom->var)}
                                       : constant_atom(emitter->module, *atom);
  }
  return values;
}

void prune_frame(Emitter *emitter, const LiveSet *live) {
  size_t stamp = ++emitter->module->plan->stamp, count = emitter->frame.roots.count;
  for (size_t i = 0; i < live->roots.count; i++)
    facts_of(live->roots.items[i])->stamp = stamp;
  emitter->frame.roots.count = 0;
  for (size_t i = 0; i < count; i++) {
    Root root = emitter->frame.roots.items[i];
    if (!root.var || facts_of(root.var)->stamp == stamp)
      add_root(emitter, root);
  }
}

void restore_frame(Emitter *emitter, RootFrame frame) {
  emitter->frame = (RootFrame){.hp = frame.hp, .sp = frame.sp, .unchecked = frame.unchecked};
  for (size_t i = 0; i < frame.roots.count; i++)
    add_root(emitter, frame.roots.items[i]);
}

static void store_slot(Emitter *emitter, int64_t slot, LLVMValueRef value) {
  LLVMBuildStore(emitter->builder, value, slot_address(emitter, slot));
}

void spill_if_many(Emitter *emitter, const LiveSet *live) {
  size_t in_registers = 0;
  for (size_t i = 0; i < live->roots.count; i++)
    in_registers += find_root(emitter, live->roots.items[i])->slot == NO_SLOT;
  if (in_registers <= MOST_IN_REGISTERS)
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

typedef enum { SLOT_STALE, SLOT_CLEAR, SLOT_LIVE } SlotState;

typedef struct {
  SlotState *states;
  int64_t count; // Up to the last live one.
} SlotMap;

// Prunes the frame, and returns the state of its slots. They may move, so their registers go.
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

// A seldom taken path that may collect, and then rejoins the usual one.
typedef struct {
  LLVMBasicBlockRef before, after;
  LLVMValueRef hp, sp;
  int64_t first, top;
  IrValues saved; // The caller's values, then the roots that have no slot.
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

static SlowPath begin_slow_path(Emitter *emitter, LLVMValueRef condition, unsigned rarity,
                                const char *name, const LiveSet *live, IrValues values) {
  SlotMap slots = classify_slots(emitter, live);
  if (stores_needed(emitter, slots) > MOST_IN_REGISTERS) {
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

// A thunk that evaluates a variable is often one link of a long chain. The processor predicts only
// so many returns, so there it pays to make one call for each link and not two.
static bool claims_inline_force(Emitter *emitter, const Var *var) {
  IrModule *module = emitter->module;
  if (module->options->level < 2 || emitter->code->lambda || var->top_level ||
      emitter->inline_forces == INLINE_FORCES_PER_THUNK ||
      module->inline_forces == INLINE_FORCES_PER_PROGRAM)
    return false;
  emitter->inline_forces++;
  module->inline_forces++;
  return true;
}

LLVMValueRef evaluate(Emitter *emitter, const Var *var, const LiveSet *live) {
  LLVMValueRef reference = read_var(emitter, var), usual = reference;
  // Unoptimised code gives each phi a word of the native frame, which deep recursion cannot afford.
  if (emitter->module->options->level == 0) {
    note(emitter, "case %s of: evaluate it, if it is a thunk", var->name);
    return call_evaluate(emitter, save_roots(emitter, live, NULL, NULL), reference);
  }
  note(emitter, "case %s of: is it a thunk? %s", var->name,
       var->top_level ? "Its header has tag 0 until it is evaluated" : "Then its tag is 0");
  if (var->top_level) // Its reference never gets a tag, but its header does.
    usual = load_word(emitter, reference_address(emitter, reference));
  LLVMValueRef is_thunk = compare_with(emitter, LLVMIntEQ, read_tag(emitter, usual), TAG_THUNK);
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
    LiveSet before = {live->roots, srt_union(emitter->module->plan, srts, LENGTH(srts))};
    check_heap(emitter, &before, args);
  }
  return push_srt(emitter, top, live->srt);
}
