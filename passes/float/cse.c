// Common subexpressions: use the variable that already holds a result.
//
//   case p of q { Pair a b -> f (Pair a b) }      ==>   case p of q { Pair a b -> f q }
//   case g x of r -> case g x of s -> r +# s      ==>   case g x of r -> r +# r
//
// Sharing keeps a result alive for longer, so only results of bounded size are shared: a
// constructor, whose fields were alive anyway, and a number or a box of numbers. In
// `sum (upTo n) + length (upTo n)` the list would have to stay in memory whole.
//
// Leaves: cases on variables, for canonicalize to remove.
#include "passes/float/float.h"

#include "core/inspect.h"
#include "core/properties.h"
#include "core/traverse.h"
#include "support/map.h"

enum { BUCKET_COUNT = 1 << 14 };

typedef struct Available Available;
struct Available {
  Expr expr;
  Var *holder;
  size_t closure_depth;
  Available *shadowed; // The next in its bucket.
};

typedef struct {
  PassContext *context;
  Available **buckets;
  VECTOR(size_t) filled; // The bucket of each entry that is in scope, oldest first.
  Map replacements;
  size_t closure_depth; // How many lambdas and thunks enclose this place.
} Sharer;

// Dictionaries are left alone, since rules tell them apart by identity.
static bool may_share(const Expr *expr, const Var *holder) {
  if (expr->kind == EXPR_CONSTRUCT)
    return !expr->call.constructor->data->is_class;
  if (expr->kind != EXPR_PRIMOP && expr->kind != EXPR_APPLY && expr->kind != EXPR_FOREIGN)
    return false;
  return !passes_state(&expr->call) && type_is_small(holder->type);
}

static uint64_t atom_hash(Atom atom) {
  if (atom.kind == ATOM_STRING)
    return (uintptr_t)intern(atom.string->bytes);
  return atom.kind == ATOM_VOID || atom.kind == ATOM_ABSENT ? 0 : (uint64_t)atom.integer;
}

static size_t bucket_of(const Expr *expr) {
  static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15U;
  uint64_t hash = operation_of(expr) * GOLDEN_RATIO;
  for (size_t i = 0; i < expr->call.arg_count; i++)
    hash = (hash ^ (hash >> 32) ^ atom_hash(expr->call.args[i])) * GOLDEN_RATIO;
  return (hash >> 40) % BUCKET_COUNT;
}

static void make_available(Sharer *sharer, const Expr *expr, Var *holder) {
  Arena *scratch = sharer->context->scratch;
  if (!may_share(expr, holder))
    return;
  size_t bucket = bucket_of(expr);
  Available entry = {*expr, holder, sharer->closure_depth, sharer->buckets[bucket]};
  sharer->buckets[bucket] = COPY_ARRAY(scratch, Available, &entry, 1);
  VECTOR_PUSH(scratch, &sharer->filled, bucket);
}

static void leave_scope(Sharer *sharer, size_t mark) {
  while (sharer->filled.count > mark) {
    Available **bucket = &sharer->buckets[sharer->filled.items[--sharer->filled.count]];
    *bucket = (*bucket)->shadowed;
  }
}

// A closure captures the result of a call, but a primop is cheaper to repeat than to capture.
static Var *holder_of(const Sharer *sharer, const Expr *expr) {
  for (const Available *entry = sharer->buckets[bucket_of(expr)]; entry; entry = entry->shadowed)
    if (same_call(&entry->expr, expr))
      return expr->kind != EXPR_PRIMOP || entry->closure_depth == sharer->closure_depth
                 ? entry->holder
                 : NULL;
  return NULL;
}

static void replace_atom(const Sharer *sharer, Atom *atom) {
  Var *replacement = atom->kind == ATOM_VAR ? map_get(&sharer->replacements, atom->var) : NULL;
  if (replacement)
    atom->var = replacement;
}

// Tells whether the expression was replaced as a whole, by a variable.
static bool share(Sharer *sharer, Expr *expr);

static bool share_call(Sharer *sharer, Expr *expr) {
  for (size_t i = 0; i < expr->call.arg_count; i++)
    replace_atom(sharer, &expr->call.args[i]);
  Var *holder = holder_of(sharer, expr);
  if (!holder)
    return false;
  *expr = (Expr){.kind = EXPR_ATOM, .span = expr->span, .atom = atom_var(holder)};
  sharer->context->changed = true;
  return true;
}

static void name_result(Sharer *sharer, Var *var, const Expr *value, bool replaced) {
  if (replaced)
    map_put(sharer->context->scratch, &sharer->replacements, var, value->atom.var);
  else
    make_available(sharer, value, var);
}

static void share_let(Sharer *sharer, Let *let) {
  for (Binding *binding = let->bindings; binding < let->bindings + let->count; binding++) {
    sharer->closure_depth++;
    bool replaced = share(sharer, binding->value);
    sharer->closure_depth--;
    if (!let->recursive && (replaced || binding->value->kind == EXPR_CONSTRUCT))
      name_result(sharer, binding->var, binding->value, replaced);
  }
  share(sharer, let->body);
}

static void share_case(Sharer *sharer, Case *match) {
  bool replaced = share(sharer, match->scrutinee);
  name_result(sharer, match->binder, match->scrutinee, replaced);
  for (const Alt *alt = match->alts; alt < match->alts + match->alt_count; alt++) {
    size_t mark = sharer->filled.count;
    if (alt->kind == ALT_CONSTRUCTOR && alt->var_count > 0) {
      Call opened = {.constructor = alt->constructor,
                     .args = atoms_of_vars(sharer->context->scratch, alt->vars, alt->var_count),
                     .arg_count = alt->var_count};
      make_available(sharer, &(Expr){.kind = EXPR_CONSTRUCT, .call = opened}, match->binder);
    }
    share(sharer, alt->body);
    leave_scope(sharer, mark);
  }
}

static bool share(Sharer *sharer, Expr *expr) {
  if (expr_is_call(expr))
    return share_call(sharer, expr);
  size_t mark = sharer->filled.count;
  if (expr->kind == EXPR_ATOM) {
    replace_atom(sharer, &expr->atom);
  } else if (expr->kind == EXPR_LAMBDA) {
    sharer->closure_depth++;
    share(sharer, expr->lambda.body);
    sharer->closure_depth--;
  } else if (expr->kind == EXPR_LET) {
    share_let(sharer, &expr->let);
  } else if (expr->kind == EXPR_CASE) {
    share_case(sharer, &expr->match);
  } else {
    for (size_t i = 0; i < expr_tail_count(expr); i++)
      share(sharer, *expr_tail(expr, i));
  }
  leave_scope(sharer, mark);
  return false;
}

void eliminate_common_subexpressions(PassContext *context) {
  Sharer sharer = {.context = context,
                   .buckets = NEW_ARRAY(context->scratch, Available *, BUCKET_COUNT)};
  const BindingVector *bindings = &context->program->bindings;
  for (size_t i = 0; i < bindings->count; i++)
    share(&sharer, bindings->items[i].value);
}
