// Checks RULES pragmas.
//
// Core has no types to match on, so a rule applies wherever its left side's calls and dictionaries
// are found. That is wrong if the rule was stated at a narrower type than those imply:
//
//   describe :: a -> String
//   {-# RULES "describe/Int" forall (x :: Int). describe x = "an Int" #-}
//
// So the left side is first inferred without its annotations, and a copy of its unknowns is taken.
// The originals go on to learn all that the rule says, and the copies only what its dictionaries
// prove. If the originals have learnt more, the rule is ignored.
#include "frontend/source/infer/constraints/constraints.h"
#include "frontend/source/infer/declare/declare.h"
#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/terms.h"

// The types of the left side as the matcher will see them.
typedef struct {
  TyVector originals, copies;
  EvidenceVector dictionaries;
  TyVector constraints; // Of the dictionaries, in terms of the copies.
} Erased;

void note_rule_methods(Checker *checker, const Term *left) {
  if (left->kind == TERM_NAME && left->name.entity->kind == ENTITY_METHOD) {
    symbol_of(checker, left->name.entity)->named_by_rule = true;
  } else if (left->kind == TERM_TYPED) {
    note_rule_methods(checker, left->typed.term);
  } else if (left->kind == TERM_APPLY) {
    note_rule_methods(checker, left->apply.function);
    for (size_t i = 0; i < left->apply.args.count; i++)
      note_rule_methods(checker, left->apply.args.items[i]);
  }
}

// Only a polymorphic parameter has its annotation at once, since it could not be inferred.
static Symbol *bind_parameter(Checker *checker, Entity *param) {
  Ty *written = param->signature ? read_signature(checker, param->signature) : NULL;
  if (written && ty_view(checker->arena, written)->kind == TY_FORALL)
    return bind_symbol(checker, param, written);
  Symbol *symbol = bind_symbol(checker, param, unknown_type(checker));
  if (written)
    VECTOR_PUSH(checker->arena, &checker->rule_notes->annotations,
                (PendingAnnotation){param->span, written, symbol->type});
  return symbol;
}

static Erased copy_unknowns(Checker *checker, TyVector unknowns, size_t first_wanted) {
  Arena *arena = checker->arena;
  Erased erased = {0};
  for (size_t i = 0; i < unknowns.count; i++)
    if (!unknowns.items[i]->link) {
      VECTOR_PUSH(arena, &erased.originals, unknowns.items[i]);
      VECTOR_PUSH(arena, &erased.copies, unknown_type(checker));
    }
  for (size_t i = first_wanted; i < checker->wanted.count; i++) {
    Evidence *wanted = checker->wanted.items[i];
    VECTOR_PUSH(arena, &erased.dictionaries, wanted);
    VECTOR_PUSH(arena, &erased.constraints,
                ty_substitute(arena, wanted->constraint, erased.originals, erased.copies.items));
  }
  return erased;
}

// Teaches a constraint what finding these instances in a call proves about its type.
static void learn_from(Checker *checker, Evidence *evidence, Ty *constraint) {
  Arena *arena = checker->arena;
  evidence = evidence_follow(evidence);
  if (evidence->kind != EVIDENCE_INSTANCE)
    return;
  const Instance *instance = evidence->instance;
  Ty **values = NEW_ARRAY(arena, Ty *, instance->variables.count);
  for (size_t i = 0; i < instance->variables.count; i++)
    values[i] = unknown_type(checker);
  Mismatch mismatch;
  unify(arena, constraint, ty_substitute(arena, instance->constraint, instance->variables, values),
        &mismatch);
  for (size_t i = 0; i < instance->context.count; i++)
    learn_from(checker, evidence->context.items[i],
               ty_substitute(arena, instance->context.items[i], instance->variables, values));
}

// Tells whether the rule, which is polymorphic in `variables`, holds at every type it can match.
static bool is_general_enough(Checker *checker, const Erased *erased, TyVector variables) {
  for (size_t i = 0; i < erased->dictionaries.count; i++)
    learn_from(checker, erased->dictionaries.items[i], erased->constraints.items[i]);
  Ty **values = NEW_ARRAY(checker->arena, Ty *, variables.count);
  for (size_t i = 0; i < erased->originals.count; i++)
    if (ty_fit(checker->arena, variables, values, erased->originals.items[i],
               erased->copies.items[i]) != FITS)
      return false;
  return true;
}

// Makes a parameter of each dictionary of the left side that no instance supplies.
static const Given *quantify_dictionaries(Checker *checker, TypedRule *rule,
                                          EvidenceVector dictionaries) {
  size_t first = checker->wanted.count;
  for (size_t i = 0; i < dictionaries.count; i++)
    VECTOR_PUSH(checker->arena, &checker->wanted, dictionaries.items[i]);
  simplify_wanted(checker, first);
  const Given *givens = NULL;
  for (size_t i = first; i < checker->wanted.count; i++) {
    Evidence *wanted = checker->wanted.items[i];
    Evidence *param = parameter_new(checker, wanted->constraint, rule->decl->span, 0);
    solve_with(wanted, param);
    givens = add_given(checker, givens, param);
    VECTOR_PUSH(checker->arena, &rule->params, param->parameter.symbol);
  }
  checker->wanted.count = first;
  return givens;
}

static void solve_from(Checker *checker, const Given *givens, size_t first_wanted) {
  simplify_wanted(checker, first_wanted);
  for (size_t i = first_wanted; i < checker->wanted.count; i++) {
    Evidence *given = find_given(checker, givens, checker->wanted.items[i]->constraint);
    if (given)
      solve_with(checker->wanted.items[i], given);
  }
}

static Erased check_sides(Checker *checker, TypedRule *rule) {
  const RuleDecl *decl = rule->decl;
  size_t first_wanted = checker->wanted.count;
  SavedScope enclosing = enter_scope(checker);
  RuleNotes notes = {0};
  checker->rule_notes = &notes;
  for (size_t i = 0; i < decl->type_variables.count; i++)
    typing_of(checker, decl->type_variables.items[i])->variable =
        ty_unknown(checker->arena, checker->level, true);
  for (size_t i = 0; i < decl->params.count; i++)
    bind_parameter(checker, decl->params.items[i]);
  Ty *type = unknown_type(checker);
  rule->left = check_term(checker, decl->left, type);
  checker->rule_notes = NULL;
  Erased erased = copy_unknowns(checker, notes.unknowns, first_wanted);
  for (size_t i = 0; i < notes.annotations.count; i++) {
    PendingAnnotation annotation = notes.annotations.items[i];
    expect_type(checker, annotation.span, annotation.actual, annotation.written);
  }
  checker->wanted.count = first_wanted;
  rule->right = check_term(checker, decl->right, type);
  leave_scope(checker, enclosing);
  return erased;
}

void check_rule(Checker *checker, const RuleDecl *decl) {
  Arena *arena = checker->arena;
  size_t first_wanted = checker->wanted.count, error_count = checker->errors.count;
  TypedRule *rule = NEW(arena, TypedRule);
  *rule = (TypedRule){.decl = decl, .module = checker->module};
  Erased erased = check_sides(checker, rule);
  solve_from(checker, quantify_dictionaries(checker, rule, erased.dictionaries), first_wanted);
  for (size_t i = 0; i < decl->params.count; i++)
    VECTOR_PUSH(arena, &rule->params, symbol_of(checker, decl->params.items[i]));
  TyVector variables = {0};
  for (size_t i = 0; i < erased.originals.count; i++)
    quantify_unknowns(checker, erased.originals.items[i], &variables);
  if (checker->errors.count > error_count)
    return;
  if (checker->module->in_library || is_general_enough(checker, &erased, variables))
    VECTOR_PUSH(arena, &checker->rules, rule);
  else
    report_warning(checker->modules->diagnostics, decl->span,
                   "rule \"%s\" is ignored: it narrows a type that no class instance pins\n"
                   "rules tell types apart only by their dictionaries",
                   decl->name);
}
