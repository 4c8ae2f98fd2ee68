// Type inference: the state that its files share, and what they call in one another.
//
// Checking is bidirectional. Every term is checked against an expected type, which is an unknown
// where nothing is expected, and comes back as a node of the typed tree.
#ifndef FRONTEND_SOURCE_INFER_CHECKER_H
#define FRONTEND_SOURCE_INFER_CHECKER_H

#include "frontend/source/infer/tree.h"
#include "frontend/source/infer/unify.h"
#include "frontend/source/module_set.h"

typedef enum {
#define TYPE(id, module, name) KNOWN_##id,
#define VALUE(id, module, name) KNOWN_##id,
#include "frontend/source/infer/known.def"
#undef TYPE
#undef VALUE
  KNOWN_COUNT
} Known;

typedef struct EntityTyping {
  Symbol *symbol; // A value's.
  TyCon *tycon;   // A type's or a class's.
  Ty *variable;   // A type variable's.
  Ty *kind;       // Of the last two.
} EntityTyping;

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
} Generalisation;

typedef struct {
  Span span;
  const char *message;
  size_t serial;
  bool may_be_fallout; // Dropped if its definition also has an error that is not.
} Fault;

// A type annotation that has not been applied yet.
typedef struct {
  Span span;
  Ty *written, *actual;
} Annotation;

// What is noted while the left side of a rule is checked.
typedef struct {
  TyVector unknowns;
  VECTOR(Annotation) annotations;
} RuleNotes;

// A value for C to call.
typedef struct {
  const ForeignDecl *decl;
  Symbol *symbol;
} ForeignExport;

typedef struct {
  Arena *arena;
  ModuleSet *modules;
  size_t checked_count; // How many of the modules are done.
  Module *module;       // The one at hand.
  Module *main_module;  // The one whose `main` is to be run, or null.

  int level;
  unsigned clock; // Ticks whenever a scope for dictionaries opens.
  Assumptions assumptions;
  TyVector refined;       // The leaves that those equalities refine.
  bool has_refined_outer; // A variable has had different types in different parts of its scope.
  EvidenceVector wanted;
  size_t improvement_count; // How many unknowns the constraint solver has solved.
  int outermost_use;        // The lowest `level` of the locals that the binding at hand uses.
  VECTOR(Generalisation *) local_generalisations; // In the order of their ends.
  RuleNotes *rule_notes;
  VECTOR(struct NotedMatch *) matches; // For check_coverage.
  bool in_generated_code;
  VECTOR(Fault) faults; // Found and not yet reported.
  bool tainted; // The definition at hand has, or uses what has, an error that may hide types.

  Ty *lifted_kind, *unlifted_kind, *constraint_kind;
  TyVector unknown_kinds;
  Ty *primitives[PRIMITIVE_COUNT]; // With no arguments.
  Entity *known[KNOWN_COUNT];

  // What desugaring needs besides the symbols.
  Node *main;
  VECTOR(TypedRule *) rules;
  VECTOR(ForeignExport) exports;
  SymbolVector checked; // The top-level symbols that were checked though nothing asked for them.
} Checker;

// What to restore at the end of a scope for type variables and dictionaries.
typedef struct {
  int level;
  Assumptions assumptions;
} Enclosing;

// The variables of patterns, and the bindings that their lazy parts leave for the body.
typedef struct {
  ShapeVector variables; // Each is a SHAPE_NAMED.
  EquationVector lazy;
} Bound;

// modules.c

// Makes a checker that has seen no module yet.
Checker *checker_new(ModuleSet *modules);

// Checks the modules that were loaded since the last call. Of the library's definitions, those with
// a signature wait for symbol_value. Errors wait for report_faults.
void check_new_modules(Checker *checker);

// Returns the definition of a top-level symbol other than a foreign import, checking it if need be.
Node *symbol_value(Checker *checker, Symbol *symbol);

// environment.c

// Returns inference's part of an entity.
EntityTyping *typing_of(Checker *checker, Entity *entity);

// Returns the symbol of a value; a local's must have been bound, unless it has a signature.
Symbol *symbol_of(Checker *checker, Entity *entity);

// Gives an entity a new symbol.
Symbol *bind_symbol(Checker *checker, Entity *entity, Ty *type);

// Makes a top-level symbol that no name refers to.
Symbol *global_new(Checker *checker, Module *module, Name name, Span span, Ty *type);

// Returns a library entity, or null if its module is not loaded.
Entity *find_known(Checker *checker, Known known);

// Each returns a library entity that must be there.
Symbol *known_symbol(Checker *checker, Known known);
Ty *known_type(Checker *checker, Known known);

// Returns a library type or class applied to two types.
Ty *known_pair(Checker *checker, Known known, Ty *first, Ty *second);

// Tells whether the type's head is that library type.
bool is_known_type(Checker *checker, Ty *type, Known known);

// Returns Int for Int#, and so on; or null if the type has no box.
Ty *boxed_type(Checker *checker, Ty *type);

// Returns the constructor of such a type.
Symbol *box_constructor(const Ty *box);

// Each of these returns a type.
Ty *unknown_type(Checker *checker);
Ty *unknown_lifted_type(Checker *checker);
Ty *list_type(Checker *checker, Ty *element);
Ty *string_type(Checker *checker);

// Returns a method at the dictionary `evidence`, for code that the compiler writes.
Node *method_node(Checker *checker, Known method, Evidence *evidence, Span span);

// Wants the dictionary of a method's class at a type.
Evidence *want_class_of(Checker *checker, Known method, Ty *type, Span span, const char *cause);

// faults.c

// Notes an error.
void fault(Checker *checker, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Unifies what the place expects with what stands there, and notes an error if they differ.
bool expect_type(Checker *checker, Span span, Ty *expected, Ty *found);

// Notes that unifying those two has failed.
void fault_mismatch(Checker *checker, Span span, Ty *expected, Ty *found, Clash clash);

// Notes that a number without a # stands where an unlifted value is expected.
void fault_boxed_literal(Checker *checker, Span span, Ty *expected);

// Each notes why a wanted constraint stays unsolved.
void fault_no_instance(Checker *checker, const Evidence *wanted);
void fault_ambiguous(Checker *checker, const Evidence *wanted);
void fault_not_coercible(Checker *checker, const Evidence *wanted, Clash clash);
void fault_unequal(Checker *checker, const Evidence *wanted, Clash clash);

// Drops the fallout among the faults from `first` on; tells whether any others are among them.
bool drop_fallout(Checker *checker, size_t first);

// Prints the errors in order of position, and tells whether the program is still free of any.
bool report_faults(Checker *checker);

// kinds.c

// Returns the variables that ENTITY_TYPE_VARIABLEs stand for.
TyVector type_variables_of(Checker *checker, EntityVector entities);

// Returns a kind that default_kinds will make `*` if nothing else has settled it by then.
Ty *unknown_kind(Checker *checker);
void default_kinds(Checker *checker);

// Makes a type's kind polymorphic in the unknowns that are left in it.
void generalise_kind(Checker *checker, Entity *type);

// Returns how many type arguments the last parameter of a class takes.
size_t last_parameter_arity(Checker *checker, Entity *class_entity);

// Translates a type of the given kind; a null kind accepts the lifted and the unlifted.
Ty *read_type(Checker *checker, const TypeExpr *type, Ty *kind);

// Translates constraints.
TyVector read_context(Checker *checker, TypeExprVector context);

// Translates the complete type of a value.
Ty *read_signature(Checker *checker, const TypeExpr *type);

// declarations.c

// Infers the kinds of types and classes, and makes their constructors and selectors.
void declare_types(Checker *checker, EntityVector group);

// Returns the type constructor or the class that an entity names.
TyCon *tycon_of(Checker *checker, Entity *entity);

// Each returns the definition of a symbol of its kind.
Node *field_value(Checker *checker, const Symbol *field);
Node *constructor_value(Checker *checker, Symbol *constructor);
Node *selector_value(Checker *checker, const Symbol *selector);

// instances.c

// Adds a module's instances to their classes, and infers the contexts of the derived ones.
void declare_instances(Checker *checker, Module *module);

// Makes an instance of a class, and its dictionary. Returns null after noting a conflict.
Instance *add_instance(Checker *checker, Module *module, InstanceDecl *decl, TyVector variables,
                       Ty *constraint);

// Returns a superclass or the type of a method, at the instance's types.
Ty *instance_field_type(Arena *arena, const Instance *instance, const Symbol *selector);

// Returns the definition of a method that its instance does not write out.
Node *inherited_method(Checker *checker, const Symbol *method);

// Returns an instance's version of the method that `selector` takes.
Symbol *instance_method(Checker *checker, Instance *instance, const Symbol *selector);

// Returns the definition of an instance's dictionary.
Node *instance_value(Checker *checker, Instance *instance);

// deriving.c

// Returns the last type in the head of an instance that a deriving clause asks for, or null.
TypeExpr *derived_type(Checker *checker, const InstanceDecl *decl);

// Finds the `source` of an instance with STRATEGY_NEWTYPE, and tells whether there is one.
bool find_derivation_source(Checker *checker, Instance *instance);

// Infers the contexts of those instances that come from deriving clauses.
void infer_contexts(Checker *checker, InstanceVector instances);

// assumptions.c

// Returns the class of a constraint, or null if a variable or an unknown stands in its place.
TyCon *class_of(Arena *arena, Ty *constraint);

// Returns the superclass at an index, for the types of a constraint that has a class.
Ty *superclass_of(Arena *arena, Ty *constraint, size_t index);

// Makes a dictionary parameter whose scope opened at the given time.
Evidence *parameter_new(Checker *checker, Ty *constraint, Span span, unsigned opened_at);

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

// dependencies.c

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
// that it is compared with. If they differ otherwise, `clash` may be filled in.
Fit are_coercible(Checker *checker, Ty *left, Ty *right, bool guess, Clash *clash);

// Makes the instance of Typeable for a type constructor on its own, unless there is one.
void provide_typeable(Checker *checker, Ty *constraint);

// solve.c

// Asks for a dictionary, which a later simplify_wanted or settle_wanted supplies.
Evidence *want(Checker *checker, Ty *constraint, Span span, const char *cause);

// Unifies two types, and wants the equalities that have to wait. If it fails, it fills in `clash`.
bool equate(Checker *checker, Span span, Ty *expected, Ty *found, Clash *clash);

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
// the scope of a local equality. At the end of a module, level -1 also gives up waiting for the
// unknowns of a Coercible.
void force_wanted(Checker *checker, size_t first, int level);

// defaulting.c

// Gives default types to the unknowns that only numeric and other standard classes constrain.
void apply_defaults(Checker *checker);

// Solves all that is wanted, by defaulting if need be, and notes an error for what is left.
void settle_wanted(Checker *checker);

// polymorphism.c

// Enters and leaves a scope for type variables and dictionaries. Code that may or may not enter
// some, as a pattern does, is left by way of current_scope.
Enclosing current_scope(const Checker *checker);
Enclosing enter_scope(Checker *checker);
void leave_scope(Checker *checker, Enclosing enclosing);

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

// Checks a condition, and returns a match on it with no rows yet, and the shape True.
Node *check_condition(Checker *checker, const Term *condition, Ty *result, Shape **true_shape);

// patterns.c

// Checks a pattern, binds its variables, and appends them to `bound`. It enters a scope for each
// constructor that brings types or constraints with it, which the caller leaves.
Shape *check_pattern(Checker *checker, const Pat *pat, Ty *expected, Bound *bound);

// Puts the lazy bindings in `*hole`, and returns the place of the body that they scope over.
Node **bind_lazy_parts(Checker *checker, const Bound *bound, Node **hole, Ty *result);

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
Symbol *select_lazily(Checker *checker, Shape *shape, ShapeVector variables, Node *value,
                      EquationVector *equations);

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
