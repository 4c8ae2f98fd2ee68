// What a module declares besides its values: types with their kinds, classes and instances.
#ifndef FRONTEND_SOURCE_INFER_DECLARE_DECLARE_H
#define FRONTEND_SOURCE_INFER_DECLARE_DECLARE_H

#include "frontend/source/infer/checker.h"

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

// types.c

// Infers the kinds of types and classes, and makes their constructors and selectors.
void declare_types(Checker *checker, EntityVector group);

// Returns the type constructor or the class that an entity names.
TyCon *tycon_of(Checker *checker, Entity *entity);

// Returns a constructor as a function.
Node *constructor_value(Checker *checker, Symbol *constructor);

// selectors.c

// Each returns the definition of a selector: a record's, and a dictionary's.
Node *field_value(Checker *checker, const Symbol *field);
Node *selector_value(Checker *checker, const Symbol *selector);

// instances.c

// Adds a module's instances to their classes, and infers the contexts of the derived ones.
void declare_instances(Checker *checker, Module *module);

// Makes an instance of a class, and its dictionary. Returns null after noting a conflict.
Instance *add_instance(Checker *checker, Module *module, InstanceDecl *decl, TyVector variables,
                       Ty *constraint);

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

#endif
