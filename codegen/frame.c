// Where each variable is, as code is emitted along one path through a function.
//
// Most variables are simply an LLVM value. A root is different, since the collector may move its
// object: it is in a register, in a slot of the root stack, or in both, and the RootFrame says
// which. spill.c moves roots to slots; read_var brings one back when it is next used.
#include "codegen/frame.h"
#include "codegen/label.h"
#include "codegen/object.h"

static void add_live(Emitter *emitter, LiveSet *live, Var *var, size_t stamp) {
  if (plan_of(emitter->plan, var)->stamp != stamp)
    VECTOR_PUSH(emitter->arena, &live->roots, var);
  plan_of(emitter->plan, var)->stamp = stamp;
}

static void add_all_live(Emitter *emitter, LiveSet *live, const LiveSet *other, size_t stamp) {
  for (size_t i = 0; i < other->roots.count; i++)
    add_live(emitter, live, other->roots.items[i], stamp);
}

LiveSet live_with(Emitter *emitter, const FreeVars *uses, const LiveSet *outer) {
  LiveSet live = {0};
  if (emitter->convention->leaf)
    return live;
  CodePlan *plan = emitter->plan;
  size_t stamp = ++plan->stamp;
  SrtVector srts = {0};
  if (outer) {
    add_all_live(emitter, &live, outer, stamp);
    VECTOR_PUSH(emitter->arena, &srts, outer->srt);
  }
  for (size_t i = 0; i < uses->count; i++) {
    const Label *label = plan_of(emitter->plan, uses->vars[i])->label;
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
    plan_of(emitter->plan, root.var)->position = emitter->frame.roots.count;
  VECTOR_PUSH(emitter->arena, &emitter->frame.roots, root);
}

Root *find_root(Emitter *emitter, const Var *var) {
  size_t position = plan_of(emitter->plan, var)->position;
  if (position >= emitter->frame.roots.count || emitter->frame.roots.items[position].var != var)
    internal_error("`%s` is used where it was taken to be dead", var->name);
  return &emitter->frame.roots.items[position];
}

void bind_value(Emitter *emitter, const Var *var, LLVMValueRef value) {
  if (!is_used(emitter->plan, var))
    return;
  named(value, var->name);
  if (is_in_frame(emitter, var))
    add_root(emitter, (Root){var, value, NO_SLOT});
  else
    plan_of(emitter->plan, var)->llvm = value;
}

void bind_all(Emitter *emitter, Var *const *vars, size_t count, IrValues values) {
  for (size_t i = 0, next = 0; i < count; i++)
    if (type_rep(vars[i]->type) != REP_VOID)
      bind_value(emitter, vars[i], values.items[next++].llvm);
}

LLVMValueRef read_var(Emitter *emitter, const Var *var) {
  if (!is_in_frame(emitter, var))
    return plan_of(emitter->plan, var)->llvm;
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
  size_t stamp = ++emitter->plan->stamp, count = emitter->frame.roots.count;
  for (size_t i = 0; i < live->roots.count; i++)
    plan_of(emitter->plan, live->roots.items[i])->stamp = stamp;
  emitter->frame.roots.count = 0;
  for (size_t i = 0; i < count; i++) {
    Root root = emitter->frame.roots.items[i];
    if (!root.var || plan_of(emitter->plan, root.var)->stamp == stamp)
      add_root(emitter, root);
  }
}

void restore_frame(Emitter *emitter, RootFrame frame) {
  emitter->frame = (RootFrame){.hp = frame.hp, .sp = frame.sp, .unchecked = frame.unchecked};
  for (size_t i = 0; i < frame.roots.count; i++)
    add_root(emitter, frame.roots.items[i]);
}
