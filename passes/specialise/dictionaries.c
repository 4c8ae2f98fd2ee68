// Dictionary specialisation: run, at compile time, the part of the program that passes
// dictionaries.
//
//   elem = \d x xs -> ... (==) d x y ...     ==>   $selem = \x xs -> ... $c== x y ...
//   ... elem $fEqInt a as ...                      ... $selem a as ...
//
// There is one mechanism. A function applied to constant dictionaries becomes a new binding, whose
// value is evaluated just far enough to show a lambda, a constructor or another variable. That
// turns a method selector into the method, and an instance with a context into a constant
// dictionary. Only what is then reached from the roots is visited, so unused methods cost nothing.
//
// Needs: nothing. Leaves: dead dictionaries and aliases for canonicalize to drop.
#include "core/clone.h"
#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/explain/explain.h"
#include "passes/specialise/specialise.h"

enum {
  // Polymorphic recursion builds ever deeper dictionaries: `f x = f [x]`.
  DEEPEST_DICTIONARY = 5,
  BASE_BUDGET = 100000, // In nodes copied.
  BUDGET_PER_NODE = 4,
};

// The copies of one function, as a tree with an edge for each dictionary.
typedef struct {
  Map next;
  Var *copy;
} Copies;

// A top-level binding, or a local one that takes dictionaries.
typedef struct {
  Var *var;
  Expr *value; // If it takes dictionaries, this is never changed: it is what gets copied.
  Expr *scope; // The `let` of a local function.
  Copies copies;
  Var *alias; // What a top-level variable turned out to be another name for.
  bool exposed, reached;
} Entry;
typedef VECTOR(Entry *) EntryVector;

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  Map entries;   // By variable.
  Map renamings; // From local variables to the variables that they equal.
  Map waiting;   // From a `let` to the EntryVector of its bindings that are still to be rewritten.
  EntryVector pending;
  size_t budget;
} Specialiser;

static Var *expose(Specialiser *s, Var *var);

static Entry *add_entry(Specialiser *s, Var *var, Expr *value, Expr *scope) {
  Entry *entry = NEW(s->scratch, Entry);
  *entry = (Entry){.var = var, .value = value, .scope = scope};
  map_put(s->scratch, &s->entries, var, entry);
  return entry;
}

static bool is_overloaded(const Expr *value) {
  return value->kind == EXPR_LAMBDA && type_is_class(value->lambda.params[0]->type);
}

static Var *follow(Specialiser *s, Var *var) {
  for (Var *next; (next = map_get(&s->renamings, var));)
    var = next;
  return var->top_level ? expose(s, var) : var;
}

// Returns the entry of a constant dictionary, or null.
static const Entry *constant_dictionary(Specialiser *s, Atom atom) {
  const Var *var = atom.kind == ATOM_VAR ? follow(s, atom.var) : NULL;
  const Entry *entry = var && var->top_level ? map_get(&s->entries, var) : NULL;
  const Expr *value = entry ? entry->value : NULL;
  if (value && value->kind == EXPR_CONSTRUCT && value->call.constructor->data->is_class)
    return entry;
  bool is_empty = value && value->kind == EXPR_ATOM && value->atom.kind == ATOM_CONSTRUCTOR;
  return is_empty && value->atom.constructor->data->is_class ? entry : NULL;
}

static Var *name_copy(Specialiser *s, const Var *function, size_t dictionary_count) {
  Var *copy = var_copy(s->arena, function);
  copy->origin = (Var *)function;
  copy->role = ROLE_SPECIALISATION;
  copy->type = type_after(function->type, dictionary_count);
  copy->stands_for = NULL;
  if (function->role != ROLE_SPECIALISATION && !type_is_class(copy->type))
    copy->name = intern_format("$s%s", function->name);
  return copy;
}

static Expr *copy_for(Specialiser *s, const Lambda *lambda, const Atom *dictionaries,
                      size_t count) {
  Cloner cloner = {.arena = s->arena, .scratch = s->scratch};
  for (size_t i = 0; i < count; i++) {
    cloner_substitute(&cloner, lambda->params[i], dictionaries[i]);
    remark_specialised(s->context->remarks, lambda->params[i]);
  }
  if (count == lambda->param_count)
    return clone_with(&cloner, lambda->body);
  return clone_with(&cloner,
                    expr_lambda(s->scratch, lambda->params + count, lambda->param_count - count,
                                lambda->body, lambda->result));
}

// An instance applied to itself counts double, since that is how polymorphic recursion shows.
static unsigned depth_of(const Var *instance, const Atom *dictionaries, size_t count) {
  unsigned deepest = 0;
  for (size_t i = 0; i < count; i++) {
    const Var *dictionary = dictionaries[i].var;
    unsigned depth = dictionary->copy_depth + 1 + (var_source(dictionary) == var_source(instance));
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

static Var *make_copy(Specialiser *s, const Entry *function, const Atom *dictionaries,
                      size_t count) {
  size_t size = expr_size(function->value, s->budget);
  if (size > s->budget)
    return NULL;
  s->budget -= size;
  Var *var = name_copy(s, function->var, count);
  add_entry(s, var, copy_for(s, &function->value->lambda, dictionaries, count), function->scope);
  if (type_is_class(var->type))
    var->copy_depth = depth_of(function->var, dictionaries, count);
  if (var->top_level && type_is_class(var->type) && s->context->program->rules.count)
    var->stands_for = expr_apply(s->arena, function->var, dictionaries, count, var->type);
  return var;
}

static Copies *copies_for(Specialiser *s, Copies *copies, const Var *dictionary) {
  if (!map_has(&copies->next, dictionary))
    map_put(s->scratch, &copies->next, dictionary, NEW(s->scratch, Copies));
  return map_get(&copies->next, dictionary);
}

// Returns how many of a call's first arguments are constant dictionaries that `lambda` takes.
static size_t count_dictionaries(Specialiser *s, const Lambda *lambda, Call *call) {
  size_t count = 0;
  for (; count < lambda->param_count && count < call->arg_count; count++) {
    const Entry *dictionary = type_is_class(lambda->params[count]->type)
                                  ? constant_dictionary(s, call->args[count])
                                  : NULL;
    if (!dictionary || dictionary->var->copy_depth > DEEPEST_DICTIONARY)
      break;
    call->args[count] = atom_var(dictionary->var);
  }
  // With no parameter left, an unlifted body would have to run at once.
  return count == lambda->param_count && !type_is_lifted(lambda->result) ? count - 1 : count;
}

// Makes a call go to a copy that has its first dictionaries built in, and tells whether it could.
static bool specialise_call(Specialiser *s, Expr *expr) {
  Call *call = &expr->call;
  call->function = follow(s, call->function);
  Entry *function = map_get(&s->entries, call->function);
  if (!function || !is_overloaded(function->value))
    return false;
  const Lambda *lambda = &function->value->lambda;
  size_t count = count_dictionaries(s, lambda, call);
  if (count == 0 || (!type_is_class(type_after(function->var->type, count)) &&
                     awaits_dictionary_rules(s->context, PHASE_USERS, function->var)))
    return false;
  Copies *copies = &function->copies;
  for (size_t i = 0; i < count; i++)
    copies = copies_for(s, copies, call->args[i].var);
  if (!copies->copy)
    copies->copy = make_copy(s, function, call->args, count);
  if (!copies->copy)
    return false;

  call->function = copies->copy;
  call->args += count;
  call->arg_count -= count;
  if (call->arg_count == 0)
    *expr = *expr_at(expr->span, expr_var(s->arena, copies->copy));
  s->context->changed = true;
  return true;
}

// case $fEqInt of C:Eq eq ne -> e  ==>  e, with the instance's methods for eq and ne
static bool select_methods(Specialiser *s, Expr *expr) {
  const Case *match = &expr->match;
  if (match->alt_count != 1 || match->scrutinee->kind != EXPR_ATOM ||
      match->alts[0].kind != ALT_CONSTRUCTOR || !match->alts[0].constructor->data->is_class)
    return false;
  const Entry *dictionary = constant_dictionary(s, match->scrutinee->atom);
  if (!dictionary || dictionary->value->kind != EXPR_CONSTRUCT ||
      dictionary->value->call.constructor != match->alts[0].constructor)
    return false;
  map_put(s->scratch, &s->renamings, match->binder, dictionary->var);
  Expr *body = match->alts[0].body;
  for (size_t i = 0; i < match->alts[0].var_count; i++) {
    Atom field = dictionary->value->call.args[i];
    if (field.kind == ATOM_VAR)
      map_put(s->scratch, &s->renamings, match->alts[0].vars[i], field.var);
    else
      body = expr_bind(s->arena, match->alts[0].vars[i], expr_atom(s->arena, field), body);
  }
  *expr = *body;
  return true;
}

// Carries out all the dictionary passing that is at the root of the expression.
static void reduce(Specialiser *s, Expr *expr) {
  while ((expr->kind == EXPR_APPLY && specialise_call(s, expr)) ||
         (expr->kind == EXPR_CASE && select_methods(s, expr)))
    ;
}

static bool builds_dictionary(const Expr *expr) {
  while (expr->kind == EXPR_LET)
    expr = expr->let.body;
  return expr->kind == EXPR_CONSTRUCT && expr->call.constructor->data->is_class;
}

// Tells whether a `let` at the root of a top-level value hides something that matters here.
static bool hides_dictionary_code(const Expr *let, const Var *owner) {
  const Expr *end = let;
  while (end->kind == EXPR_LET)
    end = end->let.body;
  return type_is_class(owner->type) || builds_dictionary(end) || is_overloaded(end);
}

static void promote_lets(Specialiser *s, Entry *entry) {
  for (; entry->value->kind == EXPR_LET; entry->value = entry->value->let.body) {
    const Let *let = &entry->value->let;
    for (size_t i = 0; i < let->count; i++) {
      make_top_level(let->bindings[i].var, entry->var);
      add_entry(s, let->bindings[i].var, let->bindings[i].value, NULL);
      if (type_is_class(entry->var->type))
        let->bindings[i].var->copy_depth = entry->var->copy_depth;
    }
  }
}

// Evaluates a top-level variable as far as dictionaries go, and returns the one that it comes to.
static Var *expose(Specialiser *s, Var *var) {
  Entry *entry = map_get(&s->entries, var);
  if (!entry->exposed) {
    entry->exposed = true;
    reduce(s, entry->value);
    while (entry->value->kind == EXPR_LET && hides_dictionary_code(entry->value, var)) {
      promote_lets(s, entry);
      reduce(s, entry->value);
    }
    Var *other = entry->value->kind == EXPR_ATOM ? atom_as_var(entry->value->atom) : NULL;
    if (other && var->inlining != INLINE_NEVER &&
        !awaits_rules_in_phase(s->context, PHASE_USERS, var))
      other = follow(s, other);
    else
      other = NULL;
    entry->alias = other == var ? NULL : other;
  }
  while (entry->alias)
    entry = map_get(&s->entries, entry->alias);
  return entry->var;
}

static Var *reach(Specialiser *s, Var *var) {
  Entry *entry = map_get(&s->entries, var);
  if (entry && !entry->reached) {
    entry->reached = true;
    EntryVector *queue = entry->scope ? map_get(&s->waiting, entry->scope) : &s->pending;
    VECTOR_PUSH(s->scratch, queue, entry);
  }
  return var;
}

static void reach_as_it_is(void *context, Var *var) {
  if (var->top_level) {
    expose(context, var);
    reach(context, var);
  }
}

static void rewrite_atom(Specialiser *s, Atom *atom) {
  if (atom->kind == ATOM_VAR)
    atom->var = reach(s, follow(s, atom->var));
}

static void rewrite(Specialiser *s, Expr *expr);

// Rewrites each binding that is reached, and so finds more.
static BindingVector rewrite_queue(Specialiser *s, EntryVector *queue) {
  BindingVector bindings = {0};
  for (size_t i = 0; i < queue->count; i++) {
    const Entry *entry = queue->items[i];
    Expr *value = is_overloaded(entry->value) ? clone_expr(s->arena, entry->value) : entry->value;
    rewrite(s, value);
    if (entry->var->stands_for && s->context->program->rules.count)
      for_each_use(entry->var->stands_for, reach_as_it_is, s);
    VECTOR_PUSH(s->arena, &bindings, (Binding){entry->var, value});
  }
  return bindings;
}

// A group with an overloaded function is rebuilt from the members and copies that are reached.
static void rewrite_overloaded_group(Specialiser *s, Expr *expr) {
  Let *let = &expr->let;
  EntryVector *queue = NEW(s->scratch, EntryVector);
  map_put(s->scratch, &s->waiting, expr, queue);
  for (size_t i = 0; i < let->count; i++)
    add_entry(s, let->bindings[i].var, let->bindings[i].value, expr);
  rewrite(s, let->body);
  BindingVector bindings = rewrite_queue(s, queue);
  if (bindings.count)
    *let = (Let){bindings.items, bindings.count, true, let->body};
  else
    *expr = *let->body;
}

static bool has_overloaded_member(const Let *let) {
  for (size_t i = 0; i < let->count; i++)
    if (is_overloaded(let->bindings[i].value))
      return true;
  return false;
}

// Drops a `let` that only names another variable, as one that builds a dictionary now does.
static bool drop_alias(Specialiser *s, Expr *expr) {
  if (expr->kind != EXPR_LET || expr->let.recursive)
    return false;
  const Binding *binding = expr->let.bindings;
  Expr *value = binding->value;
  do
    reduce(s, value);
  while (type_is_class(binding->var->type) && drop_alias(s, value));
  if (value->kind != EXPR_ATOM || value->atom.kind != ATOM_VAR)
    return false;
  map_put(s->scratch, &s->renamings, binding->var, value->atom.var);
  *expr = *expr->let.body;
  return true;
}

static void rewrite(Specialiser *s, Expr *expr) {
  do
    reduce(s, expr);
  while (drop_alias(s, expr));
  if (expr->kind == EXPR_LET && has_overloaded_member(&expr->let)) {
    rewrite_overloaded_group(s, expr);
    return;
  }
  if (expr->kind == EXPR_ATOM)
    rewrite_atom(s, &expr->atom);
  if (expr->kind == EXPR_APPLY)
    reach(s, expr->call.function);
  for (size_t i = 0; expr_is_call(expr) && i < expr->call.arg_count; i++)
    rewrite_atom(s, &expr->call.args[i]);
  for (size_t i = 0; i < expr_child_count(expr); i++)
    rewrite(s, *expr_child(expr, i));
}

// What rules name must stay, under the same variables.
static void reach_roots(Specialiser *s) {
  const Program *program = s->context->program;
  for (size_t i = 0; i < program->bindings.count; i++)
    if (program->bindings.items[i].var->exported)
      reach_as_it_is(s, program->bindings.items[i].var);
  for (size_t i = 0; i < program->rules.count; i++) {
    for_each_use(program->rules.items[i]->left, reach_as_it_is, s);
    for_each_use(program->rules.items[i]->right, reach_as_it_is, s);
  }
}

void specialise_dictionaries(PassContext *context) {
  Program *program = context->program;
  Specialiser s = {.context = context, .arena = program->arena, .scratch = context->scratch};
  s.budget = BASE_BUDGET;
  for (size_t i = 0; i < program->bindings.count; i++) {
    add_entry(&s, program->bindings.items[i].var, program->bindings.items[i].value, NULL);
    s.budget += BUDGET_PER_NODE * expr_size(program->bindings.items[i].value, SIZE_MAX);
  }
  reach_roots(&s);
  program->bindings = rewrite_queue(&s, &s.pending);
}
