// The state of type inference, and what it knows of each name.
//
// Inference is Hindley-Milner with type classes, and writes a typed tree (tree.h) in which
// dictionaries are explicit. Its parts are declare/ for types, classes and instances, terms.h for
// code, constraints/ for the solver, and errors.h. These are the words that they use:
//
//   unknown      A unification variable: a type that is yet to be found, shown as t0, t1, ...
//   variable     A rigid or skolem variable: the `a` of a signature, inside the definition.
//   level        How many scopes are open. Each unknown and variable records its own, which tells
//                what may be generalised and what would escape (unify.c).
//   wanted       A constraint that some use needs: `show x` wants `Show t0`.
//   given        A constraint that may be assumed, from a signature or a matched constructor.
//   evidence     How to get the dictionary for a constraint.
//   refinement   What a GADT match has shown a variable to be (constraints/assumptions.c).
//   entity       What a name refers to, as resolution sees it.
//   symbol       A value as inference sees it, with its type. The compiler makes some up.
#ifndef FRONTEND_SOURCE_INFER_CHECKER_H
#define FRONTEND_SOURCE_INFER_CHECKER_H

#include "frontend/source/infer/tree.h"
#include "frontend/source/infer/unify.h"
#include "frontend/source/module_set.h"

// The library's entities that the compiler itself names.
typedef enum {
#define TYPE(id, module, name) KNOWN_##id,
#define VALUE(id, module, name) KNOWN_##id,
#include "frontend/source/infer/known.def"
#undef TYPE
#undef VALUE
  KNOWN_COUNT
} Known;

// What inference has found out about an entity.
typedef struct EntityTyping {
  Symbol *symbol; // A value's.
  TyCon *tycon;   // A type's or a class's.
  Ty *variable;   // A type variable's.
  Ty *kind;       // Of the last two.
} EntityTyping;

typedef struct {
  Span span;
  const char *message;
  size_t serial;        // The order in which it was found.
  bool may_be_spurious; // Dropped if its definition also has an error that is certainly real.
} TypeError;

// A type annotation that has not been applied yet.
typedef struct {
  Span span;
  Ty *written, *actual;
} PendingAnnotation;

// What is noted while the left side of a rule is checked.
typedef struct {
  TyVector unknowns;
  VECTOR(PendingAnnotation) annotations;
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

  // The place that is being checked.
  int level;
  Assumptions assumptions;
  TyVector refined;  // The leaves that its equalities refine.
  int outermost_use; // The lowest `level` of the locals that the binding at hand has used so far.
  RuleNotes *rule_notes;  // Null outside the left side of a rule.
  bool in_generated_code; // Which gets no warnings.
  bool depends_on_error;  // The definition has, or uses what has, an error that may hide types.

  // Work that waits for more to be known.
  EvidenceVector wanted;
  TyVector unknown_kinds;
  VECTOR(struct Generalisation *) local_generalisations; // In the order of their ends.
  TyVector alike;                      // Pairs that are made equal if nothing else decides them.
  VECTOR(struct NotedMatch *) matches; // For check_coverage.
  VECTOR(TypeError) errors;            // Found and not yet reported.

  // Counters, which only go up.
  unsigned clock; // Scopes opened. Of two that are open at once, the inner has the later time.
  size_t improvement_count; // Unknowns that the solver has solved.

  // Types and entities that are needed all the time.
  Ty *lifted_kind, *unlifted_kind, *constraint_kind;
  Ty *primitives[PRIMITIVE_COUNT]; // With no arguments.
  Entity *known[KNOWN_COUNT];

  // What desugaring needs besides the symbols.
  Node *main;
  VECTOR(TypedRule *) rules;
  VECTOR(ForeignExport) exports;
  SymbolVector checked;   // The top-level symbols that were checked though nothing asked for them.
  bool has_refined_outer; // Some variable has different types in different parts of its scope.
} Checker;

// modules.c

// Makes a checker that has seen no module yet.
Checker *checker_new(ModuleSet *modules);

// Checks the modules that were loaded since the last call. Of the library's definitions, those with
// a signature wait for symbol_value. Errors wait for report_type_errors.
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

#endif
