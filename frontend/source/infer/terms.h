// Checking terms, patterns and bindings.
//
// Checking is bidirectional. Every term is checked against an expected type, which is an unknown
// where nothing is expected, and comes back as a node of the typed tree. A construct whose body is
// checked later leaves a *hole* for it: the address of the child that is still null.
#ifndef FRONTEND_SOURCE_INFER_TERMS_H
#define FRONTEND_SOURCE_INFER_TERMS_H

#include "frontend/source/infer/checker.h"

// Definitions without signatures that were inferred together, and so share their quantifiers.
typedef struct Generalisation {
  SymbolVector members;
  bool finished;
  unsigned opened_at; // The checker's clock when inference began.
  TyVector variables;
  EvidenceVector params;
  NodeVector lambdas;           // Those that bind `params`.
  NodeVector inner_uses, uses;  // From within the definitions, and from outside them.
  VECTOR(Ty **) instantiations; // What each of `uses` chose for the variables.
  bool overloads_pattern;       // See Note [Overloaded pattern bindings].
  Ty **first_choice;            // If so, what the first use chose.
} Generalisation;

// What to restore at the end of a scope for type variables and dictionaries.
typedef struct {
  int level;
  Assumptions assumptions;
} SavedScope;

// The variables of patterns, and the bindings that their lazy parts leave for the body.
typedef struct {
  TypedPatVector variables; // Each is a TYPED_PAT_NAMED.
  LetBindingVector lazy;
} PatternBinders;

// polymorphism.c

// Enters and leaves a scope for type variables and dictionaries. Code that may or may not enter
// some, as a pattern does, is left by way of current_scope.
SavedScope current_scope(const Checker *checker);
SavedScope enter_scope(Checker *checker);
void leave_scope(Checker *checker, SavedScope enclosing);

// Returns the body of a quantified type at new variables, and appends the dictionaries that it is
// given to `params`. The caller has entered a scope for them.
Ty *skolemise(Checker *checker, Ty *type, Span span, EvidenceVector *params);

// Does the same for a signature, whose own variables stay as they are, since its body can name
// them.
Ty *open_signature(Checker *checker, Ty *type, Span span, EvidenceVector *params);

// Returns so many new unknowns.
Ty **fresh_unknowns(Checker *checker, size_t count);

// What the quantifiers of a type were instantiated with, in their order.
typedef struct {
  TyVector types;
  EvidenceVector dictionaries;
} Instantiation;

// Returns the body of a quantified type at new unknowns, and wants its context.
Ty *instantiate(Checker *checker, Ty *type, Span span, const char *cause, Instantiation *chosen);

// Returns a use of a symbol, with its outer quantifiers instantiated. If they were written, their
// unknowns are stored in `specified`.
Node *use_symbol(Checker *checker, Symbol *symbol, Span span, TyVector *specified);

// Turns the type's unknowns that are deeper than the current level into variables; appends them.
void quantify_unknowns(Checker *checker, Ty *type, TyVector *variables);

// Quantifies the members' types, and over the constraints that were wanted from `first_wanted` on
// unless the monomorphism restriction applies.
void generalise(Checker *checker, Generalisation *group, size_t first_wanted, bool restricted);

// monomorphise.c

// Removes the quantifiers of local definitions that all their uses instantiate alike.
void drop_needless_polymorphism(Checker *checker);

// terms.c

// Checks a term, against a type that may be quantified.
Node *check_term(Checker *checker, const Term *term, Ty *expected);

// Checks equations or a lambda; without parameters, a right side. `name` is for messages, and is
// null for a lambda or a pattern.
Node *check_clauses(Checker *checker, ClauseVector clauses, Ty *expected, Span span, Name name);

// Checks a literal, of a term or a pattern.
Node *check_literal(Checker *checker, const Literal *literal, Span span, Ty *expected);

// Returns a number as the nearest Double# or Float#.
Atom real_atom(Arena *arena, const Literal *literal, Primitive primitive);

// Returns a string.
Node *string_node(Checker *checker, const char *bytes, size_t length, Span span);

// application.c

// Checks a name, an annotated term, or an application.
Node *check_application(Checker *checker, const Term *term, Ty *expected);

// Checks (+ a).
Node *check_section(Checker *checker, const Term *term, Ty *expected);

// Returns the type as a function, solving it if it is unknown; or null if it cannot be one.
Ty *expect_function(Checker *checker, Span span, Ty *type);

// statements.c

// Each checks one kind of term.
Node *check_do(Checker *checker, const Term *term, Ty *expected);
Node *check_comprehension(Checker *checker, const Term *term, Ty *expected);

// Checks a clause's guards, bodies and `where`.
Node *check_right_side(Checker *checker, const Clause *clause, Ty *expected);

// Checks a condition, and returns a match on it with no rows yet, and the pattern True.
Node *check_condition(Checker *checker, const Term *condition, Ty *result, TypedPat **true_pattern);

// patterns.c

// Checks a pattern, binds its variables, and appends them to `bound`. It enters a scope for each
// constructor that brings types or constraints with it, which the caller leaves.
TypedPat *check_pattern(Checker *checker, const Pat *pat, Ty *expected, PatternBinders *bound);

// Puts the lazy bindings in `*hole`, and returns the place of the body that they scope over.
Node **bind_lazy_parts(Checker *checker, const PatternBinders *bound, Node **hole, Ty *result);

// Notes an error unless the symbol's type is lifted, or can be made so.
void require_lifted(Checker *checker, const Symbol *symbol, const char *place);

// Enters the scope of what a constructor proves about `type`, and stores the types that its
// existentials stand for in `hidden`. Returns false if it builds no value of that type.
bool enter_constructor(Checker *checker, const Symbol *constructor, const Ty *type, Ty **hidden);

// coverage.c

// Keeps a match that the user wrote for check_coverage, if there are to be warnings about it.
void note_match(Checker *checker, const Node *match, const char *subject);

// Warns of the matches that miss a value, and of the rows that no value reaches.
void check_coverage(Checker *checker);

// lazy_patterns.c

// Appends equations that give each of `variables` its part of `value`, matching on first use.
// Returns the symbol whose evaluation performs the match; null if that is the only variable.
Symbol *select_lazily(Checker *checker, TypedPat *pattern, TypedPatVector variables, Node *value,
                      LetBindingVector *equations);

// bindings.c

// Puts local bindings, which may be null, in `*hole`, and returns the place of their body.
Node **check_bindings(Checker *checker, const Bindings *bindings, Node **hole, Ty *result);

// Infers top-level definitions without signatures, and gives their symbols values.
void infer_top_level(Checker *checker, const Cluster *cluster);

// Tells whether the cluster is the definition of one variable that has a signature.
bool has_signature(const Cluster *cluster);

// Returns the symbol of such a cluster, or null for any other.
Symbol *signed_symbol(Checker *checker, const Cluster *cluster);

// Checks a symbol's equations against its signature.
Node *check_signed(Checker *checker, const Symbol *symbol, const Definition *definition);

// rules.c

// Marks the methods on a rule's left side as `named_by_rule`.
void note_rule_methods(Checker *checker, const Term *left);

// Checks a rule, and adds it to `rules` unless it cannot be applied safely.
void check_rule(Checker *checker, const RuleDecl *decl);

#endif
