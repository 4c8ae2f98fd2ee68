// Roots.
//
// A reference that is live across a call moves to a slot of the root stack and stays there until it
// dies; it is loaded again only when it is used. The collector reads every slot below the root
// pointer, so a dead slot beneath a live one is cleared, or a list that it points to would leak.
//
// Evaluation and the heap check rarely collect. They keep their references in registers, and save
// and restore them only on a detour.
#include "codegen/frame.h"
#include "codegen/label.h"
#include "codegen/object.h"
#include "codegen/stubs.h"

// More roots than this would not stay in registers anyway, and to carry them in phis through every
// detour and label makes the code quadratic.
enum { MOST_UNSETTLED = 8 };

// The second bounds compile time, and is spent on the user's code first.
enum { INLINE_FORCES_PER_THUNK = 2, INLINE_FORCES_PER_PROGRAM = 1000 };

static void add_live(Function *function, Live *live, Var *var, size_t stamp) {
  if (facts_of(var)->stamp != stamp)
    VECTOR_PUSH(function->arena, &live->roots, var);
  facts_of(var)->stamp = stamp;
}

static void add_all_live(Function *function, Live *live, const Live *other, size_t stamp) {
  for (size_t i = 0; i < other->roots.count; i++)
    add_live(function, live, other->roots.items[i], stamp);
}

Live live_with(Function *function, const Uses *uses, const Live *outer) {
  Live live = {0};
  if (function->convention->leaf)
    return live;
  Plan *plan = function->module->plan;
  size_t stamp = ++plan->stamp;
  KeepVector keeps = {0};
  if (outer) {
    add_all_live(function, &live, outer, stamp);
    VECTOR_PUSH(function->arena, &keeps, outer->keep);
  }
  for (size_t i = 0; i < uses->count; i++) {
    const Label *label = facts_of(uses->vars[i])->label;
    if (label) {
      add_all_live(function, &live, &label->live, stamp);
      VECTOR_PUSH(function->arena, &keeps, label->live.keep);
    } else if (is_root(uses->vars[i])) {
      add_live(function, &live, uses->vars[i], stamp);
    }
  }
  live.keep = uses->keep;
  if (keeps.count) {
    VECTOR_PUSH(function->arena, &keeps, uses->keep);
    live.keep = keep_union(plan, keeps.items, keeps.count);
  }
  return live;
}

static bool is_in_frame(const Function *function, const Var *var) {
  return !function->convention->leaf && !var->top_level && is_root(var);
}

void add_root(Function *function, Root root) {
  if (root.var)
    facts_of(root.var)->position = function->frame.roots.count;
  VECTOR_PUSH(function->arena, &function->frame.roots, root);
}

Root *find_root(Function *function, const Var *var) {
  size_t position = facts_of(var)->position;
  if (position >= function->frame.roots.count || function->frame.roots.items[position].var != var)
    internal_error("`%s` is used where it was taken to be dead", var->name);
  return &function->frame.roots.items[position];
}

void bind_value(Function *function, const Var *var, LLVMValueRef value) {
  if (!facts_of(var)->used)
    return;
  named(value, var->name);
  if (is_in_frame(function, var))
    add_root(function, (Root){var, value, NO_SLOT});
  else
    facts_of(var)->llvm = value;
}

void bind_all(Function *function, Var *const *vars, size_t count, Values values) {
  for (size_t i = 0, next = 0; i < count; i++)
    if (type_rep(vars[i]->type) != REP_VOID)
      bind_value(function, vars[i], values.items[next++].llvm);
}

LLVMValueRef read_var(Function *function, const Var *var) {
  if (!is_in_frame(function, var))
    return facts_of(var)->llvm;
  Root *root = find_root(function, var);
  if (!root->value)
    root->value =
        named(load_word(function, word_address(function, function->sp, root->slot)), var->name);
  return root->value;
}

Values read_atoms(Function *function, const Atom *atoms, size_t count) {
  Values values = {NEW_ARRAY(function->arena, Value, count), 0, count};
  for (size_t i = 0; i < count; i++) {
    const Atom *atom = &atoms[i];
    if (type_rep(atom_type(*atom)) == REP_VOID)
      continue;
    values.items[values.count++] = atom->kind == ATOM_VAR
                                       ? (Value){read_var(function, atom->var), is_root(atom->var)}
                                       : constant_atom(function->module, *atom);
  }
  return values;
}

void prune_frame(Function *function, const Live *live) {
  size_t stamp = ++function->module->plan->stamp, count = function->frame.roots.count;
  for (size_t i = 0; i < live->roots.count; i++)
    facts_of(live->roots.items[i])->stamp = stamp;
  function->frame.roots.count = 0;
  for (size_t i = 0; i < count; i++) {
    Root root = function->frame.roots.items[i];
    if (!root.var || facts_of(root.var)->stamp == stamp)
      add_root(function, root);
  }
}

void restore_frame(Function *function, Frame frame) {
  function->frame = (Frame){.hp = frame.hp, .unchecked = frame.unchecked};
  for (size_t i = 0; i < frame.roots.count; i++)
    add_root(function, frame.roots.items[i]);
}

static void store_slot(Function *function, int64_t slot, LLVMValueRef value) {
  LLVMBuildStore(function->builder, value, word_address(function, function->sp, slot));
}

void park_roots(Function *function, const Live *live) {
  size_t unsettled = 0;
  for (size_t i = 0; i < live->roots.count; i++)
    unsettled += find_root(function, live->roots.items[i])->slot == NO_SLOT;
  if (unsettled <= MOST_UNSETTLED)
    return;
  int64_t top = 0;
  for (size_t i = 0; i < function->frame.roots.count; i++)
    if (function->frame.roots.items[i].slot >= top)
      top = function->frame.roots.items[i].slot + 1;
  for (size_t i = 0; i < live->roots.count; i++) {
    Root *root = find_root(function, live->roots.items[i]);
    if (root->slot == NO_SLOT)
      store_slot(function, root->slot = top++, root->value);
  }
}

typedef enum { SLOT_STALE, SLOT_CLEAR, SLOT_LIVE } SlotState;

typedef struct {
  SlotState *states;
  int64_t count; // Up to the last live one.
} Slots;

// Prunes the frame, and returns the state of its slots. They may move, so their registers go.
static Slots survey_slots(Function *function, const Live *live) {
  prune_frame(function, live);
  Frame *frame = &function->frame;
  Slots slots = {0};
  for (size_t i = 0; i < frame->roots.count; i++)
    if (frame->roots.items[i].var && frame->roots.items[i].slot >= slots.count)
      slots.count = frame->roots.items[i].slot + 1;
  slots.states = NEW_ARRAY(function->arena, SlotState, slots.count);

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
      add_root(function, root);
  }
  return slots;
}

static void clear_stale_slots(Function *function, Slots slots) {
  for (int64_t i = 0; i < slots.count; i++)
    if (slots.states[i] == SLOT_STALE)
      store_slot(function, i, constant_immediate(function->module, 0));
}

static void note_clear_slots(Function *function, Slots slots, bool stale_too) {
  for (int64_t i = 0; i < slots.count; i++)
    if (slots.states[i] == SLOT_CLEAR || (stale_too && slots.states[i] == SLOT_STALE))
      add_root(function, (Root){.slot = i});
}

// Gives every root a slot and clears the other slots. Returns the slot after the last.
static int64_t settle_roots(Function *function, Slots slots) {
  int64_t top = slots.count, free_slot = 0;
  Frame *frame = &function->frame;
  FOR_EACH (Root, root, frame->roots) {
    if (root->slot != NO_SLOT)
      continue;
    while (free_slot < slots.count && slots.states[free_slot] == SLOT_LIVE)
      free_slot++;
    root->slot = free_slot < slots.count ? free_slot : top++;
    if (root->slot < slots.count)
      slots.states[root->slot] = SLOT_LIVE;
    store_slot(function, root->slot, root->value);
    root->value = NULL;
  }
  clear_stale_slots(function, slots);
  note_clear_slots(function, slots, true);
  return top;
}

// Returns the root pointer for a call, after pushing what keeps top-level thunks alive.
static LLVMValueRef push_keep(Function *function, int64_t top, Keep *keep) {
  if (keep)
    store_slot(function, top++, keep_reference(function->module, keep));
  return word_address(function, function->sp, top);
}

static bool must_be_pushed(Value value) {
  return value.traced && !LLVMIsAConstantInt(value.llvm) && !LLVMIsPoison(value.llvm);
}

int64_t push_references(Function *function, int64_t first, Values values) {
  for (size_t i = 0; i < values.count; i++)
    if (must_be_pushed(values.items[i]))
      store_slot(function, first++, values.items[i].llvm);
  return first;
}

Values pop_references(Function *function, int64_t first, Values values) {
  values.items = COPY_ARRAY(function->arena, Value, values.items, values.count);
  values.capacity = values.count;
  FOR_EACH (Value, value, values) {
    if (!must_be_pushed(*value))
      continue;
    int64_t slot = first++;
    if (!LLVMIsConstant(value->llvm))
      value->llvm = load_word(function, word_address(function, function->sp, slot));
  }
  return values;
}

// A seldom taken path that may collect, and then rejoins the usual one.
typedef struct {
  LLVMBasicBlockRef before, after;
  LLVMValueRef hp, sp;
  int64_t first;
  Values saved; // The caller's values, then the roots that have no slot.
} Detour;

// Returns how many stores it would take to make the slots fit for the collector.
static size_t unsettled_count(const Function *function, Slots slots) {
  size_t count = 0;
  for (size_t i = 0; i < function->frame.roots.count; i++)
    count += function->frame.roots.items[i].slot == NO_SLOT;
  for (int64_t i = 0; i < slots.count; i++)
    count += slots.states[i] == SLOT_STALE;
  return count;
}

static Detour begin_detour(Function *function, LLVMValueRef condition, unsigned rarity,
                           const char *name, const Live *live, Values values) {
  Slots slots = survey_slots(function, live);
  if (unsettled_count(function, slots) > MOST_UNSETTLED) {
    settle_roots(function, slots);
    slots = survey_slots(function, live);
  }
  Detour detour = {.before = LLVMGetInsertBlock(function->builder),
                   .hp = function->frame.hp,
                   .first = slots.count};
  for (size_t i = 0; i < values.count; i++)
    VECTOR_PUSH(function->arena, &detour.saved, values.items[i]);
  for (size_t i = 0; i < function->frame.roots.count; i++)
    if (function->frame.roots.items[i].slot == NO_SLOT)
      VECTOR_PUSH(function->arena, &detour.saved,
                  (Value){function->frame.roots.items[i].value, true});
  note_clear_slots(function, slots, false);

  detour.after = branch_if(function, condition, rarity, name, "ready");
  clear_stale_slots(function, slots);
  detour.sp = push_keep(function, push_references(function, slots.count, detour.saved), live->keep);
  return detour;
}

static LLVMValueRef rejoin(Function *function, const Detour *detour, LLVMBasicBlockRef end,
                           LLVMValueRef usual, LLVMValueRef other) {
  if (usual == other)
    return usual;
  LLVMValueRef phi = LLVMBuildPhi(function->builder, LLVMTypeOf(usual), "");
  LLVMAddIncoming(phi, (LLVMValueRef[]){usual, other}, (LLVMBasicBlockRef[]){detour->before, end},
                  2);
  return phi;
}

// Rejoins the usual path, and updates the frame and `values`. Returns the detour's last block.
static LLVMBasicBlockRef end_detour(Function *function, const Detour *detour, Values values) {
  Values moved = pop_references(function, detour->first, detour->saved);
  LLVMBasicBlockRef end = LLVMGetInsertBlock(function->builder);
  LLVMBuildBr(function->builder, detour->after);
  continue_in(function, detour->after);
  Frame *frame = &function->frame;
  frame->hp = named(rejoin(function, detour, end, detour->hp, frame->hp), "hp");
  const Value *next = moved.items;
  FOR_EACH (Value, value, values)
    value->llvm = rejoin(function, detour, end, value->llvm, next++->llvm);
  FOR_EACH (Root, root, frame->roots)
    if (root->slot == NO_SLOT)
      root->value =
          named(rejoin(function, detour, end, root->value, next++->llvm), root->var->name);
  return end;
}

LLVMValueRef nursery_is_full(Function *function) {
  Module *module = function->module;
  LLVMValueRef address = runtime_variable(module, "corec_heap_limit", module->pointer_type);
  LLVMValueRef limit = LLVMBuildLoad2(function->builder, module->pointer_type, address, "limit");
  return LLVMBuildICmp(function->builder, LLVMIntUGT, function->frame.hp, limit, "");
}

void check_heap(Function *function, const Live *live, Values *values) {
  const Module *module = function->module;
  if (!function->frame.unchecked)
    return;
  function->frame.unchecked = 0;
  Detour detour =
      begin_detour(function, nursery_is_full(function), HARDLY_EVER, "collect", live, *values);
  LLVMValueRef args[] = {function->frame.hp, detour.sp};
  function->frame.hp =
      call_runtime(function, "corec_collect", module->pointer_type, args, LENGTH(args));
  end_detour(function, &detour, *values);
}

// A thunk that evaluates a variable is often one link of a long chain. The processor predicts only
// so many returns, so there it pays to make one call for each link and not two.
static bool claims_inline_force(Function *function, const Var *var) {
  Module *module = function->module;
  if (module->options->level < 2 || function->code->lambda || var->top_level ||
      function->inline_forces == INLINE_FORCES_PER_THUNK ||
      module->inline_forces == INLINE_FORCES_PER_PROGRAM)
    return false;
  function->inline_forces++;
  module->inline_forces++;
  return true;
}

LLVMValueRef evaluate(Function *function, const Var *var, const Live *live) {
  LLVMValueRef reference = read_var(function, var), usual = reference;
  // Unoptimised code gives each phi a word of the native frame, which deep recursion cannot afford.
  if (function->module->options->level == 0)
    return call_evaluate(function, save_roots(function, live, NULL, NULL), reference);
  if (var->top_level) // Its reference never gets a tag, but its header does.
    usual = load_word(function, reference_address(function, reference));
  LLVMValueRef is_thunk = compare_with(function, LLVMIntEQ, read_tag(function, usual), TAG_THUNK);
  Detour detour = begin_detour(function, is_thunk, SELDOM, "evaluate", live, (Values){0});
  LLVMValueRef value = claims_inline_force(function, var)
                           ? force_in_line(function, detour.sp, reference)
                           : call_force(function, detour.sp, reference);
  return rejoin(function, &detour, end_detour(function, &detour, (Values){0}), usual, value);
}

LLVMValueRef save_roots(Function *function, const Live *live, Values *args, Keep *callee) {
  int64_t top = settle_roots(function, survey_slots(function, live));
  if (args && function->frame.unchecked) {
    Keep *keeps[] = {live->keep, callee};
    Live before = {live->roots, keep_union(function->module->plan, keeps, LENGTH(keeps))};
    check_heap(function, &before, args);
  }
  return push_keep(function, top, live->keep);
}
