// Checks definitions: against their signatures, or by inferring and generalising their types.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"
#include <limits.h>

// A definition that has been checked. It binds either a symbol or a pattern.
typedef struct {
  const Definition *definition;
  Symbol *symbol;
  TypedPat *pattern;
  PatternBinders bound;
  Node *value;
} Checked;
typedef VECTOR(Checked) CheckedVector;

bool has_signature(const Cluster *cluster) {
  const Definition *definition = cluster->definitions.items[0];
  return !definition->pattern && definition->variables.items[0]->signature;
}

Symbol *signed_symbol(Checker *checker, const Cluster *cluster) {
  if (!has_signature(cluster))
    return NULL;
  return symbol_of(checker, cluster->definitions.items[0]->variables.items[0]);
}

// A method's signature in an instance may be more general than the type that its class asks for.
static Node *check_instance_signature(Checker *checker, const Definition *definition,
                                      Ty *expected) {
  const Entity *variable = definition->variables.items[0];
  Span span = variable->signature->span;
  Symbol stated = {.span = variable->span, .type = read_signature(checker, variable->signature)};
  Definition plain = *definition;
  plain.method = NULL;
  Node *general = check_signed(checker, &stated, &plain);
  Instantiation chosen = {0};
  expect_type(checker, span, expected,
              instantiate(checker, stated.type, span, variable->name, &chosen));
  return node_supply(checker->arena, general, chosen.dictionaries, expected);
}

Node *check_signed(Checker *checker, const Symbol *symbol, const Definition *definition) {
  SavedScope enclosing = enter_scope(checker);
  EvidenceVector params = {0};
  checker->depends_on_error |= definition->erroneous;
  Ty *type = open_signature(checker, symbol->type, symbol->span, &params);
  const Entity *variable = definition->variables.items[0];
  Node *body =
      definition->method && variable->signature
          ? check_instance_signature(checker, definition, type)
          : check_clauses(checker, definition->clauses, type, definition->span, variable->name);
  leave_scope(checker, enclosing);
  return node_abstract(checker->arena, params, body);
}

static void add_members(Checker *checker, Generalisation *group, const Definition *definition) {
  for (size_t i = 0; i < definition->variables.count; i++) {
    Entity *variable = definition->variables.items[i];
    if (variable->signature)
      continue;
    Symbol *member = bind_symbol(checker, variable, unknown_type(checker));
    member->generalisation = group;
    VECTOR_PUSH(checker->arena, &group->members, member);
  }
}

static Checked infer_definition(Checker *checker, const Definition *definition) {
  Checked checked = {.definition = definition};
  checker->depends_on_error |= definition->erroneous;
  if (!definition->pattern) {
    checked.symbol = symbol_of(checker, definition->variables.items[0]);
    checked.value = check_clauses(checker, definition->clauses, checked.symbol->type,
                                  definition->span, checked.symbol->name);
    return checked;
  }
  Ty *type = unknown_type(checker);
  SavedScope enclosing = current_scope(checker);
  checked.pattern = check_pattern(checker, definition->pattern, type, &checked.bound);
  leave_scope(checker, enclosing);
  checked.value = check_clauses(checker, definition->clauses, type, definition->span, NULL);
  return checked;
}

// After an error the members can have any type, so that their uses raise no further ones.
static void give_up_on(Checker *checker, Generalisation *group, size_t first_wanted) {
  checker->depends_on_error = true;
  checker->wanted.count = first_wanted;
  for (size_t i = 0; i < group->members.count; i++)
    group->members.items[i]->type = ty_unknown(checker->arena, checker->level + 1, false);
}

// Appends the equations of a lazy definition. Returns what to evaluate to make it strict.
static Symbol *add_equations(Checker *checker, const Checked *checked,
                             LetBindingVector *equations) {
  Arena *arena = checker->arena;
  if (checked->symbol) {
    VECTOR_PUSH(arena, equations, (LetBinding){checked->symbol, checked->value});
    return checked->symbol;
  }
  Symbol *whole =
      select_lazily(checker, checked->pattern, checked->bound.variables, checked->value, equations);
  whole = whole ? whole : equations->items[equations->count - 1].symbol;
  for (size_t i = 0; i < checked->bound.lazy.count; i++)
    VECTOR_PUSH(arena, equations, checked->bound.lazy.items[i]);
  return whole;
}

static bool has_bang(const Checked *checked) {
  return checked->pattern && checked->pattern->kind == TYPED_PAT_BANG;
}

// A pattern that binds an unlifted variable cannot wait to be matched.
static bool is_strict_pattern(Checker *checker, const Checked *checked) {
  for (size_t i = 0; i < checked->bound.variables.count; i++)
    if (ty_is_unlifted(checker->arena, checked->bound.variables.items[i]->type))
      return true;
  return has_bang(checked);
}

// The monomorphism restriction, of section 4.5.5 of the Report. Without it, each variable of a
// pattern takes the dictionaries of all the others too, so it stays restricted if a use could not
// choose them.
static bool is_restricted(Checker *checker, const Checked *checked, SymbolVector members,
                          size_t first_wanted) {
  const Definition *definition = checked->definition;
  bool applies = checker->module->extensions & EXTENSION_MONOMORPHISM_RESTRICTION;
  if (!definition->pattern)
    return applies && definition->clauses.items[0].params.count == 0;
  for (size_t i = 0; i < definition->variables.count; i++)
    applies |= definition->variables.items[i]->signature != NULL;
  return applies || definition->strict || is_strict_pattern(checker, checked) ||
         would_be_ambiguous(checker, members, first_wanted);
}

// (a, b) = e   ==>   a = let whole = e in case whole of (x, _) -> x, and b likewise
static void split_pattern(Checker *checker, const Checked *checked, CheckedVector *out) {
  Arena *arena = checker->arena;
  LetBindingVector equations = {0}, shared = {0};
  add_equations(checker, checked, &equations);
  FOR_EACH (const LetBinding, equation, equations)
    if (!equation->symbol->generalisation)
      VECTOR_PUSH(arena, &shared, *equation);
  FOR_EACH (const LetBinding, equation, equations) {
    if (!equation->symbol->generalisation)
      continue;
    Node *value = equation->value;
    for (size_t i = shared.count; i-- > 0;)
      value = node_let(arena, shared.items[i].symbol, shared.items[i].value, value);
    VECTOR_PUSH(arena, out,
                (Checked){checked->definition, .symbol = equation->symbol, .value = value});
  }
}

// Appends the definitions of a group, as functions of its dictionaries if it has any.
static void abstract_group(Checker *checker, Generalisation *group, CheckedVector checked,
                           CheckedVector *out) {
  size_t first = out->count;
  FOR_EACH (const Checked, each, checked) {
    if (each->pattern && group->params.count > 0) {
      group->overloads_pattern = true;
      split_pattern(checker, each, out);
    } else {
      VECTOR_PUSH(checker->arena, out, *each);
    }
  }
  for (size_t i = first; i < out->count && group->params.count > 0; i++) {
    out->items[i].value = node_abstract(checker->arena, group->params, out->items[i].value);
    VECTOR_PUSH(checker->arena, &group->lambdas, out->items[i].value);
  }
}

// Under MonoLocalBinds, definitions that use a local variable from around them are not generalised.
// Tells whether these are such, and makes them count as such variables in turn.
static bool keep_monomorphic(Checker *checker, Generalisation *group) {
  bool is_open = checker->outermost_use <= checker->level;
  bool applies = is_open && checker->module->extensions & EXTENSION_MONO_LOCAL_BINDS;
  for (size_t i = 0; i < group->members.count; i++) {
    group->members.items[i]->level = is_open ? checker->level : INT_MAX;
    if (applies)
      lower_levels(checker->arena, group->members.items[i]->type, checker->level);
  }
  return group->finished = applies;
}

static void infer_cluster(Checker *checker, const Cluster *cluster, CheckedVector *out) {
  Arena *arena = checker->arena;
  DefinitionVector definitions = cluster->definitions;
  size_t first_wanted = checker->wanted.count;
  size_t error_count = checker->errors.count;
  SavedScope enclosing = enter_scope(checker);
  Generalisation *group = NEW(arena, Generalisation);
  group->opened_at = checker->clock;
  int outermost_use = checker->outermost_use;
  checker->outermost_use = INT_MAX;
  for (size_t i = 0; i < definitions.count; i++)
    add_members(checker, group, definitions.items[i]);
  CheckedVector checked = {0};
  for (size_t i = 0; i < definitions.count; i++)
    VECTOR_PUSH(arena, &checked, infer_definition(checker, definitions.items[i]));
  leave_scope(checker, enclosing);

  if (checker->errors.count > error_count)
    give_up_on(checker, group, first_wanted);
  for (size_t i = 0; i < group->members.count; i++)
    group->members.items[i]->erroneous = checker->depends_on_error;
  if (!keep_monomorphic(checker, group)) {
    bool restricted = false;
    FOR_EACH (const Checked, each, checked)
      restricted |= is_restricted(checker, each, group->members, first_wanted);
    generalise(checker, group, first_wanted, restricted);
  }
  if (outermost_use < checker->outermost_use)
    checker->outermost_use = outermost_use;
  abstract_group(checker, group, checked, out);
}

static Node **match_now(Checker *checker, Node *value, TypedPat *pattern, Node **hole, Ty *result) {
  *hole = node_match(checker->arena, value, "Non-exhaustive patterns in a binding", pattern->span,
                     result);
  (*hole)->match.only_binds = true;
  return match_add(checker->arena, *hole, pattern, NULL);
}

static Node **bind_group(Checker *checker, CheckedVector group, bool recursive, Node **hole,
                         Ty *result) {
  Arena *arena = checker->arena;
  const Checked *first = &group.items[0];
  if (!recursive && is_strict_pattern(checker, first)) {
    hole = match_now(checker, first->value, first->pattern, hole, result);
    return bind_lazy_parts(checker, &first->bound, hole, result);
  }
  Node *let = node_new(arena, NODE_LET, first->definition->span, result);
  let->let.recursive = recursive;
  *hole = let;
  hole = &let->let.body;
  for (size_t i = 0; i < group.count; i++) {
    Symbol *whole = add_equations(checker, &group.items[i], &let->let.equations);
    if (recursive)
      require_lifted(checker, whole, "recursively");
    if (has_bang(&group.items[i]) || group.items[i].definition->strict) {
      TypedPat *forced =
          typed_pat_bang(arena, typed_pat_new(arena, TYPED_PAT_ANY, whole->span, whole->type));
      hole = match_now(checker, node_symbol(arena, whole, whole->span), forced, hole, result);
    }
  }
  return hole;
}

Node **check_bindings(Checker *checker, const Bindings *bindings, Node **hole, Ty *result) {
  for (size_t i = 0; bindings && i < bindings->groups.count; i++) {
    const BindingGroup *group = &bindings->groups.items[i];
    CheckedVector checked = {0};
    for (size_t j = 0; j < group->clusters.count; j++) {
      const Cluster *cluster = &group->clusters.items[j];
      const Definition *definition = cluster->definitions.items[0];
      Symbol *symbol = signed_symbol(checker, cluster);
      if (symbol)
        VECTOR_PUSH(checker->arena, &checked,
                    (Checked){.definition = definition,
                              .symbol = symbol,
                              .value = check_signed(checker, symbol, definition)});
      else
        infer_cluster(checker, cluster, &checked);
    }
    hole = bind_group(checker, checked, group->recursive, hole, result);
  }
  return hole;
}

void infer_top_level(Checker *checker, const Cluster *cluster) {
  CheckedVector checked = {0};
  LetBindingVector equations = {0};
  infer_cluster(checker, cluster, &checked);
  for (size_t i = 0; i < checked.count; i++) {
    if (has_bang(&checked.items[i]))
      type_error(checker, checked.items[i].pattern->span, "a top-level binding cannot be strict");
    add_equations(checker, &checked.items[i], &equations);
  }
  for (size_t i = 0; i < equations.count; i++) {
    Symbol *symbol = equations.items[i].symbol;
    symbol->kind = SYMBOL_GLOBAL;
    symbol->module = checker->module;
    symbol->value = equations.items[i].value;
    require_lifted(checker, symbol, "at the top level");
    VECTOR_PUSH(checker->arena, &checker->checked, symbol);
  }
}
