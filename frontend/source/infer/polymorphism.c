// Quantifiers: entering them, instantiating them, and inferring them.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/terms.h"

enum { LETTER_COUNT = 26 };

SavedScope current_scope(const Checker *checker) {
  return (SavedScope){checker->level, checker->assumptions};
}

SavedScope enter_scope(Checker *checker) {
  SavedScope enclosing = current_scope(checker);
  checker->level++;
  checker->clock++;
  return enclosing;
}

void leave_scope(Checker *checker, SavedScope enclosing) {
  checker->level = enclosing.level;
  set_assumptions(checker, enclosing.assumptions);
}

Ty *skolemise(Checker *checker, Ty *type, Span span, EvidenceVector *params) {
  Arena *arena = checker->arena;
  for (const Ty *forall; (forall = ty_view(arena, type))->kind == TY_FORALL;) {
    TyVector variables = forall->variables;
    Ty **fresh = NEW_ARRAY(arena, Ty *, variables.count);
    for (size_t i = 0; i < variables.count; i++)
      fresh[i] = ty_variable(arena, variables.items[i]->name, checker->level);
    for (size_t i = 0; i < forall->context.count; i++)
      VECTOR_PUSH(
          arena, params,
          assume(checker, ty_substitute(arena, forall->context.items[i], variables, fresh), span));
    type = ty_substitute(arena, forall->body, variables, fresh);
  }
  return type;
}

Ty *open_signature(Checker *checker, Ty *type, Span span, EvidenceVector *params) {
  if (type->kind == TY_FORALL) {
    for (size_t i = 0; i < type->variables.count; i++)
      type->variables.items[i]->level = checker->level;
    for (size_t i = 0; i < type->context.count; i++)
      VECTOR_PUSH(checker->arena, params, assume(checker, type->context.items[i], span));
    type = type->body;
  }
  return skolemise(checker, type, span, params);
}

Ty **fresh_unknowns(Checker *checker, size_t count) {
  Ty **unknowns = NEW_ARRAY(checker->arena, Ty *, count);
  for (size_t i = 0; i < count; i++)
    unknowns[i] = unknown_lifted_type(checker);
  return unknowns;
}

static Ty *instantiate_once(Checker *checker, const Ty *forall, Span span, const char *cause,
                            Instantiation *chosen) {
  Arena *arena = checker->arena;
  size_t first = chosen->types.count;
  for (size_t i = 0; i < forall->variables.count; i++)
    VECTOR_PUSH(arena, &chosen->types, unknown_lifted_type(checker));
  Ty *const *values = forall->variables.count ? chosen->types.items + first : NULL;
  for (size_t i = 0; i < forall->context.count; i++) {
    Ty *constraint = ty_substitute(arena, forall->context.items[i], forall->variables, values);
    VECTOR_PUSH(arena, &chosen->dictionaries, want(checker, constraint, span, cause));
  }
  return ty_substitute(arena, forall->body, forall->variables, values);
}

Ty *instantiate(Checker *checker, Ty *type, Span span, const char *cause, Instantiation *chosen) {
  for (const Ty *forall; (forall = ty_view(checker->arena, type))->kind == TY_FORALL;)
    type = instantiate_once(checker, forall, span, cause, chosen);
  return type;
}

static void allow_unlifted_result(Arena *arena, Ty *type) {
  for (const Ty *function; (function = ty_as_function(arena, type));)
    type = function->args[1];
  if (type->kind == TY_UNKNOWN)
    type->lifted = false;
}

// A constructor takes its dictionaries as it does its other fields.
static Node *use_constructor(Arena *arena, Node *node, const Instantiation *chosen) {
  for (size_t i = 0; node->symbol->owner->sort == TYCON_UNBOXED_SUM && i < chosen->types.count; i++)
    chosen->types.items[i]->lifted = false;
  return node_supply(arena, node, chosen->dictionaries, node->type);
}

// A pattern synonym's matcher and builder have two characters before its name.
static const char *written_name(const Symbol *symbol) {
  return symbol->entity && symbol->entity->generated && *symbol->name == '$' ? symbol->name + 2
                                                                             : symbol->name;
}

// Note [Overloaded pattern bindings]
//
//   let [size] = map read args in print size >> replicateM size getLine
//
// Under NoMonomorphismRestriction each use of `size` has a type of its own, and GHC finds the first
// one ambiguous. Programs for corec may count on their being the same, so that is the last resort.
static void liken_to_first_use(Checker *checker, Generalisation *group, Ty **choice) {
  group->first_choice = group->first_choice ? group->first_choice : choice;
  for (size_t i = 0; i < group->variables.count; i++) {
    VECTOR_PUSH(checker->arena, &checker->alike, group->first_choice[i]);
    VECTOR_PUSH(checker->arena, &checker->alike, choice[i]);
  }
}

Node *use_symbol(Checker *checker, Symbol *symbol, Span span, TyVector *specified) {
  Arena *arena = checker->arena;
  Node *node = node_symbol(arena, symbol, span);
  Generalisation *group = symbol->generalisation;
  checker->depends_on_error |= symbol->erroneous;
  if (symbol->kind == SYMBOL_LOCAL && symbol->level < checker->outermost_use)
    checker->outermost_use = symbol->level;
  if (group && !group->finished) {
    VECTOR_PUSH(arena, &group->inner_uses, node);
    return node;
  }
  Instantiation chosen = {0};
  node->type = instantiate(checker, node->type, span, written_name(symbol), &chosen);
  if (!group)
    *specified = chosen.types;
  if (symbol->kind == SYMBOL_CONSTRUCTOR)
    return use_constructor(arena, node, &chosen);
  node->dictionaries = chosen.dictionaries;
  if (group && group->overloads_pattern)
    liken_to_first_use(checker, group, chosen.types.items);
  if (group && symbol->kind == SYMBOL_LOCAL && group->variables.count > 0) {
    VECTOR_PUSH(arena, &group->uses, node);
    VECTOR_PUSH(arena, &group->instantiations, chosen.types.items);
  }
  if (symbol->special == SPECIAL_SEQ) // Its result is also its second parameter.
    ty_as_function(arena, node->type->args[1])->args[1]->lifted = false;
  else if (symbol->kind == SYMBOL_PRIMOP && symbol->entity->primop == PRIM_TOUCH)
    node->type->args[0]->lifted = false;
  else if (symbol->special == SPECIAL_DIVERGENT)
    allow_unlifted_result(arena, node->type);
  return node;
}

typedef struct {
  const Checker *checker;
  TyVector *variables;
} Quantifier;

static bool quantify_leaf(void *context, Ty *leaf) {
  const Quantifier *quantifier = context;
  if (leaf->kind != TY_UNKNOWN || leaf->level <= quantifier->checker->level)
    return false;
  size_t index = quantifier->variables->count;
  leaf->kind = TY_VARIABLE;
  leaf->name =
      index < LETTER_COUNT ? intern_format("%c", (int)('a' + index)) : intern_format("a%zu", index);
  VECTOR_PUSH(quantifier->checker->arena, quantifier->variables, leaf);
  return false;
}

void quantify_unknowns(Checker *checker, Ty *type, TyVector *variables) {
  ty_any(checker->arena, type, quantify_leaf, &(Quantifier){checker, variables});
}

static bool is_quantified(void *context, Ty *leaf) {
  const Quantifier *quantifier = context;
  for (size_t i = 0; i < quantifier->variables->count; i++)
    if (quantifier->variables->items[i] == leaf)
      return true;
  return false;
}

// Such a variable belongs to a pattern or a signature inside the definitions.
static bool is_further_in(void *context, Ty *leaf) {
  const Quantifier *quantifier = context;
  return leaf->kind == TY_VARIABLE && leaf->level > quantifier->checker->level &&
         !is_quantified(context, leaf);
}

static bool can_quantify(Checker *checker, Generalisation *group, Ty *constraint) {
  Quantifier quantifier = {checker, &group->variables};
  return ty_any(checker->arena, constraint, is_quantified, &quantifier) &&
         !ty_any(checker->arena, constraint, is_further_in, &quantifier);
}

// In `count = get >>= \n -> put (n + 1)`, the state is in no type but that of `MonadState s m`.
static void quantify_related(Checker *checker, Generalisation *group, size_t first_wanted) {
  for (size_t known = 0; known < group->variables.count;) {
    known = group->variables.count;
    for (size_t i = first_wanted; i < checker->wanted.count; i++) {
      Ty *constraint = checker->wanted.items[i]->constraint;
      const TyCon *class_tycon = class_of(checker->arena, constraint);
      if (class_tycon && class_tycon->params.count > 1 && can_quantify(checker, group, constraint))
        quantify_unknowns(checker, constraint, &group->variables);
    }
  }
}

// Makes parameters of the constraints on the group's variables, and returns those constraints.
static TyVector quantify_constraints(Checker *checker, Generalisation *group, size_t first_wanted) {
  Arena *arena = checker->arena;
  EvidenceVector ours = {0};
  TyVector constraints = {0};
  size_t kept = first_wanted;
  quantify_related(checker, group, first_wanted);
  for (size_t i = first_wanted; i < checker->wanted.count; i++) {
    Evidence *wanted = checker->wanted.items[i];
    if (can_quantify(checker, group, wanted->constraint)) {
      VECTOR_PUSH(arena, &ours, wanted);
      VECTOR_PUSH(arena, &constraints, wanted->constraint);
    } else {
      checker->wanted.items[kept++] = wanted;
    }
  }
  checker->wanted.count = kept;

  TyVector context = minimal_context(checker, constraints);
  const Given *givens = NULL;
  for (size_t i = 0; i < context.count; i++) {
    Evidence *param =
        parameter_new(checker, context.items[i], group->members.items[0]->span, group->opened_at);
    givens = add_given(checker, givens, param);
    VECTOR_PUSH(arena, &group->params, param);
  }
  for (size_t i = 0; i < ours.count; i++)
    solve_with(ours.items[i], find_given(checker, givens, ours.items[i]->constraint));
  return context;
}

void generalise(Checker *checker, Generalisation *group, size_t first_wanted, bool restricted) {
  Arena *arena = checker->arena;
  SymbolVector members = group->members;
  force_wanted(checker, first_wanted, checker->level + 1);
  for (size_t i = first_wanted; i < checker->wanted.count; i++)
    if (restricted || is_known_type(checker, checker->wanted.items[i]->constraint, KNOWN_EQUALITY))
      lower_levels(arena, checker->wanted.items[i]->constraint, checker->level);
  for (size_t i = 0; i < members.count; i++)
    if (ty_is_unlifted(arena, members.items[i]->type))
      lower_levels(arena, members.items[i]->type, checker->level);
  for (size_t i = 0; i < members.count; i++)
    quantify_unknowns(checker, members.items[i]->type, &group->variables);
  group->finished = true;
  if (group->variables.count == 0)
    return;

  TyVector context =
      restricted ? (TyVector){0} : quantify_constraints(checker, group, first_wanted);
  for (size_t i = 0; i < members.count; i++)
    members.items[i]->type = ty_forall(arena, group->variables, context, members.items[i]->type);
  for (size_t i = 0; i < group->inner_uses.count; i++)
    group->inner_uses.items[i]->dictionaries = group->params;
  if (members.items[0]->kind == SYMBOL_LOCAL)
    VECTOR_PUSH(arena, &checker->local_generalisations, group);
}
