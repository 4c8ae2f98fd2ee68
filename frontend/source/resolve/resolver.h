// What the parts of name resolution share.
#ifndef FRONTEND_SOURCE_RESOLVE_RESOLVER_H
#define FRONTEND_SOURCE_RESOLVE_RESOLVER_H

#include "frontend/source/build.h"
#include "frontend/source/module_set.h"
#include "frontend/source/syntax/parsed.h"

typedef enum { VALUES, TYPES } Namespace;
enum { NAMESPACE_COUNT = TYPES + 1 };

// A variable or a type variable that is in scope.
typedef struct Local {
  Entity *entity;
  struct Local *shadowed;
  size_t depth; // Its place in the stack.
  bool used;
} Local;

typedef struct {
  Arena *arena;
  Arena *scratch; // Released when the module is done.
  Diagnostics *diagnostics;
  ModuleSet *set;
  Module *module;

  Map locals[NAMESPACE_COUNT]; // From a Name to the innermost Local.
  VECTOR(Local *) stack;
  size_t scope_start;           // Locals from here on are bound together, so their names differ.
  Map globals[NAMESPACE_COUNT]; // Unqualified names that have been looked up already.

  Definition *binding_for;          // The pattern definition whose pattern is being read, or null.
  bool binding_globally;            // It is at the top level.
  EntityVector *implicit_variables; // Gathers free type variables; they are errors if it is null.
  EntityVector *mentioned_types;    // Gathers this module's types that are used, if not null.

  bool has_cycle; // Of synonyms or superclasses, which inference would follow for ever.
} Resolver;

// What close_scope needs to undo open_scope.
typedef struct {
  size_t depth, outer_start;
} Scope;

// Scopes: scope.c.

// Between these two, bound names shadow those outside and may not repeat.
Scope open_scope(Resolver *resolver);
void close_scope(Resolver *resolver, Scope scope);

// Each puts entities in the innermost scope, and reports one whose name is already there.
void bind_local(Resolver *resolver, Entity *entity);
void bind_locals(Resolver *resolver, EntityVector entities);

// Makes the entity one of the module's own, or returns false after reporting that its name is
// taken.
bool define_global(Resolver *resolver, Entity *entity);

// Returns what the innermost scope itself binds under a name, or null.
Entity *bound_in_scope(const Resolver *resolver, Name name);

// Each sets the reference's entity and returns it, or returns null after reporting why it cannot.
// A field's label is global, so no local variable hides it.
Entity *resolve_reference(Resolver *resolver, Namespace space, Reference *reference);
Entity *resolve_global(Resolver *resolver, Namespace space, Reference *reference);

// Returns the one top-level entity that a name means, or null if there is none or are several.
Entity *find_global(const Resolver *resolver, Namespace space, Name qualifier, Name name);

// Returns a name of the library's that syntax stands for, or a failure after reporting its absence.
Term *syntax_function(Resolver *resolver, Span span, const char *module, const char *name);

// Each returns a map from names to entities.
Map *definitions_of(Module *module, Namespace space);
Map *exports_of(Module *module, Namespace space);

// Imports and exports: interface.c.

// Checks each import's list.
void resolve_imports(Resolver *resolver);

// Works out what the module exports.
void resolve_exports(Resolver *resolver);

// Returns what an import brings into scope under a name, qualified or not, or null.
Entity *imported_by(const Import *import, Namespace space, Name name);

// Advice: unknown.c.

// Counts an error about a doubtful name without showing it, and tells whether the name was one.
bool is_excused(Resolver *resolver, Name name);

// Tells whether to search for advice, which is too slow to do for each of very many errors.
bool worth_advising(const Resolver *resolver);

// Reports a name that is not in scope, with what would bring it there or what may have been meant.
void report_unknown_name(Resolver *resolver, Namespace space, const Reference *reference);

// Reports an item of an import list that the module does not export.
void report_not_exported(Resolver *resolver, Namespace space, const Import *import,
                         const Reference *reference);

// Returns "; did you mean 'x'?" for the nearest of the entities, or "".
const char *suggest_among(Resolver *resolver, Name written, EntityVector candidates);

// Types: types.c.

// Resolves a type, all of whose variables are in scope.
void resolve_type(Resolver *resolver, TypeExpr *type);
void resolve_types(Resolver *resolver, TypeExprVector types);

// Puts type variables in the innermost scope, and resolves their kinds.
void bind_type_variables(Resolver *resolver, EntityVector variables);

// Resolves a reference that must be to a class.
Entity *resolve_class_name(Resolver *resolver, Reference *name);

// Resolves a type, adding the variables that are not in scope to `free`.
void resolve_open_type(Resolver *resolver, TypeExpr *type, EntityVector *free);

// Resolves a signature, and returns it quantified over its free variables.
TypeExpr *resolve_signature(Resolver *resolver, TypeExpr *type);

// Brings type variables into scope for the code under them, if ScopedTypeVariables is on.
void bind_scoped_variables(Resolver *resolver, EntityVector variables);

// Does so for those that a signature, which may be null, names after the word `forall`.
void bind_signature_variables(Resolver *resolver, const TypeExpr *signature);

// Operators: operators.c.

// Rewrites PARSED_OPERATORS in place as applications, negations or a section. It resolves the
// operators, but not the operands.
void associate_operators(Resolver *resolver, Term *term);

// Rewrites TYPE_EXPR_OPERATORS, whose parts are resolved, in place as applications.
void associate_type_operators(Resolver *resolver, TypeExpr *type);

// Terms and patterns: terms.c and patterns.c.
void resolve_term(Resolver *resolver, Term *term);
void resolve_clauses(Resolver *resolver, ClauseVector clauses);

// Converts PAT_PARSED in place, and binds its variables in the innermost scope.
void resolve_pattern(Resolver *resolver, Pat *pat);

// Does the same for one that the Strict extension makes strict, if it is on.
void resolve_outer_pattern(Resolver *resolver, Pat *pat);

// Records that a pattern uses a pattern synonym.
void note_synonym(Resolver *resolver, const Reference *name);

// Returns the pattern that a term stands for, likewise.
Pat *pattern_of_term(Resolver *resolver, Term *term);

// Statements: statements.c.

// Each statement's names are in scope in those after it, and in the result.
void resolve_statements(Resolver *resolver, StatementVector statements, Term *result);

// Resolves a comprehension, and spells it out if it is a parallel one or one over any monad.
void resolve_comprehension(Resolver *resolver, Term *term);

// Records: records.c.

// Each spells out a PARSED_RECORD.
Term *resolve_record_term(Resolver *resolver, const Term *term);
Pat *resolve_record_pattern(Resolver *resolver, const Term *term);

// Makes one entity for each of a type's field labels.
void declare_selectors(Resolver *resolver, DataDecl *data);

// Gives signatures to those that are functions. Inference writes their definitions.
void sign_selectors(Resolver *resolver, const DataDecl *data);

// Definitions: bindings.c.

// Binds the variables of a `let` or a `where` in the innermost scope, and resolves it.
void resolve_local_bindings(Resolver *resolver, Bindings *bindings);

// Defines the module's top-level variables, and attaches their signatures, fixities and pragmas.
void declare_top_level(Resolver *resolver);

// Resolves their right sides.
void resolve_top_level(Resolver *resolver);

// Resolves a definition that is in no other, so that an error in it is contained.
void resolve_outermost(Resolver *resolver, Definition *definition);

// Gives an entity the fixity or the pragma.
void apply_annotation(const Annotation *annotation, Entity *entity);

// Pattern synonyms: synonyms.c.

// Gives the matcher and the builder the signatures that follow from the synonym's.
void sign_pattern_synonym(Resolver *resolver, const Entity *entity);

// Dependency analysis: dependencies.c.
typedef struct DependencyGraph DependencyGraph;

// Starts recording which of the definitions refer to which.
DependencyGraph *dependency_graph_new(Resolver *resolver, DefinitionVector definitions);

// Says that the references which follow are in this one of the graph's definitions.
void enter_definition(const Definition *definition);

// Records a use of a value.
void note_reference(Resolver *resolver, const Entity *value);

// Stops recording, and adds the definitions to `bindings` in groups.
void add_binding_groups(Resolver *resolver, DependencyGraph *graph, Bindings *bindings);

// Classes and instances: classes.c.

// Defines a class's methods.
void declare_methods(Resolver *resolver, ClassDecl *decl);

// Resolves its superclasses and its methods' signatures.
void resolve_class_head(Resolver *resolver, ClassDecl *decl);

// Resolves its default methods.
void resolve_default_methods(Resolver *resolver, ClassDecl *decl);

// Resolves an instance, and its methods unless they are left for later. Tells whether it is sound.
bool resolve_instance(Resolver *resolver, InstanceDecl *instance);

// Resolves the methods of an instance, or derives them.
void resolve_methods(Resolver *resolver, InstanceDecl *instance);

// Adds the instances that a deriving clause asks for.
void add_derived_instances(Resolver *resolver, const DataDecl *data);

#endif
