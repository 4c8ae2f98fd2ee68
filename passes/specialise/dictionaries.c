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
#include "core/edit.h"
#include "core/inspect.h"
#include "core/reach.h"
#include "core/traverse.h"
#include "passes/canonicalize/rules/rules.h"
#include "passes/specialise/copy.h"
#include "passes/specialise/specialise.h"

// Polymorphic recursion builds ever deeper dictionaries: `f x = f [x]`.
enum { DEEPEST_DICTIONARY = 5 };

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
} Overload;
typedef VECTOR(Overload *) OverloadVector;

typedef struct {
  PassContext *context;
  Arena *arena, *scratch;
  Map entries;   // By variable.
  Map renamings; // From local variables to the variables that they equal.
  Map waiting; // From a `let` to the OverloadVector of its bindings that are still to be rewritten.
  OverloadVector pending;
  const Var *host; // The top-level binding that is being rewritten.
} DictionarySpecialiser;

static Var *expose(DictionarySpecialiser *s, Var *var);

static Overload *add_entry(DictionarySpecialiser *s, Var *var, Expr *value, Expr *scope) {
  Overload *entry = NEW(s->scratch, Overload);
  *entry = (Overload){.var = var, .value = value, .scope = scope};
  map_put(s->scratch, &s->entries, var, entry);
  return entry;
}

static bool is_overloaded(const Expr *value) {
  return value->kind == EXPR_LAMBDA && type_is_class(value->lambda.params[0]->type);
}

static Var *follow(DictionarySpecialiser *s, Var *var) {
  for (Var *next; (next = map_get(&s->renamings, var));)
    var = next;
  return var->top_level ? expose(s, var) : var;
}

// Returns the entry of a constant dictionary, or null.
static const Overload *constant_dictionary(DictionarySpecialiser *s, Atom atom) {
  const Var *var = atom.kind == ATOM_VAR ? follow(s, atom.var) : NULL;
  const Overload *entry = var && var->top_level ? map_get(&s->entries, var) : NULL;
  const Expr *value = entry ? entry->value : NULL;
  if (value && value->kind == EXPR_CONSTRUCT && value->call.constructor->data->is_class)
    return entry;
  bool is_empty = value && value->kind == EXPR_ATOM && value->atom.kind == ATOM_CONSTRUCTOR;
  return is_empty && value->atom.constructor->data->is_class ? entry : NULL;
}

// An instance applied to itself counts double, since that is how polymorphic recursion shows.
static unsigned depth_of(const Var *instance, const Atom *dictionaries, size_t count) {
  unsigned deepest = 0;
  for (size_t i = 0; i < count; i++) {
    const Var *dictionary = dictionaries[i].var;
    unsigned depth =
        dictionary->dictionary_depth + 1 + (var_source(dictionary) == var_source(instance));
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

static Var *make_copy(DictionarySpecialiser *s, const Overload *function, const Atom *dictionaries,
                      size_t count) {
  KnownArgument *known = NEW_ARRAY(s->scratch, KnownArgument, function->value->lambda.param_count);
  for (size_t i = 0; i < count; i++)
    known[i].value = expr_atom(s->scratch, dictionaries[i]);
  Binding copy =
      copy_function(s->context, s->host, (Binding){function->var, function->value}, known);
  Var *var = copy.var;
  if (!var)
    return NULL;
  var->type = type_after(function->var->type, count);
  add_entry(s, var, copy.value->lambda.param_count ? copy.value : copy.value->lambda.body,
            function->scope);
  if (type_is_class(var->type)) {
    var->name = function->var->name;
    var->dictionary_depth = depth_of(function->var, dictionaries, count);
  }
  var->was_overloaded = copy.value->lambda.param_count == 0 && !type_is_class(var->type);
  if (var->top_level && type_is_class(var->type) && s->context->program->stage == STAGE_RULES)
    var->stands_for = expr_apply(s->arena, function->var, dictionaries, count, var->type);
  return var;
}

// Returns how many of a call's first arguments are constant dictionaries that `lambda` takes.
static size_t count_dictionaries(DictionarySpecialiser *s, const Lambda *lambda, Call *call) {
  size_t count = 0;
  for (; count < lambda->param_count && count < call->arg_count; count++) {
    const Overload *dictionary = type_is_class(lambda->params[count]->type)
                                     ? constant_dictionary(s, call->args[count])
                                     : NULL;
    if (!dictionary || dictionary->var->dictionary_depth > DEEPEST_DICTIONARY)
      break;
    call->args[count] = atom_var(dictionary->var);
  }
  // With no parameter left, an unlifted body would have to run at once.
  return count == lambda->param_count && !type_is_lifted(lambda->result) ? count - 1 : count;
}

// Makes a call go to a copy that has its first dictionaries built in, and tells whether it could.
static bool specialise_call(DictionarySpecialiser *s, Expr *expr) {
  Call *call = &expr->call;
  call->function = follow(s, call->function);
  Overload *function = map_get(&s->entries, call->function);
  if (!function || !is_overloaded(function->value))
    return false;
  const Lambda *lambda = &function->value->lambda;
  size_t count = count_dictionaries(s, lambda, call);
  if (count == 0 || (!type_is_class(type_after(function->var->type, count)) &&
                     awaits_dictionary_rules(s->context, PHASE_USERS, function->var)))
    return false;
  Copies *copies = &function->copies;
  for (size_t i = 0; i < count; i++)
    copies = MAP_ENTRY(s->scratch, &copies->next, call->args[i].var, Copies);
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
static bool select_methods(DictionarySpecialiser *s, Expr *expr) {
  const Case *match = &expr->match;
  if (match->alt_count != 1 || match->scrutinee->kind != EXPR_ATOM ||
      match->alts[0].kind != ALT_CONSTRUCTOR || !match->alts[0].constructor->data->is_class)
    return false;
  const Overload *dictionary = constant_dictionary(s, match->scrutinee->atom);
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
static void reduce(DictionarySpecialiser *s, Expr *expr) {
  while ((expr->kind == EXPR_APPLY && specialise_call(s, expr)) ||
         (expr->kind == EXPR_CASE && select_methods(s, expr)))
    ;
}

// Tells whether a `let` at the root of a top-level value hides something that matters here.
static bool hides_dictionary_code(const Expr *let, const Var *owner) {
  const Expr *end = after_lets(let);
  return type_is_class(owner->type) || is_overloaded(end) ||
         (end->kind == EXPR_CONSTRUCT && end->call.constructor->data->is_class);
}

static void promote_lets(DictionarySpecialiser *s, Overload *entry) {
  for (; entry->value->kind == EXPR_LET; entry->value = entry->value->let.body) {
    const Let *let = &entry->value->let;
    for (size_t i = 0; i < let->count; i++) {
      make_top_level(let->bindings[i].var, entry->var);
      add_entry(s, let->bindings[i].var, let->bindings[i].value, NULL);
      if (type_is_class(entry->var->type))
        let->bindings[i].var->dictionary_depth = entry->var->dictionary_depth;
    }
  }
}

// Evaluates a top-level variable as far as dictionaries go, and returns the one that it comes to.
static Var *expose(DictionarySpecialiser *s, Var *var) {
  Overload *entry = map_get(&s->entries, var);
  if (!entry->exposed) {
    entry->exposed = true;
    const Var *outer_host = s->host;
    s->host = var;
    reduce(s, entry->value);
    while (entry->value->kind == EXPR_LET && hides_dictionary_code(entry->value, var)) {
      promote_lets(s, entry);
      reduce(s, entry->value);
    }
    Var *other = expr_as_var(entry->value);
    if (other && var->inlining != INLINE_NEVER &&
        !awaits_rules_in_phase(s->context, PHASE_USERS, var))
      other = follow(s, other);
    else
      other = NULL;
    entry->alias = other == var ? NULL : other;
    s->host = outer_host;
  }
  while (entry->alias)
    entry = map_get(&s->entries, entry->alias);
  return entry->var;
}

static Var *reach(DictionarySpecialiser *s, Var *var) {
  Overload *entry = map_get(&s->entries, var);
  if (entry && !entry->reached) {
    entry->reached = true;
    OverloadVector *queue = entry->scope ? map_get(&s->waiting, entry->scope) : &s->pending;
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

static void rewrite_atom(DictionarySpecialiser *s, Atom *atom) {
  if (atom->kind == ATOM_VAR)
    atom->var = reach(s, follow(s, atom->var));
}

static void rewrite(DictionarySpecialiser *s, Expr *expr);

// Rewrites each binding that is reached, and so finds more.
static BindingVector rewrite_queue(DictionarySpecialiser *s, OverloadVector *queue) {
  BindingVector bindings = {0};
  for (size_t i = 0; i < queue->count; i++) {
    const Overload *entry = queue->items[i];
    if (!entry->scope)
      s->host = entry->var;
    Expr *value = is_overloaded(entry->value) ? clone_expr(s->arena, entry->value) : entry->value;
    rewrite(s, value);
    if (entry->var->stands_for && s->context->program->stage == STAGE_RULES)
      for_each_use(entry->var->stands_for, reach_as_it_is, s);
    VECTOR_PUSH(s->arena, &bindings, (Binding){entry->var, value});
  }
  return bindings;
}

// A group with an overloaded function is rebuilt from the members and copies that are reached.
static void rewrite_overloaded_group(DictionarySpecialiser *s, Expr *expr) {
  Let *let = &expr->let;
  OverloadVector *queue = NEW(s->scratch, OverloadVector);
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
static bool drop_alias(DictionarySpecialiser *s, Expr *expr) {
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

static void rewrite(DictionarySpecialiser *s, Expr *expr) {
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
static void reach_roots(DictionarySpecialiser *s) {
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
  DictionarySpecialiser s = {
      .context = context, .arena = program->arena, .scratch = context->scratch};
  for (size_t i = 0; i < program->bindings.count; i++)
    add_entry(&s, program->bindings.items[i].var, program->bindings.items[i].value, NULL);
  reach_roots(&s);
  program->bindings = rewrite_queue(&s, &s.pending);
}
