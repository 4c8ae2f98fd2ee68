// Sinking: a `let` moves down to the smallest region that holds all of its uses.
//
//   let t = e in case c of { A -> 0#; B -> f t }  ==>  case c of { A -> 0#; B -> let t = e in f t }
//
// A constructor that several alternatives use is copied into each. That keeps a box, which a worker
// rebuilds for its exits, out of its loop. Before that, exits.c copies small thunks to where they
// make tail calls.
//
// Needs: nothing. Leaves: no `let` that is not used.
#include "core/clone.h"
#include "core/inspect.h"
#include "core/table.h"
#include "core/traverse.h"
#include "passes/float/float.h"

// A thunk captures all that the thunks inside it need, so a nest of n could take n * n words.
enum { MOST_COPIES = 16, DEEPEST_THUNK = 16 };

typedef enum {
  ENTER_STRAIGHT,
  ENTER_SCRUTINEE,
  ENTER_BRANCH, // Its siblings of this kind exclude it.
  ENTER_THUNK,
  ENTER_REPEATEDLY,
} Entrance;

// A place where a `let` can be put.
typedef struct Region {
  Expr **slot;
  struct Region *parent;
  struct Region *skip; // A further ancestor, chosen so that any is found in logarithmic time.
  size_t depth;
  const struct Region *barrier; // The nearest region, this or above, that may run repeatedly.
  const struct Region *detour;  // The nearest that follows a call, or is the inside of a thunk.
  Entrance entry;
  size_t thunks; // How many it is inside.
} Region;

typedef struct {
  Var **slot;
  Region *region;
} RegionUse;
typedef VECTOR(RegionUse) RegionUseVector;

typedef struct {
  Arena *arena, *scratch;
  VarTable uses; // For the variable of a `let`, those of its group so far.
  bool moved_loop;
} Sinker;

static void visit(Sinker *sinker, Expr **slot, Region *region);

static Region *new_region(Sinker *sinker, Region *parent, Expr **slot, Entrance entry) {
  Region *region = NEW(sinker->scratch, Region);
  Region *far = parent->skip;
  bool doubles = parent->depth - far->depth == far->depth - far->skip->depth;
  *region = (Region){slot,
                     parent,
                     doubles ? far->skip : parent,
                     parent->depth + 1,
                     entry == ENTER_REPEATEDLY ? region : parent->barrier,
                     entry == ENTER_BRANCH ? parent->detour : region,
                     entry,
                     parent->thunks + (entry == ENTER_THUNK)};
  return region;
}

static void visit_region(Sinker *sinker, Region *parent, Expr **slot, Entrance entry) {
  visit(sinker, slot, new_region(sinker, parent, slot, entry));
}

static Region *ancestor_at(Region *region, size_t depth) {
  while (region->depth > depth)
    region = region->skip->depth >= depth ? region->skip : region->parent;
  return region;
}

static Region *common_ancestor(Region *left, Region *right) {
  left = ancestor_at(left, right->depth);
  right = ancestor_at(right, left->depth);
  while (left != right) {
    bool skips = left->skip != right->skip;
    left = skips ? left->skip : left->parent;
    right = skips ? right->skip : right->parent;
  }
  return left;
}

static void note_use(Sinker *sinker, Var **slot, Region *region) {
  RegionUseVector *uses = *(RegionUseVector **)table_entry(&sinker->uses, *slot);
  if (uses)
    VECTOR_PUSH(sinker->scratch, uses, (RegionUse){slot, region});
}

// Returns the lowest region for a `let` that stands in `home`.
static Region *destination(const Let *let, RegionUseVector uses, Region *home) {
  Region *target = uses.items[0].region;
  for (size_t i = 1; i < uses.count && target != home; i++)
    target = common_ancestor(target, uses.items[i].region);
  while (target->barrier->depth > home->depth)
    target = target->barrier->parent;
  if (target->thunks > home->thunks && target->thunks >= DEEPEST_THUNK)
    return home;
  // A selection that waits for a long computation keeps the other fields alive through it.
  while (is_selection(let->bindings[0].value) && target->detour->depth > home->depth)
    target = target->detour->parent;
  // A loop that is all of a scrutinee can become a join point there. Nothing else gains.
  bool is_loop = let->recursive && let->bindings[0].value->kind == EXPR_LAMBDA;
  return target != home && target->entry == ENTER_SCRUTINEE && !is_loop ? target->parent : target;
}

static void visit_values(Sinker *sinker, const Let *let, Region *region) {
  for (size_t i = 0; i < let->count; i++) {
    Expr **value = &let->bindings[i].value;
    if (is_value(*value) || is_selection(*value)) {
      // Nothing may move in, or it would no longer be one.
      Region *closed = new_region(sinker, region, value, ENTER_REPEATEDLY);
      visit(sinker, value, closed);
    } else {
      visit_region(sinker, region, value, ENTER_THUNK);
    }
  }
}

static bool can_copy_into_alternatives(const Let *let, RegionUseVector uses, const Region *target) {
  if (let->recursive || let->bindings[0].value->kind != EXPR_CONSTRUCT || uses.count > MOST_COPIES)
    return false;
  for (size_t i = 0; i < uses.count; i++)
    if (ancestor_at(uses.items[i].region, target->depth + 1)->entry != ENTER_BRANCH ||
        uses.items[i].region == target)
      return false;
  return true;
}

static void place(Sinker *sinker, Expr *expr, RegionUseVector uses, Region *home);

static void copy_into_alternatives(Sinker *sinker, const Let *let, RegionUseVector uses,
                                   const Region *parent) {
  while (uses.count) {
    Region *alternative = ancestor_at(uses.items[0].region, parent->depth + 1);
    Var *var = var_copy(sinker->arena, let->bindings[0].var);
    RegionUseVector own = {0}, others = {0};
    for (size_t i = 0; i < uses.count; i++) {
      bool is_own = ancestor_at(uses.items[i].region, alternative->depth) == alternative;
      RegionUseVector *group = is_own ? &own : &others;
      VECTOR_PUSH(sinker->scratch, group, uses.items[i]);
      if (is_own)
        *uses.items[i].slot = var;
    }
    Expr *value = clone_expr(sinker->arena, let->bindings[0].value);
    place(sinker, expr_let(sinker->arena, var, value, NULL), own, alternative);
    uses = others;
  }
}

// Puts a `let` that has no body yet at the start of the region where it belongs.
static void place(Sinker *sinker, Expr *expr, RegionUseVector uses, Region *home) {
  Region *target = destination(&expr->let, uses, home);
  if (can_copy_into_alternatives(&expr->let, uses, target)) {
    copy_into_alternatives(sinker, &expr->let, uses, target);
    return;
  }
  sinker->moved_loop |= expr->let.recursive && target != home;
  expr->let.body = *target->slot;
  *target->slot = expr;
  visit_values(sinker, &expr->let, target);
}

// The `let` is taken out, and put back once the inner ones have been, so it comes before them.
static void visit_let(Sinker *sinker, Expr **slot, Region *region) {
  Expr *expr = *slot;
  RegionUseVector *uses = NEW(sinker->scratch, RegionUseVector);
  for (size_t i = 0; i < expr->let.count; i++)
    *(RegionUseVector **)table_entry(&sinker->uses, expr->let.bindings[i].var) = uses;
  *slot = expr->let.body;
  visit(sinker, slot, region);
  if (uses->count)
    place(sinker, expr, *uses, region);
}

static void visit_case(Sinker *sinker, Case *match, Region *region) {
  visit_region(sinker, region, &match->scrutinee, ENTER_SCRUTINEE);
  bool follows_call = match->scrutinee->kind == EXPR_APPLY ||
                      (match->scrutinee->kind == EXPR_ATOM && type_is_lifted(match->binder->type));
  for (size_t i = 0; i < match->alt_count; i++) {
    Region *alternative = new_region(sinker, region, &match->alts[i].body, ENTER_BRANCH);
    if (follows_call)
      alternative->detour = alternative;
    visit(sinker, alternative->slot, alternative);
  }
}

static void visit(Sinker *sinker, Expr **slot, Region *region) {
  Expr *expr = *slot;
  if (expr->kind == EXPR_ATOM && expr->atom.kind == ATOM_VAR)
    note_use(sinker, &expr->atom.var, region);
  if (expr->kind == EXPR_APPLY)
    note_use(sinker, &expr->call.function, region);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    if (expr->call.args[i].kind == ATOM_VAR)
      note_use(sinker, &expr->call.args[i].var, region);

  if (expr->kind == EXPR_LET) {
    visit_let(sinker, slot, region);
  } else if (expr->kind == EXPR_CASE) {
    visit_case(sinker, &expr->match, region);
  } else if (expr->kind == EXPR_LAMBDA) {
    visit_region(sinker, region, &expr->lambda.body, ENTER_REPEATEDLY);
  } else if (expr->kind == EXPR_JOIN) {
    for (size_t i = 0; i < expr->let.count; i++)
      visit_region(sinker, region, &expr->let.bindings[i].value->lambda.body,
                   expr->let.recursive ? ENTER_REPEATEDLY : ENTER_STRAIGHT);
    visit_region(sinker, region, &expr->let.body, ENTER_STRAIGHT);
  }
}

void sink_lets(PassContext *context) {
  Program *program = context->program;
  Sinker sinker = {program->arena, context->scratch, VAR_TABLE(context->scratch, RegionUseVector *),
                   false};
  copy_thunks_to_exits(context);
  for (size_t i = 0; i < program->bindings.count; i++) {
    Region root = {.slot = &program->bindings.items[i].value};
    root.skip = &root;
    root.barrier = root.detour = &root;
    visit(&sinker, root.slot, &root);
  }
  context->changed |= sinker.moved_loop;
}
