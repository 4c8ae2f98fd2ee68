// The constraint solver. Checking a term produces *wanted* constraints, and the solver finds the
// evidence for each from the *given* ones and the instances. solve.c is the place to start.
#ifndef FRONTEND_SOURCE_INFER_CONSTRAINTS_CONSTRAINTS_H
#define FRONTEND_SOURCE_INFER_CONSTRAINTS_CONSTRAINTS_H

#include "frontend/source/infer/checker.h"

// The dictionaries that are in scope, superclasses included, innermost first.
typedef struct Given {
  Evidence *evidence;
  const struct Given *next;
  bool is_open; // Its class was not known when it was assumed, so its superclasses are missing.
} Given;

// That two types are equal, in the scope of a GADT pattern or of `a ~ b =>`. Innermost first.
typedef struct LocalEquality {
  Ty *left, *right;
  int level;
  const struct LocalEquality *next;
} LocalEquality;

// assumptions.c

// Returns the class of a constraint, or null if a variable or an unknown stands in its place.
TyCon *class_of(Arena *arena, Ty *constraint);

// Returns the superclass at an index, for the types of a constraint that has a class.
Ty *superclass_of(Arena *arena, Ty *constraint, size_t index);

// Makes a dictionary parameter whose scope opened at the given time.
Evidence *parameter_new(Checker *checker, Ty *constraint, Span span, unsigned opened_at);

// Returns the body of `forall a. C a` and appends the variables, or returns any other constraint.
Ty *without_quantifiers(Arena *arena, Ty *constraint, TyVector *variables);

// Tells how well a given, apart from its superclasses, fits a constraint.
Fit given_fit(Arena *arena, const Given *given, Ty *constraint);

// Returns the givens with one more, and its superclasses.
const Given *add_given(Checker *checker, const Given *givens, Evidence *evidence);

// Returns the given dictionary for a constraint, or null.
Evidence *find_given(Checker *checker, const Given *givens, Ty *constraint);

// Assumes a constraint for the rest of the scope, and returns its parameter.
Evidence *assume(Checker *checker, Ty *constraint, Span span);

// Assumes that two types are equal, likewise. Returns false if they can never be.
bool assume_equal(Checker *checker, Ty *left, Ty *right);

// Makes these the assumptions in force.
void set_assumptions(Checker *checker, Assumptions assumptions);

// Returns a unifier that postpones what the assumptions in force do not yet decide.
Unifier local_unifier(Checker *checker);

// Returns the fewest constraints that imply all the given ones.
TyVector minimal_context(Checker *checker, TyVector constraints);

// solve.c

// Asks for a dictionary, which a later simplify_wanted or settle_wanted supplies.
Evidence *want(Checker *checker, Ty *constraint, Span span, const char *cause);

// Unifies two types, and wants the equalities that have to wait. If it fails, it fills in
// `mismatch`.
bool equate(Checker *checker, Span span, Ty *expected, Ty *found, Mismatch *mismatch);

// Tells whether `general` fits wherever `special` does.
bool instance_covers(Arena *arena, const Instance *general, const Instance *special);

// Tells how well the instance that best fits a constraint does so.
Fit instance_fit(Checker *checker, Ty *constraint);

// Asks for a superclass of the instance that is being built.
Evidence *want_superclass(Checker *checker, Ty *constraint, Span span, const char *cause);

// Records that `evidence` is `solution`.
void solve_with(Evidence *evidence, Evidence *solution);

// Solves what it can of the constraints that were wanted from index `first` on, and keeps the rest.
void simplify_wanted(Checker *checker, size_t first);

// Does the same, but no longer waits for the unknowns from `level` on to be solved from outside
// the scope of a local equality. LAST_CHANCE also gives up waiting for those of a Coercible.
enum { LAST_CHANCE = -1 };
void force_wanted(Checker *checker, size_t first, int level);

// functional_dependencies.c

// Solves what unknowns of a wanted constraint the functional dependencies decide, going by the
// givens, the instances and the other constraints that wait from index `first` on.
void improve(Checker *checker, Ty *constraint, size_t first);

// Notes an error if a new instance and an earlier one break a functional dependency.
void check_consistency(Checker *checker, const Instance *instance);

// Notes an error if the context constrains one of the variables that `body` does not determine.
void require_determined(Checker *checker, Span span, TyVector variables, TyVector context,
                        Ty *body);

// built_in_classes.c

// Tells whether the types differ only in newtypes. With `guess`, an unknown is taken to be the type
// that it is compared with. If they differ otherwise, `mismatch` may be filled in.
Fit are_coercible(Checker *checker, Ty *left, Ty *right, bool guess, Mismatch *mismatch);

// Makes the instance of Typeable for a type constructor on its own, unless there is one.
void provide_typeable(Checker *checker, Ty *constraint);

// defaulting.c

// Gives default types to the unknowns that only numeric and other standard classes constrain.
void apply_defaults(Checker *checker);

// Tells whether a constraint that is wanted from there on has an unknown with no default, which is
// in the types of only some of these variables.
bool would_be_ambiguous(Checker *checker, SymbolVector members, size_t first_wanted);

// Solves all that is wanted, by defaulting if need be, and notes an error for what is left.
void settle_wanted(Checker *checker);

#endif
